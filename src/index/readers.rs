//! Which format reads which file.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::config::{Config, FILE_NAME, ReadOptions, Selection};
use crate::contract::Authority;
use crate::events::{Census, Inventory, Vouchers};
use crate::formats::common::{Glance, Reading, ReadingDepth};
use crate::formats::repair::{Attempt, Draft, Task};
use crate::formats::{self, Format};
use crate::model::{PerFile, SourceFile};
use crate::prose;
use crate::resolve::{Imports, Resolver};
use crate::source::{Files, Interest};
use crate::syntax::{Library, file_type};
use crate::words::fold;

/// Every format, as one configuration sets it up.
pub struct Formats {
    all: Vec<Box<dyn Format>>,
    pub options: ReadOptions,
    /// The folded names of what declared consumers read.
    consumed: FxHashSet<String>,
}

impl Formats {
    /// A document that several formats recognise belongs to the first that claims it.
    pub fn new(options: ReadOptions) -> Self {
        let all: Vec<Box<dyn Format>> = vec![
            Box::new(formats::protobuf::Protobuf),
            Box::new(formats::eventcatalog::EventCatalog),
            Box::new(formats::asyncapi::AsyncApi),
            Box::new(formats::eventbridge::EventBridge),
            Box::new(formats::odcs::Odcs),
            Box::new(formats::wrapped::WrappedSchema),
            Box::new(formats::avro::Avro),
            Box::new(prose::catalog::Catalog::new(&options.catalog)),
            Box::new(formats::json_schema::JsonSchema),
            Box::new(prose::markdown::Markdown::new(&options.markdown)),
            Box::new(formats::unread::OtherStandards),
        ];
        Self { all, options, consumed: FxHashSet::default() }
    }

    pub fn heeding(self, consumed: &[String]) -> Self {
        Self { consumed: consumed.iter().map(|name| fold(name)).collect(), ..self }
    }

    pub(super) fn consumed(&self) -> &FxHashSet<String> {
        &self.consumed
    }

    pub fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        if task.repair.new.authority == Authority::Code {
            return Err("it is a type in source code, which is not edited".into());
        }
        let format = self.all.iter().find(|format| format.id() == task.repair.new.format.id);
        format.ok_or("its format is not known")?.repair(task, draft)
    }

    /// A whole side. `add` adds the events in its source code.
    pub fn read(&self, files: &Files, library: &Library, add: impl FnOnce(&Self, &mut Inventory)) -> Inventory {
        let mut inventory = self.read_some(files, library, &self.options.selection, |_| true);
        add(self, &mut inventory);
        inventory.weigh_surroundings(files, Census::default());
        inventory.set_documentation_aside(None);
        inventory
    }

    /// References still reach the files that are not wanted.
    pub fn read_some(
        &self,
        files: &Files,
        library: &Library,
        selection: &Selection,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Inventory {
        self.read_to(ReadingDepth::Whole, files, library, selection, is_wanted)
    }

    pub(super) fn read_to(
        &self,
        depth: ReadingDepth,
        files: &Files,
        library: &Library,
        selection: &Selection,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Inventory {
        let selection = selection.following(files.links());
        let wanted: Vec<&Arc<SourceFile>> = files.iter().filter(|file| is_wanted(&file.path)).collect();
        let recognised = |file: &&Arc<SourceFile>| {
            let mut formats: Vec<usize> = self.recognising(&Glance::new(file)).collect();
            if selection.only.as_ref() == Some(&file.path) && file_type::is_data(&file.path) {
                formats.extend(self.all.iter().position(|format| format.takes_named_file()));
            }
            if !formats.is_empty() {
                library.parse(file);
            }
            formats
        };
        let recognised: Vec<Vec<usize>> = wanted.par_iter().map(recognised).collect();
        let mut reading = Reading::new(Resolver::new(files, library), &selection, depth);
        for (position, format) in self.all.iter().enumerate() {
            let own = wanted.iter().zip(&recognised).filter(|(_, formats)| formats.contains(&position));
            let own: Vec<_> = own.map(|(file, _)| *file).collect();
            if !own.is_empty() {
                format.read(&own, &mut reading);
            }
        }
        let mut inventory =
            Inventory::new(reading.finish(), Vouchers { selection: &selection, consumed: &self.consumed });
        if !self.options.reads_informal {
            inventory.drop_informal();
        }
        inventory
    }

    /// The positions of the formats that the file may be of.
    fn recognising(&self, glance: &Glance<'_>) -> impl Iterator<Item = usize> {
        let may_be =
            |index: &usize| self.all[*index].looks_at(&glance.file.path) && self.all[*index].recognises(glance);
        (0..self.all.len()).filter(may_be)
    }
}

impl Interest for Formats {
    fn in_path(&self, path: &str) -> bool {
        self.all.iter().any(|format| format.looks_at(path))
    }

    fn in_file(&self, file: &SourceFile) -> bool {
        self.recognising(&Glance::new(file)).next().is_some()
            || Resolver::may_declare_id(file)
            || Imports::is_buf_config(&file.path)
    }
}

/// Keeps the files that any of several configurations would read.
pub struct Skim {
    formats: Vec<Formats>,
    /// The answers for the files that earlier commits had too.
    pub known: Option<Arc<PerFile<bool>>>,
}

impl Skim {
    pub fn of<'c>(configs: impl IntoIterator<Item = &'c Config>) -> Self {
        let mut options: Vec<ReadOptions> = configs.into_iter().map(Config::reading).collect();
        options.dedup();
        Self { formats: options.into_iter().map(Formats::new).collect(), known: None }
    }
}

impl Interest for Skim {
    fn in_path(&self, path: &str) -> bool {
        path == FILE_NAME || self.formats.iter().any(|formats| formats.in_path(path))
    }

    fn in_file(&self, file: &SourceFile) -> bool {
        file.path == FILE_NAME || self.formats.iter().any(|formats| formats.in_file(file))
    }

    fn in_shared_file(&self, file: &Arc<SourceFile>) -> bool {
        let skim = || self.in_file(file);
        self.known.as_ref().map_or_else(skim, |known| known.get_or(file, skim))
    }
}
