//! The files in which events are named and numbered.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::contract::{Authority, Layout};
use crate::events::Inventory;

/// By path, each with the documents that it must be read through: a message of AsyncAPI says little on its own.
#[derive(Default)]
pub struct OwningDocuments(FxHashMap<String, BTreeSet<String>>);

impl OwningDocuments {
    pub fn of(inventory: &Inventory) -> Self {
        let mut users = FxHashMap::<&str, Vec<&str>>::default();
        for dependency in &inventory.dependencies {
            users.entry(&dependency.used).or_default().push(&dependency.user);
        }
        let mut homes = Self::default();
        let written = inventory.contracts.iter().filter(|contract| contract.authority != Authority::Code);
        for contract in written.chain(&inventory.documentation) {
            let named_in = [contract.path(), &contract.version_at().file.path];
            for path in named_in.into_iter().chain(contract.at.file.link_target.as_deref()) {
                if homes.has(path) {
                    continue;
                }
                let is_in_document = contract.format.layout == Layout::Documents;
                homes.0.insert(path.to_owned(), if is_in_document { all_users(&users, path) } else { BTreeSet::new() });
            }
        }
        for document in homes.0.values().flatten().cloned().collect::<BTreeSet<_>>() {
            homes.0.entry(document).or_insert_with_key(|path| all_users(&users, path));
        }
        homes
    }

    pub fn add(&mut self, others: Self) {
        for (path, documents) in others.0 {
            self.0.entry(path).or_default().extend(documents);
        }
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub fn documents_of(&self, path: &str) -> impl Iterator<Item = &String> {
        self.0.get(path).into_iter().flatten()
    }
}

fn all_users(users: &FxHashMap<&str, Vec<&str>>, path: &str) -> BTreeSet<String> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![path]);
    while let Some(used) = waiting.pop() {
        waiting.extend(users.get(used).into_iter().flatten().filter(|user| found.insert((**user).to_owned())));
    }
    found
}
