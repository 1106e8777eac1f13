//! A type that may be an event, with what the program does with it.

use crate::code::flow::{Channel, Destination, Receipt};
use crate::contract::{Sign, Weight};
use crate::model::Location;

#[derive(Default)]
pub struct Candidate<'p> {
    pub sends: Vec<Sent>,
    pub receipts: Vec<Receipt<'p>>,
    pub signs: Vec<Sign>,
}

#[derive(Clone)]
pub struct Sent {
    pub channel: Channel,
    pub at: Location,
    pub manner: Manner,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Manner {
    /// A value of this very type is made and sent.
    Made,
    /// What is sent is declared to have this type.
    Typed,
    /// What is sent is declared to have this base type.
    AsBase(String),
}

impl Candidate<'_> {
    pub fn sent_to(&self, destination: Destination) -> impl Iterator<Item = &Sent> {
        self.sends.iter().filter(move |sent| sent.channel.destination == destination)
    }

    pub fn has(&self, weight: Weight) -> bool {
        self.signs.iter().any(|sign| sign.weight == weight)
    }

    pub fn is_likely(&self) -> bool {
        self.has(Weight::Proof) || self.has(Weight::Strong) && !self.has(Weight::OtherKind)
    }

    pub fn is_possible(&self) -> bool {
        self.is_likely() || self.has(Weight::Weak) && !self.has(Weight::OtherKind) && !self.has(Weight::Against)
    }
}
