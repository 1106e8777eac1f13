//! The list of one side's files, before any is read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::blobs::SharedServer;
use super::listing::{ListingSlice, listing, records};
use super::paths::{as_path, as_text};
use super::{Repository, Revision};
use crate::error::{Context, Error, Result};
use crate::model::SourceFile;

#[derive(Debug, Clone, Default)]
pub struct Tree {
    /// What the user calls this side.
    pub label: String,
    /// What stands before each path in output.
    pub(super) prefix: Arc<str>,
    pub(super) repository: Option<Repository>,
    pub(super) commit: Option<String>,
    /// In the order of their paths.
    pub(super) entries: Arc<Vec<Entry>>,
    /// It has no entries, and git is asked for each path.
    pub(super) is_unlisted: bool,
    /// It is one of many commits that are read in turn.
    pub(super) cache: Option<Arc<FileCache>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub path: ListingSlice,
    pub kind: EntryKind,
    pub content: Storage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum EntryKind {
    File,
    Symlink,
    Submodule,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Storage {
    Blob(ListingSlice),
    Disk(Arc<Path>),
}

impl Entry {
    pub fn from_git(listing: &Arc<String>, mode: &str, id: &str, path: &str) -> Self {
        let kind = match mode {
            "120000" => EntryKind::Symlink,
            "160000" => EntryKind::Submodule,
            _ => EntryKind::File,
        };
        Self { path: ListingSlice::of(listing, path), kind, content: Storage::Blob(ListingSlice::of(listing, id)) }
    }

    pub fn blob(&self) -> Option<&str> {
        match &self.content {
            Storage::Blob(id) => Some(id),
            Storage::Disk(_) => None,
        }
    }

    /// `None` if nothing that holds text is there.
    pub fn on_disk(path: &str, place: PathBuf) -> Result<Option<Self>> {
        let kind = match place.symlink_metadata() {
            Ok(metadata) if metadata.is_symlink() => EntryKind::Symlink,
            Ok(metadata) if metadata.is_file() => EntryKind::File,
            Ok(_) if place.join(".git").exists() => EntryKind::Submodule,
            Ok(_) => return Ok(None),
            Err(error) if matches!(error.kind(), std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            Err(error) => return Err(error).context(place.display()),
        };
        Ok(Some(Self { path: path.into(), kind, content: Storage::Disk(place.into()) }))
    }
}

fn differences(repository: &Repository, from: &str, to: &str) -> Result<Arc<String>> {
    listing(repository, &["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to, ":/"])
}

impl Tree {
    pub fn commit(repository: &Repository, revision: &Revision) -> Result<Self> {
        let listing = listing(repository, &["ls-tree", "-r", "-z", "--full-tree", &revision.id])?;
        let entries =
            records(&listing).map(|([mode, _, id], path)| Entry::from_git(&listing, mode, id, path)).collect();
        Ok(Self::of(repository, &revision.name, Some(revision.id.clone()), entries))
    }

    /// One of many commits of which few files are read, where a listing of each would cost more than the reading.
    pub(super) fn unlisted(repository: &Repository, id: &str) -> Self {
        Self { is_unlisted: true, ..Self::of(repository, id, Some(id.to_owned()), Vec::new()) }
    }

    /// What git would call the file at `path` of an unlisted commit, if there is one.
    pub(super) fn unlisted_entry(&self, path: &str) -> Option<Entry> {
        // Git takes one name a line.
        if !self.is_unlisted || path.contains(['\n', '\r', '\0']) {
            return None;
        }
        let name = format!("{}:{path}", self.commit.as_ref()?);
        Some(Entry { path: path.into(), kind: EntryKind::File, content: Storage::Blob(name.as_str().into()) })
    }

    /// Another commit, from its differences to this one, which costs far less than listing it.
    pub fn related_commit(&self, repository: &Repository, revision: &Revision) -> Result<Self> {
        let Some(own) = &self.commit else { return Self::commit(repository, revision) };
        Ok(self.after(&differences(repository, own, &revision.id)?, repository, revision))
    }

    /// A commit and a related one, for which git works at the same time.
    pub fn two_commits(repository: &Repository, first: &Revision, second: &Revision) -> Result<(Self, Self)> {
        let (tree, differences) =
            rayon::join(|| Self::commit(repository, first), || differences(repository, &first.id, &second.id));
        let tree = tree?;
        let related = tree.after(&differences?, repository, second);
        Ok((tree, related))
    }

    fn after(&self, differences: &Arc<String>, repository: &Repository, revision: &Revision) -> Self {
        let mut items = differences.split('\0');
        let mut changed = BTreeMap::new();
        while let (Some(header), Some(path)) = (items.next(), items.next()) {
            if let [_, mode, _, id, status] = header.split(' ').collect::<Vec<_>>()[..] {
                changed.insert(path, (status != "D").then(|| Entry::from_git(differences, mode, id, path)));
            }
        }
        self.with_changes(changed, repository, revision)
    }

    /// `changed` has each path's new entry, or none if it goes.
    pub(super) fn with_changes(
        &self,
        changed: BTreeMap<&str, Option<Entry>>,
        repository: &Repository,
        revision: &Revision,
    ) -> Self {
        let (mut entries, mut rest) = (Vec::with_capacity(self.entries.len() + changed.len()), &self.entries[..]);
        for (path, entry) in changed {
            let (before, after) = rest.split_at(rest.partition_point(|known| &*known.path < path));
            entries.extend(before.iter().cloned().chain(entry));
            rest = &after[usize::from(after.first().is_some_and(|known| &*known.path == path))..];
        }
        entries.extend_from_slice(rest);
        Self { cache: self.cache.clone(), ..Self::of(repository, &revision.name, Some(revision.id.clone()), entries) }
    }

    /// The same, which keeps the files that are read from it for the related commits.
    pub fn sharing_files(&self) -> Self {
        Self { cache: Some(self.cache.clone().unwrap_or_default()), ..self.clone() }
    }

    /// Whether its related commits would be given this very file.
    pub fn shares(&self, file: &Arc<SourceFile>) -> bool {
        let shared = || self.cache.as_ref()?.get(self.entry(&file.path)?);
        shared().is_some_and(|shared| Arc::ptr_eq(&shared, file))
    }

    /// The index's entries, each with its tag from `ls-files -v`.
    fn index(repository: &Repository) -> Result<(Vec<Entry>, Vec<char>)> {
        if !repository.has_working_tree {
            return Err(Error::new("this repository has no working tree").help("name a commit, such as HEAD"));
        }
        let listing = listing(repository, &["ls-files", "--stage", "-v", "-z", "--full-name", ":/"])?;
        let entry = |([tag, mode, id], path): ([&str; 3], &str)| {
            (Entry::from_git(&listing, mode, id, path), tag.chars().next().unwrap_or_default())
        };
        Ok(records(&listing).map(entry).unzip())
    }

    /// What `git commit` would record now.
    pub fn staged(repository: &Repository) -> Result<Self> {
        let (mut entries, tags) = Self::index(repository)?;
        if let Some(conflict) = tags.iter().position(|tag| *tag == 'M') {
            return Err(Error::new(format!("{} has a conflict; resolve and stage it first", &*entries[conflict].path)));
        }
        // `git add -N` leaves an empty stand-in, which no commit would have.
        let intended = listing(repository, &["diff-files", "--diff-filter=A", "--name-only", "--no-relative", "-z"])?;
        let intended: BTreeSet<&str> = intended.split('\0').collect();
        entries.retain(|entry| !intended.contains(&*entry.path));
        Ok(Self::of(repository, "the staged files", None, entries))
    }

    /// Tracked files as they are on disk, and untracked ones that are not ignored.
    /// Unmodified files are read from git, so a sparse checkout loses nothing.
    pub fn working(repository: &Repository) -> Result<Self> {
        let arguments = ["ls-files", "--modified", "--others", "--exclude-standard", "-z", "--full-name", ":/"];
        let (index, dirty) = rayon::join(|| Self::index(repository), || repository.run(&arguments));
        let ((mut entries, tags), dirty) = (index?, dirty?);
        let mut dirty: BTreeMap<String, PathBuf> = dirty
            .split(|byte| *byte == 0)
            .filter(|name| !name.is_empty())
            .map(|name| (as_text(name), as_path(name)))
            .collect();
        // Git does not look at a file that is marked assume-unchanged.
        let assumed = entries.iter().zip(tags).filter(|(_, tag)| *tag == 'h');
        dirty.extend(assumed.map(|(entry, _)| (entry.path.to_string(), PathBuf::from(&*entry.path))));
        entries.retain(|entry| !dirty.contains_key(&*entry.path));
        for (path, place) in dirty.iter().filter(|(path, _)| !behind_symlink(&repository.root, path)) {
            entries.extend(Entry::on_disk(path.trim_end_matches('/'), repository.root.join(place))?);
        }
        Ok(Self::of(repository, "the working tree", None, entries))
    }

    fn of(repository: &Repository, label: &str, commit: Option<String>, mut entries: Vec<Entry>) -> Self {
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries.dedup_by(|a, b| a.path == b.path);
        let (label, repository) = (label.to_owned(), Some(repository.clone()));
        Self { label, repository, commit, entries: entries.into(), ..Self::default() }
    }

    /// The repository and the id, if the side is a commit.
    pub fn origin(&self) -> Option<(&Repository, &str)> {
        self.repository.as_ref().zip(self.commit.as_deref())
    }

    /// The folder that paths in its configuration start from.
    pub fn root(&self) -> &Path {
        match &self.repository {
            Some(repository) => &repository.root,
            None if self.prefix.is_empty() => Path::new("."),
            None => Path::new(&*self.prefix),
        }
    }

    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.entries.iter().map(|entry| &*entry.path)
    }

    pub(super) fn entry(&self, path: &str) -> Option<&Entry> {
        self.entries.binary_search_by(|entry| (*entry.path).cmp(path)).ok().map(|index| &self.entries[index])
    }

    pub fn has(&self, path: &str) -> bool {
        self.entry(path).is_some()
    }

    /// Those of these new paths that git would not show.
    pub fn ignored(&self, paths: &[&str]) -> Result<Vec<String>> {
        match &self.repository {
            Some(repository) if repository.has_working_tree && !paths.is_empty() => repository.ignored(paths),
            _ => Ok(Vec::new()),
        }
    }

    /// A side without files.
    pub fn emptied(&self, label: &str) -> Self {
        Self { label: label.to_owned(), ..self.only([]) }
    }

    /// The same side, with these paths only.
    pub fn only<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut entries: Vec<Entry> = paths.into_iter().filter_map(|path| self.entry(path)).cloned().collect();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Self { entries: entries.into(), ..self.clone() }
    }

    /// The paths that may differ between two sides.
    pub fn changed_paths<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        let (mut ours, mut theirs) = (self.entries.iter().peekable(), other.entries.iter().peekable());
        let mut changed = Vec::new();
        while let Some(path) = ours.peek().into_iter().chain(theirs.peek()).map(|entry| &*entry.path).min() {
            if ours.next_if(|entry| &*entry.path == path) != theirs.next_if(|entry| &*entry.path == path) {
                changed.push(path);
            }
        }
        changed
    }

    /// Whether the path is a symlink or a submodule, which may change where references lead.
    pub fn redirects(&self, path: &str) -> bool {
        self.entry(path).is_some_and(|entry| entry.kind != EntryKind::File)
    }
}

/// Whether a folder on the way to `path` is a symlink, which could lead out of the tree.
pub fn behind_symlink(root: &Path, path: &str) -> bool {
    path.match_indices('/').any(|(end, _)| root.join(&path[..end]).is_symlink())
}

/// The files that the commits of one walk have in common, so that git is asked for each once.
#[derive(Debug, Default)]
pub(super) struct FileCache {
    files: RwLock<FxHashMap<Entry, Arc<SourceFile>>>,
    pub server: SharedServer,
}

impl FileCache {
    pub fn get(&self, entry: &Entry) -> Option<Arc<SourceFile>> {
        self.files.read().unwrap_or_else(PoisonError::into_inner).get(entry).cloned()
    }

    /// Gives the file that all will share: another thread may have been first.
    pub fn add(&self, entry: Entry, file: Arc<SourceFile>) -> Arc<SourceFile> {
        Arc::clone(self.files.write().unwrap_or_else(PoisonError::into_inner).entry(entry).or_insert(file))
    }

    pub fn forget(&self, entry: &Entry) {
        self.files.write().unwrap_or_else(PoisonError::into_inner).remove(entry);
    }
}
