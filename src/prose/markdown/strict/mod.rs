//! Markdown that follows the template: an event's name, rows of metadata, and a table of fields.

mod abridged;
mod fields;
pub mod repair;
mod sections;
mod tables;
mod values;

use std::sync::Arc;

use super::vocabulary::{Caption, Vocabulary, coded_or_plain};
use crate::contract::{Contract, FormatInfo, Layout, MessageKind};
use crate::formats::common::{Reading, ReadingDepth, metadata};
use crate::model::{Flaw, Located, MAX_FIELDS, Problem, SourceFile, Span};
use crate::syntax::markdown::{Block, Cell};
use crate::syntax::phrases;
use crate::words::regex;
use abridged::AbridgedPage;
use sections::{ContractSection, sections};
use tables::ContractTable;

pub static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::Free,
    id: "markdown",
    state: "add a row for the {key} to the table of metadata",
    set_name: None,
    set_version: "set the version row to {version}",
    add_major: "add a second contract with version {version}",
    set_sunset: "add the rows `| Status | deprecated |` and `| Sunset | {date} |`",
    dual_publish: Some("add the row `| Dual-publish | {words} |` to the new contract"),
};

/// A file's formal contracts.
#[derive(Default)]
pub struct Formal {
    /// The name and the extent of each, also of those that could not be read.
    pub contracts: Vec<(String, Span)>,
    /// Beside them there is no example or heading that could show another event.
    pub cover_the_file: bool,
}

pub fn read(reading: &mut Reading<'_>, file: &Arc<SourceFile>, vocabulary: &Vocabulary) -> Result<Formal, Problem> {
    if !vocabulary.may_name_event(&file.text) || !file.text.contains('|') && !file.text.contains("<table") {
        return Ok(Formal::default());
    }
    if let Some(flaw) = file.flaw.filter(|flaw| *flaw != Flaw::NotUnicode) {
        return Err(file.start().problem(flaw));
    }
    if file.line_starts().len() > MAX_FIELDS
        && let Some(excess) = regex!(r"(?m)^.*\|").find_iter(&file.text).nth(MAX_FIELDS)
    {
        return Err(file.at(excess.range()).problem(format!("the file has more than the limit of {MAX_FIELDS} rows")));
    }
    // The reader of loose text parses all of a page that has examples.
    let has_examples = memchr::memchr2(b'{', b'~', file.text.as_bytes()).is_some() || file.text.contains("```");
    let abridged =
        (reading.depth == ReadingDepth::Names && !has_examples).then(|| AbridgedPage::of(&file.text, vocabulary));
    let library = reading.resolver.library;
    let (blocks, sections) = match abridged.as_ref().and_then(|page| Some((page, page.sections(file, vocabulary)?))) {
        Some((page, sections)) => (&page.blocks[..], sections),
        None => (library.blocks(file), sections(file, library.blocks(file), vocabulary)),
    };
    if let Some(flaw) = file.flaw
        && sections.iter().any(|section| section.name().is_some())
    {
        return Err(file.start().problem(flaw));
    }
    let mut contracts = Vec::new();
    let ends = sections.iter().skip(1).map(|next| next.start).chain([file.text.len()]);
    for (section, end) in sections.iter().zip(ends) {
        let Some((cell, name)) = section.name() else { continue };
        let extent = Span::from(section.extent(end));
        if let Some(stray) = section.prose.iter().find(|line| line.text.starts_with('|')) {
            let cause = "this row is in no table; a table needs a header, then `|---|` with as many columns";
            reading.report(file, file.at(stray.span).problem(cause));
        } else if section.lists_fields() {
            let contract = Contract::new(&name, file.at(cell.span), file.at(extent), &FORMAT);
            let contract = fill(contract, section, reading);
            reading.describe(file, contract);
            for table in regex!(r"(?is-u:<table)(?s:.*?)((?i-u:</table>)|\z)").find_iter(&file.text[section.start..end])
            {
                let extent = file.at(section.start + table.start()..section.start + table.end());
                reading.leave_unchecked(extent, "a table in HTML is not read", "write it as a Markdown table");
            }
        } else if section.hides_fields(&file.text[section.start..end]) {
            let cause = "this contract has no Markdown table with Field and Type columns; `[markdown]` in evcompat.toml adds other words";
            reading.report(file, file.at(cell.span).problem(cause));
        } else {
            continue;
        }
        contracts.push((name, extent));
    }
    let is_covered = |block: &Block| {
        let earlier = &contracts[..contracts.partition_point(|(_, extent)| extent.start() <= block.start())];
        !matches!(block, Block::Heading { level: 2.., .. })
            || earlier.last().is_some_and(|(_, extent)| block.start() < extent.end())
    };

    Ok(Formal { cover_the_file: !contracts.is_empty() && !has_examples && blocks.iter().all(is_covered), contracts })
}

fn fill(mut contract: Contract, section: &ContractSection<'_>, reading: &mut Reading<'_>) -> Result<Contract, Problem> {
    let file = Arc::clone(&contract.at.file);
    let stated = |term| section.row(term).filter(|cell| !phrases::is_placeholder(&cell.text));
    let row = |term| stated(term).map(|cell| Located { value: cell.text.as_str(), at: file.at(cell.span) });
    if let Some(version) = row(Caption::Version) {
        contract.declare_version(metadata::version(version.value, &version.at)?);
    }
    if let Some((title, name)) = section.title.as_ref().filter(|(title, _)| title.span != contract.at.span) {
        let version = crate::model::Version::split_name(name).1;
        contract.mention_version(version.map(|version| file.at(title.span).with(version)));
    }
    // In code marks, `todo` is a name and no note to fill one in.
    let is_named = |cell: &&Cell| cell.code.iter().any(|name| name.eq_ignore_ascii_case("todo"));
    if let Some(cell) = stated(Caption::Topic).or(section.row(Caption::Topic).filter(is_named)) {
        let coded = cell.coded();
        let topics = if coded.is_empty() { metadata::topics(&cell.text).collect() } else { coded };
        contract.add_topics(topics.into_iter().map(|topic| file.at(cell.span).with(topic)));
    }
    if let Some(status) = row(Caption::Status) {
        contract.lifecycle.status = metadata::status(status.value);
        contract.notes.suspicions.extend(metadata::misspelt_status(status.value, &status.at));
    }
    if let Some(sunset) = row(Caption::Sunset) {
        contract.lifecycle.sunset = metadata::sunset(sunset.value, &sunset.at)?;
    }
    for cell in section.all(Caption::DualPublish) {
        let declared = metadata::dual_publish(&cell.text, &file.at(cell.span), &contract.version)?;
        contract.lifecycle.dual_publish.extend(declared);
    }
    metadata::assign_sunset(&mut contract);
    if let Some(cell) = stated(Caption::ReplacedBy) {
        contract.lifecycle.replaced_by = metadata::successors(&coded_or_plain(cell), &file.at(cell.span));
    }
    contract.parties.owner = row(Caption::Owner).map(|owner| owner.value.to_owned());
    let tabled = section.tables.iter().flat_map(ContractTable::consumers);
    let consumers = stated(Caption::Consumer).into_iter().chain(tabled).map(|cell| cell.text.as_str());
    let listed = section.listed_consumers.iter().filter_map(|line| line.text.split(':').next());
    contract.parties.consumers = consumers.chain(listed).flat_map(metadata::names).collect();
    contract.parties.states_consumers = section.row(Caption::Consumer).is_some()
        || section.tables.iter().any(ContractTable::lists_consumers)
        || !section.listed_consumers.is_empty();
    contract.notes.data_classes = section.tables.iter().flat_map(ContractTable::data_classes).collect();
    let prose =
        section.prose.iter().filter(|line| contract.extent.span.contains(line.span)).map(|line| line.text.as_str());
    contract.notes.description =
        row(Caption::Description).map(|cell| cell.value).into_iter().chain(prose).collect::<Vec<_>>().join(" ");
    if section.title.as_ref().is_some_and(|(title, _)| title.text.to_lowercase().starts_with("command")) {
        contract.kind = MessageKind::Command;
    }
    if reading.depth == ReadingDepth::Whole
        && let Err(problem) = fields::read(&section.tables, &mut contract, reading)
    {
        reading.report(&file, problem);
        contract.schemas.is_unread = true;
    }
    contract.routing.key = stated(Caption::Key).map(|cell| file.at(cell.span).with(coded_or_plain(cell)));
    Ok(contract)
}
