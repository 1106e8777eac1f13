//! Whether the places that state a contract's version agree.

use super::evidence::PublishedVersion;
use super::{Checker, Rule, Violation};
use crate::model::{Explanation, Severity};

pub static VERSION_MISMATCH: Rule = Rule {
    explanation: Explanation {
        id: "version-mismatch",
        what: "The declared version and the `.vN` of the name or topic disagree.",
        why: "Events of one major would arrive where consumers expect another.",
        example: "  | Topic | orders.created.v1 |\n- | Version | 1 |\n+ | Version | 2 |",
        fix: "Make them agree.",
    },
    default: Some(Severity::Error),
    checks: &[Checker::VersionStandard(mismatch)],
    ..Rule::USUAL
};

fn mismatch(&PublishedVersion { contract, .. }: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    // A document's version says nothing of one message's channel.
    if contract.identity.document.is_some() {
        return Vec::new();
    }
    let (name, version, major) = (&contract.name, &contract.version, contract.version.major());
    let Some(other) = contract.versioning.marks.iter().find(|mark| mark.value.major() != major) else {
        return Vec::new();
    };
    let message = format!("{name} declares the version {version}, and its name or topic says {}", other.value);
    let help = format!("write v{major} here, or correct the version at {}", contract.version_at());
    vec![Violation::new(message, help).at(&other.at).about(format!("{major} {}", other.value.major()))]
}
