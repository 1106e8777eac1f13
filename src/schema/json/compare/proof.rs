//! What the comparer asks the solver about a change, and what it learns.

use std::ops::{Index, IndexMut};

use crate::model::{ChangeKind, Side, Sides};
use crate::schema::json::solver::Goal;

#[derive(Clone, Default)]
pub struct PerSide<T> {
    consumers: T,
    replay: T,
}

impl<T> Index<Side> for PerSide<T> {
    type Output = T;
    fn index(&self, side: Side) -> &T {
        match side {
            Side::Consumers => &self.consumers,
            Side::Replay => &self.replay,
        }
    }
}

impl<T> IndexMut<Side> for PerSide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Consumers => &mut self.consumers,
            Side::Replay => &mut self.replay,
        }
    }
}

/// What a value would look like that shows the change on each side.
#[derive(Clone, Default)]
pub struct Proof<'a> {
    pub goals: PerSide<Option<Goal<'a>>>,
    /// The change breaks by convention, even if no validator rejects anything.
    pub firm: bool,
    /// The change adds a variant with a tag of its own. At an event's root, that is another event, which this names.
    pub new_event: Option<String>,
}

impl<'a> Proof<'a> {
    pub fn each(mut goal: impl FnMut(Side) -> Option<Goal<'a>>) -> Self {
        Self { goals: PerSide { consumers: goal(Side::Consumers), replay: goal(Side::Replay) }, ..Self::default() }
    }

    pub fn of(goal: Goal<'a>) -> Self {
        Self::each(|_| Some(goal.clone()))
    }
}

/// The sides on which the writer can send a value that meets a proof, and those where that cannot be told.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub broken: Sides,
    pub unknown: Sides,
}

/// Whether a change of this kind is worth a minor version even if it breaks nobody.
pub fn stands_without_a_break(kind: ChangeKind) -> bool {
    matches!(kind, ChangeKind::FieldAdded | ChangeKind::FieldRemoved | ChangeKind::RequiredFieldAdded)
}
