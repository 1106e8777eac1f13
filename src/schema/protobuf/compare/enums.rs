//! Protobuf enums.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reservations::Numbered;
use super::{ProtobufComparer, marks, words_differ};
use crate::model::{Change, ChangeKind, Departure, Side, Sides};
use crate::schema::protobuf::TypeId;
use crate::schema::walk::PairStep;
use crate::syntax::protobuf::EnumValue;

impl ProtobufComparer<'_> {
    pub(super) fn enums(&self, old_id: TypeId, new_id: TypeId, closed: Sides, step: &mut PairStep<Self>) {
        let (old, new) = (self.old.enumeration(old_id), self.new.enumeration(new_id));
        if std::ptr::eq(old, new) {
            return;
        }
        let (old_file, new_file) = (&*self.old.files[old_id.file], &*self.new.files[new_id.file]);
        let enum_at = new_file.source.at(new.declaration.name_span);
        let by_name: FxHashMap<&str, &EnumValue> =
            new.values.iter().map(|value| (value.name.as_str(), value)).collect();
        // Of several aliases, the first is the one that JSON writes.
        let by_number: FxHashMap<i64, &EnumValue> =
            new.values.iter().rev().map(|value| (value.number, value)).collect();
        let old_names: FxHashSet<&str> = old.values.iter().map(|value| value.name.as_str()).collect();
        let mut old_numbers = FxHashSet::default();
        for was in &old.values {
            let (name, was_at) = (&was.name, old_file.source.at(was.span));
            let change =
                |kind, now: &EnumValue, detail| Change::new(kind, &new_file.source.at(now.span), detail).was(&was_at);
            let primary = old_numbers.insert(was.number);
            match (by_name.get(name.as_str()), by_number.get(&was.number)) {
                (Some(now), _) if now.number != was.number => {
                    let detail = format!("has {name} as {}, not {}", now.number, was.number);
                    let moved = change(ChangeKind::FieldNumberChanged, now, detail);
                    step.found(moved.effect("the other side reads it as another value, or as an unknown one"));
                }
                (Some(now), Some(first)) if !primary || old_names.contains(first.name.as_str()) => {
                    let reworded = words_differ(old_file, &was.comments, new_file, &now.comments);
                    let at = new_file.source.at(now.span);
                    step.found_all(marks(&was.options, &now.options, reworded, &at).map(|mark| mark.of(name)));
                }
                (_, Some(now)) => {
                    let detail = format!("had its value {name} renamed to {}", now.name);
                    let renamed = change(ChangeKind::EnumValueRenamed, now, detail)
                        .effect("the number still decodes, but JSON and generated code lose the name");
                    step.found(self.or_on_wire(renamed, Sides::NONE));
                }
                (_, None) => {
                    let unreserved = Some(was.number).filter(|number| !new.declaration.reserves(*number));
                    let removed = Change::new(ChangeKind::EnumValueRemoved, &enum_at, format!("lost the value {name}"))
                        .was(&was_at)
                        .departing(Departure { retirement: None, required: None, unreserved });
                    let kept_as_number = new.open && !closed.has(Side::Replay) && new.declaration.reserves(was.number);
                    let removed = removed
                        .effect(format!("new code reads {} from stored events, and has no name for it", was.number));
                    step.found(self.or_on_wire(removed, if kept_as_number { Sides::NONE } else { Sides::REPLAY }));
                }
            }
        }
        let is_new = |now: &&EnumValue| !old_numbers.contains(&now.number) && !old_names.contains(now.name.as_str());
        for now in new.values.iter().filter(is_new).filter(|now| !old.declaration.reserves(now.number)) {
            let detail = format!("gained the value {}", now.name);
            let added = Change::new(ChangeKind::EnumValueAdded, &new_file.source.at(now.span), detail);
            step.found(match old.open {
                true if closed.has(Side::Consumers) => {
                    added.effect("the field is `defined_only`, so old consumers reject the event")
                }
                true => added.breaking(Sides::NONE),
                false => added.effect("the old enum is closed, so old consumers read the field as unset"),
            });
        }
        let reworded = words_differ(old_file, &[old.declaration.comment], new_file, &[new.declaration.comment]);
        step.found_all(marks(&old.declaration.options, &new.declaration.options, reworded, &enum_at));
        if old.open != new.open {
            let detail = if new.open { "became an open enum" } else { "became a closed enum" };
            step.found(Change::new(ChangeKind::ConstraintChanged, &enum_at, detail).breaking(Sides::NONE));
        }
        let members = new.values.iter().map(|now| Numbered {
            name: &now.name,
            number: now.number,
            at: new_file.source.at(now.span),
        });
        self.reservations(&old.declaration, &new.declaration, &Vec::from_iter(members), &enum_at, step);
    }
}
