//! Reads past commits, at a cost that follows their edits and not the size of the tree.

use std::sync::Arc;

use super::listing::{ListingSlice, listing};
use super::load::add_linked_files;
use super::store::{SharedServer, Store};
use super::tree::{Entry, EntryKind};
use super::{Files, Interest, Repository, Revision, Tree};
use crate::error::{Error, Result};
use crate::model::Flaw;

#[derive(Debug)]
pub struct Commit {
    pub id: String,
    /// `YYYY-MM-DD`.
    pub date: String,
    /// The first, of a merge.
    parent: Option<String>,
    /// A merge has only those that no parent brought.
    pub edits: Vec<CommitEdit>,
}

/// What a commit did to one file.
#[derive(Debug, Clone)]
pub struct CommitEdit {
    pub path: ListingSlice,
    before: Option<Entry>,
    after: Option<Entry>,
}

#[derive(Clone, Copy)]
pub enum Moment {
    Before,
    After,
}

impl Commit {
    /// Whether it edits the same files as `earlier`, from where that left them.
    pub fn continues(&self, earlier: &Self) -> bool {
        self.edits.iter().map(|edit| &edit.before).eq(earlier.edits.iter().map(|edit| &edit.after))
    }

    /// The same commit, with the edits to these paths only.
    pub fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let edits = self.edits.iter().filter(|edit| is_wanted(&edit.path)).cloned().collect();
        Self { id: self.id.clone(), date: self.date.clone(), parent: self.parent.clone(), edits }
    }

    fn id_at(&self, moment: Moment) -> Option<&str> {
        match moment {
            Moment::Before => self.parent.as_deref(),
            Moment::After => Some(&self.id),
        }
    }

    fn entries(&self, moment: Moment) -> impl Iterator<Item = &Entry> {
        let entries = self.edits.iter().filter_map(move |edit| match moment {
            Moment::Before => edit.before.as_ref(),
            Moment::After => edit.after.as_ref(),
        });
        entries.filter(|entry| entry.kind != EntryKind::Submodule)
    }
}

impl CommitEdit {
    /// `record` is `:MODE MODE ID ID STATUS`, with another colon, mode and id for each further parent.
    fn parse(log: &Arc<String>, record: &str, path: &str) -> Self {
        let words: Vec<&str> = record.trim_start_matches(':').split(' ').collect();
        let (modes, ids) = words.split_at(words.len() / 2);
        let mut entries =
            modes.iter().zip(ids).map(|(mode, id)| (*mode != "000000").then(|| Entry::from_git(log, mode, id, path)));
        Self {
            path: ListingSlice::of(log, path),
            before: entries.next().flatten(),
            after: entries.next_back().flatten(),
        }
    }

    pub fn deletes(&self) -> bool {
        self.after.is_none()
    }
}

/// Reads past commits through one git process.
pub struct CommitReader<'r> {
    repository: &'r Repository,
    server: SharedServer,
}

impl<'r> CommitReader<'r> {
    pub fn of(repository: &'r Repository) -> Self {
        Self { repository, server: SharedServer::default() }
    }

    /// `head` and all that leads to it, by date, and each after its parents.
    pub fn commits(&self, head: &Revision) -> Result<Vec<Commit>> {
        let order = ["log", "--date-order", "--reverse", "--root", "--no-show-signature", "--encoding=UTF-8"];
        let form = ["-c", "--raw", "--no-abbrev", "--no-renames", "--no-relative", "-z", "--format=%H %cs %P"];
        let log = listing(self.repository, &[&order[..], &form, &[&head.id, "--"]].concat())?;
        let mut commits: Vec<Commit> = Vec::new();
        let mut items = log.split('\0');
        while let Some(item) = items.next().map(str::trim) {
            let mut words = item.split(' ').map(str::to_owned);
            if item.starts_with(':')
                && let (Some(commit), Some(path)) = (commits.last_mut(), items.next())
            {
                commit.edits.push(CommitEdit::parse(&log, item, path));
            } else if let (Some(id), Some(date)) = (words.next(), words.next()) {
                commits.push(Commit { id, date, parent: words.next(), edits: Vec::new() });
            }
        }
        Ok(commits)
    }

    /// In a partial clone, gets in one request what `files` will read.
    pub fn prefetch(&self, commits: &[Commit], moment: Moment) -> Result<()> {
        let blobs = commits.iter().flat_map(|commit| commit.entries(moment)).filter_map(Entry::blob);
        let ids: Vec<&str> = commits.iter().filter_map(|commit| commit.id_at(moment)).collect();
        self.repository.prefetch(&ids, &blobs.collect::<Vec<_>>())
    }

    /// The edited files that are of interest. Any other file of that moment is read when it is asked for.
    pub fn files(&self, commit: &Commit, moment: Moment, interest: &impl Interest) -> Result<Files> {
        let Some(id) = commit.id_at(moment) else { return Ok(Files::default()) };
        let (tree, store) = (Tree::unlisted(self.repository, id), Arc::new(Store::served_by(&self.server)));
        let mut files = Files::of(&tree, &store);
        for entry in commit.entries(moment) {
            let file = store.get(&tree, entry);
            if file.flaw == Some(Flaw::Absent) {
                return Err(Error::new(format!("{} in {id}: {}", file.path, Flaw::Absent)));
            } else if entry.kind == EntryKind::Symlink {
                files.symlinks.insert(file.path.clone(), file.text.clone());
            } else if interest.in_file(file) {
                files.insert(Arc::clone(file));
            }
        }
        add_linked_files(std::slice::from_mut(&mut files), interest);
        Ok(files)
    }
}
