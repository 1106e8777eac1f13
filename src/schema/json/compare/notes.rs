//! Promises that no validator checks: formats, type names, open enums and the sources of fields.

use std::collections::BTreeSet;
use std::mem::discriminant;

use super::pair::ViewPair;
use super::values::listed;
use super::view::View;
use super::{JsonComparer, discriminators};
use crate::model::{Change, ChangeKind, Kinds, Sides};
use crate::schema::json::Note;
use crate::schema::walk::PairStep;
use crate::words::some_of;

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
        let change = |kind, detail: String| Change::new(kind, both.new.at(), detail).was(both.old.at());
        let promised = |change: Change| if self.assumes_contract() { change } else { change.breaking(Sides::NONE) };
        let retyped = || {
            change(
                ChangeKind::TypeChanged,
                format!("changed type from {} to {}", both.old.describe(), both.new.describe()),
            )
        };
        if both.old.kinds | Kinds::NULL == both.new.kinds | Kinds::NULL {
            let (old_name, new_name) =
                picked(both, |note| if let Note::Named(name) = note { Some(name) } else { None });
            let widths = picked(both, |note| match note {
                Note::Bits(bits) | Note::FloatBits(bits) => Some((discriminant(note), *bits)),
                _ => None,
            });
            match widths {
                _ if old_name != new_name => step.found(retyped()),
                (Some((old_sort, _)), Some((new_sort, _))) if old_sort != new_sort => step.found(retyped()),
                (Some((_, old)), Some((_, new))) => {
                    let (old, new) = ((old, both.old.is_unsigned()), (new, both.new.is_unsigned()));
                    let breaks = Sides::when(|side| {
                        let (writer, reader) = side.writer_and_reader(&old, &new);
                        !fits(*writer, *reader)
                    });
                    if !breaks.is_empty() {
                        step.found(retyped().breaking(breaks));
                    }
                }
                _ => {}
            }
        }
        if both.common_kinds() - Kinds::NULL != Kinds::NONE {
            formats(both, retyped).into_iter().for_each(|change| step.found(promised(change)));
        }
        if let Some(change) = discriminators::change(both) {
            step.found(change);
        }
        if let (Some(old), Some(new)) =
            picked(both, |note| if let Note::OpenEnum(values) = note { Some(values) } else { None })
        {
            if !old.is_subset(new) {
                step.found(promised(change(
                    ChangeKind::EnumValueRemoved,
                    format!("lost {}", listed(old.difference(new))),
                )));
            }
            if !new.is_subset(old) {
                step.found(
                    change(ChangeKind::EnumValueAdded, format!("gained {}", listed(new.difference(old))))
                        .breaking(Sides::NONE),
                );
            }
        }
        match picked(
            both,
            |note| if let Note::Source { from, immutable } = note { Some((from, *immutable)) } else { None },
        ) {
            (old, new) if old == new => {}
            (Some((before, true)), Some((after, _))) if before != after && !before.is_empty() => {
                let detail = format!("is immutable, and changed its source from `{before}` to `{after}`");
                step.found(promised(change(ChangeKind::MeaningChanged, detail)));
            }
            (Some((_, true)), None | Some((_, false))) => {
                step.found(promised(change(ChangeKind::MeaningChanged, "is no longer marked immutable".to_owned())));
            }
            _ => step.found(change(ChangeKind::DocsChanged, "has another source or mark".to_owned())),
        }
    }
}

/// Whether each number of the first size fits in the second. A size is a width, and whether there is no sign.
fn fits((bits, is_unsigned): (u8, bool), (room, has_no_sign): (u8, bool)) -> bool {
    if is_unsigned == has_no_sign { bits <= room } else { is_unsigned && bits < room }
}

fn formats<'a>(both: &ViewPair<'a>, retyped: impl Fn() -> Change) -> Option<Change> {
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
        retyped()
    } else {
        let [before, after] =
            [&old, &new].map(|names| if names.is_empty() { "none".to_owned() } else { some_of(names, 4) });
        let at = if new.is_empty() { both.new.at() } else { &stated.at };
        let detail = format!("changed its `{}` from {before} to {after}", stated.keyword);
        Change::new(ChangeKind::of_constraint(breaks), at, detail).was(both.old.at())
    };
    (!breaks.is_empty()).then(|| change.breaking(breaks))
}
