//! Objects: every wanted property is given a name, and then each property is solved on its own.

use std::collections::{BTreeMap, BTreeSet};

use super::search::Branch;
use super::{Goal, Node, Outcome, Solver, Term};
use crate::model::{Kinds, Value};
use crate::schema::json::Assertion;

/// A fresh name is tried for every combination of patterns, so there cannot be many.
const MOST_PATTERNS: usize = 6;

#[derive(Default)]
struct Shape<'a> {
    named: BTreeMap<&'a str, Goal<'a>>,
    /// `patternProperties` and `additionalProperties`, each with whether the contract's assumptions apply.
    open: Vec<(Node<'a>, bool)>,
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
    pub(super) fn object(&mut self, branch: &Branch<'a>, (least, most): (usize, usize)) -> Outcome {
        let mut shape = Shape { declared: branch.declared.clone(), least, most, ..Shape::default() };
        for (assertion, node, _, assumed) in branch.assertions() {
            match assertion {
                Assertion::Property(name) => {
                    shape.named.entry(name).or_default().push(Term::holds(node.part(0), assumed))
                }
                Assertion::PropertyNames => shape.names.push(Term::holds(node.part(0), assumed)),
                Assertion::PatternProperty(pattern) => {
                    shape.patterns.insert(pattern);
                    shape.open.push((node, assumed));
                }
                Assertion::Additional { names, patterns } => {
                    shape.mentioned.extend(names.iter().map(String::as_str));
                    shape.patterns.extend(patterns.iter().map(String::as_str));
                    shape.open.push((node, assumed));
                }
                _ => {}
            }
        }
        let (mut present, mut wanted) = (Present::new(), Vec::new());
        for fact in &branch.facts {
            match fact {
                Term::Property(name, goal) => present.entry(name.to_string()).or_default().extend(goal.iter().cloned()),
                Term::Absent(name) => drop(shape.absent.insert(name)),
                Term::SomeProperty(name, goal) => wanted.push((name, goal)),
                _ => {}
            }
        }
        shape.mentioned.extend(shape.named.keys().chain(&shape.absent).chain(shape.declared.iter().flatten()));
        match self.name_properties(&shape, &wanted, &present) {
            // Two wanted properties might fit into one, under a name that was not tried.
            Outcome::Empty if wanted.len() > 1 && most != usize::MAX => Outcome::Unknown,
            outcome => outcome,
        }
    }

    fn name_properties(
        &mut self,
        shape: &Shape<'a>,
        wanted: &[(&Goal<'a>, &Goal<'a>)],
        present: &Present<'a>,
    ) -> Outcome {
        if present.len() > shape.most {
            return Outcome::Empty;
        }
        let goals: Vec<Goal<'a>> = present.iter().map(|(name, extra)| self.goal_of(shape, name, extra)).collect();
        let values = self.all_of(goals);
        let (none, filling) = (Goal::new(), wanted.is_empty());
        let ((name_goal, value_goal), rest) = match (wanted.split_first(), values) {
            (_, Err(Outcome::Empty)) => return Outcome::Empty,
            (Some((first, rest)), _) => (*first, rest),
            (None, _) if present.len() < shape.least => ((&none, &none), wanted),
            (None, Ok(values)) => return Outcome::Found(Value::Object(present.keys().cloned().zip(values).collect())),
            (None, Err(outcome)) => return outcome,
        };
        let known: BTreeSet<&str> = shape.mentioned.iter().copied().chain(present.keys().map(String::as_str)).collect();
        let mut settled = false;
        let mut attempt = |solver: &mut Self, name: &str| {
            let mut next = present.clone();
            next.entry(name.to_owned()).or_default().extend(value_goal.iter().cloned());
            let goal = solver.goal_of(shape, name, &next[name]);
            solver.spend(present.len());
            let own = solver.solve(goal);
            // Properties that only make up the number are independent, so the first that exists will do.
            if own == Outcome::Empty || settled {
                return Outcome::Empty;
            }
            settled = filling && own != Outcome::Unknown;
            solver.deeper(Outcome::Unknown, |solver| solver.name_properties(shape, rest, &next))
        };
        let unused = known.iter().filter(|name| !(filling && present.contains_key(**name)));
        let with_known_name =
            self.first_of(unused, |solver, name| match solver.meets(name_goal, &Value::String((*name).to_owned())) {
                Some(false) => Outcome::Empty,
                _ => attempt(solver, name),
            });
        if matches!(with_known_name, Outcome::Found(_)) || shape.declared.is_some() {
            return with_known_name;
        }
        if shape.patterns.len() > MOST_PATTERNS {
            return Outcome::Unknown;
        }
        let with_fresh_name = self.first_of(0..1 << shape.patterns.len(), |solver, combination: usize| {
            let matches = shape
                .patterns
                .iter()
                .enumerate()
                .map(|(bit, pattern)| Term::Matches(pattern, combination >> bit & 1 == 1));
            let fresh = [Term::Kinds(Kinds::STRING), Term::none_of(&known)];
            match solver
                .solve(fresh.into_iter().chain(matches).chain(shape.names.iter().chain(name_goal).cloned()).collect())
            {
                Outcome::Found(name) => attempt(solver, &name.plain()),
                other => other,
            }
        });
        if with_fresh_name == Outcome::Empty { with_known_name } else { with_fresh_name }
    }

    /// Everything that holds of the property with this name. It is empty if the name is not allowed.
    fn goal_of(&mut self, shape: &Shape<'a>, name: &str, extra: &[Term<'a>]) -> Goal<'a> {
        let undeclared = shape.declared.as_ref().is_some_and(|declared| !declared.contains(name));
        if undeclared
            || shape.absent.contains(name)
            || self.meets(&shape.names, &Value::String(name.to_owned())) == Some(false)
        {
            return vec![Term::Kinds(Kinds::NONE)];
        }
        let mut goal = shape.named.get(name).cloned().unwrap_or_default();
        for (node, assumed) in &shape.open {
            goal.extend((self.covers(*node, name) == Some(true)).then(|| Term::holds(node.part(0), *assumed)));
        }
        goal.extend(extra.iter().cloned());
        goal
    }
}
