//! A page without the rows of its fields. They are most of the work of parsing it, and say nothing of its events' names.

use std::ops::Range;

use super::sections::{ContractSection, sections};
use crate::model::SourceFile;
use crate::prose::markdown::vocabulary::{Caption, Vocabulary};
use crate::syntax::markdown::{Block, blocks, is_delimiter_row};

pub struct AbridgedPage {
    /// With the places that they have in the whole page.
    pub blocks: Vec<Block>,
    /// The lines that were taken for the headers of tables of fields.
    headers: Vec<Range<usize>>,
}

impl AbridgedPage {
    pub fn of(page: &str, vocabulary: &Vocabulary) -> Self {
        let names_fields = |header: &str| {
            let has = |wanted| header.split('|').any(|cell| vocabulary.term(cell.trim()) == Some(wanted));
            has(Caption::Field) && has(Caption::Type)
        };
        // An empty row may end its table, and a comment may hide what follows.
        let is_row = |line: &&str| {
            line.starts_with('|')
                && line.ends_with('\n')
                && line.bytes().any(|byte| byte.is_ascii_alphanumeric())
                && !line.as_bytes().windows(2).any(|pair| pair == b"--")
        };
        let (mut text, mut headers, mut above) = (String::with_capacity(page.len()), Vec::new(), "");
        let mut lines = page.split_inclusive('\n').peekable();
        while let Some(line) = lines.next() {
            text += line;
            if is_delimiter_row(line) && line.ends_with('\n') && names_fields(above) {
                let header_end = text.len() - line.len();
                headers.push(header_end - above.len()..header_end);
                let left_out: usize = std::iter::from_fn(|| lines.next_if(is_row)).map(str::len).sum();
                text.insert_str(text.len() - 1, &" ".repeat(left_out));
            }
            above = line;
        }
        Self { blocks: blocks(&text), headers }
    }

    /// `None` if some of the rows turn out to be no fields.
    pub fn sections<'b>(&'b self, file: &SourceFile, vocabulary: &'b Vocabulary) -> Option<Vec<ContractSection<'b>>> {
        let sections = sections(file, &self.blocks, vocabulary);
        let tables = sections.iter().flat_map(|section| &section.tables).filter(|table| table.lists_fields());
        let mut starts = tables.map(|table| table.rows[0][0].span.start());
        self.headers.iter().all(|header| starts.any(|start| header.contains(&start))).then_some(sections)
    }
}
