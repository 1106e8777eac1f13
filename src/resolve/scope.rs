//! A node with the schema resource around it.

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

    /// The draft of JSON Schema that it is written in: 4, 6, 7, 2019 or 2020.
    pub fn draft(self) -> u16 {
        let root = self.doc.root();
        match self.resource.text_of("$schema").or(root.text_of("$schema")).unwrap_or_default() {
            url if url.contains("draft-04") || url.contains("snowplow") => 4,
            url if url.contains("draft-06") => 6,
            url if url.contains("draft-07") || root.get("asyncapi").is_some() => 7,
            url if url.contains("2019-09") => 2019,
            _ => 2020,
        }
    }

    /// Drafts 4 to 7 ignore every keyword beside `$ref`.
    pub fn is_only_a_reference(self) -> bool {
        self.doc.get("$ref").is_some() && self.draft() <= 7
    }

    /// The node at a JSON pointer from this one.
    pub fn follow(self, pointer: &str) -> Option<Self> {
        pointer.split('/').skip(1).try_fold(self, |scoped, token| {
            let token = token.replace("~1", "/").replace("~0", "~");
            let next = scoped.doc.get(&token).or_else(|| scoped.doc.items().nth(token.parse().ok()?))?;
            Some(scoped.enter(next))
        })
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
