//! The routes from an event's root to a change. They may be endless, so they are asked about and never listed.

use std::sync::Arc;

use super::{Change, RouteQuestions};
use crate::model::{FieldSet, Prefix, TouchedFields};

struct OneRoute(String);

impl RouteQuestions for OneRoute {
    fn is_only_within(&self, fields: &[&str]) -> bool {
        Change::path_is_within(&self.0, fields)
    }

    fn follow(&self, from: Prefix, fields: &mut TouchedFields<'_>) {
        fields.end_with(from, &self.0);
    }
}

/// Routes that start in a part of the event, such as `headers`.
struct RoutesInPart {
    part: &'static str,
    sets: Vec<Arc<dyn RouteQuestions>>,
}

impl RouteQuestions for RoutesInPart {
    fn is_only_within(&self, fields: &[&str]) -> bool {
        let inner: Vec<&str> =
            fields.iter().filter_map(|field| field.strip_prefix(self.part)?.strip_prefix('.')).collect();
        fields.contains(&self.part) || self.sets.iter().all(|set| set.is_only_within(&inner))
    }

    fn follow(&self, from: Prefix, fields: &mut TouchedFields<'_>) {
        for inside in fields.advance(from, self.part) {
            self.sets.iter().for_each(|set| set.follow(inside, fields));
        }
    }
}

impl Change {
    /// Whether every route from the event's root to the change passes through one of these fields.
    pub fn is_only_within(&self, fields: &[&str]) -> bool {
        self.route_sets().iter().all(|set| set.is_only_within(fields))
    }

    /// The first of the fields that the change is to, inside or around, by any route.
    pub fn first_touched(&self, fields: &FieldSet) -> Option<usize> {
        let mut touched = TouchedFields::among(fields);
        self.route_sets().iter().for_each(|set| set.follow(Prefix::EMPTY, &mut touched));
        touched.first()
    }

    /// Whether the path is that of one of the fields, or of something inside one.
    pub fn path_is_within(path: &str, fields: &[&str]) -> bool {
        let ends_a_name = |rest: &str| rest.is_empty() || rest.starts_with(['.', '[']);
        fields.iter().any(|field| path.strip_prefix(field).is_some_and(ends_a_name))
    }

    /// The change as an event reaches it: shown at `path`, which is one of its `routes`.
    pub fn reached(self, path: String, routes: impl RouteQuestions + 'static) -> Self {
        Self { path, routes: vec![Arc::new(routes)], ..self }
    }

    /// Moves the change into a part of the event, such as `headers`.
    pub fn under(self, part: &'static str) -> Self {
        let path = if self.path.is_empty() { part.to_owned() } else { format!("{part}.{}", self.path) };
        let sets = self.route_sets();
        self.reached(path, RoutesInPart { part, sets })
    }

    /// Adds the routes of the same change, met once more in the same event.
    pub fn add_routes_of(&mut self, repeat: Self) {
        if self.routes.is_empty() {
            self.routes = self.route_sets();
        }
        self.routes.extend(repeat.route_sets());
    }

    fn route_sets(&self) -> Vec<Arc<dyn RouteQuestions>> {
        if self.routes.is_empty() { vec![Arc::new(OneRoute(self.path.clone()))] } else { self.routes.clone() }
    }
}
