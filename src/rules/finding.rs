//! One thing that a rule found, with the next step.

use std::fmt::Display;
use std::sync::Arc;

use super::Rule;
use crate::contract::{Contract, Repair};
use crate::events::Step;
use crate::model::{Change, Location, Severity};
use crate::words::regex;

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The contract that it is about: head's, unless that is gone.
    pub contract: Option<Arc<Contract>>,
    /// For an event that has no contract here.
    pub event_name: Option<String>,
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
    pub compared: Option<Compared>,
    /// Why it is waived.
    pub reason: Option<String>,
    /// The waiver that would cover it, as TOML.
    pub waiver: Option<String>,
    pub repair: Option<Repair>,
    /// The change could not be checked, which no setting or waiver makes good.
    pub stops_the_run: bool,
    /// Its cause lies in a peer, so it is only ever a warning, and fails no run.
    pub is_beyond_reach: bool,
}

#[derive(Debug, Clone)]
pub struct Compared {
    pub old: Arc<Contract>,
    pub new: Arc<Contract>,
}

/// The same for a finding on both sides, and from one run to the next, wherever the lines move.
#[derive(PartialEq, Eq, Hash)]
pub struct FindingKey {
    rule: &'static Rule,
    event: Option<String>,
    subject: String,
}

impl Finding {
    pub fn new(rule: &'static Rule, message: impl Display, help: impl Display) -> Self {
        Self {
            rule,
            severity: rule.default.unwrap_or(Severity::Error),
            contract: None,
            event_name: None,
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
            stops_the_run: false,
            is_beyond_reach: false,
        }
    }

    pub fn on(mut self, contract: &Arc<Contract>) -> Self {
        self.at.get_or_insert_with(|| contract.at.clone());
        self.contract = Some(Arc::clone(contract));
        self
    }

    pub fn on_name(self, event: String) -> Self {
        Self { event_name: Some(event), ..self }
    }

    pub fn at(mut self, at: &Location) -> Self {
        self.at = Some(at.clone());
        self
    }

    pub fn about(mut self, subject: impl Display) -> Self {
        self.subject = subject.to_string();
        self
    }

    /// `changes` are among the step's.
    pub fn caused_by(self, step: &Step, changes: Vec<Change>) -> Self {
        Self { changes, compared: Some(Compared { old: Arc::clone(&step.old), new: Arc::clone(&step.new) }), ..self }
    }

    pub fn waived(self, reason: String) -> Self {
        Self { severity: Severity::Waived, reason: Some(reason), waiver: None, repair: None, ..self }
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
        self.contract.as_ref().map(|contract| contract.name.as_str()).or(self.event_name.as_deref())
    }

    pub fn key(&self) -> FindingKey {
        FindingKey { rule: self.rule, event: self.event().map(str::to_owned), subject: self.subject.clone() }
    }

    /// The line that a reviewer should look at first.
    pub fn first_edit(&self) -> Option<&Location> {
        self.changes.first().map(|change| &change.at).or(self.at.as_ref())
    }
}
