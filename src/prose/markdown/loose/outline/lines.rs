//! What a line of a paragraph or a list is: a name, a label, a field or a sentence.

use super::{ITEM_LEVEL, LINE_LEVEL, Lead, PageWalk};
use crate::model::Span;
use crate::prose::cues::names_events;
use crate::prose::markdown::loose::fields::FieldTree;
use crate::prose::markdown::loose::labels::{self, EventLabel};
use crate::prose::markdown::loose::lists;
use crate::prose::markdown::loose::mention::{FieldBlock, Form, NamedIn};
use crate::prose::markdown::loose::names::{self, LooseName, NameForm};
use crate::prose::markdown::loose::sections::Passage;
use crate::prose::markdown::loose::words::is_response;
use crate::prose::markdown::vocabulary::Caption;
use crate::syntax::markdown::Cell;
use crate::words::regex;

/// The most levels of bullets that nest.
const DEEPEST: usize = 12;

impl PageWalk<'_> {
    pub(super) fn line(&mut self, line: &Cell) {
        if line.span.start() < self.read_until {
            return;
        }
        let rest = &self.file.text[line.span.start()..];
        if regex!(r#"\A\{\s*""#).is_match(rest) {
            self.read_until =
                line.span.start() + regex!(r"\n(\n|#|```)").find(rest).map_or(rest.len(), |end| end.start());
            return self.fence("json", (line.span.start()..self.read_until).into());
        }
        self.leave_items(line.span.start());

        let section = self.section();
        if section.is_of_payload && section.content.pieces.is_empty() {
            section.names_in_words.extend(line.code.iter().cloned());
        }
        let indent = self.item_indent(line.span.start());
        let is_link =
            self.file.text[line.span.end()..].trim_start_matches('*').starts_with("](") && line.code.len() < 2;
        if is_link || indent.is_some_and(|indent| self.item_under_lead(line, indent)) || self.named_line(line, indent) {
            return;
        }
        if let (Lead::Label(term), true) = (self.lead.0, lists::is_only_code(line)) {
            self.section().content.labels.extend(EventLabel::new(term, line.clone()));
            self.lead = (Lead::Other, None);
            return;
        }
        let is_bold = self.file.text[line.span.end()..].starts_with("**") && line.text.split(' ').count() <= 4;
        match labels::split(&self.file.text, line) {
            Some((key, value)) if !value.text.is_empty() => {
                if !self.labelled(key, &value) {
                    self.note_unlabelled_name(key, &value);
                    self.sentence(line);
                }
            }
            Some((key, _)) => self.announce(key, indent),
            None if is_bold || self.words.term(&line.text).is_some() => self.announce(&line.text, indent),
            None => self.sentence(line),
        }
    }

    /// A label in any language, with nothing but an event's name behind it.
    fn note_unlabelled_name(&mut self, key: &str, value: &Cell) {
        if key.split(' ').count() <= 3
            && lists::is_only_code(value)
            && let [name] = &names::in_cell(value)[..]
            && name.likeness == NameForm::PastTense
        {
            self.section().unlabelled_name.get_or_insert_with(|| name.clone());
        }
    }

    fn announce(&mut self, text: &str, indent: Option<usize>) {
        self.section().content.has_response |= is_response(text);
        self.announces_events = names_events(text);
        self.lead = (self.lead_of(text), indent);
        self.parents.clear();
        if self.lead.0 == Lead::Other && self.heading_lead == Lead::Envelope {
            self.lead.0 = Lead::Envelope;
        }
    }

    /// Reads an item as what was announced: a field, or a label's value.
    fn item_under_lead(&mut self, line: &Cell, indent: usize) -> bool {
        let key = line.text.split(':').next().unwrap_or_default();
        let is_term = |term| EventLabel::new(term, Cell::default()).is_some() && term != Caption::Status;
        let is_label = line.code.first().is_none_or(|code| !code.starts_with(key))
            && key.starts_with(char::is_uppercase)
            && line.text.contains(':')
            && (self.words.term(key).is_some_and(is_term) || self.words.announce_fields(key));
        let is_event = || names::at_start(line).is_some_and(|(name, _)| name.likeness == NameForm::PastTense);
        match self.lead.0 {
            Lead::Label(term) if !is_label => {
                let value =
                    Cell { text: key.to_owned(), code: line.code.iter().take(1).cloned().collect(), ..line.clone() };
                self.section().content.labels.extend(EventLabel::new(term, value));
                true
            }
            Lead::Fields | Lead::Envelope if !is_label && (self.is_in_event() || !is_event()) => {
                self.bullet(line, indent)
            }
            // Right below a heading, a name with a type can only be a field.
            Lead::Other if self.is_in_event() && !is_label && lists::is_typed(line) => self.bullet(line, indent),
            _ => false,
        }
    }

    fn bullet(&mut self, line: &Cell, indent: usize) -> bool {
        self.parents.retain(|(outer, _)| *outer < indent);
        let parent = self.parents.last().map_or("", |(_, path)| path);
        let Some(fields) = lists::bullet(line, parent) else { return false };
        let path = format!("{parent}{}.", regex!(r"^[\w.\[\]]*").find(&line.text).map_or("", |name| name.as_str()));
        if self.parents.len() < DEEPEST {
            self.parents.push((indent, path));
        }
        self.add_bullet(fields, line.span);
        true
    }

    /// The bullets of one list are one piece.
    fn add_bullet(&mut self, fields: FieldTree, span: Span) {
        let (file, is_envelope) = (self.file, self.lead.0 == Lead::Envelope);
        let section = self.section();
        section.is_envelope |= is_envelope;
        let follows = |last: &&mut FieldBlock| {
            last.form == Form::List && file.line_of(span.start()) <= file.line_of(last.span.end()) + 2
        };
        match section.content.pieces.last_mut().filter(follows) {
            Some(last) => {
                last.fields.absorb(fields);
                last.span = last.span.to(span);
            }
            None => section.content.pieces.push(FieldBlock::new(fields, Form::List, span)),
        }
    }

    /// Opens a section for a list item that starts with an event's name, or for a line that is nothing else.
    fn named_line(&mut self, line: &Cell, indent: Option<usize>) -> bool {
        let follows_event = self.event_item_indent.take().is_some_and(|above| Some(above) == indent);
        let lists_events = indent.is_some() && self.lead.0 == Lead::Events;
        let is_under_topic = lists_events && self.lead.0 != self.heading_lead && self.section().is_over_events();
        let has_fields = |rest: &str| indent.is_some() && lists::behind_name(rest, line).is_some();
        let is_expected = |(name, rest): &(LooseName, &str)| {
            follows_event || is_under_topic || has_fields(rest) || lists_events && name.likeness == NameForm::PastTense
        };
        let in_code = || names::in_leading_code(line).filter(is_expected);
        let Some((name, rest)) = names::at_start(line).or_else(in_code) else { return false };
        let is_event = |section: &Passage| {
            section.level != LINE_LEVEL
                && (section.is_surely_event() || !section.names.is_empty() && !section.content.pieces.is_empty())
        };
        let in_event = !is_under_topic && self.open.iter().any(is_event);
        let is_listed = !line.code.is_empty()
            && (self.lead.0 == Lead::Events && name.likeness == NameForm::Dotted || follows_event || is_under_topic)
            || lists_events && has_fields(rest);
        let stands_alone = indent.is_some() || regex!(r"^:?\s*(\(.*\))?:?$").is_match(rest);
        let is_aside = self.lead.0 == Lead::Aside || self.section().is_aside;
        if in_event || is_aside || !stands_alone || name.likeness < NameForm::PastTense && !is_listed {
            return false;
        }
        self.event_item_indent = if rest.is_empty() { indent } else { None };
        let announces_events = self.announces_events;
        let section = self.open(indent.map_or(LINE_LEVEL, |indent| ITEM_LEVEL + indent), line.span);
        section.content.origin = NamedIn::Item;
        section.names = vec![LooseName { likeness: name.likeness.max(NameForm::Introduced), ..name }];
        section.content.is_listed_as_event |= announces_events;
        if let Some(listed) = lists::behind_name(rest, line) {
            lists::read_inline(&listed, &mut section.content);
        }
        true
    }

    pub(super) fn labelled(&mut self, key: &str, value: &Cell) -> bool {
        if let Some(label) = self.words.term(key).and_then(|term| EventLabel::new(term, value.clone())) {
            // Several events may follow each other below one heading, each with a line that names it.
            let names_another = label.term == Caption::Event
                && self.section().labels(Caption::Event).next().is_some()
                && !self.section().content.pieces.is_empty();
            if names_another {
                self.open(LINE_LEVEL, value.span);
            }
            let content = &mut self.section().content;
            content.is_listed_as_event |= label.term == Caption::Event;
            content.labels.push(label);
            return true;
        }
        let lists_fields = key.split(' ').count() <= 4 && self.words.announce_fields(key);
        if lists_fields {
            lists::read_inline(value, &mut self.section().content);
            self.lead = (Lead::Fields, self.item_indent(value.span.start()));
        }
        lists_fields
    }

    fn sentence(&mut self, line: &Cell) {
        let (label, is_in_event) = (labels::in_sentence(line, self.words), self.is_in_event());
        let is_call = regex!(r"^(GET|POST|PUT|PATCH|DELETE) /").is_match(&line.text);
        let is_about_events = self.heading_lead == Lead::Events;
        let is_announced = self.lead.0 == Lead::Fields;
        let section = self.section();
        section.is_aside |= is_call && !is_in_event && !is_about_events;
        let content = &mut section.content;
        if let Some(label) = label {
            content.labels.push(label);
        } else if let Some(other) = lists::same_as(&line.text).filter(|other| names::is_identifier(other)) {
            content.same_as = Some((other, line.span));
        } else if line.code.first() == Some(&line.text) && line.text.starts_with('{')
            || is_announced && lists::is_only_code(line)
        {
            lists::read_inline(line, content);
        }
    }
}
