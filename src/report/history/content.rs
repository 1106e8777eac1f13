//! The verdict on each commit, and their tallies. It holds no files, so that many commits take little memory.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::config::UsualSetting;
use crate::judge::Finding;
use crate::model::ChangeKind;
use crate::source::{Commit, short_id};

pub struct Replay {
    /// Newest first.
    pub commits: Vec<PastCommit>,
    /// Those that were tried.
    pub settings: Vec<&'static UsualSetting>,
    pub notes: Vec<String>,
    /// The arguments that give `diff` the same configuration, if there is any.
    pub config: Option<String>,
}

pub struct PastCommit {
    pub id: String,
    pub date: String,
    pub subject: String,
    pub changes_contracts: bool,
    pub outcome: Outcome,
    /// Under each of these it would pass if it fails, and fail if it passes.
    pub turned_by: Vec<&'static UsualSetting>,
}

pub enum Outcome {
    Passes,
    /// It changes contracts, and passes with warnings.
    Warns,
    Fails(Vec<Reason>),
    NotChecked(String),
}

/// One error.
#[derive(Serialize)]
pub struct Reason {
    pub rule: &'static str,
    pub event: Option<String>,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub changes: Vec<Cause>,
}

#[derive(Serialize)]
pub struct Cause {
    pub kind: ChangeKind,
    pub path: String,
    pub message: String,
}

#[derive(Serialize)]
pub struct Counts {
    pub commits: usize,
    pub changed: usize,
    pub failed: usize,
    pub warned: usize,
    pub not_checked: usize,
}

/// In how many of the failing commits something occurs.
#[derive(Serialize)]
pub struct Tally<'r> {
    pub name: &'r str,
    pub commits: usize,
}

/// What one setting would have done.
pub struct Effect {
    pub setting: &'static UsualSetting,
    pub lets_through: usize,
    pub newly_fails: usize,
}

impl PastCommit {
    /// It passes, until more is known.
    pub fn of(commit: &Commit) -> Self {
        let [id, date, subject] = [&commit.id, &commit.date, &commit.subject].map(String::clone);
        Self { id, date, subject, changes_contracts: false, outcome: Outcome::Passes, turned_by: Vec::new() }
    }

    pub fn short_id(&self) -> &str {
        short_id(&self.id)
    }

    pub fn reasons(&self) -> &[Reason] {
        if let Outcome::Fails(reasons) = &self.outcome { reasons } else { &[] }
    }

    pub fn fails(&self) -> bool {
        !self.reasons().is_empty()
    }
}

impl Reason {
    pub fn of(finding: &Finding) -> Self {
        let changes = finding.changes.iter();
        Self {
            rule: finding.rule.id,
            event: finding.event().map(str::to_owned),
            message: finding.message(),
            file: finding.first_edit().map(|at| at.file.shown_path()),
            line: finding.first_edit().map(|at| at.line()),
            changes: changes
                .map(|own| Cause { kind: own.kind, path: own.path.clone(), message: own.message() })
                .collect(),
        }
    }
}

impl Replay {
    pub fn failing(&self) -> impl Iterator<Item = &PastCommit> {
        self.commits.iter().filter(|commit| commit.fails())
    }

    /// Each with the cause.
    pub fn not_checked(&self) -> impl Iterator<Item = (&PastCommit, &str)> {
        self.commits.iter().filter_map(|commit| match &commit.outcome {
            Outcome::NotChecked(cause) => Some((commit, cause.as_str())),
            _ => None,
        })
    }

    pub fn counts(&self) -> Counts {
        Counts {
            commits: self.commits.len(),
            changed: self.commits.iter().filter(|commit| commit.changes_contracts).count(),
            failed: self.failing().count(),
            warned: self.commits.iter().filter(|commit| matches!(commit.outcome, Outcome::Warns)).count(),
            not_checked: self.not_checked().count(),
        }
    }

    /// By rule, by kind of change and by event, each with the commonest first.
    pub fn tallies(&self) -> [Vec<Tally<'_>>; 3] {
        [
            self.tally(|reason| vec![reason.rule]),
            self.tally(|reason| reason.changes.iter().map(|change| change.kind.id()).collect()),
            self.tally(|reason| Vec::from_iter(reason.event.as_deref())),
        ]
    }

    fn tally<'r>(&'r self, names_in: impl Fn(&'r Reason) -> Vec<&'r str>) -> Vec<Tally<'r>> {
        let mut counts = BTreeMap::<&str, usize>::new();
        for commit in self.failing() {
            for name in BTreeSet::from_iter(commit.reasons().iter().flat_map(&names_in)) {
                *counts.entry(name).or_default() += 1;
            }
        }
        let mut tallies = Vec::from_iter(counts.into_iter().map(|(name, commits)| Tally { name, commits }));
        tallies.sort_by_key(|tally| std::cmp::Reverse(tally.commits));
        tallies
    }

    pub fn effects(&self) -> Vec<Effect> {
        let effect = |setting: &&'static UsualSetting| {
            let turned = self.commits.iter().filter(|own| own.turned_by.iter().any(|other| other.line == setting.line));
            let (failing, passing): (Vec<_>, Vec<_>) = turned.partition(|commit| commit.fails());
            Effect { setting, lets_through: failing.len(), newly_fails: passing.len() }
        };
        self.settings.iter().map(effect).collect()
    }
}
