//! What rules are shown. The driver gathers it, and a rule's `Checker` picks one of these.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::config::{Consumes, Waiver};
use crate::consumers::{Readers, Successors, Supply};
use crate::contract::Contract;
use crate::coverage::CoverageChange;
use crate::error::Error;
use crate::events::{EventDiff, Inventory, Lineage, Major, Step};
use crate::index::NamesInCode;
use crate::model::{Gap, Level, Located, Location, SourceFile, Version};
use crate::schema::{FieldInfo, FieldSearch};
use crate::traffic::Traffic;

/// One version at head, with what it is compared with.
pub struct VersionChange<'a> {
    pub context: Context<'a>,
    pub event: &'a Lineage,
    /// They end in one contract. There is at least one, and there are several under `transitive`.
    pub steps: &'a [Step],
    /// The event's highest version on either side.
    pub newest: &'a Version,
    /// The majors that base publishes.
    pub old_majors: &'a [Major<'a>],
    pub readers: &'a Readers<'a>,
}

/// One major that base publishes, and what becomes of it.
pub struct MajorChange<'a> {
    pub context: Context<'a>,
    pub event: &'a Lineage,
    pub old: &'a Major<'a>,
    pub fate: Fate<'a>,
    /// The majors that head publishes.
    pub remaining: &'a [Major<'a>],
    pub successors_at_base: &'a Successors<'a>,
    pub successors_at_head: &'a Successors<'a>,
    pub readers: &'a Readers<'a>,
}

impl<'a> MajorChange<'a> {
    /// The contract at head that marks the major retired or no longer declares it, else the one that is gone.
    pub fn last_seen(&self) -> &'a Arc<Contract> {
        self.event.new.iter().find(|new| new.version == self.old.contract.version).unwrap_or(self.old.contract)
    }

    /// Where base's code sent the major, if head's can no longer.
    pub fn lost_send(&self) -> Option<&'a Location> {
        let own = self.event.new.iter().filter(|new| new.version.same_major(self.old.version));
        own.into_iter().find_map(|new| new.usage.lost_send.as_ref())
    }

    /// Those that head names as it marks the major retired, else those that base names.
    pub fn successors(&self) -> &'a [Located<String>] {
        let at_head = self.event.new.iter().filter(|new| new.version == *self.old.version);
        let mut named = at_head.map(|new| &new.lifecycle.replaced_by[..]);
        named.find(|names| !names.is_empty()).unwrap_or(self.old.successors())
    }
}

#[derive(Clone, Copy)]
pub enum Fate<'a> {
    /// Head publishes it too, as this.
    Stays(&'a Major<'a>),
    /// Head lacks it, and need not have it.
    Excused,
    /// It was the newest, and goes for this lower one.
    Lowered(&'a Major<'a>),
    /// It goes on or after its sunset.
    Expired,
    /// It goes too early, for this new major.
    Replaced(&'a Major<'a>),
    /// It goes too early, and nothing takes its place.
    Dropped,
}

/// One event that a change alters.
pub struct EventChange<'e, 'a> {
    pub event: &'e Lineage,
    pub base: &'e SideContracts<'a>,
    pub head: &'e SideContracts<'a>,
    pub depth: Depth,
}

/// How far a rule has to look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// At most words changed, so both sides have the same fields.
    Words,
    Fields,
}

/// All that one side holds.
pub struct SideContracts<'a> {
    pub context: Context<'a>,
    pub inventory: &'a Inventory,
    searches: RefCell<FxHashMap<&'static str, FieldSearch<'a>>>,
    /// Each by its file and its field's name, through whichever event it is reached.
    field_sunsets: OnceCell<FxHashSet<(String, String, Date)>>,
}

impl<'a> SideContracts<'a> {
    pub fn new(context: Context<'a>, inventory: &'a Inventory) -> Self {
        Self { context, inventory, searches: RefCell::default(), field_sunsets: OnceCell::new() }
    }

    /// Whether the sunset's file gives that date to a field of this name.
    pub fn announces(&self, field: &str, sunset: &Located<Date>) -> bool {
        let Inventory { contracts, types, .. } = self.inventory;
        let key = |field: &str, sunset: &Located<Date>| (sunset.at.file.path.clone(), field.to_owned(), sunset.value);
        let all = || {
            let fields = contracts.iter().flat_map(|contract| contract.retiring_fields(types));
            fields.filter_map(|info| Some(key(&info.name, &info.retirement?.sunset?))).collect()
        };
        self.field_sunsets.get_or_init(all).contains(&key(field, sunset))
    }

    /// Every field of the payload and the headers, at any depth.
    pub fn all_fields(&self, contract: &Contract) -> Vec<FieldInfo> {
        contract.schemas.with_fields().flat_map(|root| self.inventory.types.fields(root, |_| true)).collect()
    }

    /// Those with a `wanted` name. Shared types are searched once for each rule, so a rule must always want the same.
    pub fn fields_named(
        &self,
        rule: &'static str,
        contract: &Contract,
        wanted: impl Fn(&str) -> bool,
    ) -> Vec<FieldInfo> {
        let mut searches = self.searches.borrow_mut();
        let search = searches.entry(rule).or_insert_with(|| FieldSearch::new(&self.inventory.types));
        contract.schemas.with_fields().flat_map(|root| search.find(root, &wanted)).collect()
    }
}

/// One published version. The driver puts a rule's findings on its contract.
pub struct PublishedVersion<'e, 'a> {
    pub context: Context<'a>,
    pub side: &'e SideContracts<'a>,
    pub contract: &'e Contract,
    pub depth: Depth,
}

impl PublishedVersion<'_, '_> {
    /// The envelope is exempt from `[naming]` and `[require]`.
    pub fn is_envelope(&self) -> bool {
        self.context.config.is_envelope(self.contract)
    }
}

pub struct PublishedMajor<'a> {
    pub context: Context<'a>,
    pub major: &'a Major<'a>,
    /// The event's higher published majors.
    pub newer: &'a [Major<'a>],
}

/// One `[[consumes]]` entry, and what is published.
#[derive(Clone, Copy)]
pub struct Consumption<'a> {
    pub context: Context<'a>,
    pub entry: &'a Consumes,
    pub file: &'a Arc<SourceFile>,
    /// This repository, and the peers that may have the event.
    pub supply: &'a Supply<'a>,
    /// The events of all peers.
    pub other_names: &'a [&'a str],
    /// The peers that were passed over.
    pub unseen_peers: &'a [String],
}

pub enum UnreadPeer<'a> {
    Whole { name: &'a str, cause: &'a Error },
    Part { name: &'a str, problems: &'a [String] },
}

/// A change as a whole.
pub struct WholeChange<'a> {
    pub head: &'a Inventory,
    pub diffs: &'a [EventDiff],
    /// The paths of head's submodules.
    pub submodules: &'a [String],
    pub coverage: &'a CoverageChange,
    /// In pages, the names that the change takes out of parts that are not compared.
    pub lost_names: &'a [Gap],
    /// Neither side has a contract, or consumes one.
    pub has_nothing: bool,
    pub config_edit: Option<&'a ConfigEdit>,
}

/// What a change does to `evcompat.toml`.
pub struct ConfigEdit {
    pub edit: Edit,
    /// Head's, unless that is gone.
    pub file: Arc<SourceFile>,
}

#[derive(Clone, Copy)]
pub enum Edit {
    Added,
    Altered,
    Deleted,
}

pub struct UnusedWaiver<'a> {
    pub waiver: &'a Waiver,
    pub at: Location,
    /// What it might have been meant for.
    pub events: &'a [&'a str],
}

pub struct NewRelease<'a> {
    pub version: &'a semver::Version,
    pub last_tag: &'a str,
    /// The tag of another branch that has this number.
    pub taken_by: Option<&'a str>,
    /// What the changes since then mean to someone who upgrades.
    pub required: Level,
    /// The lowest version that says so.
    pub least: &'a semver::Version,
    /// The same, past the numbers that are taken.
    pub next: &'a semver::Version,
    pub diffs: &'a [EventDiff],
}

/// One side's contracts and its source code.
pub struct Sources<'a> {
    pub context: Context<'a>,
    pub inventory: &'a Inventory,
    pub code: &'a NamesInCode,
}

/// What captures have shown about the contracts.
pub struct Captured<'a> {
    pub inventory: &'a Inventory,
    pub traffic: &'a Traffic,
    pub today: Date,
}
