//! Keeps an event the same when it gains a declared name, or becomes part of another event. It is found on the other
//! side by its anchor, which says where its schema stands.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::contract::{Authority, Contract, Naming};
use crate::events::Inventory;
use crate::model::grouped;

/// The contracts of base, and those of head.
pub fn follow(base: &Inventory, head: &Inventory) -> (Vec<Arc<Contract>>, Vec<Arc<Contract>>) {
    let (mut old, mut new) = (base.contracts.clone(), head.contracts.clone());
    let vanished = unmatched(&base.contracts, &head.contracts);
    let appeared = unmatched(&head.contracts, &base.contracts);
    if vanished.is_empty() && appeared.is_empty() {
        return (old, new);
    }
    let mut unclaimed = by_anchor(appeared.iter().map(|(_, after, _)| *after));
    let (old_parts, new_parts) = (by_anchor(base.non_event_contracts()), by_anchor(head.non_event_contracts()));
    for (position, before, anchor) in vanished {
        if let Some(after) = unclaimed.get(anchor)
            && gains_its_name(before, after)
        {
            old[position] = named_like(before, after);
            unclaimed.remove(anchor);
        } else if let Some(part) = new_parts.get(anchor)
            && same_name_and_version(before, part)
        {
            new.push(Arc::clone(part));
        }
    }
    for (_, after, anchor) in appeared {
        if !unclaimed.contains_key(anchor) {
            continue;
        }
        match old_parts.get(anchor) {
            Some(part) if same_name_and_version(part, after) => old.push(Arc::clone(part)),
            Some(part) if gains_its_name(part, after) => old.push(named_like(part, after)),
            _ => {}
        }
    }
    (old, new)
}

/// The contracts that have an anchor, and no namesake of their version on the other side, each with its position.
fn unmatched<'c>(own: &'c [Arc<Contract>], other: &'c [Arc<Contract>]) -> Vec<(usize, &'c Arc<Contract>, &'c str)> {
    // A type and the schema beside it each have their own past.
    let key = |contract: &'c Contract| (&contract.name, contract.authority == Authority::Code);
    let known = grouped(other.iter().map(|contract| (key(contract), &contract.version)));
    let is_matched = |own: &'c Contract| known.get(&key(own)).is_some_and(|versions| versions.contains(&&own.version));
    let alone = own.iter().enumerate().filter(|(_, contract)| !is_matched(contract));
    alone.filter_map(|(position, contract)| Some((position, contract, contract.identity.anchor.as_deref()?))).collect()
}

fn by_anchor<'c>(contracts: impl IntoIterator<Item = &'c Arc<Contract>>) -> FxHashMap<&'c str, &'c Arc<Contract>> {
    contracts.into_iter().filter_map(|contract| Some((contract.identity.anchor.as_deref()?, contract))).collect()
}

fn same_name_and_version(a: &Contract, b: &Contract) -> bool {
    a.name == b.name && a.version == b.version
}

/// Whether the old name only stood in for the one that the event has now. Changing a declared name is no such case.
fn gains_its_name(before: &Contract, after: &Contract) -> bool {
    let stood_in = match before.identity.naming {
        Naming::Declared | Naming::Words => false,
        Naming::Topic => true,
        Naming::TypeName | Naming::Path | Naming::Key => after.identity.naming == Naming::Declared,
    };
    let only_document_changed = before.identity.document.is_some() && before.name == after.name;
    stood_in && !only_document_changed
}

/// The old contract under the new name, and with the new version if it stated none.
fn named_like(before: &Contract, after: &Contract) -> Arc<Contract> {
    let version = if before.versioning.marks.is_empty() { &after.version } else { &before.version };
    Arc::new(Contract { name: after.name.clone(), version: version.clone(), ..before.clone() })
}
