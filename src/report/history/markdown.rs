//! For an issue or a job summary. The summary comes first, since a long comment loses its end.

use super::content::{PastCommit, Replay, Tally};
use super::wording;
use crate::report::escape::{code, fenced, markdown as prose, row};

pub fn render(replay: &Replay) -> String {
    let mut blocks = vec![format!("## Event contracts in past commits\n\n{}\n", prose(&wording::summary(replay)))];
    blocks.extend(replay.notes.iter().map(|note| format!("Note: {}\n", prose(note))));
    let settings = wording::settings_to_paste(replay);
    blocks.extend(settings.map(|lines| format!("{}\n\n{}", wording::SETTINGS, fenced("toml", &lines))));
    let tallies = std::iter::zip(wording::TALLIED, replay.tallies()).filter(|(_, tallies)| !tallies.is_empty());
    blocks.extend(tallies.map(|(title, tallies)| tally(title, &tallies)));
    let not_checked = |(commit, cause)| format!("{}  - Cause: {}\n", heading(commit), prose(&wording::cut(cause)));
    let lists: [(&str, String); 2] = [
        ("Would have failed", replay.failing().map(failure).collect()),
        ("Could not be checked", replay.not_checked().map(not_checked).collect()),
    ];
    let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
    blocks.extend(lists.map(|(title, list)| format!("### {title}\n\n{list}")));
    blocks.extend(wording::next_step(replay).map(|text| prose(&text) + "\n"));
    blocks.join("\n")
}

fn heading(commit: &PastCommit) -> String {
    format!("- {} {} {}\n", commit.short_id(), prose(&commit.date), prose(&wording::cut(&commit.subject)))
}

fn failure(commit: &PastCommit) -> String {
    let (mut text, (reasons, rest)) = (heading(commit), wording::reasons(commit));
    for reason in reasons {
        text += &format!("  - {}: {}\n", code(reason.rule), prose(&wording::cut(&reason.message)));
        text.extend(wording::changes(reason).map(|change| format!("    - {}\n", prose(&change))));
    }
    text.extend(rest.map(|rest| format!("  - {rest}\n")));
    text
}

fn tally(title: &str, tallies: &[Tally<'_>]) -> String {
    let (shown, rest) = wording::commonest(tallies);
    let mut table = format!("| {title} | Failing commits |\n|---|--:|\n");
    table.extend(shown.iter().map(|tally| row([code(tally.name), tally.commits.to_string()])));
    table.extend(rest.map(|rest| format!("| {rest} | |\n")));
    table
}
