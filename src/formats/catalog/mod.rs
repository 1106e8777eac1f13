//! Catalogs: `events:` in YAML or JSON, as a list or as a map by name.

mod repair;

use std::sync::Arc;

use super::Format;
use super::common::repair::{Attempt, Draft, Task};
use super::common::{Glance, Reading, metadata};
use crate::contract::{Contract, MessageKind, Syntax};
use crate::model::{Problem, SourceFile};
use crate::resolve::Resolved;
use crate::schema::Payload;
use crate::syntax::document::Doc;
use crate::syntax::file_type;
use crate::words::{regex, same_word};

static SYNTAX: Syntax = Syntax {
    format: crate::contract::Format::Catalog,
    id: "catalog",
    state: "add `{key}:` to the entry",
    set_version: "set `version: \"{version}\"`",
    add_major: "add a second entry with `version: \"{version}\"`",
    set_sunset: "add `status: deprecated` and `sunset: {date}` to the entry",
    dual_publish: Some("add `dual_publish: [{version: \"{version}\", sunset: {date}}]` to the new entry"),
};

pub struct Catalog;

impl Format for Catalog {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn looks_at(&self, path: &str) -> bool {
        file_type::is_data(path)
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        let describes = regex!(
            r#"(?i-u)(payload|version|topic|consumers|schema|fields|properties|subject|routing[_-]?key|channel)["']?\s*:"#
        );
        (glance.has_word("events") || glance.has_word("commands")) && describes.is_match(&glance.file.text)
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        for root in reading.claim_events(files, is_catalog) {
            read_catalog(reading, root);
        }
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        if task.repair.keep_old { repair::add_major(task, draft) } else { repair::renumber(task, draft) }
    }
}

/// Each takes a copy of the entry's metadata.
const MOST_VERSIONS: usize = 256;
const NAME: [&str; 7] = ["name", "subject", "id", "type", "eventType", "event", "event_name"];
const VERSION: [&str; 3] = ["version", "eventVersion", "schema_version"];
const TOPIC: [&str; 5] = ["topic", "topics", "subject", "routing_key", "channel"];
const PAYLOAD: [&str; 8] =
    ["payload", "fields", "schema", "payload_schema", "schema_path", "schema_file", "schema_ref", "properties"];
/// A payload in an entry that has no other, and no sign of a catalog on their own.
const PAYLOAD_OTHERWISE: [&str; 2] = ["data", "body"];

#[derive(Clone, Copy)]
struct Entry<'a> {
    doc: Doc<'a>,
    kind: MessageKind,
    /// What holds it with other entries, such as a domain.
    group: Option<Doc<'a>>,
}

fn inside(doc: Doc<'_>) -> impl Iterator<Item = Doc<'_>> {
    doc.items().chain(doc.members().map(|(_, value)| value))
}

/// The entries in a group. Any configuration has maps in maps, so these must show a payload.
fn grouped(group: Doc<'_>) -> Vec<Doc<'_>> {
    let holder = group.find(&["events"]).unwrap_or(group);
    let has_schema = |doc: Doc<'_>| doc.find(&PAYLOAD).or(doc.find(&PAYLOAD_OTHERWISE)).is_some();
    let is_entry = |doc: Doc<'_>| {
        (doc.key().is_some() || doc.find(&NAME).is_some())
            && (doc.find(&["payload"]).is_some() || has_schema(doc) && is_described(doc))
    };
    let holds_entries = !has_schema(group) && group.find(&["versions"]).is_none() && inside(holder).any(is_entry);
    inside(holder).filter(|doc| holds_entries && (is_entry(*doc) || is_described(*doc))).collect()
}

fn entries(root: Doc<'_>) -> Vec<Entry<'_>> {
    let mut found = Vec::new();
    for (key, kind) in [("events", MessageKind::Event), ("commands", MessageKind::Command)] {
        for doc in root.find(&[key]).into_iter().flat_map(inside) {
            match Some(grouped(doc)).filter(|members| kind == MessageKind::Event && !members.is_empty()) {
                Some(members) => {
                    found.extend(members.into_iter().map(|own| Entry { doc: own, kind, group: Some(doc) }))
                }
                None => found.push(Entry { doc, kind, group: None }),
            }
        }
    }
    found
}

fn is_described(entry: Doc<'_>) -> bool {
    let topic =
        entry.find(&TOPIC).is_some_and(|topic| name_of(entry).is_none_or(|name| name.identity() != topic.identity()));
    topic || entry.find(&VERSION).or(entry.find(&["consumers", "versions"])).is_some()
}

fn is_catalog(root: Doc<'_>) -> bool {
    entries(root).into_iter().any(|Entry { doc: entry, kind, .. }| {
        let named = entry.key().is_some() || entry.find(&NAME).is_some();
        // Many tools list `commands` with a version; ours have a payload.
        named && (kind == MessageKind::Event && is_described(entry) || entry.find(&PAYLOAD).is_some())
    })
}

/// In a map by name, the key is the name unless the entry has a `name`.
fn name_of(entry: Doc<'_>) -> Option<Doc<'_>> {
    entry.find(if entry.key().is_some() { &NAME[..1] } else { &NAME })
}

fn read_catalog<'a>(reading: &mut Reading<'a>, root: Doc<'a>) {
    for entry in entries(root) {
        let listed = entry.doc.find(&["versions"]).into_iter().flat_map(inside);
        // Beside the entry's own payload, versions that have none are a changelog.
        let has_payload = entry.doc.find(&PAYLOAD).is_some();
        let versions: Vec<Doc<'a>> =
            listed.filter(|own| own.is_map() && (!has_payload || own.find(&PAYLOAD).is_some())).collect();
        if let Some(excess) = versions.get(MOST_VERSIONS) {
            reading.report(
                root.file,
                excess.at().problem(format!("the entry has more than the limit of {MOST_VERSIONS} versions")),
            );
            continue;
        }
        let has_own = versions.is_empty() || has_payload;
        for body in has_own.then_some(entry.doc).into_iter().chain(versions) {
            let contract = catalog_entry(reading, entry, body);
            reading.describe(root.file, contract);
        }
    }
}

/// `body` is the entry itself, or one of its `versions`, which takes from the entry what it does not state.
fn catalog_entry<'a>(reading: &mut Reading<'a>, entry: Entry<'a>, body: Doc<'a>) -> Result<Contract, Problem> {
    let Entry { doc: entry, kind, group } = entry;
    let named = name_of(entry);
    let name = match (named, entry.key()) {
        (Some(name), _) => name.located_text()?,
        (None, Some(key)) => entry.key_at().with(
            group
                .and_then(Doc::key)
                .filter(|_| !key.contains('.'))
                .map_or(key.to_owned(), |group| format!("{group}.{key}")),
        ),
        (None, None) if entry.string().is_some() => entry.located_text()?,
        (None, None) => return Err(entry.at().problem("this catalog entry has no `name`")),
    };
    let mut contract = Contract::new(&name.value, name.at, body.extent(), &SYNTAX);
    let command = entry.find(&["kind", "type"]).and_then(Doc::text).is_some_and(|kind| same_word(kind, "command"));
    contract.kind = if command { MessageKind::Command } else { kind };
    let target = match reading.resolver.dereference(body)? {
        Resolved::Node(target) if target.doc.find(&PAYLOAD[..3]).is_some() => target.doc,
        _ => body,
    };
    let layers = [body, target, entry, group.unwrap_or(entry)];
    let find = |keys: &[&str]| layers.iter().find_map(|layer| layer.find(keys));

    match (body.find(&VERSION).or(target.find(&VERSION)), body.key().filter(|_| body.identity() != entry.identity())) {
        (Some(version), _) => contract.declare_version(metadata::version_in(version)?),
        (None, Some(key)) => contract.declare_version(metadata::version(key, &body.key_at())?),
        (None, None) => {}
    }
    let topics = TOPIC.iter().filter_map(|key| find(&[key]));
    for topic in
        topics.filter(|topic| named.is_none_or(|name| name.identity() != topic.identity())).flat_map(Doc::one_or_many)
    {
        contract.add_topic(topic.find(&["name", "address"]).unwrap_or(topic).located_text()?);
    }
    metadata::read_common(&mut contract, &layers)?;
    let examples = find(&["examples"]).into_iter().flat_map(Doc::items).chain(find(&["example"]));
    contract.examples = examples.map(|example| example.key_at().with(example.value())).collect();

    // Beside a schema, `properties` are the topic's own.
    let payloads = || PAYLOAD[..PAYLOAD.len() - 1].iter().filter_map(|key| target.find(&[key]));
    let inline = |doc: &Doc<'_>| doc.text().is_none();
    let is_payload_itself = target.get("$ref").is_some() || target.key().and(target.string()).is_some();
    let payload = payloads()
        .find(inline)
        .or(payloads().next())
        .or(target.find(&PAYLOAD))
        .or(target.find(&PAYLOAD_OTHERWISE).filter(inline));
    if let Some(payload) = payload.or(is_payload_itself.then_some(target)) {
        contract.payload = Some(read_payload(reading, payload, target, &contract.name)?);
    }
    if let Some(headers) = find(&["headers"]).filter(inline) {
        contract.headers = Some(read_payload(reading, headers, headers, &contract.name)?);
    }
    Ok(contract)
}

fn read_payload<'a>(
    reading: &mut Reading<'a>,
    payload: Doc<'a>,
    entry: Doc<'a>,
    event: &str,
) -> Result<Payload, Problem> {
    if payload.text().is_some() {
        return reading.payload_file(payload, event);
    }
    reading.types.json.inline_payload(payload, entry).map(Payload::Json)
}
