//! Groups a document's messages into events. The unnamed messages of one channel are one event.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::reader::{Merged, Reader, SpecVersion};
use super::settings::SpecObject;
use super::uses::MessageUse;
use crate::contract::{Contract, Naming, Setting};
use crate::formats::common::split_path;
use crate::model::{Located, Problem, Version};
use crate::schema::TypeRef;
use crate::schema::json::Assertion;
use crate::syntax::document::Doc;
use crate::words::regex;

const MOST_SHARED_TOPICS: usize = 16;

/// What a document says of all its messages.
pub struct Document<'a> {
    pub root: Doc<'a>,
    /// Its path without a version. A message in a file of its own has no document.
    pub name: Option<String>,
    pub version: Option<Located<Version>>,
    pub settings: Vec<Setting>,
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn document(&mut self, root: Doc<'a>) -> Result<(), Problem> {
        let Some(dialect) = dialect(root)? else { return Ok(()) };
        self.dialect = dialect;
        let (name, _) = split_path(&root.file.path);
        let document =
            Document { root, name: Some(name), version: self.version(root)?, settings: self.server_settings(root)? };
        let lacks_operations = dialect == SpecVersion::Three && self.entries(root, &["operations"])?.is_empty();

        let mut contracts = Vec::new();
        for uses in self.uses_by_event(root)? {
            match self.message(&document, &uses) {
                Ok(contract) => contracts.push(contract),
                Err(problem) => self.reading.report(root.file, problem),
            }
        }
        let mut contracts = self.join_unnamed(contracts);
        share_topics(&mut contracts);
        for mut contract in contracts {
            contract.routing.delivery.lacks_operations = lacks_operations;
            self.reading.describe(root.file, Ok(contract));
        }
        Ok(())
    }

    /// `info.version` is free text, such as `1.0.0.RELEASE` or `latest`.
    fn version(&self, root: Doc<'a>) -> Result<Option<Located<Version>>, Problem> {
        let Some(stated) = self.follow(root, &["info", "version"])? else { return Ok(None) };
        let text = stated.text().unwrap_or_default();
        let leading_number = || Version::parse(regex!(r"^[0-9]+(\.[0-9]+){1,2}").find(text)?.as_str());
        Ok(Version::parse(text).or_else(leading_number).map(|version| stated.at().with(version)))
    }

    /// A server that cannot be found says nothing of any event.
    fn server_settings(&self, root: Doc<'a>) -> Result<Vec<Setting>, Problem> {
        let mut settings = Vec::new();
        for entry in self.entries(root, &["servers"]).unwrap_or_default() {
            settings.extend(self.settings(SpecObject::Server, &Merged::of(self.local(entry).unwrap_or(entry)))?);
        }
        Ok(settings)
    }

    /// One message on channels of different versions is one contract for each.
    fn uses_by_event(&mut self, root: Doc<'a>) -> Result<Vec<Vec<MessageUse<'a>>>, Problem> {
        let mut events = IndexMap::<_, Vec<MessageUse<'a>>>::new();
        for used in self.message_uses(root)? {
            self.in_documents.insert(used.message.identity());
            let version = used.channel_version().map(|version| version.value.to_string());
            events.entry((used.message.identity(), version)).or_default().push(used);
        }
        Ok(events.into_values().collect())
    }

    /// Unnamed messages of one channel are the variants of one event, if all are JSON.
    fn join_unnamed(&mut self, contracts: Vec<Contract>) -> Vec<Contract> {
        let (mut events, mut by_channel) = (Vec::<Contract>::new(), FxHashMap::<String, usize>::default());
        for contract in contracts {
            if contract.identity.naming == Naming::Topic {
                if let Some(first) = by_channel.get(&contract.identity.written_name)
                    && self.add_variant(&mut events[*first], &contract)
                {
                    continue;
                }
                by_channel.insert(contract.identity.written_name.clone(), events.len());
            }
            events.push(contract);
        }
        events
    }

    /// False if the two cannot be joined.
    fn add_variant(&mut self, event: &mut Contract, variant: &Contract) -> bool {
        let schemas = &mut self.reading.types.json.schemas;
        let mut either = |a: Option<TypeRef>, b: Option<TypeRef>| {
            let variants = vec![a?.json()?, b?.json()?];
            Some(TypeRef::Json(schemas.add(Assertion::AnyOf, variants, "oneOf", variant.at.clone())))
        };
        let Some(payload) = either(event.schemas.payload, variant.schemas.payload) else { return false };
        event.schemas.payload = Some(payload);
        event.schemas.headers = either(event.schemas.headers, variant.schemas.headers)
            .or(event.schemas.headers)
            .or(variant.schemas.headers);
        event.routing.delivery.settings.extend_from_slice(&variant.routing.delivery.settings);
        if event.routing.delivery.sent_at.is_none() {
            event.routing.delivery.sent_at.clone_from(&variant.routing.delivery.sent_at);
            event.routing.sent_to.clone_from(&variant.routing.sent_to);
        }
        true
    }
}

/// `None` if the value of `asyncapi` is no version, as in a tool's configuration.
fn dialect(root: Doc<'_>) -> Result<Option<SpecVersion>, Problem> {
    let Some(stated) = root.get("asyncapi") else { return Ok(None) };
    match stated.text().and_then(Version::parse).map(|version| version.major()) {
        None => Ok(None),
        Some(2) => Ok(Some(SpecVersion::Two)),
        Some(3) => Ok(Some(SpecVersion::Three)),
        Some(_) => Err(stated.expected("version 2 or 3")),
    }
}

/// One message that is written out on several channels is on all of them.
fn share_topics(contracts: &mut [Contract]) {
    let event = |contract: &Contract| (contract.name.clone(), contract.version.to_string());
    let mut copies = FxHashMap::<_, Vec<usize>>::default();
    for (index, contract) in contracts.iter().enumerate() {
        copies.entry(event(contract)).or_default().push(index);
    }
    for indices in copies.values().filter(|indices| indices.len() > 1) {
        let topics: Vec<_> = indices.iter().flat_map(|index| contracts[*index].routing.topics.clone()).collect();
        // Many namesakes are no copies, and would each list all the others.
        if topics.len() > MOST_SHARED_TOPICS {
            continue;
        }
        let on_topics =
            |index: &usize| contracts[*index].routing.delivery.settings.iter().filter(|own| own.topic.is_some());
        let settings: Vec<Setting> = indices.iter().flat_map(on_topics).cloned().collect();
        for index in indices {
            let contract = &mut contracts[*index];
            contract.routing.topics.clone_from(&topics);
            contract.routing.delivery.settings.retain(|own| own.topic.is_none());
            contract.routing.delivery.settings.extend_from_slice(&settings);
        }
    }
}
