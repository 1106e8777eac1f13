//! A type that may be an event, with what the program does with it.

use crate::code::flow::{Channel, Destination, Receipt, Reception};
use crate::code::source::Source;
use crate::contract::{Sign, Weight};
use crate::model::Location;

#[derive(Default)]
pub struct Candidate<'p> {
    pub sends: Vec<Sent<'p>>,
    pub receipts: Vec<Receipt<'p>>,
    pub signs: Vec<Sign>,
}

#[derive(Clone)]
pub struct Sent<'p> {
    pub channel: Channel,
    pub source: &'p Source,
    pub at: Location,
    /// Only a client's type says so, and no call.
    pub is_implied: bool,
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

impl<'p> Candidate<'p> {
    /// The sends that leave the process with this very type.
    pub fn own_sends(&self) -> impl Iterator<Item = &Sent<'p>> {
        self.sends
            .iter()
            .filter(|sent| sent.channel.destination.leaves_the_process() && !matches!(sent.manner, Manner::AsBase(_)))
    }

    /// Those that may come from a broker.
    pub fn deliveries(&self) -> impl Iterator<Item = &Receipt<'p>> {
        self.receipts.iter().filter(|receipt| !matches!(receipt.reception, Reception::InProcess(_)))
    }

    pub fn sent_to(&self, destination: Destination) -> impl Iterator<Item = &Sent<'p>> {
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
