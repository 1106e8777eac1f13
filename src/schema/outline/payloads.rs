//! Hands each type to the outline of its encoding.

use super::{Member, Outliner, Subject};
use crate::schema::{TypeRef, avro, json, protobuf};

impl<'a> Outliner<'a> {
    /// Describes the payload, and adds the shapes that it needs to the list.
    pub fn payload(&mut self, payload: TypeRef) -> Member {
        let root = match payload {
            TypeRef::Json(id) => json::outline::payload(self, id),
            TypeRef::Protobuf(id) => protobuf::outline::payload(self, id),
            TypeRef::Avro(id) => avro::outline::value(self, id),
        };
        while let Some(subject) = self.subjects.get_index(self.shapes.len() - self.first).cloned() {
            let shape = match subject {
                Subject::Json(assertions) => json::outline::shape(self, &assertions),
                Subject::Message(id) => protobuf::outline::message(self, id),
                Subject::Enum(id, forbidden) => protobuf::outline::enumeration(&self.types.proto, id, &forbidden),
                Subject::Avro(id) => avro::outline::shape(self, id),
            };
            self.shapes.push(shape);
        }
        root
    }

    /// The full name of a message or a record, or a schema's title if that is one word.
    pub fn type_name(&self, payload: TypeRef) -> Option<&'a str> {
        match payload {
            TypeRef::Json(id) => json::outline::title(&self.types.json, id),
            TypeRef::Protobuf(id) => Some(&self.types.proto.message(id).declaration.full_name),
            TypeRef::Avro(id) => Some(&self.types.avro[self.types.avro.defined(id)].name.as_ref()?.full),
        }
    }
}
