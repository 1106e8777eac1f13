//! Where a document has messages: on channels, behind operations, and among its components.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Reader;
use super::operations::Sends;
use crate::contract::TopicParameter;
use crate::formats::common::split_path;
use crate::model::{Located, Location, Problem};
use crate::source::file_name;
use crate::syntax::document::Doc;
use crate::words::{parameters, regex, without_parameters};

/// A message where a channel, or the list of components, has it.
pub struct Use<'a> {
    pub message: Doc<'a>,
    /// Its name if it has no other: its key or its file. Without one, the channel names it.
    pub key: Option<Located<String>>,
    /// The channel's address, else its key.
    pub channel: Option<Located<String>>,
    pub topics: Vec<Located<String>>,
    pub parameters: Vec<TopicParameter>,
    /// The operation that sends it on this channel.
    pub sent: Option<Location>,
    /// What finds it in another version of the document, whatever it is called there.
    pub slot: String,
}

impl<'a> Use<'a> {
    pub fn off_channel(message: Doc<'a>, key: Option<Located<String>>) -> Self {
        let slot = key.as_ref().map(|key| key.value.clone()).unwrap_or_default();
        Self { message, key, channel: None, topics: Vec::new(), parameters: Vec::new(), sent: None, slot }
    }
}

/// Keys that converters give to messages without a name.
fn is_generic(key: &str) -> bool {
    regex!(r"(^|\.)message(\.[0-9]+)?$").is_match(key)
}

impl<'a> Reader<'_, 'a> {
    /// The node at the end of these keys, through any `$ref` on the way.
    pub(super) fn follow(&mut self, doc: Doc<'a>, keys: &[&str]) -> Result<Option<Doc<'a>>, Problem> {
        keys.iter()
            .try_fold(Some(doc), |doc, key| doc.and_then(|doc| doc.get(key)).map(|next| self.local(next)).transpose())
    }

    fn entries(&mut self, doc: Doc<'a>, keys: &[&str]) -> Result<Vec<Doc<'a>>, Problem> {
        Ok(self.follow(doc, keys)?.into_iter().flat_map(Doc::members).map(|(_, entry)| entry).collect())
    }

    pub(super) fn message_uses(&mut self, root: Doc<'a>) -> Result<Vec<Use<'a>>, Problem> {
        let mut channels = self.entries(root, &["channels"])?;
        let mut sends = Sends::default();
        for operation in self.entries(root, &["operations"])? {
            // A channel that an operation gets wrong holds no messages; those that exist are listed above.
            let operation = self.local(operation)?;
            self.note_sends(operation, &mut sends);
            channels.extend(
                [&["channel"][..], &["reply", "channel"]]
                    .map(|keys| self.follow(operation, keys).ok().flatten())
                    .into_iter()
                    .flatten(),
            );
        }
        let (mut uses, mut seen) = (Vec::new(), FxHashSet::default());
        let listed = self.entries(root, &["channels"])?.len();
        for (index, entry) in channels.into_iter().enumerate() {
            let channel = self.local(entry)?;
            if seen.insert(channel.identity()) || index < listed {
                uses.extend(self.channel_uses(entry, channel, &sends)?);
            }
        }

        let on_channels: FxHashSet<usize> = uses.iter().map(|used| used.message.identity()).collect();
        for entry in self.entries(root, &["components", "messages"])? {
            let (message, key) = (self.local(entry)?, entry.key().unwrap_or_default().to_owned());
            if !on_channels.contains(&message.identity()) && message.get("oneOf").is_none() {
                uses.push(Use::off_channel(message, Some(entry.key_at().with(key))));
            }
        }
        Ok(uses)
    }

    fn listed_parameters(&mut self, channel: Doc<'a>, address: &str) -> Vec<TopicParameter> {
        let listed = |(position, name): (usize, &str)| {
            let parameter = self.follow(channel, &["parameters", name]).ok()??;
            let schema = self.follow(parameter, &["schema"]).ok()?.unwrap_or(parameter);
            let stated = schema.get("enum").or(schema.get("const"))?;
            let values = stated.one_or_many().into_iter().filter_map(Doc::text).map(str::to_owned).collect();
            let values = stated.key_at().with(Arc::new(values));
            Some(TopicParameter { topic: address.to_owned(), position, name: name.to_owned(), values })
        };
        parameters(address).enumerate().filter_map(listed).collect()
    }

    fn channel_uses(&mut self, entry: Doc<'a>, channel: Doc<'a>, sends: &Sends) -> Result<Vec<Use<'a>>, Problem> {
        let stated = channel.get("address");
        let address = match stated.filter(|address| !address.is_null()) {
            Some(address) => address.located_text()?,
            None => entry.key_at().with(entry.key().map_or_else(|| stem(entry), str::to_owned)),
        };
        // A null address is unknown, and the key is then only an id.
        let known = (!stated.is_some_and(Doc::is_null)).then(|| address.clone());
        let mut bound = |keys| self.follow(channel, keys)?.map(Doc::located_text).transpose();
        let (topic, exchange) =
            (bound(&["bindings", "kafka", "topic"])?, bound(&["bindings", "amqp", "exchange", "name"])?);
        let topics = Vec::from_iter(topic.or(known).into_iter().chain(exchange));

        let parameters = self.listed_parameters(channel, &address.value);

        let mut written = Vec::from_iter(self.entries(channel, &["messages"])?.into_iter().map(|entry| (entry, None)));
        for operation in ["subscribe", "publish"] {
            if let Some(message) = self.follow(channel, &[operation])?.and_then(|operation| operation.get("message")) {
                // Version 2 speaks for the other side: others subscribe to what the application sends.
                let sent = (operation == "subscribe").then(|| message.key_at());
                let messages = self.local(message)?.get("oneOf").map_or_else(|| vec![message], Doc::one_or_many);
                written.extend(messages.into_iter().map(|entry| (entry, sent.clone())));
            }
        }
        let alone = written.len() == 1;
        let used = |(entry, sent): (Doc<'a>, Option<Location>)| {
            let message = self.local(entry)?;
            let keyed = [message, entry].into_iter().filter_map(|doc| Some(doc.key_at().with(doc.key()?.to_owned())));
            let file = (message.identity() == message.root().identity()).then(|| entry.at().with(stem(message)));
            let key = keyed.into_iter().find(|key| !is_generic(&key.value)).or(file);
            let place = key.as_ref().filter(|_| !alone).map_or("", |key| &key.value);
            let slot = format!("{} {place}", without_parameters(&address.value));
            let sent = sent.or_else(|| sends.find(channel, message));
            let (topics, parameters) = (topics.clone(), parameters.clone());
            Ok(Use { message, key, channel: Some(address.clone()), topics, parameters, sent, slot })
        };
        written.into_iter().map(used).collect()
    }
}

fn stem(doc: Doc<'_>) -> String {
    split_path(file_name(&doc.file.path)).0
}
