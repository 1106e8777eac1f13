//! Repairs that were begun, by a run that was killed or by hand: the next major's file is there with the edit, and the
//! old version is not restored yet.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::contract::Repair;
use crate::events::EventDiff;
use crate::formats::repair::next_path;
use crate::judge::Finding;
use crate::model::Change;
use crate::report::Report;
use crate::source::Files;

/// The versions that stand in files which base lacks, by path.
pub struct BegunMajors<'r>(FxHashMap<&'r str, &'r EventDiff>);

impl<'r> BegunMajors<'r> {
    pub fn in_report(report: &'r Report, base: &Files) -> Self {
        let added = report.events.iter().filter(|diff| base.get(diff.contract.path()).is_none());
        Self(added.map(|diff| (diff.contract.path(), diff)).collect())
    }

    /// The repair that would have written the next major, if that has all of the old version's `changes`.
    pub fn repair_for(&self, finding: &Finding, changes: &[Change]) -> Option<Repair> {
        let compared = finding.compared.as_ref().filter(|compared| compared.old.version == compared.new.version)?;
        let (old, new) = (&compared.old, &compared.new);
        let version = new.version.next_major();
        let successor = self.0.get(next_path(new.path(), &new.version, &version).as_str())?;
        let has: FxHashSet<_> = successor.changes.iter().map(|change| (&change.path, &change.detail)).collect();
        let has_all = changes.iter().all(|own| own.kind.is_patch() || has.contains(&(&own.path, &own.detail)));
        let is_next = successor.contract.name == new.name && successor.contract.version == version;
        (is_next && has_all && !version.is_initial()).then(|| Repair {
            old: Arc::clone(old),
            new: Arc::clone(new),
            version,
            keep_old: true,
        })
    }
}
