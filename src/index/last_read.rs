//! What reading one commit tells of the next: its contracts are that one's base, and its references show which edits
//! can matter.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::facts::Facts;
use super::readers::Formats;
use super::untouched::surely_matters;
use crate::error::Result;
use crate::events::Inventory;
use crate::model::{PerFile, SourceFile};
use crate::resolve::{Imports, Outreach, Resolver};
use crate::schema::TypeGraph;
use crate::source::{Everything, Files, Interest, Tree, load};
use crate::syntax::file_type;

pub struct LastRead {
    /// As the formats gave it, unless files were spared. It lacks its types while the check still uses them.
    pub whole: Option<Inventory>,
    /// The files that hold a contract or a gap, or that a reference leads to.
    involved: FxHashSet<String>,
    /// Where symlinks lead. A file there is read under a second path, and may count only through that.
    linked: Vec<String>,
    has_references: bool,
    has_flaws: bool,
}

impl LastRead {
    /// `side` comes straight from the formats.
    pub fn of(side: &Inventory, files: &Files, is_whole: bool) -> Self {
        let holders = side.contracts.iter().map(|own| own.path()).chain(side.gaps.iter().map(|gap| gap.path()));
        let used = side.dependencies.iter().map(|dependency| dependency.used.as_str());
        Self {
            whole: is_whole.then(|| without_types(side)),
            involved: holders.chain(used).map(str::to_owned).collect(),
            linked: files.links().map(|(_, target)| target).collect(),
            has_references: side.outreach != Outreach::None,
            has_flaws: side.flaws().next().is_some(),
        }
    }

    pub fn with_types(self, types: TypeGraph) -> Self {
        Self { whole: self.whole.map(|side| Inventory { types, ..side }), ..self }
    }

    /// Whether head reads as base, the side that was read, does.
    pub fn holds_for(&self, [base, head]: [&Tree; 2], formats: &Formats, known: &PerFile<Facts>) -> Result<bool> {
        let (mut changed, selection) = (base.changed_paths(head), &formats.options.selection);
        // A new file may be what a reference was looking for, or come before what it found.
        let may_be_found =
            |path: &str| self.has_references && !base.has(path) && (self.has_flaws || file_type::is_data(path));
        let matters = |path: &&str| {
            self.involved.contains(*path)
                || self.linked.iter().any(|target| path.starts_with(target))
                || may_be_found(path)
                || Imports::is_buf_config(path)
                || surely_matters(path, [base, head], selection)
        };
        if changed.iter().any(matters) {
            return Ok(false);
        }
        changed.retain(|path| formats.in_path(path));
        let [old, new] = load([&base.only(changed.iter().copied()), &head.only(changed.iter().copied())], &Everything)?;
        let says_nothing = |file: &Arc<SourceFile>| {
            let facts = || known.get_or(file, || Facts::of(file, formats, selection));
            !(self.has_references && Resolver::may_declare_id(file))
                && matches!(facts(), Facts::SelfContained(declared) if declared.kinship_keys.is_empty())
        };
        Ok(old.iter().chain(new.iter()).all(says_nothing))
    }
}

fn without_types(side: &Inventory) -> Inventory {
    Inventory {
        contracts: side.contracts.clone(),
        non_events: side.non_events.clone(),
        gaps: side.gaps.clone(),
        spared: side.spared.clone(),
        documentation: side.documentation.clone(),
        general_schemas: side.general_schemas.clone(),
        receipts: side.receipts.clone(),
        reasons: side.reasons.clone(),
        dependencies: side.dependencies.clone(),
        outreach: side.outreach,
        types: TypeGraph::default(),
    }
}
