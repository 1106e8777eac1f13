//! One major of one event, followed back from revision to revision.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::revisions::PastRevision;
use crate::contract::Contract;
use crate::events::{Inventory, renames};
use crate::model::grouped;
use crate::resolve::FileGraph;

pub struct Trail {
    /// At base, under the name that it has there.
    origin: Arc<Contract>,
    /// In the last revision that had it.
    name: String,
    /// The files that name and number it.
    defined_in: BTreeSet<String>,
    /// Those, and all that they use.
    pub paths: BTreeSet<String>,
    /// The last revision that was read lacks its files.
    pub is_missing: bool,
}

/// Finds events in one revision by the names that they have in the one after it.
pub struct RevisionIndex<'a> {
    earlier: &'a PastRevision,
    later: &'a Inventory,
    by_name: FxHashMap<&'a str, Vec<&'a Arc<Contract>>>,
    former_names: std::cell::OnceCell<FxHashMap<&'a str, &'a str>>,
    uses: FileGraph<'a>,
}

pub enum Found<'a> {
    Contracts(Vec<&'a Arc<Contract>>),
    /// Its file is missing or cannot be read, so an earlier revision may have it again.
    Gap,
    /// The event began after this revision.
    Beginning,
}

impl<'a> RevisionIndex<'a> {
    pub fn new(earlier: &'a PastRevision, later: &'a Inventory) -> Self {
        let by_name = grouped(earlier.inventory.with_non_events().map(|contract| (contract.name.as_str(), contract)));
        let uses = FileGraph::to_used(&earlier.inventory.dependencies);
        Self { earlier, later, by_name, former_names: Default::default(), uses }
    }

    fn called(&self, name: &str) -> &[&'a Arc<Contract>] {
        let former_names =
            || renames(&self.earlier.inventory, self.later).into_iter().map(|(from, to)| (to, from)).collect();
        let former = || self.by_name.get(self.former_names.get_or_init(former_names).get(name)?);
        self.by_name.get(name).or_else(former).map_or(&[], Vec::as_slice)
    }
}

impl Trail {
    /// `siblings` are the event's contracts at base, of which a lower version may have been edited too.
    pub fn new(origin: &Arc<Contract>, siblings: &[Arc<Contract>], uses: &FileGraph<'_>) -> Self {
        let (name, defined_in, paths) = (origin.name.clone(), BTreeSet::new(), BTreeSet::new());
        let mut trail = Self { origin: Arc::clone(origin), name, defined_in, paths, is_missing: false };
        let own = Vec::from_iter(siblings.iter().filter(|other| trail.leads_to(other)).chain([origin]));
        trail.move_to(&own, uses);
        trail
    }

    pub fn follow<'a>(&mut self, revision: &RevisionIndex<'a>) -> Found<'a> {
        let PastRevision { tree, inventory, .. } = revision.earlier;
        let mut found =
            Vec::from_iter(revision.called(&self.name).iter().copied().filter(|other| self.leads_to(other)));
        // Another document may have a message of this name. That is this one only if the document was moved.
        let is_in_its_document = |other: &&Arc<Contract>| other.identity.document == self.origin.identity.document;
        if found.iter().any(is_in_its_document) {
            found.retain(is_in_its_document);
        }
        let is_spoiled = inventory.flaws().any(|flaw| self.paths.contains(flaw.path()));
        self.is_missing = found.is_empty() && !self.defined_in.iter().any(|path| tree.has(path));
        match found.first() {
            _ if is_spoiled || self.is_missing => Found::Gap,
            None if self.is_mangled_in(revision.earlier) => Found::Gap,
            None => Found::Beginning,
            Some(first) => {
                self.name.clone_from(&first.name);
                self.move_to(&found, &revision.uses);
                Found::Contracts(found)
            }
        }
    }

    /// A file can be so broken that nothing at all is found in it.
    fn is_mangled_in(&self, earlier: &PastRevision) -> bool {
        !earlier.inventory.contracts.iter().any(|other| self.defined_in.contains(other.path()))
    }

    /// Whether a contract of its name is an earlier state of it. Below 1.0 each `0.y` starts anew.
    fn leads_to(&self, other: &Contract) -> bool {
        let (own, version) = (&self.origin, &self.origin.version);
        other.version.same_major(version)
            && other.version <= *version
            && (!version.is_initial() || other.version.minor() == version.minor())
            && other.authority == own.authority
            && other.identity.document.is_some() == own.identity.document.is_some()
            && !other.is_namesake_of(own)
    }

    fn move_to(&mut self, contracts: &[&Arc<Contract>], uses: &FileGraph<'_>) {
        let places = contracts.iter().flat_map(|own| [&own.at, own.version_at()]);
        let paths = places.flat_map(|at| [Some(&at.file.path), at.file.link_target.as_ref()]).flatten();
        self.defined_in = paths.cloned().collect();
        self.paths = uses.reach(self.defined_in.iter().map(String::as_str)).into_iter().map(str::to_owned).collect();
    }
}
