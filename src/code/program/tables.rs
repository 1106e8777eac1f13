//! What a program remembers of the names and types that it has resolved.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::handles::{Decl, Form, Func, Item, Ty, Wanted};
use crate::code::language::Language;
use crate::code::source::Source;
use crate::source::{file_name, folder_of};

pub type Memo<K, V> = RefCell<FxHashMap<K, V>>;

pub(super) struct Types<'p> {
    pub forms: elsa::FrozenVec<Box<(Form<'p>, usize)>>,
    pub numbers: RefCell<FxHashMap<Form<'p>, Ty>>,
    pub ancestors: Memo<Ty, std::rc::Rc<[Ty]>>,
    pub subtypes: Memo<Decl<'p>, Vec<Decl<'p>>>,
}

impl Types<'_> {
    pub fn new() -> Self {
        let first = [Form::Unknown, Form::Open(None)];
        Self {
            forms: first.iter().map(|form| Box::new((form.clone(), 0))).collect(),
            numbers: RefCell::new(first.into_iter().zip([Ty::UNKNOWN, Ty::ANY]).collect()),
            ancestors: Memo::default(),
            subtypes: Memo::default(),
        }
    }
}

pub(super) struct Names<'p> {
    /// By the last part of the path that imports them.
    pub modules: FxHashMap<&'p str, Vec<&'p Source>>,
    pub found: Memo<(Func<'p>, String, Wanted), Item<'p>>,
}

impl<'p> Names<'p> {
    pub fn new(sources: &'p [Arc<Source>]) -> Self {
        let mut modules = FxHashMap::<_, Vec<&Source>>::default();
        for source in sources.iter().filter(|own| matches!(own.language, Language::TypeScript | Language::Python)) {
            modules.entry(file_name(module_path(source.path()))).or_default().push(source);
        }
        Self { modules, found: Memo::default() }
    }
}

/// `a/b` for `a/b.ts` and for `a/b/index.ts`.
pub fn module_path(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem).trim_end_matches(".d");
    if matches!(file_name(stem), "index" | "__init__") { folder_of(stem) } else { stem }
}
