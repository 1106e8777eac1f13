//! Rules on captured events, for `validate`.

use super::evidence::Captured;
use super::{Checker, Rule, Violation};
use crate::events::Major;
use crate::traffic::{Cause, Fault};
use crate::words::count;

pub static PAYLOAD_INVALID: Rule = Rule {
    id: "payload-invalid",
    what: "The contract rejects the payload of a captured event, or the payload does not decode.",
    why: "Consumers are written against the contract, and fail on this event.",
    example: "- {\"orderId\": \"o-1\", \"amount\": 59.9}\n+ {\"orderId\": \"o-1\", \"amount\": \"59.90\"}",
    fix: "Correct the publisher, or give the new payload a version of its own.",
    checks: &[Checker::Traffic(payload_invalid)],
    ..Rule::ERROR
};

fn payload_invalid(captured: &Captured<'_>) -> Vec<Violation> {
    let help = "correct the publisher, or give the new payload a version of its own";
    violations(captured, Fault::Payload, ["the payload", "the field"], help)
}

pub static ENVELOPE_INVALID: Rule = Rule {
    id: "envelope-invalid",
    what: "A value that `[envelope.values]` lists is missing from a captured event, or is wrong.",
    why: "Routing, tracing and the detection of duplicates read these values from every event.",
    example: "- \"timestamp\": \"2030-01-14T10:54:00Z\"\n+ \"timestamp\": \"14.01.2030 10:54\"",
    fix: "Correct the code that wraps the event.",
    checks: &[Checker::Traffic(envelope_invalid)],
    ..Rule::ERROR
};

fn envelope_invalid(captured: &Captured<'_>) -> Vec<Violation> {
    let help = "correct the code that wraps the event; `[envelope.values]` in evcompat.toml says what is expected";
    violations(captured, Fault::Envelope, ["the envelope", "the envelope's"], help)
}

pub static HEADER_INVALID: Rule = Rule {
    id: "header-invalid",
    what: "A header that `[headers]` lists is missing from a captured event, or is wrong.",
    why: "Consumers choose a decoder, and join traces, by the headers.",
    example: "- \"headers\": [\"event_version\", \"v1\"]\n+ \"headers\": []",
    fix: "Correct the code that sets the headers.",
    checks: &[Checker::Traffic(header_invalid)],
    ..Rule::ERROR
};

fn header_invalid(captured: &Captured<'_>) -> Vec<Violation> {
    let help = "correct the code that sets the headers; `[headers]` in evcompat.toml says what is expected";
    violations(captured, Fault::Header, ["a header", "the header"], help)
}

pub static UNKNOWN_EVENT: Rule = Rule {
    id: "unknown-event",
    what: "No contract, or no version of one, matches a captured event.",
    why: "Nothing guards an event that has no contract.",
    example: "+ {\"subject\": \"shop.order.lost\", \"version\": \"1.0\"}",
    fix: "Write its contract, or name the event with `--event`.",
    checks: &[Checker::Traffic(unknown_event)],
    ..Rule::ERROR
};

fn unknown_event(captured: &Captured<'_>) -> Vec<Violation> {
    let help = "write its contract; if it has one, name it with --event, or say in `[envelope.values]` or `[headers]` \
                where the name stands";
    violations(captured, Fault::Unknown, ["an event", "the event"], help)
}

pub static KEY_MISMATCH: Rule = Rule {
    id: "key-mismatch",
    what: "The text key of a captured event is not the value of the contract's key field.",
    why: "Events about one thing then land in several partitions, and arrive out of order.",
    example: "- \"key\": \"o-1\", \"payload\": \"{\\\"orderId\\\": \\\"o-1\\\"}\"\n+ \"key\": \"c-7\", \"payload\": \"{\\\"orderId\\\": \\\"o-1\\\"}\"",
    fix: "Send the key field as the key.",
    checks: &[Checker::Traffic(key_mismatch)],
    ..Rule::ERROR
};

fn key_mismatch(captured: &Captured<'_>) -> Vec<Violation> {
    violations(captured, Fault::Key, ["the key", "the key field"], "send that field as the key")
}

pub static RETIRED_EVENT_PUBLISHED: Rule = Rule {
    id: "retired-event-published",
    what: "A captured event has a version that is retired.",
    why: "Consumers have been told that it no longer comes, and may have dropped their code for it.",
    example: "+ status: retired",
    fix: "Stop publishing it, or mark it as deprecated until then.",
    checks: &[Checker::Traffic(retired)],
    ..Rule::ERROR
};

fn retired(captured: &Captured<'_>) -> Vec<Violation> {
    let help = "stop publishing it, or mark it as deprecated until then";
    violations(captured, Fault::Retired, ["the version", "the version"], help)
}

pub static DUAL_PUBLISH_MISSING: Rule = Rule {
    id: "dual-publish-missing",
    what: "With `--complete`, a capture has a new major of an event, and lacks an older one that must still be published.",
    why: "Consumers of the old major silently get nothing.",
    example: "- {\"topic\": \"billing.order.created.v1\"}\n  {\"topic\": \"billing.order.created.v2\"}",
    fix: "Publish both majors until the old one's sunset.",
    checks: &[Checker::Traffic(dual_publish_missing)],
    ..Rule::ERROR
};

fn dual_publish_missing(captured: &Captured<'_>) -> Vec<Violation> {
    let mut found = Vec::new();
    if !captured.traffic.is_complete {
        return found;
    }
    for ((name, _), versions) in captured.inventory.events() {
        let Some(seen) = captured.traffic.versions.get(name) else { continue };
        for old in Major::published(&versions) {
            let is_due = old.sunset.is_none_or(|sunset| sunset.value > captured.today) && !old.contract.is_draft();
            let is_seen = seen.keys().any(|version| version.same_major(old.version));
            if let Some(new) = seen.keys().rfind(|version| *version > old.version)
                && is_due
                && !is_seen
            {
                let (new, major) = (new.spoken(), old.version.spoken());
                let message = format!("{name} was published as {new}, and not as {major}");
                let help = format!("publish both until the sunset of {major}");
                found.push(Violation::new(message, help).on(old.contract).about(major));
            }
        }
    }
    found
}

pub static UNDECLARED_FIELD: Rule = Rule {
    id: "undeclared-field",
    what: "The payload of a captured event has a field that its contract lacks. `forbidden-field` applies to it too.",
    why: "Consumers come to rely on it, and no check guards it.",
    example: "+ {\"orderId\": \"o-1\", \"coupon\": \"SPRING\"}",
    fix: "Add the field to the contract, or stop sending it.",
    checks: &[Checker::Traffic(undeclared)],
    ..Rule::WARNING
};

fn undeclared(captured: &Captured<'_>) -> Vec<Violation> {
    violations(captured, Fault::Undeclared, ["the payload", "the field"], "add it to the contract, or stop sending it")
}

pub fn forbidden(captured: &Captured<'_>) -> Vec<Violation> {
    violations(captured, Fault::Forbidden, ["the payload", "the field"], "stop sending it")
}

/// One for each cause. `whole` is what a cause without a subject is about, and `part` stands before a subject.
fn violations(captured: &Captured<'_>, fault: Fault, [whole, part]: [&str; 2], help: &str) -> Vec<Violation> {
    let violation = |Cause { offence, contract, events, first, .. }: &Cause| {
        let version =
            contract.as_ref().map(|own| format!("{} {}: ", own.name, own.version.spoken())).unwrap_or_default();
        let subject =
            if offence.subject.is_empty() { whole.to_owned() } else { format!("{part} `{}`", offence.subject) };
        let mut message =
            format!("{version}{subject} {} ({}, first at {first}", offence.problem, count(*events, "event"));
        if let Some(value) = offence.value.as_ref().filter(|_| captured.traffic.shows_values) {
            message += &format!(" with {value}");
        }
        let mut violation = Violation::new(message + ")", help).about(&offence.subject);
        violation.at.clone_from(&offence.at);
        contract.iter().fold(violation, Violation::on)
    };
    captured.traffic.causes(fault).map(violation).collect()
}
