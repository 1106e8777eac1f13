//! What is on its way out.

use serde::Serialize;

use super::events::Event;

/// A deprecated version, or a deprecated field of a version.
#[derive(Serialize)]
pub struct Migration {
    /// Its place among the registry's events.
    pub event: usize,
    pub version: String,
    pub field: Option<String>,
    pub successors: Vec<String>,
    pub sunset: Option<String>,
    /// The services that still read it.
    pub readers: Vec<String>,
}

pub fn of(events: &[Event]) -> Vec<Migration> {
    let mut migrations = Vec::new();
    for (index, event) in events.iter().enumerate() {
        migrations.extend(event.sunsets.iter().map(|(version, sunset)| {
            let readers = event.readers.iter().filter(|reader| reader.version == *version);
            Migration {
                event: index,
                version: version.clone(),
                field: None,
                successors: Vec::new(),
                sunset: sunset.clone(),
                readers: readers.map(|reader| reader.service.clone()).collect(),
            }
        }));
    }
    migrations.sort_by_key(|migration| (migration.sunset.is_none(), migration.sunset.clone()));
    migrations
}
