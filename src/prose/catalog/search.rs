//! Searches a document of any shape for what would be events if the file is about events.

use rustc_hash::FxHashSet;

use super::signs::is_among_contracts;
use crate::contract::MessageKind;
use crate::formats::catalog::entry::{CatalogEntry, ListedAs};
use crate::formats::catalog::formal;
use crate::formats::catalog::labels::route;
use crate::formats::catalog::words::{
    CatalogWords, DEFINITIONS, Holds, WIRE_NAME, is_event_like, is_name, is_spaced_name, mostly, refers_to_others,
};
use crate::formats::common::shorthand::is_typed;
use crate::model::Located;
use crate::syntax::document::Doc;
use crate::words::regex;
use crate::words::tense::tells_what_happened;

/// How far down a list of events is looked for, and how far groups nest in it.
const DEEPEST: usize = 5;
/// A larger map is a list of things, and has no labels to hand down.
const MOST_LABELS: usize = 32;
/// An entry with fields may be named in a few words.
const LONGEST_TITLE: usize = 60;

#[derive(Default)]
pub struct LooseEntries<'a> {
    pub entries: Vec<CatalogEntry<'a>>,
    /// Maps in a list of events that have no name.
    pub unnamed: Vec<Doc<'a>>,
}

/// Where the search is, inside a list of events.
#[derive(Clone)]
struct ListContext<'a> {
    holds: Holds,
    key: Option<&'a str>,
    group: Option<Doc<'a>>,
    topic: Option<Located<String>>,
    depth: usize,
}

struct EntrySearch<'w, 'a> {
    words: &'w CatalogWords,
    found: LooseEntries<'a>,
    /// Entries of a list of topics, which are events only if they have a payload or nothing else is.
    topics: Vec<CatalogEntry<'a>>,
}

pub fn all<'a>(root: Doc<'a>, words: &CatalogWords) -> LooseEntries<'a> {
    let mut search = EntrySearch { words, found: LooseEntries::default(), topics: Vec::new() };
    if search.is_one_event(root) {
        search.entry(root, &ListContext::new(Holds::Events, None, None));
        return search.finish(&[]);
    }
    search.by_key(root, 0);
    if search.found.entries.is_empty() {
        search.by_shape(root, 0);
    }
    if search.is_fruitless() && is_among_contracts(&root.file.path) {
        search.by_names_at_top(root);
        search.by_names_in_sections(root);
    }
    if search.is_fruitless() {
        search.by_names(root);
    }
    search.finish(&[])
}

/// The events that a formal catalog lists under further keys.
pub fn beside<'a>(root: Doc<'a>, formal: &[CatalogEntry<'a>], words: &CatalogWords) -> LooseEntries<'a> {
    let mut search = EntrySearch { words, found: LooseEntries::default(), topics: Vec::new() };
    for (key, value) in root.members().filter(|(key, _)| !formal::is_own_key(key)) {
        search.member(key, value, root, 0);
    }
    let mut found = search.finish(formal);
    found.entries.retain(|entry| words.has_fields(entry.doc) || is_event_like(&entry.name.value));
    found
}

impl<'a> ListContext<'a> {
    fn new(holds: Holds, key: Option<&'a str>, group: Option<Doc<'a>>) -> Self {
        Self { holds, key, group, topic: None, depth: 0 }
    }

    fn deeper(&self) -> Self {
        Self { depth: self.depth + 1, ..self.clone() }
    }
}

fn as_group(doc: Doc<'_>) -> Option<Doc<'_>> {
    (doc.identity() != doc.root().identity() && doc.members().nth(MOST_LABELS).is_none()).then_some(doc)
}

impl<'a> EntrySearch<'_, 'a> {
    fn is_fruitless(&self) -> bool {
        self.found.entries.is_empty() && self.topics.is_empty()
    }

    /// Finds the lists whose key says that they hold events.
    fn by_key(&mut self, doc: Doc<'a>, depth: usize) {
        if depth > DEEPEST {
            return;
        }
        doc.items().for_each(|item| self.by_key(item, depth + 1));
        doc.members().for_each(|(key, value)| self.member(key, value, doc, depth));
    }

    fn member(&mut self, key: &'a str, value: Doc<'a>, parent: Doc<'a>, depth: usize) {
        let is_declared = self.words.declared_lists.has(key);
        if refers_to_others(key) && !is_declared && !value.children().any(|entry| self.words.has_fields(entry)) {
            return;
        }
        match self.words.holds(key) {
            Some(holds) => self.list(value, &ListContext::new(holds, Some(key), as_group(parent))),
            None if self.holds_no_events(key, value) => {}
            None => self.by_key(value, depth + 1),
        }
    }

    fn holds_no_events(&self, key: &str, value: Doc<'_>) -> bool {
        let CatalogWords { payload, envelope, .. } = self.words;
        let names_payloads = DEFINITIONS.contains(&key) && value.is_map();
        payload.has(key) || envelope.has(key) || names_payloads || key.starts_with("example")
    }

    /// Finds a map by name or a list, under any key or none, by its entries: they have events' names, and details.
    fn by_shape(&mut self, doc: Doc<'a>, depth: usize) {
        let is_event = |entry: Doc<'a>| {
            let has_details = self.words.has_fields(entry) || self.words.has_parties(entry);
            let is_routed = self.words.publishers.find(entry).and(self.words.consumers.find(entry)).is_some();
            let is_plain = is_routed || entry.find(&["payload"]).is_some() && self.words.has_parties(entry);
            has_details && self.name_of(entry).is_some_and(|(name, _)| is_plain || is_event_like(&name.value))
        };
        let is_part = |part: &Doc<'a>| {
            let is_other = |key| self.holds_no_events(key, *part) || refers_to_others(key) && !is_event_like(key);
            part.text().is_none() && !part.key().is_some_and(|key| is_other(key) || self.words.holds(key).is_some())
        };
        let parts: Vec<Doc<'a>> = doc.children().filter(is_part).collect();
        if mostly(parts.iter().copied(), is_event) {
            let place = ListContext::new(Holds::Events, doc.key(), None);
            for part in parts {
                let is_named = part.key().is_none_or(is_event_like);
                if is_named || self.words.has_fields(part) || self.words.has_parties(part) {
                    self.entry(part, &place);
                }
            }
        } else if depth < DEEPEST / 2 {
            parts.into_iter().for_each(|part| self.by_shape(part, depth + 1));
        }
    }

    /// Finds lists of bare names under any key at the top: they are all dotted, and mostly in the past tense.
    fn by_names(&mut self, root: Doc<'a>) {
        for (key, list) in root.members().filter(|(key, _)| !refers_to_others(key)) {
            let names = || list.items().map(|item| item.string().unwrap_or_default());
            if names().all(|name| name.contains('.') && is_event_like(name)) && mostly(names(), tells_what_happened) {
                self.list(list, &ListContext::new(Holds::Events, Some(key), None));
            }
        }
    }

    /// Finds a file that is nothing but names, each perhaps with a caption. Only its path tells it from a translation.
    fn by_names_at_top(&mut self, root: Doc<'a>) {
        let is_event = |doc: &Doc<'a>| self.name_of(*doc).is_some_and(|(name, _)| is_event_like(&name.value));
        let is_header = |doc: &Doc<'a>| doc.key().is_some_and(|key| self.words.is_label(key) || key == "title");
        let names: Vec<Doc<'a>> = root.children().filter(|doc| !is_header(doc)).collect();
        if names.iter().all(|doc| doc.string().is_some()) && mostly(&names, is_event) {
            names.into_iter().for_each(|doc| self.entry(doc, &ListContext::new(Holds::Events, None, None)));
        }
    }

    /// Finds sections under any key whose entries have events' names and no details. Some name must be in the past.
    fn by_names_in_sections(&mut self, root: Doc<'a>) {
        let name = |doc: Doc<'a>| self.name_of(doc).map(|(name, _)| name.value).unwrap_or_default();
        let is_past = |doc: Doc<'a>| tells_what_happened(&name(doc));
        let is_event = |doc: Doc<'a>| is_past(doc) || name(doc).contains('.') && is_event_like(&name(doc));
        let is_section = |(key, section): &(&str, Doc<'a>)| {
            !refers_to_others(key) && !self.holds_no_events(key, *section) && mostly(section.children(), is_event)
        };
        let sections: Vec<(&'a str, Doc<'a>)> = root.members().filter(is_section).collect();
        if sections.iter().any(|(_, section)| section.children().any(is_past)) {
            for (key, section) in sections {
                self.list(section, &ListContext::new(Holds::Events, Some(key), None));
            }
        }
    }

    /// A file for one event. A sample of an event has a name and a payload too, but no parties and no types.
    fn is_one_event(&self, root: Doc<'a>) -> bool {
        let has_types = |payload: Doc<'_>| mostly(payload.children(), is_typed) || payload.get("properties").is_some();
        let is_contract = |payload| has_types(payload) || self.words.consumers.find(root).is_some();
        self.words.payloads(root).next().is_some_and(is_contract)
            && self.name_of(root).is_some_and(|(name, _)| is_event_like(&name.value))
            && !root.members().any(|(key, _)| self.words.holds(key) == Some(Holds::Events))
    }

    fn list(&mut self, list: Doc<'a>, place: &ListContext<'a>) {
        if place.depth > DEEPEST {
            return;
        }
        for doc in list.children() {
            if self.lists_its_events(doc, place) {
                continue;
            }
            if self.is_group(doc) {
                self.list(doc, &place.deeper());
            } else {
                self.entry(doc, place);
            }
        }
    }

    /// Reads a topic or a domain that has a list of events of its own.
    fn lists_its_events(&mut self, doc: Doc<'a>, place: &ListContext<'a>) -> bool {
        // An event may name its topics, or the events that follow from it.
        let is_event = place.holds != Holds::Topics && (self.words.has_fields(doc) || self.is_named_event(doc));
        if is_event {
            return false;
        }
        let topic = if place.holds == Holds::Topics { self.topic_name(doc) } else { None };
        let before = self.found.entries.len() + self.topics.len();
        for (key, value) in doc.members().filter(|(key, _)| !refers_to_others(key)) {
            if let Some(holds) = self.words.holds(key).filter(|holds| *holds != Holds::Topics) {
                let (group, topic) = (as_group(doc), topic.clone());
                self.list(value, &ListContext { holds, key: Some(key), group, topic, depth: place.depth + 1 });
            }
        }
        self.found.entries.len() + self.topics.len() > before
    }

    fn is_named_event(&self, doc: Doc<'a>) -> bool {
        self.name_of(doc).is_some_and(|(name, _)| tells_what_happened(&name.value))
    }

    fn topic_name(&self, doc: Doc<'a>) -> Option<Located<String>> {
        let stated = doc.find(&["topic", "name", "subject"]).and_then(|name| name.located_text().ok());
        stated.or_else(|| Some(doc.key_at().with(doc.key()?.to_owned())))
    }

    /// `orders: [order.paid]` and `orders: {paid: {...}}` group events; `order.paid: [id]` is one, with its fields.
    fn is_group(&self, doc: Doc<'a>) -> bool {
        if doc.is_list() {
            let names_event = |item: Doc<'a>| self.name_of(item).is_some_and(|(name, _)| is_event_like(&name.value));
            return !doc.key().is_some_and(tells_what_happened) && mostly(doc.items(), names_event)
                || doc.items().any(|item| item.find(&["payload"]).is_some());
        }
        if self.words.has_fields(doc) || doc.members().any(|(key, _)| self.words.is_label(key)) {
            return false;
        }
        match doc.key() {
            None => doc.members().count() == 1,
            Some(key) => {
                let is_entry =
                    |(key, value): (&str, Doc<'_>)| !is_typed(value) && (value.is_map() || is_event_like(key));
                !tells_what_happened(key) && mostly(doc.members(), is_entry)
            }
        }
    }

    /// The name, and the value that gives it unless the key does.
    fn name_of(&self, doc: Doc<'a>) -> Option<(Located<String>, Option<Doc<'a>>)> {
        let is_described = |text: &str| text.len() <= LONGEST_TITLE && self.words.has_fields(doc);
        let fits = |text: &str| is_name(text) || is_spaced_name(text);
        let is_given = |name: &Doc<'a>| name.string().is_some_and(fits) && !is_typed(*name);
        let stated = match doc.key() {
            None if doc.is_map() => {
                let title = || doc.find(&["name", "event"]).filter(|name| name.string().is_some_and(is_described));
                self.words.name.all_in(doc).find(is_given).or_else(title).or_else(|| route(doc))
            }
            None => Some(doc).filter(is_given),
            Some(_) => {
                let marked = doc.find(&["name", "type"]).filter(|name| name.text().is_some_and(is_event_like));
                let is_wire_name = |name: &Doc<'a>| is_given(name) && name.text().is_some_and(is_name);
                self.words.added_name.find(doc).or(doc.find(&WIRE_NAME)).or(marked).filter(is_wire_name)
            }
        };
        match stated {
            Some(name) => Some((name.located_text().ok()?, Some(name))),
            None => Some((doc.key_at().with(doc.key().filter(|key| fits(key))?.to_owned()), None)),
        }
    }

    fn entry(&mut self, doc: Doc<'a>, place: &ListContext<'a>) {
        let Some((name, named_by)) = self.name_of(doc) else {
            self.found.unnamed.extend(self.words.has_fields(doc).then_some(doc));
            return;
        };
        let is_dead_letter =
            regex!(r"(?i)(^|[._-])(dlq|dlt|dead[._-]?letters?|retry)($|\.)|^dl[qt][_-]").is_match(&name.value);
        let is_command = place.holds == Holds::Commands;
        // Many tools list `commands` and `messages`; ours have details.
        let is_bare = !self.words.has_fields(doc) && !self.words.has_parties(doc);
        // A map of events may have a description or an owner of its own.
        let is_label = doc.key().is_some_and(|key| self.words.is_label(key));
        if is_bare && (is_command || is_label || place.holds == Holds::Messages && doc.key().is_some() && !doc.is_map())
        {
            return;
        }
        let mut entry = CatalogEntry {
            doc,
            name,
            named_by,
            kind: if is_command { MessageKind::Command } else { MessageKind::Event },
            group: place.group,
            topic: place.topic.clone(),
            is_topic: false,
            listing: ListedAs::Informal(place.key),
        };
        if place.holds != Holds::Topics {
            return self.found.entries.push(entry);
        }
        entry.topic = self.topic_name(doc).filter(|topic| topic.value != entry.name.value);
        entry.is_topic = entry.topic.is_none() && doc.is_map();
        if !is_dead_letter || self.words.has_fields(doc) {
            self.topics.push(entry);
        }
    }

    /// An event that is mentioned several times is read where its fields are.
    fn finish(mut self, formal: &[CatalogEntry<'a>]) -> LooseEntries<'a> {
        let words = self.words;
        let has_events = !self.found.entries.is_empty() || !formal.is_empty();
        let mut all = std::mem::take(&mut self.found.entries);
        let used: FxHashSet<&str> = (all.iter().chain(formal))
            .flat_map(|entry| words.topic.all_in(entry.doc).flat_map(Doc::one_or_many).filter_map(Doc::text))
            .collect();
        self.topics.retain(|topic| {
            let is_unused_event = tells_what_happened(&topic.name.value) && !used.contains(topic.name.value.as_str());
            !has_events || words.has_fields(topic.doc) || formal.is_empty() && is_unused_event
        });
        all.append(&mut self.topics);
        let (described, mut mentioned): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|entry| words.has_fields(entry.doc));
        let identity =
            |entry: &CatalogEntry<'a>| (entry.name.value.clone(), words.version.find(entry.doc).and_then(Doc::text));
        let named: FxHashSet<&str> = described.iter().chain(formal).map(|entry| entry.name.value.as_str()).collect();
        let mut seen = FxHashSet::default();
        mentioned.sort_by_key(|entry| !entry.doc.is_map());
        mentioned.retain(|entry| !named.contains(entry.name.value.as_str()) && seen.insert(identity(entry)));
        self.found.entries = described.into_iter().chain(mentioned).collect();
        self.found.entries.sort_by_key(|entry| entry.name.at.span.start());
        self.found
    }
}
