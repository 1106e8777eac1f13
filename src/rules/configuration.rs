//! What a change does to `evcompat.toml` itself.

use super::evidence::{ConfigEdit, Edit, UnusedWaiver, WholeChange};
use super::{Checker, Rule, Violation};
use crate::config::WaiverKey;
use crate::words::did_you_mean;

/// How many findings' events a misspelt waiver is held against.
const MOST_SUGGESTED: usize = 100;

pub static CONFIG_CHANGED: Rule = Rule {
    id: "config-changed",
    what: "The change edits `evcompat.toml`, or a file of this repository that it extends, in more than its waivers and `[[consumes]]`.",
    why: "The file decides what passes, so a reviewer should read the edit. What base's configuration would have failed is reported as waived.",
    example: "+ exclude = [\"billing/**\"]",
    fix: "Review it. A gate that must not trust the change passes `--config-ref`.",
    checks: &[Checker::WholeChange(changed)],
    ..Rule::WARNING
};

fn changed(run: &WholeChange<'_>) -> Vec<Violation> {
    let Some(ConfigEdit { edit, file }) = run.config_edit else { return Vec::new() };
    let verb = match edit {
        Edit::Added => "adds",
        Edit::Altered => "edits",
        Edit::Deleted => "deletes",
    };
    let help = "have it reviewed: the file decides what passes";
    vec![Violation::new(format!("this change {verb} {}", file.path), help).at(&file.start())]
}

pub static WAIVER_UNUSED: Rule = Rule {
    id: "waiver-unused",
    what: "A new waiver covers no finding.",
    why: "Its rule, event or field is probably misspelt.",
    example: "+ [[waiver]]\n+ event = \"biling.order.created\"",
    fix: "Correct it or remove it.",
    checks: &[Checker::Waiver(unused)],
    ..Rule::WARNING
};

fn unused(unused: &UnusedWaiver<'_>) -> Option<Violation> {
    let WaiverKey { rule, event, field } = unused.waiver.key();
    let others = unused.events.iter().copied().take(MOST_SUGGESTED).filter(|other| *other != event);
    let message = format!("the waiver of {rule} for {event} covers nothing");
    let help = format!("correct its rule, event and field, or remove it{}", did_you_mean(event, others));
    let subject = format!("{rule} {event} {}", field.unwrap_or_default());
    Some(Violation::new(message, help).at(&unused.at).about(subject))
}
