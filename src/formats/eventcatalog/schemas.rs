//! The schemas that a message's page names. Each beyond the default one is an event of its own.

use crate::contract::Contract;
use crate::formats::common::Reading;
use crate::model::Problem;
use crate::schema::TypeRef;
use crate::source::file_name;
use crate::syntax::document::Doc;

/// The default schema is the event's payload. Each other one is an event beside it, named `ID/FILE`.
pub fn describe<'a>(matter: Doc<'a>, contract: Contract, reading: &mut Reading<'a>) {
    let mut entries: Vec<Doc<'a>> = matter.items_of("schemas").collect();
    if entries.is_empty() {
        entries.extend(matter.find(&["schemaPath"]));
    }
    let is_default = |entry: &Doc<'_>| entry.get("default").and_then(Doc::boolean) == Some(true);
    let default = entries.iter().position(is_default).unwrap_or(0);
    for (index, entry) in entries.iter().enumerate() {
        let mut own = contract.clone();
        if index != default {
            let file = location(*entry).and_then(Doc::text).map(file_name).unwrap_or_default();
            own.name = format!("{}/{file}", contract.name);
            own.identity.written_name.clone_from(&own.name);
        }
        let payload = payload(*entry, &contract.name, reading);
        own.schemas.payload = payload.as_ref().ok().copied();
        reading.describe(matter.file, payload.map(|_| own));
    }
    if entries.is_empty() {
        reading.describe(matter.file, Ok(contract));
    }
}

/// `schemaPath` is a path, and an entry of `schemas` has one of these keys.
fn location(entry: Doc<'_>) -> Option<Doc<'_>> {
    if entry.is_map() { entry.find(&["file", "path", "ref", "id"]) } else { Some(entry) }
}

fn payload<'a>(entry: Doc<'a>, event: &str, reading: &mut Reading<'a>) -> Result<TypeRef, Problem> {
    let location = location(entry).ok_or_else(|| entry.at().problem("the schema needs a `file` or a `ref`"))?;
    let text = location.located_text()?.value;
    // A registry or another repository holds it.
    if matches!(location.key(), Some("ref" | "id")) && !text.starts_with("file://") {
        return Ok(TypeRef::Json(reading.types.json.external(text, location)));
    }
    reading.payload_file(location, event)
}
