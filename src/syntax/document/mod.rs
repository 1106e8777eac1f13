//! YAML and JSON as one tree that keeps the place and the spelling of every scalar.

mod build;
mod cursor;
pub mod example;
mod json;
mod node;
mod outline;
mod yaml;

pub use build::MapBuilder;
pub use cursor::Doc;
pub use node::{Node, NodeKind, ScalarKind};
pub use outline::{front_matter, top_level_keys};

use std::sync::Arc;

use super::file_type;
use crate::model::{Problem, SourceFile};

/// Every document of a YAML or JSON file, or the front matter of a Markdown file. There is at least one.
pub fn parse(file: &Arc<SourceFile>) -> Result<Vec<Node>, Problem> {
    if let Some(flaw) = file.flaw {
        return Err(file.start().problem(flaw));
    }
    match file_type::extension(&file.path).as_deref() {
        _ if file_type::is_markdown(&file.path) => yaml::parse(file, front_matter(&file.text).unwrap_or_default()),
        Some("json" | "jsonc" | "avsc" | "avro") => json::parse(file),
        Some("yaml" | "yml") => yaml::parse(file, 0..file.text.len()),
        _ if file.text.trim_start().starts_with('{') => json::parse(file),
        _ => yaml::parse(file, 0..file.text.len()),
    }
}
