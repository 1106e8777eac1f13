//! The pipeline of `diff`: read both sides, pair their events, show them to the rules, and judge.

use super::consumption;
use super::loading::{Check, ReadSides};
use super::paths::PathFilter;
use crate::config::Config;
use crate::consumers::DeclaredConsumer;
use crate::contract::{Authority, Contract};
use crate::error::{Error, Result};
use crate::events::{EventDiff, Lineage, Pairing};
use crate::index::NamesInCode;
use crate::judge::{self, FurtherRun, Judge, Verdicts, WaiverHistory};
use crate::prose::lost_names;
use crate::report::{Labels, Report};
use crate::rules::evidence::{Sources, WholeChange};
use crate::rules::{self, Context, Offence};
use crate::snapshot::no_contracts;
use crate::source::Files;

impl Check {
    pub fn report(&self) -> Result<Report> {
        self.report_on(&self.head)
    }

    /// `files` stand for head, and may be others than were loaded.
    pub fn report_on(&self, files: &Files) -> Result<Report> {
        let (settings, context) = (&self.settings, self.context());
        let waivers = WaiverHistory::Since { merged: &settings.merged_waivers, file: settings.file.as_ref() };
        let own = Judge { context, waivers };
        if self.skipped {
            return Ok(self.report_of(own.verdicts(Vec::new(), self.peers.offences())));
        }
        let sides = self.read_sides(files, [&settings.base, &settings.head].map(Config::reading));
        if !self.source_code.is_passed_over() {
            settings.check_declared_names(&sides.head)?;
        }
        if !self.options.allows_no_contracts && self.has_nothing(&sides) {
            let Labels { base, head } = &self.labels;
            let has_base = self.base.tree().paths().next().is_some();
            return Err(no_contracts(&if has_base { format!("{base} or {head}") } else { head.clone() }, &sides.head));
        }
        let lineages = self.lineages(context, &sides)?;
        let paths = PathFilter(&self.options.paths);
        // Source code is mostly not read, so its events count only where the change reaches them.
        let counts = |contract: &Contract| {
            let mut paths = contract.usage.sends.iter().map(|send| send.at.file.path.as_str()).chain([contract.path()]);
            contract.authority != Authority::Code
                || self.source_code.is_touched && paths.any(|path| sides.affected.has(path))
        };
        let is_counted = |event: &&Lineage| {
            event.steps.iter().any(|step| !step.changes.is_empty())
                || event.old.iter().chain(&event.new).any(|contract| counts(contract))
        };
        let checked = lineages.iter().filter(is_counted).filter(|event| paths.has_event(event)).count()
            + sides.spared.event_names(|path| paths.has_path(path)).len();
        let (events, offences) = self.on_events(context, &sides, lineages)?;
        let others = self.on_the_rest(files, &sides, &events)?;
        let mut verdicts = own.verdicts(events, [self.peers.offences(), offences, others.clone()].concat());

        if let Some((floor, context)) = settings.floor.as_ref().zip(settings.floor_context(&self.options)) {
            let (events, offences) = self.once_more(context, &floor.base, files, &sides)?;
            verdicts.merge(Judge { context, waivers }.verdicts(events, [offences, others].concat()), FurtherRun::Floor);
        }
        own.report_unused_waivers(&mut verdicts);
        if let Some(config) = &settings.replaced {
            let former = Judge { context: Context { config, ..context }, waivers: WaiverHistory::AllMerged };
            let (events, offences) = self.once_more(former.context, config, files, &sides)?;
            verdicts.merge(former.verdicts(events, offences), FurtherRun::FormerPolicy);
        }
        if verdicts.events.iter().any(EventDiff::could_hurt_readers) {
            self.peers.require_all()?;
        }
        let stops = sides.coverage.stops().cloned().collect();
        // Freeing two large inventories takes longer than comparing them.
        rayon::spawn(|| drop(sides));
        Ok(Report { checked: Some(checked), stops, ..self.report_of(verdicts) })
    }

    /// A repository that only consumes needs no contracts. Source code is mostly not read, and may hold some if it uses a
    /// broker.
    fn has_nothing(&self, ReadSides { base, head, .. }: &ReadSides) -> bool {
        self.settings.claims.entries.is_empty()
            && self.settings.merged_claims.is_empty()
            && !base.has_events()
            && !head.has_events()
            && !(self.options.allows_no_contracts
                && self.settings.head.reading().reads_code
                && self.source_code.may_have_events(self.head.tree()))
    }

    /// Of a policy, only `semantics` and `transitive` have a say in this.
    pub(super) fn lineages(&self, context: Context<'_>, sides: &ReadSides) -> Result<Vec<Lineage>> {
        let ReadSides { base, head, .. } = sides;
        let affected = (!sides.is_exhaustive).then_some(&sides.affected);
        let policy = &|contract: &Contract| context.policy(Some(contract));
        let pairing = Pairing { base, head, are_single_files: self.options.two_files.is_some(), affected, policy };
        let mut lineages = pairing.lineages().map_err(Error::new)?;
        lineages.retain(|event| !sides.coverage.hides(event));
        self.with_earlier_breaks(context, sides, lineages)
    }

    pub(super) fn on_events(
        &self,
        context: Context<'_>,
        ReadSides { base, head, .. }: &ReadSides,
        lineages: Vec<Lineage>,
    ) -> Result<(Vec<EventDiff>, Vec<Offence>)> {
        // What is deployed and queued is base's code, whatever the change does to it.
        let own = DeclaredConsumer::all(None, context.config, self.settings.file.as_ref(), &base.receipts);
        let (events, mut offences) = rules::on_events(context, [base, head], lineages, &self.peers.readers(&own, base));
        let in_code = |files: &Files, code, inventory| -> Result<_> {
            let code = &NamesInCode::read(files.tree(), code, context.config)?;
            Ok(rules::on_code(&Sources { context, inventory, code }))
        };
        let [old_code, new_code] = self.source_code.files();
        let at_head = in_code(&self.head, new_code, head)?;
        let at_base = if at_head.is_empty() { Vec::new() } else { in_code(&self.base, old_code, base)? };
        offences.extend(rules::only_new(at_head, || at_base));
        Ok((events, offences))
    }

    /// The same under another policy, with base's events as `at_base` finds them.
    fn once_more(
        &self,
        context: Context<'_>,
        at_base: &Config,
        files: &Files,
        known: &ReadSides,
    ) -> Result<(Vec<EventDiff>, Vec<Offence>)> {
        let options = [at_base, context.config].map(Config::reading);
        let sides = if options == known.options { known } else { &self.read_sides(files, options) };
        self.on_events(context, sides, self.lineages(context, sides)?)
    }

    /// What no policy has a say in, but for its severity: `[[consumes]]`, the files, and the configuration itself.
    pub(super) fn on_the_rest(&self, files: &Files, sides: &ReadSides, diffs: &[EventDiff]) -> Result<Vec<Offence>> {
        let (ReadSides { base, head, coverage, options, .. }, settings) = (sides, &self.settings);
        let mut offences =
            consumption::offences(self.context(), &settings.claims, &settings.merged_claims, head, &self.peers)?;
        let selection = &options[1].selection;
        let lost_names =
            &lost_names::in_changed_files([&self.base, files], [base, head], selection, diffs, &self.library);
        offences.extend(rules::on_whole_change(&WholeChange {
            head,
            diffs,
            submodules: files.submodules(),
            coverage,
            lost_names,
            has_nothing: self.has_nothing(sides),
            config_edit: settings.edit.as_ref(),
        }));
        Ok(offences)
    }

    fn report_of(&self, Verdicts { mut events, mut findings, .. }: Verdicts) -> Report {
        let paths = PathFilter(&self.options.paths);
        events.retain(|diff| paths.has_diff(diff));
        findings.retain(|finding| paths.has_finding(finding));
        judge::sort(&mut findings);
        Report {
            sides: Some(self.labels.clone()),
            notes: [self.settings.notes.clone(), self.peers.notes()].concat(),
            peers: self.peers.commits(),
            consumed: self.settings.claims.entries.len(),
            events,
            findings,
            ..Report::default()
        }
    }
}
