//! One difference between two versions of a contract, as every comparer yields it.

mod routes;

use std::fmt::{self, Display};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sides::{Side, Sides};
use super::{ChangeKind, Departure, Location, Prefix, Retirement, TouchedFields, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Patch,
    Minor,
    Major,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Patch => "patch",
            Self::Minor => "minor",
            Self::Major => "major",
        }
    }
}

/// An event that one side writes and the other rejects.
#[derive(Debug, Clone)]
pub struct Witness {
    pub breaks: Side,
    pub event: Value,
}

#[derive(Debug, Clone)]
pub struct Change {
    pub kind: ChangeKind,
    pub breaks: Sides,
    /// Set from the configuration, after comparing.
    pub level: Level,
    /// The field, by the shortest route from the event's root. Empty for the event itself.
    pub path: String,
    /// All routes to it, for `is_only_within` and `first_touched`. Empty if its path is the only one.
    pub routes: Vec<Arc<dyn RouteQuestions>>,
    /// What happened to it, as a predicate: `was removed`.
    pub detail: String,
    /// In words, what the other side would read.
    pub effect: Option<String>,
    /// On the new side, unless the contract is gone.
    pub at: Location,
    pub was: Option<Location>,
    pub witnesses: Vec<Witness>,
    /// The old and the new value, if one constant replaced another.
    pub constants: Option<(String, String)>,
    /// Of a removed field, or a removed value of a protobuf enum.
    pub departure: Option<Box<Departure>>,
    /// It is a patch that reviewers should see all the same, such as a deprecation or another owner.
    pub is_notice: bool,
}

impl Change {
    /// A change that breaks what its kind usually breaks.
    pub fn new(kind: ChangeKind, at: &Location, detail: impl Display) -> Self {
        Self {
            kind,
            breaks: kind.breaks(),
            level: Level::Major,
            path: String::new(),
            routes: Vec::new(),
            detail: detail.to_string(),
            effect: None,
            at: at.clone(),
            was: None,
            witnesses: Vec::new(),
            constants: None,
            departure: None,
            is_notice: false,
        }
    }

    pub fn notice(at: &Location, detail: impl Display) -> Self {
        Self { is_notice: true, ..Self::new(ChangeKind::MetadataChanged, at, detail) }
    }

    pub fn deprecation(at: &Location, deprecated: bool) -> Self {
        Self::notice(at, if deprecated { "was deprecated" } else { "is no longer deprecated" })
    }

    /// `None` if both sides say the same of a field's retirement.
    pub fn of_retirement(old: Option<&Retirement>, new: Option<&Retirement>, at: &Location) -> Option<Self> {
        Retirement::difference(old, new).map(|detail| Self::notice(at, detail))
    }

    pub fn breaking(mut self, breaks: Sides) -> Self {
        self.breaks = breaks;
        self
    }

    pub fn of(mut self, field: &str) -> Self {
        field.clone_into(&mut self.path);
        self.routes.clear();
        self
    }

    pub fn was(mut self, at: &Location) -> Self {
        self.was = Some(at.clone());
        self
    }

    pub fn departing(mut self, departure: Departure) -> Self {
        self.departure = Some(Box::new(departure));
        self
    }

    pub fn effect(mut self, effect: impl Display) -> Self {
        self.effect = Some(effect.to_string());
        self
    }

    /// The protobuf number that the change leaves free for reuse.
    pub fn unreserved(&self) -> Option<i64> {
        self.departure.as_ref()?.unreserved
    }

    pub fn message(&self) -> String {
        match self.path.as_str() {
            "" => format!("the event {}", self.detail),
            path => format!("`{path}` {}", self.detail),
        }
    }

    /// Equal for one edit to a type, through whichever event it is reached.
    pub fn cause(&self) -> impl Eq + std::hash::Hash {
        (self.kind, self.breaks, self.at.key(), self.was.as_ref().map(Location::key), self.detail.as_str())
    }
}

/// What can be asked of a set of routes.
pub trait RouteQuestions: Send + Sync {
    /// Whether each route passes through one of these fields.
    fn is_only_within(&self, fields: &[&str]) -> bool;
    /// Follows each route through a consumer's fields, of whose names `from` is matched already.
    fn follow(&self, from: Prefix, fields: &mut TouchedFields<'_>);
}

impl fmt::Debug for dyn RouteQuestions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Routes")
    }
}
