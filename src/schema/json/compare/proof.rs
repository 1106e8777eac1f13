//! What the comparer asks the solver about a change, and what it learns.

use crate::model::{ChangeKind, Side, Sides};
use crate::schema::json::solver::Goal;

/// What a value would look like that shows the change on each side.
#[derive(Clone, Default)]
pub struct Proof<'a> {
    /// In the order of `Side::BOTH`.
    pub goals: [Option<Goal<'a>>; 2],
    /// The change breaks by convention, even if no validator rejects anything.
    pub firm: bool,
    /// The change adds a variant with a tag of its own. At an event's root, that is another event, which this names.
    pub new_event: Option<String>,
}

impl<'a> Proof<'a> {
    pub fn each(goal: impl FnMut(Side) -> Option<Goal<'a>>) -> Self {
        Self { goals: Side::BOTH.map(goal), ..Self::default() }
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
