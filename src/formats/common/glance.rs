//! What a format may see of a file to recognise it.

use crate::model::{SourceFile, Span};
use crate::syntax::document::{front_matter, top_level_keys};
use crate::syntax::file_type;
use crate::words::{regex, same_word};

pub struct Glance<'f> {
    pub file: &'f SourceFile,
}

impl<'f> Glance<'f> {
    pub fn new(file: &'f SourceFile) -> Self {
        Self { file }
    }

    /// The short values of a key at the top of the document, or of a Markdown file's front matter.
    pub fn values(&self, key: &str) -> impl Iterator<Item = &'f str> {
        self.keys().filter(move |(found, _)| *found == key).map(|(_, value)| value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.values(key).next().is_some()
    }

    /// Like `has`, in any letter case and with any separator.
    pub fn has_word(&self, word: &str) -> bool {
        self.keys().any(|(key, _)| same_word(key, word))
    }

    /// Whether the document has `type: NAME` and the key that goes with that type.
    pub fn is_of_type(&self, name: &str, member: &str) -> bool {
        self.values("type").any(|found| found == name) && self.has(member)
    }

    /// Documents name Avro files as payloads too, so more formats than Avro's ask this.
    pub fn is_avro(&self) -> bool {
        let list_of_types =
            regex!(r#"\A\s*\[\s*\{[^{\[]*"type"\s*:\s*"(record|enum)"[^{\[]*"(fields|symbols)"\s*:\s*\["#);
        match file_type::extension(&self.file.path).as_deref() {
            Some("avsc") => true,
            Some("avro") => self.file.text.trim_start().starts_with(['{', '[']),
            _ => {
                self.is_of_type("record", "fields")
                    || self.is_of_type("enum", "symbols")
                    || list_of_types.is_match(&self.file.text)
            }
        }
    }

    fn keys(&self) -> impl Iterator<Item = (&'f str, &'f str)> + use<'f> {
        let file = self.file;
        let keys = file.top_level_keys.get_or_init(|| find_keys(file));
        keys.iter().map(|[key, value]| (&file.text[key.range()], &file.text[value.range()]))
    }
}

fn find_keys(file: &SourceFile) -> Vec<[Span; 2]> {
    let text = file.text.as_str();
    let data = if file_type::is_markdown(&file.path) { front_matter(text) } else { Some(0..text.len()) };
    let span_of = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Span::from(start..start + part.len())
    };
    let keys = data.into_iter().flat_map(|range| top_level_keys(&text[range]));
    keys.map(|(key, value)| [span_of(key), span_of(value)]).collect()
}
