//! Which files take something from which.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::reach;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dependency {
    pub user: String,
    pub used: String,
}

/// Dependencies, to be followed in one direction.
pub struct FileGraph<'d>(FxHashMap<&'d str, Vec<&'d str>>);

impl<'d> FileGraph<'d> {
    pub fn to_used(dependencies: &'d BTreeSet<Dependency>) -> Self {
        Self::of(dependencies.iter().map(|own| (&own.user, &own.used)))
    }

    pub fn to_users(dependencies: impl IntoIterator<Item = &'d Dependency>) -> Self {
        Self::of(dependencies.into_iter().map(|own| (&own.used, &own.user)))
    }

    fn of(steps: impl Iterator<Item = (&'d String, &'d String)>) -> Self {
        let mut next = FxHashMap::<&str, Vec<&str>>::default();
        steps.for_each(|(from, to)| next.entry(from).or_default().push(to));
        Self(next)
    }

    pub fn next(&self, path: &str) -> impl Iterator<Item = &'d str> + use<'_, 'd> {
        self.0.get(path).into_iter().flatten().copied()
    }

    /// The starts, and all that they lead to.
    pub fn reach(&self, starts: impl IntoIterator<Item = &'d str>) -> Vec<&'d str> {
        reach(&mut FxHashSet::default(), starts, |path| self.next(path))
    }
}
