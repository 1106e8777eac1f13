//! From two contracts to their changes: one comparer for each encoding. None knows of versions or policy.

mod avro;
mod contract;
mod identity;
mod json;
mod lineage;
mod protobuf;
mod topics;
mod walk;

use rustc_hash::{FxHashMap, FxHashSet};

pub use json::why_rejected;
pub use lineage::{Method, lineages};

use crate::config::Semantics;
use crate::model::{Change, ChangeKind, Contract, FieldInfo, Inventory, Payload};
use walk::Walk;

/// Compares contracts of one inventory with contracts of another. A pair of types is compared once.
pub struct Comparison<'a> {
    old: &'a Inventory,
    new: &'a Inventory,
    walks: FxHashMap<Semantics, Walks<'a>>,
}

struct Walks<'a> {
    json: Walk<json::Comparer<'a>>,
    protobuf: Walk<protobuf::Comparer<'a>>,
    avro: Walk<avro::Comparer<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn new(old: &'a Inventory, new: &'a Inventory) -> Self {
        Self { old, new, walks: FxHashMap::default() }
    }

    pub fn changes(&mut self, old: &Contract, new: &Contract, semantics: Semantics) -> Vec<Change> {
        let mut changes = self.payloads([old, new], |contract| contract.payload, semantics);
        for mut change in self.payloads([old, new], |contract| contract.headers, semantics) {
            change.path = format!("headers.{}", change.path).trim_end_matches('.').to_owned();
            change.witnesses.clear();
            changes.push(change);
        }
        changes.retain(|change| !contract::only_repeats_version(change, old, new));
        if let Some(before) = &old.key_schema {
            let edits =
                self.payloads([old, new], |contract| contract.key_schema.as_ref().map(|key| key.value), semantics);
            let at = new.key_schema.as_ref().map_or(&new.at, |key| &key.at);
            let changed = edits.iter().any(|change| !change.kind.is_patch());
            changes.extend(
                changed
                    .then(|| Change::new(ChangeKind::KeyChanged, at, "changed the schema of its key").was(&before.at)),
            );
        }
        contract::compare(old, new, &mut changes);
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

    fn payloads(
        &mut self,
        [old, new]: [&Contract; 2],
        part: fn(&Contract) -> Option<Payload>,
        semantics: Semantics,
    ) -> Vec<Change> {
        let (before, after) = (self.old, self.new);
        let walks = self.walks.entry(semantics).or_insert_with(|| Walks {
            json: Walk::new(json::Comparer::new(&before.json, &after.json, semantics)),
            protobuf: Walk::new(protobuf::Comparer { old: &before.proto, new: &after.proto, semantics }),
            avro: Walk::new(avro::Comparer { old: &before.avro, new: &after.avro, semantics }),
        });
        let own_fields =
            |inventory: &Inventory, payload| inventory.fields(payload, |_| true).into_iter().filter(|f| !f.nested);
        let gained = |field: FieldInfo| match field.required {
            Some(true) => {
                Change::new(ChangeKind::RequiredFieldAdded, &field.at, "was added, and is required").of(&field.name)
            }
            _ => Change::new(ChangeKind::FieldAdded, &field.at, "was added").of(&field.name),
        };
        match (part(old), part(new)) {
            (None, None) => Vec::new(),
            (Some(Payload::Json(a)), Some(Payload::Json(b))) => json::compare(&mut walks.json, a, b),
            (Some(Payload::Protobuf(a)), Some(Payload::Protobuf(b))) => protobuf::compare(&mut walks.protobuf, a, b),
            (Some(Payload::Avro(a)), Some(Payload::Avro(b))) => avro::compare(&mut walks.avro, a, b),
            (Some(a), Some(b)) => {
                let detail = format!("changed its encoding from {} to {}", a.encoding().name(), b.encoding().name());
                vec![Change::new(ChangeKind::EncodingChanged, &new.at, detail)]
            }
            (None, Some(payload)) => own_fields(after, payload).map(gained).collect(),
            (Some(payload), None) => {
                let lost = |field: FieldInfo| {
                    Change::new(ChangeKind::FieldRemoved, &new.at, "was removed").of(&field.name).was(&field.at)
                };
                let lost: Vec<Change> = own_fields(before, payload).map(lost).collect();
                if lost.is_empty() {
                    vec![Change::new(ChangeKind::Undecided, &new.at, "lost its schema")]
                } else {
                    lost
                }
            }
        }
    }
}
