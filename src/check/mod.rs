//! Runs the pipeline: from two trees to a report.

#[cfg(fuzzing)]
pub mod fuzzing;
mod history;
mod problems;
mod settings;
mod shortcut;
mod snapshot;

use jiff::civil::Date;
use rustc_hash::FxHashSet;

pub use settings::{Settings, Supplied};
pub use snapshot::Snapshot;

use crate::config::{Config, FILE_NAME, Flags, Patterns, Selection};
use crate::contract::Contract;
use crate::error::{Error, Result};
use crate::events::{Inventory, Method, lineages};
use crate::model::{Location, Rule, Severity};
use crate::read::{Reader, Recogniser, Vocabulary};
use crate::rules::{EventDiff, Finding, Report, Rules, Verdicts};
use crate::source::{Files, Tree, load};

#[derive(Clone)]
pub struct Options {
    pub flags: Flags,
    pub today: Date,
    pub supplied: Option<Supplied>,
    /// Limits what is reported.
    pub paths: Patterns,
    /// The one file of each side, if two files are compared.
    pub two_files: Option<[String; 2]>,
    /// Leaves out the rules about dates, which may have been met between two releases.
    pub releasing: bool,
    /// Warnings on files that the change does not touch matter, so nothing may be skipped.
    pub thorough: bool,
}

impl Options {
    /// The defaults, on this day.
    pub fn on(today: Date) -> Self {
        Self {
            flags: Flags::default(),
            today,
            supplied: None,
            paths: Patterns::default(),
            two_files: None,
            releasing: false,
            thorough: false,
        }
    }
}

/// Both sides, loaded.
pub struct Check {
    pub base: Files,
    pub head: Files,
    pub settings: Settings,
    options: Options,
    labels: (String, String),
    reader: Reader,
    /// The change touches nothing that could matter, so nothing was loaded.
    skipped: bool,
}

fn no_contracts(place: &str) -> Error {
    Error::new(format!("no event contracts were found in {place}")).help(
        "evcompat reads protobuf, Avro, JSON Schema, AsyncAPI, EventCatalog, YAML and JSON catalogs, and Markdown contracts; \
         vendor/, third_party/, node_modules/ and testdata/ count only if `include` names them",
    )
}

impl Check {
    pub fn load(base: &Tree, head: &Tree, options: Options) -> Result<Self> {
        let settings = Settings::new(base, head, options.supplied.as_ref())?;
        let configs = [&settings.head, &settings.base].into_iter().chain(&settings.replaced);
        let mut headers: Vec<_> = configs.map(|config| &config.markdown).collect();
        headers.dedup();
        let vocabularies: Vec<Vocabulary> = headers.into_iter().map(Vocabulary::new).collect();
        let vocabularies: Vec<&Vocabulary> = vocabularies.iter().collect();
        if let Some(path) = options.paths.unmatched(base.paths().chain(head.paths())) {
            return Err(Error::new(format!("the path `{path}` matches no file on either side")));
        }
        let standing = [Rule::UnreadableContract, Rule::DuplicateEvent, Rule::WaiverUnused];
        let may_skip = !options.thorough
            && !standing.iter().any(|rule| settings.head.raises(*rule))
            && head.paths().len() > shortcut::LARGE;
        let skipped =
            may_skip && options.two_files.is_none() && shortcut::touches_nothing(base, head, &settings, &vocabularies)?;
        let [old, new] =
            if skipped { Default::default() } else { load([base, head], &Recogniser { vocabularies: &vocabularies })? };
        let mut reader = Reader::default();
        reader.prepare([&old, &new]);
        Ok(Self {
            base: old,
            head: new,
            settings,
            options,
            labels: (base.label.clone(), head.label.clone()),
            reader,
            skipped,
        })
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules { config: &self.settings.head, flags: self.options.flags, today: self.options.today }
    }

    pub fn report(&self) -> Result<Report> {
        self.report_on(&self.head)
    }

    /// The report that other files at head would get.
    pub fn try_head(&mut self, head: &Files) -> Result<Report> {
        self.reader.prepare([head]);
        self.report_on(head)
    }

    fn inventory(&self, files: &Files, config: &Config, side: usize) -> Inventory {
        let selection = self
            .options
            .two_files
            .as_ref()
            .map_or_else(|| config.selection(), |paths| Selection::File(paths[side].clone()));
        self.reader.inventory(files, &selection, &Vocabulary::new(&config.markdown))
    }

    fn inventories(&self, files: &Files, [old, new]: [&Config; 2]) -> (Inventory, Inventory) {
        rayon::join(|| self.inventory(&self.base, old, 0), || self.inventory(files, new, 1))
    }

    fn report_on(&self, files: &Files) -> Result<Report> {
        let mut report = Report { sides: Some(self.labels.clone()), ..Report::default() };
        if self.skipped {
            return Ok(report);
        }
        let (settings, rules) = (&self.settings, self.rules());
        let (base, head) = self.inventories(files, [&settings.base, &settings.head]);
        let mut notices = problems::unreadable(&self.reader, [&self.base, files], [&base, &head])?;
        if base.contracts.is_empty() && head.contracts.is_empty() {
            problems::stop(head.problems.iter().map(|(_, problem)| problem))?;
            return Err(no_contracts(&format!("{} or {}", self.labels.0, self.labels.1)));
        }
        let (Verdicts { events, mut findings }, checked) = self.judge(rules, &base, &head)?;
        notices.extend(problems::unresolved(&head, files, &events).into_iter().chain(settings.changed.clone()));
        findings.extend(notices.into_iter().filter_map(|finding| rules.settle(finding, None)));
        report.findings = rules.waive(findings, Some(&settings.merged_waivers), settings.file.as_ref());
        if let Some(config) = &settings.replaced {
            let (base, head) = self.inventories(files, [config, config]);
            let rules = Rules { config, ..rules };
            add_hidden(&mut report.findings, rules.waive(self.judge(rules, &base, &head)?.0.findings, None, None));
        }
        (report.events, report.checked) = (events, Some(checked));
        self.narrow(&mut report);
        report.sort();
        // Freeing two large inventories takes longer than comparing them.
        rayon::spawn(|| drop((base, head)));
        Ok(report)
    }

    /// Also counts the events.
    fn judge(&self, rules: Rules<'_>, base: &Inventory, head: &Inventory) -> Result<(Verdicts, usize)> {
        let method = |contract: &Contract| {
            let policy = rules.policy(Some(contract));
            Method { semantics: policy.semantics, transitive: policy.transitive }
        };
        let mut events = lineages(base, head, self.options.two_files.is_some(), method).map_err(Error::new)?;
        let unread: FxHashSet<&str> = base.problems.iter().map(|(file, _)| file.path.as_str()).collect();
        events.retain(|event| !event.old.is_empty() || event.new.iter().any(|new| !unread.contains(new.path())));
        let checked = events
            .iter()
            .filter(|event| event.old.iter().chain(&event.new).any(|contract| self.is_wanted(&contract.at)))
            .count();
        let mut verdicts = rules.diff(base, head, events);
        verdicts.findings.retain(|finding| !(self.options.releasing && finding.rule.is_about_timing()));
        Ok((verdicts, checked))
    }

    fn is_wanted(&self, at: &Location) -> bool {
        self.options.paths.is_empty() || self.options.paths.matches(&at.file.path)
    }

    fn narrow(&self, report: &mut Report) {
        let changed_there = |changes: &[crate::model::Change]| changes.iter().any(|change| self.is_wanted(&change.at));
        report.events.retain(|EventDiff { old, contract, changes, .. }| {
            old.iter().chain([contract]).any(|contract| self.is_wanted(&contract.at)) || changed_there(changes)
        });
        report.findings.retain(|Finding { at, contract, changes, .. }| {
            at.iter().chain(contract.as_ref().map(|contract| &contract.at)).any(|at| self.is_wanted(at))
                || at.is_none()
                || changed_there(changes)
        });
    }
}

/// Adds, as waived, the errors of base's configuration that head's no longer gives.
fn add_hidden(findings: &mut Vec<Finding>, before: Vec<Finding>) {
    let shown: FxHashSet<_> =
        findings.iter().filter(|finding| finding.severity != Severity::Warning).map(Finding::identity).collect();
    let hidden: Vec<_> = before
        .into_iter()
        .filter(|finding| finding.severity == Severity::Error && !shown.contains(&finding.identity()))
        .collect();
    let replaced: FxHashSet<_> = hidden.iter().map(Finding::identity).collect();
    findings.retain(|finding| !replaced.contains(&finding.identity()));
    let reason = Some(format!("it passes only because this change alters {FILE_NAME}"));
    findings.extend(hidden.into_iter().map(|old| Finding {
        severity: Severity::Waived,
        reason: reason.clone(),
        waiver: None,
        repair: None,
        ..old
    }));
}
