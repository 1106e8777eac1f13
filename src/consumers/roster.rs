//! Who publishes and who reads each event. `status`, `show` and both registries ask here, so that they agree.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::current::{self, preference};
use super::party::{Basis, Evidence, Fields, Party};
use super::{DeclaredConsumer, Listings, Publisher, Readers, Successors};
use crate::contract::{Contract, MessageKind};
use crate::events::Major;
use crate::model::{Location, Version, grouped};
use crate::words::fold;

pub struct Roster<'a> {
    declared: Readers<'a>,
    /// By the peer's name.
    successors: FxHashMap<Option<&'a str>, Successors<'a>>,
    /// By the peer's name, the `service` of its configuration.
    services: FxHashMap<Option<&'a str>, &'a str>,
    /// By a service's folded name.
    spellings: FxHashMap<String, &'a str>,
}

/// Those of one event. Each list has the newest major first.
#[derive(Default)]
pub struct EventParties {
    pub publishers: Vec<Party>,
    /// The consumers that speak for themselves.
    pub declared: Vec<Party>,
    /// Those whom the contracts list, each on the major that it has moved to.
    pub listed: Vec<Party>,
    /// Those whom the contracts still list, but so does an event that replaces this one.
    pub moved_on: Vec<Party>,
}

impl EventParties {
    /// Of one major, a service's own word outweighs the publisher's.
    pub fn readers(&self) -> impl Iterator<Item = &Party> {
        let tied = self.declared.iter().filter(|own| own.versions.len() == 1);
        let majors = grouped(tied.map(|own| (own.service.as_str(), &own.versions[0])));
        let is_outweighed = move |listed: &Party| {
            majors.get(listed.service.as_str()).into_iter().flatten().any(|major| listed.is_on(major))
        };
        self.declared.iter().chain(self.listed.iter().filter(move |listed| !is_outweighed(listed)))
    }

    /// The consumers of this major of which it is not known which fields they read, each once.
    pub fn silent_on(&self, major: &Version) -> impl Iterator<Item = &Party> {
        let all = self.declared.iter().chain(&self.listed).filter(move |own| own.is_on(major));
        let speaking = all.clone().filter(|own| own.fields != Fields::Unknown);
        let mut accounted_for: FxHashSet<&str> = speaking.map(|own| own.service.as_str()).collect();
        all.filter(move |own| accounted_for.insert(&own.service))
    }
}

impl<'a> Roster<'a> {
    /// Each repository comes with its `service`. `consumers` are those of `declared`, whose spelling of a name holds.
    pub fn new(
        repositories: &[(Publisher<'a>, Option<&'a str>)],
        declared: Readers<'a>,
        consumers: impl Iterator<Item = &'a DeclaredConsumer>,
    ) -> Self {
        let contracts = repositories.iter().flat_map(|(publisher, _)| &publisher.inventory.contracts);
        let named = contracts.flat_map(|contract| {
            let held = contract.lifecycle.dual_publish.iter().flat_map(|old| old.consumers.iter().flatten());
            let parties = &contract.parties;
            parties.publishers.iter().chain(&parties.consumers).chain(&parties.owner).chain(held)
        });
        let mut spellings = FxHashMap::default();
        for name in consumers.map(|consumer| &consumer.service).chain(named) {
            spellings.entry(fold(name)).or_insert(name.as_str());
        }
        Self {
            declared,
            successors: repositories.iter().map(|(own, _)| (own.peer, Successors::on(own.inventory))).collect(),
            services: repositories.iter().filter_map(|(own, service)| Some((own.peer, (*service)?))).collect(),
            spellings,
        }
    }

    /// `versions` are the contracts of one event of this repository or of a peer, oldest first.
    pub fn parties(&self, peer: Option<&str>, versions: &[Arc<Contract>]) -> EventParties {
        // What a consumer's document says of the event counts only where nothing else describes it.
        let own = Vec::from_iter(versions.iter().filter(|contract| !contract.is_only_received()).cloned());
        let versions = if own.is_empty() { versions } else { &own };
        let majors = Major::published(versions);
        let event = PublishedEvent { roster: self, peer, versions, majors: &majors, heads: current::heads(versions) };
        let mut parties = EventParties { declared: event.declared(), ..EventParties::default() };
        for major in majors.iter().rev() {
            let (listed, moved_on) = event.listed(major);
            parties.publishers.extend(event.publishers(major));
            parties.listed.extend(listed);
            parties.moved_on.extend(moved_on);
        }
        parties
    }

    fn spelled(&self, service: &str) -> String {
        self.spellings.get(&fold(service)).copied().unwrap_or(service).to_owned()
    }
}

struct PublishedEvent<'e> {
    roster: &'e Roster<'e>,
    peer: Option<&'e str>,
    versions: &'e [Arc<Contract>],
    majors: &'e [Major<'e>],
    /// By each version that has a contract, the current one of its major.
    heads: BTreeMap<&'e Version, &'e Contract>,
}

impl<'e> PublishedEvent<'e> {
    fn publishers(&self, major: &Major<'e>) -> Vec<Party> {
        let contracts = if major.only_declared { vec![&**major.contract] } else { self.contracts(major).collect() };
        let mut known: Vec<(&str, Basis, &Location)> = Vec::new();
        for contract in &contracts {
            // That a newer type is sent does not show that the major which it declares is.
            known.extend(self.senders(contract).filter(|_| !major.only_declared));
            known.extend(contract.parties.publishers.iter().map(|name| (name.as_str(), Basis::Contract, &contract.at)));
        }
        if known.is_empty() {
            known.extend(contracts.iter().find_map(|own| Some((publishing_owner(own)?, Basis::Owner, &own.at))));
        }
        let version = self.current_version(major);
        once_each(known.into_iter().map(|(service, basis, at)| self.party(service, version, basis, at)))
    }

    /// The services whose code publishes the contract.
    fn senders(&self, contract: &'e Contract) -> impl Iterator<Item = (&'e str, Basis, &'e Location)> {
        let service = self.roster.services.get(&self.peer).copied().or(self.peer).unwrap_or("this repository");
        contract.usage.sends.iter().map(move |send| (send.service.as_deref().unwrap_or(service), Basis::Code, &send.at))
    }

    fn declared(&self) -> Vec<Party> {
        let mut read = IndexMap::<&DeclaredConsumer, Vec<Version>>::new();
        for major in self.majors.iter().rev() {
            for consumer in self.roster.declared.of(self.peer, self.majors, major.version) {
                read.entry(consumer).or_default().push(self.current_version(major).clone());
            }
        }
        let party = |(consumer, versions): (&DeclaredConsumer, _)| Party {
            service: self.roster.spelled(&consumer.service),
            versions,
            fields: match &consumer.fields {
                Some(paths) => Fields::Only(paths.clone()),
                None if consumer.declaration.shares_the_type() => Fields::Unknown,
                None => Fields::All,
            },
            evidence: consumer.into(),
        };
        read.into_iter().map(party).collect()
    }

    /// A name that a better major or another event in its place lists too has moved, as the rules on removals take it.
    /// Gives those that stay, and those that have gone to another event.
    fn listed(&self, major: &Major<'e>) -> (Vec<Party>, Vec<Party>) {
        let rank = |version: &Version| self.heads.get(version).map(|head| preference(head));
        let own_rank = if major.only_declared { None } else { rank(major.version) };
        let is_better = |version: &Version| rank(version) > own_rank;
        let successors = self.roster.successors.get(&self.peer);
        let successors = successors.map(|all| all.of(&major.contract.name, major.successors())).unwrap_or_default();
        let [in_this_event, staying] =
            [&[][..], &successors].map(|heirs| Listings(self.versions).not_moved(major.version, is_better, heirs));

        let mut listed_in = FxHashMap::<&str, &Contract>::default();
        for contract in self.contracts(major) {
            contract.parties.consumers.iter().for_each(|name| _ = listed_in.entry(name).or_insert(contract));
        }
        let party = |service: &&str| match listed_in.get(service) {
            Some(contract) => self.party(service, &contract.version, Basis::Contract, &contract.at),
            None => self.party(service, self.current_version(major), Basis::Contract, &major.contract.at),
        };
        (once_each(staying.iter().map(party)), once_each(in_this_event.difference(&staying).map(party)))
    }

    /// The major's published contracts, newest first and drafts last.
    fn contracts(&self, major: &Major<'e>) -> impl Iterator<Item = &'e Contract> {
        let own = self.versions.iter().rev().filter(|own| own.is_published() && own.version.same_major(major.version));
        let (drafts, stable): (Vec<_>, Vec<_>) = own.map(Arc::as_ref).partition(|contract| contract.is_draft());
        stable.into_iter().chain(drafts)
    }

    fn current_version(&self, major: &Major<'e>) -> &'e Version {
        let own = self.heads.get(major.version).filter(|_| !major.only_declared);
        own.map_or(major.version, |contract| &contract.version)
    }

    fn party(&self, service: &str, version: &Version, basis: Basis, at: &Location) -> Party {
        Party {
            service: self.roster.spelled(service),
            versions: vec![version.clone()],
            fields: Fields::Unknown,
            evidence: Evidence::at(basis, self.peer, at),
        }
    }
}

/// Each service's first.
fn once_each(parties: impl Iterator<Item = Party>) -> Vec<Party> {
    let mut seen = FxHashSet::default();
    parties.filter(|party| seen.insert(party.service.clone())).collect()
}

/// A command's owner is more often its handler than its sender, and several owners are people.
fn publishing_owner(contract: &Contract) -> Option<&str> {
    let is_open =
        contract.kind == MessageKind::Event && !contract.parties.states_publishers && !contract.is_only_received();
    contract.parties.owner.as_deref().filter(|owner| is_open && !owner.is_empty() && !owner.contains(','))
}
