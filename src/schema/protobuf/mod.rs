//! Protobuf payloads: linked messages, and how two messages differ.

pub mod compare;
mod inspect;
mod link;
mod model;
pub(super) mod outline;
mod scalars;
mod tags;
mod usage;
mod validation;

pub use inspect::ProtobufInspector;
pub use link::{ProtobufCompiler, UnreadableImport};
pub use model::{LinkedField, Pool, Target, TypeId};
pub use tags::tag_of;
pub use usage::Usage;
