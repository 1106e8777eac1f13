//! A message in a file of its own is an event too, unless a document refers to it.

use std::sync::Arc;

use super::document::Document;
use super::reader::{Reader, SpecVersion};
use super::uses::MessageUse;
use crate::formats::common::{Glance, split_path};
use crate::model::SourceFile;
use crate::syntax::document::Doc;
use crate::words::names::is_among;
use crate::words::regex;

const JSON_TYPES: &str = "object array string number integer boolean";

pub fn may_be_one(glance: &Glance<'_>) -> bool {
    glance.has("payload")
        && (glance.has("name") || glance.has("messageId"))
        && regex!(r#"(?-u)(\$ref|properties|schemaFormat)["']?\s*:"#).is_match(&glance.file.text)
}

/// A sample of an event has a name and a payload too, but no schema.
fn is_message(root: Doc<'_>) -> bool {
    let Some(payload) = root.get("payload") else { return false };
    let has_name = root.text_of("name").or(root.text_of("messageId")).is_some();
    let has_schema = declares_fields(payload)
        || ["$ref", "allOf", "oneOf", "anyOf", "schemaFormat"].into_iter().any(|key| payload.get(key).is_some())
        || root.get("schemaFormat").is_some();
    has_name && has_schema
}

/// A schema may leave out its `type`, and a sample may have `properties`, whose values are then no schemas.
fn declares_fields(payload: Doc<'_>) -> bool {
    let Some(properties) = payload.get("properties") else { return false };
    let is_type = |name: Doc<'_>| name.text().is_some_and(|name| is_among(JSON_TYPES, &name.to_lowercase()));
    let has_type = |schema: Doc<'_>| schema.get("type").is_some_and(|own| own.one_or_many().into_iter().any(is_type));
    has_type(payload) || properties.children().any(|field| has_type(field) || field.get("$ref").is_some())
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn message_files(&mut self, files: &[&Arc<SourceFile>]) {
        // A template is no YAML until it is filled in.
        let library = self.reading.resolver.library;
        let is_readable = |file: &&Arc<SourceFile>| library.documents(file).is_ok() || !file.text.contains("{{");
        let files: Vec<_> = files.iter().copied().filter(is_readable).collect();
        self.dialect = SpecVersion::Three;
        for message in self.reading.claim_events(&files, is_message) {
            if self.in_documents.contains(&message.identity()) {
                continue;
            }
            let document = Document { root: message, name: None, version: None, settings: Vec::new() };
            let (_, path_version) = split_path(&message.file.path);
            let contract = self.message(&document, &[MessageUse::off_channel(message, None)]).map(|mut contract| {
                contract.version_from_path(path_version);
                contract
            });
            self.reading.describe(message.file, contract);
        }
    }
}
