//! Events that share a name, and that only their source or subject tells apart.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lineage::Lineage;
use crate::contract::Contract;

/// Whether one side's contracts of one name, oldest first, are several events. Otherwise a source or subject that
/// differs is a change to the one event.
pub fn are_among<'c>(contracts: impl IntoIterator<Item = &'c Arc<Contract>>) -> bool {
    let with_origin: Vec<_> = contracts.into_iter().filter(|contract| contract.identity.origin.is_some()).collect();
    with_origin.windows(2).any(|pair| pair[0].is_namesake_of(pair[1]))
}

/// If either side has namesakes, both sides' contracts go by their origin. A file whose origin changes stays its event.
pub fn split(event: Lineage) -> Vec<Lineage> {
    if !are_among(&event.old) && !are_among(&event.new) {
        return vec![event];
    }
    let [before, after] =
        [&event.old, &event.new].map(|side| FxHashSet::from_iter(side.iter().map(|own| &own.identity.origin)));
    let newcomers = event.new.iter().filter(|contract| !before.contains(&contract.identity.origin));
    let new_origins: FxHashMap<_, _> = newcomers.map(|contract| (contract.path(), &contract.identity.origin)).collect();
    let mut by_origin = BTreeMap::<_, Lineage>::new();
    for contract in &event.old {
        let changed = new_origins.get(contract.path()).filter(|_| !after.contains(&contract.identity.origin));
        let origin = changed.copied().unwrap_or(&contract.identity.origin);
        by_origin.entry(origin).or_default().old.push(Arc::clone(contract));
    }
    for contract in &event.new {
        by_origin.entry(&contract.identity.origin).or_default().new.push(Arc::clone(contract));
    }
    by_origin.into_values().collect()
}
