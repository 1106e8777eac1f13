//! From what the readers found to a side's events: the configuration and the consumers add their signs, each candidate
//! gets its standing, and parts are set aside.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::Inventory;

use super::{key, parts, standing};
use crate::config::{Choice, Selection};
use crate::contract::{Contract, NonEvent, Sign, Standing, Weight};
use crate::formats::common::Candidates;
use crate::model::{Gap, Problem};
use crate::schema::{BrokenType, TypeGraph, TypeRef};
use crate::words::fold;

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
        if choice == Choice::DeclaredByName && !contract.has_proof() {
            contract.signs.push(Sign::new(Weight::Proof, "it is declared"));
        } else if self.is_consumed(contract) && standing::weigh(contract.authority, &contract.signs) == Standing::Unsure
        {
            contract.signs.push(Sign::new(Weight::Proof, "a declared consumer reads it"));
        }
        contract.standing = standing::weigh(contract.authority, &contract.signs);
        choice != Choice::Excluded
    }

    /// Adds their signs, and weighs them with the reader's.
    fn decide(&self, contract: &mut Arc<Contract>) -> Choice {
        let choice = self.selection.choice(contract);
        let configured = match choice {
            Choice::DeclaredByName | Choice::DeclaredByPath => Some(Sign::new(Weight::Proof, "it is declared")),
            Choice::Included if !contract.is_informal() => Some(Sign::new(Weight::Strong, "`include` covers it")),
            Choice::Included | Choice::Excluded | Choice::Open => None,
        };
        let consumed = self.is_consumed(contract).then(|| Sign::new(Weight::Proof, "a declared consumer reads it"));
        let contract = Arc::make_mut(contract);
        contract.signs.extend(configured.into_iter().chain(consumed));
        contract.standing = standing::weigh(contract.authority, &contract.signs);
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
        let schema = Arc::make_mut(schema);
        schema.signs.push(Sign::new(Weight::Proof, "another of its versions is declared"));
        schema.standing = standing::weigh(schema.authority, &schema.signs);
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

fn broken_types(types: &TypeGraph, broken: Vec<BrokenType>, contracts: &[Arc<Contract>]) -> Vec<Gap> {
    let mut by_type = FxHashMap::<TypeRef, Vec<Problem>>::default();
    for BrokenType { payload, problem } in broken {
        by_type.entry(payload).or_default().push(problem);
    }
    let gap = |(contract, flaw): (&Contract, &Problem)| {
        // An informal contract never stops a check.
        if contract.is_informal() {
            let why = format!("the schema of {} cannot be read whole: {flaw}", contract.name);
            Gap::unchecked(contract.extent.clone(), why, "mend that schema")
        } else {
            Gap::flaw(&contract.at.file, flaw.clone())
        }
    };
    flaws_reached(types, &by_type, contracts).into_iter().map(gap).collect()
}

/// The problem of each broken type that an event reaches, in the text's order. It comes with the surest such event.
fn flaws_reached<'c>(
    types: &TypeGraph,
    broken: &'c FxHashMap<TypeRef, Vec<Problem>>,
    contracts: &'c [Arc<Contract>],
) -> Vec<(&'c Contract, &'c Problem)> {
    let mut found = Vec::new();
    if broken.is_empty() {
        return found;
    }
    let mut surest_first = Vec::from_iter(contracts);
    surest_first.sort_by_key(|own| (own.is_informal(), own.standing < Standing::Event, !own.has_firm_sign()));
    let mut reached = FxHashSet::default();
    for contract in surest_first {
        let flaws = types
            .reach(&mut reached, contract.schemas.roots())
            .into_iter()
            .filter_map(|payload| broken.get(&payload))
            .flatten();
        found.extend(flaws.map(|flaw| (&**contract, flaw)));
    }
    found.sort_by(|(_, a), (_, b)| a.at.key().cmp(&b.at.key()));
    found
}
