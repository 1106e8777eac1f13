//! Objects: every wanted property is given a name, and then each property is solved on its own.

use std::collections::{BTreeMap, BTreeSet};

use super::branch::{Branch, Sizes};
use super::term::Claim;
use super::{Goal, Solution, Solver, Term};
use crate::model::{Kinds, Value};
use crate::schema::json::Assertion;

/// A fresh name is tried for every combination of patterns, so there cannot be many.
const MOST_PATTERNS: usize = 6;

#[derive(Default)]
struct ObjectPlan<'a> {
    named: BTreeMap<&'a str, Goal<'a>>,
    /// `patternProperties` and `additionalProperties`.
    open: Vec<Claim<'a>>,
    absent: BTreeSet<&'a str>,
    /// What holds of every name.
    names: Goal<'a>,
    /// Names that some fact treats in its own way. All others differ only in the patterns that they match.
    mentioned: BTreeSet<&'a str>,
    patterns: BTreeSet<&'a str>,
    declared: Option<BTreeSet<&'a str>>,
    least: usize,
    most: usize,
}

type Present<'a> = BTreeMap<String, Goal<'a>>;

impl<'a> Solver<'a> {
    pub(super) fn object(&mut self, branch: &Branch<'a>, Sizes { least, most }: Sizes) -> Solution {
        let mut plan = ObjectPlan { declared: branch.declared.clone(), least, most, ..ObjectPlan::default() };
        for claim in branch.claims() {
            let inner = || Term::holds(claim.node.part(0), claim.semantics);
            match claim.assertion() {
                Assertion::Property(name) => plan.named.entry(name).or_default().push(inner()),
                Assertion::PropertyNames => plan.names.push(inner()),
                Assertion::PatternProperty(pattern) => {
                    plan.patterns.insert(pattern);
                    plan.open.push(claim);
                }
                Assertion::Additional { names, patterns } => {
                    plan.mentioned.extend(names.iter().map(String::as_str));
                    plan.patterns.extend(patterns.iter().map(String::as_str));
                    plan.open.push(claim);
                }
                _ => {}
            }
        }
        let (mut present, mut wanted) = (Present::new(), Vec::new());
        for fact in &branch.facts {
            match fact {
                Term::Property(name, goal) => present.entry(name.to_string()).or_default().extend(goal.iter().cloned()),
                Term::Absent(name) => {
                    plan.absent.insert(name);
                }
                Term::SomeProperty(name, goal) => wanted.push((name, goal)),
                _ => {}
            }
        }
        plan.mentioned.extend(plan.named.keys().chain(&plan.absent).chain(plan.declared.iter().flatten()));
        match self.name_properties(&plan, &wanted, &present) {
            // Two wanted properties might fit into one, under a name that was not tried.
            Solution::Empty if wanted.len() > 1 && most != usize::MAX => Solution::Unknown,
            outcome => outcome,
        }
    }

    fn name_properties(
        &mut self,
        plan: &ObjectPlan<'a>,
        wanted: &[(&Goal<'a>, &Goal<'a>)],
        present: &Present<'a>,
    ) -> Solution {
        if present.len() > plan.most {
            return Solution::Empty;
        }
        let goals: Vec<Goal<'a>> = present.iter().map(|(name, extra)| self.goal_of(plan, name, extra)).collect();
        let values = self.all_of(goals);
        let (none, filling) = (Goal::new(), wanted.is_empty());
        let ((name_goal, value_goal), rest) = match (wanted.split_first(), values) {
            (_, Err(Solution::Empty)) => return Solution::Empty,
            (Some((first, rest)), _) => (*first, rest),
            (None, _) if present.len() < plan.least => ((&none, &none), wanted),
            (None, Ok(values)) => return Solution::Found(Value::Object(present.keys().cloned().zip(values).collect())),
            (None, Err(outcome)) => return outcome,
        };
        let known: BTreeSet<&str> = plan.mentioned.iter().copied().chain(present.keys().map(String::as_str)).collect();
        let mut settled = false;
        let mut attempt = |solver: &mut Self, name: &str| {
            let mut next = present.clone();
            next.entry(name.to_owned()).or_default().extend(value_goal.iter().cloned());
            let goal = solver.goal_of(plan, name, &next[name]);
            solver.spend(present.len());
            let own = solver.solve(goal);
            // Properties that only make up the number are independent, so the first that exists will do.
            if own == Solution::Empty || settled {
                return Solution::Empty;
            }
            settled = filling && own != Solution::Unknown;
            solver.deeper(Solution::Unknown, |solver| solver.name_properties(plan, rest, &next))
        };
        let unused = known.iter().filter(|name| !(filling && present.contains_key(**name)));
        let with_known_name =
            self.first_of(unused, |solver, name| match solver.meets(name_goal, &Value::String((*name).to_owned())) {
                Some(false) => Solution::Empty,
                _ => attempt(solver, name),
            });
        if matches!(with_known_name, Solution::Found(_)) || plan.declared.is_some() {
            return with_known_name;
        }
        if plan.patterns.len() > MOST_PATTERNS {
            return Solution::Unknown;
        }
        let with_fresh_name = self.first_of(0..1 << plan.patterns.len(), |solver, combination: usize| {
            let patterns = plan.patterns.iter().enumerate();
            let matches =
                patterns.map(|(bit, pattern)| Term::Pattern { pattern, matches: combination >> bit & 1 == 1 });
            let fresh = [Term::Kinds(Kinds::STRING), Term::none_of(&known)];
            match solver
                .solve(fresh.into_iter().chain(matches).chain(plan.names.iter().chain(name_goal).cloned()).collect())
            {
                Solution::Found(name) => attempt(solver, &name.plain()),
                other => other,
            }
        });
        if with_fresh_name == Solution::Empty { with_known_name } else { with_fresh_name }
    }

    /// Everything that holds of the property with this name. It is empty if the name is not allowed.
    fn goal_of(&mut self, plan: &ObjectPlan<'a>, name: &str, extra: &[Term<'a>]) -> Goal<'a> {
        let undeclared = plan.declared.as_ref().is_some_and(|declared| !declared.contains(name));
        if undeclared
            || plan.absent.contains(name)
            || self.meets(&plan.names, &Value::String(name.to_owned())) == Some(false)
        {
            return vec![Term::Kinds(Kinds::NONE)];
        }
        let mut goal = plan.named.get(name).cloned().unwrap_or_default();
        for claim in &plan.open {
            if self.covers(claim.node, name) == Some(true) {
                goal.push(Term::holds(claim.node.part(0), claim.semantics));
            }
        }
        goal.extend(extra.iter().cloned());
        goal
    }
}
