//! Protobuf payloads: linked messages, and how two messages differ.

pub mod compare;
mod link;
mod model;

pub use link::Compiler;
pub use model::{LinkedField, Pool, Target, TypeId};
