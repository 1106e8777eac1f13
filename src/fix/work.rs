//! Sorts a report's errors by what mends them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::begun::BegunMajors;
use super::wrappers::{Restored, inner_types};
use crate::contract::{Contract, Repair};
use crate::judge::Finding;
use crate::model::{Change, Span};
use crate::report::Report;
use crate::rules::NUMBER_NOT_RESERVED;
use crate::schema::TypeGraph;
use crate::source::Files;

/// Why there is no plan.
pub type Obstacles = Vec<String>;

/// Tells a contract from all others of its side, and is the same each time that side is read.
pub type ContractKey<'c> = (&'c str, Span, &'c str);

pub fn place_of(contract: &Contract) -> ContractKey<'_> {
    (contract.path(), contract.at.span, &contract.name)
}

pub struct RepairJobs<'r> {
    pub jobs: Vec<RepairJob<'r>>,
    /// Envelopes and shared types, which the repairs of other events restore.
    passengers: Vec<RepairJob<'r>>,
    unreserved: Vec<&'r Finding>,
}

pub struct RepairJob<'r> {
    pub error: &'r Finding,
    /// All of its contract's, the allowed ones too.
    pub changes: &'r [Change],
    /// `None` if the error takes a decision.
    pub repair: Option<Repair>,
    /// The next major is there already.
    pub is_begun: bool,
}

impl<'r> RepairJobs<'r> {
    pub fn of(report: &'r Report, base: &Files, types: &TypeGraph) -> Self {
        let (unreserved, errors): (Vec<_>, Vec<_>) =
            report.errors().partition(|own| own.rule.id == NUMBER_NOT_RESERVED.id);
        let diffs: FxHashMap<_, _> =
            report.events.iter().rev().map(|diff| (place_of(&diff.contract), &diff.changes[..])).collect();
        let successors = BegunMajors::in_report(report, base);
        let job = |error: &'r Finding| {
            let changes =
                error.contract.as_ref().and_then(|own| diffs.get(&place_of(own)).copied()).unwrap_or_default();
            let begun = if error.rule.names_the_hurt { None } else { successors.repair_for(error, changes) };
            RepairJob { error, changes, is_begun: begun.is_some(), repair: begun.or_else(|| error.repair.clone()) }
        };
        let mut jobs: Vec<RepairJob<'_>> = errors.into_iter().map(job).collect();
        let repaired: FxHashSet<_> =
            jobs.iter().filter(|job| job.repair.is_some()).map(|job| job.error.event()).collect();
        jobs.retain(|job| !(job.error.rule.names_the_hurt && repaired.contains(&job.error.event())));
        let mut passengers = take_shared_types(&mut jobs, types);
        let restored = Restored::by(jobs.iter().filter_map(|job| job.repair.as_ref()));
        passengers.extend(jobs.extract_if(.., |job| restored.mends(job.error, types)));
        Self { jobs, passengers, unreserved }
    }

    pub fn repairs(&self) -> impl Iterator<Item = &Repair> {
        self.jobs.iter().filter_map(|job| job.repair.as_ref())
    }

    /// The contracts that go back to base, and get no new major from this run.
    pub fn only_restored(&self) -> impl Iterator<Item = &Contract> {
        let begun = self.jobs.iter().filter(|job| job.is_begun);
        begun.chain(&self.passengers).filter_map(|job| job.error.contract.as_deref())
    }

    /// The contracts that their changes leave.
    pub fn leaving(&self) -> FxHashSet<ContractKey<'_>> {
        let repairs = self.jobs.iter().chain(&self.passengers).filter_map(|job| job.repair.as_ref());
        repairs.filter(|repair| repair.keep_old).map(|repair| place_of(&repair.new)).collect()
    }

    /// The errors whose changes stay where they are, so that the numbers which they free are to be reserved.
    pub fn staying_in_their_major(&self) -> impl Iterator<Item = &Finding> {
        let leaving = self.leaving();
        let errors = self
            .jobs
            .iter()
            .filter(|job| job.repair.is_some())
            .map(|job| job.error)
            .chain(self.unreserved.iter().copied());
        errors.filter(move |error| error.contract.as_ref().is_some_and(|own| !leaving.contains(&place_of(own))))
    }
}

/// A shared type passes for an event while its copy is written and nothing uses that yet.
fn take_shared_types<'r>(jobs: &mut Vec<RepairJob<'r>>, types: &TypeGraph) -> Vec<RepairJob<'r>> {
    if !jobs.iter().any(|job| job.is_begun) {
        return Vec::new();
    }
    let mut used = FxHashSet::default();
    for user in jobs.iter().filter_map(|job| job.error.contract.as_ref()) {
        used.extend(inner_types(user, types).into_iter().filter(|inner| user.schemas.payload != Some(*inner)));
    }
    let is_shared =
        |own: &Contract| !own.is_declared() && own.schemas.payload.is_some_and(|payload| used.contains(&payload));
    jobs.extract_if(.., |job| job.is_begun && job.error.contract.as_deref().is_some_and(is_shared)).collect()
}
