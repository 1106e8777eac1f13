//! Protobuf messages. Fields are matched by number, as a decoder matches them.

mod enums;
mod oneofs;
mod reservations;
mod types;
mod validation;

use rustc_hash::FxHashMap;

use crate::model::{Change, ChangeKind, Location, Sides, Span};
use crate::schema::Semantics;
use crate::schema::protobuf::{LinkedField, Pool, Target, TypeId};
use crate::schema::walk::{self, PairStep, Walk};
use crate::syntax::protobuf::{Declaration, File, Label, Setting, setting};
use reservations::Numbered;
use validation::UnknownValues;

pub struct ProtobufComparer<'a> {
    pub old: &'a Pool,
    pub new: &'a Pool,
    pub semantics: Semantics,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ProtobufPair {
    Messages(TypeId, TypeId),
    /// With what the old field's validator does.
    Enums(TypeId, TypeId, UnknownValues),
}

pub fn compare(walk: &mut Walk<ProtobufComparer<'_>>, old: TypeId, new: TypeId) -> Vec<Change> {
    walk.changes(ProtobufPair::Messages(old, new)).into_iter().map(|reached| reached.change).collect()
}

impl walk::Comparer for ProtobufComparer<'_> {
    type Pair = ProtobufPair;
    type Edge = ();
    type Proof = ();

    fn step(&mut self, pair: &ProtobufPair, step: &mut PairStep<Self>) {
        match *pair {
            ProtobufPair::Messages(old, new) => self.messages(old, new, step),
            ProtobufPair::Enums(old, new, unknown) => self.enums(old, new, unknown, step),
        }
    }
}

impl ProtobufComparer<'_> {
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
                step.found(added(*now));
            }
        }
        let members: Vec<_> = after
            .iter()
            .map(|now| Numbered { name: &now.field.name, number: now.field.number, at: now.at() })
            .collect();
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
            let detail = if was.name == now.name {
                format!("changed its JSON name from `{}` to `{}`", json_name(old), json_name(new))
            } else {
                format!("was renamed to `{}`", now.name)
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
}

fn added(now: LinkedField<'_>) -> Change {
    let change = if validation::needs_value(now) {
        Change::new(ChangeKind::RequiredFieldAdded, &now.at(), "was added, and is required")
            .effect("new code rejects every stored event, since none has it")
    } else {
        Change::new(ChangeKind::FieldAdded, &now.at(), "was added")
    };
    change.of(&now.field.name)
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
