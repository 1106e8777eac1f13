//! Takes the paths that a change touches, and gives those that seem to describe events and were not compared whole.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::accounts::files_in_use;
use super::lost_names;
use crate::config::Config;
use crate::events::Inventory;
use crate::formats::common::Unchecked;
use crate::model::Problem;
use crate::rules::EventDiff;
use crate::rules::evidence::UncheckedFile;
use crate::schema::Payload;
use crate::source::{Files, file_name};
use crate::syntax::{Library, file_type};
use crate::words::some_of;

pub const BUF_LOCK: &str = "buf.lock";
pub const NAMED_BY_INCLUDE: &str = "`include` names it, and it is in no form that is read";

/// One side's files, and what was read from them.
#[derive(Clone, Copy)]
pub struct ReadSide<'a> {
    pub files: &'a Files,
    pub inventory: &'a Inventory,
}

/// At most one for each file. `unparsed` is why informal contracts can no longer be read.
pub fn touched(
    changed: &BTreeSet<&str>,
    [base, head]: [ReadSide<'_>; 2],
    config: &Config,
    unparsed: &[Problem],
    diffs: &[EventDiff],
    library: &Library,
) -> Vec<UncheckedFile> {
    let selection = config.reading().selection();
    let mut found: Vec<UncheckedFile> = altered_parts(head.inventory, base.inventory).map(of_part).collect();
    found.extend(altered_parts(base.inventory, head.inventory).map(of_part));
    found.extend(unparsed.iter().map(|Problem { at, message }| UncheckedFile {
        path: at.file.path.clone(),
        at: Some(at.clone()),
        why: message.clone(),
        help: "mend the file".to_owned(),
    }));
    found.extend(lost_names::in_changed_files(changed, [base, head], diffs, library));
    found.extend(changed.iter().filter_map(|path| moved_imports(path, base, head)));
    let used = LazyCell::new(|| [base, head].map(|side| files_in_use(side.inventory)));
    for path in changed.iter().copied().filter(|path| selection.holds_events(path)) {
        let is_used = || used.iter().any(|paths| paths.contains(path));
        let is_submodule = [base, head].iter().any(|side| side.files.submodules().iter().any(|own| own == path));
        if is_submodule && (is_used() || file_type::speaks_of_contracts(path)) {
            let (why, help) = ("it is a submodule, and submodules are not read", "run evcompat in that repository too");
            found.push(UncheckedFile { path: path.to_owned(), at: None, why: why.to_owned(), help: help.to_owned() });
        } else if config.include.names(path)
            && !is_used()
            && let Some(file) = head.files.get(path)
            && base.files.get(path).is_none_or(|old| !old.same_text(file))
        {
            let help = "write it in one of the formats that are read".to_owned();
            found.push(UncheckedFile {
                path: path.to_owned(),
                at: Some(file.start()),
                why: NAMED_BY_INCLUDE.to_owned(),
                help,
            });
        }
    }
    let mut seen = FxHashSet::default();
    found.retain(|file| seen.insert(file.path.clone()) && selection.holds_events(&file.path));
    found
}

/// `buf.lock` pins the modules that imports come from, so another pin can change types that are not here to compare.
fn moved_imports(path: &str, base: ReadSide<'_>, head: ReadSide<'_>) -> Option<UncheckedFile> {
    let folder = path.strip_suffix(BUF_LOCK).filter(|_| file_name(path) == BUF_LOCK)?;
    let (old, new) = (base.files.get(path)?, head.files.get(path)?);
    let pins = |text| std::primitive::str::lines(text).filter_map(|line| line.trim().strip_prefix("commit:"));
    let kept: FxHashSet<&str> = pins(&new.text).collect();
    if pins(&old.text).all(|pin| kept.contains(pin)) {
        return None;
    }
    let mut searched = FxHashSet::default();
    let events = head.inventory.contracts.iter().filter(|contract| contract.path().starts_with(folder));
    let events = events.filter(|contract| matches!(contract.payload, Some(Payload::Protobuf(_))));
    let names: BTreeSet<&str> =
        events.flat_map(|event| head.inventory.unresolved(event, &mut searched).into_keys()).collect();
    (!names.is_empty()).then(|| UncheckedFile {
        path: path.to_owned(),
        at: Some(new.start()),
        why: format!("it pins other commits of buf's modules, and events take {} from outside", some_of(names, 3)),
        help: "review what changed in those modules, or copy their files into the repository".to_owned(),
    })
}

/// The unchecked text of one side that the other does not have word for word, in whichever file.
fn altered_parts<'i>(own: &'i Inventory, other: &'i Inventory) -> impl Iterator<Item = &'i Unchecked> {
    let mut known = rustc_hash::FxHashMap::<&str, usize>::default();
    for part in &other.unchecked {
        *known.entry(part.extent.text()).or_default() += 1;
    }
    own.unchecked.iter().filter(move |part| match known.get_mut(part.extent.text()) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    })
}

fn of_part(part: &Unchecked) -> UncheckedFile {
    let Unchecked { extent, why, help } = part.clone();
    UncheckedFile { path: extent.file.path.clone(), at: Some(extent), why, help }
}
