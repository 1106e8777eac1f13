//! One side on its own: for `lint`, `list`, `registry` and `init`.

use super::reader::{self, Skim};
use super::{Options, Settings, code, consumption, no_contracts};
use crate::consumers::DeclaredConsumer;
use crate::error::{Error, Result};
use crate::events::{Inputs, Inventory, Method, Pairing, Reached};
use crate::rules::{Captured, Coverage, Finding, Privacy, Report, Rules, Verdicts, WaiverHistory};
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
        Self::under(Settings::new(tree, tree, options)?, tree)
    }

    /// With what is wrong in its configuration.
    pub(super) fn of_peer(tree: &Tree) -> Result<(Self, Option<String>)> {
        let (settings, flaw) = Settings::of_peer(tree)?;
        Ok((Self::under(settings, tree)?, flaw))
    }

    fn under(settings: Settings, tree: &Tree) -> Result<Self> {
        let config = &settings.head;
        let [files] = load([tree], &Skim::of([config]))?;
        let mut inventory = reader::read(&files, &Library::default(), config, &config.selection());
        reader::set_documentation_aside(&mut [&mut inventory]);
        Ok(Self { inventory, settings, files })
    }

    pub(super) fn declared_consumers(&self, peer: Option<&str>) -> Vec<DeclaredConsumer> {
        DeclaredConsumer::all(peer, &self.settings.head, self.settings.file.as_ref(), &self.inventory.receipts)
    }

    /// A repository that only consumes needs no contracts.
    pub fn require_contracts_or_consumers(&self) -> Result<()> {
        if self.settings.head.consumes.is_empty() { self.require_contracts() } else { Ok(()) }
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
        let lint = |rules: Rules<'_>| -> Result<Verdicts> {
            let mut findings = rules.lint(head, &events);
            findings.extend(rules.on_code(head, &code::read(self.files.tree(), rules.config)?));
            Ok(Verdicts { findings, events: Vec::new() })
        };
        let (mut verdicts, peers) = (lint(rules)?, self.settings.load_peers(options)?);
        if let Some(floor) = rules.of_floor() {
            verdicts.raise_to(lint(floor)?);
        }
        verdicts.findings.extend(consumption::findings(rules, &self.settings.claims, &[], head, &peers)?);
        verdicts.findings.extend(peers.warnings(rules));
        let report = self.report(events.len(), verdicts.findings, options);
        let (notes, consumed) = (self.settings.notes.clone(), self.settings.claims.entries.len());
        Ok(Report { peers: peers.commits(), notes, consumed, ..report })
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
