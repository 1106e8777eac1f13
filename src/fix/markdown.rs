//! A Markdown contract gets a second document, or a second section where a file has several events.

use std::ops::Range;

use super::draft::{Draft, Edit, apply, lines_of};
use super::{Attempt, Task};
use crate::model::{Contract, Repair};
use crate::read::without_remark;
use crate::words::regex;

/// A row of metadata: its label in English and in Russian, and a pattern for all labels that mean the same.
struct Row([&'static str; 2], &'static str);

const STATUS: Row = Row(["Status", "Статус"], "status|lifecycle|статус");
const SUNSET: Row = Row(["Sunset", "Дата отключения"], "sunset|sunset date|дата отключения");
const VERSION: Row = Row(["Version", "Версия"], "version|версия");

/// A row that is not there yet is written like the one with the version, and below it.
fn set_rows(contract: &Contract, rows: &[(Row, String)]) -> Vec<Edit> {
    let (extent, anchor) = (&contract.extent, lines_of(contract.version_at()));
    let model = &extent.file.text[anchor.clone()];
    let russian = regex!(r"^\W*\p{Cyrillic}").is_match(model);
    let (mut edits, mut added) = (Vec::new(), String::new());
    for (Row(label, labels), value) in rows {
        let pattern = format!(r"(?im)^(?:\|?[ *`]*(?:{labels})[ *`]*\| *([^|\n]*)|[-* ]*(?:{labels})\**:\** *(.*))");
        let found = regex::Regex::new(&pattern).ok().and_then(|pattern| pattern.captures(extent.text()));
        match found.and_then(|found| found.get(1).or(found.get(2))) {
            Some(cell) => {
                let start = extent.span.start() + cell.start();
                edits.push((start..start + without_remark(cell.as_str()).len(), value.clone()));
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
    let mut headings = regex!(r"(?m)^#+ ").find_iter(text);
    let level = headings.next().map_or(0, |own| own.len());
    let closing =
        headings.find(|other| other.len() <= level && text.rfind('|').is_some_and(|last| last < other.start()));
    start..start + closing.map_or(text.len(), |heading| heading.start())
}

impl Task<'_> {
    pub(super) fn markdown(&self, draft: &mut Draft) -> Attempt {
        let Repair { old, new, version, .. } = self.repair;
        let mut deprecation = vec![(STATUS, "deprecated".to_owned())];
        deprecation.extend(old.lifecycle.sunset.is_none().then(|| (SUNSET, self.sunset.to_string())));
        let old_edits = set_rows(old, &deprecation);
        let new_edits = if new.versioned { self.new_marks() } else { set_rows(new, &[(VERSION, version.to_string())]) };
        let is_alone = |contract: &Contract| {
            let (text, extent) = (&contract.at.file.text, contract.extent.span);
            extent.end() == text.len() && !text[..extent.start()].contains("\n|")
        };
        if is_alone(old) && is_alone(new) {
            let whole = |contract: &Contract, edits| apply(&contract.at.file, 0..contract.at.file.text.len(), edits);
            return self.beside(draft, whole(old, old_edits)?, whole(new, new_edits)?);
        }
        let section = |contract: &Contract, edits| apply(&contract.at.file, section_of(contract), edits);
        let both = format!("{}\n\n{}", section(old, old_edits)?.trim_end(), section(new, new_edits)?);
        draft.edit(&new.at.file, (section_of(new), both));
        Ok(())
    }
}
