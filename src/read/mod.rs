//! Reads sides with the formats of a configuration.

use std::sync::Arc;

use crate::config::{Config, FILE_NAME, MarkdownHeaders, Selection};
use crate::events::Inventory;
use crate::formats::Formats;
use crate::model::{Problem, SourceFile};
use crate::source::{Files, Interest};
use crate::syntax::Library;
use crate::syntax::file_type::{extension, is_data, is_markdown};
use crate::words::regex;

pub struct Vocabulary(Formats);

impl Vocabulary {
    pub fn new(added: &MarkdownHeaders) -> Self {
        let mut config = Config::default();
        config.markdown.clone_from(added);
        Self(Formats::new(&config))
    }
}

#[derive(Default)]
pub struct Reader(Library);

impl Reader {
    pub fn adopt<'a>(&mut self, _: impl IntoIterator<Item = &'a Files>) {}

    pub fn prepare<'a>(&mut self, _: impl IntoIterator<Item = &'a Files>) {}

    pub fn inventory(&self, files: &Files, selection: &Selection, vocabulary: &Vocabulary) -> Inventory {
        vocabulary.0.read(files, &self.0, selection).into()
    }

    pub fn syntax_error(&self, file: &Arc<SourceFile>) -> Option<Problem> {
        self.0.parse(file)
    }
}

pub struct Recogniser<'a> {
    pub vocabularies: &'a [&'a Vocabulary],
}

impl Recogniser<'_> {
    /// How likely a file is to hold a contract, by its path alone. `None` if nothing suggests it.
    pub fn likelihood(path: &str) -> Option<u8> {
        if path.ends_with(".proto") || path.ends_with(".avsc") {
            return Some(2);
        }
        let suggestive = regex!("(?i-u)event|schema|asyncapi|contract|catalog|topic|message").is_match(path);
        (suggestive && (is_data(path) || is_markdown(path))).then_some(1)
    }

    /// Whether a reference could lead to the file, so that its mere absence matters.
    pub fn may_be_referenced(path: &str) -> bool {
        extension(path).is_some() && is_data(path)
    }
}

impl Interest for Recogniser<'_> {
    fn in_path(&self, path: &str) -> bool {
        path == FILE_NAME || self.vocabularies.iter().any(|formats| formats.0.in_path(path))
    }

    fn in_file(&self, file: &SourceFile) -> bool {
        is_data(&file.path) || file.path == FILE_NAME || self.vocabularies.iter().any(|formats| formats.0.in_file(file))
    }
}
