//! From what the readers found to a side's events: the configuration and the consumers add their signs, each candidate
//! gets its standing, and parts are set aside.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::inventory::Inventory;
use super::{key, parts, standing};
use crate::config::{Choice, Selection};
use crate::contract::{Contract, NonEvent, Sign, Standing, Weight};
use crate::formats::common::Candidates;
use crate::model::{Gap, Problem, grouped};
use crate::schema::{BrokenType, TypeGraph};
use crate::words::fold;

const DECLARED: &str = "it is declared";
const CONSUMED: &str = "a declared consumer reads it";

/// Those who can say that something is an event, whatever it looks like.
#[derive(Clone, Copy)]
pub struct Vouchers<'a> {
    pub selection: &'a Selection,
    /// The folded names of what declared consumers read.
    pub consumed: &'a FxHashSet<String>,
}

impl Vouchers<'_> {
    fn is_consumed(&self, contract: &Contract) -> bool {
        !self.consumed.is_empty()
            && [&contract.name, &contract.identity.written_name].iter().any(|name| self.consumed.contains(&fold(name)))
    }

    /// The same for a type in source code, whose reader has heeded `declare`, and for which `include` only narrows.
    /// False if it is excluded.
    pub fn decide_type(&self, contract: &mut Contract) -> bool {
        let choice = self.selection.choice(contract);
        let is_unsure = || standing::weigh(contract.authority, &contract.signs) == Standing::Unsure;
        let proof = if choice == Choice::DeclaredByName && !contract.has_proof() {
            Some(DECLARED)
        } else {
            (self.is_consumed(contract) && is_unsure()).then_some(CONSUMED)
        };
        standing::add_signs(contract, proof.map(|what| Sign::new(Weight::Proof, what)));
        choice != Choice::Excluded
    }

    /// Adds their signs, and weighs them with the reader's.
    fn decide(&self, contract: &mut Arc<Contract>) -> Choice {
        let choice = self.selection.choice(contract);
        let configured = match choice {
            Choice::DeclaredByName | Choice::DeclaredByPath => Some(Sign::new(Weight::Proof, DECLARED)),
            Choice::Included if !contract.is_informal() => Some(Sign::new(Weight::Strong, "`include` covers it")),
            Choice::Included | Choice::Excluded | Choice::Open => None,
        };
        let consumed = self.is_consumed(contract).then(|| Sign::new(Weight::Proof, CONSUMED));
        standing::add_signs(Arc::make_mut(contract), configured.into_iter().chain(consumed));
        choice
    }
}

impl Inventory {
    pub fn new(candidates: Candidates, vouchers: Vouchers<'_>) -> Self {
        let Candidates { mut described, mut standalone, mut helpers, mut gaps, types, dependencies, .. } = candidates;
        let all = described.iter_mut().chain(&mut standalone).chain(helpers.iter_mut().filter_map(NonEvent::if_made));
        for contract in all.filter(|contract| contract.routing.key.is_some()) {
            key::reduce_to_fields(Arc::make_mut(contract), &types);
        }
        // A reference through a symlink reaches its target, which is then the part or the event.
        let used: FxHashSet<&str> = dependencies.iter().map(|dependency| dependency.used.as_str()).collect();
        standalone.retain(|contract| contract.at.file.link_target.is_none() || !used.contains(contract.path()));

        let mut excluded = Vec::new();
        for list in [&mut described, &mut standalone] {
            excluded.extend(list.extract_if(.., |contract| vouchers.decide(contract) == Choice::Excluded));
        }
        raise_other_versions(&mut standalone);
        helpers.extend(described.extract_if(.., |contract| contract.standing == Standing::Other).map(NonEvent::Made));
        let mut contracts = described;
        let are_roots = parts::roots(&types, &contracts, &excluded, &standalone);
        for (contract, is_root) in standalone.into_iter().zip(are_roots) {
            if is_root { contracts.push(contract) } else { helpers.push(Arc::unwrap_or_clone(contract).into()) }
        }
        contracts.extend(called_for(&mut helpers, &contracts, vouchers));
        gaps.extend(broken_types(&types, candidates.broken, &contracts));
        let Candidates { receipts, reasons, outreach, general_schemas, .. } = candidates;
        Self {
            contracts,
            non_events: helpers,
            gaps,
            receipts,
            reasons,
            general_schemas,
            dependencies,
            outreach,
            types,
            ..Self::default()
        }
    }

    /// Gives each schema the sign that only source code can give, which is read after the schemas since it needs their
    /// names. Those that were set aside get theirs too.
    pub fn vouch_for(&mut self, vouchers: Vouchers<'_>, sign_of: impl Fn(&Contract) -> Option<Sign>) {
        let is_raised = |other: &mut NonEvent| {
            sign_of(other.contract()).is_some() && vouchers.selection.choice(other.contract()) != Choice::Excluded
        };
        self.contracts.extend(self.non_events.extract_if(.., is_raised).map(|other| Arc::clone(other.contract())));
        for contract in &mut self.contracts {
            if let Some(sign) = sign_of(contract) {
                standing::add_signs(Arc::make_mut(contract), [sign]);
            }
        }
    }
}

/// Declaring one version declares the next, which `fix` writes under another path or type name.
fn raise_other_versions(schemas: &mut [Arc<Contract>]) {
    if schemas.iter().all(|schema| schema.standing == Standing::Event) {
        return;
    }
    let proven = schemas.iter().filter(|schema| schema.has_proof());
    let names: FxHashSet<String> = proven.map(|schema| schema.name.clone()).collect();
    for schema in schemas.iter_mut().filter(|schema| schema.standing < Standing::Event && names.contains(&schema.name))
    {
        standing::add_signs(Arc::make_mut(schema), [Sign::new(Weight::Proof, "another of its versions is declared")]);
    }
}

/// Takes out the parts and helpers that `declare` or a consumer names, since those are events all the same.
fn called_for(helpers: &mut Vec<NonEvent>, events: &[Arc<Contract>], vouchers: Vouchers<'_>) -> Vec<Arc<Contract>> {
    let Vouchers { selection, consumed } = vouchers;
    let known: FxHashSet<String> =
        events.iter().filter(|_| !consumed.is_empty()).map(|event| fold(&event.name)).collect();
    if consumed.is_subset(&known) && selection.declare.with_names().next().is_none() {
        return Vec::new();
    }
    let is_called_for = |helper: &mut NonEvent| match selection.choice(helper.contract()) {
        Choice::Excluded => false,
        Choice::DeclaredByName => true,
        _ => vouchers.is_consumed(helper.contract()) && !known.contains(&fold(&helper.contract().name)),
    };
    let mut found: Vec<_> = helpers.extract_if(.., is_called_for).map(|helper| Arc::clone(helper.contract())).collect();
    for contract in &mut found {
        Arc::make_mut(contract).signs.retain(|sign| sign.weight != Weight::Proof);
        vouchers.decide(contract);
    }
    found
}

/// A gap for each broken type that an event reaches, in the text's order. It belongs to the surest such event.
fn broken_types(types: &TypeGraph, broken: Vec<BrokenType>, contracts: &[Arc<Contract>]) -> Vec<Gap> {
    if broken.is_empty() {
        return Vec::new();
    }
    let by_type = grouped(broken.into_iter().map(|own| (own.payload, own.problem)));
    let mut surest_first = Vec::from_iter(contracts);
    surest_first.sort_by_key(|own| (own.is_informal(), own.standing < Standing::Event, !own.has_firm_sign()));
    let (mut reached, mut found) = (FxHashSet::default(), Vec::new());
    for contract in surest_first {
        let own = types.reach(&mut reached, contract.schemas.roots());
        found.extend(own.iter().filter_map(|payload| by_type.get(payload)).flatten().map(|flaw| (&**contract, flaw)));
    }
    found.sort_by(|(_, a), (_, b)| a.at.key().cmp(&b.at.key()));
    let gap = |(contract, flaw): (&Contract, &Problem)| {
        // An informal contract never stops a check.
        if contract.is_informal() {
            let why = format!("the schema of {} cannot be read whole: {flaw}", contract.name);
            Gap::unchecked(contract.extent.clone(), why, "mend that schema")
        } else {
            Gap::flaw(&contract.at.file, flaw.clone())
        }
    };
    found.into_iter().map(gap).collect()
}
