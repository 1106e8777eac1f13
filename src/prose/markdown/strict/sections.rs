//! Which part of a Markdown file is about which event.

use std::ops::Range;

use super::tables::ContractTable;
use crate::model::SourceFile;
use crate::prose::markdown::vocabulary::{Caption, Vocabulary};
use crate::syntax::markdown::{Block, Cell};
use crate::syntax::phrases;
use crate::words::regex;
use crate::words::tense::ends_in_the_past;

/// The part of a file that is about one event.
#[derive(Default)]
pub struct ContractSection<'b> {
    pub start: usize,
    /// The heading `Event Contract: NAME`, with that name.
    pub title: Option<(&'b Cell, String)>,
    headings: Vec<HeadingLine>,
    rows: Vec<(Caption, Cell)>,
    pub tables: Vec<ContractTable<'b>>,
    /// Those of metadata too.
    tables_read: usize,
    pub prose: Vec<&'b Cell>,
    pub listed_consumers: Vec<&'b Cell>,
}

#[derive(Clone, Copy)]
struct HeadingLine {
    level: usize,
    start: usize,
}

impl ContractSection<'_> {
    /// The contract's own text, of all up to `end`: what stands under the innermost heading that has all its parts.
    pub fn extent(&self, end: usize) -> Range<usize> {
        let tables = self.tables.iter().filter(|table| table.describes_the_event()).map(|table| &table.rows[0][0]);
        let cells = self.rows.iter().map(|(_, cell)| cell).chain(tables).chain(self.listed_consumers.iter().copied());
        let parts = cells.chain(self.title.as_ref().map(|(title, _)| *title)).map(|cell| cell.span.start());
        let (first, last) = (parts.clone().min().unwrap_or(self.start), parts.max().unwrap_or(end));
        let above = self.headings.iter().enumerate().rev().filter(|(_, heading)| heading.start <= first);
        let mut chapters = above.map(|(index, heading)| {
            let closing = self.headings[index + 1..].iter().find(|other| other.level <= heading.level);
            heading.start..closing.map_or(end, |other| other.start)
        });
        chapters.find(|chapter| chapter.contains(&last)).unwrap_or(self.start..end)
    }

    pub fn all(&self, term: Caption) -> impl Iterator<Item = &Cell> {
        self.rows.iter().filter(move |(found, _)| *found == term).map(|(_, cell)| cell)
    }

    pub fn row(&self, term: Caption) -> Option<&Cell> {
        self.all(term).next()
    }

    pub fn lists_fields(&self) -> bool {
        self.tables.iter().any(ContractTable::lists_fields)
    }

    /// "Event type" may also be a category, such as Integration, so the text most like an identifier is the name.
    pub fn name(&self) -> Option<(&Cell, String)> {
        let rows = self.all(Caption::Event).filter_map(|cell| Some((cell, as_name(&cell.text)?)));
        rows.chain(self.title.clone())
            .min_by_key(|(_, name)| (!name.contains('.'), !is_identifier(name), name.contains(' ')))
    }

    /// A title promises a contract, so a table of fields that cannot be read is not passed over.
    pub fn hides_fields(&self, text: &str) -> bool {
        let rulers = regex!(r"(?m)^[ \t>]*\|[ :]*--.*|<table").find_iter(text).count();
        let half_known = |table: &ContractTable<'_>| {
            table.may_list_fields && table.rows[0].len() > 2 && table.data_classes().is_empty()
        };
        self.title.as_ref().is_some_and(|(_, name)| is_identifier(name))
            && (rulers > self.tables_read || self.tables.iter().any(half_known))
    }
}

fn is_identifier(word: &str) -> bool {
    regex!(r"[._/:-]\w|\p{Ll}\p{Lu}").is_match(word)
}

/// A heading that is nothing but a dotted name in the past tense. A type that the contract uses has no dot.
fn is_other_event(heading: &str) -> bool {
    heading.contains('.') && !heading.contains(' ') && ends_in_the_past(heading)
}

/// Placeholders such as `<name>` are templates, not events. Words may follow `order.paid`, and belong to `Order Paid`.
fn as_name(text: &str) -> Option<String> {
    let found = regex!(r#"^["'«“]?(\w[\w./:-]*)((?: \p{Lu}\p{Ll}+)*)(?:$|[\s,(."'»”])"#).captures(text)?;
    let first = found[1].trim_end_matches('.');
    Some(if is_identifier(&found[1]) { first.to_owned() } else { [first, &found[2]].concat() })
}

fn title_name(heading: &str) -> Option<String> {
    let title = regex!(r"(?i)(?:(?:event|command)[\s_-]*contract|контракт\s+события)(\s*:|\s+[—–-])?\s*(.+)");
    let found = title.captures(heading)?;
    // Without a colon, only a dotted name is one: "Event contract guidelines" names no event.
    as_name(&found[2]).filter(|name| found.get(1).is_some() || name.contains('.'))
}

/// `**Key:** value`, with the place of the value.
fn keyed_line(source: &str, line: &Cell, vocabulary: &Vocabulary) -> Option<(Caption, Cell)> {
    let (key, value) = line.text.split_once(':')?;
    let typed = source[line.span.range()].split_once(':')?.1.trim_start_matches(['*', '_', ' ', '\t', '\u{a0}']);
    let span = (line.span.end() - typed.len()..line.span.end()).into();
    // "Status: removed orders are never sent." is a sentence.
    let is_sentence =
        phrases::without_remark(value).split_whitespace().count() > 3 && !source[line.span.range()].contains("**");
    let term = vocabulary.term(key).filter(|term| *term != Caption::Status || !is_sentence)?;
    Some((term, Cell { text: value.trim().to_owned(), span, ..line.clone() }))
}

pub fn sections<'b>(file: &SourceFile, blocks: &'b [Block], vocabulary: &'b Vocabulary) -> Vec<ContractSection<'b>> {
    let (done, section, place) = Default::default();
    let mut splitter = Splitter { file, vocabulary, done, section, place };
    for block in blocks {
        let line_start = file.line_around(block.start()).start;
        match block {
            Block::Heading { level, cell } => splitter.heading(HeadingLine { level: *level, start: line_start }, cell),
            Block::Table(rows) => splitter.table(rows, line_start),
            Block::Line(line) => splitter.line(line, line_start),
            Block::Code { .. } => {}
        }
    }
    splitter.done.push(splitter.section);
    splitter.done
}

/// Goes through a file's blocks, and starts a section at each title or further event's name.
struct Splitter<'f, 'b> {
    file: &'f SourceFile,
    vocabulary: &'b Vocabulary,
    done: Vec<ContractSection<'b>>,
    section: ContractSection<'b>,
    place: Position<'b>,
}

#[derive(Default)]
struct Position<'b> {
    /// The text of the nearest heading above.
    heading: &'b str,
    /// A table of fields stands under it already.
    has_fields: bool,
    /// The headings that the place is under, outermost first.
    outline: Vec<HeadingLine>,
    /// The highest heading since the last table or name. The next event starts there.
    lead: Option<HeadingLine>,
    /// The level of the heading that the event was named under.
    named_at: usize,
    /// Since the event's fields, a heading above that level has started a chapter.
    is_past_the_event: bool,
}

impl<'b> Splitter<'_, 'b> {
    fn heading(&mut self, heading: HeadingLine, cell: &'b Cell) {
        let place = &mut self.place;
        (place.heading, place.has_fields) = (&cell.text, false);
        place.outline.retain(|outer| outer.level < heading.level);
        place.outline.push(heading);
        if place.lead.is_none_or(|lead| lead.level >= heading.level) {
            place.lead = Some(heading);
        }
        place.is_past_the_event |= heading.level < place.named_at && self.section.lists_fields();
        if let Some(name) = title_name(&cell.text) {
            let title = Some((cell, name));
            self.begin(ContractSection { start: heading.start, title, ..ContractSection::default() });
        } else if self.section.title.is_some()
            && heading.level <= self.place.named_at
            && is_other_event(&cell.text)
            && self.section.lists_fields()
        {
            self.begin(ContractSection { start: heading.start, ..ContractSection::default() });
        }
        self.section.headings.push(heading);
    }

    fn table(&mut self, rows: &'b [Vec<Cell>], line_start: usize) {
        // In a later chapter, a table under a heading like the event's own is about something else.
        let level = self.place.outline.last().map_or(0, |own| own.level);
        let is_glossary = regex!("(?i)glossary|глоссарий").is_match(self.place.heading);
        let is_aside = self.place.is_past_the_event && (level >= self.place.named_at || is_glossary);
        let table = ContractTable::new(self.place.heading, rows, self.vocabulary, is_aside);
        let metadata = table.metadata();
        if names_event(&metadata) {
            self.name_event(line_start, self.section.row(Caption::Event).is_some());
        }
        self.place.lead = None;
        self.place.has_fields |= table.lists_fields();
        self.section.tables_read += 1;
        if metadata.is_empty() {
            self.section.tables.push(table);
        }
        self.section.rows.extend(metadata);
    }

    fn line(&mut self, line: &'b Cell, line_start: usize) {
        let source = self.file.text.as_str();
        let row = Vec::from_iter(keyed_line(source, line, self.vocabulary));
        if names_event(&row) {
            self.name_event(line_start, self.section.row(Caption::Event).is_some() && self.section.lists_fields());
            self.place.lead = None;
        }
        // Between two tables, a few words in bold are the second's heading.
        let is_bold = source[line_start..].starts_with("**") && source[line.span.end()..].starts_with("**");
        if self.place.has_fields && row.is_empty() && is_bold && line.text.split(' ').count() < 4 {
            self.place.heading = &line.text;
        }
        let is_bullet = regex!(r"^\s*[-*+]\s").is_match(&source[line_start..line.span.start().max(line_start)]);
        if is_bullet && self.vocabulary.term(self.place.heading) == Some(Caption::Consumer) {
            self.section.listed_consumers.push(line);
        } else if row.is_empty() {
            self.section.prose.push(line);
        } else {
            self.section.rows.extend(row);
        }
    }

    /// A further event takes the heading or the paragraph that leads up to its name.
    fn name_event(&mut self, line_start: usize, is_further: bool) {
        if is_further {
            let paragraph = self.file.text[..line_start].rfind("\n\n").map_or(line_start, |blank| blank + 2);
            let lead = self.place.lead.map_or(paragraph, |lead| lead.start);
            let last_name = self.section.row(Caption::Event).map_or(0, |cell| cell.span.end());
            let start = if lead > last_name { lead } else { line_start };
            let rows = self.section.rows.extract_if(.., |(_, cell)| cell.span.start() >= start).collect();
            let headings = self.section.headings.extract_if(.., |heading| heading.start >= start).collect();
            self.begin(ContractSection { start, rows, headings, ..ContractSection::default() });
        } else if self.section.title.is_none() {
            self.place.named_at = self.place.outline.last().map_or(0, |own| own.level);
        }
    }

    fn begin(&mut self, section: ContractSection<'b>) {
        self.done.push(std::mem::replace(&mut self.section, section));
        self.place.named_at = self.place.outline.last().map_or(0, |own| own.level);
        self.place.is_past_the_event = false;
    }
}

fn names_event(rows: &[(Caption, Cell)]) -> bool {
    rows.iter().any(|(term, _)| *term == Caption::Event)
}
