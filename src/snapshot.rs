//! One side on its own: for `lint`, `list`, `registry`, `init` and the peers.

use crate::config::ReadOptions;
use crate::consumers::DeclaredConsumer;
use crate::coverage::{Coverage, FileStatus};
use crate::error::{Error, Result};
use crate::events::{Inventory, set_documentation_aside};
use crate::index::{Formats, Skim};
use crate::settings::{Options, Settings};
use crate::source::{Files, Interest, Tree, load};
use crate::syntax::Library;
use crate::words::some_of;

pub struct Snapshot {
    pub inventory: Inventory,
    pub settings: Settings,
    pub files: Files,
}

impl Snapshot {
    pub fn read(tree: &Tree, options: &Options) -> Result<Self> {
        Self::under(Settings::new(tree, tree, options)?, tree)
    }

    /// With what is wrong in its configuration.
    pub fn of_peer(tree: &Tree) -> Result<(Self, Option<String>)> {
        let (settings, flaw) = Settings::of_peer(tree)?;
        Ok((Self::under(settings, tree)?, flaw))
    }

    fn under(settings: Settings, tree: &Tree) -> Result<Self> {
        let [files] = load([tree], &Skim::of(settings.configs()))?;
        Ok(Self { inventory: read(&files, settings.head.reading()), settings, files })
    }

    /// `None` if they are the options that it was read with.
    pub fn read_with(&self, options: ReadOptions) -> Option<Inventory> {
        (options != self.settings.head.reading()).then(|| read(&self.files, options))
    }

    pub fn file_statuses(&self) -> Vec<FileStatus> {
        let formats = Formats::new(self.settings.head.reading());
        let is_worth_listing = |path: &str| formats.in_path(path) || formats.options.include.names(path);
        Coverage::of(&self.files, &self.inventory, &formats.options).statuses(is_worth_listing)
    }

    pub fn declared_consumers(&self, peer: Option<&str>) -> Vec<DeclaredConsumer> {
        DeclaredConsumer::all(peer, &self.settings.head, self.settings.file.as_ref(), &self.inventory.receipts)
    }

    /// A repository that only consumes needs no contracts.
    pub fn require_contracts_or_consumers(&self) -> Result<()> {
        if self.settings.head.consumes.is_empty() { self.require_contracts() } else { Ok(()) }
    }

    pub fn require_contracts(&self) -> Result<()> {
        if self.inventory.has_events() { Ok(()) } else { Err(no_contracts(&self.files.tree().label, &self.inventory)) }
    }
}

fn read(files: &Files, options: ReadOptions) -> Inventory {
    let mut inventory = Formats::new(options).read(files, &Library::default());
    set_documentation_aside(&mut [&mut inventory]);
    inventory
}

/// Why a side has no contract.
pub fn no_contracts(place: &str, inventory: &Inventory) -> Error {
    if inventory.flaws().next().is_some() {
        return Error::unreadable(inventory.flaws());
    }
    let mut error = Error::new(format!("no event contracts were found in {place}"));
    let unchecked: indexmap::IndexSet<_> = inventory.gaps.iter().map(|gap| gap.at.file.shown_path()).collect();
    if !unchecked.is_empty() {
        error.messages.push(format!("these seem to describe events, and are not read: {}", some_of(unchecked, 10)));
    }
    error.help(
        "`evcompat list --files` says what became of each file; folders such as vendor/, node_modules/ and testdata/ \
         count only if `include` names them",
    )
}
