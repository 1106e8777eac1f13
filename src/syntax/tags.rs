//! Tags in a comment or a doc string, such as `@sunset 2030-01-01`. One that is only a word in a sentence is no tag.

use std::ops::Range;

use crate::words::{fold, regex};

pub struct Tag {
    /// Folded, so that `@replaced-by` and `@replacedBy` are one.
    pub name: String,
    /// Where its value stands in the text.
    pub value: Range<usize>,
}

pub fn tags_in(text: &str) -> Vec<Tag> {
    let mut tags = Vec::new();
    if !text.contains('@') {
        return tags;
    }
    let pattern = regex!(r"(?:^|[\s/*])@([A-Za-z_-]+):?((?:[^\n@]|[^\s@]@|@[\w-]+/)*)");
    let (mut from, mut line_start) = (0, 0);
    while let Some((tag, written)) = pattern.captures_at(text, from).and_then(|found| found.get(1).zip(found.get(2))) {
        if let Some(line_end) = text[from..tag.start()].rfind('\n') {
            line_start = from + line_end + 1;
        }
        let value =
            written.as_str().trim_end_matches("*/").trim_matches(|c: char| c.is_whitespace() || "`\"".contains(c));
        let (name, start) = (fold(tag.as_str()), written.start() + written.as_str().find(value).unwrap_or(0));
        if !is_prose(&text[line_start..tag.start() - 1], &name, value) {
            tags.push(Tag { name, value: start..start + value.len() });
        }
        from = written.start() + written.as_str().trim_end().len();
    }
    tags
}

/// Whether a tag is only a word in a sentence: "See the @version below". `before` is its line so far.
fn is_prose(before: &str, tag: &str, value: &str) -> bool {
    let before = before.trim_start_matches(['/', '*', ' ', '\t']).trim_end();
    let follows_article = regex!(r"(?i-u)(?:^|[ \t])(?:the|an?|this|its|each|every|no)$").is_match(before);
    let is_in_sentence = !before.is_empty() && !before.starts_with('@');
    let first_word = value.split_whitespace().next().unwrap_or_default().trim_end_matches(['.', ',', ';']);
    let is_plain_word = first_word.chars().all(char::is_lowercase);
    match tag {
        "version" | "sunset" => is_in_sentence && !value.contains(|c: char| c.is_ascii_digit()),
        "event" | "command" if is_in_sentence && !before.ends_with(['.', ':', ';', ')', '-']) => is_plain_word,
        _ => is_in_sentence && follows_article && is_plain_word,
    }
}
