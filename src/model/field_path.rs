//! A field as a consumer names it, and whether the path of a change concerns it.

use crate::words::{fold, regex};

/// Stands for any key of a map, in the paths of changes.
pub(super) const ANY_KEY: &str = "*";

/// `lines[].unitPrice` and `lines.unit_price` are one path: lists, letter case and separators make no difference.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FieldPath(Vec<String>);

impl FieldPath {
    pub fn new(text: &str) -> Self {
        Self(Self::names_in(text).into_iter().filter(|name| *name != ANY_KEY).map(fold).collect())
    }

    /// The names in a path, as they are written.
    pub fn names_in(text: &str) -> Vec<&str> {
        regex!(r"\.|\[[0-9*]*\]").split(text).map(str::trim).filter(|name| !name.is_empty()).collect()
    }

    /// Folded.
    pub(super) fn names(&self) -> &[String] {
        &self.0
    }

    pub fn is_whole(&self, matched: usize) -> bool {
        matched == self.0.len()
    }

    /// A route that has matched this many names goes on by `label`. Gives each number that it may then have matched,
    /// and none if it has left this field's way.
    pub fn advance(&self, matched: usize, label: &str) -> Vec<usize> {
        let mut counts = vec![matched];
        for name in Self::names_in(label) {
            let step = |count: usize| match self.0.get(count) {
                None => vec![count],
                // A consumer may name a map's key, or leave it out.
                Some(_) if name == ANY_KEY => vec![count, count + 1],
                Some(next) if *next == fold(name) => vec![count + 1],
                Some(_) => Vec::new(),
            };
            counts = counts.into_iter().flat_map(step).collect();
            counts.dedup();
        }
        counts
    }

    /// Whether the path is this field's, or that of something inside it or around it.
    pub fn overlaps(&self, path: &str) -> bool {
        !self.advance(0, path).is_empty()
    }

    /// What follows its first name, if that is `part`.
    pub fn inside(&self, part: &str) -> Option<Self> {
        let (first, rest) = self.0.split_first()?;
        (*first == fold(part)).then(|| Self(rest.to_vec()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_overlaps_what_is_inside_it_and_around_it() {
        for (field, path, overlaps) in [
            ("total", "total.amount", true),
            ("total.amount", "total", true),
            ("total.amount", "", true),
            ("total.amount", "total.currency", false),
            ("total", "totals", false),
            ("lines.unit_price", "lines[].unitPrice", true),
            ("lines[*].sku", "lines[0].sku", true),
            ("prices.eur.net", "prices.*.net", true),
            ("prices.*.net", "prices.*.net", true),
            ("prices.eur.net", "prices.*.gross", false),
        ] {
            assert_eq!(FieldPath::new(field).overlaps(path), overlaps, "{field} {path}");
        }
    }
}
