//! Takes two trees and gives a report. This file loads them, and `judge` runs the rest of the pipeline.

mod accounts;
mod change;
mod code;
mod consumption;
mod extends;
#[cfg(fuzzing)]
pub mod fuzzing;
mod history;
mod inert;

mod lost_names;
mod peers;
mod problems;
mod reader;
pub mod release;
mod settings;
mod snapshot;
mod survey;
mod sync;
mod unchecked;

use std::sync::Arc;

use jiff::civil::Date;

pub use extends::{Extended, read_floor};
pub use peers::PeerOptions;
pub use settings::{Settings, Supplied};
pub use snapshot::Snapshot;
pub use survey::{Member, Scope, Survey};
pub use sync::{Synced, sync};

use crate::config::{Flags, Patterns};
use crate::error::{Error, Result};
use crate::events::Inventory;
use crate::judge::{self, FurtherRun, Judge, Verdicts, WaiverHistory};
use crate::report::{Labels, Report};
use crate::rules::{Context, Occasion, Offence};
use crate::source::{Files, Tree, load_with};
use crate::syntax::Library;
use crate::words::some_of;
use peers::Peers;
use reader::Skim;

/// For each thread that reads contracts. Nesting is limited, and the deepest allowed fits into this. Only the part that
/// is used takes memory.
pub const STACK_SIZE: usize = 32 << 20;

#[derive(Clone)]
pub struct Options {
    pub flags: Flags,
    pub today: Date,
    pub supplied: Option<Supplied>,
    pub floor: Option<Extended>,
    pub peers: PeerOptions,
    /// Limits what is reported.
    pub paths: Patterns,
    pub two_files: Option<TwoFiles>,
    pub occasion: Occasion,
    pub effort: Effort,
}

/// The path of each side's one file, if two files are compared.
#[derive(Clone)]
pub struct TwoFiles {
    pub old: String,
    pub new: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Only what the change can reach is compared.
    FollowsTheChange,
    /// Everything is. The tests hold the two equal.
    Exhaustive,
}

impl Effort {
    fn from_environment() -> Self {
        if std::env::var_os("EVCOMPAT_EXHAUSTIVE").is_some() { Self::Exhaustive } else { Self::FollowsTheChange }
    }
}

impl Options {
    fn context<'a>(&self, settings: &'a Settings) -> Context<'a> {
        Context { config: &settings.head, flags: self.flags, today: self.today, occasion: self.occasion }
    }

    /// Flags cannot lower the floor either.
    fn floor_context<'a>(&self, settings: &'a Settings) -> Option<Context<'a>> {
        Some(Context { config: &settings.floor.as_ref()?.head, flags: Flags::default(), ..self.context(settings) })
    }

    /// For what is no change, so that only waivers with a date count.
    fn judge_with_floor(
        &self,
        settings: &Settings,
        offences: impl Fn(Context<'_>) -> Result<Vec<Offence>>,
    ) -> Result<Verdicts> {
        let judged =
            |context| Ok(Judge { context, waivers: WaiverHistory::AllMerged }.verdicts(Vec::new(), offences(context)?));
        let mut verdicts = judged(self.context(settings))?;
        if let Some(floor) = self.floor_context(settings) {
            verdicts.merge(judged(floor)?, FurtherRun::Floor);
        }
        judge::sort(&mut verdicts.findings);
        Ok(verdicts)
    }

    /// The defaults, on this day.
    pub fn on(today: Date) -> Self {
        Self {
            flags: Flags::default(),
            today,
            supplied: None,
            floor: None,
            peers: PeerOptions::default(),
            paths: Patterns::default(),
            two_files: None,
            occasion: Occasion::Change,
            effort: Effort::from_environment(),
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
    peers: Peers,
    pub library: Library,
    /// The change touches nothing that could matter, so nothing was loaded.
    skipped: bool,
}

fn no_contracts(place: &str, inventory: &Inventory) -> Error {
    let mut error = Error::new(format!("no event contracts were found in {place}"));
    let unchecked: indexmap::IndexSet<_> =
        inventory.unchecked.iter().map(|part| part.extent.file.shown_path()).collect();
    if !unchecked.is_empty() {
        error.messages.push(format!("these seem to describe events, and are not read: {}", some_of(unchecked, 10)));
    }
    error.help(
        "`evcompat list --files` says what became of each file; folders such as vendor/, node_modules/ and testdata/ \
         count only if `include` names them",
    )
}

/// A thread that has no more files to wait for parses those that have come.
fn load_parsed(trees: [&Tree; 2], skim: &Skim, library: &Library) -> Result<[Files; 2]> {
    rayon::scope(|scope| {
        load_with(trees, skim, &|file| {
            let file = Arc::clone(file);
            scope.spawn(move |_| drop(library.parse(&file)));
        })
    })
}

impl Check {
    pub fn load(base: &Tree, head: &Tree, options: Options) -> Result<Self> {
        let settings = Settings::new(base, head, &options)?;
        // The rules that need peers are about each change, and say nothing of a release.
        let peers =
            if options.occasion == Occasion::Change { settings.load_peers(&options)? } else { Peers::default() };
        if let Some(path) = options.paths.unmatched(base.paths().chain(head.paths())) {
            return Err(Error::new(format!("the path `{path}` matches no file on either side")));
        }
        let floor = settings.floor.as_ref().map(|floor| &floor.head);
        let skim = Skim::of([&settings.head, &settings.base].into_iter().chain(&settings.replaced).chain(floor));
        let may_skip = options.effort == Effort::FollowsTheChange
            && options.two_files.is_none()
            && settings.claims.entries.is_empty()
            && !floor.into_iter().chain([&settings.head]).any(|config| code::is_touched(base, head, config));
        let skipped = may_skip && inert::spares_the_skim(base, head, &settings.head, &skim)?;
        let library = Library::default();
        let [mut old, mut new] = if skipped { Default::default() } else { load_parsed([base, head], &skim, &library)? };
        if let Some(named) = &options.two_files {
            old.keep(&named.old);
            new.keep(&named.new);
        }
        let labels = Labels { base: base.label.clone(), head: head.label.clone() };
        Ok(Self { base: old, head: new, settings, options, labels, peers, library, skipped })
    }

    pub fn context(&self) -> Context<'_> {
        self.options.context(&self.settings)
    }

    pub fn report(&self) -> Result<Report> {
        self.report_on(&self.head)
    }
}
