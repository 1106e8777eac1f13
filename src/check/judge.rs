//! Takes both sides' files, and gives the report on the change between them.

use rustc_hash::FxHashSet;

use super::problems::Problems;
use super::unchecked::{self, ReadSide};
use super::{Check, Effort, code, consumption, no_contracts, reader};
use crate::config::{Config, FILE_NAME, Informal, Selection};
use crate::consumers::DeclaredConsumer;
use crate::contract::Contract;
use crate::error::{Error, Result};
use crate::events::{Inputs, Inventory, Lineage, Method, Pairing, Reached};
use crate::model::{Change, Location, Severity};
use crate::rules::{EventDiff, Finding, Report, Rules, Run, Verdicts, WaiverHistory, only_new};
use crate::source::Files;

impl Check {
    /// `files` stand for head, and may be others than were loaded.
    pub fn report_on(&self, files: &Files) -> Result<Report> {
        let (settings, rules) = (&self.settings, self.rules());
        let mut report = Report {
            sides: Some(self.labels.clone()),
            notes: [settings.notes.clone(), self.peers.notes()].concat(),
            peers: self.peers.commits(),
            consumed: settings.claims.entries.len(),
            findings: self.peers.warnings(rules),
            ..Report::default()
        };
        if self.skipped {
            return Ok(report);
        }
        let (base, head) = self.inventories(files, &settings.base, &settings.head);
        let changed = self.base.changed_paths(files);
        let reached = Reached::from_changed(&changed, &base, &head);
        let mut problems = Problems::between(&base, &head, &reached);
        problems.add_mangled(&base, &head, files, &self.library);
        let only_consumes = !(settings.claims.entries.is_empty() && settings.merged_claims.is_empty());
        if !only_consumes && [&base, &head].iter().all(|side| side.contracts.is_empty()) {
            if !head.problems.is_empty() {
                return Err(Error::unreadable(head.problems.iter().map(|(_, problem)| problem)));
            }
            return Err(no_contracts(&format!("{} or {}", self.labels.base, self.labels.head), &head));
        }
        let mut lineages = self.lineages(rules, &base, &head, &reached)?;
        lineages.retain(|event| !problems.hide(event));
        let sides = [(&self.base, &base), (files, &head)].map(|(files, inventory)| ReadSide { files, inventory });
        report.checked = Some(lineages.iter().filter(|event| self.wants_event(event)).count());
        let mut verdicts = self.verdicts(rules, &base, &head, lineages)?;
        if let (Some(floor), Some(rules)) = (&settings.floor, rules.of_floor()) {
            verdicts.raise_to(self.verdicts_under(rules, &floor.base, files, &problems)?);
        }
        let Verdicts { events, mut findings } = verdicts;
        if events.iter().any(EventDiff::could_hurt_readers) {
            self.peers.require_all()?;
        }
        findings.extend(consumption::findings(rules, &settings.claims, &settings.merged_claims, &head, &self.peers)?);
        findings.extend(rules.on_run(&Run {
            head: &head,
            diffs: &events,
            submodules: files.submodules(),
            unread: &problems.unread(),
            unchecked: &unchecked::touched(&changed, sides, &settings.head, &problems.loose, &events, &self.library),
            config_edit: settings.edit.as_ref(),
        }));
        let history = WaiverHistory::Since { merged: &settings.merged_waivers, file: settings.file.as_ref() };
        report.findings.extend(rules.waive(findings, history));
        report.events = events;
        if let Some(config) = &settings.replaced {
            let rules = Rules { config, floor: None, ..rules };
            let before = self.verdicts_under(rules, config, files, &problems)?.findings;
            add_hidden(&mut report.findings, rules.waive(before, WaiverHistory::AllMerged));
        }
        report.events.retain(|diff| self.wants_diff(diff));
        report.findings.retain(|finding| self.wants_finding(finding));
        report.sort();
        report.stops = problems.caused;
        // Freeing two large inventories takes longer than comparing them.
        rayon::spawn(|| drop((base, head)));
        Ok(report)
    }

    /// The contracts of files that stand for head.
    pub fn read(&self, files: &Files) -> Inventory {
        self.inventory(files, &self.settings.head, None)
    }

    fn verdicts(
        &self,
        rules: Rules<'_>,
        base: &Inventory,
        head: &Inventory,
        lineages: Vec<Lineage>,
    ) -> Result<Verdicts> {
        let own = DeclaredConsumer::all(None, rules.config, self.settings.file.as_ref(), &[]);
        let mut verdicts = rules.diff(base, head, lineages, &self.peers.readers(&own, base));
        verdicts.findings.extend(self.new_in_code(rules, base, head)?);
        Ok(verdicts)
    }

    /// What other rules find, with base's events as `at_base` finds them.
    fn verdicts_under(
        &self,
        rules: Rules<'_>,
        at_base: &Config,
        files: &Files,
        problems: &Problems,
    ) -> Result<Verdicts> {
        let (base, head) = self.inventories(files, at_base, rules.config);
        let mut lineages = self.lineages(rules, &base, &head, &Reached::Everything)?;
        lineages.retain(|event| !problems.hide(event));
        self.verdicts(rules, &base, &head, lineages)
    }

    fn new_in_code(&self, rules: Rules<'_>, base: &Inventory, head: &Inventory) -> Result<Vec<Finding>> {
        let at_head = rules.on_code(head, &code::read(self.head.tree(), rules.config)?);
        if at_head.is_empty() {
            return Ok(at_head);
        }
        let old_code = code::read(self.base.tree(), rules.config)?;
        Ok(only_new(at_head, || rules.on_code(base, &old_code)))
    }

    fn inventories(&self, files: &Files, old: &Config, new: &Config) -> (Inventory, Inventory) {
        let two_files = self.options.two_files.as_ref();
        let (mut base, mut head) = rayon::join(
            || self.inventory(&self.base, old, two_files.map(|paths| &paths.old)),
            || self.inventory(files, new, two_files.map(|paths| &paths.new)),
        );
        reader::set_documentation_aside(&mut [&mut base, &mut head]);
        // Only a guess made these contracts, so taking the guess back removes no event.
        let selection = new.selection().following(files.links());
        let is_taken_back =
            |contract: &Contract| new.informal == Informal::Off || !selection.holds_events(contract.path());
        base.contracts.retain(|contract| contract.informal.is_none() || !is_taken_back(contract));
        (base, head)
    }

    fn inventory(&self, files: &Files, config: &Config, only: Option<&String>) -> Inventory {
        let selection = only.map_or_else(|| config.selection(), |path| Selection::File(path.clone()));
        reader::read(files, &self.library, config, &selection)
    }

    fn lineages(
        &self,
        rules: Rules<'_>,
        base: &Inventory,
        head: &Inventory,
        reached: &Reached,
    ) -> Result<Vec<Lineage>> {
        let inputs = if self.options.two_files.is_some() { Inputs::TwoFiles } else { Inputs::Trees };
        // Another configuration may read the same text in another way.
        let is_exhaustive = self.options.effort == Effort::Exhaustive || self.settings.edit.is_some();
        let reached = if is_exhaustive { &Reached::Everything } else { reached };
        let method = &|contract: &Contract| {
            let policy = rules.policy(Some(contract));
            Method { semantics: policy.semantics, transitive: policy.transitive }
        };
        Pairing { base, head, inputs, reached, method }.lineages().map_err(Error::new)
    }

    /// Whether the place is among the paths that the report is limited to.
    fn wants(&self, at: &Location) -> bool {
        self.options.paths.is_empty() || self.options.paths.matches(&at.file.path)
    }

    fn wants_event(&self, event: &Lineage) -> bool {
        event.old.iter().chain(&event.new).any(|contract| self.wants(&contract.at))
    }

    fn wants_change(&self, changes: &[Change]) -> bool {
        changes.iter().any(|change| self.wants(&change.at))
    }

    fn wants_diff(&self, diff: &EventDiff) -> bool {
        diff.old.iter().chain([&diff.contract]).any(|contract| self.wants(&contract.at))
            || self.wants_change(&diff.changes)
    }

    fn wants_finding(&self, finding: &Finding) -> bool {
        finding.stops_the_run
            || finding.at.as_ref().is_none_or(|at| self.wants(at))
            || finding.contract.as_ref().is_some_and(|contract| self.wants(&contract.at))
            || self.wants_change(&finding.changes)
    }
}

/// Adds, as waived, the errors of base's configuration that head's no longer gives.
fn add_hidden(findings: &mut Vec<Finding>, mut before: Vec<Finding>) {
    let shown: FxHashSet<_> =
        findings.iter().filter(|finding| finding.severity != Severity::Warning).map(Finding::key).collect();
    before.retain(|finding| finding.severity == Severity::Error && !shown.contains(&finding.key()));
    let hidden: FxHashSet<_> = before.iter().map(Finding::key).collect();
    findings.retain(|finding| !hidden.contains(&finding.key()));
    let reason = format!("it passes only because this change alters {FILE_NAME}");
    findings.extend(before.into_iter().map(|finding| finding.waived(reason.clone())));
}
