//! Following `$ref`: within a document, to another file, or to the file that has a URL as its `$id`.

use std::rc::Rc;
use std::sync::Arc;

use percent_encoding::percent_decode_str;

use super::address::{absolute, has_scheme, neighbour, normalized};
use super::names::{ById, ResourceNames};
use super::{Resolver, Scoped, declared_id};
use crate::model::{MAX_DEPTH, Problem, SourceFile};
use crate::source::{NotFound, folder_of, shared_prefix};
use crate::syntax::document::Doc;
use crate::syntax::file_type;

pub enum Resolved<'a> {
    Node(Scoped<'a>),
    /// Outside the repository, and never fetched.
    External(String),
}

/// Where the part of a reference before the `#` leads.
enum Addressed<'a> {
    Resource(Doc<'a>),
    File(&'a Arc<SourceFile>),
}

impl<'a> Resolver<'a> {
    /// Resolves the text of `reference`, which stands within `from`.
    pub fn resolve(&self, from: Scoped<'a>, reference: Doc<'a>) -> Result<Resolved<'a>, Problem> {
        let text = reference.string().ok_or_else(|| reference.expected("a reference"))?;
        let nowhere = |why: String| reference.at().problem(format!("the reference `{text}` leads nowhere: {why}"));
        let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
        let resource = match self.address(from, address) {
            Ok(Addressed::Resource(resource)) => resource,
            Ok(Addressed::File(file)) => self.library.first_document(file)?,
            Err(NotFound::Outside) => return Ok(Resolved::External(text.to_owned())),
            Err(_) if self.is_left_to_registry(reference.file, address) => {
                return Ok(Resolved::External(text.to_owned()));
            }
            Err(reason) => return Err(nowhere(reason.to_string())),
        };
        self.record(reference.file, resource.file);
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        match self.fragment(resource, &fragment).or_else(|| self.through_references(reference, resource, &fragment)) {
            Some(target) => Ok(Resolved::Node(target)),
            None => Err(nowhere(format!("{} has no `{fragment}`", resource.file.shown_path()))),
        }
    }

    /// The URL that a reference within `from` stands for.
    pub fn url(&self, from: Scoped<'a>, reference: &str) -> String {
        let names = self.names(from.resource.root());
        normalized(&absolute(names.bases.get(&from.resource.identity()).map(|base| &**base), reference))
    }

    /// Follows a chain of `$ref`s to a node that is none.
    pub fn dereference(&self, mut doc: Doc<'a>) -> Result<Resolved<'a>, Problem> {
        for _ in 0..MAX_DEPTH {
            let Some(reference) = doc.get("$ref") else { return Ok(Resolved::Node(Scoped::new(doc))) };
            match self.resolve(Scoped::new(doc), reference)? {
                Resolved::Node(target) => doc = target.doc,
                external => return Ok(external),
            }
        }
        Err(doc.at().problem(format!("the references form a circle, or a chain past the limit of {MAX_DEPTH}")))
    }

    /// AsyncAPI's pointers may pass through a `$ref`: `#/channels/a/messages/B` holds when `a` is in another file.
    /// So where a node lacks the next key and is a `$ref`, this goes on from the target.
    fn through_references(&self, reference: Doc<'a>, resource: Doc<'a>, pointer: &str) -> Option<Scoped<'a>> {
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

    /// The document or resource that the part of a reference before the `#` names, if it can be read.
    fn resource(&self, reference: Doc<'a>, address: &str) -> Option<Doc<'a>> {
        let resource = match self.address(Scoped::new(reference), address).ok()? {
            Addressed::Resource(resource) => resource,
            Addressed::File(file) => self.library.first_document(file).ok()?,
        };
        self.record(reference.file, resource.file);
        Some(resource)
    }

    fn address(&self, from: Scoped<'a>, address: &str) -> Result<Addressed<'a>, NotFound> {
        if address.is_empty() {
            return Ok(Addressed::Resource(from.resource));
        }
        let (root, user) = (from.resource.root(), &**from.resource.file);
        if matches!(address, "." | "./") {
            return Ok(Addressed::Resource(root));
        }
        let names = self.names(root);
        let base = names.bases.get(&from.resource.identity()).map(|base| &**base);
        let url = absolute(base, address);
        if let Some(embedded) = names.resources.get(&url) {
            return Ok(Addressed::Resource(*embedded));
        }
        let identified = nearest(self.roots(), &url, user);
        let path = percent_decode_str(address).decode_utf8_lossy();
        let found = match (neighbour(&path), path.strip_prefix('/')) {
            (Some(name), _) => self.file(user, folder_of(&user.path), name).or(Err(NotFound::Outside)),
            _ if has_scheme(address) || address.starts_with("//") => Err(NotFound::Outside),
            (_, Some(rooted)) if identified.is_none() => self.below_some_root(user, rooted),
            (_, Some(rooted)) => self.file(user, "", rooted),
            _ if identified.is_none() && base.is_some_and(|base| base.contains("://")) => self.as_served(user, &path),
            _ => self.file(user, folder_of(&user.path), &path),
        };
        match (found, identified) {
            // A neighbour that has the name does not stand for the file that has the `$id`.
            (Ok(file), Some(identified)) if base.is_some() && !file.text.contains(&url) => {
                Ok(Addressed::Resource(identified))
            }
            (Ok(file), _) => Ok(Addressed::File(file)),
            (Err(_), Some(identified)) => Ok(Addressed::Resource(identified)),
            (Err(reason), None) => nearest(self.embedded(), &url, user).map(Addressed::Resource).ok_or(reason),
        }
    }

    /// A relative reference under a URL. The server may leave out the extension, or have a file that is not here.
    fn as_served(&self, user: &SourceFile, path: &str) -> Result<&'a Arc<SourceFile>, NotFound> {
        let beside = |extension: &str| self.file(user, folder_of(&user.path), &format!("{path}{extension}"));
        match beside("") {
            Err(NotFound::Missing) => beside(".json").or(Err(NotFound::Outside)),
            found => found,
        }
    }

    /// A path from the root, which may be any folder above, such as `schemas/`, or a server's.
    fn below_some_root(&self, user: &SourceFile, path: &str) -> Result<&'a Arc<SourceFile>, NotFound> {
        match self.file(user, "", path) {
            Err(NotFound::Missing) => {
                let mut folders = user.path.rmatch_indices('/').map(|(end, _)| &user.path[..end]);
                folders.find_map(|folder| self.file(user, folder, path).ok()).ok_or(NotFound::Outside)
            }
            found => found,
        }
    }

    fn fragment(&self, resource: Doc<'a>, fragment: &str) -> Option<Scoped<'a>> {
        let start = Scoped { doc: resource, resource };
        if fragment.is_empty() || fragment.starts_with('/') {
            // Inside AsyncAPI, a schema with an `$id` still points at the document's components.
            return start.follow(fragment).or_else(|| Scoped::new(resource.root()).follow(fragment));
        }
        let anchored = *self.names(resource.root()).anchors.get(&(resource.identity(), fragment.to_owned()))?;
        Some(start.enter(anchored))
    }

    /// The dynamic anchors that a resource defines, by name.
    pub fn dynamic_anchors(&self, resource: Doc<'a>) -> Vec<(&'a str, Scoped<'a>)> {
        self.names(resource.root()).dynamic_anchors.get(&resource.identity()).cloned().unwrap_or_default()
    }

    fn roots(&self) -> &ById<'a> {
        self.roots.get_or_init(|| {
            let mut roots = ById::default();
            for root in self.documents_with_ids() {
                if let Some(id) = declared_id(root) {
                    roots.entry(id.to_owned()).or_default().push(root);
                }
            }
            roots
        })
    }

    fn embedded(&self) -> &ById<'a> {
        self.embedded.get_or_init(|| {
            let mut embedded = ById::default();
            for root in self.documents_with_ids() {
                for (url, resource) in self.names(root).resources.iter().filter(|(url, _)| has_scheme(url)) {
                    embedded.entry(url.clone()).or_default().push(*resource);
                }
            }
            embedded
        })
    }

    fn documents_with_ids(&self) -> impl Iterator<Item = Doc<'a>> {
        self.reach_out(super::Outreach::ByAddress);
        let files = self.files.iter().filter(|file| Self::may_declare_id(file));
        files.flat_map(|file| self.library.documents(file).unwrap_or_default())
    }

    /// A reference can find such a file without naming its path, so the skim must keep it.
    pub fn may_declare_id(file: &SourceFile) -> bool {
        (file.text.contains("$id") || file.text.contains("draft-04")) && file_type::is_data(&file.path)
    }

    fn names(&self, root: Doc<'a>) -> Rc<ResourceNames<'a>> {
        Rc::clone(self.names.borrow_mut().entry(root.identity()).or_insert_with(|| Rc::new(ResourceNames::of(root))))
    }
}

/// Of several resources with this `$id`, the nearest.
fn nearest<'a>(resources: &ById<'a>, url: &str, user: &SourceFile) -> Option<Doc<'a>> {
    resources.get(url)?.iter().rev().max_by_key(|resource| shared_prefix(&resource.file.path, &user.path)).copied()
}

/// Each step of a pointer, as a pointer of its own.
fn last_first(pointer: &str) -> Vec<String> {
    let mut steps: Vec<String> = pointer.split('/').skip(1).map(|token| format!("/{token}")).collect();
    steps.reverse();
    steps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Files;
    use crate::syntax::Library;

    const OTHERS: [(&str, &str); 5] = [
        ("a/plain.yaml", "{title: plain}"),
        ("a/no keywords.txt", "title: spaced"),
        ("b/named.yaml", "{$id: 'urn:named', title: named, $defs: {x/y: {$anchor: here, title: inner}}}"),
        ("b/bundle.yaml", "{$id: 'https://a.test/all', $defs: {x: {$id: in/, $defs: {y: {$id: y, title: bundled}}}}}"),
        ("top.yaml", "{title: top}"),
    ];

    /// The title of what `a/from.yaml` reaches, or what stands in for it, and the files that it then depends on.
    fn reached(reference: &str) -> (String, Vec<String>) {
        let from = format!("{{$ref: '{reference}', title: own}}");
        let (mut files, library) = (Files::default(), Library::default());
        for (path, text) in OTHERS.into_iter().chain([("a/from.yaml", from.as_str())]) {
            files.insert(Arc::new(SourceFile::decode(path, "".into(), text.as_bytes())));
        }
        let resolver = Resolver::new(&files, &library);
        let root = library.first_document(files.get("a/from.yaml").unwrap()).unwrap();
        let outcome = match resolver.resolve(Scoped::new(root), root.get("$ref").unwrap()) {
            Ok(Resolved::Node(target)) => target.doc.text_of("title").unwrap().to_owned(),
            Ok(Resolved::External(_)) => "external".to_owned(),
            Err(problem) => problem.message.rsplit(": ").next().unwrap().to_owned(),
        };
        (outcome, resolver.take_dependencies().into_iter().map(|dependency| dependency.used).collect())
    }

    #[test]
    fn references_reach_their_target_and_are_recorded() {
        for (reference, outcome, used) in [
            ("#", "own", &[][..]),
            ("plain.yaml", "plain", &["a/plain.yaml"]),
            ("plain.json", "plain", &["a/plain.yaml"]),
            ("no%20keywords.txt", "spaced", &["a/no keywords.txt"]),
            ("./#", "own", &[]),
            ("file://plain.yaml", "plain", &["a/plain.yaml"]),
            ("file:///top.yaml", "external", &[]),
            ("https://a.test/in/y", "bundled", &["b/bundle.yaml"]),
            ("/top.yaml", "top", &["top.yaml"]),
            ("/plain.yaml", "plain", &["a/plain.yaml"]),
            ("urn:named", "named", &["b/named.yaml"]),
            ("urn:named#here", "inner", &["b/named.yaml"]),
            ("../b/named.yaml#/$defs/x~1y", "inner", &["b/named.yaml"]),
            ("../../up.yaml", "external", &[]),
            ("urn:unknown", "external", &[]),
            ("gone.yaml", "there is no such file", &[]),
            ("plain.yaml#/gone", "a/plain.yaml has no `/gone`", &["a/plain.yaml"]),
        ] {
            assert_eq!(
                reached(reference),
                (outcome.to_owned(), Vec::from_iter(used.iter().map(|path| path.to_string())))
            );
        }
    }
}
