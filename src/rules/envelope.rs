//! The standard in `[envelope]`.

use super::evidence::SideContracts;
use super::{Checker, Rule, Violation};
use crate::config::Envelope;
use crate::model::{Explanation, Severity};
use crate::words::{same_word, some_of};

pub static ENVELOPE_INCOMPLETE: Rule = Rule {
    explanation: Explanation {
        id: "envelope-incomplete",
        what: "The event that `[envelope]` names is missing, or lacks one of its fields.",
        why: "Tracing and routing read these fields from every event.",
        example: "- string trace_id = 6;",
        fix: "Add the field.",
    },
    default: Some(Severity::Error),
    checks: &[Checker::SideStandard(incomplete)],
    ..Rule::USUAL
};

fn incomplete(SideContracts { context, inventory, .. }: &SideContracts<'_>) -> Vec<Violation> {
    let Some(envelope @ Envelope { event: Some(name), .. }) = &context.config.envelope else { return Vec::new() };
    let versions =
        inventory.contracts.iter().chain(inventory.non_event_contracts()).filter(|contract| contract.is_called(name));
    let Some(contract) = versions.max_by_key(|contract| &contract.version) else {
        let help = "define it, or correct `event` under `[envelope]`; `evcompat list` shows the names";
        return vec![Violation::new(format!("no contract defines the envelope {name}"), help)];
    };
    let fields = contract.schemas.payload.map(|payload| inventory.types.fields(payload, |_| true)).unwrap_or_default();
    let missing = envelope.fields.iter().filter(|wanted| !fields.iter().any(|field| same_word(&field.path, wanted)));
    let help = format!("add it; the standard lists {}", some_of(&envelope.fields, 20));
    let violation = |field| {
        let message = format!("the envelope {name} lacks `{field}`");
        Violation::new(message, &help).on(contract).about(field)
    };
    missing.map(violation).collect()
}
