//! Markdown that follows no template.
//!
//! `outline` walks the page and finds mentions of events, with `names`, `tables`, `lists`, `fences` and `labels`.
//! `stray` finds the events for fields that stand below no name, `merge` joins the mentions of one event, `signs` says
//! what speaks for it, and `contract` writes it down. What they pass over is left to `lost_names`.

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
mod signs;
mod stray;
mod tables;
mod words;

use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use signs::PageSubject;

use super::vocabulary::Vocabulary;
use crate::contract::{Repair, Sign, Weight};
use crate::formats::common::Reading;
use crate::formats::repair::{Attempt, Draft, Task};
use crate::model::{Flaw, MAX_FIELDS, SourceFile, Span, Version};
use crate::prose::cues::Cue;
use crate::syntax::Library;
use crate::words::regex;
use crate::words::tense::{ends_in_the_past, tells_what_happened};
use contract::FORMAT;
use envelope::PageEnvelope;
use mention::{EventMention, Form, NamedIn};
use signs::PageSigns;

const HELP: &str = "give each event a heading with its name, and below it a JSON example or a table of fields";

/// False if the file surely describes no event. It asks for less than the signs do, so that a file whose prose is
/// reworded is still looked at.
pub fn may_describe_events(file: &SourceFile) -> bool {
    let suggestive = regex!(concat!(
        r"(?m)^[#|].*(?i-u:event|topic|routing[ _-]?key|payload|consumer)|(?i-u:kafka|rabbitmq|\b(nats|amqp|mqtt|sqs)\b)",
        r"|^ *[#|*+-].*([a-z0-9][._:][a-z]+|[a-z0-9][A-Z][a-z]+|[A-Z0-9]_[A-Z]+)(ed|ED|[ai]d[oa])(?-u:\b)",
        "|(?i:[ée]v[ée]nement|ereignis|событи|топик|事件)"
    ));
    let headings = file.text.lines().filter(|line| line.starts_with('#'));
    let mut names = headings.flat_map(|heading| heading.split(' ')).filter(|word| names::is_identifier(word));
    regex!("(?i-u)event|topic|messag|ereignis|evenement").is_match(&file.path)
        || suggestive.is_match(&file.text)
        || names.any(tells_what_happened)
}

/// The candidates of one page.
pub struct LoosePage {
    events: Vec<EventMention>,
    envelope: PageEnvelope,
    signs: PageSigns,
    /// Whether it has fields that belong to no event.
    has_stray_fields: bool,
}

impl LoosePage {
    pub fn of(file: &Arc<SourceFile>, library: &Library, vocabulary: &Vocabulary) -> Self {
        let is_read = file.flaw.is_none_or(|flaw| flaw == Flaw::NotUnicode) && file.line_starts().len() <= MAX_FIELDS;
        let blocks = if is_read { library.blocks(file) } else { &[] };
        let mut parts = outline::read(file, blocks, &words::PageWords(vocabulary));
        let has_stray_fields = !parts.unnamed.is_empty() || !parts.envelope.is_empty();
        stray::adopt(parts.unnamed, parts.stray_topics, &mut parts.mentions);
        parts.mentions.retain(|mention| !mention.is_withdrawn(file));
        let events = merge::events(parts.mentions, &parts.shared_payload, parts.assigned);
        Self { signs: PageSigns::of(file, blocks, &events), events, envelope: parts.envelope, has_stray_fields }
    }

    /// `formal` are the names and the extents of the same file's formal contracts.
    pub fn report(mut self, file: &Arc<SourceFile>, formal: &[(String, Span)], reading: &mut Reading<'_>) {
        if !formal.is_empty() {
            self.keep_beside(formal);
        } else if self.events.is_empty() {
            return self.report_nothing_found(file, reading);
        }
        // Each event gets its own copy of the envelope.
        let size = self.events.len() * self.envelope.size() + self.events.iter().map(EventMention::size).sum::<usize>();
        let is_too_large = size > 2 * MAX_FIELDS;
        let names_events = self.events.iter().any(EventMention::is_surely_no_topic);
        let (mut gaps, mut has_favour) = (Vec::new(), false);
        for event in &mut self.events {
            event.is_unread |= is_too_large;
            let mut contract = contract::of(event, &self.envelope, file, &mut reading.types.json.schemas);
            contract.signs = self.signs.of_event(event, file);
            if names_events && event.is_bare_topic() {
                contract.signs.push(Sign::new(Weight::OtherKind, "it is a topic beside the events that it carries"));
            }
            if contract.has_firm_sign() && contract.signs.iter().all(|sign| sign.weight != Weight::OtherKind) {
                has_favour = true;
                gaps.extend(event.broken_examples.iter().map(|span| (*span, "this example cannot be read")));
            }
            reading.describe(file, Ok(contract));
        }
        if has_favour && is_too_large {
            gaps = vec![(file.whole().span, "its events have too many fields to compare")];
        } else if has_favour && formal.is_empty() && self.signs.is_about_events() && self.signs.cues.has(Cue::HtmlTable)
        {
            let tables = regex!(r"(?is)<table.*?(</table>|\z)").find_iter(&file.text);
            gaps.extend(tables.map(|table| (table.range().into(), "a table in HTML is not read")));
        }
        gaps.into_iter().for_each(|(span, why)| reading.leave_unchecked(file.at(span), why, HELP));
    }

    /// A formal contract has all the tables and lists within it, so only an example there can be of another event.
    fn keep_beside(&mut self, formal: &[(String, Span)]) {
        let known: FxHashSet<String> = formal.iter().map(|(name, _)| names::key(name)).collect();
        self.events.retain(|event| {
            let earlier = &formal[..formal.partition_point(|(_, extent)| extent.start() < event.extent.end())];
            let overlaps = earlier.last().is_some_and(|(_, extent)| extent.end() > event.extent.start());
            let is_apart = !overlaps || event.pieces.iter().all(|piece| piece.form == Form::Example);
            let is_own = event.origin == NamedIn::Heading && !event.name.is_in_words && !event.pieces.is_empty();
            is_own && is_apart && !event.keys().any(|key| known.contains(&key))
        });
    }

    fn report_nothing_found(&self, file: &Arc<SourceFile>, reading: &mut Reading<'_>) {
        let PageSigns { cues, against, .. } = &self.signs;
        if let Some(sign) = against.first() {
            return reading.explain(file, &sign.what);
        }
        let has_names = || {
            let words = regex!(r"\w+([.:_-]\w+)+|\p{Lu}\p{Ll}+\p{Lu}\w+").find_iter(&file.text);
            words.map(|word| word.as_str()).any(|word| tells_what_happened(word) && ends_in_the_past(word))
        };
        let has_messages = self.has_stray_fields
            && cues.has(Cue::Broker)
            && [Cue::Topics, Cue::Parties, Cue::Payloads].into_iter().any(|cue| cues.has(cue));
        // The bodies of requests and responses leave names and stray fields too.
        let is_http =
            cues.has(Cue::Request) && ![Cue::Broker, Cue::Topics, Cue::HtmlTable].into_iter().any(|cue| cues.has(cue));
        if self.signs.is_about_events() && !is_http && (has_messages || has_names()) {
            let why = "it seems to describe events, but no heading, row or list item names one";
            reading.leave_unchecked(file.whole(), why, HELP);
        } else {
            reading.explain(file, "no heading, row or list item names an event");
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
