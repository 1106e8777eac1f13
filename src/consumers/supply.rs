//! What the repositories publish, as a `[[consumes]]` entry looks it up.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Retiring;
use super::declared::majors_meant;
use crate::config::Consumes;
use crate::contract::Contract;
use crate::events::{Inventory, Major};
use crate::model::{FieldPath, Gap, Version};
use crate::schema::{FieldLookup, MissingField, TypeGraph};

#[derive(Clone, Copy)]
pub struct Publisher<'a> {
    /// `None` for this repository.
    pub peer: Option<&'a str>,
    pub inventory: &'a Inventory,
}

/// One event of one repository, oldest version first.
struct Published<'a> {
    publisher: Publisher<'a>,
    versions: Vec<Arc<Contract>>,
    fields: RefCell<FieldLookup>,
}

pub struct Supply<'a> {
    publishers: Vec<Publisher<'a>>,
    events: Vec<Published<'a>>,
    by_name: FxHashMap<String, Vec<usize>>,
}

/// A published major that an entry may mean.
pub struct Offer<'s> {
    pub version: &'s Version,
    /// `None` if only a newer contract says that the major is published.
    contract: Option<&'s Contract>,
    event: &'s Published<'s>,
}

/// Each event's contracts, without those that only describe what the repository receives.
pub(super) fn published_events(inventory: &Inventory) -> impl Iterator<Item = Vec<Arc<Contract>>> {
    inventory.events().into_values().filter_map(|mut versions| {
        versions.retain(|contract| !contract.is_only_received());
        versions.iter().any(|contract| contract.is_published()).then_some(versions)
    })
}

/// What an entry may call the event, once it has lost its `.vN`.
pub(super) fn names_of(versions: &[Arc<Contract>]) -> BTreeSet<String> {
    let names = |own: &Arc<Contract>| [own.name.clone(), Version::split_name(&own.identity.written_name).0];
    versions.iter().flat_map(names).collect()
}

impl<'a> Supply<'a> {
    pub fn new(publishers: Vec<Publisher<'a>>) -> Self {
        let (mut events, mut by_name) = (Vec::new(), FxHashMap::<String, Vec<usize>>::default());
        for publisher in &publishers {
            for versions in published_events(publisher.inventory) {
                names_of(&versions).into_iter().for_each(|name| by_name.entry(name).or_default().push(events.len()));
                events.push(Published { publisher: *publisher, versions, fields: RefCell::default() });
            }
        }
        Self { publishers, events, by_name }
    }

    fn called(&self, name: &str) -> impl Iterator<Item = &Published<'a>> {
        self.by_name.get(name).into_iter().flatten().map(|index| &self.events[*index])
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let spared = self.publishers.iter().flat_map(|publisher| &publisher.inventory.spared);
        self.events.iter().map(|event| &event.versions[0].name).chain(spared).map(String::as_str)
    }

    /// The newest version of each published major of the event. Empty if nobody publishes it.
    pub fn versions(&self, name: &str) -> BTreeSet<&Version> {
        self.called(name).flat_map(|event| Major::published(&event.versions)).map(|major| major.version).collect()
    }

    /// Newest first.
    pub fn offers(&self, entry: &Consumes) -> Vec<Offer<'_>> {
        let (name, wanted) = (entry.name(), entry.wanted_version());
        let mut offers = Vec::new();
        for event in self.called(&name) {
            let majors = Major::published(&event.versions);
            for major in majors_meant(&name, wanted.as_ref(), &[], &majors) {
                // A declaration names the major alone, so it cannot say which minor is out.
                if major.only_declared || wanted.as_ref().is_none_or(|wanted| major.version >= wanted) {
                    let contract = if major.only_declared { None } else { Some(&**major.contract) };
                    offers.push(Offer { version: major.version, contract, event });
                }
            }
        }
        offers.sort_by_key(|offer| std::cmp::Reverse(offer.version));
        offers
    }

    /// The newest contract of an event that was published under this name, and has been retired.
    pub fn retired(&self, name: &str) -> Option<&Contract> {
        let contracts = self.publishers.iter().flat_map(|publisher| &publisher.inventory.contracts);
        let retired = contracts.filter(|contract| !contract.is_published() && contract.is_called(name));
        retired.max_by_key(|contract| &contract.version).map(Arc::as_ref)
    }

    /// A flaw in a peer's file that mentions the event, and so may be why it was not found.
    pub fn flaw_around(&self, name: &str) -> Option<&Gap> {
        let last_word = name.rsplit('.').next().unwrap_or(name);
        let mentions =
            |text: &str| text.contains(name) || last_word.starts_with(char::is_uppercase) && text.contains(last_word);
        let peers = self.publishers.iter().filter(|publisher| publisher.peer.is_some());
        peers
            .flat_map(|peer| peer.inventory.flaws())
            .find(|flaw| mentions(&flaw.owner.text) || mentions(&flaw.owner.path))
    }
}

impl<'s> Offer<'s> {
    pub fn types(&self) -> &'s TypeGraph {
        &self.event.publisher.inventory.types
    }

    pub fn peer(&self) -> Option<&'s str> {
        self.event.publisher.peer
    }

    /// The major itself and its fields, as far as they are deprecated.
    pub fn retiring(&self) -> Vec<Retiring<'s>> {
        let mut parts = Retiring::all(&self.event.versions, self.types());
        parts.retain(|part| part.is_announced && part.version == self.version);
        parts
    }

    /// `None` if the field is there, or if the contract does not claim to list them all.
    pub fn lacks(&self, path: &str) -> Option<MissingField> {
        let contract = self.contract.filter(|contract| !contract.is_informal() && !contract.schemas.is_unread)?;
        let names: Vec<&str> = FieldPath::names_in(path).into_iter().filter(|name| *name != "*").collect();
        let mut fields = self.event.fields.borrow_mut();
        if let (Some(headers), ["headers", inner @ ..]) = (contract.schemas.headers, &names[..]) {
            fields.missing(self.types(), headers, inner)?;
        }
        fields.missing(self.types(), contract.schemas.payload?, &names)
    }
}
