//! A Markdown file as headings, tables, lines and code, with the formatting taken off.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashSet;

use crate::model::Span;
use crate::syntax::document::front_matter;
use crate::syntax::phrases::without_remarks;
use crate::words::regex;

/// Stands for a `|` inside a code span, which would end the cell.
const PIPE: char = '\u{1}';

#[derive(Debug, Clone, Default)]
pub struct Cell {
    pub text: String,
    /// The code spans in it.
    pub code: Vec<String>,
    pub span: Span,
    pub struck: bool,
}

#[derive(Debug)]
pub enum Block {
    Heading {
        level: usize,
        cell: Cell,
    },
    /// The header is the first row.
    Table(Vec<Vec<Cell>>),
    Line(Cell),
    Code {
        /// In lower case, and empty if the fence names none.
        language: String,
        /// Its text, without the fences.
        span: Span,
    },
}

impl Cell {
    /// Its code spans outside remarks, else those inside them.
    pub fn coded(&self) -> Vec<String> {
        let lead = without_remarks(&self.text);
        let words: FxHashSet<&str> = lead.split([' ', ',', ';', '=']).collect();
        let is_outside =
            |code: &&String| code.split([' ', ',', '=']).all(|word| word.is_empty() || words.contains(word));
        let outside: Vec<String> = self.code.iter().filter(is_outside).cloned().collect();
        if outside.is_empty() { self.code.clone() } else { outside }
    }
}

impl Block {
    pub fn start(&self) -> usize {
        match self {
            Self::Heading { cell, .. } | Self::Line(cell) => cell.span.start(),
            Self::Table(rows) => rows[0][0].span.start(),
            Self::Code { span, .. } => span.start(),
        }
    }
}

pub fn blocks(source: &str) -> Vec<Block> {
    let text = as_meant(source);
    let (mut blocks, mut rows, mut cell) = (Vec::new(), Vec::<Vec<Cell>>::new(), Cell::default());
    let (mut in_code, mut in_table, mut heading_start) = (false, false, 0);
    let trimmed = |range: Range<usize>| {
        let text = source[range.clone()].trim_start();
        let start = range.end - text.len();
        Span::from(start..start + text.trim_end().len())
    };
    for (event, range) in
        Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).into_offset_iter()
    {
        let mut finish = || {
            let done = std::mem::take(&mut cell);
            if done.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')) {
                return done;
            }
            let has_footnote = done.text.contains(['^', '<']);
            let footnotes = has_footnote.then(|| regex!(r"\[\^\w+\]|<sup>.*?</sup>").replace_all(&done.text, ""));
            let text = footnotes.as_deref().unwrap_or(&done.text);
            Cell { text: text.replace(PIPE, "|").split_whitespace().collect::<Vec<_>>().join(" "), ..done }
        };
        let piece = match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                in_code = true;
                blocks.extend(Some(finish()).filter(|line| !line.text.is_empty()).map(Block::Line));
                blocks.push(Block::Code { language: language(&kind), span: (range.start..range.start).into() });
                None
            }
            Event::End(TagEnd::CodeBlock) => {
                in_code = false;
                None
            }
            Event::Text(_) if in_code => {
                if let Some(Block::Code { span, .. }) = blocks.last_mut() {
                    let line = Span::from(range.clone());
                    *span = if span.range().is_empty() { line } else { span.to(line) };
                }
                None
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                in_table = true;
                rows.push(Vec::with_capacity(rows.last().map_or(0, Vec::len)));
                None
            }
            Event::End(TagEnd::TableCell) => {
                rows.last_mut().into_iter().for_each(|row| row.push(Cell { span: trimmed(range.clone()), ..finish() }));
                None
            }
            Event::End(TagEnd::Table) => {
                in_table = false;
                rows.retain(|row| !row.is_empty());
                blocks.extend((!rows.is_empty()).then(|| Block::Table(std::mem::take(&mut rows))));
                None
            }
            Event::End(TagEnd::Heading(level)) => {
                let cell = Cell { span: trimmed(heading_start..range.end), ..finish() };
                blocks.push(Block::Heading { level: level as usize, cell });
                None
            }
            Event::Start(Tag::Heading { .. } | Tag::List(_) | Tag::Table(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item)
            | Event::SoftBreak
            | Event::HardBreak => {
                heading_start = if matches!(event, Event::Start(_)) { range.start } else { heading_start };
                blocks.extend(Some(finish()).filter(|line| !line.text.is_empty()).map(Block::Line));
                None
            }
            Event::Html(ref html)
                if let Some(found) = regex!(r"(?i)^\s*<h([1-6])[^>]*>(.+)</h[1-6]>").captures(html) =>
            {
                let text = regex!("<[^>]*>").replace_all(&found[2], "").trim().to_owned();
                let cell = Cell { text, span: trimmed(range.clone()), ..Cell::default() };
                blocks.push(Block::Heading { level: found[1].parse().unwrap_or(1), cell });
                None
            }
            Event::Start(Tag::Strikethrough) => {
                cell.struck = true;
                None
            }
            Event::Code(code) => {
                cell.code.push(code.replace(PIPE, "|").trim().to_owned());
                Some(code)
            }
            Event::InlineHtml(html) if regex!(r"(?i)^<br\b").is_match(&html) => {
                if !in_table {
                    blocks.extend(Some(finish()).filter(|line| !line.text.is_empty()).map(Block::Line));
                }
                in_table.then(|| " ".into())
            }
            // The `<T>` of `List<T>` looks like a tag.
            Event::InlineHtml(html)
                if regex!(r"^<(!--|/?(b|i|em|strong|code|span|sub|a|kbd|small)\b)").is_match(&html) =>
            {
                None
            }
            Event::Text(text) | Event::InlineHtml(text) => Some(text),
            _ => None,
        };
        if let Some(piece) = piece {
            if !in_table {
                cell.span = if cell.text.is_empty() { range.into() } else { cell.span.to(range.into()) };
            }
            cell.text.push_str(&piece);
        }
    }
    blocks
}

fn language(kind: &CodeBlockKind<'_>) -> String {
    let CodeBlockKind::Fenced(info) = kind else { return String::new() };
    info.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase()
}

/// Mends what people type and Markdown would misread, keeping every offset: front matter, non-breaking spaces,
/// a tab, a comment or a blank line within a table, and `|` in a code span.
fn as_meant(source: &str) -> String {
    let mut text = if source.is_ascii() { source.to_owned() } else { source.replace('\u{a0}', "  ") };
    if let Some(matter) =
        front_matter(source).filter(|matter| matter.end < source.len() && !source[matter.clone()].contains("\n|"))
    {
        text.replace_range(..matter.end + 3, &"\n".repeat(matter.end + 3));
    }
    let blank = |found: &regex::Captures<'_>| {
        String::from_iter(found[0].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }))
    };
    let text = regex!(r"(?m)^ *<!--(?s:.*?)-->").replace_all(&text, blank);
    let is_row = |line: &str| line.trim_start().starts_with('|');
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut mended = String::with_capacity(text.len());
    let mut last_row_end = None;
    for (index, line) in lines.iter().enumerate() {
        if !is_row(line) {
            if !line.trim().is_empty() {
                last_row_end = None;
            }
            mended.push_str(line);
            continue;
        }
        let starts_table =
            lines[index + 1..].iter().find(|next| !next.trim().is_empty()).is_some_and(|next| is_delimiter_row(next));
        if !starts_table && let Some(end) = last_row_end {
            let gap = mended.len() - end;
            mended.replace_range(end.., &format!("{}\n", " ".repeat(gap - 1)));
        }
        if memchr::memchr2(b'`', b'\t', line.as_bytes()).is_some() {
            mended.extend(mended_row(line));
        } else {
            mended.push_str(line);
        }
        last_row_end = line.ends_with('\n').then(|| mended.len() - 1);
    }
    mended
}

pub fn is_delimiter_row(line: &str) -> bool {
    line.bytes().all(|byte| matches!(byte, b'|' | b'-' | b':' | b' ' | b'\t' | b'\n'))
        && line.contains('-')
        && line.contains('|')
}

fn mended_row(line: &str) -> impl Iterator<Item = char> {
    let balanced = line.matches('`').count().is_multiple_of(2);
    let (mut in_code, mut previous) = (false, ' ');
    line.chars().map(move |character| {
        in_code ^= balanced && character == '`';
        match (std::mem::replace(&mut previous, character), character) {
            (before, '|') if in_code && before != '\\' => PIPE,
            (_, '\t') => ' ',
            (_, other) => other,
        }
    })
}
