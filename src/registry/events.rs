//! An event as the pages show it: its versions, who sends and reads them, and its history.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::changes::{self, Difference};
use super::parties::{self, ShownParty};
use super::versions::{self, ShownVersion, label_of};
use crate::consumers::{self, Roster};
use crate::contract::{Contract, MessageKind, Standing};
use crate::events::{Comparison, History};
use crate::model::grouped;
use crate::peers::MemberRepository;
use crate::schema::outline::Outliner;
use crate::snapshot::Snapshot;
use crate::words::{fold, shorten};

const LONGEST_SUMMARY: usize = 180;

#[derive(Serialize)]
pub struct Event {
    pub name: String,
    /// The peer that it comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// Only where it takes the document to tell the event from another of its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<String>,
    pub kind: MessageKind,
    /// The start of the current version's description, for a list.
    pub summary: String,
    /// Newest first.
    pub versions: Vec<ShownVersion>,
    /// Its place among the versions.
    pub current: usize,
    pub publishers: Vec<ShownParty>,
    pub readers: Vec<ShownParty>,
    /// To an event that replaces this one.
    #[serde(rename = "movedOn", skip_serializing_if = "Vec::is_empty")]
    pub moved_on: Vec<ShownParty>,
    /// The HTML page embeds these with the versions' details.
    #[serde(skip)]
    pub differences: Vec<Difference>,
    /// Oldest first.
    pub history: Vec<HistoryEntry>,
}

#[derive(Serialize)]
pub struct HistoryEntry {
    pub version: String,
    pub date: String,
    pub commit: String,
}

/// What an event's description needs from outside its own repository's contracts.
pub struct EventLookup<'a> {
    roster: Roster<'a>,
    history: &'a History,
    /// By an event's folded name, the repositories that publish one.
    publishers: FxHashMap<String, Vec<Option<&'a str>>>,
}

impl<'a> EventLookup<'a> {
    pub fn new(members: &[MemberRepository<'a>], roster: Roster<'a>, history: &'a History) -> Self {
        let published = members.iter().flat_map(|member| {
            let own = member.snapshot.inventory.contracts.iter().filter(|own| !own.is_only_received());
            own.map(|contract| (fold(&contract.name), member.peer))
        });
        Self { roster, history, publishers: grouped(published) }
    }

    pub fn events(&self, member: &MemberRepository<'_>, outliner: &mut Outliner<'_>) -> Vec<Event> {
        let Snapshot { inventory, settings, .. } = member.snapshot;
        let mut comparison = Comparison::new(inventory, inventory);
        let mut all = Vec::from_iter(inventory.events());
        all.retain(|(_, contracts)| contracts.iter().any(|contract| contract.standing == Standing::Event));
        all.retain(|((name, _), contracts)| !self.is_borrowed(name, contracts, member.peer));
        let mut events = Vec::new();
        for namesakes in all.chunk_by(|((a, _), _), ((b, _), _)| a == b) {
            for ((_, document), contracts) in namesakes {
                let document = if namesakes.len() > 1 { document.map(str::to_owned) } else { None };
                let differences = changes::differences(&newest_first(contracts), &mut comparison, &settings.head);
                events.push(Event { document, differences, ..self.event(member.peer, contracts, outliner) });
            }
        }
        events
    }

    /// Whether the contracts are only a consumer's description of what another repository of the registry publishes.
    fn is_borrowed(&self, name: &str, contracts: &[Arc<Contract>], peer: Option<&str>) -> bool {
        contracts.iter().all(|contract| contract.is_only_received())
            && self.publishers.get(&fold(name)).is_some_and(|all| all.iter().any(|other| *other != peer))
    }

    fn event(&self, peer: Option<&str>, oldest_first: &[Arc<Contract>], outliner: &mut Outliner<'_>) -> Event {
        let contracts = newest_first(oldest_first);
        let current = consumers::current(oldest_first);
        let current = current.and_then(|own| contracts.iter().position(|other| Arc::ptr_eq(own, other))).unwrap_or(0);
        let parties = self.roster.parties(peer, oldest_first);
        let name = contracts[current].name.clone();
        let versions = versions::of(&contracts, oldest_first, outliner);
        let arrivals = if peer.is_none() { self.history.get(&name) } else { None };
        let history = arrivals.into_iter().flatten().map(|arrival| HistoryEntry {
            version: label_of(&versions, &arrival.version),
            date: arrival.date.clone(),
            commit: arrival.commit.clone(),
        });
        Event {
            name,
            repository: peer.map(str::to_owned),
            document: None,
            kind: contracts[current].kind,
            summary: summary(&versions[current].details.description),
            current,
            publishers: parties::shown(parties.publishers.iter(), &versions),
            readers: parties::shown(parties.readers(), &versions),
            moved_on: parties::shown(parties.moved_on.iter(), &versions),
            differences: Vec::new(),
            history: history.collect(),
            versions,
        }
    }
}

/// Of several copies of a version, one that has a payload comes first, and stands for the version.
fn newest_first(contracts: &[Arc<Contract>]) -> Vec<Arc<Contract>> {
    let mut sorted = contracts.to_vec();
    sorted
        .sort_by(|a, b| b.version.cmp(&a.version).then(b.schemas.payload.is_some().cmp(&a.schemas.payload.is_some())));
    sorted
}

fn summary(description: &str) -> String {
    shorten(&Vec::from_iter(description.split_ascii_whitespace()).join(" "), LONGEST_SUMMARY)
}

impl Event {
    /// What tells it from other events of its name.
    pub fn origin(&self) -> impl Iterator<Item = &String> {
        self.repository.iter().chain(&self.document)
    }

    pub fn publishing_services(&self) -> BTreeSet<&str> {
        self.publishers.iter().map(|publisher| publisher.service.as_str()).collect()
    }

    pub fn consumers(&self) -> BTreeSet<&str> {
        self.readers.iter().map(|reader| reader.service.as_str()).collect()
    }
}
