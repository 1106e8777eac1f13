//! All that a check found, ready for any output.

use std::sync::Arc;

use serde::Serialize;

use super::Finding;
use crate::contract::Contract;
use crate::model::{Change, Level, Severity, Version};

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

#[derive(Debug, Default)]
pub struct Report {
    /// `None` if one side was checked on its own.
    pub sides: Option<Labels>,
    /// Remarks on the run itself.
    pub notes: Vec<String>,
    /// How many events were checked. `None` if the change touches no file that could matter.
    pub checked: Option<usize>,
    pub events: Vec<EventDiff>,
    pub findings: Vec<Finding>,
    pub release: Option<Release>,
    /// Warnings fail this run too.
    pub strict: bool,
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

    /// Errors first, then by event.
    pub fn sort(&mut self) {
        self.findings.sort_by(|a, b| (a.severity, a.event()).cmp(&(b.severity, b.event())));
    }

    pub fn ok(&self) -> bool {
        self.count(Severity::Error) == 0
    }

    pub fn level(&self) -> Option<Level> {
        self.events.iter().map(EventDiff::level).max()
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        let same_event =
            |a: &EventDiff, b: &EventDiff| a.name() == b.name() && a.contract.document == b.contract.document;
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
