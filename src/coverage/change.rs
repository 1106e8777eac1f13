//! Which gaps a change brings, mends or merely meets.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::Coverage;
use super::still_named;
use crate::contract::{Authority, Contract, Standing};
use crate::events::{AffectedFiles, Lineage};
use crate::model::{Gap, Span, grouped};
use crate::schema::TypeRef;
use crate::source::file_name;
use crate::syntax::{Library, file_type};
use crate::words::some_of;

pub struct TouchedGap {
    pub gap: Gap,
    pub since: Since,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Since {
    ThisChange,
    /// Both sides have it, where the change touches or reaches it.
    Base,
    /// The change mends it, or takes it away.
    BaseOnly,
}

#[derive(Default)]
pub struct CoverageChange {
    pub gaps: Vec<TouchedGap>,
    /// The changed ones that may hold contracts.
    pub submodules: Vec<String>,
    /// The files whose contracts may be missing from base, or from head, only because they could not be read.
    spoiled_at_base: FxHashSet<String>,
    spoiled_at_head: FxHashSet<String>,
    /// By page, the places of the names that head still has, and no longer reads as events.
    still_named: FxHashMap<String, FxHashSet<Span>>,
}

impl CoverageChange {
    pub fn between(
        [base, head]: [&Coverage<'_>; 2],
        changed: &BTreeSet<&str>,
        affected: &AffectedFiles,
        library: &Library,
    ) -> Self {
        let mut change = Self::default();
        let is_reached = |gap: &Gap| affected.has(&gap.owner.path) || affected.has(gap.path());
        // Of equal gaps, those that the change cannot reach pair up first, so it does not matter whether they were read.
        let [mut before, mut after] = [base, head].map(|side| Vec::from_iter(&side.gaps));
        [&mut before, &mut after].into_iter().for_each(|gaps| gaps.sort_by_key(|gap| is_reached(gap)));
        let mut at_base =
            grouped(before.iter().enumerate().rev().map(|(position, gap)| (identity(gap, head), position)));
        for gap in after {
            if at_base.get_mut(&identity(gap, base)).and_then(Vec::pop).is_none() {
                change.add(gap.clone(), Since::ThisChange);
            } else if gap.is_flaw() && is_reached(gap) {
                change.add(gap.clone(), Since::Base);
            }
        }
        for position in BTreeSet::from_iter(at_base.into_values().flatten()) {
            change.add(before[position].clone(), Since::BaseOnly);
        }
        for path in changed {
            if !head.selection.holds_events(path) && base.contracts_in(path).is_empty() {
                continue;
            }
            change.add_mangled(path, [base, head], library);
            change.still_named.insert((*path).to_owned(), still_named::unread_events(path, [base, head], library));
            moved_imports(path, [base, head]).into_iter().for_each(|gap| change.add(gap, Since::ThisChange));
            let is_submodule = [base, head].iter().any(|side| side.files.submodules().iter().any(|own| own == path));
            let may_matter = || base.is_part(path) || head.is_part(path) || file_type::speaks_of_contracts(path);
            if is_submodule && may_matter() {
                change.submodules.push((*path).to_owned());
            }
        }
        // What base left unchecked in a file that head excludes is no longer anybody's concern.
        change.gaps.retain(|own| {
            own.gap.is_flaw() || own.since != Since::BaseOnly || head.selection.holds_events(own.gap.path())
        });
        change
    }

    /// The flaws that the change brings, for which it cannot be checked.
    pub fn stops(&self) -> impl Iterator<Item = &Gap> {
        let brought = self.gaps.iter().filter(|touched| touched.since == Since::ThisChange);
        brought.map(|touched| &touched.gap).filter(|gap| gap.is_flaw())
    }

    /// Whether the event only seems to come or go, because one side could not read it.
    pub fn hides(&self, event: &Lineage) -> bool {
        let was_spoiled = |own: &Contract| self.spoiled_at_base.contains(own.path());
        let only_seems_new = event.old.iter().all(|old| old.schemas.is_unread && was_spoiled(old))
            && !event.new.is_empty()
            && event.new.iter().all(|new| was_spoiled(new));
        let is_still_named =
            |old: &Contract| self.still_named.get(old.path()).is_some_and(|places| places.contains(&old.at.span));
        let only_seems_gone = event.new.is_empty() && event.old.iter().all(|old| is_still_named(old));
        only_seems_new || only_seems_gone || event.old.iter().any(|old| self.spoiled_at_head.contains(old.path()))
    }

    pub fn spoils(&self, path: &str) -> bool {
        self.spoiled_at_head.contains(path)
    }

    fn add(&mut self, gap: Gap, since: Since) {
        match since {
            _ if !gap.is_flaw() => {}
            Since::ThisChange => self.spoiled_at_head.extend([gap.owner.path.clone(), gap.path().to_owned()]),
            Since::Base => {}
            Since::BaseOnly => drop(self.spoiled_at_base.insert(gap.owner.path.clone())),
        }
        self.gaps.push(TouchedGap { gap, since });
    }

    /// A file can be so broken that it no longer looks like a contract.
    fn add_mangled(&mut self, path: &str, [base, head]: [&Coverage<'_>; 2], library: &Library) {
        let ([lost, ..], []) = (base.contracts_in(path), head.contracts_in(path)) else { return };
        // Emptying a loose file removes its events, as deleting it does.
        let is_emptied =
            |text: &str| lost.is_informal() && text.lines().all(|line| line.trim().is_empty() || line.starts_with('#'));
        let file = head.files.get(path).filter(|file| file.flaw.is_some() || !is_emptied(&file.text));
        let Some(problem) = file.and_then(|file| library.parse(file)) else { return };
        if self.spoiled_at_head.insert(path.to_owned()) {
            let gap = match (lost.authority, lost.standing) {
                (Authority::Schema, Standing::Event) => Gap::flaw(&problem.at.file.clone(), problem),
                _ => Gap::unchecked(problem.at, problem.message, "mend the file"),
            };
            self.gaps.push(TouchedGap { gap, since: Since::ThisChange });
        }
    }
}

/// What makes a gap the same on both sides. Unchecked text is itself, word for word, wherever it stands. A flaw is known
/// by its message and its file, and by that file's name alone if the other side has no such path.
fn identity<'g>(gap: &'g Gap, other: &Coverage<'_>) -> (&'g str, &'g str) {
    match gap.is_flaw() {
        true if other.files.tree().has(gap.path()) => (gap.path(), &gap.why),
        true => (file_name(gap.path()), &gap.why),
        false => ("", gap.at.text()),
    }
}

/// `buf.lock` pins the modules that imports come from, so another pin can change types that are not here to compare.
pub fn may_move_imports(path: &str) -> bool {
    file_name(path) == "buf.lock"
}

fn moved_imports(path: &str, [base, head]: [&Coverage<'_>; 2]) -> Option<Gap> {
    let folder = path.strip_suffix(file_name(path)).filter(|_| may_move_imports(path))?;
    let (old, new) = (base.files.get(path)?, head.files.get(path)?);
    let pins = |text| std::primitive::str::lines(text).filter_map(|line| line.trim().strip_prefix("commit:"));
    let kept: FxHashSet<&str> = pins(&new.text).collect();
    if pins(&old.text).all(|pin| kept.contains(pin)) {
        return None;
    }
    let mut searched = FxHashSet::default();
    let events = head.inventory.contracts.iter().filter(|contract| contract.path().starts_with(folder));
    let events = events.filter(|contract| matches!(contract.schemas.payload, Some(TypeRef::Protobuf(_))));
    let names: BTreeSet<&str> =
        events.flat_map(|event| head.inventory.unresolved(event, &mut searched).into_keys()).collect();
    let why = format!("it pins other commits of buf's modules, and events take {} from outside", some_of(&names, 3));
    let help = "review what changed in those modules, or copy their files into the repository";
    (!names.is_empty()).then(|| Gap::unchecked(new.start(), why, help))
}
