//! Bounds, lengths, patterns, conditions and every other assertion on the value itself.

use indexmap::IndexMap;

use super::pair::{Edge, OldAndNew, ViewPair};
use super::{JsonComparer, Proof};
use crate::model::{Change, ChangeKind, Kinds, Side, Value};
use crate::schema::json::Assertion;
use crate::schema::json::solver::{SchemaNode, Term};
use crate::schema::walk::PairStep;
use crate::words::{shorten, some_of};

/// Assertions that say the same kind of thing are reported together.
#[derive(PartialEq, Eq, Hash)]
enum Family {
    Bound { upper: bool },
    Size { of: Kinds, upper: bool },
    Contains { upper: bool },
    Keyword(&'static str),
}

/// `None` for the assertions that are compared elsewhere.
fn family(atom: SchemaNode<'_>) -> Option<Family> {
    Some(match &atom.assertion {
        Assertion::Type(_) | Assertion::Note(_) | Assertion::External(_) | Assertion::Items { .. } => return None,
        Assertion::Property(_) | Assertion::Required { .. } | Assertion::Unread => return None,
        Assertion::PatternProperty(_) | Assertion::Additional { .. } => return None,
        Assertion::Bound { upper, .. } => Family::Bound { upper: *upper },
        Assertion::Size { of, upper, .. } => Family::Size { of: *of, upper: *upper },
        Assertion::Contains { upper, .. } => Family::Contains { upper: *upper },
        Assertion::Enum(_) => Family::Keyword("enum"),
        Assertion::AnyOf | Assertion::OneOf => Family::Keyword("union"),
        _ => Family::Keyword(atom.keyword),
    })
}

fn setting(atom: SchemaNode<'_>) -> Option<String> {
    Some(match &atom.assertion {
        Assertion::Bound { limit, exclusive, .. } => {
            format!("{}{}", limit.to_plain_string(), if *exclusive { " (exclusive)" } else { "" })
        }
        Assertion::Size { limit, .. } => limit.to_string(),
        Assertion::MultipleOf(step) => step.to_plain_string(),
        Assertion::Pattern(pattern) => format!("`{}`", shorten(pattern, 80)),
        Assertion::Enum(values) => shorten(&some_of(values.iter().map(Value::plain), 8), 120),
        _ => return None,
    })
}

fn describe(old: Option<SchemaNode<'_>>, new: Option<SchemaNode<'_>>) -> String {
    let keyword = new.or(old).map_or("", |atom| atom.keyword);
    match (old.map(setting), new.map(setting)) {
        (Some(Some(before)), Some(Some(after))) => format!("changed its `{keyword}` from {before} to {after}"),
        (Some(_), Some(_)) => format!("changed its `{keyword}`"),
        (None, Some(Some(after))) => format!("gained `{keyword}` {after}"),
        (Some(Some(before)), None) => format!("lost `{keyword}` {before}"),
        (None, _) => format!("gained `{keyword}`"),
        (_, None) => format!("lost `{keyword}`"),
    }
}

/// Whether one limit plainly lies within another, whatever else is said of the value.
fn implies(writer: SchemaNode<'_>, reader: SchemaNode<'_>) -> bool {
    match (&writer.assertion, &reader.assertion) {
        (Assertion::Size { limit: own, .. }, Assertion::Size { limit, upper, .. }) => {
            own == limit || (own < limit) == *upper
        }
        (Assertion::Bound { limit: own, exclusive: strict, .. }, Assertion::Bound { limit, upper, exclusive }) => {
            if own == limit { *strict || !exclusive } else { (own < limit) == *upper }
        }
        _ => false,
    }
}

impl<'a> JsonComparer<'a> {
    pub(super) fn keywords(&mut self, both: &ViewPair<'a>, step: &mut PairStep<Self>) {
        let own =
            |atoms: &[SchemaNode<'a>]| atoms.iter().copied().filter(|atom| family(*atom).is_some()).collect::<Vec<_>>();
        let (old, new) = (own(&both.old.atoms), own(&both.new.atoms));
        let mut before: Vec<_> = old.iter().copied().filter(|atom| !self.has_twin(*atom, &new)).collect();
        let mut after: Vec<_> = new.iter().copied().filter(|atom| !self.has_twin(*atom, &old)).collect();
        // Such a pattern may have implied the limit that takes its place.
        let unreadable_pattern_changed = before
            .iter()
            .chain(&after)
            .any(|atom| matches!(&atom.assertion, Assertion::Pattern(pattern) if !self.solver.can_read(pattern)));
        self.conditions(both, &mut before, &mut after, step);
        let mut families = IndexMap::<_, OldAndNew<Vec<SchemaNode<'a>>>>::new();
        for atom in before {
            families.entry(family(atom)).or_default().old.push(atom);
        }
        for atom in after {
            families.entry(family(atom)).or_default().new.push(atom);
        }
        for OldAndNew { old: before, new: after } in families.into_values() {
            let goal = |side: Side| {
                let (writer, reader) = side.writer_and_reader(&before, &after);
                let open = reader.iter().filter(|atom| !writer.iter().any(|own| implies(*own, **atom)));
                let failures: Vec<_> = open.map(|atom| vec![Term::fails(*atom, self.semantics)]).collect();
                (!failures.is_empty()).then(|| vec![Term::Kinds(both.common_kinds()), Term::any(failures)])
            };
            let (proof, was, now) = (Proof::each(goal), before.first().copied(), after.first().copied());
            let at = |atom: Option<SchemaNode<'a>>| atom.map(|atom| &atom.schema().at);
            let change =
                Change::new(ChangeKind::ConstraintChanged, at(now).unwrap_or(both.new.at()), describe(was, now));
            let change = change.was(at(was).unwrap_or(both.old.at()));
            let is_limit =
                |atom: SchemaNode<'a>| matches!(atom.assertion, Assertion::Bound { .. } | Assertion::Size { .. });
            if was.or(now).is_some_and(is_limit) && !unreadable_pattern_changed {
                // A limit that moved is a break even where no example can be built.
                let verdict = self.judge(both, &proof);
                let breaks = verdict.broken | verdict.unknown;
                if !breaks.is_empty() {
                    step.proved(Change { kind: ChangeKind::of_constraint(breaks), ..change }.breaking(breaks), proof);
                }
            } else {
                self.constraint(both, change, proof, step);
            }
        }
    }

    /// Where a condition is the same, its branches are compared like any other schema.
    fn conditions(
        &mut self,
        both: &ViewPair<'a>,
        before: &mut Vec<SchemaNode<'a>>,
        after: &mut Vec<SchemaNode<'a>>,
        step: &mut PairStep<Self>,
    ) {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        let is_if = |atom: &SchemaNode<'a>| atom.keyword != "dependentRequired" && atom.assertion == Assertion::If;
        before.retain(|was| {
            let alike = |now: &SchemaNode<'a>| {
                is_if(was) && is_if(now) && self.spend(1) && self.solver.same(was.part(0), now.part(0))
            };
            let Some(index) = after.iter().position(alike) else { return true };
            old.push(*was);
            new.push(after.remove(index));
            false
        });
        for (was, now) in old.iter().zip(&new) {
            for branch in [1, 2].into_iter().filter(|branch| !self.solver.same(was.part(*branch), now.part(*branch))) {
                let pair = both
                    .pair(both.old.place.branch(&old, was.part(branch)), both.new.place.branch(&new, now.part(branch)));
                step.descend("", Edge::Variant, pair);
            }
        }
    }
}
