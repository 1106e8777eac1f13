//! Takes the pairs of types that lead to a change, and tells which fields the routes to a change pass through.
//! There can be exponentially many routes, or endless ones, so all events share one graph of them.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashSet;

use crate::model::{Change, FieldPath, RouteQuestions};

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

    pub fn add_stop_with_change(&self, ways: Vec<Branching>) {
        let mut stops = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let end_of_run = stops.len();
        stops.push(Stop { ways, end_of_run });
    }

    pub fn add_stop(&self, ways: Vec<Branching>) {
        let mut stops = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let end_of_run = match &ways[..] {
            [only] if only.to < stops.len() => stops[only.to].end_of_run,
            _ => stops.len(),
        };
        stops.push(Stop { ways, end_of_run });
    }
}

/// All routes from one event's root to one change.
pub struct RouteSet {
    pub graph: RouteGraph,
    pub root: usize,
    /// The stop that has the change.
    pub end: usize,
    /// The change's path from there.
    pub last_label: String,
    /// The shortest route, as reports show it.
    pub shown: String,
}

impl RouteQuestions for RouteSet {
    fn is_only_within(&self, fields: &[&str]) -> bool {
        let stops = self.graph.0.read().unwrap_or_else(PoisonError::into_inner);
        match (self.shown.starts_with(ELLIPSIS), Change::path_is_within(&self.shown, fields)) {
            (false, false) => false,
            // A shortened path does not say where it starts, so it names a route only if there is no other.
            (true, true) if self.is_one_route(&stops) => true,
            _ => !self.avoids(&stops, fields),
        }
    }

    fn touches(&self, field: &FieldPath) -> bool {
        let stops = self.graph.0.read().unwrap_or_else(PoisonError::into_inner);
        let mut waiting = vec![(self.root, 0)];
        let mut seen = FxHashSet::from_iter([(self.root, 0)]);
        let mut inside = Vec::new();
        while let Some((stop, matched)) = waiting.pop() {
            if field.is_whole(matched) {
                inside.push(stop);
                continue;
            }
            if stop == self.end && !field.advance(matched, &self.last_label).is_empty() {
                return true;
            }
            for way in &stops[stop].ways {
                let onward = field.advance(matched, &way.label).into_iter().map(|matched| (way.to, matched));
                waiting.extend(onward.filter(|next| seen.insert(*next)));
            }
        }
        self.ends_after(&stops, inside)
    }
}

impl RouteSet {
    /// Whether some route passes through none of the fields. A route is spelled out only while it may still become one.
    fn avoids(&self, stops: &[Stop], fields: &[&str]) -> bool {
        let mut waiting = vec![(self.root, "")];
        let mut seen = FxHashSet::from_iter([(self.root, "")]);
        let mut strayed = Vec::new();
        while let Some((stop, path)) = waiting.pop() {
            if stop == self.end && !Change::path_is_within(&extend(path.to_owned(), &self.last_label), fields) {
                return true;
            }
            for way in &stops[stop].ways {
                let longer = extend(path.to_owned(), &way.label);
                if Change::path_is_within(&longer, fields) {
                    continue;
                }
                let Some(field) = fields.iter().find(|field| field.starts_with(&longer)) else {
                    strayed.push(way.to);
                    continue;
                };
                let next = (way.to, &field[..longer.len()]);
                if seen.insert(next) {
                    waiting.push(next);
                }
            }
        }
        self.ends_after(stops, strayed)
    }

    fn is_one_route(&self, stops: &[Stop]) -> bool {
        let mut waiting = vec![self.root];
        let mut seen = FxHashSet::default();
        let mut met_twice = Vec::new();
        while let Some(next) = waiting.pop() {
            let stop = stops[next].end_of_run;
            if seen.insert(stop) {
                waiting.extend(stops[stop].ways.iter().map(|way| way.to));
            } else {
                met_twice.push(stop);
            }
        }
        !self.ends_after(stops, met_twice)
    }

    /// Whether one of the `waiting` stops leads to the change.
    fn ends_after(&self, stops: &[Stop], mut waiting: Vec<usize>) -> bool {
        let mut seen = FxHashSet::default();
        while let Some(next) = waiting.pop() {
            let stop = stops[next].end_of_run;
            if stop == self.end {
                return true;
            }
            if seen.insert(stop) {
                waiting.extend(stops[stop].ways.iter().map(|way| way.to));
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

    /// Routes from the first stop to the field `zip` of the last.
    fn routes(stops: &[&[(&str, usize)]], shown: &str) -> RouteSet {
        let graph = RouteGraph::default();
        for ways in stops {
            graph.add_stop_with_change(
                ways.iter().map(|&(label, to)| Branching { label: label.to_owned(), to }).collect(),
            );
        }
        RouteSet { graph, root: 0, end: stops.len() - 1, last_label: "zip".to_owned(), shown: shown.to_owned() }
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
            assert_eq!(routes.touches(&FieldPath::new(field)), touched, "{field}");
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
