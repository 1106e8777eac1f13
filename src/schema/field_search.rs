//! Finds fields by name in many events at once. Each type is read once, and a walk enters only the types that lead to
//! such a field.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FieldInfo, TypeGraph, TypeRef};
use crate::model::reach;

pub struct FieldSearch<'t> {
    types: &'t TypeGraph,
    /// Holds all that any of its types reaches.
    known: FxHashMap<TypeRef, KnownType<'t>>,
    /// Events that use the same types share one walk.
    walks: FxHashMap<Vec<TypeRef>, Vec<ShortestPath<'t>>>,
}

struct KnownType<'t> {
    /// Its own fields that are wanted.
    wanted: Vec<FieldInfo>,
    /// Its fields whose type leads to a wanted field.
    links: Vec<FieldLink<'t>>,
}

#[derive(Clone, Copy)]
struct FieldLink<'t> {
    field: &'t str,
    to: TypeRef,
}

/// The shortest way to a type that has wanted fields.
struct ShortestPath<'t> {
    at: TypeRef,
    /// Which of the walk's starting types the way begins at.
    start: usize,
    /// The last fields on the way, innermost first.
    fields: Vec<&'t str>,
}

/// A type that a walk has entered, and how.
struct Visit<'t> {
    link: FieldLink<'t>,
    start: usize,
    parent: Option<usize>,
}

impl<'t> FieldSearch<'t> {
    pub fn new(types: &'t TypeGraph) -> Self {
        Self { types, known: FxHashMap::default(), walks: FxHashMap::default() }
    }

    /// Nearest first. `wanted` must be the same in every call.
    pub fn find(&mut self, root: TypeRef, wanted: impl Fn(&str) -> bool) -> Vec<FieldInfo> {
        self.learn(root, wanted);
        let known = &self.known;
        let links = &known[&root].links;
        let starts = links.iter().map(|link| link.to).collect();
        let arrivals = self.walks.entry(starts).or_insert_with(|| walk(known, links));
        let mut found = known[&root].wanted.clone();
        for arrival in arrivals.iter().filter(|arrival| arrival.at != root) {
            let parents = arrival.fields.iter().copied().chain([links[arrival.start].field]);
            found.extend(known[&arrival.at].wanted.iter().map(|field| field.clone().inside(parents.clone())));
        }
        found
    }

    /// Reads the types below `root` that no earlier root has reached.
    fn learn(&mut self, root: TypeRef, wanted: impl Fn(&str) -> bool) {
        let mut fresh = FxHashMap::<TypeRef, KnownType<'t>>::default();
        let (mut users, mut with_wanted) = (FxHashMap::<TypeRef, Vec<TypeRef>>::default(), Vec::new());
        reach(&mut FxHashSet::default(), [root], |payload| {
            if let Some(known) = self.known.get(&payload) {
                with_wanted.extend((!known.wanted.is_empty() || !known.links.is_empty()).then_some(payload));
                return Vec::new();
            }
            let links = Vec::from_iter(self.types.field_types(payload).map(|(field, to)| FieldLink { field, to }));
            let parts = Vec::from_iter(links.iter().map(|link| link.to));
            parts.iter().for_each(|part| users.entry(*part).or_default().push(payload));
            let wanted = self.types.own_fields(payload, &wanted);
            with_wanted.extend((!wanted.is_empty()).then_some(payload));
            fresh.insert(payload, KnownType { wanted, links });
            parts
        });
        let mut fruitful = FxHashSet::default();
        reach(&mut fruitful, with_wanted, |payload| users.remove(&payload).unwrap_or_default());
        for (payload, mut known) in fresh {
            known.links.retain(|link| fruitful.contains(&link.to));
            self.known.insert(payload, known);
        }
    }
}

/// Breadth first, from the types that `starts` lead to.
fn walk<'t>(known: &FxHashMap<TypeRef, KnownType<'t>>, starts: &[FieldLink<'t>]) -> Vec<ShortestPath<'t>> {
    let mut seen = FxHashSet::default();
    let mut visits: Vec<Visit<'t>> = Vec::new();
    for (start, link) in starts.iter().enumerate().filter(|(_, link)| seen.insert(link.to)) {
        visits.push(Visit { link: *link, start, parent: None });
    }
    let mut arrivals = Vec::new();
    let mut next = 0;
    while let Some(visit) = visits.get(next) {
        let (at, start) = (visit.link.to, visit.start);
        if !known[&at].wanted.is_empty() {
            let way = std::iter::successors(Some(visit), |visit| Some(&visits[visit.parent?]));
            let below_start = way.take_while(|visit| visit.parent.is_some());
            let fields = below_start.take(FieldInfo::MOST_PARENTS).map(|visit| visit.link.field).collect();
            arrivals.push(ShortestPath { at, start, fields });
        }
        let onward = known[&at].links.iter().filter(|link| seen.insert(link.to));
        visits.extend(onward.map(|link| Visit { link: *link, start, parent: Some(next) }));
        next += 1;
    }
    arrivals
}
