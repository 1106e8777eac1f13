//! Copies of one version that do not agree.

use super::{Checker, Rule, Violation};
use crate::events::Step;
use crate::model::{Change, ChangeKind, Explanation, Severity};
use crate::words::some_of;

pub static DUPLICATE_EVENT: Rule = Rule {
    explanation: Explanation {
        id: "duplicate-event",
        what: "Two copies of one version of an event differ.",
        why: "Publishers and consumers may each build from another copy.",
        example: "  a/events.yaml: {name: paid, version: \"1.0\", payload: {id: string}}\n+ b/events.yaml: {name: paid, version: \"1.0\", payload: {id: number}}",
        fix: "Keep one copy, or make them agree.",
    },
    default: Some(Severity::Warning),
    checks: &[Checker::Copies(differing)],
    ..Rule::USUAL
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
