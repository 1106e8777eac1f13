//! From files to contracts: one reader for each place where teams write them.

mod asyncapi;
mod avro;
mod catalog;

mod eventcatalog;
mod events;
mod input;
mod json_schema;
mod key;
mod markdown;
mod metadata;
mod path;
mod payload;
mod protobuf;
mod recognise;
mod reference;
mod table;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use markdown::Vocabulary;
pub use path::split_path;

pub use recognise::Recogniser;
pub use reference::declared_id;

use crate::config::Selection;
use crate::contract::{Contract, Format};
use crate::events::Inventory;
use crate::model::{Problem, SourceFile};
use crate::schema::Payload;
use crate::schema::json::SchemaId;
use crate::source::Files;
use crate::syntax::file_type;
use input::Input;

/// Reads any number of sides. A file that they share is parsed once.
#[derive(Default)]
pub struct Reader {
    inputs: FxHashMap<usize, Input>,
}

/// One side, while it is being read.
struct Reading<'a> {
    reader: &'a Reader,
    files: &'a Files,
    selection: &'a Selection,
    vocabulary: &'a Vocabulary,
    inventory: Inventory,
    /// Events that a document describes, such as a catalog's entries.
    described: Vec<Contract>,
    /// Schemas that are events unless some other event turns out to use them.
    standalone: Vec<Contract>,
    /// Types that could not be read. They spoil every contract that reaches them.
    broken: FxHashMap<Payload, Problem>,
    /// The types that the catalog being read defines, by their lower-case name.
    catalog_types: FxHashMap<String, SchemaId>,
    references: reference::Index<'a>,
    json: json_schema::Compilation<'a>,
    avro: avro::Compilation,
}

impl Reader {
    /// Makes the files known, which `inventory` needs. Each is parsed when it is first used.
    pub fn adopt<'a>(&mut self, sides: impl IntoIterator<Item = &'a Files>) {
        for file in sides.into_iter().flat_map(Files::iter) {
            self.inputs.entry(identity(file)).or_insert_with(|| Input::new(Arc::clone(file)));
        }
    }

    /// Adopts the files, and parses those that look like contracts in parallel.
    pub fn prepare<'a>(&mut self, sides: impl IntoIterator<Item = &'a Files>) {
        self.adopt(sides);
        self.inputs.par_iter().for_each(|(_, input)| input.parse_if_contract());
    }

    pub fn inventory(&self, files: &Files, selection: &Selection, vocabulary: &Vocabulary) -> Inventory {
        let selection = &selection.following(files.links());
        let mut reading = Reading {
            reader: self,
            files,
            selection,
            vocabulary,
            inventory: Inventory::default(),
            described: Vec::new(),
            standalone: Vec::new(),
            broken: FxHashMap::default(),
            catalog_types: FxHashMap::default(),
            references: reference::Index::default(),
            json: json_schema::Compilation::default(),
            avro: avro::Compilation::default(),
        };
        reading.gather_protobuf();
        reading.read_eventcatalog();
        for file in files.iter() {
            if let Err(problem) = reading.read(self.input(file)) {
                reading.report(file, problem);
            }
        }
        reading.link_avro();
        reading.link_protobuf();
        reading.choose_events()
    }

    /// Why a YAML or JSON file that no longer looks like a contract cannot be parsed, if it cannot.
    pub fn syntax_error(&self, file: &Arc<SourceFile>) -> Option<Problem> {
        let problem = || self.input(file).documents().err();
        file.flaw.map(|flaw| file.start().problem(flaw)).or_else(|| file_type::is_data(&file.path).then(problem)?)
    }

    fn input(&self, file: &Arc<SourceFile>) -> &Input {
        &self.inputs[&identity(file)]
    }
}

fn identity(file: &Arc<SourceFile>) -> usize {
    Arc::as_ptr(file).addr()
}

impl<'a> Reading<'a> {
    fn read(&mut self, input: &'a Input) -> Result<(), Problem> {
        let named = matches!(self.selection, Selection::File(path) if *path == input.file.path);
        let format =
            input.format().or((named && !file_type::is_markdown(&input.file.path)).then_some(Format::JsonSchema));
        match format {
            // Other files may use its named types, even if it holds no events.
            Some(Format::Avro) => self.read_avro(input.documents()?[0]),
            _ if !self.selection.holds_events(&input.file.path) => Ok(()),
            Some(Format::Markdown) => self.read_markdown(&input.file),
            Some(Format::Catalog | Format::AsyncApi | Format::JsonSchema) => {
                input.documents()?.into_iter().try_for_each(|root| {
                    if root.get("asyncapi").is_some() {
                        self.read_asyncapi(root)
                    } else if catalog::is_catalog(root) {
                        self.read_catalog(root);
                        Ok(())
                    } else if named || json_schema::is_event(root) {
                        self.read_json_schema(root)
                    } else {
                        Ok(())
                    }
                })
            }
            Some(Format::Protobuf | Format::EventCatalog) | None => Ok(()),
        }
    }

    /// Notes that a contract in `file` could not be read. Files that hold no events are nobody's problem.
    fn report(&mut self, file: &Arc<SourceFile>, problem: Problem) {
        if self.selection.holds_events(&file.path) {
            self.inventory.problems.push((Arc::clone(file), problem));
        }
    }

    /// Keeps an event that a document describes, or why it could not be read.
    fn describe(&mut self, file: &Arc<SourceFile>, contract: Result<Contract, Problem>) {
        match contract {
            Ok(contract) => self.described.push(contract),
            Err(problem) => self.report(file, problem),
        }
    }
}
