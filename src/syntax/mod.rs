//! Parsers, whose trees keep the place of everything in them. Nothing here knows of schemas or events.

mod avro_idl;
pub mod document;
pub mod file_type;
mod library;
pub mod markdown;
pub mod phrases;
pub mod protobuf;
pub mod tags;

pub use library::Library;
