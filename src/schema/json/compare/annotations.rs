//! Changes to what a schema says of a value without asserting it: its words, its default and unknown keywords.

use std::collections::BTreeSet;

use super::pair::ViewPair;
use super::view::Ignored;
use crate::model::{Change, ChangeKind, Location};
use crate::words::{shorten, some_of};

pub(super) fn changes(both: &ViewPair<'_>) -> impl Iterator<Item = Change> {
    let (old, new, at) = (&both.old, &both.new, both.new.at());
    let reworded = (old.words != new.words)
        .then(|| Change::new(ChangeKind::DocsChanged, at, "has another description or example"));
    [reworded, default(both), ignored_keywords(&old.ignored, &new.ignored, at)].into_iter().flatten()
}

/// No validator acts on a default, but generated code may, so reviewers are shown the change.
fn default(both: &ViewPair<'_>) -> Option<Change> {
    let shown = |values: &BTreeSet<&str>| some_of(values.iter().map(|value| format!("`{}`", shorten(value, 40))), 3);
    let detail = match (&both.old.defaults, &both.new.defaults) {
        (old, new) if old == new => return None,
        (old, new) if old.is_empty() => format!("gained the default {}", shown(new)),
        (old, new) if new.is_empty() => format!("lost the default {}", shown(old)),
        (old, new) => format!("changed its default from {} to {}", shown(old), shown(new)),
    };
    Some(Change { is_notice: true, ..Change::new(ChangeKind::DocsChanged, both.new.at(), detail) })
}

pub fn ignored_keywords(old: &Ignored<'_>, new: &Ignored<'_>, at: &Location) -> Option<Change> {
    let keywords: BTreeSet<String> =
        old.symmetric_difference(new).map(|(keyword, _)| format!("`{}`", shorten(keyword, 60))).collect();
    if keywords.is_empty() {
        return None;
    }
    let detail = format!("differs in {}, which validators ignore", some_of(keywords, 4));
    Some(Change::new(ChangeKind::DocsChanged, at, detail))
}
