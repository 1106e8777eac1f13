//! What speaks for or against taking something for an event. Readers only collect these: `events::standing` weighs them.

use serde::Serialize;

use crate::model::Location;

#[derive(Debug, Clone)]
pub struct Sign {
    pub weight: Weight,
    /// A clause that can follow "because": `its folder speaks of events`.
    pub what: String,
    pub at: Option<Location>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    /// Somebody says that it is an event, publishes it or consumes it.
    Proof,
    Strong,
    Weak,
    Against,
    /// Its whole name or its structure shows what else it is.
    OtherKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// It is not reported on its own, though it may be part of an event.
    Other,
    /// A break in it is a warning.
    Unsure,
    Event,
}

impl Sign {
    pub fn new(weight: Weight, what: impl Into<String>) -> Self {
        Self { weight, what: what.into(), at: None }
    }

    pub fn at(self, at: Location) -> Self {
        Self { at: Some(at), ..self }
    }
}
