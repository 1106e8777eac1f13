//! The pipeline of `history`: each commit is checked against its first parent as `diff` would, under today's
//! configuration and on its own day.

use super::loading::{Check, ReadSides};
use super::shared_work::SharedWork;
use crate::config::{Config, UsualSetting};
use crate::error::{Error, Result};
use crate::judge::{self, Finding, Judge, Verdicts, WaiverHistory};
use crate::model::Severity;
use crate::peers::Peers;
use crate::report::history::{Outcome, PastCommit, Reason, Replay};
use crate::rules::Context;
use crate::settings::{Options, Settings};
use crate::source::{Commit, CommitReader, Moment, Repository, Tree};

struct Replayer<'a> {
    today: &'a Settings,
    options: &'a Options,
    settings: Vec<&'static UsualSetting>,
    shared: SharedWork,
}

/// `commits` are a mainline, oldest first. `on_checked` is called after each.
pub fn replay(
    repository: &Repository,
    commits: &[Commit],
    today: &Settings,
    options: &Options,
    on_checked: impl Fn(),
) -> Result<Replay> {
    let peers = Peers::load(today, &options.peers)?;
    peers.require_all()?;
    let past = CommitReader::of(repository);
    past.prefetch(commits, Moment::Before)?;
    past.prefetch(commits, Moment::After)?;
    let settings = UsualSetting::open_in(&today.head);
    let mut replayer = Replayer { today, options, settings, shared: SharedWork::for_many_checks(peers) };
    let (mut checked, mut earlier) = (Vec::new(), None);
    for commit in commits {
        let [base, head] = past.sides(commit, earlier.take())?;
        let mut result = PastCommit::of(commit);
        if past.is_cut_off(commit)? {
            let cause = format!("this shallow clone lacks its parent; fetch that with `{}`", repository.deepening()?);
            result.outcome = Outcome::NotChecked(cause);
        } else if let Err(cause) = replayer.check(&base, &head, &mut result) {
            result.outcome = Outcome::NotChecked(cause.to_string());
        }
        checked.push(result);
        commit.forget_replaced(&head);
        replayer.shared.keep_only(&head);
        earlier = Some(head);
        on_checked();
    }
    checked.reverse();
    Ok(Replay { commits: checked, settings: replayer.settings, notes: today.notes.clone() })
}

impl Replayer<'_> {
    fn check(&self, base: &Tree, head: &Tree, commit: &mut PastCommit) -> Result<()> {
        let today = commit.date.parse().map_err(|_| Error::new("the commit has no valid date"))?;
        let options = Options { today, allows_no_contracts: true, ..self.options.clone() };
        let settings = self.today.for_past_change([base, head], &options)?;
        self.shared.prepare_for(base, head);
        let check = Check::load_under(settings, [base, head], options, self.shared.clone())?;
        if check.skipped {
            return Ok(());
        }
        let config = &check.settings.head;
        let sides = check.read_sides(&check.head, [config, config].map(Config::reading));
        if sides.coverage.stops().next().is_some() {
            return Err(Error::unreadable(sides.coverage.stops()));
        }
        let Verdicts { events, mut findings, .. } = check.verdicts_under(config, &sides)?;
        let fails = findings.iter().any(is_error);
        commit.changes_contracts = !events.is_empty();
        let may_matter = |setting: &UsualSetting| fails || commit.changes_contracts && setting.may_be_stricter;
        for setting in self.settings.iter().filter(|setting| may_matter(setting)) {
            if check.verdicts_under(&setting.added_to(config), &sides)?.findings.iter().any(is_error) != fails {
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
        rayon::spawn(|| drop(sides));
        Ok(())
    }
}

fn is_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
}

impl Check {
    /// `config` must read as the one that `sides` were read under.
    fn verdicts_under(&self, config: &Config, sides: &ReadSides) -> Result<Verdicts> {
        let context = Context { config, ..self.context() };
        let (events, mut offences) = self.on_events(context, sides, self.lineages(context, sides)?)?;
        offences.extend(self.on_the_rest(&self.head, sides, &events)?);
        let waivers = WaiverHistory::Since { merged: &self.settings.merged_waivers, file: None };
        Ok(Judge { context, waivers }.verdicts(events, offences))
    }
}
