//! Which event a type that a service receives stands for. Code names it loosely, so the fields must agree too.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::DeclaredConsumer;
use crate::contract::{Contract, DeclaredBy};
use crate::events::{Inventory, kinship_key};
use crate::model::Version;
use crate::words::fold;

/// One repository's events, by each name and topic that code may know them by.
pub(super) struct KnownEvents<'i> {
    inventory: &'i Inventory,
    by_name: FxHashMap<String, Vec<&'i Contract>>,
    by_topic: FxHashMap<String, Vec<&'i Contract>>,
}

impl<'i> KnownEvents<'i> {
    pub fn of(inventory: &'i Inventory) -> Self {
        let mut known = Self { inventory, by_name: FxHashMap::default(), by_topic: FxHashMap::default() };
        for contract in inventory.contracts.iter().filter(|contract| !contract.is_only_received()) {
            for name in contract.all_names().map(kinship_key).collect::<BTreeSet<_>>() {
                known.by_name.entry(name).or_default().push(contract);
            }
            for topic in contract.known_topics().into_iter().chain([&contract.identity.written_name]) {
                known.by_topic.entry(Version::split_name(topic).0).or_default().push(contract);
            }
        }
        known
    }

    /// The names of the events that it reads: by its name, or else by its topic.
    pub fn read_by(&self, consumer: &DeclaredConsumer) -> BTreeSet<&'i str> {
        let named = self.by_name.get(&kinship_key(&consumer.event)).map_or(&[][..], Vec::as_slice);
        let is_local = consumer.repository.is_none();
        let Some(fields) = &consumer.fields else {
            return match consumer.declaration {
                DeclaredBy::OwnType if is_local => {
                    names(named.iter().copied().filter(|own| own.name == consumer.event))
                }
                DeclaredBy::OwnType => BTreeSet::new(),
                _ => names(named.iter().copied()),
            };
        };
        // A type that is an event itself is no copy of one.
        if is_local && named.iter().any(|own| own.path() == consumer.file && own.at.line() == consumer.line) {
            return BTreeSet::new();
        }
        let keys: FxHashSet<String> = fields.iter().filter_map(|path| path.split('.').next()).map(fold).collect();
        if named.is_empty() {
            let heard = consumer.topics.iter().filter_map(|topic| self.by_topic.get(&Version::split_name(topic).0));
            self.most_alike(heard.flatten().copied(), &keys, keys.len() / 2 + 1)
        } else {
            self.most_alike(named.iter().copied(), &keys, 1)
        }
    }

    /// Those that have the most of the keys, if that is at least `least`.
    fn most_alike(
        &self,
        contracts: impl Iterator<Item = &'i Contract>,
        keys: &FxHashSet<String>,
        least: usize,
    ) -> BTreeSet<&'i str> {
        let shared = |contract: &Contract| {
            let has = |payload| self.inventory.types.own_fields(payload, |name| keys.contains(&fold(name))).len();
            contract.schemas.payload.map_or(0, has)
        };
        let scored: Vec<_> = contracts.map(|contract| (shared(contract), contract)).collect();
        let most = scored.iter().map(|(count, _)| *count).fold(least, usize::max);
        names(scored.into_iter().filter(|(count, _)| *count == most).map(|(_, contract)| contract))
    }
}

fn names<'i>(contracts: impl Iterator<Item = &'i Contract>) -> BTreeSet<&'i str> {
    contracts.map(|contract| contract.name.as_str()).collect()
}
