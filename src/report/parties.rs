//! Publishers and consumers, as `status` and `show` print them.

use serde_json::{Value, json};

use crate::consumers::Party;

pub fn json(party: &Party) -> Value {
    json!({
        "service": party.service,
        "versions": Vec::from_iter(party.versions.iter().map(ToString::to_string)),
        "fields": party.fields,
        "known_from": party.evidence.basis,
        "peer": party.evidence.repository,
        "file": party.evidence.file,
        "line": party.evidence.line,
    })
}

/// `reports (declared in evcompat.toml:4)`.
pub fn with_evidence(party: &Party) -> String {
    format!("{} ({})", party.service, party.evidence)
}
