//! Payloads that stand below no event go to the events that a sentence or an example says have them.

use rustc_hash::FxHashMap;

use super::mention::{EventMention, FieldBlock};
use super::names;
use crate::model::MAX_FIELDS;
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
    let bare = events.iter().enumerate().filter(|(_, event)| event.pieces.is_empty() && event.same_as.is_none());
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
