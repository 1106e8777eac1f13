//! One message's contract. A message that states no version borrows that of its document.

use super::FORMAT;
use super::document::Document;
use super::reader::{Merged, Reader};
use super::settings::SpecObject;
use super::uses::MessageUse;
use crate::contract::{Bearing, Contract, DeclaredBy, Naming, Receipt, Setting};
use crate::formats::common::metadata;
use crate::model::{Located, Problem, Version};
use crate::schema::TypeRef;
use crate::syntax::document::Doc;

impl<'a> Reader<'_, 'a> {
    /// There is at least one use.
    pub(super) fn message(&mut self, document: &Document<'a>, uses: &[MessageUse<'a>]) -> Result<Contract, Problem> {
        let first = &uses[0];
        let message = self.with_traits(first.message)?;
        let mut contract = named_contract(&message, first)?;
        // The name may be a trait's, in a file that does not refer to the message.
        self.reading.resolver.record(&contract.at.file, first.message.file);
        contract.identity.anchor = Some(format!("{}#{}", document.root.file.path, first.slot));
        if let Some(version) = message.find("x-version") {
            contract.declare_version(metadata::version_in(version)?);
        }
        uses.iter().for_each(|used| add_channel(&mut contract, used));
        self.note_receipt(&contract);
        if !contract.versioning.is_stated {
            contract.identity.document.clone_from(&document.name);
            document.version.iter().for_each(|version| contract.declare_version(version.clone()));
        }
        metadata::read_common(&mut contract, &message.layers)?;

        let media_type = message.find("contentType").or(document.root.get("defaultContentType"));
        contract.routing.media_type = media_type.map(Doc::located_text).transpose()?;
        let examples = message.find("examples").into_iter().flat_map(Doc::items);
        let payloads = examples.filter_map(|example| example.get("payload"));
        contract.notes.examples = payloads.map(|payload| payload.key_at().with(payload.value())).collect();
        contract.routing.delivery.settings.extend(self.settings(SpecObject::Message, &message)?);
        contract.routing.delivery.settings.extend_from_slice(&document.settings);

        self.add_payload(&mut contract, first.message, &message)?;
        contract.schemas.key = self.key_schema(&message)?;
        contract.schemas.headers = self.headers(&message)?;
        Ok(contract)
    }

    /// Before the contract borrows its document's version, which says nothing of another service's event.
    fn note_receipt(&mut self, contract: &Contract) {
        let Some(at) = contract.routing.delivery.received_at.clone() else { return };
        let version = contract.versioning.is_stated.then(|| contract.version.clone());
        let topics = contract.routing.topics.iter().map(|topic| topic.value.clone()).collect();
        self.reading.note_receipt(Receipt {
            service: None,
            declaration: DeclaredBy::Receives,
            event: contract.name.clone(),
            version,
            fields: None,
            type_name: None,
            topics,
            at,
        });
    }

    /// A trait may have no payload. Where one does all the same, it counts if the message has none.
    fn add_payload(&mut self, contract: &mut Contract, own: Doc<'a>, message: &Merged<'a>) -> Result<(), Problem> {
        if let Some(url) = own.text_of("$ref") {
            contract.schemas.payload = Some(TypeRef::Json(self.reading.types.json.external(url.to_owned(), own)));
            return Ok(());
        }
        let traits = message.layers.iter().filter(|layer| layer.identity() != own.identity());
        let mut payloads = [&own].into_iter().chain(traits).filter_map(|layer| layer.get("payload"));
        if let Some(payload) = payloads.find(|payload| !payload.is_null()) {
            let format = message.find("schemaFormat").and_then(Doc::text).unwrap_or_default();
            contract.schemas.payload = Some(self.schema(payload, format, &contract.name)?);
        }
        for other in payloads {
            let value = other.key_at().with(self.local(other)?.value().plain());
            let name = "message.traits.payload".to_owned();
            contract.routing.delivery.settings.push(Setting { topic: None, name, value, bearing: Bearing::Unknown });
        }
        Ok(())
    }

    fn key_schema(&mut self, message: &Merged<'a>) -> Result<Option<Located<TypeRef>>, Problem> {
        for layer in &message.layers {
            if let Some(key) = self.follow(*layer, &["bindings", "kafka", "key"])? {
                return Ok(Some(key.key_at().with(self.key(key)?)));
            }
        }
        Ok(None)
    }
}

fn named_contract(message: &Merged<'_>, used: &MessageUse<'_>) -> Result<Contract, Problem> {
    let declared = message.layers.iter().find_map(|layer| layer.get("name").or(layer.get("messageId")));
    let (name, naming) = match (declared, &used.key, &used.channel) {
        (Some(name), ..) => (name.located_text()?, Naming::Declared),
        (_, Some(key), _) => (key.clone(), Naming::Key),
        (.., Some(channel)) => (channel.name.clone(), Naming::Topic),
        (.., None) => return Err(used.message.at().problem("the message needs a `name`")),
    };
    let mut contract = Contract::new(&name.value, name.at.clone(), used.message.extent(), &FORMAT);
    contract.identity.naming = naming;
    if let (stem, Some(suffix)) = Version::split_suffix(&contract.name.clone()) {
        stem.clone_into(&mut contract.name);
        contract.mention_version(Some(name.at.with(suffix)));
    }
    Ok(contract)
}

fn add_channel(contract: &mut Contract, used: &MessageUse<'_>) {
    let Some(channel) = &used.channel else { return };
    contract.mention_version(used.channel_version());
    let routing = &mut contract.routing;
    routing.topics.extend_from_slice(&channel.topics);
    routing.topic_parameters.extend_from_slice(&channel.parameters);
    routing.partitions = routing.partitions.take().or_else(|| channel.partitions.clone());
    if let Some(operation) = &used.handling.sent {
        routing.sent_to.extend(channel.topics.iter().map(|topic| operation.with(topic.value.clone())));
        routing.delivery.sent_at.get_or_insert_with(|| operation.clone());
    }
    routing.delivery.received_at = routing.delivery.received_at.take().or_else(|| used.handling.received.clone());
    let topic = channel.topics.first().map(|topic| topic.value.clone());
    let settings = channel.settings.iter().chain(&used.handling.settings);
    routing.delivery.settings.extend(settings.map(|setting| Setting { topic: topic.clone(), ..setting.clone() }));
}
