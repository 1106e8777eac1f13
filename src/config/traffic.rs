//! What the envelope and the headers of a real event must hold, and where code names events.

use std::collections::BTreeMap;
use std::ops::Deref;

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{Deserializer, Error};

use super::Patterns;

/// What a value is. Each also has to be there, and not empty.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Word {
    /// The contract's name, with or without its .vN
    Name,
    /// The contract's version, or a lower minor
    Version,
    /// The contract's owner
    Owner,
    /// The topic or subject on which the event arrived
    Topic,
    /// An RFC 3339 timestamp
    Timestamp,
    /// An RFC 3339 timestamp in UTC
    Utc,
    /// An id that no other event in the capture has
    Id,
    /// The payload
    Payload,
    /// Any value
    #[default]
    Present,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Expectation {
    #[serde(rename = "is")]
    pub word: Word,
    /// A regular expression that the value must match.
    pub pattern: Option<Expression>,
    /// The only text that the value may be.
    pub equals: Option<String>,
}

/// A word, or a table with `is`, `pattern` and `equals`.
#[derive(Debug, Clone, PartialEq, JsonSchema)]
#[schemars(untagged)]
enum Written {
    Word(Word),
    Table(Expectation),
}

/// Serde's own untagged enums would hide which word or key is misspelt.
impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let written = if value.is_str() { value.try_into().map(Self::Word) } else { value.try_into().map(Self::Table) };
        written.map_err(|error| D::Error::custom(error.message()))
    }
}

/// By the name of a field or a header.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(from = "BTreeMap<String, Written>")]
#[schemars(with = "BTreeMap<String, Written>", inline)]
pub struct Expectations(Vec<(String, Expectation)>);

impl From<BTreeMap<String, Written>> for Expectations {
    fn from(table: BTreeMap<String, Written>) -> Self {
        let in_full = |(name, written)| match written {
            Written::Word(word) => (name, Expectation { word, ..Expectation::default() }),
            Written::Table(expectation) => (name, expectation),
        };
        Self(table.into_iter().map(in_full).collect())
    }
}

impl Expectations {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Expectation)> {
        self.0.iter().map(|(name, expectation)| (name.as_str(), expectation))
    }

    pub fn names_of(&self, word: Word) -> impl Iterator<Item = &str> {
        self.iter().filter(move |(_, expectation)| expectation.word == word).map(|(name, _)| name)
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Code")]
pub struct CodeStandard {
    /// Globs of the source files that name events. This file or one that it extends must have it.
    pub include: Option<Patterns>,
    /// A regular expression for a registration, whose group is a message's or an event's name.
    pub registered: Option<Expression>,
}

impl CodeStandard {
    pub fn includes(&self, path: &str) -> bool {
        self.include.as_ref().is_some_and(|include| include.matches(path))
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", inline)]
pub struct Expression(Regex);

impl TryFrom<String> for Expression {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Regex::new(&text).map(Self)
    }
}

impl Deref for Expression {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        &self.0
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}
