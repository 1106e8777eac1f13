//! Describes payloads of any encoding for people to read. Each type is described once, as a `Shape` that its uses refer
//! to, so a type may be shared or hold itself.

mod payloads;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use super::{TypeGraph, avro, json, protobuf};
use crate::model::{Location, Retirement};

/// A shape's place in the list that the `Outliner` fills.
pub type ShapeId = usize;

/// What is inside a value.
#[derive(Debug, Default, Serialize)]
pub struct Shape {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Those that are about its members together.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    pub members: Vec<Member>,
}

/// A field or another part of a shape. A whole payload is a member without a name.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Member {
    pub name: String,
    #[serde(skip_serializing_if = "MemberRole::is_field")]
    pub role: MemberRole,
    /// As a person would say it: `list of Line`.
    #[serde(rename = "type", skip_serializing_if = "String::is_empty")]
    pub type_text: String,
    #[serde(skip_serializing_if = "Presence::is_optional")]
    pub presence: Presence,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Bounds, patterns and defaults, each in a few words. What stands between backticks is code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    /// Of a list or a map, it is the shape of each item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<ShapeId>,
    /// What a path passes on the way to the shape: `[]` for a list, `.*` for a map.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub through: String,
    /// The same for the way to a member that is no field: `[]` for items, `.*` for fields without a fixed name.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub step: &'static str,
    /// Where a field is defined.
    #[serde(skip)]
    pub at: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation: Option<Deprecation>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Deprecation {
    pub sunset: Option<String>,
    pub successor: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MemberRole {
    #[default]
    Field,
    /// One of the values of an enum.
    Value,
    /// A form that the value can take: a variant, or what holds under a condition.
    Case,
    /// Items, or fields that have no fixed name. The member's name says which.
    Rest,
}

/// Whether an event has a field, as the comparers take it. Of a nested field, it holds where its parent is there.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    #[default]
    Optional,
    /// A rule that cannot be evaluated may reject an event without it.
    Undecided,
    /// In some cases only, or as one of several fields.
    Conditional,
    /// The contract does not say, so consumers may rely on it.
    Assumed,
    Required,
}

impl From<&Retirement> for Deprecation {
    fn from(retirement: &Retirement) -> Self {
        Self { sunset: retirement.date().map(|date| date.to_string()), successor: retirement.replaced_by.clone() }
    }
}

impl MemberRole {
    fn is_field(&self) -> bool {
        *self == Self::Field
    }
}

impl Presence {
    fn is_optional(&self) -> bool {
        *self == Self::Optional
    }
}

impl Member {
    pub(super) fn of_type(type_text: impl Into<String>) -> Self {
        Self { type_text: type_text.into(), ..Self::default() }
    }

    pub(super) fn named(self, name: impl Into<String>, role: MemberRole) -> Self {
        Self { name: name.into(), role, ..self }
    }

    pub(super) fn into_list(self) -> Self {
        self.held_in("list", "[]", "each item")
    }

    pub(super) fn into_map(self) -> Self {
        self.held_in("map", ".*", "each value")
    }

    fn held_in(self, holder: &str, step: &str, each: &str) -> Self {
        let inner = if self.type_text.contains(" or ") { format!("({})", self.type_text) } else { self.type_text };
        Self {
            type_text: format!("{holder} of {inner}"),
            rules: self.rules.iter().map(|rule| format!("{each}: {rule}")).collect(),
            through: format!("{step}{}", self.through),
            ..self
        }
    }

    /// Whether the two have one definition, by whichever path they are reached.
    pub fn is_same_field(&self, other: &Self) -> bool {
        self.name == other.name && self.at.as_ref().map(Location::key) == other.at.as_ref().map(Location::key)
    }

    /// As opposed to an enum's value, or a rule on what is never sent.
    pub fn holds_what_is_sent(&self) -> bool {
        matches!(self.role, MemberRole::Field | MemberRole::Case) || !self.step.is_empty()
    }

    /// Whether its type is all that there is to say.
    pub(super) fn is_plain(&self) -> bool {
        self.shape.is_none() && self.rules.is_empty() && self.description.is_empty()
    }
}

/// What a shape is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    /// Assertions that hold together.
    Json(Vec<json::SchemaId>),
    Message(protobuf::TypeId),
    /// With the numbers that a validation rule forbids.
    Enum(protobuf::TypeId, Vec<i64>),
    Avro(avro::TypeId),
}

/// Describes the types of one graph. A work list, not recursion, leads from a shape to those inside it.
pub struct Outliner<'a> {
    pub(super) types: &'a TypeGraph,
    /// What is known of a schema, by the depth that was left for it.
    pub(super) json_values: FxHashMap<(json::SchemaId, usize), Member>,
    pub(super) json_shapes: usize,
    shapes: &'a mut Vec<Shape>,
    /// The id of the first subject, since the list may hold the shapes of other graphs.
    first: ShapeId,
    subjects: IndexSet<Subject, FxBuildHasher>,
}

impl<'a> Outliner<'a> {
    pub fn new(types: &'a TypeGraph, shapes: &'a mut Vec<Shape>) -> Self {
        let (json_values, subjects) = Default::default();
        Self { types, json_values, json_shapes: 0, first: shapes.len(), shapes, subjects }
    }

    /// A payload's own description, else that of its type.
    pub fn description<'s>(&'s self, root: &'s Member) -> &'s str {
        match root.shape {
            Some(id) if root.description.is_empty() => &self.shapes[id].description,
            _ => &root.description,
        }
    }

    pub(super) fn shape_of(&mut self, subject: Subject) -> ShapeId {
        let is_json = matches!(subject, Subject::Json(_));
        let (index, is_new) = self.subjects.insert_full(subject);
        self.json_shapes += usize::from(is_json && is_new);
        self.first + index
    }
}

/// `at least 1`, `less than 10`.
pub(super) fn bound(limit: impl std::fmt::Display, upper: bool, exclusive: bool) -> String {
    let words = match (upper, exclusive) {
        (false, false) => "at least",
        (false, true) => "more than",
        (true, false) => "at most",
        (true, true) => "less than",
    };
    format!("{words} {limit}")
}
