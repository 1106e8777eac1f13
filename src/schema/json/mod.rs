//! JSON payloads, whichever format they are written in: a graph of assertions, and how two graphs differ.

pub mod compare;
mod model;
mod solver;

pub use compare::{pattern_includes, why_rejected};
pub use model::{Assertion, Note, Schema, SchemaId, Schemas};
