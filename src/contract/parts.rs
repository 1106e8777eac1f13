//! The groups of what a contract states.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::delivery::Delivery;
use crate::model::{Located, Value, Version};
use crate::schema::TypeRef;

/// What, besides its name, finds the same event on the other side.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    /// The name as written, with its `.vN` if it has one.
    pub written_name: String,
    pub naming: Naming,
    /// Finds the same schema on the other side, whatever it is called there: a type's full name, or a path.
    pub anchor: Option<String>,
    /// The document whose version the event borrows. Events of one name in two such documents are two events.
    pub document: Option<String>,
    /// The source or subject that a registry keeps it under, without a version.
    pub origin: Option<String>,
}

/// Where an event's name comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Naming {
    #[default]
    Declared,
    TypeName,
    Path,
    /// The key that a document has it under.
    Key,
    /// The topic, for want of anything else.
    Topic,
    /// A heading in plain words, which may be reworded.
    Words,
}

#[derive(Debug, Clone, Default)]
pub struct VersionMarks {
    /// False if nothing states a version, and `v1` is assumed.
    pub is_stated: bool,
    /// Every place in the text that states the version, the deciding one first.
    pub marks: Vec<Located<Version>>,
}

#[derive(Debug, Clone, Default)]
pub struct Routing {
    pub topics: Vec<Located<String>>,
    /// Those of its topics that an operation sends it to, each at that operation.
    pub sent_to: Vec<Located<String>>,
    pub topic_parameters: Vec<TopicParameter>,
    pub delivery: Delivery,
    pub key: Option<Located<String>>,
    /// How many partitions its topic has.
    pub partitions: Option<Located<usize>>,
    pub media_type: Option<Located<String>>,
}

impl Routing {
    pub fn topic_names(&self) -> impl Iterator<Item = &String> {
        self.topics.iter().map(|topic| &topic.value)
    }
}

/// A `{parameter}` of a topic that lists its values.
#[derive(Debug, Clone)]
pub struct TopicParameter {
    pub topic: String,
    /// Which of the topic's parameters it is, since they may be renamed.
    pub position: usize,
    pub name: String,
    pub values: Located<Arc<BTreeSet<String>>>,
}

#[derive(Debug, Clone, Default)]
pub struct Parties {
    pub owner: Option<String>,
    pub publishers: Vec<String>,
    /// It says who publishes it, even if that is nobody.
    pub states_publishers: bool,
    pub consumers: Vec<String>,
    /// It says who consumes it, even if that is nobody.
    pub states_consumers: bool,
}

#[derive(Debug, Clone, Default)]
pub struct MessageSchemas {
    pub payload: Option<TypeRef>,
    pub headers: Option<TypeRef>,
    /// Where the key has a schema, and no field names it.
    pub key: Option<Located<TypeRef>>,
    /// The payload's fields are written down and could not be read, so it is compared with no other.
    pub is_unread: bool,
}

impl MessageSchemas {
    pub fn roots(&self) -> impl Iterator<Item = TypeRef> + use<> {
        self.with_fields().chain(self.key.as_ref().map(|key| key.value))
    }

    /// The payload and the headers.
    pub fn with_fields(&self) -> impl Iterator<Item = TypeRef> + use<> {
        self.payload.into_iter().chain(self.headers)
    }
}

/// What is said about the event, and is no part of what is sent.
#[derive(Debug, Clone, Default)]
pub struct Notes {
    pub description: String,
    pub examples: Vec<Located<Value>>,
    /// The contract's own security table.
    pub data_classes: Vec<DataClass>,
    /// Words in it that are probably mistakes, each as a predicate: `has the status `retierd`; did you mean ...`.
    pub suspicions: Vec<Located<String>>,
    /// For a contract that was pieced together: what was read from where, as a noun phrase.
    pub read_from: Option<String>,
}

#[derive(Debug, Clone)]
pub struct DataClass {
    pub field: String,
    pub class: String,
    pub excluded: bool,
}
