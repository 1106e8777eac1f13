//! What some files say, word by word, and what one page says below each heading.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::word::{Prominence, WrittenName, words};
use super::{data, markdown};
use crate::model::SourceFile;
use crate::syntax::markdown::Block;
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

/// A name may leave the text below one heading, such as a shared object's, and stay elsewhere on the page.
pub struct Chapters<'t> {
    /// Each heading of base, and where it starts.
    old: Vec<(&'t str, usize)>,
    /// By heading, the words below it at head.
    kept: FxHashMap<&'t str, FxHashSet<&'t str>>,
}

impl<'t> Chapters<'t> {
    pub fn of(old: &Arc<SourceFile>, new: &'t Arc<SourceFile>, library: &'t Library) -> Self {
        let (after, mut kept) = (headings(new, library), FxHashMap::<_, FxHashSet<_>>::default());
        let ends = after.iter().skip(1).map(|(_, start)| *start).chain([new.text.len()]);
        for ((heading, start), end) in after.iter().zip(ends) {
            kept.entry(*heading).or_default().extend(words(&new.text[*start..end]));
        }
        Self { old: headings(old, library), kept }
    }

    /// Whether its heading is still there, and it is no longer below that.
    pub fn has_lost(&self, name: &WrittenName<'_>) -> bool {
        let above = self.old[..self.old.partition_point(|(_, start)| *start <= name.span.start())].last();
        above.and_then(|(heading, _)| self.kept.get(heading)).is_some_and(|words| !words.contains(name.text))
    }
}

fn headings<'t>(file: &Arc<SourceFile>, library: &'t Library) -> Vec<(&'t str, usize)> {
    let blocks = if file_type::is_markdown(&file.path) { library.blocks(file) } else { &[] };
    let heading = |block: &'t Block| match block {
        Block::Heading { cell, .. } => Some((cell.text.as_str(), cell.span.start())),
        _ => None,
    };
    blocks.iter().filter_map(heading).collect()
}
