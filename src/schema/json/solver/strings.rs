//! Strings: a few likely ones first, then a breadth-first search through the product of the patterns' automata.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexMap;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::Cache;
use regex_automata::{Anchored, Input};
use rustc_hash::FxBuildHasher;

use super::branch::{Branch, Sizes};
use super::patterns::Automaton;
use super::{HEAVIEST, Solution, Solver, Term, formats};
use crate::model::Value;

/// The most steps that go into making a string fit its formats.
const STEPS_FOR_FORMATS: usize = 10_000;

/// A pattern that the string must match, or must not.
struct Requirement {
    automaton: Rc<Automaton>,
    matches: bool,
}

/// All automata, reading one string together.
struct Product<'r> {
    requirements: &'r [Requirement],
    caches: Vec<Cache>,
}

/// Strings that are alike in this can be continued in the same ways.
#[derive(PartialEq, Eq, Hash)]
struct Progress {
    states: Vec<LazyStateID>,
    /// The length, counted up to the least one allowed.
    counted: usize,
}

/// The first string that got somewhere: an earlier one, and one more character.
struct PartialString {
    earlier: usize,
    last: char,
    length: usize,
}

impl<'a> Solver<'a> {
    pub(super) fn string(&mut self, branch: &Branch<'a>, sizes: Sizes) -> Solution {
        if sizes.least > HEAVIEST {
            return Solution::Unknown;
        }
        self.spend(sizes.least / 64);
        let samples = branch.formats().filter_map(|format| formats::sample(format, sizes.least));
        if let Some(found) = self.first_fitting(branch, samples) {
            return Solution::Found(found);
        }
        match self.any_string(branch, sizes) {
            Solution::Found(plain) => Solution::Found(self.formatted(branch, sizes).unwrap_or(plain)),
            outcome => outcome,
        }
    }

    fn first_fitting(&mut self, branch: &Branch<'a>, texts: impl IntoIterator<Item = String>) -> Option<Value> {
        texts.into_iter().map(Value::String).find(|value| self.meets(&branch.facts, value) == Some(true))
    }

    /// Whatever its formats are.
    fn any_string(&mut self, branch: &Branch<'a>, sizes: Sizes) -> Solution {
        let letters = ["a", "b", "c"].map(|letter| letter.repeat(sizes.least.max(1).min(sizes.most)));
        if let Some(found) = self.first_fitting(branch, letters) {
            return Solution::Found(found);
        }
        let Some(requirements) = self.requirements(branch) else { return Solution::Empty };
        let (readable, others) = alphabet(&requirements);
        let outcome = match self.shortest(&requirements, &readable, sizes) {
            Some(Solution::Empty) => self.shortest(&requirements, &[readable, others].concat(), sizes),
            outcome => outcome,
        };
        outcome.unwrap_or(Solution::Unknown)
    }

    /// A string that has its formats too. Only a witness needs it, so it may take just a part of the steps that are left.
    fn formatted(&mut self, branch: &Branch<'a>, sizes: Sizes) -> Option<Value> {
        let patterns = branch.formats().filter_map(formats::pattern);
        let automata: Vec<_> = patterns.filter_map(|pattern| self.patterns.get(&pattern)).collect();
        if automata.is_empty() {
            return None;
        }
        let kept = self.budget - STEPS_FOR_FORMATS.min(self.budget / 16);
        self.budget -= kept;
        let outcome = self.requirements(branch).and_then(|mut requirements| {
            requirements.extend(automata.into_iter().map(|automaton| Requirement { automaton, matches: true }));
            self.shortest(&requirements, &alphabet(&requirements).0, sizes)
        });
        self.budget += kept;
        let Some(Solution::Found(Value::String(text))) = outcome else { return None };
        self.first_fitting(branch, [text])
    }

    /// `None` if one pattern must both match and not match.
    fn requirements(&mut self, branch: &Branch<'a>) -> Option<Vec<Requirement>> {
        let mut wanted = BTreeMap::new();
        for fact in &branch.facts {
            if let Term::Pattern { pattern, matches } = *fact
                && wanted.insert(pattern, matches) == Some(!matches)
            {
                return None;
            }
        }
        // Leaving out a pattern that has no automaton can only admit too much, and the result is checked.
        let mut requirements = Vec::new();
        for (pattern, matches) in wanted {
            requirements.extend(self.patterns.get(pattern).map(|automaton| Requirement { automaton, matches }));
        }
        let escaped =
            |value: &Value| if let Value::String(text) = value { Some(regex_syntax::escape(text)) } else { None };
        let excluded: Vec<String> = branch.excluded_sets().flatten().filter_map(escaped).collect();
        if !excluded.is_empty()
            && self.spend(500 + excluded.len() * 20)
            && let Some(automaton) = Automaton::new(&format!("^(?:{})$", excluded.join("|")))
        {
            requirements.push(Requirement { automaton: Rc::new(automaton), matches: false });
        }
        Some(requirements)
    }

    /// `None` if an automaton or the budget runs out.
    fn shortest(&mut self, requirements: &[Requirement], alphabet: &[char], sizes: Sizes) -> Option<Solution> {
        let mut product = Product::new(requirements);
        let mut reached = IndexMap::<Progress, PartialString, FxBuildHasher>::default();
        reached.insert(
            Progress { states: product.start()?, counted: 0 },
            PartialString { earlier: 0, last: ' ', length: 0 },
        );
        for position in 0.. {
            let Some((progress, &PartialString { length, .. })) = reached.get_index(position) else { break };
            let current = progress.states.clone();
            if product.accepts(&current)? && length >= sizes.least {
                let backwards = std::iter::successors(Some(&reached[position]), |text| Some(&reached[text.earlier]));
                let reversed: Vec<char> = backwards.take(length).map(|text| text.last).collect();
                return Some(Solution::Found(Value::String(reversed.into_iter().rev().collect())));
            }
            if !self.spend(4 + alphabet.len() * requirements.len() / 4) {
                return None;
            }
            if length >= sizes.most {
                continue;
            }
            for &last in alphabet {
                let states = product.read(&current, last)?;
                if !product.is_hopeless(&states) {
                    let progress = Progress { states, counted: sizes.least.min(length + 1) };
                    reached.entry(progress).or_insert(PartialString { earlier: position, last, length: length + 1 });
                }
            }
        }
        Some(Solution::Empty)
    }
}

/// Each method gives `None` if an automaton runs out of memory.
impl<'r> Product<'r> {
    fn new(requirements: &'r [Requirement]) -> Self {
        Self { requirements, caches: requirements.iter().map(|wanted| wanted.automaton.dfa.create_cache()).collect() }
    }

    fn each(&mut self) -> impl Iterator<Item = (&'r Requirement, &mut Cache)> {
        self.requirements.iter().zip(&mut self.caches)
    }

    fn start(&mut self) -> Option<Vec<LazyStateID>> {
        let input = Input::new("").anchored(Anchored::Yes);
        self.each().map(|(wanted, cache)| wanted.automaton.dfa.start_state_forward(cache, &input).ok()).collect()
    }

    fn read(&mut self, states: &[LazyStateID], character: char) -> Option<Vec<LazyStateID>> {
        let mut next = states.to_vec();
        for ((wanted, cache), state) in self.each().zip(&mut next) {
            for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                *state = wanted.automaton.dfa.next_state(cache, *state, byte).ok()?;
            }
        }
        Some(next)
    }

    /// Whether a string that ends here meets every requirement.
    fn accepts(&mut self, states: &[LazyStateID]) -> Option<bool> {
        let mut accepted = true;
        for ((wanted, cache), state) in self.each().zip(states) {
            accepted &= wanted.automaton.dfa.next_eoi_state(cache, *state).ok()?.is_match() == wanted.matches;
        }
        Some(accepted)
    }

    fn is_hopeless(&self, states: &[LazyStateID]) -> bool {
        self.requirements.iter().zip(states).any(|(wanted, state)| wanted.matches && state.is_dead())
    }
}

/// One character of each range that the automata tell apart: the readable ones, and the others.
fn alphabet(requirements: &[Requirement]) -> (Vec<char>, Vec<char>) {
    let boundaries = requirements.iter().flat_map(|wanted| wanted.automaton.boundaries.iter().copied());
    let mut characters: Vec<char> = boundaries.chain(['\0', ' ', 'a']).collect::<BTreeSet<_>>().into_iter().collect();
    characters.sort_by_key(|c| (!c.is_ascii_lowercase(), !c.is_ascii_alphanumeric(), *c == ' '));
    characters.into_iter().partition(|c| c.is_ascii_graphic() || *c == ' ')
}
