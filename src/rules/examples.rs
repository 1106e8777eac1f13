//! Whether a contract's examples fit its payload.

use super::evidence::PublishedVersion;
use super::{Checker, Rule, Violation};
use crate::model::{Explanation, Severity};
use crate::schema::TypeRef;
use crate::schema::json::why_rejected;

pub static EXAMPLE_INVALID: Rule = Rule {
    explanation: Explanation {
        id: "example-invalid",
        what: "An example is rejected by its own JSON payload.",
        why: "Consumers build and test against examples.",
        example: "  payload: {orderId: string}\n+ example: {orderId: 5}",
        fix: "Correct the example or the schema.",
    },
    default: Some(Severity::Warning),
    checks: &[Checker::VersionStandard(invalid)],
    ..Rule::USUAL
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
