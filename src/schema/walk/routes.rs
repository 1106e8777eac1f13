//! Which fields the routes from an event to a change pass through, for waivers and for consumers' fields.
//! There can be exponentially many routes, or endless ones, so all events share one graph of them.

use std::iter::repeat;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Change, Prefix, RouteQuestions, TouchedFields, reach};

/// Stands for the start of a path that is too long to show.
pub const ELLIPSIS: &str = "…";

pub struct Branching {
    pub label: String,
    pub to: usize,
}

struct Stop {
    ways: Vec<Branching>,
    /// The first stop from here on that has a change or a choice of ways. Searches that need no labels skip to it.
    end_of_run: usize,
}

/// The stops on the ways to changes. It only grows, so a change can hold it while later events add to it.
#[derive(Clone, Default)]
pub struct RouteGraph(Arc<RwLock<Vec<Stop>>>);

impl RouteGraph {
    /// The number that the next stop gets.
    pub fn next_stop(&self) -> usize {
        self.0.read().unwrap_or_else(PoisonError::into_inner).len()
    }

    pub fn add_stop(&self, ways: Vec<Branching>, has_change: bool) {
        let mut stops = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let end_of_run = match &ways[..] {
            [only] if !has_change && only.to < stops.len() => stops[only.to].end_of_run,
            _ => stops.len(),
        };
        stops.push(Stop { ways, end_of_run });
    }
}

/// The routes from one event's root to all its changes.
pub struct EventRoutes {
    graph: RouteGraph,
    root: usize,
    /// For each end of a run, the ways into that run: each by its stop and its position there.
    ways_in: OnceLock<FxHashMap<usize, Vec<(usize, usize)>>>,
}

impl EventRoutes {
    pub fn new(graph: &RouteGraph, root: usize) -> Arc<Self> {
        Arc::new(Self { graph: graph.clone(), root, ways_in: OnceLock::new() })
    }

    /// The event's other changes cost nothing here.
    fn ways_to<'s>(&self, stops: &'s [Stop], end: usize) -> WaysToChange<'s> {
        let ways_in = self.ways_in.get_or_init(|| self.find_ways_in(stops));
        let mut leading = FxHashMap::from_iter([(end, Vec::new())]);
        let ways_into = |stop| ways_in.get(&stop).into_iter().flatten();
        for stop in reach(&mut FxHashSet::default(), [end], |stop| ways_into(stop).map(|(from, _)| *from)) {
            ways_into(stop).for_each(|(from, position)| leading.entry(*from).or_default().push(*position));
        }
        WaysToChange { stops, leading }
    }

    fn find_ways_in(&self, stops: &[Stop]) -> FxHashMap<usize, Vec<(usize, usize)>> {
        let mut ways_in = FxHashMap::<_, Vec<_>>::default();
        let onward = |stop: usize| stops[stop].ways.iter().map(|way| stops[way.to].end_of_run);
        for stop in reach(&mut FxHashSet::default(), [stops[self.root].end_of_run], onward) {
            onward(stop)
                .enumerate()
                .for_each(|(position, next)| ways_in.entry(next).or_default().push((stop, position)));
        }
        ways_in
    }
}

/// The part of the graph that lies between one event's root and one change.
struct WaysToChange<'s> {
    stops: &'s [Stop],
    /// For each end of a run, the positions of its ways that lead to the change.
    leading: FxHashMap<usize, Vec<usize>>,
}

impl WaysToChange<'_> {
    fn from(&self, stop: usize) -> impl Iterator<Item = &Branching> {
        // Within a run there is one way.
        let positions = self.leading.get(&stop).map_or(&[0][..], Vec::as_slice);
        positions.iter().map(move |position| &self.stops[stop].ways[*position])
    }

    fn are_one_route(&self, end: usize) -> bool {
        self.leading.iter().all(|(stop, ways)| ways.len() == usize::from(*stop != end))
    }
}

/// All routes from one event's root to one change.
pub struct RouteSet {
    pub event: Arc<EventRoutes>,
    /// The stop that has the change.
    pub end: usize,
    /// The change's path from there.
    pub last_label: String,
    /// The shortest route, as reports show it.
    pub shown: String,
}

impl RouteQuestions for RouteSet {
    fn is_only_within(&self, fields: &[&str]) -> bool {
        let stops = self.event.graph.0.read().unwrap_or_else(PoisonError::into_inner);
        let ways = || self.event.ways_to(&stops, self.end);
        match (self.shown.starts_with(ELLIPSIS), Change::path_is_within(&self.shown, fields)) {
            (false, false) => false,
            // A shortened path does not say where it starts, so it names a route only if there is no other.
            (true, true) if ways().are_one_route(self.end) => true,
            _ => !self.avoids(&ways(), fields),
        }
    }

    fn follow(&self, from: Prefix, fields: &mut TouchedFields<'_>) {
        let stops = self.event.graph.0.read().unwrap_or_else(PoisonError::into_inner);
        let ways = self.event.ways_to(&stops, self.end);
        reach(&mut FxHashSet::default(), [(self.event.root, from)], |(stop, matched)| {
            if stop == self.end {
                fields.end_with(matched, &self.last_label);
            }
            let onward = |way: &Branching| fields.advance(matched, &way.label).into_iter().zip(repeat(way.to));
            Vec::from_iter(ways.from(stop).flat_map(onward).map(|(matched, stop)| (stop, matched)))
        });
    }
}

impl RouteSet {
    /// Whether some route passes through none of the fields. A route is spelled out only while it may still become one.
    fn avoids(&self, ways: &WaysToChange<'_>, fields: &[&str]) -> bool {
        let mut waiting = vec![(self.event.root, "")];
        let mut seen = FxHashSet::from_iter([(self.event.root, "")]);

        while let Some((stop, path)) = waiting.pop() {
            if stop == self.end && !Change::path_is_within(&extend(path.to_owned(), &self.last_label), fields) {
                return true;
            }
            for way in ways.from(stop) {
                let longer = extend(path.to_owned(), &way.label);
                if Change::path_is_within(&longer, fields) {
                    continue;
                }
                let Some(field) = fields.iter().find(|field| field.starts_with(&longer)) else { return true };
                let next = (way.to, &field[..longer.len()]);
                if seen.insert(next) {
                    waiting.push(next);
                }
            }
        }
        false
    }
}

pub fn extend(mut path: String, label: &str) -> String {
    if !(path.is_empty() || label.is_empty() || label.starts_with('[')) {
        path.push('.');
    }
    path + label
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::FieldSet;

    /// Routes from the first stop to the field `zip` of the last.
    fn routes(stops: &[&[(&str, usize)]], shown: &str) -> RouteSet {
        let graph = RouteGraph::default();
        for ways in stops {
            graph.add_stop(ways.iter().map(|&(label, to)| Branching { label: label.to_owned(), to }).collect(), true);
        }
        RouteSet {
            event: EventRoutes::new(&graph, 0),
            end: stops.len() - 1,
            last_label: "zip".to_owned(),
            shown: shown.to_owned(),
        }
    }

    #[test]
    fn each_use_of_a_type_needs_a_field() {
        let routes = routes(&[&[("bill", 1), ("billing[]", 1)], &[]], "bill.zip");
        assert!(!routes.is_only_within(&["bill"]));
        assert!(!routes.is_only_within(&["bill", "billing[].city"]));
        assert!(routes.is_only_within(&["bill.zip", "billing"]));
    }

    #[test]
    fn a_field_is_touched_by_any_route_and_not_only_the_shortest() {
        let routes = routes(&[&[("other", 1), ("bill", 2), ("stops[]", 2), ("parent", 0)], &[], &[]], "bill.zip");
        for (field, touched) in
            [("stops.zip", true), ("stops", true), ("parent.bill.zip.x", true), ("stops.city", false), ("other", false)]
        {
            let set = FieldSet::new(&[field.to_owned()]);
            let mut fields = TouchedFields::among(&set);
            routes.follow(Prefix::EMPTY, &mut fields);
            assert_eq!(fields.first().is_some(), touched, "{field}");
        }
    }

    #[test]
    fn a_way_that_leads_elsewhere_is_no_route() {
        assert!(routes(&[&[("other", 1), ("bill", 2)], &[], &[]], "bill.zip").is_only_within(&["bill.zip"]));
    }

    #[test]
    fn a_recursive_type_has_routes_through_itself() {
        let routes = routes(&[&[("parent", 0), ("", 0)]], "zip");
        assert!(!routes.is_only_within(&["zip", "parent.zip"]));
        assert!(routes.is_only_within(&["zip", "parent"]));
    }

    #[test]
    fn a_shortened_path_names_only_a_lone_route() {
        let lone = routes(&[&[("a", 1)], &[("t", 2)], &[]], "….t.zip");
        assert!(lone.is_only_within(&["….t.zip"]));
        assert!(lone.is_only_within(&["a"]));
        assert!(!routes(&[&[("a", 1), ("b", 1)], &[("t", 2)], &[]], "….t.zip").is_only_within(&["….t.zip"]));
    }
}
