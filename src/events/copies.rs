//! Which copy continues which, where several files describe one version of an event.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::contract::Contract;
use crate::model::grouped;

/// The contracts that describe one version of an event. There is at least one.
pub type Copies<'c> = &'c [Arc<Contract>];

/// An old copy, and the new one that is compared with it.
type CopyPair<'c> = (&'c Arc<Contract>, &'c Arc<Contract>);

/// Copies are paired by path. The readers of a copy that is gone are left with one that remains, and a new copy must
/// agree with an old one. Two pages tell of one event each in its own way, so there a second one may come and go.
/// `head` has all the event's versions.
pub fn within_version<'c>(old: Copies<'c>, new: Copies<'c>, head: &'c [Arc<Contract>]) -> Vec<CopyPair<'c>> {
    let [old_by_path, new_by_path, head_by_path] = [old, new, head].map(by_path);
    let is_second_page = |copy: &Contract, first: &Contract| {
        let is_kept = old_by_path.contains_key(first.path()) && new_by_path.contains_key(first.path());
        is_kept
            && first.path() != copy.path()
            && copy.is_informal()
            && first.is_informal()
            && first.schemas.payload.is_some()
    };
    let (stayed, left): (Vec<_>, Vec<_>) = old.iter().partition(|copy| new_by_path.contains_key(copy.path()));
    let (mut pairs, mut taken) = (Vec::new(), FxHashSet::default());
    for copy in stayed.into_iter().chain(left) {
        let moved_on = !new_by_path.contains_key(copy.path()) && head_by_path.contains_key(copy.path());
        let is_free = |other: &&Arc<Contract>| !taken.contains(&Arc::as_ptr(other));
        let beside = new_by_path.get(copy.path()).into_iter().flatten().copied();
        let in_same_file = counterpart(beside.filter(is_free), copy);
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
        let described = counterpart(old.iter().filter(|copy| copy.schemas.payload.is_some()), added);
        pairs.extend(described.filter(|copy| !is_second_page(added, copy)).map(|copy| (copy, added)));
    }
    pairs
}

/// A copy that moves on to the later version is followed by itself, and the new files by the others.
pub fn between_versions<'c>(earlier: Copies<'c>, later: Copies<'c>) -> Vec<CopyPair<'c>> {
    let [earlier_by_path, later_by_path] = [earlier, later].map(by_path);
    let left_behind: Vec<_> = earlier.iter().filter(|copy| !later_by_path.contains_key(copy.path())).collect();
    let followed_by = |copy: &Contract| {
        counterpart(earlier_by_path.get(copy.path()).into_iter().flatten().copied(), copy)
            .or_else(|| counterpart(left_behind.iter().copied(), copy))
            .or(earlier.first())
    };
    later.iter().filter_map(|copy| Some((followed_by(copy)?, copy))).collect()
}

/// Every service may keep a copy, so looking through all of them for each would take too long.
fn by_path(contracts: &[Arc<Contract>]) -> FxHashMap<&str, Vec<&Arc<Contract>>> {
    grouped(contracts.iter().map(|contract| (contract.path(), contract)))
}

/// Of several copies, the one that `contract` continues.
fn counterpart<'c>(copies: impl Iterator<Item = &'c Arc<Contract>>, contract: &Contract) -> Option<&'c Arc<Contract>> {
    copies.min_by_key(|other| {
        let only_one_has_a_payload = other.schemas.payload.is_some() != contract.schemas.payload.is_some();
        let other_topics = other.routing.topic_names().ne(contract.routing.topic_names());
        let other_anchor = other.identity.anchor != contract.identity.anchor;
        (other.path() != contract.path(), only_one_has_a_payload, other_topics, other_anchor)
    })
}
