//! What each table of a Markdown contract says, by its headers.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::Cell;
use super::vocabulary::{Term, Vocabulary};
use crate::model::json::{Assertion, Note, SchemaId, Schemas};
use crate::model::{DataClass, Problem, SourceFile};
use crate::read::metadata::{self, without_remark};
use crate::read::table::{Builder, Row};
use crate::words::regex;

const MOST_TITLE_ROWS: usize = 4;
const MOST_TABLES: usize = 256;

pub struct Table<'b> {
    /// The nearest heading above.
    pub heading: &'b str,
    /// The header first.
    pub rows: &'b [Vec<Cell>],
    pub vocabulary: &'b Vocabulary,
}

impl<'b> Table<'b> {
    /// A title may fill the first row, so the header is the first with two cells.
    fn header(&self) -> usize {
        self.rows
            .iter()
            .take(MOST_TITLE_ROWS)
            .position(|row| row.iter().filter(|cell| !cell.text.is_empty()).count() > 1)
            .unwrap_or(0)
    }

    fn columns(&self, term: Term) -> impl Iterator<Item = usize> {
        let header = self.rows[self.header()].iter().enumerate();
        header.filter(move |(_, cell)| self.vocabulary.term(&cell.text) == Some(term)).map(|(index, _)| index)
    }

    fn column(&self, term: Term) -> Option<usize> {
        self.columns(term).next()
    }

    fn body(&self) -> impl Iterator<Item = &'b Vec<Cell>> + use<'b> {
        self.rows[self.header() + 1..].iter().filter(|row| row.iter().any(|cell| !cell.text.is_empty()))
    }

    /// Whether the heading above is one of these words, with a number or a remark at most.
    fn stands_under(&self, words: &regex::Regex) -> bool {
        words.is_match(without_remark(self.heading).trim_start_matches(|c: char| !c.is_alphabetic()))
    }

    /// Whether it has a column of fields or of types, and nothing shows that it is about something else.
    pub fn may_list_fields(&self) -> bool {
        let log = regex!(r"(?i)^(change ?log|(version|change) history|история изменений)$");
        let services = regex!(r"(?i)consumers|subscribers|producers|publishers|потребители|подписчики");
        let elsewhere = self.stands_under(log) || self.is_vague() && self.stands_under(services);
        self.column(Term::Field).or(self.column(Term::Type)).is_some() && !elsewhere
    }

    /// Many things have a name and a type.
    fn is_vague(&self) -> bool {
        let name = regex!("(?i)^(name|имя|название|наименование)$");
        self.column(Term::Field).is_some_and(|column| name.is_match(&self.rows[self.header()][column].text))
    }

    pub fn lists_fields(&self) -> bool {
        self.column(Term::Field).is_some() && self.column(Term::Type).is_some() && self.may_list_fields()
    }

    fn lists_headers(&self) -> bool {
        self.stands_under(regex!(r"(?i)^(\w+ )?(headers|заголовки)( \w+)?$"))
    }

    /// The rows of a table of keys and values.
    pub fn metadata(&self) -> Vec<(Term, Cell)> {
        let term = |cell: &Cell| self.vocabulary.term(&cell.text);
        let (header, body) = (&self.rows[0], &self.rows[1..]);
        let of_other_things = regex!("(?i)^(header|input|output|option|variable|заголовок)s?$")
            .is_match(&header[0].text)
            || self.lists_headers();
        if self.lists_fields() || of_other_things || header.len() < 2 || self.column(Term::DataClass).is_some() {
            return Vec::new();
        }
        // Keys across the top, and one row of values.
        if let ([values], Some(_), Some(_)) =
            (body, self.column(Term::Event).or(self.column(Term::Version)), term(&header[0]).and(term(&header[1])))
            && term(&values[0]).is_none()
            && self.column(Term::Consumer).is_none_or(|_| self.column(Term::Event).is_some())
            && self.column(Term::Description).is_none()
        {
            return header.iter().zip(values).filter_map(|(key, value)| Some((term(key)?, value.clone()))).collect();
        }
        let has_values = regex!(r"(?i)^(values?|details|значение)$").is_match(&header[1].text);
        let names_event = body.iter().any(|row| term(&row[0]) == Some(Term::Event) && row[0].code.is_empty());
        if (header.len() > 2 && !has_values || self.consumer_column().is_some()) && !names_event {
            return Vec::new();
        }
        // `| Key | Value |` is a header, and `| Event type | OrderPaid |` is a row.
        let header_is_row =
            matches!(term(&header[0]), Some(Term::Event | Term::Topic)) && !has_values && term(&header[1]).is_none();
        let rows = self.rows.iter().skip(usize::from(!header_is_row));
        rows.filter_map(|row| Some((term(&row[0])?, row.get(1)?.clone()))).collect()
    }

    fn consumer_column(&self) -> Option<usize> {
        let under_heading = regex!(r"(?i)consumers|subscribers|потребители|подписчики").is_match(self.heading)
            || self.vocabulary.term(self.heading) == Some(Term::Consumer);
        self.column(Term::Consumer).or((under_heading && !self.lists_fields()).then_some(0))
    }

    pub fn consumers(&self) -> Vec<&'b Cell> {
        let column = self.consumer_column().filter(|_| !self.lists_fields());
        column.map(|column| self.body().filter_map(|row| row.get(column)).collect()).unwrap_or_default()
    }

    pub fn data_classes(&self) -> Vec<DataClass> {
        let (Some(field), Some(class)) = (self.column(Term::Field), self.column(Term::DataClass)) else {
            return Vec::new();
        };
        let excludes = regex!(r"(?i)^(exclude|never|forbid|исключ|запрещ|не )");
        let rows = self.body().filter(|row| !row[class].text.is_empty());
        rows.flat_map(|row| {
            let excluded = self.column(Term::Rule).is_some_and(|rule| excludes.is_match(&row[rule].text));
            metadata::names(&row[field].text).into_iter().map(move |field| DataClass {
                field,
                class: row[class].text.clone(),
                excluded,
            })
        })
        .collect()
    }

    /// How to read the cells of a column of yes and no. An `x` or a blank means the opposite of the column's other marks.
    fn flags(&self, term: Term, file: &Arc<SourceFile>) -> impl Fn(&[Cell]) -> Result<Option<bool>, Problem> {
        let column = self.column(term);
        let texts = || self.body().filter_map(|row| Some(row[column?].text.as_str()));
        let has = |answer| texts().any(|text| self.vocabulary.yes_or_no(text) == Some(answer));
        let cross = if has(true) { Some(false) } else { (has(false) || texts().any(str::is_empty)).then_some(true) };
        let ticked = texts().any(|text| metadata::is_tick(text) || text.eq_ignore_ascii_case("x"));
        move |row| {
            let Some(column) = column else { return Ok(None) };
            let (cell, header) = (&row[column], &self.rows[self.header()][column].text);
            let answer = match cell.text.as_str() {
                "" => return Ok(ticked.then_some(false)),
                "x" | "X" => cross,
                text => metadata::qualified_requirement(text)
                    .filter(|_| term == Term::Required)
                    .or(self.vocabulary.yes_or_no(text)),
            };
            let unclear =
                || file.at(cell.span).problem(format!("the {header} column says `{}`; write yes or no", cell.text));
            answer.map(Some).ok_or_else(unclear)
        }
    }

    fn fields(&self, schemas: &mut Schemas, file: &Arc<SourceFile>) -> Result<Vec<Row>, Problem> {
        let [optional, required, nullable] =
            [Term::Optional, Term::Required, Term::Nullable].map(|term| self.flags(term, file));
        let mut rows = Vec::new();
        for cells in self.body() {
            let cell = |term| self.column(term).map(|column| &cells[column]);
            let (Some(name), Some(type_name)) = (cell(Term::Field), cell(Term::Type)) else { continue };
            // A row with one cell is a caption, or a sentence right below the table.
            if cells.iter().filter(|cell| !cell.text.is_empty()).count() == 1 && name.code.is_empty() {
                continue;
            }
            // A name that is struck out is deprecated; with its type, it is gone.
            if name.struck && type_name.struck {
                continue;
            }
            if name.text.is_empty() {
                return Err(file.at(type_name.span).problem("this row has no field name"));
            }
            let mut row = Row::new(without_remark(&name.text), file.at(name.span));
            row.set_type(&type_name.text, file.at(type_name.span))?;
            row.required = required(cells)?.or(optional(cells)?.map(|optional| !optional)).or(row.required);
            row.type_name.nullable |= nullable(cells)? == Some(true);
            let words: Vec<&str> = self.columns(Term::Description).map(|column| cells[column].text.as_str()).collect();
            row.description = words.join(" ").trim().to_owned();
            row.deprecated = name.struck;
            let mark = cell(Term::Compatibility).map_or("", |mark| &mark.text);
            let immutable = regex!(r"(?i)^\W*(immutable|неизменя)").is_match(mark);
            // In `sum(net)` and `total - tax`, nothing is a remark.
            let source = cell(Term::Source)
                .and_then(|source| regex!(r"\s\(|\s[–—]\s").split(&source.text).next())
                .unwrap_or_default();
            if immutable || !source.is_empty() {
                let note = Assertion::Note(Note::Source { from: source.to_owned(), immutable });
                row.constraints.push(schemas.leaf(note, "source", file.at(cell(Term::Source).unwrap_or(name).span)));
            }
            rows.push(row);
        }
        Ok(rows)
    }
}

/// The first table of fields is the payload. A later one defines the type or the field that its heading names,
/// or else adds to the payload. Also gives the headers, if they have a table.
pub fn payload(
    schemas: &mut Schemas,
    tables: &[Table<'_>],
    file: &Arc<SourceFile>,
) -> Result<(SchemaId, Option<SchemaId>), Problem> {
    let tables: Vec<&Table<'_>> = tables.iter().filter(|table| table.lists_fields()).collect();
    if let Some(table) = tables.get(MOST_TABLES) {
        return Err(file
            .at(table.rows[0][0].span)
            .problem(format!("the contract has more than the limit of {MOST_TABLES} tables")));
    }
    let parsed = tables.iter().map(|table| table.fields(schemas, file)).collect::<Result<Vec<_>, _>>()?;
    let words = |table: &Table<'_>| {
        table
            .heading
            .split_whitespace()
            .take(12)
            .map(|word| word.trim_matches([':', '(', ')']).to_owned())
            .collect::<Vec<_>>()
    };
    let used = |word: &String| parsed.iter().flatten().any(|row| row.type_name.uses(&word.to_lowercase()));
    let type_names: Vec<Option<String>> = tables.iter().map(|table| words(table).into_iter().find(used)).collect();
    let (mut root, mut definitions, mut defined) = (Vec::<Row>::new(), Vec::new(), FxHashMap::default());
    let mut headers = Vec::new();
    for ((table, mut rows), type_name) in tables.iter().zip(parsed).zip(type_names) {
        let at = file.at(table.rows[0][0].span);
        let field =
            words(table).into_iter().find(|word| root.iter().any(|row| row.name == word.trim_end_matches("[]")));
        if let Some(name) = type_name.filter(|_| !root.is_empty()) {
            let id = schemas.all(Vec::new(), at.clone());
            defined.insert(name.to_lowercase(), id);
            definitions.push((id, rows, at));
        } else if field.is_none() && table.lists_headers() {
            headers.extend(rows);
        } else if field.is_some() || !table.is_vague() || tables.iter().all(|other| other.is_vague()) {
            let taken: FxHashSet<&String> = root.iter().map(|row| &row.name).collect();
            let clashes = rows.iter().any(|row| taken.contains(&row.name));
            if let Some(parent) = field.or(clashes.then(|| table.heading.replace('.', " "))) {
                rows.iter_mut().for_each(|row| row.name = format!("{parent}.{}", row.name));
            }
            root.extend(rows);
        }
    }
    let mut builder = Builder { schemas, defined: &defined };
    for (id, rows, at) in definitions {
        builder.schemas[id].parts = vec![builder.object(rows, &at)?];
    }
    let at = tables.first().map_or(file.start(), |table| file.at(table.rows[0][0].span));
    let headers = (!headers.is_empty()).then(|| builder.object(headers, &at)).transpose()?;
    Ok((builder.object(root, &at)?, headers))
}
