//! For programs. Nothing is left out or shortened.

use serde_json::{Value, json};

use super::content::{Effect, Outcome, PastCommit, Replay};
use super::wording;
use crate::report::escape;

pub fn render(replay: &Replay) -> String {
    let [rules, kinds, events] = replay.tallies();
    escape::json(&json!({
        "format_version": 1,
        "history": replay.counts(),
        "summary": wording::summary(replay),
        "notes": replay.notes,
        "tallies": {"rules": rules, "kinds": kinds, "events": events},
        "settings": Vec::from_iter(replay.effects().iter().map(effect)),
        "commits": Vec::from_iter(replay.commits.iter().map(commit)),
    }))
}

fn effect(Effect { setting, lets_through, newly_fails }: &Effect) -> Value {
    json!({"setting": setting.line, "table": setting.table, "lets_through": lets_through, "newly_fails": newly_fails})
}

fn commit(commit: &PastCommit) -> Value {
    let (verdict, cause) = match &commit.outcome {
        Outcome::Passes => ("passed", None),
        Outcome::Warns => ("warned", None),
        Outcome::Fails(_) => ("failed", None),
        Outcome::NotChecked(cause) => ("not-checked", Some(cause)),
    };
    json!({
        "commit": commit.id,
        "date": commit.date,
        "subject": commit.subject,
        "verdict": verdict,
        "changed": commit.changes_contracts,
        "errors": commit.reasons(),
        "cause": cause,
        "turned_by": Vec::from_iter(commit.turned_by.iter().map(|setting| setting.line)),
    })
}
