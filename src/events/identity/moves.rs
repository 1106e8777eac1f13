//! An event whose file only moved is the same event, even where its name comes from the path.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::key::{EventKey, EventsByKey};
use super::schema_ids::is_renamed;
use crate::contract::{Authority, Contract, Layout, Naming};
use crate::events::Lineage;
use crate::model::grouped;

/// The most pairs of vanished and appeared events whose payloads are compared to find a move.
const MOST_CANDIDATES: usize = 10_000;

/// Something that a move leaves as it was.
#[derive(Clone, Copy)]
enum Clue {
    /// The name, and so many last parts of its document's path.
    NameAndDocument(usize),
    /// The name of an AsyncAPI message, in whichever document.
    MessageName,
    /// The same, or the name that a schema states for itself: an event may leave its document for a file of its own.
    StatedName,
    /// So many last parts of a name that is a path.
    EndOfPath(usize),
}

const CLUES: [Clue; 8] = [
    Clue::NameAndDocument(1),
    Clue::NameAndDocument(2),
    Clue::NameAndDocument(3),
    Clue::MessageName,
    Clue::StatedName,
    Clue::EndOfPath(1),
    Clue::EndOfPath(2),
    Clue::EndOfPath(3),
];

impl Clue {
    /// `None` if the clue does not apply to the contract.
    fn of(self, contract: &Contract) -> Option<String> {
        let name = &contract.name;
        match self {
            Self::NameAndDocument(parts) => {
                Some(format!("{name}\n{}", tail(contract.identity.document.as_deref()?, parts)))
            }
            Self::MessageName if contract.format.layout == Layout::Documents => Some(name.clone()),
            Self::StatedName if contract.authority == Authority::Schema => (contract.identity.document.is_some()
                || contract.identity.naming == Naming::Declared)
                .then(|| name.clone()),
            Self::EndOfPath(parts) if contract.identity.naming == Naming::Path => Some(tail(name, parts).to_owned()),
            Self::MessageName | Self::StatedName | Self::EndOfPath(_) => None,
        }
    }
}

struct Move {
    from: EventKey,
    to: EventKey,
}

pub fn follow(events: &mut EventsByKey, alike: impl FnMut(&Contract, &Contract) -> bool) {
    for clue in CLUES {
        for found in moves_by_clue(events, clue) {
            merge(events, &found);
        }
    }
    for found in moves_by_payload(events, alike) {
        merge(events, &found);
    }
}

/// The last old contract of each event that lost a major.
fn vanished(events: &EventsByKey) -> impl Iterator<Item = &Arc<Contract>> {
    let lost_a_major = |event: &&Lineage| {
        event.old.iter().any(|old| event.new.iter().all(|new| !new.version.same_major(&old.version)))
    };
    events.values().filter(lost_a_major).filter_map(|event| event.old.last())
}

/// The first contract of each event that only head has.
fn appeared(events: &EventsByKey) -> impl Iterator<Item = &Arc<Contract>> {
    events.values().filter(|event| event.old.is_empty()).filter_map(|event| event.new.first())
}

/// A clue counts only if it fits one event of each side.
fn moves_by_clue(events: &EventsByKey, clue: Clue) -> Vec<Move> {
    let with_clue = |contract: &Arc<Contract>| Some((clue.of(contract)?, EventKey::of(contract)));
    let appeared = grouped(appeared(events).filter_map(with_clue));
    let lone_pair = |(text, vanished): (String, Vec<EventKey>)| match (&vanished[..], &appeared.get(&text)?[..]) {
        ([from], [to]) => Some(Move { from: from.clone(), to: to.clone() }),
        _ => None,
    };
    grouped(vanished(events).filter_map(with_clue)).into_iter().filter_map(lone_pair).collect()
}

/// A renamed file is known by its payload, unless another file has the same, or the schema itself was renamed too.
fn moves_by_payload(events: &EventsByKey, mut alike: impl FnMut(&Contract, &Contract) -> bool) -> Vec<Move> {
    let named_by_path = |contract: &&Arc<Contract>| contract.identity.naming == Naming::Path;
    let newest = |new: &Arc<Contract>| events[&EventKey::of(new)].new.iter().max_by_key(|contract| &contract.version);
    let vanished: Vec<_> = vanished(events).filter(named_by_path).collect();
    let appeared: Vec<_> = appeared(events).filter(named_by_path).filter_map(newest).collect();
    if vanished.len() * appeared.len() > MOST_CANDIDATES {
        return Vec::new();
    }
    let mut moves = Vec::new();
    for old in vanished {
        for new in appeared.iter().filter(|new| alike(old, new) && !is_renamed(old, new)) {
            moves.push(Move { from: EventKey::of(old), to: EventKey::of(new) });
        }
    }
    let mut mentions = FxHashMap::<EventKey, usize>::default();
    for key in moves.iter().flat_map(|found| [&found.from, &found.to]) {
        *mentions.entry(key.clone()).or_default() += 1;
    }
    moves.retain(|found| mentions[&found.from] == 1 && mentions[&found.to] == 1);
    moves
}

/// Makes two events one. It keeps the old name only if some version still has that.
fn merge(events: &mut EventsByKey, Move { from, to }: &Move) {
    let (gone, kept) = if events[from].new.is_empty() { (from, to) } else { (to, from) };
    let moved = events.remove(gone).unwrap_or_default();
    let event = events.entry(kept.clone()).or_default();
    event.old.extend(moved.old.iter().map(|contract| kept.adopt(contract)));
    event.new.extend(moved.new.iter().map(|contract| kept.adopt(contract)));
}

/// The last parts of a path.
fn tail(path: &str, parts: usize) -> &str {
    path.rmatch_indices('/').nth(parts - 1).map_or(path, |(slash, _)| &path[slash + 1..])
}
