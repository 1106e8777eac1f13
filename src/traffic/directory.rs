//! Finds the contracts that may judge a captured event, by its topic, name and version.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::contract::Contract;
use crate::model::{Scheme, Version};
use crate::schema::Age;
use crate::words::{regex, shorten};

/// So many answers are remembered, which keeps memory flat when every event has a subject of its own.
const MOST_ANSWERS: usize = 10_000;
const LONGEST_NAME: usize = 200;

#[derive(Default, PartialEq, Eq, Hash)]
pub struct EventLabels<'e> {
    pub topic: Option<Cow<'e, str>>,
    pub name: Option<Cow<'e, str>>,
    pub version: Option<Cow<'e, str>>,
    /// That of an EventBridge event.
    pub source: Option<Cow<'e, str>>,
}

pub enum Match<'a> {
    /// There is at least one, and any may accept the event. The newest comes first.
    Contracts(Vec<(&'a Arc<Contract>, Age)>),
    /// A major that has no contract of its own, and that this newer one says is still published.
    Declared(&'a Arc<Contract>, &'a Version),
    Unknown {
        name: String,
        problem: String,
    },
}

type ContractList<'a> = Vec<&'a Arc<Contract>>;

/// The contracts that a topic or a name leads to, and the version that it spells.
#[derive(Default)]
struct Lookup<'a> {
    contracts: ContractList<'a>,
    version: Option<Version>,
}

#[derive(Default)]
pub struct Directory<'a> {
    by_name: FxHashMap<&'a str, ContractList<'a>>,
    by_written_name: FxHashMap<&'a str, ContractList<'a>>,
    by_topic: FxHashMap<&'a str, ContractList<'a>>,
    /// By each topic without its `.vN`.
    by_stem: FxHashMap<String, ContractList<'a>>,
    /// The topics that have parameters or wildcards.
    templates: Vec<(Regex, &'a Arc<Contract>)>,
    /// What `--event` gives.
    chosen: Option<&'a str>,
    answers: FxHashMap<EventLabels<'a>, Rc<Match<'a>>>,
}

impl<'a> Directory<'a> {
    pub fn new(contracts: &'a [Arc<Contract>], chosen: Option<&'a str>) -> Self {
        let mut directory = Self { chosen, ..Self::default() };
        for contract in contracts {
            directory.by_name.entry(&contract.name).or_default().push(contract);
            directory.by_written_name.entry(&contract.identity.written_name).or_default().push(contract);
            for topic in contract.known_topics() {
                directory.by_topic.entry(topic).or_default().push(contract);
                directory.by_stem.entry(Version::split_name(topic).0).or_default().push(contract);
                directory.templates.extend(template(topic).map(|shape| (shape, contract)));
            }
        }
        directory
    }

    pub fn knows(&self, name: &str) -> bool {
        !self.named(name).contracts.is_empty()
    }

    pub fn find(&mut self, claims: &EventLabels<'_>) -> Rc<Match<'a>> {
        let answers: &FxHashMap<EventLabels<'_>, _> = &self.answers;
        if let Some(answer) = answers.get(claims) {
            return Rc::clone(answer);
        }
        if self.answers.len() >= MOST_ANSWERS {
            self.answers.clear();
        }
        let answer = Rc::new(self.search(claims));
        let texts = [&claims.topic, &claims.name, &claims.version, &claims.source];
        if texts.into_iter().flatten().all(|text| text.len() <= LONGEST_NAME) {
            let [topic, name, version, source] = texts.map(|text| text.as_deref().map(|text| text.to_owned().into()));
            self.answers.insert(EventLabels { topic, name, version, source }, Rc::clone(&answer));
        }
        answer
    }

    fn search(&self, claims: &EventLabels<'_>) -> Match<'a> {
        let Some(said) = self.chosen.or(claims.name.as_deref()).or(claims.topic.as_deref()) else {
            return unknown("", "has no topic, envelope or header that names it".to_owned());
        };
        let Lookup { mut contracts, version: spelled } = self.candidates(claims);
        if contracts.is_empty() {
            return match claims.source.as_ref().filter(|_| self.knows(said)) {
                Some(source) => unknown(said, format!("has no contract for the source `{source}`")),
                None => unknown(said, "has no contract".to_owned()),
            };
        }
        contracts.sort_by(|a, b| b.version.cmp(&a.version));
        let stated = claims.version.as_deref().and_then(Version::parse);
        // A version that contradicts the topic's is a fault of the envelope or header that states it.
        let version = match (spelled, stated) {
            (Some(spelled), Some(stated)) if spelled.same_major(&stated) && stated.scheme != Scheme::Major => {
                Some(stated)
            }
            (spelled, stated) => spelled.or(stated),
        };
        let Some(version) = version else { return published_first(contracts) };
        of_version(&contracts, &version)
            .unwrap_or_else(|| unknown(&contracts[0].name, format!("has no contract for {}", version.spoken())))
    }

    fn candidates(&self, claims: &EventLabels<'_>) -> Lookup<'a> {
        let on_topic = claims.topic.as_deref().map(|topic| self.on_topic(topic)).unwrap_or_default();
        let Some(name) = self.chosen.or(claims.name.as_deref()) else { return on_topic };
        let mut named = self.named(name);
        if let Some(source) = claims.source.as_deref()
            && (self.chosen.is_none() || named.contracts.iter().any(|contract| may_come_from(contract, source)))
        {
            named.contracts.retain(|contract| may_come_from(contract, source));
        }
        let mut both = on_topic.contracts.clone();
        both.retain(|contract| named.contracts.iter().any(|other| Arc::ptr_eq(contract, other)));
        let has_one_event = on_topic.contracts.chunk_by(|a, b| a.name == b.name).count() == 1;
        match self.chosen {
            Some(_) if both.is_empty() || named.version.is_some() => named,
            _ if !both.is_empty() => Lookup { contracts: both, version: on_topic.version.or(named.version) },
            _ if has_one_event => on_topic,
            _ => named,
        }
    }

    fn named(&self, written: &str) -> Lookup<'a> {
        if let Some(contracts) = self.by_name.get(written) {
            return Lookup { contracts: contracts.clone(), version: None };
        }
        let (name, version) = Version::split_name(written);
        match self.by_name.get(name.as_str()) {
            Some(contracts) => Lookup { contracts: contracts.clone(), version },
            None => Lookup { contracts: self.by_written_name.get(written).cloned().unwrap_or_default(), version: None },
        }
    }

    fn on_topic(&self, topic: &str) -> Lookup<'a> {
        let (stem, version) = Version::split_name(topic);
        let has_major =
            |contract: &&Arc<Contract>| version.as_ref().is_some_and(|own| own.same_major(&contract.version));
        let stating = self.by_topic.get(topic).cloned().unwrap_or_default();
        if !stating.is_empty() {
            let version = if stating.iter().any(has_major) { version } else { None };
            return Lookup { contracts: stating, version };
        }
        let mut named = self.named(topic);
        named.contracts.retain(|contract| contract.routing.topics.is_empty());
        if !named.contracts.is_empty() {
            return named;
        }
        let fitting = self.templates.iter().filter(|(shape, _)| shape.is_match(topic));
        let contracts: ContractList<'a> = fitting.map(|(_, contract)| *contract).collect();
        if !contracts.is_empty() || version.is_none() {
            return Lookup { version: if contracts.iter().any(has_major) { version } else { None }, contracts };
        }
        // The other majors can say whether this one is still published.
        let others = self.by_stem.get(&stem).into_iter().flatten().copied().filter(|other| !has_major(other));
        Lookup { contracts: others.collect(), version }
    }
}

/// An EventBridge schema has its source as its topic. Other contracts say nothing of a source.
fn may_come_from(contract: &Contract, source: &str) -> bool {
    let has_source = contract.format.id == "eventbridge" && !contract.routing.topics.is_empty();
    !has_source || contract.routing.topics.iter().any(|topic| topic.value == source)
}

/// `orders.{region}.paid`, `orders.*.paid` and `orders.>` each stand for many topics.
fn template(topic: &str) -> Option<Regex> {
    let open = regex!(r"\$?\{[^}]*\}|<\w+>|\*|>$");
    if !open.is_match(topic) {
        return None;
    }
    let (start, rest) = topic.strip_suffix(".>").map_or((topic, ""), |start| (start, r"\..+"));
    let pieces: Vec<String> = open.split(start).map(regex::escape).collect();
    let parameter = if topic.contains('/') { "[^/]+" } else { "[^.]+" };
    Regex::new(&format!("^{}{rest}$", pieces.join(parameter))).ok()
}

fn unknown<'a>(name: &str, problem: String) -> Match<'a> {
    Match::Unknown { name: shorten(name, LONGEST_NAME), problem: shorten(&problem, LONGEST_NAME) }
}

/// A retired version judges only where no other is left.
fn published_first(mut contracts: ContractList<'_>) -> Match<'_> {
    if contracts.iter().any(|contract| contract.is_published()) {
        contracts.retain(|contract| contract.is_published());
    }
    Match::Contracts(contracts.into_iter().map(|contract| (contract, Age::Current)).collect())
}

fn of_version<'a>(newest_first: &[&'a Arc<Contract>], version: &Version) -> Option<Match<'a>> {
    let major: ContractList<'a> = newest_first.iter().copied().filter(|own| own.version.same_major(version)).collect();
    if major.is_empty() {
        return newest_first.iter().filter(|contract| contract.is_published()).find_map(|contract| {
            let old = contract.lifecycle.dual_publish.iter().find(|old| old.version.same_major(version))?;
            Some(Match::Declared(contract, &old.version))
        });
    }
    let is_below = |low: &Version, high: &Version| {
        low.scheme != Scheme::Major && high.scheme != Scheme::Major && low.next_minor() <= *high
    };
    let not_older = || major.iter().copied().filter(|own| !is_below(&own.version, version));
    let same_minor: ContractList<'a> = not_older().filter(|own| !is_below(version, &own.version)).collect();
    if !same_minor.is_empty() {
        return Some(published_first(same_minor));
    }
    let nearest = not_older().rfind(|own| own.is_published()).or_else(|| not_older().next_back())?;
    Some(Match::Contracts(vec![(nearest, Age::LowerMinor)]))
}
