//! How a table of fields marks one as deprecated.

use std::sync::Arc;

use super::vocabulary::{Caption, coded_or_plain};
use crate::contract::Status;
use crate::formats::common::metadata;
use crate::model::{Retirement, SourceFile};
use crate::schema::{Mark, Marks};
use crate::syntax::markdown::Cell;
use crate::words::regex;

/// The columns of one table that may say so.
pub struct MarkColumns {
    marks: [(Mark, Option<usize>); 3],
    status: Option<usize>,
    /// Those whose words may hold a marker, beside the name.
    worded: Vec<usize>,
}

impl MarkColumns {
    /// `term_of` says what a header's text stands for.
    pub fn of(header: &[Cell], term_of: impl Fn(&str) -> Option<Caption>) -> Self {
        let terms: &Vec<Option<Caption>> = &header.iter().map(|cell| term_of(&cell.text)).collect();
        let columns_of = |term: Caption| (0..terms.len()).filter(move |column| terms[*column] == Some(term));
        let says_deprecated =
            |cell: &Cell| regex!(r"(?i)^(is )?(deprecated|устарело)( since| in)?\??$").is_match(&cell.text);
        let marks = [
            (Mark::Deprecated, header.iter().position(says_deprecated)),
            (Mark::Sunset, columns_of(Caption::Sunset).next()),
            (Mark::ReplacedBy, columns_of(Caption::ReplacedBy).next()),
        ];
        let worded = [Caption::Status, Caption::Description, Caption::Compatibility].into_iter().flat_map(columns_of);
        Self { marks, status: columns_of(Caption::Status).next(), worded: worded.collect() }
    }

    pub fn read(&self, name: &Cell, row: &[Cell], file: &Arc<SourceFile>) -> Option<Retirement> {
        let mut marks = Marks::default();
        if name.struck || self.status.is_some_and(|column| metadata::status(&row[column].text) == Status::Deprecated) {
            marks.deprecate();
        }
        for (mark, column) in self.marks {
            let Some(cell) = column.map(|column| &row[column]) else { continue };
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
