//! Changes to attributes and aliases, which alter nothing that is sent.

use std::collections::BTreeSet;

use crate::model::{Change, ChangeKind, Location};
use crate::schema::avro::Attributes;
use crate::words::names::is_among;
use crate::words::{fold, shorten};

/// What an event's own record states about the event, folded.
const OF_THE_EVENT: &str = "version topic lifecycle status draft deprecated retired sunset sunsetdate sunsetat dualpublish \
    replacedby supersededby consumers producer producers publisher publishers owner owners key partitionkey partitions description summary";

pub fn describes_the_event(key: &str) -> bool {
    is_among(OF_THE_EVENT, &fold(key.strip_prefix("x-").unwrap_or(key)))
}

/// The specification says that no such attribute affects the data. Each change comes with its key.
pub fn changes<'a>(
    old: &'a Attributes,
    new: &'a Attributes,
    at: &'a Location,
) -> impl Iterator<Item = (&'a str, Change)> {
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key)).collect();
    keys.into_iter().map(move |key| {
        let [before, after] =
            [old, new].map(|all| all.get(key).map_or("none".to_owned(), |value| shorten(&value.to_string(), 60)));
        let detail = format!("changed its attribute `{key}` from {before} to {after}");
        (key.as_str(), Change::new(ChangeKind::MetadataChanged, at, detail))
    })
}

pub fn aliases(old: &[String], new: &[String], at: &Location) -> Option<Change> {
    let differ = BTreeSet::from_iter(old) != BTreeSet::from_iter(new);
    differ.then(|| Change::new(ChangeKind::MetadataChanged, at, "has other aliases"))
}
