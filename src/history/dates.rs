//! The commit that brought each version of each event. Of each commit, only the edited files that have ever held
//! contracts are read.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::archive::Archive;
use super::code;
use super::sightings::{self, Sighting};
use crate::error::Result;
use crate::events::{Arrival, History, renames};
use crate::model::Version;
use crate::snapshot::Snapshot;
use crate::source::{Commit, CommitReader, Moment, Repository, short_id};

/// So many commits are read side by side, which bounds the memory.
const BATCH: usize = 64;

impl Snapshot {
    /// In the commits that lead to `revision`. A shallow clone has none, since it cannot tell what came first.
    pub fn history(&self, repository: &Repository, revision: Option<&str>) -> Result<History> {
        if repository.shallow {
            return Ok(History::new());
        }
        let Some(head) = repository.find(revision.unwrap_or("HEAD"))? else { return Ok(History::new()) };
        let mut archive = Archive::new(repository, &self.settings.head, &self.inventory);
        let past = CommitReader::of(repository);
        let all = past.commits(&head)?;
        let positions: FxHashMap<&str, usize> = all.iter().map(|commit| commit.id.as_str()).zip(0..).collect();
        let mut firsts = FirstCommits::default();
        for seen in code::sightings(&past, &all, &self.inventory)? {
            firsts.saw(seen.event.name.clone(), seen.version, positions[seen.commit.id.as_str()]);
        }
        let commits = archive.commits_to_contracts(&all)?;
        for batch in commits.chunks(BATCH) {
            for (commit, sightings) in batch.iter().zip(sightings::in_commits(&archive, batch)?) {
                let Some(sightings) = sightings else { continue };
                if firsts.may_be_a_rename(commit, &sightings) {
                    firsts.follow_renames(&archive, commit)?;
                }
                firsts.note(positions[commit.id.as_str()], commit, sightings);
            }
        }
        Ok(firsts.into_history(&all))
    }
}

/// What the commits so far have shown.
#[derive(Default)]
struct FirstCommits {
    /// For each name and version, the position of the first commit that had it.
    by_name: FxHashMap<String, BTreeMap<Version, usize>>,
    /// By path, the names that are not declared. Only such a name can change while its event stays.
    undeclared: FxHashMap<String, Vec<String>>,
}

impl FirstCommits {
    /// Whether one name goes and another comes, which is worth reading both sides of the commit.
    fn may_be_a_rename(&self, commit: &Commit, sightings: &[Sighting]) -> bool {
        let is_known =
            |seen: &Sighting| self.by_name.get(&seen.name).is_some_and(|known| known.contains_key(&seen.version));
        let names: FxHashSet<&String> = sightings.iter().map(|seen| &seen.name).collect();
        let mut before = commit.edits.iter().filter_map(|edit| self.undeclared.get(&*edit.path)).flatten();
        before.any(|name| !names.contains(name)) && !sightings.iter().all(is_known)
    }

    fn follow_renames(&mut self, archive: &Archive<'_>, commit: &Commit) -> Result<()> {
        let (before, after) = (archive.read(commit, Moment::Before)?, archive.read(commit, Moment::After)?);
        for (from, to) in renames(&before, &after) {
            for (version, position) in self.by_name.get(from).cloned().unwrap_or_default() {
                self.saw(to.to_owned(), version, position);
            }
        }
        Ok(())
    }

    fn note(&mut self, position: usize, commit: &Commit, sightings: Vec<Sighting>) {
        for edit in &commit.edits {
            self.undeclared.remove(&*edit.path);
        }
        for Sighting { name, version, undeclared_in } in sightings {
            if let Some(path) = undeclared_in {
                self.undeclared.entry(path).or_default().push(name.clone());
            }
            self.saw(name, version, position);
        }
    }

    fn saw(&mut self, name: String, version: Version, position: usize) {
        let first = self.by_name.entry(name).or_default().entry(version).or_insert(position);
        *first = position.min(*first);
    }

    fn into_history(self, commits: &[Commit]) -> History {
        let arrival = |(version, position): (Version, usize)| {
            let Commit { id, date, .. } = &commits[position];
            Arrival { version, date: date.clone(), commit: short_id(id).to_owned() }
        };
        let in_order = |(name, versions): (String, BTreeMap<Version, usize>)| {
            let mut versions = Vec::from_iter(versions);
            versions.sort_by_key(|(_, position)| *position);
            (name, versions.into_iter().map(arrival).collect())
        };
        self.by_name.into_iter().map(in_order).collect()
    }
}
