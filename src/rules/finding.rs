//! What a check found, ready for any output.

use std::fmt::Display;
use std::sync::Arc;

use serde::Serialize;

use crate::contract::Contract;
use crate::model::{Change, Level, Location, Rule, Severity, Version};
use crate::words::regex;

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// The contract that it is about: head's, unless that is gone.
    pub contract: Option<Arc<Contract>>,
    /// What tells it from the rule's other findings on the same event: a field, a version, a file.
    pub subject: String,
    pub message: String,
    /// Who breaks.
    pub impact: Option<String>,
    pub help: String,
    pub at: Option<Location>,
    /// The changes that cause it.
    pub changes: Vec<Change>,
    /// The old and the new contract that those changes are between.
    pub compared: Option<(Arc<Contract>, Arc<Contract>)>,
    /// Why it is waived.
    pub reason: Option<String>,
    /// The waiver that would cover it, as TOML.
    pub waiver: Option<String>,
    pub repair: Option<Repair>,
}

/// The edit that would mend a finding: `new` takes `version`, and `keep` stays published beside it.
#[derive(Debug, Clone)]
pub struct Repair {
    pub old: Arc<Contract>,
    pub new: Arc<Contract>,
    pub version: Version,
    pub keep_old: bool,
}

impl Finding {
    pub fn new(rule: Rule, message: impl Display, help: impl Display) -> Self {
        Self {
            rule,
            severity: rule.default_severity().unwrap_or(Severity::Error),
            contract: None,
            subject: String::new(),
            message: message.to_string(),
            impact: None,
            help: help.to_string(),
            at: None,
            changes: Vec::new(),
            compared: None,
            reason: None,
            waiver: None,
            repair: None,
        }
    }

    pub fn on(mut self, contract: &Arc<Contract>) -> Self {
        self.at.get_or_insert_with(|| contract.at.clone());
        self.contract = Some(Arc::clone(contract));
        self
    }

    pub fn at(mut self, at: &Location) -> Self {
        self.at = Some(at.clone());
        self
    }

    pub fn about(mut self, subject: impl Display) -> Self {
        self.subject = subject.to_string();
        self
    }

    /// The same finding about some of its changes, with their number in its message.
    pub fn with_changes(&self, changes: Vec<Change>) -> Self {
        let counted = regex!(r" has (?:a|[0-9]+) (breaking|compatible) changes?");
        let message = counted.replace(&self.message, |found: &regex::Captures<'_>| {
            format!(" has {}", Self::counted(changes.len(), &found[1]))
        });
        Self { message: message.into_owned(), changes, ..self.clone() }
    }

    /// `a breaking change`, `2 breaking changes`.
    pub fn counted(changes: usize, adjective: &str) -> String {
        if changes == 1 { format!("a {adjective} change") } else { format!("{changes} {adjective} changes") }
    }

    pub fn event(&self) -> Option<&str> {
        self.contract.as_ref().map(|contract| contract.name.as_str())
    }

    /// The same on both sides, and from one run to the next, wherever the lines move.
    pub fn identity(&self) -> (Rule, Option<String>, String) {
        (self.rule, self.event().map(str::to_owned), self.subject.clone())
    }

    /// The line that a reviewer should look at first.
    pub fn first_edit(&self) -> Option<&Location> {
        self.changes.first().map(|change| &change.at).or(self.at.as_ref())
    }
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
    /// What was compared: base and head.
    pub sides: Option<(String, String)>,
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
