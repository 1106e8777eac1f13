//! Takes a file's blocks and gives each mention of an event, with the labels and fields that stand below it.

use super::envelope::Envelope;
use super::fences::{self, Fence};
use super::fields::Fields;
use super::labels::{self, Label};
use super::lists;
use super::mention::{Form, Gap, Mention, Origin, Piece};
use super::names::{self, Likeness, Name};
use super::sections::{self, Section};
use super::tables::Table;
use super::words::{Words, is_aside, speaks_of_envelope, speaks_of_events, speaks_of_topic};
use crate::formats::markdown::vocabulary::Term;
use crate::model::{SourceFile, Span};
use crate::syntax::markdown::{Block, Cell};
use crate::words::regex;

/// Below the six levels of headings come a line that is only a name, and then list items by their indentation.
const LINE_LEVEL: usize = 7;
const ITEM_LEVEL: usize = 8;
const DEEPEST: usize = 12;

#[derive(Default)]
pub struct Outline {
    pub mentions: Vec<Mention>,
    pub envelope: Envelope,
    pub gaps: Vec<Gap>,
}

/// What a heading, or a line that ends in a colon, says of what follows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    Fields,
    Envelope,
    Label(Term),
    Events,
    Aside,
    Other,
}

struct Walk<'w> {
    file: &'w SourceFile,
    words: &'w Words<'w>,
    outline: Outline,
    /// From the whole file down to the innermost.
    open: Vec<Section>,
    /// With the indentation of the item that gave it, if it was one.
    lead: (Lead, Option<usize>),
    /// What the last heading announced, which holds again after a sentence.
    heading_lead: Lead,
    /// The bullets above the current one, by indentation, as the start of its path.
    parents: Vec<(usize, String)>,
    /// The end of the last example that has no fence.
    read_until: usize,
}

pub fn read(file: &SourceFile, blocks: &[Block], words: &Words<'_>) -> Outline {
    let (outline, open) = (Outline::default(), vec![Section::new(0, Span::default())]);
    let mut walk = Walk {
        file,
        words,
        outline,
        open,
        lead: (Lead::Other, None),
        heading_lead: Lead::Other,
        parents: Vec::new(),
        read_until: 0,
    };
    for block in blocks {
        match block {
            Block::Heading { level, cell } => walk.heading(*level, cell),
            Block::Table(rows) => walk.table(&Table::new(rows, words)),
            Block::Line(line) => walk.line(line),
            Block::Code { language, span } => walk.fence(language, *span),
        }
    }
    walk.close(0, file.text.len());
    walk.outline
}

impl Walk<'_> {
    fn section(&mut self) -> &mut Section {
        self.open.last_mut().expect("the file's own section is open")
    }

    fn close(&mut self, level: usize, end: usize) {
        while let Some(mut section) = self.open.pop_if(|section| section.level >= level) {
            section.content.extent = section.content.extent.to((end..end).into());
            sections::close(section, &mut self.open, &mut self.outline);
        }
    }

    fn open(&mut self, level: usize, title: Span) -> &mut Section {
        let start = self.file.line_around(title.start()).start;
        self.close(level, start);
        let is_aside = self.section().is_aside;
        self.open.push(Section { is_aside, ..Section::new(level, (start..title.end()).into()) });
        self.section()
    }

    fn is_in_event(&self) -> bool {
        self.open.iter().any(Section::is_surely_event)
    }

    fn lead_of(&self, text: &str) -> Lead {
        match self.words.term(text) {
            Some(term @ (Term::Consumer | Term::Owner | Term::Key | Term::Topic)) if self.is_in_event() => {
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
        let lead = if names.is_empty() { self.lead_of(&cell.text) } else { Lead::Other };
        let section = self.section();
        section.is_envelope =
            speaks_of_envelope(&cell.text) && names.iter().all(|name| name.likeness < Likeness::PastTense);
        section.is_aside |= !is_title
            && names.is_empty()
            && is_aside(&cell.text)
            && (lead == Lead::Aside || !speaks_of_events(&cell.text));
        section.is_aside &= names.iter().all(|name| name.likeness < Likeness::PastTense);
        (section.is_title, section.is_topic) = (is_title, speaks_of_topic(&cell.text));
        section.plain_name = names::in_plain_heading(cell);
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

    fn line(&mut self, line: &Cell) {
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
        let indent = self.item_indent(line.span.start());
        let is_link = self.file.text[line.span.end()..].starts_with("](#");
        if is_link || indent.is_some_and(|indent| self.item_under_lead(line, indent)) || self.named_line(line, indent) {
            return;
        }
        let is_bold = self.file.text[line.span.end()..].starts_with("**") && line.text.split(' ').count() <= 4;
        match labels::split(&self.file.text, line) {
            Some((key, value)) if !value.text.is_empty() => {
                if !self.labelled(key, &value) {
                    self.sentence(line);
                }
            }
            Some((key, _)) => self.announce(key, indent),
            None if is_bold || self.words.term(&line.text).is_some() => self.announce(&line.text, indent),
            None => self.sentence(line),
        }
    }

    fn announce(&mut self, text: &str, indent: Option<usize>) {
        self.lead = (self.lead_of(text), indent);
        self.parents.clear();
        if self.lead.0 == Lead::Other && self.heading_lead == Lead::Envelope {
            self.lead.0 = Lead::Envelope;
        }
    }

    /// Reads an item as what was announced: a field, or a label's value.
    fn item_under_lead(&mut self, line: &Cell, indent: usize) -> bool {
        let key = line.text.split(':').next().unwrap_or_default();
        let is_label = line.code.first().is_none_or(|code| !code.starts_with(key))
            && key.starts_with(char::is_uppercase)
            && line.text.contains(':')
            && (self
                .words
                .term(key)
                .is_some_and(|term| Label::new(term, Cell::default()).is_some() && term != Term::Status)
                || self.words.announce_fields(key));
        let is_event = || names::at_start(line).is_some_and(|(name, _)| name.likeness == Likeness::PastTense);
        match self.lead.0 {
            Lead::Label(term) if !is_label => {
                let value =
                    Cell { text: key.to_owned(), code: line.code.iter().take(1).cloned().collect(), ..line.clone() };
                self.section().content.labels.extend(Label::new(term, value));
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
    fn add_bullet(&mut self, fields: Fields, span: Span) {
        let (file, is_envelope) = (self.file, self.lead.0 == Lead::Envelope);
        let section = self.section();
        section.is_envelope |= is_envelope;
        let follows = |last: &&mut Piece| {
            last.form == Form::List && file.line_of(span.start()) <= file.line_of(last.span.end()) + 2
        };
        match section.content.pieces.last_mut().filter(follows) {
            Some(last) => {
                last.fields.absorb(fields);
                last.span = last.span.to(span);
            }
            None => section.content.pieces.push(Piece::new(fields, Form::List, span)),
        }
    }

    /// Opens a section for a list item that starts with an event's name, or for a line that is nothing else.
    fn named_line(&mut self, line: &Cell, indent: Option<usize>) -> bool {
        let Some((name, rest)) = names::at_start(line) else { return false };
        let in_event = self.open.iter().any(|section| section.level != LINE_LEVEL && section.is_surely_event());
        let is_listed = self.lead.0 == Lead::Events && !line.code.is_empty() && name.likeness == Likeness::Dotted;
        let stands_alone = indent.is_some() || regex!(r"^:?\s*(\(.*\))?:?$").is_match(rest);
        let is_aside = self.lead.0 == Lead::Aside || self.section().is_aside;
        if in_event || is_aside || !stands_alone || name.likeness < Likeness::PastTense && !is_listed {
            return false;
        }
        let section = self.open(indent.map_or(LINE_LEVEL, |indent| ITEM_LEVEL + indent), line.span);
        section.content.origin = Origin::Item;
        section.names = vec![Name { likeness: name.likeness.max(Likeness::Introduced), ..name }];
        let behind = regex!(r"(?i)(?:payload|fields|data|campos)\s*:\s*(.+)").captures(rest);
        match (lists::braced(rest, line.span), behind) {
            (Some(fields), _) => section.content.pieces.push(Piece::new(fields, Form::List, line.span)),
            (_, Some(found)) => {
                let code = line.code.iter().skip(1).cloned().collect();
                lists::read_inline(&Cell { text: found[1].to_owned(), code, ..line.clone() }, &mut section.content);
            }
            _ if line.code.len() > 1 => section.content.sentences.push(line.span),
            _ => {}
        }
        true
    }

    fn labelled(&mut self, key: &str, value: &Cell) -> bool {
        if let Some(label) = self.words.term(key).and_then(|term| Label::new(term, value.clone())) {
            // Several events may follow each other below one heading, each with a line that names it.
            let names_another = label.term == Term::Event
                && self.section().labels(Term::Event).next().is_some()
                && !self.section().content.pieces.is_empty();
            if names_another {
                self.open(LINE_LEVEL, value.span);
            }
            self.section().content.labels.push(label);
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
        } else if !line.code.is_empty() || regex!(r"\p{Ll}(_\p{Ll}|\p{Lu})").is_match(&line.text) {
            content.sentences.push(line.span);
        }
    }

    fn table(&mut self, table: &Table<'_>) {
        self.leave_items(table.span().start());
        if let Some(pairs) = table.pairs() {
            for (key, value) in pairs {
                self.labelled(key, value);
            }
        } else if let Some(fields) = table.fields() {
            self.add_pieces(vec![Piece::new(fields, Form::Table, table.span())]);
        } else {
            let mut mentions = table.events();
            if self.section().is_aside {
                mentions.iter_mut().for_each(|mention| mention.origin = Origin::Reference);
            } else if mentions.is_empty() && self.lead.0 == Lead::Fields {
                self.section()
                    .content
                    .unread
                    .push(Gap { span: table.span(), why: "this table has no column of fields" });
            }
            if mentions.is_empty() {
                self.section().content.sentences.push(table.span());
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
                self.section().content.labels.extend(Label::new(term, value));
            }
            (Fence::Sketch(piece), _) if announced || is_yaml_example => self.add_pieces(vec![piece]),
            (Fence::Unreadable, _) => {
                self.section().content.unread.push(Gap { span, why: "this example cannot be read" })
            }
            (Fence::Other, Lead::Fields) => {
                self.section().content.unread.push(Gap { span, why: "no fields were found in this block" });
            }
            (Fence::Sketch(_) | Fence::Other, _) => self.section().content.sentences.push(span),
        }
        self.lead = (self.heading_lead, None);
    }

    fn add_pieces(&mut self, pieces: Vec<Piece>) {
        let lead = self.lead.0;
        let section = self.section();
        section.is_envelope |= lead == Lead::Envelope && section.names.is_empty();
        if lead != Lead::Aside {
            section.content.pieces.extend(pieces);
        }
    }
}
