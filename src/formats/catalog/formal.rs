//! The entries below a top-level `events:` or `commands:`, and whether they make the document a catalog.

use super::entry::{CatalogEntry, ListedAs};
use super::words::{CatalogWords, NAME, PAYLOAD, PAYLOAD_OTHERWISE, TOPIC, VERSION};
use crate::contract::MessageKind;
use crate::formats::common::Glance;
use crate::model::Problem;
use crate::syntax::document::Doc;
use crate::words::{regex, same_word};

#[derive(Clone, Copy)]
struct ListedEntry<'a> {
    doc: Doc<'a>,
    kind: MessageKind,
    group: Option<Doc<'a>>,
}

pub fn recognises(glance: &Glance<'_>) -> bool {
    let describes = regex!(
        r#"(?i-u)(payload|version|topic|consumers|schema|fields|properties|subject|routing[_-]?key|channel)["']?\s*:"#
    );
    (glance.has_word("events") || glance.has_word("commands")) && describes.is_match(&glance.file.text)
}

pub fn is_own_key(key: &str) -> bool {
    same_word(key, "events") || same_word(key, "commands")
}

pub fn entries<'a>(root: Doc<'a>, words: &CatalogWords) -> Vec<Result<CatalogEntry<'a>, Problem>> {
    listed(root).into_iter().map(|listed| entry(listed, words)).collect()
}

fn entry<'a>(listed: ListedEntry<'a>, words: &CatalogWords) -> Result<CatalogEntry<'a>, Problem> {
    let ListedEntry { doc, kind, group } = listed;
    // A list item that has none of the usual keys may still be named by its topic.
    let by_other_key = || words.name.find(doc).filter(|name| doc.key().is_none() && name.text().is_some());
    let named_by = words.added_name.find(doc).or(name_of(doc)).or_else(by_other_key);
    let name = match (named_by, doc.key(), group.and_then(Doc::key)) {
        (Some(name), ..) => name.located_text()?,
        (None, Some(key), Some(group)) if !key.contains('.') => doc.key_at().with(format!("{group}.{key}")),
        (None, Some(key), _) => doc.key_at().with(key.to_owned()),
        (None, None, _) if doc.string().is_some() => doc.located_text()?,
        (None, None, _) => return Err(doc.at().problem("this catalog entry has no `name`")),
    };
    Ok(CatalogEntry { doc, name, named_by, kind, group, topic: None, is_topic: false, listing: ListedAs::Formal })
}

/// The entries in a group. Any configuration has maps in maps, so these must show a payload.
fn grouped(group: Doc<'_>) -> Vec<Doc<'_>> {
    let holder = group.find(&["events"]).unwrap_or(group);
    let has_schema = |doc: Doc<'_>| doc.find(&PAYLOAD).or(doc.find(&PAYLOAD_OTHERWISE)).is_some();
    let is_entry = |doc: Doc<'_>| {
        (doc.key().is_some() || doc.find(&NAME).is_some())
            && (doc.find(&["payload"]).is_some() || has_schema(doc) && is_described(doc))
    };
    let holds_entries = !has_schema(group) && group.find(&["versions"]).is_none() && holder.children().any(is_entry);
    let is_member = |doc: &Doc<'_>| is_entry(*doc) || is_described(*doc) || doc.key().is_some() && has_schema(*doc);
    if holds_entries { holder.children().filter(is_member).collect() } else { Vec::new() }
}

fn listed(root: Doc<'_>) -> Vec<ListedEntry<'_>> {
    let mut found = Vec::new();
    for (key, kind) in [("events", MessageKind::Event), ("commands", MessageKind::Command)] {
        for doc in root.find(&[key]).into_iter().flat_map(Doc::children) {
            let members = if kind == MessageKind::Event { grouped(doc) } else { Vec::new() };
            found.extend(members.is_empty().then_some(ListedEntry { doc, kind, group: None }));
            found.extend(members.into_iter().map(|own| ListedEntry { doc: own, kind, group: Some(doc) }));
        }
    }
    found
}

fn is_described(entry: Doc<'_>) -> bool {
    let topic =
        entry.find(&TOPIC).is_some_and(|topic| name_of(entry).is_none_or(|name| name.identity() != topic.identity()));
    topic || entry.find(&VERSION).or(entry.find(&["consumers", "versions"])).is_some()
}

pub fn is_catalog(root: Doc<'_>) -> bool {
    listed(root).into_iter().any(|ListedEntry { doc: entry, kind, .. }| {
        let named = entry.key().is_some() || entry.find(&NAME).is_some();
        // Many tools list `commands` with a version; ours have a payload.
        named && (kind == MessageKind::Event && is_described(entry) || entry.find(&PAYLOAD).is_some())
    })
}

/// In a map by name, the key is the name unless the entry has a `name`.
fn name_of(entry: Doc<'_>) -> Option<Doc<'_>> {
    entry.find(if entry.key().is_some() { &NAME[..1] } else { &NAME })
}
