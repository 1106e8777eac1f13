//! The words of a file that may name something.

use crate::model::Span;
use crate::words::regex;

/// A word that may name an event, a topic or a field.
pub struct WrittenName<'t> {
    pub text: &'t str,
    pub span: Span,
    pub prominence: Prominence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prominence {
    /// A key, a cell, a heading or a label's value.
    Stated,
    /// In a sentence, which may drop it as long as the file still has it.
    Mentioned,
}

/// A word with the dots, slashes, colons and dashes inside it.
pub fn word_pattern() -> &'static regex::Regex {
    regex!(r"[\p{Alphabetic}0-9_&&[^\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]]+([./:-]+[\p{Latin}\p{Cyrillic}0-9_]+)*")
}

/// Each word, and each of its parts: `payload.total` still has `total`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let whole = word_pattern().find_iter(text).map(|word| word.as_str());
    whole.flat_map(|word| word.split(['.', '/', ':']).chain([word]))
}
