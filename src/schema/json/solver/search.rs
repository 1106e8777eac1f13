//! The search for a value of one type. It builds a candidate from the plain facts, and branches only on a choice
//! that the candidate violates.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Goal, Node, Outcome, Solver, Term, two_of};
use crate::model::{Kinds, Value};
use crate::schema::json::{Assertion, Note};

/// What is known on the current branch. Everything only grows, so leaving a branch is truncating.
pub struct Branch<'a> {
    pub kind: Kinds,
    pub facts: Vec<Term<'a>>,
    /// The only properties that the value may have, under the contract's assumptions.
    pub declared: Option<BTreeSet<&'a str>>,
    /// Each with whether it is already branched on.
    choices: Vec<(Rc<[Goal<'a>]>, bool)>,
    /// The assertions that fail and those that hold, each with whether under the contract's assumptions.
    seen: [IndexSet<(Node<'a>, bool), FxBuildHasher>; 2],
}

impl<'a> Branch<'a> {
    /// The facts that are assertions: each with whether it holds, and whether under the contract's assumptions.
    pub fn assertions(&self) -> impl Iterator<Item = (&'a Assertion, Node<'a>, bool, bool)> {
        self.facts.iter().filter_map(|fact| match fact {
            Term::Schema { node, holds, assumed } => Some((&node.schema().assertion, *node, *holds, *assumed)),
            _ => None,
        })
    }

    /// The least and the greatest size. `None` if no size fits.
    pub fn sizes(&self) -> Option<(usize, usize)> {
        let (mut least, mut most) = (0, usize::MAX);
        for (assertion, _, holds, _) in self.assertions() {
            if let Assertion::Size { limit, upper, .. } = assertion {
                match size_limit(*limit, *upper, holds)? {
                    (limit, true) => most = most.min(limit),
                    (limit, false) => least = least.max(limit),
                }
            }
        }
        (least <= most).then_some((least, most))
    }

    /// The sets that the value is, or is not, a member of.
    pub fn sets(&self, member: bool) -> impl Iterator<Item = &BTreeSet<Value>> {
        self.facts.iter().filter_map(move |fact| match fact {
            Term::Among(values, among) if *among == member => Some(&**values),
            Term::Schema { node, holds, .. } if *holds == member => match &node.assertion {
                Assertion::Enum(values) => Some(values),
                _ => None,
            },
            _ => None,
        })
    }
}

/// A limit that holds, or the opposite of one that fails, with whether it is an upper one.
pub fn size_limit(limit: usize, upper: bool, holds: bool) -> Option<(usize, bool)> {
    match (holds, upper) {
        (true, _) => Some((limit, upper)),
        (false, true) => Some((limit + 1, false)),
        (false, false) => Some((limit.checked_sub(1)?, true)),
    }
}

/// The types that an assertion says anything about. Values of other types pass it.
pub fn concerns(assertion: &Assertion) -> Kinds {
    match assertion {
        Assertion::Bound { .. } | Assertion::MultipleOf(_) => Kinds::NUMBER,
        Assertion::Size { of, .. } => *of,
        Assertion::Pattern(_) => Kinds::STRING,
        Assertion::Items { .. } | Assertion::Contains { .. } | Assertion::Unique => Kinds::ARRAY,
        Assertion::Property(_) | Assertion::Required { .. } | Assertion::PatternProperty(_) => Kinds::OBJECT,
        Assertion::Additional { .. } | Assertion::PropertyNames | Assertion::Opaque { closes: true, .. } => {
            Kinds::OBJECT
        }
        Assertion::Note(_) => Kinds::NONE,
        _ => Kinds::ALL,
    }
}

/// The only properties that a publisher sends, if it is no map.
pub fn declared_names<'a>(goal: &[Term<'a>]) -> Option<BTreeSet<&'a str>> {
    let mut names = BTreeSet::new();
    for term in goal {
        let Term::Schema { node, holds: true, assumed: true } = term else { continue };
        for node in node.in_place() {
            match &node.schema().assertion {
                Assertion::Property(name) | Assertion::Required { name, .. } => drop(names.insert(name.as_str())),
                Assertion::External(_) | Assertion::Opaque { closes: false, .. } => return None,
                _ if node.admits_more_properties() => return None,
                _ => {}
            }
        }
    }
    Some(names).filter(|names| !names.is_empty())
}

impl<'a> Solver<'a> {
    pub(super) fn search(&mut self, goal: &[Term<'a>], kind: Kinds) -> Outcome {
        let declared = (kind == Kinds::OBJECT).then(|| declared_names(goal)).flatten();
        self.enter(
            &mut Branch { kind, facts: Vec::new(), declared, choices: Vec::new(), seen: Default::default() },
            goal,
        )
    }

    fn enter(&mut self, branch: &mut Branch<'a>, goal: &[Term<'a>]) -> Outcome {
        let (facts, choices, seen) =
            (branch.facts.len(), branch.choices.len(), branch.seen.each_ref().map(IndexSet::len));
        let outcome = match self.assume(branch, goal) {
            true => self.deeper(Outcome::Unknown, |solver| solver.choose(branch)),
            false => Outcome::Empty,
        };
        branch.facts.truncate(facts);
        branch.choices.truncate(choices);
        branch.seen.iter_mut().zip(seen).for_each(|(nodes, length)| nodes.truncate(length));
        outcome
    }

    fn choose(&mut self, branch: &mut Branch<'a>) -> Outcome {
        let candidate = self.candidate(branch);
        let mut open = (0..branch.choices.len()).filter(|index| !branch.choices[*index].1);
        let violated = match &candidate {
            Outcome::Empty => None,
            Outcome::Unknown => open.min_by_key(|index| branch.choices[*index].0.len()),
            Outcome::Found(value) => {
                open.find(|index| self.meets(&[Term::Any(branch.choices[*index].0.clone())], value) != Some(true))
            }
        };
        let Some(index) = violated else { return candidate };
        branch.choices[index].1 = true;
        let options = Rc::clone(&branch.choices[index].0);
        let outcome = self.first_of(options.iter(), |solver, option| solver.enter(branch, option));
        branch.choices[index].1 = false;
        outcome
    }

    /// A value that meets the facts, whatever it makes of the open choices.
    fn candidate(&mut self, branch: &Branch<'a>) -> Outcome {
        self.spend(branch.facts.len());
        let listed: Option<Vec<Value>> = match branch.kind {
            Kinds::NULL => Some(vec![Value::Null]),
            Kinds::BOOLEAN => Some(vec![Value::Bool(true), Value::Bool(false)]),
            kind => branch
                .sets(true)
                .min_by_key(|set| set.len())
                .map(|set| set.iter().filter(|v| v.kind() == kind).cloned().collect()),
        };
        if let Some(values) = listed {
            return self.first_of(values, |solver, value| match solver.meets(&branch.facts, &value) {
                Some(true) => Outcome::Found(value),
                Some(false) => Outcome::Empty,
                None => Outcome::Unknown,
            });
        }
        let built = match (branch.kind, branch.sizes()) {
            (_, None) => Outcome::Empty,
            (Kinds::STRING, Some(sizes)) => self.string(branch, sizes),
            (kind @ (Kinds::ARRAY | Kinds::OBJECT), Some((least, most))) => {
                let build = if kind == Kinds::ARRAY { Self::array } else { Self::object };
                match build(self, branch, (least, most)) {
                    // A longer one is surely none of the excluded values.
                    Outcome::Found(value) if branch.sets(false).any(|set| set.contains(&value)) => {
                        let longest = branch.sets(false).flatten().map(Value::size).max().unwrap_or(0);
                        Some(build(self, branch, (longest + 1, most)))
                            .filter(|found| *found != Outcome::Empty)
                            .unwrap_or(Outcome::Unknown)
                    }
                    built => built,
                }
            }
            _ => self.number(branch),
        };
        match built {
            Outcome::Found(value) if self.meets(&branch.facts, &value) != Some(true) => Outcome::Unknown,
            built => built,
        }
    }

    /// Adds the goal to the branch. False if that is a plain contradiction. It stops when the budget is spent,
    /// and then nothing further is concluded.
    fn assume(&mut self, branch: &mut Branch<'a>, goal: &[Term<'a>]) -> bool {
        let mut waiting: Vec<Term<'a>> = goal.iter().rev().cloned().collect();
        while let Some(term) = waiting.pop().filter(|_| self.spend(1)) {
            let needs = match term {
                Term::Schema { node, holds, assumed } => match self.unfold(branch, node, holds, assumed) {
                    Some(terms) => {
                        waiting.extend(terms.into_iter().rev());
                        continue;
                    }
                    None => return false,
                },
                Term::Any(options) => {
                    match &options[..] {
                        [] => return false,
                        [only] => waiting.extend(only.iter().rev().cloned()),
                        _ => branch.choices.push((options, false)),
                    }
                    continue;
                }
                Term::Kinds(kinds) => kinds,
                Term::Among(..) => Kinds::ALL,
                Term::Matches(..) => Kinds::STRING,
                Term::Property(..) | Term::Absent(_) | Term::SomeProperty(..) => Kinds::OBJECT,
                Term::SomeItem { .. } => Kinds::ARRAY,
            };
            if !needs.meets(branch.kind) {
                return false;
            }
            branch.facts.push(term);
        }
        true
    }

    /// The simpler terms that an assertion amounts to; `None` for a contradiction.
    fn unfold(&mut self, branch: &mut Branch<'a>, node: Node<'a>, holds: bool, assumed: bool) -> Option<Goal<'a>> {
        let assertion = &node.schema().assertion;
        if self.is_skipped(node, assumed) || !concerns(assertion).meets(branch.kind) {
            // A format asserts nothing, but a witness reads better if it fits.
            branch.facts.extend(
                (holds && matches!(assertion, Assertion::Note(Note::Format(_)))).then(|| Term::holds(node, assumed)),
            );
            return holds.then(Vec::new);
        }
        if !branch.seen[usize::from(holds)].insert((node, assumed)) {
            return Some(Vec::new());
        }
        let opposite = &branch.seen[usize::from(!holds)];
        self.spend(opposite.len() / 32);
        let mut opposed = opposite.iter().filter(|other| other.1 == assumed || if holds { other.1 } else { assumed });
        if opposed.any(|other| self.same(node, other.0)) {
            return None;
        }
        let like = |part| Term::Schema { node: part, holds, assumed };
        let inner = || vec![like(node.part(0))];
        Some(match (assertion, holds) {
            (Assertion::All, true) | (Assertion::AnyOf, false) => node.parts().map(like).collect(),
            (Assertion::All, false) | (Assertion::AnyOf, true) => {
                vec![Term::any(node.parts().map(|part| vec![like(part)]))]
            }
            (Assertion::OneOf, _) if !self.spend(node.parts.len().pow(2) / 8) => Vec::new(),
            (Assertion::OneOf, true) => {
                let alone = |part| {
                    [like(part)]
                        .into_iter()
                        .chain(node.parts().filter(move |other| *other != part).map(|other| Term::fails(other, false)))
                };
                vec![Term::any(node.parts().map(|part| alone(part).collect()))]
            }
            (Assertion::OneOf, false) => vec![Term::any([node.parts().map(like).collect(), vec![two_of(node)]])],
            (Assertion::Not, _) => vec![Term::Schema { node: node.part(0), holds: !holds, assumed: false }],
            (Assertion::If, _) => {
                let condition = node.part(0);
                vec![Term::any([
                    vec![Term::fails(condition, false), like(node.part(2))],
                    vec![Term::holds(condition, false), like(node.part(1))],
                ])]
            }
            (Assertion::Type(kinds), _) => (kinds.meets(branch.kind) == holds).then(Vec::new)?,
            (Assertion::Required { name, .. }, true) => vec![Term::Property(name.as_str().into(), Vec::new())],
            (Assertion::Required { name, .. }, false) => vec![Term::Absent(name)],
            (Assertion::Pattern(pattern), _) => vec![Term::Matches(pattern, holds)],
            (Assertion::Property(name), false) => vec![Term::Property(name.as_str().into(), inner())],
            (Assertion::PatternProperty(_) | Assertion::Additional { .. }, false) => {
                vec![Term::SomeProperty(node.covered_names(), inner())]
            }
            (Assertion::PropertyNames, false) => vec![Term::SomeProperty(inner(), Vec::new())],
            (Assertion::Items { from, onward }, false) => {
                vec![Term::SomeItem { from: *from, onward: *onward, goal: inner() }]
            }
            _ => {
                branch.facts.push(like(node));
                Vec::new()
            }
        })
    }
}
