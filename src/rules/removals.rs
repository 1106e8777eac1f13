//! When a version may go.

use std::sync::Arc;

use super::bumps::impact;
use super::{Rules, Verdicts, how_to_exclude, phrase};
use crate::contract::Contract;
use crate::events::{Lineage, Major};
use crate::model::{Change, ChangeKind, Level, Rule, Sides};
use crate::rules::{EventDiff, Finding, Repair};
use crate::words::{same_word, some_of};

impl Rules<'_> {
    pub(super) fn removals(&self, event: &Lineage, verdicts: &mut Verdicts) {
        let (before, after) = (Major::published(&event.old), Major::published(&event.new));
        let added: Vec<&Major<'_>> =
            after.iter().filter(|major| Major::find(&before, major.version).is_none()).collect();
        for major in &before {
            let successor = added.iter().find(|next| next.version > major.version && !next.only_declared);
            let finding = match Major::find(&after, major.version) {
                Some(now) => (!now.only_declared && !major.only_declared && now.version < major.version)
                    .then(|| decreased(major, now)),
                None if event.old_stays || successor.is_some_and(|next| needs_no_overlap(event, major, next)) => None,
                None => {
                    verdicts.events.push(removal(event, major, after.is_empty()));
                    let is_newest = before.last().is_some_and(|newest| newest.version == major.version);
                    match (added.last().filter(|_| is_newest && successor.is_none()), major.sunset) {
                        (Some(lower), _) => Some(decreased(major, lower)),
                        (_, Some(sunset)) if sunset.value <= self.today => left_behind(event, major, &after),
                        _ => Some(self.too_early(event, major, successor.copied())),
                    }
                }
            };
            verdicts
                .findings
                .extend(finding.and_then(|finding| self.settle(finding, Some(event.least_draft(major.contract)))));
        }
    }

    fn too_early(&self, event: &Lineage, major: &Major<'_>, successor: Option<&Major<'_>>) -> Finding {
        let (old, version) = (major.contract, major.version);
        let date = major.sunset.map_or_else(|| self.proposed_sunset(old), |sunset| sunset.value);
        let when =
            major.sunset.map_or("without a sunset".to_owned(), |sunset| format!("before its sunset, {}", sunset.value));
        let finding = match successor {
            Some(next) => {
                let new = next.contract;
                let declare = new
                    .syntax
                    .dual_publish
                    .map(|how| format!(", or {}", phrase(how, version, date)))
                    .unwrap_or_default();
                let message = format!(
                    "{} {} replaces {}, which must stay published beside it",
                    new.name,
                    next.version.spoken(),
                    version.spoken()
                );
                let finding = Finding::new(
                    Rule::DualPublishRequired,
                    message,
                    format!("keep the contract of {} beside the new one{declare}", version.spoken()),
                );
                let repair =
                    Repair { old: Arc::clone(old), new: Arc::clone(new), version: new.version.clone(), keep_old: true };
                Finding { repair: (!major.only_declared).then_some(repair), ..finding.at(new.version_at()).on(new) }
            }
            None => {
                let help = match (major.sunset, old.syntax.dual_publish.filter(|_| major.only_declared)) {
                    (Some(_), _) => format!("restore it, and remove it on or after {date}"),
                    (None, Some(declare)) => {
                        format!("{}; merge that, and remove it on or after that day", phrase(declare, version, date))
                    }
                    (None, None) => format!(
                        "restore it and {}; merge that, and remove it on or after that day",
                        phrase(old.syntax.set_sunset, version, date)
                    ),
                };
                let message = format!("{} {version} is no longer published, {when}", old.name);
                Finding::new(Rule::RemovedTooEarly, message, help + &how_to_exclude(old)).on(last_seen(event, major))
            }
        };
        let readers = Contract {
            consumers: consumers(event, major).into_iter().map(str::to_owned).collect(),
            ..Contract::clone(old)
        };
        Finding { impact: impact(&readers, version, Sides::CONSUMERS), ..finding.about(version) }
    }
}

/// Below 1.0 nothing is published side by side, and a document's new major leaves its unbroken messages as they are.
fn needs_no_overlap(event: &Lineage, major: &Major<'_>, next: &Major<'_>) -> bool {
    let unbroken = || event.steps.iter().all(|step| step.changes_at(Level::Major).next().is_none());
    major.version.is_initial() || next.contract.document.is_some() && !major.only_declared && unbroken()
}

/// The contract at head that marks the major retired or no longer declares it, else the one that is gone.
fn last_seen<'e>(event: &'e Lineage, major: &Major<'e>) -> &'e Arc<Contract> {
    event.new.iter().find(|new| new.version == major.contract.version).unwrap_or(major.contract)
}

fn removal(event: &Lineage, major: &Major<'_>, was_last: bool) -> EventDiff {
    let (kind, detail) = match was_last {
        true => (ChangeKind::EventRemoved, "is no longer published".to_owned()),
        false => (ChangeKind::VersionRemoved, format!("is no longer published as {}", major.version)),
    };
    EventDiff {
        old: (!major.only_declared).then(|| Arc::clone(major.contract)),
        new: None,
        contract: Arc::clone(major.contract),
        from: Some(major.version.clone()),
        side_by_side: false,
        changes: vec![Change::new(kind, &last_seen(event, major).at, detail)],
    }
}

/// Those whom base lists on any published version of the major.
fn consumers<'e>(event: &'e Lineage, major: &Major<'_>) -> indexmap::IndexSet<&'e str> {
    let own = event.old.iter().filter(|old| old.is_published() && old.version.same_major(major.version));
    own.flat_map(|old| &old.consumers).map(String::as_str).collect()
}

fn left_behind(event: &Lineage, major: &Major<'_>, remaining: &[Major<'_>]) -> Option<Finding> {
    let migrated: Vec<&str> = remaining.iter().flat_map(|other| consumers(event, other)).collect();
    let mut left = consumers(event, major);
    left.retain(|name| !migrated.iter().any(|other| same_word(name, other)));
    let (names, version) = (some_of(&left, 20), major.version);
    let message = format!("{} {version} goes, and no remaining version lists {names}", major.contract.name);
    let help = format!("first merge a change that lists {names} on a remaining version, or no longer on {version}");
    let finding = Finding::new(Rule::ConsumerNotMigrated, message, help).on(last_seen(event, major)).about(version);
    (!left.is_empty()).then_some(Finding { impact: Some(names), ..finding })
}

fn decreased(before: &Major<'_>, after: &Major<'_>) -> Finding {
    let message = format!("{} goes down from {} to {}", after.contract.name, before.version, after.version);
    let finding =
        Finding::new(Rule::VersionDecreased, message, format!("restore {}, or use a higher version", before.version));
    let finding = finding.at(after.contract.version_at()).on(after.contract).about(before.version);
    Finding { impact: impact(before.contract, before.version, Sides::CONSUMERS), ..finding }
}
