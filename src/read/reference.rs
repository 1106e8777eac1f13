//! Following `$ref`: within a document, to another file, or to the file that has a URL as its `$id`.

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::{Reading, recognise};
use crate::model::{MAX_DEPTH, Problem, SourceFile};
use crate::source::{Lookup, folder_of, join, shared_prefix};
use crate::syntax::document::Doc;
use crate::syntax::file_type;

/// A node, and the schema resource around it, against which its own references resolve.
#[derive(Clone, Copy)]
pub struct Scoped<'a> {
    pub doc: Doc<'a>,
    pub resource: Doc<'a>,
}

pub enum Resolved<'a> {
    Node(Scoped<'a>),
    /// Outside the repository, and never fetched.
    External(String),
}

#[derive(Default)]
pub struct Index<'a> {
    /// The roots of all files that have an `$id`.
    ids: Option<FxHashMap<String, Vec<Doc<'a>>>>,
    /// For each document, its embedded `$id`s and its anchors, the latter as `RESOURCE#NAME`.
    inner: FxHashMap<usize, FxHashMap<String, Doc<'a>>>,
}

impl<'a> Scoped<'a> {
    pub fn new(doc: Doc<'a>) -> Self {
        Self { doc, resource: doc.root() }.enter(doc)
    }

    pub fn enter(self, doc: Doc<'a>) -> Self {
        Self {
            doc,
            resource: if declared_id(doc).is_some_and(|id| !id.starts_with('#')) { doc } else { self.resource },
        }
    }
}

/// `$id`, or in draft 4 `id`.
pub fn declared_id(doc: Doc<'_>) -> Option<&str> {
    let draft4 = || doc.root().text_of("$schema").is_some_and(|dialect| dialect.contains("draft-04"));
    let id = doc.get("$id").or_else(|| doc.get("id").filter(|_| draft4()))?.string()?;
    Some(id.trim_end_matches('#')).filter(|id| !id.is_empty())
}

fn has_scheme(address: &str) -> bool {
    address.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'))
}

/// Resolves an address against a base `$id`.
fn absolute(base: Option<&str>, address: &str) -> String {
    let Some(base) = base.filter(|_| !has_scheme(address)) else { return address.to_owned() };
    let host_end = base.find("://").map_or(0, |at| base[at + 3..].find('/').map_or(base.len(), |end| at + 3 + end));
    let (host, path) = base.split_at(host_end);
    if address.starts_with('/') {
        return format!("{host}{address}");
    }
    let slash = if host.is_empty() && !path.starts_with('/') { "" } else { "/" };
    join(folder_of(path), address).map_or_else(|| address.to_owned(), |path| format!("{host}{slash}{path}"))
}

impl<'a> Reading<'a> {
    /// Resolves the text of `reference`, which stands within `from`.
    pub(super) fn resolve(&mut self, from: Scoped<'a>, reference: Doc<'a>) -> Result<Resolved<'a>, Problem> {
        let text = reference.string().ok_or_else(|| reference.expected("a reference"))?;
        let nowhere = |why: &str| reference.at().problem(format!("the reference `{text}` leads nowhere: {why}"));
        let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
        let root = from.resource.root();
        let base = declared_id(from.resource).map(|id| absolute(declared_id(root).filter(|own| *own != id), id));
        let url = absolute(base.as_deref(), address);
        let resource = if address.is_empty() {
            from.resource
        } else if let Some(embedded) = self.inner_ids(root).get(&url) {
            *embedded
        } else {
            let path = percent_decode_str(address).decode_utf8_lossy();
            let found = match path.strip_prefix('/') {
                _ if has_scheme(address) => Lookup::Outside,
                // The root may be any folder above, such as `schemas/`.
                Some(rooted) => {
                    let folders = root.file.path.rmatch_indices('/').map(|(end, _)| &root.file.path[..end]);
                    let below = folders
                        .map(|folder| self.files.lookup(folder, rooted))
                        .find(|found| matches!(found, Lookup::Found(_)));
                    match self.files.lookup("", rooted) {
                        Lookup::Missing if self.by_id(&url, root.file).is_none() => below.unwrap_or(Lookup::Missing),
                        found => found,
                    }
                }
                None => self.files.lookup(folder_of(&root.file.path), &path),
            };
            match (found, self.by_id(&url, root.file)) {
                // A neighbour that has the name does not stand for the file that has the `$id`.
                (Lookup::Found(file), Some(identified)) if base.is_some() && !file.text.contains(&url) => identified,
                (Lookup::Found(file), _) => self.schema_file(file, nowhere)?,
                (_, Some(identified)) => identified,
                (Lookup::Outside, _) => return Ok(Resolved::External(text.to_owned())),
                (Lookup::Missing, _) if address.starts_with('/') => return Ok(Resolved::External(text.to_owned())),
                (other, _) => return Err(nowhere(&why_not_found(&other))),
            }
        };
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let start = Scoped { doc: resource, resource };
        let target = if fragment.is_empty() || fragment.starts_with('/') {
            // Inside AsyncAPI, a schema with an `$id` still points at the document's components.
            follow_pointer(start, &fragment).or_else(|| follow_pointer(Scoped::new(resource.root()), &fragment))
        } else {
            let anchor = format!("{}#{fragment}", resource.identity());
            self.inner_ids(resource.root()).get(&anchor).map(|doc| start.enter(*doc))
        };
        target
            .map(Resolved::Node)
            .ok_or_else(|| nowhere(&format!("{} has no `{fragment}`", resource.file.shown_path())))
    }

    pub(super) fn schema_file(
        &self,
        file: &'a std::sync::Arc<SourceFile>,
        nowhere: impl Fn(&str) -> Problem,
    ) -> Result<Doc<'a>, Problem> {
        let input = self.reader.input(file);
        let root = input.documents()?[0];
        if input.format().is_none() && !recognise::holds_schema(&file.text) {
            return Err(nowhere(&why_not_found(&Lookup::PassedOver)));
        }
        Ok(root)
    }

    /// Follows a chain of `$ref`s to a node that is none.
    pub(super) fn dereference(&mut self, mut doc: Doc<'a>) -> Result<Resolved<'a>, Problem> {
        for _ in 0..MAX_DEPTH {
            let Some(reference) = doc.get("$ref") else { return Ok(Resolved::Node(Scoped::new(doc))) };
            match self.resolve(Scoped::new(doc), reference)? {
                Resolved::Node(target) => doc = target.doc,
                external => return Ok(external),
            }
        }
        Err(doc.at().problem(format!("the references form a circle, or a chain past the limit of {MAX_DEPTH}")))
    }

    fn by_id(&mut self, url: &str, from: &SourceFile) -> Option<Doc<'a>> {
        let (reader, files) = (self.reader, self.files);
        let ids = self.references.ids.get_or_insert_with(|| {
            let mut ids = FxHashMap::<_, Vec<_>>::default();
            let inputs = files.iter().filter(|file| file_type::is_data(&file.path)).map(|file| reader.input(file));
            let schemas = inputs.filter(|input| input.format().is_some() || input.file.text.contains("$id"));
            for root in schemas.flat_map(|input| input.documents().unwrap_or_default()) {
                if let Some(id) = declared_id(root) {
                    ids.entry(id.to_owned()).or_default().push(root);
                }
            }
            ids
        });
        ids.get(url)?.iter().rev().max_by_key(|doc| shared_prefix(&doc.file.path, &from.path)).copied()
    }

    fn inner_ids(&mut self, root: Doc<'a>) -> &FxHashMap<String, Doc<'a>> {
        self.references.inner.entry(root.identity()).or_insert_with(|| {
            let mut found = FxHashMap::default();
            let mut waiting = vec![Scoped::new(root)];
            while let Some(scoped) = waiting.pop() {
                let (doc, id) = (scoped.doc, declared_id(scoped.doc));
                let anchor =
                    doc.text_of("$anchor").or(doc.text_of("$dynamicAnchor")).or(id.and_then(|id| id.strip_prefix('#')));
                if let Some(anchor) = anchor {
                    found.insert(format!("{}#{anchor}", scoped.resource.identity()), doc);
                }
                if let Some(id) = id.filter(|id| !id.starts_with('#')) {
                    found.insert(absolute(declared_id(root).filter(|own| *own != id), id), doc);
                }
                waiting
                    .extend(doc.members().map(|(_, value)| value).chain(doc.items()).map(|inner| scoped.enter(inner)));
            }
            found
        })
    }
}

pub fn why_not_found(lookup: &Lookup<'_>) -> String {
    match lookup {
        Lookup::InSubmodule(path) => format!("it is in the submodule {path}, and submodules are not read"),
        Lookup::PassedOver => "that file holds no schema".to_owned(),
        Lookup::Outside => "it is outside the repository".to_owned(),
        _ => "there is no such JSON, YAML, Avro or protobuf file".to_owned(),
    }
}

pub fn follow_pointer<'a>(start: Scoped<'a>, pointer: &str) -> Option<Scoped<'a>> {
    pointer.split('/').skip(1).try_fold(start, |scoped, token| {
        let token = token.replace("~1", "/").replace("~0", "~");
        let next = scoped.doc.get(&token).or_else(|| scoped.doc.items().nth(token.parse().ok()?))?;
        Some(scoped.enter(next))
    })
}
