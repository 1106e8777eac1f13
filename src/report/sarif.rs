//! SARIF 2.1.0, as GitHub's code scanning takes it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::content::Report;
use super::{escape, outline};
use crate::judge::Finding;
use crate::model::Severity;
use crate::rules::{self, Rule};
use crate::words::shorten;

/// Code scanning keeps this many results of one run, and the file stays well below its 10 MB.
const MOST_RESULTS: usize = 5_000;
const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render(report: &Report) -> String {
    // Code scanning ignores `suppressions`, and would open an alert for a waived finding.
    let findings = Vec::from_iter(report.findings.iter().filter(|finding| finding.severity != Severity::Waived));
    let rules = rules::ALL.iter().copied().filter(|rule| findings.iter().any(|finding| finding.rule.id == rule.id));
    let cut = findings.len().checked_sub(MOST_RESULTS).filter(|cut| *cut > 0);
    let notices = cut
        .map(|cut| json!({"level": "warning", "message": {"text": format!("{cut} more findings were cut for size")}}));
    escape::json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "evcompat", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules.map(rule))}},
            "invocations": [{"executionSuccessful": report.is_whole(), "toolExecutionNotifications": Vec::from_iter(notices)}],
            "results": Vec::from_iter(findings.iter().copied().take(MOST_RESULTS).map(result)),
        }],
    }))
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.what},
        "fullDescription": {"text": format!("{} {}", rule.what, rule.why)},
        "help": {"text": rule.fix},
    })
}

fn result(finding: &Finding) -> Value {
    let (path, line) = outline::place(finding);
    // In a SARIF message, brackets make links and braces take arguments.
    let text = shorten(&outline::plain(finding), 1_500).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    let fingerprint = outline::fingerprint(finding);
    json!({
        "ruleId": finding.rule.id,
        "level": if finding.severity == Severity::Error { "error" } else { "warning" },
        "message": {"text": text.replace('{', "{{").replace('}', "}}")},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(&path, IN_PATH).to_string()},
            "region": {"startLine": line},
        }}],
        // Code scanning reads only the first key. A hash of the line would merge the events that share a type.
        "partialFingerprints": {"primaryLocationLineHash": fingerprint, "evcompat/v1": fingerprint},
    })
}
