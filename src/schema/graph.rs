//! A type of any encoding, and all the types of one side.

use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{avro, json, protobuf};
use crate::model::{FieldPath, Location, Span, reach};

/// A type in one side's `TypeGraph`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TypeRef {
    Json(json::SchemaId),
    Protobuf(protobuf::TypeId),
    Avro(avro::TypeId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    Json,
    Protobuf,
    Avro,
}

impl TypeRef {
    pub fn json(self) -> Option<json::SchemaId> {
        if let Self::Json(id) = self { Some(id) } else { None }
    }

    /// Whether its bytes can be read only with the schema that wrote them, or a compatible one.
    pub fn is_binary(self) -> bool {
        self.encoding() != Encoding::Json
    }

    pub fn encoding(self) -> Encoding {
        match self {
            Self::Json(_) => Encoding::Json,
            Self::Protobuf(_) => Encoding::Protobuf,
            Self::Avro(_) => Encoding::Avro,
        }
    }
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Protobuf => "protobuf",
            Self::Avro => "avro",
        }
    }
}

/// Every type of one side.
#[derive(Debug, Default)]
pub struct TypeGraph {
    pub json: json::Schemas,
    pub proto: protobuf::Pool,
    pub avro: avro::Types,
    pub(super) explored_for_retirements: Mutex<RetirementCache>,
}

impl TypeGraph {
    /// The types that `payload` uses directly.
    pub fn parts(&self, payload: TypeRef) -> impl Iterator<Item = TypeRef> {
        // A walk may pass every JSON schema of a side, so those get no list of their own.
        let (json, others) = match payload {
            TypeRef::Json(id) => (&self.json[id].parts[..], Vec::new()),
            TypeRef::Avro(id) => (&[][..], self.avro[id].parts().into_iter().map(TypeRef::Avro).collect()),
            TypeRef::Protobuf(id) => (&[][..], self.proto.held_by(id).map(TypeRef::Protobuf).collect()),
        };
        json.iter().copied().map(TypeRef::Json).chain(others)
    }

    /// Adds the roots and all their parts to `seen`, and gives those that are new.
    pub fn reach(&self, seen: &mut FxHashSet<TypeRef>, roots: impl IntoIterator<Item = TypeRef>) -> Vec<TypeRef> {
        reach(seen, roots, |payload| self.parts(payload))
    }

    /// The names that `payload` itself uses and the repository does not define.
    pub fn outside_names(&self, payload: TypeRef) -> Vec<(&str, Location)> {
        match payload {
            TypeRef::Json(id) => match &self.json[id].assertion {
                json::Assertion::External(name) => vec![(name, self.json[id].at.clone())],
                _ => Vec::new(),
            },
            TypeRef::Avro(id) => match &self.avro[id].shape {
                avro::Shape::Unresolved(name) => vec![(name, self.avro[id].at.clone())],
                _ => Vec::new(),
            },
            TypeRef::Protobuf(id) => {
                let outside = self.proto.fields(id).filter_map(|field| match field.target {
                    protobuf::Target::Unresolved(name) => Some((name.as_str(), field.type_at())),
                    _ => None,
                });
                outside.collect()
            }
        }
    }
}

/// What is known of the types that were asked about, so that each is looked at once.
#[derive(Debug, Default)]
pub(super) struct RetirementCache {
    pub(super) all: FxHashSet<TypeRef>,
    /// Those that have a retiring field at any depth.
    pub(super) leading_to_one: FxHashSet<TypeRef>,
    /// The file and place of each retiring field that a consumer's path reaches.
    pub(super) reached: FxHashMap<(TypeRef, FieldPath), FxHashSet<(String, Span)>>,
}
