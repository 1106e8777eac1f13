//! When each version of an event first appeared, from git.

use rustc_hash::FxHashSet;

use super::Snapshot;
use super::reader::read;
use crate::config::{Patterns, Selection};
use crate::error::{Error, Result};
use crate::events::{Arrival, History};
use crate::model::SourceFile;
use crate::source::{Interest, Repository, Revision, Tree, load};
use crate::syntax::Library;

/// Only the newest commits to the contracts' files are read.
const MOST_COMMITS: usize = 300;

impl Snapshot {
    /// Along the first parents of `revision`, in the files that hold the contracts today.
    pub fn history(&self, repository: &Repository, revision: Option<&str>) -> Result<History> {
        let mut history = History::new();
        // A shallow clone would date every version to its first commit.
        if repository.shallow {
            return Ok(history);
        }
        let Some(head) = repository.find(revision.unwrap_or("HEAD"))? else { return Ok(history) };
        let paths: FxHashSet<&str> = self.inventory.contracts.iter().map(|contract| contract.path()).collect();
        let mut commits = repository.log(&head)?;
        commits.iter_mut().for_each(|commit| commit.paths.retain(|path| paths.contains(path.as_str())));
        commits.retain(|commit| !commit.paths.is_empty());
        let tip = Tree::commit(repository, &head)?;
        for commit in commits.iter().take(MOST_COMMITS).rev() {
            let tree = tip.related_commit(repository, &Revision { name: commit.id.clone(), id: commit.id.clone() })?;
            let [files] = load([&tree], &Only(&commit.paths))?;
            let include = Patterns::try_from(commit.paths.iter().map(|path| globset::escape(path)).collect::<Vec<_>>())
                .map_err(Error::new)?;
            let selection = Selection::Patterns { include, exclude: Patterns::default(), links: Vec::new() };
            let inventory = read(&files, &Library::default(), &self.settings.head, &selection);
            for contract in inventory.contracts.iter().chain(&inventory.latent) {
                let arrivals = history.entry(contract.name.clone()).or_default();
                if arrivals.iter().all(|known| known.version != contract.version) {
                    arrivals.push(Arrival {
                        version: contract.version.clone(),
                        date: commit.date.clone(),
                        commit: commit.id.chars().take(7).collect(),
                    });
                }
            }
        }
        Ok(history)
    }
}

/// What these files refer to is read when it is asked for.
struct Only<'p>(&'p [String]);

impl Interest for Only<'_> {
    fn in_path(&self, path: &str) -> bool {
        self.0.iter().any(|own| own == path)
    }

    fn in_file(&self, _: &SourceFile) -> bool {
        true
    }
}
