//! Takes the inventories of two sides, and gives each event with its steps: which version is compared with which.

use std::sync::Arc;

use super::comparison::Comparison;
use super::{identity, topics};
use crate::contract::Contract;
use crate::events::{Inventory, Lineage, Step};
use crate::model::{ChangeKind, Problem, Version};
use crate::schema::Semantics;

const MOST_VERSIONS: usize = 1_000;
/// A change to a shared type counts once for each event that reaches it.
const MOST_CHANGES: usize = 100_000;

/// How one event is compared.
pub struct Method {
    pub semantics: Semantics,
    pub transitive: bool,
}

/// The contracts that describe one version of an event. There is at least one.
type Copies<'c> = &'c [Arc<Contract>];

/// A version that a new one may be compared with.
#[derive(Clone, Copy)]
enum Predecessor<'c> {
    AtBase(Copies<'c>),
    /// The change adds it too.
    AtHead(Copies<'c>),
}

impl Predecessor<'_> {
    fn version(&self) -> &Version {
        let (Self::AtBase(copies) | Self::AtHead(copies)) = self;
        &copies[0].version
    }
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
    let single = if two_files { identity::single(base, head) } else { None };
    let mut events = match single {
        Some(event) => vec![event],
        None => identity::events(base, head, alike),
    };
    let mut changes = 0;
    for event in &mut events {
        let Some(contract) = event.old.last().or(event.new.last()) else { continue };
        if versions(&event.old).len().max(versions(&event.new).len()) > MOST_VERSIONS {
            let message = format!("{} has more than the limit of {MOST_VERSIONS} versions", contract.name);
            return Err(contract.at.problem(message));
        }
        let method = method(contract);
        event.steps = comparisons.steps(&event.old, &event.new, &method);
        event.divergent = comparisons.divergent(&event.new, method.semantics);
        changes += event.steps.iter().chain(&event.divergent).map(|step| step.changes.len()).sum::<usize>();
        if changes > MOST_CHANGES {
            let message = format!("the events have more than the limit of {MOST_CHANGES} changes; split the change");
            return Err(contract.at.problem(message));
        }
    }
    Ok(events)
}

fn versions(contracts: &[Arc<Contract>]) -> Vec<Copies<'_>> {
    contracts.chunk_by(|a, b| a.version == b.version).collect()
}

/// Of several copies, the one that `contract` continues.
fn counterpart<'c>(copies: impl Iterator<Item = &'c Arc<Contract>>, contract: &Contract) -> Option<&'c Arc<Contract>> {
    copies.min_by_key(|other| Distance {
        other_path: other.path() != contract.path(),
        only_one_has_a_payload: other.payload.is_some() != contract.payload.is_some(),
        other_topics: topic_names(other).ne(topic_names(contract)),
        other_anchor: other.anchor != contract.anchor,
    })
}

/// How unlike two copies are. The first field that differs decides.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    other_path: bool,
    only_one_has_a_payload: bool,
    other_topics: bool,
    other_anchor: bool,
}

fn topic_names(contract: &Contract) -> impl Iterator<Item = &String> {
    contract.topics.iter().map(|topic| &topic.value)
}

/// The version right before this one, and if the method is transitive the rest of its major. Newest first.
fn predecessors<'c>(earlier: &[Predecessor<'c>], version: &Version, method: &Method) -> Vec<Predecessor<'c>> {
    let Some((last, rest)) = earlier.split_last() else { return Vec::new() };
    let mut found = vec![*last];
    if method.transitive {
        found.extend(rest.iter().rev().filter(|other| other.version().same_major(version)));
    }
    found
}

fn step(comparison: &mut Comparison<'_>, old: &Arc<Contract>, new: &Arc<Contract>, semantics: Semantics) -> Step {
    Step { changes: comparison.changes(old, new, semantics), old: Arc::clone(old), new: Arc::clone(new) }
}

impl Comparisons<'_> {
    fn steps(&mut self, old: &[Arc<Contract>], new: &[Arc<Contract>], method: &Method) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut earlier = Vec::new();
        let mut at_base = versions(old).into_iter().peekable();
        for copies in versions(new) {
            let version = &copies[0].version;
            while let Some(lower) = at_base.next_if(|old| old[0].version < *version) {
                earlier.push(Predecessor::AtBase(lower));
            }
            let same_or_higher = at_base.peek().copied();
            if let Some(same) = same_or_higher
                && same[0].version == *version
            {
                for (old, new) in pair_copies(same, copies) {
                    steps.push(step(&mut self.across, old, new, method.semantics));
                }
                continue;
            }
            // A new event has no consumers yet, and an archived version only fills in history.
            if old.is_empty() || copies.iter().all(|copy| !copy.is_published()) {
                continue;
            }
            for predecessor in predecessors(&earlier, version, method) {
                steps.extend(self.steps_from(predecessor, copies, method.semantics));
            }
            // A version that replaces a higher one is read by that one's consumers.
            if let Some(higher) = same_or_higher
                && new.iter().all(|other| other.version < higher[0].version)
            {
                steps.extend(self.steps_from(Predecessor::AtBase(higher), copies, method.semantics));
            }
            earlier.push(Predecessor::AtHead(copies));
        }
        for step in &mut steps {
            step.changes.extend(topics::no_longer_sent(&step.old, &step.new, new));
        }
        steps
    }

    /// One step to each copy of a new version.
    fn steps_from(&mut self, predecessor: Predecessor<'_>, copies: Copies<'_>, semantics: Semantics) -> Vec<Step> {
        let (comparison, others) = match predecessor {
            Predecessor::AtBase(others) => (&mut self.across, others),
            Predecessor::AtHead(others) => (&mut self.within_head, others),
        };
        let mut steps = Vec::new();
        for copy in copies {
            if let Some(other) = counterpart(others.iter(), copy) {
                steps.push(step(comparison, other, copy, semantics));
            }
        }
        steps
    }

    /// The copies of one version that differ from its first copy.
    fn divergent(&mut self, contracts: &[Arc<Contract>], semantics: Semantics) -> Vec<Step> {
        let mut found = Vec::new();
        for copies in versions(contracts) {
            let mut described = copies.iter().filter(|copy| copy.payload.is_some());
            let Some(first) = described.next() else { continue };
            for other in described {
                let mut step = step(&mut self.within_head, first, other, semantics);
                step.changes.retain(|change| !change.kind.is_patch() && change.kind != ChangeKind::TopicChanged);
                if !step.changes.is_empty() {
                    found.push(step);
                }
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
        if let Some(partner) = counterpart(free.iter().copied(), copy) {
            free.retain(|other| !Arc::ptr_eq(partner, other));
            pairs.push((copy, partner));
        } else if copy.payload.is_some()
            && let Some(remaining) = counterpart(new.iter(), copy)
        {
            pairs.push((copy, remaining));
        }
    }
    pairs
}
