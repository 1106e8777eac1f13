//! All the fields that a consumer reads, as a tree of their names, so that a route is followed once for all of them.

use rustc_hash::FxHashMap;

use super::FieldPath;
use super::field_path::ANY_KEY;
use crate::words::fold;

/// A field is known by its position in the list that the set was made from.
pub struct FieldSet {
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    next: FxHashMap<String, Prefix>,
    first_ending_here: Option<usize>,
    first_passing_here: Option<usize>,
}

/// The names that some of the fields start with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Prefix(usize);

impl Prefix {
    pub const EMPTY: Self = Self(0);
}

impl FieldSet {
    pub fn new(paths: &[String]) -> Self {
        let mut nodes = vec![Node::default()];
        for (position, path) in paths.iter().enumerate() {
            let mut at = Prefix::EMPTY;
            for name in FieldPath::new(path).names() {
                let unused = Prefix(nodes.len());
                nodes[at.0].first_passing_here.get_or_insert(position);
                at = *nodes[at.0].next.entry(name.clone()).or_insert(unused);
                if at == unused {
                    nodes.push(Node::default());
                }
            }
            nodes[at.0].first_passing_here.get_or_insert(position);
            nodes[at.0].first_ending_here.get_or_insert(position);
        }
        Self { nodes }
    }

    /// Whether the path is that of one of the fields, or of something inside one or around one.
    pub fn overlaps(&self, path: &str) -> bool {
        let mut touched = TouchedFields::among(self);
        touched.end_with(Prefix::EMPTY, path);
        touched.first().is_some()
    }
}

/// The fields that some routes pass through, or end on the way to.
pub struct TouchedFields<'s> {
    nodes: &'s [Node],
    first: Option<usize>,
}

impl<'s> TouchedFields<'s> {
    pub fn among(set: &'s FieldSet) -> Self {
        Self { nodes: &set.nodes, first: set.nodes[0].first_ending_here }
    }

    pub fn first(&self) -> Option<usize> {
        self.first
    }

    /// A route that has matched `from` goes on by `label`. Gives each prefix that it may then have matched.
    pub fn advance(&mut self, from: Prefix, label: &str) -> Vec<Prefix> {
        let (nodes, mut matched) = (self.nodes, vec![from]);
        for name in FieldPath::names_in(label) {
            if name == ANY_KEY {
                // A consumer may name a map's key, or leave it out.
                let keys: Vec<Prefix> = matched.iter().flat_map(|at| nodes[at.0].next.values().copied()).collect();
                matched.extend(keys);
                matched.sort_unstable();
                matched.dedup();
            } else {
                let name = fold(name);
                matched = matched.iter().filter_map(|at| nodes[at.0].next.get(&name).copied()).collect();
            }
            matched.iter().for_each(|at| self.note(nodes[at.0].first_ending_here));
        }
        matched
    }

    /// The same for a route's last label.
    pub fn end_with(&mut self, from: Prefix, label: &str) {
        for at in self.advance(from, label) {
            self.note(self.nodes[at.0].first_passing_here);
        }
    }

    fn note(&mut self, field: Option<usize>) {
        self.first = self.first.into_iter().chain(field).min();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_touched_first_where_one_of_its_fields_is() {
        let fields = ["total.amount", "lines.unit_price", "total", "prices.eur.net", "prices.net", "id", "*"];
        let paths = ["", "total", "total.tax", "totals", "lines[].unitPrice.x", "prices.*.net", "prices.*.gross", "*"];
        for start in 0..=fields.len() {
            for end in start..=fields.len() {
                let listed = Vec::from_iter(fields[start..end].iter().map(|field| (*field).to_owned()));
                let set = FieldSet::new(&listed);
                for path in paths {
                    let mut touched = TouchedFields::among(&set);
                    touched.end_with(Prefix::EMPTY, path);
                    let first = listed.iter().position(|field| FieldPath::new(field).overlaps(path));
                    assert_eq!(touched.first(), first, "{listed:?} {path}");
                }
            }
        }
    }
}
