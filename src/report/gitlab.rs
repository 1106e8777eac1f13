//! GitLab Code Quality.

use serde_json::json;

use super::content::Report;
use super::{escape, outline};
use crate::judge::Finding;
use crate::model::Severity;
use crate::words::shorten;

pub fn render(report: &Report) -> String {
    let entry = |finding: &Finding| {
        let (path, line) = outline::place(finding);
        json!({
            "description": shorten(&outline::plain(finding).replace('\n', " "), 2_000),
            "check_name": finding.rule.id,
            "fingerprint": outline::fingerprint(finding),
            "severity": match finding.severity {
                Severity::Error => "blocker",
                Severity::Warning => "minor",
                Severity::Waived => "info",
            },
            "location": {"path": path, "lines": {"begin": line}},
        })
    };
    escape::json(&Vec::from_iter(report.findings.iter().map(entry)))
}
