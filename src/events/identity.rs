//! Which contracts of two sides are the same event. An event is known by its name, but a name can be newly declared,
//! or come from a path that moved.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::contract::{Contract, Format, Naming};
use crate::events::{Inventory, Lineage};

/// The most pairs of vanished and appeared events whose payloads are compared to find a move.
const MOST_CANDIDATES: usize = 10_000;

/// The name, and the document whose version the event borrows.
pub type Key = (String, Option<String>);
type Events = BTreeMap<Key, Lineage>;

fn key(contract: &Contract) -> Key {
    (contract.name.clone(), contract.document.clone())
}

fn renamed(contract: &Contract, (name, document): &Key) -> Arc<Contract> {
    Arc::new(Contract { name: name.clone(), document: document.clone(), ..contract.clone() })
}

/// `alike` tells whether a contract of base and one of head have equal payloads.
pub fn events(base: &Inventory, head: &Inventory, alike: impl FnMut(&Contract, &Contract) -> bool) -> Vec<Lineage> {
    let (mut old, mut new) = (base.contracts.clone(), head.contracts.clone());
    follow_anchors(&mut old, &mut new, base, head);
    let mut events = Events::new();
    old.into_iter().for_each(|contract| events.entry(key(&contract)).or_default().old.push(contract));
    new.into_iter().for_each(|contract| events.entry(key(&contract)).or_default().new.push(contract));
    follow_moves(&mut events, alike);
    let mut events: Vec<Lineage> = events.into_values().collect();
    for contracts in events.iter_mut().flat_map(|event| [&mut event.old, &mut event.new]) {
        contracts.sort_by(|a, b| a.version.cmp(&b.version));
    }
    events
}

/// Two files that hold one schema each are one event, whatever their names.
pub fn single(base: &Inventory, head: &Inventory) -> Option<Vec<Lineage>> {
    let ([old], [new]) = (&base.contracts[..], &head.contracts[..]) else { return None };
    // Where a version is a file, both files exist.
    let old_stays = matches!(old.syntax.format, Format::JsonSchema | Format::Avro);
    Some(vec![Lineage {
        old: vec![renamed(old, &key(new))],
        new: vec![Arc::clone(new)],
        old_stays,
        ..Lineage::default()
    }])
}

/// The contracts that have no namesake of their version on the other side, by position.
fn unmatched(own: &[Arc<Contract>], other: &[Arc<Contract>]) -> Vec<usize> {
    let mut known = FxHashMap::<&str, Vec<_>>::default();
    other.iter().for_each(|contract| known.entry(&contract.name).or_default().push(&contract.version));
    let matched =
        |contract: &Contract| known.get(contract.name.as_str()).is_some_and(|all| all.contains(&&contract.version));
    (0..own.len()).filter(|index| own[*index].anchor.is_some() && !matched(&own[*index])).collect()
}

/// Looks an event of one side up on the other, where it may have no name yet or be only part of another event.
fn follow_anchors(old: &mut Vec<Arc<Contract>>, new: &mut Vec<Arc<Contract>>, base: &Inventory, head: &Inventory) {
    fn by_anchor<'c>(contracts: impl Iterator<Item = &'c Arc<Contract>>) -> FxHashMap<&'c str, &'c Arc<Contract>> {
        contracts.filter_map(|contract| Some((contract.anchor.as_deref()?, contract))).collect()
    }
    let (vanished, appeared) = (unmatched(old, new), unmatched(new, old));
    if vanished.is_empty() && appeared.is_empty() {
        return;
    }
    let appeared: Vec<Arc<Contract>> = appeared.into_iter().map(|index| Arc::clone(&new[index])).collect();
    let (mut open, old_parts, new_parts) =
        (by_anchor(appeared.iter()), by_anchor(base.latent.iter()), by_anchor(head.latent.iter()));
    let same = |a: &Contract, b: &Contract| a.name == b.name && a.version == b.version;
    let declares = |before: &Contract, after: &Contract| {
        before.naming != Naming::Declared
            && (after.naming == Naming::Declared || before.naming == Naming::Topic)
            && (before.document.is_none() || before.name != after.name)
    };
    let adopt = |before: &Contract, after: &Contract| {
        let version = if before.version_marks.is_empty() { &after.version } else { &before.version };
        Arc::new(Contract { name: after.name.clone(), version: version.clone(), ..before.clone() })
    };
    for index in vanished {
        let before = Arc::clone(&old[index]);
        let anchor = before.anchor.as_deref().unwrap_or_default();
        match (open.get(anchor), new_parts.get(anchor)) {
            (Some(after), _) if declares(&before, after) => {
                old[index] = adopt(&before, after);
                open.remove(anchor);
            }
            (_, Some(after)) if same(&before, after) => new.push(Arc::clone(after)),
            _ => {}
        }
    }
    for after in &appeared {
        let anchor = after.anchor.as_deref().filter(|anchor| open.contains_key(anchor));
        match anchor.and_then(|anchor| old_parts.get(anchor)) {
            Some(before) if same(before, after) => old.push(Arc::clone(before)),
            Some(before) if declares(before, after) => old.push(adopt(before, after)),
            _ => {}
        }
    }
}

/// The last parts of a path.
fn tail(path: &str, parts: usize) -> &str {
    path.rmatch_indices('/').nth(parts - 1).map_or(path, |(slash, _)| &path[slash + 1..])
}

fn follow_moves(events: &mut Events, mut alike: impl FnMut(&Contract, &Contract) -> bool) {
    let lost_a_major =
        |event: &Lineage| event.old.iter().any(|old| event.new.iter().all(|new| !new.version.same_major(&old.version)));

    type Label<'f> = &'f dyn Fn(&Contract) -> Option<String>;
    let by_document = |parts| move |c: &Contract| Some(format!("{}\n{}", c.name, tail(c.document.as_deref()?, parts)));
    let by_name: Label<'_> = &|c| (c.syntax.format == Format::AsyncApi).then(|| c.name.clone());
    let by_path = |parts| move |c: &Contract| (c.naming == Naming::Path).then(|| tail(&c.name, parts).to_owned());
    let candidates = |events: &Events, label: Label<'_>| {
        let vanished = events.values().filter(|event| lost_a_major(event)).filter_map(|event| event.old.last());
        let appeared = events.values().filter(|event| event.old.is_empty()).filter_map(|event| event.new.first());
        let labelled = |contract: &Arc<Contract>| Some((label(contract)?, Arc::clone(contract)));
        (vanished.filter_map(labelled).collect::<Vec<_>>(), appeared.filter_map(labelled).collect::<Vec<_>>())
    };
    let labels: [Label<'_>; 7] =
        [&by_document(1), &by_document(2), &by_document(3), by_name, &by_path(1), &by_path(2), &by_path(3)];
    for label in labels {
        let (vanished, appeared) = candidates(events, label);
        let mut groups = BTreeMap::<&String, [Vec<Key>; 2]>::new();
        for (position, side) in [&vanished, &appeared].into_iter().enumerate() {
            side.iter().for_each(|(label, contract)| groups.entry(label).or_default()[position].push(key(contract)));
        }
        for [from, to] in groups.into_values() {
            if let ([from], [to]) = (&from[..], &to[..]) {
                merge(events, from, to);
            }
        }
    }
    let (vanished, appeared) = candidates(events, &by_path(1));
    if vanished.len() * appeared.len() <= MOST_CANDIDATES {
        let all = vanished.iter().flat_map(|(_, old)| appeared.iter().map(move |(_, new)| (old, new)));
        let newest = |new: &Contract| events[&key(new)].new.iter().max_by_key(|contract| &contract.version).cloned();
        let equal = all.filter(|(old, new)| newest(new).is_some_and(|new| alike(old, &new)));
        let pairs: Vec<(Key, Key)> = equal.map(|(old, new)| (key(old), key(new))).collect();
        let mut seen = FxHashSet::default();
        let repeated: FxHashSet<&Key> =
            pairs.iter().flat_map(|(from, to)| [from, to]).filter(|key| !seen.insert(*key)).collect();
        pairs
            .iter()
            .filter(|(from, to)| !repeated.contains(from) && !repeated.contains(to))
            .for_each(|(from, to)| merge(events, from, to));
    }
}

/// Makes two events one. It keeps the old name only if some version still has that.
fn merge(events: &mut Events, from: &Key, to: &Key) {
    let (gone, kept) = if events[from].new.is_empty() { (from, to) } else { (to, from) };
    let moved = events.remove(gone).unwrap_or_default();
    let event = events.entry(kept.clone()).or_default();
    event.old.extend(moved.old.iter().map(|contract| renamed(contract, kept)));
    event.new.extend(moved.new.iter().map(|contract| renamed(contract, kept)));
}
