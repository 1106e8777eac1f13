//! Replaces parts of a text, and leaves every other byte as it was.

use std::ops::Range;

use super::Attempt;
use crate::model::{Location, SourceFile};

/// A part of a file, and what replaces it.
pub type Edit = (Range<usize>, String);

/// `edits`, and those of `others` that touch none of them.
pub fn over(mut edits: Vec<Edit>, mut others: Vec<Edit>) -> Vec<Edit> {
    others.retain(|(other, _)| !edits.iter().any(|(range, _)| range.start < other.end && other.start < range.end));
    edits.extend(others);
    edits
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

/// The edits that take some of those children out, with their commas or dashes. At least one remains.
pub fn removals(children: &[Range<usize>], goes: impl Fn(usize) -> bool) -> Vec<Edit> {
    let last_kept = (0..children.len()).rfind(|index| !goes(*index)).unwrap_or(0);
    let range = |index: usize| {
        if index < last_kept {
            children[index].start..children[index + 1].start
        } else {
            children[index - 1].end..children[index].end
        }
    };
    let going = (0..children.len()).filter(|index| *index != last_kept && goes(*index));
    going.map(|index| (range(index), String::new())).collect()
}
