//! The state of reading one document, and the way through its `$ref`s.

use rustc_hash::FxHashSet;

use crate::formats::common::Reading;
use crate::model::Problem;
use crate::resolve::Resolved;
use crate::syntax::document::Doc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SpecVersion {
    Two,
    Three,
}

pub(super) struct Reader<'r, 'a> {
    pub(super) reading: &'r mut Reading<'a>,
    /// That of the document being read.
    pub(super) dialect: SpecVersion,
    /// The identities of the messages that some document has.
    pub(super) in_documents: FxHashSet<usize>,
}

impl<'a> Reader<'_, 'a> {
    /// What a `$ref` leads to. One that leaves the repository stays as it is, and is compared by name.
    pub(super) fn local(&self, doc: Doc<'a>) -> Result<Doc<'a>, Problem> {
        Ok(match self.reading.resolver.dereference(doc)? {
            Resolved::Node(target) => target.doc,
            Resolved::External(_) => doc,
        })
    }

    /// The node at the end of these keys, through any `$ref` on the way.
    pub(super) fn follow(&self, mut doc: Doc<'a>, keys: &[&str]) -> Result<Option<Doc<'a>>, Problem> {
        for key in keys {
            let Some(next) = doc.get(key) else { return Ok(None) };
            doc = self.local(next)?;
        }
        Ok(Some(doc))
    }

    /// The values of the map at the end of these keys, as they are written.
    pub(super) fn entries(&self, doc: Doc<'a>, keys: &[&str]) -> Result<Vec<Doc<'a>>, Problem> {
        Ok(self.follow(doc, keys)?.into_iter().flat_map(Doc::members).map(|(_, entry)| entry).collect())
    }
}
