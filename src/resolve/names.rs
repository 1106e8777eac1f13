//! What a document names within itself: its resources, their base addresses, and their anchors.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::address::absolute;
use super::{Scoped, declared_id};
use crate::syntax::document::Doc;

/// These hold instances, in which nothing names a schema.
const DATA: [&str; 5] = ["const", "default", "enum", "example", "examples"];

/// These hold schemas under names of the author's choice, which are no keywords.
const SCHEMAS_BY_NAME: [&str; 7] =
    ["$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties", "schemas"];

/// The name that `$recursiveAnchor: true` goes by.
pub const RECURSIVE_ANCHOR: &str = "";

pub(super) type ById<'a> = FxHashMap<String, Vec<Doc<'a>>>;

/// Resources are known by their identity.
#[derive(Default)]
pub(super) struct ResourceNames<'a> {
    pub resources: FxHashMap<String, Doc<'a>>,
    pub bases: FxHashMap<usize, Rc<str>>,
    pub anchors: FxHashMap<(usize, String), Doc<'a>>,
    pub dynamic_anchors: FxHashMap<usize, Vec<(&'a str, Scoped<'a>)>>,
}

impl<'a> ResourceNames<'a> {
    /// Of two that have one name, the first counts, and one within an `x-` extension comes last.
    pub fn of(root: Doc<'a>) -> Self {
        let mut names = Self::default();
        let (mut waiting, mut extensions) = (VecDeque::from([(Scoped::new(root), root)]), VecDeque::new());
        while let Some((outer, doc)) = waiting.pop_front().or_else(|| extensions.pop_front()) {
            let scoped = outer.enter(doc);
            names.note_base(outer, scoped);
            names.note_anchors(scoped);
            waiting.extend(doc.items().map(|item| (scoped, item)));
            for (key, value) in doc.members().filter(|(key, _)| !DATA.contains(key)) {
                if SCHEMAS_BY_NAME.contains(&key) && value.is_map() {
                    waiting.extend(value.members().map(|(_, schema)| (scoped, schema)));
                } else if key.starts_with("x-") {
                    extensions.push_back((scoped, value));
                } else if value.is_map() || value.is_list() {
                    waiting.push_back((scoped, value));
                }
            }
        }
        names
    }

    fn note_base(&mut self, outer: Scoped<'a>, scoped: Scoped<'a>) {
        let identity = scoped.doc.identity();
        if scoped.resource.identity() != identity {
            return;
        }
        let Some(id) = declared_id(scoped.doc).filter(|id| !id.starts_with('#')) else { return };
        let outer_base = self.bases.get(&outer.resource.identity()).cloned();
        let url = absolute(outer_base.as_deref(), id);
        let base = match outer_base {
            // Other schemas may still use the name, but it does not move the reference beside it.
            Some(outer_base) if scoped.is_only_a_reference() => outer_base,
            _ => url.as_str().into(),
        };
        self.bases.insert(identity, base);
        self.resources.entry(url).or_insert(scoped.doc);
    }

    fn note_anchors(&mut self, scoped: Scoped<'a>) {
        let (doc, resource) = (scoped.doc, scoped.resource.identity());
        let dynamic = doc.text_of("$dynamicAnchor");
        let old_style = declared_id(doc).and_then(|id| id.strip_prefix('#'));
        for anchor in [doc.text_of("$anchor"), dynamic, old_style].into_iter().flatten() {
            self.anchors.entry((resource, anchor.to_owned())).or_insert(doc);
        }
        let is_recursive =
            doc.identity() == resource && doc.get("$recursiveAnchor").and_then(Doc::boolean) == Some(true);
        for anchor in dynamic.into_iter().chain(is_recursive.then_some(RECURSIVE_ANCHOR)) {
            self.dynamic_anchors.entry(resource).or_default().push((anchor, scoped));
        }
    }
}
