//! The properties of an object that have no name of their own: `patternProperties` and `additionalProperties`.

use std::collections::{BTreeMap, BTreeSet};

use super::objects::Object;
use super::view::View;
use super::{Both, Comparer, Edge, Proof, Verdict};
use crate::model::{Change, ChangeKind, Side};
use crate::schema::json::Assertion;
use crate::schema::json::solver::{Goal, Node, Outcome, Term};
use crate::schema::walk::PairStep;

impl<'a> Comparer<'a> {
    /// The old and the new spelling of a key of `patternProperties` that matches the same names as before.
    fn respelled_pattern(&mut self, objects: [&Object<'a>; 2]) -> Option<(&'a str, &'a str)> {
        let [old, new] = objects.map(|object| {
            let assertions = object.open.iter().map(|atom| &atom.schema().assertion);
            BTreeSet::from_iter(assertions.filter_map(|found| {
                if let Assertion::PatternProperty(key) = found { Some(key.as_str()) } else { None }
            }))
        });
        let (was, now) = (*old.difference(&new).next()?, *new.difference(&old).next()?);
        let mut within =
            |a, b| self.solver.find(vec![Term::Matches(a, true), Term::Matches(b, false)]) == Outcome::Empty;
        (within(was, now) && within(now, was)).then_some((was, now))
    }

    /// The properties that neither side names.
    pub(super) fn maps(
        &mut self,
        both: &Both<'a>,
        [old, new]: [&Object<'a>; 2],
        names: &BTreeSet<&'a str>,
        step: &mut PairStep<Self>,
    ) {
        let mut groups = BTreeMap::<_, [Vec<Node<'a>>; 2]>::new();
        let respelled = self.respelled_pattern([old, new]);
        let spelling =
            |pattern: &'a String| respelled.filter(|(_, now)| now == pattern).map_or(pattern.as_str(), |(was, _)| was);
        for (position, object) in [old, new].into_iter().enumerate() {
            for atom in &object.open {
                let key = match &atom.schema().assertion {
                    Assertion::Additional { patterns, .. } => {
                        (true, patterns.iter().map(spelling).collect::<BTreeSet<_>>())
                    }
                    Assertion::PatternProperty(pattern) => (false, [spelling(pattern)].into()),
                    _ => continue,
                };
                groups.entry(key).or_default()[position].push(*atom);
            }
        }
        let unnamed =
            |atom: Node<'a>| -> Goal<'a> { atom.covered_names().into_iter().chain([Term::none_of(names)]).collect() };
        for [before, after] in groups.into_values() {
            let closes = |atoms: &[Node<'a>]| atoms.iter().any(|atom| atom.closes());
            let Some(&atom) = after.first().or(before.first()) else { continue };
            if closes(&before) && closes(&after) {
                continue;
            }
            if [&before, &after].iter().all(|atoms| !atoms.is_empty() && !closes(atoms)) {
                let values = |view: &View<'a>, atoms: &[Node<'a>]| {
                    view.place.inner(atoms.iter().map(|atom| atom.part(0)).collect())
                };
                step.descend(
                    "*",
                    Edge::Named(unnamed(atom)),
                    both.pair(values(&both.old, &before), values(&both.new, &after)),
                );
                continue;
            }
            let proof = Proof::each(|side| {
                let reader = side.writer_and_reader(&before, &after).1;
                let entry = |atom: &Node<'a>| {
                    vec![Term::SomeProperty(unnamed(*atom), vec![Term::fails(atom.part(0), self.assumed)])]
                };
                Some(vec![Term::any(reader.iter().map(entry))])
            });
            let verb = if before.is_empty() {
                "gained"
            } else if after.is_empty() {
                "lost"
            } else {
                "changed its"
            };
            let at = if after.is_empty() { new.at } else { &atom.at };
            let change = Change::new(ChangeKind::ConstraintChanged, at, format!("{verb} `{}`", atom.keyword));
            let Verdict { broken, unknown } = self.constraint(both, change, proof, step);
            if self.assumed && atom.admits_more_properties() {
                if !new.is_map() && !(broken | unknown).has(Side::Consumers) {
                    step.found(
                        Change::new(ChangeKind::FieldRemoved, at, "was removed: the object is no map any more")
                            .of("*")
                            .was(&atom.at),
                    );
                } else if before.is_empty() && (broken | unknown).is_empty() {
                    step.found(
                        Change::new(ChangeKind::FieldAdded, at, "was added: the object takes further properties")
                            .of("*"),
                    );
                }
            }
        }
    }
}
