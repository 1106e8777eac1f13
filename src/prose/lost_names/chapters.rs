//! A name may leave the text below one heading, such as a shared object's, and stay elsewhere on the page.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::word::{WrittenName, words};
use crate::model::SourceFile;
use crate::syntax::markdown::Block;
use crate::syntax::{Library, file_type};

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
