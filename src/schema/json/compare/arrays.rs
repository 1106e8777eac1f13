//! The items of arrays and tuples.

use super::JsonComparer;
use super::pair::{Edge, ViewPair};
use super::view::View;
use crate::schema::json::Assertion;
use crate::schema::walk::PairStep;

impl<'a> JsonComparer<'a> {
    pub(super) fn arrays(&mut self, both: &ViewPair<'a>, step: &mut PairStep<Self>) {
        let items = |view: &View<'a>| {
            let found = view.assertions().filter_map(|(assertion, atom)| match assertion {
                Assertion::Items { from, onward } => Some((*from, *onward, atom.part(0))),
                _ => None,
            });
            found.collect::<Vec<_>>()
        };
        let (old, new) = (items(&both.old), items(&both.new));
        // From here on, all positions are alike.
        let Some(tail) = old.iter().chain(&new).map(|(from, onward, _)| from + usize::from(!onward)).max() else {
            return;
        };
        for index in 0..=tail {
            let [before, after] = [(&both.old, &old), (&both.new, &new)].map(|(view, items)| {
                let applying = items.iter().filter(|(from, onward, _)| *from == index || *onward && *from < index);
                view.place.inner(applying.map(|(.., schema)| *schema).collect())
            });
            let label = if index == tail { "[]".to_owned() } else { format!("[{index}]") };
            step.descend(&label, Edge::Item { from: index, onward: index == tail }, both.pair(before, after));
        }
    }
}
