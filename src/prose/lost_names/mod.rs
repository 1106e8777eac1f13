//! Warns of an informal file that loses a name, where no reported change explains that.
//!
//! A reader of loose text can pass over anything, so this asks the text itself, and shares no guess with the readers.
//! `markdown` and `data` find the names in a file, and `explained` knows what the comparison said.

mod data;
mod explained;
mod markdown;
mod word;
mod wording;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::markdown::PageSubject;
use crate::config::Selection;
use crate::contract::{Contract, Standing};
use crate::events::{EventDiff, Inventory};
use crate::model::{Gap, SourceFile, Span};
use crate::source::Files;
use crate::syntax::{Library, file_type};
use crate::words::{fold, some_of};
use explained::Explained;
use word::{Prominence, WrittenName, words};
use wording::{Chapters, Wording, names_in};

const HELP: &str =
    "if it is an event, a topic or a field, review the change yourself; `evcompat list` shows what is read";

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

/// `selection` is head's.
pub fn in_changed_files(
    [old_files, new_files]: [&Files; 2],
    [base, head]: [&Inventory; 2],
    selection: &Selection,
    diffs: &[EventDiff],
    library: &Library,
) -> Vec<Gap> {
    if !base.has_informal() && !head.has_informal() {
        return Vec::new();
    }
    let (before, after) = (ContractsBy::of(&base.contracts), ContractsBy::of(&head.contracts));
    let mut explained = explained::by_path(diffs, base, head);
    let (mut head_text, mut found) = (HeadText::new(&after, new_files, head, library), Vec::new());
    let selection = selection.following(new_files.links());
    for path in old_files.changed_paths(new_files) {
        let own = before.in_file(path);
        let is_informal = own.iter().chain(after.in_file(path)).any(|contract| contract.is_informal());
        if !is_informal || !selection.holds_events(path) {
            continue;
        }
        let Some(old) = old_files.get(path) else { continue };
        let Some(new) = new_files.get(path).or_else(|| head_text.files_of(own).next()) else { continue };
        let mut lost = lost([old, new], own, &mut head_text);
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

/// The text that events stand in at head. Copies of a page and pages that are merged share it, so each file is read
/// once.
struct HeadText<'t> {
    contracts: &'t ContractsBy<'t>,
    files: &'t Files,
    inventory: &'t Inventory,
    library: &'t Library,
    by_events: FxHashMap<BTreeSet<&'t str>, Rc<Wording<'t>>>,
    by_paths: FxHashMap<BTreeSet<&'t str>, Rc<Wording<'t>>>,
    /// By an event's name, its folded words and fields.
    kept: FxHashMap<&'t str, FxHashSet<String>>,
}

impl<'t> HeadText<'t> {
    fn new(contracts: &'t ContractsBy<'t>, files: &'t Files, inventory: &'t Inventory, library: &'t Library) -> Self {
        let (by_events, by_paths, kept) = Default::default();
        Self { contracts, files, inventory, library, by_events, by_paths, kept }
    }

    /// With repeats.
    fn files_of(&self, events: &'t [&'t Contract]) -> impl Iterator<Item = &'t Arc<SourceFile>> + use<'t> {
        let (contracts, files) = (self.contracts, self.files);
        events.iter().flat_map(|event| contracts.called(&event.name)).filter_map(|namesake| files.get(namesake.path()))
    }

    fn wording_of(&mut self, events: &'t [&'t Contract]) -> Rc<Wording<'t>> {
        let files = self.files_of(events);
        let names = events.iter().map(|event| event.name.as_str()).collect();
        Rc::clone(self.by_events.entry(names).or_insert_with(|| {
            let files: BTreeMap<&str, _> = files.map(|file| (file.path.as_str(), file)).collect();
            let known = self.by_paths.entry(files.keys().copied().collect());
            Rc::clone(known.or_insert_with(|| Rc::new(Wording::of(files.into_values(), self.library))))
        }))
    }

    fn keep(&mut self, event: &'t Contract, word: &str) -> bool {
        let of_namesake = |namesake: &&'t Contract| {
            words(namesake.extent.text()).map(fold).chain(explained::parts_of(namesake, self.inventory))
        };
        let all = || self.contracts.called(&event.name).iter().flat_map(of_namesake).collect();
        self.kept.entry(&event.name).or_insert_with(all).contains(&fold(word))
    }
}

/// The names that left the file, and the stated ones that left their event or gave way to a new name. If the file is
/// gone, `new_file` is the first that one of its `events` has moved to.
fn lost<'t>(
    [old_file, new_file]: [&'t Arc<SourceFile>; 2],
    events: &'t [&'t Contract],
    head_text: &mut HeadText<'t>,
) -> Vec<WrittenName<'t>> {
    let library = head_text.library;
    let (mut before, old) = (names_in(old_file, library), Wording::of([old_file], library));
    // Its events may have moved to other files.
    let at_head = head_text.wording_of(events);
    let own = Wording::of(Some(new_file).filter(|new| !at_head.paths.contains(new.path.as_str())), library);
    let new = [&own, &*at_head];
    let has_newcomer = new.iter().flat_map(|new| new.stated.keys()).any(|text| !old.words.contains(text));

    let mut events = events.to_vec();
    events.sort_by_key(|event| event.extent.span);
    let mut left_its_event = |name: &WrittenName<'_>| {
        let earlier = &events[..events.partition_point(|event| event.extent.span.start() <= name.span.start())];
        let event = earlier.last().filter(|event| event.extent.span.contains(name.span))?;
        Some(!head_text.keep(event, name.text))
    };
    let chapters = LazyCell::new(|| Chapters::of(old_file, new_file, library));
    before.retain(|name| {
        let times_stated: usize = new.iter().map(|new| new.times_stated(name.text)).sum();
        let is_rarer = name.prominence == Prominence::Stated && times_stated < old.times_stated(name.text);
        !new.iter().any(|new| new.words.contains(name.text))
            || is_rarer && (has_newcomer || left_its_event(name).unwrap_or_else(|| chapters.has_lost(name)))
    });
    // Of a name that stands in several places, the one on a line that is gone is worth showing.
    let is_kept: Vec<bool> = old_file.text.lines().map(|line| new.iter().any(|new| new.lines.contains(line))).collect();
    before.sort_by_key(|name| (is_kept.get(old_file.line_of(name.span.start()) - 1) == Some(&true), name.span));
    before
}

fn warning(file: &Arc<SourceFile>, lost: &[WrittenName<'_>]) -> Option<Gap> {
    let at = file.at(lost.first()?.span);
    let names = some_of(IndexSet::<String>::from_iter(lost.iter().map(|name| format!("`{}`", name.text))), 3);
    let why = format!("it lost {names} in a part that is not compared");
    Some(Gap::unchecked(at, why, HELP))
}
