//! Finds the places in YAML or JSON that name a type somewhere else.

use super::{Workspace, avro_copy};
use crate::formats::common::Glance;
use crate::model::SourceFile;
use crate::resolve::{Resolved, Resolver, Scoped};
use crate::source::folder_of;
use crate::syntax::document::Doc;
use crate::words::{regex, same_word};

pub struct TypeLink<'a> {
    /// The scalar that has the name.
    pub from: Doc<'a>,
    pub target: Doc<'a>,
    pub by: LinkKind<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinkKind<'a> {
    /// A `$ref`, or the path of a schema file.
    Address,
    /// A word in a catalog's type, such as `Money` in `List<Money>`.
    Word(&'a str),
    AvroName,
}

/// The file that a scalar names by its path, as a catalog or a page names a payload.
pub fn named_file<'a>(scalar: Doc<'a>, resolver: &Resolver<'a>) -> Option<&'a std::sync::Arc<SourceFile>> {
    let pattern = regex!(r"(?i)^([^\s#]+\.(?:json|ya?ml|avsc|avro|avdl|proto))(?:#.*)?$");
    let path = pattern.captures(scalar.string()?)?.get(1)?.as_str();
    let near = resolver.files.lookup(folder_of(&scalar.file.path), path);
    near.or_else(|_| resolver.files.lookup("", path.trim_start_matches('/'))).ok()
}

pub fn within<'a>(doc: Doc<'a>, workspace: &Workspace<'a>) -> Vec<TypeLink<'a>> {
    let mut links = Vec::new();
    if doc.identity() == doc.root().identity() && Glance::new(doc.file).is_avro() {
        let targets = avro_copy::used(doc).into_iter().filter_map(|name| workspace.avro_definition(&name));
        links.extend(targets.map(|target| TypeLink { from: doc, target, by: LinkKind::AvroName }));
    }
    let speaks_shorthand = doc.root().find(&["events", "commands", "types"]).is_some();
    for from in doc.descendants() {
        let Some(text) = from.string() else { continue };
        if let Some(target) = addressed(from, &workspace.head) {
            links.push(TypeLink { from, target, by: LinkKind::Address });
        } else if speaks_shorthand && !is_prose(from) {
            for word in regex!(r"\w+").find_iter(text).map(|word| word.as_str()) {
                let target = named_type(from.root(), word);
                links.extend(target.map(|target| TypeLink { from, target, by: LinkKind::Word(word) }));
            }
        }
    }
    links
}

fn addressed<'a>(scalar: Doc<'a>, resolver: &Resolver<'a>) -> Option<Doc<'a>> {
    let text = scalar.string()?;
    if scalar.key() == Some("$ref") || text.starts_with("#/") {
        let Resolved::Node(target) = resolver.resolve(Scoped::new(scalar), scalar).ok()? else { return None };
        return Some(target.doc);
    }
    if matches!(scalar.key(), Some("$id" | "id" | "$schema")) {
        return None;
    }
    let root = resolver.library.first_document(named_file(scalar, resolver)?).ok()?;
    Some(Scoped::new(root).follow(text.split_once('#').map_or("", |(_, pointer)| pointer))?.doc)
}

fn is_prose(scalar: Doc<'_>) -> bool {
    let words = ["name", "description", "doc", "summary", "title", "example", "owner", "topic", "subject", "key"];
    scalar.key().is_some_and(|key| {
        words.iter().any(|word| same_word(key, word)) && scalar.string().is_some_and(|text| text.contains([' ', '.']))
    })
}

fn named_type<'a>(root: Doc<'a>, word: &str) -> Option<Doc<'a>> {
    let mut sections = ["types", "definitions", "schemas"].into_iter().filter_map(|key| root.find(&[key]));
    sections.find_map(|section| {
        section.get(word).or_else(|| section.items().find(|item| item.text_of("name") == Some(word)))
    })
}
