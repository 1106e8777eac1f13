//! Who still reads each version and field that is on its way out.

use indexmap::IndexMap;
use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use super::retiring::Retiring;
use super::supply::published_events;
use super::{Evidence, Listings, Party, Publisher, Roster};
use crate::contract::Contract;
use crate::model::{Location, Version};
use crate::schema::FieldInfo;
use crate::words::count;

/// One row of `evcompat status`.
#[derive(Debug, Clone)]
pub struct Migration {
    /// `None` for this repository.
    pub peer: Option<String>,
    pub event: String,
    pub version: Version,
    pub field: Option<String>,
    pub successors: Vec<String>,
    pub sunset: Option<Date>,
    /// Negative once the sunset has passed.
    pub days_left: Option<i32>,
    pub publishers: Vec<Party>,
    /// The declared consumers who still read it.
    pub declared: Vec<Party>,
    /// Those whom the contracts list on this major, and who have not moved on.
    pub listed: Vec<Party>,
    /// False if nothing says who reads it, so that an empty list proves nothing.
    pub readers_are_known: bool,
    /// What keeps it in place apart from its date and its readers, as a predicate.
    pub obstacle: Option<String>,
    pub at: Location,
}

impl Migration {
    /// `obstacle` knows the publisher's rules for the removal of fields.
    pub fn all(
        publisher: Publisher<'_>,
        roster: &Roster<'_>,
        today: Date,
        obstacle: impl Fn(&Contract, &FieldInfo) -> Option<String>,
    ) -> Vec<Self> {
        let (types, mut migrations) = (&publisher.inventory.types, Vec::new());
        for versions in published_events(publisher.inventory) {
            let retiring = Retiring::all(&versions, types);
            if retiring.is_empty() {
                continue;
            }
            let parties = roster.parties(publisher.peer, &versions);
            for Retiring { contract, version, field, sunset, successors, .. } in retiring {
                let on_major = |all: &[Party]| Vec::from_iter(all.iter().filter(|own| own.is_on(version)).cloned());
                let (mut declared, mut listed) = (on_major(&parties.declared), on_major(&parties.listed));
                let is_stated = Listings(&versions).are_stated(version);
                let readers_are_known = match &field {
                    Some(_) => (is_stated || !declared.is_empty()) && parties.silent_on(version).next().is_none(),
                    None => is_stated || !parties.declared.is_empty(),
                };
                if let Some(field) = &field {
                    declared.retain(|own| own.fields.include(|path| contract.path_depends_on(path, field, types)));
                    // A list of names does not say which fields they read.
                    listed.clear();
                } else {
                    declared.retain(|own| own.is_only_on(version));
                }
                migrations.push(Self {
                    peer: publisher.peer.map(str::to_owned),
                    event: contract.name.clone(),
                    version: version.clone(),
                    successors,
                    sunset,
                    days_left: sunset.map(|sunset| (sunset - today).get_days()),
                    publishers: on_major(&parties.publishers),
                    declared,
                    listed,
                    readers_are_known,
                    obstacle: field.as_ref().and_then(|field| obstacle(contract, field)),
                    at: field.as_ref().map_or(&contract.at, |field| &field.at).clone(),
                    field: field.map(|field| field.path),
                });
            }
        }
        share_readers(&mut migrations);
        migrations
    }

    /// Each service that still reads it, once.
    pub fn readers(&self) -> impl Iterator<Item = &Party> {
        let mut seen = FxHashSet::default();
        self.declared.iter().chain(&self.listed).filter(move |reader| seen.insert(&reader.service))
    }

    pub fn is_read(&self) -> bool {
        self.readers().next().is_some()
    }

    pub fn may_go(&self) -> bool {
        self.days_left.is_some_and(|days| days <= 0) && !self.is_read() && self.obstacle.is_none()
    }

    /// `in 45 days`, `today`, `2 days ago`.
    pub fn distance(days_left: i32) -> String {
        let days = count(days_left.unsigned_abs() as usize, "day");
        match days_left {
            1.. => format!("in {days}"),
            0 => "today".to_owned(),
            _ => format!("{days} ago"),
        }
    }
}

/// A field of a shared type goes from all its uses at once, so each waits for the readers of the others.
fn share_readers(migrations: &mut [Migration]) {
    let mut by_field = FxHashMap::<_, IndexMap<(String, Evidence), Party>>::default();
    let place = |migration: &Migration| (migration.at.file.path.clone(), migration.at.key().1);
    for migration in migrations.iter().filter(|migration| migration.field.is_some()) {
        let readers = migration.declared.iter().map(|own| ((own.service.clone(), own.evidence.clone()), own.clone()));
        by_field.entry(place(migration)).or_default().extend(readers);
    }
    for migration in migrations.iter_mut().filter(|migration| migration.field.is_some()) {
        migration.declared = by_field[&place(migration)].values().cloned().collect();
    }
}
