//! A payload or a key may be JSON Schema, Avro or protobuf. One in any other language is only compared for equality.

use std::sync::Arc;

use super::reader::Reader;
use crate::model::{Kinds, Problem, SourceFile};
use crate::resolve::Scoped;
use crate::schema::TypeRef;
use crate::schema::json::Assertion;
use crate::syntax::document::Doc;
use crate::syntax::file_type;

const JSON_FORMATS: [&str; 4] = ["json", "asyncapi", "openapi", "schema+yaml"];

impl<'a> Reader<'_, 'a> {
    /// Kafka's binding does not say whether its key is JSON Schema or Avro.
    pub(super) fn key(&mut self, key: Doc<'a>) -> Result<TypeRef, Problem> {
        let name = key.text().or(key.text_of("type"));
        let is_avro = key.is_list() || key.text().is_some() || name.is_some_and(|name| Kinds::named(name).is_none());
        self.schema(key, if is_avro { "avro" } else { "" }, "")
    }

    /// `format` is the `schemaFormat`, or empty. `event` picks among the types of a protobuf or IDL file.
    pub(super) fn schema(&mut self, doc: Doc<'a>, format: &str, event: &str) -> Result<TypeRef, Problem> {
        if let Some(reference) = doc.get("$ref").filter(|reference| is_in_other_language(*reference)) {
            return self.reading.payload_file(reference, event);
        }
        let target = self.local(doc)?;
        if let Some(inner) = self.multi_format_schema(target, format) {
            return self.schema(inner, target.text_of("schemaFormat").unwrap_or("json"), event);
        }
        if format.contains("avro") {
            self.reading.types.avro.schema(target).map(TypeRef::Avro)
        } else if format.contains("protobuf") {
            self.inline_protobuf(target, event)
        } else if format.is_empty() || JSON_FORMATS.iter().any(|known| format.contains(known)) {
            Ok(TypeRef::Json(self.reading.types.json.schema(Scoped::new(doc))))
        } else {
            let opaque = Assertion::Opaque { text: target.value().to_string(), closes: false };
            Ok(TypeRef::Json(self.reading.types.json.schemas.leaf(opaque, "payload", doc.key_at())))
        }
    }

    /// The schema inside version 3's `{schemaFormat, schema}`.
    fn multi_format_schema(&self, doc: Doc<'a>, format: &str) -> Option<Doc<'a>> {
        let inner = doc.get("schema")?;
        let may_wrap = format.is_empty() || doc.get("schemaFormat").is_some();
        // Wrappers do not nest, so one that leads back to itself is not followed.
        let wraps_again = self.local(inner).is_ok_and(|next| next.get("schema").is_some());
        if may_wrap && doc.get("type").is_none() && !wraps_again { Some(inner) } else { None }
    }

    fn inline_protobuf(&mut self, doc: Doc<'a>, event: &str) -> Result<TypeRef, Problem> {
        let source = doc.string().ok_or_else(|| doc.expected("the text of a .proto file"))?;
        // Blank lines in front keep the line numbers of a block scalar.
        let padded = "\n".repeat(doc.at().line() - 1) + source;
        let file = Arc::new(SourceFile::decode(&doc.file.path, Arc::clone(&doc.file.prefix), padded.as_bytes()));
        self.reading.protobuf_payload(&file, "", event, &doc.at())
    }
}

fn is_in_other_language(reference: Doc<'_>) -> bool {
    let path = reference.text().and_then(|text| text.split('#').next()).unwrap_or_default();
    let is_remote = path.trim_start_matches("file://").contains("://");
    matches!(file_type::extension(path).as_deref(), Some("proto" | "avsc" | "avdl")) && !is_remote
}
