//! What a reviewer reads: a pull request comment, a job summary, or release notes.

use std::time::Duration;

use similar::TextDiff;

use super::content::Report;
use super::escape::{self, code, fenced, markdown};
use super::outline::{self, FindingGroup};
use crate::events::EventDiff;
use crate::model::{Level, Location, Severity};
use crate::rules::Compared;
use crate::words::{count, shorten, some_of};

// In bytes. Together they fit a GitHub comment's 65,536 characters.
const ROOM_FOR_TABLE: usize = 12_000;
const ROOM_FOR_FINDINGS: usize = 33_000;
const ROOM_FOR_CHANGES: usize = 8_000;
const ROOM_FOR_NOTICES: usize = 5_000;
const ROOM_FOR_PEERS: usize = 2_000;
const MOST_CHANGES: usize = 25;
const MOST_DIFF_LINES: usize = 40;
const LONGEST_LINE: usize = 700;

pub fn render(report: &Report) -> String {
    let verdict = match (report.ok(), report.release.as_ref().and_then(|release| release.version.as_ref())) {
        (true, _) if report.failing_warnings() > 0 => {
            format!("❌ Event contracts: {}", count(report.failing_warnings(), "warning"))
        }
        (true, Some(version)) => format!("✅ Event contracts in {}", markdown(version)),
        (true, None) => "✅ Event contracts: passed".to_owned(),
        (false, _) => format!("❌ Event contracts: {}", count(report.count(Severity::Error), "error")),
    };
    let lines =
        [outline::summary(report)].into_iter().chain(outline::release_verdict(report)).chain(report.notes.clone());
    let mut page = format!("## {verdict}\n\n{}\n", lines.map(|line| prose(&line)).collect::<Vec<_>>().join(" "));
    let mut events: Vec<&EventDiff> = report.events.iter().collect();
    events.sort_by_key(|diff| std::cmp::Reverse(diff.level()));
    if !events.is_empty() {
        page += "\n| Event | From | To | Level | Consumers |\n|---|---|---|---|---|\n";
        page += &fitted(events.into_iter().map(row), ROOM_FOR_TABLE, "row");
    }
    page += &fitted(outline::groups(report).iter().map(finding), ROOM_FOR_FINDINGS, "finding");
    let accepted = outline::accepted(report, Level::Minor);
    if !accepted.is_empty() {
        page += if report.findings.is_empty() { "\n### Changes\n\n" } else { "\n### Other changes\n\n" };
        let items = accepted.iter().map(|(change, diffs)| {
            let events = some_of(diffs.iter().map(|diff| name(diff.name())), 5);
            format!("- **{}** {events}: {}\n", change.level.name(), prose(&change.message()))
        });
        page += &fitted(items, ROOM_FOR_CHANGES, "change");
    }
    let notices = outline::notices(report);
    if !notices.is_empty() {
        page += "\n### Lifecycle and ownership\n\n";
        let items = notices.iter().map(|(change, diffs)| {
            let versions = diffs.iter().map(|diff| name(&format!("{} {}", diff.name(), diff.contract.version)));
            format!("- {}: {}\n", some_of(versions, 5), prose(&change.message()))
        });
        page += &fitted(items, ROOM_FOR_NOTICES, "change");
    }
    page.extend(
        outline::peers_line(&report.peers).map(|line| format!("\n{}\n", markdown(&shorten(&line, ROOM_FOR_PEERS)))),
    );
    page
}

fn prose(text: &str) -> String {
    markdown(&shorten(text, LONGEST_LINE))
}

fn name(text: &str) -> String {
    code(&shorten(text, 200))
}

/// As many pieces as have room, and a line on the rest.
fn fitted(mut pieces: impl ExactSizeIterator<Item = String>, room: usize, noun: &str) -> String {
    let mut text = String::new();
    while let Some(piece) = pieces.next() {
        if text.len() + piece.len() > room {
            let rest = count(pieces.len() + 1, &format!("more {noun}"));
            return format!("{text}\n_{rest} cut for size; the JSON report has all._\n");
        }
        text += &piece;
    }
    text
}

fn row(diff: &EventDiff) -> String {
    let [from, to] = [diff.from.as_ref(), diff.to()]
        .map(|version| version.map_or("–".to_owned(), |version| prose(&version.to_string())));
    let level = if diff.level() == Level::Major { "**major**" } else { diff.level().name() };
    let consumers = some_of(diff.consumers.iter().map(|consumer| name(consumer)), 8);
    escape::row([name(diff.name()), from, to, level.to_owned(), consumers])
}

fn finding(group: &FindingGroup<'_>) -> String {
    let finding = group.finding;
    let sign = match finding.severity {
        Severity::Error => "❌",
        Severity::Warning => "⚠️",
        Severity::Waived => "Waived:",
    };
    let place = |at: &Location| name(&at.to_string());
    let at = finding.at.as_ref().map(|at| format!(" at {}", place(at))).unwrap_or_default();
    let mut text = format!("\n### {sign} {}\n\n`{}`{at}\n\n", prose(&finding.message()), finding.rule.id);
    let changes = group
        .fresh
        .iter()
        .map(|change| format!("- **Change:** {} ({})\n", prose(&change.message()), place(&change.at)));
    text.extend(changes.take(MOST_CHANGES));
    if group.fresh.len() > MOST_CHANGES {
        text += &format!("- and {}\n", count(group.fresh.len() - MOST_CHANGES, "more change"));
    }
    let help = if finding.severity == Severity::Waived { "" } else { &finding.help };
    let help = help.lines().map(|line| ("next step", line.to_owned()));
    let remarks = group.remarks();
    let skipped = group.repeated.len().saturating_sub(MOST_CHANGES);
    for (label, remark) in remarks.into_iter().skip(skipped).chain(help) {
        text += &format!("- **{}{}:** {}\n", label[..1].to_uppercase(), &label[1..], prose(&remark));
    }
    let folded = |title: &str, body: String| format!("\n<details><summary>{title}</summary>\n\n{body}\n</details>\n");
    text.extend(schema_diff(group).map(|diff| folded("Schema diff", fenced("diff", &diff))));
    let waiver = finding.waiver.as_ref().filter(|waiver| waiver.len() < LONGEST_LINE);
    text.extend(waiver.map(|waiver| folded("Last resort: a waiver for evcompat.toml", fenced("toml", waiver))));
    text
}

/// The contract's old and new text, or those of the file in which a shared type changed.
fn schema_diff(group: &FindingGroup<'_>) -> Option<String> {
    let (change, Compared { old, new }) = group.fresh.first().zip(group.finding.compared.as_ref())?;
    let lines = |at: &Location| {
        at.file.text[at.file.line_around(at.span.start()).start..at.span.end()].trim_end().to_owned() + "\n"
    };
    let (before, after) = match group.fresh.iter().find_map(|change| change.was.as_ref().map(|was| (was, &change.at))) {
        _ if new.extent.contains(&change.at) => (lines(&old.extent), lines(&new.extent)),
        found => found.map(|(was, at)| (was.file.text.clone(), at.file.text.clone()))?,
    };
    let diff = TextDiff::configure().timeout(Duration::from_millis(200)).diff_lines(&before, &after);
    let patch = diff.unified_diff().context_radius(3).missing_newline_hint(false).to_string();
    let lines: Vec<&str> = patch.lines().skip(1).map(|line| if line.starts_with("@@") { "…" } else { line }).collect();
    let cut =
        (lines.len() > MOST_DIFF_LINES).then(|| format!("… {} cut", count(lines.len() - MOST_DIFF_LINES, "more line")));
    let shown: Vec<String> = lines.iter().take(MOST_DIFF_LINES).map(|line| shorten(line, 160)).chain(cut).collect();
    if shown.is_empty() { None } else { Some(shown.join("\n")) }
}
