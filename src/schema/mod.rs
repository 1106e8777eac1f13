//! Takes parsed files and gives types; takes two types and gives their changes. Each encoding has a folder.

pub mod avro;
mod comparison;
mod compilers;
mod fields;
pub mod json;
mod payload;
pub mod protobuf;
mod walk;

pub use comparison::{Semantics, TypeComparison};
pub use compilers::{BrokenType, Compilers};
pub use fields::FieldInfo;
pub use payload::{Encoding, Payload, TypeGraph};
