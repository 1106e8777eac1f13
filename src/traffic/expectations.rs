//! Takes a value of an envelope or a header, and gives what the configuration's word for it holds against it.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use super::tally::{Fault, Offence};
use crate::config::{Expectation, Word};
use crate::contract::Contract;
use crate::model::{Value, Version};
use crate::schema::Content;
use crate::schema::json::is_timestamp;
use crate::words::shorten;

/// The event that a value belongs to.
pub struct Context<'e> {
    /// `None` if no contract matches.
    pub matched: Option<(&'e Contract, &'e Version)>,
    /// `None` if the capture does not say where it arrived.
    pub topic: Option<&'e str>,
    pub whole: Content<'e>,
}

/// Each id, with a hash of the event that had it first.
#[derive(Default)]
pub struct Ids(HashMap<Box<str>, u64>, RandomState);

impl Ids {
    fn belongs_to(&mut self, id: &str, event: &Context<'_>) -> bool {
        let hash = self.1.hash_one((event.matched.map(|(contract, _)| &contract.name), event.whole));
        *self.0.entry(id.into()).or_insert(hash) == hash
    }
}

pub struct Expected<'e> {
    pub fault: Fault,
    pub name: &'e str,
    pub expectation: &'e Expectation,
}

impl Expected<'_> {
    pub fn check(&self, value: Option<&Value>, event: &Context<'_>, ids: &mut Ids) -> Option<Offence> {
        let Some(value) = value.filter(|value| **value != Value::Null) else {
            return Some(Offence::new(self.fault, self.name, "is missing"));
        };
        let problem = self.problem(value, event, ids)?;
        Some(Offence { value: Some(shorten(&value.to_string(), 200)), ..Offence::new(self.fault, self.name, problem) })
    }

    fn problem(&self, value: &Value, event: &Context<'_>, ids: &mut Ids) -> Option<String> {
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
        if text.trim().is_empty() || matches!(value, Value::Array(_) | Value::Object(_)) && value.size() == 0 {
            return Some("is empty".to_owned());
        }
        if let Some(wanted) = equals.as_ref().filter(|wanted| *wanted != text) {
            return Some(format!("must be `{wanted}`"));
        }
        if let Some(pattern) = pattern.as_ref().filter(|pattern| !pattern.is_match(text)) {
            return Some(format!("does not match `{}`", pattern.as_str()));
        }
        against_word(*word, text, event, ids)
    }
}

fn against_word(word: Word, text: &str, event: &Context<'_>, ids: &mut Ids) -> Option<String> {
    let is_utc = || text.ends_with(['Z', 'z']) || text.ends_with("+00:00") || text.ends_with("-00:00");
    Some(match (word, event.matched) {
        (Word::Timestamp | Word::Utc, _) if !is_timestamp(text) => "is not an RFC 3339 timestamp".to_owned(),
        (Word::Utc, _) if !is_utc() => "is not in UTC".to_owned(),
        (Word::Id, _) if !ids.belongs_to(text, event) => "was used for another event".to_owned(),
        (Word::Topic, _) if event.topic.is_some_and(|topic| topic != text) => {
            "is not the topic on which the event arrived".to_owned()
        }
        (Word::Name, Some((contract, version))) if !is_name(text, contract, version) => {
            format!("must be `{}`", contract.written_name)
        }
        (Word::Version, Some((_, version))) if !is_version(text, version) => format!("must be {}", version.spoken()),
        (Word::Owner, Some((Contract { owner: Some(owner), publishers, .. }, _)))
            if owner != text && !publishers.iter().any(|publisher| publisher == text) =>
        {
            format!("must be `{owner}`")
        }
        _ => return None,
    })
}

fn is_name(text: &str, contract: &Contract, version: &Version) -> bool {
    text == contract.name
        || text == contract.written_name && *version == contract.version
        || matches!(Version::split_name(text), (name, Some(own)) if name == contract.name && own.same_major(version))
}

/// The minor has already chosen the contract.
fn is_version(text: &str, version: &Version) -> bool {
    text == version.digits() || Version::parse(text).is_some_and(|own| own.same_major(version))
}
