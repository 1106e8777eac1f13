//! The part of the configuration that decides what is read. Judging under another policy reads nothing anew, unless
//! this part differs.

use super::{CatalogKeys, MarkdownHeaders, Patterns, Selection};

#[derive(Debug, Clone, PartialEq)]
pub struct ReadOptions {
    pub include: Patterns,
    pub exclude: Patterns,
    pub reads_informal: bool,
    pub markdown: MarkdownHeaders,
    pub catalog: CatalogKeys,
}

impl ReadOptions {
    pub fn selection(&self) -> Selection {
        Selection::Patterns { include: self.include.clone(), exclude: self.exclude.clone(), links: Vec::new() }
    }
}
