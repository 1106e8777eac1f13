//! Holds a captured payload to its type, whatever the encoding.

use super::inspection::{Age, Content, Inspection};
use super::{TypeGraph, TypeRef, avro, json, protobuf};

/// Keeps what it has learnt about the types from one event to the next.
pub struct Inspector<'t> {
    types: &'t TypeGraph,
    json: json::JsonInspector<'t>,
    protobuf: protobuf::ProtobufInspector<'t>,
}

impl<'t> Inspector<'t> {
    pub fn new(types: &'t TypeGraph) -> Self {
        Self {
            types,
            json: json::JsonInspector::new(&types.json),
            protobuf: protobuf::ProtobufInspector::new(&types.proto),
        }
    }

    pub fn inspect<'c>(&mut self, payload: TypeRef, content: Content<'c>, age: Age) -> Inspection<'c> {
        match payload {
            TypeRef::Json(id) => self.json.inspect(id, content, age),
            TypeRef::Protobuf(id) => self.protobuf.inspect(id, content),
            TypeRef::Avro(id) => avro::inspect(&self.types.avro, id, content),
        }
    }
}
