//! Every key that the rest of the reader does not read becomes a setting, so that no change to one passes unseen.

use super::bindings;
use super::reader::{Merged, Reader};
use crate::contract::{Bearing, Setting};
use crate::formats::common::metadata::is_common_key;
use crate::model::Problem;
use crate::syntax::document::Doc;
use crate::words::same_word;

/// References can repeat one map many times, or without end.
const MOST_NODES: usize = 10_000;
/// What lies deeper is compared as one value.
const DEEPEST: usize = 12;

const WORDS: [&str; 8] = ["title", "summary", "description", "tags", "externalDocs", "examples", "example", "doc"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SpecObject {
    Message,
    Channel,
    Parameter,
    /// An operation that sends.
    Sender,
    /// An operation that receives.
    Receiver,
    Server,
}

impl SpecObject {
    fn name(self) -> &'static str {
        match self {
            Self::Message => "message",
            Self::Channel => "channel",
            Self::Parameter => "parameter",
            Self::Sender | Self::Receiver => "operation",
            Self::Server => "server",
        }
    }

    /// Whether the key is read elsewhere, or cannot matter to an event.
    fn leaves_out(self, key: &str) -> bool {
        let own: &[&str] = match self {
            Self::Message => {
                &["name", "messageId", "payload", "headers", "contentType", "schemaFormat", "traits", "x-version"]
            }
            Self::Channel => &["address", "messages", "parameters", "publish", "subscribe", "servers"],
            Self::Parameter => &["enum", "const", "schema"],
            Self::Sender | Self::Receiver => &["action", "channel", "messages", "message", "operationId", "traits"],
            Self::Server => &["url", "host", "pathname", "variables", "security", "protocolVersion"],
        };
        own.iter().chain(&WORDS).any(|known| same_word(key, known))
            || self == Self::Message && (key == "$ref" || is_common_key(key))
    }

    fn bearing(self, keys: &[&str]) -> Bearing {
        let is_words = |key: &&str| WORDS.contains(key) || key.starts_with("x-");
        match (self, keys) {
            (Self::Receiver | Self::Server, _) => Bearing::Operations,
            _ if keys.iter().any(is_words) => Bearing::Operations,
            (_, ["bindings", binding @ ..]) => bindings::bearing(&binding.join(".")),
            (Self::Message, ["correlationId", "location"]) => Bearing::Promise,
            (Self::Sender, ["reply", "address", "location"]) | (Self::Parameter, ["location"]) => Bearing::Address,
            (Self::Parameter, ["default"]) => Bearing::Operations,
            (Self::Parameter, _) => Bearing::Promise,
            (Self::Message | Self::Channel | Self::Sender, ["deprecated" | "version" | "security", ..]) => {
                Bearing::Operations
            }
            _ => Bearing::Unknown,
        }
    }
}

/// A value, with the keys that lead to it from the object.
struct NestedValue<'a> {
    keys: Vec<&'a str>,
    value: Merged<'a>,
}

impl<'a> Reader<'_, 'a> {
    /// One setting for each scalar or list, named like `channel.bindings.kafka.replicas`.
    pub(super) fn settings(&self, object: SpecObject, merged: &Merged<'a>) -> Result<Vec<Setting>, Problem> {
        let mut waiting = self.members(&NestedValue { keys: Vec::new(), value: merged.clone() });
        waiting.retain(|member| !object.leaves_out(member.keys[0]));
        let mut settings = Vec::new();
        for _ in 0..MOST_NODES {
            let Some(nested) = waiting.pop() else { return Ok(settings) };
            let top = nested.value.top();
            if is_read_elsewhere(object, &nested.keys) {
                continue;
            }
            if top.is_map() && nested.keys.len() < DEEPEST {
                waiting.extend(self.members(&nested));
                continue;
            }
            let bearing = object.bearing(&nested.keys);
            let name = format!("{}.{}", object.name(), nested.keys.join("."));
            settings.push(Setting { topic: None, name, value: top.key_at().with(self.text_of(top)), bearing });
        }
        let cause = format!("this {} has more than the limit of {MOST_NODES} settings", object.name());
        Err(merged.top().key_at().problem(cause))
    }

    fn members(&self, parent: &NestedValue<'a>) -> Vec<NestedValue<'a>> {
        let member = |key| {
            let value = self.member(&parent.value, key)?;
            Some(NestedValue { keys: [&parent.keys[..], &[key]].concat(), value })
        };
        parent.value.keys().into_iter().filter_map(member).collect()
    }

    /// A list's items are looked up, so that a change behind a `$ref` shows, and their order does not count.
    fn text_of(&self, value: Doc<'a>) -> String {
        if !value.is_list() {
            return value.value().plain();
        }
        let mut items: Vec<_> = value.items().map(|item| self.local(item).unwrap_or(item).value().plain()).collect();
        items.sort();
        items.join(", ")
    }
}

fn is_read_elsewhere(object: SpecObject, keys: &[&str]) -> bool {
    match (object, keys) {
        (_, ["bindings", binding @ ..]) => bindings::is_no_setting(&binding.join(".")),
        (SpecObject::Sender | SpecObject::Receiver, ["reply", "channel" | "messages"]) => true,
        _ => false,
    }
}
