//! The compilers of all encodings, for one side.

use std::rc::Rc;

use super::{TypeGraph, TypeRef, avro, json, protobuf};
use crate::model::Problem;
use crate::resolve::Resolver;

pub struct Compilers<'a> {
    pub json: json::JsonCompiler<'a>,
    pub avro: avro::AvroCompiler<'a>,
    pub protobuf: protobuf::ProtobufCompiler<'a>,
}

/// A type that could not be read. Each contract that reaches it has that flaw.
pub struct BrokenType {
    pub payload: TypeRef,
    pub problem: Problem,
}

impl<'a> Compilers<'a> {
    pub fn new(resolver: &Rc<Resolver<'a>>, field_maps: json::FieldMaps) -> Self {
        Self {
            json: json::JsonCompiler::new(Rc::clone(resolver), field_maps),
            avro: avro::AvroCompiler::new(Rc::clone(resolver)),
            protobuf: protobuf::ProtobufCompiler::new(Rc::clone(resolver)),
        }
    }

    pub fn finish(self) -> (TypeGraph, Vec<BrokenType>) {
        let (avro, broken_avro) = self.avro.link();
        let json = self.json.broken.into_iter().map(|(id, problem)| (TypeRef::Json(id), problem));
        let records = broken_avro.into_iter().map(|(id, problem)| (TypeRef::Avro(id), problem));
        let messages = self.protobuf.broken.into_iter().map(|(id, problem)| (TypeRef::Protobuf(id), problem));
        let broken = json.chain(records).chain(messages).map(|(payload, problem)| BrokenType { payload, problem });
        (
            TypeGraph { json: self.json.schemas, proto: self.protobuf.pool, avro, ..TypeGraph::default() },
            broken.collect(),
        )
    }
}
