//! The contract itself.

use std::sync::Arc;

use serde::Serialize;

use super::format_info::FormatInfo;
use super::lifecycle::{Lifecycle, Status};
use super::parts::{Identity, MessageSchemas, Naming, Notes, Parties, Routing, VersionMarks};
use super::sign::{Sign, Standing, Weight};
use super::usage::Usage;
use crate::model::{FieldPath, Located, Location, Scheme, Version};
use crate::schema::{FieldInfo, TypeGraph, TypeRef};
use crate::words::some_of;

#[derive(Debug, Clone)]
pub struct Contract {
    /// Without the version.
    pub name: String,
    pub version: Version,
    pub kind: MessageKind,
    pub identity: Identity,
    pub versioning: VersionMarks,
    pub lifecycle: Lifecycle,
    pub routing: Routing,
    pub parties: Parties,
    pub usage: Usage,
    pub schemas: MessageSchemas,
    pub notes: Notes,
    pub authority: Authority,
    pub signs: Vec<Sign>,
    pub standing: Standing,
    pub format: &'static FormatInfo,
    /// The name.
    pub at: Location,
    /// The whole definition.
    pub extent: Location,
}

/// What kind of text a contract is, and so how far its word goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Authority {
    /// It is written to be read by a program.
    Schema,
    /// It is a type in a program, and its serializer decides what is sent.
    Code,
    /// It was pieced together from loose Markdown or YAML, and need not list every field.
    Prose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MessageKind {
    Event,
    Command,
}

impl Contract {
    /// A contract named by `written_name`, with the version that the name states.
    pub fn new(written_name: &str, at: Location, extent: Location, format: &'static FormatInfo) -> Self {
        let (name, version) = Version::split_name(written_name);
        let mut contract = Self {
            name,
            version: Version::first(),
            kind: MessageKind::Event,
            identity: Identity { written_name: written_name.to_owned(), ..Identity::default() },
            versioning: VersionMarks::default(),
            lifecycle: Lifecycle::default(),
            routing: Routing::default(),
            parties: Parties::default(),
            usage: Usage::default(),
            schemas: MessageSchemas::default(),
            notes: Notes::default(),
            authority: Authority::Schema,
            signs: Vec::new(),
            standing: Standing::Event,
            format,
            at: at.clone(),
            extent,
        };
        contract.mention_version(version.map(|version| at.with(version)));
        contract
    }

    pub fn named_by(mut self, naming: Naming) -> Self {
        self.identity.naming = naming;
        self
    }

    pub fn anchored_at(mut self, anchor: &str) -> Self {
        self.identity.anchor = Some(anchor.to_owned());
        self
    }

    /// Sets the version, over whatever was mentioned before.
    pub fn declare_version(&mut self, version: Located<Version>) {
        self.version = version.value.clone();
        self.versioning.is_stated = true;
        self.versioning.marks.insert(0, version);
    }

    /// Notes a place that repeats the version. It decides only if nothing else has.
    pub fn mention_version(&mut self, version: Option<Located<Version>>) {
        if let Some(version) = version {
            self.assume_version(Some(version.value.clone()));
            self.versioning.marks.push(version);
        }
    }

    /// Takes a version from outside the definition, such as a path or package, if nothing else has stated one.
    pub fn assume_version(&mut self, version: Option<Version>) {
        if !self.versioning.is_stated
            && let Some(version) = version
        {
            self.version = version;
            self.versioning.is_stated = true;
        }
    }

    /// A file `1.1.0.json` is that version, even if its text says only `v1`, or still `1.0.0` after being copied.
    /// A folder's number may be a product's, and counts only if nothing else states a version.
    pub fn version_from_path(&mut self, version: Option<Version>) {
        let name = self.path().rsplit('/').next().unwrap_or_default();
        let in_name = |own: &Version| name.replace('_', ".").contains(own.digits());
        match version {
            Some(own)
                if self.versioning.is_stated
                    && in_name(&own)
                    && own.same_major(&self.version)
                    && own.scheme != Scheme::Major =>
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
        self.routing.topics.push(topic);
    }

    /// Several topics in one breath: only the first speaks for the version.
    pub fn add_topics(&mut self, topics: impl IntoIterator<Item = Located<String>>) {
        let mut topics = topics.into_iter();
        topics.next().into_iter().for_each(|first| self.add_topic(first));
        self.routing.topics.extend(topics);
    }

    /// Those that it states, and then those that the code sends it to.
    pub fn known_topics(&self) -> indexmap::IndexSet<&String> {
        self.routing.topic_names().chain(self.usage.topics()).collect()
    }

    /// The fields that are deprecated or have a sunset. As in a change, a header's path starts with `headers.`.
    pub fn retiring_fields(&self, types: &TypeGraph) -> Vec<FieldInfo> {
        let below = |root: Option<TypeRef>| root.into_iter().flat_map(|root| types.retiring_fields(root));
        let headers =
            below(self.schemas.headers).map(|field| FieldInfo { path: format!("headers.{}", field.path), ..field });
        below(self.schemas.payload).chain(headers).collect()
    }

    /// Whether a consumer that reads `path` depends on `field`, which is one of the `retiring_fields`.
    pub fn path_depends_on(&self, path: &str, field: &FieldInfo, types: &TypeGraph) -> bool {
        let read = FieldPath::new(path);
        let reaches = |root: TypeRef, read: &FieldPath| types.reaches_retiring_field(root, read, &field.at);
        read.overlaps(&field.path)
            || self.schemas.payload.is_some_and(|payload| reaches(payload, &read))
            || self.schemas.headers.zip(read.inside("headers")).is_some_and(|(headers, read)| reaches(headers, &read))
    }

    pub fn path(&self) -> &str {
        &self.at.file.path
    }

    /// By its name, with or without the version.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.identity.written_name == name
    }

    /// Whether a contract of the same name is another event: it has this major too, under another source or subject.
    pub fn is_namesake_of(&self, other: &Self) -> bool {
        let origins = self.identity.origin.as_ref().zip(other.identity.origin.as_ref());
        self.version.same_major(&other.version) && origins.is_some_and(|(own, other)| own != other)
    }

    pub fn version_at(&self) -> &Location {
        self.versioning.marks.first().map_or(&self.at, |mark| &mark.at)
    }

    /// What has a topic, a key or consumers is an event, even if it has no name of its own and an envelope holds it.
    pub fn is_declared(&self) -> bool {
        self.identity.naming == Naming::Declared
            || !self.routing.topics.is_empty()
            || self.routing.key.is_some()
            || !self.parties.consumers.is_empty()
    }

    /// Whether anything shows that it is an event, as opposed to nothing speaking against it.
    pub fn has_firm_sign(&self) -> bool {
        self.signs.iter().any(|sign| matches!(sign.weight, Weight::Proof | Weight::Strong))
    }

    /// Whether somebody declares, publishes or consumes it.
    pub fn has_proof(&self) -> bool {
        self.signs.iter().any(|sign| sign.weight == Weight::Proof)
    }

    /// Why it has its standing, each sign with its line.
    pub fn reasons(&self) -> String {
        let reason = |sign: &Sign| match &sign.at {
            Some(at) if at.file.path == self.path() => format!("{} (line {})", sign.what, at.line()),
            Some(at) => format!("{} ({at})", sign.what),
            None => sign.what.clone(),
        };
        if self.signs.is_empty() {
            "nothing speaks either way".to_owned()
        } else {
            some_of(self.signs.iter().map(reason), 8)
        }
    }

    /// The message's or record's own name, or the file's.
    pub fn type_name(&self) -> Option<&str> {
        match (self.identity.naming, self.identity.anchor.as_deref()) {
            (Naming::Path, _) => self.name.rsplit('/').next(),
            (_, Some(anchor)) if anchor != self.path() && !self.is_informal() => anchor.rsplit(['.', '#']).next(),
            _ => None,
        }
    }

    /// Every name that `#Name` in a pattern may mean it by.
    pub fn all_names(&self) -> impl Iterator<Item = &str> + Clone {
        [self.name.as_str(), &self.identity.written_name].into_iter().chain(self.type_name())
    }

    /// An object or a dict in source code, which has no name apart from itself.
    pub fn is_literal(&self) -> bool {
        self.authority == Authority::Code && self.at.span == self.extent.span
    }

    pub fn is_informal(&self) -> bool {
        self.authority == Authority::Prose
    }

    /// For a version that head's code no longer builds or sends, as base's did at `call`.
    pub fn retire_unsent(&mut self, call: &Location) {
        if self.is_published() {
            (self.lifecycle.status, self.usage.lost_send) = (Status::Retired, Some(call.clone()));
        }
    }

    pub fn is_published(&self) -> bool {
        self.lifecycle.status != Status::Retired
    }

    /// It only describes what its document receives from elsewhere.
    pub fn is_only_received(&self) -> bool {
        self.routing.delivery.received_at.is_some() && self.routing.delivery.sent_at.is_none()
    }

    pub fn is_draft(&self) -> bool {
        self.lifecycle.status == Status::Draft || self.version.is_prerelease()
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
