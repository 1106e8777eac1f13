//! Numbers, in exact decimal arithmetic.

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, One, Zero};
use num_integer::Integer;

use super::branch::Branch;
use super::{Solution, Solver};
use crate::model::{Kinds, Value};
use crate::schema::json::Assertion;

/// How many multiples are tried on each side of the first, beyond the excluded values.
const TRIES: usize = 200;

/// Both numbers as whole multiples of one power of ten.
fn scaled(a: &BigDecimal, b: &BigDecimal) -> (BigInt, BigInt, i64) {
    let scale = a.fractional_digit_count().max(b.fractional_digit_count());
    let (a, _) = a.with_scale(scale).into_bigint_and_scale();
    let (b, _) = b.with_scale(scale).into_bigint_and_scale();
    (a, b, scale)
}

impl<'a> Solver<'a> {
    pub(super) fn number(&mut self, branch: &Branch<'a>) -> Solution {
        let (mut lower, mut upper) = (None::<&BigDecimal>, None::<&BigDecimal>);
        let (mut steps, mut avoided) = (Vec::new(), Vec::new());
        if branch.kind == Kinds::INTEGER {
            steps.push(BigDecimal::one());
        } else {
            avoided.push(BigDecimal::one());
        }
        for claim in branch.claims() {
            match claim.assertion() {
                Assertion::Bound { limit, upper: is_upper, .. } if *is_upper == claim.holds => {
                    upper = Some(upper.map_or(limit, |u| u.min(limit)))
                }
                Assertion::Bound { limit, .. } => lower = lower.max(Some(limit)),
                Assertion::MultipleOf(step) if claim.holds => steps.push(step.clone()),
                Assertion::MultipleOf(step) => avoided.push(step.clone()),
                _ => {}
            }
        }
        let step = steps.into_iter().reduce(|a, b| {
            let (a, b, scale) = scaled(&a, &b);
            BigDecimal::new(a.lcm(&b), scale)
        });
        match (step, lower.zip(upper)) {
            (_, Some((lower, upper))) if lower >= upper => {
                self.first_of([lower.clone()], |solver, only| solver.try_number(branch, only))
            }
            (Some(step), _) if avoided.iter().any(|divisor| (&step % divisor).is_zero()) => Solution::Empty,
            (Some(step), _) => self.multiple(branch, &step, lower, upper),
            (None, _) => {
                // An interval holds fractions, so a step finer than every number in sight finds one.
                let in_sight = lower.into_iter().chain(upper).chain(&avoided);
                let finest = in_sight.map(BigDecimal::fractional_digit_count).max().unwrap_or(0);
                let steps = [(5, 1), (1, finest + 1), (1, finest + 4)]
                    .map(|(digit, scale)| BigDecimal::new(digit.into(), scale));
                let mut outcomes = steps.iter().map(|step| self.multiple(branch, step, lower, upper));
                outcomes.find(|outcome| matches!(outcome, Solution::Found(_))).unwrap_or(Solution::Unknown)
            }
        }
    }

    /// Tries the multiples of `step` between the bounds, outwards from the one nearest to zero.
    fn multiple(
        &mut self,
        branch: &Branch<'a>,
        step: &BigDecimal,
        lower: Option<&BigDecimal>,
        upper: Option<&BigDecimal>,
    ) -> Solution {
        let zero = BigDecimal::zero();
        let nearest = lower.filter(|lower| **lower > zero).or(upper.filter(|upper| **upper < zero)).unwrap_or(&zero);
        let (nearest, unit, _) = scaled(nearest, step);
        let start = BigDecimal::from(nearest.div_floor(&unit)) * step;
        let tries = TRIES + branch.excluded_sets().map(|set| set.len()).sum::<usize>();
        let rising = std::iter::successors(Some(start.clone()), |n| Some(n + step))
            .take_while(|n| upper.is_none_or(|upper| n <= upper));
        let falling = std::iter::successors(Some(&start - step), |n| Some(n - step))
            .take_while(|n| lower.is_none_or(|lower| n >= lower));
        let directions: [Box<dyn Iterator<Item = BigDecimal>>; 2] = [Box::new(rising), Box::new(falling)];
        self.first_of(directions, |solver, mut numbers| {
            match solver.first_of(numbers.by_ref().take(tries), |solver, number| solver.try_number(branch, number)) {
                Solution::Empty if numbers.next().is_some() => Solution::Unknown,
                outcome => outcome,
            }
        })
    }

    fn try_number(&mut self, branch: &Branch<'a>, number: BigDecimal) -> Solution {
        let value = Value::Number(number.normalized());
        match self.meets(&branch.facts, &value) {
            _ if value.kind() != branch.kind => Solution::Empty,
            Some(false) => Solution::Empty,
            Some(true) => Solution::Found(value),
            None => Solution::Unknown,
        }
    }
}
