//! Whether a payload has the field that a consumer names.

use rustc_hash::FxHashMap;

use super::fields::{Definition, FieldRef};
use super::json::{Assertion, SchemaId};
use super::{Encoding, TypeGraph, TypeRef, avro, protobuf};
use crate::model::Kinds;
use crate::words::{fold, nearest, same_word};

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

/// Looks up paths in one graph, and lists each type's fields only once.
#[derive(Default)]
pub struct FieldLookup(FxHashMap<TypeRef, OwnFields>);

struct OwnFields {
    all: Vec<OwnField>,
    /// Positions, by what stands before the first dot of a name, folded.
    by_first_name: FxHashMap<String, Vec<usize>>,
}

struct OwnField {
    name: String,
    inner: Option<TypeRef>,
    onward: Onward,
}

impl FieldLookup {
    /// `None` if the field is there, or may be: inside a type that lists no fields, any name is taken.
    pub fn missing(&mut self, types: &TypeGraph, root: TypeRef, names: &[&str]) -> Option<MissingField> {
        // Generated code and protobuf's JSON each spell a field in their own way.
        let is_same = |a: &str, b: &str| a == b || root.encoding() == Encoding::Protobuf && same_word(a, b);
        let (mut payload, mut known, mut onward) = (root, 0, Onward::Fields);
        while known < names.len() {
            let fields = self.0.entry(payload).or_insert_with(|| OwnFields::of(types, payload));
            let found = fields.starting_with(names[known]).find_map(|field| {
                let end = known + field.name.split('.').count();
                is_same(&field.name, &names.get(known..end)?.join(".")).then_some((field, end))
            });
            match found {
                Some((field, end)) => {
                    (known, onward) = (end, field.onward);
                    if onward == Onward::Nothing && known < names.len() {
                        return Some(MissingField { nearest: Some(names[..known].join(".")) });
                    }
                    payload = field.inner?;
                }
                None if fields.all.is_empty() => return None,
                None if onward == Onward::AnyKey => (known, onward) = (known + 1, Onward::Fields),
                None => {
                    let meant = nearest(names[known], fields.all.iter().map(|field| field.name.as_str()));
                    let nearest = meant.map(|name| [&names[..known], &[name]].concat().join("."));
                    return Some(MissingField { nearest });
                }
            }
        }
        None
    }
}

impl OwnFields {
    fn of(types: &TypeGraph, payload: TypeRef) -> Self {
        let mut fields = Self { all: Vec::new(), by_first_name: FxHashMap::default() };
        for (position, member) in types.members(payload).iter().enumerate() {
            let first_name = member.name.split('.').next().unwrap_or_default();
            fields.by_first_name.entry(fold(first_name)).or_default().push(position);
            let onward = types.onward(member);
            fields.all.push(OwnField { name: member.name.to_owned(), inner: member.inner, onward });
        }
        fields
    }

    fn starting_with(&self, name: &str) -> impl Iterator<Item = &OwnField> {
        self.by_first_name.get(&fold(name)).into_iter().flatten().map(|position| &self.all[*position])
    }
}

impl TypeGraph {
    pub(super) fn is_map(&self, owner: TypeRef, name: &str) -> bool {
        let members = self.members(owner);
        members.iter().find(|member| member.name == name).is_some_and(|member| self.onward(member) == Onward::AnyKey)
    }

    fn onward(&self, member: &FieldRef<'_>) -> Onward {
        match (&member.definition, member.inner) {
            (Definition::Protobuf(linked), _) => match linked.target {
                _ if linked.field.map_key.is_some() => Onward::AnyKey,
                protobuf::Target::Scalar(_) | protobuf::Target::Enum(_) => Onward::Nothing,
                _ => Onward::Fields,
            },
            (_, Some(TypeRef::Json(id))) => self.onward_in_json(id),
            (_, Some(TypeRef::Avro(id))) => self.onward_in_avro(id),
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
        use avro::Shape::{Enum, Fixed, Map, Primitive};
        let mut shapes = self.avro.branches(id).into_iter().map(|branch| &self.avro[branch].shape);
        if shapes.clone().any(|shape| matches!(shape, Map(_))) {
            Onward::AnyKey
        } else if shapes.all(|shape| matches!(shape, Primitive(_) | Enum { .. } | Fixed(_))) {
            Onward::Nothing
        } else {
            Onward::Fields
        }
    }
}
