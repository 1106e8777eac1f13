//! AsyncAPI's pointers may pass through a `$ref`: `#/channels/a/messages/B` holds when `a` is in another file.

use percent_encoding::percent_decode_str;

use super::{Resolver, Scoped};
use crate::model::MAX_DEPTH;
use crate::syntax::document::Doc;

impl<'a> Resolver<'a> {
    /// Follows `pointer` from `resource`. Where a node lacks the next key and is a `$ref`, it goes on from the target.
    pub(super) fn through_references(
        &self,
        reference: Doc<'a>,
        resource: Doc<'a>,
        pointer: &str,
    ) -> Option<Scoped<'a>> {
        let is_asyncapi = |doc: Doc<'_>| doc.root().get("asyncapi").is_some();
        if !pointer.starts_with('/') || !is_asyncapi(reference) && !is_asyncapi(resource) {
            return None;
        }
        let (mut node, mut steps, mut detours) = (Scoped::new(resource), last_first(pointer), 0);
        while let Some(step) = steps.last() {
            if let Some(next) = node.follow(step) {
                node = next;
                steps.pop();
                continue;
            }
            detours += 1;
            if detours > MAX_DEPTH {
                return None;
            }
            let detour = node.doc.get("$ref")?;
            let text = detour.string()?;
            let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
            node = Scoped::new(self.resource(detour, address)?);
            steps.extend(last_first(&percent_decode_str(fragment).decode_utf8_lossy()));
        }
        Some(node)
    }
}

/// Each step of a pointer, as a pointer of its own.
fn last_first(pointer: &str) -> Vec<String> {
    let mut steps: Vec<String> = pointer.split('/').skip(1).map(|token| format!("/{token}")).collect();
    steps.reverse();
    steps
}
