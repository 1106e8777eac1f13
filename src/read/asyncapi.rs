//! AsyncAPI 2 and 3: each message is an event, and its channels are its topics.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::document::Doc;
use super::metadata::{self, split_path};
use super::reference::{Resolved, Scoped};
use super::{Reading, protobuf, recognise};
use crate::model::json::Assertion;
use crate::model::{Contract, Format, Located, Payload, Problem, SourceFile, Syntax, Value, Version};

static SYNTAX: Syntax = Syntax {
    format: Format::AsyncApi,
    id: "asyncapi",
    state: "add `x-{key}:` to the message",
    set_version: "set the message's `x-version`, or else `info.version`, to {version}",
    add_major: "add a second message for {version}, with that in its `x-version` or channel",
    set_sunset: "add `x-deprecated: true` and `x-sunset: {date}` to the message",
    dual_publish: Some("add `x-dual-publish: [{version: {version}, sunset: {date}}]` to the new message"),
};

/// A message where a channel, or the list of components, has it.
struct Use<'a> {
    message: Doc<'a>,
    /// Its name if it has no other.
    fallback: Located<String>,
    channel: Option<Located<String>>,
}

fn section<'a>(doc: Doc<'a>, keys: &[&str]) -> impl Iterator<Item = (&'a str, Doc<'a>)> + use<'a> {
    keys.iter().try_fold(doc, |doc, key| doc.get(key)).into_iter().flat_map(Doc::members)
}

impl<'a> Reading<'a> {
    pub(super) fn read_asyncapi(&mut self, root: Doc<'a>) -> Result<(), Problem> {
        let Some(dialect) =
            root.get("asyncapi").filter(|dialect| dialect.text().is_some_and(|text| Version::parse(text).is_some()))
        else {
            return Ok(());
        };
        if !dialect.text().is_some_and(|text| text.starts_with(['2', '3'])) {
            return Err(dialect.expected("version 2 or 3"));
        }
        // One message on channels of different versions is one contract for each.
        let mut messages = IndexMap::<_, Vec<Use<'a>>>::new();
        for used in self.message_uses(root)? {
            let version = used.channel.as_ref().and_then(|channel| Version::split_name(&channel.value).1);
            messages
                .entry((used.message.identity(), version.map(|version| version.to_string())))
                .or_default()
                .push(used);
        }
        let mut contracts = IndexMap::<_, Contract>::new();
        for (index, uses) in messages.values().enumerate() {
            match self.asyncapi_message(root, uses) {
                Err(problem) => self.report(root.file, problem),
                Ok(contract) => {
                    // Unnamed messages of one channel are the variants of one event.
                    let unnamed =
                        uses[0].channel.as_ref().is_some_and(|channel| channel.value == contract.written_name);
                    match (contracts.get_mut(&(contract.written_name.clone(), usize::MAX)), contract.payload) {
                        (Some(Contract { payload: Some(Payload::Json(first)), .. }), Some(Payload::Json(next)))
                            if unnamed =>
                        {
                            *first =
                                self.inventory.json.add(Assertion::AnyOf, vec![*first, next], "oneOf", contract.at);
                        }
                        (known, _) => {
                            let position = if unnamed && known.is_none() { usize::MAX } else { index };
                            contracts.insert((contract.written_name.clone(), position), contract);
                        }
                    }
                }
            }
        }
        self.described.extend(contracts.into_values());
        Ok(())
    }

    fn message_uses(&mut self, root: Doc<'a>) -> Result<Vec<Use<'a>>, Problem> {
        let mut uses = Vec::new();
        for (key, entry) in section(root, &["channels"]) {
            let channel = self.local(entry)?;
            let address = match channel.get("address").filter(|address| !address.is_null()) {
                Some(address) => address.located_text()?,
                None => entry.key_at().with(key.to_owned()),
            };
            let mut written: Vec<Doc<'a>> = section(channel, &["messages"]).map(|(_, message)| message).collect();
            for message in
                ["subscribe", "publish"].iter().filter_map(|operation| channel.get(operation)?.get("message"))
            {
                let alternatives = self.local(message)?.get("oneOf");
                written.extend(alternatives.map_or_else(|| vec![message], Doc::one_or_many));
            }
            for entry in written {
                let message = self.local(entry)?;
                let file = (message.identity() == message.root().identity())
                    .then(|| split_path(crate::source::file_name(&message.file.path)).0);
                let key = [message, entry]
                    .into_iter()
                    .filter_map(|doc| Some((doc.key()?, doc)))
                    .find(|(key, _)| !is_generic(key));
                let fallback =
                    key.map(|(key, doc)| doc.key_at().with(key.to_owned())).or(file.map(|name| entry.at().with(name)));
                uses.push(Use {
                    message,
                    fallback: fallback.unwrap_or(address.clone()),
                    channel: Some(address.clone()),
                });
            }
        }
        let on_channels: FxHashSet<usize> = uses.iter().map(|used| used.message.identity()).collect();
        for (key, entry) in section(root, &["components", "messages"]) {
            let message = self.local(entry)?;
            if !on_channels.contains(&message.identity()) && message.get("oneOf").is_none() {
                uses.push(Use { message, fallback: entry.key_at().with(key.to_owned()), channel: None });
            }
        }
        Ok(uses)
    }

    /// What a `$ref` leads to. One that leaves the repository stays as it is, and is compared by name.
    fn local(&mut self, doc: Doc<'a>) -> Result<Doc<'a>, Problem> {
        Ok(match self.dereference(doc)? {
            Resolved::Node(target) => target.doc,
            Resolved::External(_) => doc,
        })
    }

    fn asyncapi_message(&mut self, root: Doc<'a>, uses: &[Use<'a>]) -> Result<Contract, Problem> {
        let message = uses[0].message;
        let mut layers = vec![message];
        for entry in message.get("traits").into_iter().flat_map(Doc::items) {
            match self.local(entry) {
                Ok(layer) => layers.push(layer),
                // A file of traits may hold words alone.
                Err(problem) if problem.message.ends_with("holds no schema") => {}
                Err(problem) => return Err(problem),
            }
        }
        let find = |key: &str| layers.iter().find_map(|layer| layer.find(&[key]));
        let name = match message.get("name").or(message.get("messageId")) {
            Some(name) => name.located_text()?,
            None => uses[0].fallback.clone(),
        };
        let mut contract = Contract::new(&name.value, name.at.clone(), message.extent(), &SYNTAX);
        if let (stem, Some(suffix)) = Version::split_suffix(&contract.name.clone()) {
            stem.clone_into(&mut contract.name);
            contract.mention_version(Some(name.at.with(suffix)));
        }
        if let Some(version) = find("x-version") {
            contract.declare_version(metadata::version_in(version)?);
        }
        uses.iter().filter_map(|used| used.channel.clone()).for_each(|channel| contract.add_topic(channel));
        if !contract.versioned {
            contract.document = Some(split_path(&root.file.path).0);
            if let Some(version) = root.get("info").and_then(|info| info.get("version")) {
                contract.declare_version(metadata::version_in(version)?);
            }
        }
        metadata::read_common(&mut contract, message)?;
        if let Some(key) = layers.iter().find_map(|layer| layer.get("bindings")?.get("kafka")?.get("key")) {
            contract.key =
                contract.key.or(Some(key.key_at().with(without_words(self.local(key)?.value()).to_string())));
        }
        let examples = find("examples").into_iter().flat_map(Doc::items).filter_map(|example| example.get("payload"));
        contract.examples = examples.map(|example| example.key_at().with(example.value())).collect();
        let format = find("schemaFormat").and_then(Doc::text).unwrap_or_default();
        contract.payload = match (message.get("payload").filter(|payload| !payload.is_null()), message.text_of("$ref"))
        {
            (Some(payload), _) => Some(self.asyncapi_schema(payload, format, &contract.name)?),
            (None, external) => external.map(|url| self.external(url.to_owned(), message)),
        };
        let headers =
            layers.iter().filter_map(|layer| layer.get("headers")).map(|headers| self.asyncapi_schema(headers, "", ""));
        let headers = headers.collect::<Result<Vec<_>, _>>()?;
        let parts: Vec<_> =
            headers.iter().filter_map(|part| if let Payload::Json(id) = part { Some(*id) } else { None }).collect();
        contract.headers = match parts.len() {
            0 | 1 => headers.first().copied(),
            _ => Some(Payload::Json(self.inventory.json.all(parts, message.key_at()))),
        };
        Ok(contract)
    }

    fn asyncapi_schema(&mut self, doc: Doc<'a>, format: &str, event: &str) -> Result<Payload, Problem> {
        let in_other_language = |reference: &Doc<'_>| {
            let path = reference.text().and_then(|text| text.split('#').next()).unwrap_or_default();
            matches!(recognise::extension(path).as_deref(), Some("proto" | "avsc")) && !path.contains("://")
        };
        if let Some(reference) = doc.get("$ref").filter(in_other_language) {
            return self.payload_file(reference, event);
        }
        let target = self.local(doc)?;
        if let (Some(inner), true) = (target.get("schema"), format.is_empty() || target.get("schemaFormat").is_some())
            && inner.identity() != doc.identity()
            && self.local(inner).ok().is_none_or(|next| next.get("schema").is_none())
        {
            return self.asyncapi_schema(inner, target.text_of("schemaFormat").unwrap_or("json"), event);
        }
        if format.contains("avro") {
            self.avro_schema(target).map(Payload::Avro)
        } else if format.contains("protobuf") {
            let source = target.string().ok_or_else(|| target.expected("the text of a .proto file"))?;
            // Blank lines in front keep the line numbers of a block scalar.
            let padded = "\n".repeat(target.at().line() - 1) + source;
            let file =
                Arc::new(SourceFile::decode(&target.file.path, Arc::clone(&target.file.prefix), padded.as_bytes()));
            self.protobuf_payload(Arc::new(protobuf::parse(&file)?), "", event, &target.at())
        } else if format.is_empty()
            || ["json", "asyncapi", "openapi", "schema+yaml"].iter().any(|known| format.contains(known))
        {
            Ok(Payload::Json(self.json_schema(Scoped::new(doc))))
        } else {
            let opaque = Assertion::Opaque { text: target.value().to_string(), closes: false };
            Ok(Payload::Json(self.inventory.json.leaf(opaque, "payload", doc.key_at())))
        }
    }
}

/// Keys that converters give to messages without a name.
fn is_generic(key: &str) -> bool {
    key.split('.').any(|part| part == "message")
}

fn without_words(mut schema: Value) -> Value {
    if let Value::Object(members) = &mut schema {
        members.retain(|key, _| !["description", "title", "examples"].contains(&key.as_str()));
    }
    schema
}
