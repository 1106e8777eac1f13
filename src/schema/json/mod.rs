//! JSON payloads, whichever format they are written in: a graph of assertions, and how two graphs differ.

pub mod compare;
mod compile;
mod export;
mod inspect;
mod model;
pub(super) mod outline;

mod solver;

pub use compare::why_rejected;
pub use compile::{FieldMaps, HEADERS, JsonCompiler, KEY_SCHEMA, NamedTypes, asserts, has_keywords};
pub use export::Exporter;
pub use inspect::{JsonInspector, has_format, is_timestamp, parse, parse_body};
pub use model::{Assertion, Note, Schema, SchemaId, Schemas};
pub use solver::pattern_includes;
