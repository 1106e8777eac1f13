//! A payload's fields in one form, whatever its encoding: for the rules that look fields up.

use super::json::{Assertion, SchemaId};
use super::{TypeGraph, TypeRef, avro, json_kinds, protobuf};
use crate::model::{Kinds, Location, Retirement};
use crate::syntax::protobuf::Label;
use crate::words::same_word;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Debug, Clone)]
pub struct FieldInfo {
    pub name: String,
    /// Dotted, from the payload's root.
    pub path: String,
    pub nested: bool,
    /// The JSON types that it may have, in whatever way its encoding is turned into JSON.
    pub kinds: Kinds,
    /// `None` if the contract does not say.
    pub required: Option<bool>,
    /// `Some` if it is deprecated or has a sunset.
    pub retirement: Option<Retirement>,
    pub at: Location,
}

impl FieldInfo {
    /// Paths deeper than this keep their last names only.
    pub const MOST_PARENTS: usize = 32;

    /// A type's own field, as reached through the fields `parents`, innermost first.
    pub fn inside<'p>(self, parents: impl Iterator<Item = &'p str>) -> Self {
        let mut path: Vec<&str> = parents.take(Self::MOST_PARENTS).collect();
        path.reverse();
        path.push(&self.name);
        Self { nested: path.len() > 1, path: path.join("."), ..self }
    }
}

/// A type that a search has entered, through a field of an earlier one.
struct EnteredType<'a> {
    payload: TypeRef,
    field: &'a str,
    /// `None` for the root.
    parent: Option<usize>,
}

/// From `types[last]` up to the root.
fn way_to<'t, 'a>(types: &'t [EnteredType<'a>], last: usize) -> impl Iterator<Item = &'t EnteredType<'a>> {
    std::iter::successors(types.get(last), |entered| types.get(entered.parent?))
}

/// A field, before the cost of describing it is paid.
pub(super) struct FieldRef<'a> {
    pub name: &'a str,
    /// Its type, if that may have fields.
    pub inner: Option<TypeRef>,
    pub definition: Definition<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Definition<'a> {
    Json { property: SchemaId, required: Option<bool> },
    Protobuf(protobuf::LinkedField<'a>),
    Avro(&'a avro::Field),
}

impl TypeGraph {
    /// The fields whose name is `wanted`, at any depth, nearest first. A type used twice is listed once.
    pub fn fields(&self, root: TypeRef, wanted: impl Fn(&str) -> bool) -> Vec<FieldInfo> {
        self.search(root, 0, |_| true, |_, members| self.described(members, &wanted))
    }

    /// What `pick` takes of each type's members, nearest first. Up to `most_paths` ways lead into the types that
    /// `is_worth_entering`, and after those, one way into each.
    pub(super) fn search(
        &self,
        root: TypeRef,
        most_paths: usize,
        is_worth_entering: impl Fn(TypeRef) -> bool,
        pick: impl Fn(TypeRef, &[FieldRef<'_>]) -> Vec<FieldInfo>,
    ) -> Vec<FieldInfo> {
        let mut types = vec![EnteredType { payload: root, field: "", parent: None }];
        let (mut seen, mut found, mut next) = (FxHashSet::from_iter([root]), Vec::new(), 0);
        while let Some(&EnteredType { payload, .. }) = types.get(next) {
            let members = self.members(payload);
            let parents = || way_to(&types, next).filter(|outer| outer.parent.is_some()).map(|outer| outer.field);
            found.extend(pick(payload, &members).into_iter().map(|field| field.inside(parents())));
            for member in members {
                let Some(inner) = member.inner.filter(|inner| is_worth_entering(*inner)) else { continue };
                let is_a_circle = || way_to(&types, next).any(|outer| outer.payload == inner);
                if seen.insert(inner) || types.len() < most_paths && !is_a_circle() {
                    types.push(EnteredType { payload: inner, field: member.name, parent: Some(next) });
                }
            }
            next += 1;
        }
        found
    }

    fn described(&self, members: &[FieldRef<'_>], wanted: impl Fn(&str) -> bool) -> Vec<FieldInfo> {
        members.iter().filter(|member| wanted(member.name)).map(|member| self.describe(member)).collect()
    }

    /// The payload's own fields whose name is `wanted`.
    pub fn own_fields(&self, payload: TypeRef, wanted: impl Fn(&str) -> bool) -> Vec<FieldInfo> {
        self.described(&self.members(payload), wanted)
    }

    /// The name and type of each of the payload's own fields that may have fields in turn.
    pub fn field_types(&self, payload: TypeRef) -> impl Iterator<Item = (&str, TypeRef)> {
        self.members(payload).into_iter().filter_map(|member| Some((member.name, member.inner?)))
    }

    pub fn has_fields(&self, payload: TypeRef) -> bool {
        !self.members(payload).is_empty()
    }

    /// Whether the payload itself has the field, in any letter case and with any separator.
    pub fn has_field(&self, payload: TypeRef, name: &str) -> bool {
        self.members(payload).iter().any(|member| same_word(member.name, name))
    }

    pub(super) fn members<'a>(&'a self, payload: TypeRef) -> Vec<FieldRef<'a>> {
        match payload {
            TypeRef::Protobuf(id) => {
                let member = |linked: protobuf::LinkedField<'a>| FieldRef {
                    name: &linked.field.name,
                    inner: linked.target.message().map(TypeRef::Protobuf),
                    definition: Definition::Protobuf(linked),
                };
                self.proto.fields(id).map(member).collect()
            }
            TypeRef::Avro(id) => match &self.avro[id].shape {
                avro::Shape::Record(fields) => {
                    let member = |field: &'a avro::Field| {
                        let inner = Some(TypeRef::Avro(self.avro.defined(field.type_id)));
                        FieldRef { name: &field.name, inner, definition: Definition::Avro(field) }
                    };
                    fields.iter().map(member).collect()
                }
                _ => self.avro[id].parts().into_iter().flat_map(|id| self.members(TypeRef::Avro(id))).collect(),
            },
            TypeRef::Json(id) => {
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
                        let definition = Definition::Json { property: id, required };
                        Some(FieldRef { name, inner: Some(TypeRef::Json(self.json[id].parts[0])), definition })
                    }
                    _ => None,
                });
                properties.collect()
            }
        }
    }

    pub(super) fn retirement(&self, member: &FieldRef<'_>) -> Option<Retirement> {
        match member.definition {
            Definition::Protobuf(linked) => linked.retirement(),
            Definition::Avro(field) => field.retirement.as_deref().cloned(),
            Definition::Json { property, .. } => self.json.retirement(&self.json[property].parts),
        }
    }

    /// The payload's own fields without which a reader may reject an event.
    pub(super) fn demanded(&self, payload: TypeRef) -> FxHashSet<&str> {
        match payload {
            TypeRef::Json(id) => self.json.demanded(&[id]),
            TypeRef::Protobuf(id) => self.proto.demanded(id),
            TypeRef::Avro(_) => {
                let lacks_default = |member: &FieldRef<'_>| {
                    matches!(member.definition, Definition::Avro(avro::Field { default: None, .. }))
                };
                self.members(payload).into_iter().filter(lacks_default).map(|member| member.name).collect()
            }
        }
    }

    pub(super) fn describe(&self, member: &FieldRef<'_>) -> FieldInfo {
        let (required, at) = match member.definition {
            Definition::Protobuf(linked) => (Some(linked.field.label == Label::Required), linked.at()),
            Definition::Avro(field) => (Some(field.default.is_none()), field.at.clone()),
            Definition::Json { property, required } => (required, self.json[property].at.clone()),
        };
        let (name, retirement) = (member.name.to_owned(), self.retirement(member));
        let kinds = match member.definition {
            Definition::Protobuf(linked) => json_kinds::of_protobuf(linked),
            Definition::Avro(field) => json_kinds::of_avro(&self.avro, field.type_id),
            Definition::Json { property, .. } => json_kinds::of_json(&self.json, property),
        };
        FieldInfo { path: name.clone(), name, nested: false, kinds, required, retirement, at }
    }
}
