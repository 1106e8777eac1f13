//! All that a check found, ready for any output.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Finding;
use crate::contract::Contract;
use crate::error::{Error, Result};
use crate::model::{Change, ChangeKind, Level, Problem, Severity, Side, Version};
use crate::traffic::Traffic;

/// What the two sides are called.
#[derive(Debug, Clone, Default)]
pub struct Labels {
    pub base: String,
    pub head: String,
}

/// One compared pair of versions that differ. A side is missing where a version is added or removed.
#[derive(Debug, Clone)]
pub struct EventDiff {
    pub old: Option<Arc<Contract>>,
    pub new: Option<Arc<Contract>>,
    /// `new` if there is one, else `old`.
    pub contract: Arc<Contract>,
    pub from: Option<Version>,
    /// The old version is still published beside the new one.
    pub side_by_side: bool,
    pub changes: Vec<Change>,
}

impl EventDiff {
    pub fn name(&self) -> &str {
        &self.contract.name
    }

    pub fn to(&self) -> Option<&Version> {
        self.new.as_ref().map(|contract| &contract.version)
    }

    pub fn level(&self) -> Level {
        self.changes.iter().map(|change| change.level).max().unwrap_or(Level::Patch)
    }

    /// Below 1.0 that is any version which leaves the old one published.
    pub fn is_new_major(&self) -> bool {
        let versions = self.from.as_ref().zip(self.to());
        versions.is_some_and(|(from, to)| if from.is_initial() { self.side_by_side } else { !from.same_major(to) })
    }

    /// Whether someone who reads the old version could notice. A new major takes nothing from them: if the old one
    /// goes, that is an entry of its own.
    pub fn could_hurt_readers(&self) -> bool {
        let is_felt = |change: &Change| change.breaks.has(Side::Consumers) || change.kind == ChangeKind::FieldRemoved;
        !self.is_new_major() && self.changes.iter().any(is_felt)
    }

    /// Those who read the old version, or for a new event its first readers.
    pub fn consumers(&self) -> &[String] {
        &self.old.as_ref().unwrap_or(&self.contract).consumers
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Release {
    /// The last release's tag.
    pub from: Option<String>,
    pub required: Level,
    pub next: String,
    /// The version that was judged.
    pub version: Option<String>,
}

/// The state of a peer that a run has seen.
#[derive(Debug, Clone, Serialize)]
pub struct PeerCommit {
    pub name: String,
    /// `None` for a plain folder.
    pub commit: Option<String>,
}

#[derive(Debug, Default)]
pub struct Report {
    /// `None` if one side was checked on its own.
    pub sides: Option<Labels>,
    /// Remarks on the run itself.
    pub notes: Vec<String>,
    pub peers: Vec<PeerCommit>,
    /// How many events were checked. `None` if the change touches no file that could matter.
    pub checked: Option<usize>,
    /// How many `[[consumes]]` entries were checked.
    pub consumed: usize,
    pub events: Vec<EventDiff>,
    pub findings: Vec<Finding>,
    pub release: Option<Release>,
    /// What `validate` has read.
    pub traffic: Option<Traffic>,
    /// What the change brings and cannot be read.
    pub stops: Vec<Problem>,
    /// Warnings fail this run too.
    pub strict: bool,
    /// The terminal lists every change, however many there are.
    pub verbose: bool,
}

/// How many events changed at each level, each counted once at its highest.
#[derive(Debug, Default)]
pub struct Tally {
    pub major: usize,
    pub minor: usize,
    pub patch: usize,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// The warnings that fail this run.
    pub fn failing_warnings(&self) -> usize {
        let fails =
            |finding: &&Finding| self.strict && finding.severity == Severity::Warning && !finding.is_beyond_reach;
        self.findings.iter().filter(fails).count()
    }

    /// Shows one break in several copies of a version as one finding, which names the other places.
    pub fn merge_copies(&mut self) {
        let cause = |finding: &Finding| {
            let changes: Vec<_> = finding.changes.iter().map(|change| (change.kind, change.path.clone())).collect();
            (finding.rule, finding.severity as u8, finding.message.clone(), changes)
        };
        let mut firsts = FxHashMap::default();
        for finding in std::mem::take(&mut self.findings) {
            let first = if finding.compared.is_some() {
                *firsts.entry(cause(&finding)).or_insert(self.findings.len())
            } else {
                usize::MAX
            };
            match (self.findings.get_mut(first), &finding.contract) {
                (Some(first), Some(copy)) => first.help += &format!("\nthe copy at {} needs the same", copy.at),
                _ => self.findings.push(finding),
            }
        }
    }

    /// Adds the errors that the same change has against another base, with their events.
    pub fn add_errors_of(&mut self, other: Self) {
        let known: FxHashSet<_> =
            self.findings.iter().filter(|own| own.severity != Severity::Warning).map(Finding::key).collect();
        let is_new = |finding: &Finding| finding.severity == Severity::Error && !known.contains(&finding.key());
        let errors: Vec<Finding> = other.findings.into_iter().filter(is_new).collect();
        let names: FxHashSet<String> = errors.iter().filter_map(Finding::event).map(str::to_owned).collect();
        self.events.retain(|diff| !names.contains(diff.name()));
        self.events.extend(other.events.into_iter().filter(|diff| names.contains(diff.name())));
        self.events.sort_by(|a, b| a.name().cmp(b.name()));
        self.findings.extend(errors);
        self.stops.extend(other.stops);
        self.sort();
    }

    /// Errors first, then by event.
    pub fn sort(&mut self) {
        self.findings.sort_by(|a, b| (a.severity, a.event()).cmp(&(b.severity, b.event())));
    }

    pub fn ok(&self) -> bool {
        self.count(Severity::Error) == 0 && self.is_whole()
    }

    /// Whether every contract and every captured event could be read.
    pub fn is_whole(&self) -> bool {
        self.stops.is_empty() && self.traffic.as_ref().is_none_or(|traffic| !traffic.is_partial)
    }

    /// An error if the change brings something that cannot be read, so that it was not checked whole.
    pub fn was_whole(&self) -> Result<()> {
        if self.stops.is_empty() {
            return Ok(());
        }
        Err(Error::unreadable(&self.stops))
    }

    pub fn level(&self) -> Option<Level> {
        self.events.iter().map(EventDiff::level).max()
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        let same_event = |a: &EventDiff, b: &EventDiff| {
            a.name() == b.name()
                && a.contract.document == b.contract.document
                && !a.contract.is_namesake_of(&b.contract)
        };
        for pairs in self.events.chunk_by(same_event) {
            match pairs.iter().map(EventDiff::level).max() {
                Some(Level::Major) => tally.major += 1,
                Some(Level::Minor) => tally.minor += 1,
                _ => tally.patch += 1,
            }
        }
        tally
    }
}
