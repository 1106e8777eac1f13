//! How much a piece of text looks like the name of an event.

use crate::words::regex;
use crate::words::tense::tells_what_happened;

const LONGEST_NAME: usize = 200;

/// One word, perhaps with dots, slashes or a `{parameter}`. A wildcard or a template names no event.
pub fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && regex!(r"^/?[\pL_](?:[\w.:/@-]|\{\w+\})*$").is_match(text) && !text.contains("://")
}

/// Analytics plans write `Order Completed`.
pub fn is_spaced_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && regex!(r"^\p{Lu}\pL*( \p{Lu}\pL*){1,4}$").is_match(text) && tells_what_happened(text)
}

pub fn is_file_name(text: &str) -> bool {
    regex!(r"(?i)\.(json|ya?ml|avsc|avro|avdl|proto|xsd|md|ts|js|py|go|java|html|png|jpg)(#.*)?$").is_match(text)
}

pub fn is_event_like(name: &str) -> bool {
    let is_marked = regex!(r"\pL\.\pL|\w(Event|[_-]events?)$").is_match(name);
    is_name(name) && !is_file_name(name) && (is_marked || tells_what_happened(name)) || is_spaced_name(name)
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
