//! Pages that describe an event which also has a real schema.

use super::evidence::SideContracts;
use super::{Checker, Rule, Violation};
use crate::events::{RealSchemas, fields_missing_from};
use crate::model::{Explanation, Severity};
use crate::words::some_of;

pub static DOCS_DRIFTED: Rule = Rule {
    explanation: Explanation {
        id: "docs-drifted",
        what: "An informal page about an event names a field that the event's schema lacks in any spelling.",
        why: "Whoever builds a consumer from the page waits for a field that never comes. Only `lint` reports this.",
        example: "  message KilnFired { string kiln_id = 1; }\n+ { \"kilnId\": \"k-7\", \"glaze\": \"blue\" }",
        fix: "Correct the page.",
    },
    default: Some(Severity::Warning),
    checks: &[Checker::Lint(drifted)],
    ..Rule::USUAL
};

fn drifted(side: &SideContracts<'_>) -> Vec<Violation> {
    let schemas = RealSchemas::of(side.inventory);
    let mut violations = Vec::new();
    for page in &side.inventory.documentation {
        let versions = schemas.described_by(page);
        let Some(schema) = versions.last() else { continue };
        let known: Vec<_> = versions.iter().flat_map(|version| side.all_fields(version)).collect();
        let own =
            page.schemas.payload.map(|payload| side.inventory.types.fields(payload, |_| true)).unwrap_or_default();
        let missing = fields_missing_from(&own, &known);
        let Some(first) = missing.first() else { continue };
        let names = some_of(missing.iter().map(|field| format!("`{}`", field.path)), 10);
        let message = format!("the page about {} names {names}, which its schema at {} lacks", schema.name, schema.at);
        let violation = Violation::new(message, "correct the page, or add the field to the schema");
        violations.push(violation.at(&first.at).on(schema).about(page.path()));
    }
    violations
}
