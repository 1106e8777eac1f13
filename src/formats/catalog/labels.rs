//! An entry's version, topics, lifecycle, parties and key.

use super::entry::{CatalogEntry, ListedAs};
use super::words::{CatalogWords, KeyList, TOPIC, is_event_like, is_name};
use crate::contract::{Contract, MessageKind, Parties, Status};
use crate::formats::common::metadata;
use crate::model::Problem;
use crate::syntax::document::Doc;
use crate::words::same_word;

/// Where one version of an entry is written.
#[derive(Clone, Copy)]
pub struct EntryBody<'e, 'a> {
    pub entry: &'e CatalogEntry<'a>,
    /// The entry itself, or one of its `versions`.
    pub doc: Doc<'a>,
    /// What `doc` refers to, or else `doc`.
    pub target: Doc<'a>,
}

impl<'a> EntryBody<'_, 'a> {
    /// The first that has a key gives its value.
    pub fn layers(&self) -> Vec<Doc<'a>> {
        let mut layers = Vec::from_iter([self.doc, self.target, self.entry.doc].into_iter().chain(self.entry.group));
        layers.dedup_by_key(|layer| layer.identity());
        layers
    }

    pub fn find(&self, keys: &[&str]) -> Option<Doc<'a>> {
        self.layers().iter().find_map(|layer| layer.find(keys))
    }
}

pub fn kind(entry: &CatalogEntry<'_>) -> MessageKind {
    let stated = entry.doc.find(&["kind", "type"]).and_then(Doc::text);
    if stated.is_some_and(|kind| same_word(kind, "command")) { MessageKind::Command } else { entry.kind }
}

pub fn version(contract: &mut Contract, body: EntryBody<'_, '_>, words: &CatalogWords) -> Result<(), Problem> {
    if let Some(version) = words.version.find(body.doc).or(words.version.find(body.target)) {
        contract.declare_version(metadata::version_in(version)?);
    } else if let Some(key) = body.doc.key()
        && body.doc.identity() != body.entry.doc.identity()
    {
        contract.declare_version(metadata::version(key, &body.doc.key_at())?);
    }
    Ok(())
}

pub fn topics(contract: &mut Contract, body: EntryBody<'_, '_>, words: &CatalogWords) -> Result<(), Problem> {
    let entry = body.entry;
    let is_formal = entry.listing == ListedAs::Formal;
    let mut stated: Vec<Doc<'_>> = match is_formal {
        true => TOPIC.iter().filter_map(|key| body.find(&[key])).collect(),
        false => words.topic.all_in(body.doc).collect(),
    };
    if !is_formal {
        stated.extend(route(body.doc));
    }
    if stated.is_empty() && entry.topic.is_none() {
        // A group's list of topics does not say which of them is this event's.
        stated.extend(body.layers().into_iter().find_map(|layer| words.topic.all_in(layer).find(is_one_topic)));
    }
    let mut is_topic = entry.is_topic;
    for topic in stated {
        if entry.named_by.is_some_and(|name| name.identity() == topic.identity()) {
            is_topic = true;
            continue;
        }
        for one in topic.one_or_many() {
            contract.add_topic(one.find(&["name", "address"]).unwrap_or(one).located_text()?);
        }
    }
    // In `ORDER_PAID: order.paid`, the value goes over the wire.
    let alias = Some(entry.doc).filter(|doc| !is_formal && doc.key().is_some() && is_alias(*doc));
    for topic in entry.topic.clone().into_iter().chain(alias.map(Doc::located_text).transpose()?) {
        if contract.routing.topics.iter().all(|known| known.value != topic.value) {
            contract.add_topic(topic);
        }
    }
    if is_topic {
        contract.routing.topics.push(entry.name.clone());
    }
    Ok(())
}

fn is_one_topic(doc: &Doc<'_>) -> bool {
    doc.string().is_some_and(is_name)
}

/// `pattern: mill/looms/{id}` is a topic, while `pattern: fan-out` is a remark.
pub fn route(entry: Doc<'_>) -> Option<Doc<'_>> {
    let is_route = |text: &str| is_name(text) && text.contains(['/', '.']);
    entry.find(&["pattern", "address"]).filter(|doc| doc.string().is_some_and(is_route))
}

pub fn is_alias(doc: Doc<'_>) -> bool {
    doc.string().is_some_and(|text| is_name(text) && is_event_like(text))
}

/// The keys that all formats share, and then the catalog's further words for them.
pub fn others(contract: &mut Contract, body: EntryBody<'_, '_>, words: &CatalogWords) -> Result<(), Problem> {
    let layers = body.layers();
    let common = metadata::read_common(contract, &layers);
    let under = |keys: &KeyList| layers.iter().find_map(|layer| keys.find(*layer));
    let is_named = |doc: &Doc<'_>| !doc.is_map() || doc.find(&["name", "service", "id", "team"]).is_some();
    let Parties { consumers, publishers, .. } = &mut contract.parties;
    for (names, keys) in [(consumers, &words.consumers), (publishers, &words.publishers)] {
        if names.is_empty() {
            *names = under(keys).filter(is_named).map(metadata::names_in).unwrap_or_default();
        }
    }
    if contract.parties.owner.is_none() && !contract.parties.publishers.is_empty() {
        contract.parties.owner = Some(contract.parties.publishers.join(", "));
    }
    if contract.routing.key.is_none() {
        contract.routing.key = under(&words.key).map(metadata::key_in);
    }
    if let ListedAs::Informal(list) = body.entry.listing {
        // An entry may be named by its `key`.
        contract.routing.key.take_if(|key| key.at.key() == body.entry.name.at.key());
        // `deprecated_events` says so of each. A word such as `deleted` may be what the events are about.
        let by_list = list.map(metadata::status).filter(|status| *status != Status::Retired).unwrap_or_default();
        contract.lifecycle.status = contract.lifecycle.status.max(by_list);
    }
    let partitions = body.find(&["partitions"]);
    contract.routing.partitions = partitions.and_then(|count| Some(count.at().with(count.count().ok()?)));
    let examples = body.find(&["examples"]).into_iter().flat_map(Doc::items).chain(body.find(&["example"]));
    contract.notes.examples = examples.map(|example| example.key_at().with(example.value())).collect();
    common
}
