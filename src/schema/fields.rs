//! A payload's fields in one form, whatever its encoding: for house standards and the registry.

use super::json::{Assertion, Note, SchemaId};
use super::{Payload, TypeGraph, avro, protobuf};
use crate::model::{Kinds, Location, Value};
use crate::syntax::protobuf::Label;
use crate::words::{same_word, some_of};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Debug)]
pub struct FieldInfo {
    pub name: String,
    /// Dotted, from the payload's root.
    pub path: String,
    pub nested: bool,
    pub type_text: String,
    /// `None` if the contract does not say.
    pub required: Option<bool>,
    pub description: String,
    pub at: Location,
}

/// Paths deeper than this keep their last names only.
const LONGEST_PATH: usize = 32;

/// A field, before the cost of describing it is paid.
#[derive(Clone, Copy)]
enum Member<'a> {
    Json { property: SchemaId, required: Option<bool> },
    Protobuf(protobuf::LinkedField<'a>),
    Avro(&'a avro::Field),
}

impl TypeGraph {
    /// The fields whose name is `wanted`, at any depth, nearest first. A type used twice is listed once.
    pub fn fields(&self, root: Payload, wanted: impl Fn(&str) -> bool) -> Vec<FieldInfo> {
        let mut types = vec![(root, "", 0)];
        let mut seen = FxHashSet::from_iter([root]);
        let mut found = Vec::new();
        let mut next = 0;
        while let Some(&(payload, _, _)) = types.get(next) {
            for (name, member, inner) in self.members(payload) {
                if wanted(name) {
                    let parents = std::iter::successors(Some(next), |index| Some(types[*index].2));
                    let parents = parents.take_while(|index| *index != 0).take(LONGEST_PATH);
                    let mut path: Vec<&str> = [name].into_iter().chain(parents.map(|index| types[index].1)).collect();
                    path.reverse();
                    found.push(self.describe(name, &path, member));
                }
                types.extend(inner.filter(|inner| seen.insert(*inner)).map(|inner| (inner, name, next)));
            }
            next += 1;
        }
        found
    }

    /// Whether the payload itself has the field, in any letter case and with any separator.
    pub fn has_field(&self, payload: Payload, name: &str) -> bool {
        self.members(payload).iter().any(|(own, ..)| same_word(own, name))
    }

    fn members(&self, payload: Payload) -> Vec<(&str, Member<'_>, Option<Payload>)> {
        match payload {
            Payload::Protobuf(id) => {
                let inner = |target: &protobuf::Target| match target {
                    protobuf::Target::Message(id) => Some(Payload::Protobuf(*id)),
                    _ => None,
                };
                self.proto.fields(id).map(|f| (f.field.name.as_str(), Member::Protobuf(f), inner(f.target))).collect()
            }
            Payload::Avro(id) => match &self.avro[id].shape {
                avro::Shape::Record(fields) => {
                    let inner = |id| Some(Payload::Avro(self.avro.defined(id)));
                    fields.iter().map(|f| (f.name.as_str(), Member::Avro(f), inner(f.type_id))).collect()
                }
                _ => self.avro[id].parts().into_iter().flat_map(|id| self.members(Payload::Avro(id))).collect(),
            },
            Payload::Json(id) => {
                let required: FxHashMap<&str, Option<bool>> = (self.json.flatten(&[id]).into_iter())
                    .filter_map(|id| match &self.json[id].assertion {
                        Assertion::Required { name, stated } => Some((name.as_str(), stated.then_some(true))),
                        _ => None,
                    })
                    .collect();
                let holders = self.json.reach(&[id], |schema| {
                    !matches!(schema.assertion, Assertion::Property(_) | Assertion::Not | Assertion::PropertyNames)
                });
                let properties = holders.into_iter().filter_map(|id| match &self.json[id].assertion {
                    Assertion::Property(name) if !self.json.is_never(self.json[id].parts[0]) => {
                        let required = required.get(name.as_str()).copied().unwrap_or(Some(false));
                        let member = Member::Json { property: id, required };
                        Some((name.as_str(), member, Some(Payload::Json(self.json[id].parts[0]))))
                    }
                    _ => None,
                });
                properties.collect()
            }
        }
    }

    fn describe(&self, name: &str, path: &[&str], member: Member<'_>) -> FieldInfo {
        let (type_text, required, description, at) = match member {
            Member::Protobuf(linked) => {
                let required = Some(linked.field.label == Label::Required);
                (linked.field.type_text(), required, linked.file.prose(&linked.field.comments), linked.at())
            }
            Member::Avro(field) => {
                (self.avro.describe(field.type_id), Some(field.default.is_none()), field.doc.clone(), field.at.clone())
            }
            Member::Json { property, required } => {
                let schema = self.json[property].parts[0];
                let words = self.json.flatten(&[schema]).into_iter().find_map(|id| self.json[id].words.first());
                let description = words.cloned().unwrap_or_default();
                (self.json_type(schema, 2), required, description, self.json[property].at.clone())
            }
        };
        let (name, nested, path) = (name.to_owned(), path.len() > 1, path.join("."));
        FieldInfo { name, path, nested, type_text, required, description, at }
    }

    fn json_type(&self, id: SchemaId, depth: usize) -> String {
        let (mut kinds, mut detail) = (Kinds::ALL, None);
        for id in self.json.flatten(&[id]) {
            let inner = || self.json[id].parts.iter().map(|part| self.json_type(*part, depth - 1));
            match &self.json[id].assertion {
                Assertion::Type(allowed) => kinds = kinds & *allowed,
                Assertion::Enum(values) => detail = Some(some_of(values.iter().map(Value::plain), 12)),
                Assertion::Note(Note::Format(name) | Note::Named(name)) | Assertion::External(name) => {
                    detail = Some(name.clone());
                }
                Assertion::Items { onward: true, .. } if depth > 0 => detail = inner().next(),
                Assertion::AnyOf | Assertion::OneOf if depth > 0 => detail = Some(some_of(inner(), 6)),
                _ => {}
            }
        }
        match detail {
            Some(detail) if kinds | Kinds::NULL == Kinds::ALL => detail,
            Some(detail) => format!("{kinds} ({detail})"),
            None => kinds.to_string(),
        }
    }
}
