//! `evcompat explain`, and the rule reference, from one source.

use crate::model::{ChangeKind, Explanation, Severity, Sides};
use crate::rules::{self, Rule};

/// Each with what it means by default.
fn rules() -> impl Iterator<Item = (Explanation, String)> {
    let default = |rule: &Rule| format!("default: {}", rule.default.map_or("off", Severity::name));
    rules::ALL.iter().map(move |rule| (rule.explanation(), default(rule)))
}

fn kinds() -> impl Iterator<Item = (Explanation, String)> {
    ChangeKind::ALL.iter().map(|kind| {
        let breaks = match kind.breaks() {
            Sides::NONE => "nothing",
            Sides::CONSUMERS => "consumers",
            Sides::REPLAY => "replay",
            _ => "consumers and replay",
        };
        (kind.explanation(), format!("breaks: {breaks}"))
    })
}

pub fn ids() -> impl Iterator<Item = &'static str> {
    rules().chain(kinds()).map(|(explanation, _)| explanation.id)
}

pub fn overview() -> String {
    let row = |(explanation, _): (Explanation, String)| {
        format!(
            "  {:<24}{}\n",
            explanation.id,
            explanation.what.split_inclusive(". ").next().unwrap_or_default().trim_end()
        )
    };
    let (rules, kinds): (String, String) = (rules().map(row).collect(), kinds().map(row).collect());
    format!("Rules\n{rules}\nKinds of change\n{kinds}\n`evcompat explain ID` says more.\n")
}

pub fn one(id: &str) -> Option<String> {
    let (Explanation { id, what, why, example, fix }, default) =
        rules().chain(kinds()).find(|(explanation, _)| crate::words::same_word(explanation.id, id))?;
    Some(format!(
        "{id} ({default})\n\n{what}\n\nWhy: {why}\n\nExample:\n    {}\n\nFix: {fix}\n",
        example.replace('\n', "\n    ")
    ))
}

/// docs/rules.md.
pub fn reference() -> String {
    let section = |(Explanation { id, what, why, example, fix }, default): (Explanation, String)| {
        format!("\n### {id}\n\n{what} {why}\n\n```diff\n{example}\n```\n\n- {default}\n- fix: {fix}\n")
    };
    let (rules, kinds): (String, String) = (rules().map(section).collect(), kinds().map(section).collect());
    format!(
        "# Rules and kinds of change\n\nThis page is the output of `evcompat explain --markdown`. \
         [Configuration](configuration.md) sets a rule's severity and a kind's level.\n\n## Rules\n{rules}\n## Kinds of change\n{kinds}"
    )
}
