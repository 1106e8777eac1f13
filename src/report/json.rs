//! For programs. Fields are only ever added, within one `format_version`.

use serde::Serialize;
use serde_json::value::RawValue;

use super::content::{PeerCommit, Release};
use super::{escape, outline};
use crate::contract::Standing;
use crate::model::{self, Level, Location, Severity, Side};
use crate::traffic::{EventCounts, Traffic};

#[derive(Serialize)]
struct JsonReport<'r> {
    format_version: u8,
    ok: bool,
    level: &'static str,
    base: Option<&'r str>,
    head: Option<&'r str>,
    checked: usize,
    summary: String,
    notes: &'r [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    peers: &'r [PeerCommit],
    events: Vec<JsonEvent<'r>>,
    findings: Vec<JsonFinding<'r>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    release: Option<&'r Release>,
    #[serde(skip_serializing_if = "Option::is_none")]
    captured: Option<EventCounts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    captured_versions: Option<Vec<JsonVersion<'r>>>,
}

#[derive(Serialize)]
struct JsonVersion<'r> {
    name: &'r str,
    version: String,
    #[serde(flatten)]
    seen: EventCounts,
}

#[derive(Serialize)]
struct JsonEvent<'r> {
    name: &'r str,
    from: Option<String>,
    to: Option<String>,
    level: Level,
    format: &'static str,
    standing: Standing,
    #[serde(flatten)]
    place: JsonPlace,
    consumers: &'r [String],
    changes: Vec<JsonChange<'r>>,
}

#[derive(Serialize)]
struct JsonChange<'r> {
    kind: &'static str,
    level: Level,
    breaks: Vec<Side>,
    path: &'r str,
    message: String,
    #[serde(flatten)]
    place: JsonPlace,
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<&'r str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    witness: Option<JsonWitness>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    witnesses: Vec<JsonWitness>,
}

#[derive(Clone, Serialize)]
struct JsonWitness {
    breaks: Side,
    /// Raw, so that numbers stay exact.
    event: Box<RawValue>,
}

#[derive(Serialize)]
struct JsonFinding<'r> {
    rule: &'static str,
    severity: Severity,
    event: Option<&'r str>,
    message: String,
    impact: Option<&'r str>,
    help: &'r str,
    #[serde(flatten)]
    place: JsonPlace,
    changes: Vec<String>,
    fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'r str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waiver: Option<&'r str>,
}

#[derive(Serialize)]
struct JsonPlace {
    file: Option<String>,
    line: Option<usize>,
}

fn place(at: Option<&Location>) -> JsonPlace {
    JsonPlace { file: at.map(|at| at.file.shown_path()), line: at.map(Location::line) }
}

pub fn render(report: &super::content::Report) -> String {
    escape::json(&JsonReport {
        format_version: 1,
        ok: report.ok(),
        level: report.levels().max().map_or("none", Level::name),
        base: report.sides.as_ref().map(|sides| sides.base.as_str()),
        head: report.sides.as_ref().map(|sides| sides.head.as_str()),
        checked: report.checked.unwrap_or(0),
        summary: outline::summary(report),
        notes: &report.notes,
        peers: &report.peers,
        events: report.events.iter().map(event).collect(),
        findings: report.findings.iter().map(finding).collect(),
        release: report.release.as_ref(),
        captured: report.traffic.as_ref().map(|traffic| traffic.total),
        captured_versions: report.traffic.as_ref().map(versions),
    })
}

fn versions(traffic: &Traffic) -> Vec<JsonVersion<'_>> {
    let rows = traffic.versions.iter().flat_map(|(name, versions)| {
        versions.iter().map(move |(version, seen)| JsonVersion { name, version: version.to_string(), seen: *seen })
    });
    rows.collect()
}

fn event(diff: &crate::events::EventDiff) -> JsonEvent<'_> {
    let mut changes: Vec<JsonChange<'_>> = diff.changes.iter().map(change).collect();
    // `witness` has room for one side, so it takes one that no other change shows.
    let shown =
        |side| changes.iter().flat_map(|change| &change.witness).filter(|witness| witness.breaks == side).count();
    if shown(Side::Consumers) > 1
        && shown(Side::Replay) == 0
        && let Some(change) = changes.iter_mut().find(|change| change.witnesses.len() == 2)
    {
        change.witness = change.witnesses.last().cloned();
    }
    JsonEvent {
        name: diff.name(),
        from: diff.from.as_ref().map(ToString::to_string),
        to: diff.to().map(ToString::to_string),
        level: diff.level(),
        format: diff.contract.format.id,
        standing: diff.standing(),
        place: place(Some(&diff.contract.at)),
        consumers: &diff.consumers,
        changes,
    }
}

fn change(change: &model::Change) -> JsonChange<'_> {
    let raw = |witness: &model::Witness| {
        Some(JsonWitness { breaks: witness.breaks, event: RawValue::from_string(witness.event.to_string()).ok()? })
    };
    let witnesses: Vec<JsonWitness> = change.witnesses.iter().filter_map(raw).collect();
    JsonChange {
        kind: change.kind.id(),
        level: change.level,
        breaks: change.breaks.each().collect(),
        path: &change.path,
        message: change.message(),
        place: place(Some(&change.at)),
        effect: if change.breaks.is_empty() { None } else { change.effect.as_deref() },
        witness: witnesses.first().cloned(),
        witnesses,
    }
}

fn finding(finding: &crate::judge::Finding) -> JsonFinding<'_> {
    JsonFinding {
        rule: finding.rule.id,
        severity: finding.severity,
        event: finding.event(),
        message: finding.message(),
        impact: finding.impact.as_deref(),
        help: &finding.help,
        place: place(finding.at.as_ref()),
        changes: finding.changes.iter().map(model::Change::message).collect(),
        fingerprint: outline::fingerprint(finding),
        reason: finding.reason.as_deref(),
        waiver: finding.waiver.as_deref(),
    }
}
