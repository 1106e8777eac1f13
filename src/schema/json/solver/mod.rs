//! Finds a value that meets a goal, or proves that there is none. "Every event of A is valid under B" is the goal
//! "holds A, fails B" having no value. Where neither can be shown within the budget, the answer is `Unknown`.

mod arrays;
mod budget;
mod evaluate;
mod numbers;
mod objects;
mod patterns;
mod same;
mod search;
mod strings;
mod term;

use rustc_hash::FxHashMap;

pub use budget::EventBudget;
pub use search::declared_names;
pub use term::{Goal, Node, Term, two_of};

use crate::model::{Kinds, Value};
use patterns::Patterns;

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
pub enum Outcome {
    Found(Value),
    Empty,
    Unknown,
}

enum Memo {
    /// Being solved. A value cannot contain itself, so meanwhile it counts as empty; `true` once that was relied on.
    Open(bool),
    Done(Outcome),
}

pub struct Solver<'a> {
    /// Whether keywords that a validator of their dialect skips are applied.
    advisory: bool,
    /// Steps left for the current question.
    budget: usize,
    event_budget: EventBudget,
    /// Set when a question went unanswered because the event had too few steps left for it.
    cut_short: bool,
    depth: usize,
    /// Set when a schema turns out to refer to itself without end.
    bottomed_out: bool,
    memo: FxHashMap<Goal<'a>, Memo>,
    /// The goals found empty since the outermost one was opened.
    provisional: Vec<Goal<'a>>,
    same: FxHashMap<(Node<'a>, Node<'a>), bool>,
    patterns: Patterns,
}

impl<'a> Solver<'a> {
    pub fn new(advisory: bool) -> Self {
        Self {
            advisory,
            budget: 0,
            event_budget: EventBudget::new(STEPS_PER_EVENT, SHARE_PER_EVENT),
            cut_short: false,
            depth: 0,
            bottomed_out: false,
            memo: FxHashMap::default(),
            provisional: Vec::new(),
            same: FxHashMap::default(),
            patterns: Patterns::default(),
        }
    }

    pub fn start_event(&mut self) {
        self.event_budget.start_event();
        self.cut_short = false;
    }

    pub fn was_cut_short(&self) -> bool {
        self.cut_short
    }

    pub fn find(&mut self, goal: Goal<'a>) -> Outcome {
        let outcome = self.within_budget(|solver| solver.solve(goal));
        self.provisional.clear();
        outcome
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

    fn solve(&mut self, goal: Goal<'a>) -> Outcome {
        let goal: Goal<'a> =
            goal.into_iter().collect::<indexmap::IndexSet<_, rustc_hash::FxBuildHasher>>().into_iter().collect();
        match self.memo.get_mut(&goal) {
            Some(Memo::Done(outcome)) => {
                let outcome = outcome.clone();
                self.spend(if let Outcome::Found(value) = &outcome { value.weight() / 16 } else { 0 });
                return outcome;
            }
            Some(Memo::Open(relied_on)) => {
                *relied_on = true;
                return Outcome::Empty;
            }
            None => drop(self.memo.insert(goal.clone(), Memo::Open(false))),
        }
        let before = self.provisional.len();
        let outcome = match self
            .deeper(Outcome::Unknown, |solver| solver.first_of(Kinds::ALL.each(), |s, kind| s.search(&goal, kind)))
        {
            Outcome::Found(value) if value.weight() > HEAVIEST => Outcome::Unknown,
            outcome => outcome,
        };
        let relied_on = matches!(self.memo.remove(&goal), Some(Memo::Open(true)));
        if outcome == Outcome::Empty {
            self.provisional.push(goal.clone());
        } else if relied_on {
            for wrong in self.provisional.split_off(before) {
                self.memo.remove(&wrong);
            }
        }
        if outcome != Outcome::Unknown || self.budget > 0 {
            self.memo.insert(goal, Memo::Done(outcome.clone()));
        }
        outcome
    }

    /// The first value that any option gives. It is empty only if every option is.
    fn first_of<T>(
        &mut self,
        options: impl IntoIterator<Item = T>,
        mut attempt: impl FnMut(&mut Self, T) -> Outcome,
    ) -> Outcome {
        let mut result = Outcome::Empty;
        for option in options {
            match if self.spend(1) { attempt(self, option) } else { return Outcome::Unknown } {
                found @ Outcome::Found(_) => return found,
                Outcome::Unknown => result = Outcome::Unknown,
                Outcome::Empty => {}
            }
        }
        result
    }

    /// A value for each goal. One empty goal decides, even if others are unknown.
    fn all_of(&mut self, goals: impl IntoIterator<Item = Goal<'a>>) -> Result<Vec<Value>, Outcome> {
        let mut values = Some(Vec::new());
        for goal in goals {
            match self.solve(goal) {
                Outcome::Found(value) => values.iter_mut().for_each(|values| values.push(value.clone())),
                Outcome::Empty => return Err(Outcome::Empty),
                Outcome::Unknown => values = None,
            }
            if !self.spend(1) {
                return Err(Outcome::Unknown);
            }
        }
        values.ok_or(Outcome::Unknown)
    }
}
