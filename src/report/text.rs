//! For a terminal, in the manner of a compiler.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use rustc_hash::FxHashSet;

use super::content::Report;
use super::escape::line;
use super::outline;
use crate::events::EventDiff;
use crate::model::{self, Change, ChangeKind, Location, Severity};
use crate::words::{count, shorten, some_of};

/// Further changes of one finding get a line each.
const MOST_SNIPPETS: usize = 6;
/// More changes that need no action are only counted.
const MOST_LISTED: usize = 10;
/// Characters shown on each side of a place, and of the place itself.
const CONTEXT: usize = 70;

/// What needs action comes last, where it stays in sight.
pub fn render(report: &Report) -> String {
    let renderer = Renderer::styled().term_width(240);
    let mut groups = outline::groups(report);
    groups.sort_by_key(|group| std::cmp::Reverse(group.finding.severity));
    let mut blocks = Vec::from_iter(accepted(report));
    blocks.extend(groups.iter().map(|group| renderer.render(&[finding(group)]).replace("##[", "## [")));
    let notes = report
        .notes
        .iter()
        .map(|note| format!("note: {note}"))
        .chain(outline::peers_line(&report.peers))
        .chain(outline::release_verdict(report));
    blocks.push(notes.map(|note| line(&note)).chain([outline::summary(report)]).collect::<Vec<_>>().join("\n"));
    blocks.join("\n\n") + "\n"
}

/// The changes that no finding is about.
fn accepted(report: &Report) -> Option<String> {
    let accepted = outline::accepted(report, if report.verbose { model::Level::Patch } else { model::Level::Minor });
    if accepted.is_empty() {
        return None;
    }
    if accepted.len() > MOST_LISTED && !report.verbose {
        return Some(counted(&accepted, report));
    }
    let lines = accepted.iter().map(|(change, diffs)| {
        let events = some_of(diffs.iter().map(|diff| versions(diff)), 3);
        line(&format!("{}: {events}: {}", change.level.name(), change.message()))
    });
    Some(lines.collect::<Vec<_>>().join("\n"))
}

/// An error about a version names none of its changes, and those of a failing event may well need action.
fn counted(changes: &[(&Change, Vec<&EventDiff>)], report: &Report) -> String {
    let failing: FxHashSet<&str> = report.errors().filter_map(|error| error.event()).collect();
    let (open, settled): (Vec<_>, Vec<_>) =
        changes.iter().partition(|(_, diffs)| diffs.iter().any(|diff| failing.contains(diff.name())));
    let at_level = |level: model::Level| {
        let number = settled.iter().filter(|(change, _)| change.level == level).count();
        if number == 0 { None } else { Some(format!("{number} {}", level.name())) }
    };
    let levels = some_of([model::Level::Major, model::Level::Minor].into_iter().filter_map(at_level), 2);
    let mut parts = Vec::new();
    if !settled.is_empty() {
        let verb = if settled.len() == 1 { "needs" } else { "need" };
        parts.push(format!("{} {verb} no action ({levels})", count(settled.len(), "change")));
    }
    if !open.is_empty() {
        parts.push(format!("the events that fail below have {}", count(open.len(), "further change")));
    }
    format!("{}; --verbose lists them", parts.join(", and "))
}

fn versions(diff: &EventDiff) -> String {
    match (&diff.from, diff.to()) {
        (Some(from), Some(to)) if from != to => format!("{} {from} -> {to}", diff.name()),
        (from, to) => format!("{} {}", diff.name(), to.or(from.as_ref()).unwrap_or(&diff.contract.version)),
    }
}

fn finding(group: &outline::FindingGroup<'_>) -> Group<'static> {
    let finding = group.finding;
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Waived => Level::NOTE.with_name("waived"),
    };
    let note = |label: &'static str, text: String| Level::NOTE.with_name(label).message(text);
    let mut shown = Group::with_title(level.primary_title(line(&finding.message())).id(finding.rule.id));
    if group.fresh.is_empty() {
        shown = shown.elements(finding.at.iter().map(|at| snippet(at, None)));
    }
    for change in group.fresh.iter().take(MOST_SNIPPETS) {
        let removed = matches!(change.kind, ChangeKind::FieldRemoved | ChangeKind::VariantRemoved);
        shown = match &change.was {
            Some(was) if removed => shown
                .element(snippet(&change.at, None))
                .element(snippet(was, Some(change.message() + "; this is the old text"))),
            _ => shown.element(snippet(&change.at, Some(change.message()))),
        };
    }
    let rest =
        group.fresh.iter().skip(MOST_SNIPPETS).map(|change| ("also", format!("{} ({})", change.message(), change.at)));
    shown = shown.elements(rest.chain(group.remarks()).map(|(label, text)| note(label, line(&text))));
    if finding.severity != Severity::Waived {
        shown = shown.elements(finding.help.lines().map(|help| Level::HELP.message(line(help))));
    }
    let waiver = finding.waiver.iter().map(|waiver| waiver.lines().map(line).collect::<Vec<_>>().join("\n"));
    shown.elements(
        waiver.map(|waiver| Level::HELP.message(format!("as a last resort, add to evcompat.toml:\n{waiver}"))),
    )
}

/// The first line of the place, cut to a readable length.
fn snippet(at: &Location, label: Option<String>) -> Snippet<'static, annotate_snippets::Annotation<'static>> {
    let (text, around) = (&at.file.text, at.file.line_around(at.span.start()));
    let (start, end) = (at.span.start().min(around.end), at.span.end().min(around.end));
    let part = |range: std::ops::Range<usize>| text.get(range).unwrap_or_default();
    let before = part(around.start..start);
    let before =
        before.char_indices().rev().nth(CONTEXT).map_or(before.to_owned(), |(cut, _)| format!("…{}", &before[cut..]));
    let [before, marked, after] = [before, shorten(part(start..end), CONTEXT), shorten(part(end..around.end), CONTEXT)]
        .map(|piece| line(&piece.replace('\t', " ")));
    let mark =
        AnnotationKind::Primary.span(before.len()..before.len() + marked.len()).label(label.map(|label| line(&label)));
    Snippet::source(before + &marked + &after).line_start(at.line()).path(line(&at.file.shown_path())).annotation(mark)
}
