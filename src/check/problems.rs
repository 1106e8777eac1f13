//! Takes what could not be read, and gives a stop if the change is to blame, else evidence for a warning.

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::events::Inventory;
use crate::model::Problem;
use crate::read::Reader;
use crate::rules::{Unread, UnreadAt};
use crate::source::Files;

pub fn stop<'p>(problems: impl IntoIterator<Item = &'p Problem>) -> Result<()> {
    let messages: indexmap::IndexSet<String> = problems.into_iter().map(Problem::to_string).collect();
    if messages.is_empty() {
        return Ok(());
    }
    let help = "mend the file; if it holds no event, add it to `exclude` in evcompat.toml";
    Err(Error { messages: messages.into_iter().collect(), help: Some(help.to_owned()) })
}

/// One side's files, and what was read from them.
#[derive(Clone, Copy)]
pub struct ReadSide<'a> {
    pub files: &'a Files,
    pub inventory: &'a Inventory,
}

/// An error if the change brings a problem, or touches a file that has one.
pub fn stop_if_caused(reader: &Reader, old: ReadSide<'_>, new: ReadSide<'_>) -> Result<()> {
    let (base, head) = (old.inventory, new.inventory);
    let touched =
        |path: &str| old.files.get(path).zip(new.files.get(path)).is_none_or(|(old, new)| !old.same_text(new));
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
        emptied.into_iter().filter_map(|path| reader.syntax_error(new.files.get(path)?)).collect();
    stop(caused.map(|(_, problem)| problem).chain(&mangled))
}

/// The first problem of each file, from head if it has one there.
pub fn unread<'a>(base: &'a Inventory, head: &'a Inventory) -> Vec<Unread<'a>> {
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    for (inventory, side) in [(head, UnreadAt::Head), (base, UnreadAt::BaseOnly)] {
        for (file, problem) in &inventory.problems {
            if seen.insert(&file.path) {
                found.push(Unread { file, problem, side });
            }
        }
    }
    found
}
