//! Takes two trees and gives a report. This file loads them, and `judge` runs the rest of the pipeline.

#[cfg(fuzzing)]
pub mod fuzzing;
mod history;
mod judge;
mod problems;
mod settings;
mod shortcut;
mod snapshot;
mod steps;

use jiff::civil::Date;

pub use settings::{Settings, Supplied};
pub use snapshot::Snapshot;

use crate::config::{Flags, Patterns};
use crate::error::{Error, Result};
use crate::read::{Reader, Recogniser, Vocabulary};
use crate::rules::{self, Labels, Occasion, Report, Rules};
use crate::source::{Files, Tree, load};

#[derive(Clone)]
pub struct Options {
    pub flags: Flags,
    pub today: Date,
    pub supplied: Option<Supplied>,
    /// Limits what is reported.
    pub paths: Patterns,
    pub two_files: Option<TwoFiles>,
    pub occasion: Occasion,
    /// Warnings on files that the change does not touch matter, so nothing may be skipped.
    pub thorough: bool,
}

/// The path of each side's one file, if two files are compared.
#[derive(Clone)]
pub struct TwoFiles {
    pub old: String,
    pub new: String,
}

impl Options {
    fn rules<'a>(&self, settings: &'a Settings) -> Rules<'a> {
        Rules { config: &settings.head, flags: self.flags, today: self.today, occasion: self.occasion }
    }

    /// The defaults, on this day.
    pub fn on(today: Date) -> Self {
        Self {
            flags: Flags::default(),
            today,
            supplied: None,
            paths: Patterns::default(),
            two_files: None,
            occasion: Occasion::Change,
            thorough: false,
        }
    }
}

/// Both sides, loaded.
pub struct Check {
    pub base: Files,
    pub head: Files,
    pub settings: Settings,
    options: Options,
    labels: Labels,
    reader: Reader,
    /// The change touches nothing that could matter, so nothing was loaded.
    skipped: bool,
}

fn no_contracts(place: &str) -> Error {
    Error::new(format!("no event contracts were found in {place}")).help(
        "evcompat reads protobuf, Avro, JSON Schema, AsyncAPI, EventCatalog, YAML and JSON catalogs, and Markdown contracts; \
         vendor/, third_party/, node_modules/ and testdata/ count only if `include` names them",
    )
}

impl Check {
    pub fn load(base: &Tree, head: &Tree, options: Options) -> Result<Self> {
        let settings = Settings::new(base, head, options.supplied.as_ref())?;
        let configs = [&settings.head, &settings.base].into_iter().chain(&settings.replaced);
        let mut headers: Vec<_> = configs.map(|config| &config.markdown).collect();
        headers.dedup();
        let vocabularies: Vec<Vocabulary> = headers.into_iter().map(Vocabulary::new).collect();
        let vocabularies: Vec<&Vocabulary> = vocabularies.iter().collect();
        if let Some(path) = options.paths.unmatched(base.paths().chain(head.paths())) {
            return Err(Error::new(format!("the path `{path}` matches no file on either side")));
        }
        let may_skip =
            !options.thorough && !rules::may_fail_untouched(&settings.head) && head.paths().len() > shortcut::LARGE;
        let skipped =
            may_skip && options.two_files.is_none() && shortcut::touches_nothing(base, head, &settings, &vocabularies)?;
        let [old, new] =
            if skipped { Default::default() } else { load([base, head], &Recogniser { vocabularies: &vocabularies })? };
        let mut reader = Reader::default();
        reader.prepare([&old, &new]);
        Ok(Self {
            base: old,
            head: new,
            settings,
            options,
            labels: Labels { base: base.label.clone(), head: head.label.clone() },
            reader,
            skipped,
        })
    }

    pub fn rules(&self) -> Rules<'_> {
        self.options.rules(&self.settings)
    }

    pub fn report(&self) -> Result<Report> {
        self.report_on(&self.head)
    }

    /// The report that other files at head would get.
    pub fn try_head(&mut self, head: &Files) -> Result<Report> {
        self.reader.prepare([head]);
        self.report_on(head)
    }
}
