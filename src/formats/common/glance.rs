//! What a format may see of a file to recognise it.

use std::cell::OnceCell;

use crate::model::SourceFile;
use crate::syntax::document::{front_matter, top_level_keys};
use crate::syntax::file_type;
use crate::words::{regex, same_word};

pub struct Glance<'f> {
    pub file: &'f SourceFile,
    keys: OnceCell<Vec<(&'f str, &'f str)>>,
}

impl<'f> Glance<'f> {
    pub fn new(file: &'f SourceFile) -> Self {
        Self { file, keys: OnceCell::new() }
    }

    /// The short values of a key at the top of the document, or of a Markdown file's front matter.
    pub fn values(&self, key: &str) -> impl Iterator<Item = &'f str> {
        self.keys().iter().filter(move |(found, _)| *found == key).map(|(_, value)| *value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.values(key).next().is_some()
    }

    /// Like `has`, in any letter case and with any separator.
    pub fn has_word(&self, word: &str) -> bool {
        self.keys().iter().any(|(key, _)| same_word(key, word))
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

    fn keys(&self) -> &[(&'f str, &'f str)] {
        self.keys.get_or_init(|| {
            let text = self.file.text.as_str();
            if file_type::is_markdown(&self.file.path) {
                return front_matter(text).map(|range| top_level_keys(&text[range])).unwrap_or_default();
            }
            top_level_keys(text)
        })
    }
}
