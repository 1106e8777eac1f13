//! All the source files of one side, with what their names and expressions stand for.

mod handles;
mod names;
mod projects;
mod schema_names;
mod tables;
mod types;
mod values;

use std::cell::Cell;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use handles::{Decl, Form, Func, In, Item, Scope, Ty};
pub use projects::Projects;
pub use schema_names::SchemaName;
pub use values::Variable;

use super::declarations::{Declaration, Kind, Modifiers};
use super::language::Language;
use super::source::{Source, key};
use crate::model::SourceFile;
use crate::source::folder_of;
use tables::{Memo, Names, Types};

/// How deeply questions about names and types may nest.
const DEEPEST: usize = 48;

pub struct Program<'p> {
    pub sources: &'p [Arc<Source>],
    pub projects: Projects<'p>,
    pub schemas: schema_names::SchemaNames<'p>,
    by_declared_name: FxHashMap<u64, Vec<&'p Source>>,
    names: Names<'p>,
    types: Types<'p>,
    types_of_values: Memo<(usize, Scope<'p>), Ty>,
    methods: Memo<Decl<'p>, std::rc::Rc<[Func<'p>]>>,
    depth: Cell<usize>,
}

impl<'p> Program<'p> {
    /// `others` are the manifests and settings.
    pub fn new(sources: &'p [Arc<Source>], others: &[&'p Arc<SourceFile>], schemas: &'p [SchemaName]) -> Self {
        let mut by_declared_name = FxHashMap::<u64, Vec<&Source>>::default();
        for source in sources {
            source.declared.iter().for_each(|name| by_declared_name.entry(*name).or_default().push(source));
        }
        Self {
            sources,
            projects: Projects::new(sources, others),
            schemas: schema_names::SchemaNames::new(schemas),
            by_declared_name,
            names: Names::new(sources),
            types: Types::new(),
            types_of_values: Memo::default(),
            methods: Memo::default(),
            depth: Cell::new(0),
        }
    }

    /// `None` where questions nest too deeply, as they do in a cycle.
    fn nested<T>(&self, ask: impl FnOnce() -> Option<T>) -> Option<T> {
        let depth = self.depth.get();
        self.depth.set(depth + 1);
        let answer = (depth < DEEPEST).then(ask).flatten();
        self.depth.set(depth);
        answer
    }

    /// The files that seem to declare the name.
    pub fn declaring(&self, name: &str, language: Language) -> impl Iterator<Item = &'p Source> {
        let all = self.by_declared_name.get(&key(name)).into_iter().flatten().copied();
        all.filter(move |source| source.language.family() == language.family())
    }

    /// The files that have the word, but for tests and generated code.
    pub fn mentioning(&self, word: &str, language: Language) -> Vec<&'p Source> {
        let key = key(word);
        let is_own =
            |source: &&Source| source.language.family() == language.family() && !source.is_test && !source.is_generated;
        let likely = self.sources.iter().map(Arc::as_ref).filter(|source| source.has_key(key));
        likely.filter(is_own).filter(|source| source.mentions(word)).collect()
    }

    /// Parses ahead, so that threads share the work.
    pub fn parse(&self, sources: &[&'p Source]) {
        let unparsed: Vec<_> = sources.iter().filter(|source| !source.is_parsed()).collect();
        if unparsed.len() > 1 {
            unparsed.par_iter().for_each(|source| {
                source.module();
            });
        }
    }

    pub fn types_in(source: &'p Source) -> impl Iterator<Item = Decl<'p>> {
        let is_type = |own: &&Declaration| own.kind != Kind::Extension && !own.name.is_empty();
        source.module().types.iter().filter(is_type).map(move |own| In { source, own })
    }

    /// Without those of tests.
    pub fn functions_in(source: &'p Source) -> impl Iterator<Item = Func<'p>> {
        let functions = source.module().functions.iter().filter(|own| !own.modifiers.has(Modifiers::TEST));
        functions.map(move |own| In { source, own })
    }

    /// The declaration, with the other halves of a partial type or the `impl` blocks of a Rust type.
    pub fn halves(&self, decl: Decl<'p>) -> Vec<Decl<'p>> {
        let language = decl.source.language;
        if language != Language::Rust && !decl.modifiers.has(Modifiers::PARTIAL) {
            return vec![decl];
        }
        let is_half = |other: &Decl<'p>| match language {
            Language::Rust => other.kind == Kind::Extension && self.type_named(&other.name, other.source) == Some(decl),
            _ => {
                *other != decl
                    && other.full_name() == decl.full_name()
                    && self.projects.are_same(decl.source, other.source)
            }
        };
        let namesakes = self.declaring(&decl.name, language).flat_map(|source| {
            source.module().types.iter().filter(|own| own.name == decl.name).map(move |own| In { source, own })
        });
        [decl].into_iter().chain(namesakes.filter(is_half)).collect()
    }

    /// Its own, without inherited ones.
    pub fn methods(&self, decl: Decl<'p>) -> std::rc::Rc<[Func<'p>]> {
        if let Some(known) = self.methods.borrow().get(&decl) {
            return known.clone();
        }
        let of = |source| Self::functions_in(source).filter(|function| function.owner.as_ref() == Some(&decl.name));
        let found: std::rc::Rc<[Func<'p>]> = if decl.source.language == Language::Go {
            let is_beside = |source: &&Source| folder_of(source.path()) == folder_of(decl.source.path());
            self.declaring(&decl.name, Language::Go).filter(is_beside).flat_map(of).collect()
        } else {
            let inside =
                |half: Decl<'p>| of(half.source).filter(move |function| half.extent.0.contains(function.extent.0));
            self.halves(decl).into_iter().flat_map(inside).collect()
        };
        self.methods.borrow_mut().insert(decl, found.clone());
        found
    }

    /// The type that the function is a method of.
    pub fn owner(&self, function: Func<'p>) -> Option<Decl<'p>> {
        let name = function.owner.as_ref()?;
        let around = |own: &&Declaration| {
            own.name == *name && own.kind != Kind::Extension && own.extent.0.contains(function.extent.0)
        };
        let source = function.source;
        source
            .module()
            .types
            .iter()
            .rfind(around)
            .map(|own| In { source, own })
            .or_else(|| self.type_named(name, source))
    }

    pub fn scope_of(&self, function: Func<'p>) -> Scope<'p> {
        let scope = Scope { function, this: None, arguments: None };
        Scope { this: scope.functions().find_map(|own| self.owner(own)).map(|owner| self.declared(owner)), ..scope }
    }
}
