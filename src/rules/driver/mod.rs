//! Gathers each kind of evidence, and shows it to the rules that ask for that kind.

mod diffs;
mod fate;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::evidence::{
    Captured, Consumption, Depth, EventChange, MajorChange, NewRelease, PublishedMajor, PublishedVersion,
    SideContracts, Sources, UnreadPeer, UnusedWaiver, VersionChange, WholeChange,
};
use super::{ALL, Checker, Context, Offence, Violation};
use crate::consumers::{Readers, Successors};
use crate::contract::{Contract, Standing};
use crate::events::{EventDiff, Inventory, Lineage, Major};
use crate::model::ChangeKind;

/// What every `Checker` of this kind finds.
macro_rules! offences {
    ($kind:ident, $evidence:expr) => {{
        let mut found: Vec<Offence> = Vec::new();
        for rule in ALL {
            for checker in rule.checks {
                if let Checker::$kind(check) = checker {
                    found.extend(check($evidence).into_iter().map(|violation| Offence { rule, violation }));
                }
            }
        }
        found
    }};
}

/// What a change does to each event, and what the rules say of that.
pub fn on_events(
    context: Context<'_>,
    [base, head]: [&Inventory; 2],
    lineages: Vec<Lineage>,
    readers: &Readers<'_>,
) -> (Vec<EventDiff>, Vec<Offence>) {
    let [successors_at_base, successors_at_head] = &[base, head].map(Successors::on);
    let [base, head] = &[base, head].map(|side| SideContracts::new(context, side));
    let (mut all_diffs, mut found) = (Vec::new(), Vec::new());
    for mut event in lineages {
        diffs::set_levels(&context, &mut event);
        let (event, mut diffs) = (&event, diffs::of_versions(&context, &event));
        let (before, remaining) = (&Major::published(&event.old), &Major::published(&event.new));
        found.extend(on_versions(context, event, before, readers));
        for (old, fate) in before.iter().zip(fate::of_each(event, before, remaining, context.today)) {
            let change =
                MajorChange { context, event, old, fate, remaining, successors_at_base, successors_at_head, readers };
            diffs.extend(diffs::of_removal(&change));
            let governed = |violation: Violation| violation.governed_by(Some(event.least_draft(old.contract)));
            found.extend(offences!(Major, &change).into_iter().map(|offence| offence.map(governed)));
        }
        // What may be no event is compared, and held to nothing else.
        if event.standing() == Standing::Event {
            found.extend(on_copies(event));
        }
        if event.standing() == Standing::Event && (!diffs.is_empty() || !is_untouched(event)) {
            let depth = depth(&diffs);
            found.extend(only_new(standards(head, &event.new, depth), || standards(base, &event.old, depth)));
            found.extend(offences!(Event, &EventChange { event, base, head, depth }));
        }
        for diff in &mut diffs {
            diff.consumers = readers.named(before, diff.as_consumers_know_it());
        }
        all_diffs.extend(diffs);
    }
    found.extend(only_new(offences!(SideStandard, head), || offences!(SideStandard, base)));
    (all_diffs, found)
}

/// Holds every event to the house standards.
pub fn on_side(context: Context<'_>, inventory: &Inventory, lineages: &[Lineage]) -> Vec<Offence> {
    let side = &SideContracts::new(context, inventory);
    let of_event = |event: &Lineage| [standards(side, &event.new, Depth::Fields), on_copies(event)];
    let events = lineages.iter().filter(|event| event.standing() == Standing::Event);
    events.flat_map(of_event).chain([offences!(SideStandard, side), offences!(Lint, side)]).flatten().collect()
}

/// `earlier` are base's entries for the same version, whose mistakes are not the change's.
pub fn on_consumption<'a>(entry: &Consumption<'_>, earlier: impl Iterator<Item = Consumption<'a>>) -> Vec<Offence> {
    let old_mistakes = || earlier.flat_map(|old| offences!(Consumption, &old)).collect();
    [only_new(offences!(Consumption, entry), old_mistakes), offences!(Reminder, entry)].concat()
}

pub fn on_code(sources: &Sources<'_>) -> Vec<Offence> {
    offences!(CodeStandard, sources)
}

pub fn on_traffic(captured: &Captured<'_>) -> Vec<Offence> {
    offences!(Traffic, captured)
}

pub fn on_peer(peer: &UnreadPeer<'_>) -> Vec<Offence> {
    offences!(Peer, peer)
}

pub fn on_whole_change(change: &WholeChange<'_>) -> Vec<Offence> {
    offences!(WholeChange, change)
}

pub fn on_release(release: &NewRelease<'_>) -> Vec<Offence> {
    offences!(Release, release)
}

pub fn on_unused_waiver(unused: &UnusedWaiver<'_>) -> Vec<Offence> {
    offences!(Waiver, unused)
}

/// The offences that base did not have.
pub fn only_new(mut at_head: Vec<Offence>, at_base: impl FnOnce() -> Vec<Offence>) -> Vec<Offence> {
    if !at_head.is_empty() {
        let at_base = at_base();
        let known: FxHashSet<_> = at_base.iter().map(|old| (old.rule.id, old.violation.subject.as_str())).collect();
        at_head.retain(|new| !known.contains(&(new.rule.id, new.violation.subject.as_str())));
    }
    at_head
}

fn on_versions(context: Context<'_>, event: &Lineage, old_majors: &[Major<'_>], readers: &Readers<'_>) -> Vec<Offence> {
    let Some(newest) = event.old.iter().chain(&event.new).map(|contract| &contract.version).max() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for steps in event.steps.chunk_by(|a, b| Arc::ptr_eq(&a.new, &b.new)) {
        let governed = |violation: Violation| {
            let old = Arc::clone(violation.compared.as_ref().map_or(&steps[0].old, |compared| &compared.old));
            violation.governed_by(Some(event.least_draft(&old)))
        };
        let own = offences!(Version, &VersionChange { context, event, steps, newest, old_majors, readers });
        found.extend(own.into_iter().map(|offence| offence.map(governed)));
    }
    found
}

fn on_copies(event: &Lineage) -> Vec<Offence> {
    event.divergent.iter().flat_map(|step| offences!(Copies, step)).collect()
}

/// Among one event's contracts. The newest version that has an offence stands for all.
fn standards(side: &SideContracts<'_>, contracts: &[Arc<Contract>], depth: Depth) -> Vec<Offence> {
    let (context, majors, mut found) = (side.context, Major::published(contracts), Vec::new());
    for (index, major) in majors.iter().enumerate() {
        found.extend(offences!(MajorStandard, &PublishedMajor { context, major, newer: &majors[index + 1..] }));
    }
    for contract in contracts.iter().rev().filter(|contract| contract.is_published()) {
        let own = offences!(VersionStandard, &PublishedVersion { context, side, contract, depth });
        found.extend(own.into_iter().map(|offence| offence.map(|violation| violation.on(contract))));
    }
    let mut seen = FxHashSet::default();
    found.retain(|offence| seen.insert((offence.rule.id, offence.violation.subject.clone())));
    found
}

fn is_untouched(event: &Lineage) -> bool {
    let mut pairs = event.old.iter().zip(&event.new);
    event.old.len() == event.new.len()
        && pairs.all(|(old, new)| Arc::ptr_eq(&old.at.file, &new.at.file) && old.standing == new.standing)
}

fn depth(diffs: &[EventDiff]) -> Depth {
    let only_words = diffs.iter().flat_map(|diff| &diff.changes).all(|change| change.kind == ChangeKind::DocsChanged);
    if only_words { Depth::Words } else { Depth::Fields }
}
