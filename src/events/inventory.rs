//! Everything that was read from one side.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{namesakes, parts};
use crate::contract::{Contract, NonEvent, Receipt, Standing};
use crate::model::{Gap, Location};
use crate::resolve::{Dependency, Outreach};
use crate::schema::{FieldInfo, TypeGraph, TypeRef};

#[derive(Debug, Default)]
pub struct Inventory {
    /// Those that are events, or may be.
    pub contracts: Vec<Arc<Contract>>,
    /// Parts of events, and what is something else. Each may be an event on the other side.
    pub non_events: Vec<NonEvent>,
    pub gaps: Vec<Gap>,
    /// The names of the further events, whose files the change cannot reach.
    pub spared: Vec<String>,
    /// Informal descriptions of events that have a real schema. They gate nothing.
    pub documentation: Vec<Arc<Contract>>,
    /// The paths of the schemas whose language is used for much besides events.
    pub general_schemas: FxHashSet<String>,
    pub receipts: Vec<Receipt>,
    /// By path: why a file was taken for a contract, or was not.
    pub reasons: BTreeMap<String, String>,
    pub dependencies: BTreeSet<Dependency>,
    pub outreach: Outreach,
    pub types: TypeGraph,
}

impl Inventory {
    pub fn flaws(&self) -> impl Iterator<Item = &Gap> {
        self.gaps.iter().filter(|gap| gap.is_flaw())
    }

    /// Whether the contract is checked as a type in some event.
    pub fn is_part_of_an_event(&self, contract: &Contract) -> bool {
        let events = self.contracts.iter().filter(|own| own.standing == Standing::Event);
        let mut reached = FxHashSet::default();
        self.types.reach(&mut reached, events.flat_map(|own| own.schemas.roots()));
        contract.schemas.payload.is_some() && !parts::lacks(&reached, contract)
    }

    pub fn has_events(&self) -> bool {
        !self.contracts.is_empty() || !self.spared.is_empty()
    }

    /// With repeats.
    pub fn event_names(&self) -> impl Iterator<Item = &str> {
        self.contracts.iter().map(|contract| &contract.name).chain(&self.spared).map(String::as_str)
    }

    pub fn non_event_contracts(&self) -> impl Iterator<Item = &Arc<Contract>> {
        self.non_events.iter().map(NonEvent::contract)
    }

    pub fn with_non_events(&self) -> impl Iterator<Item = &Arc<Contract>> {
        self.contracts.iter().chain(self.non_event_contracts())
    }

    /// At any depth.
    pub fn payload_fields(&self, contract: &Contract) -> Vec<FieldInfo> {
        contract.schemas.payload.map(|payload| self.types.fields(payload, |_| true)).unwrap_or_default()
    }

    /// The names that the contract uses and the repository does not define. Types that are in `searched` are passed
    /// over and the others are added, so that many events can share one search.
    pub fn unresolved(&self, contract: &Contract, searched: &mut FxHashSet<TypeRef>) -> BTreeMap<&str, Location> {
        let types = self.types.reach(searched, contract.schemas.roots());
        types.into_iter().flat_map(|payload| self.types.outside_names(payload)).collect()
    }

    /// The contracts of each event, oldest first, by its name and the document or origin that tells it from others.
    pub fn events(&self) -> BTreeMap<(&str, Option<&str>), Vec<Arc<Contract>>> {
        let mut events = BTreeMap::<_, Vec<_>>::new();
        for contract in &self.contracts {
            events.entry((contract.name.as_str(), contract.identity.document.as_deref())).or_default().push(contract);
        }
        events.values_mut().for_each(|versions| versions.sort_by(|a, b| a.version.cmp(&b.version)));
        let shared = Vec::from_iter(events.extract_if(.., |_, all| namesakes::are_among(all.iter().copied())));
        for contract in shared.into_iter().flat_map(|(_, contracts)| contracts) {
            events.entry((contract.name.as_str(), contract.identity.origin.as_deref())).or_default().push(contract);
        }
        events.into_iter().map(|(key, versions)| (key, versions.into_iter().cloned().collect())).collect()
    }
}
