//! Strings: a few likely ones first, then a breadth-first search through the product of the patterns' automata.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexMap;
use regex_automata::hybrid::LazyStateID;
use regex_automata::{Anchored, Input};
use rustc_hash::FxBuildHasher;

use super::patterns::Automaton;
use super::search::Branch;
use super::{HEAVIEST, Outcome, Solver, Term};
use crate::model::Value;
use crate::schema::json::{Assertion, Note};

fn sample_of(format: &str) -> Option<&'static str> {
    Some(match format {
        "uuid" => Value::SAMPLE_UUID,
        "date-time" => "2030-01-01T00:00:00Z",
        "date" => "2030-01-01",
        "time" => "00:00:00Z",
        "email" => "a@example.com",
        "uri" | "url" => "https://example.com/",
        "ipv4" => "192.0.2.1",
        _ => return None,
    })
}

impl<'a> Solver<'a> {
    pub(super) fn string(&mut self, branch: &Branch<'a>, (least, most): (usize, usize)) -> Outcome {
        if least > HEAVIEST {
            return Outcome::Unknown;
        }
        self.spend(least / 64);
        let samples = branch.assertions().filter_map(|(assertion, ..)| match assertion {
            Assertion::Note(Note::Format(format)) => sample_of(format).map(str::to_owned),
            _ => None,
        });
        for text in samples.chain(["a", "b", "c"].map(|letter| letter.repeat(least.max(1).min(most)))) {
            let value = Value::String(text);
            if self.meets(&branch.facts, &value) == Some(true) {
                return Outcome::Found(value);
            }
        }
        let mut wanted: Vec<(&str, bool)> = branch
            .facts
            .iter()
            .filter_map(
                |fact| if let Term::Matches(pattern, matches) = fact { Some((*pattern, *matches)) } else { None },
            )
            .collect();
        wanted.sort_unstable();
        if wanted.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1) {
            return Outcome::Empty;
        }
        wanted.dedup();
        // Leaving out a pattern that has no automaton can only admit too much, and the result is checked.
        let mut automata: Vec<_> =
            wanted.into_iter().filter_map(|(pattern, matches)| Some((self.patterns.get(pattern)?, matches))).collect();
        let excluded = branch
            .sets(false)
            .flatten()
            .filter_map(|value| if let Value::String(text) = value { Some(text) } else { None });
        let excluded: Vec<String> = excluded.map(|text| regex_syntax::escape(text)).collect();
        if !excluded.is_empty() && self.spend(500 + excluded.len() * 20) {
            automata.extend(
                Automaton::new(&format!("^(?:{})$", excluded.join("|"))).map(|automaton| (Rc::new(automaton), false)),
            );
        }
        let (readable, others) = alphabet(&automata);
        match self.shortest(&automata, &readable, least, most) {
            Some(Outcome::Empty) => self.shortest(&automata, &[readable, others].concat(), least, most),
            outcome => outcome,
        }
        .unwrap_or(Outcome::Unknown)
    }

    /// `None` if an automaton or the budget runs out.
    fn shortest(
        &mut self,
        automata: &[(Rc<Automaton>, bool)],
        alphabet: &[char],
        least: usize,
        most: usize,
    ) -> Option<Outcome> {
        let mut caches: Vec<_> = automata.iter().map(|(automaton, _)| automaton.dfa.create_cache()).collect();
        let start = Input::new("").anchored(Anchored::Yes);
        let first = automata
            .iter()
            .zip(&mut caches)
            .map(|((automaton, _), cache)| automaton.dfa.start_state_forward(cache, &start).ok());
        // Each state, with the length counted up to `least`: the state and the character before it, and its true length.
        let mut states = IndexMap::<(Vec<LazyStateID>, usize), (usize, char, usize), FxBuildHasher>::default();
        states.insert((first.collect::<Option<_>>()?, 0), (0, ' ', 0));
        let mut position = 0;
        while let Some(((current, _), &(.., length))) = states.get_index(position) {
            let current = current.clone();
            let mut accepted = length >= least;
            for (((automaton, matches), cache), state) in automata.iter().zip(&mut caches).zip(&current) {
                accepted &= automaton.dfa.next_eoi_state(cache, *state).ok()?.is_match() == *matches;
            }
            if accepted {
                let before = std::iter::successors(Some(position), |position| Some(states[*position].0));
                let reversed: Vec<char> = before.take(length).map(|position| states[position].1).collect();
                return Some(Outcome::Found(Value::String(reversed.into_iter().rev().collect())));
            }
            if !self.spend(4 + alphabet.len() * automata.len() / 4) {
                return None;
            }
            for character in alphabet.iter().filter(|_| length < most) {
                let mut next = current.clone();
                for (((automaton, _), cache), state) in automata.iter().zip(&mut caches).zip(&mut next) {
                    for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                        *state = automaton.dfa.next_state(cache, *state, byte).ok()?;
                    }
                }
                if !automata.iter().zip(&next).any(|((_, matches), state)| *matches && state.is_dead()) {
                    states.entry((next, least.min(length + 1))).or_insert((position, *character, length + 1));
                }
            }
            position += 1;
        }
        Some(Outcome::Empty)
    }
}

/// One character of each range that the automata tell apart: the readable ones, and the others.
fn alphabet(automata: &[(Rc<Automaton>, bool)]) -> (Vec<char>, Vec<char>) {
    let boundaries = automata.iter().flat_map(|(automaton, _)| automaton.boundaries.iter().copied());
    let mut characters: Vec<char> = boundaries.chain(['\0', ' ', 'a']).collect::<BTreeSet<_>>().into_iter().collect();
    characters.sort_by_key(|c| (!c.is_ascii_lowercase(), !c.is_ascii_alphanumeric(), *c == ' '));
    characters.into_iter().partition(|c| c.is_ascii_graphic() || *c == ' ')
}
