//! The index of a side's `$id`s, which is built when a reference first needs it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::names::Names;
use crate::syntax::document::Doc;

pub(super) type ById<'a> = FxHashMap<String, Vec<Doc<'a>>>;

#[derive(Default)]
pub(super) struct Ids<'a> {
    /// The roots of all files that have an `$id`.
    pub(super) roots: OnceCell<ById<'a>>,
    /// The resources within those files that have a URL of their own.
    pub(super) embedded: OnceCell<ById<'a>>,
    /// By the identity of a document's root.
    pub(super) inner: RefCell<FxHashMap<usize, Rc<Names<'a>>>>,
}
