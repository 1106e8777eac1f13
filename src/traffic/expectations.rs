//! Holds the values of an envelope or of headers to what the configuration expects of them.

use std::hash::{BuildHasher, DefaultHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tally::{Fault, Offence};
use crate::config::{Expectation, Word};
use crate::contract::{Contract, Parties};
use crate::model::{Value, Version};
use crate::schema::json::is_timestamp;
use crate::schema::{Content, missing_from};
use crate::words::shorten;

/// So many versions are remembered, of so many bytes, which keeps memory flat.
const MOST_VERSIONS: usize = 1_000;
const LONGEST_VERSION: usize = 100;

/// The event that a value belongs to.
pub struct MatchedEvent<'e> {
    /// `None` if no contract matches.
    pub matched: Option<(&'e Contract, &'e Version)>,
    /// `None` if the capture does not say where it arrived.
    pub topic: Option<&'e str>,
    pub whole: Content<'e>,
}

/// What is kept of earlier events.
#[derive(Default)]
pub struct Memory {
    /// A hash of each id, with one of the event that had it first. With 128 bits, no two ids get the same.
    ids: FxHashMap<[u64; 2], u64>,
    /// Each version as it was written, and parsed.
    versions: FxHashMap<String, Option<Version>>,
}

impl Memory {
    fn is_id_of(&mut self, id: &str, event: &MatchedEvent<'_>) -> bool {
        let mut hasher = DefaultHasher::new();
        let halves = [id, "."].map(|text| {
            hasher.write(text.as_bytes());
            hasher.finish()
        });
        let content = FxBuildHasher.hash_one((event.matched.map(|(contract, _)| &contract.name), event.whole));
        *self.ids.entry(halves).or_insert(content) == content
    }

    /// The minor has already chosen the contract.
    fn is_version(&mut self, text: &str, version: &Version) -> bool {
        let agrees = |own: &Option<Version>| own.as_ref().is_some_and(|own| own.same_major(version));
        if let Some(known) = self.versions.get(text) {
            return agrees(known);
        }
        let parsed = Version::parse(text);
        if self.versions.len() < MOST_VERSIONS && text.len() <= LONGEST_VERSION {
            self.versions.insert(text.to_owned(), parsed.clone());
        }
        agrees(&parsed)
    }
}

pub struct Expected<'e> {
    pub fault: Fault,
    pub name: &'e str,
    pub expectation: &'e Expectation,
}

impl Expected<'_> {
    /// `sent` are the names beside it.
    pub fn check<'n>(
        &self,
        value: Option<&Value>,
        sent: impl IntoIterator<Item = &'n str>,
        event: &MatchedEvent<'_>,
        memory: &mut Memory,
    ) -> Option<Offence> {
        let Some(value) = value.filter(|value| !matches!(value, Value::Null)) else {
            return Some(Offence::new(self.fault, self.name, missing_from(self.name, sent)));
        };
        let problem = self.problem(value, event, memory)?;
        Some(Offence { value: Some(shorten(&value.to_string(), 200)), ..Offence::new(self.fault, self.name, problem) })
    }

    fn problem(&self, value: &Value, event: &MatchedEvent<'_>, memory: &mut Memory) -> Option<String> {
        let Expectation { word, pattern, equals } = self.expectation;
        if *word == Word::Payload {
            return None;
        }
        let written;
        let text = if let Value::String(text) = value {
            text
        } else {
            written = value.to_string();
            &written
        };
        if text.chars().all(char::is_whitespace)
            || matches!(value, Value::Array(_) | Value::Object(_)) && value.size() == 0
        {
            return Some("is empty".to_owned());
        }
        if let Some(wanted) = equals.as_ref().filter(|wanted| *wanted != text) {
            return Some(format!("must be `{wanted}`"));
        }
        if let Some(pattern) = pattern.as_ref().filter(|pattern| !pattern.is_match(text)) {
            return Some(format!("does not match `{}`", pattern.as_str()));
        }
        against_word(*word, text, event, memory)
    }
}

fn against_word(word: Word, text: &str, event: &MatchedEvent<'_>, memory: &mut Memory) -> Option<String> {
    let is_utc = || text.ends_with(['Z', 'z']) || text.ends_with("+00:00") || text.ends_with("-00:00");
    Some(match (word, event.matched) {
        (Word::Timestamp | Word::Utc, _) if !is_timestamp(text) => "is not an RFC 3339 timestamp".to_owned(),
        (Word::Utc, _) if !is_utc() => "is not in UTC".to_owned(),
        (Word::Id, _) if !memory.is_id_of(text, event) => "was used for another event".to_owned(),
        (Word::Topic, _) if event.topic.is_some_and(|topic| topic != text) => {
            "is not the topic on which the event arrived".to_owned()
        }
        (Word::Name, Some((contract, version))) if !is_name(text, contract, version) => {
            format!("must be `{}`", contract.identity.written_name)
        }
        (Word::Version, Some((_, version))) if !memory.is_version(text, version) => {
            format!("must be {}", version.spoken())
        }
        (Word::Owner, Some((Contract { parties: Parties { owner: Some(owner), publishers, .. }, .. }, _)))
            if owner != text && !publishers.iter().any(|publisher| publisher == text) =>
        {
            format!("must be `{owner}`")
        }
        _ => return None,
    })
}

fn is_name(text: &str, contract: &Contract, version: &Version) -> bool {
    text == contract.name
        || text == contract.identity.written_name && *version == contract.version
        || matches!(Version::split_name(text), (name, Some(own)) if name == contract.name && own.same_major(version))
}
