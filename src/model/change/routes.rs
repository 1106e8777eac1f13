//! The routes from an event's root to a change. They may be endless, so they are asked about and never listed.

use std::fmt;
use std::sync::Arc;

use super::Change;

/// Takes paths of fields, and tells whether each of some routes passes through one of them.
type Test = Arc<dyn Fn(&[&str]) -> bool + Send + Sync>;

#[derive(Clone, Default)]
pub enum Routes {
    /// The change's path is the only one.
    #[default]
    OnlyItsPath,
    /// One test for each set of routes that leads to the change.
    Tested(Vec<Test>),
}

impl fmt::Debug for Routes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Routes")
    }
}

impl Change {
    /// Whether every route from the event's root to the change passes through one of these fields.
    pub fn is_only_within(&self, fields: &[&str]) -> bool {
        match &self.routes {
            Routes::OnlyItsPath => Self::path_is_within(&self.path, fields),
            Routes::Tested(tests) => tests.iter().all(|test| test(fields)),
        }
    }

    /// Whether the path is that of one of the fields, or of something inside one.
    pub fn path_is_within(path: &str, fields: &[&str]) -> bool {
        let ends_a_name = |rest: &str| rest.is_empty() || rest.starts_with(['.', '[']);
        fields.iter().any(|field| path.strip_prefix(field).is_some_and(ends_a_name))
    }

    /// The change as an event reaches it: shown at `path`, with the answer to `is_only_within` for all its routes.
    pub fn reached(self, path: String, test: impl Fn(&[&str]) -> bool + Send + Sync + 'static) -> Self {
        Self { path, routes: Routes::Tested(vec![Arc::new(test)]), ..self }
    }

    /// Moves the change into a part of the event, such as `headers`.
    pub fn under(mut self, part: &'static str) -> Self {
        let path = if self.path.is_empty() { part.to_owned() } else { format!("{part}.{}", self.path) };
        let tests = self.take_tests();
        self.reached(path, move |fields| {
            let inner: Vec<&str> =
                fields.iter().filter_map(|field| field.strip_prefix(part)?.strip_prefix('.')).collect();
            fields.contains(&part) || tests.iter().all(|test| test(&inner))
        })
    }

    /// Adds the routes of the same change, met once more in the same event.
    pub fn add_routes_of(&mut self, mut repeat: Self) {
        let mut tests = self.take_tests();
        tests.extend(repeat.take_tests());
        self.routes = Routes::Tested(tests);
    }

    fn take_tests(&mut self) -> Vec<Test> {
        match std::mem::take(&mut self.routes) {
            Routes::Tested(tests) => tests,
            Routes::OnlyItsPath => {
                let path = self.path.clone();
                vec![Arc::new(move |fields| Self::path_is_within(&path, fields))]
            }
        }
    }
}
