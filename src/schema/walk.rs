//! Walks the types of two sides together. Each pair of types is compared once, however many events and paths reach it,
//! and no recursion is used, so cycles and long chains end.

mod routes;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::model::{Change, ChangeKind};
use routes::{Branching, ELLIPSIS, EventRoutes, RouteGraph, RouteSet, extend};

/// A deeper path is shown by its end, and gets no witness.
const LONGEST_TRAIL: usize = 48;
/// How many labels that end has.
const SHOWN_END: usize = LONGEST_TRAIL + 1;

pub trait Comparer {
    type Pair: Clone + Eq + Hash;
    /// How a pair leads to the next, in the encoding's terms.
    type Edge: Clone;
    /// What a witness for a change is made from.
    type Proof: Clone + Default;

    /// Compares the two types themselves, and names the pairs of types inside them.
    fn step(&mut self, pair: &Self::Pair, step: &mut PairStep<Self>);

    /// Whether a step gave up because this event's budget was spent.
    fn was_cut_short(&self) -> bool {
        false
    }
}

/// What comparing one pair yields.
pub struct PairStep<C: Comparer + ?Sized> {
    found: Vec<(Change, C::Proof)>,
    next: Vec<(String, C::Edge, C::Pair)>,
}

impl<C: Comparer> PairStep<C> {
    pub fn found(&mut self, change: Change) {
        self.proved(change, C::Proof::default());
    }

    pub fn found_all(&mut self, changes: impl IntoIterator<Item = Change>) {
        changes.into_iter().for_each(|change| self.found(change));
    }

    pub fn proved(&mut self, change: Change, proof: C::Proof) {
        self.found.push((change, proof));
    }

    /// Takes back the changes of these kinds that were found so far.
    pub fn forget(&mut self, kinds: &[ChangeKind]) {
        self.found.retain(|(change, _)| !kinds.contains(&change.kind));
    }

    /// `label` is the part of the path: a field's name, `[]`, or nothing for a variant.
    pub fn descend(&mut self, label: &str, edge: C::Edge, pair: C::Pair) {
        self.next.push((label.to_owned(), edge, pair));
    }
}

struct Descent<C: Comparer> {
    label: String,
    edge: C::Edge,
    to: usize,
}

struct Visited<C: Comparer> {
    found: Vec<(Change, C::Proof)>,
    /// Once the pair is explored, only those that lead to a change.
    descents: Vec<Descent<C>>,
    /// Its number in the graph of routes. It has one only if a change is here or below.
    stop: Option<usize>,
    corridor: Option<Corridor>,
}

/// A run of pairs that have no change of their own and one way on. Events skip it, or many events on one long chain
/// of types would take quadratic time.
#[derive(Clone, Copy)]
struct Corridor {
    /// The descents from here to its end.
    length: usize,
    /// The pair to skip to. The last `SHOWN_END` descents are still walked, since a path shows them.
    landing: usize,
}

/// One way of getting to a pair from the event's root.
struct Approach {
    pair: usize,
    /// `None` at the root, and after a skip.
    from: Option<Origin>,
}

#[derive(Clone, Copy)]
struct Origin {
    approach: usize,
    /// Which of that pair's descents was taken.
    descent: usize,
}

/// A change as one event reaches it.
pub struct FoundChange<C: Comparer> {
    pub change: Change,
    pub proof: C::Proof,
    pub pair: C::Pair,
    /// From that pair up to the root: each pair, with the edge that leaves it. `None` if it is too long.
    pub trail: Option<Vec<(C::Pair, C::Edge)>>,
}

pub struct Walk<C: Comparer> {
    pub comparer: C,
    pairs: IndexMap<C::Pair, Visited<C>, FxBuildHasher>,
    routes: RouteGraph,
}

impl<C: Comparer> Walk<C> {
    pub fn new(comparer: C) -> Self {
        Self { comparer, pairs: IndexMap::default(), routes: RouteGraph::default() }
    }

    /// Every change below `root`, once, by its shortest path.
    pub fn changes(&mut self, root: C::Pair) -> Vec<FoundChange<C>> {
        let first_new = self.pairs.len();
        let root = self.enter(root);
        self.explore(first_new);
        let reached = self.nearest_first(root);
        // Another event may have the budget to finish what this one could not.
        if self.comparer.was_cut_short() {
            self.pairs.truncate(first_new);
        }
        reached
    }

    fn pair(&self, index: usize) -> C::Pair {
        self.pairs.keys()[index].clone()
    }

    fn enter(&mut self, pair: C::Pair) -> usize {
        let entry = self.pairs.entry(pair);
        let index = entry.index();
        entry.or_insert_with(|| Visited { found: Vec::new(), descents: Vec::new(), stop: None, corridor: None });
        index
    }

    /// Compares the pairs from `first_new` on, and all that they lead to.
    fn explore(&mut self, first_new: usize) {
        let mut index = first_new;
        while index < self.pairs.len() {
            let mut step = PairStep { found: Vec::new(), next: Vec::new() };
            self.comparer.step(&self.pair(index), &mut step);
            let descents =
                step.next.into_iter().map(|(label, edge, pair)| Descent { label, edge, to: self.enter(pair) });
            self.pairs[index].descents = descents.collect();
            self.pairs[index].found = step.found;
            index += 1;
        }
        let changed = self.number_changed(first_new);
        for index in first_new..self.pairs.len() {
            let mut descents = std::mem::take(&mut self.pairs[index].descents);
            descents.retain(|descent| self.pairs[descent.to].stop.is_some());
            self.pairs[index].descents = descents;
        }
        for index in changed {
            self.pairs[index].corridor = self.corridor_from(index);
            let ways = self.pairs[index].descents.iter().filter_map(|descent| {
                Some(Branching { label: descent.label.clone(), to: self.pairs[descent.to].stop? })
            });
            self.routes.add_stop(ways.collect(), !self.pairs[index].found.is_empty());
        }
    }

    /// Gives a stop to each new pair that leads to a change, and lists them in that order. A pair with no change of
    /// its own comes after one that it leads to.
    fn number_changed(&mut self, first_new: usize) -> Vec<usize> {
        let mut users = FxHashMap::<usize, Vec<usize>>::default();
        let mut waiting = Vec::new();
        for index in first_new..self.pairs.len() {
            let Visited { found, descents, .. } = &self.pairs[index];
            if !found.is_empty() || descents.iter().any(|descent| self.pairs[descent.to].stop.is_some()) {
                waiting.push(index);
            }
            for descent in descents.iter().filter(|descent| descent.to >= first_new) {
                users.entry(descent.to).or_default().push(index);
            }
        }
        let first_stop = self.routes.next_stop();
        let mut changed = Vec::new();
        while let Some(index) = waiting.pop() {
            if self.pairs[index].stop.is_none() {
                self.pairs[index].stop = Some(first_stop + changed.len());
                changed.push(index);
                waiting.extend(users.remove(&index).unwrap_or_default());
            }
        }
        changed
    }

    fn corridor_from(&self, index: usize) -> Option<Corridor> {
        let Visited { found, descents, .. } = &self.pairs[index];
        let mut onward = descents.iter().map(|descent| descent.to).filter(|to| *to != index);
        let next = onward.next()?;
        if !found.is_empty() || onward.any(|other| other != next) {
            return None;
        }
        let rest = self.pairs[next].corridor.unwrap_or(Corridor { length: 0, landing: next });
        let landing = if rest.length < SHOWN_END { index } else { rest.landing };
        Some(Corridor { length: rest.length + 1, landing })
    }

    /// The changes in the order of their depth, and of their fields where that is equal.
    fn nearest_first(&self, root: usize) -> Vec<FoundChange<C>> {
        let Some(first_stop) = self.pairs[root].stop else { return Vec::new() };
        let routes = EventRoutes::new(&self.routes, first_stop);
        let mut approaches = vec![Approach { pair: root, from: None }];
        let mut waiting = BinaryHeap::from([Reverse((0, 0))]);
        let mut seen = FxHashSet::default();
        let mut reached = Vec::new();
        while let Some(Reverse((depth, approach))) = waiting.pop() {
            let pair = approaches[approach].pair;
            if !seen.insert(pair) {
                continue;
            }
            let visited = &self.pairs[pair];
            if let Some(Corridor { length, landing }) = visited.corridor
                && landing != pair
            {
                waiting.push(Reverse((depth + length - SHOWN_END, approaches.len())));
                approaches.push(Approach { pair: landing, from: None });
                continue;
            }
            for (descent, Descent { to, .. }) in visited.descents.iter().enumerate() {
                waiting.push(Reverse((depth + 1, approaches.len())));
                approaches.push(Approach { pair: *to, from: Some(Origin { approach, descent }) });
            }
            if !visited.found.is_empty() {
                self.report(&routes, &approaches, approach, &mut reached);
            }
        }
        reached
    }

    /// Adds the changes of the pair that `approaches[last]` gets to.
    fn report(
        &self,
        event: &Arc<EventRoutes>,
        approaches: &[Approach],
        last: usize,
        reached: &mut Vec<FoundChange<C>>,
    ) {
        let pair = approaches[last].pair;
        let origins = std::iter::successors(approaches[last].from, |origin| approaches[origin.approach].from);
        let above: Vec<(usize, &Descent<C>)> = origins
            .take(SHOWN_END)
            .map(|origin| {
                let outer = approaches[origin.approach].pair;
                (outer, &self.pairs[outer].descents[origin.descent])
            })
            .collect();
        let whole = above.len() <= LONGEST_TRAIL;
        let start = if whole { "" } else { ELLIPSIS };
        let path = above.iter().rev().fold(start.to_owned(), |path, (_, descent)| extend(path, &descent.label));
        let trail: Option<Vec<_>> =
            whole.then(|| above.iter().map(|(outer, descent)| (self.pair(*outer), descent.edge.clone())).collect());
        let end = self.pairs[pair].stop.expect("a pair with a change has a stop");
        for (change, proof) in &self.pairs[pair].found {
            let routes = RouteSet {
                event: Arc::clone(event),
                end,
                last_label: change.path.clone(),
                shown: extend(path.clone(), &change.path),
            };
            let change = change.clone().reached(routes.shown.clone(), routes);
            reached.push(FoundChange { change, proof: proof.clone(), pair: self.pair(pair), trail: trail.clone() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::SourceFile;

    /// Each type has fields that lead to other types. A type with no entry has changed.
    struct Types(FxHashMap<usize, Vec<(String, usize)>>);

    impl Comparer for Types {
        type Pair = usize;
        type Edge = ();
        type Proof = ();

        fn step(&mut self, pair: &usize, step: &mut PairStep<Self>) {
            let at = Arc::new(SourceFile::decode("a", "".into(), b"")).start();
            match self.0.get(pair) {
                Some(fields) => fields.iter().for_each(|(name, inner)| step.descend(name, (), *inner)),
                None => step.found(Change::new(ChangeKind::TypeChanged, &at, "changed")),
            }
        }
    }

    /// Type `n` has the field `fn`, which leads to the next.
    fn chain(length: usize) -> Types {
        Types((0..length).map(|n| (n, vec![(format!("f{n}"), n + 1)])).collect())
    }

    fn path(fields: std::ops::Range<usize>) -> String {
        fields.map(|n| format!("f{n}")).collect::<Vec<_>>().join(".")
    }

    #[test]
    fn a_path_has_the_same_end_wherever_an_event_enters_a_chain() {
        let mut walk = Walk::new(chain(200));
        for root in [100, 0, 150, 151, 152, 199] {
            let paths: Vec<String> = walk.changes(root).into_iter().map(|reached| reached.change.path).collect();
            let expected = if root < 152 { format!("….{}", path(151..200)) } else { path(root..200) };
            assert_eq!(paths, [expected], "{root}");
        }
    }

    #[test]
    fn a_shortened_path_covers_a_chain_only_if_it_is_entered_once() {
        let mut types = chain(200);
        types.0.insert(1000, vec![("a".to_owned(), 0), ("b".to_owned(), 20)]);
        let mut walk = Walk::new(types);
        for (root, covered) in [(0, true), (1000, false)] {
            let change = walk.changes(root).remove(0).change;
            assert_eq!(change.is_only_within(&[&change.path]), covered, "{root}");
        }
    }

    #[test]
    fn a_skipped_chain_counts_with_its_length_and_as_a_route() {
        let mut types = chain(200);
        types.0.insert(1000, vec![("long".to_owned(), 0), ("short".to_owned(), 160)]);
        let reached = Walk::new(types).changes(1000);
        let [FoundChange { change, .. }] = &reached[..] else { panic!("one change is expected") };
        assert_eq!(change.path, format!("short.{}", path(160..200)));
        assert!(!change.is_only_within(&["short"]));
        assert!(change.is_only_within(&["short", "long.f0.f1"]));
    }
}
