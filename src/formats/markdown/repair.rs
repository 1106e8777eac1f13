//! A Markdown contract gets a second document, or a second section where a file has several events.

use std::ops::Range;

use crate::contract::Contract;
use crate::formats::common::repair::{Attempt, Draft, Edit, Task, apply, lines_of};
use crate::model::Location;
use crate::rules::Repair;
use crate::syntax::phrases::without_remark;
use crate::words::regex;

/// A row's label in English and in Russian.
type Label = [&'static str; 2];

const STATUS: Label = ["Status", "Статус"];
const SUNSET: Label = ["Sunset", "Дата отключения"];
const VERSION: Label = ["Version", "Версия"];

/// Sets each row's cell. A row that is not there yet is written like the one with the version, and below it.
fn set_rows(contract: &Contract, rows: &[(Label, &Option<Location>, String)]) -> Vec<Edit> {
    let anchor = lines_of(contract.version_at());
    let model = &contract.at.file.text[anchor.clone()];
    let russian = regex!(r"^\W*\p{Cyrillic}").is_match(model);
    let (mut edits, mut added) = (Vec::new(), String::new());
    for (label, cell, value) in rows {
        match cell {
            Some(cell) => {
                // The value's own formatting, and a remark behind it, stay.
                let word = without_remark(cell.text()).trim_matches(['*', '`', '_']);
                let start = cell.span.start() + cell.text().find(word).unwrap_or(0);
                edits.push((start..start + word.len(), value.clone()));
            }
            None => added += &format!("\n{}", written_like(model, label[usize::from(russian)], value)),
        }
    }
    edits.push((anchor.end..anchor.end, added));
    edits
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

/// The contract's text, less a closing part of the document such as a changelog: a heading as high as its own that
/// no table follows.
fn section_of(contract: &Contract) -> Range<usize> {
    let (text, start) = (contract.extent.text(), contract.extent.span.start());
    let mut headings = regex!(r"(?ms)^```.*?^```|^#+ ").find_iter(text).filter(|found| found.as_str().starts_with('#'));
    let level = headings.next().map_or(0, |own| own.len());
    let last_row = text.rfind('|').unwrap_or(text.len());
    let closing = headings.find(|other| other.len() <= level && last_row < other.start());
    start..start + closing.map_or(text.len(), |heading| heading.start())
}

pub fn add_major(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    let Repair { old, new, version, .. } = task.repair;
    let mut deprecation = vec![(STATUS, &old.lifecycle.status_at, "deprecated".to_owned())];
    deprecation
        .extend(old.lifecycle.sunset.is_none().then(|| (SUNSET, &old.lifecycle.sunset_at, task.sunset.to_string())));
    let old_edits = set_rows(old, &deprecation);
    let new_edits =
        if new.versioned { task.new_marks() } else { set_rows(new, &[(VERSION, &None, version.to_string())]) };
    let is_alone = |contract: &Contract| {
        let (text, extent) = (&contract.at.file.text, contract.extent.span);
        extent.end() == text.len() && !text[..extent.start()].contains("\n|")
    };
    if is_alone(old) && is_alone(new) {
        let whole = |contract: &Contract, edits| apply(&contract.at.file, 0..contract.at.file.text.len(), edits);
        return task.beside(draft, whole(old, old_edits)?, whole(new, new_edits)?);
    }
    let section = |contract: &Contract, edits| apply(&contract.at.file, section_of(contract), edits);
    let both = format!("{}\n\n{}", section(old, old_edits)?.trim_end(), section(new, new_edits)?);
    draft.edit(&new.at.file, (section_of(new), both));
    Ok(())
}
