//! What only a type in a program leaves open: how a name is spelled, and whether an enum is written as numbers.

use std::collections::BTreeMap;

use super::JsonComparer;
use super::pair::ViewPair;
use super::view::View;
use crate::model::{Change, ChangeKind, Kinds, Value};
use crate::schema::json::Note;
use crate::schema::json::solver::SchemaNode;
use crate::schema::walk::PairStep;
use crate::words::{fold, some_of};

type Declared<'a> = BTreeMap<&'a str, Vec<SchemaNode<'a>>>;

/// Each new name with the old one, where one side states a spelling that the other leaves to a naming policy.
pub(super) fn respellings<'a>(old: &Declared<'a>, new: &Declared<'a>) -> BTreeMap<&'a str, &'a str> {
    let is_loose = |nodes: &[SchemaNode<'a>]| nodes[0].schemas.has_note(nodes[0].parts[0], &Note::AnySpelling);
    let gone = old.iter().filter(|(name, _)| !new.contains_key(*name));
    let gone: BTreeMap<(String, bool), &str> =
        gone.map(|(name, nodes)| ((fold(name), is_loose(nodes)), *name)).collect();
    let added = new.iter().filter(|(name, _)| !gone.is_empty() && !old.contains_key(*name));
    added.filter_map(|(name, nodes)| Some((*name, *gone.get(&(fold(name), !is_loose(nodes)))?))).collect()
}

fn numbered<'a>(view: &View<'a>) -> Option<(&'a BTreeMap<String, Value>, bool, SchemaNode<'a>)> {
    view.notes().find_map(|(note, node)| match note {
        Note::Numbered { numbers, may_be_named } => Some((numbers, *may_be_named, node)),
        _ => None,
    })
}

impl<'a> JsonComparer<'a> {
    /// Reports the names that got other numbers. Gives whether that leaves nothing else to compare.
    pub(super) fn numbered_enums(both: &ViewPair<'a>, step: &mut PairStep<Self>) -> bool {
        let (old, new) = (numbered(&both.old), numbered(&both.new));
        if let (Some((before, _, was)), Some((after, _, now))) = (old, new) {
            let moved = after.iter().filter_map(|(name, number)| {
                let former = before.get(name).filter(|former| *former != number)?;
                Some(format!("`{name}` from {former} to {number}"))
            });
            let moved = some_of(moved, 4);
            if !moved.is_empty() {
                let detail = format!("renumbered {moved}");
                step.found(Change::new(ChangeKind::FieldNumberChanged, &now.at, detail).was(&was.at));
            }
        }
        // Finding out how it is written, or losing track of that, changes nothing while its names stay.
        let names = |view: &View<'a>| -> Option<Vec<String>> {
            let by_value =
                || Some(view.values()?.iter().filter(|own| **own != Value::Null).map(Value::plain).collect());
            numbered(view).map(|(numbers, ..)| numbers.keys().cloned().collect()).or_else(by_value)
        };
        let [was_either, is_either] = [old, new].map(|side| side.is_some_and(|(_, may_be_named, _)| may_be_named));
        was_either != is_either
            && names(&both.old) == names(&both.new)
            && both.old.kinds & Kinds::NULL == both.new.kinds & Kinds::NULL
    }
}
