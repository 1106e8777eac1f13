//! Takes findings under the repository's configuration and under `--policy`, and gives the stricter of the two.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Rules, Verdicts};
use crate::config::Flags;
use crate::model::Severity;
use crate::rules::{EventDiff, Finding};

impl<'a> Rules<'a> {
    /// Flags cannot lower the floor either.
    pub fn of_floor(&self) -> Option<Rules<'a>> {
        Some(Rules { config: self.floor?, floor: None, flags: Flags::default(), ..*self })
    }

    /// What `judge` finds under these rules, and the errors that it finds under their floor.
    pub fn with_floor(&self, judge: impl Fn(Rules<'a>) -> Vec<Finding>) -> Vec<Finding> {
        let mut findings = judge(*self);
        add_errors(&mut findings, self.of_floor().map(judge).unwrap_or_default());
        findings
    }
}

impl Verdicts {
    pub fn raise_to(&mut self, floor: Self) {
        add_errors(&mut self.findings, floor.findings);
        let key = |diff: &EventDiff| {
            let versions = [diff.from.as_ref(), diff.to()].map(|version| version.map(ToString::to_string));
            (diff.name().to_owned(), diff.contract.path().to_owned(), versions)
        };
        let places: FxHashMap<_, usize> = self.events.iter().map(key).zip(0..).collect();
        for diff in floor.events {
            match places.get(&key(&diff)) {
                Some(place) if diff.level() > self.events[*place].level() => self.events[*place] = diff,
                Some(_) => {}
                None => self.events.push(diff),
            }
        }
        self.events.sort_by(|a, b| a.name().cmp(b.name()));
    }
}

fn add_errors(findings: &mut Vec<Finding>, floor: Vec<Finding>) {
    if floor.is_empty() {
        return;
    }
    let places: FxHashMap<_, usize> = findings.iter().map(Finding::key).zip(0..).collect();
    for mut error in floor.into_iter().filter(|finding| finding.severity == Severity::Error) {
        error.help += "\nthe file of `--policy` makes this an error, whatever evcompat.toml says";
        match places.get(&error.key()).map(|place| &mut findings[*place]) {
            Some(own) if own.severity == Severity::Error => add_changes(own, error),
            Some(own) => *own = error,
            None => findings.push(error),
        }
    }
}

/// Else a waiver of the repository's own part would cover a change that only the floor forbids.
fn add_changes(own: &mut Finding, floor: Finding) {
    let known: FxHashSet<_> = own.changes.iter().map(|change| (change.kind, &change.path)).collect();
    let more = floor.changes.into_iter().filter(|change| !known.contains(&(change.kind, &change.path)));
    *own = own.with_changes(own.changes.iter().cloned().chain(more).collect());
}
