//! Warns of an informal file that loses a name, where no reported change explains that.
//!
//! A reader of loose text can pass over anything, so this asks the text itself, and shares no guess with the readers.
//! `markdown` and `data` find the names in a file, and `explained` knows what the comparison said.

mod chapters;
mod data;
mod explained;
mod markdown;
mod word;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::markdown::PageSubject;
use crate::contract::{Contract, Standing};
use crate::coverage::Coverage;
use crate::events::EventDiff;
use crate::events::Inventory;
use crate::model::{Gap, SourceFile, Span};
use crate::syntax::{Library, file_type};
use crate::words::{fold, some_of};
use chapters::Chapters;
use explained::Explained;
use word::{Prominence, WrittenName, words};

const HELP: &str =
    "if it is an event, a topic or a field, review the change yourself; `evcompat list` shows what is read";
/// A longer word is a token or a hash.
const LONGEST_NAME: usize = 200;

/// The contracts of one side.
struct ContractsBy<'i> {
    by_path: BTreeMap<&'i str, Vec<&'i Contract>>,
    by_name: FxHashMap<&'i str, Vec<&'i Contract>>,
}

impl<'i> ContractsBy<'i> {
    fn of(contracts: &'i [Arc<Contract>]) -> Self {
        let mut index = Self { by_path: BTreeMap::new(), by_name: FxHashMap::default() };
        for contract in contracts {
            index.by_path.entry(contract.path()).or_default().push(contract);
            index.by_name.entry(&contract.name).or_default().push(contract);
        }
        index
    }

    fn in_file(&self, path: &str) -> &[&'i Contract] {
        self.by_path.get(path).map_or(&[], Vec::as_slice)
    }

    fn called(&self, name: &str) -> &[&'i Contract] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }
}

pub fn in_changed_files(
    changed: &BTreeSet<&str>,
    [base, head]: [&Coverage<'_>; 2],
    diffs: &[EventDiff],
    library: &Library,
) -> Vec<Gap> {
    if !base.inventory.has_informal() && !head.inventory.has_informal() {
        return Vec::new();
    }
    let (before, after) = (ContractsBy::of(&base.inventory.contracts), ContractsBy::of(&head.inventory.contracts));
    let mut explained = explained::by_path(diffs, base.inventory, head.inventory);
    let mut found = Vec::new();
    for path in changed {
        let own = before.in_file(path);
        let is_informal = own.iter().chain(after.in_file(path)).any(|contract| contract.is_informal());
        if !is_informal || !head.selection.holds_events(path) {
            continue;
        }
        let Some(old) = base.files.get(path) else { continue };
        // Its events may have moved to other files.
        let heirs = own.iter().flat_map(|contract| after.called(&contract.name)).map(|contract| contract.path());
        let paths: IndexSet<&str> = [*path].into_iter().chain(heirs).collect();
        let new: Vec<&Arc<SourceFile>> = paths.iter().filter_map(|path| head.files.get(path)).collect();
        if new.is_empty() {
            continue;
        }
        let mut lost = lost(&FileEdit { old, new: &new, contracts: own, after: &after, head: head.inventory }, library);
        let explained: Explained = explained.remove(path).unwrap_or_default();
        let watched = watched_text(old, own, library);
        let is_watched = |span: Span| {
            let earlier = &watched[..watched.partition_point(|extent| extent.start() <= span.start())];
            earlier.last().is_some_and(|extent| extent.contains(span))
        };
        lost.retain(|name| !explained.covers(name) && is_watched(name.span));
        found.extend(warning(old, &lost));
    }
    found
}

/// In order. A page about something else, such as a README, is free to change outside its events.
fn watched_text(file: &Arc<SourceFile>, contracts: &[&Contract], library: &Library) -> Vec<Span> {
    let is_sure = |contract: &Contract| contract.standing == Standing::Event;
    let is_about_events =
        !file_type::is_markdown(&file.path) || PageSubject::of(&file.path, library.blocks(file)) != PageSubject::Other;
    if is_about_events && contracts.iter().any(|contract| is_sure(contract)) {
        return vec![file.whole().span];
    }
    let watched = contracts.iter().filter(|contract| is_about_events || is_sure(contract));
    let mut extents = Vec::from_iter(watched.map(|contract| contract.extent.span));
    extents.sort_unstable();
    extents
}

/// One file at base, and the files that its events are in now.
struct FileEdit<'e> {
    old: &'e Arc<SourceFile>,
    new: &'e [&'e Arc<SourceFile>],
    contracts: &'e [&'e Contract],
    after: &'e ContractsBy<'e>,
    head: &'e Inventory,
}

/// The names that left the file, and the stated ones that left their event or gave way to a new name.
fn lost<'t>(edit: &FileEdit<'t>, library: &'t Library) -> Vec<WrittenName<'t>> {
    let mut before = names_in(edit.old, library);
    let after: Vec<WrittenName<'_>> = edit.new.iter().flat_map(|file| names_in(file, library)).collect();
    let old_words: FxHashSet<&str> = words(&edit.old.text).collect();
    let new_words: FxHashSet<&str> = edit.new.iter().flat_map(|file| words(&file.text)).collect();
    let has_newcomer = stated(&after).any(|text| !old_words.contains(text));
    let mut surplus = FxHashMap::<&str, isize>::default();
    stated(&before).for_each(|text| *surplus.entry(text).or_default() += 1);
    stated(&after).for_each(|text| *surplus.entry(text).or_default() -= 1);

    let mut events = edit.contracts.to_vec();
    events.sort_by_key(|event| event.extent.span);
    let mut kept_by_event = FxHashMap::<&str, FxHashSet<String>>::default();
    let mut left_its_event = |name: &WrittenName<'_>| {
        let earlier = &events[..events.partition_point(|event| event.extent.span.start() <= name.span.start())];
        earlier.last().filter(|event| event.extent.span.contains(name.span)).map(|event| {
            let kept =
                |heir: &&'t Contract| words(heir.extent.text()).map(fold).chain(explained::parts_of(heir, edit.head));
            let heirs = edit.after.called(&event.name).iter().flat_map(kept);
            !kept_by_event.entry(&event.name).or_insert_with(|| heirs.collect()).contains(&fold(name.text))
        })
    };
    let chapters = Chapters::of(edit.old, edit.new[0], library);
    before.retain(|name| {
        let is_rarer = name.prominence == Prominence::Stated && surplus[name.text] > 0;
        !new_words.contains(name.text)
            || is_rarer && (has_newcomer || left_its_event(name).unwrap_or_else(|| chapters.has_lost(name)))
    });
    // Of a name that stands in several places, the one on a line that is gone is worth showing.
    let lines: FxHashSet<&str> = edit.new.iter().flat_map(|file| file.text.lines()).collect();
    let is_kept: Vec<bool> = edit.old.text.lines().map(|line| lines.contains(line)).collect();
    before.sort_by_key(|name| (is_kept.get(edit.old.line_of(name.span.start()) - 1) == Some(&true), name.span));
    before
}

fn stated<'n, 't>(names: &'n [WrittenName<'t>]) -> impl Iterator<Item = &'t str> + 'n {
    names.iter().filter(|name| name.prominence == Prominence::Stated).map(|name| name.text)
}

fn names_in<'t>(file: &'t Arc<SourceFile>, library: &'t Library) -> Vec<WrittenName<'t>> {
    let mut names = match file_type::is_markdown(&file.path) {
        true => markdown::names(&file.text, library.blocks(file)),
        false => library.documents(file).unwrap_or_default().into_iter().flat_map(data::names).collect(),
    };
    names.retain(|name| name.text.len() <= LONGEST_NAME && name.text.starts_with(|c: char| !c.is_numeric()));
    names
}

fn warning(file: &Arc<SourceFile>, lost: &[WrittenName<'_>]) -> Option<Gap> {
    let at = file.at(lost.first()?.span);
    let names = some_of(IndexSet::<String>::from_iter(lost.iter().map(|name| format!("`{}`", name.text))), 3);
    let why = format!("it lost {names} in a part that is not compared");
    Some(Gap::unchecked(at, why, HELP))
}
