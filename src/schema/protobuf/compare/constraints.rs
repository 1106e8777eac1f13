//! A changed validation rule breaks the side whose reader would reject what the writer sends.

use crate::model::{Change, ChangeKind, Location, Side, Sides};
use crate::schema::protobuf::validation::{Checks, FieldRules, Ignore, Obstacle};

pub const REJECTS: &str = "the event decodes, and the reader's validator can reject it";

/// The sides that break, and whether that is only feared.
struct Breakage {
    breaks: Sides,
    is_undecided: bool,
}

impl Breakage {
    fn of(mut is_safe: impl FnMut(Side) -> Option<bool>) -> Self {
        let mut is_undecided = false;
        let breaks = Sides::when(|side| {
            let safe = is_safe(side);
            is_undecided |= safe.is_none();
            safe != Some(true)
        });
        Self { breaks, is_undecided }
    }

    /// `None` if nothing breaks: the rules then only spell the same in another way.
    fn change(&self, at: &Location, detail: String) -> Option<Change> {
        let kind = if self.is_undecided { ChangeKind::Undecided } else { ChangeKind::of_constraint(self.breaks) };
        (!self.breaks.is_empty()).then(|| Change::new(kind, at, detail).breaking(self.breaks).effect(REJECTS))
    }
}

fn changed(name: &str, before: &str, after: &str) -> String {
    format!("changed its `{name}` rule from {before} to {after}")
}

/// The changes to the rules of a message as a whole.
pub fn of_message(old: &Checks, new: &Checks, at: &Location) -> Vec<Change> {
    let change = |name: &str| {
        let outcome = Breakage::of(|side| side.writer(old, new).implies(side.reader(old, new), name));
        outcome.change(at, changed(name, &old.shown(name), &new.shown(name)))
    };
    old.differences(new).into_iter().filter_map(change).collect()
}

/// `path` leads from the field to the value that the rules are for: `repeated.items.`, or nothing.
pub fn of_field(old: &FieldRules, new: &FieldRules, path: &str, at: &Location) -> Vec<Change> {
    if old == new {
        return Vec::new();
    }
    let differing = old.checks.differences(&new.checks);
    let blanks_pass = |side: Side, counts: &dyn Fn(Obstacle<'_>) -> bool| {
        let (writer, reader) = side.writer_and_reader(old, new);
        let refusals = reader.refuses_blanks_of(writer).into_iter().filter(|refusal| counts(refusal.by));
        match refusals.map(|refusal| refusal.is_certain).max() {
            None => Some(true),
            Some(true) => Some(false),
            Some(false) => None,
        }
    };
    let is_unchanged = |by: Obstacle<'_>| !matches!(by, Obstacle::Rule(name) if differing.contains(name));
    let mut changes =
        Vec::from_iter(blanks(old, new, &Breakage::of(|side| blanks_pass(side, &is_unchanged)), path, at));
    for name in &differing {
        let outcome =
            Breakage::of(|side| match side.writer(old, new).checks.implies(&side.reader(old, new).checks, name) {
                Some(true) => blanks_pass(side, &|by| by == Obstacle::Rule(name)),
                other => other,
            });
        changes.extend(
            outcome.change(at, changed(&[path, name].concat(), &old.checks.shown(name), &new.checks.shown(name))),
        );
    }
    // A message has rules of its own, which only `ignore` switches off.
    if old.checks.zero.is_none() && new.checks.zero.is_none() {
        let skips = |rules: &FieldRules| rules.ignore == Ignore::Always;
        let outcome = Breakage::of(|side| Some(!skips(side.writer(old, new)) || skips(side.reader(old, new))));
        changes.extend(outcome.change(at, changed(&format!("{path}ignore"), old.ignore.name(), new.ignore.name())));
    }
    for ((part, before), (_, after)) in old.parts.iter().zip(&new.parts).filter(|((a, _), (b, _))| a == b) {
        changes.extend(of_field(before, after, &format!("{part}."), at));
    }
    changes
}

/// What became of a zero or an unset field, though no rule for its value changed.
fn blanks(old: &FieldRules, new: &FieldRules, outcome: &Breakage, path: &str, at: &Location) -> Option<Change> {
    if !old.required && new.required && outcome.breaks == Sides::REPLAY {
        let change = Change::new(ChangeKind::FieldMadeRequired, at, "became required");
        Some(change.effect("new code rejects stored events that lack it"))
    } else if old.required && !new.required && outcome.breaks == Sides::CONSUMERS {
        let change = Change::new(ChangeKind::FieldMadeOptional, at, "became optional");
        Some(change.effect("old consumers reject new events that lack it"))
    } else if old.has_presence != new.has_presence {
        let change = outcome.change(at, presence(new))?;
        Some(change.effect("without presence, a validator cannot tell an unset field from zero, and rejects both"))
    } else {
        outcome.change(at, changed(&format!("{path}ignore"), old.ignore.name(), new.ignore.name()))
    }
}

pub fn presence(new: &FieldRules) -> String {
    format!("{} unset from zero", if new.has_presence { "now tells" } else { "no longer tells" })
}
