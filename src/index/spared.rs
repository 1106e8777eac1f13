//! The files that a change cannot reach: they are unchanged, need no other file, are needed by none, and share no name
//! with one that is compared. Their events are only counted.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Effort;
use super::facts::{Declared, Facts};
use super::readers::Formats;
use crate::events::{Census, Inventory, kinship_key, kinship_keys};
use crate::model::PerFile;
use crate::resolve::Outreach;
use crate::source::Files;

/// Linked files may have to be read twice, so sparing pays only where there are this many others for each.
const SPARED_FOR_EACH_LINKED: usize = 4;

#[derive(Default)]
pub struct Spared {
    files: FxHashMap<String, Declared>,
    paths_by_key: FxHashMap<String, Vec<String>>,
}

impl Spared {
    /// `named` are the events that the configuration speaks of. `known` is shared with other commits.
    pub fn among(
        files: &Files,
        changed: &BTreeSet<&str>,
        named: &[String],
        formats: &Formats,
        effort: Effort,
        known: Option<&PerFile<Facts>>,
    ) -> Self {
        let selection = formats.options.selection.following(files.links());
        let unchanged: Vec<_> = files.iter().filter(|file| !changed.contains(file.path.as_str())).collect();
        let facts_of = |file| {
            let read = || Facts::of(file, formats, &selection);
            known.map_or_else(read, |known| known.get_or(file, read))
        };
        let facts: Vec<Facts> = unchanged.par_iter().map(|file| facts_of(file)).collect();
        let mut spared = Self::default();
        for (file, facts) in unchanged.iter().zip(facts) {
            match facts {
                Facts::SelfContained(declared) => spared.add(&file.path, declared),
                Facts::Linked(Outreach::ByName) => return Self::default(),
                Facts::Linked(_) => {}
            }
        }
        let linked = unchanged.len() - spared.files.len();
        // Facts that are known cost nothing, but without sparing the base would be known too.
        let least = if known.is_some() { linked } else { SPARED_FOR_EACH_LINKED * linked };
        if effort == Effort::Usual && spared.files.len() < least {
            return Self::default();
        }
        let is_mixed = |paths: &[String]| {
            paths.iter().any(|path| spared.files[path].has_prose != spared.files[&paths[0]].has_prose)
        };
        let pages_of_schemas =
            spared.paths_by_key.iter().filter(|(_, paths)| is_mixed(paths)).map(|(key, _)| key.clone());
        let keys = pages_of_schemas.chain(named.iter().map(|name| kinship_key(name))).collect();
        spared.take_back(keys, Vec::new());
        spared
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// Stops sparing what a side turns out to need. If there is any, the side must be read again.
    pub fn release_for(&mut self, side: &Inventory) -> bool {
        let before = self.files.len();
        if side.outreach == Outreach::ByName {
            self.files.clear();
        } else if before > 0 {
            let mut keys = Vec::new();
            for contract in side.contracts.iter().chain(side.non_event_contracts()) {
                keys.extend(kinship_keys(contract));
                keys.extend(contract.lifecycle.replaced_by.iter().map(|successor| kinship_key(&successor.value)));
            }
            self.take_back(keys, side.dependencies.iter().map(|dependency| dependency.used.clone()).collect());
        }
        self.files.len() < before
    }

    /// One for each event that has a file at a wanted path.
    pub fn event_names(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let wanted = self.files.iter().filter(|(path, _)| is_wanted(path));
        let events: FxHashSet<_> = wanted.flat_map(|(_, declared)| &declared.events).collect();
        events.into_iter().map(|event| event.name.clone()).collect()
    }

    pub fn census(&self) -> Census {
        self.files.values().fold(Census::default(), |all, file| all + file.census)
    }

    fn add(&mut self, path: &str, mut declared: Declared) {
        declared.kinship_keys.dedup();
        for key in &declared.kinship_keys {
            self.paths_by_key.entry(key.clone()).or_default().push(path.to_owned());
        }
        self.files.insert(path.to_owned(), declared);
    }

    /// The files with these keys or paths, and all their kin.
    fn take_back(&mut self, mut keys: Vec<String>, mut paths: Vec<String>) {
        while !keys.is_empty() || !paths.is_empty() {
            paths.extend(keys.drain(..).filter_map(|key| self.paths_by_key.remove(&key)).flatten());
            keys.extend(paths.drain(..).filter_map(|path| self.files.remove(&path)).flat_map(|file| file.kinship_keys));
        }
    }
}
