//! One side's files in memory. References resolve here and nowhere else, so none can leave the tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::model::SourceFile;

/// As many symlinks as Linux follows in one path.
const MOST_SYMLINKS: usize = 40;

#[derive(Debug, Clone, Default)]
pub struct Files {
    files: BTreeMap<String, Arc<SourceFile>>,
    pub(super) symlinks: BTreeMap<String, String>,
    pub(super) submodules: Vec<String>,
    /// Read, and found to be of no interest. In order.
    pub(super) passed_over: Vec<String>,
}

pub enum Lookup<'a> {
    Found(&'a Arc<SourceFile>),
    /// The file exists, and was of no interest.
    PassedOver,
    InSubmodule(&'a str),
    Outside,
    Missing,
}

impl Files {
    pub fn insert(&mut self, file: Arc<SourceFile>) {
        self.files.insert(file.path.clone(), file);
    }

    pub fn get(&self, path: &str) -> Option<&Arc<SourceFile>> {
        self.files.get(path)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.files.values()
    }

    /// The symlinks that stay in the tree, each with the path that it leads to.
    pub fn links(&self) -> impl Iterator<Item = (String, String)> {
        self.symlinks.iter().filter_map(|(link, target)| Some((link.clone(), join(folder_of(link), target)?)))
    }

    pub fn submodules(&self) -> &[String] {
        &self.submodules
    }

    /// Finds `relative` from `folder`, through symlinks that stay in the tree.
    pub fn lookup(&self, folder: &str, relative: &str) -> Lookup<'_> {
        let mut path = join(folder, relative);
        for _ in 0..MOST_SYMLINKS {
            let Some(current) = &path else { return Lookup::Outside };
            let ends = || current.match_indices('/').map(|(end, _)| end).chain([current.len()]);
            if let Some((end, target)) = ends().find_map(|end| Some((end, self.symlinks.get(&current[..end])?))) {
                path = join(folder_of(&current[..end]), &format!("{target}{}", &current[end..]));
                continue;
            }
            return match (
                self.get(current),
                ends().find_map(|end| self.submodules.iter().find(|s| **s == current[..end])),
            ) {
                (Some(file), _) => Lookup::Found(file),
                (None, Some(submodule)) => Lookup::InSubmodule(submodule),
                (None, None) if self.passed_over.binary_search(current).is_ok() => Lookup::PassedOver,
                (None, None) => Lookup::Missing,
            };
        }
        Lookup::Missing
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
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
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}
