//! YAML and JSON as one tree that keeps the place and the spelling of every scalar.

mod build;
mod cursor;
pub mod example;
mod json;
mod outline;
mod yaml;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use build::MapBuilder;
pub use cursor::Doc;
pub use outline::{front_matter, top_level_keys};

use super::file_type;
use crate::model::{MAX_NODES, Problem, SourceFile, Span};

#[derive(Debug, Clone)]
pub struct Node {
    pub span: Span,
    pub shape: Shape,
}

#[derive(Debug, Clone)]
pub enum Shape {
    /// The text is as typed: `1.10` stays `1.10`.
    Scalar(Scalar, Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<Map>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Null,
    Bool,
    Number,
    String,
}

#[derive(Debug)]
pub struct Map {
    members: Vec<Member>,
    /// Indices of the members, in the order of their keys.
    sorted: Vec<u32>,
    /// The members whose key was there before.
    repeated: Vec<Member>,
}

#[derive(Debug, Clone)]
pub struct Member {
    key: Arc<str>,
    key_span: Span,
    value: Node,
}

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

impl Map {
    /// Of a key that is there twice, the last counts, as it does for most parsers.
    fn new(all: Vec<Member>) -> Arc<Self> {
        let (mut members, mut repeated) = (Vec::with_capacity(all.len()), Vec::new());
        let mut positions = FxHashMap::default();
        for member in all {
            let position = *positions.entry(Arc::clone(&member.key)).or_insert(members.len());
            if position < members.len() {
                repeated.push(member.clone());
                members[position] = member;
            } else {
                members.push(member);
            }
        }
        let mut sorted: Vec<u32> = (0..members.len() as u32).collect();
        sorted.sort_by_key(|index| &members[*index as usize].key);
        Arc::new(Self { members, sorted, repeated })
    }

    fn get(&self, key: &str) -> Option<&Member> {
        // A schema is asked for some fifty keywords, and most maps are small.
        if self.members.len() <= 12 {
            return self.members.iter().find(|member| *member.key == *key);
        }
        let position = self.sorted.binary_search_by(|index| (*self.members[*index as usize].key).cmp(key)).ok()?;
        Some(&self.members[self.sorted[position] as usize])
    }
}

fn too_many_nodes() -> String {
    format!("the file has more than the limit of {MAX_NODES} nodes, with its aliases expanded")
}
