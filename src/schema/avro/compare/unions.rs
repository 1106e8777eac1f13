//! The branches of two Avro unions. Any other type is a union of one.

use rustc_hash::FxHashSet;

use super::{AvroComparer, AvroEdge, AvroPair, AvroProof, matches};
use crate::model::{Change, ChangeKind, Side, Sides};
use crate::schema::avro::{Logical, Shape, Type, TypeId, Types, unqualified};
use crate::schema::walk::PairStep;

impl AvroComparer<'_> {
    pub(super) fn unions(&self, pair: AvroPair, step: &mut PairStep<Self>) {
        let (mut before, mut after) = (self.old.branches(pair.old), self.new.branches(pair.new));
        let (all_before, all_after) = (before.clone(), after.clone());
        let same_name: fn(&Type, &Type) -> bool = |a, b| a.branch_name() == b.branch_name();
        let related: fn(&Type, &Type) -> bool = |a, b| {
            unqualified(a.branch_name()) == unqualified(b.branch_name())
                || a.name.is_some() && (matches(a, b) || matches(b, a))
        };
        for alike in [same_name, related] {
            before.retain(|&old| {
                let Some(partner) = after.iter().position(|new| alike(&self.old[old], &self.new[*new])) else {
                    return true;
                };
                let new = after.remove(partner);
                step.found_all(Side::BOTH.into_iter().filter_map(|side| self.shadowed(pair, old, new, side)));
                step.descend("", AvroEdge::Branch, AvroPair { old, new, ..pair });
                false
            });
        }
        set_aside_flaws(self.old, &mut before, self.new, &mut after);
        set_aside_flaws(self.new, &mut after, self.old, &mut before);
        // Under `wire`, a branch without a partner may still be promoted to another.
        let old_is_read =
            |old: TypeId| self.on_wire() && all_after.iter().any(|new| promoted(&self.old[old], &self.new[*new]));
        let new_is_read =
            |new: TypeId| self.on_wire() && all_before.iter().any(|old| promoted(&self.new[new], &self.old[*old]));
        let not_null =
            |types: &Types, ids: &[TypeId]| ids.iter().copied().filter(|id| !types[*id].is_null()).collect::<Vec<_>>();
        let retyped = match (&not_null(self.old, &before)[..], &not_null(self.new, &after)[..]) {
            (&[old], &[new]) => vec![(old, new)],
            (before, after) => self.promotions(before, after),
        };
        for (old, new) in retyped {
            let unread = Sides::when(|side| !side.writer(old_is_read(old), new_is_read(new)));
            step.descend("", AvroEdge::Branch, AvroPair { old, new, sides: pair.sides & unread, ..pair });
            before.retain(|id| *id != old);
            after.retain(|id| *id != new);
        }
        let at = &self.new[pair.new].at;
        for old in before {
            let change = if self.old[old].is_null() {
                Change::new(ChangeKind::NullableRemoved, at, "may no longer be null")
            } else {
                Change::new(ChangeKind::VariantRemoved, at, format!("lost the variant {}", self.old.describe(old)))
            };
            let change = change.was(&self.old[pair.old].at);
            step.proved(if old_is_read(old) { change.breaking(Sides::NONE) } else { change }, AvroProof::Branch(old));
        }
        for new in after {
            let change = if self.new[new].is_null() {
                Change::new(ChangeKind::NullableAdded, at, "may now be null")
            } else {
                Change::new(ChangeKind::VariantAdded, at, format!("gained the variant {}", self.new.describe(new)))
            };
            step.proved(if new_is_read(new) { change.breaking(Sides::NONE) } else { change }, AvroProof::Branch(new));
        }
    }

    /// Pairs the primitive branches that have no namesake, if all of them widen, or all of them narrow.
    fn promotions(&self, before: &[TypeId], after: &[TypeId]) -> Vec<(TypeId, TypeId)> {
        let narrowed =
            || Some(promoted_to(self.new, after, self.old, before)?.into_iter().map(|(new, old)| (old, new)).collect());
        promoted_to(self.old, before, self.new, after).or_else(narrowed).unwrap_or_default()
    }

    /// A decoder takes the first branch that matches, and names match without their namespace. So another branch can
    /// come to stand in front of the one that a value is meant for.
    fn shadowed(&self, unions: AvroPair, old: TypeId, new: TypeId, side: Side) -> Option<Change> {
        let (writer, reader) = side.writer_and_reader(self.old, self.new);
        let (written, meant) = side.writer_and_reader(old, new);
        let sent = &writer[written];
        sent.name.as_ref()?;
        let first = |types: &Types, union| {
            let namesakes = types.branches_named(union, sent.branch_name());
            namesakes.iter().copied().find(|branch| matches(sent, &types[*branch]))
        };
        let (own, taken) =
            (first(writer, side.writer(unions.old, unions.new))?, first(reader, side.reader(unions.old, unions.new))?);
        // Where the writer's own union has the same order, its readers cope with that already.
        if taken == meant || writer[own].branch_name() == reader[taken].branch_name() {
            return None;
        }
        let detail = format!("has `{}` in front of `{}`", reader[taken].branch_name(), reader[meant].branch_name());
        let detail = side.reader(format!("no longer {detail}"), detail);
        let change = Change::new(ChangeKind::TypeChanged, &self.new[unions.new].at, detail);
        Some(change.breaking(side.into()).effect("a decoder that takes the first match by name reads one as the other"))
    }
}

/// Of the branches without a partner, each that has a flaw stands for one of the other side's, and for null last.
fn set_aside_flaws(types: &Types, branches: &mut Vec<TypeId>, other_types: &Types, others: &mut Vec<TypeId>) {
    let mut sound: Vec<TypeId> = others.iter().copied().filter(|id| !other_types[*id].is_unreadable()).collect();
    sound.sort_by_key(|id| other_types[*id].is_null());
    let flawed = branches.iter().copied().filter(|id| types[*id].is_unreadable());
    let (flawed, meant): (FxHashSet<TypeId>, FxHashSet<TypeId>) = flawed.zip(sound).unzip();
    branches.retain(|id| !flawed.contains(id));
    others.retain(|id| !meant.contains(id));
}

/// Each primitive that is written, with the narrowest branch that reads it. `None` if one is not read, or there is none.
fn promoted_to(writer: &Types, written: &[TypeId], reader: &Types, read: &[TypeId]) -> Option<Vec<(TypeId, TypeId)>> {
    let narrowest = |id: &TypeId| {
        let wider = read.iter().copied().filter(|other| promoted(&writer[*id], &reader[*other]));
        Some((*id, wider.reduce(|a, b| if matches(&reader[a], &reader[b]) { a } else { b })?))
    };
    let primitives = written.iter().filter(|id| matches!(writer[**id].shape, Shape::Primitive(_)));
    primitives.map(narrowest).collect::<Option<Vec<_>>>().filter(|pairs| !pairs.is_empty())
}

fn promoted(writer: &Type, reader: &Type) -> bool {
    let is_plain = |found: &Type| !found.logical.as_ref().is_some_and(Logical::is_standard);
    let agree = is_plain(writer) || is_plain(reader) || writer.logical == reader.logical;
    matches!(writer.shape, Shape::Primitive(_)) && matches(writer, reader) && agree
}
