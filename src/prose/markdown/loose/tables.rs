//! What a table holds: fields, the labels of one event, or a row for each event.

use std::sync::Arc;

use super::examples::{says_optional, type_word};
use super::fields::{FieldTree, LooseField};
use super::labels::EventLabel;
use super::lists;
use super::mention::{EventMention, NamedIn};
use super::names::{self, NameForm};
use super::words::{PageWords, is_aside, is_exchange, is_of_settings, is_storage, is_vague, speaks_of_payload};
use crate::model::{SourceFile, Span};
use crate::prose::cues::names_events;
use crate::prose::markdown::retirement::MarkColumns;
use crate::prose::markdown::vocabulary::Caption;
use crate::syntax::markdown::Cell;
use crate::syntax::phrases::{is_tick, qualified_requirement, without_remark};
use crate::words::regex;

/// More names than this in a cell make it a list of something else.
const MOST_NAMES: usize = 16;

pub struct LooseTable<'t> {
    header: &'t [Cell],
    body: &'t [Vec<Cell>],
    terms: Vec<Option<Caption>>,
    words: &'t PageWords<'t>,
}

impl<'t> LooseTable<'t> {
    pub fn new(rows: &'t [Vec<Cell>], words: &'t PageWords<'t>) -> Self {
        let terms = rows[0].iter().map(|cell| words.header_term(&cell.text)).collect();
        Self { header: &rows[0], body: &rows[1..], terms, words }
    }

    pub fn span(&self) -> Span {
        self.header[0].span.to(span_of(self.body.last().map_or(self.header, Vec::as_slice)))
    }

    fn column(&self, term: Caption) -> Option<usize> {
        self.terms.iter().position(|found| *found == Some(term))
    }

    /// Whether at least half of a column's cells have a name that is this like an event's. Templates have no say.
    fn has_names(&self, column: usize, least: NameForm) -> bool {
        let cells = self.body.iter().map(|row| &row[column]);
        let needed = cells.clone().filter(|cell| !cell.text.contains(['{', '<', '*'])).count().div_ceil(2).max(1);
        cells.filter(|cell| names::in_cell(cell).iter().any(|name| name.likeness >= least)).nth(needed - 1).is_some()
    }

    /// The keys and values of a table of two columns.
    pub fn pairs(&self) -> Option<Vec<(&'t str, &'t Cell)>> {
        let is_label = |key: &Cell| {
            use Caption::{Consumer, Event, Owner, Topic};
            key.code.is_empty() && matches!(self.words.term(&key.text), Some(Topic | Owner | Consumer | Event))
        };
        let has_labels = self.body.iter().any(|row| is_label(&row[0]));
        if self.header.len() != 2 || self.terms[1] == Some(Caption::Type) || !has_labels {
            return None;
        }
        let first = Some(self.header).filter(|header| is_label(&header[0]) && !header[1].code.is_empty());
        let rows = first.into_iter().chain(self.body.iter().map(Vec::as_slice));
        Some(rows.map(|row| (row[0].text.as_str(), &row[1])).collect())
    }

    fn has_types(&self, column: usize) -> bool {
        let is_type = |row: &&Vec<Cell>| row.get(column).and_then(|cell| type_word(&cell.text)).is_some();
        2 * self.body.iter().filter(is_type).count() > self.body.len()
    }

    pub fn fields(&self, file: &Arc<SourceFile>) -> Option<FieldTree> {
        let type_column = self.column(Caption::Type).or(self.has_types(1).then_some(1));
        // Beside types, a first column under any other header is one of fields too.
        let is_key = matches!(self.terms[0], Some(Caption::Key) | None) && self.has_types(1)
            || self.terms[0] == Some(Caption::Key) && type_column == Some(1);
        let is_name = |column: usize| self.terms[column] == Some(Caption::Field) || is_vague(&self.header[column].text);
        let is_first = |column: usize| column == 0 || !self.header[0].text.contains(char::is_alphabetic);
        let column = (0..self.header.len().min(2)).find(|column| is_first(*column) && (is_name(*column) || is_key))?;
        if is_vague(&self.header[column].text) && (type_column.is_none() || self.has_names(column, NameForm::PastTense))
        {
            return None;
        }
        let has_ticks =
            self.column(Caption::Required).is_some_and(|at| self.body.iter().any(|row| is_tick(&row[at].text)));
        let marks = MarkColumns::of(self.header, |text| self.words.header_term(text));
        let mut fields = FieldTree::default();
        // A name that is struck out is deprecated; with its type, it is gone.
        for row in self.body.iter().filter(|row| !(row[column].struck && type_column.is_some_and(|at| row[at].struck)))
        {
            let written = type_column.map_or("", |column| &row[column].text);
            let mut field = LooseField::of_type(written, row[column].span);
            field.required = self.requirement(row).or((has_ticks || says_optional(written)).then_some(false));
            field.retirement = marks.read(&row[column], row, file);
            let mut remarks = (column + 1..row.len()).filter(|other| Some(*other) != type_column);
            if let Some(inner) = remarks.find_map(|other| lists::inner_fields(&row[other], written)) {
                field.absorb(inner);
            }
            let names = without_remark(&row[column].text)
                .split([',', '/'])
                .map(|name| name.trim_matches([' ', '*', '↳', '└', '─']));
            for name in names.take(MOST_NAMES).filter(|name| regex!(r"^[\w$@.][\w.\[\]*-]*\??$").is_match(name)) {
                fields.add(name, field.clone());
            }
        }
        (!fields.is_empty()).then_some(fields)
    }

    fn requirement(&self, row: &[Cell]) -> Option<bool> {
        let cell = |term| self.column(term).map(|column| row[column].text.as_str());
        let required =
            cell(Caption::Required).and_then(|text| qualified_requirement(text).or(self.words.yes_or_no(text)));
        required.or(cell(Caption::Optional).and_then(|text| self.words.yes_or_no(text)).map(|optional| !optional))
    }

    /// The column that names events: by its header, else by its cells, else the topics.
    fn name_column(&self) -> Option<(usize, NamedIn)> {
        let columns = || (0..self.header.len()).filter(|column| !is_aside(&self.header[*column].text));
        let headed = |term| columns().filter(move |column| self.terms[*column] == Some(term));
        // A table of what a consumer stores has names such as `last_updated`, which are a database's.
        let is_of_storage = is_storage(&self.header[0].text);
        if self.header.iter().any(|header| is_of_settings(&header.text)) && self.column(Caption::Event).is_none() {
            return None;
        }
        let may_name = |column: &usize| {
            self.terms[*column].is_none() && *column < 3 && !is_of_storage
                || self.terms[*column] == Some(Caption::Type)
                || is_vague(&self.header[*column].text)
        };
        let topic = headed(Caption::Topic).find(|column| self.has_names(*column, NameForm::PastTense));
        let named = headed(Caption::Event).find(|column| self.has_names(*column, NameForm::Possible));
        let by_cells = || columns().filter(may_name).find(|column| self.has_names(*column, NameForm::PastTense));
        let of_topics = || topic.or(headed(Caption::Topic).find(|column| self.has_names(*column, NameForm::Possible)));
        let event = if topic.is_some() { named } else { named.or_else(by_cells) };
        let by_payloads = || self.names_beside_payloads().then_some((0, NamedIn::Row));
        // In a timeline, a date comes first and no column has fields.
        let is_no_timeline = |column: &usize| *column == 0 || columns().any(|other| self.is_of_payloads(other));
        let in_words = || headed(Caption::Event).find(is_no_timeline).map(|column| (column, NamedIn::Row));
        event
            .map(|column| (column, NamedIn::Row))
            .or_else(|| Some((of_topics()?, NamedIn::TopicRow)))
            .or_else(by_payloads)
            .or_else(in_words)
    }

    /// Beside a column of payloads, the first column names messages in any tense, such as commands.
    fn names_beside_payloads(&self) -> bool {
        let header = &self.header[0].text;
        let least = match self.terms[0] {
            Some(Caption::Type) => NameForm::Possible,
            _ if is_vague(header) => NameForm::Possible,
            None if !is_aside(header) && !is_storage(header) => NameForm::Dotted,
            _ => return false,
        };
        let has_payloads = self.header[1..].iter().any(|other| speaks_of_payload(&other.text));
        (has_payloads || self.unlabelled_payloads(0).is_some()) && self.has_names(0, least)
    }

    /// A column under a header in a language that is not known, whose cells list fields.
    fn unlabelled_payloads(&self, names: usize) -> Option<usize> {
        let lists_fields = |column: &usize| {
            let texts = self.body.iter().map(|row| row[*column].text.as_str());
            lists::are_fields(&Vec::from_iter(texts.filter(|text| text.contains(char::is_alphanumeric))))
        };
        (names + 1..self.header.len()).filter(|column| self.terms[*column].is_none()).find(lists_fields)
    }

    fn is_of_payloads(&self, column: usize) -> bool {
        self.words.announce_fields(&self.header[column].text) && self.terms[column] != Some(Caption::Key)
    }

    pub fn events(&self) -> Vec<EventMention> {
        let Some((column, mut origin)) = self.name_column() else { return Vec::new() };
        if column > 0 && (is_aside(&self.header[0].text) || self.terms[0] == Some(Caption::Consumer)) {
            origin = NamedIn::Reference;
        }
        if is_exchange(&self.header[column].text) && !self.has_names(column, NameForm::PastTense) {
            origin = NamedIn::Reference;
        }
        let others = || (0..self.header.len()).filter(|other| *other != column);
        let mut payloads: Vec<usize> = others().filter(|other| self.is_of_payloads(*other)).collect();
        if payloads.is_empty() {
            payloads.extend(self.unlabelled_payloads(column));
        }
        let is_of_events = self.terms[column] == Some(Caption::Event);
        let mut mentions = Vec::new();
        for row in self.body {
            // In a table of a broker's objects, the first cell says what each is.
            let (kind, is_word) = (&row[0].text, row[0].text.chars().all(char::is_alphabetic));
            let is_plumbing = column > 0 && (is_exchange(kind) || is_aside(kind) && self.terms[0].is_none() && is_word);
            // A stream in capitals stores subjects, and is none.
            let is_stream = origin == NamedIn::TopicRow && row[column].text.chars().all(char::is_uppercase);
            let origin = if is_plumbing || is_stream { NamedIn::Reference } else { origin };
            let mut names = names::in_cell(&row[column]);
            if names.is_empty() && is_of_events {
                names.extend(names::in_event_cell(&row[column]));
            }
            for name in names.into_iter().take(MOST_NAMES) {
                let labels = others().filter_map(|other| EventLabel::new(self.terms[other]?, row[other].clone()));
                let mut mention =
                    EventMention { labels: labels.collect(), ..EventMention::new(name, origin, span_of(row)) };
                mention.is_listed_as_event = is_of_events && names_events(&self.header[column].text);
                payloads.iter().for_each(|other| lists::read_inline(&row[*other], &mut mention));
                if payloads.is_empty()
                    && let Some(listed) = others().find_map(|other| lists::in_remark(&row[other].text, &row[other]))
                {
                    lists::read_inline(&listed, &mut mention);
                }
                mentions.push(mention);
            }
        }
        mentions
    }
}

fn span_of(row: &[Cell]) -> Span {
    row.iter().fold(row[0].span, |span, cell| span.to(cell.span))
}
