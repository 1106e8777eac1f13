//! The commits that edit contracts, and the contracts that each of them edits.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::homes::OwningDocuments;

use crate::config::{Config, Patterns, Selection};
use crate::error::{Error, Result};
use crate::events::Inventory;
use crate::index::Formats;
use crate::source::{Commit, CommitReader, Files, Interest, Moment, Repository};
use crate::syntax::Library;

pub struct Archive<'a> {
    past: CommitReader<'a>,
    config: &'a Config,
    formats: Formats,
    homes: OwningDocuments,
}

impl<'a> Archive<'a> {
    /// Every commit is read under today's configuration.
    pub fn new(repository: &'a Repository, config: &'a Config, today: &Inventory) -> Self {
        Self {
            past: CommitReader::of(repository),
            config,
            formats: Formats::new(config.reading()),
            homes: OwningDocuments::of(today),
        }
    }

    /// Oldest first, each with only its edits to files that hold contracts or once did.
    pub fn commits_to_contracts(&mut self, all: &[Commit]) -> Result<Vec<Commit>> {
        let (anywhere, included) = (self.selection(Patterns::default()), self.config.reading().selection.clone());
        let has_source =
            |path: &str| self.formats.in_path(path) && (anywhere.holds_events(path) || included.holds_events(path));
        let mut commits = self.with_edits(all, has_source);
        self.find_former_homes(&commits)?;
        commits = self.with_edits(&commits, |_| false);
        self.past.prefetch(&commits, Moment::After)?;
        Ok(commits)
    }

    fn with_edits(&self, commits: &[Commit], also: impl Fn(&str) -> bool) -> Vec<Commit> {
        let narrowed = commits.iter().map(|commit| commit.only(|path| self.homes.has(path) || also(path)));
        narrowed.filter(|commit| !commit.edits.is_empty()).collect()
    }

    /// An event may have come from any file that was deleted, or was edited together with a home.
    fn find_former_homes(&mut self, commits: &[Commit]) -> Result<()> {
        let mut unexamined: Vec<&Commit> = commits.iter().collect();
        loop {
            let may_move_events =
                |commit: &mut &Commit| commit.edits.iter().any(|edit| edit.deletes() || self.homes.has(&edit.path));
            let suspects = unexamined.extract_if(.., may_move_events);
            let others = suspects.map(|commit| commit.only(|path| !self.homes.has(path)));
            let others: Vec<Commit> = others.filter(|commit| !commit.edits.is_empty()).collect();
            if others.is_empty() {
                return Ok(());
            }
            self.past.prefetch(&others, Moment::Before)?;
            let homes_before = |commit| Ok(OwningDocuments::of(&self.read(commit, Moment::Before)?));
            let found: Vec<OwningDocuments> = others.par_iter().map(homes_before).collect::<Result<_>>()?;
            found.into_iter().for_each(|homes| self.homes.add(homes));
        }
    }

    /// The contracts in the files that the commit edits.
    pub fn read(&self, commit: &Commit, moment: Moment) -> Result<Inventory> {
        let mut files = self.past.files(commit, moment, &self.formats)?;
        commit.edits.iter().flat_map(|edit| self.homes.documents_of(&edit.path)).for_each(|path| files.keep(path));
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
        let patterns = Vec::from_iter(folders.into_iter().chain(["**".to_owned()]));
        Ok(self.selection(Patterns::try_from(patterns).map_err(Error::new)?))
    }
}
