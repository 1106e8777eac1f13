//! The part of the configuration that decides what is read. Judging under another policy reads nothing anew, unless
//! this part differs.

use super::{CatalogKeys, MarkdownHeaders, Selection};

#[derive(Debug, Clone, PartialEq)]
pub struct ReadOptions {
    pub selection: Selection,
    pub reads_informal: bool,
    pub reads_code: bool,
    pub markdown: MarkdownHeaders,
    pub catalog: CatalogKeys,
}
