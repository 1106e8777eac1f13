//! The files that a change cannot reach: they are unchanged, need no other file, are needed by none, and share no name
//! with one that is compared. Their events are only counted.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Effort;
use super::facts::{Facts, FileEvents};
use super::source_code::SourceCode;
use crate::events::{Census, Inventory, kinship_key, kinship_keys};
use crate::resolve::Outreach;

/// Linked files and source code may have to be read twice, so sparing pays only where there are this many others for
/// each linked file, and one for each source file.
const SPARED_FOR_EACH_LINKED: usize = 4;

#[derive(Default)]
pub struct Spared {
    files: FxHashMap<String, FileEvents>,
    paths_by_key: FxHashMap<String, Vec<String>>,
}

impl Spared {
    /// `named` are the events that the configuration speaks of. `is_shared` if the facts serve many commits.
    pub fn among(
        unchanged: Vec<(&str, Facts)>,
        named: &[String],
        code: &SourceCode,
        effort: Effort,
        is_shared: bool,
    ) -> Self {
        let (mut spared, mut linked) = (Self::default(), 0);
        for (path, facts) in unchanged {
            match facts {
                Facts::Linked(Outreach::ByName) => return Self::default(),
                // Source code knows a schema by the class that is generated from it, whatever its event is called.
                Facts::SelfContained(own) if !(own.has_classes && code.size().is_some()) => spared.add(path, own),
                _ => linked += 1,
            }
        }
        // Shared facts cost nothing, but without sparing the base would be known from the commit before.
        let for_each_linked = if is_shared { 1 } else { SPARED_FOR_EACH_LINKED };
        let least = for_each_linked * linked + code.size().unwrap_or(0);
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

    /// Stops sparing what the sides turn out to need. If there is any, they must be read again.
    pub fn release_for(&mut self, sides: [&Inventory; 2]) -> bool {
        let before = self.files.len();
        for side in sides.into_iter().filter(|_| before > 0) {
            if side.outreach == Outreach::ByName {
                self.files.clear();
            }
            let received = side.receipts.iter().flat_map(|receipt| receipt.topics.iter().chain([&receipt.event]));
            let mut keys = Vec::from_iter(received.map(|name| kinship_key(name)));
            for contract in side.with_non_events() {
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

    fn add(&mut self, path: &str, mut declared: FileEvents) {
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
