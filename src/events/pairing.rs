//! Decides which version of an event is compared with which.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::comparison::Comparison;
use super::copies::{self, Copies};
use super::{identity, topics};
use crate::config::Policy;
use crate::contract::{Authority, Contract};
use crate::events::{AffectedFiles, Inventory, Lineage, Step};
use crate::model::{Change, ChangeKind, Problem, Scheme, Version};

const MOST_VERSIONS: usize = 1_000;
/// A change to a shared type counts once for each event that reaches it.
const MOST_CHANGES: usize = 100_000;

/// A version that a new one may be compared with.
#[derive(Clone, Copy)]
enum Predecessor<'c> {
    AtBase(Copies<'c>),
    /// The change adds it too.
    AtHead(Copies<'c>),
}

impl<'c> Predecessor<'c> {
    fn copies(self) -> Copies<'c> {
        let (Self::AtBase(copies) | Self::AtHead(copies)) = self;
        copies
    }
}

pub struct Pairing<'a> {
    pub base: &'a Inventory,
    pub head: &'a Inventory,
    /// Two files are compared, so one schema on each side is one event, whatever its name.
    pub are_single_files: bool,
    /// `None` to compare all types.
    pub affected: Option<&'a AffectedFiles>,
    pub policy: PolicyOf<'a>,
}

/// How a contract is compared with what follows it. Only `semantics` and `transitive` have a say in that.
type PolicyOf<'a> = &'a dyn Fn(&Contract) -> Policy<'a>;

struct Comparisons<'a> {
    across: Comparison<'a>,
    within_head: Comparison<'a>,
    policy: PolicyOf<'a>,
}

impl Pairing<'_> {
    /// Every event of either side, with its changes.
    pub fn lineages(&self) -> Result<Vec<Lineage>, Problem> {
        let Self { base, head, policy, .. } = *self;
        let [across, within_head] = [base, head].map(|side| Comparison::new(side, head));
        let mut comparisons = Comparisons { across, within_head, policy };
        comparisons.across.affected = self.affected;
        let alike = |old: &Contract, new: &Contract| identity::are_alike(&mut comparisons.across, old, new);
        let single = if self.are_single_files { identity::single(base, head) } else { None };
        let mut events = single.map_or_else(|| identity::events(base, head, alike), |event| vec![event]);
        let in_code = &majors_in_code(base) & &majors_in_code(head);
        let lives_on = |old: &Arc<Contract>| {
            old.authority == Authority::Schema && in_code.contains(&(&old.name, old.version.major()))
        };
        let mut changes = 0;
        for event in &mut events {
            event.old_stays |= event.new.is_empty() && event.old.iter().all(lives_on);
            let Some(contract) = event.old.last().or(event.new.last()) else { continue };
            if versions(&event.old).len().max(versions(&event.new).len()) > MOST_VERSIONS {
                let message = format!("{} has more than the limit of {MOST_VERSIONS} versions", contract.name);
                return Err(contract.at.problem(message));
            }
            event.steps = comparisons.steps(&event.old, &event.new);
            for copies in versions(&event.new) {
                let is_edited = |copy: &Arc<Contract>| {
                    let own_step = event.steps.iter().find(|step| Arc::ptr_eq(&step.new, copy));
                    own_step.is_none_or(|step| step.old.version != copy.version || !step.changes.is_empty())
                };
                if copies.len() > 1 && copies.iter().any(is_edited) {
                    event.divergent.extend(comparisons.divergent(copies));
                }
            }
            changes += event.steps.iter().chain(&event.divergent).map(|step| step.changes.len()).sum::<usize>();
            if changes > MOST_CHANGES {
                let message =
                    format!("the events have more than the limit of {MOST_CHANGES} changes; split the change");
                return Err(contract.at.problem(message));
            }
        }
        Ok(events)
    }
}

fn majors_in_code(side: &Inventory) -> FxHashSet<(&String, u64)> {
    let types = side.contracts.iter().filter(|own| own.authority == Authority::Code && own.is_published());
    types.map(|own| (&own.name, own.version.major())).collect()
}

fn versions(contracts: &[Arc<Contract>]) -> Vec<Copies<'_>> {
    contracts.chunk_by(|a, b| a.version == b.version).collect()
}

fn is_published(copies: Copies<'_>) -> bool {
    copies.iter().any(|copy| copy.is_published())
}

fn step(comparison: &mut Comparison<'_>, old: &Arc<Contract>, new: &Arc<Contract>, policy: PolicyOf<'_>) -> Step {
    Step { changes: comparison.changes(old, new, policy(old).semantics), old: Arc::clone(old), new: Arc::clone(new) }
}

impl Comparisons<'_> {
    fn steps(&mut self, old: &[Arc<Contract>], new: &[Arc<Contract>]) -> Vec<Step> {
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
                let comes_alive =
                    !is_published(same) && is_published(copies) && old.iter().any(|old| old.is_published());
                if comes_alive {
                    // Nothing held it to its predecessors while it was retired.
                    for predecessor in self.predecessors(&earlier, version) {
                        steps.extend(self.steps_from(predecessor, copies));
                    }
                }
                if !comes_alive || earlier.is_empty() {
                    steps.extend(self.steps_in_place(same, copies, new));
                }
                // Snowplow reads each version's data with the later ones, so those must accept a newcomer's below them.
                if let Some(below @ Predecessor::AtHead(added)) = earlier.last().copied()
                    && version.scheme == Scheme::Dashed
                    && version.same_major(&added[0].version)
                    && is_published(copies)
                {
                    steps.extend(self.steps_from(below, copies));
                }
                continue;
            }
            // A new event has no consumers yet, and an archived version only fills in history.
            if old.is_empty() || !is_published(copies) {
                continue;
            }
            for predecessor in self.predecessors(&earlier, version) {
                steps.extend(self.steps_from(predecessor, copies));
            }
            // A version that replaces a higher one is read by that one's consumers.
            if let Some(higher) = same_or_higher
                && new.iter().all(|other| other.version < higher[0].version)
            {
                steps.extend(self.steps_from(Predecessor::AtBase(higher), copies));
            }
            earlier.push(Predecessor::AtHead(copies));
        }
        for step in &mut steps {
            step.changes.extend(topics::no_longer_sent(&step.old, &step.new, new));
        }
        steps
    }

    /// One step to each copy of a version that base has too.
    fn steps_in_place(&mut self, old: Copies<'_>, new: Copies<'_>, head: &[Arc<Contract>]) -> Vec<Step> {
        let (mut steps, mut followed) = (Vec::new(), FxHashSet::default());
        for (old, new) in copies::within_version(old, new, head) {
            let is_extra_copy = !followed.insert(Arc::as_ptr(old));
            let mut step = step(&mut self.across, old, new, self.policy);
            // A further copy takes nothing away by leaving out what is around the payload.
            let is_restated = |change: &Change| change.kind == ChangeKind::KeyChanged && new.routing.key.is_some();
            if is_extra_copy {
                step.changes
                    .retain(|change| !change.kind.is_patch() && (!change.path.is_empty() || is_restated(change)));
            }
            steps.push(step);
        }
        steps
    }

    /// One step to each copy of a new version.
    fn steps_from(&mut self, predecessor: Predecessor<'_>, copies: Copies<'_>) -> Vec<Step> {
        let (comparison, others) = match predecessor {
            Predecessor::AtBase(others) => (&mut self.across, others),
            Predecessor::AtHead(others) => (&mut self.within_head, others),
        };
        let pairs = copies::between_versions(others, copies).into_iter();
        pairs.map(|(other, copy)| step(comparison, other, copy, self.policy)).collect()
    }

    /// The nearest published version before this one, and the rest of its major that asks for it. Newest first.
    fn predecessors<'c>(&self, earlier: &[Predecessor<'c>], version: &Version) -> Vec<Predecessor<'c>> {
        let mut published = earlier.iter().rev().filter(|other| is_published(other.copies()));
        let Some(nearest) = published.next().or(earlier.last()) else { return Vec::new() };
        let is_transitive = |other: &&Predecessor<'_>| {
            let contract = &other.copies()[0];
            contract.version.same_major(version) && (self.policy)(contract).transitive
        };
        [nearest].into_iter().chain(published.filter(is_transitive)).copied().collect()
    }

    /// The copies of one version that differ from its first copy.
    fn divergent(&mut self, copies: Copies<'_>) -> Vec<Step> {
        let mut described = copies.iter().filter(|copy| copy.schemas.payload.is_some());
        let Some(first) = described.next() else { return Vec::new() };
        let mut found = Vec::new();
        for other in described {
            let mut step = step(&mut self.within_head, first, other, self.policy);
            step.changes.retain(|change| !change.kind.is_patch() && change.kind != ChangeKind::TopicChanged);
            if !step.changes.is_empty() {
                found.push(step);
            }
        }
        found
    }
}
