//! What was not compared: files that cannot be read, and types from outside the repository.

use rustc_hash::FxHashSet;

use super::evidence::{Run, Unread, UnreadAt};
use super::{Checker, EventDiff, Finding, Rule, Timing};
use crate::model::{ChangeKind, Explanation, Severity};
use crate::words::some_of;

pub static UNREADABLE_CONTRACT: Rule = Rule {
    explanation: Explanation {
        id: "unreadable-contract",
        what: "A contract could not be read, and the change repairs it or does not touch it.",
        why: "It was not compared. A change that leaves a contract that it touches unreadable exits with 2.",
        example: "  uint64 amount = ;",
        fix: "Mend the file, or exclude it.",
    },
    default: Some(Severity::Warning),
    timing: Timing::Always,
    check: Checker::Run(unreadable),
};

fn unreadable(run: &Run<'_>) -> Vec<Finding> {
    let finding = |Unread { file, problem, side }: &Unread<'_>| {
        let (tense, help) = match side {
            UnreadAt::BaseOnly => ("could not be read at base", "review its changes yourself, this once"),
            UnreadAt::Head => ("cannot be read", "mend the file, or add it to `exclude` in evcompat.toml"),
        };
        let message = format!("{} {tense}, so it was not compared: {}", file.shown_path(), problem.message);
        Finding::new(&UNREADABLE_CONTRACT, message, help).at(&problem.at).about(&file.path)
    };
    run.unread.iter().map(finding).collect()
}

pub static UNRESOLVED_REFERENCE: Rule = Rule {
    explanation: Explanation {
        id: "unresolved-reference",
        what: "A changed event uses a type from outside the repository.",
        why: "Nothing is fetched, so that type is compared by name only.",
        example: "  import \"acme/geo.proto\";",
        fix: "Copy the file into the repository, under `third_party/` for example.",
    },
    default: Some(Severity::Warning),
    timing: Timing::Always,
    check: Checker::Run(unresolved),
};

/// Each name is reported once, on the first changed event that uses it.
fn unresolved(run: &Run<'_>) -> Vec<Finding> {
    let mut help = "to have it checked, copy its file into the repository, under third_party/ for example".to_owned();
    if !run.submodules.is_empty() {
        help += &format!(" (submodules are not read: {})", some_of(run.submodules, 5));
    }
    let (mut searched, mut reported) = (FxHashSet::default(), FxHashSet::default());
    let mut findings = Vec::new();
    for contract in run.diffs.iter().filter(|diff| alters_what_is_sent(diff)).filter_map(|diff| diff.new.as_ref()) {
        for (name, at) in run.head.unresolved(contract, &mut searched) {
            if reported.insert(name) {
                let event = &contract.name;
                let message =
                    format!("{event} uses `{name}`, which is not in the repository and is compared by name only");
                findings.push(Finding::new(&UNRESOLVED_REFERENCE, message, &help).at(&at).on(contract).about(name));
            }
        }
    }
    findings
}

fn alters_what_is_sent(diff: &EventDiff) -> bool {
    diff.changes.iter().any(|change| !change.kind.is_patch() && change.kind != ChangeKind::EventAdded)
}
