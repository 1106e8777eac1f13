//! Warns of data that seems to describe events, and in which none could be read.

use std::sync::Arc;

use super::signs::{is_among_contracts, is_among_events, is_named_for_events};
use crate::formats::catalog::words::is_event_like;

use crate::formats::common::Reading;
use crate::model::{Problem, SourceFile};
use crate::prose::cues::{Cue, Cues};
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
    if seems_to_list_events(root.file) {
        let why = "it seems to describe events, but no list of them was found in it";
        let help = "list the events under `events:`, or add your own keys under `[catalog]` in evcompat.toml";
        reading.leave_unchecked(root.file.whole(), why, help);
    }
}

pub fn broken_file(file: &Arc<SourceFile>, problem: &Problem, reading: &mut Reading<'_>) {
    let has_list =
        regex!(r#"(?im)^\W*\w*(event(s|_?types|_?names)|messages|topics|subjects)["']?\s*:"#).is_match(&file.text);
    let is_template = file.text.contains("{{");
    let names = event_names(file);
    let speaks_of_events = || has_list || Cues::of(&file.text).travels();
    if !is_template
        && (seems_to_list_events(file) || is_among_events(&file.path) && !names.is_empty() && speaks_of_events())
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
fn seems_to_list_events(file: &SourceFile) -> bool {
    if !is_named_for_events(&file.path) {
        return false;
    }
    let names = event_names(file);
    let cues = Cues::of(&file.text);
    let has_key = |key: &regex::Regex| key.is_match(&file.text);
    let has_contract_keys = has_key(regex!(r#"(?im)^\W*(producer|publisher|consumer|subscriber)s?["']?\s*:"#))
        && has_key(regex!(r#"(?im)^\W*(payload|fields)["']?\s*:"#));
    // Switches such as `ItemDropped: true` have names like those of events too.
    let is_sent = [Cue::Broker, Cue::Parties, Cue::Topics, Cue::Payloads].into_iter().any(|cue| cues.has(cue));
    // A smart contract's events lie in `contracts` too.
    let is_stated_contract =
        is_among_contracts(&file.path) && !has_key(regex!(r#"(?i)\b(abi|anonymous|indexed|inputs|members)["']?\s*:"#));
    let has_names = names.len() >= 2 && (is_stated_contract || is_sent && !cues.has(Cue::SmartContract));
    has_contract_keys || has_names
}
