//! Which schemas stand on their own, and which are only types in others.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::contract::{Contract, Standing};
use crate::schema::{TypeGraph, TypeRef};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Root,
    /// The payload of an event that a document describes, or a type in it.
    Described,
    Part,
}

/// For each standalone schema, whether it is checked on its own. `taken` are so in any case, and `excluded` keep
/// their parts to themselves.
pub fn roots(
    types: &TypeGraph,
    taken: &[Arc<Contract>],
    excluded: &[Arc<Contract>],
    standalone: &[Arc<Contract>],
) -> Vec<bool> {
    // Each file is first read alone, and a lone schema is part of nothing.
    match (taken, excluded, standalone) {
        (_, _, []) => return Vec::new(),
        ([], [], [lone]) => return vec![lone.is_declared() || lone.standing > Standing::Other],
        _ => {}
    }
    let payloads: FxHashSet<TypeRef> = taken.iter().flat_map(|contract| contract.schemas.roots()).collect();
    let mut reached = FxHashSet::default();
    types.reach(&mut reached, payloads.iter().copied());
    let first_use = |contract: &Arc<Contract>| {
        let is_described = match contract.schemas.payload {
            // A message with a name of its own stays an event inside a described envelope.
            Some(payload @ TypeRef::Protobuf(_)) if contract.is_declared() => payloads.contains(&payload),
            Some(payload) => reached.contains(&payload),
            None => false,
        };
        match (is_described, contract.is_declared()) {
            (true, _) => Use::Described,
            (false, true) => Use::Root,
            (false, false) => Use::Part,
        }
    };
    let mut uses: Vec<Use> = standalone.iter().map(first_use).collect();
    types.reach(
        &mut reached,
        roots_among(standalone, &uses).chain(excluded).flat_map(|contract| contract.schemas.roots()),
    );

    // What settings are made of is no event either, unless it has a sign of its own.
    for standing in [Standing::Event, Standing::Unsure] {
        let mut below = FxHashSet::default();
        let lower = standalone.iter().filter(|contract| contract.standing < standing && lacks(&reached, contract));
        types.reach(&mut below, lower.flat_map(|contract| contract.schemas.roots()));
        let is_due = |own: &Contract| own.standing == standing && (own.has_firm_sign() || lacks(&below, own));
        let due: Vec<usize> = (0..standalone.len()).filter(|index| is_due(&standalone[*index])).collect();
        for index in users_first(types, standalone, &due) {
            if lacks(&reached, &standalone[index]) {
                uses[index] = Use::Root;
                types.reach(&mut reached, standalone[index].schemas.roots());
            }
        }
    }
    // A version stays an event when the next one is built on it.
    let names: FxHashSet<&str> = roots_among(standalone, &uses).map(|contract| contract.name.as_str()).collect();
    let is_version =
        |contract: &Contract| contract.standing > Standing::Other && names.contains(contract.name.as_str());
    standalone
        .iter()
        .zip(&uses)
        .map(|(contract, own)| *own == Use::Root || *own == Use::Part && is_version(contract))
        .collect()
}

fn roots_among<'c>(contracts: &'c [Arc<Contract>], uses: &[Use]) -> impl Iterator<Item = &'c Arc<Contract>> {
    contracts.iter().zip(uses).filter(|(_, own)| **own == Use::Root).map(|(contract, _)| contract)
}

/// The candidates that no earlier one reaches, last first. Whatever uses one of them comes before it in this
/// order, and of a cycle only its first member is listed.
fn users_first(types: &TypeGraph, contracts: &[Arc<Contract>], candidates: &[usize]) -> Vec<usize> {
    let (mut reached, mut starts) = (FxHashSet::default(), Vec::new());
    for index in candidates {
        if lacks(&reached, &contracts[*index]) {
            types.reach(&mut reached, contracts[*index].schemas.roots());
            starts.push(*index);
        }
    }
    starts.reverse();
    starts
}

/// Whether the contract has a payload that is none of these types.
pub fn lacks(types: &FxHashSet<TypeRef>, contract: &Contract) -> bool {
    contract.schemas.payload.is_some_and(|payload| !types.contains(&payload))
}
