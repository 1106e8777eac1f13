//! Changes to the `discriminator`, by which consumers pick a value's subtype.

use std::collections::BTreeMap;

use super::pair::ViewPair;
use super::view::View;
use crate::model::{Change, ChangeKind, Location};
use crate::schema::json::Note;
use crate::words::{shorten, some_of};

struct Discriminator<'a> {
    mapping: &'a BTreeMap<String, String>,
    at: &'a Location,
}

/// Stating or dropping one changes nothing that is sent. Replacing one may: that is not known.
pub(super) fn change(both: &ViewPair<'_>) -> Option<Change> {
    let (old, new) = (by_property(&both.old), by_property(&both.new));
    let lost: Vec<_> = old.keys().copied().filter(|property| !new.contains_key(property)).collect();
    let gained: Vec<_> = new.keys().copied().filter(|property| !old.contains_key(property)).collect();
    let shown = |names: &[&str]| some_of(names.iter().map(|name| format!("`{}`", shorten(name, 60))), 3);
    if let (Some(before), Some(after)) = (lost.first(), gained.first()) {
        let detail = format!("changed its `discriminator` from {} to {}", shown(&lost), shown(&gained));
        return Some(Change::new(ChangeKind::Undecided, new[after].at, detail).was(old[before].at));
    }
    let kept = || old.iter().filter_map(|(property, was)| Some((was, new.get(property)?)));
    if let Some((value, was, now)) = kept().find_map(|(was, now)| Some((remapped(was, now)?, was, now))) {
        let detail = format!("no longer has its `discriminator` pick the same subtype for {}", shown(&[value]));
        return Some(Change::new(ChangeKind::Undecided, now.at, detail).was(was.at));
    }
    let differs = !lost.is_empty() || !gained.is_empty() || kept().any(|(was, now)| was.mapping != now.mapping);
    differs.then(|| Change::new(ChangeKind::DocsChanged, both.new.at(), "differs in `discriminator`"))
}

fn by_property<'a>(view: &View<'a>) -> BTreeMap<&'a str, Discriminator<'a>> {
    let stated = view.notes().filter_map(|(note, node)| match note {
        Note::Discriminator { property, mapping } => {
            Some((property.as_str(), Discriminator { mapping, at: &node.schema().at }))
        }
        _ => None,
    });
    stated.collect()
}

/// A value whose subtype now goes by other values. A subtype that is only renamed, or gone, is not found here.
fn remapped<'a>(old: &Discriminator<'a>, new: &Discriminator<'a>) -> Option<&'a str> {
    let mut moved = old.mapping.iter().filter(|(value, subtype)| new.mapping.get(*value) != Some(subtype));
    let (value, _) = moved.find(|(_, subtype)| new.mapping.values().any(|other| other == *subtype))?;
    Some(value)
}
