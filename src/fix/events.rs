//! Proves that a plan is faithful to the events: the check passes, an event without an error is untouched, a new
//! version is the author's, and an old one is base's.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::work::{ContractKey, Obstacles, place_of};
use crate::contract::{Contract, Repair};
use crate::events::{Comparison, Inventory};
use crate::model::{Change, ChangeKind, Level, Version, grouped};
use crate::report::Report;
use crate::schema::Semantics;

pub struct ResultCheck<'p> {
    pub written: &'p Inventory,
    pub result: &'p Inventory,
    /// The report on the result.
    pub verdict: &'p Report,
    pub repairs: &'p [&'p Repair],
    /// Events that only go back to base: those that wrap a repaired one, and those whose next major is there already.
    pub only_restored: FxHashSet<ContractKey<'p>>,
}

impl ResultCheck<'_> {
    pub fn check(&self) -> Result<(), Obstacles> {
        let mut obstacles = remaining_errors(self.verdict);
        let kept: FxHashSet<(&str, String)> = (self.repairs.iter().filter(|repair| repair.keep_old))
            .map(|repair| version_key(&repair.new.name, &repair.old.version))
            .collect();
        obstacles.extend(self.departures_from_the_author(&kept));
        obstacles.extend(self.departures_from_base(&kept));
        obstacles.extend(self.strangers());
        if obstacles.is_empty() { Ok(()) } else { Err(obstacles) }
    }

    fn departures_from_the_author(&self, kept: &FxHashSet<(&str, String)>) -> Obstacles {
        let repairs: FxHashMap<ContractKey<'_>, &Repair> =
            self.repairs.iter().map(|repair| (place_of(&repair.new), *repair)).collect();
        let by_name = grouped(self.result.with_non_events().map(|contract| (contract.name.as_str(), contract)));
        let mut comparison = Comparison::new(self.written, self.result);
        let mut obstacles = Vec::new();
        for written in self.written.contracts.iter().filter(|own| !self.only_restored.contains(&place_of(own))) {
            let repair = repairs.get(&place_of(written)).filter(|repair| repair.new.version == written.version);
            let version = repair.map_or(&written.version, |repair| &repair.version);
            let namesakes = by_name.get(written.name.as_str()).map_or(&[][..], Vec::as_slice);
            let Some(result) = successor(written, version, namesakes) else {
                obstacles.push(format!("the result would have no {} {version}", written.name));
                continue;
            };
            // A repaired contract may differ in its lifecycle, its consumers and its description.
            let is_set = repair.is_some() || kept.contains(&version_key(&written.name, version));
            let is_allowed = |change: &Change| is_set && change.kind.is_patch() && change.path.is_empty();
            let changes = comparison.changes(written, result, Semantics::Contract);
            let is_repairs = |change: &Change| is_renaming(change, repair) || is_own_topic(change, result, repair);
            let Some(change) = changes.iter().find(|change| !is_allowed(change) && !is_repairs(change)) else {
                continue;
            };
            obstacles.push(match repair {
                Some(_) => format!("{} {version} would not be what you wrote: {}", written.name, change.message()),
                None => format!(
                    "the repair would also change {}, which has no error and shares that text: {}",
                    written.name,
                    change.message()
                ),
            });
        }
        obstacles
    }

    /// The events that a copy would bring along, and that nobody wrote.
    fn strangers(&self) -> impl Iterator<Item = String> {
        let written = self.written.with_non_events().map(|own| (&own.name, &own.version));
        let repaired =
            self.repairs.iter().flat_map(|own| [&own.version, &own.old.version].map(|to| (&own.new.name, to)));
        let known: FxHashSet<_> = written.chain(repaired).map(|(name, version)| version_key(name, version)).collect();
        let is_stranger = move |own: &&Arc<Contract>| {
            own.identity.document.is_none() && !known.contains(&version_key(&own.name, &own.version))
        };
        let strangers = self.result.contracts.iter().filter(is_stranger);
        strangers.map(|own| format!("the repair would also add {} {}, at {}", own.name, own.version, own.at))
    }

    /// An allowed change to a type that other events share may reach the old version too.
    fn departures_from_base(&self, kept: &FxHashSet<(&str, String)>) -> Obstacles {
        let mut obstacles = Vec::new();
        for diff in &self.verdict.events {
            let Some(new) = diff.new.as_ref().filter(|new| diff.from.as_ref() == Some(&new.version)) else { continue };
            let is_own = |change: &&Change| change.level > Level::Patch && new.extent.contains(&change.at);
            if kept.contains(&version_key(&new.name, &new.version))
                && let Some(change) = diff.changes.iter().find(is_own)
            {
                let (name, version) = (&new.name, &new.version);
                obstacles.push(format!("{name} {version} would not be what base has: {}", change.message()));
            }
        }
        obstacles
    }
}

pub fn remaining_errors(verdict: &Report) -> Obstacles {
    verdict.errors().map(|finding| format!("the result would still fail: {}", finding.message())).collect()
}

fn version_key<'n>(name: &'n str, version: &Version) -> (&'n str, String) {
    (name, version.spoken())
}

/// An Avro record that has its version in its name gets the next one.
fn is_renaming(change: &Change, repair: Option<&&Repair>) -> bool {
    let names = change.detail.strip_prefix("changed type from ").and_then(|names| names.split_once(" to "));
    names.zip(repair).is_some_and(|((from, to), repair)| repair.new.version.replace_in(from, &repair.version) == to)
}

/// A new major may leave the old one's topic for its own.
fn is_own_topic(change: &Change, result: &Contract, repair: Option<&&Repair>) -> bool {
    let Some(Repair { old, new, version, keep_old: true }) = repair else { return false };
    let is_on = |topic: &str| result.routing.topics.iter().any(|own| own.value == topic);
    change.kind == ChangeKind::TopicChanged
        && new.routing.topic_names().all(|topic| is_on(topic) || is_on(&old.version.next_topic(topic, version)))
}

/// What became of a contract. One that borrows its document's version follows that document.
fn successor<'c>(written: &Contract, version: &Version, namesakes: &[&'c Arc<Contract>]) -> Option<&'c Arc<Contract>> {
    let fits = |other: &&Arc<Contract>| {
        other.version == *version
            || written.identity.document.is_some() && other.identity.document == written.identity.document
    };
    let distance = |other: &&Arc<Contract>| {
        let other_topics = other.routing.topic_names().ne(written.routing.topic_names());
        let other_anchor = other.identity.anchor != written.identity.anchor;
        (other.version != *version, other.path() != written.path(), other_topics, other_anchor)
    };
    namesakes.iter().copied().filter(fits).min_by_key(distance)
}
