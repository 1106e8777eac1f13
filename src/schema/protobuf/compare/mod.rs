//! Protobuf messages. Fields are matched by number, as a decoder matches them.

mod enums;
mod types;
mod validation;

use rustc_hash::FxHashMap;

use crate::model::{Change, ChangeKind, Location, Sides, Span};
use crate::schema::Semantics;
use crate::schema::protobuf::{LinkedField, Pool, Target, TypeId};
use crate::schema::walk::{self, PairStep, Walk};
use crate::syntax::protobuf::{Declaration, File, Label, Message, Setting, setting};

pub struct Comparer<'a> {
    pub old: &'a Pool,
    pub new: &'a Pool,
    pub semantics: Semantics,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Pair {
    Messages(TypeId, TypeId),
    /// With whether the old field's validator rejects values that it does not know.
    Enums(TypeId, TypeId, bool),
}

pub fn compare(walk: &mut Walk<Comparer<'_>>, old: TypeId, new: TypeId) -> Vec<Change> {
    walk.changes(Pair::Messages(old, new)).into_iter().map(|reached| reached.change).collect()
}

impl walk::Comparer for Comparer<'_> {
    type Pair = Pair;
    type Edge = ();
    type Proof = ();

    fn step(&mut self, pair: &Pair, step: &mut PairStep<Self>) {
        match *pair {
            Pair::Messages(old, new) => self.messages(old, new, step),
            Pair::Enums(old, new, validated) => self.enums(old, new, validated, step),
        }
    }
}

impl Comparer<'_> {
    fn on_wire(&self) -> bool {
        self.semantics == Semantics::Wire
    }

    /// Under `wire`, the change breaks only these sides.
    fn or_on_wire(&self, change: Change, breaks: Sides) -> Change {
        if self.on_wire() { change.breaking(breaks) } else { change }
    }

    fn messages(&self, old_id: TypeId, new_id: TypeId, step: &mut PairStep<Self>) {
        let (old, new) = (self.old.message(old_id), self.new.message(new_id));
        let (old_file, new_file) = (&*self.old.files[old_id.file], &*self.new.files[new_id.file]);
        let extended = self.old.extensions.contains_key(&old_id) || self.new.extensions.contains_key(&new_id);
        if std::ptr::eq(old, new) && !extended {
            // The file is the same on both sides, so only the types that it imports can differ.
            return self
                .old
                .fields(old_id)
                .zip(self.new.fields(new_id))
                .for_each(|(a, b)| self.field_types(a, b, step));
        }
        let (before, after): (Vec<_>, Vec<_>) = (self.old.fields(old_id).collect(), self.new.fields(new_id).collect());
        let by_number: FxHashMap<i64, usize> =
            after.iter().enumerate().map(|(index, f)| (f.field.number, index)).collect();
        let by_name: FxHashMap<&str, usize> =
            after.iter().enumerate().map(|(index, f)| (f.field.name.as_str(), index)).collect();
        let message_at = new_file.source.at(new.declaration.name_span);
        let (mut kept, mut matched) = (Vec::new(), vec![false; after.len()]);
        for was in before {
            let numbered = by_number.get(&was.field.number).filter(|index| after[**index].field.name == was.field.name);
            match numbered.or(by_name.get(was.field.name.as_str())).or(by_number.get(&was.field.number)) {
                Some(&index) => {
                    matched[index] = true;
                    self.field(was, after[index], step);
                    kept.push((was, after[index]));
                }
                None => step.found(self.removed(was, &new.declaration, &message_at)),
            }
        }
        for (now, _) in after.iter().zip(&matched).filter(|(_, matched)| !**matched) {
            if !old.declaration.reserves(now.field.number) {
                step.found(
                    match validation::needs_value(*now) {
                        true => Change::new(ChangeKind::RequiredFieldAdded, &now.at(), "was added, and is required")
                            .effect("new code rejects every stored event, since none has it"),
                        false => Change::new(ChangeKind::FieldAdded, &now.at(), "was added"),
                    }
                    .of(&now.field.name),
                );
            }
        }
        let members: Vec<_> = after.iter().map(|now| (now.field.name.as_str(), now.field.number, now.at())).collect();
        self.reservations(&old.declaration, &new.declaration, &members, &message_at, step);
        self.oneofs(old, new, &kept, new_file, step);
        validation::constraints(&old.declaration.options, &new.declaration.options, &message_at)
            .for_each(|change| step.found(change));
        if words_differ(old_file, &[old.declaration.comment], new_file, &[new.declaration.comment]) {
            step.found(Change::new(ChangeKind::DocsChanged, &message_at, "has another comment"));
        }
    }

    fn removed(&self, was: LinkedField<'_>, message: &Declaration, at: &Location) -> Change {
        let change = Change::new(ChangeKind::FieldRemoved, at, "was removed").of(&was.field.name).was(&was.at());
        if validation::needs_value(was) {
            change.effect("old consumers reject every new event, since they require it")
        } else if !self.on_wire() {
            change.effect(format!("old consumers read {} from every new event, with no error", types::unset(was)))
        } else if message.reserves(was.field.number) {
            change.breaking(Sides::NONE)
        } else {
            change.effect(format!(
                "without `reserved {};`, a later field can take its number and be misread",
                was.field.number
            ))
        }
    }

    fn field(&self, old: LinkedField<'_>, new: LinkedField<'_>, step: &mut PairStep<Self>) {
        let (was, now) = (old.field, new.field);
        let change = |kind, detail: String| Change::new(kind, &new.at(), detail).of(&was.name).was(&old.at());
        if was.number != now.number {
            let detail = format!("moved from number {} to {}", was.number, now.number);
            step.found(
                change(ChangeKind::FieldNumberChanged, detail)
                    .effect("each side looks for it under a number that the other does not use for it"),
            );
        } else if was.name != now.name || was.options.len() + now.options.len() > 0 && json_name(old) != json_name(new)
        {
            let detail = match was.name == now.name {
                true => format!("changed its JSON name from `{}` to `{}`", json_name(old), json_name(new)),
                false => format!("was renamed to `{}`", now.name),
            };
            let renamed = change(ChangeKind::FieldRenamed, detail)
                .effect("the binary form still decodes, but JSON and generated code lose the field");
            step.found(self.or_on_wire(renamed, Sides::NONE));
        }
        self.field_types(old, new, step);
        match (validation::is_required(was), validation::is_required(now)) {
            (false, true) => step.found(
                change(ChangeKind::FieldMadeRequired, "became required".into())
                    .effect("new code rejects stored events that lack it"),
            ),
            (true, false) => step.found(
                change(ChangeKind::FieldMadeOptional, "became optional".into())
                    .effect("old consumers reject new events that lack it"),
            ),
            _ if matches!(
                (was.label, now.label),
                (Label::Implicit, Label::Optional) | (Label::Optional, Label::Implicit)
            ) && was.oneof.is_none()
                && now.oneof.is_none()
                && matches!(new.target, Target::Scalar(_) | Target::Enum(_)) =>
            {
                let verb = if now.label == Label::Optional { "now tells" } else { "no longer tells" };
                let breaks = Sides::when(|side| {
                    let (writer, reader) = side.writer_and_reader(old, new);
                    writer.field.label == Label::Optional
                        && validation::needs_value(reader)
                        && !validation::needs_value(writer)
                });
                let change =
                    change(ChangeKind::of_constraint(breaks), format!("{verb} unset from zero")).breaking(breaks);
                step.found(change.effect("the reader's validator takes an unset field for zero, and rejects that"));
            }
            _ => {}
        }
        if let Some((before, after)) = self.changed_default(old, new) {
            let detail = format!("changed its default from {before} to {after}");
            step.found(
                change(ChangeKind::DefaultChanged, detail)
                    .effect(format!("where an event lacks it, old code reads {before} and new code {after}")),
            );
        }
        validation::constraints(&was.options, &now.options, &new.at())
            .for_each(|change| step.found(change.of(&was.name).was(&old.at())));
        marks(&was.options, &now.options, words_differ(old.file, &was.comments, new.file, &now.comments), &new.at())
            .for_each(|change| step.found(change.of(&was.name)));
    }

    /// `members` are the new side's fields or values.
    fn reservations(
        &self,
        old: &Declaration,
        new: &Declaration,
        members: &[(&str, i64, Location)],
        at: &Location,
        step: &mut PairStep<Self>,
    ) {
        const EFFECT: &str = "stored events and old consumers give it its earlier meaning";
        let named =
            |declaration: &Declaration, name: &str| declaration.reserved_names.iter().any(|reserved| reserved == name);
        for (name, number, at) in members {
            if old.reserves(*number) {
                step.found(
                    Change::new(ChangeKind::ReservedReused, at, format!("uses the reserved number {number}"))
                        .of(name)
                        .effect(EFFECT),
                );
            } else if named(old, name) {
                step.found(self.or_on_wire(
                    Change::new(ChangeKind::ReservedReused, at, "uses a reserved name").of(name).effect(EFFECT),
                    Sides::NONE,
                ));
            }
        }
        for range in &old.reserved_numbers {
            // A gap starts where the old range does, or right behind something that the new side has.
            let behind = new
                .reserved_numbers
                .iter()
                .map(|kept| kept.end().saturating_add(1))
                .chain(members.iter().map(|m| m.1.saturating_add(1)));
            let free = |number: &i64| {
                range.contains(number) && !new.reserves(*number) && members.iter().all(|m| m.1 != *number)
            };
            if let Some(number) = [*range.start()].into_iter().chain(behind).find(free) {
                step.found(
                    Change::new(ChangeKind::ReservedReused, at, format!("no longer reserves the number {number}"))
                        .effect(EFFECT),
                );
            }
        }
        for name in old.reserved_names.iter().filter(|name| !named(new, name) && members.iter().all(|m| m.0 != *name)) {
            let change = Change::new(ChangeKind::ReservedReused, at, format!("no longer reserves the name `{name}`"));
            step.found(self.or_on_wire(change.effect(EFFECT), Sides::NONE));
        }
    }

    /// A oneof is known by its members, so renaming it is no change.
    fn oneofs(
        &self,
        old: &Message,
        new: &Message,
        kept: &[(LinkedField<'_>, LinkedField<'_>)],
        file: &File,
        step: &mut PairStep<Self>,
    ) {
        let mut groups = FxHashMap::<(Option<usize>, Option<usize>), usize>::default();
        kept.iter().for_each(|(was, now)| *groups.entry((was.field.oneof, now.field.oneof)).or_default() += 1);
        for (was, now) in kept {
            let (before, after) = (was.field.oneof, now.field.oneof);
            // New code drops one of two fields that old code sets together, and the reverse.
            let joined = after.is_some()
                && groups.iter().any(|(key, n)| key.1 == after && (key.0 != before || before.is_none() && *n > 1));
            let parted = before.is_some()
                && groups.iter().any(|(key, n)| key.0 == before && (key.1 != after || after.is_none() && *n > 1));
            let detail = match (before.map(|index| &old.oneofs[index].name), after.map(|index| &new.oneofs[index].name))
            {
                (None, Some(name)) => format!("moved into the oneof `{name}`"),
                (Some(name), None) => format!("moved out of the oneof `{name}`"),
                (Some(from), Some(to)) if from != to && (joined || parted) => {
                    format!("moved from the oneof `{from}` to `{to}`")
                }
                _ => continue,
            };
            let change = Change::new(ChangeKind::OneofChanged, &now.at(), detail).of(&was.field.name).was(&was.at());
            let breaks = Sides::when(|side| side.writer_and_reader(parted, joined).1);
            step.found(self.or_on_wire(
                change.effect("where an event sets it with another member, the reader keeps only the last"),
                breaks,
            ));
        }
        for (index, now) in new.oneofs.iter().enumerate() {
            let was = groups
                .keys()
                .filter(|key| key.1 == Some(index))
                .filter_map(|key| key.0)
                .min()
                .map(|index| &old.oneofs[index]);
            let at = file.source.at(now.span);
            validation::constraints(was.map_or(&[], |was| &was.options), &now.options, &at)
                .for_each(|change| step.found(change.of(&now.name)));
        }
    }
}

fn json_name(linked: LinkedField<'_>) -> String {
    setting(&linked.field.options, "json_name").map(str::to_owned).unwrap_or_else(|| {
        let mut words = linked.field.name.split('_');
        let first = words.next().unwrap_or_default().to_owned();
        words.filter(|word| !word.is_empty()).fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
    })
}

fn words_differ(old_file: &File, old: &[Span], new_file: &File, new: &[Span]) -> bool {
    let same_text =
        old.iter().zip(new).all(|(a, b)| old_file.source.text[a.range()] == new_file.source.text[b.range()]);
    !same_text && old_file.prose(old) != new_file.prose(new)
}

/// The patch-level changes of a field or an enum value.
fn marks(old: &[Setting], new: &[Setting], words_differ: bool, at: &Location) -> impl Iterator<Item = Change> {
    let [was, is] = [old, new].map(|options| setting(options, "deprecated") == Some("true"));
    let deprecation = (was != is).then(|| Change::deprecation(at, is));
    deprecation.into_iter().chain(words_differ.then(|| Change::new(ChangeKind::DocsChanged, at, "has another comment")))
}
