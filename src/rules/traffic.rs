//! Rules on captured events, for `validate`.

use std::sync::Arc;

use super::evidence::{Captured, Coverage, Privacy};
use super::payload::FORBIDDEN_FIELD;
use super::{Checker, Finding, Rule, Timing};
use crate::events::Major;
use crate::model::{Explanation, Severity};
use crate::traffic::{Cause, Fault};
use crate::words::count;

pub static PAYLOAD_INVALID: Rule = Rule {
    explanation: Explanation {
        id: "payload-invalid",
        what: "The contract rejects the payload of a captured event, or the payload does not decode.",
        why: "Consumers are written against the contract, and fail on this event.",
        example: "- {\"orderId\": \"o-1\", \"amount\": 59.9}\n+ {\"orderId\": \"o-1\", \"amount\": \"59.90\"}",
        fix: "Correct the publisher, or give the new payload a version of its own.",
    },
    default: Some(Severity::Error),
    timing: Timing::Always,
    check: Checker::Traffic(payload_invalid),
};

fn payload_invalid(captured: &Captured<'_>) -> Vec<Finding> {
    let help = "correct the publisher, or give the new payload a version of its own";
    findings(captured, Fault::Payload, &PAYLOAD_INVALID, ["the payload", "the field"], help)
}

pub static ENVELOPE_INVALID: Rule = Rule {
    explanation: Explanation {
        id: "envelope-invalid",
        what: "A value that `[envelope.values]` lists is missing from a captured event, or is wrong.",
        why: "Routing, tracing and the detection of duplicates read these values from every event.",
        example: "- \"timestamp\": \"2030-01-14T10:54:00Z\"\n+ \"timestamp\": \"14.01.2030 10:54\"",
        fix: "Correct the code that wraps the event.",
    },
    default: Some(Severity::Error),
    timing: Timing::Always,
    check: Checker::Traffic(envelope_invalid),
};

fn envelope_invalid(captured: &Captured<'_>) -> Vec<Finding> {
    let help = "correct the code that wraps the event; `[envelope.values]` in evcompat.toml says what is expected";
    findings(captured, Fault::Envelope, &ENVELOPE_INVALID, ["the envelope", "the envelope's"], help)
}

pub static HEADER_INVALID: Rule = Rule {
    explanation: Explanation {
        id: "header-invalid",
        what: "A header that `[headers]` lists is missing from a captured event, or is wrong.",
        why: "Consumers choose a decoder, and join traces, by the headers.",
        example: "- \"headers\": [\"event_version\", \"v1\"]\n+ \"headers\": []",
        fix: "Correct the code that sets the headers.",
    },
    default: Some(Severity::Error),
    timing: Timing::Always,
    check: Checker::Traffic(header_invalid),
};

fn header_invalid(captured: &Captured<'_>) -> Vec<Finding> {
    let help = "correct the code that sets the headers; `[headers]` in evcompat.toml says what is expected";
    findings(captured, Fault::Header, &HEADER_INVALID, ["a header", "the header"], help)
}

pub static UNKNOWN_EVENT: Rule = Rule {
    explanation: Explanation {
        id: "unknown-event",
        what: "No contract, or no version of one, matches a captured event.",
        why: "Nothing guards an event that has no contract.",
        example: "+ {\"subject\": \"shop.order.lost\", \"version\": \"1.0\"}",
        fix: "Write its contract, or name the event with `--event`.",
    },
    default: Some(Severity::Error),
    timing: Timing::Always,
    check: Checker::Traffic(unknown_event),
};

fn unknown_event(captured: &Captured<'_>) -> Vec<Finding> {
    let help = "write its contract; if it has one, name it with --event, or say in `[envelope.values]` or `[headers]` \
                where the name stands";
    findings(captured, Fault::Unknown, &UNKNOWN_EVENT, ["an event", "the event"], help)
}

pub static KEY_MISMATCH: Rule = Rule {
    explanation: Explanation {
        id: "key-mismatch",
        what: "The text key of a captured event is not the value of the contract's key field.",
        why: "Events about one thing then land in several partitions, and arrive out of order.",
        example: "- \"key\": \"o-1\", \"payload\": \"{\\\"orderId\\\": \\\"o-1\\\"}\"\n+ \"key\": \"c-7\", \"payload\": \"{\\\"orderId\\\": \\\"o-1\\\"}\"",
        fix: "Send the key field as the key.",
    },
    default: Some(Severity::Error),
    timing: Timing::Always,
    check: Checker::Traffic(key_mismatch),
};

fn key_mismatch(captured: &Captured<'_>) -> Vec<Finding> {
    findings(captured, Fault::Key, &KEY_MISMATCH, ["the key", "the key field"], "send that field as the key")
}

pub static RETIRED_EVENT_PUBLISHED: Rule = Rule {
    explanation: Explanation {
        id: "retired-event-published",
        what: "A captured event has a version that is retired.",
        why: "Consumers have been told that it no longer comes, and may have dropped their code for it.",
        example: "+ status: retired",
        fix: "Stop publishing it, or mark it as deprecated until then.",
    },
    default: Some(Severity::Error),
    timing: Timing::Always,
    check: Checker::Traffic(retired),
};

fn retired(captured: &Captured<'_>) -> Vec<Finding> {
    let help = "stop publishing it, or mark it as deprecated until then";
    findings(captured, Fault::Retired, &RETIRED_EVENT_PUBLISHED, ["the version", "the version"], help)
}

pub static DUAL_PUBLISH_MISSING: Rule = Rule {
    explanation: Explanation {
        id: "dual-publish-missing",
        what: "With `--complete`, a capture has a new major of an event, and lacks an older one that must still be published.",
        why: "Consumers of the old major silently get nothing.",
        example: "- {\"topic\": \"billing.order.created.v1\"}\n  {\"topic\": \"billing.order.created.v2\"}",
        fix: "Publish both majors until the old one's sunset.",
    },
    default: Some(Severity::Error),
    timing: Timing::Always,
    check: Checker::Traffic(dual_publish_missing),
};

fn dual_publish_missing(captured: &Captured<'_>) -> Vec<Finding> {
    let mut found = Vec::new();
    if captured.coverage == Coverage::SomeTopics {
        return found;
    }
    for ((name, _), versions) in captured.inventory.events() {
        let Some(seen) = captured.traffic.versions.get(name) else { continue };
        let contracts: Vec<_> = versions.into_iter().map(Arc::clone).collect();
        for old in Major::published(&contracts) {
            let is_due = old.sunset.is_none_or(|sunset| sunset.value > captured.today) && !old.contract.is_draft();
            let is_seen = seen.keys().any(|version| version.same_major(old.version));
            if let Some(new) = seen.keys().rfind(|version| *version > old.version)
                && is_due
                && !is_seen
            {
                let (new, major) = (new.spoken(), old.version.spoken());
                let message = format!("{name} was published as {new}, and not as {major}");
                let help = format!("publish both until the sunset of {major}");
                found.push(Finding::new(&DUAL_PUBLISH_MISSING, message, help).on(old.contract).about(major));
            }
        }
    }
    found
}

pub static UNDECLARED_FIELD: Rule = Rule {
    explanation: Explanation {
        id: "undeclared-field",
        what: "The payload of a captured event has a field that its contract lacks. `forbidden-field` applies to it too.",
        why: "Consumers come to rely on it, and no check guards it.",
        example: "+ {\"orderId\": \"o-1\", \"coupon\": \"SPRING\"}",
        fix: "Add the field to the contract, or stop sending it.",
    },
    default: Some(Severity::Warning),
    timing: Timing::Always,
    check: Checker::Traffic(undeclared),
};

fn undeclared(captured: &Captured<'_>) -> Vec<Finding> {
    let nouns = ["the payload", "the field"];
    let mut found = findings(captured, Fault::Forbidden, &FORBIDDEN_FIELD, nouns, "stop sending it");
    found.extend(findings(
        captured,
        Fault::Undeclared,
        &UNDECLARED_FIELD,
        nouns,
        "add it to the contract, or stop sending it",
    ));
    found
}

/// One for each cause. `whole` is what a cause without a subject is about, and `part` stands before a subject.
fn findings(
    captured: &Captured<'_>,
    fault: Fault,
    rule: &'static Rule,
    [whole, part]: [&str; 2],
    help: &str,
) -> Vec<Finding> {
    let finding = |Cause { offence, contract, events, first, .. }: &Cause| {
        let version =
            contract.as_ref().map(|own| format!("{} {}: ", own.name, own.version.spoken())).unwrap_or_default();
        let subject =
            if offence.subject.is_empty() { whole.to_owned() } else { format!("{part} `{}`", offence.subject) };
        let mut message =
            format!("{version}{subject} {} ({}, first at {first}", offence.problem, count(*events, "event"));
        if let (Some(value), Privacy::ShowValues) = (&offence.value, captured.privacy) {
            message += &format!(" with {value}");
        }
        let mut finding = Finding::new(rule, message + ")", help).about(&offence.subject);
        finding.at.clone_from(&offence.at);
        contract.iter().fold(finding, Finding::on)
    };
    captured.traffic.causes(fault).map(finding).collect()
}
