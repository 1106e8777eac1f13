//! What some files say, word by word.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::word::{Prominence, WrittenName, words};
use super::{data, markdown};
use crate::model::SourceFile;
use crate::syntax::{Library, file_type};

/// A longer word is a token or a hash.
const LONGEST_NAME: usize = 200;

#[derive(Default)]
pub struct Wording<'t> {
    pub paths: FxHashSet<&'t str>,
    pub words: FxHashSet<&'t str>,
    pub lines: FxHashSet<&'t str>,
    /// How often each name is stated.
    pub stated: FxHashMap<&'t str, usize>,
}

impl<'t> Wording<'t> {
    pub fn of(files: impl IntoIterator<Item = &'t Arc<SourceFile>>, library: &'t Library) -> Self {
        let mut wording = Self::default();
        for file in files {
            wording.paths.insert(&file.path);
            wording.words.extend(words(&file.text));
            wording.lines.extend(file.text.lines());
            for name in names_in(file, library).iter().filter(|name| name.prominence == Prominence::Stated) {
                *wording.stated.entry(name.text).or_default() += 1;
            }
        }
        wording
    }

    pub fn times_stated(&self, name: &str) -> usize {
        self.stated.get(name).copied().unwrap_or(0)
    }
}

pub fn names_in<'t>(file: &'t Arc<SourceFile>, library: &'t Library) -> Vec<WrittenName<'t>> {
    let mut names = match file_type::is_markdown(&file.path) {
        true => markdown::names(&file.text, library.blocks(file)),
        false => library.documents(file).unwrap_or_default().into_iter().flat_map(data::names).collect(),
    };
    names.retain(|name| name.text.len() <= LONGEST_NAME && name.text.starts_with(|c: char| !c.is_numeric()));
    names
}
