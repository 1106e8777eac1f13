//! The standards in `[naming]`, for names and topics.

mod tense;

use super::evidence::PublishedVersion;
use super::{Checker, Rule, Violation};
use crate::config::{Case, NamingStandard};
use crate::contract::{MessageKind, Naming};
use crate::model::Version;
use crate::words::{did_you_mean, regex, some_of};

pub static EVENT_NAME: Rule = Rule {
    id: "event-name",
    what: "A name breaks the standard in `[naming]`.",
    why: "Subscriptions with wildcards, access rules and searches rely on the shape of names.",
    example: "+ - name: shop.order.update",
    fix: "Rename the event before it is published.",
    checks: &[Checker::VersionStandard(event_name)],
    ..Rule::ERROR
};

fn event_name(published: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    if published.is_envelope() {
        return Vec::new();
    }
    let (standard, name, kind) =
        (&published.context.config.naming, &published.contract.identity.written_name, published.contract.kind);
    let patterns = if kind == MessageKind::Command { &standard.commands } else { &standard.events };
    let faults = match patterns.iter().filter_map(|pattern| faults(standard, pattern, name, kind)).min_by_key(Vec::len)
    {
        Some(faults) => faults,
        None if patterns.is_empty() => name.split('.').filter_map(|part| wrong_case(standard.case?, part)).collect(),
        None => vec![misfit(patterns, name)],
    };
    if faults.is_empty() {
        return Vec::new();
    }
    let shape = if patterns.is_empty() {
        String::new()
    } else {
        format!(" to {}", some_of(patterns.iter().map(|pattern| format!("`{pattern}`")), 4).replace(", ", " or "))
    };
    let message = format!("the name `{name}` breaks the standard: {}", faults.join("; "));
    let mut help = format!("rename it{shape} before it is published");
    if let Some(how) =
        published.contract.format.set_name.filter(|_| published.contract.identity.naming != Naming::Declared)
    {
        help += &format!(": {}", how.replace("{name}", "NAME"));
    }
    vec![Violation::new(message, help)]
}

pub static TOPIC_MISMATCH: Rule = Rule {
    id: "topic-mismatch",
    what: "`topic-is-name` is set, and the topic is not the event's name with its `.vN`.",
    why: "A consumer should be able to find the topic from the name.",
    example: "  // @event billing.order.created.v1\n+ // @topic prod.orders",
    fix: "Use the name as the topic.",
    checks: &[Checker::VersionStandard(topic_mismatch)],
    ..Rule::ERROR
};

fn topic_mismatch(published: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    if !published.context.config.naming.topic_is_name || published.is_envelope() {
        return Vec::new();
    }
    let contract = published.contract;
    let expected = if has_version(&contract.identity.written_name) {
        contract.identity.written_name.clone()
    } else {
        format!("{}.v{}", contract.name, contract.version.major())
    };
    let mut found = Vec::new();
    for topic in contract.routing.topics.iter().filter(|topic| topic.value != expected) {
        let message = format!("{} has the topic `{}`, which is not its name", contract.name, topic.value);
        let (unversioned, _) = Version::split_name(&topic.value);
        let violation = Violation::new(message, format!("use the topic `{expected}`"));
        found.push(violation.at(&topic.at).about(unversioned));
    }
    found
}

fn has_version(name: &str) -> bool {
    matches!(Version::split_name(name), (_, Some(_)))
}

fn misfit(patterns: &[String], name: &str) -> String {
    let mut sizes: Vec<usize> = patterns.iter().map(|pattern| pattern.split('.').count()).collect();
    sizes.sort_unstable();
    sizes.dedup();
    let versioned = patterns.iter().all(|pattern| pattern.contains("{version}"));
    match name.split('.').count() {
        _ if versioned && !has_version(name) => "it lacks a version, such as `.v1`".to_owned(),
        size if sizes.contains(&size) => "its parts are not joined as the pattern joins them".to_owned(),
        size => {
            format!("it has {}, not {}", crate::words::count(size, "part"), some_of(sizes, 4).replace(", ", " or "))
        }
    }
}

/// What is wrong with each part of the name. `None` if it does not have the pattern's shape at all.
fn faults(standard: &NamingStandard, pattern: &str, name: &str, kind: MessageKind) -> Option<Vec<String>> {
    if pattern.split('.').count() != name.split('.').count() || pattern.contains("{version}") && !has_version(name) {
        return None;
    }
    let mut faults = Vec::new();
    for (wanted, segment) in pattern.split('.').zip(name.split('.')) {
        if wanted.contains('{') {
            let parts = wanted.split(['{', '}']).skip(1).step_by(2).zip(part_values(wanted, segment)?);
            faults.extend(parts.filter_map(|(part, value)| part_fault(standard, part, value, kind)));
        } else if wanted != segment {
            faults.push(format!("`{segment}` should be `{wanted}`"));
        }
    }
    Some(faults)
}

/// What stands for each `{part}`: `order` and `paid`, for `{entity}_{action}` and `order_paid`.
fn part_values<'n>(wanted: &str, segment: &'n str) -> Option<Vec<&'n str>> {
    let pieces: Vec<&str> = wanted.split(['{', '}']).collect();
    if let ["", _, ""] = pieces[..] {
        return Some(vec![segment]);
    }
    let shape: String = (pieces.iter().enumerate())
        .map(|(index, piece)| if index % 2 == 0 { regex::escape(piece) } else { "(.+?)".to_owned() })
        .collect();
    let captures = regex::Regex::new(&format!("^{shape}$")).ok()?.captures(segment)?;
    Some(captures.iter().skip(1).flatten().map(|found| found.as_str()).collect())
}

fn part_fault(standard: &NamingStandard, part: &str, value: &str, kind: MessageKind) -> Option<String> {
    let is_version = regex!(r"^v[0-9]+((alpha|beta)[0-9]*)?$").is_match(value);
    if is_version != (part == "version") {
        return Some(format!("`{value}` stands where the {part} belongs"));
    }
    if is_version {
        return None;
    }
    if let Some(fault) = standard.case.and_then(|case| wrong_case(case, value)) {
        return Some(fault);
    }
    if let Some(allowed) = standard.allow.get(part)
        && !allowed.iter().any(|known| known == value)
    {
        let hint = did_you_mean(value, allowed.iter().map(String::as_str));
        return Some(format!("the {part} `{value}` is not one of {}{hint}", some_of(allowed, 12)));
    }
    if standard.deny.get(part).into_iter().flatten().any(|word| word.eq_ignore_ascii_case(value)) {
        return Some(format!("the {part} may not be `{value}`"));
    }
    let needs_past = kind != MessageKind::Command && standard.past_tense.iter().any(|past| past == part);
    if needs_past && !tense::is_past(value) {
        return Some(format!("the {part} `{value}` is not in the past tense"));
    }
    None
}

fn wrong_case(case: Case, value: &str) -> Option<String> {
    let (fits, style) = match case {
        Case::Snake => (regex!(r"^[a-z0-9]+(_[a-z0-9]+)*$").is_match(value), "lower case with `_` between words"),
        Case::Kebab => (regex!(r"^[a-z0-9]+(-[a-z0-9]+)*$").is_match(value), "lower case with `-` between words"),
    };
    if fits { None } else { Some(format!("`{value}` is not {style}")) }
}
