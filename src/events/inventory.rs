//! Everything that was read from one side.

use crate::contract::Contract;
use crate::model::{Location, Problem, SourceFile};
use crate::schema::{Payload, TypeGraph};
use indexmap::IndexSet;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct Inventory {
    pub contracts: Vec<Arc<Contract>>,
    /// Schemas that are only part of some event here, but may be events on the other side.
    pub latent: Vec<Arc<Contract>>,
    /// What could not be read, with the file of the contract that it spoils.
    pub problems: Vec<(Arc<SourceFile>, Problem)>,
    pub types: TypeGraph,
}

impl Inventory {
    /// Every type that the contract's payload and headers reach, nearest first.
    pub fn reach(&self, contract: &Contract) -> IndexSet<Payload, rustc_hash::FxBuildHasher> {
        let mut found: IndexSet<_, _> = contract.schemas().collect();
        let mut next = 0;
        while let Some(&payload) = found.get_index(next) {
            found.extend(self.types.parts(payload));
            next += 1;
        }
        found
    }

    /// The names that the contract uses and the repository does not define.
    pub fn unresolved(&self, contract: &Contract) -> BTreeMap<&str, Location> {
        self.reach(contract).into_iter().flat_map(|payload| self.types.outside_names(payload)).collect()
    }

    /// The contracts of each event, oldest first.
    pub fn events(&self) -> BTreeMap<(&str, Option<&str>), Vec<&Arc<Contract>>> {
        let mut events = BTreeMap::<_, Vec<_>>::new();
        for contract in &self.contracts {
            events.entry((contract.name.as_str(), contract.document.as_deref())).or_default().push(contract);
        }
        events.values_mut().for_each(|versions| versions.sort_by(|a, b| a.version.cmp(&b.version)));
        events
    }
}
