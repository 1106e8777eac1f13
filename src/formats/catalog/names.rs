//! Takes a piece of text, and says how much it looks like the name of an event.

use crate::words::regex;

const LONGEST_NAME: usize = 200;
const IRREGULAR_PAST: [&str; 22] = [
    "sent",
    "paid",
    "sold",
    "held",
    "built",
    "done",
    "made",
    "lost",
    "won",
    "found",
    "left",
    "taken",
    "given",
    "shown",
    "seen",
    "written",
    "begun",
    "frozen",
    "withdrawn",
    "chosen",
    "spent",
    "bought",
];

/// One word, perhaps with dots, slashes or a `{parameter}`. A wildcard or a template names no event.
pub fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && regex!(r"^/?[\pL_](?:[\w.:/@-]|\{\w+\})*$").is_match(text) && !text.contains("://")
}

/// Analytics plans write `Order Completed`.
pub fn is_spaced_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && regex!(r"^\p{Lu}\pL*( \p{Lu}\pL*){1,4}$").is_match(text) && is_past_tense(text)
}

/// Several words, of which one after the first is in the past tense: `order.paid`, `UserSignedUp`.
pub fn is_past_tense(name: &str) -> bool {
    let is_past =
        |word: &str| regex!(r"^\pL{2,}([^e]ed|[ai]d[oa])$|^used$").is_match(word) || IRREGULAR_PAST.contains(&word);
    let is_setting = |word: &str| ["enabled", "required", "allowed", "supported"].contains(&word);
    let words = regex!(r"\p{Lu}?\p{Ll}+|\p{Lu}+").find_iter(name).map(|word| word.as_str().to_lowercase());
    words.skip(1).any(|word| is_past(&word) && !is_setting(&word))
}

pub fn is_file_name(text: &str) -> bool {
    regex!(r"(?i)\.(json|ya?ml|avsc|avro|avdl|proto|xsd|md|ts|js|py|go|java|html|png|jpg)(#.*)?$").is_match(text)
}

pub fn is_event_like(name: &str) -> bool {
    let is_marked = regex!(r"\pL\.\pL|\w(Event|[_-]events?)$").is_match(name);
    is_name(name) && !is_file_name(name) && (is_marked || is_past_tense(name)) || is_spaced_name(name)
}

/// Whether at least half of them, and at least one, pass the test.
pub fn mostly<T>(all: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> bool {
    let (mut passed, mut count) = (0, 0);
    for one in all {
        passed += usize::from(test(one));
        count += 1;
    }
    passed > 0 && 2 * passed >= count
}
