//! The walk through a page, which puts labels and fields with the heading or the item that they stand below.

mod lines;

use std::sync::Arc;

use super::fences::{self, Fence};
use super::labels::{self, EventLabel};
use super::lists;
use super::mention::{FieldBlock, Form, NamedIn};
use super::names::{self, NameForm};
use super::sections::{self, PageParts, Passage};
use super::tables::LooseTable;
use super::words::{
    PageWords, calls_removed, is_aside, is_response, speaks_of_envelope, speaks_of_events, speaks_of_payload,
    speaks_of_shared_payload, speaks_of_topic,
};
use crate::model::{SourceFile, Span};
use crate::prose::cues::names_events;
use crate::prose::markdown::vocabulary::Caption;
use crate::syntax::markdown::{Block, Cell};
use crate::words::regex;

/// Below the six levels of headings come a line that is only a name, and then list items by their indentation.
const LINE_LEVEL: usize = 7;
const ITEM_LEVEL: usize = 8;

/// What a heading, or a line that ends in a colon, says of what follows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    Fields,
    Envelope,
    Label(Caption),
    Events,
    Aside,
    Other,
}

struct PageWalk<'w> {
    file: &'w Arc<SourceFile>,
    words: &'w PageWords<'w>,
    outline: PageParts,
    /// From the whole file down to the innermost.
    open: Vec<Passage>,
    /// With the indentation of the item that gave it, if it was one.
    lead: (Lead, Option<usize>),
    /// What the last heading announced, which holds again after a sentence.
    heading_lead: Lead,
    /// The bullets above the current one, by indentation, as the start of its path.
    parents: Vec<(usize, String)>,
    /// The end of the last example that has no fence.
    read_until: usize,
    /// The list whose items the line above announced, as `lines[]:` does.
    captioned_list: Option<String>,
    /// The indentation of the item above, if that is an event's name and nothing else.
    event_item_indent: Option<usize>,
    /// Whether the last line that announced something spoke of events.
    announces_events: bool,
}

pub fn read(file: &Arc<SourceFile>, blocks: &[Block], words: &PageWords<'_>) -> PageParts {
    let mut walk = PageWalk {
        file,
        words,
        outline: PageParts::default(),
        open: vec![Passage::default()],
        lead: (Lead::Other, None),
        heading_lead: Lead::Other,
        parents: Vec::new(),
        read_until: 0,
        captioned_list: None,
        event_item_indent: None,
        announces_events: false,
    };
    for block in blocks {
        match block {
            Block::Heading { level, cell } => walk.heading(*level, cell),
            Block::Table(rows) => walk.table(&LooseTable::new(rows, words)),
            Block::Line(line) => walk.line(line),
            Block::Code { language, span } => walk.fence(language, *span),
        }
        walk.captioned_list = if let Block::Line(line) = block { lists::captioned(line) } else { None };
    }
    walk.close(0, file.text.len());
    walk.outline
}

impl PageWalk<'_> {
    fn section(&mut self) -> &mut Passage {
        self.open.last_mut().expect("the file's own section is open")
    }

    fn close(&mut self, level: usize, end: usize) {
        while let Some(mut section) = self.open.pop_if(|section| section.level >= level) {
            section.content.extent = section.content.extent.to((end..end).into());
            sections::close(section, &mut self.open, &mut self.outline);
        }
    }

    fn open(&mut self, level: usize, title: Span) -> &mut Passage {
        let start = self.file.line_around(title.start()).start;
        self.close(level, start);
        let mut passage =
            Passage { first_mention: self.outline.mentions.len(), ..Passage::new(level, (start..title.end()).into()) };
        let parent = self.section();
        (passage.is_aside, passage.is_removed) = (parent.is_aside, parent.is_removed);
        passage.content.is_listed_as_event = parent.content.is_listed_as_event;
        passage.content.family = (parent.content.extent.start(), level);
        self.open.push(passage);
        self.section()
    }

    fn is_in_event(&self) -> bool {
        self.open.iter().any(Passage::is_surely_event)
    }

    fn lead_of(&self, text: &str) -> Lead {
        match self.words.term(text) {
            Some(term @ (Caption::Consumer | Caption::Owner | Caption::Key | Caption::Topic)) if self.is_in_event() => {
                Lead::Label(term)
            }
            _ if is_aside(text) && text.split(' ').count() <= 4 => Lead::Aside,
            _ if speaks_of_envelope(text) && !self.is_in_event() => Lead::Envelope,
            _ if self.words.announce_fields(text) => Lead::Fields,
            _ if speaks_of_events(text) => Lead::Events,
            _ => Lead::Other,
        }
    }

    fn heading(&mut self, level: usize, cell: &Cell) {
        let (names, is_title) = (names::in_heading(cell), level == 1 && self.open.len() == 1);
        self.open(level, cell.span);
        (self.event_item_indent, self.announces_events) = (None, false);
        let lead = if names.is_empty() { self.lead_of(&cell.text) } else { Lead::Other };
        let section = self.section();
        section.is_envelope =
            speaks_of_envelope(&cell.text) && names.iter().all(|name| name.likeness < NameForm::PastTense);
        section.is_aside |= !is_title
            && names.is_empty()
            && is_aside(&cell.text)
            && (lead == Lead::Aside || !speaks_of_events(&cell.text));
        section.is_aside &= names.iter().all(|name| name.likeness < NameForm::PastTense);
        (section.is_title, section.is_topic) = (is_title, speaks_of_topic(&cell.text));
        section.is_shared_payload = names.is_empty() && speaks_of_shared_payload(&cell.text);
        section.is_of_payload = speaks_of_payload(&cell.text);
        section.is_removed |= !is_title && calls_removed(&cell.text);
        section.content.is_listed_as_event |= names_events(&cell.text);
        section.content.has_response = is_response(&cell.text);
        section.plain_name = if names.is_empty() { names::in_plain_heading(cell) } else { None };
        section.names = if section.is_envelope { Vec::new() } else { names };
        (self.lead, self.heading_lead) = ((lead, None), lead);
    }

    /// Where the text before `offset` on its line is only a bullet or a number, the indentation of that.
    fn item_indent(&self, offset: usize) -> Option<usize> {
        let before = &self.file.text[self.file.line_around(offset).start..offset];
        Some(regex!(r"^([ \t>]{0,64})([-*+]|[0-9]{1,9}[.)])\s").captures(before)?[1].len())
    }

    /// Ends the list items that something at this place is not inside of.
    fn leave_items(&mut self, offset: usize) {
        let line = self.file.line_around(offset);
        let indent = self.file.text[line.clone()].bytes().take(64).take_while(|byte| b" \t".contains(byte)).count();
        self.close(ITEM_LEVEL + indent, line.start);
        if self.lead.1.is_some_and(|outer| outer >= indent) && self.item_indent(offset).is_some() {
            self.lead = (self.heading_lead, None);
        }
    }

    fn table(&mut self, table: &LooseTable<'_>) {
        self.leave_items(table.span().start());
        if let Some(pairs) = table.pairs() {
            for (key, value) in pairs {
                self.labelled(key, value);
            }
        } else if let Some(fields) = table.fields(self.file) {
            let fields = match self.captioned_list.take() {
                Some(list) => fields.into_items_of(&list, table.span()),
                None => fields,
            };
            self.add_pieces(vec![FieldBlock::new(fields, Form::Table, table.span())]);
        } else {
            let mut mentions = table.events();
            let lead = self.lead.0;
            let section = self.section();
            section.content.is_unread |= mentions.is_empty() && lead == Lead::Fields;
            for mention in &mut mentions {
                mention.is_listed_as_event |= section.content.is_listed_as_event;
                if section.is_aside {
                    mention.origin = NamedIn::Reference;
                }
            }
            self.outline.mentions.extend(mentions);
        }
        self.lead = (self.heading_lead, None);
    }

    fn fence(&mut self, language: &str, span: Span) {
        self.leave_items(span.start());
        let announced = matches!(self.lead.0, Lead::Fields | Lead::Envelope);
        let is_yaml_example = language.starts_with('y') && self.is_in_event();
        match (fences::read(&self.file.text, language, span), self.lead.0) {
            (_, Lead::Aside) => {}
            (Fence::Pieces(pieces), _) => self.add_pieces(pieces),
            (Fence::Sketch(_), Lead::Label(term)) => {
                let value = labels::as_code(self.file.text[span.range()].trim(), span);
                self.section().content.labels.extend(EventLabel::new(term, value));
            }
            (Fence::Sketch(piece), _) if announced || is_yaml_example => self.add_pieces(vec![piece]),
            (Fence::Unreadable, _) => {
                let content = &mut self.section().content;
                content.is_unread = true;
                content.broken_examples.push(span);
            }
            (Fence::Other, Lead::Fields) => self.section().content.is_unread = true,
            (Fence::Sketch(_) | Fence::Other, _) => {}
        }
        self.lead = (self.heading_lead, None);
    }

    fn add_pieces(&mut self, pieces: Vec<FieldBlock>) {
        let lead = self.lead.0;
        let section = self.section();
        section.is_envelope |= lead == Lead::Envelope && section.names.is_empty();
        if lead != Lead::Aside {
            section.content.pieces.extend(pieces);
        }
    }
}
