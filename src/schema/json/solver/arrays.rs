//! Arrays: every wanted item is given a position, and then each position is solved on its own.

use std::rc::Rc;

use super::branch::{Branch, Sizes};
use super::term::CountLimit;
use super::{Goal, SchemaNode, Solution, Solver, Term};
use crate::model::Value;
use crate::schema::Semantics::Wire;
use crate::schema::json::Assertion;

const LONGEST: usize = 2000;

/// An item that must be there.
#[derive(Clone)]
struct WantedItem<'a> {
    from: usize,
    onward: bool,
    goal: Goal<'a>,
    /// It must stand behind the wanted item before it: both count towards one `minContains`.
    follows: bool,
}

struct ArrayPlan<'a> {
    /// What holds of the item at an index, or from it onward.
    items: Vec<(usize, bool, Term<'a>)>,
    /// Schemas that only some items may match.
    rationed: Vec<SchemaNode<'a>>,
    unique: Option<bool>,
    least: usize,
    most: usize,
}

impl<'a> Solver<'a> {
    pub(super) fn array(&mut self, branch: &Branch<'a>, Sizes { least, most }: Sizes) -> Solution {
        let mut plan = ArrayPlan { items: Vec::new(), rationed: Vec::new(), unique: None, least, most };
        let (mut wanted, mut counts) = (Vec::new(), Vec::new());
        for claim in branch.claims() {
            match claim.assertion() {
                Assertion::Items { from, onward } => {
                    plan.items.push((*from, *onward, Term::holds(claim.node.part(0), claim.semantics)))
                }
                Assertion::Unique => plan.unique = Some(claim.holds),
                Assertion::Contains { .. } => match claim.count_limit() {
                    Some(limit) => counts.push((claim.node.part(0), limit)),
                    None => return Solution::Empty,
                },
                _ => {}
            }
        }
        for &(schema, count) in &counts {
            match count {
                CountLimit::AtMost(0) => plan.items.push((0, true, Term::fails(schema, Wire))),
                CountLimit::AtMost(_) => plan.rationed.push(schema),
                CountLimit::AtLeast(limit) if limit > most || self.exceeds_a_ration(schema, limit, &counts) => {
                    return Solution::Empty;
                }
                CountLimit::AtLeast(limit) if limit > LONGEST => return Solution::Unknown,
                CountLimit::AtLeast(limit) => wanted.extend((0..limit).map(|n| WantedItem {
                    from: 0,
                    onward: true,
                    goal: vec![Term::holds(schema, Wire)],
                    follows: n > 0,
                })),
            }
        }
        wanted.extend(branch.facts.iter().filter_map(|fact| match fact {
            Term::SomeItem { from, onward, goal } => {
                Some(WantedItem { from: *from, onward: *onward, goal: goal.clone(), follows: false })
            }
            _ => None,
        }));
        // Fixed positions first, so that the free ones can be placed around them.
        wanted.sort_by_key(|item| item.onward);
        let starts = plan.items.iter().map(|(from, onward, _)| from + usize::from(!onward));
        let uniform_from = starts.chain(wanted.iter().map(|item| item.from)).max().unwrap_or(0);
        self.place(&plan, &wanted, uniform_from, &mut Vec::new())
    }

    /// Whether `needed` items that match the schema would be too many for some `maxContains`.
    fn exceeds_a_ration(
        &mut self,
        schema: SchemaNode<'a>,
        needed: usize,
        counts: &[(SchemaNode<'a>, CountLimit)],
    ) -> bool {
        counts.iter().any(|&(rationed, count)| {
            matches!(count, CountLimit::AtMost(most) if most < needed)
                && self.solve(vec![Term::holds(schema, Wire), Term::fails(rationed, Wire)]) == Solution::Empty
        })
    }

    /// From `uniform_from` on, all positions are alike, so only the first unused one needs trying.
    fn place(
        &mut self,
        plan: &ArrayPlan<'a>,
        wanted: &[WantedItem<'a>],
        uniform_from: usize,
        placed: &mut Vec<(usize, Goal<'a>)>,
    ) -> Solution {
        let Some((item, rest)) = wanted.split_first() else { return self.fill(plan, placed) };
        let first = match placed.last() {
            Some((index, _)) if item.follows => index + 1,
            _ => item.from,
        };
        let unused = placed.iter().map(|(index, _)| index + 1).max().unwrap_or(0).max(uniform_from);
        let positions = (first..=if item.onward { unused } else { first }).filter(|index| *index < plan.most);
        self.first_of(positions, |solver, index| {
            placed.push((index, item.goal.clone()));
            let outcome = match solver.solve(goal_at(plan, placed, index)) {
                Solution::Empty => Solution::Empty,
                _ => solver.deeper(Solution::Unknown, |solver| solver.place(plan, rest, uniform_from, placed)),
            };
            placed.pop();
            outcome
        })
    }

    fn fill(&mut self, plan: &ArrayPlan<'a>, placed: &[(usize, Goal<'a>)]) -> Solution {
        let needed = if plan.unique == Some(false) { 2 } else { 0 };
        let length = placed.iter().map(|(index, _)| index + 1).chain([plan.least, needed]).max().unwrap_or(0);
        if length > plan.most {
            return Solution::Empty;
        }
        let goals: Vec<Goal<'a>> = (0..length.min(LONGEST)).map(|index| goal_at(plan, placed, index)).collect();
        let mut items = match self.all_of(goals.iter().cloned()) {
            Ok(items) if length <= LONGEST => items,
            Ok(_) => return Solution::Unknown,
            Err(outcome) => return outcome,
        };
        // What follows only improves the candidate, which is checked afterwards.
        for (index, goal) in goals.iter().enumerate() {
            let mut goal = goal.clone();
            let distinct =
                (plan.unique == Some(true)).then(|| Term::NotAmong(Rc::new(items[..index].iter().cloned().collect())));
            for wish in distinct.into_iter().chain(plan.rationed.iter().map(|schema| Term::fails(*schema, Wire))) {
                if !self.spend(index) {
                    return Solution::Unknown;
                }
                goal.push(wish);
                if let Solution::Found(value) = self.solve(goal.clone()) {
                    items[index] = value;
                } else {
                    goal.pop();
                }
            }
        }
        if plan.unique == Some(false) {
            match self.solve(goals[length - 2..].concat()) {
                Solution::Found(value) => items[length - 2..].fill(value),
                _ => items.push(items[length - 1].clone()),
            }
        }
        Solution::Found(Value::Array(items))
    }
}

fn goal_at<'a>(plan: &ArrayPlan<'a>, placed: &[(usize, Goal<'a>)], index: usize) -> Goal<'a> {
    let applying = plan.items.iter().filter(|(from, onward, _)| *from == index || *onward && *from < index);
    let wanted = placed.iter().filter(|(at, _)| *at == index).flat_map(|(_, goal)| goal);
    applying.map(|(.., term)| term).chain(wanted).cloned().collect()
}
