//! Who still reads each version and field that is on its way out.

use indexmap::IndexSet;
use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::retiring::Retiring;
use super::supply::published_events;
use super::{DeclaredConsumer, Listings, Publisher, Readers, Successors};
use crate::contract::Contract;
use crate::events::Major;
use crate::model::{Location, Version};
use crate::schema::FieldInfo;
use crate::words::{count, same_word};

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
    /// The declared consumers who still read it.
    pub readers: Vec<DeclaredConsumer>,
    /// Those whom the contracts list on this major and on no other.
    pub listed: Vec<String>,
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
        readers: &Readers<'_>,
        today: Date,
        obstacle: impl Fn(&Contract, &FieldInfo) -> Option<String>,
    ) -> Vec<Self> {
        let (types, mut migrations) = (&publisher.inventory.types, Vec::new());
        let heirs = Successors::on(publisher.inventory);
        for versions in published_events(publisher.inventory) {
            let majors = Major::published(&versions);
            for Retiring { contract, version, field, sunset, successors, .. } in Retiring::all(&versions, types) {
                let is_other = |other: &Version| !other.same_major(version);
                let (listings, declared) = (Listings(&versions), readers.of(publisher.peer, &majors, version));
                let (reading, listed, readers_are_known) = match &field {
                    Some(field) => {
                        let depends = |path: &String| contract.path_depends_on(path, field, types);
                        let reads = |paths: &Vec<String>| paths.iter().any(depends);
                        // A list of names does not say which fields they read.
                        let declares = |name: &&str| declared.iter().any(|reader| same_word(&reader.service, name));
                        let are_known = (listings.are_stated(version) || !declared.is_empty())
                            && listings.on_major(version).iter().all(declares);
                        let reading =
                            declared.iter().copied().filter(|reader| reader.fields.as_ref().is_none_or(reads));
                        (reading.collect(), IndexSet::new(), are_known)
                    }
                    None => {
                        let named = Major::find(&majors, version).map_or(&[][..], Major::successors);
                        let is_declared =
                            |major: &Major<'_>| !readers.of(publisher.peer, &majors, major.version).is_empty();
                        (
                            readers.stranded(publisher.peer, &majors, version, is_other),
                            listings.not_moved(version, is_other, &heirs.of(&contract.name, named)),
                            listings.are_stated(version) || majors.iter().any(is_declared),
                        )
                    }
                };
                migrations.push(Self {
                    peer: publisher.peer.map(str::to_owned),
                    event: contract.name.clone(),
                    version: version.clone(),
                    successors,
                    sunset,
                    days_left: sunset.map(|sunset| (sunset - today).get_days()),
                    readers: reading.into_iter().cloned().collect(),
                    listed: listed.into_iter().map(str::to_owned).collect(),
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

    pub fn may_go(&self) -> bool {
        let is_unread = self.readers.is_empty() && self.listed.is_empty();
        self.days_left.is_some_and(|days| days <= 0) && is_unread && self.obstacle.is_none()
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
    let mut by_field = FxHashMap::<_, IndexSet<DeclaredConsumer>>::default();
    let place = |migration: &Migration| (migration.at.file.path.clone(), migration.at.key().1);
    for migration in migrations.iter().filter(|migration| migration.field.is_some()) {
        by_field.entry(place(migration)).or_default().extend(migration.readers.iter().cloned());
    }
    for migration in migrations.iter_mut().filter(|migration| migration.field.is_some()) {
        migration.readers = by_field[&place(migration)].iter().cloned().collect();
    }
}
