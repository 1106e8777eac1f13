//! A schema that is kept as a string, as in a registry's request body or Pulsar's schema file. It becomes a file of its
//! own, which the format of its language reads.

use std::sync::Arc;

use super::{Glance, Reading};
use crate::contract::{Bearing, Contract, FormatInfo, Layout, Setting};
use crate::model::{SourceFile, Version};
use crate::syntax::document::Doc;
use crate::words::regex;

pub static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::FilePerVersion,
    id: "wrapped-schema",
    state: "state the {key} inside the schema",
    set_name: None,
    set_version: "publish the schema as version {version}",
    add_major: "add a second schema file for {version}",
    set_sunset: "mark it as deprecated inside the schema, with the sunset {date}",
    dual_publish: None,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SchemaLanguage {
    Avro,
    JsonSchema,
    Protobuf,
    Unknown,
}

pub struct Wrapped<'a> {
    pub wrapper: Doc<'a>,
    /// It has the wrapper's path, and its text starts on the line of the string.
    pub schema: Arc<SourceFile>,
}

impl Glance<'_> {
    /// The language of the schema that the file holds as a string, if it holds one.
    pub fn wrapped_language(&self) -> Option<SchemaLanguage> {
        let inline_schema = regex!(concat!(
            r#"(?-u:\b)schema["']?\s*:\s*(?:["']|[|>][-+]?)(?:\s|\\[nrt])*"#,
            r#"(?:\{[^{]|\[|\\"|//|/\*|(?:syntax|edition|package|import|message)[ =])"#
        ));
        let union_of_names =
            regex!(r#"(?-u:\b)schema["']?\s*:\s*(?:["']|[|>][-+]?)(?:\s|\\[nrt])*\[(?:\s|\\[nrt])*\\?""#);
        let text = &self.file.text;
        if !self.has("schema") || !inline_schema.is_match(text) {
            return None;
        }
        let is_stated = |name: &&str| !["", "null"].contains(name);
        let registry_type = self.values("schemaType").next().filter(is_stated).map(str::to_ascii_uppercase);
        match (registry_type.as_deref(), self.values("type").next()) {
            (Some("AVRO"), _) => Some(SchemaLanguage::Avro),
            (Some("JSON"), _) => Some(SchemaLanguage::JsonSchema),
            (Some("PROTOBUF"), _) => Some(SchemaLanguage::Protobuf),
            (Some(_), _) | (None, Some("PROTOBUF_NATIVE" | "KEY_VALUE")) => Some(SchemaLanguage::Unknown),
            // Pulsar describes all three with Avro, and a registry assumes Avro where no type is given.
            (None, Some("AVRO" | "JSON" | "PROTOBUF")) if text.contains("fields") => Some(SchemaLanguage::Avro),
            _ if regex!(r#""type\\?"\s*:\s*\\?"(record|enum)\\?""#).is_match(text) => Some(SchemaLanguage::Avro),
            // A union of the types that other subjects define.
            _ if (self.has("references") || self.has("subject")) && union_of_names.is_match(text) => {
                Some(SchemaLanguage::Avro)
            }
            _ => None,
        }
    }
}

impl<'a> Reading<'a> {
    /// Claims the wrappers among these files that hold a schema in this language.
    pub fn claim_wrapped(&mut self, files: &[&Arc<SourceFile>], language: SchemaLanguage) -> Vec<Wrapped<'a>> {
        let wrappers = files.iter().copied().filter(|file| Glance::new(file).wrapped_language() == Some(language));
        let schema_of = |root: Doc<'a>| root.get("schema").filter(|schema| schema.string().is_some());
        let roots = self.claim(&wrappers.collect::<Vec<_>>(), |root| schema_of(root).is_some());
        for root in &roots {
            references(*root).for_each(|(name, _)| self.resolver.leave_to_registry(root.file, name));
        }
        let unwrap = |wrapper| Some(Wrapped { wrapper, schema: inner_file(schema_of(wrapper)?, language) });
        roots.into_iter().filter_map(unwrap).collect()
    }
}

impl Wrapped<'_> {
    /// The contract of the schema, with what the wrapper adds: a registry's subject `orders-value` names a topic.
    pub fn finish(&self, mut contract: Contract) -> Contract {
        if let Some((at, subject)) = self.wrapper.get("subject").and_then(|doc| Some((doc.at(), doc.text()?))) {
            let topic = subject.strip_suffix("-value");
            contract.identity.origin = Some(Version::split_name(topic.unwrap_or(subject)).0);
            contract.add_topics(topic.map(|topic| at.with(topic.to_owned())));
        }
        contract.routing.media_type =
            self.wrapper.get("type").and_then(|doc| Some(doc.at().with(media_type(doc.text()?)?.to_owned())));
        contract.routing.delivery.settings.extend(references(self.wrapper).map(|(name, entry)| {
            let [subject, version] = ["subject", "version"].map(|key| entry.text_of(key).unwrap_or("?"));
            let value = entry.at().with(format!("{subject}, version {version}"));
            Setting { topic: None, name: format!("references.{name}"), value, bearing: Bearing::Reference }
        }));
        Contract { format: &FORMAT, ..contract }
    }
}

/// Each name in the schema that stands for a version of another subject, with its entry.
fn references(wrapper: Doc<'_>) -> impl Iterator<Item = (&str, Doc<'_>)> {
    wrapper.get("references").into_iter().flat_map(Doc::items).filter_map(|entry| Some((entry.text_of("name")?, entry)))
}

/// Pulsar's type says how messages are written, though the schema is Avro for each.
fn media_type(pulsar_type: &str) -> Option<&'static str> {
    match pulsar_type {
        "AVRO" => Some("application/avro"),
        "JSON" => Some("application/json"),
        "PROTOBUF" => Some("application/protobuf"),
        _ => None,
    }
}

fn inner_file(string: Doc<'_>, language: SchemaLanguage) -> Arc<SourceFile> {
    let (at, mut text) = (string.at(), string.text().unwrap_or_default().to_owned());
    // Escaped line ends would move places down. Protobuf needs them to end its comments.
    if language != SchemaLanguage::Protobuf && !at.text().contains('\n') {
        text = text.replace(['\r', '\n'], " ");
    }
    Arc::new(SourceFile::embedded(&text, &at))
}
