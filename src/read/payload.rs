//! A payload that a document gives as the path of a schema file, in any encoding.

use super::Reading;
use super::recognise::holds_schema;
use super::reference::{Resolved, Scoped, follow_pointer, why_not_found};
use crate::contract::Format;
use crate::model::Problem;
use crate::schema::Payload;
use crate::schema::json::Assertion;
use crate::source::{Lookup, folder_of};
use crate::syntax::document::Doc;

impl<'a> Reading<'a> {
    /// The path is taken from the document's folder, else from the root. `event` picks a protobuf message.
    pub(super) fn payload_file(&mut self, doc: Doc<'a>, event: &str) -> Result<Payload, Problem> {
        let text = doc.located_text()?.value;
        let nowhere = |why: &str| doc.at().problem(format!("the schema `{text}` was not found: {why}"));
        let (path, fragment) = text.split_once('#').unwrap_or((&text, ""));
        if path.is_empty() || path.contains("://") {
            return Ok(match self.resolve(Scoped::new(doc), doc)? {
                Resolved::Node(target) => Payload::Json(self.json_schema(target)),
                Resolved::External(url) => self.external(url, doc),
            });
        }
        let near = match self.files.lookup(folder_of(&doc.file.path), path) {
            // It is here only because it changed, and must count as it would if it had not.
            Lookup::Found(file)
                if file.flaw.is_none()
                    && self.reader.input(file).format().is_none()
                    && !holds_schema(&file.text)
                    && self.reader.input(file).documents().is_ok() =>
            {
                Lookup::PassedOver
            }
            other => other,
        };
        let file = match (near, self.files.lookup("", path.trim_start_matches('/'))) {
            (Lookup::Found(file), _) | (_, Lookup::Found(file)) => file,
            (Lookup::Outside, _) => return Ok(self.external(text.clone(), doc)),
            (Lookup::Missing, Lookup::Outside) => return Err(nowhere(&why_not_found(&Lookup::Missing))),
            (Lookup::Missing, other) | (other, _) => return Err(nowhere(&why_not_found(&other))),
        };
        let input = self.reader.input(file);
        match input.format() {
            Some(Format::Protobuf) => self.protobuf_payload(input.protobuf()?, fragment, event, &doc.at()),
            Some(Format::Avro) => self.avro_schema(input.documents()?[0]).map(Payload::Avro),
            _ => {
                let root = Scoped::new(self.schema_file(file, nowhere)?);
                let target =
                    follow_pointer(root, fragment).filter(|_| fragment.is_empty() || fragment.starts_with('/'));
                let target = target.ok_or_else(|| nowhere(&format!("the file has no `{fragment}`")))?;
                if super::json_schema::has_keywords(target.doc) {
                    Ok(Payload::Json(self.json_schema(target)))
                } else {
                    Err(nowhere(&why_not_found(&Lookup::PassedOver)))
                }
            }
        }
    }

    pub(super) fn external(&mut self, name: String, doc: Doc<'a>) -> Payload {
        Payload::Json(self.inventory.types.json.leaf(Assertion::External(name), "$ref", doc.at()))
    }
}
