//! One side on its own: for `lint`, `list`, `registry` and `init`.

use super::reader::{self, Skim};
use super::{Options, Settings, code, no_contracts};
use crate::error::{Error, Result};
use crate::events::{Inputs, Inventory, Method, Pairing, Reached};
use crate::rules::{Captured, Coverage, Finding, Privacy, Report, WaiverHistory};
use crate::schema::Semantics;
use crate::source::{Files, Tree, load};
use crate::syntax::Library;
use crate::traffic::Traffic;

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
        let mut findings = rules.lint(head, &events);
        findings.extend(rules.on_code(head, &code::read(self.files.tree(), rules.config)?));
        Ok(self.report(events.len(), findings, options))
    }

    pub fn validate(&self, traffic: Traffic, coverage: Coverage, privacy: Privacy, options: &Options) -> Report {
        let captured =
            Captured { inventory: &self.inventory, traffic: &traffic, coverage, privacy, today: options.today };
        let findings = options.rules(&self.settings).on_traffic(&captured);
        let report = self.report(traffic.versions.len(), findings, options);
        Report { notes: traffic.notes.iter().cloned().collect(), traffic: Some(traffic), ..report }
    }

    fn report(&self, checked: usize, findings: Vec<Finding>, options: &Options) -> Report {
        // There is no change, so only waivers with a date count.
        let findings = options.rules(&self.settings).waive(findings, WaiverHistory::AllMerged);
        let stops = self.inventory.problems.iter().map(|(_, problem)| problem.clone()).collect();
        let mut report = Report { checked: Some(checked), findings, stops, ..Report::default() };
        report.sort();
        report
    }
}
