//! Finds the owner of fields that stand below a heading with no name: the page's only event, or the heading itself.

use rustc_hash::FxHashMap;

use super::labels::EventLabel;
use super::mention::{EventMention, Form, NamedIn};
use super::names;
use crate::prose::markdown::vocabulary::Caption;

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
