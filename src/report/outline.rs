//! What several outputs say in the same way.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::content::{PeerCommit, Report};
use super::escape;
use crate::events::EventDiff;
use crate::judge::Finding;
use crate::model::{Change, Level, Location, Severity, Side, Witness};
use crate::words::{count, digest, shorten, some_of};

/// Findings that have one cause, such as a break in a type that several events share.
pub struct FindingGroup<'r> {
    pub finding: &'r Finding,
    pub others: Vec<&'r Finding>,
    /// Its changes that no earlier group shows.
    pub fresh: Vec<&'r Change>,
    /// The others, each with the event that it is shown under.
    pub repeated: Vec<(&'r Change, &'r str)>,
}

pub fn groups(report: &Report) -> Vec<FindingGroup<'_>> {
    let mut alike = IndexMap::<_, Vec<&Finding>>::new();
    for (index, finding) in report.findings.iter().enumerate() {
        let causes: Vec<_> = finding.changes.iter().map(Change::cause).collect();
        // Each event has readers of its own, and a group shows only those of its first.
        let alone = if causes.is_empty() || finding.rule.names_the_hurt { Some(index) } else { None };
        alike.entry((finding.rule.id, finding.severity, &finding.reason, causes, alone)).or_default().push(finding);
    }
    let mut shown = FxHashMap::default();
    let group = |mut findings: Vec<_>| {
        let finding: &Finding = findings.remove(0);
        let repeated =
            finding.changes.iter().filter_map(|change| Some((change, *shown.get(&change.cause())?))).collect();
        let fresh: Vec<&Change> =
            finding.changes.iter().filter(|change| !shown.contains_key(&change.cause())).collect();
        shown.extend(fresh.iter().map(|change| (change.cause(), finding.event().unwrap_or_default())));
        FindingGroup { finding, others: findings, fresh, repeated }
    };
    alike.into_values().map(group).collect()
}

impl FindingGroup<'_> {
    /// What stands between the changes and the next step: each a label and a text.
    pub fn remarks(&self) -> Vec<(&'static str, String)> {
        let mut remarks: Vec<_> = self
            .repeated
            .iter()
            .map(|(change, event)| match self.finding.event() {
                Some(own) if own == *event => ("cause", change.message()),
                _ => ("also", format!("{} (shown under {event})", change.message())),
            })
            .collect();
        remarks.extend(self.finding.impact.clone().map(|impact| ("breaks", impact)));
        let reached = self.others.iter().filter_map(|finding| {
            let contract = finding.contract.as_ref()?;
            let readers = if contract.parties.consumers.is_empty() {
                String::new()
            } else {
                format!(" (read by {})", some_of(&contract.parties.consumers, 8))
            };
            Some(format!("{} {}{readers}", contract.name, contract.version))
        });
        if !self.others.is_empty() {
            remarks.push(("also reaches", some_of(reached, 25)));
        }
        let effects: indexmap::IndexSet<_> = self
            .fresh
            .iter()
            .filter(|change| change.level == Level::Major)
            .filter_map(|change| change.effect.clone())
            .collect();
        remarks.extend(effects.into_iter().take(3).map(|effect| ("effect", effect)));
        let witness = self.fresh.iter().flat_map(|change| &change.witnesses).next();
        remarks.extend(witness.map(|witness| ("example", describe(witness))));
        remarks.extend(self.finding.reason.clone().map(|reason| ("waived", reason)));
        remarks
    }
}

fn describe(witness: &Witness) -> String {
    let who = match witness.breaks {
        Side::Consumers => "old consumers reject the new event",
        Side::Replay => "new code rejects the stored event",
    };
    format!("{who} `{}`", shorten(&witness.event.to_string(), 600).replace('`', "\\u0060"))
}

/// The changes of at least this level that no finding shows, each once, with the events that it reaches.
pub fn accepted(report: &Report, least: Level) -> Vec<(&Change, Vec<&EventDiff>)> {
    unshown(report, |_, change| change.level >= least)
}

/// The same for the patches that reviewers should see. A new major beside the old one changes nothing of the old one's.
pub fn notices(report: &Report) -> Vec<(&Change, Vec<&EventDiff>)> {
    let is_other_major = |diff: &EventDiff| {
        diff.side_by_side && diff.from.as_ref().is_some_and(|from| !from.same_major(&diff.contract.version))
    };
    unshown(report, |diff, change| change.is_notice && change.level == Level::Patch && !is_other_major(diff))
}

fn unshown(report: &Report, wanted: impl Fn(&EventDiff, &Change) -> bool) -> Vec<(&Change, Vec<&EventDiff>)> {
    let shown: FxHashSet<_> = report.findings.iter().flat_map(|finding| &finding.changes).map(Change::cause).collect();
    let mut found = IndexMap::<_, (&Change, Vec<&EventDiff>)>::new();
    for diff in &report.events {
        for change in diff.changes.iter().filter(|change| wanted(diff, change) && !shown.contains(&change.cause())) {
            let (_, reached) = found.entry(change.cause()).or_insert((change, Vec::new()));
            reached.push(diff);
        }
    }
    found.into_values().collect()
}

/// `12 events checked: 1 major, 2 minor. 1 error.`
pub fn summary(report: &Report) -> String {
    let listed = |parts: [(usize, String); 3]| {
        parts.into_iter().filter(|(number, _)| *number > 0).map(|(_, text)| text).collect::<Vec<_>>().join(", ")
    };
    let levels = listed([Level::Major, Level::Minor, Level::Patch].map(|level| {
        let events = report.levels().filter(|own| *own == level).count();
        (events, format!("{events} {}", level.name()))
    }));
    let checked = match report.checked {
        _ if let Some(traffic) = &report.traffic => {
            format!("{} checked: {} invalid", count(traffic.total.events, "captured event"), traffic.total.invalid)
        }
        None => "0 events checked: the change touches no contract".to_owned(),
        Some(0) if report.consumed > 0 => format!("{} checked", count(report.consumed, "consumed event")),
        Some(events) if report.sides.is_none() => format!("{} checked", count(events, "event")),
        Some(events) => {
            format!("{} checked: {}", count(events, "event"), if levels.is_empty() { "no changes" } else { &levels })
        }
    };
    let [errors, warnings, waived] =
        [Severity::Error, Severity::Warning, Severity::Waived].map(|severity| report.count(severity));
    let errors = match (errors, report.is_whole()) {
        (0, true) => "No errors".to_owned(),
        (0, false) => "Not everything could be read".to_owned(),
        _ => count(errors, "error"),
    };
    format!(
        "{checked}. {}.",
        listed([(1, errors), (warnings, count(warnings, "warning")), (waived, format!("{waived} waived"))])
    )
}

/// Which state of each peer a result rests on.
pub fn peers_line(peers: &[PeerCommit]) -> Option<String> {
    let state = |PeerCommit { name, commit }: &PeerCommit| match commit {
        Some(commit) => format!("{name} at {commit:.10}"),
        None => format!("{name} (a folder)"),
    };
    if peers.is_empty() { None } else { Some(format!("Peers: {}.", some_of(peers.iter().map(state), 100))) }
}

pub fn release_verdict(report: &Report) -> Option<String> {
    let release = report.release.as_ref()?;
    Some(match &release.from {
        None => format!("This is the first release: {}.", release.next),
        Some(tag) => format!(
            "Since {tag} the contracts need a {} release: the next version is at least {}.",
            release.required.name(),
            release.next
        ),
    })
}

/// A whole finding as plain lines, for the services that show one text for each.
pub fn plain(finding: &Finding) -> String {
    let changes = finding.changes.iter().take(20).map(|change| format!("- {} ({})", change.message(), change.at));
    let more = finding.changes.len().checked_sub(20).filter(|more| *more > 0).map(|more| format!("- and {more} more"));
    let labelled = [("Breaks", &finding.impact), ("Waived", &finding.reason)]
        .map(|(label, text)| Some(format!("{label}: {}", text.as_ref()?)));
    let help = finding.help.lines().map(|line| format!("Help: {line}"));
    let lines =
        [finding.message()].into_iter().chain(changes).chain(more).chain(labelled.into_iter().flatten()).chain(help);
    lines.map(|line| escape::line(&line)).collect::<Vec<_>>().join("\n")
}

/// The file and line for services that need one for every finding.
pub fn place(finding: &Finding) -> (String, usize) {
    finding
        .first_edit()
        .map_or((crate::config::FILE_NAME.to_owned(), 1), |at: &Location| (at.file.shown_path(), at.line()))
}

/// Stays the same when lines move.
pub fn fingerprint(finding: &Finding) -> String {
    let document = finding.contract.as_ref().and_then(|contract| contract.identity.document.clone());
    digest(
        &[finding.rule.id, finding.event().unwrap_or_default(), &document.unwrap_or_default(), &finding.subject]
            .join("\0"),
    )
}
