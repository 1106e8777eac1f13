//! A message's payload, headers and key, in whichever schema language.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Reader;
use crate::model::{Kinds, Problem, SourceFile};
use crate::resolve::Scoped;
use crate::schema::Payload;
use crate::schema::json::{Assertion, Compiler, SchemaId};
use crate::syntax::document::Doc;
use crate::syntax::file_type;

impl<'a> Reader<'_, 'a> {
    /// Where several layers say the same thing of one header, the first holds.
    pub(super) fn headers(&mut self, layers: &[Doc<'a>]) -> Result<Option<Payload>, Problem> {
        let stated = layers.iter().filter_map(|layer| layer.get("headers"));
        let stated: Vec<Payload> = stated.map(|headers| self.schema(headers, "", "")).collect::<Result<_, _>>()?;
        let roots: Vec<SchemaId> = stated.iter().filter_map(|part| part.json()).collect();
        if roots.len() < 2 {
            return Ok(stated.first().copied());
        }

        let Compiler { schemas, broken, .. } = &mut self.reading.types.json;
        let (mut parts, mut headers) = (Vec::new(), BTreeMap::<String, (SchemaId, Vec<SchemaId>)>::new());
        for id in roots.iter().flat_map(|root| schemas.flatten(&[*root])) {
            match &schemas[id].assertion {
                Assertion::Property(name) => {
                    let (_, kept) = headers.entry(name.clone()).or_insert((id, Vec::new()));
                    let mut own = schemas.flatten(&schemas[id].parts);
                    own.retain(|new| {
                        schemas[*new].assertion != Assertion::All
                            && kept.iter().all(|old| schemas[*old].keyword != schemas[*new].keyword)
                    });
                    kept.extend(own);
                }
                Assertion::All if !broken.contains_key(&id) => {}
                _ => parts.push(id),
            }
        }
        for (name, (declaration, assertions)) in headers {
            let value = schemas.all(assertions, schemas[declaration].at.clone());
            parts.push(schemas.add(
                Assertion::Property(name),
                vec![value],
                "properties",
                schemas[declaration].at.clone(),
            ));
        }
        Ok(Some(Payload::Json(schemas.all(parts, layers[0].key_at()))))
    }

    /// Kafka's binding does not say whether its key is JSON Schema or Avro.
    pub(super) fn key(&mut self, key: Doc<'a>) -> Result<Payload, Problem> {
        let name = key.text().or(key.text_of("type"));
        let is_avro = key.is_list() || key.text().is_some() || name.is_some_and(|name| Kinds::named(name).is_none());
        self.schema(key, if is_avro { "avro" } else { "" }, "")
    }

    pub(super) fn schema(&mut self, doc: Doc<'a>, format: &str, event: &str) -> Result<Payload, Problem> {
        let in_other_language = |reference: &Doc<'_>| {
            let path = reference.text().and_then(|text| text.split('#').next()).unwrap_or_default();
            matches!(file_type::extension(path).as_deref(), Some("proto" | "avsc" | "avdl")) && !path.contains("://")
        };
        if let Some(reference) = doc.get("$ref").filter(in_other_language) {
            return self.reading.payload_file(reference, event);
        }
        let target = self.local(doc)?;
        if let (Some(inner), true) = (target.get("schema"), format.is_empty() || target.get("schemaFormat").is_some())
            && target.get("type").is_none()
            && inner.identity() != doc.identity()
            && self.local(inner).ok().is_none_or(|next| next.get("schema").is_none())
        {
            return self.schema(inner, target.text_of("schemaFormat").unwrap_or("json"), event);
        }
        if format.contains("avro") {
            self.reading.types.avro.schema(target).map(Payload::Avro)
        } else if format.contains("protobuf") {
            let source = target.string().ok_or_else(|| target.expected("the text of a .proto file"))?;
            // Blank lines in front keep the line numbers of a block scalar.
            let padded = "\n".repeat(target.at().line() - 1) + source;
            let file =
                Arc::new(SourceFile::decode(&target.file.path, Arc::clone(&target.file.prefix), padded.as_bytes()));
            self.reading.protobuf_payload(&file, "", event, &target.at())
        } else if format.is_empty()
            || ["json", "asyncapi", "openapi", "schema+yaml"].iter().any(|known| format.contains(known))
        {
            Ok(Payload::Json(self.reading.types.json.schema(Scoped::new(doc))))
        } else {
            let opaque = Assertion::Opaque { text: target.value().to_string(), closes: false };
            Ok(Payload::Json(self.reading.types.json.schemas.leaf(opaque, "payload", doc.key_at())))
        }
    }
}
