//! Splits a name such as `UserLoggedIn` or `order.paid` into words, and recognises the participles among them.

/// The participles that do not end in `ed`, and are seldom anything else.
const IRREGULAR: &str = "begun bought broken brought built caught chosen done drawn driven fallen flown forbidden \
    forgotten found frozen given grown held hidden kept left lit lost made met overridden paid rebuilt repaid resent ridden \
    risen rung seen sent shown sold spent spoken stolen sung sunk taken taught thrown told torn undone unfrozen withdrawn \
    woken won worn written";
const NOT_PARTICIPLES: &str = "bed breed deed embed exceed feed need proceed red seed shed speed succeed weed";

/// In lower case. A word is a run of capitals, or a run of small letters after at most one capital.
pub fn words_in(name: &str) -> Vec<String> {
    let (mut words, mut rest) = (Vec::new(), name);
    while let Some(start) = rest.find(|c: char| c.is_uppercase() || c.is_lowercase()) {
        let word = &rest[start..];
        rest = word.trim_start_matches(char::is_uppercase);
        if word[..word.len() - rest.len()].chars().count() <= 1 {
            rest = rest.trim_start_matches(char::is_lowercase);
        }
        words.push(word[..word.len() - rest.len()].to_lowercase());
    }
    words
}

/// The last word that can be a verb: `logged` in `UserLoggedIn`.
pub fn last_full_word(words: &[String]) -> Option<&str> {
    words.iter().map(String::as_str).rfind(|word| !is_among("in out up down on off back v", word))
}

pub fn is_participle(word: &str) -> bool {
    is_among(IRREGULAR, word) || word.len() > 2 && word.ends_with("ed") && !is_among(NOT_PARTICIPLES, word)
}

/// `list` has spaces between its words.
pub fn is_among(list: &str, word: &str) -> bool {
    // Most words are in no list, and a search for the text says so sooner.
    list.contains(word) && list.split_whitespace().any(|known| known == word)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_splits_at_capitals_and_separators() {
        for (name, words) in [
            ("UserLoggedIn", "user logged in"),
            ("ORDER_PAID", "order paid"),
            ("order.paid.v2", "order paid v"),
            ("ЗаказСоздан", "заказ создан"),
            ("1.0", ""),
        ] {
            assert_eq!(super::words_in(name).join(" "), words);
        }
    }
}
