//! An event's publishers and consumers, as the pages show them.

use serde::{Serialize, Serializer};

use super::versions::{ShownVersion, label_of};
use crate::consumers::{Basis, Evidence, Fields, Party};

#[derive(Serialize)]
pub struct ShownParty {
    pub service: String,
    /// The labels. It has several if any of them will do.
    pub versions: Vec<String>,
    #[serde(skip_serializing_if = "are_unknown")]
    pub fields: Fields,
    #[serde(serialize_with = "in_words")]
    pub evidence: Evidence,
    pub basis: Basis,
}

/// By service, and then newest first.
pub fn shown<'p>(parties: impl Iterator<Item = &'p Party>, versions: &[ShownVersion]) -> Vec<ShownParty> {
    let shown = parties.map(|party| ShownParty {
        service: party.service.clone(),
        versions: party.versions.iter().map(|version| label_of(versions, version)).collect(),
        fields: party.fields.clone(),
        evidence: party.evidence.clone(),
        basis: party.evidence.basis,
    });
    let mut shown = Vec::from_iter(shown);
    shown.sort_by(|a, b| a.service.cmp(&b.service));
    shown
}

impl ShownParty {
    pub fn version(&self) -> &str {
        if let [only] = &self.versions[..] { only } else { "any version" }
    }
}

fn are_unknown(fields: &Fields) -> bool {
    *fields == Fields::Unknown
}

fn in_words<S: Serializer>(evidence: &Evidence, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(evidence)
}
