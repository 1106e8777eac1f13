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
use crate::rules::{EventDiff, UncheckedFile};
use crate::source::Files;
use crate::syntax::Library;
use crate::words::regex;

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
    let selection = config.selection();
    let mut found: Vec<UncheckedFile> = altered_parts(head.inventory, base.inventory).map(of_part).collect();
    found.extend(altered_parts(base.inventory, head.inventory).map(of_part));
    found.extend(unparsed.iter().map(|Problem { at, message }| UncheckedFile {
        path: at.file.path.clone(),
        at: Some(at.clone()),
        why: message.clone(),
        help: "mend the file".to_owned(),
    }));
    found.extend(lost_names::in_changed_files(changed, [base, head], diffs, library));
    let used = LazyCell::new(|| [base, head].map(|side| files_in_use(side.inventory)));
    for path in changed.iter().copied().filter(|path| selection.holds_events(path)) {
        let is_used = || used.iter().any(|paths| paths.contains(path));
        let is_submodule = [base, head].iter().any(|side| side.files.submodules().iter().any(|own| own == path));
        if is_submodule && (is_used() || regex!("(?i)event|schema|contract|proto|avro|asyncapi|messag").is_match(path))
        {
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
