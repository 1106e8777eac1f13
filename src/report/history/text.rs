//! For a terminal. The tallies and the summary come last, where they stay in sight.

use super::content::{PastCommit, Replay, Tally};
use super::wording;
use crate::report::escape::{line, lines};
use crate::report::list::table;

pub fn render(replay: &Replay) -> String {
    let mut blocks = Vec::from_iter(replay.failing().map(failure));
    let not_checked = |(commit, cause)| format!("{}  not checked: {}\n", heading(commit), line(&wording::cut(cause)));
    blocks.extend(replay.not_checked().map(not_checked));
    let tallies = std::iter::zip(wording::TALLIED, replay.tallies()).filter(|(_, tallies)| !tallies.is_empty());
    blocks.extend(tallies.map(|(title, tallies)| tally(title, &tallies)));
    blocks.extend(wording::settings_to_paste(replay).map(|lines| format!("{}\n\n{lines}", wording::SETTINGS)));
    let notes = replay.notes.iter().map(|note| format!("note: {note}"));
    let last = notes.chain(wording::next_step(replay)).chain([wording::summary(replay)]);
    blocks.push(lines(last));
    blocks.join("\n")
}

fn heading(commit: &PastCommit) -> String {
    format!("{} {} {}\n", commit.short_id(), line(&commit.date), line(&wording::cut(&commit.subject)))
}

fn failure(commit: &PastCommit) -> String {
    let (mut text, (reasons, rest)) = (heading(commit), wording::reasons(commit));
    for reason in reasons {
        text += &format!("  {}: {}\n", reason.rule, line(&wording::cut(&reason.message)));
        text.extend(wording::changes(reason).map(|change| format!("    {}\n", line(&change))));
    }
    text.extend(rest.map(|rest| format!("  {rest}\n")));
    text
}

fn tally(title: &str, tallies: &[Tally<'_>]) -> String {
    let (shown, rest) = wording::commonest(tallies);
    let rows = shown.iter().map(|tally| [tally.commits.to_string(), tally.name.to_owned()]);
    table(["COMMITS", &title.to_uppercase()], rows.chain(rest.map(|rest| [String::new(), rest])))
}
