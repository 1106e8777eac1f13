//! Counts the events that have each fault, so that a cause is reported once however long the capture is.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::contract::Contract;
use crate::model::{Location, Version};
use crate::schema::Objection;

/// Of one kind. Further causes are counted together, which keeps memory flat.
const MOST_CAUSES: usize = 1_000;
const MOST_NOTES: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fault {
    Payload,
    Envelope,
    Header,
    Unknown,
    Key,
    Retired,
    Undeclared,
    Forbidden,
}

/// What is wrong with one event.
#[derive(Debug)]
pub struct Offence {
    pub fault: Fault,
    /// The field, header or topic. It is empty for the whole payload.
    pub subject: String,
    /// A predicate that holds no value of the event.
    pub problem: String,
    pub value: Option<String>,
    pub at: Option<Location>,
}

impl Offence {
    pub fn new(fault: Fault, subject: impl Display, problem: impl Display) -> Self {
        Self { fault, subject: subject.to_string(), problem: problem.to_string(), value: None, at: None }
    }

    pub fn from_objection(fault: Fault, Objection { path, problem, value, at, .. }: Objection) -> Self {
        Self { fault, subject: path, problem, value, at }
    }
}

#[derive(Debug)]
pub struct Cause {
    /// As the first event had it.
    pub offence: Offence,
    pub contract: Option<Arc<Contract>>,
    pub events: usize,
    /// The first event's place in its capture.
    pub first: String,
    /// The number of the last event that was counted.
    last: usize,
}

#[derive(Debug, Default, Clone, Copy, serde::Serialize)]
pub struct EventCounts {
    pub events: usize,
    pub invalid: usize,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct CauseKey {
    fault: Fault,
    contract: Option<usize>,
    subject: String,
    problem: String,
}

/// All that the captures have shown so far.
#[derive(Debug, Default)]
pub struct Traffic {
    pub total: EventCounts,
    /// By each event's name, and the version of its contract.
    pub versions: BTreeMap<String, BTreeMap<Version, EventCounts>>,
    /// The captures were not read to their end.
    pub is_partial: bool,
    /// They cover every topic, so what they lack was not published.
    pub is_complete: bool,
    /// Captures hold personal data, and reports go into logs, so this must be asked for.
    pub shows_values: bool,
    /// What could not be checked.
    pub notes: IndexSet<String>,
    causes: IndexMap<CauseKey, Cause>,
    causes_of: FxHashMap<Fault, usize>,
}

impl Traffic {
    pub fn causes(&self, fault: Fault) -> impl Iterator<Item = &Cause> {
        self.causes.values().filter(move |cause| cause.offence.fault == fault)
    }

    pub fn end_early(&mut self) {
        self.is_partial = true;
        self.notes
            .shift_insert(0, "the captures were not read to their end, so later events are not checked".to_owned());
    }

    pub(super) fn note(&mut self, note: String) {
        if self.notes.len() < MOST_NOTES {
            self.notes.insert(note);
        }
    }

    /// Counts one event, with the contract and version that it was matched to.
    pub(super) fn add(
        &mut self,
        matched: Option<(&Arc<Contract>, &Version)>,
        offences: Vec<Offence>,
        place: impl Display,
    ) {
        let is_invalid = offences.iter().any(|offence| !matches!(offence.fault, Fault::Undeclared | Fault::Forbidden));
        let count = |seen: &mut EventCounts| {
            *seen = EventCounts { events: seen.events + 1, invalid: seen.invalid + usize::from(is_invalid) }
        };
        count(&mut self.total);
        if let Some((contract, version)) = matched {
            match self.versions.get_mut(&contract.name).and_then(|versions| versions.get_mut(version)) {
                Some(seen) => count(seen),
                None => {
                    count(self.versions.entry(contract.name.clone()).or_default().entry(version.clone()).or_default())
                }
            }
        }
        for offence in offences {
            self.add_offence(matched.map(|(contract, _)| contract), offence, &place);
        }
    }

    fn add_offence(&mut self, contract: Option<&Arc<Contract>>, mut offence: Offence, place: &impl Display) {
        let key_of = |offence: &Offence| CauseKey {
            fault: offence.fault,
            contract: contract.map(|contract| Arc::as_ptr(contract).addr()),
            subject: offence.subject.clone(),
            problem: offence.problem.clone(),
        };
        let known = self.causes_of.entry(offence.fault).or_default();
        if *known >= MOST_CAUSES && !self.causes.contains_key(&key_of(&offence)) {
            offence = Offence::new(offence.fault, "…", format!("stands for every cause after the first {MOST_CAUSES}"));
        }
        let cause = self.causes.entry(key_of(&offence)).or_insert_with(|| {
            *known += 1;
            Cause { offence, contract: contract.cloned(), events: 0, first: place.to_string(), last: 0 }
        });
        cause.events += usize::from(cause.last != self.total.events);
        cause.last = self.total.events;
    }
}
