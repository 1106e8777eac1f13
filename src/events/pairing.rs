//! Which version of an event is compared with which.

use std::sync::Arc;

use super::comparison::Comparison;
use super::identity;
use crate::contract::Contract;
use crate::events::{Inventory, Lineage, Step};
use crate::model::Problem;
use crate::schema::Semantics;

const MOST_VERSIONS: usize = 1_000;
/// A change to a shared type counts once for each event that reaches it.
const MOST_CHANGES: usize = 100_000;

/// How one event is compared.
pub struct Method {
    pub semantics: Semantics,
    pub transitive: bool,
}

struct Comparisons<'a> {
    across: Comparison<'a>,
    within_head: Comparison<'a>,
}

/// Every event of either side, with its changes. With `two_files`, one schema on each side is one event.
pub fn lineages(
    base: &Inventory,
    head: &Inventory,
    two_files: bool,
    method: impl Fn(&Contract) -> Method,
) -> Result<Vec<Lineage>, Problem> {
    let mut comparisons = Comparisons { across: Comparison::new(base, head), within_head: Comparison::new(head, head) };
    let alike = |old: &Contract, new: &Contract| {
        comparisons.across.changes(old, new, Semantics::Contract).iter().all(|change| change.kind.is_patch())
    };
    let mut events = two_files
        .then(|| identity::single(base, head))
        .flatten()
        .unwrap_or_else(|| identity::events(base, head, alike));
    let mut changes = 0;
    for event in &mut events {
        let Some(contract) = event.old.last().or(event.new.last()) else { continue };
        if versions(&event.old).len().max(versions(&event.new).len()) > MOST_VERSIONS {
            return Err(contract
                .at
                .problem(format!("{} has more than the limit of {MOST_VERSIONS} versions", contract.name)));
        }
        let method = method(contract);
        event.steps = comparisons.steps(&event.old, &event.new, &method);
        event.divergent = comparisons.divergent(&event.new, method.semantics);
        changes += event.steps.iter().chain(&event.divergent).map(|step| step.changes.len()).sum::<usize>();
        if changes > MOST_CHANGES {
            return Err(contract
                .at
                .problem(format!("the events have more than the limit of {MOST_CHANGES} changes; split the change")));
        }
    }
    Ok(events)
}

fn versions(contracts: &[Arc<Contract>]) -> Vec<&[Arc<Contract>]> {
    contracts.chunk_by(|a, b| a.version == b.version).collect()
}

/// Of several copies, the one that `contract` continues.
fn counterpart<'c>(
    copies: impl Iterator<Item = &'c Arc<Contract>> + Clone,
    contract: &Contract,
) -> Option<&'c Arc<Contract>> {
    let topics = |other: &Contract| {
        other.topics.iter().map(|topic| &topic.value).eq(contract.topics.iter().map(|topic| &topic.value))
    };
    let has_payload = |other: &Contract| other.payload.is_some() == contract.payload.is_some();
    copies.min_by_key(|other| {
        (other.path() != contract.path(), !has_payload(other), !topics(other), other.anchor != contract.anchor)
    })
}

fn step(comparison: &mut Comparison<'_>, old: &Arc<Contract>, new: &Arc<Contract>, semantics: Semantics) -> Step {
    Step { changes: comparison.changes(old, new, semantics), old: Arc::clone(old), new: Arc::clone(new) }
}

impl Comparisons<'_> {
    fn steps(&mut self, old: &[Arc<Contract>], new: &[Arc<Contract>], method: &Method) -> Vec<Step> {
        let (before, after) = (versions(old), versions(new));
        let mut steps = Vec::new();
        // Each version so far, as base has it if it does; `true` for those.
        let mut earlier: Vec<(&[Arc<Contract>], bool)> = Vec::new();
        let mut waiting = before.iter().peekable();
        for copies in after {
            let version = &copies[0].version;
            earlier.extend(
                std::iter::from_fn(|| waiting.next_if(|old| old[0].version < *version)).map(|old| (*old, true)),
            );
            if let Some(same) = waiting.peek().filter(|old| old[0].version == *version) {
                steps.extend(
                    pair_copies(same, copies)
                        .into_iter()
                        .map(|(old, new)| step(&mut self.across, old, new, method.semantics)),
                );
                continue;
            }
            // A new event has no consumers yet, and an archived version only fills in history.
            if before.is_empty() || copies.iter().all(|copy| !copy.is_published()) {
                continue;
            }
            let in_major =
                |(others, _): &&(&[Arc<Contract>], bool)| method.transitive && others[0].version.same_major(version);
            let mut predecessors: Vec<_> =
                earlier.last().into_iter().chain(earlier.iter().rev().skip(1).filter(in_major)).copied().collect();
            // A version that replaces a higher one is read by that one's consumers.
            let replaced = waiting.peek().filter(|old| new.iter().all(|other| other.version < old[0].version));
            predecessors.extend(replaced.map(|old| (**old, true)));
            for ((others, at_base), copy) in
                predecessors.into_iter().flat_map(|found| copies.iter().map(move |copy| (found, copy)))
            {
                let comparison = if at_base { &mut self.across } else { &mut self.within_head };
                steps.extend(
                    counterpart(others.iter(), copy).map(|other| step(comparison, other, copy, method.semantics)),
                );
            }
            earlier.push((copies, false));
        }
        for step in &mut steps {
            step.changes.extend(super::topics::no_longer_sent(&step.old, &step.new, new));
        }
        steps
    }

    fn divergent(&mut self, contracts: &[Arc<Contract>], semantics: Semantics) -> Vec<Step> {
        let mut found = Vec::new();
        for copies in versions(contracts) {
            let mut described = copies.iter().filter(|copy| copy.payload.is_some());
            let Some(first) = described.next() else { continue };
            for other in described {
                let mut step = step(&mut self.within_head, first, other, semantics);
                step.changes
                    .retain(|change| !change.kind.is_patch() && change.kind != crate::model::ChangeKind::TopicChanged);
                found.extend((!step.changes.is_empty()).then_some(step));
            }
        }
        found
    }
}

/// Copies are paired by path. The readers of a copy that is gone are left with one that remains.
fn pair_copies<'c>(old: &'c [Arc<Contract>], new: &'c [Arc<Contract>]) -> Vec<(&'c Arc<Contract>, &'c Arc<Contract>)> {
    let mut free: Vec<&Arc<Contract>> = new.iter().collect();
    let (stayed, moved): (Vec<_>, Vec<_>) =
        old.iter().partition(|copy| new.iter().any(|other| other.path() == copy.path()));
    let mut pairs = Vec::new();
    for copy in stayed.into_iter().chain(moved) {
        let partner = counterpart(free.iter().copied(), copy);
        free.retain(|other| partner.is_none_or(|partner| !Arc::ptr_eq(partner, other)));
        let remaining = || counterpart(new.iter(), copy).filter(|_| copy.payload.is_some());
        pairs.extend(partner.or_else(remaining).map(|partner| (copy, partner)));
    }
    pairs
}
