//! The JSON types that a field may have, which is all that encodings have in common. Where tools differ, any counts.

use super::avro::{self, Primitive, Shape};
use super::json::{Assertion, SchemaId, Schemas};
use super::protobuf::{LinkedField, Target};
use crate::model::Kinds;
use crate::syntax::protobuf::{Label, Scalar};

pub fn of_json(schemas: &Schemas, property: SchemaId) -> Kinds {
    let stated = schemas.flatten(&schemas[property].parts).into_iter().filter_map(|id| match schemas[id].assertion {
        Assertion::Type(kinds) => Some(kinds),
        _ => None,
    });
    stated.fold(Kinds::ALL, |all, kinds| all & kinds)
}

pub fn of_protobuf(linked: LinkedField<'_>) -> Kinds {
    match linked.target {
        _ if linked.field.map_key.is_some() => Kinds::OBJECT,
        _ if linked.field.label == Label::Repeated => Kinds::ARRAY,
        Target::Scalar(Scalar::String | Scalar::Bytes) => Kinds::STRING,
        Target::Scalar(Scalar::Bool) => Kinds::BOOLEAN,
        Target::Scalar(Scalar::Int64 | Scalar::Uint64 | Scalar::Sint64 | Scalar::Fixed64 | Scalar::Sfixed64)
        | Target::Enum(_) => Kinds::NUMBER | Kinds::STRING,
        Target::Scalar(_) => Kinds::NUMBER,
        Target::Message(_) => Kinds::OBJECT,
        Target::WellKnown(_) | Target::Unresolved(_) | Target::Undefined(_) => Kinds::ALL,
    }
}

pub fn of_avro(types: &avro::Types, id: avro::TypeId) -> Kinds {
    let of_branch = |branch: avro::TypeId| match &types[branch].shape {
        _ if types[branch].logical.is_some() => Kinds::NUMBER | Kinds::STRING,
        Shape::Primitive(Primitive::Null) => Kinds::NULL,
        Shape::Primitive(Primitive::Boolean) => Kinds::BOOLEAN,
        Shape::Primitive(Primitive::Bytes | Primitive::String) | Shape::Enum { .. } | Shape::Fixed(_) => Kinds::STRING,
        Shape::Primitive(_) => Kinds::NUMBER,
        Shape::Record(_) | Shape::Map(_) => Kinds::OBJECT,
        Shape::Array(_) => Kinds::ARRAY,
        _ => Kinds::ALL,
    };
    types.branches(id).into_iter().fold(Kinds::NONE, |all, branch| all | of_branch(branch))
}
