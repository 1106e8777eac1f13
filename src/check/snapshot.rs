//! One side on its own: for `lint`, `list`, `registry` and `init`.

use super::reader::{self, Skim};
use super::{Options, Settings, no_contracts};
use crate::error::{Error, Result};
use crate::events::{Inputs, Inventory, Method, Pairing, Reached};
use crate::rules::{Report, WaiverHistory};
use crate::schema::Semantics;
use crate::source::{Files, Tree, load};
use crate::syntax::Library;

pub struct Snapshot {
    pub inventory: Inventory,
    pub settings: Settings,
    pub(super) files: Files,
}

impl Snapshot {
    pub fn read(tree: &Tree, options: &Options) -> Result<Self> {
        let settings = Settings::new(tree, tree, options.supplied.as_ref())?;
        let config = &settings.head;
        let [files] = load([tree], &Skim::of([config]))?;
        let mut inventory = reader::read(&files, &Library::default(), config, &config.selection());
        reader::set_documentation_aside(&mut [&mut inventory]);
        Ok(Self { inventory, settings, files })
    }

    /// An error unless some contract could be read.
    pub fn require_contracts(&self) -> Result<()> {
        let inventory = &self.inventory;
        if !inventory.contracts.is_empty() {
            Ok(())
        } else if inventory.problems.is_empty() {
            Err(no_contracts(&self.files.tree().label, inventory))
        } else {
            Err(Error::unreadable(inventory.problems.iter().map(|(_, problem)| problem)))
        }
    }

    pub fn lint(&self, options: &Options) -> Result<Report> {
        let rules = options.rules(&self.settings);
        let method = &|_: &_| Method { semantics: Semantics::Contract, transitive: false };
        let (base, head) = (&Inventory::default(), &self.inventory);
        let pairing = Pairing { base, head, inputs: Inputs::Trees, reached: &Reached::Everything, method };
        let events = pairing.lineages().map_err(Error::new)?;
        // There is no change, so only waivers with a date count.
        let findings = rules.waive(rules.lint(&self.inventory, &events), WaiverHistory::AllMerged);
        let stops = head.problems.iter().map(|(_, problem)| problem.clone()).collect();
        let mut report = Report { checked: Some(events.len()), findings, stops, ..Report::default() };
        report.sort();
        Ok(report)
    }
}
