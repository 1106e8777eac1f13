//! The state of reading one document, and the way through its `$ref`s and traits. A trait is a JSON Merge Patch.

use indexmap::IndexSet;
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

/// Nodes that stand for one, the one with the last word first. There is at least one.
#[derive(Clone)]
pub struct Merged<'a> {
    pub layers: Vec<Doc<'a>>,
}

impl<'a> Merged<'a> {
    pub fn of(doc: Doc<'a>) -> Self {
        Self { layers: vec![doc] }
    }

    pub fn top(&self) -> Doc<'a> {
        self.layers[0]
    }

    /// The value that has the last word, in any spelling of its key. A null takes the key away.
    pub fn find(&self, key: &str) -> Option<Doc<'a>> {
        let value = self.layers.iter().find_map(|layer| layer.get(key).or_else(|| layer.find(&[key])))?;
        if value.is_null() { None } else { Some(value) }
    }

    pub fn keys(&self) -> IndexSet<&'a str> {
        self.layers.iter().flat_map(|layer| layer.members()).map(|(key, _)| key).collect()
    }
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

    /// A later trait overrides an earlier one. In version 2 traits override the object, and in version 3 they do not.
    pub(super) fn with_traits(&self, object: Doc<'a>) -> Result<Merged<'a>, Problem> {
        let traits = object.items_of("traits");
        let mut layers = traits.map(|entry| self.local(entry)).collect::<Result<Vec<_>, _>>()?;
        layers.reverse();
        match self.dialect {
            SpecVersion::Two => layers.push(object),
            SpecVersion::Three => layers.insert(0, object),
        }
        Ok(Merged { layers })
    }

    /// Maps merge, and anything else replaces what lies below it. A `$ref` that leads nowhere stays as it is.
    pub(super) fn member(&self, parent: &Merged<'a>, key: &str) -> Option<Merged<'a>> {
        let written = parent.layers.iter().filter_map(|layer| layer.get(key));
        let mut values = written.map(|value| self.local(value).unwrap_or(value));
        let top = values.next().filter(|top| !top.is_null())?;
        let mut layers = vec![top];
        if top.is_map() {
            layers.extend(values.take_while(|value| value.is_map()));
        }
        Some(Merged { layers })
    }
}
