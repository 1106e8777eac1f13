//! Takes what the formats found, and decides which schemas are events and which are only parts of other events.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Inventory, key};
use crate::contract::Contract;
use crate::formats::common::Harvest;
use crate::model::Problem;
use crate::schema::{BrokenType, Payload, TypeGraph};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Event,
    /// The payload of an event that a document describes, or a type in it.
    Described,
    /// A type in some other event.
    Part,
}

impl From<Harvest> for Inventory {
    /// Every schema ends up in some event: as one, or as a type that one reaches.
    fn from(harvest: Harvest) -> Self {
        let Harvest { mut described, mut standalone, helpers, mut problems, broken, types, .. } = harvest;
        for contract in described.iter_mut().chain(&mut standalone) {
            key::settle(contract, &types);
        }
        let roles = roles(&types, &described, &standalone);
        let spoiled = spoiled(&types, broken, described.iter().chain(&standalone));
        let (mut contracts, mut latent) = (Vec::new(), Vec::from_iter(helpers.into_iter().map(Arc::new)));
        let described = described.into_iter().map(|contract| (contract, Role::Event));
        for (contract, role) in described.chain(standalone.into_iter().zip(roles)) {
            match (role, contract.schemas().find_map(|payload| spoiled.get(&payload))) {
                (Role::Event, Some(problem)) => problems.push((Arc::clone(&contract.at.file), problem.clone())),
                (Role::Event, None) => contracts.push(Arc::new(contract)),
                (_, Some(_)) => {}
                (_, None) => latent.push(Arc::new(contract)),
            }
        }
        Self { contracts, latent, problems, types }
    }
}

/// The role of each standalone schema.
fn roles(types: &TypeGraph, described: &[Contract], standalone: &[Contract]) -> Vec<Role> {
    let payloads: FxHashSet<Payload> = described.iter().flat_map(Contract::schemas).collect();
    let mut reach = Reach::new(types);
    reach.add(payloads.iter().copied());
    let first_role = |contract: &Contract| {
        let is_described = match contract.payload {
            // A message with a name of its own stays an event inside a described envelope.
            Some(payload @ Payload::Protobuf(_)) if contract.is_declared() => payloads.contains(&payload),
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

    reach.add(events(standalone, &roles).flat_map(Contract::schemas));
    for index in users_first(types, standalone) {
        if reach.lacks(&standalone[index]) {
            roles[index] = Role::Event;
            reach.add(standalone[index].schemas());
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

fn events<'c>(contracts: &'c [Contract], roles: &[Role]) -> impl Iterator<Item = &'c Contract> {
    contracts.iter().zip(roles).filter(|(_, role)| **role == Role::Event).map(|(contract, _)| contract)
}

/// The candidates that no earlier one reaches, last first. Whatever uses one of them comes before it in this
/// order, and of a cycle only its first member is listed.
fn users_first(types: &TypeGraph, candidates: &[Contract]) -> Vec<usize> {
    let (mut reach, mut starts) = (Reach::new(types), Vec::new());
    for (index, candidate) in candidates.iter().enumerate() {
        if reach.lacks(candidate) {
            reach.add(candidate.schemas());
            starts.push(index);
        }
    }
    starts.reverse();
    starts
}

/// Every type that reaches a broken one. Its cause is the first in the text, which no other file can change.
fn spoiled<'c>(
    types: &TypeGraph,
    mut broken: Vec<BrokenType>,
    contracts: impl Iterator<Item = &'c Contract>,
) -> FxHashMap<Payload, Problem> {
    let mut spoiled = FxHashMap::default();
    if broken.is_empty() {
        return spoiled;
    }
    let mut reach = Reach::new(types);
    reach.add(contracts.flat_map(Contract::schemas));
    let mut users = FxHashMap::<Payload, Vec<Payload>>::default();
    for user in reach.found {
        types.parts(user).into_iter().for_each(|part| users.entry(part).or_default().push(user));
    }
    broken.sort_by(|a, b| a.problem.at.key().cmp(&b.problem.at.key()));
    for BrokenType { payload, problem } in broken {
        let mut waiting = vec![payload];
        while let Some(part) = waiting.pop() {
            spoiled.entry(part).or_insert_with(|| problem.clone());
            waiting.extend(users.remove(&part).unwrap_or_default());
        }
    }
    spoiled
}

/// The types that some contracts reach.
struct Reach<'t> {
    types: &'t TypeGraph,
    found: FxHashSet<Payload>,
}

impl<'t> Reach<'t> {
    fn new(types: &'t TypeGraph) -> Self {
        Self { types, found: FxHashSet::default() }
    }

    fn add(&mut self, starts: impl Iterator<Item = Payload>) {
        let mut waiting: Vec<Payload> = starts.collect();
        while let Some(payload) = waiting.pop() {
            if self.found.insert(payload) {
                waiting.extend(self.types.parts(payload));
            }
        }
    }

    fn lacks(&self, contract: &Contract) -> bool {
        contract.payload.is_some_and(|payload| !self.found.contains(&payload))
    }
}
