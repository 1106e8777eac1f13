//! Which schemas are events, and which are only parts of other events.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Reading, key};
use crate::contract::{Contract, Naming};
use crate::events::Inventory;
use crate::model::Problem;
use crate::schema::Payload;

impl Reading<'_> {
    /// Every schema ends up in some event: as one, or as a type that one reaches.
    pub(super) fn choose_events(mut self) -> Inventory {
        let (mut described, mut standalone) =
            (std::mem::take(&mut self.described), std::mem::take(&mut self.standalone));
        let inventory = &self.inventory;
        described.iter_mut().chain(&mut standalone).for_each(|contract| key::settle(contract, inventory));
        let payloads: FxHashSet<Payload> = described.iter().flat_map(Contract::schemas).collect();
        let mut reached = FxHashSet::default();
        spread(inventory, payloads.iter().copied(), &mut reached);
        let taken: Vec<bool> = (standalone.iter().map(|contract| (is_declared(contract), contract.payload)))
            .map(|found| match found {
                (true, Some(payload @ Payload::Protobuf(_))) => payloads.contains(&payload),
                (_, payload) => payload.is_some_and(|payload| reached.contains(&payload)),
            })
            .collect();

        let mut chosen: Vec<bool> =
            standalone.iter().zip(&taken).map(|(contract, taken)| is_declared(contract) && !taken).collect();
        let declared = standalone.iter().zip(&chosen).filter(|(_, chosen)| **chosen);
        spread(inventory, declared.flat_map(|(contract, _)| contract.schemas()), &mut reached);
        for index in users_first(inventory, &standalone) {
            if standalone[index].payload.is_some_and(|payload| !reached.contains(&payload)) {
                chosen[index] = true;
                spread(inventory, standalone[index].schemas(), &mut reached);
            }
        }
        // A version stays an event when the next one is built on it.
        let names: FxHashSet<&str> = standalone
            .iter()
            .zip(&chosen)
            .filter(|(_, chosen)| **chosen)
            .map(|(contract, _)| contract.name.as_str())
            .collect();
        for (index, contract) in standalone.iter().enumerate() {
            chosen[index] |= !taken[index] && names.contains(contract.name.as_str());
        }

        let spoiled = self.spoiled(described.iter().chain(&standalone));
        let described = described.into_iter().map(|contract| (contract, true));
        for (contract, is_event) in described.chain(standalone.into_iter().zip(chosen)) {
            let problem = contract.schemas().find_map(|payload| spoiled.get(&payload));
            match (problem, is_event) {
                (Some(problem), true) => self.inventory.problems.push((Arc::clone(&contract.at.file), problem.clone())),
                (Some(_), false) => {}
                (None, true) => self.inventory.contracts.push(Arc::new(contract)),
                (None, false) => self.inventory.latent.push(Arc::new(contract)),
            }
        }
        self.inventory
    }

    /// Every type that reaches a broken one, with the cause.
    fn spoiled<'c>(&self, contracts: impl Iterator<Item = &'c Contract>) -> FxHashMap<Payload, Problem> {
        let mut spoiled = self.broken.clone();
        if spoiled.is_empty() {
            return spoiled;
        }
        let mut all = FxHashSet::default();
        spread(&self.inventory, contracts.flat_map(Contract::schemas), &mut all);
        let mut users = FxHashMap::<Payload, Vec<Payload>>::default();
        for user in all {
            self.inventory.types.parts(user).into_iter().for_each(|part| users.entry(part).or_default().push(user));
        }
        let mut waiting: Vec<Payload> = spoiled.keys().copied().collect();
        while let Some(part) = waiting.pop() {
            for user in users.remove(&part).unwrap_or_default() {
                let cause = spoiled[&part].clone();
                spoiled.entry(user).or_insert(cause);
                waiting.push(user);
            }
        }
        spoiled
    }
}

/// What has a topic, a key or consumers is an event, even if it has no name of its own and an envelope holds it.
pub(super) fn is_declared(contract: &Contract) -> bool {
    contract.naming == Naming::Declared
        || !contract.topics.is_empty()
        || contract.key.is_some()
        || !contract.consumers.is_empty()
}

fn spread(inventory: &Inventory, from: impl Iterator<Item = Payload>, reached: &mut FxHashSet<Payload>) {
    let mut waiting: Vec<Payload> = from.collect();
    while let Some(payload) = waiting.pop() {
        if reached.insert(payload) {
            waiting.extend(inventory.types.parts(payload));
        }
    }
}

/// The candidates that no earlier one reaches, last first. Whatever uses one of them comes before it in this
/// order, and of a cycle only its first member is listed.
fn users_first(inventory: &Inventory, candidates: &[Contract]) -> Vec<usize> {
    let mut reached = FxHashSet::default();
    let mut starts = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        if candidate.payload.is_some_and(|payload| !reached.contains(&payload)) {
            spread(inventory, candidate.schemas(), &mut reached);
            starts.push(index);
        }
    }
    starts.reverse();
    starts
}
