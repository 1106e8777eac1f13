//! What some files held before the last commit that edited them.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::code::Sources;
use crate::config::{Patterns, ReadOptions, Selection};
use crate::error::{Error, Result};
use crate::events::Inventory;
use crate::index::{self, CodeSide, Formats};
use crate::model::Flaw;
use crate::resolve::Outreach;
use crate::source::{CommitReader, Files, Repository, Revision, Tree, load};
use crate::syntax::Library;

/// Revisions are kept for further checks until they hold this many contracts.
const MOST_KEPT: usize = 20_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Lookup {
    /// The commit to go back from.
    pub start: String,
    pub paths: BTreeSet<String>,
    /// Some of the contracts are types in source code.
    pub needs_code: bool,
}

#[derive(Clone)]
pub enum Earlier {
    Revision(Arc<PastRevision>),
    Nothing,
    /// A shallow clone ends here.
    CutOff,
}

pub struct PastRevision {
    pub commit: String,
    pub tree: Tree,
    /// The paths that the next commit edits.
    pub edited: BTreeSet<String>,
    /// Of the files that were asked for, and of those that their contracts may have come from.
    pub inventory: Inventory,
}

/// The revisions that were read, for the next policy that a change is judged under, and for the next commit.
#[derive(Default)]
pub struct Revisions {
    found: FxHashMap<Lookup, (ReadOptions, Earlier)>,
    contracts: usize,
}

pub struct RevisionReader<'a> {
    pub repository: &'a Repository,
    /// Any commit of the repository. The others share their files with it.
    pub related: Tree,
    pub formats: Formats,
    pub sources: &'a Sources,
    pub kept: &'a Mutex<Revisions>,
}

impl RevisionReader<'_> {
    pub fn before(&self, lookup: Lookup) -> Result<Earlier> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, earlier)) = kept().found.get(&lookup).filter(|(options, _)| *options == self.formats.options) {
            return Ok(earlier.clone());
        }
        let (earlier, mut kept) = (self.find(&lookup)?, kept());
        if kept.contracts < MOST_KEPT {
            kept.contracts += match &earlier {
                // A listing takes about as much memory for a hundred files as one contract does.
                Earlier::Revision(past) => past.inventory.contracts.len() + past.tree.paths().len() / 100,
                Earlier::Nothing | Earlier::CutOff => 0,
            };
            kept.found.insert(lookup, (self.formats.options.clone(), earlier.clone()));
        }
        Ok(earlier)
    }

    fn find(&self, lookup: &Lookup) -> Result<Earlier> {
        let past = CommitReader::of(self.repository);
        let Some(edit) = past.last_edit(&lookup.start, lookup.paths.iter().map(String::as_str))? else {
            return Ok(Earlier::Nothing);
        };
        let Some(commit) = edit.parent.clone() else {
            return Ok(if past.is_cut_off(&edit)? { Earlier::CutOff } else { Earlier::Nothing });
        };
        let tree = self.related.related_commit(self.repository, &Revision::by_id(&commit))?;
        let edited = edit.edits.iter().map(|edit| edit.path.to_string()).collect();
        let inventory = self.read(&tree, lookup, &edited)?;
        Ok(Earlier::Revision(Arc::new(PastRevision { commit, tree, edited, inventory })))
    }

    fn read(&self, tree: &Tree, lookup: &Lookup, edited: &BTreeSet<String>) -> Result<Inventory> {
        let [files] = load([tree], &self.formats)?;
        let mut asked_for = lookup.paths.iter().filter_map(|path| files.get(path));
        if let Some(file) = asked_for.find(|own| own.flaw == Some(Flaw::Absent)) {
            return Err(Error::new(format!("{} in {}: {}", file.path, tree.label, Flaw::Absent)));
        }

        let paths: BTreeSet<&str> = lookup.paths.union(edited).map(String::as_str).collect();
        let (selection, library) = (self.selection(&files, &paths)?, Library::default());
        let mut inventory = self.formats.read_some(&files, &library, &selection, |path| paths.contains(path));
        if inventory.outreach == Outreach::ByName {
            inventory = self.formats.read_some(&files, &library, &selection, |_| true);
        }
        if lookup.needs_code {
            let [files] = &index::load_code([tree])?;
            index::add_code(&mut [CodeSide { files, formats: &self.formats, inventory: &mut inventory }], self.sources);
        }
        inventory.set_documentation_aside(None);
        Ok(inventory)
    }

    /// Today's `include` need not name the folder that a contract came from.
    fn selection(&self, files: &Files, paths: &BTreeSet<&str>) -> Result<Selection> {
        let own = files.iter().filter(|file| paths.contains(file.path.as_str()));
        let include = Patterns::new(own.map(|file| format!("./{}", globset::escape(&file.path))))?;
        Ok(Selection { include, ..self.formats.options.selection.clone() })
    }
}
