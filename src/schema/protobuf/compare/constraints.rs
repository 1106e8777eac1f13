//! A changed validation rule breaks the side whose reader would reject what the writer sends.

use crate::model::{Change, ChangeKind, Location, Side, Sides};
use crate::schema::protobuf::validation::{CheckedMessage, Checks, FieldRules, Ignore, Obstacle, OneofGroup};
use crate::words::some_of;

const REJECTS: &str = "the event decodes, and the reader's validator can reject it";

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
        let detail = changed(&[path, name].concat(), &old.checks.shown(name), &new.checks.shown(name));
        changes.extend(outcome.change(at, detail));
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

/// The changes to the rules that one of several fields is set, or at most one.
pub fn of_groups(old: &CheckedMessage<'_>, new: &CheckedMessage<'_>, message_at: &Location) -> Vec<Change> {
    let mut changes = Vec::new();
    for side in Side::BOTH {
        let (writer, reader) = side.writer_and_reader(old, new);
        for group in &reader.rules.groups {
            let demand = if group.required && !sets_one(writer, reader, group) {
                "one"
            } else if group.oneof.is_none() && !sets_at_most_one(writer, group) {
                "at most one"
            } else {
                continue;
            };
            let (verb, at) = match side {
                Side::Consumers => ("no longer needs", message_at.clone()),
                Side::Replay => ("now needs", message_at.file.at(group.span)),
            };
            let names = some_of(group.members.values().map(|name| format!("`{name}`")), 6);
            let detail = format!("{verb} {demand} of {names} to be set");
            let change = Change::new(ChangeKind::of_constraint(side.into()), &at, detail).effect(REJECTS);
            changes.push(change.of(group.oneof.as_deref().unwrap_or_default()));
        }
    }
    changes
}

/// Whether each event of the writer sets a member of the reader's group.
fn sets_one(writer: &CheckedMessage<'_>, reader: &CheckedMessage<'_>, group: &OneofGroup) -> bool {
    // Without presence, the reader takes a zero that was set for no value.
    let counts = |number: &i64| match (writer.rules_of(*number), reader.rules_of(*number)) {
        (Some(sent), Some(read)) => group.members.contains_key(number) && (read.has_presence || !sent.has_presence),
        _ => false,
    };
    let is_always_set = |number: &i64| {
        writer.rules_of(*number).is_some_and(|rules| rules.needs_value().is_some_and(|refusal| refusal.is_certain))
    };
    writer.rules.groups.iter().any(|own| own.required && own.members.keys().all(counts))
        || group.members.keys().any(|number| counts(number) && is_always_set(number))
}

fn sets_at_most_one(writer: &CheckedMessage<'_>, group: &OneofGroup) -> bool {
    let known: Vec<&i64> = group.members.keys().filter(|number| writer.rules_of(**number).is_some()).collect();
    known.len() < 2 || writer.rules.groups.iter().any(|own| known.iter().all(|number| own.members.contains_key(number)))
}
