//! Markdown contracts: an event's name, rows of metadata, and a table of fields.

mod blocks;
mod tables;
mod vocabulary;

use std::sync::Arc;

pub use vocabulary::Vocabulary;

use super::{Reading, metadata};
use crate::model::{Contract, Format, Located, MessageKind, Payload, Problem, SourceFile, Syntax};
use crate::words::regex;
use blocks::{Block, Cell};
use tables::Table;
use vocabulary::Term;

static SYNTAX: Syntax = Syntax {
    format: Format::Markdown,
    id: "markdown",
    state: "add a row for the {key} to the table of metadata",
    set_version: "set the version row to {version}",
    add_major: "add a second contract with version {version}",
    set_sunset: "add the rows `| Status | deprecated |` and `| Sunset | {date} |`",
    dual_publish: Some("add the row `| Dual-publish | {version} until {date} |` to the new contract"),
};

/// The part of a file that is about one event.
#[derive(Default)]
struct Section<'b> {
    start: usize,
    /// The heading `Event Contract: NAME`, with that name.
    title: Option<(&'b Cell, String)>,
    rows: Vec<(Term, Cell)>,
    tables: Vec<Table<'b>>,
    prose: Vec<&'b Cell>,
    listed_consumers: Vec<&'b Cell>,
}

impl Section<'_> {
    fn row(&self, term: Term) -> Option<&Cell> {
        self.rows.iter().find(|(found, _)| *found == term).map(|(_, cell)| cell)
    }
}

/// Placeholders such as `<name>` are templates, not events.
fn as_name(text: &str) -> Option<String> {
    let name = regex!(r"^(\w[\w./:-]*)(?:$|[\s,(])").captures(text)?;
    Some(name[1].trim_end_matches('.').to_owned())
}

fn title_name(heading: &str) -> Option<String> {
    let title = regex!(r"(?i)(?:(?:event|command)[\s_-]*contract|контракт\s+события)\s*(?::|\s[—–-])\s*(.+)");
    as_name(&title.captures(heading)?[1])
}

/// `**Key:** value`, with the place of the value.
fn keyed_line(source: &str, line: &Cell, vocabulary: &Vocabulary) -> Option<(Term, Cell)> {
    let (key, value) = line.text.split_once(':')?;
    let typed = source[line.span.range()].split_once(':')?.1.trim_start_matches(['*', '_', ' ', '\t', '\u{a0}']);
    let span = (line.span.end() - typed.len()..line.span.end()).into();
    Some((vocabulary.term(key)?, Cell { text: value.trim().to_owned(), span, ..line.clone() }))
}

fn sections<'b>(source: &str, blocks: &'b [Block], vocabulary: &'b Vocabulary) -> Vec<Section<'b>> {
    let (mut done, mut section) = (Vec::new(), Section::default());
    let (mut heading, mut lead) = ("", None::<(usize, usize)>);
    for block in blocks {
        let line_start = source[..block.start()].rfind('\n').map_or(0, |end| end + 1);
        let table = if let Block::Table(rows) = block { Some(Table { heading, rows, vocabulary }) } else { None };
        let rows: Vec<(Term, Cell)> = match (block, &table) {
            (Block::Line(line), _) => keyed_line(source, line, vocabulary).into_iter().collect(),
            (_, Some(table)) => table.metadata(),
            _ => Vec::new(),
        };
        if let Block::Heading { level, cell } = block {
            heading = &cell.text;
            lead = lead.filter(|(first, _)| first < level).or(Some((*level, line_start)));
            if let Some(name) = title_name(heading) {
                let next = Section { start: line_start, title: Some((cell, name)), ..Section::default() };
                done.push(std::mem::replace(&mut section, next));
            }
            continue;
        }
        if rows.iter().any(|(term, _)| *term == Term::Event) && section.row(Term::Event).is_some() {
            let next = Section { start: lead.map_or(line_start, |(_, start)| start), ..Section::default() };
            done.push(std::mem::replace(&mut section, next));
        }
        lead = lead.filter(|_| rows.is_empty() && table.is_none());
        match (block, table) {
            (Block::Line(line), _) if vocabulary.term(heading) == Some(Term::Consumer) && is_item(source, line) => {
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

fn is_item(source: &str, line: &Cell) -> bool {
    regex!(r"^\s*[-*+]\s").is_match(source[..line.span.start()].rsplit('\n').next().unwrap_or_default())
}

impl Reading<'_> {
    pub(super) fn read_markdown(&mut self, file: &Arc<SourceFile>) -> Result<(), Problem> {
        if !self.vocabulary.may_name_event(&file.text) {
            return Ok(());
        }
        if let Some(flaw) = file.flaw.filter(|_| file.text.contains('|')) {
            return Err(file.start().problem(flaw));
        }
        let blocks = blocks::blocks(&file.text);
        let sections = sections(&file.text, &blocks, self.vocabulary);
        let ends = sections.iter().skip(1).map(|next| next.start).chain([file.text.len()]);
        for (section, end) in sections.iter().zip(ends) {
            let row = section.row(Term::Event).and_then(|cell| Some((cell, as_name(&cell.text)?)));
            let Some((cell, name)) = row.or(section.title.clone()) else { continue };
            if let Some(stray) = section.prose.iter().find(|line| line.text.starts_with('|')) {
                let cause = "this row is in no table; a table needs a header, then `|---|` with as many columns";
                self.report(file, file.at(stray.span).problem(cause));
            } else if section.tables.iter().any(Table::lists_fields) {
                let contract = Contract::new(&name, file.at(cell.span), file.at(section.start..end), &SYNTAX);
                let contract = self.markdown_contract(contract, section);
                self.describe(file, contract);
            }
        }
        Ok(())
    }

    fn markdown_contract(&mut self, mut contract: Contract, section: &Section<'_>) -> Result<Contract, Problem> {
        let file = Arc::clone(&contract.at.file);
        let stated = |term| section.row(term).filter(|cell| !metadata::is_placeholder(&cell.text));
        let row = |term| stated(term).map(|cell| Located { value: cell.text.as_str(), at: file.at(cell.span) });
        if let Some(version) = row(Term::Version) {
            contract.declare_version(metadata::version(version.value, &version.at)?);
        }
        if let Some((title, name)) = section.title.as_ref().filter(|(title, _)| title.span != contract.at.span) {
            let version = crate::model::Version::split_name(name).1;
            contract.mention_version(version.map(|version| file.at(title.span).with(version)));
        }
        if let Some(cell) = stated(Term::Topic) {
            let topics = if cell.text.starts_with(cell.code.first().map_or("\n", String::as_str)) {
                &cell.code[0]
            } else {
                &cell.text
            };
            let topic = topics.split([' ', ',']).next().unwrap_or_default();
            contract.add_topic(file.at(cell.span).with(topic.to_owned()));
        }
        contract.lifecycle.status = row(Term::Status).map(|status| metadata::status(status.value)).unwrap_or_default();
        if let Some(sunset) = row(Term::Sunset) {
            contract.lifecycle.sunset = metadata::sunset(sunset.value, &sunset.at)?;
        }
        for (_, cell) in section.rows.iter().filter(|(term, _)| *term == Term::DualPublish) {
            contract.lifecycle.dual_publish.extend(metadata::dual_publish(
                &cell.text,
                &file.at(cell.span),
                &contract.version,
            )?);
        }
        metadata::assign_sunset(&mut contract);
        contract.owner = row(Term::Owner).map(|owner| owner.value.to_owned());
        let tabled = section.tables.iter().flat_map(Table::consumers);
        let consumers = stated(Term::Consumer).into_iter().chain(tabled).map(|cell| cell.text.as_str());
        let listed = section.listed_consumers.iter().filter_map(|line| line.text.split(':').next());
        contract.consumers = consumers.chain(listed).flat_map(metadata::names).collect();
        contract.data_classes = section.tables.iter().flat_map(Table::data_classes).collect();
        let prose = section.prose.iter().map(|line| line.text.as_str());
        contract.description =
            row(Term::Description).map(|cell| cell.value).into_iter().chain(prose).collect::<Vec<_>>().join(" ");
        if section.title.as_ref().is_some_and(|(title, _)| title.text.to_lowercase().starts_with("command")) {
            contract.kind = MessageKind::Command;
        }
        let payload = Payload::Json(tables::payload(&mut self.inventory.json, &section.tables, &file)?);
        contract.payload = Some(payload);
        if let Some(cell) = stated(Term::Key) {
            let fields: Vec<String> =
                self.inventory.fields(payload, |_| true).into_iter().map(|field| field.path).collect();
            contract.key = key_fields(cell, &fields).map(|key| file.at(cell.span).with(key));
        }
        Ok(contract)
    }
}

/// The fields that a cell such as ``3 / key = `OrderId` (keeps the order)`` names.
fn key_fields(cell: &Cell, fields: &[String]) -> Option<String> {
    let text = regex!(r"\([^)]*\)").replace_all(&cell.text, "");
    let text = regex!(r"(?i)^\s*[0-9]+\s*(partitions?)?\s*[/,;]?|\b(key|ключ)\s*[=:]").replace_all(&text, "");
    let words: Vec<&str> = regex!(r"\w[\w.]*\w|\w").find_iter(&text).map(|word| word.as_str()).collect();
    let named = |word: &&str| fields.iter().any(|field| field == word) || cell.code.iter().any(|code| code == word);
    let known: Vec<&str> = words.iter().copied().filter(named).collect();
    Some(if known.is_empty() { words } else { known }.join(", ")).filter(|key| !key.is_empty())
}
