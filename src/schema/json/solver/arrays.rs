//! Arrays: every wanted item is given a position, and then each position is solved on its own.

use std::rc::Rc;

use super::search::{Branch, size_limit};
use super::{Goal, Node, Outcome, Solver, Term};
use crate::model::Value;
use crate::schema::json::Assertion;

const LONGEST: usize = 2000;

/// An item that must be there.
#[derive(Clone)]
struct Wanted<'a> {
    from: usize,
    onward: bool,
    goal: Goal<'a>,
    /// It must stand behind the wanted item before it: both count towards one `minContains`.
    follows: bool,
}

struct Shape<'a> {
    /// What holds of the item at an index, or from it onward.
    items: Vec<(usize, bool, Term<'a>)>,
    /// Schemas that only some items may match.
    rationed: Vec<Node<'a>>,
    unique: Option<bool>,
    least: usize,
    most: usize,
}

impl<'a> Solver<'a> {
    pub(super) fn array(&mut self, branch: &Branch<'a>, (least, most): (usize, usize)) -> Outcome {
        let mut shape = Shape { items: Vec::new(), rationed: Vec::new(), unique: None, least, most };
        let (mut wanted, mut counts) = (Vec::new(), Vec::new());
        for (assertion, node, holds, assumed) in branch.assertions() {
            match assertion {
                Assertion::Items { from, onward } => {
                    shape.items.push((*from, *onward, Term::holds(node.part(0), assumed)))
                }
                Assertion::Unique => shape.unique = Some(holds),
                Assertion::Contains { limit, upper } => match size_limit(*limit, *upper, holds) {
                    Some((limit, upper)) => counts.push((node.part(0), limit, upper)),
                    None => return Outcome::Empty,
                },
                _ => {}
            }
        }
        for &(schema, limit, upper) in &counts {
            let contradicts = |solver: &mut Self, other: Node<'a>| {
                solver.solve(vec![Term::holds(schema, false), Term::fails(other, false)]) == Outcome::Empty
            };
            match (upper, limit) {
                (true, 0) => shape.items.push((0, true, Term::fails(schema, false))),
                (true, _) => shape.rationed.push(schema),
                _ if limit > most
                    || counts.iter().any(|other| other.2 && other.1 < limit && contradicts(self, other.0)) =>
                {
                    return Outcome::Empty;
                }
                _ if limit > LONGEST => return Outcome::Unknown,
                _ => wanted.extend((0..limit).map(|n| Wanted {
                    from: 0,
                    onward: true,
                    goal: vec![Term::holds(schema, false)],
                    follows: n > 0,
                })),
            }
        }
        wanted.extend(branch.facts.iter().filter_map(|fact| match fact {
            Term::SomeItem { from, onward, goal } => {
                Some(Wanted { from: *from, onward: *onward, goal: goal.clone(), follows: false })
            }
            _ => None,
        }));
        // Fixed positions first, so that the free ones can be placed around them.
        wanted.sort_by_key(|item| item.onward);
        let starts = shape
            .items
            .iter()
            .map(|(from, onward, _)| from + usize::from(!onward))
            .chain(wanted.iter().map(|item| item.from));
        let uniform_from = starts.max().unwrap_or(0);
        self.place(&shape, &wanted, uniform_from, &mut Vec::new())
    }

    /// From `uniform_from` on, all positions are alike, so only the first unused one needs trying.
    fn place(
        &mut self,
        shape: &Shape<'a>,
        wanted: &[Wanted<'a>],
        uniform_from: usize,
        placed: &mut Vec<(usize, Goal<'a>)>,
    ) -> Outcome {
        let Some((item, rest)) = wanted.split_first() else { return self.fill(shape, placed) };
        let first = placed.last().filter(|_| item.follows).map_or(item.from, |(index, _)| index + 1);
        let unused = placed.iter().map(|(index, _)| index + 1).max().unwrap_or(0).max(uniform_from);
        let positions = (first..=if item.onward { unused } else { first }).filter(|index| *index < shape.most);
        self.first_of(positions, |solver, index| {
            placed.push((index, item.goal.clone()));
            let outcome = match solver.solve(goal_at(shape, placed, index)) {
                Outcome::Empty => Outcome::Empty,
                _ => solver.deeper(Outcome::Unknown, |solver| solver.place(shape, rest, uniform_from, placed)),
            };
            placed.pop();
            outcome
        })
    }

    fn fill(&mut self, shape: &Shape<'a>, placed: &[(usize, Goal<'a>)]) -> Outcome {
        let needed = if shape.unique == Some(false) { 2 } else { 0 };
        let length = placed.iter().map(|(index, _)| index + 1).chain([shape.least, needed]).max().unwrap_or(0);
        if length > shape.most {
            return Outcome::Empty;
        }
        let goals: Vec<Goal<'a>> = (0..length.min(LONGEST)).map(|index| goal_at(shape, placed, index)).collect();
        let mut items = match self.all_of(goals.iter().cloned()) {
            Ok(items) if length <= LONGEST => items,
            Ok(_) => return Outcome::Unknown,
            Err(outcome) => return outcome,
        };
        // What follows only improves the candidate, which is checked afterwards.
        for (index, goal) in goals.iter().enumerate() {
            let mut goal = goal.clone();
            let distinct = (shape.unique == Some(true))
                .then(|| Term::Among(Rc::new(items[..index].iter().cloned().collect()), false));
            for wish in distinct.into_iter().chain(shape.rationed.iter().map(|schema| Term::fails(*schema, false))) {
                goal.push(wish);
                match self.spend(index).then(|| self.solve(goal.clone())) {
                    Some(Outcome::Found(value)) => items[index] = value,
                    Some(_) => drop(goal.pop()),
                    None => return Outcome::Unknown,
                }
            }
        }
        if shape.unique == Some(false) {
            match self.solve(goals[length - 2..].concat()) {
                Outcome::Found(value) => items[length - 2..].fill(value),
                _ => items.push(items[length - 1].clone()),
            }
        }
        Outcome::Found(Value::Array(items))
    }
}

fn goal_at<'a>(shape: &Shape<'a>, placed: &[(usize, Goal<'a>)], index: usize) -> Goal<'a> {
    let applying = shape.items.iter().filter(|(from, onward, _)| *from == index || *onward && *from < index);
    let wanted = placed.iter().filter(|(at, _)| *at == index).flat_map(|(_, goal)| goal);
    applying.map(|(.., term)| term).chain(wanted).cloned().collect()
}
