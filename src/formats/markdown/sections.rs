//! Which part of a Markdown file is about which event.

use super::tables::Table;
use super::vocabulary::{Term, Vocabulary};
use crate::model::SourceFile;
use crate::syntax::markdown::{Block, Cell};
use crate::syntax::phrases;
use crate::words::regex;

/// The part of a file that is about one event.
#[derive(Default)]
pub struct Section<'b> {
    pub start: usize,
    /// The heading `Event Contract: NAME`, with that name.
    pub title: Option<(&'b Cell, String)>,
    rows: Vec<(Term, Cell)>,
    pub tables: Vec<Table<'b>>,
    /// Those of metadata too.
    tables_read: usize,
    pub prose: Vec<&'b Cell>,
    pub listed_consumers: Vec<&'b Cell>,
}

impl Section<'_> {
    pub fn all(&self, term: Term) -> impl Iterator<Item = &Cell> {
        self.rows.iter().filter(move |(found, _)| *found == term).map(|(_, cell)| cell)
    }

    pub fn row(&self, term: Term) -> Option<&Cell> {
        self.all(term).next()
    }

    pub fn lists_fields(&self) -> bool {
        self.tables.iter().any(Table::lists_fields)
    }

    /// "Event type" may also be a category, such as Integration, so the text most like an identifier is the name.
    pub fn name(&self) -> Option<(&Cell, String)> {
        let rows = self.all(Term::Event).filter_map(|cell| Some((cell, as_name(&cell.text)?)));
        rows.chain(self.title.clone())
            .min_by_key(|(_, name)| (!name.contains('.'), !is_identifier(name), name.contains(' ')))
    }

    /// A title promises a contract, so a table of fields that cannot be read is not passed over.
    pub fn hides_fields(&self, text: &str) -> bool {
        let rulers = regex!(r"(?m)^[ \t>]*\|[ :]*--.*|<table").find_iter(text).count();
        let half_known =
            |table: &Table<'_>| table.may_list_fields() && table.rows[0].len() > 2 && table.data_classes().is_empty();
        self.title.as_ref().is_some_and(|(_, name)| is_identifier(name))
            && (rulers > self.tables_read || self.tables.iter().any(half_known))
    }
}

fn is_identifier(word: &str) -> bool {
    regex!(r"[._/:-]\w|\p{Ll}\p{Lu}").is_match(word)
}

/// Placeholders such as `<name>` are templates, not events. Words may follow `order.paid`, and belong to `Order Paid`.
fn as_name(text: &str) -> Option<String> {
    let found = regex!(r#"^["'«“]?(\w[\w./:-]*)((?: \p{Lu}\p{Ll}+)*)(?:$|[\s,(."'»”])"#).captures(text)?;
    let first = found[1].trim_end_matches('.');
    Some(if is_identifier(&found[1]) { first.to_owned() } else { [first, &found[2]].concat() })
}

fn title_name(heading: &str) -> Option<String> {
    let title = regex!(r"(?i)(?:(?:event|command)[\s_-]*contract|контракт\s+события)(\s*:|\s+[—–-])?\s*(.+)");
    let found = title.captures(heading)?;
    // Without a colon, only a dotted name is one: "Event contract guidelines" names no event.
    as_name(&found[2]).filter(|name| found.get(1).is_some() || name.contains('.'))
}

/// `**Key:** value`, with the place of the value.
fn keyed_line(source: &str, line: &Cell, vocabulary: &Vocabulary) -> Option<(Term, Cell)> {
    let (key, value) = line.text.split_once(':')?;
    let typed = source[line.span.range()].split_once(':')?.1.trim_start_matches(['*', '_', ' ', '\t', '\u{a0}']);
    let span = (line.span.end() - typed.len()..line.span.end()).into();
    // "Status: removed orders are never sent." is a sentence.
    let is_sentence =
        phrases::without_remark(value).split_whitespace().count() > 3 && !source[line.span.range()].contains("**");
    let term = vocabulary.term(key).filter(|term| *term != Term::Status || !is_sentence)?;
    Some((term, Cell { text: value.trim().to_owned(), span, ..line.clone() }))
}

pub fn sections<'b>(file: &SourceFile, blocks: &'b [Block], vocabulary: &'b Vocabulary) -> Vec<Section<'b>> {
    let source = file.text.as_str();
    let mut heading_is_used = false;
    let (mut done, mut section) = (Vec::new(), Section::default());
    let (mut heading, mut lead) = ("", None::<(usize, usize)>);
    for block in blocks.iter().filter(|block| !matches!(block, Block::Code { .. })) {
        let line_start = file.line_around(block.start()).start;
        let table = if let Block::Table(rows) = block { Some(Table { heading, rows, vocabulary }) } else { None };
        let rows: Vec<(Term, Cell)> = match (block, &table) {
            (Block::Line(line), _) => keyed_line(source, line, vocabulary).into_iter().collect(),
            (_, Some(table)) => table.metadata(),
            _ => Vec::new(),
        };
        if let Block::Heading { level, cell } = block {
            (heading, heading_is_used) = (&cell.text, false);
            lead = lead.filter(|(first, _)| first < level).or(Some((*level, line_start)));
            if let Some(name) = title_name(heading) {
                let next = Section { start: line_start, title: Some((cell, name)), ..Section::default() };
                done.push(std::mem::replace(&mut section, next));
            }
            continue;
        }
        if rows.iter().any(|(term, _)| *term == Term::Event)
            && section.row(Term::Event).is_some()
            && (table.is_some() || section.lists_fields())
        {
            let paragraph = source[..line_start].rfind("\n\n").map_or(line_start, |blank| blank + 2);
            let named = section.row(Term::Event).map_or(0, |cell| cell.span.end());
            let start = [lead.map_or(paragraph, |(_, start)| start), line_start]
                .into_iter()
                .find(|start| *start > named)
                .unwrap_or(line_start);
            let above = section.rows.extract_if(.., |(_, cell)| cell.span.start() >= start).collect();
            done.push(std::mem::replace(&mut section, Section { start, rows: above, ..Section::default() }));
        }
        lead = lead.filter(|_| table.is_none() && rows.iter().all(|(term, _)| *term != Term::Event));
        heading_is_used |= table.as_ref().is_some_and(Table::lists_fields);
        // Between two tables, a few words in bold are the second's heading.
        if let Block::Line(line) = block
            && heading_is_used
            && rows.is_empty()
            && line.text.split(' ').count() < 4
            && source[line_start..].starts_with("**")
            && source[line.span.end()..].starts_with("**")
        {
            heading = &line.text;
        }
        section.tables_read += usize::from(table.is_some());
        match (block, table) {
            (Block::Line(line), _)
                if vocabulary.term(heading) == Some(Term::Consumer)
                    && regex!(r"^\s*[-*+]\s").is_match(&source[line_start..line.span.start().max(line_start)]) =>
            {
                section.listed_consumers.push(line);
            }
            (Block::Line(line), _) if rows.is_empty() => section.prose.push(line),
            (_, Some(table)) if rows.is_empty() => section.tables.push(table),
            _ => section.rows.extend(rows),
        }
    }
    done.push(section);
    done
}
