//! Takes one repository, and gives its events: their versions, who sends and reads them, and their history.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use super::Source;
use super::changes::{Comparer, Difference};
use super::versions::{self, Version};
use crate::contract::{Contract, MessageKind};
use crate::events::Major;
use crate::schema::outline::Outliner;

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
    /// Newest first.
    pub versions: Vec<Version>,
    /// Among the versions: the newest published one, else the newest.
    pub current: usize,
    pub publishers: BTreeSet<String>,
    pub readers: Vec<Reader>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
    /// Oldest first.
    pub history: Vec<Arrival>,
    /// Each published major that is deprecated or has a sunset.
    #[serde(skip)]
    pub sunsets: Vec<(String, Option<String>)>,
}

/// A service that consumes one version.
#[derive(Clone, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reader {
    pub service: String,
    pub version: String,
    /// `None` if only the publisher's contract lists the service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<Declaration>,
}

/// A consumer's own word on what it reads.
#[derive(Clone, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Declaration {
    pub repository: Option<String>,
    pub path: String,
    /// Empty for all.
    pub fields: Vec<String>,
}

#[derive(Serialize)]
pub struct Arrival {
    pub version: String,
    pub date: String,
    pub commit: String,
}

pub fn of(source: &Source<'_>, outliner: &mut Outliner<'_>) -> Vec<Event> {
    let mut comparer = Comparer::new(source.snapshot);
    let all = Vec::from_iter(source.snapshot.inventory.events());
    let mut events = Vec::new();
    for namesakes in all.chunk_by(|((a, _), _), ((b, _), _)| a == b) {
        for ((name, document), contracts) in namesakes {
            let sunsets = sunsets(contracts);
            let contracts = newest_first(contracts);
            let published = || contracts.iter().filter(|contract| contract.is_published());
            let current = contracts.iter().position(|contract| contract.is_published()).unwrap_or(0);
            let history = source.history.get(*name).into_iter().flatten().map(|arrival| Arrival {
                version: arrival.version.to_string(),
                date: arrival.date.clone(),
                commit: arrival.commit.clone(),
            });
            let readers: BTreeSet<Reader> = published().flat_map(|contract| listed_readers(contract)).collect();
            events.push(Event {
                name: (*name).to_owned(),
                repository: source.peer.map(str::to_owned),
                document: if namesakes.len() > 1 { document.map(str::to_owned) } else { None },
                kind: contracts[current].kind,
                versions: versions::of(&contracts, outliner),
                current,
                publishers: published().flat_map(|contract| publishers(contract)).cloned().collect(),
                readers: readers.into_iter().collect(),
                differences: comparer.differences(&contracts),
                history: history.collect(),
                sunsets,
            });
        }
    }
    events
}

/// Of several copies of a version, one that has a payload comes first, and stands for the version.
fn newest_first(contracts: &[&Arc<Contract>]) -> Vec<Arc<Contract>> {
    let mut sorted: Vec<Arc<Contract>> = contracts.iter().copied().cloned().collect();
    sorted.sort_by(|a, b| b.version.cmp(&a.version).then(b.payload.is_some().cmp(&a.payload.is_some())));
    sorted
}

fn sunsets(contracts: &[&Arc<Contract>]) -> Vec<(String, Option<String>)> {
    let owned: Vec<_> = contracts.iter().copied().cloned().collect();
    let leaving = Major::published(&owned).into_iter().filter(|major| major.sunset.is_some() || major.is_deprecated());
    leaving.map(|major| (major.version.to_string(), major.sunset.map(|sunset| sunset.value.to_string()))).collect()
}

/// The owner stands in where no publisher is named.
fn publishers(contract: &Contract) -> &[String] {
    if contract.publishers.is_empty() { contract.owner.as_slice() } else { &contract.publishers }
}

fn listed_readers(contract: &Contract) -> impl Iterator<Item = Reader> {
    let reader = |service: &String| Reader {
        service: service.clone(),
        version: contract.version.to_string(),
        declaration: None,
    };
    contract.consumers.iter().map(reader)
}

impl Event {
    /// What tells it from other events of its name.
    pub fn origin(&self) -> impl Iterator<Item = &String> {
        self.repository.iter().chain(&self.document)
    }

    pub fn consumers(&self) -> BTreeSet<&str> {
        self.readers.iter().map(|reader| reader.service.as_str()).collect()
    }
}
