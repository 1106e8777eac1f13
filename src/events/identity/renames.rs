//! The events that are the same on both sides under different names.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::contract::Contract;
use crate::events::{Comparison, Inventory};
use crate::model::{Span, grouped};

/// Each former name with the new one.
pub fn renames<'a>(base: &'a Inventory, head: &'a Inventory) -> BTreeSet<(&'a str, &'a str)> {
    let mut comparison = Comparison::new(base, head);
    let [old_names, new_names] =
        [base, head].map(|side| grouped(side.with_non_events().map(|own| (own.at.key(), own.name.as_str()))));
    let mut renames = BTreeSet::new();
    for event in super::events(base, head, |old, new| super::are_alike(&mut comparison, old, new)) {
        let (old, new) = (own_names(&event.old, &old_names), own_names(&event.new, &new_names));
        renames.extend(old.iter().flat_map(|from| new.difference(&old).map(|to| (*from, *to))));
    }
    renames
}

/// Pairing gives an event one name on both sides. These are the names that one side had.
fn own_names<'a>(paired: &[Arc<Contract>], by_place: &FxHashMap<(&str, Span), Vec<&'a str>>) -> BTreeSet<&'a str> {
    let own_name = |contract: &Arc<Contract>| {
        let names = by_place.get(&contract.at.key())?;
        names.iter().find(|name| **name == contract.name).or(names.first()).copied()
    };
    paired.iter().filter_map(own_name).collect()
}
