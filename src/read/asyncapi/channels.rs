//! Where a document has messages: on channels, behind operations, and among its components.

use rustc_hash::FxHashSet;

use crate::model::{Located, Problem};
use crate::read::document::Doc;
use crate::read::{Reading, split_path};
use crate::source::file_name;
use crate::words::{regex, without_parameters};

/// A message where a channel, or the list of components, has it.
pub struct Use<'a> {
    pub message: Doc<'a>,
    /// Its name if it has no other: its key or its file. Without one, the channel names it.
    pub key: Option<Located<String>>,
    /// The channel's address, else its key.
    pub channel: Option<Located<String>>,
    pub topics: Vec<Located<String>>,
    /// What finds it in another version of the document, whatever it is called there.
    pub slot: String,
}

/// Keys that converters give to messages without a name.
fn is_generic(key: &str) -> bool {
    regex!(r"(^|\.)message(\.[0-9]+)?$").is_match(key)
}

impl<'a> Reading<'a> {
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
        for operation in self.entries(root, &["operations"])? {
            // A channel that an operation gets wrong holds no messages; those that exist are listed above.
            let operation = self.local(operation)?;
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
                uses.extend(self.channel_uses(entry, channel)?);
            }
        }

        let on_channels: FxHashSet<usize> = uses.iter().map(|used| used.message.identity()).collect();
        for entry in self.entries(root, &["components", "messages"])? {
            let (message, key) = (self.local(entry)?, entry.key().unwrap_or_default().to_owned());
            if !on_channels.contains(&message.identity()) && message.get("oneOf").is_none() {
                let (slot, key) = (key.clone(), Some(entry.key_at().with(key)));
                uses.push(Use { message, key, channel: None, topics: Vec::new(), slot });
            }
        }
        Ok(uses)
    }

    fn channel_uses(&mut self, entry: Doc<'a>, channel: Doc<'a>) -> Result<Vec<Use<'a>>, Problem> {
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

        let mut written = self.entries(channel, &["messages"])?;
        for operation in ["subscribe", "publish"] {
            if let Some(message) = self.follow(channel, &[operation])?.and_then(|operation| operation.get("message")) {
                written.extend(self.local(message)?.get("oneOf").map_or_else(|| vec![message], Doc::one_or_many));
            }
        }
        let alone = written.len() == 1;
        let used = |entry: Doc<'a>| {
            let message = self.local(entry)?;
            let keyed = [message, entry].into_iter().filter_map(|doc| Some(doc.key_at().with(doc.key()?.to_owned())));
            let file = (message.identity() == message.root().identity()).then(|| entry.at().with(stem(message)));
            let key = keyed.into_iter().find(|key| !is_generic(&key.value)).or(file);
            let place = key.as_ref().filter(|_| !alone).map_or("", |key| &key.value);
            let slot = format!("{} {place}", without_parameters(&address.value));
            Ok(Use { message, key, channel: Some(address.clone()), topics: topics.clone(), slot })
        };
        written.into_iter().map(used).collect()
    }
}

fn stem(doc: Doc<'_>) -> String {
    split_path(file_name(&doc.file.path)).0
}
