//! One side's files. References resolve here and nowhere else, so none can leave the tree.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Tree;
use super::store::Store;
use super::tree::EntryKind;
use crate::model::{Flaw, SourceFile};

/// As many symlinks as Linux follows in one path.
const MOST_SYMLINKS: usize = 40;

#[derive(Clone, Default)]
pub struct Files {
    /// Those that the skim found of interest. Any other is read when it is asked for.
    kept: BTreeMap<String, Arc<SourceFile>>,
    pub(super) symlinks: BTreeMap<String, String>,
    pub(super) submodules: Vec<String>,
    tree: Tree,
    store: Arc<Store>,
}

/// Why a path leads to no file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NotFound {
    InSubmodule(String),
    Outside,
    Missing,
}

impl Files {
    pub(super) fn of(tree: &Tree, store: &Arc<Store>) -> Self {
        Self { tree: tree.clone(), store: Arc::clone(store), ..Self::default() }
    }

    /// Adds a file, or puts it in the place of the tree's.
    pub fn insert(&mut self, file: Arc<SourceFile>) {
        self.kept.insert(file.path.clone(), file);
    }

    /// Makes a file one of interest, whatever the skim thought of it.
    pub fn keep(&mut self, path: &str) {
        if let Some(file) = self.get(path) {
            self.insert(Arc::clone(file));
        }
    }

    /// The file at this very path, whatever it looks like.
    pub fn get(&self, path: &str) -> Option<&Arc<SourceFile>> {
        self.kept.get(path).or_else(|| {
            if let Some(entry) = self.tree.unlisted_entry(path) {
                return Some(self.store.get(&self.tree, &entry)).filter(|file| file.flaw != Some(Flaw::Absent));
            }
            let entry = self.tree.entry(path).filter(|entry| entry.kind == EntryKind::File)?;
            Some(self.store.get(&self.tree, entry))
        })
    }

    /// The files of interest, in the order of their paths.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<SourceFile>> + Send {
        self.kept.values()
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The paths that may differ between two sides that were loaded together.
    pub fn changed_paths<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a str> {
        let mut changed = BTreeSet::from_iter(self.tree.changed_paths(&other.tree));
        for (own, opposite) in [(self, other), (other, self)] {
            let is_shared = |path: &str, file| opposite.kept.get(path).is_some_and(|same| Arc::ptr_eq(file, same));
            changed
                .extend(own.kept.iter().filter(|(path, file)| !is_shared(path, *file)).map(|(path, _)| path.as_str()));
        }
        changed
    }

    /// The symlinks that stay in the tree, each with the path that it leads to.
    pub fn links(&self) -> impl Iterator<Item = (String, String)> {
        self.symlinks.iter().filter_map(|(link, target)| Some((link.clone(), join(folder_of(link), target)?)))
    }

    pub fn has_symlinks(&self) -> bool {
        !self.symlinks.is_empty()
    }

    pub fn is_symlink(&self, path: &str) -> bool {
        self.symlinks.contains_key(path)
    }

    pub fn submodules(&self) -> &[String] {
        &self.submodules
    }

    /// Finds `relative` from `folder`, through symlinks that stay in the tree.
    pub fn lookup(&self, folder: &str, relative: &str) -> Result<&Arc<SourceFile>, NotFound> {
        let path = self.real_path(folder, relative)?;
        self.get(&path).ok_or_else(|| self.why_missing(&path))
    }

    /// Where `lookup` looks, whether or not a file is there.
    pub fn real_path(&self, folder: &str, relative: &str) -> Result<String, NotFound> {
        let mut path = join(folder, relative).ok_or(NotFound::Outside)?;
        if !self.has_symlinks() {
            return Ok(path);
        }
        for _ in 0..MOST_SYMLINKS {
            let link = prefixes(&path).find_map(|prefix| self.symlinks.get_key_value(prefix));
            let Some((link, target)) = link else { return Ok(path) };
            path = join(folder_of(link), &format!("{target}{}", &path[link.len()..])).ok_or(NotFound::Outside)?;
        }
        Err(NotFound::Missing)
    }

    fn why_missing(&self, path: &str) -> NotFound {
        let submodule = prefixes(path).find(|prefix| self.submodules.iter().any(|submodule| submodule == prefix));
        submodule.map_or(NotFound::Missing, |submodule| NotFound::InSubmodule(submodule.to_owned()))
    }
}

impl std::fmt::Display for NotFound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::InSubmodule(path) => write!(f, "it is in the submodule {path}, and submodules are not read"),
            Self::Outside => f.write_str("it is outside the repository"),
            Self::Missing => f.write_str("there is no such file"),
        }
    }
}

/// `a`, `a/b` and `a/b/c` for `a/b/c`.
fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

pub fn file_name(path: &str) -> &str {
    memchr::memrchr(b'/', path.as_bytes()).map_or(path, |slash| &path[slash + 1..])
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `None` if the result is outside the tree.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// How many folders two paths have in common: of several candidates, the nearest is meant.
pub fn shared_prefix(a: &str, b: &str) -> usize {
    let is_slash = |byte: &u8| *byte == b'/';
    a.as_bytes().split(is_slash).zip(b.as_bytes().split(is_slash)).take_while(|(a, b)| a == b).count()
}
