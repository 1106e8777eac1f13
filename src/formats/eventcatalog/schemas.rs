//! The schemas of a message's page. Each beyond the default one is an event of its own. A page of EventCatalog 1 names
//! none, and has its schema beside it.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::contract::Contract;
use crate::formats::common::Reading;
use crate::model::Problem;
use crate::schema::TypeRef;
use crate::source::{Files, file_name, folder_of};
use crate::syntax::document::Doc;
use crate::syntax::file_type;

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

/// A page's schema is the first file in its folder that has `schema` in its name.
pub struct SchemaFiles<'a> {
    files: &'a Files,
    by_folder: OnceCell<FxHashMap<&'a str, &'a str>>,
}

impl<'a> SchemaFiles<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, by_folder: OnceCell::new() }
    }

    /// The schema's file name.
    pub fn beside(&self, matter: Doc<'_>) -> Option<&'a str> {
        let by_folder = self.by_folder.get_or_init(|| {
            let mut by_folder = FxHashMap::<_, &str>::default();
            // What `fix` has drafted is not in the tree.
            let paths = self.files.tree().paths().chain(self.files.iter().map(|file| file.path.as_str()));
            for path in paths.filter(|path| file_name(path).contains("schema")) {
                let first = by_folder.entry(folder_of(path)).or_insert(file_name(path));
                *first = file_name(path).min(first);
            }
            by_folder
        });
        by_folder.get(folder_of(&matter.file.path)).copied()
    }

    /// Any site may have a page with a `name` and a `version` under `events/`.
    pub fn shows_an_event(&self, matter: Doc<'_>) -> bool {
        matter.get("producers").or(matter.get("consumers")).is_some() || self.beside(matter).is_some()
    }

    /// EventCatalog shows the file in whatever language, so one that is no schema is no flaw.
    pub fn describe(&self, matter: Doc<'a>, mut contract: Contract, reading: &mut Reading<'a>) {
        let page = matter.file;
        let schema = self.beside(matter).and_then(|name| reading.resolver.file(page, folder_of(&page.path), name).ok());
        if let Some(file) = schema {
            let is_readable =
                [file_type::is_data, file_type::is_protobuf, file_type::is_avro_idl].iter().any(|is| is(&file.path));
            if is_readable && let Some(problem) = reading.resolver.library.parse(file) {
                return reading.report(page, problem);
            }
            match reading.payload_in(file, "", &contract.name, &file.start().with(file_name(&file.path))) {
                Ok(payload) => contract.schemas.payload = Some(payload),
                Err(problem) => {
                    contract.schemas.is_unread = true;
                    let cause = if is_readable { &problem.message } else { "its language is not read" };
                    let why = format!("it is the schema of {}, and {cause}", contract.name);
                    reading.leave_unchecked(file.whole(), why, "write it in JSON Schema, Avro or protobuf");
                }
            }
        }
        reading.describe(page, Ok(contract));
    }
}
