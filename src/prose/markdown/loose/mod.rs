//! Takes Markdown that follows no template, and gives its contracts and what could not be read of them.
//!
//! `outline` walks the file and finds mentions of events, with `names`, `tables`, `lists`, `fences` and `labels`.
//! `merge` joins the mentions of one event, `assigned` and `envelope` add up its fields, and `contract` writes the
//! result down.

mod assigned;
mod code;
mod contract;
mod envelope;
mod examples;
mod fences;
mod fields;
mod labels;
mod lists;
mod mention;
mod merge;
mod names;
mod outline;
mod sections;
mod tables;
mod words;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::vocabulary::Vocabulary;
use crate::contract::Repair;
use crate::formats::common::Reading;
use crate::formats::repair::{Attempt, Draft, Task};
use crate::model::{Flaw, MAX_FIELDS, SourceFile, Version};
use crate::prose::evidence::Evidence;
use crate::syntax::Library;
use crate::words::tense::tells_what_happened;
use crate::words::{count, regex};
use contract::FORMAT;
use mention::{EventMention, NamedIn, Omission};
use sections::PageParts;

const HELP: &str = "give each event a heading with its name, and below it a JSON example or a table of fields";

/// False if the file surely describes no event. It asks for less than the evidence does, so that a file whose prose
/// is reworded is still looked at.
pub fn may_describe_events(file: &SourceFile) -> bool {
    let suggestive = regex!(concat!(
        r"(?m)^[#|].*(?i-u:event|topic|routing[ _-]?key|payload|consumer)|(?i-u:kafka|rabbitmq)",
        r"|^ *[#|*+-].*([a-z0-9][._:][a-z]+|[a-z0-9][A-Z][a-z]+|[A-Z0-9]_[A-Z]+)(ed|ED|[ai]d[oa])(?-u:\b)"
    ));
    let translated = regex!("(?i)[ée]v[ée]nement|ereignis|событи|топик|事件");
    let headings = regex!(r"(?m)^#.*").find_iter(&file.text);
    let mut names = headings.flat_map(|heading| heading.as_str().split(' ')).filter(|word| names::is_identifier(word));
    path_suggests_events(&file.path)
        || suggestive.is_match(&file.text)
        || translated.is_match(&file.text)
        || names.any(tells_what_happened)
}

fn path_suggests_events(path: &str) -> bool {
    regex!("(?i-u)event|topic|messag|ereignis|evenement").is_match(path)
}

/// Whether the file shows programs, and names events only in its code.
fn is_guide(text: &str, events: &[EventMention]) -> bool {
    let program =
        regex!(r"(?m)^ *(import |using [A-Z]|from [a-z_.]+ import |func |def |await |npm i|pip install|go get )");
    events.iter().all(|event| event.origin == NamedIn::Example) && program.find_iter(text).nth(1).is_some()
}

/// What one file says, before it is known whether to believe it.
pub struct LoosePage {
    events: Vec<EventMention>,
    envelope: envelope::PageEnvelope,
    gaps: Vec<Omission>,
    evidence: Evidence,
    /// Whether it seems to describe events even if none could be read.
    speaks_of_events: bool,
}

impl LoosePage {
    pub fn of(file: &Arc<SourceFile>, library: &Library, vocabulary: &Vocabulary) -> Self {
        let is_read = file.flaw.is_none_or(|flaw| flaw == Flaw::NotUnicode) && file.line_starts().len() <= MAX_FIELDS;
        let is_history = regex!(r"(?i)(^|/)(change_?log|changes|history|release[-_]?notes|news)[^/]*$|\.changeset/");
        let is_registry = regex!(r"\A(.*\n){0,4}.*Written by `evcompat registry`").is_match(&file.text);
        let text = if is_registry || is_history.is_match(&file.path) { "" } else { file.text.as_str() };
        let blocks = if is_read && !text.is_empty() { library.blocks(file) } else { &[] };
        let PageParts { mentions, envelope, shared_payload, assigned, envelope_in_words, mut gaps } =
            outline::read(file, blocks, &words::PageWords(vocabulary));
        let events = merge::events(mentions, shared_payload, assigned, &mut gaps);
        if envelope.is_empty() && !events.is_empty() {
            gaps.extend(envelope_in_words.into_iter().filter_map(|span| envelope::in_words(text, span)));
        }
        let in_html = regex!(r"(?is)<table.*?(</table>|\z)").find_iter(text);
        gaps.extend(in_html.map(|table| Omission { span: table.range().into(), why: "a table in HTML is not read" }));

        let mut names: Vec<&str> = events.iter().map(|event| event.name.text.as_str()).collect();
        if names.is_empty() {
            let coded =
                regex!(r#"(?m)(?:^|[`"*])([\w.:-]+)(?:$|[`"*])"#).captures_iter(text).filter_map(|found| found.get(1));
            names.extend(coded.map(|name| name.as_str()).filter(|name| tells_what_happened(name)));
        }
        let evidence = Evidence::of(text, &names);
        let title = regex!(r"(?i)\A\s*#.*(event|topic|messag|[ée]v[ée]nement|ereignis|событи|事件)");
        let is_titled = path_suggests_events(&file.path) || title.is_match(text);
        let has_traces = !names.is_empty() || !gaps.is_empty() || !envelope.is_empty();
        // The bodies of requests and responses leave names and stray fields, but no part that could not be read.
        let are_http_bodies = || gaps.iter().all(Omission::is_stray_fields) && evidence.has_only_http(text);
        let speaks_of_events = is_titled && has_traces && !are_http_bodies();
        Self { events, envelope, gaps, evidence, speaks_of_events }
    }

    /// `formal` are the events that the same file has formal contracts for.
    pub fn report(self, file: &Arc<SourceFile>, formal: &[String], reading: &mut Reading<'_>) {
        let Self { mut events, envelope, mut gaps, evidence, speaks_of_events } = self;
        if !formal.is_empty() {
            let known: FxHashSet<String> = formal.iter().map(|name| names::key(name)).collect();
            events.retain(|event| event.has_only_examples() && !event.keys().any(|key| known.contains(&key)));
            gaps.clear();
            if events.is_empty() {
                return;
            }
        }
        // Each event gets its own copy of the envelope.
        let is_too_large =
            events.len() * envelope.size() + events.iter().map(EventMention::size).sum::<usize>() > 2 * MAX_FIELDS;
        if is_too_large {
            events.iter_mut().for_each(|event| event.is_unread = true);
            gaps = vec![Omission { span: file.whole().span, why: "its events have too many fields to compare" }];
        }
        let is_guide = is_guide(&file.text, &events);
        let is_believed = evidence.is_about_events() && !is_guide;
        let names_events = events.iter().any(EventMention::is_surely_no_topic);
        let mut described = 0;
        for event in &events {
            let contract = contract::of(event, &envelope, file, &mut reading.types.json.schemas);
            if names_events && event.is_bare_topic() {
                gaps.push(Omission { span: event.extent, why: "it is not clear which events this topic carries" });
                reading.keep_helper(contract);
            } else if is_believed {
                described += 1;
                reading.describe(file, Ok(contract));
            } else {
                // It counts if the other side has the evidence, so that rewording prose removes no event.
                reading.keep_helper(contract);
            }
        }
        if is_believed && !events.is_empty() {
            reading.explain(file, format!("{} read from loose text; {evidence}", count(described, "event")));
            gaps.into_iter().for_each(|gap| reading.leave_unchecked(file.at(gap.span), gap.why, HELP));
        } else if is_believed && speaks_of_events {
            let why = format!("it seems to describe events ({evidence}), but no heading, row or list item names one");
            reading.leave_unchecked(file.whole(), why, HELP);
        } else if speaks_of_events && evidence.leaves_doubt() && !is_guide {
            let why = format!("it may describe events, and is not read: {evidence}");
            reading.leave_unchecked(file.whole(), why, HELP);
        } else if is_guide {
            reading.explain(file, "it looks like a guide, whose code only illustrates events");
        } else if !events.is_empty() || path_suggests_events(&file.path) {
            reading.explain(file, if is_believed { "it names no event".to_owned() } else { evidence.to_string() });
        }
    }
}

/// Raises a version that is written down. Loose text has no form to copy, so for the rest it says what to write.
pub fn repair(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    let Repair { old, new, version, keep_old } = task.repair;
    let step = |words: &str, version: &Version| words.replace("{version}", &version.to_string());
    if *keep_old {
        let sunset = FORMAT.set_sunset.replace("{date}", &task.sunset.to_string());
        let next = step(FORMAT.add_major, version);
        return Err(format!("it is loose text; keep {} as it was and {sunset}, and {next}", old.version.spoken()));
    }
    if new.versioning.marks.is_empty() {
        return Err(format!("its version is not written down; {}", step(FORMAT.set_version, version)));
    }
    task.renumber(draft)
}
