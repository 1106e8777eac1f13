//! One version of one event, as every reader yields it.

mod delivery;
mod non_event;
mod receipt;

pub use delivery::{Bearing, Delivery, Feed, Inlet, Setting};
pub use non_event::NonEvent;
pub use receipt::Receipt;

use crate::model::{FieldPath, Located, Location, Scheme, Value, Version};
use crate::schema::{FieldInfo, TypeGraph, TypeRef};
use jiff::civil::Date;
use serde::Serialize;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Contract {
    /// Without the version.
    pub name: String,
    /// As written, with its `.vN` if it has one.
    pub written_name: String,
    pub naming: Naming,
    /// Finds the same schema on the other side, whatever it is called there: a type's full name, or a path.
    pub anchor: Option<String>,
    /// The document whose version the event borrows. Events of one name in two such documents are two events.
    pub document: Option<String>,
    /// The source or subject that a registry keeps it under, without a version. See `is_namesake_of`.
    pub origin: Option<String>,
    pub kind: MessageKind,
    pub version: Version,
    /// False if nothing states a version, and `v1` is assumed.
    pub versioned: bool,
    /// Every place in the text that states the version, the deciding one first.
    pub version_marks: Vec<Located<Version>>,
    pub lifecycle: Lifecycle,
    pub topics: Vec<Located<String>>,
    /// Those of its topics that an operation sends it to, each at that operation.
    pub sent_to: Vec<Located<String>>,
    pub topic_parameters: Vec<TopicParameter>,
    pub delivery: Delivery,
    pub key: Option<Located<String>>,
    /// How many partitions its topic has.
    pub partitions: Option<Located<usize>>,
    /// Where the key has a schema, and no field names it.
    pub key_schema: Option<Located<TypeRef>>,
    pub media_type: Option<Located<String>>,
    pub owner: Option<String>,
    pub publishers: Vec<String>,
    pub consumers: Vec<String>,
    /// It says who consumes it, even if that is nobody.
    pub states_consumers: bool,
    pub description: String,
    pub payload: Option<TypeRef>,
    pub headers: Option<TypeRef>,
    pub examples: Vec<Located<Value>>,
    /// The contract's own security table.
    pub data_classes: Vec<DataClass>,
    /// For a contract that was pieced together from loose text: what was read from where, as a noun phrase.
    pub informal: Option<String>,
    /// Its text gives fields that could not be read, so its payload is compared with no other.
    pub has_unread_payload: bool,
    /// Words in it that are probably mistakes, each as a predicate: `has the status `retierd`; did you mean ...`.
    pub suspicions: Vec<Located<String>>,
    pub syntax: &'static FormatInfo,
    /// The name.
    pub at: Location,
    /// The whole definition.
    pub extent: Location,
}

/// Where an event's name comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Declared,
    TypeName,
    Path,
    /// The key that a document has it under.
    Key,
    /// The topic, for want of anything else.
    Topic,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MessageKind {
    Event,
    Command,
}

#[derive(Debug, Clone, Default)]
pub struct Lifecycle {
    pub status: Status,
    pub sunset: Option<Located<Date>>,
    /// The event that takes its place, or several if it is split. They may be in another repository.
    pub replaced_by: Vec<Located<String>>,
    pub dual_publish: Vec<DualPublish>,
    /// A Markdown contract's cells for the two, even if they say nothing.
    pub status_at: Option<Location>,
    pub sunset_at: Option<Location>,
    /// Its cell that lists consumers, and the rows or bullets that each name one.
    pub consumers_at: Option<Located<String>>,
    pub consumer_lines: Vec<Located<String>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Active,
    Draft,
    Deprecated,
    Retired,
}

/// A newer contract's word that an older major is still published.
#[derive(Debug, Clone)]
pub struct DualPublish {
    pub version: Version,
    pub sunset: Option<Located<Date>>,
    /// Who still reads that major, whatever the newer contract lists. `None` if it does not say.
    pub consumers: Option<Vec<String>>,
}

#[derive(Debug, Clone)]
pub struct DataClass {
    pub field: String,
    pub class: String,
    pub excluded: bool,
}

/// Where a format keeps the versions of an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Together in a file, or wherever the author likes.
    Free,
    /// Each in a file of its own, so that the old file stays when a new one is written.
    FilePerVersion,
    /// In documents that may lend their own version to the events in them.
    Documents,
}

/// How a format spells the steps that findings ask for. `{version}` and `{date}` are filled in.
#[derive(Debug)]
pub struct FormatInfo {
    pub id: &'static str,
    pub layout: Layout,
    pub set_version: &'static str,
    pub add_major: &'static str,
    pub set_sunset: &'static str,
    /// The entry stands in it as `{yaml}`, `{json}` or `{words}`.
    pub dual_publish: Option<&'static str>,
    /// How to give an event another `{name}` than its type's or its path's.
    pub set_name: Option<&'static str>,
    /// How to state the owner, the consumers or any other `{key}`.
    pub state: &'static str,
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

impl Contract {
    /// A contract named by `written_name`, with the version that the name states.
    pub fn new(written_name: &str, at: Location, extent: Location, syntax: &'static FormatInfo) -> Self {
        let (name, version) = Version::split_name(written_name);
        let mut contract = Self {
            name,
            written_name: written_name.to_owned(),
            naming: Naming::Declared,
            anchor: None,
            document: None,
            origin: None,
            kind: MessageKind::Event,
            version: Version::first(),
            versioned: false,
            version_marks: Vec::new(),
            lifecycle: Lifecycle::default(),
            topics: Vec::new(),
            sent_to: Vec::new(),
            topic_parameters: Vec::new(),
            delivery: Delivery::default(),
            key: None,
            partitions: None,
            key_schema: None,
            media_type: None,
            owner: None,
            publishers: Vec::new(),
            consumers: Vec::new(),
            states_consumers: false,
            description: String::new(),
            payload: None,
            headers: None,
            examples: Vec::new(),
            data_classes: Vec::new(),
            informal: None,
            suspicions: Vec::new(),
            has_unread_payload: false,
            syntax,
            at: at.clone(),
            extent,
        };
        contract.mention_version(version.map(|version| at.with(version)));
        contract
    }

    /// Sets the version, over whatever was mentioned before.
    pub fn declare_version(&mut self, version: Located<Version>) {
        self.version = version.value.clone();
        self.versioned = true;
        self.version_marks.insert(0, version);
    }

    /// Notes a place that repeats the version. It decides only if nothing else has.
    pub fn mention_version(&mut self, version: Option<Located<Version>>) {
        if let Some(version) = version {
            self.assume_version(Some(version.value.clone()));
            self.version_marks.push(version);
        }
    }

    /// Takes a version from outside the definition, such as a path or package, if nothing else has stated one.
    pub fn assume_version(&mut self, version: Option<Version>) {
        if !self.versioned
            && let Some(version) = version
        {
            self.version = version;
            self.versioned = true;
        }
    }

    /// A file `1.1.0.json` is that version, even if its text says only `v1`, or still `1.0.0` after being copied.
    /// A folder's number may be a product's, and counts only if nothing else states a version.
    pub fn version_from_path(&mut self, version: Option<Version>) {
        let name = self.path().rsplit('/').next().unwrap_or_default();
        let in_name = |own: &Version| name.replace('_', ".").contains(own.digits());
        match version {
            Some(own)
                if self.versioned && in_name(&own) && own.same_major(&self.version) && own.scheme != Scheme::Major =>
            {
                if own > self.version || self.version.scheme == Scheme::Major {
                    self.version = own;
                }
            }
            other => self.assume_version(other),
        }
    }

    pub fn add_topic(&mut self, topic: Located<String>) {
        self.mention_version(Version::split_name(&topic.value).1.map(|version| topic.at.with(version)));
        self.topics.push(topic);
    }

    /// Several topics in one breath: only the first speaks for the version.
    pub fn add_topics(&mut self, topics: impl IntoIterator<Item = Located<String>>) {
        let mut topics = topics.into_iter();
        topics.next().into_iter().for_each(|first| self.add_topic(first));
        self.topics.extend(topics);
    }

    /// Its payload, headers and key.
    pub fn schemas(&self) -> impl Iterator<Item = TypeRef> + use<> {
        self.payload.into_iter().chain(self.headers).chain(self.key_schema.as_ref().map(|key| key.value))
    }

    /// The fields that are deprecated or have a sunset. As in a change, a header's path starts with `headers.`.
    pub fn retiring_fields(&self, types: &TypeGraph) -> Vec<FieldInfo> {
        let below = |root: Option<TypeRef>| root.into_iter().flat_map(|root| types.retiring_fields(root));
        let headers = below(self.headers).map(|field| FieldInfo { path: format!("headers.{}", field.path), ..field });
        below(self.payload).chain(headers).collect()
    }

    /// Whether a consumer that reads `path` depends on `field`, which is one of the `retiring_fields`.
    pub fn path_depends_on(&self, path: &str, field: &FieldInfo, types: &TypeGraph) -> bool {
        let read = FieldPath::new(path);
        let reaches = |root: TypeRef, read: &FieldPath| types.reaches_retiring_field(root, read, &field.at);
        read.overlaps(&field.path)
            || self.payload.is_some_and(|payload| reaches(payload, &read))
            || self.headers.zip(read.inside("headers")).is_some_and(|(headers, read)| reaches(headers, &read))
    }

    pub fn path(&self) -> &str {
        &self.at.file.path
    }

    /// By its name, with or without the version.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.written_name == name
    }

    /// Whether a contract of the same name is another event: it has this major too, under another source or subject.
    pub fn is_namesake_of(&self, other: &Self) -> bool {
        self.version.same_major(&other.version)
            && self.origin.as_ref().zip(other.origin.as_ref()).is_some_and(|(own, other)| own != other)
    }

    pub fn version_at(&self) -> &Location {
        self.version_marks.first().map_or(&self.at, |mark| &mark.at)
    }

    /// What has a topic, a key or consumers is an event, even if it has no name of its own and an envelope holds it.
    pub fn is_declared(&self) -> bool {
        self.naming == Naming::Declared || !self.topics.is_empty() || self.key.is_some() || !self.consumers.is_empty()
    }

    pub fn is_published(&self) -> bool {
        self.lifecycle.status != Status::Retired
    }

    /// It only describes what its document receives from elsewhere.
    pub fn is_only_received(&self) -> bool {
        self.delivery.received_at.is_some() && self.delivery.sent_at.is_none()
    }

    pub fn is_draft(&self) -> bool {
        self.lifecycle.status == Status::Draft || self.version.is_prerelease()
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Draft => "draft",
            Self::Deprecated => "deprecated",
            Self::Retired => "retired",
        }
    }
}

/// The edit that would mend a finding: `new` takes `version`, and with `keep_old` the old one stays published beside it.
#[derive(Debug, Clone)]
pub struct Repair {
    pub old: Arc<Contract>,
    pub new: Arc<Contract>,
    pub version: Version,
    pub keep_old: bool,
}
