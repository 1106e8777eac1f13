//! From a change somewhere in a schema to a whole event that shows it. A change that no event can show is none.

use super::view::{Place, View};
use super::{Comparer, Edge, Pair, Proof};
use crate::model::{Change, ChangeKind, MAX_DEPTH, Side, Sides, Value, Witness};
use crate::schema::json::solver::{Goal, Node, Outcome, Solver, Term};
use crate::schema::json::{Assertion, SchemaId, Schemas};
use crate::schema::walk::{Reached, Walk};
use crate::words::shorten;

/// A heavier event is no help to a reader.
const HEAVIEST_WITNESS: usize = 20_000;
/// Once so many changes break one side of an event, further ones are taken at their word and get no witness.
const MOST_CONFIRMED: usize = 50;

/// Whether a change of this kind is worth a minor version even if it breaks nobody.
pub fn stands_without_a_break(kind: ChangeKind) -> bool {
    matches!(kind, ChangeKind::FieldAdded | ChangeKind::FieldRemoved | ChangeKind::RequiredFieldAdded)
}

pub fn compare(walk: &mut Walk<Comparer<'_>>, old: SchemaId, new: SchemaId) -> Vec<Change> {
    let [old, new] =
        [(walk.comparer.old, old), (walk.comparer.new, new)].map(|(schemas, id)| Place::root(Node { schemas, id }));
    let root = Pair { old, new, sides: Sides::BOTH };
    walk.comparer.start_event();
    let reached = walk.changes(root.clone());
    let mut confirmed = [0; 2];
    let mut changes: Vec<Change> =
        reached.into_iter().filter_map(|reached| walk.comparer.confirm(&root, reached, &mut confirmed)).collect();
    if !walk.comparer.assumed {
        walk.comparer.check_whole(&root, &mut changes);
    }
    changes
}

impl<'a> Comparer<'a> {
    fn confirm(&mut self, root: &Pair<'a>, reached: Reached<Self>, confirmed: &mut [usize; 2]) -> Option<Change> {
        let Reached { mut change, proof: Proof { goals, firm }, pair, trail } = reached;
        let claimed = change.breaks;
        let mut breaks = Sides::NONE;
        for side in (claimed & pair.sides).each() {
            let outcome = match (&goals[side as usize], &trail) {
                _ if confirmed[side as usize] >= MOST_CONFIRMED => Outcome::Unknown,
                (Some(goal), Some(trail)) => match self.solver.find(self.embed(side, &pair, trail, Some(goal))) {
                    // If the assumptions leave the writer no event at all, they prove nothing.
                    Outcome::Empty if self.assumed && !firm && self.is_unwritable(side, root) => Outcome::Unknown,
                    Outcome::Empty if self.assumed => self.despite_other_variants(side, &pair, trail, goal),
                    outcome => outcome,
                },
                _ => Outcome::Unknown,
            };
            if firm || outcome != Outcome::Empty {
                breaks = breaks | side.into();
                confirmed[side as usize] += 1;
            }
            if let Outcome::Found(event) = outcome {
                change.witnesses.extend(self.checked(root, side, event));
            }
        }
        let stands = pair.sides == Sides::BOTH && (claimed.is_empty() || stands_without_a_break(change.kind));
        if change.kind == ChangeKind::of_constraint(claimed) && !breaks.is_empty() {
            change.kind = ChangeKind::of_constraint(breaks);
        }
        (stands || !breaks.is_empty()).then(|| change.breaking(breaks))
    }

    /// Another open variant lets any field through. That is no help to the code that reads a field which only this
    /// variant declares.
    fn despite_other_variants(
        &mut self,
        side: Side,
        pair: &Pair<'a>,
        trail: &[(Pair<'a>, Edge<'a>)],
        goal: &Goal<'a>,
    ) -> Outcome {
        let mut field = goal.iter().find_map(|term| if let Term::Absent(name) = term { Some(*name) } else { None });
        let (mut inner, mut kept) = (pair, Vec::new());
        for (outer, edge) in trail {
            let [whole, variant] = [outer, inner].map(|pair| side.writer_and_reader(&pair.old, &pair.new).1);
            let declarations = |node: Node<'a>| {
                node.in_place()
                    .filter(|own| matches!(&own.assertion, Assertion::Property(name) if Some(name.as_str()) == field))
                    .count()
            };
            let alone = matches!(edge, Edge::Variant)
                && field.is_some()
                && whole.roots.iter().map(|root| declarations(*root)).sum::<usize>() == declarations(variant.anchor);
            kept.extend((!alone).then(|| (outer.clone(), edge.clone())));
            field = match edge {
                Edge::Property(name) => Some(name),
                Edge::Variant => field,
                _ => None,
            };
            inner = outer;
        }
        if kept.len() == trail.len() {
            return Outcome::Empty;
        }
        match self.solver.find(self.embed(side, pair, &kept, Some(goal))) {
            // In a `oneOf` of open variants, no event is valid at all, which proves nothing.
            Outcome::Empty if self.solver.find(self.embed(side, pair, &kept, Some(&Vec::new()))) == Outcome::Empty => {
                Outcome::Unknown
            }
            outcome => outcome,
        }
    }

    fn is_unwritable(&mut self, side: Side, root: &Pair<'a>) -> bool {
        self.solver.find(self.embed(side, root, &[], None)) == Outcome::Empty
    }

    /// The goal for a whole event that the writer can send, with such a value at the end of the trail.
    fn embed(&self, side: Side, pair: &Pair<'a>, trail: &[(Pair<'a>, Edge<'a>)], inner: Option<&Goal<'a>>) -> Goal<'a> {
        let written = |pair: &Pair<'a>| {
            let writer = side.writer_and_reader(&pair.old, &pair.new).0;
            if writer.expanded.is_empty() { writer.holds(self.assumed) } else { View::new(writer, self.assumed).goal() }
        };
        let mut goal = [written(pair), inner.cloned().unwrap_or_default()].concat();
        for (outer, edge) in trail {
            let holder = match edge {
                Edge::Property(name) => Term::Property((*name).into(), goal),
                Edge::Named(name) => Term::SomeProperty(name.clone(), goal),
                Edge::Item { from, onward } => Term::SomeItem { from: *from, onward: *onward, goal },
                Edge::Variant => {
                    // Another of the reader's variants may accept it.
                    goal.push(side.writer_and_reader(&outer.old, &outer.new).1.fails(self.assumed));
                    continue;
                }
            };
            goal = written(outer);
            goal.push(holder);
        }
        goal
    }

    /// The event as a witness, if a plain validator accepts it for the writer and rejects it for the reader.
    fn checked(&mut self, root: &Pair<'a>, side: Side, event: Value) -> Option<Witness> {
        let (writer, reader) = side.writer_and_reader(&root.old, &root.new);
        let shown = self.solver.check_plainly(&[writer.holds(false), vec![reader.fails(false)]].concat(), &event);
        (shown && event.weight() <= HEAVIEST_WITNESS).then_some(Witness { breaks: side, event })
    }

    /// Asks about the two schemas as wholes, which settles what their parts left open.
    fn check_whole(&mut self, root: &Pair<'a>, changes: &mut Vec<Change>) {
        for side in Side::BOTH {
            let (writer, reader) = side.writer_and_reader(&root.old, &root.new);
            let shown = changes.iter().flat_map(|change| &change.witnesses).any(|witness| witness.breaks == side);
            if shown || self.solver.same(writer.anchor, reader.anchor) {
                continue;
            }
            let Outcome::Found(event) = self.solver.find([writer.holds(false), vec![reader.fails(false)]].concat())
            else {
                continue;
            };
            if changes.iter().all(|change| !change.breaks.has(side) || change.kind == ChangeKind::Undecided) {
                let detail = if side == Side::Consumers { "allows what it did not" } else { "forbids what it allowed" };
                let change = Change::new(ChangeKind::of_constraint(side.into()), &root.new.anchor.at, detail);
                changes.push(Change { witnesses: self.checked(root, side, event).into_iter().collect(), ..change });
            }
        }
    }
}

/// Why the schema rejects the value, if it surely does.
pub fn why_rejected(schemas: &Schemas, id: SchemaId, value: &Value) -> Option<String> {
    let mut solver = Solver::new(true);
    let mut rejects = |node, value: &Value| solver.check(&[Term::holds(node, false)], value) == Some(false);
    let (mut node, mut value, mut path) = (Node { schemas, id }, value, Vec::new());
    if !rejects(node, value) {
        return None;
    }
    for _ in 0..MAX_DEPTH {
        let inner = match (&node.schema().assertion, value) {
            (Assertion::All, _) => node.parts().find(|part| rejects(*part, value)).map(|part| (part, value)),
            (Assertion::Property(name), Value::Object(members)) => {
                path.push(name.as_str());
                members.get(name).map(|inner| (node.part(0), inner))
            }
            (Assertion::Items { from, .. }, Value::Array(items)) => {
                items.iter().skip(*from).find(|item| rejects(node.part(0), item)).map(|item| (node.part(0), item))
            }
            _ => None,
        };
        let Some(inner) = inner else { break };
        (node, value) = inner;
    }
    let subject = if path.is_empty() { "it".to_owned() } else { format!("`{}`", path.join(".")) };
    Some(match &node.assertion {
        Assertion::Required { name, .. } => format!("{subject} lacks `{name}`"),
        Assertion::Type(kinds) => format!("{subject} is {}, and must be {kinds}", shorten(&value.to_string(), 40)),
        _ => format!("{subject} breaks `{}`", node.keyword),
    })
}
