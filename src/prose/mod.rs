//! Reading what people write for people: Markdown, and YAML in shapes of its own.

pub mod catalog;
mod cues;
pub mod lost_names;
pub mod markdown;
