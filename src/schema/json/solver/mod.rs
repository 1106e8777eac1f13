//! Finds a value that meets a goal, or proves that there is none. "Every event of A is valid under B" is the goal
//! "holds A, fails B" having no value. Where neither can be shown within the budget, the answer is `Unknown`.
//!
//! The solver tries each type of value in turn. It takes the goal apart into plain facts and open choices (`expand`),
//! builds a candidate from the facts alone (`numbers`, `strings`, `arrays`, `objects`), and validates it (`evaluate`).
//! Only if the candidate violates a choice does it branch on that choice's options (`search`). The value of a property
//! or item is a goal of its own, and answers are remembered.
//!
//! For example, let A be `{"type": "integer", "minimum": 0}` and B be `{"minimum": 0, "maximum": 9}`. No string holds A.
//! For integers, A gives the fact "at least 0", and failing B is the choice "below 0, or above 9". The candidate 0 meets
//! neither option, so the search branches. "Below 0" contradicts the fact. "Above 9" gives 10, which A allows and B
//! rejects.

mod arrays;
mod branch;
mod budget;
mod evaluate;
mod expand;
mod formats;
mod numbers;
mod objects;
mod patterns;
mod same;
mod search;
mod strings;
mod term;

pub use branch::declared_names;
pub use budget::EventBudget;
pub use term::{Goal, SchemaNode, Term, two_of};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::{Kinds, Value};
use crate::schema::Semantics;
use patterns::Automata;

/// Steps for one question, and the few that it gets even when the event has none left.
const STEPS_PER_QUESTION: usize = 300_000;
const FEWEST_STEPS: usize = 300;
/// Steps for all questions about one event.
const STEPS_PER_EVENT: usize = 4_000_000;
const SHARE_PER_EVENT: usize = 100_000;
const DEEPEST: usize = 300;
/// The heaviest value that is built.
const HEAVIEST: usize = 100_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Solution {
    Found(Value),
    Empty,
    Unknown,
}

enum GoalState {
    /// Being solved. A value cannot contain itself, so meanwhile it counts as empty.
    Open {
        relied_on: bool,
    },
    Done(Solution),
}

#[derive(Default)]
pub struct Solver<'a> {
    /// Whether keywords that a validator of their dialect skips are applied.
    advisory: bool,
    /// Whether a schema that is outside the repository, or has a flaw, is taken to accept every value.
    trusting: bool,
    /// Steps left for the current question.
    budget: usize,
    event_budget: EventBudget,
    /// Set when a question went unanswered because the event had too few steps left for it.
    cut_short: bool,
    depth: usize,
    /// Set when a schema turns out to refer to itself without end.
    bottomed_out: bool,
    memo: FxHashMap<Goal<'a>, GoalState>,
    memo_on_trust: FxHashMap<Goal<'a>, GoalState>,
    /// The goals found empty since the outermost one was opened.
    provisional: Vec<Goal<'a>>,
    same: FxHashMap<(SchemaNode<'a>, SchemaNode<'a>), bool>,
    patterns: Automata,
}

impl<'a> Solver<'a> {
    pub fn new(semantics: Semantics) -> Self {
        let event_budget = EventBudget::new(STEPS_PER_EVENT, SHARE_PER_EVENT);
        Self { advisory: semantics == Semantics::Contract, event_budget, ..Self::default() }
    }

    pub fn start_event(&mut self) {
        self.event_budget.start_event();
        self.cut_short = false;
    }

    pub fn was_cut_short(&self) -> bool {
        self.cut_short
    }

    pub fn find(&mut self, goal: Goal<'a>) -> Solution {
        let outcome = self.within_budget(|solver| solver.solve(goal));
        self.provisional.clear();
        outcome
    }

    /// Whether some value meets the goal, if the schemas that are not known have no objection to it.
    pub fn finds_on_trust(&mut self, goal: Goal<'a>) -> bool {
        std::mem::swap(&mut self.memo, &mut self.memo_on_trust);
        self.trusting = true;
        let outcome = self.find(goal);
        self.trusting = false;
        std::mem::swap(&mut self.memo, &mut self.memo_on_trust);
        matches!(outcome, Solution::Found(_))
    }

    pub fn can_read(&mut self, pattern: &str) -> bool {
        self.patterns.get(pattern).is_some()
    }

    /// Whether the value meets the goal; `None` if that cannot be told.
    pub fn check(&mut self, goal: &[Term<'a>], value: &Value) -> Option<bool> {
        self.within_budget(|solver| solver.meets(goal, value))
    }

    /// Whether any validator would agree that the value meets the goal.
    pub fn check_plainly(&mut self, goal: &[Term<'a>], value: &Value) -> bool {
        let advisory = std::mem::replace(&mut self.advisory, false);
        (self.patterns.portable_only, self.bottomed_out) = (true, false);
        let meets = self.check(goal, value);
        (self.advisory, self.patterns.portable_only) = (advisory, false);
        meets == Some(true) && !self.bottomed_out
    }

    fn within_budget<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let granted = self.event_budget.left().clamp(FEWEST_STEPS, STEPS_PER_QUESTION);
        self.budget = granted;
        let result = work(self);
        self.event_budget.spend(granted - self.budget);
        self.cut_short |= self.budget == 0 && granted < STEPS_PER_QUESTION;
        result
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.budget = self.budget.saturating_sub(steps);
        self.budget > 0
    }

    /// Runs `work` one level deeper, unless that is too deep or the budget is spent.
    fn deeper<T>(&mut self, otherwise: T, work: impl FnOnce(&mut Self) -> T) -> T {
        self.bottomed_out |= self.depth >= DEEPEST;
        if self.depth >= DEEPEST || !self.spend(1) {
            return otherwise;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn solve(&mut self, goal: Goal<'a>) -> Solution {
        let distinct: IndexSet<Term<'a>, FxBuildHasher> = goal.into_iter().collect();
        let goal: Goal<'a> = distinct.into_iter().collect();
        match self.memo.get_mut(&goal) {
            Some(GoalState::Done(outcome)) => {
                let outcome = outcome.clone();
                self.spend(if let Solution::Found(value) = &outcome { value.weight() / 16 } else { 0 });
                return outcome;
            }
            Some(GoalState::Open { relied_on }) => {
                *relied_on = true;
                return Solution::Empty;
            }
            None => {}
        }
        self.memo.insert(goal.clone(), GoalState::Open { relied_on: false });
        let before = self.provisional.len();
        let any_kind =
            |solver: &mut Self| solver.first_of(Kinds::ALL.each(), |solver, kind| solver.search(&goal, kind));
        let outcome = match self.deeper(Solution::Unknown, any_kind) {
            Solution::Found(value) if value.weight() > HEAVIEST => Solution::Unknown,
            outcome => outcome,
        };
        let relied_on = matches!(self.memo.remove(&goal), Some(GoalState::Open { relied_on: true }));
        if outcome == Solution::Empty {
            self.provisional.push(goal.clone());
        } else if relied_on {
            for wrong in self.provisional.split_off(before) {
                self.memo.remove(&wrong);
            }
        }
        // What is unknown only for want of steps may be answered later.
        if outcome != Solution::Unknown || self.budget > 0 {
            self.memo.insert(goal, GoalState::Done(outcome.clone()));
        }
        outcome
    }

    /// The first value that any option gives. It is empty only if every option is.
    fn first_of<T>(
        &mut self,
        options: impl IntoIterator<Item = T>,
        mut attempt: impl FnMut(&mut Self, T) -> Solution,
    ) -> Solution {
        let mut result = Solution::Empty;
        for option in options {
            if !self.spend(1) {
                return Solution::Unknown;
            }
            match attempt(self, option) {
                found @ Solution::Found(_) => return found,
                Solution::Unknown => result = Solution::Unknown,
                Solution::Empty => {}
            }
        }
        result
    }

    /// A value for each goal. One empty goal decides, even if others are unknown.
    fn all_of(&mut self, goals: impl IntoIterator<Item = Goal<'a>>) -> Result<Vec<Value>, Solution> {
        let mut values = Vec::new();
        let mut all_known = true;
        for goal in goals {
            match self.solve(goal) {
                Solution::Found(value) => values.push(value),
                Solution::Empty => return Err(Solution::Empty),
                Solution::Unknown => all_known = false,
            }
            if !self.spend(1) {
                return Err(Solution::Unknown);
            }
        }
        if all_known { Ok(values) } else { Err(Solution::Unknown) }
    }
}

/// Whether every string that `narrow` matches is matched by `wide`; `None` if that cannot be told.
pub fn pattern_includes(wide: &str, narrow: &str) -> Option<bool> {
    match Solver::new(Semantics::Wire).find(vec![Term::matching(narrow), Term::not_matching(wide)]) {
        Solution::Found(_) => Some(false),
        Solution::Empty => Some(true),
        Solution::Unknown => None,
    }
}
