//! What became of each file that could be a contract, for `list --files`.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Snapshot;
use super::unchecked::NAMED_BY_INCLUDE;
use crate::events::Inventory;
use crate::formats::Formats;
use crate::report::files::{FileAccount, FileRole};
use crate::source::Interest;
use crate::words::{count, some_of};

/// The files that anything was read from, or could not be.
pub fn files_in_use(inventory: &Inventory) -> FxHashSet<&str> {
    let contracts = inventory.contracts.iter().chain(inventory.latent_contracts()).chain(&inventory.documentation);
    let mut paths: FxHashSet<&str> = contracts.map(|contract| contract.path()).collect();
    paths.extend(inventory.dependencies.iter().map(|dependency| dependency.used.as_str()));
    paths.extend(inventory.problems.iter().map(|(file, _)| file.path.as_str()));
    paths
}

impl Snapshot {
    /// In the order of their paths. The first role that fits a file is its own.
    pub fn accounts(&self) -> Vec<FileAccount> {
        let mut accounts = BTreeMap::new();
        let all = self.unchecked().into_iter().chain(self.contracts()).chain(self.parts()).chain(self.the_rest());
        for account in all {
            accounts.entry(account.path.clone()).or_insert(account);
        }
        accounts.into_values().collect()
    }

    fn unchecked(&self) -> Vec<FileAccount> {
        let inventory = &self.inventory;
        let read: FxHashSet<&str> = inventory.contracts.iter().map(|contract| contract.path()).collect();
        let problems = inventory.problems.iter().map(|(_, problem)| (&problem.at, &problem.message));
        let parts = problems.chain(inventory.unchecked.iter().map(|part| (&part.extent, &part.why)));
        let account = |(at, why): (&crate::model::Location, &String)| {
            let rest = if read.contains(at.file.path.as_str()) { "; the rest is checked" } else { "" };
            FileAccount::new(&at.file.path, FileRole::Unchecked, format!("line {}: {why}{rest}", at.line()))
        };
        parts.map(account).collect()
    }

    fn contracts(&self) -> Vec<FileAccount> {
        let mut by_file = BTreeMap::<&str, Vec<_>>::new();
        self.inventory.contracts.iter().for_each(|contract| by_file.entry(contract.path()).or_default().push(contract));
        let mut accounts = Vec::new();
        for (path, contracts) in by_file {
            let informal = if contracts[0].informal.is_some() { "informal " } else { "" };
            let mut reason = format!("{} in {informal}{}", count(contracts.len(), "contract"), contracts[0].syntax.id);
            reason.extend(self.inventory.reasons.get(path).map(|evidence| format!("; {evidence}")));
            accounts.push(FileAccount::new(path, FileRole::Contract, reason));
        }
        accounts
    }

    /// What contracts use, directly or through other files.
    fn parts(&self) -> Vec<FileAccount> {
        let mut used_by = BTreeMap::<&str, Vec<&str>>::new();
        for dependency in &self.inventory.dependencies {
            used_by.entry(&dependency.user).or_default().push(&dependency.used);
        }
        let mut users = BTreeMap::<&str, Vec<&str>>::new();
        let mut waiting: Vec<&str> = self.inventory.contracts.iter().rev().map(|contract| contract.path()).collect();
        while let Some(user) = waiting.pop() {
            for used in used_by.remove(user).unwrap_or_default() {
                users.entry(used).or_default().push(user);
                waiting.push(used);
            }
        }
        let account = |(path, users): (&str, Vec<&str>)| match self.files.get(path) {
            Some(_) => FileAccount::new(path, FileRole::Part, format!("used by {}", some_of(users, 3))),
            None => FileAccount::new(path, FileRole::Unchecked, "it is a submodule, and submodules are not read"),
        };
        users.into_iter().map(account).collect()
    }

    fn the_rest(&self) -> Vec<FileAccount> {
        let (config, inventory) = (&self.settings.head, &self.inventory);
        let (formats, selection) =
            (Formats::new(&config.reading()), config.reading().selection().following(self.files.links()));
        let pages: FxHashSet<&str> = inventory.documentation.iter().map(|page| page.path()).collect();
        let account = |path: &str| {
            let (role, reason) = if let Some(reason) = selection.why_left_out(path) {
                (FileRole::Excluded, reason)
            } else if pages.contains(path) {
                (FileRole::NotAContract, "it documents events that have a real schema".to_owned())
            } else if config.include.names(path) {
                (FileRole::Unchecked, NAMED_BY_INCLUDE.to_owned())
            } else {
                let reason = inventory.reasons.get(path).map_or("no format finds an event in it", String::as_str);
                (FileRole::NotAContract, reason.to_owned())
            };
            FileAccount::new(path, role, reason)
        };
        self.files
            .tree()
            .paths()
            .filter(|path| formats.in_path(path) || config.include.names(path))
            .map(account)
            .collect()
    }
}
