//! Avro payloads: their types, and how two types differ.

pub mod compare;
mod compile;
mod model;

pub use compile::Compiler;
pub use model::{Field, Logical, Name, Primitive, Shape, Type, TypeId, Types, full_name, namespace_of, unqualified};
