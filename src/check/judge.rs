//! Takes both sides' files, and gives the report on the change between them.

use rustc_hash::FxHashSet;

use super::problems::{self, ReadSide};
use super::steps::{self, Inputs};
use super::{Check, no_contracts};
use crate::config::{Config, FILE_NAME, Selection};
use crate::error::Result;
use crate::events::{Inventory, Lineage};
use crate::model::{Change, Location, Severity};
use crate::read::Vocabulary;
use crate::rules::{EventDiff, Finding, Report, Rules, Run, Verdicts, WaiverHistory};
use crate::source::Files;

impl Check {
    /// `files` stand for head.
    pub(super) fn report_on(&self, files: &Files) -> Result<Report> {
        let mut report = Report { sides: Some(self.labels.clone()), ..Report::default() };
        if self.skipped {
            return Ok(report);
        }
        let (settings, rules) = (&self.settings, self.rules());
        let (base, head) = self.inventories(files, &settings.base, &settings.head);
        let old = ReadSide { files: &self.base, inventory: &base };
        problems::stop_if_caused(&self.reader, old, ReadSide { files, inventory: &head })?;
        if base.contracts.is_empty() && head.contracts.is_empty() {
            problems::stop(head.problems.iter().map(|(_, problem)| problem))?;
            return Err(no_contracts(&format!("{} or {}", self.labels.base, self.labels.head)));
        }
        let lineages = self.lineages(rules, &base, &head)?;
        report.checked = Some(lineages.iter().filter(|event| self.wants_event(event)).count());
        let Verdicts { events, mut findings } = rules.diff(&base, &head, lineages);
        findings.extend(rules.on_run(&Run {
            head: &head,
            diffs: &events,
            submodules: files.submodules(),
            unread: &problems::unread(&base, &head),
            config_edit: settings.edit.as_ref(),
        }));
        let history = WaiverHistory::Since { merged: &settings.merged_waivers, file: settings.file.as_ref() };
        report.findings = rules.waive(findings, history);
        report.events = events;
        if let Some(config) = &settings.replaced {
            add_hidden(&mut report.findings, self.findings_under(config, files)?);
        }
        report.events.retain(|diff| self.wants_diff(diff));
        report.findings.retain(|finding| self.wants_finding(finding));
        report.sort();
        // Freeing two large inventories takes longer than comparing them.
        rayon::spawn(|| drop((base, head)));
        Ok(report)
    }

    /// What another configuration would have found.
    fn findings_under(&self, config: &Config, files: &Files) -> Result<Vec<Finding>> {
        let rules = Rules { config, ..self.rules() };
        let (base, head) = self.inventories(files, config, config);
        let verdicts = rules.diff(&base, &head, self.lineages(rules, &base, &head)?);
        Ok(rules.waive(verdicts.findings, WaiverHistory::AllMerged))
    }

    fn inventories(&self, files: &Files, old: &Config, new: &Config) -> (Inventory, Inventory) {
        let two_files = self.options.two_files.as_ref();
        rayon::join(
            || self.inventory(&self.base, old, two_files.map(|paths| &paths.old)),
            || self.inventory(files, new, two_files.map(|paths| &paths.new)),
        )
    }

    fn inventory(&self, files: &Files, config: &Config, only: Option<&String>) -> Inventory {
        let selection = only.map_or_else(|| config.selection(), |path| Selection::File(path.clone()));
        self.reader.inventory(files, &selection, &Vocabulary::new(&config.markdown))
    }

    /// An event in a file that could not be read at base only looks new, and is left out.
    fn lineages(&self, rules: Rules<'_>, base: &Inventory, head: &Inventory) -> Result<Vec<Lineage>> {
        let inputs = if self.options.two_files.is_some() { Inputs::TwoFiles } else { Inputs::Trees };
        let mut events = steps::compare(rules, base, head, inputs)?;
        let unread: FxHashSet<&str> = base.problems.iter().map(|(file, _)| file.path.as_str()).collect();
        events.retain(|event| !event.old.is_empty() || event.new.iter().any(|new| !unread.contains(new.path())));
        Ok(events)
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
        finding.at.as_ref().is_none_or(|at| self.wants(at))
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
