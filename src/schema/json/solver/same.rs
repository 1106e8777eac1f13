//! Whether two assertions are written alike, words aside. This is why an unchanged part is never undecided.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{SchemaNode, Solver};
use crate::schema::json::Assertion;
use crate::schema::json::compile::OPAQUE;

/// The most `$ref`s that are seen through at once. A circle of them has no end.
const MOST_WRAPPERS: usize = 64;

fn unwrapped(mut node: SchemaNode<'_>) -> SchemaNode<'_> {
    for _ in 0..MOST_WRAPPERS {
        if node.assertion != Assertion::All || node.parts.len() != 1 || node.advisory {
            break;
        }
        node = node.part(0);
    }
    node
}

fn alike(a: SchemaNode<'_>, b: SchemaNode<'_>) -> bool {
    // An export keeps the text of what is opaque, and not the parts behind it.
    let has_same_parts = a.parts.len() == b.parts.len() || a.keyword == OPAQUE || b.keyword == OPAQUE;
    has_same_parts && a.advisory == b.advisory && a.asserts_as(&b)
}

impl<'a> Solver<'a> {
    pub fn same(&mut self, a: SchemaNode<'a>, b: SchemaNode<'a>) -> bool {
        let (a, b) = (unwrapped(a), unwrapped(b));
        if !alike(a, b) || a.parts.is_empty() {
            return alike(a, b);
        }
        // Each pair, with the position of the one that led to it.
        let mut pairs = IndexMap::<_, Option<usize>, FxBuildHasher>::from_iter([((a, b), None)]);
        let mut position = 0;
        while let Some((&(a, b), _)) = pairs.get_index(position) {
            match self.same.get(&(a, b)) {
                Some(true) => {}
                None if alike(a, b) => {
                    for (a, b) in a.parts().zip(b.parts()) {
                        pairs.entry((unwrapped(a), unwrapped(b))).or_insert(Some(position));
                    }
                }
                _ => {
                    let above = std::iter::successors(Some(position), |position| pairs[*position]);
                    self.same.extend(above.map(|position| (pairs.keys()[position], false)));
                    return false;
                }
            }
            position += 1;
        }
        self.same.extend(pairs.into_keys().map(|pair| (pair, true)));
        true
    }
}
