//! The files whose meaning a change can alter. Types elsewhere need no comparing.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Inventory;
use crate::contract::{Authority, Contract};

#[derive(Clone)]
pub enum Reached {
    Everything,
    Files(FxHashSet<String>),
}

impl Reached {
    /// The changed files, those whose references now lead elsewhere, and all that use any of them.
    pub fn from_changed(changed: &BTreeSet<&str>, base: &Inventory, head: &Inventory) -> Self {
        let mut users = FxHashMap::<&str, Vec<&str>>::default();
        for dependency in base.dependencies.union(&head.dependencies) {
            users.entry(&dependency.used).or_default().push(&dependency.user);
        }
        let redirected = base.dependencies.symmetric_difference(&head.dependencies);
        let mut waiting: Vec<&str> = redirected.map(|dependency| dependency.user.as_str()).collect();
        waiting.extend(changed);
        let mut reached = FxHashSet::default();
        while let Some(path) = waiting.pop() {
            waiting.extend(users.remove(path).unwrap_or_default());
            reached.insert(path.to_owned());
        }
        Self::Files(reached)
    }

    pub fn has(&self, path: &str) -> bool {
        match self {
            Self::Everything => true,
            Self::Files(paths) => paths.contains(path),
        }
    }

    /// Whether the two are one definition that the change cannot reach, and so have the same types.
    pub fn spares(&self, old: &Contract, new: &Contract) -> bool {
        // How a type is written also depends on files that it does not name.
        new.authority != Authority::Code
            && Arc::ptr_eq(&old.at.file, &new.at.file)
            && (old.at.span, old.extent.span) == (new.at.span, new.extent.span)
            && !self.has(new.path())
    }
}
