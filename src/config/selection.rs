//! What `include`, `exclude` and `declare` say of a file, and of one contract in it.

use super::patterns::Patterns;
use super::{CatalogKeys, MarkdownHeaders};
use crate::contract::Contract;

/// Folders of other people's schemas, and of samples for tests.
const FOREIGN: [&str; 6] = ["vendor", "third_party", "node_modules", "testdata", "__tests__", "__fixtures__"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selection {
    pub include: Patterns,
    pub exclude: Patterns,
    pub declare: Patterns,
    /// Symlinks with their targets: what an included link leads to is included.
    pub links: Vec<(String, String)>,
    /// The one file that the command line names. It is a schema, even if it does not look like one.
    pub only: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Excluded,
    /// It is an event even if it is part of another.
    DeclaredByName,
    DeclaredByPath,
    Included,
    Open,
}

impl Selection {
    pub fn file(path: &str) -> Self {
        Self { only: Some(path.to_owned()), ..Self::default() }
    }

    pub fn following(&self, links: impl Iterator<Item = (String, String)>) -> Self {
        Self { links: if self.include.is_empty() { Vec::new() } else { links.collect() }, ..self.clone() }
    }

    pub fn holds_events(&self, path: &str) -> bool {
        let through = |(link, target): &(String, String)| {
            let rest = path.strip_prefix(target).filter(|rest| rest.is_empty() || rest.starts_with('/'));
            rest.is_some_and(|rest| self.has(&format!("{link}{rest}")))
        };
        self.has(path) || self.links.iter().any(through)
    }

    pub fn choice(&self, contract: &Contract) -> Choice {
        let path = contract.path();
        let names_it = |patterns: &Patterns| patterns.naming(path, contract.all_names()).next().is_some();
        if !self.holds_events(path) || names_it(&self.exclude) {
            Choice::Excluded
        } else if names_it(&self.declare) {
            Choice::DeclaredByName
        } else if self.declares(path) {
            Choice::DeclaredByPath
        } else if self.include.is_empty() {
            Choice::Open
        } else if self.include.matches(path) || names_it(&self.include) || self.asking_for(path).next().is_none() {
            Choice::Included
        } else {
            // Its file is read only for the sake of another name.
            Choice::Excluded
        }
    }

    /// Whether all that the file holds is declared.
    pub fn declares(&self, path: &str) -> bool {
        self.only.is_some() || self.declare.matches(path)
    }

    /// Whether the command line names the file, or a pattern that asks for it has this folder in it.
    pub fn asks_for(&self, path: &str, folder: &str) -> bool {
        self.only.as_deref() == Some(path)
            || self.is_named(path)
            || self.asking_for(path).any(|pattern| pattern.contains(folder))
    }

    /// The paths that `include` or `declare` may spell out.
    pub fn named_files(&self) -> impl Iterator<Item = &str> {
        self.include.literals().chain(self.declare.literals())
    }

    pub fn is_named(&self, path: &str) -> bool {
        self.named_files().any(|named| named == path)
    }

    /// `None` if the file holds events.
    pub fn why_left_out(&self, path: &str) -> Option<String> {
        if self.only.is_some() || self.holds_events(path) {
            return None;
        }
        Some(match (self.exclude.matching(path).next(), path.split('/').find(|folder| FOREIGN.contains(folder))) {
            (Some(pattern), _) => format!("`exclude` has `{pattern}`"),
            (None, Some(folder)) if self.include.is_empty() || self.include.matches(path) => {
                format!("{folder}/ counts only if `include` names it")
            }
            (None, _) => "no pattern of `include` matches it".to_owned(),
        })
    }

    fn asking_for(&self, path: &str) -> impl Iterator<Item = &str> {
        self.include.reaching(path).chain(self.declare.reaching(path))
    }

    fn has(&self, path: &str) -> bool {
        if let Some(only) = &self.only {
            return path == only;
        }
        let names = |pattern: &str, folder: &str| pattern.split('/').any(|part| part == folder);
        let mut foreign = path.split('/').filter(|folder| FOREIGN.contains(folder));
        (self.include.is_empty() || self.asking_for(path).next().is_some())
            && !self.exclude.matches(path)
            && foreign.all(|folder| self.asking_for(path).any(|pattern| names(pattern, folder)))
    }
}

/// The part of the configuration that decides what is read. Another policy reads nothing anew unless this differs.
#[derive(Debug, Clone, PartialEq)]
pub struct ReadOptions {
    pub selection: Selection,
    pub reads_informal: bool,
    pub reads_code: bool,
    pub markdown: MarkdownHeaders,
    pub catalog: CatalogKeys,
}
