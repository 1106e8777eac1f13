//! One side on its own: for `lint`, `list`, `registry` and `init`.

use super::{Options, Settings, no_contracts, problems};
use crate::error::{Error, Result};
use crate::events::{Inventory, Method, lineages};
use crate::read::{Reader, Recogniser, Vocabulary};
use crate::rules::{Report, WaiverHistory};
use crate::schema::Semantics;
use crate::source::{Files, Tree, load};

pub struct Snapshot {
    pub inventory: Inventory,
    pub settings: Settings,
    pub(super) files: Files,
}

impl Snapshot {
    pub fn read(tree: &Tree, options: &Options) -> Result<Self> {
        let settings = Settings::new(tree, tree, options.supplied.as_ref())?;
        let vocabulary = Vocabulary::new(&settings.head.markdown);
        let [files] = load([tree], &Recogniser { vocabularies: &[&vocabulary] })?;
        let mut reader = Reader::default();
        reader.prepare([&files]);
        Ok(Self { inventory: reader.inventory(&files, &settings.head.selection(), &vocabulary), settings, files })
    }

    /// An error unless there are contracts, and all were read.
    pub fn complete(&self, tree: &Tree) -> Result<()> {
        problems::stop(self.inventory.problems.iter().map(|(_, problem)| problem))?;
        if self.inventory.contracts.is_empty() { Err(no_contracts(&tree.label)) } else { Ok(()) }
    }

    pub fn lint(&self, options: &Options) -> Result<Report> {
        let rules = options.rules(&self.settings);
        let method = |_: &_| Method { semantics: Semantics::Contract, transitive: false };
        let events = lineages(&Inventory::default(), &self.inventory, false, method).map_err(Error::new)?;
        // There is no change, so only waivers with a date count.
        let findings = rules.waive(rules.lint(&self.inventory, &events), WaiverHistory::AllMerged);
        let mut report = Report { checked: Some(events.len()), findings, ..Report::default() };
        report.sort();
        Ok(report)
    }
}
