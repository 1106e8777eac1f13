//! A message gets a twin for its next major, and everything that lists the message lists the twin too. A channel with
//! the version in its address, or with a binary payload, cannot carry both. It gets a twin, and so do its operations.

use crate::contract::Repair;
use crate::formats::repair::layout::{self, Slot};
use crate::formats::repair::{Attempt, Draft, Edit, SharedCopy, Task, keys, over, shared};
use crate::model::Version;
use crate::resolve::Resolved;
use crate::syntax::document::Doc;

struct Twin<'t, 'a> {
    task: &'t Task<'a>,
    message: Doc<'a>,
    /// What turns the message's text into the twin's, but for its key.
    edits: Vec<Edit>,
}

pub fn add_major(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    let Repair { old, new, .. } = task.repair;
    let (original, message) = (task.workspace.node(&old.extent)?, task.workspace.node(&new.extent)?);
    if message.root().get("asyncapi").is_none() {
        let why = "the message is in a file of its own; copy that, and list the copy where the message is listed";
        return Err(why.to_owned());
    }
    let mut deprecation = task.deprecation((&["x-deprecated", "deprecated"], "true"), &["x-sunset"]);
    if old.identity.document.is_some() {
        deprecation.push((&["x-version"], keys::version(&old.version)));
    }
    layout::restore(original, keys::set(original, &deprecation), message, task.workspace, draft)?;

    let twin = Twin { task, message, edits: own_edits(task, message, draft)? };
    let mut is_placed = false;
    for (_, channel) in message.root().get("channels").into_iter().flat_map(Doc::members) {
        let entries = twin.entries(channel)?;
        if entries.is_empty() {
            continue;
        }
        let own_topics = task.with_own_topics(&channel.extent(), Vec::new());
        if Version::split_name(address(channel)).1.is_some() || !own_topics.is_empty() {
            is_placed |= entries.iter().any(|entry| twin.is_inline(*entry));
            twin.copy_channel(channel, &entries, own_topics, draft);
        } else {
            twin.join_channel(channel, &entries, draft)?;
        }
    }
    if is_placed { Ok(()) } else { twin.stand_beside(draft) }
}

fn own_edits<'a>(task: &Task<'a>, message: Doc<'a>, draft: &mut Draft) -> Attempt<Vec<Edit>> {
    let Repair { new, version, .. } = task.repair;
    let mut edits = task.new_marks();
    edits.retain(|(range, _)| message.at().span.contains(range.clone().into()));
    if !message.at().contains(new.version_at()) {
        edits.extend(keys::set(message, &[(&["x-version"], keys::version(version))]));
    }
    edits.extend(task.reset_consumers(message, "x-consumers"));
    edits.extend(shared::copy_types(task, message, draft)?.edits);
    Ok(over(edits, message.get("messageId").map(|id| next_scalar(task, id)).into_iter().collect()))
}

fn address(channel: Doc<'_>) -> &str {
    channel.text_of("address").or(channel.key()).unwrap_or_default()
}

/// A key or an id with the next version in it.
fn next_id(task: &Task<'_>, id: &str) -> String {
    let Repair { new, version, .. } = task.repair;
    match new.version.replace_in(id, version) {
        raised if raised != id => raised,
        _ => format!("{}V{}", Version::split_suffix(id).0, version.major()),
    }
}

fn next_scalar(task: &Task<'_>, scalar: Doc<'_>) -> Edit {
    let (at, text) = (scalar.at(), scalar.text().unwrap_or_default());
    (at.span.range(), at.text().replacen(text, &next_id(task, text), 1))
}

fn next_key(task: &Task<'_>, member: Doc<'_>) -> Option<Edit> {
    member.key().map(|key| layout::renamed(member, key, &next_id(task, key)))
}

/// The edit to `holder`'s `$ref` that leads it through the twins of the keys that `has_twin` picks from its end.
fn next_reference(task: &Task<'_>, holder: Doc<'_>, has_twin: impl Fn(usize) -> bool) -> Option<Edit> {
    let reference = holder.get("$ref")?;
    let keys = reference.text()?.rsplit('/').enumerate();
    let mut keys: Vec<String> =
        keys.map(|(index, key)| if has_twin(index) { next_id(task, key) } else { key.to_owned() }).collect();
    keys.reverse();
    Some((reference.at().span.range(), reference.at().text().replacen(reference.text()?, &keys.join("/"), 1)))
}

fn children(doc: Doc<'_>) -> Vec<Doc<'_>> {
    doc.children().collect()
}

/// Where a channel lists messages: under `messages` in version 3, and under its two operations in version 2.
fn listed(channel: Doc<'_>) -> Vec<Doc<'_>> {
    let messages = ["subscribe", "publish"].into_iter().filter_map(|action| channel.get(action)?.get("message"));
    let mut entries: Vec<Doc<'_>> =
        messages.flat_map(|message| message.get("oneOf").map_or(vec![message], children)).collect();
    entries.extend(channel.get("messages").into_iter().flat_map(children));
    entries
}

impl<'a> Twin<'_, 'a> {
    fn target(&self, doc: Doc<'a>) -> Doc<'a> {
        match self.task.workspace.head.dereference(doc) {
            Ok(Resolved::Node(target)) => target.doc,
            _ => doc,
        }
    }

    fn is_meant_by(&self, entry: Doc<'a>) -> bool {
        self.is_inline(self.target(entry))
    }

    fn is_inline(&self, entry: Doc<'a>) -> bool {
        entry.identity() == self.message.identity()
    }

    fn entries(&self, channel: Doc<'a>) -> Attempt<Vec<Doc<'a>>> {
        let mut entries = listed(self.target(channel));
        entries.retain(|entry| self.is_meant_by(*entry));
        if entries.iter().any(|entry| !channel.extent().contains(&entry.at())) {
            let at = channel.key_at();
            return Err(format!("the channel at {at} is defined elsewhere; add the next major to it yourself"));
        }
        Ok(entries)
    }

    /// Version 3's operations on the channel, if they carry the message.
    fn operations(&self, channel: Doc<'a>) -> Vec<Doc<'a>> {
        let mut operations = channel.root().get("operations").map(children).unwrap_or_default();
        operations.retain(|operation| {
            operation.get("channel").is_some_and(|own| self.target(own).identity() == channel.identity())
                && operation.get("messages").is_none_or(|own| own.items().any(|entry| self.is_meant_by(entry)))
        });
        operations
    }

    fn stand_beside(&self, draft: &mut Draft) -> Attempt {
        if self.message.key() == Some("message") {
            return Err("its operation has room for one message; move that under `components.messages` first".into());
        }
        let edits = self.edits.iter().cloned().chain(next_key(self.task, self.message)).collect();
        layout::duplicate(self.message, edits, self.task.workspace, draft)
    }

    fn join_channel(&self, channel: Doc<'a>, entries: &[Doc<'a>], draft: &mut Draft) -> Attempt {
        let on_operations = self.operations(channel).into_iter().filter_map(|operation| operation.get("messages"));
        let on_operations = on_operations.flat_map(Doc::items).filter(|entry| self.is_meant_by(*entry));
        for entry in entries.iter().copied().chain(on_operations) {
            let Some((range, next)) = next_reference(self.task, entry, |from_end| from_end == 0) else { continue };
            if entry.key() == Some("message") {
                let (key, now) = (entry.key_at(), &entry.file.text[range]);
                let both = format!(r#"{}: {{"oneOf": [{{"$ref": {now}}}, {{"$ref": {next}}}]}}"#, key.text());
                draft.edit(entry.file, (layout::extents(&[entry]).remove(0), both));
            } else {
                let edits = [(range, next)].into_iter().chain(next_key(self.task, entry)).collect();
                layout::duplicate(entry, edits, self.task.workspace, draft)?;
            }
        }
        Ok(())
    }

    fn copy_channel(&self, channel: Doc<'a>, entries: &[Doc<'a>], own_topics: Vec<Edit>, draft: &mut Draft) {
        let (task, copy) = (self.task, self.copy_of(channel, draft));
        let topic = channel.get("bindings").and_then(|bindings| bindings.get("kafka")?.get("topic"));
        let versioned = topic.filter(|topic| topic.text().is_some_and(|text| Version::split_name(text).1.is_some()));
        copy.edits.extend(channel.get("address").into_iter().chain(versioned).map(|name| next_scalar(task, name)));
        copy.edits = over(own_topics, std::mem::take(&mut copy.edits));
        let members = children(channel);
        for (index, member) in members.iter().enumerate() {
            let is_operation = matches!(member.key(), Some("subscribe" | "publish"));
            if !is_operation || entries.iter().any(|entry| member.at().contains(&entry.at())) {
                copy.keep(layout::extents(&members), index);
                copy.edits.extend(member.get("operationId").map(|id| next_scalar(task, id)));
            }
        }
        for entry in entries {
            if self.is_inline(*entry) {
                copy.edits.extend(self.edits.iter().cloned());
            }
            copy.edits.extend(next_reference(task, *entry, |from_end| from_end == 0));
            if entry.key() != Some("message") {
                copy.edits.extend(next_key(task, *entry));
                self.keep_among_siblings(*entry, copy);
            }
        }
        for operation in self.operations(channel) {
            let copy = self.copy_of(operation, draft);
            copy.edits
                .extend(operation.get("channel").and_then(|own| next_reference(task, own, |from_end| from_end == 0)));
            for entry in operation.items_of("messages").filter(|entry| self.is_meant_by(*entry)) {
                let through_channel = entry.text_of("$ref").is_some_and(|text| text.starts_with("#/channels/"));
                copy.edits
                    .extend(next_reference(task, entry, |from_end| from_end == 0 || through_channel && from_end == 2));
                self.keep_among_siblings(entry, copy);
            }
        }
    }

    fn copy_of<'d>(&self, member: Doc<'a>, draft: &'d mut Draft) -> &'d mut SharedCopy {
        let Slot { range, separator } = Slot::of(member, self.task.workspace);
        let copy = draft.shared_copy(member.file.at(range), separator);
        copy.edits.extend(next_key(self.task, member));
        copy
    }

    fn keep_among_siblings(&self, entry: Doc<'a>, copy: &mut SharedCopy) {
        let siblings = self.task.workspace.parent(entry).map(children).unwrap_or_default();
        if let Some(index) = siblings.iter().position(|other| other.identity() == entry.identity()) {
            copy.keep(layout::extents(&siblings), index);
        }
    }
}
