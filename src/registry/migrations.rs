//! The rows of `evcompat status` as the pages show them, without anything that depends on the date.

use serde::Serialize;

use super::events::Event;
use super::versions::label_of;
use crate::consumers;

/// A version that is on its way out, or a field of one.
#[derive(Serialize)]
pub struct ShownMigration {
    /// Its place among the registry's events.
    pub event: usize,
    pub version: String,
    pub field: Option<String>,
    pub successors: Vec<String>,
    pub sunset: Option<String>,
    /// The services that still read it.
    pub readers: Vec<String>,
    /// False if nothing says who reads it.
    pub known: bool,
    /// What else keeps a field in place, as a predicate.
    pub obstacle: Option<String>,
}

impl ShownMigration {
    /// `events` are sorted by name.
    pub fn of(row: consumers::Migration, events: &[Event]) -> Option<Self> {
        let first = events.partition_point(|event| event.name < row.event);
        let namesakes = (first..events.len()).take_while(|index| events[*index].name == row.event);
        let is_elsewhere =
            |index: &usize| events[*index].versions.iter().all(|own| own.details.path != row.at.file.path);
        let event = namesakes.filter(|index| events[*index].repository == row.peer).min_by_key(is_elsewhere)?;
        let readers = row.readers().map(|reader| reader.service.clone()).collect();
        Some(Self {
            event,
            version: label_of(&events[event].versions, &row.version),
            field: row.field,
            successors: row.successors,
            sunset: row.sunset.map(|date| date.to_string()),
            readers,
            known: row.readers_are_known,
            obstacle: row.obstacle,
        })
    }
}
