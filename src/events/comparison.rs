//! All that differs between two contracts: payload, headers, key and metadata. One edit is one change.

use rustc_hash::FxHashMap;

use super::{AffectedFiles, Inventory, conversion, metadata, topics};
use crate::contract::Contract;
use crate::model::{Change, ChangeKind};
use crate::schema::{Semantics, TypeComparison};

/// Compares contracts of one inventory with contracts of another.
pub struct Comparison<'a> {
    /// Types in other files are taken to be equal. `None` if all are compared.
    pub(super) affected: Option<&'a AffectedFiles>,
    sides: [&'a Inventory; 2],
    types: TypeComparison<'a>,
}

impl<'a> Comparison<'a> {
    pub fn new(old: &'a Inventory, new: &'a Inventory) -> Self {
        Self { affected: None, sides: [old, new], types: TypeComparison::new(&old.types, &new.types) }
    }

    pub fn changes(&mut self, old: &Contract, new: &Contract, semantics: Semantics) -> Vec<Change> {
        if old.is_informal() && !new.is_informal() {
            let mut changes = conversion::changes(old, new, self.sides);
            // A schema need not repeat where the page said that the event goes.
            if !new.routing.topics.is_empty() {
                topics::compare(old, new, &mut changes);
            }
            return changes;
        }
        let is_unread = old.schemas.is_unread || new.schemas.is_unread;
        let is_spared = is_unread || self.affected.is_some_and(|files| files.spares(old, new));
        let mut changes = if is_spared { Vec::new() } else { self.in_schemas(old, new, semantics) };
        if old.is_literal() != new.is_literal() && old.authority == new.authority && !is_unread {
            // A literal shows its keys, and of their types at most the JSON type.
            use ChangeKind::{FieldAdded, FieldRemoved, RequiredFieldAdded};
            changes.retain(|change| matches!(change.kind, FieldRemoved | FieldAdded | RequiredFieldAdded));
            let retyped = conversion::changes(old, new, self.sides).into_iter();
            changes.extend(retyped.filter(|change| change.kind == ChangeKind::TypeChanged));
        }
        metadata::compare(old, new, &mut changes);
        once_each(changes)
    }

    fn in_schemas(&mut self, old: &Contract, new: &Contract, semantics: Semantics) -> Vec<Change> {
        let mut changes = self.types.changes(old.schemas.payload, new.schemas.payload, &new.at, semantics);
        for mut change in self.types.changes(old.schemas.headers, new.schemas.headers, &new.at, semantics) {
            change.witnesses.clear();
            changes.push(change.under("headers"));
        }
        changes.retain(|change| !metadata::only_repeats_version(change, old, new));
        changes.extend(self.key_schema(old, new, semantics));
        changes
    }

    fn key_schema(&mut self, old: &Contract, new: &Contract, semantics: Semantics) -> Option<Change> {
        let (before, after) = (old.schemas.key.as_ref()?, new.schemas.key.as_ref());
        let edits = self.types.changes(Some(before.value), after.map(|key| key.value), &new.at, semantics);
        if edits.iter().all(|change| change.kind.is_patch()) {
            return None;
        }
        let at = after.map_or(&new.at, |key| &key.at);
        Some(Change::new(ChangeKind::KeyChanged, at, "changed the schema of its key").was(&before.at))
    }
}

/// Keeps the first of the changes that one edit causes, with the routes of them all.
fn once_each(changes: Vec<Change>) -> Vec<Change> {
    let places = places_among_distinct(&changes);
    let mut distinct: Vec<Change> = Vec::new();
    for (change, place) in changes.into_iter().zip(places) {
        match distinct.get_mut(place) {
            Some(first) => first.add_routes_of(change),
            None => distinct.push(change),
        }
    }
    distinct
}

fn places_among_distinct(changes: &[Change]) -> Vec<usize> {
    let mut places = FxHashMap::default();
    let place = |change| {
        let next = places.len();
        *places.entry((Change::cause(change), telling_name(change))).or_insert(next)
    };
    changes.iter().map(place).collect()
}

/// Where a change has no place on the old side, only its field's name tells it from its neighbours.
fn telling_name(change: &Change) -> Option<&str> {
    if change.was.is_some() { None } else { change.path.rsplit('.').next() }
}
