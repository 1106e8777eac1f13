//! The standard for names and topics.

use crate::config::{Case, Naming};
use crate::contract::{Contract, MessageKind};
use crate::model::{Rule, Version};
use crate::rules::Finding;
use crate::words::{did_you_mean, regex, some_of};

/// Past tenses and participles that do not end in `ed`.
const IRREGULAR: &str = "became began begun bought bound broke broken brought built came caught chose chosen dealt did done \
    drawn drew driven fed fell fallen felt fled forbidden forgot forgotten found froze frozen gave given gone got grew grown \
    heard held hid hidden kept known laid led left lent lost made meant met paid ran ridden risen rose said saw seen sent \
    shown sold spent spoken stolen stuck taken taught thrown told took torn went woke woken won written wrote";
/// Verbs whose past is spelled like their imperative: `password_reset` happened, and `reset_password` is an order.
const UNCHANGED: &str = "bid broadcast cast cut hit let put quit read run set shut split";
const PREFIXES: [&str; 9] = ["", "re", "un", "over", "under", "pre", "up", "out", "with"];
const PARTICLES: [&str; 6] = ["up", "down", "off", "on", "out", "in"];

/// Words that end in `ed` and are no past tense.
const NOT_PAST: [&str; 12] =
    ["bed", "breed", "embed", "exceed", "feed", "need", "proceed", "red", "seed", "shed", "speed", "succeed"];

/// Whether some word of a name's part is in the past tense.
fn is_past(part: &str) -> bool {
    let words: Vec<String> =
        regex!(r"\p{Lu}?\p{Ll}+|\p{Lu}+").find_iter(part).map(|word| word.as_str().to_lowercase()).collect();
    let among = |verbs: &str, word: &str| {
        PREFIXES
            .iter()
            .filter_map(|prefix| word.strip_prefix(prefix))
            .any(|stem| verbs.split_whitespace().any(|verb| verb == stem))
    };
    let last = words.iter().rfind(|word| !PARTICLES.contains(&word.as_str()));
    words.iter().any(|word| {
        word.ends_with("ed") && !NOT_PAST.contains(&word.as_str()) || among(IRREGULAR, word) && word != "present"
    }) || last.is_some_and(|word| among(UNCHANGED, word))
}

pub fn offences(standard: &Naming, contract: &Contract) -> Vec<Finding> {
    let (name, command) = (&contract.written_name, contract.kind == MessageKind::Command);
    let patterns = if command { &standard.commands } else { &standard.events };
    let mut found = Vec::new();
    let faults =
        match patterns.iter().filter_map(|pattern| faults(standard, pattern, name, command)).min_by_key(Vec::len) {
            Some(faults) => faults,
            None if patterns.is_empty() => {
                name.split('.').filter_map(|part| wrong_case(standard.case?, part)).collect()
            }
            None => vec![misfit(patterns, name)],
        };
    if !faults.is_empty() {
        let shape = if patterns.is_empty() {
            String::new()
        } else {
            format!(" to {}", some_of(patterns.iter().map(|p| format!("`{p}`")), 4).replace(", ", " or "))
        };
        let message = format!("the name `{name}` breaks the standard: {}", faults.join("; "));
        found.push(Finding::new(Rule::EventName, message, format!("rename it{shape} before it is published")));
    }
    let versioned = format!("{}.v{}", contract.name, contract.version.major());
    let expected = if Version::split_name(name).1.is_some() { name } else { &versioned };
    for topic in contract.topics.iter().filter(|topic| standard.topic_is_name && topic.value != *expected) {
        let message = format!("{} has the topic `{}`, which is not its name", contract.name, topic.value);
        let finding = Finding::new(Rule::TopicMismatch, message, format!("use the topic `{expected}`"));
        found.push(finding.at(&topic.at).about(Version::split_name(&topic.value).0));
    }
    found
}

fn misfit(patterns: &[String], name: &str) -> String {
    let mut sizes: Vec<usize> = patterns.iter().map(|pattern| pattern.split('.').count()).collect();
    sizes.sort_unstable();
    sizes.dedup();
    let versioned = patterns.iter().all(|pattern| pattern.contains("{version}"));
    match name.split('.').count() {
        _ if versioned && Version::split_name(name).1.is_none() => "it lacks a version, such as `.v1`".to_owned(),
        size if sizes.contains(&size) => "its parts are not joined as the pattern joins them".to_owned(),
        size => {
            format!("it has {}, not {}", crate::words::count(size, "part"), some_of(sizes, 4).replace(", ", " or "))
        }
    }
}

/// What is wrong with each part of the name. `None` if it does not have the pattern's shape at all.
fn faults(standard: &Naming, pattern: &str, name: &str, command: bool) -> Option<Vec<String>> {
    let (wanted, segments): (Vec<&str>, Vec<&str>) = (pattern.split('.').collect(), name.split('.').collect());
    if wanted.len() != segments.len() || pattern.contains("{version}") && Version::split_name(name).1.is_none() {
        return None;
    }
    let mut faults = Vec::new();
    for (wanted, segment) in wanted.into_iter().zip(segments) {
        if !wanted.contains('{') {
            faults.extend((wanted != segment).then(|| format!("`{segment}` should be `{wanted}`")));
            continue;
        }
        let pieces: Vec<&str> = wanted.split(['{', '}']).collect();
        let shape = pieces
            .iter()
            .enumerate()
            .map(|(index, piece)| if index % 2 == 0 { regex::escape(piece) } else { "(.+?)".to_owned() });
        let values: Vec<&str> = match pieces[..] {
            ["", _, ""] => vec![segment],
            _ => {
                let captures =
                    regex::Regex::new(&format!("^{}$", shape.collect::<String>())).ok()?.captures(segment)?;
                captures.iter().skip(1).flatten().map(|found| found.as_str()).collect()
            }
        };
        faults.extend(
            pieces
                .iter()
                .skip(1)
                .step_by(2)
                .zip(values)
                .filter_map(|(part, value)| part_fault(standard, part, value, command)),
        );
    }
    Some(faults)
}

fn part_fault(standard: &Naming, part: &str, value: &str, command: bool) -> Option<String> {
    let is_version = regex!(r"^v[0-9]+((alpha|beta)[0-9]*)?$").is_match(value);
    if part == "version" || is_version {
        return (part != "version" || !is_version).then(|| format!("`{value}` stands where the {part} belongs"));
    }
    let allowed = standard.allow.get(part).filter(|allowed| !allowed.iter().any(|known| known == value));
    let needs_past = !command && standard.past_tense.iter().any(|past| past == part);
    standard.case.and_then(|case| wrong_case(case, value)).or_else(|| {
        if let Some(allowed) = allowed {
            let hint = did_you_mean(value, allowed.iter().map(String::as_str));
            Some(format!("the {part} `{value}` is not one of {}{hint}", some_of(allowed, 12)))
        } else if standard
            .deny
            .get(part)
            .is_some_and(|denied| denied.iter().any(|word| word.eq_ignore_ascii_case(value)))
        {
            Some(format!("the {part} may not be `{value}`"))
        } else {
            (needs_past && !is_past(value)).then(|| format!("the {part} `{value}` is not in the past tense"))
        }
    })
}

fn wrong_case(case: Case, value: &str) -> Option<String> {
    let (fits, style) = match case {
        Case::Snake => (regex!(r"^[a-z0-9]+(_[a-z0-9]+)*$").is_match(value), "lower case with `_` between words"),
        Case::Kebab => (regex!(r"^[a-z0-9]+(-[a-z0-9]+)*$").is_match(value), "lower case with `-` between words"),
    };
    (!fits).then(|| format!("`{value}` is not {style}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_past_tense_is_told_from_orders_and_nouns() {
        for part in ["created", "logged_in", "wentLive", "overpaid", "overridden", "password_reset", "shut-down"] {
            assert!(super::is_past(part), "{part}");
        }
        for part in ["create", "reset_password", "set_status", "feed", "present", "payment"] {
            assert!(!super::is_past(part), "{part}");
        }
    }
}
