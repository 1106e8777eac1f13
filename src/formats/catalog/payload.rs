//! Finds where the fields of an entry are written, also under a key that nothing reads.

use rustc_hash::FxHashMap;

use super::entry::ListedAs;
use super::labels::{EntryBody, is_alias};
use super::words::{
    AROUND_PAYLOAD, CatalogWords, DEFINITIONS, PAYLOAD, PAYLOAD_OTHERWISE, PREAMBLES, is_file_name,
    lists_by_requirement, mostly,
};
use crate::formats::common::shorthand::{FieldList, Strictness, is_json_schema, is_line_of_fields, is_typed};
use crate::syntax::document::Doc;
use crate::words::regex;

/// Where a payload is written: in one place, or in several lists that add up.
pub struct PayloadSource<'a> {
    pub parts: Vec<FieldList<'a>>,
    /// What may list the required fields.
    pub owner: Doc<'a>,
    pub manner: Strictness,
}

impl<'a> PayloadSource<'a> {
    pub fn one(doc: Doc<'a>, owner: Doc<'a>, manner: Strictness) -> Self {
        Self { parts: vec![FieldList { doc, required: None }], owner, manner }
    }

    pub fn of(body: EntryBody<'_, 'a>, words: &CatalogWords) -> Option<Self> {
        let EntryBody { entry, target, .. } = body;
        if entry.listing == ListedAs::Formal
            && words.added_payload.find(target).is_none()
            && let Some(payload) = formal_payload(target)
        {
            return Some(Self::one(payload, target, Strictness::Strict));
        }
        if entry.listing != ListedAs::Formal && target.get("$ref").is_none() && is_json_schema(target) {
            return Some(Self::one(target, target, Strictness::Loose));
        }
        let around = AROUND_PAYLOAD.iter().filter_map(|key| target.find(&[key]));
        let topic = if entry.topic.is_some() { entry.group } else { None };
        let mut owners = [target].into_iter().chain(around).chain(topic);
        let under_key = owners.find_map(|owner| Self::under_keys(owner, words));
        under_key.or_else(|| is_payload_itself(target, words).then(|| Self::one(target, target, Strictness::Loose)))
    }

    /// Whether it is a map or a list of fields, in which nothing can lead to another file.
    pub fn is_in_place(&self) -> bool {
        self.parts.iter().all(|part| part.doc.text().is_none() && !part.doc.has_key_within(|key| key.starts_with('$')))
    }

    fn under_keys(owner: Doc<'a>, words: &CatalogWords) -> Option<Self> {
        // `body: none` and `data: personal` are labels.
        let is_label = |doc: &Doc<'_>| {
            doc.text().is_some_and(|text| !is_line_of_fields(text))
                && doc.key().is_some_and(|key| ["data", "body", "detail", "includes"].contains(&key))
        };
        let written: Vec<Doc<'a>> = words.payloads(owner).filter(|doc| !is_label(doc)).collect();
        let names_file = |doc: &&Doc<'a>| doc.text().is_some_and(is_file_name);
        let is_inline = |doc: &&Doc<'a>| doc.text().is_none() && doc.key() != Some("properties");
        let main = written.iter().find(is_inline).or(written.iter().find(names_file)).or(written.first()).copied();
        let mut parts = Vec::from_iter(main.map(|doc| FieldList { doc, required: None }));
        let stands_alone = main.is_some_and(|doc| is_json_schema(doc) || doc.text().is_some_and(is_file_name));
        // A key that the team added gives fields beside the usual ones.
        if main.and_then(Doc::key).is_some_and(|key| words.added_payload.has(key)) && !stands_alone {
            let others = written.iter().filter(is_inline).skip(1);
            parts.extend(others.map(|doc| FieldList { doc: *doc, required: None }));
        }
        let mut lists: Vec<FieldList<'a>> = lists_by_requirement(owner).collect();
        if !lists.is_empty() && !stands_alone {
            // A list says more than a word does.
            parts.retain(|part| part.doc.text().is_none_or(is_line_of_fields));
            lists.sort_by_key(|list| list.required != Some(true));
            parts.extend(lists);
        }
        (!parts.is_empty()).then_some(Self { parts, owner, manner: Strictness::Loose })
    }
}

fn formal_payload(entry: Doc<'_>) -> Option<Doc<'_>> {
    // Beside a schema, `properties` are the topic's own.
    let payloads = || PAYLOAD[..PAYLOAD.len() - 1].iter().filter_map(|key| entry.find(&[key]));
    let inline = |doc: &Doc<'_>| doc.text().is_none();
    let is_itself = entry.get("$ref").is_some() || entry.key().and(entry.string()).is_some();
    (payloads().find(inline).or(payloads().next()))
        .or(entry.find(&PAYLOAD))
        .or(entry.find(&PAYLOAD_OTHERWISE).filter(inline))
        .or(is_itself.then_some(entry))
}

/// `order.paid: [id, total]`, `order.paid: {id: uuid}` or `order.paid: paid.json`.
fn is_payload_itself(entry: Doc<'_>, words: &CatalogWords) -> bool {
    if let Some(text) = entry.text() {
        return entry.key().is_some() && !is_alias(entry) && (is_file_name(text) || text.starts_with('{'));
    }
    let is_fields = mostly(entry.children(), is_typed)
        && entry.members().all(|(key, value)| !words.is_label(key) || is_typed(value));
    entry.get("$ref").is_some() || entry.key().is_some() && (entry.is_list() || is_fields)
}

/// The payloads that a document gives a name, by that name.
pub fn definitions(root: Doc<'_>) -> FxHashMap<&str, Doc<'_>> {
    let holders = [Some(root), root.get("components")].into_iter().flatten();
    let sections = holders.flat_map(|holder| DEFINITIONS.iter().filter_map(move |key| holder.find(&[key])));
    sections.flat_map(Doc::members).filter(|(_, doc)| doc.text().is_none()).collect()
}

/// The fields that the document states once for all its events.
pub fn envelope<'a>(root: Doc<'a>, words: &CatalogWords) -> Option<PayloadSource<'a>> {
    let has_event_fields = |schema: &Doc<'_>| {
        schema.get("properties").is_some_and(|fields| fields.find(&["event_id", "event_type", "payload"]).is_some())
    };
    let in_preamble = || PREAMBLES.iter().find_map(|key| words.envelope.find(root.find(&[key])?));
    let stated = words.envelope.find(root).or_else(in_preamble).or(root.get("schema").filter(has_event_fields))?;
    // An envelope has a field that is called `payload`, so only these keys can hold its fields.
    let inner = stated
        .find(&["schema", "fields"])
        .filter(|inner| inner.text().is_none_or(is_file_name) && !is_typed(*inner) || is_json_schema(*inner));
    let doc = inner.unwrap_or(stated);
    doc.text()
        .is_none_or(|text| is_file_name(text) || is_line_of_fields(text))
        .then(|| PayloadSource::one(doc, stated, Strictness::Loose))
}

/// The members of an entry that look like fields, though nothing has read them.
pub fn stray_fields<'a>(entry: Doc<'a>, read: &[Doc<'a>], words: &CatalogWords) -> impl Iterator<Item = Doc<'a>> {
    let is_read =
        |doc: Doc<'_>| read.iter().any(|own| own.identity() == doc.identity() || doc.at().contains(&own.at()));
    let unknown = entry.members().filter(|(key, _)| !words.is_label(key) || *key == "message");
    unknown.map(|(_, value)| value).filter(move |value| looks_like_fields(*value, 0) && !is_read(*value))
}

fn looks_like_fields(doc: Doc<'_>, depth: usize) -> bool {
    let is_word = |item: Doc<'_>| item.string().is_some_and(|text| regex!(r"^[\w.]+\??( \(.*\))?$").is_match(text));
    let is_usual_field = |text: &str| regex!(r"^id$|_(id|at)$|[a-z](Id|At)$").is_match(text);
    let key_says_so = doc.key().is_some_and(|key| regex!(r"(?i)field|payload|attribut|propert|column").is_match(key));
    let is_bare_list =
        mostly(doc.items(), is_word) && (key_says_so || doc.items().filter_map(Doc::text).any(is_usual_field));
    let is_field = |(key, value): (&str, Doc<'_>)| is_typed(value) && !["type", "format", "encoding"].contains(&key);
    is_bare_list
        || mostly(doc.members(), is_field)
        || mostly(doc.items(), |item| item.is_map() && is_typed(item))
        || depth < 2 && doc.children().any(|inner| looks_like_fields(inner, depth + 1))
}
