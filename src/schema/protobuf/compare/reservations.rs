//! The numbers and names that a message or enum has reserved, and now uses or sets free.

use std::ops::RangeInclusive;

use super::ProtobufComparer;
use crate::model::{Change, ChangeKind, Location, Sides};
use crate::schema::walk::PairStep;
use crate::syntax::protobuf::Declaration;

/// A field, or a value of an enum.
pub struct Numbered<'a> {
    pub name: &'a str,
    pub number: i64,
    pub at: Location,
}

impl ProtobufComparer<'_> {
    /// `members` are those of the new side.
    pub(super) fn reservations(
        &self,
        old: &Declaration,
        new: &Declaration,
        members: &[Numbered<'_>],
        at: &Location,
        step: &mut PairStep<Self>,
    ) {
        for Numbered { name, number, at } in members {
            if old.reserves(*number) {
                step.found(reuse(at, &format!("uses the reserved number {number}")).of(name));
            } else if reserves_name(old, name) {
                step.found(self.or_on_wire(reuse(at, "uses a reserved name").of(name), Sides::NONE));
            }
        }
        for number in old.reserved_numbers.iter().filter_map(|range| freed_number(range, new, members)) {
            step.found(reuse(at, &format!("no longer reserves the number {number}")));
        }
        for name in &old.reserved_names {
            if !reserves_name(new, name) && members.iter().all(|member| member.name != name) {
                step.found(self.or_on_wire(reuse(at, &format!("no longer reserves the name `{name}`")), Sides::NONE));
            }
        }
    }
}

fn reuse(at: &Location, detail: &str) -> Change {
    Change::new(ChangeKind::ReservedReused, at, detail)
        .effect("stored events and old consumers give it its earlier meaning")
}

fn reserves_name(declaration: &Declaration, name: &str) -> bool {
    declaration.reserved_names.iter().any(|reserved| reserved == name)
}

/// A number of the old range that the new side neither reserves nor uses.
fn freed_number(range: &RangeInclusive<i64>, new: &Declaration, members: &[Numbered<'_>]) -> Option<i64> {
    // A gap starts where the old range does, or right behind something that the new side has.
    let taken = new.reserved_numbers.iter().map(|kept| *kept.end()).chain(members.iter().map(|member| member.number));
    let mut starts = [*range.start()].into_iter().chain(taken.map(|number| number.saturating_add(1)));
    starts.find(|number| {
        range.contains(number) && !new.reserves(*number) && members.iter().all(|member| member.number != *number)
    })
}
