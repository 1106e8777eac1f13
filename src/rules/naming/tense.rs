//! Takes a part of a name, and says whether it is in the past tense.

use crate::words::regex;

/// Past tenses and participles that do not end in `ed`.
const IRREGULAR: &str = "became began begun bought bound broke broken brought built came caught chose chosen dealt did done \
    drawn drew driven fed fell fallen felt fled forbidden forgot forgotten found froze frozen gave given gone got grew grown \
    heard held hid hidden kept known laid led left lent lost made meant met paid ran ridden risen rose said saw seen sent \
    shown sold spent spoken stolen stuck taken taught thrown told took torn went woke woken won written wrote";
/// Verbs whose past is spelled like their imperative: `password_reset` happened, and `reset_password` is an order.
const UNCHANGED: &str = "bid broadcast cast cut hit let put quit read run set shut split";
const PREFIXES: [&str; 9] = ["", "re", "un", "over", "under", "pre", "up", "out", "with"];
const PARTICLES: [&str; 6] = ["up", "down", "off", "on", "out", "in"];

/// Words that end in `ed` and are no past tense.
const NOT_PAST: [&str; 12] =
    ["bed", "breed", "embed", "exceed", "feed", "need", "proceed", "red", "seed", "shed", "speed", "succeed"];

/// Whether some word of a name's part is in the past tense.
pub fn is_past(part: &str) -> bool {
    let words: Vec<String> =
        regex!(r"\p{Lu}?\p{Ll}+|\p{Lu}+").find_iter(part).map(|word| word.as_str().to_lowercase()).collect();
    let among = |verbs: &str, word: &str| {
        PREFIXES
            .iter()
            .filter_map(|prefix| word.strip_prefix(prefix))
            .any(|stem| verbs.split_whitespace().any(|verb| verb == stem))
    };
    let last = words.iter().rfind(|word| !PARTICLES.contains(&word.as_str()));
    words.iter().any(|word| {
        word.ends_with("ed") && !NOT_PAST.contains(&word.as_str()) || among(IRREGULAR, word) && word != "present"
    }) || last.is_some_and(|word| among(UNCHANGED, word))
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
