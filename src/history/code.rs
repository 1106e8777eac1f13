//! The commits that had each of today's events in source code. Only the file that declares an event is read, since
//! reading a whole program for each commit would take far longer.

use std::sync::Arc;

use crate::code::{Language, Needed, Sources};
use crate::config::{Config, Patterns, ReadOptions, Selection};
use crate::contract::{Authority, Contract};
use crate::error::Result;
use crate::events::Inventory;
use crate::index::{self, CodeSide, Formats};
use crate::model::{Version, grouped};
use crate::source::{Commit, CommitReader, Moment};

pub struct CodeSighting<'a> {
    pub event: &'a Contract,
    pub version: Version,
    pub commit: &'a Commit,
}

/// `commits` are oldest first. They are gone through backwards, so that a type is followed to the file that it came from.
pub fn sightings<'a>(
    past: &CommitReader<'_>,
    commits: &'a [Commit],
    today: &'a Inventory,
) -> Result<Vec<CodeSighting<'a>>> {
    let events = today.contracts.iter().filter(|contract| contract.authority == Authority::Code);
    let mut by_file = grouped(events.map(|event| (file_of(event), &**event)));
    if by_file.is_empty() {
        return Ok(Vec::new());
    }
    past.prefetch(&Commit::editing(commits, |path| by_file.contains_key(path)), Moment::After)?;

    let (reader, mut sightings) = (FileReader { past, sources: Sources::default() }, Vec::new());
    for commit in commits.iter().rev() {
        let mut arrivals = Vec::new();
        for (path, events) in commit.edits.iter().filter_map(|edit| by_file.get_key_value(&*edit.path)) {
            let (after, before) =
                (reader.find(commit, Moment::After, path, events)?, reader.find(commit, Moment::Before, path, events)?);
            for (event, version) in after {
                arrivals.extend((!has(&before, event)).then_some(event));
                sightings.push(CodeSighting { event, version, commit });
            }
        }
        let others = commit.edits.iter().filter(|edit| !arrivals.is_empty() && Language::of(&edit.path).is_some());
        for path in others.map(|edit| &*edit.path) {
            let before = reader.find(commit, Moment::Before, path, &arrivals)?;
            let after =
                if before.is_empty() { Vec::new() } else { reader.find(commit, Moment::After, path, &arrivals)? };
            let left = before.into_iter().map(|(event, _)| event).filter(|event| !has(&after, event));
            left.for_each(|event| by_file.entry(path).or_default().push(event));
        }
    }
    Ok(sightings)
}

fn has(found: &[(&Contract, Version)], event: &Contract) -> bool {
    found.iter().any(|(other, _)| std::ptr::eq(*other, event))
}

/// A literal has no declaration, so it is known by the text of its name, which may stand in a constant elsewhere.
fn file_of(event: &Contract) -> &str {
    let places = [&event.at].into_iter().chain(event.routing.topics.iter().map(|topic| &topic.at));
    let mut with_name = places.filter(|at| event.is_literal() && at.file.text.contains(&event.identity.written_name));
    with_name.next().map_or(event.path(), |at| &at.file.path)
}

/// The type's name within its file.
fn declaration(contract: &Contract) -> Option<&str> {
    Some(contract.identity.anchor.as_deref()?.rsplit_once('#')?.1)
}

struct FileReader<'a> {
    past: &'a CommitReader<'a>,
    sources: Sources,
}

impl FileReader<'_> {
    /// Those of the events that one edited file has, each with its version then.
    fn find<'e>(
        &self,
        commit: &Commit,
        moment: Moment,
        path: &str,
        events: &[&'e Contract],
    ) -> Result<Vec<(&'e Contract, Version)>> {
        let files = &self.past.files(&commit.only(|edited| edited == path), moment, &Needed)?;
        let Some(text) = files.iter().next().map(|file| &file.text) else { return Ok(Vec::new()) };
        let (literals, types): (Vec<&Contract>, Vec<_>) = events.iter().partition(|event| event.is_literal());
        let is_quoted =
            |name: &str| ['"', '\'', '`'].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}")));
        let sent = literals.into_iter().filter(|event| is_quoted(&event.identity.written_name));
        let mut found = Vec::from_iter(sent.map(|event| (event, event.version.clone())));

        let is_mentioned = |event: &&&Contract| event.all_names().any(|name| text.contains(name));
        let names = types.iter().filter(is_mentioned).filter_map(|event| event.type_name());
        let declared = Vec::from_iter(names.map(|name| format!("**#{}", globset::escape(name))));
        if declared.is_empty() {
            return Ok(found);
        }
        let selection = Selection { declare: Patterns::new(declared)?, ..Selection::default() };
        let (formats, mut side) =
            (&Formats::new(ReadOptions { selection, ..Config::default().reading() }), Inventory::default());
        index::add_code(&mut [CodeSide { files, formats, inventory: &mut side }], &self.sources);
        for event in types {
            let is_it = |then: &&Arc<Contract>| {
                declaration(then) == declaration(event) || then.identity.written_name == event.identity.written_name
            };
            // Without a tag, the version may come from a topic or a folder, and is taken to be today's.
            let version =
                |then: &Contract| if then.versioning.marks.is_empty() { &event.version } else { &then.version }.clone();
            found.extend(side.contracts.iter().find(is_it).map(|then| (event, version(then))));
        }
        Ok(found)
    }
}
