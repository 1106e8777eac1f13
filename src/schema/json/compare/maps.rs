//! The properties of an object that have no name of their own: `patternProperties` and `additionalProperties`.

use std::collections::{BTreeMap, BTreeSet};

use super::objects::Properties;
use super::pair::{Edge, OldAndNew, ViewPair};
use super::view::View;
use super::{JsonComparer, Proof, Verdict};
use crate::model::{Change, ChangeKind, Location, Side};
use crate::schema::Semantics::Wire;
use crate::schema::json::Assertion;
use crate::schema::json::solver::{Goal, SchemaNode, Solution, Term};
use crate::schema::walk::PairStep;

/// Which names a keyword applies to.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum CoveredNames<'a> {
    Matching(&'a str),
    AllBut(BTreeSet<&'a str>),
}

impl<'a> CoveredNames<'a> {
    /// A `respelled` pattern goes by its old spelling.
    fn of(atom: SchemaNode<'a>, respelled: Option<(&'a str, &'a str)>) -> Self {
        let spelling = |pattern: &'a String| match respelled {
            Some((was, now)) if now == pattern => was,
            _ => pattern.as_str(),
        };
        match &atom.schema().assertion {
            Assertion::PatternProperty(pattern) => Self::Matching(spelling(pattern)),
            Assertion::Additional { patterns, .. } => Self::AllBut(patterns.iter().map(spelling).collect()),
            _ => Self::AllBut(BTreeSet::new()),
        }
    }
}

impl<'a> JsonComparer<'a> {
    /// The old and the new spelling of a key of `patternProperties` that matches the same names as before.
    fn respelled_pattern(&mut self, objects: [&Properties<'a>; 2]) -> Option<(&'a str, &'a str)> {
        let [old, new] = objects.map(|object| {
            let assertions = object.open.iter().map(|atom| &atom.schema().assertion);
            BTreeSet::from_iter(assertions.filter_map(|found| {
                if let Assertion::PatternProperty(key) = found { Some(key.as_str()) } else { None }
            }))
        });
        let (was, now) = (*old.difference(&new).next()?, *new.difference(&old).next()?);
        let mut within = |a, b| self.solver.find(vec![Term::matching(a), Term::not_matching(b)]) == Solution::Empty;
        (within(was, now) && within(now, was)).then_some((was, now))
    }

    /// Closing an object is nothing to a publisher that sends declared fields only, but a map or an object without
    /// fields is there to carry others.
    pub(super) fn closing(&mut self, both: &ViewPair<'a>, [old, new]: [&Properties<'a>; 2], step: &mut PairStep<Self>) {
        if old.closed && !new.closed && old.has_no_fields() && new.has_no_fields() && !new.is_map() {
            return step.found(opened(new.at));
        }
        let Some(closer) = both.new.atoms.iter().find(|atom| atom.closes()) else { return };
        if old.closed || !(old.is_map() || old.has_no_fields() && both.old.is_known()) {
            return;
        }
        let detail = format!("was free to hold any property, and is now closed by `{}`", closer.keyword);
        let change = Change::new(ChangeKind::ConstraintTightened, &closer.at, detail).was(old.at);
        let proof = Proof::each(|side| (side == Side::Replay).then(|| vec![Term::fails(*closer, Wire)]));
        self.constraint(both, change, proof, step);
    }

    /// The properties that neither side names.
    pub(super) fn maps(
        &mut self,
        both: &ViewPair<'a>,
        [old, new]: [&Properties<'a>; 2],
        names: &BTreeSet<&'a str>,
        step: &mut PairStep<Self>,
    ) {
        let respelled = self.respelled_pattern([old, new]);
        let mut groups = BTreeMap::<CoveredNames<'a>, OldAndNew<Vec<SchemaNode<'a>>>>::new();
        for &atom in &old.open {
            groups.entry(CoveredNames::of(atom, respelled)).or_default().old.push(atom);
        }
        for &atom in &new.open {
            groups.entry(CoveredNames::of(atom, respelled)).or_default().new.push(atom);
        }
        let unnamed = |atom: SchemaNode<'a>| -> Goal<'a> {
            atom.covered_names().into_iter().chain([Term::none_of(names)]).collect()
        };
        for OldAndNew { old: before, new: after } in groups.into_values() {
            let closes = |atoms: &[SchemaNode<'a>]| atoms.iter().any(|atom| atom.closes());
            let Some(&atom) = after.first().or(before.first()) else { continue };
            if closes(&before) && closes(&after) {
                continue;
            }
            if [&before, &after].iter().all(|atoms| !atoms.is_empty() && !closes(atoms)) {
                let values = |view: &View<'a>, atoms: &[SchemaNode<'a>]| {
                    view.place.inner(atoms.iter().map(|atom| atom.part(0)).collect())
                };
                let pair = both.pair(values(&both.old, &before), values(&both.new, &after));
                step.descend("*", Edge::Named(unnamed(atom)), pair);
                continue;
            }
            let sends_none = self.assumes_contract() && new.closed && !new.is_map();
            let proof = Proof::each(|side| {
                if sends_none && side == Side::Consumers {
                    return None;
                }
                let reader = side.reader(&before, &after);
                let entry = |atom: &SchemaNode<'a>| {
                    vec![Term::SomeProperty(unnamed(*atom), vec![Term::fails(atom.part(0), self.semantics)])]
                };
                Some(vec![Term::any(reader.iter().map(entry))])
            });
            let (verb, at) = match (before.is_empty(), after.is_empty()) {
                (true, _) => ("gained", &atom.at),
                (_, true) => ("lost", new.at),
                _ => ("changed its", &atom.at),
            };
            let change = Change::new(ChangeKind::ConstraintChanged, at, format!("{verb} `{}`", atom.keyword));
            let Verdict { broken, unknown } = self.constraint(both, change, proof, step);
            if self.assumes_contract() && atom.admits_more_properties() {
                if !new.is_map() && !(broken | unknown).has(Side::Consumers) {
                    let detail = "was removed: the object is no map any more";
                    step.found(Change::new(ChangeKind::FieldRemoved, at, detail).of("*").was(&atom.at));
                } else if before.is_empty() && (broken | unknown).is_empty() {
                    step.found(opened(at));
                }
            }
        }
    }
}

fn opened(at: &Location) -> Change {
    Change::new(ChangeKind::FieldAdded, at, "was added: the object takes further properties").of("*")
}
