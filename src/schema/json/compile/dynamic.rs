//! What a `$dynamicRef` or `$recursiveRef` leads to depends on the way by which it was reached: it is the anchor of
//! that name in the outermost resource on the way.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::resolve::{RECURSIVE_ANCHOR, Resolver, Scoped};
use crate::syntax::document::Doc;

/// The dynamic anchors in force. By default there are none.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct DynamicScope(usize);

pub(super) struct DynamicScopes<'a> {
    anchors: Vec<BTreeMap<&'a str, Scoped<'a>>>,
    /// What becomes of a scope within the resource of this identity.
    entered: FxHashMap<(DynamicScope, usize), DynamicScope>,
}

impl<'a> DynamicScopes<'a> {
    pub fn new() -> Self {
        Self { anchors: vec![BTreeMap::new()], entered: FxHashMap::default() }
    }

    pub fn enter(&mut self, outer: DynamicScope, resource: Doc<'a>, resolver: &Resolver<'a>) -> DynamicScope {
        *self.entered.entry((outer, resource.identity())).or_insert_with(|| {
            let mut added = resolver.dynamic_anchors(resource);
            added.retain(|(name, _)| !self.anchors[outer.0].contains_key(name));
            if added.is_empty() {
                return outer;
            }
            self.anchors.push(self.anchors[outer.0].clone().into_iter().chain(added).collect());
            DynamicScope(self.anchors.len() - 1)
        })
    }

    /// A dynamic reference acts like `$ref` unless its `plain` target has the anchor that it asks for.
    pub fn target(&self, scope: DynamicScope, reference: Doc<'a>, plain: Scoped<'a>) -> Scoped<'a> {
        let fragment = reference.text().and_then(|text| text.split_once('#')).map(|(_, fragment)| fragment);
        let anchor = match reference.key() {
            Some("$dynamicRef") if plain.doc.text_of("$dynamicAnchor") == fragment => fragment,
            Some("$recursiveRef") if plain.doc.get("$recursiveAnchor").and_then(Doc::boolean) == Some(true) => {
                Some(RECURSIVE_ANCHOR)
            }
            _ => None,
        };
        anchor.and_then(|name| self.anchors[scope.0].get(name)).copied().unwrap_or(plain)
    }
}
