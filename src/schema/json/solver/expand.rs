//! Breaks a goal down into plain facts and open choices.

use super::branch::{Alternatives, Branch};
use super::term::Claim;
use super::{Goal, SchemaNode, Solver, Term, two_of};
use crate::model::Kinds;
use crate::schema::Semantics::Wire;
use crate::schema::json::{Assertion, Note};

/// What a term amounts to.
enum Expansion<'a> {
    /// It contradicts the branch.
    Impossible,
    /// It says nothing new.
    Nothing,
    /// It cannot be taken apart.
    Fact(Term<'a>),
    /// All of these simpler terms.
    Terms(Goal<'a>),
}

/// The types that an assertion says anything about. Values of other types pass it.
pub fn concerns(assertion: &Assertion) -> Kinds {
    match assertion {
        Assertion::Bound { .. } | Assertion::MultipleOf(_) => Kinds::NUMBER,
        Assertion::Size { of, .. } | Assertion::Unevaluated { of, .. } => *of,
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

impl<'a> Solver<'a> {
    /// Adds the goal to the branch. False if that is a plain contradiction. It stops when the budget is spent,
    /// and then nothing further is concluded.
    pub(super) fn assume(&mut self, branch: &mut Branch<'a>, goal: &[Term<'a>]) -> bool {
        let mut waiting: Vec<Term<'a>> = goal.iter().rev().cloned().collect();
        while let Some(term) = waiting.pop() {
            if !self.spend(1) {
                break;
            }
            match self.expand(branch, term) {
                Expansion::Impossible => return false,
                Expansion::Nothing => {}
                Expansion::Fact(fact) => branch.facts.push(fact),
                Expansion::Terms(terms) => waiting.extend(terms.into_iter().rev()),
            }
        }
        true
    }

    fn expand(&mut self, branch: &mut Branch<'a>, term: Term<'a>) -> Expansion<'a> {
        let needed = match term {
            Term::Schema(claim) => return self.expand_claim(branch, claim),
            Term::Any(options) => {
                return match &options[..] {
                    [] => Expansion::Impossible,
                    [only] => Expansion::Terms(only.clone()),
                    _ => {
                        branch.choices.push(Alternatives { options, made: false });
                        Expansion::Nothing
                    }
                };
            }
            Term::Kinds(kinds) => kinds,
            Term::Among(_) | Term::NotAmong(_) => Kinds::ALL,
            Term::Pattern { .. } => Kinds::STRING,
            Term::Property(..) | Term::Absent(_) | Term::SomeProperty(..) => Kinds::OBJECT,
            Term::SomeItem { .. } => Kinds::ARRAY,
        };
        if needed.meets(branch.kind) { Expansion::Fact(term) } else { Expansion::Impossible }
    }

    fn expand_claim(&mut self, branch: &mut Branch<'a>, claim: Claim<'a>) -> Expansion<'a> {
        let assertion = claim.assertion();
        let always_holds = self.is_skipped(claim.node, claim.semantics) || !concerns(assertion).meets(branch.kind);
        if always_holds {
            return match assertion {
                _ if !claim.holds => Expansion::Impossible,
                // A format asserts nothing, but a witness must fit it.
                Assertion::Note(Note::Format(_)) => Expansion::Fact(Term::Schema(claim)),
                _ => Expansion::Nothing,
            };
        }
        if !branch.note(claim) {
            return Expansion::Nothing;
        }
        if self.contradicts(branch, claim) {
            return Expansion::Impossible;
        }
        match assertion {
            Assertion::Type(kinds) if kinds.meets(branch.kind) == claim.holds => Expansion::Nothing,
            Assertion::Type(_) => Expansion::Impossible,
            Assertion::OneOf if !self.spend(claim.node.parts.len().pow(2) / 8) => Expansion::Nothing,
            _ => simpler_terms(claim).map_or(Expansion::Fact(Term::Schema(claim)), Expansion::Terms),
        }
    }

    /// Whether the branch has the opposite claim about an assertion that is written alike.
    fn contradicts(&mut self, branch: &Branch<'a>, claim: Claim<'a>) -> bool {
        let mut opposite = branch.opposite_to(claim);
        self.spend(opposite.len() / 32);
        opposite.any(|other| claim.excludes(other) && self.same(claim.node, other.node))
    }
}

/// `None` if the claim is left to the builder of values.
fn simpler_terms(claim: Claim<'_>) -> Option<Goal<'_>> {
    let Claim { node, holds, .. } = claim;
    let each_part = || node.parts().map(|part| claim.about(part));
    let inner = || vec![claim.about(node.part(0))];
    let term = match (claim.assertion(), holds) {
        (Assertion::All, true) | (Assertion::AnyOf, false) => return Some(each_part().collect()),
        (Assertion::All, false) | (Assertion::AnyOf, true) => Term::any(each_part().map(|term| vec![term])),
        (Assertion::OneOf, true) => Term::any(node.parts().map(|variant| only_variant(claim, variant))),
        (Assertion::OneOf, false) => Term::any([each_part().collect(), vec![two_of(node)]]),
        (Assertion::Unevaluated { .. }, _) => return Some(inner()),
        (Assertion::Not, true) => Term::fails(node.part(0), Wire),
        (Assertion::Not, false) => Term::holds(node.part(0), Wire),
        (Assertion::If, _) => {
            let (condition, then, otherwise) = (node.part(0), node.part(1), node.part(2));
            Term::any([
                vec![Term::fails(condition, Wire), claim.about(otherwise)],
                vec![Term::holds(condition, Wire), claim.about(then)],
            ])
        }
        (Assertion::Required { name, .. }, true) => Term::Property(name.as_str().into(), Vec::new()),
        (Assertion::Required { name, .. }, false) => Term::Absent(name),
        (Assertion::Pattern(pattern), _) => Term::Pattern { pattern, matches: holds },
        (Assertion::Property(name), false) => Term::Property(name.as_str().into(), inner()),
        (Assertion::PatternProperty(_) | Assertion::Additional { .. }, false) => {
            Term::SomeProperty(node.covered_names(), inner())
        }
        (Assertion::PropertyNames, false) => Term::SomeProperty(inner(), Vec::new()),
        (Assertion::Items { from, onward }, false) => Term::SomeItem { from: *from, onward: *onward, goal: inner() },
        _ => return None,
    };
    Some(vec![term])
}

/// This variant of a `oneOf` holds, and no other does.
fn only_variant<'a>(one_of: Claim<'a>, variant: SchemaNode<'a>) -> Goal<'a> {
    let others = one_of.node.parts().filter(|other| *other != variant);
    [one_of.about(variant)].into_iter().chain(others.map(|other| Term::fails(other, Wire))).collect()
}
