//! The outcome of one run of the rules, and how a further run on the same change adds to it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finding, supersession};
use crate::config::FILE_NAME;
use crate::events::EventDiff;
use crate::model::Severity;

#[derive(Default)]
pub struct Verdicts {
    pub events: Vec<EventDiff>,
    pub findings: Vec<Finding>,
    /// The positions in the configuration of the waivers that cover something.
    pub used_waivers: FxHashSet<usize>,
}

/// Why a change is judged once more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FurtherRun {
    /// Under the file of `--policy`, whose errors the repository cannot take back.
    Floor,
    /// Under the configuration that the change replaces. Its errors are shown as waived.
    FormerPolicy,
    /// Against another merge base.
    OtherBase,
}

impl Verdicts {
    /// Adds what the further run has against the change, and this one lacks.
    pub fn merge(&mut self, further: Self, run: FurtherRun) {
        let places: FxHashMap<_, usize> = self.findings.iter().map(Finding::key).zip(0..).collect();
        let mut with_new_errors = FxHashSet::default();
        for mut finding in further.findings {
            match (finding.severity, run) {
                (Severity::Error | Severity::Waived, FurtherRun::Floor) => {
                    finding.help += "\nthe file of `--policy` makes this an error, whatever evcompat.toml says";
                }
                (Severity::Error, FurtherRun::FormerPolicy) => {
                    finding = finding.waived(format!("it passes only because this change alters {FILE_NAME}"));
                }
                (Severity::Error, FurtherRun::OtherBase) => {}
                _ => continue,
            }
            let binds = run == FurtherRun::Floor && finding.severity == Severity::Error;
            let event = finding.event().map(str::to_owned);
            match places.get(&finding.key()).map(|place| &mut self.findings[*place]) {
                Some(own) if binds && own.severity == Severity::Error => add_changes(own, finding),
                Some(own) if binds || own.severity == Severity::Warning => *own = finding,
                Some(_) => continue,
                None => self.findings.push(finding),
            }
            with_new_errors.extend(event);
        }
        match run {
            FurtherRun::Floor => {
                self.used_waivers.extend(further.used_waivers);
                self.raise_levels(further.events);
            }
            FurtherRun::OtherBase => {
                self.events.retain(|diff| !with_new_errors.contains(diff.name()));
                self.events.extend(further.events.into_iter().filter(|diff| with_new_errors.contains(diff.name())));
            }
            FurtherRun::FormerPolicy => return,
        }
        self.events.sort_by(|a, b| a.name().cmp(b.name()));
        supersession::apply(&mut self.findings);
    }

    fn raise_levels(&mut self, floor: Vec<EventDiff>) {
        let key = |diff: &EventDiff| {
            let versions = [diff.from.as_ref(), diff.to()].map(|version| version.map(ToString::to_string));
            (diff.name().to_owned(), diff.contract.path().to_owned(), versions)
        };
        let places: FxHashMap<_, usize> = self.events.iter().map(key).zip(0..).collect();
        for diff in floor {
            match places.get(&key(&diff)) {
                Some(place) if diff.level() > self.events[*place].level() => self.events[*place] = diff,
                Some(_) => {}
                None => self.events.push(diff),
            }
        }
    }
}

fn add_changes(own: &mut Finding, floor: Finding) {
    let known: FxHashSet<_> = own.changes.iter().map(|change| (change.kind, change.path.clone())).collect();
    let more =
        floor.violation.changes.into_iter().filter(|change| !known.contains(&(change.kind, change.path.clone())));
    let count = own.changes.len();
    own.changes.extend(more);
    if own.changes.len() > count {
        // The floor's waiver is for what the repository cannot allow by itself.
        own.waiver = floor.waiver;
    }
}

/// Shows one break in several copies of a version as one finding, which names the other places.
pub fn merge_copies(findings: &mut Vec<Finding>) {
    let cause = |finding: &Finding| {
        let changes: Vec<_> = finding.changes.iter().map(|change| (change.kind, change.path.clone())).collect();
        (finding.rule.id, finding.severity, finding.message(), changes)
    };
    let mut firsts = FxHashMap::default();
    for finding in std::mem::take(findings) {
        let first = if finding.compared.is_some() {
            *firsts.entry(cause(&finding)).or_insert(findings.len())
        } else {
            usize::MAX
        };
        match (findings.get_mut(first), &finding.contract) {
            (Some(first), Some(copy)) => first.help += &format!("\nthe copy at {} needs the same", copy.at),
            _ => findings.push(finding),
        }
    }
}
