//! Takes two sides and their events, shows each rule its evidence, and gives the findings under the configuration.

mod diffs;
mod fate;
mod floor;
mod search;
mod waivers;

use std::sync::Arc;

use jiff::ToSpan;
use jiff::civil::Date;
use rustc_hash::FxHashSet;

pub use search::FieldSearch;
pub use waivers::WaiverHistory;

use super::evidence::{
    Captured, Consumption, Depth, EventChange, Holdings, MajorChange, NewRelease, PublishedMajor, PublishedVersion,
    Run, Sources, UnreadPeer, UnusedWaiver, VersionChange,
};
use super::wording::how_it_was_read;
use super::{ALL, Checker, EventDiff, Finding, Timing};
use crate::config::{Config, Drafts, Flags, Informal, Policy};
use crate::consumers::{Readers, Successors};
use crate::contract::Contract;
use crate::events::{Inventory, Lineage, Major};
use crate::model::{ChangeKind, Severity};
use crate::traffic::Code;

/// The findings of every rule whose `Checker` is of this kind.
macro_rules! findings {
    ($kind:ident, $evidence:expr) => {{
        let mut found: Vec<Finding> = Vec::new();
        for rule in ALL {
            if let Checker::$kind(check) = rule.check {
                found.extend(check($evidence));
            }
        }
        found
    }};
}

/// Everything that a rule may depend on besides the contracts.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub config: &'a Config,
    /// The policy of `--policy`, whose errors `config` cannot take back.
    pub floor: Option<&'a Config>,
    pub flags: Flags,
    pub today: Date,
    pub occasion: Occasion,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Change,
    /// All the changes between two tags.
    Release,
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

    /// The first day that gives the notice which the policy asks for.
    pub fn earliest_sunset(&self, contract: &Contract) -> Date {
        self.today.saturating_add(i64::from(self.policy(Some(contract)).notice_days).days())
    }

    /// A sunset that gives ample notice.
    pub fn proposed_sunset(&self, contract: &Contract) -> Date {
        self.today.saturating_add((3 * i64::from(self.policy(Some(contract)).notice_days)).days())
    }

    /// Judges what a change does to each event.
    pub fn diff(&self, base: &Inventory, head: &Inventory, lineages: Vec<Lineage>, readers: &Readers<'_>) -> Verdicts {
        let successors = [base, head].map(Successors::on);
        let (base, head) = (Holdings::new(*self, base), Holdings::new(*self, head));
        let mut verdicts = Verdicts::default();
        for mut event in lineages {
            diffs::set_levels(self, &mut event);
            let mut own =
                Verdicts { events: diffs::of_versions(self, &event), findings: self.on_versions(&event, readers) };
            self.on_majors(&event, readers, &successors, &mut own);
            own.findings.extend(self.on_copies(&event));
            if !own.events.is_empty() || !has_same_files(&event) {
                let change = EventChange { event: &event, base: &base, head: &head, depth: depth(&own.events) };
                own.findings.extend(self.on_event(&change));
            }
            super::metadata::drop_covered(&mut own.findings);
            verdicts.events.extend(own.events);
            verdicts.findings.extend(own.findings);
        }
        verdicts.findings.extend(only_new(self.side_offences(&head), || self.side_offences(&base)));
        verdicts
    }

    /// Holds every event to the house standards.
    pub fn lint(&self, inventory: &Inventory, lineages: &[Lineage]) -> Vec<Finding> {
        let side = Holdings::new(*self, inventory);
        let mut found = Vec::new();
        for event in lineages {
            found.extend(self.offences(&side, &event.new, Depth::Fields));
            found.extend(self.on_copies(event));
        }
        found.extend(self.side_offences(&side));
        found.extend(self.settle_all(findings!(Lint, &side)));
        found
    }

    pub fn on_code(&self, inventory: &Inventory, code: &Code) -> Vec<Finding> {
        self.settle_all(findings!(CodeStandard, &Sources { rules: *self, inventory, code }))
    }

    pub fn on_traffic(&self, captured: &Captured<'_>) -> Vec<Finding> {
        self.settle_all(findings!(Traffic, captured))
    }

    pub fn on_consumption(&self, consumption: &Consumption<'_>) -> Vec<Finding> {
        self.with_floor(|rules| rules.settle_all(findings!(Consumption, consumption)))
    }

    pub fn on_peer(&self, peer: &UnreadPeer<'_>) -> Option<Finding> {
        self.settle(super::unread::in_peer(peer), None)
    }

    pub fn on_run(&self, run: &Run<'_>) -> Vec<Finding> {
        self.with_floor(|rules| rules.settle_all(findings!(Run, run)))
    }

    pub(super) fn on_release(&self, release: &NewRelease<'_>) -> Vec<Finding> {
        self.with_floor(|rules| rules.settle_all(findings!(Release, release)))
    }

    fn on_unused_waiver(&self, unused: &UnusedWaiver<'_>) -> Vec<Finding> {
        self.settle_all(findings!(Waiver, unused))
    }

    fn on_versions(&self, event: &Lineage, readers: &Readers<'_>) -> Vec<Finding> {
        let Some(newest) = event.old.iter().chain(&event.new).map(|contract| &contract.version).max() else {
            return Vec::new();
        };
        let old_majors = &Major::published(&event.old);
        let mut found = Vec::new();
        for steps in event.steps.chunk_by(|a, b| Arc::ptr_eq(&a.new, &b.new)) {
            for finding in
                findings!(Version, &VersionChange { rules: *self, event, steps, newest, old_majors, readers })
            {
                let old = Arc::clone(finding.compared.as_ref().map_or(&steps[0].old, |compared| &compared.old));
                found.extend(self.settle(finding, Some(event.least_draft(&old))));
            }
        }
        found
    }

    fn on_majors(
        &self,
        event: &Lineage,
        readers: &Readers<'_>,
        successors: &[Successors<'_>; 2],
        verdicts: &mut Verdicts,
    ) {
        let [successors_at_base, successors_at_head] = successors;
        let (before, after) = (Major::published(&event.old), Major::published(&event.new));
        for (old, fate) in before.iter().zip(fate::of_each(event, &before, &after, self.today)) {
            let change = MajorChange {
                rules: *self,
                event,
                old,
                fate,
                remaining: &after,
                successors_at_base,
                successors_at_head,
                readers,
            };
            verdicts.events.extend(diffs::of_removal(&change));
            for finding in findings!(Major, &change) {
                verdicts.findings.extend(self.settle(finding, Some(event.least_draft(old.contract))));
            }
        }
    }

    fn on_copies(&self, event: &Lineage) -> Vec<Finding> {
        self.settle_all(event.divergent.iter().flat_map(|step| findings!(Copies, step)).collect())
    }

    fn on_event(&self, change: &EventChange<'_, '_>) -> Vec<Finding> {
        let EventChange { event, base, head, depth } = *change;
        let mut found = only_new(self.offences(head, &event.new, depth), || self.offences(base, &event.old, depth));
        found.extend(self.settle_all(findings!(Event, change)));
        let too_soon = super::field_notice::too_soon(change).into_iter();
        found.extend(too_soon.filter_map(|(finding, old)| self.settle(finding, old)));
        found
    }

    /// Against the standards, among one event's contracts. The newest version that has an offence stands for all.
    fn offences(&self, side: &Holdings<'_>, contracts: &[Arc<Contract>], depth: Depth) -> Vec<Finding> {
        let mut found = Vec::new();
        let majors = Major::published(contracts);
        for (index, major) in majors.iter().enumerate() {
            found
                .extend(findings!(MajorStandard, &PublishedMajor { rules: *self, major, newer: &majors[index + 1..] }));
        }
        for contract in contracts.iter().rev().filter(|contract| contract.is_published()) {
            let own = findings!(VersionStandard, &PublishedVersion { rules: side.rules, side, contract, depth });
            found.extend(own.into_iter().map(|finding| finding.on(contract)));
        }
        let mut seen = FxHashSet::default();
        found.retain(|finding| seen.insert((finding.rule, finding.subject.clone())));
        self.settle_all(found)
    }

    fn side_offences(&self, side: &Holdings<'_>) -> Vec<Finding> {
        self.settle_all(findings!(SideStandard, side))
    }

    fn settle_all(&self, findings: Vec<Finding>) -> Vec<Finding> {
        findings.into_iter().filter_map(|finding| self.settle(finding, None)).collect()
    }

    /// Gives the finding its configured severity, or drops it. `old` is the contract at base, which chooses the
    /// overrides, and alone can be a draft.
    fn settle(&self, mut finding: Finding, old: Option<&Contract>) -> Option<Finding> {
        let rule = finding.rule;
        if self.occasion == Occasion::Release && rule.timing == Timing::EachChange {
            return None;
        }
        if finding.stops_the_run {
            return Some(Finding { severity: Severity::Error, ..finding });
        }
        let contract = old.or(finding.contract.as_deref());
        let policy = self.policy(contract);
        finding.severity = policy.severity(rule.id(), rule.default)?;
        if finding.is_beyond_reach || policy.drafts == Drafts::Warn && old.is_some_and(Contract::is_draft) {
            finding.severity = Severity::Warning;
        }
        if let Some(remark) = contract.and_then(how_it_was_read) {
            finding.help += &remark;
            if self.config.informal == Informal::Warn || rule.check.is_standard() {
                finding.severity = Severity::Warning;
            }
        }
        Some(finding)
    }
}

fn has_same_files(event: &Lineage) -> bool {
    event.old.len() == event.new.len()
        && event.old.iter().zip(&event.new).all(|(old, new)| Arc::ptr_eq(&old.at.file, &new.at.file))
}

fn depth(diffs: &[EventDiff]) -> Depth {
    let only_words = diffs.iter().flat_map(|diff| &diff.changes).all(|change| change.kind == ChangeKind::DocsChanged);
    if only_words { Depth::Words } else { Depth::Fields }
}

/// The offences that base did not have.
pub fn only_new(mut at_head: Vec<Finding>, at_base: impl FnOnce() -> Vec<Finding>) -> Vec<Finding> {
    if !at_head.is_empty() {
        let at_base = at_base();
        let known: FxHashSet<_> = at_base.iter().map(|old| (old.rule, old.subject.as_str())).collect();
        at_head.retain(|finding| !known.contains(&(finding.rule, finding.subject.as_str())));
    }
    at_head
}
