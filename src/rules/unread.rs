//! What was not compared: files that cannot be read, revisions that a clone lacks, and types from outside the repository.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::evidence::{EventChange, UnreadPeer, WholeChange};
use super::wording::exclusion;
use super::{Checker, Rule, Violation};
use crate::contract::{Bearing, Contract, Standing};
use crate::coverage::{Since, TouchedGap};
use crate::events::EventDiff;
use crate::model::{ChangeKind, Gap, GapKind};
use crate::words::some_of;

const MEND: &str = "mend the file; if it holds no event, add it to `exclude` in evcompat.toml";

pub static UNREADABLE_CONTRACT: Rule = Rule {
    id: "unreadable-contract",
    what: "The change touches or reaches a contract that cannot be read whole, or could not be at base.",
    why: "What the flaw spoils was not compared. A flaw that the change itself brings is always an error, and exits with 2.",
    example: "  uint64 amount = ;",
    fix: "Mend the file, or exclude it.",
    checks: &[Checker::WholeChange(unreadable), Checker::Peer(in_peer)],
    ..Rule::WARNING
};

fn unreadable(run: &WholeChange<'_>) -> Vec<Violation> {
    let violation = |TouchedGap { gap, since }: &TouchedGap| {
        let (state, help) = match since {
            Since::ThisChange => ("cannot be read", MEND),
            Since::Base => ("has a flaw that base had too, so what that spoils was not compared", MEND),
            Since::BaseOnly => (
                "could not be read at base, so what that spoiled was not compared",
                "review its changes yourself, this once",
            ),
        };
        let file = &gap.at.file;
        let message = format!("{} {state}: {}", file.shown_path(), gap.why);
        let violation = Violation::new(message, help).at(&gap.at).about(&file.path);
        Violation { stops_the_run: *since == Since::ThisChange, ..violation }
    };
    let mut flaws: Vec<&TouchedGap> = run.coverage.gaps.iter().filter(|touched| touched.gap.is_flaw()).collect();
    flaws.sort_by_key(|touched| touched.since);
    let mut paths = FxHashSet::default();
    flaws.into_iter().filter(|touched| paths.insert(touched.gap.path())).map(violation).collect()
}

fn in_peer(peer: &UnreadPeer<'_>) -> Option<Violation> {
    let (name, message, help) = match peer {
        UnreadPeer::Whole { name, cause } => {
            let until_then = "until then, a change that could hurt it cannot be checked".to_owned();
            (name, cause.to_string(), cause.help.iter().cloned().chain([until_then]).collect::<Vec<_>>().join("; "))
        }
        UnreadPeer::Part { name, problems } => (
            name,
            format!("part of the peer {name} cannot be read: {}", some_of(*problems, 3)),
            "its team can mend that; until then, what it reads or publishes there is not seen".to_owned(),
        ),
    };
    Some(Violation { is_beyond_reach: true, ..Violation::new(message, help).about(name) })
}

pub static UNCHECKED_FILE: Rule = Rule {
    id: "unchecked-file",
    what: "The change touches a file that seems to describe events, and that was not compared, or not whole.",
    why: "Without this warning, a pass would be taken to cover that file too.",
    example: "- Kafka consumers get `slab.cut` with the slab's number and its weight.\n+ Kafka consumers get `slab.cut` with the slab's number.",
    fix: "Review the file yourself. Then write it in a form that is read, or exclude it.",
    checks: &[Checker::WholeChange(unchecked)],
    ..Rule::WARNING
};

/// At most one for each file.
fn unchecked(run: &WholeChange<'_>) -> Vec<Violation> {
    let violation = |path: &str, shown: &str, why: &str, help: &str| {
        let help = format!("{help}\nif it describes no events, add {} to evcompat.toml", exclusion(path));
        Violation::new(format!("{shown} changed and was not checked: {why}"), help).about(path)
    };
    let (mut found, mut paths) = (Vec::new(), FxHashSet::default());
    for gap @ Gap { at, why, kind, .. } in run.coverage.gaps.iter().map(|touched| &touched.gap).chain(run.lost_names) {
        if let GapKind::Unchecked { help } = kind
            && paths.insert(gap.path())
        {
            found.push(violation(gap.path(), &at.file.shown_path(), why, help).at(at));
        }
    }
    let (why, help) = ("it is a submodule, and submodules are not read", "run evcompat in that repository too");
    found.extend(run.coverage.submodules.iter().map(|path| violation(path, path, why, help)));
    found
}

pub static SHALLOW_HISTORY: Rule = Rule {
    id: "shallow-history",
    what: "An event changes under `transitive`, and a shallow clone lacks some of its earlier revisions.",
    why: "The change was not compared with those, and may break whoever still reads or stores one.",
    example: "  transitive = true\n+ git clone --depth=1",
    fix: "Fetch the history with `git fetch --unshallow`. The GitHub Action does that by itself.",
    checks: &[Checker::Event(shallow)],
    ..Rule::WARNING
};

fn shallow(change: &EventChange<'_, '_>) -> Vec<Violation> {
    let violation = |(command, contract): (&String, &Arc<Contract>)| {
        let message =
            format!("{} was not compared with all its earlier revisions: this clone is shallow", contract.name);
        Violation::new(message, format!("fetch them with `{command}`")).on(contract)
    };
    Vec::from_iter(change.event.deepening.as_ref().zip(change.event.new.last()).map(violation))
}

pub static UNRESOLVED_REFERENCE: Rule = Rule {
    id: "unresolved-reference",
    what: "A changed event uses a type from outside the repository.",
    why: "Nothing is fetched, so that type is compared by name only.",
    example: "  import \"acme/geo.proto\";",
    fix: "Copy the file into the repository, under `third_party/` for example.",
    checks: &[Checker::WholeChange(unresolved)],
    ..Rule::WARNING
};

/// Each name is reported once, on the first changed event that uses it.
fn unresolved(run: &WholeChange<'_>) -> Vec<Violation> {
    let mut help = "to have it checked, copy its file into the repository, under third_party/ for example".to_owned();
    if !run.submodules.is_empty() {
        help += &format!(" (submodules are not read: {})", some_of(run.submodules, 5));
    }
    let (mut searched, mut reported) = (FxHashSet::default(), FxHashSet::default());
    let mut violations = Vec::new();
    for contract in run.diffs.iter().filter(|diff| alters_what_is_sent(diff)).filter_map(|diff| diff.new.as_ref()) {
        for (name, at) in run.head.unresolved(contract, &mut searched) {
            if reported.insert(name) {
                let event = &contract.name;
                let message =
                    format!("{event} uses `{name}`, which is not in the repository and is compared by name only");
                violations.push(Violation::new(message, &help).at(&at).on(contract).about(name));
            }
        }
    }
    violations
}

fn alters_what_is_sent(diff: &EventDiff) -> bool {
    let moves_a_reference = diff.old.as_ref().zip(diff.new.as_ref()).is_some_and(|(old, new)| {
        let before: FxHashSet<_> = old.routing.delivery.values(Bearing::Reference).collect();
        new.routing.delivery.values(Bearing::Reference).any(|reference| !before.contains(&reference))
    });
    moves_a_reference
        || diff.standing() == Standing::Event
            && diff.changes.iter().any(|change| !change.kind.is_patch() && change.kind != ChangeKind::EventAdded)
}
