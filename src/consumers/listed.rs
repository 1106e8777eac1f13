//! The consumers that contracts list by name, as opposed to those that declare themselves.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::contract::{Contract, DualPublish};
use crate::events::Inventory;
use crate::model::{Located, Version, grouped};
use crate::words::fold;

/// One event's contracts, seen for whom they list.
#[derive(Clone, Copy)]
pub struct Listings<'c>(pub &'c [Arc<Contract>]);

impl<'c> Listings<'c> {
    fn contracts(self) -> impl Iterator<Item = &'c Contract> {
        self.0.iter().filter(|contract| contract.is_published()).map(Arc::as_ref)
    }

    fn dual_published(self, version: &Version) -> impl Iterator<Item = &'c DualPublish> {
        self.contracts()
            .flat_map(|contract| &contract.lifecycle.dual_publish)
            .filter(|old| old.version.same_major(version))
    }

    fn held_by_dual_publish(self, version: &Version) -> impl Iterator<Item = &'c str> {
        self.dual_published(version).flat_map(|old| old.consumers.iter().flatten()).map(String::as_str)
    }

    fn on_contracts(self, is_wanted: impl Fn(&Version) -> bool) -> impl Iterator<Item = &'c str> {
        let own = self.contracts().filter(move |contract| is_wanted(&contract.version));
        own.flat_map(|contract| &contract.parties.consumers).map(String::as_str)
    }

    /// On any published version of this major.
    pub fn on_major(self, version: &Version) -> IndexSet<&'c str> {
        self.on_contracts(|own| own.same_major(version)).chain(self.held_by_dual_publish(version)).collect()
    }

    /// On any published version, folded.
    pub fn anywhere(self) -> FxHashSet<String> {
        let entries = self.contracts().flat_map(|contract| &contract.lifecycle.dual_publish);
        let held = entries.flat_map(|old| old.consumers.iter().flatten()).map(String::as_str);
        self.on_contracts(|_| true).chain(held).map(fold).collect()
    }

    /// Whether anything says who reads this major, even if that is nobody.
    pub fn are_stated(self, version: &Version) -> bool {
        let mut own = self.contracts().filter(|contract| contract.version.same_major(version));
        own.any(|contract| contract.parties.states_consumers || !contract.parties.consumers.is_empty())
            || self.dual_published(version).any(|old| old.consumers.is_some())
    }

    /// Those on the major of `version` that have moved neither to a major that `remains`, nor to a successor. An entry
    /// of `dual_publish` holds its consumers wherever else they stand, since the newer contract's list was theirs first.
    pub fn not_moved(
        self,
        version: &Version,
        remains: impl Fn(&Version) -> bool,
        successors: &[&Arc<Contract>],
    ) -> IndexSet<&'c str> {
        let on_successors = successors.iter().flat_map(|contract| &contract.parties.consumers).map(|name| fold(name));
        let moved: FxHashSet<String> = self.on_contracts(remains).map(fold).chain(on_successors).collect();
        let own = self.on_contracts(|own| own.same_major(version)).filter(|name| !moved.contains(&fold(name)));
        own.chain(self.held_by_dual_publish(version)).collect()
    }
}

/// Finds the events that `replaced_by` names on one side.
pub struct Successors<'i>(FxHashMap<&'i str, Vec<&'i Arc<Contract>>>);

impl<'i> Successors<'i> {
    pub fn on(side: &'i Inventory) -> Self {
        let published = side.contracts.iter().filter(|contract| contract.is_published());
        Self(grouped(published.map(|contract| (contract.name.as_str(), contract))))
    }

    /// Their published contracts. Another version of the event itself is none.
    pub fn of(&self, event: &str, names: &[Located<String>]) -> Vec<&'i Arc<Contract>> {
        let names = names.iter().map(|name| Version::split_name(&name.value).0).filter(|name| name != event);
        names.filter_map(|name| self.0.get(name.as_str())).flatten().copied().collect()
    }
}
