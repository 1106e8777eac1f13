//! The pipeline of `diff`: read both sides, pair their events, show them to the rules, and judge.

use super::problems::Problems;
use super::unchecked::{self, ReadSide};
use super::{Check, Effort, code, consumption, no_contracts, reader};
use crate::config::{Config, ReadOptions, Selection};
use crate::consumers::DeclaredConsumer;
use crate::contract::Contract;
use crate::error::{Error, Result};
use crate::events::{Inputs, Inventory, Lineage, Method, Pairing, Reached};
use crate::judge::{self, Finding, FurtherRun, Judge, Verdicts, WaiverHistory};
use crate::model::{Change, Location};
use crate::report::Report;
use crate::rules::evidence::{Sources, WholeChange};
use crate::rules::{self, Context, EventDiff, Offence};
use crate::source::Files;

/// Both sides, as one pair of configurations reads them.
struct Sides {
    options: [ReadOptions; 2],
    base: Inventory,
    head: Inventory,
    reached: Reached,
    problems: Problems,
}

impl Check {
    /// `files` stand for head, and may be others than were loaded.
    pub fn report_on(&self, files: &Files) -> Result<Report> {
        let (settings, context) = (&self.settings, self.context());
        let waivers = WaiverHistory::Since { merged: &settings.merged_waivers, file: settings.file.as_ref() };
        let own = Judge { context, waivers };
        if self.skipped {
            return Ok(self.report_of(own.verdicts(Vec::new(), self.peers.offences())));
        }
        let sides = self.read_sides(files, [&settings.base, &settings.head].map(Config::reading));
        self.require_contracts(&sides)?;
        let lineages = self.lineages(context, &sides)?;
        let checked = lineages.iter().filter(|event| self.wants_event(event)).count();
        let (events, offences) = self.on_events(context, &sides, lineages)?;
        let others = self.on_the_rest(files, &sides, &events)?;
        let mut verdicts = own.verdicts(events, [self.peers.offences(), offences, others.clone()].concat());

        if let Some((floor, context)) = settings.floor.as_ref().zip(self.options.floor_context(settings)) {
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
        let report =
            Report { checked: Some(checked), stops: sides.problems.caused.clone(), ..self.report_of(verdicts) };
        // Freeing two large inventories takes longer than comparing them.
        rayon::spawn(|| drop(sides));
        Ok(report)
    }

    /// The contracts of files that stand for head.
    pub fn read(&self, files: &Files) -> Inventory {
        self.inventory(files, &self.settings.head.reading(), None)
    }

    fn read_sides(&self, files: &Files, options: [ReadOptions; 2]) -> Sides {
        let ([old, new], two_files) = (&options, self.options.two_files.as_ref());
        let (mut base, mut head) = rayon::join(
            || self.inventory(&self.base, old, two_files.map(|paths| &paths.old)),
            || self.inventory(files, new, two_files.map(|paths| &paths.new)),
        );
        reader::set_documentation_aside(&mut [&mut base, &mut head]);
        // Excluding an informal contract is not a removal.
        let selection = new.selection().following(files.links());
        let is_excluded = |contract: &Contract| !new.reads_informal || !selection.holds_events(contract.path());
        base.contracts.retain(|contract| contract.informal.is_none() || !is_excluded(contract));
        let reached = Reached::from_changed(&self.base.changed_paths(files), &base, &head);
        let mut problems = Problems::between(&base, &head, &reached);
        problems.add_mangled(&base, &head, files, &self.library);
        Sides { options, base, head, reached, problems }
    }

    fn inventory(&self, files: &Files, options: &ReadOptions, only: Option<&String>) -> Inventory {
        let selection = only.map_or_else(|| options.selection(), |path| Selection::File(path.clone()));
        reader::read(files, &self.library, options, &selection)
    }

    /// A repository that only consumes needs none.
    fn require_contracts(&self, Sides { base, head, .. }: &Sides) -> Result<()> {
        let consumes = !(self.settings.claims.entries.is_empty() && self.settings.merged_claims.is_empty());
        if consumes || !base.contracts.is_empty() || !head.contracts.is_empty() {
            Ok(())
        } else if head.problems.is_empty() {
            Err(no_contracts(&format!("{} or {}", self.labels.base, self.labels.head), head))
        } else {
            Err(Error::unreadable(head.problems.iter().map(|(_, problem)| problem)))
        }
    }

    fn lineages(&self, context: Context<'_>, sides: &Sides) -> Result<Vec<Lineage>> {
        let inputs = if self.options.two_files.is_some() { Inputs::TwoFiles } else { Inputs::Trees };
        // Another configuration may read the same text in another way.
        let is_exhaustive = self.options.effort == Effort::Exhaustive || sides.options[0] != sides.options[1];
        let reached = if is_exhaustive { &Reached::Everything } else { &sides.reached };
        let method = &|contract: &Contract| {
            let policy = context.policy(Some(contract));
            Method { semantics: policy.semantics, transitive: policy.transitive }
        };
        let pairing = Pairing { base: &sides.base, head: &sides.head, inputs, reached, method };
        let mut lineages = pairing.lineages().map_err(Error::new)?;
        lineages.retain(|event| !sides.problems.hide(event));
        Ok(lineages)
    }

    fn on_events(
        &self,
        context: Context<'_>,
        Sides { base, head, .. }: &Sides,
        lineages: Vec<Lineage>,
    ) -> Result<(Vec<EventDiff>, Vec<Offence>)> {
        let own = DeclaredConsumer::all(None, context.config, self.settings.file.as_ref(), &[]);
        let (events, mut offences) = rules::on_events(context, [base, head], lineages, &self.peers.readers(&own, base));
        let in_code = |files: &Files, inventory| -> Result<_> {
            Ok(rules::on_code(&Sources { context, inventory, code: &code::read(files.tree(), context.config)? }))
        };
        let at_head = in_code(&self.head, head)?;
        let at_base = if at_head.is_empty() { Vec::new() } else { in_code(&self.base, base)? };
        offences.extend(rules::only_new(at_head, || at_base));
        Ok((events, offences))
    }

    /// The same under another policy, with base's events as `at_base` finds them.
    fn once_more(
        &self,
        context: Context<'_>,
        at_base: &Config,
        files: &Files,
        known: &Sides,
    ) -> Result<(Vec<EventDiff>, Vec<Offence>)> {
        let options = [at_base, context.config].map(Config::reading);
        let sides = if options == known.options { known } else { &self.read_sides(files, options) };
        self.on_events(context, sides, self.lineages(context, sides)?)
    }

    /// What no policy has a say in, but for its severity: `[[consumes]]`, the files, and the configuration itself.
    fn on_the_rest(&self, files: &Files, sides: &Sides, diffs: &[EventDiff]) -> Result<Vec<Offence>> {
        let (Sides { base, head, problems, .. }, settings) = (sides, &self.settings);
        let mut offences =
            consumption::offences(self.context(), &settings.claims, &settings.merged_claims, head, &self.peers)?;
        let read = [(&self.base, base), (files, head)].map(|(files, inventory)| ReadSide { files, inventory });
        let changed = self.base.changed_paths(files);
        offences.extend(rules::on_whole_change(&WholeChange {
            head,
            diffs,
            submodules: files.submodules(),
            unread: &problems.unread(),
            unchecked: &unchecked::touched(&changed, read, &settings.head, &problems.loose, diffs, &self.library),
            config_edit: settings.edit.as_ref(),
        }));
        Ok(offences)
    }

    fn report_of(&self, Verdicts { mut events, mut findings, .. }: Verdicts) -> Report {
        events.retain(|diff| self.wants_diff(diff));
        findings.retain(|finding| self.wants_finding(finding));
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
