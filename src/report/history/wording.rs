//! What the terminal and Markdown say alike.

use super::content::{Counts, Effect, PastCommit, Reason, Replay, Tally};
use crate::words::{count, shorten};

const MOST_REASONS: usize = 3;
const MOST_CHANGES: usize = 3;
const MOST_TALLIED: usize = 10;
const LONGEST_TEXT: usize = 300;

pub const TALLIED: [&str; 3] = ["Rule", "Kind of change", "Event"];
pub const SETTINGS: &str = "What each setting in evcompat.toml would do on its own:";

pub fn cut(text: &str) -> String {
    shorten(text, LONGEST_TEXT)
}

/// The first reasons, and a line on the rest if there are any.
pub fn reasons(commit: &PastCommit) -> (&[Reason], Option<String>) {
    first(commit.reasons(), MOST_REASONS, "more error")
}

pub fn changes(reason: &Reason) -> impl Iterator<Item = String> {
    let (shown, rest) = first(&reason.changes, MOST_CHANGES, "more change");
    shown.iter().map(|change| cut(&change.message)).chain(rest)
}

pub fn commonest<'t, 'r>(tallies: &'t [Tally<'r>]) -> (&'t [Tally<'r>], Option<String>) {
    first(tallies, MOST_TALLIED, "other")
}

fn first<'i, T>(items: &'i [T], most: usize, noun: &str) -> (&'i [T], Option<String>) {
    let (shown, rest) = items.split_at(items.len().min(most));
    (shown, (!rest.is_empty()).then(|| format!("and {}", count(rest.len(), noun))))
}

/// The settings as lines of TOML, each with its effect as a comment. Only those that help are not commented out, and of
/// the values of one key only the best.
pub fn settings_to_paste(replay: &Replay) -> Option<String> {
    let (effects, failed) = (replay.effects(), replay.failing().count());
    let width = effects.iter().map(|effect| effect.setting.line.len() + 2).max().filter(|_| failed > 0)?;
    let lines = |&Effect { setting, lets_through, newly_fails }: &Effect| {
        let rivals = effects.iter().filter(|other| other.setting.key() == setting.key());
        let best = rivals
            .filter(|other| other.lets_through > other.newly_fails)
            .max_by_key(|other| other.lets_through - other.newly_fails);
        let mark = if best.is_some_and(|best| best.setting.line == setting.line) { "" } else { "# " };
        let table = setting.table.map(|table| format!("{mark}[{table}]\n")).unwrap_or_default();
        let cost =
            if newly_fails == 0 { String::new() } else { format!(", and fails {}", count(newly_fails, "other")) };
        format!(
            "{table}{:width$}  # lets {lets_through} of {failed} through{cost}\n",
            format!("{mark}{}", setting.line)
        )
    };
    Some(effects.iter().map(lines).collect())
}

pub fn next_step(replay: &Replay) -> Option<String> {
    let commit = replay.failing().next()?;
    let (id, date, config) = (commit.short_id(), &commit.date, replay.config.as_deref());
    let config = config.map(|arguments| format!(" {arguments}")).unwrap_or_default();
    Some(format!("To see a commit's whole report, run `evcompat diff {id}~1 {id} --today {date}{config}`."))
}

pub fn summary(replay: &Replay) -> String {
    let Counts { commits, changed, failed, warned, not_checked } = replay.counts();
    let period = match &replay.commits[..] {
        [] => return "The range has no commits.".to_owned(),
        [last, .., first] if first.date != last.date => format!("from {} to {}", first.date, last.date),
        [last, ..] => format!("on {}", last.date),
    };
    let failed = if failed == 0 { "none".to_owned() } else { failed.to_string() };
    let mut summary =
        format!("{} {period}: {changed} changed a contract, and {failed} would have failed.", count(commits, "commit"));
    if warned > 0 {
        summary += &format!(" {warned} would have passed with warnings.");
    }
    if not_checked > 0 {
        summary += &format!(" {not_checked} could not be checked.");
    }
    summary
}
