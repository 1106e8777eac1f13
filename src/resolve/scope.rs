//! A node with the schema resource around it.

use super::address::absolute;
use crate::syntax::document::Doc;

/// A node, and the schema resource around it, against which its own references resolve.
#[derive(Clone, Copy)]
pub struct Scoped<'a> {
    pub doc: Doc<'a>,
    pub resource: Doc<'a>,
}

impl<'a> Scoped<'a> {
    pub fn new(doc: Doc<'a>) -> Self {
        Self { doc, resource: doc.root() }.enter(doc)
    }

    pub fn enter(self, doc: Doc<'a>) -> Self {
        let starts_resource = declared_id(doc).is_some_and(|id| !id.starts_with('#'));
        Self { doc, resource: if starts_resource { doc } else { self.resource } }
    }

    /// The node at a JSON pointer from this one.
    pub fn follow(self, pointer: &str) -> Option<Self> {
        pointer.split('/').skip(1).try_fold(self, |scoped, token| {
            let token = token.replace("~1", "/").replace("~0", "~");
            let next = scoped.doc.get(&token).or_else(|| scoped.doc.items().nth(token.parse().ok()?))?;
            Some(scoped.enter(next))
        })
    }

    /// The resource's `$id`, made absolute by the document's.
    pub(super) fn base(self) -> Option<String> {
        let id = declared_id(self.resource)?;
        Some(absolute(declared_id(self.resource.root()).filter(|outer| *outer != id), id))
    }
}

/// `$id`, or in draft 4 `id`.
pub fn declared_id(doc: Doc<'_>) -> Option<&str> {
    let is_draft4 = || doc.root().text_of("$schema").is_some_and(|dialect| dialect.contains("draft-04"));
    let id = match (doc.get("$id"), doc.get("id")) {
        (Some(id), _) => id,
        (None, Some(id)) if is_draft4() => id,
        _ => return None,
    };
    Some(id.string()?.trim_end_matches('#')).filter(|id| !id.is_empty())
}
