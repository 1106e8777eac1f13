//! The tree that YAML and JSON are parsed into.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::model::{MAX_NODES, Span};
use crate::words::regex;

#[derive(Debug, Clone)]
pub struct Node {
    pub span: Span,
    pub shape: NodeKind,
}

impl Node {
    pub fn scalar(kind: ScalarKind, text: &str, span: Span) -> Self {
        Self { span, shape: NodeKind::Scalar(kind, text.into()) }
    }

    pub fn string(text: &str, span: Span) -> Self {
        Self::scalar(ScalarKind::String, text, span)
    }

    pub fn list(items: Vec<Node>, span: Span) -> Self {
        Self { span, shape: NodeKind::List(items.into()) }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.shape, NodeKind::Scalar(ScalarKind::Null, _))
    }

    /// The outer ones first.
    pub(super) fn for_each_map<'n>(&'n self, visit: &mut impl FnMut(&'n Map)) {
        match &self.shape {
            NodeKind::Scalar(..) => {}
            NodeKind::List(items) => items.iter().for_each(|item| item.for_each_map(visit)),
            NodeKind::Map(map) => {
                visit(map);
                map.members.iter().for_each(|member| member.value.for_each_map(visit));
            }
        }
    }
}

#[derive(Debug, Clone)]
pub enum NodeKind {
    /// The text is as typed: `1.10` stays `1.10`.
    Scalar(ScalarKind, SmolStr),
    List(Arc<[Node]>),
    Map(Arc<Map>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScalarKind {
    Null,
    Bool,
    Number,
    String,
}

impl ScalarKind {
    /// That of a YAML scalar without quotes.
    pub(super) fn of_plain(plain: &str) -> Self {
        match plain {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Self::Bool,
            _ if plain.starts_with(|first: char| first.is_ascii_alphabetic()) => Self::String,
            _ if regex!(r"^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?$").is_match(plain) => Self::Number,
            _ => Self::String,
        }
    }
}

#[derive(Debug)]
pub struct Map {
    pub(super) members: Vec<MapEntry>,
    /// Indices of the members, in the order of their keys. A small map needs none.
    sorted: Vec<u32>,
    /// The members whose key was there before.
    pub(super) repeated: Vec<MapEntry>,
}

/// Most maps have no more members, and are quicker to search than to index.
const SMALL_MAP: usize = 12;

impl Map {
    /// Of a key that is there twice, the last counts, as it does for most parsers.
    pub(super) fn new(all: Vec<MapEntry>) -> Arc<Self> {
        Arc::new(Self::indexed(all))
    }

    fn indexed(all: Vec<MapEntry>) -> Self {
        let mut sorted = Vec::new();
        let has_repeats = if all.len() <= SMALL_MAP {
            (1..all.len()).any(|index| all[..index].iter().any(|earlier| *earlier.key == *all[index].key))
        } else {
            sorted.extend(0..all.len() as u32);
            sorted.sort_unstable_by_key(|index| by_length(&all[*index as usize].key));
            sorted.windows(2).any(|pair| *all[pair[0] as usize].key == *all[pair[1] as usize].key)
        };
        if !has_repeats {
            return Self { members: all, sorted, repeated: Vec::new() };
        }
        let (mut members, mut repeated) = (Vec::with_capacity(all.len()), Vec::new());
        let mut positions = FxHashMap::with_capacity_and_hasher(all.len(), rustc_hash::FxBuildHasher);
        for member in all {
            let position = *positions.entry(member.key.clone()).or_insert(members.len());
            if position < members.len() {
                repeated.push(member.clone());
                members[position] = member;
            } else {
                members.push(member);
            }
        }
        Self { repeated, ..Self::indexed(members) }
    }

    pub(super) fn get(&self, key: &str) -> Option<&MapEntry> {
        if self.members.len() <= SMALL_MAP {
            return self.members.iter().find(|member| *member.key == *key);
        }
        let member = |index: &u32| &self.members[*index as usize];
        let position = self.sorted.binary_search_by_key(&by_length(key), |index| by_length(&member(index).key)).ok()?;
        Some(member(&self.sorted[position]))
    }
}

/// An order in which most keys differ before their text is read.
fn by_length(key: &str) -> (usize, &str) {
    (key.len(), key)
}

#[derive(Debug, Clone)]
pub struct MapEntry {
    pub(super) key: SmolStr,
    pub(super) key_span: Span,
    pub(super) value: Node,
}

pub(super) fn too_many_nodes() -> String {
    format!("the file has more than the limit of {MAX_NODES} nodes, with its aliases expanded")
}

/// Makes a map for a language that stands for JSON, such as Avro IDL. Setting a key again replaces its value.
#[derive(Clone, Default)]
pub struct MapBuilder(IndexMap<SmolStr, MapEntry>);

impl MapBuilder {
    /// Starts with the members of `node`, if it is a map.
    pub fn copy_of(node: &Node) -> Option<Self> {
        let NodeKind::Map(map) = &node.shape else { return None };
        Some(Self(map.members.iter().map(|member| (member.key.clone(), member.clone())).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.0.get(key).map(|member| &member.value)
    }

    /// For a key that the text does not spell out. It has the place of its value.
    pub fn set(&mut self, key: &str, value: Node) {
        self.set_written(key, value.span, value);
    }

    pub fn set_written(&mut self, key: &str, key_span: Span, value: Node) {
        self.0.insert(key.into(), MapEntry { key: key.into(), key_span, value });
    }

    pub fn finish(self, span: Span) -> Node {
        Node { span, shape: NodeKind::Map(Map::new(self.0.into_values().collect())) }
    }
}
