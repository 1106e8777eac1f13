//! EventCatalog 1, where an event's page lists its own producers and consumers, and does not name its schema.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::contract::Contract;
use crate::formats::common::Reading;
use crate::source::{Files, file_name, folder_of};
use crate::syntax::document::Doc;
use crate::syntax::file_type;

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
