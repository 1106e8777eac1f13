//! The events that are the same on both sides under different names.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::contract::Contract;
use crate::events::{Comparison, Inventory, Reached};
use crate::model::Span;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Rename<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

pub fn renames<'a>(base: &'a Inventory, head: &'a Inventory) -> BTreeSet<Rename<'a>> {
    let mut comparison = Comparison::new(base, head, &Reached::Everything);
    let (old_names, new_names) = (OwnNames::of(base), OwnNames::of(head));
    let mut renames = BTreeSet::new();
    for event in super::events(base, head, |old, new| super::are_alike(&mut comparison, old, new)) {
        let (old, new) = (old_names.among(&event.old), new_names.among(&event.new));
        renames.extend(old.iter().flat_map(|from| new.difference(&old).map(|to| Rename { from, to })));
    }
    renames
}

/// Grouping gives an event one name on both sides. These are the names that one side had, by their places.
struct OwnNames<'a>(FxHashMap<Place, Vec<&'a str>>);

type Place = (String, Span);

fn place(contract: &Contract) -> Place {
    (contract.path().to_owned(), contract.at.key().1)
}

impl<'a> OwnNames<'a> {
    fn of(side: &'a Inventory) -> Self {
        let mut names = FxHashMap::<_, Vec<_>>::default();
        for contract in side.contracts.iter().chain(side.non_event_contracts()) {
            names.entry(place(contract)).or_default().push(contract.name.as_str());
        }
        Self(names)
    }

    fn among(&self, grouped: &[Arc<Contract>]) -> BTreeSet<&'a str> {
        let own_name = |contract: &Arc<Contract>| {
            let names = self.0.get(&place(contract))?;
            names.iter().find(|name| **name == contract.name).or(names.first()).copied()
        };
        grouped.iter().filter_map(own_name).collect()
    }
}
