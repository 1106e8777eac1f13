//! Walking two type graphs side by side. Each pair of types is compared once, however many events and paths reach
//! it, and no recursion is used, so cycles and long chains end.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::Change;

/// A deeper path is shown by its end, and gets no witness.
const LONGEST_TRAIL: usize = 48;

pub trait Comparer {
    type Pair: Clone + Eq + Hash;
    /// How a pair leads to the next, in the encoding's terms.
    type Edge: Clone;
    /// What a witness for a change is made from.
    type Proof: Clone;

    /// Compares the two types themselves, and names the pairs of types inside them.
    fn step(&mut self, pair: &Self::Pair, step: &mut Step<Self>);
}

pub struct Step<C: Comparer + ?Sized> {
    found: Vec<(Change, C::Proof)>,
    next: Vec<(String, C::Edge, C::Pair)>,
}

impl<C: Comparer> Step<C> {
    pub fn found(&mut self, change: Change)
    where
        C::Proof: Default,
    {
        self.proved(change, C::Proof::default());
    }

    pub fn proved(&mut self, change: Change, proof: C::Proof) {
        self.found.push((change, proof));
    }

    /// `label` is the part of the path: a field's name, `[]`, or nothing for a variant.
    pub fn descend(&mut self, label: &str, edge: C::Edge, pair: C::Pair) {
        self.next.push((label.to_owned(), edge, pair));
    }
}

struct Visited<C: Comparer> {
    found: Vec<(Change, C::Proof)>,
    next: Vec<(String, C::Edge, usize)>,
    /// Whether a change is here or below.
    changed: bool,
}

/// A change as one event reaches it.
pub struct Reached<C: Comparer> {
    pub change: Change,
    pub proof: C::Proof,
    pub pair: C::Pair,
    /// From that pair up to the root: each pair, with the edge that leaves it. `None` if it is too long.
    pub trail: Option<Vec<(C::Pair, C::Edge)>>,
}

pub struct Walk<C: Comparer> {
    pub comparer: C,
    pairs: IndexMap<C::Pair, Visited<C>, FxBuildHasher>,
}

impl<C: Comparer> Walk<C> {
    pub fn new(comparer: C) -> Self {
        Self { comparer, pairs: IndexMap::default() }
    }

    /// Every change below `root`, once, by its shortest path.
    pub fn changes(&mut self, root: C::Pair) -> Vec<Reached<C>> {
        let root = self.explore(root);
        // For each pair reached: the position of the pair before it, and which of that one's edges leads here.
        let mut queue = IndexMap::<usize, Option<(usize, usize)>, FxBuildHasher>::from_iter([(root, None)]);
        let mut reached = Vec::new();
        let mut position = 0;
        while let Some((&index, _)) = queue.get_index(position) {
            let visited = &self.pairs[index];
            for (edge, (.., next)) in
                visited.next.iter().enumerate().filter(|(_, (.., next))| self.pairs[*next].changed)
            {
                queue.entry(*next).or_insert(Some((position, edge)));
            }
            if !visited.found.is_empty() {
                let above = std::iter::successors(queue[position], |(before, _)| queue[*before]);
                let above = above
                    .take(LONGEST_TRAIL + 1)
                    .filter_map(|(before, edge)| Some((*queue.get_index(before)?.0, edge)));
                self.report(index, &above.collect::<Vec<_>>(), &mut reached);
            }
            position += 1;
        }
        reached
    }

    fn pair(&self, index: usize) -> C::Pair {
        self.pairs.keys()[index].clone()
    }

    fn report(&self, index: usize, above: &[(usize, usize)], reached: &mut Vec<Reached<C>>) {
        let whole = above.len() <= LONGEST_TRAIL;
        let edge = |&(before, edge): &(usize, usize)| &self.pairs[before].next[edge];
        let start = if whole { String::new() } else { "…".to_owned() };
        let path = above.iter().rev().fold(start, |path, link| extend(path, &edge(link).0));
        let trail =
            whole.then(|| above.iter().map(|link| (self.pair(link.0), edge(link).1.clone())).collect::<Vec<_>>());
        for (change, proof) in &self.pairs[index].found {
            let change = Change { path: extend(path.clone(), &change.path), ..change.clone() };
            reached.push(Reached { change, proof: proof.clone(), pair: self.pair(index), trail: trail.clone() });
        }
    }

    fn enter(&mut self, pair: C::Pair) -> usize {
        let entry = self.pairs.entry(pair);
        let index = entry.index();
        entry.or_insert_with(|| Visited { found: Vec::new(), next: Vec::new(), changed: false });
        index
    }

    /// Compares every new pair below `root`, and marks those that lead to a change.
    fn explore(&mut self, root: C::Pair) -> usize {
        let first_new = self.pairs.len();
        let root = self.enter(root);
        let (mut users, mut changed) = (FxHashMap::<usize, Vec<usize>>::default(), Vec::new());
        let mut index = first_new;
        while index < self.pairs.len() {
            let mut step = Step { found: Vec::new(), next: Vec::new() };
            self.comparer.step(&self.pair(index), &mut step);
            let next: Vec<_> =
                step.next.into_iter().map(|(label, edge, pair)| (label, edge, self.enter(pair))).collect();
            if !step.found.is_empty() || next.iter().any(|(.., inner)| self.pairs[*inner].changed) {
                changed.push(index);
            }
            next.iter()
                .filter(|(.., inner)| *inner >= first_new)
                .for_each(|(.., inner)| users.entry(*inner).or_default().push(index));
            self.pairs[index] = Visited { found: step.found, next, changed: false };
            index += 1;
        }
        while let Some(index) = changed.pop() {
            self.pairs[index].changed = true;
            changed.extend(users.remove(&index).unwrap_or_default());
        }
        root
    }
}

fn extend(mut path: String, label: &str) -> String {
    if !(path.is_empty() || label.is_empty() || label.starts_with('[')) {
        path.push('.');
    }
    path + label
}
