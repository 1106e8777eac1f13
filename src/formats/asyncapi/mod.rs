//! AsyncAPI 2 and 3: each message is an event, and its channels are its topics.

mod channels;
mod message_files;
mod operations;
mod schemas;

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Format;
use super::common::repair::{Attempt, Draft, Task};
use super::common::{Glance, Reading, metadata, split_path};
use crate::contract::{Contract, Naming, Syntax};
use crate::model::{Problem, SourceFile, Version};
use crate::resolve::Resolved;
use crate::schema::Payload;
use crate::schema::json::Assertion;
use crate::syntax::document::Doc;
use crate::syntax::file_type;
use crate::words::regex;
use channels::Use;

const MOST_SHARED_TOPICS: usize = 16;

static SYNTAX: Syntax = Syntax {
    format: crate::contract::Format::AsyncApi,
    id: "asyncapi",
    state: "add `x-{key}:` to the message",
    set_version: "set the message's `x-version`, or else `info.version`, to {version}",
    add_major: "add a second message for {version}, with that in its `x-version` or channel",
    set_sunset: "add `x-deprecated: true` and `x-sunset: {date}` to the message",
    dual_publish: Some("add `x-dual-publish: [{version: {version}, sunset: {date}}]` to the new message"),
};

pub struct AsyncApi;

impl Format for AsyncApi {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn looks_at(&self, path: &str) -> bool {
        file_type::is_data(path)
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        glance.has("asyncapi") || message_files::may_be_one(glance)
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        let mut reader = Reader { reading, in_documents: FxHashSet::default() };
        let (documents, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| Glance::new(file).has("asyncapi"));
        for root in reader.reading.claim_events(&documents, |root| root.get("asyncapi").is_some()) {
            if let Err(problem) = reader.document(root) {
                reader.reading.report(root.file, problem);
            }
        }
        reader.message_files(&others);
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        if task.repair.keep_old {
            return Err("a new major of an AsyncAPI message needs its own channel or operation".to_owned());
        }
        task.renumber(draft)
    }
}

struct Reader<'r, 'a> {
    reading: &'r mut Reading<'a>,
    /// The identities of the messages that some document has.
    in_documents: FxHashSet<usize>,
}

impl<'a> Reader<'_, 'a> {
    fn document(&mut self, root: Doc<'a>) -> Result<(), Problem> {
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
            self.in_documents.insert(used.message.identity());
            let version = used.channel.as_ref().and_then(|channel| Version::split_name(&channel.value).1);
            messages
                .entry((used.message.identity(), version.map(|version| version.to_string())))
                .or_default()
                .push(used);
        }
        let mut contracts: Vec<Contract> = Vec::new();
        let mut unnamed = FxHashMap::<String, usize>::default();
        for uses in messages.values() {
            match self.message(root, uses) {
                Err(problem) => self.reading.report(root.file, problem),
                Ok(contract) if contract.naming == Naming::Topic => match unnamed.get(&contract.written_name) {
                    Some(first) if self.add_variant(&mut contracts[*first], &contract) => {}
                    _ => {
                        unnamed.insert(contract.written_name.clone(), contracts.len());
                        contracts.push(contract);
                    }
                },
                Ok(contract) => contracts.push(contract),
            }
        }
        share_topics(&mut contracts);
        contracts.into_iter().for_each(|contract| self.reading.describe(root.file, Ok(contract)));
        Ok(())
    }

    /// Unnamed messages of one channel are the variants of one event, if all are JSON.
    fn add_variant(&mut self, event: &mut Contract, variant: &Contract) -> bool {
        let mut either = |a: Option<Payload>, b: Option<Payload>| {
            let variants = vec![a?.json()?, b?.json()?];
            Some(Payload::Json(self.reading.types.json.schemas.add(
                Assertion::AnyOf,
                variants,
                "oneOf",
                variant.at.clone(),
            )))
        };
        let Some(payload) = either(event.payload, variant.payload) else { return false };
        event.payload = Some(payload);
        if event.sent_to.is_empty() {
            event.sent_to.clone_from(&variant.sent_to);
        }
        event.headers = either(event.headers, variant.headers).or(event.headers).or(variant.headers);
        true
    }

    /// What a `$ref` leads to. One that leaves the repository stays as it is, and is compared by name.
    fn local(&mut self, doc: Doc<'a>) -> Result<Doc<'a>, Problem> {
        Ok(match self.reading.resolver.dereference(doc)? {
            Resolved::Node(target) => target.doc,
            Resolved::External(_) => doc,
        })
    }

    fn message(&mut self, root: Doc<'a>, uses: &[Use<'a>]) -> Result<Contract, Problem> {
        let message = uses[0].message;
        let mut layers = vec![message];
        for entry in message.get("traits").into_iter().flat_map(Doc::items) {
            layers.push(self.local(entry)?);
        }
        let find = |key: &str| layers.iter().find_map(|layer| layer.find(&[key]));
        let (name, naming) =
            match (layers.iter().find_map(|layer| layer.get("name").or(layer.get("messageId"))), &uses[0].key) {
                (Some(name), _) => (name.located_text()?, Naming::Declared),
                (None, Some(key)) => (key.clone(), Naming::Key),
                (None, None) => (uses[0].channel.clone().unwrap_or(message.at().with(String::new())), Naming::Topic),
            };
        let anchor = Some(format!("{}#{}", root.file.path, uses[0].slot));
        let mut contract =
            Contract { naming, anchor, ..Contract::new(&name.value, name.at.clone(), message.extent(), &SYNTAX) };
        if let (stem, Some(suffix)) = Version::split_suffix(&contract.name.clone()) {
            stem.clone_into(&mut contract.name);
            contract.mention_version(Some(name.at.with(suffix)));
        }
        if let Some(version) = find("x-version") {
            contract.declare_version(metadata::version_in(version)?);
        }
        for used in uses {
            contract.mention_version(
                used.channel.as_ref().and_then(|channel| Some(channel.at.with(Version::split_name(&channel.value).1?))),
            );
            contract.topics.extend(used.topics.clone());
            let sent = used.sent.iter().flat_map(|at| used.topics.iter().map(|topic| at.with(topic.value.clone())));
            contract.sent_to.extend(sent);
            contract.topic_parameters.extend(used.parameters.clone());
        }
        if !contract.versioned && root.get("asyncapi").is_some() {
            contract.document = Some(split_path(&root.file.path).0);
            // It is free text, such as `1.0.0.RELEASE` or `latest`.
            let stated =
                self.follow(root, &["info", "version"])?.and_then(|version| Some((version.at(), version.text()?)));
            let number = |text| {
                Version::parse(text).or_else(|| Version::parse(regex!(r"^[0-9]+(\.[0-9]+){1,2}").find(text)?.as_str()))
            };
            stated
                .and_then(|(at, text)| Some(at.with(number(text)?)))
                .into_iter()
                .for_each(|version| contract.declare_version(version));
        }
        metadata::read_common(&mut contract, &layers)?;
        contract.media_type =
            find("contentType").or(root.get("defaultContentType")).map(Doc::located_text).transpose()?;
        for layer in layers.iter().rev() {
            if let Some(key) = self.follow(*layer, &["bindings", "kafka", "key"])? {
                contract.key_schema = Some(key.key_at().with(self.key(key)?));
            }
        }
        let examples = find("examples").into_iter().flat_map(Doc::items).filter_map(|example| example.get("payload"));
        contract.examples = examples.map(|example| example.key_at().with(example.value())).collect();
        let format = find("schemaFormat").and_then(Doc::text).unwrap_or_default();
        contract.payload = match (message.get("payload").filter(|payload| !payload.is_null()), message.text_of("$ref"))
        {
            (Some(payload), _) => Some(self.schema(payload, format, &contract.name)?),
            (None, external) => {
                external.map(|url| Payload::Json(self.reading.types.json.external(url.to_owned(), message)))
            }
        };
        // In version 2 each trait overrides what came before it; in version 3 the message has the last word.
        let from = usize::from(root.text_of("asyncapi").is_some_and(|dialect| dialect.starts_with('3')));
        layers[from..].reverse();
        contract.headers = self.headers(&layers)?;
        Ok(contract)
    }
}

/// One message that is written out on several channels is on all of them.
fn share_topics(contracts: &mut [Contract]) {
    let mut topics = FxHashMap::<_, Vec<_>>::default();
    let event = |contract: &Contract| (contract.name.clone(), contract.version.to_string());
    contracts.iter().for_each(|contract| topics.entry(event(contract)).or_default().extend(contract.topics.clone()));
    // Many namesakes are no copies, and would each list all the others.
    for contract in contracts {
        if let Some(all) = topics.get(&event(contract)).filter(|all| all.len() <= MOST_SHARED_TOPICS) {
            contract.topics.clone_from(all);
        }
    }
}
