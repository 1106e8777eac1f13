//! Takes one side's files and gives its contracts. Each place where teams write contracts has a folder, which
//! recognises, reads and repairs them and imports no other format. What several need is in `common`.

mod asyncapi;
mod avro;
mod catalog;
pub mod common;
mod eventbridge;
mod eventcatalog;
mod json_schema;
mod markdown;
mod odcs;
mod protobuf;
pub mod repair;
mod unread;
mod wrapped;

use std::sync::Arc;

use rayon::prelude::*;

use crate::config::{ReadOptions, Selection};
use crate::contract::{Contract, Syntax};
use crate::model::SourceFile;
use crate::resolve::{Imports, Resolver};
use crate::source::{Files, Interest};
use crate::syntax::{Library, file_type};
use common::{Glance, Harvest, Reading};
use repair::{Attempt, Draft, Task};

/// A place where teams write contracts.
pub trait Format: Sync {
    /// Its id, and how it words the steps that findings ask for.
    fn syntax(&self) -> &'static Syntax;

    /// Whether a file at this path is worth a glance.
    fn looks_at(&self, path: &str) -> bool;

    /// Whether the file may be of this format. It is not parsed, so that broken and huge ones are recognised too.
    fn recognises(&self, glance: &Glance<'_>) -> bool;

    /// Whether it reads a file that the command line names, whatever that looks like.
    fn takes_named_file(&self) -> bool {
        false
    }

    /// Reads the files that it recognised, also those that the configuration leaves out.
    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>);

    /// Drafts the edits that give one of its contracts the next version, or says why it cannot.
    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt;
}

/// Every format, as one configuration sets it up.
pub struct Formats(Vec<Box<dyn Format>>);

impl Formats {
    /// A document that several formats recognise belongs to the first that claims it.
    pub fn new(options: &ReadOptions) -> Self {
        Self(vec![
            Box::new(protobuf::Protobuf),
            Box::new(eventcatalog::EventCatalog),
            Box::new(asyncapi::AsyncApi),
            Box::new(eventbridge::EventBridge),
            Box::new(odcs::Odcs),
            Box::new(wrapped::WrappedSchema),
            Box::new(avro::Avro),
            Box::new(catalog::Catalog::new(&options.catalog)),
            Box::new(json_schema::JsonSchema),
            Box::new(markdown::Markdown::new(&options.markdown)),
            Box::new(unread::Unread),
        ])
    }

    pub fn of(&self, contract: &Contract) -> Option<&dyn Format> {
        self.0.iter().map(Box::as_ref).find(|format| format.syntax().id == contract.syntax.id)
    }

    pub fn read(&self, files: &Files, library: &Library, selection: &Selection) -> Harvest {
        let selection = selection.following(files.links());
        let all: Vec<&Arc<SourceFile>> = files.iter().collect();
        let recognised: Vec<Vec<usize>> = all
            .par_iter()
            .map(|file| {
                let mut formats: Vec<usize> = self.recognising(&Glance::new(file)).collect();
                if matches!(&selection, Selection::File(path) if *path == file.path) && file_type::is_data(&file.path) {
                    formats.extend(self.0.iter().position(|format| format.takes_named_file()));
                }
                if !formats.is_empty() {
                    library.parse(file);
                }
                formats
            })
            .collect();
        let mut reading = Reading::new(Resolver::new(files, library), &selection);
        for (position, format) in self.0.iter().enumerate() {
            let own = all.iter().zip(&recognised).filter(|(_, formats)| formats.contains(&position));
            format.read(&own.map(|(file, _)| *file).collect::<Vec<_>>(), &mut reading);
        }
        reading.finish()
    }

    /// The positions of the formats that the file may be of.
    fn recognising(&self, glance: &Glance<'_>) -> impl Iterator<Item = usize> {
        let positions = 0..self.0.len();
        positions.filter(|index| self.0[*index].looks_at(&glance.file.path) && self.0[*index].recognises(glance))
    }
}

impl Interest for Formats {
    fn in_path(&self, path: &str) -> bool {
        self.0.iter().any(|format| format.looks_at(path))
    }

    fn in_file(&self, file: &SourceFile) -> bool {
        self.recognising(&Glance::new(file)).next().is_some()
            || Resolver::may_declare_id(file)
            || Imports::is_buf_config(&file.path)
    }
}
