//! A Markdown contract gets a second document, or a second section where a file has several events.

use super::sections::{ContractSection, sections};
use super::tables::ContractTable;
use crate::contract::{Contract, Repair};
use crate::formats::repair::{Attempt, Draft, Edit, Task, apply, lines_of};
use crate::model::Location;
use crate::prose::markdown::vocabulary::{Caption, Vocabulary};
use crate::syntax::document::front_matter;
use crate::syntax::markdown::Cell;
use crate::syntax::phrases::{is_placeholder, without_remark};
use crate::words::regex;

/// A row's label in English and in Russian.
type RowLabel = [&'static str; 2];

const STATUS: RowLabel = ["Status", "Статус"];
const SUNSET: RowLabel = ["Sunset", "Дата отключения"];
const VERSION: RowLabel = ["Version", "Версия"];

/// Sets each row's cell. A row that is not there yet is written like the one with the version, and below it.
fn set_rows(contract: &Contract, rows: &[(RowLabel, Option<Location>, String)]) -> Vec<Edit> {
    let anchor = lines_of(contract.version_at());
    let model = &contract.at.file.text[anchor.clone()];
    let russian = regex!(r"^\W*\p{Cyrillic}").is_match(model);
    let (mut edits, mut added) = (Vec::new(), String::new());
    for (label, cell, value) in rows {
        match cell {
            Some(cell) => edits.push(set_cell(cell, value)),
            None => added += &format!("\n{}", written_like(model, label[usize::from(russian)], value)),
        }
    }
    edits.push((anchor.end..anchor.end, added));
    edits
}

/// A word's formatting and a remark behind it stay. Anything longer stays whole, behind the new value.
fn set_cell(cell: &Location, value: &str) -> Edit {
    let word = without_remark(cell.text()).trim_matches(['*', '`', '_']);
    if word.contains(['[', '<']) || word.contains(' ') && !is_placeholder(word) {
        let before = &cell.file.text[..cell.span.start()];
        let start = before.trim_end_matches(['[', '<']).len();
        return (start..start, format!("{value} — was: "));
    }
    let start = cell.span.start() + cell.text().find(word).unwrap_or(0);
    (start..start + word.len(), value.to_owned())
}

fn written_like(model: &str, label: &str, value: &str) -> String {
    if !model.contains('|') {
        let lead = ["- ", "* "].into_iter().find(|bullet| model.starts_with(bullet));
        return format!("{}**{label}:** {value}", lead.unwrap_or(if model.starts_with('#') { "\n" } else { "" }));
    }
    let aligned = model.contains("  |");
    let widths = model.trim().trim_matches('|').split('|').map(|cell| if aligned { cell.chars().count() } else { 0 });
    let cells = [label, value].into_iter().zip(widths).map(|(text, width)| format!("{:width$}", format!(" {text} ")));
    let row = cells.collect::<Vec<_>>().join("|");
    if model.trim_start().starts_with('|') { format!("|{row}|") } else { row.trim().to_owned() }
}

/// The contract's rows, tables and lists, read again from its own text.
fn section_of<'b>(contract: &Contract, task: &'b Task<'_>, vocabulary: &'b Vocabulary) -> Attempt<ContractSection<'b>> {
    let Location { file, span } = &contract.extent;
    let blocks = task.workspace.head.library.blocks(file);
    let [first, end] = [span.start(), span.end()].map(|offset| blocks.partition_point(|block| block.start() < offset));
    let is_own = |section: &ContractSection<'_>| section.name().is_some_and(|(cell, _)| cell.span == contract.at.span);
    let own = sections(file, &blocks[first..end], vocabulary).into_iter().find(is_own);
    own.ok_or_else(|| format!("the contract at {} cannot be told from the text around it", contract.at))
}

pub fn add_major(task: &Task<'_>, vocabulary: &Vocabulary, draft: &mut Draft) -> Attempt {
    let Repair { old, new, version, .. } = task.repair;
    let old_section = section_of(old, task, vocabulary)?;
    let old_cell = |term| old_section.row(term).map(|cell| old.at.file.at(cell.span));
    let mut deprecation = vec![(STATUS, old_cell(Caption::Status), "deprecated".to_owned())];
    if old.lifecycle.sunset.is_none() {
        deprecation.push((SUNSET, old_cell(Caption::Sunset), task.sunset.to_string()));
    }
    let old_edits = set_rows(old, &deprecation);
    let mut new_edits = task.new_marks();
    if !new.versioning.is_stated {
        new_edits.extend(set_rows(new, &[(VERSION, None, version.to_string())]));
    }
    new_edits.extend(reset_consumers(task, &section_of(new, task, vocabulary)?));
    if is_alone(old) && is_alone(new) {
        return task.beside(draft, old_edits, new_edits);
    }
    let restored = apply(&old.at.file, old.extent.span.range(), old_edits)?;
    let both = format!("{}\n\n{}", restored.trim_end(), draft.rewrite(&new.extent, new_edits)?);
    draft.edit(&new.at.file, (new.extent.span.range(), both));
    Ok(())
}

/// Whether the file has nothing else, but for front matter.
fn is_alone(contract: &Contract) -> bool {
    let (text, extent) = (&contract.at.file.text, contract.extent.span);
    let above = &text[front_matter(text).map_or(0, |matter| matter.end).min(extent.start())..extent.start()];
    above.trim().trim_matches('-').is_empty() && text[extent.end()..].trim().is_empty()
}

fn reset_consumers(task: &Task<'_>, section: &ContractSection<'_>) -> Vec<Edit> {
    let file = &task.repair.new.at.file;
    let mut edits = Vec::new();
    if let Some(cell) = section.row(Caption::Consumer).filter(|cell| !is_placeholder(&cell.text)) {
        edits.push((cell.span.range(), task.added_consumers(&cell.text).unwrap_or_else(|| "none".to_owned())));
    }
    let lines =
        section.tables.iter().flat_map(ContractTable::consumers).chain(section.listed_consumers.iter().copied());
    let stays = |line: &&Cell| task.added_consumers(line.text.split(':').next().unwrap_or_default()).is_some();
    let (staying, leaving): (Vec<&Cell>, Vec<&Cell>) = lines.partition(stays);
    let mut needs_a_line = staying.is_empty();
    for line in leaving {
        let range = lines_of(&file.at(line.span));
        // A table may be empty, and a list may not.
        if std::mem::take(&mut needs_a_line) && !file.text[range.clone()].contains('|') {
            edits.push((range, "- none".to_owned()));
        } else {
            edits.push((range.start.saturating_sub(1)..range.end, String::new()));
        }
    }
    edits
}
