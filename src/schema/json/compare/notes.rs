//! Promises that no validator checks: formats, type names, open enums, the sources of fields, and the `discriminator`,
//! by which consumers pick a value's subtype.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use super::JsonComparer;
use super::pair::ViewPair;
use super::values::listed;
use super::view::View;
use crate::model::{Change, ChangeKind, Kinds, Location, Sides};
use crate::schema::json::Note;
use crate::schema::walk::PairStep;
use crate::words::{shorten, some_of};

/// Formats of which the second holds every value of the first.
const WIDENINGS: [(&str, &str); 5] = [
    ("int32", "int64"),
    ("float", "double"),
    ("uri", "uri-reference"),
    ("email", "idn-email"),
    ("hostname", "idn-hostname"),
];

/// The first note that `pick` takes, on each side.
fn picked<'a, T>(both: &ViewPair<'a>, pick: impl Fn(&'a Note) -> Option<T>) -> (Option<T>, Option<T>) {
    let of = |view: &View<'a>| view.notes().find_map(|(note, _)| pick(note));
    (of(&both.old), of(&both.new))
}

impl<'a> JsonComparer<'a> {
    pub(super) fn notes(&self, both: &ViewPair<'a>, step: &mut PairStep<Self>) {
        if both.old.notes().map(|(note, _)| note).eq(both.new.notes().map(|(note, _)| note)) {
            return;
        }
        let promised = |change: Change| if self.assumes_contract() { change } else { change.breaking(Sides::NONE) };
        if both.old.kinds | Kinds::NULL == both.new.kinds | Kinds::NULL {
            let (old_name, new_name) =
                picked(both, |note| if let Note::Named(name) = note { Some(name) } else { None });
            let widths = picked(both, |note| match note {
                Note::Bits(bits) | Note::FloatBits(bits) => Some((discriminant(note), *bits)),
                _ => None,
            });
            match widths {
                _ if old_name != new_name => step.found(both.retyping()),
                (Some((old_sort, _)), Some((new_sort, _))) if old_sort != new_sort => step.found(both.retyping()),
                (Some((_, old)), Some((_, new))) => {
                    let (old, new) = ((old, both.old.is_unsigned()), (new, both.new.is_unsigned()));
                    let breaks = Sides::when(|side| {
                        let (writer, reader) = side.writer_and_reader(&old, &new);
                        !fits(*writer, *reader)
                    });
                    if !breaks.is_empty() {
                        step.found(both.retyping().breaking(breaks));
                    }
                }
                _ => {}
            }
        }
        if both.common_kinds() - Kinds::NULL != Kinds::NONE {
            step.found_all(formats(both).map(promised));
        }
        step.found_all(discriminator(both));
        if let (Some(old), Some(new)) =
            picked(both, |note| if let Note::OpenEnum(values) = note { Some(values) } else { None })
        {
            if !old.is_subset(new) {
                let detail = format!("lost {}", listed(old.difference(new)));
                step.found(promised(both.change(ChangeKind::EnumValueRemoved, detail)));
            }
            if !new.is_subset(old) {
                let detail = format!("gained {}", listed(new.difference(old)));
                step.found(both.change(ChangeKind::EnumValueAdded, detail).breaking(Sides::NONE));
            }
        }
        let source =
            |note: &'a Note| if let Note::Source { from, immutable } = note { Some((from, *immutable)) } else { None };
        match picked(both, source) {
            (old, new) if old == new => {}
            (Some((before, true)), Some((after, _))) if before != after && !before.is_empty() => {
                let detail = format!("is immutable, and changed its source from `{before}` to `{after}`");
                step.found(promised(both.change(ChangeKind::MeaningChanged, detail)));
            }
            (Some((_, true)), None | Some((_, false))) => {
                step.found(promised(both.change(ChangeKind::MeaningChanged, "is no longer marked immutable")));
            }
            _ => step.found(both.change(ChangeKind::DocsChanged, "has another source or mark")),
        }
    }
}

/// Whether each number of the first size fits in the second. A size is a width, and whether there is no sign.
fn fits((bits, is_unsigned): (u8, bool), (room, has_no_sign): (u8, bool)) -> bool {
    if is_unsigned == has_no_sign { bits <= room } else { is_unsigned && bits < room }
}

fn formats<'a>(both: &ViewPair<'a>) -> Option<Change> {
    let of = |view: &View<'a>| {
        let names =
            view.notes().filter_map(|(note, _)| if let Note::Format(name) = note { Some(name.as_str()) } else { None });
        names.collect::<BTreeSet<_>>()
    };
    let (old, new) = (of(&both.old), of(&both.new));
    let breaks = Sides::when(|side| {
        let (writer, reader) = side.writer_and_reader(&old, &new);
        reader.difference(writer).any(|wide| !writer.iter().any(|narrow| WIDENINGS.contains(&(narrow, wide))))
    });
    let (_, stated) = both.new.notes().chain(both.old.notes()).find(|(note, _)| matches!(note, Note::Format(_)))?;
    let numeric = |names: &BTreeSet<&str>| WIDENINGS[..2].iter().any(|(a, b)| names.contains(a) || names.contains(b));
    let change = if stated.keyword == "type" || numeric(&old) && numeric(&new) {
        both.retyping()
    } else {
        let [before, after] =
            [&old, &new].map(|names| if names.is_empty() { "none".to_owned() } else { some_of(names, 4) });
        let at = if new.is_empty() { both.new.at() } else { &stated.at };
        let detail = format!("changed its `{}` from {before} to {after}", stated.keyword);
        Change::new(ChangeKind::of_constraint(breaks), at, detail).was(both.old.at())
    };
    (!breaks.is_empty()).then(|| change.breaking(breaks))
}

struct Discriminator<'a> {
    mapping: &'a BTreeMap<String, String>,
    at: &'a Location,
}

/// Stating or dropping one changes nothing that is sent. Replacing one may: that is not known.
fn discriminator(both: &ViewPair<'_>) -> Option<Change> {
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
