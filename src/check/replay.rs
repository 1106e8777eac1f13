//! The pipeline of `history`: each commit is checked against its first parent as `diff` would, under today's
//! configuration and on its own day.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::loading::{Check, ReadSides};
use super::shared_work::{CarriedOver, SharedWork};
use crate::config::{Config, UsualSetting};
use crate::error::{Error, Result};
use crate::events::{EventDiff, Lineage};
use crate::judge::{self, Finding, Judge, WaiverHistory};
use crate::model::Severity;
use crate::peers::Peers;
use crate::report::history::{Outcome, PastCommit, Reason, Replay};
use crate::rules::Context;
use crate::settings::{Options, Settings};
use crate::source::{Commit, CommitReader, Moment, Repository, Tree};

/// Stretches of commits are checked side by side. Each holds a whole commit in memory, and must read its first in full.
const MOST_STRETCHES: usize = 4;
const SHORTEST_STRETCH: usize = 25;

struct Replayer<'a> {
    repository: &'a Repository,
    today: &'a Settings,
    options: &'a Options,
    peers: Arc<Peers>,
    settings: Vec<&'static UsualSetting>,
}

/// `commits` are a mainline, oldest first. `on_checked` is called after each.
pub fn replay(
    repository: &Repository,
    commits: &[Commit],
    today: &Settings,
    options: &Options,
    on_checked: impl Fn() + Sync,
) -> Result<Replay> {
    let peers = Arc::new(Peers::load(today, &options.peers)?);
    peers.require_all()?;
    for moment in [Moment::Before, Moment::After] {
        CommitReader::of(repository).prefetch(commits, moment)?;
    }
    let replayer = Replayer { repository, today, options, peers, settings: UsualSetting::open_in(&today.head) };
    let length = commits.len().div_ceil(rayon::current_num_threads().min(MOST_STRETCHES)).max(SHORTEST_STRETCH);
    let checked: Vec<_> = commits
        .par_chunks(length)
        .map(|stretch| replayer.check_in_turn(stretch, &on_checked))
        .collect::<Result<_>>()?;
    let commits = checked.into_iter().flatten().rev().collect();
    Ok(Replay { commits, settings: replayer.settings, notes: today.notes.clone(), config: None })
}

impl Replayer<'_> {
    fn check_in_turn(&self, commits: &[Commit], on_checked: impl Fn()) -> Result<Vec<PastCommit>> {
        let (past, carried) = (CommitReader::of(self.repository), Arc::<CarriedOver>::default());
        let mut shared =
            SharedWork { peers: Arc::clone(&self.peers), carried: Some(Arc::clone(&carried)), ..Default::default() };
        let (mut checked, mut earlier) = (Vec::new(), None);
        for commit in commits {
            let [base, head] = past.sides(commit, earlier.take())?;
            let mut result = PastCommit::of(commit);
            if past.is_cut_off(commit)? {
                let command = self.repository.deepening()?;
                result.outcome = Outcome::NotChecked(format!("this shallow clone lacks its parent; run `{command}`"));
            } else if let Err(cause) = self.check([&base, &head], &shared, &carried, &mut result) {
                *carried.base() = None;
                result.outcome = Outcome::NotChecked(cause.to_string());
            }
            checked.push(result);
            commit.forget_replaced(&head);
            if let Some(library) = Arc::get_mut(&mut shared.library) {
                library.retain(|file| head.shares(file));
            }
            earlier = Some(head);
            on_checked();
        }
        Ok(checked)
    }

    fn check(
        &self,
        [base, head]: [&Tree; 2],
        shared: &SharedWork,
        carried: &CarriedOver,
        commit: &mut PastCommit,
    ) -> Result<()> {
        // A symlink can bring an unchanged file under `include`, and so alter its facts.
        if base.changed_paths(head).iter().any(|path| base.redirects(path) || head.redirects(path)) {
            carried.facts.clear();
        }
        let today = commit.date.parse().map_err(|_| Error::new("the commit has no valid date"))?;
        let options = Options { today, allows_no_contracts: true, ..self.options.clone() };
        let settings = self.today.for_past_change([base, head], &options)?;
        let check = Check::load_under(settings, [base, head], options, shared.clone())?;
        if check.skipped {
            return Ok(());
        }
        let sides = check.read_sides(&check.head, [&check.settings.head; 2].map(Config::reading));
        self.judge(&check, &sides, commit)?;
        *carried.base() = sides.last_read.map(|head| head.with_types(sides.head.types));
        Ok(())
    }

    fn judge(&self, check: &Check, sides: &ReadSides, commit: &mut PastCommit) -> Result<()> {
        if sides.coverage.stops().next().is_some() {
            return Err(Error::unreadable(sides.coverage.stops()));
        }

        let (config, compared) = (&check.settings.head, check.lineages(check.context(), sides)?);
        let (events, offences) = check.on_events(check.context(), sides, compared.clone())?;
        let others = check.on_the_rest(&check.head, sides, &events)?;
        let waivers = WaiverHistory::Since { merged: &check.settings.merged_waivers, file: None };
        let judged = |context: Context<'_>, offences| {
            Judge { context, waivers }.verdicts(Vec::new(), [offences, others.clone()].concat()).findings
        };
        let mut findings = judged(check.context(), offences);
        let fails = findings.iter().any(is_error);
        commit.changes_contracts = !events.is_empty();
        // No setting makes anything of an event that neither changes nor has a finding.
        let named: FxHashSet<&str> =
            events.iter().map(EventDiff::name).chain(findings.iter().filter_map(|own| own.event())).collect();
        let is_named =
            |event: &Lineage| event.old.iter().chain(&event.new).any(|own| named.contains(own.name.as_str()));
        let may_matter = |setting: &UsualSetting| fails || commit.changes_contracts && setting.may_be_stricter;
        for setting in self.settings.iter().filter(|setting| may_matter(setting)) {
            let other = &setting.added_to(config);
            let context = Context { config: other, ..check.context() };
            let compared = if other.semantics == config.semantics {
                compared.iter().filter(|event| is_named(event)).cloned().collect()
            } else {
                check.lineages(context, sides)?
            };
            let (_, offences) = check.on_events(context, sides, compared)?;
            if judged(context, offences).iter().any(is_error) != fails {
                commit.turned_by.push(setting);
            }
        }
        judge::sort(&mut findings);
        judge::merge_copies(&mut findings);
        commit.outcome = if fails {
            Outcome::Fails(findings.iter().filter(|finding| is_error(finding)).map(Reason::of).collect())
        } else if commit.changes_contracts && findings.iter().any(|finding| finding.severity == Severity::Warning) {
            Outcome::Warns
        } else {
            Outcome::Passes
        };
        Ok(())
    }
}

fn is_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
}
