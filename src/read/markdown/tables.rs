//! What each table of a Markdown contract says, by its headers.

use std::sync::Arc;

use super::blocks::Cell;
use super::vocabulary::{Term, Vocabulary};
use crate::model::json::{Assertion, Note, SchemaId, Schemas};
use crate::model::{DataClass, Problem, SourceFile};
use crate::read::metadata::{self, without_remark};
use crate::read::table::{Builder, Row};
use crate::words::regex;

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
        self.rows.iter().position(|row| row.iter().filter(|cell| !cell.text.is_empty()).count() > 1).unwrap_or(0)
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

    pub fn lists_fields(&self) -> bool {
        self.column(Term::Field).is_some() && self.column(Term::Type).is_some()
    }

    /// The rows of a table of keys and values.
    pub fn metadata(&self) -> Vec<(Term, Cell)> {
        let names_event = self.rows.iter().skip(1).any(|row| self.vocabulary.term(&row[0].text) == Some(Term::Event));
        if self.lists_fields() || self.rows[0].len() < 2 || self.rows[0].len() > 2 && !names_event {
            return Vec::new();
        }
        if self.column(Term::DataClass).is_some() || self.consumer_column().is_some() && !names_event {
            return Vec::new();
        }
        // `| Key | Value |` is a header, and `| Event type | a.b |` is a row.
        let header_is_row =
            self.vocabulary.term(&self.rows[0][0].text) == Some(Term::Event) && self.rows[0][1].text.contains('.');
        let rows = self.rows.iter().skip(usize::from(!header_is_row));
        rows.filter_map(|row| Some((self.vocabulary.term(&row[0].text)?, row.get(1)?.clone()))).collect()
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

    fn flag(&self, row: &[Cell], term: Term, file: &Arc<SourceFile>) -> Result<Option<bool>, Problem> {
        let Some(column) = self.column(term).filter(|column| !row[*column].text.is_empty()) else { return Ok(None) };
        let (cell, header) = (&row[column], &self.rows[self.header()][column].text);
        let unclear =
            || file.at(cell.span).problem(format!("the {header} column says `{}`; write yes or no", cell.text));
        self.vocabulary.yes_or_no(&cell.text).map(Some).ok_or_else(unclear)
    }

    fn fields(&self, schemas: &mut Schemas, file: &Arc<SourceFile>) -> Result<Vec<Row>, Problem> {
        let mut rows = Vec::new();
        for cells in self.body() {
            let cell = |term| self.column(term).map(|column| &cells[column]);
            let (Some(name), Some(type_name)) = (cell(Term::Field), cell(Term::Type)) else { continue };
            // A row with one cell is a caption, or a sentence right below the table.
            if cells.iter().filter(|cell| !cell.text.is_empty()).count() == 1 && name.code.is_empty() {
                continue;
            }
            if name.text.is_empty() {
                return Err(file.at(type_name.span).problem("this row has no field name"));
            }
            let mut row = Row::new(without_remark(&name.text), file.at(name.span));
            row.set_type(&type_name.text, file.at(type_name.span))?;
            let optional = self.flag(cells, Term::Optional, file)?.map(|optional| !optional);
            row.required = self.flag(cells, Term::Required, file)?.or(optional).or(row.required);
            row.type_name.nullable |= self.flag(cells, Term::Nullable, file)? == Some(true);
            let words: Vec<&str> = self.columns(Term::Description).map(|column| cells[column].text.as_str()).collect();
            row.description = words.join(" ").trim().to_owned();
            row.deprecated = name.struck;
            let mark = cell(Term::Compatibility).map_or("", |mark| &mark.text);
            let immutable = regex!(r"(?i)^(immutable|неизменя)").is_match(mark);
            let source = cell(Term::Source).map_or("", |source| without_remark(&source.text));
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
/// or else adds to the payload.
pub fn payload(schemas: &mut Schemas, tables: &[Table<'_>], file: &Arc<SourceFile>) -> Result<SchemaId, Problem> {
    let tables: Vec<&Table<'_>> = tables.iter().filter(|table| table.lists_fields()).collect();
    let parsed = tables.iter().map(|table| table.fields(schemas, file)).collect::<Result<Vec<_>, _>>()?;
    let words = |table: &Table<'_>| {
        table.heading.split_whitespace().map(|word| word.trim_matches([':', '(', ')']).to_owned()).collect::<Vec<_>>()
    };
    let used = |word: &String| parsed.iter().flatten().any(|row| row.type_name.uses(&word.to_lowercase()));
    let type_names: Vec<Option<String>> = tables.iter().map(|table| words(table).into_iter().find(used)).collect();
    let mut builder = Builder { schemas, defined: Default::default() };
    let (mut root, mut definitions) = (Vec::<Row>::new(), Vec::new());
    for (index, ((table, mut rows), type_name)) in tables.iter().zip(parsed).zip(type_names).enumerate() {
        let field =
            words(table).into_iter().find(|word| root.iter().any(|row| row.name == word.trim_end_matches("[]")));
        let clashes = rows.iter().any(|row| root.iter().any(|other| other.name == row.name));
        if let Some(name) = type_name.filter(|_| index > 0) {
            let id = builder.schemas.all(Vec::new(), file.at(table.rows[0][0].span));
            builder.defined.insert(name.to_lowercase(), id);
            definitions.push((id, rows));
            continue;
        }
        if let Some(parent) = field.or(clashes.then(|| table.heading.replace('.', " "))) {
            rows.iter_mut().for_each(|row| row.name = format!("{parent}.{}", row.name));
        }
        root.extend(rows);
    }
    for (id, rows) in definitions {
        builder.schemas[id].parts = builder.properties(rows)?;
    }
    builder.object(root, &tables.first().map_or(file.start(), |table| file.at(table.rows[0][0].span)))
}
