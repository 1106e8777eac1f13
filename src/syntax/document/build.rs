//! Makes nodes for a language that stands for JSON, such as Avro IDL. Their places are in the text of that language.

use indexmap::IndexMap;
use smol_str::SmolStr;

use super::node::{Map, MapEntry, Node, NodeKind, ScalarKind};
use crate::model::Span;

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
}

/// The members of a map in the making. Setting a key again replaces its value.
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
