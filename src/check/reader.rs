//! Takes a side's files and a configuration, and gives the inventory.

use crate::config::{Config, FILE_NAME, ReadOptions, Selection};
use crate::events::{Inventory, RealSchemas};
use crate::formats::Formats;
use crate::model::SourceFile;
use crate::source::{Files, Interest};
use crate::syntax::Library;

/// Keeps the files that any of several configurations would read.
pub struct Skim(Vec<Formats>);

impl Skim {
    pub fn of<'c>(configs: impl IntoIterator<Item = &'c Config>) -> Self {
        let mut options: Vec<ReadOptions> = configs.into_iter().map(Config::reading).collect();
        options.dedup();
        Self(options.iter().map(Formats::new).collect())
    }
}

impl Interest for Skim {
    fn in_path(&self, path: &str) -> bool {
        path == FILE_NAME || self.0.iter().any(|formats| formats.in_path(path))
    }

    fn in_file(&self, file: &SourceFile) -> bool {
        file.path == FILE_NAME || self.0.iter().any(|formats| formats.in_file(file))
    }
}

pub fn read(files: &Files, library: &Library, options: &ReadOptions, selection: &Selection) -> Inventory {
    read_as(&Formats::new(options), options.reads_informal, files, library, selection)
}

/// For one who reads many sides, and sets the formats up once.
pub fn read_as(
    formats: &Formats,
    reads_informal: bool,
    files: &Files,
    library: &Library,
    selection: &Selection,
) -> Inventory {
    let mut inventory = Inventory::from(formats.read(files, library, selection));
    if !reads_informal {
        inventory.drop_informal();
    }
    inventory
}

/// A page is documentation if any side has the event's schema, so that writing that schema breaks nothing.
pub fn set_documentation_aside(sides: &mut [&mut Inventory]) {
    if sides.iter().any(|side| side.has_informal()) {
        let schemas = RealSchemas::of(sides.iter().map(|side| &**side));
        sides.iter_mut().for_each(|side| side.set_documentation_aside(&schemas));
    }
}
