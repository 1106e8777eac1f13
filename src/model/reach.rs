//! The search of a graph, be it one of files or of types.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// Adds to `seen` the starts and all that they lead to, and gives what is new, nearest first. Nothing that was seen before
/// is entered again, so that many searches can share one set.
pub fn reach<T: Copy + Eq + Hash, Next: IntoIterator<Item = T>>(
    seen: &mut FxHashSet<T>,
    starts: impl IntoIterator<Item = T>,
    mut next: impl FnMut(T) -> Next,
) -> Vec<T> {
    let mut found: Vec<T> = starts.into_iter().filter(|start| seen.insert(*start)).collect();
    let mut position = 0;
    while let Some(&node) = found.get(position) {
        found.extend(next(node).into_iter().filter(|node| seen.insert(*node)));
        position += 1;
    }
    found
}
