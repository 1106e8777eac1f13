//! The signs for and against each event of a loose page.

use std::sync::Arc;

use super::mention::{EventMention, Form, NamedIn};
use super::names::NameForm;
use crate::contract::{Sign, Weight};
use crate::model::{SourceFile, Span};
use crate::prose::cues::{Cue, Cues, against_by_path, names_events, names_messaging};
use crate::source::{file_name, folder_of};
use crate::syntax::markdown::Block;
use crate::words::regex;
use crate::words::tense::ends_in_the_past;

/// What a page's name, its folder's, or its title says that it is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PageSubject {
    Events,
    /// Topics, messages or a broker.
    Messaging,
    Other,
}

impl PageSubject {
    pub fn of(path: &str, blocks: &[Block]) -> Self {
        let titles = [file_name(path), file_name(folder_of(path)), title(blocks)];
        match (titles.into_iter().any(names_events), titles.into_iter().any(names_messaging)) {
            (true, _) => Self::Events,
            (_, true) => Self::Messaging,
            _ => Self::Other,
        }
    }
}

/// Its first heading, unless that is one chapter of several.
fn title(blocks: &[Block]) -> &str {
    let mut headings = blocks.iter().filter_map(|block| match block {
        Block::Heading { level, cell } => Some((*level, cell.text.as_str())),
        _ => None,
    });
    match (headings.next(), blocks.first()) {
        (Some((level, text)), _) if level == 1 || headings.all(|(other, _)| other > level) => text,
        (_, Some(Block::Line(line))) if line.text.split(' ').count() <= 6 => &line.text,
        _ => "",
    }
}

pub struct PageSigns {
    pub cues: Cues,
    subject: PageSubject,
    /// They speak against all of its events.
    pub against: Vec<Sign>,
    /// Whether a good part of its names tell what happened.
    tells_the_past: bool,
}

impl PageSigns {
    pub fn of(file: &Arc<SourceFile>, blocks: &[Block], events: &[EventMention]) -> Self {
        let cues = Cues::of(&file.text);
        let subject = match PageSubject::of(&file.path, blocks) {
            PageSubject::Messaging if !cues.travels() => PageSubject::Other,
            subject => subject,
        };
        let kind = |what: &str| Sign::new(Weight::OtherKind, what);
        let shown_by = |cue, what| cues.at(cue).map(|span| kind(what).at(file.at(span)));
        let against = [
            is_changelog(&file.path, blocks).then(|| kind("it is a changelog")),
            shown_by(Cue::Listeners, "its events stay within one program").filter(|_| !cues.travels()),
            shown_by(Cue::SmartContract, "it is a smart contract's log").filter(|_| !cues.has(Cue::Broker)),
            against_by_path(&file.path),
        ];
        let past = events.iter().filter(|event| is_in_the_past(event)).count();
        let tells_the_past = past > 0 && 3 * past >= events.len();
        Self { cues, subject, against: against.into_iter().flatten().collect(), tells_the_past }
    }

    pub fn is_about_events(&self) -> bool {
        self.subject != PageSubject::Other
    }

    pub fn of_event(&self, event: &EventMention, file: &Arc<SourceFile>) -> Vec<Sign> {
        let own = self.in_favour(event).map(|(weight, what)| {
            let caveat = if weight == Weight::Weak { ", but little bears that out" } else { "" };
            Sign::new(weight, [what, caveat].concat()).at(file.at(event.name.span))
        });
        let doubts =
            self.in_doubt(event).into_iter().map(|(weight, what, span)| Sign::new(weight, what).at(file.at(span)));
        own.into_iter().chain(doubts).chain(self.against.iter().cloned()).collect()
    }

    fn in_favour(&self, event: &EventMention) -> Option<(Weight, &'static str)> {
        let has = |cue| self.cues.has(cue);
        let (has_fields, is_routed, is_listed) = (event.has_fields(), event.is_routed(), event.is_listed_as_event);
        let is_identifier = event.name.likeness >= NameForm::Dotted && !event.name.is_in_words;
        let (is_past, is_sent) = (is_identifier && is_in_the_past(event), has(Cue::Broker) || has(Cue::Parties));
        let (what, is_strong, is_weak) = if self.is_about_events() {
            let page_is_firm =
                is_sent || self.tells_the_past || has_fields && is_routed || is_identifier && has(Cue::Payloads);
            let is_described = has_fields && (self.subject == PageSubject::Events || has(Cue::Payloads));
            let is_borne_out = is_routed
                || is_described
                || is_identifier && !event.name.is_of_many()
                || is_listed && !event.is_bare_topic();
            let is_strong = page_is_firm && is_borne_out && !event.is_odd_one_out;
            ("it is named on a page about events", is_strong, is_sent || has_fields || is_identifier)
        } else if is_listed {
            let is_strong = has_fields && (is_past || is_identifier && is_sent || has(Cue::Broker))
                || is_identifier && is_routed && has(Cue::Broker);
            ("it is listed as an event", is_strong, is_past || is_sent && (has_fields || is_routed))
        } else if has(Cue::Broker) {
            let is_strong = has_fields && (is_past || is_routed);
            ("it is named on a page that mentions a broker", is_strong, is_past || is_identifier && is_routed)
        } else {
            let is_weak = is_past && self.tells_the_past && (has_fields || is_routed);
            let is_strong = is_weak && has_fields && (is_routed || has(Cue::Payloads) && event.origin <= NamedIn::Row);
            ("its name tells what happened, and it has fields or a route", is_strong, is_weak)
        };
        (is_strong || is_weak).then_some((if is_strong { Weight::Strong } else { Weight::Weak }, what))
    }

    fn in_doubt(&self, event: &EventMention) -> Option<(Weight, &'static str, Span)> {
        let (cues, name) = (&self.cues, &event.name);
        let is_hook = name.text.strip_suffix("Event").is_some_and(|stem| !ends_in_the_past(stem))
            && event.pieces.iter().all(|piece| piece.form != Form::Example);
        let is_only_code =
            event.origin == NamedIn::Example && event.pieces.iter().all(|piece| piece.form == Form::Code);
        let is_published = cues.has(Cue::Broker) || cues.has(Cue::Parties) && event.is_listed_as_event;
        let (weight, what, cue) = match () {
            () if event.has_response && name.likeness < NameForm::PastTense => {
                return Some((Weight::OtherKind, "it is a request with its response", name.span));
            }
            () if is_hook && cues.has(Cue::Hooks) && !cues.travels() => (Weight::OtherKind, "it is a hook", Cue::Hooks),
            () if is_only_code && cues.has(Cue::Program) && !event.is_routed() => {
                (Weight::OtherKind, "only a sample program names it", Cue::Program)
            }
            () if !is_published => (Weight::Against, "the page describes an HTTP API", Cue::Endpoint),
            () => return None,
        };
        Some((weight, what, cues.at(cue)?))
    }
}

/// `DoubleEndedQueue` has a participle too, and does not end in it.
fn is_in_the_past(event: &EventMention) -> bool {
    (event.name.likeness == NameForm::PastTense || event.name.is_in_words) && ends_in_the_past(&event.name.text)
}

/// By its whole name, with a version or a language at most, by its folder, or by its title.
fn is_changelog(path: &str, blocks: &[Block]) -> bool {
    let name = regex!(concat!(
        r"(?i)(^|/)(change_?logs?|changes|history|release[-_]?notes|news)([-_.](v?[0-9][\w.-]*|[a-z]{2}([-_][a-z]{2})?))?\.\w+$",
        r"|(^|/)(change_?log[-_.][^/]*$|(\.changeset|changelogs?|release-notes)/)"
    ));
    let is_unreleased = |block: &Block| matches!(block, Block::Heading { cell, .. } if cell.text.trim_start_matches('[').starts_with("Unreleased"));
    name.is_match(path)
        || regex!(r"(?i)^(change ?log|release notes|releases|what's new)").is_match(title(blocks))
        || blocks.iter().any(is_unreleased)
}
