//! Builds a candidate from the plain facts, and branches only on a choice that the candidate violates.

use std::rc::Rc;

use super::branch::{Branch, Sizes};
use super::{Solution, Solver, Term};
use crate::model::{Kinds, Value};

impl<'a> Solver<'a> {
    pub(super) fn search(&mut self, goal: &[Term<'a>], kind: Kinds) -> Solution {
        self.search_with(&mut Branch::new(kind, goal), goal)
    }

    /// Searches with the goal added to the branch, and leaves the branch as it was.
    fn search_with(&mut self, branch: &mut Branch<'a>, goal: &[Term<'a>]) -> Solution {
        let checkpoint = branch.checkpoint();
        let outcome = if self.assume(branch, goal) {
            self.deeper(Solution::Unknown, |solver| solver.choose(branch))
        } else {
            Solution::Empty
        };
        branch.go_back_to(&checkpoint);
        outcome
    }

    fn choose(&mut self, branch: &mut Branch<'a>) -> Solution {
        let candidate = self.candidate(branch);
        let Some(index) = self.next_choice(branch, &candidate) else { return candidate };
        let options = Rc::clone(&branch.choices[index].options);
        branch.choices[index].made = true;
        let outcome = self.first_of(options.iter(), |solver, option| solver.search_with(branch, option));
        branch.choices[index].made = false;
        outcome
    }

    /// The open choice that the candidate violates. With no candidate to go by, it is the narrowest one.
    fn next_choice(&mut self, branch: &Branch<'a>, candidate: &Solution) -> Option<usize> {
        let mut open = branch.choices.iter().enumerate().filter(|(_, choice)| !choice.made);
        let (index, _) = match candidate {
            Solution::Empty => return None,
            Solution::Unknown => open.min_by_key(|(_, choice)| choice.options.len())?,
            Solution::Found(value) => {
                open.find(|(_, choice)| self.meets(&[Term::Any(Rc::clone(&choice.options))], value) != Some(true))?
            }
        };
        Some(index)
    }

    /// A value that meets the facts, whatever it makes of the open choices.
    fn candidate(&mut self, branch: &Branch<'a>) -> Solution {
        self.spend(branch.facts.len());
        if let Some(values) = listed_values(branch) {
            return self.first_of(values, |solver, value| match solver.meets(&branch.facts, &value) {
                Some(true) => Solution::Found(value),
                Some(false) => Solution::Empty,
                None => Solution::Unknown,
            });
        }
        let Some(sizes) = branch.sizes() else { return Solution::Empty };
        let built = match branch.kind {
            Kinds::STRING => self.string(branch, sizes),
            Kinds::ARRAY | Kinds::OBJECT => self.container(branch, sizes),
            _ => self.number(branch),
        };
        match built {
            Solution::Found(value) if self.meets(&branch.facts, &value) != Some(true) => Solution::Unknown,
            built => built,
        }
    }

    /// An array or object that is none of the excluded values.
    fn container(&mut self, branch: &Branch<'a>, sizes: Sizes) -> Solution {
        let build = if branch.kind == Kinds::ARRAY { Self::array } else { Self::object };
        let built = build(self, branch, sizes);
        if !matches!(&built, Solution::Found(value) if branch.excluded_sets().any(|set| set.contains(value))) {
            return built;
        }
        // A longer one is surely none of them. If there is no such, a shorter one may still exist.
        let longest = branch.excluded_sets().flatten().map(Value::size).max().unwrap_or(0);
        match build(self, branch, Sizes { least: longest + 1, ..sizes }) {
            Solution::Empty => Solution::Unknown,
            longer => longer,
        }
    }
}

/// All values that the branch can have, if its type or an `enum` lists them.
fn listed_values(branch: &Branch<'_>) -> Option<Vec<Value>> {
    match branch.kind {
        Kinds::NULL => Some(vec![Value::Null]),
        Kinds::BOOLEAN => Some(vec![Value::Bool(true), Value::Bool(false)]),
        kind => {
            let smallest = branch.allowed_sets().min_by_key(|set| set.len())?;
            Some(smallest.iter().filter(|value| value.kind() == kind).cloned().collect())
        }
    }
}
