//! The tree that YAML and JSON are parsed into.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::{MAX_NODES, Span};

#[derive(Debug, Clone)]
pub struct Node {
    pub span: Span,
    pub shape: NodeKind,
}

#[derive(Debug, Clone)]
pub enum NodeKind {
    /// The text is as typed: `1.10` stays `1.10`.
    Scalar(ScalarKind, Arc<str>),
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
        let is_first = |(index, member): (usize, &MapEntry)| all[..index].iter().all(|other| other.key != member.key);
        if all.len() <= SMALL_MAP && all.iter().enumerate().all(is_first) {
            return Arc::new(Self { members: all, sorted: Vec::new(), repeated: Vec::new() });
        }
        let (mut members, mut repeated) = (Vec::with_capacity(all.len()), Vec::new());
        let mut positions = FxHashMap::with_capacity_and_hasher(all.len(), rustc_hash::FxBuildHasher);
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

    pub(super) fn get(&self, key: &str) -> Option<&MapEntry> {
        if self.members.len() <= SMALL_MAP {
            return self.members.iter().find(|member| *member.key == *key);
        }
        let position = self.sorted.binary_search_by(|index| (*self.members[*index as usize].key).cmp(key)).ok()?;
        Some(&self.members[self.sorted[position] as usize])
    }
}

#[derive(Debug, Clone)]
pub struct MapEntry {
    pub(super) key: Arc<str>,
    pub(super) key_span: Span,
    pub(super) value: Node,
}

pub(super) fn too_many_nodes() -> String {
    format!("the file has more than the limit of {MAX_NODES} nodes, with its aliases expanded")
}
