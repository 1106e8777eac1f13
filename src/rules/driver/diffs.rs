//! The report's entry for each pair of versions that differs, with its level.

use std::sync::Arc;

use crate::contract::Contract;
use crate::events::{EarlierBreak, EventDiff, Lineage, Step};
use crate::model::{Change, ChangeKind, Level};
use crate::rules::evidence::{Fate, MajorChange};
use crate::rules::wording::succession;
use crate::rules::{Context, departures};

/// Gives each change the level that the policy of its step's old contract has for it.
pub fn set_levels(context: &Context<'_>, event: &mut Lineage) {
    for EarlierBreak { step, change, newly } in std::mem::take(&mut event.earlier_breaks) {
        let Step { old, new, changes } = &mut event.steps[step];
        let level =
            context.policy(Some(old)).level_between(&change.clone().breaking(newly), &old.version, &new.version);
        changes.extend((level == Level::Major).then_some(change));
    }
    for step in event.steps.iter_mut().filter(|step| !step.changes.is_empty()) {
        let policy = context.policy(Some(&step.old));
        for change in &mut step.changes {
            change.level = policy.level_between(change, &step.old.version, &step.new.version);
        }
    }
    for steps in event.steps.chunk_by_mut(|a, b| Arc::ptr_eq(&a.new, &b.new)) {
        departures::grant(context, steps);
    }
}

/// The versions at head that differ from what they follow, or follow nothing.
pub fn of_versions(context: &Context<'_>, event: &Lineage) -> Vec<EventDiff> {
    let mut diffs: Vec<EventDiff> = event.steps.iter().filter_map(|step| of_step(step, event)).collect();
    let first_copies = event.new.chunk_by(|a, b| a.version == b.version).map(|copies| &copies[0]);
    diffs.extend(first_copies.filter(|new| follows_nothing(new, event)).map(of_addition));
    for diff in &mut diffs {
        for change in diff.changes.iter_mut().filter(|change| change.kind == ChangeKind::EventAdded) {
            change.level = context.policy(Some(&diff.contract)).level(change);
        }
    }
    diffs
}

fn of_step(step: &Step, event: &Lineage) -> Option<EventDiff> {
    let Step { old, new, .. } = step;
    let changes: Vec<Change> = step.changes.iter().cloned().chain(renumbering(step)).collect();
    if changes.is_empty() {
        return None;
    }
    let old_is_kept = || event.new.iter().any(|kept| kept.version == old.version && kept.is_published());
    let side_by_side = old.version != new.version && old_is_kept();
    let (old, from) = (Some(Arc::clone(old)), Some(old.version.clone()));
    Some(EventDiff { old, from, side_by_side, ..entry(new, changes) })
}

/// A new number that no other change accounts for.
fn renumbering(step: &Step) -> Option<Change> {
    let Step { old, new, changes } = step;
    if new.identity.document.is_some() || new.version == old.version {
        return None;
    }
    if step.is_new_major() && changes.iter().all(|change| change.kind.is_patch()) {
        Some(Change::new(ChangeKind::EventAdded, new.version_at(), format!("gained the version {}", new.version)))
    } else if changes.is_empty() {
        let mut change = Change::new(ChangeKind::MetadataChanged, new.version_at(), "has another version number");
        change.level = Level::Patch;
        Some(change)
    } else {
        None
    }
}

fn follows_nothing(new: &Contract, event: &Lineage) -> bool {
    let mut known = event.old.iter().chain(event.steps.iter().map(|step| &step.new));
    new.is_published() && !known.any(|other| other.version == new.version)
}

fn of_addition(new: &Arc<Contract>) -> EventDiff {
    entry(new, vec![Change::new(ChangeKind::EventAdded, &new.at, "was added")])
}

/// As for a version that head has and that follows none.
fn entry(new: &Arc<Contract>, changes: Vec<Change>) -> EventDiff {
    let (contract, new) = (Arc::clone(new), Some(Arc::clone(new)));
    EventDiff { old: None, new, contract, from: None, side_by_side: false, changes, consumers: Vec::new() }
}

/// `None` unless the major goes.
pub fn of_removal(change: &MajorChange<'_>) -> Option<EventDiff> {
    if matches!(change.fate, Fate::Stays(_) | Fate::Excused) {
        return None;
    }
    let (major, at) = (change.old, &change.last_seen().at);
    let successor = succession(change.successors());
    let removal = if change.remaining.is_empty() {
        Change::new(ChangeKind::EventRemoved, at, format!("is no longer published{successor}"))
    } else {
        Change::new(ChangeKind::VersionRemoved, at, format!("is no longer published as {}{successor}", major.version))
    };
    let old = (!major.only_declared).then(|| Arc::clone(major.contract));
    Some(EventDiff { old, new: None, from: Some(major.version.clone()), ..entry(major.contract, vec![removal]) })
}
