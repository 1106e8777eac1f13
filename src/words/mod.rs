//! Small helpers for reading and writing English.

pub mod names;
pub mod tense;

use std::fmt::Display;

/// A regular expression that is compiled once.
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a valid built-in pattern"));
        &*COMPILED
    }};
}
pub(crate) use regex;

/// Lower case without separators, so that `dual_publish`, `Dual-publish` and `dualPublish` are one key.
pub fn fold(text: &str) -> String {
    if !text.is_ascii() {
        return folded(text).collect();
    }
    let mut word = String::with_capacity(text.len());
    folded_ascii(text).for_each(|byte| word.push(char::from(byte)));
    word
}

/// Whether two names differ in letter case and separators at most.
#[inline]
pub fn same_word(a: &str, b: &str) -> bool {
    // Every key of every contract passes through here many times, and most soon differ in a plain letter.
    match a.bytes().zip(b.bytes()).find(|(own, other)| own != other) {
        Some((b'a'..=b'z', b'a'..=b'z')) => false,
        _ => a == b || is_same_folded(a, b),
    }
}

fn is_same_folded(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() { folded_ascii(a).eq(folded_ascii(b)) } else { folded(a).eq(folded(b)) }
}

fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric() || *c == '$').flat_map(char::to_lowercase)
}

fn folded_ascii(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| byte.is_ascii_alphanumeric() || *byte == b'$').map(|byte| byte.to_ascii_lowercase())
}

/// `orders/{}` for `orders/{id}`: a parameter's name is no part of a topic.
pub fn without_parameters(topic: &str) -> std::borrow::Cow<'_, str> {
    regex!(r"(^|[^$])\{\w+\}").replace_all(topic, "$1{}")
}

/// The names of a topic's `{parameters}`, in order.
pub fn parameters(topic: &str) -> impl Iterator<Item = &str> {
    topic.split(['{', '}']).skip(1).step_by(2)
}

/// `1 event`, `2 events`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first items, and how many more there are.
pub fn some_of<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// At most `most` characters, the last of them `…` if something was cut.
pub fn shorten(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        None => text.to_owned(),
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
    }
}

/// The candidate that `typed` most likely misspells.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::normalized_damerau_levenshtein(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// `; did you mean X?`, or nothing.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, candidates).map(|word| format!("; did you mean `{word}`?")).unwrap_or_default()
}

/// The text with stars for what URLs in it may hold as secrets: a user, a password, a query and a fragment. Its
/// length in bytes stays, so that places in it do.
pub fn without_credentials(text: &str) -> std::borrow::Cow<'_, str> {
    let url = regex!(r#"(://)(?:([^/\s"'][^\s"]*)(@))?([^\s"'?#]*[?#]?)([^\s"']*)"#);
    url.replace_all(text, |found: &regex::Captures<'_>| {
        let part = |index| found.get(index).map_or("", |part| part.as_str());
        [part(1), &"*".repeat(part(2).len()), part(3), part(4), &"*".repeat(part(5).len())].concat()
    })
}

/// FNV-1a in hexadecimal, since the standard hashers may change between Rust releases.
pub fn digest(text: &str) -> String {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_become_stars() {
        for (text, shown) in [
            ("at 'https://me:p@s/s@host/a' it", "at 'https://********@host/a' it"),
            ("url = \"https://host/a?token=abc\"", "url = \"https://host/a?*********\""),
            ("file:///srv/a@b and git@host:a", "file:///srv/a@b and git@host:a"),
        ] {
            assert_eq!(without_credentials(text), shown);
        }
    }
}
