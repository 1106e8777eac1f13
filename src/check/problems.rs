//! Takes what could not be read on each side, and says what the change is to blame for and what it only meets.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::events::{Inventory, Lineage, Reached};
use crate::model::Problem;
use crate::rules::evidence::{Unread, UnreadSince};
use crate::source::{Files, file_name};
use crate::syntax::Library;

#[derive(Default)]
pub struct Problems {
    /// What the change brings.
    pub caused: Vec<Problem>,
    /// What both sides have, where the change touches or reaches it.
    old: Vec<Problem>,
    mended: Vec<Problem>,
    /// What the change brings to informal files.
    pub loose: Vec<Problem>,
    /// The files whose contracts may be missing from head, or from base, only because they could not be read.
    unread_at_head: FxHashSet<String>,
    unread_at_base: FxHashSet<String>,
}

/// A flaw stays the same when its lines move, or its file does.
fn identity(problem: &Problem) -> (&str, &str) {
    (file_name(&problem.at.file.path), &problem.message)
}

impl Problems {
    pub fn between(base: &Inventory, head: &Inventory, reached: &Reached) -> Self {
        let mut problems = Self::default();
        let mut at_base = FxHashMap::<_, Vec<_>>::default();
        for (file, problem) in &base.problems {
            at_base.entry(identity(problem)).or_default().push((file, problem));
        }
        for (file, problem) in &head.problems {
            if at_base.get_mut(&identity(problem)).and_then(Vec::pop).is_none() {
                problems.caused.push(problem.clone());
                problems.unread_at_head.extend([file.path.clone(), problem.at.file.path.clone()]);
            } else if reached.has(&file.path) || reached.has(&problem.at.file.path) {
                problems.old.push(problem.clone());
            }
        }
        for (file, problem) in at_base.into_values().flatten() {
            problems.unread_at_base.insert(file.path.clone());
            problems.mended.push(problem.clone());
        }
        problems.mended.sort_by(|a, b| a.at.key().cmp(&b.at.key()));
        problems
    }

    /// A file can be so broken that it no longer looks like a contract.
    pub fn add_mangled(&mut self, base: &Inventory, head: &Inventory, files: &Files, library: &Library) {
        let remaining: FxHashSet<&str> = head.contracts.iter().map(|contract| contract.path()).collect();
        let emptied = base.contracts.iter().filter(|contract| !remaining.contains(contract.path()));
        for contract in emptied {
            let Some(problem) = files.get(contract.path()).and_then(|file| library.parse(file)) else { continue };
            if !self.unread_at_head.insert(contract.path().to_owned()) {
                continue;
            }
            // An informal file never stops a check.
            if contract.informal.is_some() { &mut self.loose } else { &mut self.caused }.push(problem);
        }
    }

    /// Whether the event only seems to come or go, because one side could not read it.
    pub fn hide(&self, event: &Lineage) -> bool {
        let only_seems_new =
            event.old.is_empty() && event.new.iter().all(|new| self.unread_at_base.contains(new.path()));
        only_seems_new || event.old.iter().any(|old| self.unread_at_head.contains(old.path()))
    }

    /// The first problem of each file.
    pub fn unread(&self) -> Vec<Unread<'_>> {
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        for (problems, since) in [
            (&self.caused, UnreadSince::ThisChange),
            (&self.old, UnreadSince::Base),
            (&self.mended, UnreadSince::BaseOnly),
        ] {
            let firsts = problems.iter().filter(|problem| seen.insert(&problem.at.file.path));
            found.extend(firsts.map(|problem| Unread { problem, since }));
        }
        found
    }
}
