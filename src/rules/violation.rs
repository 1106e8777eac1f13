//! What a rule objects to, with the next step. How severe that is, the judge decides.

use std::fmt::Display;
use std::sync::Arc;

use crate::contract::{Contract, Repair, Standing};
use crate::events::Step;
use crate::model::{Change, Level, Location};

#[derive(Debug, Clone, Default)]
pub struct Violation {
    /// The contract that it is about: head's, unless that is gone.
    pub contract: Option<Arc<Contract>>,
    /// The contract at base, which chooses the overrides, and alone can be a draft.
    pub governing: Option<Arc<Contract>>,
    /// For an event that has no contract here.
    pub event_name: Option<String>,
    /// What tells it from the rule's other violations on the same event: a field, a version, a file.
    pub subject: String,
    pub(super) message: String,
    /// The message then goes on with `has 2 breaking changes`, and this text. A waiver may take some of them away.
    pub(super) counted: Option<(Level, String)>,
    /// Who breaks.
    pub impact: Option<String>,
    pub help: String,
    pub at: Option<Location>,
    /// The changes that cause it.
    pub changes: Vec<Change>,
    /// The old and the new contract that those changes are between.
    pub compared: Option<Compared>,
    pub repair: Option<Repair>,
    /// The change could not be checked, which no setting or waiver makes good.
    pub stops_the_run: bool,
    /// Its cause lies in a peer, so it is only ever a warning, and fails no run.
    pub is_beyond_reach: bool,
    /// It is known only from what source code sends or receives.
    pub rests_on_code: bool,
}

#[derive(Debug, Clone)]
pub struct Compared {
    pub old: Arc<Contract>,
    pub new: Arc<Contract>,
}

impl Violation {
    pub fn new(message: impl Display, help: impl Display) -> Self {
        Self { message: message.to_string(), help: help.to_string(), ..Self::default() }
    }

    /// Its message counts its changes, which are of this level, between `subject` and `rest`.
    pub fn counting(subject: String, level: Level, rest: String, help: impl Display) -> Self {
        Self { counted: Some((level, rest)), ..Self::new(subject, help) }
    }

    pub fn on(mut self, contract: &Arc<Contract>) -> Self {
        self.at.get_or_insert_with(|| contract.at.clone());
        self.contract = Some(Arc::clone(contract));
        self
    }

    pub fn on_name(self, event: String) -> Self {
        Self { event_name: Some(event), ..self }
    }

    pub fn at(self, at: &Location) -> Self {
        Self { at: Some(at.clone()), ..self }
    }

    pub fn about(self, subject: impl Display) -> Self {
        Self { subject: subject.to_string(), ..self }
    }

    pub fn governed_by(self, old: Option<&Arc<Contract>>) -> Self {
        Self { governing: old.cloned(), ..self }
    }

    /// `changes` are among the step's.
    pub fn caused_by(self, step: &Step, changes: Vec<Change>) -> Self {
        let sends = step.old.usage.sends.iter();
        let is_of_a_send = |change: &Change| {
            change.was.as_ref().is_some_and(|was| sends.clone().any(|send| send.at.key() == was.key()))
        };
        let rests_on_code = self.rests_on_code || !changes.is_empty() && changes.iter().all(is_of_a_send);
        let compared = Some(Compared { old: Arc::clone(&step.old), new: Arc::clone(&step.new) });
        Self { changes, rests_on_code, compared, ..self }
    }

    pub fn message(&self) -> String {
        let Some((level, rest)) = &self.counted else { return self.message.clone() };
        let adjective = if *level == Level::Major { "breaking" } else { "compatible" };
        match self.changes.len() {
            1 => format!("{} has a {adjective} change{rest}", self.message),
            count => format!("{} has {count} {adjective} changes{rest}", self.message),
        }
    }

    /// The higher of base's and head's, so that a change cannot lower its own event.
    pub fn standing(&self) -> Standing {
        let compared = self.compared.iter().flat_map(|compared| [&compared.old, &compared.new]);
        let all = self.governing.iter().chain(&self.contract).chain(compared);
        all.map(|contract| contract.standing).max().unwrap_or(Standing::Event)
    }

    pub fn event(&self) -> Option<&str> {
        self.contract.as_ref().map(|contract| contract.name.as_str()).or(self.event_name.as_deref())
    }

    /// The line that a reviewer should look at first.
    pub fn first_edit(&self) -> Option<&Location> {
        self.changes.first().map(|change| &change.at).or(self.at.as_ref())
    }
}
