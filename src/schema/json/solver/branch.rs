//! What the search has taken for granted on its way to the current branch.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::term::{Claim, CountLimit};
use super::{Goal, Term};
use crate::model::{Kinds, Value};
use crate::schema::Semantics;
use crate::schema::json::{Assertion, Note};

/// Everything only grows, so leaving a branch is truncating.
pub struct Branch<'a> {
    /// The one type that the value has.
    pub kind: Kinds,
    /// The terms that cannot be taken apart any further.
    pub facts: Vec<Term<'a>>,
    /// The only properties that the value may have, under the contract's assumptions.
    pub declared: Option<BTreeSet<&'a str>>,
    pub choices: Vec<Alternatives<'a>>,
    holding: ClaimSet<'a>,
    failing: ClaimSet<'a>,
}

type ClaimSet<'a> = IndexSet<Claim<'a>, FxBuildHasher>;

/// Goals of which the value must meet one.
pub struct Alternatives<'a> {
    pub options: Rc<[Goal<'a>]>,
    /// Whether the branch already follows one of them.
    pub made: bool,
}

/// How far a branch had grown.
pub struct Checkpoint {
    facts: usize,
    choices: usize,
    holding: usize,
    failing: usize,
}

/// The lengths that a string, array or object may have.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub least: usize,
    pub most: usize,
}

impl<'a> Branch<'a> {
    pub fn new(kind: Kinds, goal: &[Term<'a>]) -> Self {
        let declared = if kind == Kinds::OBJECT { declared_names(goal) } else { None };
        let (facts, choices, holding, failing) = Default::default();
        Self { kind, facts, declared, choices, holding, failing }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            facts: self.facts.len(),
            choices: self.choices.len(),
            holding: self.holding.len(),
            failing: self.failing.len(),
        }
    }

    pub fn go_back_to(&mut self, checkpoint: &Checkpoint) {
        self.facts.truncate(checkpoint.facts);
        self.choices.truncate(checkpoint.choices);
        self.holding.truncate(checkpoint.holding);
        self.failing.truncate(checkpoint.failing);
    }

    /// Whether the claim is new to the branch.
    pub fn note(&mut self, claim: Claim<'a>) -> bool {
        if claim.holds { self.holding.insert(claim) } else { self.failing.insert(claim) }
    }

    /// The noted claims that fail if this one holds, and the reverse.
    pub fn opposite_to(&self, claim: Claim<'a>) -> impl ExactSizeIterator<Item = Claim<'a>> {
        if claim.holds { &self.failing } else { &self.holding }.iter().copied()
    }

    /// The facts that are about assertions.
    pub fn claims(&self) -> impl Iterator<Item = Claim<'a>> {
        self.facts.iter().filter_map(|fact| match fact {
            Term::Schema(claim) => Some(*claim),
            _ => None,
        })
    }

    /// The formats that a string should have.
    pub fn formats(&self) -> impl Iterator<Item = &'a str> {
        self.claims().filter_map(|claim| match claim.assertion() {
            Assertion::Note(Note::Format(format)) => Some(format.as_str()),
            _ => None,
        })
    }

    /// `None` if no size fits.
    pub fn sizes(&self) -> Option<Sizes> {
        let (mut least, mut most) = (0, usize::MAX);
        for claim in self.claims().filter(|claim| matches!(claim.assertion(), Assertion::Size { .. })) {
            match claim.count_limit()? {
                CountLimit::AtLeast(limit) => least = least.max(limit),
                CountLimit::AtMost(limit) => most = most.min(limit),
            }
        }
        (least <= most).then_some(Sizes { least, most })
    }

    /// The sets that the value is a member of.
    pub fn allowed_sets(&self) -> impl Iterator<Item = &BTreeSet<Value>> {
        self.facts.iter().filter_map(|fact| match fact {
            Term::Among(values) => Some(&**values),
            Term::Schema(claim) if claim.holds => claim.assertion().values(),
            _ => None,
        })
    }

    /// The sets that the value is no member of.
    pub fn excluded_sets(&self) -> impl Iterator<Item = &BTreeSet<Value>> {
        self.facts.iter().filter_map(|fact| match fact {
            Term::NotAmong(values) => Some(&**values),
            Term::Schema(claim) if !claim.holds => claim.assertion().values(),
            _ => None,
        })
    }
}

/// The only properties that a publisher sends, if it is no map.
pub fn declared_names<'a>(goal: &[Term<'a>]) -> Option<BTreeSet<&'a str>> {
    let mut names = BTreeSet::new();
    for term in goal {
        let Term::Schema(Claim { node, holds: true, semantics: Semantics::Contract }) = term else { continue };
        for node in node.in_place() {
            match &node.schema().assertion {
                Assertion::Property(name) | Assertion::Required { name, .. } => {
                    names.insert(name.as_str());
                }
                Assertion::External(_) | Assertion::Opaque { closes: false, .. } => return None,
                Assertion::Unevaluated { of: Kinds::OBJECT, closes: false } => return None,
                _ if node.admits_more_properties() => return None,
                _ => {}
            }
        }
    }
    if names.is_empty() { None } else { Some(names) }
}
