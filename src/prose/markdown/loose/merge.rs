//! Joins the mentions of one version of one event, however they spell its name.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::labels::EventLabel;
use super::mention::{EventMention, FieldBlock, NamedIn};
use super::names::{self, NameForm};
use super::stray::{self, Assigned};
use crate::model::{MAX_FIELDS, Version};
use crate::prose::markdown::vocabulary::Caption;
use crate::words::tense::tells_what_happened;

use crate::syntax::phrases::without_remark;

/// A shorter name ends too many others by chance.
const SHORTEST_TAIL: usize = 8;
const MOST_VERSIONS: usize = 64;

pub fn events(mut mentions: Vec<EventMention>, shared: &[FieldBlock], assigned: Vec<Assigned>) -> Vec<EventMention> {
    // The siblings of a request with its response are requests too.
    let calls = FxHashSet::from_iter(mentions.iter().filter(|own| own.has_response).map(|own| own.family));
    for mention in mentions.iter_mut().filter(|own| own.origin == NamedIn::Heading && !own.is_listed_as_event) {
        mention.has_response |= calls.contains(&mention.family);
    }
    mentions.sort_by_key(|mention| (mention.origin, mention.extent));
    let aliases = Aliases::of(&mentions);
    let mut by_key = IndexMap::<String, Vec<EventMention>>::new();
    for mention in mentions {
        if let Some(key) = aliases.key_for(&mention) {
            join(by_key.entry(key).or_default(), mention);
        }
    }
    let mut events: Vec<EventMention> = by_key.into_values().flatten().collect();
    events.sort_by_key(|event| event.extent);
    set_apart_types(&mut events);
    stray::share(shared, &mut events);
    stray::hand_out(assigned, &mut events);
    copy_same_fields(&mut events);
    events.iter_mut().for_each(|event| event.is_unread &= event.pieces.is_empty());
    events
}

fn stated_version(mention: &EventMention) -> Option<Version> {
    let labels = || mention.labels.iter();
    let labelled = labels()
        .filter(|label| label.term == Caption::Version)
        .find_map(|label| Version::parse(without_remark(&label.value.text)));
    let of_topic = || Version::split_name(labels().flat_map(EventLabel::topics).next()?.as_str()).1;
    labelled.or_else(|| mention.name.stated_version()).or_else(of_topic)
}

/// Adds a mention to the version that it is about. Two headings are two versions if only one of them states any.
fn join(versions: &mut Vec<EventMention>, mut mention: EventMention) {
    let own = stated_version(&mention);
    let is_same = |known: &EventMention| match (known.name.version.clone(), own.clone()) {
        (Some(known), Some(own)) => known == own || known.same_major(&own) && mention.origin != NamedIn::Heading,
        (Some(version), None) | (None, Some(version)) => known.origin != mention.origin || version.major() <= 1,
        (None, None) => true,
    };
    let position = versions.iter().position(is_same).or((versions.len() >= MOST_VERSIONS).then_some(0));
    let Some(position) = position else {
        // From here on the name holds the version, wherever that was stated.
        mention.name.version = own;
        return versions.push(mention);
    };
    let known = &mut versions[position];
    if mention.origin == NamedIn::TopicRow && known.origin != NamedIn::TopicRow {
        known.labels.push(EventLabel::topic(&mention.name));
    }
    if mention.origin == NamedIn::Reference {
        mention.labels.retain(|label| label.term == Caption::Consumer);
    }
    known.absorb(mention);
}

/// The other names of events: topics, and what labels and examples call them.
struct Aliases {
    /// The keys of the mentions that are events in their own right, each with its best origin.
    named: FxHashMap<String, NamedIn>,
    /// By the key of an alias, the events that have it.
    owners: FxHashMap<String, FxHashSet<String>>,
}

impl Aliases {
    /// The mentions are in the order of their origin.
    fn of(mentions: &[EventMention]) -> Self {
        let mut aliases = Self { named: FxHashMap::default(), owners: FxHashMap::default() };
        for mention in mentions.iter().filter(|mention| mention.origin < NamedIn::TopicRow) {
            let Some(key) = aliases.key_for(mention) else { continue };
            aliases.named.entry(key.clone()).or_insert(mention.origin);
            for alias in mention.keys().filter(|alias| *alias != key) {
                aliases.owners.entry(alias).or_default().insert(key.clone());
            }
        }
        aliases
    }

    /// The key of the event that a mention is about. `None` if it is about none, as with a topic of several.
    fn key_for(&self, mention: &EventMention) -> Option<String> {
        let key = names::key(&mention.name.text);
        let is_better = |other: &String| self.named.get(other).is_some_and(|origin| *origin < mention.origin);
        if self.named.contains_key(&key) || mention.origin == NamedIn::Heading {
            return Some(key);
        }
        if let Some(owners) = self.owners.get(&key) {
            let is_own_topic = mention.name.likeness == NameForm::PastTense || mention.origin < NamedIn::TopicRow;
            return if owners.len() == 1 && is_own_topic { owners.iter().next().cloned() } else { None };
        }
        // A row may have as its topic what a heading has as its name.
        let topics = mention.labels.iter().flat_map(EventLabel::topics).filter(|topic| tells_what_happened(topic));
        let tails = key.char_indices().map(|(at, _)| key[at..].to_owned()).filter(|tail| tail.len() >= SHORTEST_TAIL);
        let prefixed = (mention.origin >= NamedIn::Example).then_some(tails).into_iter().flatten();
        let known = topics.map(|topic| names::key(&topic)).chain(prefixed).find(is_better);
        known.or((mention.origin != NamedIn::Reference).then_some(key))
    }
}

/// A bare `LineItem` with fields and no labels is a shared object if a field has it as its type, or if the page's events
/// stand elsewhere.
fn set_apart_types(events: &mut Vec<EventMention>) {
    let may_be_type = |event: &EventMention| {
        event.origin == NamedIn::Heading
            && event.name.likeness == NameForm::Possible
            && event.labels.is_empty()
            && event.name.text.chars().all(char::is_alphanumeric)
            && !event.name.text.ends_with("Command")
            && !event.name.text.ends_with("Event")
            && event.pieces.iter().all(|piece| piece.names.is_none())
    };
    if !events.iter().any(may_be_type) {
        return;
    }
    let families: FxHashSet<_> = events.iter().filter(|event| !may_be_type(event)).map(|event| event.family).collect();
    let mut used = FxHashSet::default();
    events.iter().flat_map(|event| &event.pieces).for_each(|piece| piece.fields.collect_type_names(&mut used));
    events.retain(|event| {
        let is_sibling = families.is_empty() || families.contains(&event.family);
        !may_be_type(event) || is_sibling && !used.contains(&event.name.text.to_lowercase())
    });
}

fn copy_same_fields(events: &mut [EventMention]) {
    let mut positions = FxHashMap::default();
    for (position, event) in events.iter().enumerate() {
        positions.entry(names::key(&event.name.text)).or_insert(position);
    }
    let mut copied = 0;
    for position in 0..events.len() {
        let Some((other, span)) = events[position].same_as.take() else { continue };
        // With fields of its own in full, "same as" is a remark.
        if events[position].pieces.iter().any(|piece| piece.span != span) {
            continue;
        }
        let named = positions.get(&names::key(&other)).copied();
        let above = if other == "above" { position.checked_sub(1) } else { None };
        let source = named.or(above).map(|source| &events[source]);
        match source.filter(|source| !source.pieces.is_empty() && copied <= MAX_FIELDS) {
            Some(source) => {
                copied += source.size();
                let pieces = source.pieces.clone();
                events[position].pieces.extend(pieces);
            }
            None => events[position].is_unread = true,
        }
    }
}
