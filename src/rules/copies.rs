//! Copies of one version that do not agree.

use super::{Checker, Finding, Rule, Timing};
use crate::events::Step;
use crate::model::{Change, Explanation, Severity};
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
    timing: Timing::Always,
    check: Checker::Copies(differing),
};

fn differing(Step { old, new, changes }: &Step) -> Option<Finding> {
    let differences = some_of(changes.iter().map(Change::message), 3);
    let message = format!("{} {} differs from its copy at {}: {differences}", new.name, new.version, old.at);
    Some(Finding::new(&DUPLICATE_EVENT, message, "keep one copy, or make them agree").on(new).about(new.path()))
}
