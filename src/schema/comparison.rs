//! Hands two payloads to the comparer of their encoding. It knows no versions and no policy.

use rustc_hash::FxHashMap;

use super::avro::compare::AvroComparer;
use super::json::compare::JsonComparer;
use super::protobuf::compare::ProtobufComparer;
use super::semantics::Semantics;
use super::walk::Walk;
use super::{FieldInfo, TypeGraph, TypeRef, avro, json, protobuf};
use crate::model::{Change, ChangeKind, Location};

/// Compares types of one graph with types of another. A pair of types is compared once.
pub struct TypeComparison<'a> {
    old: &'a TypeGraph,
    new: &'a TypeGraph,
    walks: FxHashMap<Semantics, Walks<'a>>,
}

struct Walks<'a> {
    json: Walk<JsonComparer<'a>>,
    protobuf: Walk<ProtobufComparer<'a>>,
    avro: Walk<AvroComparer<'a>>,
}

impl<'a> TypeComparison<'a> {
    pub fn new(old: &'a TypeGraph, new: &'a TypeGraph) -> Self {
        Self { old, new, walks: FxHashMap::default() }
    }

    /// A change that has no place of its own is put `at` the new contract.
    pub fn changes(
        &mut self,
        old: Option<TypeRef>,
        new: Option<TypeRef>,
        at: &Location,
        semantics: Semantics,
    ) -> Vec<Change> {
        match (old, new) {
            (None, None) => Vec::new(),
            (Some(old), Some(new)) => self.between(old, new, at, semantics),
            (None, Some(new)) => own_fields(self.new, new).map(gained).collect(),
            (Some(old), None) => self.lost(old, at),
        }
    }

    fn between(&mut self, old: TypeRef, new: TypeRef, at: &Location, semantics: Semantics) -> Vec<Change> {
        let (before, after) = (self.old, self.new);
        let walks = self.walks.entry(semantics).or_insert_with(|| Walks {
            json: Walk::new(JsonComparer::new(&before.json, &after.json, semantics)),
            protobuf: Walk::new(ProtobufComparer { old: &before.proto, new: &after.proto, semantics }),
            avro: Walk::new(AvroComparer { old: &before.avro, new: &after.avro, semantics }),
        });
        match (old, new) {
            (TypeRef::Json(old), TypeRef::Json(new)) => json::compare::compare(&mut walks.json, old, new),
            (TypeRef::Protobuf(old), TypeRef::Protobuf(new)) => {
                protobuf::compare::compare(&mut walks.protobuf, old, new)
            }
            (TypeRef::Avro(old), TypeRef::Avro(new)) => avro::compare::compare(&mut walks.avro, old, new),
            _ => {
                let detail =
                    format!("changed its encoding from {} to {}", old.encoding().name(), new.encoding().name());
                vec![Change::new(ChangeKind::EncodingChanged, at, detail)]
            }
        }
    }

    /// Losing a payload loses its fields.
    fn lost(&self, payload: TypeRef, at: &Location) -> Vec<Change> {
        let removed =
            |field: FieldInfo| Change::new(ChangeKind::FieldRemoved, at, "was removed").of(&field.name).was(&field.at);
        let lost: Vec<Change> = own_fields(self.old, payload).map(removed).collect();
        if lost.is_empty() { vec![Change::new(ChangeKind::Undecided, at, "lost its schema")] } else { lost }
    }
}

fn own_fields(types: &TypeGraph, payload: TypeRef) -> impl Iterator<Item = FieldInfo> {
    types.fields(payload, |_| true).into_iter().filter(|field| !field.nested)
}

fn gained(field: FieldInfo) -> Change {
    let change = match field.required {
        Some(true) => Change::new(ChangeKind::RequiredFieldAdded, &field.at, "was added, and is required"),
        _ => Change::new(ChangeKind::FieldAdded, &field.at, "was added"),
    };
    change.of(&field.name)
}
