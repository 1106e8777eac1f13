//! `diff -- PATH...` limits what is reported, and not what is read.

use crate::config::Patterns;
use crate::events::{EventDiff, Lineage};
use crate::judge::Finding;
use crate::model::{Change, Location};

pub struct PathFilter<'a>(pub &'a Patterns);

impl PathFilter<'_> {
    pub fn has_path(&self, path: &str) -> bool {
        self.0.is_empty() || self.0.matches(path)
    }

    pub fn has_event(&self, event: &Lineage) -> bool {
        event.old.iter().chain(&event.new).any(|contract| self.has_place(&contract.at))
    }

    pub fn has_diff(&self, diff: &EventDiff) -> bool {
        diff.old.iter().chain([&diff.contract]).any(|contract| self.has_place(&contract.at))
            || self.has_any(&diff.changes)
    }

    pub fn has_finding(&self, finding: &Finding) -> bool {
        finding.stops_the_run
            || finding.at.as_ref().is_none_or(|at| self.has_place(at))
            || finding.contract.as_ref().is_some_and(|contract| self.has_place(&contract.at))
            || self.has_any(&finding.changes)
    }

    fn has_place(&self, at: &Location) -> bool {
        self.has_path(&at.file.path)
    }

    fn has_any(&self, changes: &[Change]) -> bool {
        changes.iter().any(|change| self.has_place(&change.at))
    }
}
