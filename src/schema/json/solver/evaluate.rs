//! Validation of one value, with `None` for what cannot be told.

use std::collections::BTreeSet;

use bigdecimal::Zero;

use super::expand::concerns;
use super::term::Claim;
use super::{SchemaNode, Solver, Term};
use crate::model::Value;
use crate::schema::Semantics::{self, Contract, Wire};
use crate::schema::json::Assertion;

impl<'a> Solver<'a> {
    pub(super) fn is_skipped(&self, node: SchemaNode<'a>, semantics: Semantics) -> bool {
        let is_unknown = matches!(node.assertion, Assertion::External(_) | Assertion::Unread);
        node.advisory && !self.advisory || is_unknown && self.trusting || semantics == Contract && node.closes()
    }

    fn every<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Option<bool>,
    ) -> Option<bool> {
        let mut result = Some(true);
        for item in items {
            match test(self, item) {
                // Another validator may take the keywords in another order, and must come to an end too.
                Some(false) if self.patterns.portable_only && !self.bottomed_out => result = Some(false),
                Some(false) => return Some(false),
                None if self.budget == 0 => return None,
                None if result == Some(true) => result = None,
                None | Some(true) => {}
            }
        }
        result
    }

    fn some<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Option<bool>,
    ) -> Option<bool> {
        self.every(items, |solver, item| test(solver, item).map(|ok| !ok)).map(|none| !none)
    }

    fn how_many<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Option<bool>,
    ) -> Option<usize> {
        items.into_iter().map(|item| test(self, item).map(usize::from)).sum()
    }

    pub(super) fn meets(&mut self, goal: &[Term<'a>], value: &Value) -> Option<bool> {
        self.every(goal, |solver, term| match (term, value) {
            (Term::Schema(Claim { node, holds, semantics }), _) => {
                solver.accepts(*node, *semantics, value).map(|ok| ok == *holds)
            }
            (Term::Kinds(kinds), _) => Some(kinds.has(value)),
            (Term::Among(values), _) => Some(values.contains(value)),
            (Term::NotAmong(values), _) => Some(!values.contains(value)),
            (Term::Any(options), _) => solver.some(options.iter(), |solver, option| solver.meets(option, value)),
            (Term::Pattern { pattern, matches }, Value::String(text)) => {
                solver.patterns.is_match(pattern, text).map(|ok| ok == *matches)
            }
            (Term::Property(name, goal), Value::Object(members)) => {
                members.get(&**name).map_or(Some(false), |inner| solver.meets(goal, inner))
            }
            (Term::Absent(name), Value::Object(members)) => Some(!members.contains_key(*name)),
            (Term::SomeProperty(name, goal), Value::Object(members)) => solver.some(members, |solver, (key, inner)| {
                solver.every([(name, &Value::String(key.clone())), (goal, inner)], |solver, (goal, value)| {
                    solver.meets(goal, value)
                })
            }),
            (Term::SomeItem { from, onward, goal }, Value::Array(items)) => {
                solver.some(span(items, *from, *onward), |solver, item| solver.meets(goal, item))
            }
            _ => Some(false),
        })
    }

    /// Whether a `patternProperties` or `additionalProperties` applies to this name.
    pub fn covers(&mut self, node: SchemaNode<'a>, name: &str) -> Option<bool> {
        match &node.schema().assertion {
            Assertion::PatternProperty(pattern) => self.patterns.is_match(pattern, name),
            Assertion::Additional { names, .. } if names.contains(name) => Some(false),
            Assertion::Additional { patterns, .. } => {
                self.every(patterns, |solver, pattern| solver.patterns.is_match(pattern, name).map(|ok| !ok))
            }
            _ => Some(false),
        }
    }

    fn accepts(&mut self, node: SchemaNode<'a>, semantics: Semantics, value: &Value) -> Option<bool> {
        let assertion = &node.schema().assertion;
        if self.is_skipped(node, semantics) || !concerns(assertion).has(value) {
            return Some(true);
        }
        let within = |size: usize, limit: &usize, upper: &bool| if *upper { size <= *limit } else { size >= *limit };
        let inner = |solver: &mut Self, value: &Value| solver.accepts(node.part(0), semantics, value);
        self.deeper(None, |solver| match (assertion, value) {
            (Assertion::All, _) => solver.every(node.parts(), |solver, part| solver.accepts(part, semantics, value)),
            (Assertion::AnyOf, _) => solver.some(node.parts(), |solver, part| solver.accepts(part, semantics, value)),
            (Assertion::OneOf, _) => {
                match solver.how_many(node.parts(), |solver, part| solver.accepts(part, Wire, value))? {
                    0 if semantics == Contract => {
                        solver.some(node.parts(), |solver, part| solver.accepts(part, Contract, value))
                    }
                    matches => Some(matches == 1),
                }
            }
            (Assertion::Unevaluated { .. }, _) => inner(solver, value),
            (Assertion::Not, _) => solver.accepts(node.part(0), Wire, value).map(|ok| !ok),
            (Assertion::If, _) => {
                let branch = if solver.accepts(node.part(0), Wire, value)? { 1 } else { 2 };
                solver.accepts(node.part(branch), semantics, value)
            }
            (Assertion::Type(kinds), _) => Some(kinds.has(value)),
            (Assertion::Enum(values), _) => Some(values.contains(value)),
            (Assertion::Bound { limit, upper, exclusive }, Value::Number(number)) => {
                Some(if number == limit { !exclusive } else { (number < limit) == *upper })
            }
            (Assertion::MultipleOf(step), Value::Number(number)) => Some((number % step).is_zero()),
            (Assertion::Size { limit, upper, .. }, _) => Some(within(value.size(), limit, upper)),
            (Assertion::Pattern(pattern), Value::String(text)) => solver.patterns.is_match(pattern, text),
            (Assertion::Items { from, onward }, Value::Array(items)) => {
                solver.every(span(items, *from, *onward), inner)
            }
            (Assertion::Contains { limit, upper }, Value::Array(items)) => {
                let matches = solver.how_many(items, |solver, item| solver.accepts(node.part(0), Wire, item))?;
                Some(within(matches, limit, upper))
            }
            (Assertion::Unique, Value::Array(items)) => Some(BTreeSet::from_iter(items).len() == items.len()),
            (Assertion::Property(name), Value::Object(members)) => solver.every(members.get(name), inner),
            (Assertion::Required { name, .. }, Value::Object(members)) => Some(members.contains_key(name)),
            (Assertion::PatternProperty(_) | Assertion::Additional { .. }, Value::Object(members)) => {
                solver.every(members, |solver, (name, value)| match solver.covers(node, name) {
                    Some(false) => Some(true),
                    Some(true) => inner(solver, value),
                    None => inner(solver, value).filter(|ok| *ok),
                })
            }
            (Assertion::PropertyNames, Value::Object(members)) => {
                solver.every(members.keys(), |solver, name| inner(solver, &Value::String(name.clone())))
            }
            _ => None,
        })
    }
}

fn span(items: &[Value], from: usize, onward: bool) -> impl Iterator<Item = &Value> {
    items.iter().skip(from).take(if onward { usize::MAX } else { 1 })
}
