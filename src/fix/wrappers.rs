//! Envelopes: events that fail only because they hold another event, and go back to base with it.
//!
//! An event that shares a mere part of another is no envelope. The edit to that part is its own change too.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::contract::{Contract, Repair};
use crate::judge::Finding;
use crate::model::Location;
use crate::schema::{TypeGraph, TypeRef};

/// The events that go back to what base had, by path and in order.
pub struct Restored(Vec<Arc<Contract>>);

impl Restored {
    pub fn by<'f>(repairs: impl Iterator<Item = &'f Repair>) -> Self {
        let mut contracts: Vec<_> = repairs.filter(|repair| repair.keep_old).map(|own| Arc::clone(&own.new)).collect();
        contracts.sort_by(|a, b| a.extent.key().cmp(&b.extent.key()));
        Self(contracts)
    }

    /// Whether the finding is only about other events that it wraps, whose own repairs restore them.
    pub fn mends(&self, finding: &Finding, types: &TypeGraph) -> bool {
        let Some(own) = &finding.contract else { return false };
        let foreign = |at: &Location| self.holder(at).filter(|_| !own.extent.contains(at))?.schemas.payload;
        let wrapped: Option<FxHashSet<TypeRef>> = finding.changes.iter().map(|change| foreign(&change.at)).collect();
        wrapped.is_some_and(|wrapped| !wrapped.is_empty() && wrapped.is_subset(&inner_types(own, types)))
    }

    fn holder(&self, at: &Location) -> Option<&Arc<Contract>> {
        let place = (&at.file.path, at.span.start());
        let after = self.0.partition_point(|own| (&own.extent.file.path, own.extent.span.start()) <= place);
        self.0[..after].last().filter(|own| own.extent.contains(at))
    }
}

pub fn inner_types(contract: &Contract, types: &TypeGraph) -> FxHashSet<TypeRef> {
    let mut found = FxHashSet::default();
    types.reach(&mut found, contract.schemas.payload.into_iter().flat_map(|payload| types.parts(payload)));
    found
}
