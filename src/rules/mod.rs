//! From changes, versions and lifecycle to findings. Rules know nothing of formats, and do no I/O.

mod bumps;
mod copies;
mod finding;
mod naming;
mod payload;
pub mod release;
mod removals;
mod standards;
mod sunsets;
pub mod waivers;

pub use finding::{EventDiff, Finding, Release, Repair, Report};
use std::sync::Arc;

use jiff::ToSpan;
use jiff::civil::Date;

use crate::config::{Config, Drafts, Flags, Policy};
use crate::model::{Change, ChangeKind, Severity, Version};

use crate::contract::{Contract, Naming};
use crate::events::{Inventory, Lineage, Step};

/// Everything that a rule may depend on besides the contracts.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub config: &'a Config,
    pub flags: Flags,
    pub today: Date,
}

#[derive(Default)]
pub struct Verdicts {
    pub events: Vec<EventDiff>,
    pub findings: Vec<Finding>,
}

impl<'a> Rules<'a> {
    pub fn policy(&self, contract: Option<&Contract>) -> Policy<'a> {
        self.config.policy(contract, self.flags)
    }

    /// Judges what a change does to each event.
    pub fn diff(&self, base: &Inventory, head: &Inventory, lineages: Vec<Lineage>) -> Verdicts {
        let mut verdicts = Verdicts::default();
        for mut event in lineages {
            for step in &mut event.steps {
                let policy = self.policy(Some(&step.old));
                step.changes.iter_mut().for_each(|change| change.level = policy.level(change));
            }
            let first = verdicts.events.len();
            verdicts
                .events
                .extend(event.steps.iter().filter_map(|step| step_diff(step, &event)).chain(additions(&event)));
            for diff in &mut verdicts.events[first..] {
                let added = diff.changes.iter_mut().filter(|change| change.kind == ChangeKind::EventAdded);
                added.for_each(|change| change.level = self.policy(Some(&diff.contract)).level(change));
            }
            self.bumps(&event, &mut verdicts.findings);
            self.removals(&event, &mut verdicts);
            self.sunsets(&event, &mut verdicts.findings);
            verdicts.findings.extend(self.copies(&event));
            verdicts.findings.extend(self.new_offences(base, head, &event, &verdicts.events[first..]));
        }
        let known = self.envelope(base);
        verdicts.findings.extend(
            self.envelope(head).into_iter().filter(|finding| known.iter().all(|old| old.subject != finding.subject)),
        );
        verdicts
    }

    /// Holds every event to the house standards.
    pub fn lint(&self, inventory: &Inventory, lineages: &[Lineage]) -> Vec<Finding> {
        let each = lineages.iter().flat_map(|event| [self.offences(inventory, &event.new, true), self.copies(event)]);
        each.flatten().chain(self.envelope(inventory)).collect()
    }

    /// Gives the finding its configured severity. `old` is the contract at base, which alone can be a draft.
    pub fn settle(&self, mut finding: Finding, old: Option<&Contract>) -> Option<Finding> {
        let policy = self.policy(old.or(finding.contract.as_deref()));
        finding.severity = policy.severity(finding.rule)?;
        if policy.drafts == Drafts::Warn && old.is_some_and(Contract::is_draft) {
            finding.severity = Severity::Warning;
        }
        Some(finding)
    }

    /// A sunset that gives ample notice.
    pub fn proposed_sunset(&self, contract: &Contract) -> Date {
        self.today.saturating_add((3 * i64::from(self.policy(Some(contract)).notice_days)).days())
    }
}

fn step_diff(step: &Step, event: &Lineage) -> Option<EventDiff> {
    let mut changes = step.changes.clone();
    let note = |kind, level, detail| Change { level, ..Change::new(kind, step.new.version_at(), detail) };
    if step.new.document.is_none() && step.new.version != step.old.version {
        if step.is_new_major() && changes.iter().all(|change| change.kind.is_patch()) {
            changes.push(note(
                ChangeKind::EventAdded,
                crate::model::Level::Minor,
                format!("gained the version {}", step.new.version),
            ));
        } else if changes.is_empty() {
            changes.push(note(
                ChangeKind::MetadataChanged,
                crate::model::Level::Patch,
                "has another version number".to_owned(),
            ));
        }
    }
    let (old, new) = (Arc::clone(&step.old), Arc::clone(&step.new));
    (!changes.is_empty()).then(|| EventDiff {
        from: Some(old.version.clone()),
        side_by_side: old.version != new.version
            && event.new.iter().any(|kept| kept.version == old.version && kept.is_published()),
        contract: Arc::clone(&new),
        old: Some(old),
        new: Some(new),
        changes,
    })
}

/// The published versions that have nothing to be compared with.
fn additions(event: &Lineage) -> impl Iterator<Item = EventDiff> {
    let is_new = |new: &&Arc<Contract>| {
        let known = |other: &Arc<Contract>| other.version == new.version;
        new.is_published() && !event.old.iter().any(known) && !event.steps.iter().any(|step| known(&step.new))
    };
    event.new.chunk_by(|a, b| a.version == b.version).map(|copies| &copies[0]).filter(is_new).map(|new| {
        let added =
            Change { level: crate::model::Level::Minor, ..Change::new(ChangeKind::EventAdded, &new.at, "was added") };
        EventDiff {
            old: None,
            new: Some(Arc::clone(new)),
            contract: Arc::clone(new),
            from: None,
            side_by_side: false,
            changes: vec![added],
        }
    })
}

/// Fills in one of a format's phrases.
fn phrase(template: &str, version: &Version, date: Date) -> String {
    let filled = template.replace("{version}", &version.to_string()).replace("{major}", &version.major().to_string());
    filled.replace("{date}", &date.to_string())
}

/// For a schema that is an event only because nothing else uses it.
fn how_to_exclude(contract: &Contract) -> String {
    match contract.naming {
        Naming::Declared | Naming::Key | Naming::Topic => String::new(),
        _ => format!(
            "\nif {} is no event, add `exclude = [{}]` to evcompat.toml",
            contract.name,
            toml::Value::from(globset::escape(contract.path()))
        ),
    }
}
