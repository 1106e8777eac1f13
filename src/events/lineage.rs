//! One event on both sides, as the rules see it: its contracts, the steps between them, and the majors that it publishes.

use std::sync::Arc;

use jiff::civil::Date;

use crate::contract::{Contract, DualPublish, Standing, Status};
use crate::model::{Change, Level, Located, Sides, Version};

#[derive(Debug, Clone, Default)]
pub struct Lineage {
    /// Oldest version first.
    pub old: Vec<Arc<Contract>>,
    pub new: Vec<Arc<Contract>>,
    /// Each version at head with what it is compared with, also where nothing differs.
    pub steps: Vec<Step>,
    /// Copies of one version at head that differ.
    pub divergent: Vec<Step>,
    /// Two files were compared, or a schema goes and its type in code stays. The event has not gone anywhere.
    pub old_stays: bool,
    /// Under `transitive`. They join their steps if the policy guards what they break.
    pub earlier_breaks: Vec<EarlierBreak>,
    /// A shallow clone lacks revisions that it should be compared with. This command fetches them.
    pub deepening: Option<String>,
}

impl Lineage {
    /// A draft stands for its major only while the stable versions of that major remain.
    pub fn least_draft<'e>(&'e self, old: &'e Arc<Contract>) -> &'e Arc<Contract> {
        if !old.is_draft() {
            return old;
        }
        let is_stable = |other: &Contract| other.is_published() && !other.is_draft();
        let newest_lost = self.old.iter().rfind(|other| {
            is_stable(other) && other.version.same_major(&old.version) && !self.still_publishes(&other.version)
        });
        newest_lost.unwrap_or(old)
    }

    /// The highest on either side.
    pub fn standing(&self) -> Standing {
        self.old.iter().chain(&self.new).map(|contract| contract.standing).max().unwrap_or(Standing::Other)
    }

    pub fn is_at_head(&self, contract: &Arc<Contract>) -> bool {
        self.new.iter().any(|new| Arc::ptr_eq(new, contract))
    }

    fn still_publishes(&self, version: &Version) -> bool {
        self.new.iter().any(|new| new.version == *version && new.is_published())
    }
}

#[derive(Debug, Clone)]
pub struct Step {
    /// It is head's, and so are its types, if one change adds two versions.
    pub old: Arc<Contract>,
    pub new: Arc<Contract>,
    pub changes: Vec<Change>,
}

/// What a step breaks between a revision before base and head.
#[derive(Debug, Clone)]
pub struct EarlierBreak {
    /// Its position in the lineage.
    pub step: usize,
    pub change: Change,
    /// Those of its sides that were not broken already.
    pub newly: Sides,
}

impl Step {
    pub fn changes_at(&self, level: Level) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.level == level)
    }

    pub fn is_new_major(&self) -> bool {
        self.new.version > self.old.version && !self.new.version.same_major(&self.old.version)
    }
}

/// For each event's name, its versions in the order in which they were committed.
pub type History = std::collections::BTreeMap<String, Vec<Arrival>>;

#[derive(Debug)]
pub struct Arrival {
    pub version: Version,
    pub date: String,
    pub commit: String,
}

/// A major that one side publishes: by having its contract, or by a newer contract's word.
#[derive(Debug)]
pub struct Major<'a> {
    /// Its newest version.
    pub version: &'a Version,
    /// Its own newest contract, else the one that declares it.
    pub contract: &'a Arc<Contract>,
    pub only_declared: bool,
    pub sunset: Option<&'a Located<Date>>,
}

impl<'a> Major<'a> {
    /// The published majors among one event's contracts, which are sorted by version. Oldest first.
    pub fn published(contracts: &'a [Arc<Contract>]) -> Vec<Self> {
        let newest_first = contracts.iter().rev().filter(|contract| contract.is_published());
        let own = newest_first.clone().map(Self::of);
        let declared = newest_first.flat_map(Self::declared_by);
        let mut majors: Vec<Self> = Vec::new();
        for found in own.chain(declared) {
            match majors.iter_mut().rfind(|known| known.version.same_major(found.version)) {
                Some(known) => known.take_sunset_of(&found),
                None => majors.push(found),
            }
        }
        majors.sort_by_key(|major| major.version);
        majors
    }

    fn of(contract: &'a Arc<Contract>) -> Self {
        Self { version: &contract.version, contract, only_declared: false, sunset: contract.lifecycle.sunset.as_ref() }
    }

    fn declared_by(contract: &'a Arc<Contract>) -> impl Iterator<Item = Self> {
        let declared = move |old: &'a DualPublish| Self {
            version: &old.version,
            contract,
            only_declared: true,
            sunset: old.sunset.as_ref(),
        };
        contract.lifecycle.dual_publish.iter().map(declared)
    }

    /// An older minor's sunset is not the major's. Of two dates for one version, the later holds.
    fn take_sunset_of(&mut self, other: &Self) {
        if other.only_declared || other.version == self.version {
            self.sunset = self.sunset.into_iter().chain(other.sunset).max_by_key(|date| date.value);
        }
    }

    pub fn find<'m>(majors: &'m [Self], version: &Version) -> Option<&'m Self> {
        majors.iter().find(|major| major.version.same_major(version))
    }

    /// What a newer contract says of its own successor is not said of the major that it declares.
    pub fn successors(&self) -> &'a [Located<String>] {
        if self.only_declared { &[] } else { &self.contract.lifecycle.replaced_by }
    }

    pub fn is_deprecated(&self) -> bool {
        !self.only_declared && self.contract.lifecycle.status == Status::Deprecated
    }
}
