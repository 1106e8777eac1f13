//! Finds a document's messages: on channels, behind operations, and among its components.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::channels::{Channel, file_stem};
use super::operations::{Action, Handling, Operations};
use super::reader::Reader;
use crate::model::{Located, Problem, Version};
use crate::syntax::document::Doc;
use crate::words::{regex, without_parameters};

/// A message where a channel, or the list of components, has it.
pub struct MessageUse<'a> {
    pub message: Doc<'a>,
    /// Its name if it has no other: its key or its file. Without one, the channel names it.
    pub key: Option<Located<String>>,
    pub channel: Option<Rc<Channel>>,
    pub handling: Handling,
    /// What finds it in another version of the document, whatever it is called there.
    pub slot: String,
}

impl<'a> MessageUse<'a> {
    pub fn off_channel(message: Doc<'a>, key: Option<Located<String>>) -> Self {
        let slot = key.as_ref().map(|key| key.value.clone()).unwrap_or_default();
        Self { message, key, channel: None, handling: Handling::default(), slot }
    }

    /// The `vN` in its channel's name.
    pub fn channel_version(&self) -> Option<Located<Version>> {
        let name = &self.channel.as_ref()?.name;
        let (_, version) = Version::split_name(&name.value);
        Some(name.at.with(version?))
    }
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn message_uses(&self, root: Doc<'a>) -> Result<Vec<MessageUse<'a>>, Problem> {
        let operations = self.operations(root)?;
        let (mut uses, mut seen) = (Vec::new(), FxHashSet::default());
        for entry in self.entries(root, &["channels"])? {
            seen.insert(self.local(entry)?.identity());
            uses.extend(self.channel_uses(entry, &operations)?);
        }
        for unlisted in operations.channels.iter().filter(|channel| seen.insert(channel.identity())) {
            uses.extend(self.channel_uses(*unlisted, &operations)?);
        }

        let on_channels: FxHashSet<usize> = uses.iter().map(|used| used.message.identity()).collect();
        for entry in self.entries(root, &["components", "messages"])? {
            let message = self.local(entry)?;
            if !on_channels.contains(&message.identity()) && message.get("oneOf").is_none() {
                uses.push(MessageUse::off_channel(message, located_key(entry)));
            }
        }
        Ok(uses)
    }

    fn channel_uses(&self, entry: Doc<'a>, operations: &Operations<'a>) -> Result<Vec<MessageUse<'a>>, Problem> {
        let doc = self.local(entry)?;
        let channel = Rc::new(self.channel(entry, doc)?);
        let listed = self.messages_of(doc, operations)?;
        let is_alone = listed.len() == 1;
        let used = |(entry, handling)| {
            let message = self.local(entry)?;
            let key = own_key(entry, message);
            let place = key.as_ref().filter(|_| !is_alone).map_or("", |key| &key.value);
            let slot = format!("{} {place}", without_parameters(&channel.name.value));
            Ok(MessageUse { message, key, channel: Some(Rc::clone(&channel)), handling, slot })
        };
        listed.into_iter().map(used).collect()
    }

    /// Version 3 has them under `messages`, and version 2 under its two operations.
    fn messages_of(&self, channel: Doc<'a>, operations: &Operations<'a>) -> Result<Vec<(Doc<'a>, Handling)>, Problem> {
        let mut listed = Vec::new();
        for entry in self.entries(channel, &["messages"])? {
            listed.push((entry, operations.handling(channel, self.local(entry)?)));
        }
        // Version 2 speaks for the other side: others subscribe to what the application sends.
        for (key, action) in [("subscribe", Action::Send), ("publish", Action::Receive)] {
            let Some(operation) = self.follow(channel, &[key])? else { continue };
            let Some(message) = operation.get("message") else { continue };
            let handling = self.handling(operation, action, Some(message.key_at()))?;
            let entries = self.local(message)?.get("oneOf").map_or_else(|| vec![message], Doc::one_or_many);
            listed.extend(entries.into_iter().map(|entry| (entry, handling.clone())));
        }
        Ok(listed)
    }
}

fn located_key(doc: Doc<'_>) -> Option<Located<String>> {
    Some(doc.key_at().with(doc.key()?.to_owned()))
}

/// The key that the message or its entry stands under, else the name of the file that is the message.
fn own_key(entry: Doc<'_>, message: Doc<'_>) -> Option<Located<String>> {
    // Converters give these keys to messages without a name.
    let generic = regex!(r"(^|\.)message(\.[0-9]+)?$");
    let key = [message, entry].into_iter().filter_map(located_key).find(|key| !generic.is_match(&key.value));
    if key.is_none() && message.identity() == message.root().identity() {
        return Some(entry.at().with(file_stem(message)));
    }
    key
}
