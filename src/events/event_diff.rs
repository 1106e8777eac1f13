//! What a change does to one version of an event, as reports list it.

use std::sync::Arc;

use crate::contract::{Contract, Standing};
use crate::model::{Change, ChangeKind, Level, Side, Version};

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
    /// Those who read the old version, or for a new event its first readers.
    pub consumers: Vec<String>,
}

impl EventDiff {
    pub fn name(&self) -> &str {
        &self.contract.name
    }

    /// The higher of the two sides'.
    pub fn standing(&self) -> Standing {
        self.old.iter().fold(self.contract.standing, |highest, old| highest.max(old.standing))
    }

    pub fn to(&self) -> Option<&Version> {
        self.new.as_ref().map(|contract| &contract.version)
    }

    pub fn level(&self) -> Level {
        self.changes.iter().map(|change| change.level).max().unwrap_or(Level::Patch)
    }

    /// Below 1.0 that is any version which leaves the old one published.
    fn is_new_major(&self) -> bool {
        let versions = self.from.as_ref().zip(self.to());
        versions.is_some_and(|(from, to)| if from.is_initial() { self.side_by_side } else { !from.same_major(to) })
    }

    /// A new major beside the old one takes nothing from anyone.
    pub fn level_for_upgraders(&self) -> Level {
        if self.is_new_major() { self.level().min(Level::Minor) } else { self.level() }
    }

    /// Whether someone who reads the old version could notice. A new major takes nothing from them: if the old one
    /// goes, that is an entry of its own.
    pub fn could_hurt_readers(&self) -> bool {
        let is_felt = |change: &Change| change.breaks.has(Side::Consumers) || change.kind == ChangeKind::FieldRemoved;
        !self.is_new_major() && self.changes.iter().any(is_felt)
    }

    /// The old version, or for a new event its first.
    pub fn as_consumers_know_it(&self) -> &Contract {
        self.old.as_ref().unwrap_or(&self.contract)
    }
}
