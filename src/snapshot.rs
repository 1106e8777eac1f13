//! One side on its own: for `lint`, `list`, `registry`, `init` and the peers.

use rustc_hash::FxHashSet;

use crate::code::Sources;
use crate::config::{Config, Consumes};
use crate::consumers::DeclaredConsumer;
use crate::contract::Standing;
use crate::coverage::{Coverage, FileStatus};
use crate::error::{Error, Result};
use crate::events::Inventory;
use crate::index::{self, CodeSide, Formats, NamesInCode, Skim};
use crate::settings::{Options, Settings};
use crate::source::{Files, Interest, Tree, load};
use crate::syntax::Library;
use crate::words::{fold, some_of};

pub struct Snapshot {
    pub inventory: Inventory,
    pub settings: Settings,
    pub files: Files,
    code: Files,
}

impl Snapshot {
    pub fn read(tree: &Tree, options: &Options) -> Result<Self> {
        let snapshot = Self::under(Settings::new(tree, tree, options)?, tree)?;
        snapshot.settings.check_declared_names(&snapshot.inventory)?;
        Ok(snapshot)
    }

    /// With what is wrong in its configuration.
    pub fn of_peer(tree: &Tree) -> Result<(Self, Option<String>)> {
        let (settings, flaw) = Settings::of_peer(tree)?;
        Ok((Self::under(settings, tree)?, flaw))
    }

    fn under(settings: Settings, tree: &Tree) -> Result<Self> {
        let [files] = load([tree], &Skim::of(settings.configs()))?;
        let reads_code = settings.configs().any(|config| index::reads_code(tree, &config.reading()));
        let [code] = if reads_code { index::load_code([tree])? } else { Default::default() };
        Ok(Self { inventory: read([&files, &code], &settings.head, &[]), settings, files, code })
    }

    /// `None` if that configuration reads as its own does.
    pub fn read_under(&self, config: &Config) -> Option<Inventory> {
        (config.reading() != self.settings.head.reading()).then(|| read([&self.files, &self.code], config, &[]))
    }

    /// With what other repositories consume among its events. `None` if that adds none.
    pub fn read_for<'n>(&self, consumed: impl Iterator<Item = &'n String>) -> Option<Inventory> {
        let sure = self.inventory.contracts.iter().filter(|contract| contract.standing == Standing::Event);
        let (consumed, sure): (Vec<String>, FxHashSet<String>) =
            (consumed.cloned().collect(), sure.map(|own| fold(&own.name)).collect());
        let open: FxHashSet<String> =
            consumed.iter().map(|name| fold(name)).filter(|name| !sure.contains(name)).collect();
        let mut all = self.inventory.with_non_events();
        let adds_some = !open.is_empty() && all.any(|contract| open.contains(&fold(&contract.name)));
        adds_some.then(|| read([&self.files, &self.code], &self.settings.head, &consumed))
    }

    pub fn names_in_code(&self, config: &Config) -> Result<NamesInCode> {
        NamesInCode::read(self.files.tree(), &self.code, config)
    }

    pub fn file_statuses(&self) -> Vec<FileStatus> {
        let formats = Formats::new(self.settings.head.reading());
        let is_worth_listing = |path: &str| formats.in_path(path) || formats.options.selection.is_named(path);
        Coverage::of(&self.files, &self.inventory, &formats.options).statuses(is_worth_listing)
    }

    pub fn declared_consumers(&self, peer: Option<&str>) -> Vec<DeclaredConsumer> {
        DeclaredConsumer::all(peer, &self.settings.head, self.settings.file.as_ref(), &self.inventory.receipts)
    }

    /// A repository that only consumes needs no contracts.
    pub fn require_contracts_or_consumers(&self) -> Result<()> {
        let receives = self.inventory.receipts.iter().any(|receipt| receipt.declaration.is_code());
        if self.settings.head.consumes.is_empty() && !receives { self.require_contracts() } else { Ok(()) }
    }

    pub fn require_contracts(&self) -> Result<()> {
        if self.inventory.has_events() { Ok(()) } else { Err(no_contracts(&self.files.tree().label, &self.inventory)) }
    }
}

fn read([files, code]: [&Files; 2], config: &Config, consumed: &[String]) -> Inventory {
    let consumed = Vec::from_iter(config.consumes.iter().map(Consumes::name).chain(consumed.iter().cloned()));
    Formats::new(config.reading()).heeding(&consumed).read(files, &Library::default(), |formats, inventory| {
        index::add_code(&mut [CodeSide { files: code, formats, inventory }], &Sources::default());
    })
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
