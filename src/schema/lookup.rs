//! Takes a payload and the path of a field, as a consumer writes it, and tells whether the payload has that field.

use super::json::{Assertion, SchemaId};
use super::{Encoding, TypeGraph, TypeRef, avro, protobuf};
use crate::model::Kinds;
use crate::words::{nearest, same_word};

/// A path that leads to no field.
pub struct MissingField {
    /// The path that was probably meant.
    pub nearest: Option<String>,
}

/// What may follow a field's name in a path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Onward {
    Nothing,
    /// The key of a map, or a field of its values.
    AnyKey,
    Fields,
}

impl TypeGraph {
    /// `None` if the field is there, or may be: inside a type that lists no fields, any name is taken.
    pub fn missing_field(&self, root: TypeRef, names: &[&str]) -> Option<MissingField> {
        // Generated code and protobuf's JSON each spell a field in their own way.
        let is_same = |a: &str, b: &str| a == b || root.encoding() == Encoding::Protobuf && same_word(a, b);
        let (mut payload, mut known, mut onward) = (root, 0, Onward::Fields);
        while known < names.len() {
            let fields = self.own_fields(payload, |_| true);
            let found = fields.iter().find_map(|field| {
                let end = known + field.name.split('.').count();
                is_same(&field.name, &names.get(known..end)?.join(".")).then_some((&field.name, end))
            });
            match found {
                Some((name, end)) => {
                    (known, onward) = (end, self.onward(payload, name));
                    if onward == Onward::Nothing && known < names.len() {
                        return Some(MissingField { nearest: Some(names[..known].join(".")) });
                    }
                    (_, payload) = self.field_types(payload).find(|(own, _)| own == name)?;
                }
                None if fields.is_empty() => return None,
                None if onward == Onward::AnyKey => (known, onward) = (known + 1, Onward::Fields),
                None => {
                    let meant = nearest(names[known], fields.iter().map(|field| field.name.as_str()));
                    return Some(MissingField {
                        nearest: meant.map(|name| [&names[..known], &[name]].concat().join(".")),
                    });
                }
            }
        }
        None
    }

    pub(super) fn is_map(&self, owner: TypeRef, name: &str) -> bool {
        self.onward(owner, name) == Onward::AnyKey
    }

    fn onward(&self, owner: TypeRef, name: &str) -> Onward {
        if let TypeRef::Protobuf(id) = owner {
            return match self.proto.fields(id).find(|linked| linked.field.name == name) {
                Some(linked) if linked.field.map_key.is_some() => Onward::AnyKey,
                Some(linked) if matches!(linked.target, protobuf::Target::Scalar(_) | protobuf::Target::Enum(_)) => {
                    Onward::Nothing
                }
                _ => Onward::Fields,
            };
        }
        match self.field_types(owner).find(|(own, _)| *own == name) {
            Some((_, TypeRef::Json(id))) => self.onward_in_json(id),
            Some((_, TypeRef::Avro(id))) => self.onward_in_avro(id),
            _ => Onward::Fields,
        }
    }

    fn onward_in_json(&self, id: SchemaId) -> Onward {
        for schema in self.json.flatten(&[id]).into_iter().map(|id| &self.json[id]) {
            match &schema.assertion {
                Assertion::Type(kinds) if !kinds.meets(Kinds::OBJECT | Kinds::ARRAY) => return Onward::Nothing,
                Assertion::PatternProperty(_) => return Onward::AnyKey,
                Assertion::Additional { names, .. } if names.is_empty() => return Onward::AnyKey,
                _ => {}
            }
        }
        Onward::Fields
    }

    fn onward_in_avro(&self, id: avro::TypeId) -> Onward {
        let branches = match &self.avro[id].shape {
            avro::Shape::Union(branches) => &branches[..],
            _ => &[id],
        };
        let mut shapes = branches.iter().map(|branch| &self.avro[self.avro.defined(*branch)].shape);
        if shapes.clone().any(|shape| matches!(shape, avro::Shape::Map(_))) {
            Onward::AnyKey
        } else if shapes
            .all(|shape| matches!(shape, avro::Shape::Primitive(_) | avro::Shape::Enum { .. } | avro::Shape::Fixed(_)))
        {
            Onward::Nothing
        } else {
            Onward::Fields
        }
    }
}
