//! One value on both sides, which is the unit of comparing.

use std::fmt::Display;

use super::view::{AppliedSchemas, View};
use crate::model::{Change, ChangeKind, Kinds, Side, Sides};
use crate::schema::json::Note;
use crate::schema::json::solver::Goal;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pair<'a> {
    pub(super) old: AppliedSchemas<'a>,
    pub(super) new: AppliedSchemas<'a>,
    /// The sides on which one is read as the other.
    pub(super) sides: Sides,
}

impl<'a> Pair<'a> {
    pub(super) fn writer(&self, side: Side) -> &AppliedSchemas<'a> {
        side.writer(&self.old, &self.new)
    }

    pub(super) fn reader(&self, side: Side) -> &AppliedSchemas<'a> {
        side.reader(&self.old, &self.new)
    }

    /// Whether just one side has such a cell that cannot be read.
    pub(super) fn is_mended(&self, cell: &Note) -> bool {
        self.old.has_note(cell) != self.new.has_note(cell)
    }
}

#[derive(Clone)]
pub enum Edge<'a> {
    Property(&'a str),
    /// One property that the sides may spell differently.
    Respelled {
        old: &'a str,
        new: &'a str,
    },
    /// Any property whose name meets the goal.
    Named(Goal<'a>),
    Item {
        from: usize,
        onward: bool,
    },
    /// The same value, in one variant or branch.
    Variant,
}

#[derive(Default)]
pub(super) struct OldAndNew<T> {
    pub(super) old: T,
    pub(super) new: T,
}

/// One value on both sides, while it is compared.
pub(super) struct ViewPair<'a> {
    pub(super) old: View<'a>,
    pub(super) new: View<'a>,
    pub(super) sides: Sides,
}

impl<'a> ViewPair<'a> {
    pub(super) fn pair(&self, old: AppliedSchemas<'a>, new: AppliedSchemas<'a>) -> Pair<'a> {
        Pair { old, new, sides: self.sides }
    }

    /// A change to the value itself.
    pub(super) fn change(&self, kind: ChangeKind, detail: impl Display) -> Change {
        Change::new(kind, self.new.at(), detail).was(self.old.at())
    }

    pub(super) fn retyping(&self) -> Change {
        let [before, after] = [&self.old, &self.new].map(View::describe);
        self.change(ChangeKind::TypeChanged, format!("changed type from {before} to {after}"))
    }

    /// Whether all that may be unknown lies in the fields of an object, and not in the value's own schema.
    pub(super) fn has_only_unknown_fields(&self) -> bool {
        self.common_kinds().meets(Kinds::OBJECT) && self.old.is_known() && self.new.is_known()
    }

    pub(super) fn is_fitting_sample(&self) -> bool {
        let is_sample = self.old.notes().chain(self.new.notes()).any(|(note, _)| *note == Note::Sample);
        is_sample && !self.common_kinds().is_empty()
    }

    pub(super) fn common_kinds(&self) -> Kinds {
        self.old.kinds & self.new.kinds
    }
}
