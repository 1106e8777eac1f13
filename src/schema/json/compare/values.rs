//! Types, null, enums and constants.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::pair::ViewPair;
use super::{JsonComparer, Proof};
use crate::model::{Change, ChangeKind, Kinds, Sides, Value, Version};
use crate::schema::json::Note;
use crate::schema::json::solver::Term;
use crate::schema::walk::PairStep;
use crate::words::{shorten, some_of};

pub fn listed<'v>(values: impl IntoIterator<Item = &'v Value>) -> String {
    let values: Vec<String> = values.into_iter().map(|value| shorten(&value.plain(), 40)).collect();
    format!("the value{} {}", if values.len() == 1 { "" } else { "s" }, some_of(values, 8))
}

/// The types of the values, null aside, with all numbers as one.
fn family(values: &BTreeSet<Value>) -> Kinds {
    let kinds = Kinds::of(values) - Kinds::NULL;
    if kinds.meets(Kinds::NUMBER) { kinds | Kinds::NUMBER } else { kinds }
}

/// Of two names that are alike but for the version that ends them, just the versions.
fn differing_parts(before: String, after: String) -> (String, String) {
    let version_after = |name: &str, stem: &str| {
        let rest = name.strip_prefix(stem)?.strip_prefix('.')?;
        Version::parse(rest).map(|_| rest.to_owned())
    };
    let (stem, _) = Version::split_name(&before);
    version_after(&before, &stem).zip(version_after(&after, &stem)).unwrap_or((before, after))
}

impl<'a> JsonComparer<'a> {
    pub(super) fn types(&mut self, both: &ViewPair<'a>, step: &mut PairStep<Self>) {
        let (old, new) = (both.old.kinds, both.new.kinds);
        // "Any type" has null in it, which is not worth a change of its own.
        let null = if old == Kinds::ALL || new == Kinds::ALL { Kinds::NONE } else { Kinds::NULL };
        let (gained, lost) = (new - old, old - new);
        let breaks = Sides::when(|side| !(side.writer(lost, gained) - null).is_empty());
        if !breaks.is_empty() {
            let proof = Proof::each(|side| Some(vec![Term::Kinds(side.writer(lost, gained) - null)]));
            // A type that is known by its name alone is no wider than any other.
            let named =
                [&both.old, &both.new].iter().any(|view| view.notes().any(|(note, _)| matches!(note, Note::Named(_))));
            let breaks = if named { Sides::BOTH } else { breaks };
            step.proved(both.retyping().breaking(breaks), Proof { firm: named, ..proof });
        }
        let is_null = || Proof::of(vec![Term::Kinds(null)]);
        if gained.meets(null) {
            step.proved(both.change(ChangeKind::NullableAdded, "may now be null"), is_null());
        }
        if lost.meets(null) {
            step.proved(both.change(ChangeKind::NullableRemoved, "may no longer be null"), is_null());
        }
    }

    /// Compares the values one by one, if both sides have only a few. Then no other assertion matters.
    pub(super) fn constants(&mut self, both: &ViewPair<'a>, step: &mut PairStep<Self>) -> bool {
        let Some([(old, old_at), (new, new_at)]) = self.allowed_values(both) else { return false };
        let constants = match (old.first(), new.first()) {
            (Some(before), Some(after)) if old.len() == 1 && new.len() == 1 => {
                Some(differing_parts(before.plain(), after.plain()))
            }
            _ => None,
        };
        let mut report = |kind, detail: String, values: BTreeSet<Value>| {
            let change = Change { constants: constants.clone(), ..Change::new(kind, new_at, detail).was(old_at) };
            step.proved(change, Proof::of(vec![Term::Among(Rc::new(values))]));
        };
        let (mut lost, mut gained) = (&old - &new, &new - &old);
        if lost.remove(&Value::Null) {
            report(ChangeKind::NullableRemoved, "may no longer be null".to_owned(), [Value::Null].into());
        }
        if gained.remove(&Value::Null) {
            report(ChangeKind::NullableAdded, "may now be null".to_owned(), [Value::Null].into());
        }
        if !lost.is_empty() && !gained.is_empty() && !family(&old).meets(family(&new)) {
            let detail = format!("changed type from {} to {}", Kinds::of(&lost), Kinds::of(&gained));
            report(ChangeKind::TypeChanged, detail, &lost | &gained);
            return true;
        }
        if !lost.is_empty() {
            report(ChangeKind::EnumValueRemoved, format!("lost {}", listed(&lost)), lost);
        }
        if !gained.is_empty() {
            report(ChangeKind::EnumValueAdded, format!("gained {}", listed(&gained)), gained);
        }
        true
    }
}
