//! Whether all that describes one event agrees: its schema, and a page, a type, a copy or an example beside that.

use std::sync::Arc;

use super::evidence::{PublishedVersion, SideContracts};
use super::{Checker, Rule, Violation};
use crate::contract::{Authority, Contract};
use crate::events::{RealSchemas, Step, fields_missing_from};
use crate::model::{Change, ChangeKind, grouped};
use crate::schema::TypeRef;
use crate::schema::json::why_rejected;
use crate::words::{fold, some_of};

pub static DOCS_DRIFTED: Rule = Rule {
    id: "docs-drifted",
    what: "An informal page about an event names a field that the event's schema lacks in any spelling.",
    why: "Whoever builds a consumer from the page waits for a field that never comes. Only `lint` reports this.",
    example: "  message KilnFired { string kiln_id = 1; }\n+ { \"kilnId\": \"k-7\", \"glaze\": \"blue\" }",
    fix: "Correct the page.",
    checks: &[Checker::Lint(drifted)],
    ..Rule::WARNING
};

fn drifted(side: &SideContracts<'_>) -> Vec<Violation> {
    let schemas = RealSchemas::of(side.inventory);
    let mut violations = Vec::new();
    for page in &side.inventory.documentation {
        let versions = schemas.described_by(page);
        let Some(schema) = versions.last() else { continue };
        let known: Vec<_> = versions.iter().flat_map(|version| side.all_fields(version)).collect();
        let own = side.inventory.payload_fields(page);
        let missing = fields_missing_from(&own, &known);
        let Some(first) = missing.first() else { continue };
        let names = some_of(missing.iter().map(|field| format!("`{}`", field.path)), 10);
        let message = format!("the page about {} names {names}, which its schema at {} lacks", schema.name, schema.at);
        let violation = Violation::new(message, "correct the page, or add the field to the schema");
        violations.push(violation.at(&first.at).on(schema).about(page.path()));
    }
    violations
}

pub static CODE_DRIFTED: Rule = Rule {
    id: "code-drifted",
    what: "A type in source code and a schema have one name and major, and only one of them has a field.",
    why: "Consumers are built from the schema, and get what the type writes.",
    example: "- record LoadWashed(String loadId) {}\n+ record LoadWashed(String loadId, int rinses) {}",
    fix: "Make the same change in both.",
    checks: &[Checker::SideStandard(code_drifted)],
    ..Rule::WARNING
};

fn code_drifted(side: &SideContracts<'_>) -> Vec<Violation> {
    let of = |authority| {
        let is_whole = |own: &&Arc<Contract>| own.is_published() && own.schemas.payload.is_some();
        side.inventory.contracts.iter().filter(is_whole).filter(move |own| own.authority == authority)
    };
    let mut types = grouped(of(Authority::Code).map(|own| ((&own.name, own.version.major()), own)));
    let mut schemas = Vec::from_iter(of(Authority::Schema).filter(|_| !types.is_empty()));
    // The code follows a major's newest minor.
    schemas.sort_by(|a, b| b.version.cmp(&a.version));
    let mut violations = Vec::new();
    for schema in schemas {
        for ty in types.remove(&(&schema.name, schema.version.major())).unwrap_or_default() {
            violations.extend(only_in(side, [ty, schema], ["type", "schema"]));
            violations.extend(only_in(side, [schema, ty], ["schema", "type"]));
        }
    }
    violations
}

/// One violation for each field that the first has and the second lacks.
fn only_in(
    side: &SideContracts<'_>,
    [own, other]: [&Arc<Contract>; 2],
    [own_word, other_word]: [&str; 2],
) -> Vec<Violation> {
    let [fields, known] = [own, other].map(|contract| side.inventory.payload_fields(contract));
    let violation = |field: &crate::schema::FieldInfo| {
        let (name, path) = (&own.name, &field.path);
        let message = format!("the {own_word} of {name} has `{path}`, which its {other_word} at {} lacks", other.at);
        let violation =
            Violation::new(message, format!("add it to the {other_word}, or take it out of the {own_word}"));
        violation.at(&field.at).on(own).about(format!("{name} v{} {}", own.version.major(), fold(path)))
    };
    // What lists no field at all allows any.
    fields_missing_from(&fields, &known).into_iter().filter(|_| !known.is_empty()).map(violation).collect()
}

pub static DUPLICATE_EVENT: Rule = Rule {
    id: "duplicate-event",
    what: "Two copies of one version of an event differ.",
    why: "Publishers and consumers may each build from another copy.",
    example: "  a/events.yaml: {name: paid, version: \"1.0\", payload: {id: string}}\n+ b/events.yaml: {name: paid, version: \"1.0\", payload: {id: number}}",
    fix: "Keep one copy, or make them agree.",
    checks: &[Checker::Copies(differing)],
    ..Rule::WARNING
};

fn differing(Step { old, new, changes }: &Step) -> Option<Violation> {
    // A page may leave out what another says, so only a contradiction counts.
    let has = |kind| changes.iter().any(|change| change.kind == kind);
    let contradicts = has(ChangeKind::TypeChanged)
        || has(ChangeKind::FieldRemoved) && has(ChangeKind::FieldAdded)
        || has(ChangeKind::KeyChanged) && old.routing.key.is_some() && new.routing.key.is_some()
        || has(ChangeKind::TopicChanged) && !old.routing.topics.is_empty() && !new.routing.topics.is_empty();
    if old.is_informal() && new.is_informal() && !contradicts {
        return None;
    }
    let differences = some_of(changes.iter().map(Change::message), 3);
    let message = format!("{} {} differs from its copy at {}: {differences}", new.name, new.version, old.at);
    Some(Violation::new(message, "keep one copy, or make them agree").on(new).about(new.path()))
}

pub static EXAMPLE_INVALID: Rule = Rule {
    id: "example-invalid",
    what: "An example is rejected by its own JSON payload.",
    why: "Consumers build and test against examples.",
    example: "  payload: {orderId: string}\n+ example: {orderId: 5}",
    fix: "Correct the example or the schema.",
    checks: &[Checker::VersionStandard(invalid)],
    ..Rule::WARNING
};

fn invalid(&PublishedVersion { side, contract, .. }: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    let Some(TypeRef::Json(schema)) = contract.schemas.payload else { return Vec::new() };
    let mut found = Vec::new();
    for example in &contract.notes.examples {
        if let Some(why) = why_rejected(&side.inventory.types.json, schema, &example.value) {
            let message = format!("an example of {} does not fit its payload: {why}", contract.name);
            let violation = Violation::new(message, "correct the example or the schema");
            found.push(violation.at(&example.at).about(why));
        }
    }
    found
}
