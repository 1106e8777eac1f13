//! Protobuf payloads: linked messages, and how two messages differ.

pub mod compare;
mod model;

pub use model::{LinkedField, Pool, Target, TypeId};
