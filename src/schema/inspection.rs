//! What a type can hold against a captured payload, whatever the encoding.

use std::borrow::Cow;
use std::fmt::Display;

use crate::model::{Location, Value};
use crate::words::{same_word, shorten};

/// For one event, of each gravity.
const MOST_OBJECTIONS: usize = 100;

#[derive(Clone, Copy, Hash)]
pub enum Content<'c> {
    Bytes(&'c [u8]),
    Json(&'c Value),
    /// JSON that a capturing tool may have made of a binary payload.
    Transcribed(&'c Value),
}

/// How an event's version stands to that of the contract which judges it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Age {
    Current,
    /// It may lack a field that does not say that it is required.
    LowerMinor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gravity {
    Invalid,
    Undeclared,
    /// The contract says something that cannot be evaluated.
    Unchecked,
    /// The event is only valid on a guess about its writer.
    Guessed,
}

#[derive(Debug, Clone)]
pub struct Objection {
    pub gravity: Gravity,
    /// Dotted. Neither positions in lists nor keys of maps are part of it.
    pub path: String,
    /// A predicate that holds no value of the event: `is missing`.
    pub problem: String,
    pub value: Option<String>,
    pub at: Option<Location>,
}

/// The objections to one event, and the fields that lead to the value in hand.
#[derive(Default)]
pub struct Objections<'t> {
    pub path: Vec<&'t str>,
    pub found: Vec<Objection>,
}

impl Objections<'_> {
    pub fn invalid(&mut self, problem: impl Display, value: Option<&Value>, at: Option<&Location>) {
        self.raise(Gravity::Invalid, self.path.join("."), problem, value, at);
    }

    pub fn missing<'n>(&mut self, field: &str, sent: impl IntoIterator<Item = &'n str>, at: &Location) {
        self.raise(Gravity::Invalid, self.path_to(field), missing_from(field, sent), None, Some(at));
    }

    pub fn undeclared<'n>(&mut self, field: &str, declared: impl IntoIterator<Item = &'n str>, value: Option<&Value>) {
        let hint = other_spelling(field, declared).map(|own| format!(", which spells it `{own}`")).unwrap_or_default();
        self.raise(Gravity::Undeclared, self.path_to(field), format!("is not in the contract{hint}"), value, None);
    }

    pub fn unchecked(&mut self, what: impl Display, at: &Location) {
        self.raise(Gravity::Unchecked, self.path.join("."), format!("is not held to {what}"), None, Some(at));
    }

    pub fn path_to(&self, field: &str) -> String {
        self.path.iter().copied().chain([shorten(field, 100).as_str()]).collect::<Vec<_>>().join(".")
    }

    pub fn raise(
        &mut self,
        gravity: Gravity,
        path: String,
        problem: impl Display,
        value: Option<&Value>,
        at: Option<&Location>,
    ) {
        let value = value.map(|value| shorten(&value.to_string(), 200));
        self.add(Objection { gravity, path, problem: problem.to_string(), value, at: at.cloned() });
    }

    pub fn add(&mut self, new: Objection) {
        let mut alike = self.found.iter().filter(|old| old.gravity == new.gravity);
        if alike.clone().count() < MOST_OBJECTIONS
            && !alike.any(|old| old.path == new.path && old.problem == new.problem)
        {
            self.found.push(new);
        }
    }
}

/// The name that differs from this one only in letter case or separators.
pub fn other_spelling<'n>(name: &str, others: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    others.into_iter().filter(|other| *other != name && same_word(other, name)).min()
}

/// The problem of a name that is not among those that an event has `sent`.
pub fn missing_from<'n>(name: &str, sent: impl IntoIterator<Item = &'n str>) -> String {
    match other_spelling(name, sent) {
        Some(own) => format!("is missing, as the event spells it `{}`", shorten(own, 100)),
        None => "is missing".to_owned(),
    }
}

pub fn any_of(objections: &[Objection], gravity: Gravity) -> bool {
    objections.iter().any(|objection| objection.gravity == gravity)
}

pub struct Inspection<'c> {
    /// The payload in its JSON form, if it decodes.
    pub value: Option<Cow<'c, Value>>,
    pub objections: Vec<Objection>,
}

impl Inspection<'_> {
    pub fn has(&self, gravity: Gravity) -> bool {
        any_of(&self.objections, gravity)
    }
}
