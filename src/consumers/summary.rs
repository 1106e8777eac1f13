//! The little that most runs need of a peer, so that they need not read its contracts.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::supply::{names_of, published_events};
use super::{DeclaredConsumer, Retiring};
use crate::events::Inventory;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    pub consumers: Vec<DeclaredConsumer>,
    /// The names of its events.
    pub publishes: Vec<String>,
    /// Those of them that have a deprecated version or field.
    pub retiring: Vec<String>,
    /// What could not be read, each with its place.
    pub unreadable: Vec<String>,
    /// Its `evcompat.toml` has a flaw, so it may read more than `consumers` says.
    #[serde(default)]
    pub may_read_more: bool,
}

impl Summary {
    pub fn new(inventory: &Inventory, consumers: Vec<DeclaredConsumer>) -> Self {
        let (mut publishes, mut retiring) = (BTreeSet::new(), BTreeSet::new());
        for versions in published_events(inventory) {
            if Retiring::all(&versions, &inventory.types).iter().any(|part| part.is_announced) {
                retiring.extend(names_of(&versions));
            }
            publishes.extend(names_of(&versions));
        }
        let unreadable = inventory.flaws().map(ToString::to_string).collect();
        let (publishes, retiring) = (Vec::from_iter(publishes), Vec::from_iter(retiring));
        Self { consumers, publishes, retiring, unreadable, may_read_more: false }
    }
}
