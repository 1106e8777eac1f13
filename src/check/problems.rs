//! What could not be read: a stop if the change is to blame, a warning otherwise.

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::events::Inventory;
use crate::model::{ChangeKind, Problem, Rule};
use crate::read::Reader;
use crate::rules::{EventDiff, Finding};
use crate::source::Files;
use crate::words::some_of;

pub fn stop<'p>(problems: impl IntoIterator<Item = &'p Problem>) -> Result<()> {
    let messages: indexmap::IndexSet<String> = problems.into_iter().map(Problem::to_string).collect();
    if messages.is_empty() {
        return Ok(());
    }
    let help = "mend the file; if it holds no event, add it to `exclude` in evcompat.toml";
    Err(Error { messages: messages.into_iter().collect(), help: Some(help.to_owned()) })
}

pub fn unreadable(
    reader: &Reader,
    [old_files, new_files]: [&Files; 2],
    [base, head]: [&Inventory; 2],
) -> Result<Vec<Finding>> {
    let touched =
        |path: &str| old_files.get(path).zip(new_files.get(path)).is_none_or(|(old, new)| !old.same_text(new));
    let known: FxHashSet<_> = base.problems.iter().map(|(file, problem)| (&file.path, problem.at.key())).collect();
    let caused = head.problems.iter().filter(|(file, problem)| {
        touched(&file.path) || touched(&problem.at.file.path) || !known.contains(&(&file.path, problem.at.key()))
    });
    // A file can be so broken that it no longer looks like a contract.
    let remaining: FxHashSet<&str> = head.contracts.iter().map(|contract| contract.path()).collect();
    let emptied =
        base.contracts.iter().map(|contract| contract.path()).filter(|path| !remaining.contains(path) && touched(path));
    let emptied: indexmap::IndexSet<&str> = emptied.collect();
    let mangled: Vec<Problem> =
        emptied.into_iter().filter_map(|path| reader.syntax_error(new_files.get(path)?)).collect();
    stop(caused.map(|(_, problem)| problem).chain(&mangled))?;

    let mut seen = FxHashSet::default();
    let sides = head.problems.iter().map(|found| (found, false)).chain(base.problems.iter().map(|found| (found, true)));
    let findings = sides.filter(|((file, _), _)| seen.insert(&file.path)).map(|((file, problem), at_base)| {
        let (tense, help) = match at_base {
            true => ("could not be read at base", "review its changes yourself, this once"),
            false => ("cannot be read", "mend the file, or add it to `exclude` in evcompat.toml"),
        };
        let message = format!("{} {tense}, so it was not compared: {}", file.shown_path(), problem.message);
        Finding::new(Rule::UnreadableContract, message, help).at(&problem.at).about(&file.path)
    });
    Ok(findings.collect())
}

/// One warning for each type from outside the repository that a changed event uses.
pub fn unresolved(head: &Inventory, files: &Files, diffs: &[EventDiff]) -> Vec<Finding> {
    let changed = diffs.iter().filter(|diff| {
        diff.changes.iter().any(|change| !change.kind.is_patch() && change.kind != ChangeKind::EventAdded)
    });
    let submodules = match files.submodules() {
        [] => String::new(),
        paths => format!(" (submodules are not read: {})", some_of(paths, 5)),
    };
    let mut seen = FxHashSet::default();
    let mut findings = Vec::new();
    for contract in changed.filter_map(|diff| diff.new.as_ref()) {
        for (name, at) in head.unresolved(contract).into_iter().filter(|(name, _)| seen.insert(*name)) {
            let message =
                format!("{} uses `{name}`, which is not in the repository and is compared by name only", contract.name);
            let help = format!(
                "to have it checked, copy its file into the repository, under third_party/ for example{submodules}"
            );
            findings.push(Finding::new(Rule::UnresolvedReference, message, help).at(&at).on(contract).about(name));
        }
    }
    findings
}
