//! The standard in `[code]`: source code names only declared events, and registers all of them.

use rustc_hash::FxHashSet;

use super::evidence::Sources;
use super::{Checker, Rule, Violation};
use crate::contract::{Contract, Standing};
use crate::model::{Located, Version};
use crate::schema::{TypeGraph, TypeRef};

pub static UNDECLARED_EVENT: Rule = Rule {
    id: "undeclared-event",
    what: "A string literal in `[code]` fits a template of `[naming]`, and no published contract has that name and version.",
    why: "The code publishes or awaits an event that nothing guards, or misspells one.",
    example: "+ const voided = \"billing.invoice.voided.v1\"",
    fix: "Write the contract, or correct the name.",
    checks: &[Checker::CodeStandard(undeclared)],
    ..Rule::ERROR
};

fn undeclared(Sources { inventory, code, .. }: &Sources<'_>) -> Vec<Violation> {
    let mut known = FxHashSet::default();
    for contract in inventory.contracts.iter().filter(|contract| contract.is_published()) {
        known.extend(contract.routing.topics.iter().map(|topic| topic.value.clone()));
        known.extend(spellings(contract).into_iter().chain([contract.name.clone()]));
        known.extend(contract.lifecycle.dual_publish.iter().map(|old| with_major(contract, &old.version)));
    }
    let violation = |Located { value, at }: &Located<String>| {
        let message = format!("the code names the event `{value}`, which no published contract has");
        Violation::new(message, "write its contract, or correct the name").at(at).about(value)
    };
    code.literals.iter().filter(|literal| known.insert(literal.value.clone())).map(violation).collect()
}

pub static UNREGISTERED_EVENT: Rule = Rule {
    id: "unregistered-event",
    what: "`[code] registered` is set, and no match of it names a published version.",
    why: "An event that is not registered fails only when it is first sent or received.",
    example: "- bus.RegisterEvent(&pb.InvoiceIssued{})",
    fix: "Register the event.",
    checks: &[Checker::CodeStandard(unregistered)],
    ..Rule::ERROR
};

fn unregistered(Sources { context, inventory, code }: &Sources<'_>) -> Vec<Violation> {
    let Some(names) = &code.registered else { return Vec::new() };
    let subject = |contract: &Contract| with_major(contract, &contract.version);
    let is_registered = |contract: &Contract| {
        spellings(contract).iter().any(|name| names.contains(name)) || has_type_name(names, contract, &inventory.types)
    };
    let events = inventory.contracts.iter().filter(|own| own.standing == Standing::Event);
    let published = events.filter(|own| own.is_published() && !context.config.is_envelope(own));
    // One registration serves every copy and minor of a major.
    let mut settled: FxHashSet<String> =
        published.clone().filter(|own| is_registered(own)).map(|own| subject(own)).collect();
    let mut found = Vec::new();
    for contract in published.filter(|contract| settled.insert(subject(contract))) {
        let message = format!("{} {} is not registered in the code", contract.name, contract.version.spoken());
        let help = "register it; `[code]` in evcompat.toml says where and how";
        found.push(Violation::new(message, help).on(contract).about(subject(contract)));
    }
    found
}

fn spellings(contract: &Contract) -> [String; 2] {
    [contract.identity.written_name.clone(), with_major(contract, &contract.version)]
}

fn with_major(contract: &Contract, version: &Version) -> String {
    format!("{}.v{}", contract.name, version.major())
}

/// Whether the contract's message or record is among the names, with or without its package.
fn has_type_name(names: &FxHashSet<String>, contract: &Contract, types: &TypeGraph) -> bool {
    let full = match contract.schemas.payload {
        Some(TypeRef::Protobuf(id)) => types.proto.message(id).declaration.full_name.as_str(),
        Some(TypeRef::Avro(id)) => types.avro[types.avro.defined(id)].branch_name(),
        _ => return false,
    };
    let endings = full.match_indices('.').map(|(dot, _)| &full[dot + 1..]);
    // Go spells a nested message `Outer_Inner`.
    endings.chain([full]).any(|name| names.contains(name) || names.contains(&name.replace('.', "_")))
}
