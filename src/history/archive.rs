//! The commits that edit contracts, and the contracts that each of them edits.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::config::{Config, Patterns, Selection};
use crate::contract::{Authority, Layout};
use crate::error::Result;
use crate::events::Inventory;
use crate::index::Formats;
use crate::resolve::FileGraph;
use crate::source::{Commit, CommitReader, Files, Interest, Moment, Repository};
use crate::syntax::Library;

pub struct Archive<'a> {
    past: CommitReader<'a>,
    config: &'a Config,
    formats: Formats,
    defining: DefiningFiles,
}

impl<'a> Archive<'a> {
    /// Every commit is read under today's configuration.
    pub fn new(repository: &'a Repository, config: &'a Config, today: &Inventory) -> Self {
        let formats = Formats::new(config.reading());
        Self { past: CommitReader::of(repository), config, formats, defining: defining_files(today) }
    }

    /// Oldest first, each with only its edits to files that hold contracts or once did.
    pub fn commits_to_contracts(&mut self, all: &[Commit]) -> Result<Vec<Commit>> {
        let (anywhere, included) = (self.selection(Patterns::default()), self.config.reading().selection.clone());
        let has_source =
            |path: &str| self.formats.in_path(path) && (anywhere.holds_events(path) || included.holds_events(path));
        let commits = Commit::editing(all, |path| self.defining.contains_key(path) || has_source(path));
        self.find_former_files(&commits)?;
        let commits = Commit::editing(&commits, |path| self.defining.contains_key(path));
        self.past.prefetch(&commits, Moment::After)?;
        Ok(commits)
    }

    /// An event may have come from any file that was deleted, or was edited together with one that defines some.
    fn find_former_files(&mut self, commits: &[Commit]) -> Result<()> {
        let mut unexamined: Vec<&Commit> = commits.iter().collect();
        loop {
            let may_move_events = |commit: &mut &Commit| {
                commit.edits.iter().any(|edit| edit.deletes() || self.defining.contains_key(&*edit.path))
            };
            let suspects = unexamined.extract_if(.., may_move_events);
            let others = Commit::editing(suspects, |path| !self.defining.contains_key(path));
            if others.is_empty() {
                return Ok(());
            }
            self.past.prefetch(&others, Moment::Before)?;
            let before = |commit| Ok(defining_files(&self.read(commit, Moment::Before)?));
            let found: Vec<DefiningFiles> = others.par_iter().map(before).collect::<Result<_>>()?;
            for (path, documents) in found.into_iter().flatten() {
                self.defining.entry(path).or_default().extend(documents);
            }
        }
    }

    /// The contracts in the files that the commit edits.
    pub fn read(&self, commit: &Commit, moment: Moment) -> Result<Inventory> {
        let mut files = self.past.files(commit, moment, &self.formats)?;
        let documents = commit.edits.iter().filter_map(|edit| self.defining.get(&*edit.path)).flatten();
        documents.for_each(|path| files.keep(path));
        let selection = self.selection_of(&files)?;
        Ok(self.formats.read_some(&files, &Library::default(), &selection, |_| true))
    }

    /// Today's `include` is left aside, since it need not name the folder that the contracts came from.
    fn selection(&self, include: Patterns) -> Selection {
        Selection { include, exclude: self.config.exclude.clone(), ..Selection::default() }
    }

    /// Also takes those of the files that are in a folder such as `vendor`, which counts only if a pattern names it.
    fn selection_of(&self, files: &Files) -> Result<Selection> {
        let anywhere = self.selection(Patterns::default());
        let left_out = |path: &str| {
            let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
            folders.find(|folder| !anywhere.holds_events(folder)).map(|folder| format!("./{}", globset::escape(folder)))
        };
        let folders: BTreeSet<String> = files.iter().filter_map(|file| left_out(&file.path)).collect();
        if folders.is_empty() {
            return Ok(anywhere);
        }
        Ok(self.selection(Patterns::new(folders.into_iter().chain(["**".to_owned()]))?))
    }
}

/// The files in which events are named and numbered, each with the documents that it must be read through: a message
/// of AsyncAPI says little on its own.
type DefiningFiles = FxHashMap<String, BTreeSet<String>>;

fn defining_files(inventory: &Inventory) -> DefiningFiles {
    let graph = FileGraph::to_users(&inventory.dependencies);
    let all_users = |path: &str| BTreeSet::from_iter(graph.reach(graph.next(path)).into_iter().map(str::to_owned));
    let mut files = DefiningFiles::default();
    let written = inventory.contracts.iter().filter(|contract| contract.authority != Authority::Code);
    for contract in written.chain(&inventory.documentation) {
        let named_in = [contract.path(), &contract.version_at().file.path];
        for path in named_in.into_iter().chain(contract.at.file.link_target.as_deref()) {
            let is_in_document = contract.format.layout == Layout::Documents;
            let documents = || if is_in_document { all_users(path) } else { BTreeSet::new() };
            files.entry(path.to_owned()).or_insert_with(documents);
        }
    }
    for document in files.values().flatten().cloned().collect::<BTreeSet<_>>() {
        files.entry(document).or_insert_with_key(|path| all_users(path));
    }
    files
}
