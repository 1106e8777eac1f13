//! Takes what the reader passed over, and notes whatever of it seems to describe events.

use std::sync::Arc;

use super::signs::{is_among_contracts, is_among_events, is_named_for_events};
use crate::formats::catalog::names::is_event_like;

use crate::formats::common::Reading;
use crate::model::{Problem, SourceFile};
use crate::prose::evidence::Evidence;
use crate::words::tense::tells_what_happened;

use crate::syntax::document::Doc;
use crate::words::regex;

pub fn unnamed(entries: &[Doc<'_>], reading: &mut Reading<'_>) {
    for entry in entries {
        let help = "give it a `name`, or add the key that names it to `name` under `[catalog]` in evcompat.toml";
        reading.leave_unchecked(entry.extent(), "an entry has a payload, and no name that could be read", help);
    }
}

/// A document in which no list of events was found, or none that was convincing.
pub fn document(root: Doc<'_>, reading: &mut Reading<'_>) {
    if let Some(evidence) = evidence(root.file) {
        let why = format!("no list of events was found in it, though {evidence}");
        let help = "list the events under `events:`, or add your own keys under `[catalog]` in evcompat.toml";
        reading.leave_unchecked(root.file.whole(), why, help);
    }
}

pub fn broken_file(file: &Arc<SourceFile>, problem: &Problem, reading: &mut Reading<'_>) {
    let has_list = regex!(r#"(?im)^\W*\w*(events|messages|topics|subjects)["']?\s*:"#).is_match(&file.text);
    let is_template = file.text.contains("{{");
    let names = event_names(file);
    let speaks_of_events = || has_list || Evidence::of(&file.text, &names).is_about_events();
    if !is_template
        && (evidence(file).is_some() || is_among_events(&file.path) && !names.is_empty() && speaks_of_events())
    {
        let why = format!("line {} cannot be parsed: {}", problem.at.line(), problem.message);
        reading.leave_unchecked(file.whole(), why, "mend the file");
    }
}

fn event_names(file: &SourceFile) -> Vec<&str> {
    let words = regex!(r"\w[\w.-]*\w").find_iter(&file.text).map(|word| word.as_str());
    let is_field = |word: &str| regex!(r"(_at|At|_by|By|_on|_id|Id)$").is_match(word);
    let mut names: Vec<&str> =
        words.filter(|word| tells_what_happened(word) && is_event_like(word) && !is_field(word)).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// With no structure to go by, the file's name must agree with its keys, or with the names and words in it.
fn evidence(file: &SourceFile) -> Option<Evidence> {
    if !is_named_for_events(&file.path) {
        return None;
    }
    let names = event_names(file);
    let evidence = Evidence::of(&file.text, &names);
    let has_key = |key: &regex::Regex| key.is_match(&file.text);
    let has_contract_keys = has_key(regex!(r#"(?im)^\W*(producer|publisher|consumer|subscriber)s?["']?\s*:"#))
        && has_key(regex!(r#"(?im)^\W*(payload|fields)["']?\s*:"#));
    // Switches such as `ItemDropped: true` have names like those of events too.
    let is_sent =
        file.path.contains("contract") || regex!(r"(?i)payload|topic|produc|publish|consum").is_match(&file.text);
    // A smart contract's events lie in `contracts` too.
    let is_stated_contract =
        is_among_contracts(&file.path) && !has_key(regex!(r#"(?i)\b(abi|anonymous|indexed|inputs|members)["']?\s*:"#));
    let has_names = names.len() >= 2 && (is_stated_contract || is_sent && evidence.is_about_events());
    (has_contract_keys || has_names).then_some(evidence)
}
