//! Where a type is published and received, in the terms of contracts.

use super::brokers::is_library_module;
use super::discovery::Candidate;
use super::flow::{Channel, Destination, GAP, Receipt};
use super::program::{Form, Program};
use super::source::Source;
use crate::contract::{Framing, Publication, TracedTopic};
use crate::model::Location;
use crate::words::names::words_in;

#[derive(Clone, Default)]
pub struct Uses {
    pub sends: Vec<Publication>,
    /// The first call that surely publishes it, or stores it in an outbox.
    pub call: Option<Location>,
    /// Some send reaches a broker's library.
    pub reaches_broker: bool,
    pub receivers: Vec<Receiver>,
    /// Base's code sent it, and head's neither builds nor sends it.
    pub is_abandoned: bool,
}

/// One service that receives a type.
#[derive(Clone)]
pub struct Receiver {
    pub service: Option<String>,
    pub topics: Vec<String>,
    pub at: Location,
}

impl Uses {
    pub fn of<'p>(program: &Program<'p>, candidate: &Candidate<'p>) -> Self {
        let mut sends = Vec::from_iter(candidate.own_sends());
        sends.sort_by_key(|sent| {
            (
                sent.at.key(),
                std::cmp::Reverse(sent.channel.destination),
                sent.channel.topic.as_ref().is_none_or(|topic| topic.role.is_none()),
            )
        });
        // A client's type repeats what the calls say, without their topics.
        if sends.iter().any(|sent| !sent.is_implied) {
            sends.retain(|sent| !sent.is_implied);
        }
        let mut publications =
            Vec::from_iter(sends.iter().map(|sent| publication(program, &sent.channel, sent.source, &sent.at)));
        // One call may be followed along several ways.
        publications.dedup_by(|later, first| later.at.key() == first.at.key());
        Self {
            sends: publications,
            call: sends.iter().find(|sent| !sent.is_implied).map(|sent| sent.at.clone()),
            reaches_broker: sends.iter().any(|sent| sent.channel.destination == Destination::Broker),
            receivers: receivers(program, candidate.deliveries()),
            is_abandoned: false,
        }
    }

    /// Gives the sends without a topic the one that the type states.
    pub fn or_on(mut self, topic: Option<String>) -> Self {
        for send in self.sends.iter_mut().filter(|send| send.topic.is_none()) {
            send.topic = topic.clone().map(|name| TracedTopic { name, role: "its own".to_owned() });
        }
        self
    }
}

pub fn publication<'p>(program: &Program<'p>, channel: &Channel, source: &'p Source, at: &Location) -> Publication {
    let whole = |name: &String| TracedTopic {
        name: name.clone(),
        role: format!("a pattern with {} gaps", name.matches(GAP).count()),
    };
    let given =
        || channel.topic.as_ref().and_then(|own| Some(TracedTopic { name: own.name.clone(), role: own.role.clone()? }));
    // An outbox's row may be packed again on its way.
    let framing = if channel.destination == Destination::Broker { channel.framing } else { Framing::default() };
    Publication {
        service: program.projects.service(source),
        topic: channel.pattern.as_ref().map(whole).or_else(given),
        framing,
        at: at.clone(),
    }
}

/// One for each service, at its first receipt.
pub fn receivers<'r, 'p: 'r>(program: &Program<'p>, receipts: impl Iterator<Item = &'r Receipt<'p>>) -> Vec<Receiver> {
    let mut by_service = indexmap::IndexMap::<Option<String>, Receiver>::new();
    for receipt in receipts {
        let service = program.projects.service(receipt.source);
        let first = || Receiver { service: service.clone(), topics: Vec::new(), at: receipt.at.clone() };
        by_service.entry(service.clone()).or_insert_with(first).topics.extend(receipt.topics.iter().cloned());
    }
    by_service.into_values().collect()
}

/// The receivers of each type from a library, which may be another repository's event. Brokers' own types are none.
pub fn imported<'p>(program: &Program<'p>, receipts: &[Receipt<'p>]) -> Vec<(String, Receiver)> {
    let mut by_name = std::collections::BTreeMap::<&str, Vec<&Receipt<'p>>>::new();
    for receipt in receipts {
        let is_brokers = matches!(program.form(receipt.ty), Form::Outside { module, .. } if is_library_module(module));
        let is_telling = |name: &&str| !is_brokers && name.starts_with(char::is_uppercase) && words_in(name).len() > 1;
        if let Some(name) = program.name_of(receipt.ty).filter(is_telling) {
            by_name.entry(name).or_default().push(receipt);
        }
    }
    let each = by_name.into_iter().map(|(name, own)| (name, receivers(program, own.into_iter())));
    each.flat_map(|(name, all)| all.into_iter().map(|receiver| (name.to_owned(), receiver))).collect()
}
