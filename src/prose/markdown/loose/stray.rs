//! Finds the events for fields that stand below none: those that a sentence or an example names, all that lack fields,
//! the page's only event, or the heading above.

use rustc_hash::FxHashMap;

use super::labels::EventLabel;
use super::mention::{EventMention, FieldBlock, Form, NamedIn};
use super::names;
use crate::model::MAX_FIELDS;
use crate::prose::markdown::vocabulary::Caption;
use crate::words::fold;

/// Each wildcard is held against every event.
const MOST_WILDCARDS: usize = 32;

pub struct Assigned {
    /// Words that may name events, or the start of their names and a `*`.
    pub events: Vec<String>,
    pub pieces: Vec<FieldBlock>,
}

/// Only an event with no fields of its own takes them.
pub fn hand_out(assigned: Vec<Assigned>, events: &mut [EventMention]) {
    if assigned.is_empty() {
        return;
    }
    let bare = events.iter().enumerate().filter(|(_, event)| lacks_fields(event));
    let mut waiting: FxHashMap<String, usize> = bare.map(|(at, event)| (names::key(&event.name.text), at)).collect();
    let (mut wildcards, mut copied) = (0, 0);
    for Assigned { events: words, pieces } in assigned {
        let mut takers = Vec::new();
        for word in words {
            match word.strip_suffix('*').map(fold) {
                Some(start) if wildcards < MOST_WILDCARDS && !start.is_empty() => {
                    wildcards += 1;
                    takers.extend(waiting.extract_if(|key, _| key.starts_with(&start)).map(|(_, at)| at));
                }
                _ => takers.extend(waiting.remove(&names::key(&word))),
            }
        }
        copied += takers.len() * pieces.iter().map(|piece| piece.fields.size()).sum::<usize>();
        if copied <= MAX_FIELDS {
            takers.into_iter().for_each(|at| events[at].pieces.clone_from(&pieces));
        }
    }
    // Other words might have given these a payload, so rewording must not seem to remove one.
    waiting.into_values().for_each(|at| events[at].may_have_other_fields = true);
}

/// `unnamed` have their heading's words for a name, or none. `topics` are stated below no event.
pub fn adopt(mut unnamed: Vec<EventMention>, topics: Vec<EventLabel>, mentions: &mut Vec<EventMention>) {
    if let Some(only) = only_event(mentions) {
        if only.labels.iter().all(|label| label.term != Caption::Topic) {
            only.labels.extend(topics);
        }
        if !only.has_fields() && only.origin == NamedIn::Heading {
            only.pieces.extend(unnamed.drain(..).flat_map(|passage| passage.pieces));
        }
    }
    // By family: how many headings have both a name and fields, and how many have fields alone.
    let mut families = FxHashMap::<(usize, usize), (usize, usize)>::default();
    for named in mentions.iter().filter(|mention| mention.origin == NamedIn::Heading && !mention.pieces.is_empty()) {
        let (with_name, in_words) = families.entry(named.family).or_default();
        *(if named.name.is_in_words { in_words } else { with_name }) += 1;
    }
    unnamed
        .retain(|passage| !passage.name.text.is_empty() && passage.pieces.iter().any(|piece| piece.form != Form::Code));
    unnamed.iter().for_each(|passage| families.entry(passage.family).or_default().1 += 1);
    let is_all_in_words = mentions.iter().all(|mention| mention.name.is_in_words || mention.is_bare_topic());
    for passage in unnamed {
        let (with_name, in_words) = families[&passage.family];
        if with_name > 1 || in_words > 1 && is_all_in_words {
            mentions.push(EventMention { is_odd_one_out: with_name > 0, ..passage });
        }
    }
}

fn only_event(mentions: &mut [EventMention]) -> Option<&mut EventMention> {
    let key = names::key(&mentions.first()?.name.text);
    let is_alone = mentions.iter().all(|mention| names::key(&mention.name.text) == key);
    mentions.iter_mut().filter(|_| is_alone).max_by_key(|mention| mention.has_fields())
}

/// A shared payload is that of each event with no fields of its own.
pub fn share(shared: &[FieldBlock], events: &mut [EventMention]) {
    let size: usize = shared.iter().map(|piece| piece.fields.size()).sum();
    let bare = Vec::from_iter(events.iter_mut().filter(|event| lacks_fields(event) && !event.is_bare_topic()));
    if bare.len() * size <= MAX_FIELDS {
        bare.into_iter().for_each(|event| event.pieces = shared.to_vec());
    }
}

fn lacks_fields(event: &EventMention) -> bool {
    event.pieces.is_empty() && event.same_as.is_none()
}
