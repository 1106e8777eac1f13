//! Takes two contracts and gives every change between them.

use rustc_hash::FxHashSet;

use super::{Inventory, metadata};
use crate::contract::Contract;
use crate::model::{Change, ChangeKind};
use crate::schema::{Semantics, TypeComparison};

/// Compares contracts of one inventory with contracts of another.
pub struct Comparison<'a> {
    types: TypeComparison<'a>,
}

impl<'a> Comparison<'a> {
    pub fn new(old: &'a Inventory, new: &'a Inventory) -> Self {
        Self { types: TypeComparison::new(&old.types, &new.types) }
    }

    pub fn changes(&mut self, old: &Contract, new: &Contract, semantics: Semantics) -> Vec<Change> {
        let mut changes = self.types.changes(old.payload, new.payload, &new.at, semantics);
        for mut change in self.types.changes(old.headers, new.headers, &new.at, semantics) {
            change.path = format!("headers.{}", change.path).trim_end_matches('.').to_owned();
            change.witnesses.clear();
            changes.push(change);
        }
        changes.retain(|change| !metadata::only_repeats_version(change, old, new));
        changes.extend(self.key_schema(old, new, semantics));
        metadata::compare(old, new, &mut changes);
        once_each(changes)
    }

    fn key_schema(&mut self, old: &Contract, new: &Contract, semantics: Semantics) -> Option<Change> {
        let (before, after) = (old.key_schema.as_ref()?, new.key_schema.as_ref());
        let edits = self.types.changes(Some(before.value), after.map(|key| key.value), &new.at, semantics);
        if edits.iter().all(|change| change.kind.is_patch()) {
            return None;
        }
        let at = after.map_or(&new.at, |key| &key.at);
        Some(Change::new(ChangeKind::KeyChanged, at, "changed the schema of its key").was(&before.at))
    }
}

fn once_each(changes: Vec<Change>) -> Vec<Change> {
    let first: Vec<bool> = {
        let mut seen = FxHashSet::default();
        changes
            .iter()
            .map(|change| {
                seen.insert((change.cause(), change.path.rsplit('.').next().filter(|_| change.was.is_none())))
            })
            .collect()
    };
    changes.into_iter().zip(first).filter_map(|(change, first)| first.then_some(change)).collect()
}
