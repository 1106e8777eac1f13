//! Reads past commits, at a cost that follows their edits and not the size of the tree.

use std::sync::Arc;

use jiff::civil::Date;

use super::blobs::SharedServer;
use super::listing::{ListingSlice, as_listing};
use super::load::add_linked_files;
use super::store::Store;
use super::tree::{Entry, EntryKind};
use super::{Files, Interest, Repository, Revision, Tree};
use crate::error::{Error, Result};
use crate::model::Flaw;

const FIRST_PARENTS: [&str; 2] = ["--first-parent", "-m"];

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: String,
    /// `YYYY-MM-DD`.
    pub date: String,
    pub subject: String,
    /// The first, of a merge. `None` also where a shallow clone ends.
    pub parent: Option<String>,
    pub edits: Vec<CommitEdit>,
}

/// The first parents that lead to a commit, as far back as all the limits allow.
pub struct Mainline {
    pub tip: Revision,
    /// What this commit reaches is left out.
    pub after: Option<Revision>,
    pub since: Option<Date>,
    pub most: Option<u32>,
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
        let [id, date, subject] = [&self.id, &self.date, &self.subject].map(String::clone);
        Self { id, date, subject, parent: self.parent.clone(), edits }
    }

    /// Those that edit any of these paths, each with those edits only.
    pub fn editing<'c>(commits: impl IntoIterator<Item = &'c Self>, is_wanted: impl Fn(&str) -> bool) -> Vec<Self> {
        commits.into_iter().map(|commit| commit.only(&is_wanted)).filter(|commit| !commit.edits.is_empty()).collect()
    }

    /// Frees the files that it replaced, once `after`, its second side, is all that is needed.
    pub fn forget_replaced(&self, after: &Tree) {
        let Some(cache) = &after.cache else { return };
        self.entries(Moment::Before).for_each(|entry| cache.forget(entry));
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
        let (before, after) = (entries.next().flatten(), entries.next_back().flatten());
        Self { path: ListingSlice::of(log, path), before, after }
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

    /// `head` and all that leads to it, by date, and each after its parents. A merge has only the edits that no parent
    /// brought.
    pub fn commits(&self, head: &Revision) -> Result<Vec<Commit>> {
        self.log(&["--date-order", "-c"], &[&head.id])
    }

    /// Oldest first. A merge has all that it brings to its first parent.
    pub fn mainline(&self, line: &Mainline) -> Result<Vec<Commit>> {
        let since = line.since.map(|date| format!("--since={date}T00:00:00Z"));
        let limits = Vec::from_iter(since.into_iter().chain(line.most.map(|most| format!("--max-count={most}"))));
        let options = Vec::from_iter(FIRST_PARENTS.into_iter().chain(limits.iter().map(String::as_str)));
        let left_out = line.after.as_ref().map(|after| format!("^{}", after.id));
        self.log(&options, &Vec::from_iter([line.tip.id.as_str()].into_iter().chain(left_out.as_deref())))
    }

    /// The last of `start` and its first parents that edits one of the paths, with all its edits.
    pub fn last_edit<'p>(&self, start: &str, paths: impl Iterator<Item = &'p str>) -> Result<Option<Commit>> {
        // Git takes one path a line.
        let paths = paths.filter(|path| !path.contains(['\n', '\r'])).map(|path| format!(":(top,literal){path}"));
        let input = Vec::from_iter([start.to_owned(), "--".to_owned()].into_iter().chain(paths));
        let options = [&FIRST_PARENTS[..], &["--max-count=1", "--full-diff"]].concat();
        Ok(self.log(&options, &Vec::from_iter(input.iter().map(String::as_str)))?.pop())
    }

    /// Whether the commit has a parent that this clone lacks.
    pub fn is_cut_off(&self, commit: &Commit) -> Result<bool> {
        Ok(commit.parent.is_none() && self.repository.shallow && !self.repository.named_parents(&commit.id)?.is_empty())
    }

    /// `input` has the revisions, and after a `--` the paths.
    fn log(&self, options: &[&str], input: &[&str]) -> Result<Vec<Commit>> {
        // The user's configuration could give `-m` another form, and hide or follow files.
        let command = ["-c", "log.diffMerges=separate", "-c", "log.follow=false", "log", "--ignore-submodules=none"];
        let order = ["--reverse", "--root", "--no-show-signature", "--encoding=UTF-8", "--stdin"];
        let form = ["--raw", "--no-abbrev", "--no-renames", "--no-relative", "-z", "--format=%H%x00%cs%x00%P%x00%s"];
        let log = as_listing(self.repository.run_with(&[&command[..], &order, &form, options].concat(), input)?);
        let mut commits: Vec<Commit> = Vec::new();
        let mut items = log.split('\0');
        while let Some(item) = items.by_ref().map(str::trim).find(|item| !item.is_empty()) {
            let mut next = || items.next().unwrap_or_default();
            match commits.last_mut().filter(|_| item.starts_with(':')) {
                Some(commit) => commit.edits.push(CommitEdit::parse(&log, item, next())),
                None => commits.push(Commit {
                    id: item.to_owned(),
                    date: next().to_owned(),
                    parent: next().split_whitespace().next().map(str::to_owned),
                    subject: next().to_owned(),
                    edits: Vec::new(),
                }),
            }
        }
        Ok(commits)
    }

    /// Both sides of a commit. Given `earlier`, the second side of the commit before, git is asked for nothing, and what
    /// was read from that is not read again.
    pub fn sides(&self, commit: &Commit, earlier: Option<Tree>) -> Result<[Tree; 2]> {
        let (repository, own) = (self.repository, Revision::by_id(&commit.id));
        let before = match (earlier, &commit.parent) {
            (Some(earlier), parent) if earlier.commit == *parent => earlier,
            (_, Some(parent)) => Tree::commit(repository, &Revision::by_id(parent))?.sharing_files(),
            (_, None) => Tree::commit(repository, &own)?.emptied("no commit").sharing_files(),
        };
        let changes = commit.edits.iter().map(|edit| (&*edit.path, edit.after.clone())).collect();
        let after = before.with_changes(changes, repository, &own);
        Ok([before, after])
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
