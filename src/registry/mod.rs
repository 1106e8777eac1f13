//! `evcompat registry`: every event, for people to look up.

mod html;
mod markdown;

use std::collections::BTreeSet;

use jiff::civil::Date;

pub use html::html;
pub use markdown::{is_current, markdown};

use crate::contract::Contract;
use crate::events::{Arrival, History, Inventory, Major};
use crate::schema::FieldInfo;

/// A larger payload is listed in part.
const MOST_FIELDS: usize = 200;

pub struct Event<'a> {
    name: &'a str,
    /// The newest published version, else the newest.
    current: &'a Contract,
    /// Newest first.
    versions: Vec<Entry<'a>>,
    publishers: BTreeSet<&'a str>,
    consumers: BTreeSet<&'a str>,
    sunsets: Vec<Sunset<'a>>,
    history: &'a [Arrival],
}

struct Entry<'a> {
    contract: &'a Contract,
    fields: Vec<FieldInfo>,
    unlisted_fields: usize,
}

struct Sunset<'a> {
    date: Date,
    event: &'a str,
    version: String,
    consumers: &'a [String],
}

pub fn events<'a>(inventory: &'a Inventory, history: &'a History) -> Vec<Event<'a>> {
    let event = |((name, _), contracts): ((&'a str, _), Vec<&'a std::sync::Arc<Contract>>)| {
        let published =
            || contracts.iter().rev().map(|contract| &***contract).filter(|contract| contract.is_published());
        let entry = |contract: &&'a std::sync::Arc<Contract>| {
            let seen = std::cell::Cell::new(0_usize);
            let has_room = |_: &str| seen.replace(seen.get() + 1) < MOST_FIELDS;
            let fields = contract.payload.map(|payload| inventory.types.fields(payload, has_room)).unwrap_or_default();
            let unlisted_fields = seen.get().saturating_sub(MOST_FIELDS);
            Entry { contract, fields: in_reading_order(fields), unlisted_fields }
        };
        let owned: Vec<_> = contracts.iter().copied().cloned().collect();
        let sunsets = Major::published(&owned).into_iter().filter_map(|major| {
            let own = published().find(|contract| contract.version == *major.version);
            Some(Sunset {
                date: major.sunset?.value,
                event: name,
                version: major.version.to_string(),
                consumers: own.map_or(&[], |own| &own.consumers),
            })
        });
        let publishers = published().flat_map(|contract| {
            contract.publishers.iter().chain(contract.owner.iter().filter(|_| contract.publishers.is_empty()))
        });
        Some(Event {
            name,
            current: published().next().or(contracts.last().map(|contract| &***contract))?,
            versions: contracts.iter().rev().map(entry).collect(),
            publishers: publishers.map(String::as_str).collect(),
            consumers: published().flat_map(|contract| &contract.consumers).map(String::as_str).collect(),
            sunsets: sunsets.collect(),
            history: history.get(name).map_or(&[], Vec::as_slice),
        })
    };
    inventory.events().into_iter().filter_map(event).collect()
}

/// Each field right below the one that holds it.
fn in_reading_order(fields: Vec<FieldInfo>) -> Vec<FieldInfo> {
    let position = |path: &str| fields.iter().position(|field| field.path == path);
    let key = |field: &FieldInfo| {
        field
            .path
            .match_indices('.')
            .map(|(end, _)| &field.path[..end])
            .chain([field.path.as_str()])
            .map(position)
            .collect()
    };
    let keys: Vec<Vec<Option<usize>>> = fields.iter().map(key).collect();
    let mut keyed: Vec<_> = keys.into_iter().zip(fields).collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    keyed.into_iter().map(|(_, field)| field).collect()
}

fn sunsets<'e, 'a>(events: &'e [Event<'a>]) -> Vec<&'e Sunset<'a>> {
    let mut all: Vec<_> = events.iter().flat_map(|event| &event.sunsets).collect();
    all.sort_by_key(|sunset| sunset.date);
    all
}

fn required(field: &FieldInfo) -> &'static str {
    match field.required {
        Some(true) => "yes",
        Some(false) => "no",
        None => "implied",
    }
}
