//! Finding the file that a protobuf `import` names, without being told the compiler's include paths.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Resolver;
use crate::source::{Files, file_name, folder_of, join, shared_prefix};
use crate::syntax::document::Doc;

/// The protobuf files of one side. Each is known by its position among them.
pub struct Imports<'a> {
    files: &'a Files,
    /// For each of buf's configurations, the folders that it resolves imports from.
    workspaces: Vec<Vec<String>>,
    paths: Vec<&'a str>,
    by_path: FxHashMap<&'a str, usize>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Imports<'a> {
    pub fn new(resolver: &Resolver<'a>, paths: Vec<&'a str>) -> Self {
        let (workspaces, by_path, by_name) = Default::default();
        let mut imports = Self { files: resolver.files, workspaces, paths, by_path, by_name };
        for (index, path) in imports.paths.iter().enumerate() {
            imports.by_path.insert(path, index);
            imports.by_name.entry(file_name(path)).or_default().push(index);
        }
        if !imports.paths.is_empty() {
            let configs = resolver.files.iter().filter(|file| Self::is_buf_config(&file.path));
            let configs = configs.flat_map(|file| resolver.library.documents(file).unwrap_or_default());
            imports.workspaces = configs.map(buf_roots).collect();
        }
        imports
    }

    pub fn is_buf_config(path: &str) -> bool {
        matches!(file_name(path), "buf.yaml" | "buf.work.yaml")
    }

    pub fn position(&self, path: &str) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    /// The file that the one at `from` means by `import`.
    pub fn find(&self, from: &str, import: &str) -> Option<usize> {
        // Only a symlink could lead to a file of another name. This spares the search for each well-known type.
        if !self.files.has_symlinks() && !self.by_name.contains_key(import.rsplit(['/', '\\']).next()?) {
            return None;
        }
        // A configuration says nothing about the files outside its modules.
        let own = self.workspaces.iter().filter(|roots| roots.iter().any(|root| is_below(from, root))).flatten();
        self.nearest(from, own.filter_map(|root| self.below(root, import)))
            .or_else(|| self.in_folder_above(from, import))
            .or_else(|| self.with_tail(from, import))
            .or_else(|| self.tail_of(from, import))
    }

    fn below(&self, folder: &str, import: &str) -> Option<usize> {
        self.position(&self.files.real_path(folder, import).ok()?)
    }

    fn in_folder_above(&self, from: &str, import: &str) -> Option<usize> {
        let folders = from.rmatch_indices('/').map(|(end, _)| &from[..end]).chain([""]);
        folders.filter_map(|folder| self.below(folder, import)).find(|file| self.paths[*file] != from)
    }

    /// The nearest file whose path ends in the import. Of two, one that another module offers under that name wins.
    fn with_tail(&self, from: &str, import: &str) -> Option<usize> {
        let rank = |file: &usize| {
            let path = self.paths[*file];
            let folder = &path[..path.len() - import.len() - 1];
            let is_offered = self.workspaces.iter().flatten().any(|root| root == folder);
            (shared_prefix(path, from), is_offered, Reverse(path.len()))
        };
        self.namesakes(import).filter(|file| has_tail(self.paths[*file], import)).max_by_key(rank)
    }

    /// The repository may start below the root that its imports are written from.
    fn tail_of(&self, from: &str, import: &str) -> Option<usize> {
        let tails = self.namesakes(import).filter(|file| has_tail(import, self.paths[*file]));
        tails.filter(|file| self.paths[*file] != from).max_by_key(|file| self.paths[*file].len())
    }

    fn namesakes(&self, import: &str) -> impl Iterator<Item = usize> {
        self.by_name.get(file_name(import)).into_iter().flatten().copied()
    }

    fn nearest(&self, from: &str, files: impl Iterator<Item = usize>) -> Option<usize> {
        files.max_by_key(|file| (shared_prefix(self.paths[*file], from), Reverse(self.paths[*file].len())))
    }
}

fn is_below(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

fn has_tail(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|rest| rest.ends_with('/'))
}

/// The folders that a `buf.yaml` or `buf.work.yaml` resolves imports from.
fn buf_roots(config: Doc<'_>) -> Vec<String> {
    let lists =
        [config.get("modules"), config.get("directories"), config.get("build").and_then(|build| build.get("roots"))];
    let items = lists.into_iter().flatten().flat_map(Doc::items);
    let named: Vec<&str> = items.filter_map(|item| item.text_of("path").or(item.text())).collect();
    let folders = if named.is_empty() { vec!["."] } else { named };
    folders.into_iter().filter_map(|folder| join(folder_of(&config.file.path), folder)).collect()
}
