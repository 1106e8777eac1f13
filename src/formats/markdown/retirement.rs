//! Takes a row of a table of fields, and gives the field's retirement.

use std::sync::Arc;

use super::coded_or_plain;
use super::tables::Table;
use super::vocabulary::Term;
use crate::contract::Status;
use crate::formats::common::metadata;
use crate::model::{Retirement, SourceFile};
use crate::schema::{Mark, Marks};
use crate::syntax::markdown::Cell;
use crate::words::regex;

/// The columns of one table that may say so.
pub struct MarkColumns {
    marks: Vec<(Mark, usize)>,
    status: Option<usize>,
    /// Those whose words may hold a marker, beside the name.
    worded: Vec<usize>,
}

impl MarkColumns {
    pub fn of(table: &Table<'_>) -> Self {
        let says_deprecated =
            |cell: &Cell| regex!(r"(?i)^(is )?(deprecated|устарело)( since| in)?\??$").is_match(&cell.text);
        let columns = [
            (Mark::Deprecated, table.rows[table.header()].iter().position(says_deprecated)),
            (Mark::Sunset, table.column(Term::Sunset)),
            (Mark::ReplacedBy, table.column(Term::ReplacedBy)),
        ];
        Self {
            marks: columns.into_iter().filter_map(|(mark, column)| Some((mark, column?))).collect(),
            status: table.column(Term::Status),
            worded: [Term::Status, Term::Description, Term::Compatibility]
                .into_iter()
                .flat_map(|term| table.columns(term))
                .collect(),
        }
    }

    pub fn read(&self, name: &Cell, row: &[Cell], file: &Arc<SourceFile>) -> Option<Retirement> {
        let mut marks = Marks::default();
        if name.struck || self.status.is_some_and(|column| metadata::status(&row[column].text) == Status::Deprecated) {
            marks.deprecate();
        }
        for &(mark, column) in &self.marks {
            let cell = &row[column];
            let text = if mark == Mark::ReplacedBy { coded_or_plain(cell) } else { cell.text.clone() };
            marks.read(mark, &text, &file.at(cell.span));
        }
        // `deprecated` may be the field's name, so only a remark behind the name counts.
        if let Some(remark) = name.text.find('(') {
            marks.read_marker(&name.text[remark..], &file.at(name.span));
        }
        for cell in self.worded.iter().map(|column| &row[*column]) {
            marks.read_marker(&cell.text, &file.at(cell.span));
        }
        marks.finish()
    }
}
