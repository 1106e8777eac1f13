//! Confirms each break with a whole event that shows it. A change that no event can show is no break.

use super::pair::{Edge, Pair};
use super::proof::stands_without_a_break;
use super::view::{AppliedSchemas, View};
use super::{JsonComparer, Proof};
use crate::model::{Change, ChangeKind, Side, Sides, Value, Witness};
use crate::schema::Semantics::Wire;
use crate::schema::json::solver::{Goal, SchemaNode, Solution, Term};
use crate::schema::json::{Assertion, JsonInspector, SchemaId};
use crate::schema::walk::{FoundChange, Walk};
use crate::schema::{Age, Content, Gravity};

/// A heavier event is no help to a reader.
const HEAVIEST_WITNESS: usize = 20_000;
/// Once so many changes break one side of an event, further ones are taken at their word and get no witness.
const MOST_CONFIRMED: usize = 50;

/// The way from a value up to the event's root, for one side's writer and reader.
#[derive(Clone, Copy)]
struct Trail<'t, 'a> {
    side: Side,
    value: &'t Pair<'a>,
    /// Each pair around the value, innermost first, with the edge that leads inwards from it.
    outer: &'t [(Pair<'a>, Edge<'a>)],
}

/// The changes of one event.
pub fn compare(walk: &mut Walk<JsonComparer<'_>>, old: SchemaId, new: SchemaId) -> Vec<Change> {
    let root = Pair {
        old: AppliedSchemas::root(SchemaNode { schemas: walk.comparer.old, id: old }),
        new: AppliedSchemas::root(SchemaNode { schemas: walk.comparer.new, id: new }),
        sides: Sides::BOTH,
    };
    walk.comparer.start_event();
    let mut confirmed = [0; 2];
    let mut changes = Vec::new();
    for reached in walk.changes(root.clone()) {
        changes.extend(walk.comparer.confirm(&root, reached, &mut confirmed));
    }
    if !walk.comparer.assumes_contract() {
        for side in Side::BOTH {
            walk.comparer.check_whole(&root, side, &mut changes);
        }
    }
    keep_valid_witnesses(&root, &mut changes);
    if changes.is_empty() {
        changes.extend(walk.comparer.ignored_anywhere(root.old.anchor, root.new.anchor));
    }
    changes
}

impl<'a> JsonComparer<'a> {
    /// Keeps the sides that a whole event may break, with witnesses. `confirmed` counts the event's breaks so far.
    fn confirm(&mut self, root: &Pair<'a>, reached: FoundChange<Self>, confirmed: &mut [usize; 2]) -> Option<Change> {
        let FoundChange { mut change, proof, pair, trail } = reached;
        if let Some(event) = &proof.new_event
            && trail.as_ref().is_some_and(Vec::is_empty)
        {
            return Some(Change::new(ChangeKind::EventAdded, &change.at, format!("gained the event {event}")));
        }
        let claimed = change.breaks;
        let mut breaks = Sides::NONE;
        for side in (claimed & pair.sides).each() {
            let outcome = match &trail {
                Some(outer) if confirmed[side as usize] < MOST_CONFIRMED => {
                    self.event_showing(root, Trail { side, value: &pair, outer }, &proof)
                }
                _ => Solution::Unknown,
            };
            if proof.firm || outcome != Solution::Empty {
                breaks = breaks | side.into();
                confirmed[side as usize] += 1;
            }
            if let Solution::Found(event) = outcome {
                change.witnesses.extend(self.checked(root, side, event));
            }
        }
        if breaks.is_empty() {
            let stands = pair.sides == Sides::BOTH && (claimed.is_empty() || stands_without_a_break(change.kind));
            return stands.then(|| change.breaking(Sides::NONE));
        }
        if change.kind == ChangeKind::of_constraint(claimed) {
            change.kind = ChangeKind::of_constraint(breaks);
        }
        Some(change.breaking(breaks))
    }

    fn event_showing(&mut self, root: &Pair<'a>, trail: Trail<'_, 'a>, proof: &Proof<'a>) -> Solution {
        let Some(goal) = &proof.goals[trail.side as usize] else { return Solution::Unknown };
        let outcome = self.event_with(trail, goal);
        if outcome != Solution::Empty || !self.assumes_contract() {
            return outcome;
        }
        // If the assumptions leave the writer no event at all, they prove nothing.
        if !proof.firm && self.has_no_event(Trail { side: trail.side, value: root, outer: &[] }) {
            return Solution::Unknown;
        }
        self.despite_other_variants(trail, goal)
    }

    /// Another open variant lets any field through. That is no help to the code that reads a field which only this
    /// variant declares.
    fn despite_other_variants(&mut self, trail: Trail<'_, 'a>, goal: &Goal<'a>) -> Solution {
        let outer = without_sole_variants(trail, goal);
        if outer.len() == trail.outer.len() {
            return Solution::Empty;
        }
        let trail = Trail { outer: &outer, ..trail };
        match self.event_with(trail, goal) {
            // In a `oneOf` of open variants, no event is valid at all, which proves nothing.
            Solution::Empty if self.has_no_event(trail) => Solution::Unknown,
            outcome => outcome,
        }
    }

    fn has_no_event(&mut self, trail: Trail<'_, 'a>) -> bool {
        self.event_with(trail, &[]) == Solution::Empty
    }

    /// A whole event that the writer can send, with such a value at the end of the trail.
    fn event_with(&mut self, trail: Trail<'_, 'a>, value: &[Term<'a>]) -> Solution {
        let mut goal = self.written(trail.value.writer(trail.side));
        goal.extend_from_slice(value);
        for (outer, edge) in trail.outer {
            let holder = match edge {
                Edge::Property(name) => Term::Property((*name).into(), goal),
                Edge::Respelled { old, new } => Term::Property((*trail.side.writer(old, new)).into(), goal),
                Edge::Named(name) => Term::SomeProperty(name.clone(), goal),
                Edge::Item { from, onward } => Term::SomeItem { from: *from, onward: *onward, goal },
                Edge::Variant => {
                    // Another of the reader's variants may accept it.
                    goal.push(outer.reader(trail.side).fails(self.semantics));
                    continue;
                }
            };
            goal = self.written(outer.writer(trail.side));
            goal.push(holder);
        }
        self.solver.find(goal)
    }

    /// What holds of every value that is written there.
    fn written(&self, place: &AppliedSchemas<'a>) -> Goal<'a> {
        if place.expanded.is_empty() { place.holds(self.semantics) } else { View::new(place, self.semantics).goal() }
    }

    /// The event as a witness, if a plain validator accepts it for the writer and rejects it for the reader.
    fn checked(&mut self, root: &Pair<'a>, side: Side, event: Value) -> Option<Witness> {
        let shown = self.solver.check_plainly(&written_and_rejected(root, side), &event);
        (shown && event.weight() <= HEAVIEST_WITNESS).then_some(Witness { breaks: side, event })
    }

    /// Asks about the two schemas as wholes, which settles what their parts left open.
    fn check_whole(&mut self, root: &Pair<'a>, side: Side, changes: &mut Vec<Change>) {
        let shown = changes.iter().flat_map(|change| &change.witnesses).any(|witness| witness.breaks == side);
        if shown || self.solver.same(root.writer(side).anchor, root.reader(side).anchor) {
            return;
        }
        let Solution::Found(event) = self.solver.find(written_and_rejected(root, side)) else { return };
        if changes.iter().any(|change| change.breaks.has(side) && change.kind != ChangeKind::Undecided) {
            return;
        }
        let detail = match side {
            Side::Consumers => "allows what it did not",
            Side::Replay => "forbids what it allowed",
        };
        let mut change = Change::new(ChangeKind::of_constraint(side.into()), &root.new.anchor.at, detail);
        change.witnesses.extend(self.checked(root, side, event));
        changes.push(change);
    }
}

/// `validate` also checks formats and widths, which a plain validator skips. It must agree with each witness too.
fn keep_valid_witnesses(root: &Pair<'_>, changes: &mut [Change]) {
    for side in Side::BOTH {
        let [mut writer_rejects, mut reader_rejects] = [root.writer(side), root.reader(side)].map(|place| {
            let SchemaNode { schemas, id } = place.anchor;
            let mut inspector = JsonInspector::new(schemas);
            move |event: &Value| inspector.inspect(id, Content::Json(event), Age::Current).has(Gravity::Invalid)
        });
        let mut is_valid = |event: &Value| !writer_rejects(event) && reader_rejects(event);
        for change in changes.iter_mut() {
            change.witnesses.retain(|witness| witness.breaks != side || is_valid(&witness.event));
        }
    }
}

fn written_and_rejected<'a>(root: &Pair<'a>, side: Side) -> Goal<'a> {
    let mut goal = root.writer(side).holds(Wire);
    goal.push(root.reader(side).fails(Wire));
    goal
}

/// The trail without the unions in which only the trail's own variant declares the field that changed.
fn without_sole_variants<'a>(trail: Trail<'_, 'a>, goal: &Goal<'a>) -> Vec<(Pair<'a>, Edge<'a>)> {
    let mut field = goal.iter().find_map(|term| if let Term::Absent(name) = term { Some(*name) } else { None });
    let mut inner = trail.value;
    let mut kept = Vec::new();
    for (outer, edge) in trail.outer {
        let (union, variant) = (outer.reader(trail.side), inner.reader(trail.side));
        let is_sole = matches!(edge, Edge::Variant) && field.is_some_and(|name| declares_alone(variant, union, name));
        if !is_sole {
            kept.push((outer.clone(), edge.clone()));
        }
        field = match edge {
            Edge::Property(name) | Edge::Respelled { new: name, .. } => Some(name),
            Edge::Variant => field,
            Edge::Named(_) | Edge::Item { .. } => None,
        };
        inner = outer;
    }
    kept
}

fn declares_alone(variant: &AppliedSchemas<'_>, union: &AppliedSchemas<'_>, field: &str) -> bool {
    let declarations = |node: &SchemaNode<'_>| {
        node.in_place().filter(|own| matches!(&own.assertion, Assertion::Property(name) if name == field)).count()
    };
    union.roots.iter().map(declarations).sum::<usize>() == declarations(&variant.anchor)
}
