//! Declared consumers, indexed by event and by topic. A slip of letter case does not hide one.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{DeclaredBy, DeclaredConsumer};
use crate::events::Major;
use crate::model::Version;
use crate::words::{fold, without_parameters};

#[derive(Default)]
pub struct Readers<'a> {
    all: Vec<&'a DeclaredConsumer>,
    /// By the folded name: a consumer's slip of letter case must not hide it.
    by_event: FxHashMap<String, Vec<usize>>,
    /// Those who call the message by a name of their own, and so are known only by where they listen.
    by_topic: FxHashMap<String, Vec<usize>>,
}

impl<'a> Readers<'a> {
    /// `published` are the names of the events of all repositories.
    pub fn new<'n>(all: Vec<&'a DeclaredConsumer>, published: impl Iterator<Item = &'n str>) -> Self {
        let has_topics = all.iter().any(|consumer| !consumer.topics.is_empty());
        let published: FxHashSet<String> = if has_topics { published.map(fold).collect() } else { Default::default() };
        let mut readers = Self::default();
        for (index, consumer) in all.iter().enumerate() {
            let name = fold(&consumer.event);
            if !published.contains(&name) {
                consumer.topics.iter().for_each(|topic| readers.by_topic.entry(bare(topic)).or_default().push(index));
            }
            readers.by_event.entry(name).or_default().push(index);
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
            let topics =
                contract.routing.topics.iter().map(|topic| &topic.value).chain([&contract.identity.written_name]);
            let listeners = topics.map(|topic| self.by_topic.get(&bare(topic)));
            indices.extend(names.into_iter().chain(listeners).flatten().flatten());
        }
        let counts = |consumer: &&DeclaredConsumer| {
            let receives_its_own =
                consumer.declaration == DeclaredBy::Receives && consumer.repository.as_deref() == peer;
            !receives_its_own && consumer.majors_read(majors).iter().any(|read| read.version.same_major(version))
        };
        let mut readers: Vec<_> = indices.into_iter().map(|index| self.all[index]).filter(counts).collect();
        // A service's own entry says more than its document, which cannot name fields.
        let who = |reader: &'a DeclaredConsumer| (&reader.repository, fold(&reader.service));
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
        readers
    }
}

/// The version in a topic says which major is read, and not which event.
fn bare(topic: &str) -> String {
    Version::split_name(&without_parameters(topic)).0
}
