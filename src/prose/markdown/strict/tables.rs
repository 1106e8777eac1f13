//! What each table of a Markdown contract says, by its headers.

use std::sync::Arc;

use crate::contract::DataClass;
use crate::formats::common::metadata;
use crate::model::{Location, SourceFile};
use crate::prose::markdown::vocabulary::{Caption, Vocabulary};
use crate::syntax::markdown::Cell;
use crate::syntax::phrases::without_remark;
use crate::words::regex;

const MOST_TITLE_ROWS: usize = 4;

pub struct ContractTable<'b> {
    /// The nearest heading above.
    pub heading: &'b str,
    /// The header first.
    pub rows: &'b [Vec<Cell>],
    pub vocabulary: &'b Vocabulary,
    /// It stands in a later chapter, and counts only if it defines a type or a field of the event.
    pub is_aside: bool,
    /// What each cell of the header stands for.
    captions: Vec<Option<Caption>>,
    /// It has a column of fields or of types, and nothing shows that it is about something else.
    pub may_list_fields: bool,
}

impl<'b> ContractTable<'b> {
    pub fn new(heading: &'b str, rows: &'b [Vec<Cell>], vocabulary: &'b Vocabulary, is_aside: bool) -> Self {
        let table = Self { heading, rows, vocabulary, is_aside, captions: Vec::new(), may_list_fields: false };
        let captions = rows[table.header()].iter().map(|cell| vocabulary.column_term(&cell.text)).collect();
        let table = Self { captions, ..table };
        let has_columns = table.column(Caption::Field).or(table.column(Caption::Type)).is_some();
        Self { may_list_fields: has_columns && !table.is_about_something_else(), ..table }
    }

    /// A title may fill the first row, so the header is the first with two cells.
    pub fn header(&self) -> usize {
        let has_two = |row: &Vec<Cell>| row.iter().filter(|cell| !cell.text.is_empty()).count() > 1;
        self.rows.iter().take(MOST_TITLE_ROWS).position(has_two).unwrap_or(0)
    }

    pub fn at(&self, file: &Arc<SourceFile>) -> Location {
        file.at(self.rows[0][0].span)
    }

    pub fn columns(&self, term: Caption) -> impl Iterator<Item = usize> {
        self.captions.iter().enumerate().filter(move |(_, caption)| **caption == Some(term)).map(|(index, _)| index)
    }

    pub fn column(&self, term: Caption) -> Option<usize> {
        self.columns(term).next()
    }

    pub fn body(&self) -> impl Iterator<Item = &'b Vec<Cell>> + use<'b> {
        self.rows[self.header() + 1..].iter().filter(|row| row.iter().any(|cell| !cell.text.is_empty()))
    }

    /// Whether the heading above is one of these words, with a number or a remark at most.
    fn stands_under(&self, words: &regex::Regex) -> bool {
        words.is_match(without_remark(self.heading).trim_start_matches(|c: char| !c.is_alphabetic()))
    }

    fn is_about_something_else(&self) -> bool {
        let log = regex!(r"(?i)^(change ?log|(version|change) history|история изменений)$");
        let services =
            regex!(r"(?i)^(\w+ )?(consumers|subscribers|producers|publishers|потребители|подписчики)( \w+)?$");
        self.stands_under(log) || self.is_vague() && self.stands_under(services)
    }

    /// Many things have a name and a type.
    pub fn is_vague(&self) -> bool {
        let name = regex!("(?i)^(name|имя|название|наименование)$");
        self.column(Caption::Field).is_some_and(|column| name.is_match(&self.rows[self.header()][column].text))
    }

    pub fn lists_fields(&self) -> bool {
        self.column(Caption::Field).is_some() && self.column(Caption::Type).is_some() && self.may_list_fields
    }

    pub fn describes_the_event(&self) -> bool {
        let says_something = self.lists_fields()
            || self.lists_values(None)
            || self.consumer_column().or(self.column(Caption::DataClass)).is_some();
        says_something && !self.is_aside
    }

    pub fn lists_headers(&self) -> bool {
        self.stands_under(regex!(r"(?i)^(\w+ )?(headers|заголовки)( \w+)?$"))
    }

    /// The rows of a table of keys and values.
    pub fn metadata(&self) -> Vec<(Caption, Cell)> {
        let term = |cell: &Cell| self.vocabulary.term(&cell.text);
        let (header, body) = (&self.rows[0], &self.rows[1..]);
        if self.lists_fields()
            || says_values(&header[0].text)
            || regex!("(?i)^(header|input|output|option|variable|заголовок)s?$").is_match(&header[0].text)
            || self.lists_headers()
            || header.len() < 2
            || self.column(Caption::DataClass).is_some()
        {
            return Vec::new();
        }
        // Keys across the top, and one row of values.
        if let [values] = body
            && self.column(Caption::Event).or(self.column(Caption::Version)).is_some()
            && term(&header[0]).and(term(&header[1])).is_some()
            && term(&values[0]).is_none()
            && self.column(Caption::Consumer).is_none_or(|_| self.column(Caption::Event).is_some())
            && self.column(Caption::Description).is_none()
        {
            return header.iter().zip(values).filter_map(|(key, value)| Some((term(key)?, value.clone()))).collect();
        }
        let has_values = regex!(r"(?i)^(values?|details|значение)$").is_match(&header[1].text);
        let names_event = body.iter().any(|row| term(&row[0]) == Some(Caption::Event) && row[0].code.is_empty());
        if (header.len() > 2 && !has_values || self.consumer_column().is_some()) && !names_event {
            return Vec::new();
        }
        // `| Key | Value |` is a header, and `| Event type | OrderPaid |` is a row.
        let header_is_row = matches!(term(&header[0]), Some(Caption::Event | Caption::Topic))
            && !has_values
            && term(&header[1]).is_none();
        let rows = self.rows.iter().skip(usize::from(!header_is_row));
        rows.filter_map(|row| Some((term(&row[0])?, row.get(1)?.clone()))).collect()
    }

    fn consumer_column(&self) -> Option<usize> {
        let is_under_heading = || {
            regex!(r"(?i)consumers|subscribers|потребители|подписчики").is_match(self.heading)
                || self.vocabulary.term(self.heading) == Some(Caption::Consumer)
        };
        self.column(Caption::Consumer).or_else(|| (!self.lists_fields() && is_under_heading()).then_some(0))
    }

    pub fn lists_consumers(&self) -> bool {
        self.consumer_column().is_some() && !self.lists_fields()
    }

    pub fn consumers(&self) -> Vec<&'b Cell> {
        match self.consumer_column() {
            Some(column) if !self.lists_fields() => self.body().filter_map(|row| row.get(column)).collect(),
            _ => Vec::new(),
        }
    }

    pub fn data_classes(&self) -> Vec<DataClass> {
        let (Some(field), Some(class)) = (self.column(Caption::Field), self.column(Caption::DataClass)) else {
            return Vec::new();
        };
        let excludes = regex!(r"(?i)^(exclude|never|forbid|исключ|запрещ|не )");
        let mut classes = Vec::new();
        for row in self.body().filter(|row| !row[class].text.is_empty()) {
            let excluded = self.column(Caption::Rule).is_some_and(|rule| excludes.is_match(&row[rule].text));
            let names = metadata::names(&row[field].text).into_iter();
            classes.extend(names.map(|field| DataClass { field, class: row[class].text.clone(), excluded }));
        }
        classes
    }
}

pub fn says_values(text: &str) -> bool {
    regex!(r"(?i)^((allowed|possible|valid|enum|допустим\w+|возможн\w+)\s+)?(values?|enum|значени[ея])$")
        .is_match(without_remark(text))
}
