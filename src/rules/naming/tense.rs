//! Recognises the past tense in a name. A word that may be one gets the benefit of the doubt.

use crate::words::names::{is_among, is_participle, last_full_word, words_in};

/// Past tenses that are no participles, or are other words too. A name that must be in the past gets the benefit of
/// the doubt.
const ALSO_PAST: &str = "became began bound broke came chose dealt did drew fell felt forgot froze gave gone got grew \
    heard hid known laid lent meant ran rose said saw stuck took went woke wrote";
/// Verbs whose past is spelled like their imperative: `password_reset` happened, and `reset_password` is an order.
const UNCHANGED: &str = "bid broadcast cast cut hit let put quit read run set shut split";
const PREFIXES: [&str; 9] = ["", "re", "un", "over", "under", "pre", "up", "out", "with"];

/// Whether some word of a name's part is in the past tense.
pub fn is_past(part: &str) -> bool {
    let words = words_in(part);
    let is_a_past = |stem: &str| is_participle(stem) || is_among(ALSO_PAST, stem);
    words.iter().any(|word| word != "present" && stems(word).any(is_a_past))
        || last_full_word(&words).is_some_and(|word| stems(word).any(|stem| is_among(UNCHANGED, stem)))
}

/// The word, and what is left of it without a prefix.
fn stems(word: &str) -> impl Iterator<Item = &str> {
    PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_past_tense_is_told_from_orders_and_nouns() {
        for part in ["created", "logged_in", "wentLive", "overpaid", "overridden", "password_reset", "shut-down"] {
            assert!(super::is_past(part), "{part}");
        }
        for part in ["create", "reset_password", "set_status", "feed", "present", "payment"] {
            assert!(!super::is_past(part), "{part}");
        }
    }
}
