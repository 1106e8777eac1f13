//! Whether a name tells what happened, as the names of events do.

use super::names::{self, is_among, last_full_word, words_in};
use crate::words::regex;

/// Participles that are mostly adjectives or nouns.
const NOT_PAST: &str = "based related shared advanced detailed nested distributed deprecated required supported \
    unsupported estado resultado mercado entrada";
/// A name that starts with one of these is a function's or a flag's.
const NO_SUBJECTS: [&str; 10] = ["is", "has", "on", "get", "set", "use", "was", "can", "should", "handle"];

/// Whether a name is in the past tense, as `order.paid` and `PedidoCriado` are, or calls itself an event.
pub fn tells_what_happened(name: &str) -> bool {
    let words = words_in(name);
    let [first, rest @ ..] = &words[..] else { return false };
    let calls_itself_event = rest.len() > 1 && name.ends_with("Event");
    // In `MarkAsRead`, the participle is a state that is asked for.
    let is_verb = |pair: &[String]| pair[0] != "as" && is_participle(&pair[1]);
    !NO_SUBJECTS.contains(&first.as_str()) && (calls_itself_event || words.windows(2).any(is_verb))
}

/// `DoubleEndedQueue` has a participle too, so at least one name must end in it, or in a small word behind it.
pub fn ends_in_the_past(name: &str) -> bool {
    last_full_word(&words_in(name)).is_some_and(|word| word == "event" || is_participle(word))
}

/// In English, Spanish, Portuguese, French or German.
fn is_participle(word: &str) -> bool {
    let foreign = regex!(r"^(\w{2,}([ai]d[oa]|ée?|iert)|(ab|an|ein|aus|frei)?ge\w{3,}t|(er|be|ver)\w{3,}llt)$");
    (names::is_participle(word) || is_among("cut sank", word) || foreign.is_match(word)) && !is_among(NOT_PAST, word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tell_what_happened_in_any_case() {
        for name in
            ["kiln.fired.v1", "KELP_CUT", "PedidoCriado", "commande-annulée", "SeatHoldEvent", "TaskMarkedAsDone"]
        {
            assert!(tells_what_happened(name), "{name}");
        }
        for name in ["fan.speed", "isEnabled", "onSaved", "role-based", "created_at", "MouseEvent", "MarkAsTrashed"] {
            assert!(!tells_what_happened(name), "{name}");
        }
    }
}
