//! Avro payloads: their types, and how two types differ.

pub mod compare;
mod compile;
mod defaults;
mod inspect;
mod logical;
mod model;
pub(super) mod outline;

pub use compile::AvroCompiler;
pub use inspect::inspect;
pub use model::{
    Attributes, Field, Logical, Name, Primitive, Shape, Type, TypeId, Types, full_name, is_symbol, namespace_of,
    unqualified,
};
