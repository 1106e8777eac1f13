//! One event's repair: the steps that every format shares.

use std::sync::Arc;

use jiff::civil::Date;

use super::draft::Draft;
use super::edits::{Edit, apply, removals};
use super::file_copy::next_path;
use super::{Attempt, Workspace, keys, layout};
use crate::contract::{Repair, Status};
use crate::formats::common::metadata;
use crate::model::{Change, Level, Located, Location, SourceFile};
use crate::schema::TypeRef;
use crate::source::Files;
use crate::syntax::document::Doc;
use crate::words::{regex, same_word};

/// One repair, with what it is made from.
pub struct Task<'a> {
    pub repair: &'a Repair,
    /// The next major's file is there already, so it stays as it is.
    pub is_begun: bool,
    pub changes: &'a [Change],
    pub sunset: Date,
    pub base: &'a Files,
    pub head: &'a Files,
    pub workspace: &'a Workspace<'a>,
}

impl Task<'_> {
    /// Drafts the repair, and says what it does.
    pub fn run(&self, draft: &mut Draft, in_its_format: impl FnOnce(&Self, &mut Draft) -> Attempt) -> Attempt<String> {
        let Repair { old, new, version, keep_old } = self.repair;
        if old.at.file.flaw.or(new.at.file.flaw).is_some() {
            return Err(format!("{} is not valid UTF-8", new.path()));
        }
        if *keep_old
            && !self.is_begun
            && new.version != *version
            && (new.lifecycle.status >= Status::Deprecated || new.lifecycle.sunset.is_some())
        {
            return Err(format!(
                "{version} would copy its deprecation or sunset; if you just added those, take them out and pass --sunset"
            ));
        }
        if new.format.id != old.format.id {
            return Err("the contract moved to another format".to_owned());
        }
        // A symlink is mended with the file that it leads to.
        if new.at.file.link_target.is_none() {
            draft.carry(new.extent.clone());
            in_its_format(self, draft)?;
        }
        if !keep_old {
            return Ok(format!("{}: {} is now {version}", new.name, new.version));
        }
        let sunset = old.lifecycle.sunset.as_ref().map_or(self.sunset, |sunset| sunset.value);
        let readers = format!("; list each consumer on {version} once it has moved");
        let readers = if old.parties.consumers.is_empty() { "" } else { &readers };
        let topics = Vec::from_iter(self.own_topics().filter(|_| !self.is_begun).map(|(_, next)| next));
        let place = if topics.is_empty() { String::new() } else { format!(" on `{}`", topics.join("`, `")) };
        Ok(format!(
            "{}: your change is in {version}{place}, and {} stays published until {sunset}{readers}",
            new.name, old.version
        ))
    }

    pub fn renumber(&self, draft: &mut Draft) -> Attempt {
        self.renumber_with(self.new_marks(), draft)
    }

    /// For a contract whose next major cannot be drafted. `refusal` says why not.
    pub fn renumber_only(&self, draft: &mut Draft, refusal: &str) -> Attempt {
        if self.repair.keep_old { Err(refusal.to_owned()) } else { self.renumber(draft) }
    }

    pub fn renumber_with(&self, edits: Vec<Edit>, draft: &mut Draft) -> Attempt {
        let new = &self.repair.new;
        if new.versioning.marks.is_empty() {
            return Err("its version is not written in the contract itself".to_owned());
        }
        edits.into_iter().for_each(|edit| draft.edit(&new.at.file, edit));
        Ok(())
    }

    /// The edits that give the new contract its next version, wherever it states one, and its own topics.
    pub fn new_marks(&self) -> Vec<Edit> {
        let Repair { new, version, .. } = self.repair;
        let own = new.versioning.marks.iter().filter(|mark| mark.at.file.path == new.path());
        let raised = own.map(|mark| (mark.at.span.range(), new.version.replace_in(mark.at.text(), version)));
        self.with_own_topics(&new.extent, raised.collect())
    }

    /// The keys that the old major gets: its `mark`, and a sunset under the first of `sunset_keys` unless it has one.
    pub fn deprecation<'k>(
        &self,
        mark: (&'k [&'k str], &str),
        sunset_keys: &'k [&'k str],
    ) -> Vec<(&'k [&'k str], String)> {
        let sunset = self.repair.old.lifecycle.sunset.is_none().then(|| (sunset_keys, self.sunset.to_string()));
        [(mark.0, mark.1.to_owned())].into_iter().chain(sunset).collect()
    }

    /// The changes outside the contract's own text that must move into the next major with it.
    pub fn moving_changes(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| {
            let moves = change.level == Level::Major || !change.kind.is_patch() && !self.workspace.must_stay(change);
            moves && self.repair.keep_old && !self.repair.new.extent.contains(&change.at)
        })
    }

    pub fn refuse_shared(&self, at: &Location) -> String {
        let version = &self.repair.version;
        format!("the change at {at} is in a shared type that cannot be copied here; copy it for {version} yourself")
    }

    /// Drafts a new file. One that an earlier run wrote is kept.
    pub fn create(&self, draft: &mut Draft, path: &str, text: String, like: &Arc<SourceFile>) -> Attempt {
        let text = match self.head.get(path) {
            None => text,
            Some(found) if self.base.get(path).is_none() && (self.is_begun || found.text == text) => found.text.clone(),
            Some(_) => return Err(format!("{path} is in the way")),
        };
        draft.replace(path, text, like);
        Ok(())
    }

    /// Puts the old contract's whole file back at its own path, and the new one's at the next version's.
    pub fn beside(&self, draft: &mut Draft, old_edits: Vec<Edit>, new_edits: Vec<Edit>) -> Attempt {
        let Repair { old, new, version, .. } = self.repair;
        let target = if old.path() == new.path() || new.version != *version {
            next_path(new.path(), &new.version, version)
        } else {
            new.path().to_owned()
        };
        draft.carry(new.at.file.whole());
        if old.path() != new.path() && self.head.get(old.path()).is_some_and(|other| !other.same_text(&old.at.file)) {
            return Err(format!("{} is in the way", old.path()));
        }
        draft.replace(old.path(), apply(&old.at.file, 0..old.at.file.text.len(), old_edits)?, &old.at.file);
        let text = draft.rewrite(&new.at.file.whole(), new_edits)?;
        if target == new.path() {
            draft.replace(&target, text, &new.at.file);
        } else {
            self.create(draft, &target, text, &new.at.file)?;
        }
        match [old.path(), &target].contains(&new.path()) {
            true => Ok(()),
            false => Err(format!("{} would be left behind; rename it to {target}", new.path())),
        }
    }

    /// Whether the name is that of a consumer which the old version had.
    fn read_before(&self, name: &str) -> bool {
        self.repair.old.parties.consumers.iter().any(|known| known == name)
    }

    /// Names with commas between them, less the old version's. `None` if there are none left.
    pub fn added_consumers(&self, text: &str) -> Option<String> {
        let is_added = |part: &&str| metadata::names(part).iter().any(|name| !self.read_before(name));
        let parts = regex!(r"(?:[^,;(]|\([^)]*\))+").find_iter(text).map(|part| part.as_str().trim());
        let added: Vec<&str> = parts.filter(is_added).collect();
        if added.is_empty() { None } else { Some(added.join(", ")) }
    }

    /// A new major starts without consumers, since nobody has moved yet. Those that the author added stay on it.
    /// `map` has the new version's keys, and `key` is written there if it only inherits its consumers.
    pub fn reset_consumers(&self, map: Doc<'_>, key: &str) -> Vec<Edit> {
        if !self.repair.keep_old || !self.repair.new.parties.consumers.iter().any(|name| self.read_before(name)) {
            return Vec::new();
        }
        let empty = || keys::set(map, &[(&[key, "consumers", "x-consumers"], "[]".to_owned())]);
        let is_own = |(key, value): &(&str, Doc<'_>)| {
            same_word(key.trim_start_matches("x-"), "consumers") && map.at().contains(&value.at())
        };
        let Some((_, listed)) = map.members().find(is_own) else { return empty() };
        if let Some(text) = listed.text() {
            let quoted = |added: String| vec![(listed.at().span.range(), serde_json::Value::from(added).to_string())];
            return self.added_consumers(text).map_or_else(empty, quoted);
        }
        let children: Vec<Doc<'_>> = listed.children().collect();
        let goes = |index: usize| {
            let child = children[index];
            let named = child.find(&["name", "service", "id", "team"]).unwrap_or(child).text();
            let name = child.key().or(named).or(child.members().next().map(|(key, _)| key));
            self.added_consumers(name.unwrap_or_default()).is_none()
        };
        if (0..children.len()).all(goes) { empty() } else { removals(&layout::extents(&children), goes) }
    }

    /// A new major in Avro or protobuf gets topics of its own, since the old one's consumers cannot tell it by its
    /// bytes. These are the topics that the two would share, each with the one that it gets instead.
    pub fn own_topics(&self) -> impl Iterator<Item = (&Located<String>, String)> {
        let Repair { old, new, version, keep_old } = self.repair;
        let is_needed = *keep_old && old.schemas.payload.into_iter().chain(new.schemas.payload).any(TypeRef::is_binary);
        let is_shared = move |topic: &&Located<String>| {
            is_needed
                && topic.at.file.path == new.path()
                && old.routing.topics.iter().any(|other| other.value == topic.value)
        };
        new.routing.topics.iter().filter(is_shared).map(|topic| (topic, old.version.next_topic(&topic.value, version)))
    }

    /// `edits`, with those that rename the shared topics which stand in `part`. One place may list several.
    pub fn with_own_topics(&self, part: &Location, mut edits: Vec<Edit>) -> Vec<Edit> {
        for (topic, next) in self.own_topics().filter(|(topic, _)| part.contains(&topic.at)) {
            let range = topic.at.span.range();
            let known = edits.iter().position(|(other, _)| *other == range);
            let text = known.map_or_else(|| topic.at.text().to_owned(), |index| edits.remove(index).1);
            edits.push((range, renamed(&text, &topic.value, &next)));
        }
        edits
    }
}

/// `text` is a topic, a list of them, or a protobuf option whose name may hold the topic's.
fn renamed(text: &str, topic: &str, next: &str) -> String {
    let continues = |rest: &str| rest.trim_start_matches('.').starts_with(is_in_name);
    let is_whole = |start: &usize| {
        let rest = &text[start + topic.len()..];
        !text[..*start].ends_with(|c| c == '.' || is_in_name(c)) && !continues(rest) && !rest.contains('=')
    };
    match text.match_indices(topic).map(|(start, _)| start).find(is_whole) {
        Some(start) => [&text[..start], next, &text[start + topic.len()..]].concat(),
        None => text.to_owned(),
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_-/".contains(c)
}
