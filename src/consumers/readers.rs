//! Declared consumers, indexed by event and by topic. A slip of letter case does not hide one.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::in_code::KnownEvents;
use super::{DeclaredBy, DeclaredConsumer};
use crate::contract::Contract;
use crate::events::{Inventory, Major};
use crate::model::Version;
use crate::words::{fold, without_parameters};

#[derive(Default)]
pub struct Readers<'a> {
    all: Vec<&'a DeclaredConsumer>,
    /// By the folded name: a consumer's slip of letter case must not hide it.
    by_event: FxHashMap<String, Vec<usize>>,
    /// Those who call the message by a name of their own, and so are known only by where they listen.
    by_topic: FxHashMap<String, Vec<usize>>,
    /// Those found in code, by the name of the event that they read in this repository.
    in_code: FxHashMap<String, Vec<usize>>,
}

impl<'a> Readers<'a> {
    /// `own` has this repository's events, and `of_peers` are the names of the others.
    pub fn new<'n>(
        all: Vec<&'a DeclaredConsumer>,
        own: &'n Inventory,
        of_peers: impl Iterator<Item = &'n str>,
    ) -> Self {
        let sent = own.contracts.iter().filter(|contract| !contract.is_only_received());
        let published = sent.map(|contract| &contract.name).chain(&own.spared).map(String::as_str).chain(of_peers);
        let known = std::cell::LazyCell::new(|| KnownEvents::of(own));
        let has_topics = all.iter().any(|consumer| !consumer.topics.is_empty());
        let published: FxHashSet<String> = if has_topics { published.map(fold).collect() } else { Default::default() };
        let mut readers = Self::default();
        for (index, consumer) in all.iter().enumerate() {
            let name = fold(&consumer.event);
            if !published.contains(&name) {
                consumer.topics.iter().for_each(|topic| readers.by_topic.entry(bare(topic)).or_default().push(index));
            }
            readers.by_event.entry(name).or_default().push(index);
            if consumer.declaration.is_code() {
                for event in known.read_by(consumer) {
                    readers.in_code.entry(event.to_owned()).or_default().push(index);
                }
            }
        }
        Self { all, ..readers }
    }

    /// Those who read `version`, one of the `majors` of an event of this repository or of a peer.
    pub fn of(&self, peer: Option<&str>, majors: &[Major<'_>], version: &Version) -> Vec<&'a DeclaredConsumer> {
        if self.all.is_empty() {
            return Vec::new();
        }
        let mut indices = BTreeSet::<usize>::new();
        for contract in majors.iter().map(|major| major.contract) {
            let names = [&contract.name, &contract.identity.written_name].map(|name| self.by_event.get(&fold(name)));
            let topics = contract.known_topics().into_iter().chain([&contract.identity.written_name]);
            let listeners = topics.map(|topic| self.by_topic.get(&bare(topic)));
            // Only this repository's fields are at hand, to tell a namesake from the event that a type stands for.
            let is_settled = |index: &&usize| peer.is_none() && self.all[**index].declaration.is_code();
            indices.extend(names.into_iter().chain(listeners).flatten().flatten().filter(|index| !is_settled(index)));
            indices.extend(self.in_code.get(&contract.name).filter(|_| peer.is_none()).into_iter().flatten());
        }
        let counts = |consumer: &&DeclaredConsumer| {
            let is_its_own = consumer.repository.as_deref() == peer;
            let is_meant = match consumer.declaration {
                DeclaredBy::Receives => !is_its_own,
                DeclaredBy::OwnType => is_its_own,
                _ => true,
            };
            is_meant && consumer.majors_read(majors).iter().any(|read| read.version.same_major(version))
        };
        let mut readers: Vec<_> = indices.into_iter().map(|index| self.all[index]).filter(counts).collect();
        // A service's own entry says more than its document, which cannot name fields, and overrules its code.

        let is_entry = |reader: &DeclaredConsumer| reader.declaration == DeclaredBy::Consumes;
        let with_entry: FxHashSet<_> = readers.iter().copied().filter(|reader| is_entry(reader)).map(who).collect();
        readers.retain(|reader| is_entry(reader) || !with_entry.contains(&who(reader)));
        readers
    }

    /// Those of them who would be left with nothing, were it to go while the majors that `remains` accepts stay.
    pub fn stranded(
        &self,
        peer: Option<&str>,
        majors: &[Major<'_>],
        version: &Version,
        remains: impl Fn(&Version) -> bool,
    ) -> Vec<&'a DeclaredConsumer> {
        let mut readers = self.of(peer, majors, version);
        readers.retain(|consumer| !consumer.majors_read(majors).iter().any(|read| remains(read.version)));
        // Code keeps its handler of the old major until that is no longer sent.
        let remaining = majors.iter().filter(|major| remains(major.version) && !readers.is_empty());
        let moved: FxHashSet<_> = remaining.flat_map(|major| self.of(peer, majors, major.version)).map(who).collect();
        readers.retain(|consumer| !(consumer.declaration.is_code() && moved.contains(&who(consumer))));
        readers
    }

    /// Those whom the major's contract lists, and the services that receive the publisher's type.
    pub fn named(&self, majors: &[Major<'_>], contract: &Contract) -> Vec<String> {
        let sharing = self.of(None, majors, &contract.version).into_iter();
        let sharing = sharing.filter(|reader| reader.declaration.shares_the_type()).map(|reader| &reader.service);
        let (mut names, mut seen) = (contract.parties.consumers.clone(), FxHashSet::default());
        seen.extend(names.iter().map(|name| fold(name)));
        names.extend(sharing.filter(|name| seen.insert(fold(name))).cloned());
        names
    }
}

fn who(reader: &DeclaredConsumer) -> (&Option<String>, String) {
    (&reader.repository, fold(&reader.service))
}

/// The version in a topic says which major is read, and not which event.
fn bare(topic: &str) -> String {
    Version::split_name(&without_parameters(topic)).0
}
