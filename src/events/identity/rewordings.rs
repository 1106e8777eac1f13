//! A heading in plain words may be reworded or translated, so its event is known by its fields.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::contract::{Contract, Naming};
use crate::events::Inventory;
use crate::model::grouped;

/// The most pairs whose fields are held against each other.
const MOST_PAIRS: usize = 10_000;

/// Gives each such event of base that vanished the name of the new one on its page that keeps most of its fields.
pub fn follow(old: &mut [Arc<Contract>], base: &Inventory, head: &Inventory) {
    let is_in_words = |contract: &Contract| contract.identity.naming == Naming::Words;
    if !old.iter().any(|contract| is_in_words(contract)) {
        return;
    }
    let [before, after] =
        [base, head].map(|side| FxHashSet::from_iter(side.contracts.iter().map(|own| own.name.as_str())));
    let appeared = head.contracts.iter().filter(|new| new.is_informal() && !before.contains(new.name.as_str()));
    let mut appeared = grouped(appeared.map(|new| (new.path(), (new, own_fields(new, head)))));
    let mut pairs = 0;
    for contract in old.iter_mut().filter(|own| is_in_words(own) && !after.contains(own.name.as_str())) {
        let Some(heirs) = appeared.get_mut(contract.path()).filter(|_| pairs < MOST_PAIRS) else { continue };
        pairs += heirs.len();
        let fields = own_fields(contract, base);
        let kept = heirs.iter().map(|(_, others)| others.intersection(&fields).count()).enumerate();
        // Of equals, the first keeps the page's order.
        if let Some((position, count)) = kept.rev().max_by_key(|(_, count)| *count)
            && 2 * count >= fields.len()
        {
            Arc::make_mut(contract).name.clone_from(&heirs.remove(position).0.name);
        }
    }
}

/// Without those of the page's envelope, which every event has.
fn own_fields(contract: &Contract, side: &Inventory) -> FxHashSet<String> {
    let fields = side.payload_fields(contract).into_iter();
    fields.filter(|field| contract.extent.contains(&field.at)).map(|field| field.path).collect()
}
