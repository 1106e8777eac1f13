//! The types of payloads: compiling, comparing and describing them, and holding events to them. Each encoding has a
//! folder.

pub mod avro;
mod bytes;
mod comparison;
mod compilers;
mod field_search;
mod fields;
mod graph;
mod inspection;
mod inspector;
pub mod json;
mod json_kinds;
mod lookup;
mod marks;
pub mod outline;
pub mod protobuf;
mod retiring;
mod semantics;
mod walk;

pub use bytes::from_base64;
pub use comparison::TypeComparison;
pub use compilers::{BrokenType, Compilers};
pub use field_search::FieldSearch;
pub use fields::FieldInfo;
pub use graph::{Encoding, TypeGraph, TypeRef};
pub use inspection::{Age, Content, Gravity, Objection, missing_from};
pub use inspector::Inspector;
pub use lookup::{FieldLookup, MissingField};
pub use marks::{Mark, Marks};
pub use semantics::Semantics;
