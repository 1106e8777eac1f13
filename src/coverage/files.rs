//! The one place where a file's fate is decided.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::config::{ReadOptions, Selection};
use crate::contract::{Contract, Standing};
use crate::events::Inventory;
use crate::model::{Gap, grouped};
use crate::resolve::FileGraph;
use crate::source::Files;
use crate::words::{count, some_of};

#[derive(Serialize)]
pub struct FileStatus {
    pub path: String,
    pub role: FileRole,
    pub reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileRole {
    Contract,
    Part,
    Excluded,
    NotAContract,
    Unchecked,
}

/// One side's files, and what was read from them.
pub struct Coverage<'a> {
    pub files: &'a Files,
    pub inventory: &'a Inventory,
    pub selection: Selection,
    pub gaps: Vec<Gap>,
    contracts: FxHashMap<&'a str, Vec<&'a Contract>>,
    /// What contracts use, directly or through other files, each with its users.
    parts: FxHashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Coverage<'a> {
    pub fn of(files: &'a Files, inventory: &'a Inventory, options: &ReadOptions) -> Self {
        let contracts = grouped(inventory.contracts.iter().map(|contract| (contract.path(), &**contract)));
        let (selection, gaps) = (options.selection.following(files.links()), inventory.gaps.clone());
        let mut coverage = Self { files, inventory, selection, gaps, contracts, parts: parts(inventory) };
        let unread = coverage.named_in_vain(options.selection.named_files());
        coverage.gaps.extend(unread);
        coverage
    }

    pub fn contracts_in(&self, path: &str) -> &[&'a Contract] {
        self.contracts.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn is_part(&self, path: &str) -> bool {
        self.parts.contains_key(path)
    }

    /// Of the files that anything was read from, and those that `is_worth_listing`, in the order of their paths.
    pub fn statuses(&self, is_worth_listing: impl Fn(&str) -> bool) -> Vec<FileStatus> {
        let mut first_gaps = FxHashMap::default();
        for gap in self.gaps.iter().filter(|gap| gap.is_flaw()).chain(&self.gaps) {
            first_gaps.entry(gap.path()).or_insert(gap);
        }
        let pages: FxHashSet<&str> = self.inventory.documentation.iter().map(|page| page.path()).collect();
        let signed = self.inventory.non_event_contracts().filter(|other| !other.signs.is_empty());
        let others: FxHashMap<&str, &Contract> = signed.map(|other| (other.path(), &**other)).collect();
        let status = |path: &str| {
            let (role, reason) =
                self.fate(path, first_gaps.get(path).copied(), others.get(path).copied(), pages.contains(path));
            FileStatus { path: path.to_owned(), role, reason }
        };
        let was_read =
            |path: &str| first_gaps.contains_key(path) || self.contracts.contains_key(path) || self.is_part(path);
        self.files.tree().paths().filter(|path| was_read(path) || is_worth_listing(path)).map(status).collect()
    }

    fn fate(
        &self,
        path: &str,
        gap: Option<&Gap>,
        other: Option<&Contract>,
        is_documentation: bool,
    ) -> (FileRole, String) {
        let (contracts, reason) = (self.contracts_in(path), self.inventory.reasons.get(path));
        if let Some(gap) = gap {
            let rest = if contracts.is_empty() { "" } else { "; the rest is checked" };
            (FileRole::Unchecked, format!("line {}: {}{rest}", gap.at.line(), gap.why))
        } else if let Some(first) = contracts.first() {
            let informal = if first.is_informal() { "informal " } else { "" };
            let number = count(contracts.len(), "contract");
            let doubt = if contracts.iter().all(|own| own.standing == Standing::Unsure) { ", unsure" } else { "" };
            let why = reason.filter(|_| doubt.is_empty()).cloned().unwrap_or_else(|| first.reasons());
            (FileRole::Contract, format!("{number} in {informal}{}{doubt}; {why}", first.format.id))
        } else if let Some(users) = self.parts.get(path) {
            match self.files.get(path) {
                None if !self.files.is_symlink(path) => (FileRole::Unchecked, SUBMODULE.to_owned()),
                _ => (FileRole::Part, format!("used by {}", some_of(users, 3))),
            }
        } else if let Some(reason) = self.selection.why_left_out(path) {
            (FileRole::Excluded, reason)
        } else if is_documentation {
            (FileRole::NotAContract, "it documents events that have a real schema".to_owned())
        } else {
            let reason = reason.cloned().or_else(|| other.map(Contract::reasons));
            (FileRole::NotAContract, reason.unwrap_or_else(|| "no format finds an event in it".to_owned()))
        }
    }

    /// Whoever names a file in `include` or `declare` expects it to be checked.
    fn named_in_vain<'p>(&self, named: impl Iterator<Item = &'p str>) -> Vec<Gap> {
        let is_open = |path: &&str| {
            self.selection.holds_events(path) && self.contracts_in(path).is_empty() && !self.is_part(path)
        };
        let mut files: Vec<_> = named.filter(is_open).filter_map(|path| self.files.get(path)).collect();
        if !files.is_empty() {
            let others = self.inventory.non_event_contracts().chain(&self.inventory.documentation);
            let used: FxHashSet<&str> =
                others.map(|other| other.path()).chain(self.gaps.iter().map(Gap::path)).collect();
            files.retain(|file| !used.contains(file.path.as_str()));
        }
        let why = "evcompat.toml names it, and it is in no form that is read";
        let help = "write it in one of the formats that are read";
        files.into_iter().map(|file| Gap::unchecked(file.whole(), why, help)).collect()
    }
}

const SUBMODULE: &str = "it is a submodule, and submodules are not read";

fn parts(inventory: &Inventory) -> FxHashMap<&str, Vec<&str>> {
    let graph = FileGraph::to_used(&inventory.dependencies);
    let users = graph.reach(inventory.contracts.iter().map(|contract| contract.path()));
    grouped(users.into_iter().flat_map(|user| graph.next(user).map(move |used| (used, user))))
}
