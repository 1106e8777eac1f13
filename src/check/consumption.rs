//! This repository's `[[consumes]]` entries, held against the peers that may publish their events.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::config::Consumes;
use crate::consumers::{Publisher, Supply};
use crate::error::Result;
use crate::events::Inventory;
use crate::model::grouped;
use crate::peers::{Peer, Peers};
use crate::rules::evidence::Consumption;
use crate::rules::{self, Context, Offence};
use crate::settings::Claims;

/// `known` are base's entries, whose mistakes are not the change's.
pub fn offences<'p>(
    context: Context<'_>,
    claims: &Claims,
    known: &[Consumes],
    own: &Inventory,
    peers: &'p Peers,
) -> Result<Vec<Offence>> {
    let (Some(file), [_, ..]) = (&claims.file, &claims.entries[..]) else { return Ok(Vec::new()) };
    let names: FxHashSet<String> = claims.entries.iter().map(Consumes::name).collect();
    let merged = grouped(known.iter().map(|old| ((old.name(), old.service.clone()), old)));
    let is_merged = |entry: &Consumes| {
        merged.get(&(entry.name(), entry.service.clone())).is_some_and(|alike| alike.contains(&entry))
    };
    let new_names: FxHashSet<String> =
        claims.entries.iter().filter(|entry| !is_merged(entry)).map(Consumes::name).collect();
    // A name that nobody publishes may be one that its peer takes for a part, or for no event.
    let published: FxHashSet<&str> =
        peers.event_names().chain(own.event_names()).filter(|_| !new_names.is_empty()).collect();
    let unknown: Vec<&String> = new_names.iter().filter(|name| !published.contains(name.as_str())).collect();
    let is_needed = |Peer { summary, .. }: &&Peer| {
        summary.retiring.iter().any(|name| names.contains(name))
            || summary.publishes.iter().any(|name| new_names.contains(name))
            || !(summary.unreadable.is_empty() || new_names.is_empty())
            || !unknown.is_empty()
    };
    let read = |peer: &'p Peer| Ok((peer.name(), peer.snapshot()?, peer.snapshot()?.read_for(unknown.iter().copied())));
    let needed: Vec<_> = peers.found.par_iter().filter(is_needed).map(read).collect::<Result<_>>()?;
    let mut publishers = vec![Publisher { peer: None, inventory: own }];
    for (name, usual, wider) in &needed {
        publishers.push(Publisher { peer: Some(name), inventory: wider.as_ref().unwrap_or(&usual.inventory) });
    }

    let supply = &Supply::new(publishers);
    // Only a new entry's findings are shown with a suggestion, and finding one is slow among thousands of names.
    let all_names: Vec<&str> = if new_names.is_empty() { Vec::new() } else { peers.event_names().collect() };
    let evidence =
        |entry, other_names| Consumption { context, entry, file, supply, other_names, unseen_peers: &peers.skipped };
    let mut found = Vec::new();
    for entry in &claims.entries {
        let is_new = !is_merged(entry);
        if is_new && supply.offers(entry).is_empty() {
            peers.require_all()?;
        }
        let at_base = if is_new { known } else { std::slice::from_ref(entry) };
        let earlier = at_base.iter().filter(|old| old.event == entry.event && old.version == entry.version);
        let own = evidence(entry, if is_new { &all_names[..] } else { &[] });
        found.extend(rules::on_consumption(&own, earlier.map(|old| evidence(old, &[]))));
    }
    Ok(found)
}
