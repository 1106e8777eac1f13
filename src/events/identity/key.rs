//! What tells one event from all others: its name, and the document whose version it borrows.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::contract::Contract;
use crate::events::Lineage;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct EventKey {
    pub(super) name: String,
    /// The document whose version the event borrows.
    pub(super) document: Option<String>,
}

impl EventKey {
    pub(super) fn of(contract: &Contract) -> Self {
        Self { name: contract.name.clone(), document: contract.identity.document.clone() }
    }

    /// A copy of the contract that belongs to this event.
    pub(super) fn adopt(&self, contract: &Contract) -> Arc<Contract> {
        let mut copy = Contract { name: self.name.clone(), ..contract.clone() };
        copy.identity.document.clone_from(&self.document);
        Arc::new(copy)
    }
}

pub(super) type EventsByKey = BTreeMap<EventKey, Lineage>;
