//! The files whose meaning a change can alter. Types elsewhere need no comparing.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Inventory;
use crate::contract::{Authority, Contract};
use crate::resolve::FileGraph;

pub struct AffectedFiles(FxHashSet<String>);

impl AffectedFiles {
    /// The changed files, those whose references now lead elsewhere, and all that use any of them.
    pub fn from_changed(changed: &BTreeSet<&str>, base: &Inventory, head: &Inventory) -> Self {
        let users = FileGraph::to_users(base.dependencies.union(&head.dependencies));
        let redirected = base.dependencies.symmetric_difference(&head.dependencies).map(|own| own.user.as_str());
        Self(users.reach(redirected.chain(changed.iter().copied())).into_iter().map(str::to_owned).collect())
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains(path)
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
