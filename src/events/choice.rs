//! Takes what the formats found, and decides which schemas are events and which are only parts of other events.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Inventory, key};
use crate::contract::{Contract, NonEvent};
use crate::formats::common::Candidates;
use crate::model::{Gap, Located, Problem};
use crate::schema::{BrokenType, TypeGraph, TypeRef};
use crate::words::regex;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Event,
    /// The payload of an event that a document describes, or a type in it.
    Described,
    /// A type in some other event.
    Part,
}

impl From<Candidates> for Inventory {
    /// Every schema ends up in some event: as one, or as a type that one reaches.
    fn from(candidates: Candidates) -> Self {
        let Candidates {
            mut described,
            mut standalone,
            mut helpers,
            mut gaps,
            receipts,
            reasons,
            broken,
            types,
            dependencies,
            outreach,
        } = candidates;
        let all = described.iter_mut().chain(&mut standalone).chain(helpers.iter_mut().filter_map(NonEvent::if_made));
        for contract in all.filter(|contract| contract.routing.key.is_some()).map(Arc::make_mut) {
            contract.routing.partitions =
                contract.routing.partitions.take().or_else(|| partitions_beside_key(contract));
            key::reduce_to_fields(contract, &types);
        }
        // A reference through a symlink reaches its target, which is then the part or the event.
        let used: FxHashSet<&str> = dependencies.iter().map(|dependency| dependency.used.as_str()).collect();
        standalone.retain(|contract| contract.at.file.link_target.is_none() || !used.contains(contract.path()));
        let roles = roles(&types, &described, &standalone);
        let (mut contracts, mut non_events) = (described, helpers);
        for (contract, role) in standalone.into_iter().zip(roles) {
            if role == Role::Event { contracts.push(contract) } else { non_events.push(NonEvent::Made(contract)) }
        }
        let mut by_type = FxHashMap::<TypeRef, Vec<Problem>>::default();
        for BrokenType { payload, problem } in broken {
            by_type.entry(payload).or_default().push(problem);
        }
        for (contract, flaw) in flaws_reached(&types, &by_type, &contracts) {
            // An informal contract never stops a check.
            if contract.is_informal() {
                let why = format!("the schema of {} cannot be read whole: {flaw}", contract.name);
                gaps.push(Gap::unchecked(contract.extent.clone(), why, "mend that schema"));
            } else {
                gaps.push(Gap::flaw(&contract.at.file, flaw.clone()));
            }
        }
        let documentation = Vec::new();
        Self {
            contracts,
            non_events,
            gaps,
            documentation,
            spared: Vec::new(),
            receipts,
            reasons,
            dependencies,
            outreach,
            types,
        }
    }
}

/// `3 / key = id`, or `id, 12 partitions`.
fn partitions_beside_key(contract: &Contract) -> Option<Located<usize>> {
    let at = &contract.routing.key.as_ref()?.at;
    let found = regex!(r"(?i)^\W*([0-9]+)\b|\b([0-9]+)\s*(?:partition|партици)").captures(at.text())?;
    Some(at.with(found.get(1).or(found.get(2))?.as_str().parse().ok()?))
}

/// The role of each standalone schema.
fn roles(types: &TypeGraph, described: &[Arc<Contract>], standalone: &[Arc<Contract>]) -> Vec<Role> {
    let payloads: FxHashSet<TypeRef> = described.iter().flat_map(|contract| contract.schemas.roots()).collect();
    let mut reach = Reach::new(types);
    reach.add(payloads.iter().copied());
    let first_role = |contract: &Arc<Contract>| {
        let is_described = match contract.schemas.payload {
            // A message with a name of its own stays an event inside a described envelope.
            Some(payload @ TypeRef::Protobuf(_)) if contract.is_declared() => payloads.contains(&payload),
            Some(payload) => reach.found.contains(&payload),
            None => false,
        };
        match (is_described, contract.is_declared()) {
            (true, _) => Role::Described,
            (false, true) => Role::Event,
            (false, false) => Role::Part,
        }
    };
    let mut roles: Vec<Role> = standalone.iter().map(first_role).collect();

    reach.add(events(standalone, &roles).flat_map(|contract| contract.schemas.roots()));
    for index in users_first(types, standalone) {
        if reach.lacks(&standalone[index]) {
            roles[index] = Role::Event;
            reach.add(standalone[index].schemas.roots());
        }
    }
    // A version stays an event when the next one is built on it.
    let names: FxHashSet<&str> = events(standalone, &roles).map(|contract| contract.name.as_str()).collect();
    for (contract, role) in standalone.iter().zip(&mut roles) {
        if *role == Role::Part && names.contains(contract.name.as_str()) {
            *role = Role::Event;
        }
    }
    roles
}

fn events<'c>(contracts: &'c [Arc<Contract>], roles: &[Role]) -> impl Iterator<Item = &'c Contract> {
    contracts.iter().zip(roles).filter(|(_, role)| **role == Role::Event).map(|(contract, _)| &**contract)
}

/// The candidates that no earlier one reaches, last first. Whatever uses one of them comes before it in this
/// order, and of a cycle only its first member is listed.
fn users_first(types: &TypeGraph, candidates: &[Arc<Contract>]) -> Vec<usize> {
    let (mut reach, mut starts) = (Reach::new(types), Vec::new());
    for (index, candidate) in candidates.iter().enumerate() {
        if reach.lacks(candidate) {
            reach.add(candidate.schemas.roots());
            starts.push(index);
        }
    }
    starts.reverse();
    starts
}

/// The problem of each broken type that an event reaches, in the text's order. It comes with the first such event, or
/// the first informal one if no other reaches it.
fn flaws_reached<'c>(
    types: &TypeGraph,
    broken: &'c FxHashMap<TypeRef, Vec<Problem>>,
    contracts: &'c [Arc<Contract>],
) -> Vec<(&'c Contract, &'c Problem)> {
    let mut found = Vec::new();
    if broken.is_empty() {
        return found;
    }
    let (informal, formal): (Vec<_>, Vec<_>) = contracts.iter().partition(|contract| contract.is_informal());
    let mut reach = Reach::new(types);
    for contract in formal.into_iter().chain(informal) {
        let flaws =
            reach.add(contract.schemas.roots()).into_iter().filter_map(|payload| broken.get(&payload)).flatten();
        found.extend(flaws.map(|flaw| (&**contract, flaw)));
    }
    found.sort_by(|(_, a), (_, b)| a.at.key().cmp(&b.at.key()));
    found
}

/// The types that some contracts reach.
struct Reach<'t> {
    types: &'t TypeGraph,
    found: FxHashSet<TypeRef>,
}

impl<'t> Reach<'t> {
    fn new(types: &'t TypeGraph) -> Self {
        Self { types, found: FxHashSet::default() }
    }

    /// Gives the types that were not reached before.
    fn add(&mut self, starts: impl Iterator<Item = TypeRef>) -> Vec<TypeRef> {
        let mut added: Vec<TypeRef> = starts.filter(|payload| self.found.insert(*payload)).collect();
        let mut next = 0;
        while let Some(&payload) = added.get(next) {
            self.types.for_each_part(payload, |part| {
                if self.found.insert(part) {
                    added.push(part);
                }
            });
            next += 1;
        }
        added
    }

    fn lacks(&self, contract: &Contract) -> bool {
        contract.schemas.payload.is_some_and(|payload| !self.found.contains(&payload))
    }
}
