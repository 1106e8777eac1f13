//! Edits to text, gathered before any is applied.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::Attempt;
use crate::model::{Location, Saved, SourceFile};

/// A part of a file, and what replaces it.
pub type Edit = (Range<usize>, String);

/// A file as it will be.
pub struct Written {
    pub path: String,
    pub text: String,
    /// How to save it if it is new.
    pub saved: Saved,
}

impl Written {
    pub fn as_source(&self) -> Arc<SourceFile> {
        Arc::new(SourceFile::decode(&self.path, "".into(), self.text.as_bytes()))
    }
}

#[derive(Default)]
pub struct Draft {
    edited: BTreeMap<String, (Arc<SourceFile>, Vec<Edit>)>,
    replaced: Vec<Written>,
}

impl Draft {
    pub fn edit(&mut self, file: &Arc<SourceFile>, edit: Edit) {
        self.edited.entry(file.path.clone()).or_insert_with(|| (Arc::clone(file), Vec::new())).1.push(edit);
    }

    pub fn replace(&mut self, path: &str, text: String, saved: Saved) {
        self.replaced.push(Written { path: path.to_owned(), text, saved });
    }

    pub fn finish(self) -> Attempt<Vec<Written>> {
        let mut files = self.replaced;
        for (path, (file, edits)) in self.edited {
            files.push(Written { path, text: apply(&file, 0..file.text.len(), edits)?, saved: file.saved });
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path && a.text == b.text);
        match files.windows(2).find(|pair| pair[0].path == pair[1].path) {
            Some(pair) => Err(format!("two repairs need different edits to {}", pair[0].path)),
            None => Ok(files),
        }
    }
}

/// One part of the file, with the edits made.
pub fn apply(file: &SourceFile, part: Range<usize>, edits: Vec<Edit>) -> Attempt<String> {
    let mut edits = indexmap::IndexSet::<Edit>::from_iter(edits);
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut text, mut done) = (String::new(), part.start);
    for (range, replacement) in edits {
        if range.start < done || range.end > part.end {
            return Err(format!("{}:{} is shared by several contracts", file.path, file.line_of(range.start)));
        }
        text += &file.text[done..range.start];
        text += &replacement;
        done = range.end;
    }
    Ok(text + &file.text[done..part.end])
}

/// The whole lines that a place is on, without blank lines behind it or the last line end.
pub fn lines_of(at: &Location) -> Range<usize> {
    let last = at.span.start() + at.text().trim_end().len();
    at.file.line_around(at.span.start()).start..at.file.line_around(last).end
}

/// The white space that starts the line of `offset`.
pub fn indentation(file: &SourceFile, offset: usize) -> &str {
    let line = &file.text[file.line_around(offset)];
    &line[..line.len() - line.trim_start().len()]
}
