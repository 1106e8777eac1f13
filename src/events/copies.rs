//! Which copy continues which, where several files describe one version of an event.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::contract::Contract;

/// The contracts that describe one version of an event. There is at least one.
pub type Copies<'c> = &'c [Arc<Contract>];

/// An old copy, and the new one that is compared with it.
type CopyPair<'c> = (&'c Arc<Contract>, &'c Arc<Contract>);

/// Copies are paired by path. The readers of a copy that is gone are left with one that remains, and a new copy must
/// agree with an old one. Two pages tell of one event each in its own way, so there a second one may come and go.
/// `head` has all the event's versions.
pub fn within_version<'c>(old: Copies<'c>, new: Copies<'c>, head: &[Arc<Contract>]) -> Vec<CopyPair<'c>> {
    let (new_by_path, head_by_path) = (ByPath::of(new), ByPath::of(head));
    let old_by_path = ByPath::of(old);
    let is_second_page = |copy: &Contract, first: &Contract| {
        let stays = old_by_path.has_path_of(first) && new_by_path.has_path_of(first) && first.path() != copy.path();
        stays && copy.is_informal() && first.is_informal() && first.schemas.payload.is_some()
    };
    let (stayed, left): (Vec<_>, Vec<_>) = old.iter().partition(|copy| new_by_path.has_path_of(copy));
    let (mut pairs, mut taken) = (Vec::new(), FxHashSet::default());
    for copy in stayed.into_iter().chain(left) {
        let moved_on = !new_by_path.has_path_of(copy) && head_by_path.has_path_of(copy);
        let is_free = |other: &&Arc<Contract>| !taken.contains(&Arc::as_ptr(other));
        let in_same_file = counterpart(new_by_path.beside(copy).filter(is_free), copy);
        if let Some(partner) = in_same_file.or_else(|| counterpart(new.iter().filter(is_free), copy)) {
            taken.insert(Arc::as_ptr(partner));
            pairs.push((copy, partner));
        } else if copy.schemas.payload.is_some()
            && !moved_on
            && let Some(remaining) = counterpart(new.iter(), copy)
            && !is_second_page(copy, remaining)
        {
            pairs.push((copy, remaining));
        }
    }
    for added in new.iter().filter(|copy| copy.schemas.payload.is_some() && !taken.contains(&Arc::as_ptr(copy))) {
        pairs.extend(
            counterpart(old.iter().filter(|copy| copy.schemas.payload.is_some()), added)
                .filter(|copy| !is_second_page(added, copy))
                .map(|copy| (copy, added)),
        );
    }
    pairs
}

/// A copy that moves on to the later version is followed by itself, and the new files by the others.
pub fn between_versions<'c>(earlier: Copies<'c>, later: Copies<'c>) -> Vec<CopyPair<'c>> {
    let (earlier_by_path, later_by_path) = (ByPath::of(earlier), ByPath::of(later));
    let left_behind: Vec<_> = earlier.iter().filter(|copy| !later_by_path.has_path_of(copy)).collect();
    let followed_by = |copy: &Contract| {
        counterpart(earlier_by_path.beside(copy), copy)
            .or_else(|| counterpart(left_behind.iter().copied(), copy))
            .or(earlier.first())
    };
    later.iter().filter_map(|copy| Some((followed_by(copy)?, copy))).collect()
}

/// Every service may keep a copy, so looking through all of them for each would take too long.
struct ByPath<'c>(FxHashMap<&'c str, Vec<&'c Arc<Contract>>>);

impl<'c> ByPath<'c> {
    fn of(contracts: &'c [Arc<Contract>]) -> Self {
        let mut by_path = FxHashMap::<_, Vec<_>>::default();
        for contract in contracts {
            by_path.entry(contract.path()).or_default().push(contract);
        }
        Self(by_path)
    }

    fn has_path_of(&self, contract: &Contract) -> bool {
        self.0.contains_key(contract.path())
    }

    fn beside(&self, contract: &Contract) -> impl Iterator<Item = &'c Arc<Contract>> {
        self.0.get(contract.path()).into_iter().flatten().copied()
    }
}

/// Of several copies, the one that `contract` continues.
fn counterpart<'c>(copies: impl Iterator<Item = &'c Arc<Contract>>, contract: &Contract) -> Option<&'c Arc<Contract>> {
    copies.min_by_key(|other| Distance {
        other_path: other.path() != contract.path(),
        only_one_has_a_payload: other.schemas.payload.is_some() != contract.schemas.payload.is_some(),
        other_topics: topic_names(other).ne(topic_names(contract)),
        other_anchor: other.identity.anchor != contract.identity.anchor,
    })
}

/// How unlike two copies are. The first field that differs decides.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    other_path: bool,
    only_one_has_a_payload: bool,
    other_topics: bool,
    other_anchor: bool,
}

fn topic_names(contract: &Contract) -> impl Iterator<Item = &String> {
    contract.routing.topics.iter().map(|topic| &topic.value)
}
