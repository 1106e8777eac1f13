//! A Markdown contract gets a second document, or a second section where a file has several events.

use super::draft::{Draft, Edit, apply, lines_of};
use super::{Attempt, Task};
use crate::model::{Contract, Repair};

/// Sets rows of metadata, each given as its label, a pattern for the labels that mean the same, and its value.
fn set_rows(contract: &Contract, rows: &[(&str, &str, String)]) -> Vec<Edit> {
    let (file, extent) = (&contract.at.file, &contract.extent);
    let anchor = lines_of(contract.version_at());
    let model = &file.text[anchor.clone()];
    let (mut edits, mut added) = (Vec::new(), String::new());
    for (label, labels, value) in rows {
        let pattern =
            format!(r"(?im)^(?:\|[ *`]*(?:{labels})[ *`]*\| *([^|\n]*?) *\||[-* ]*(?:{labels})\**:\** *(.*?) *$)");
        let found = regex::Regex::new(&pattern).ok().and_then(|pattern| pattern.captures(extent.text()));
        match found.and_then(|found| found.get(1).or(found.get(2))) {
            Some(cell) => {
                edits.push((extent.span.start() + cell.start()..extent.span.start() + cell.end(), value.clone()))
            }
            None if model.trim_start().starts_with('|') => added += &format!("\n| {label} | {value} |"),
            None if model.starts_with("- ") || model.starts_with("* ") => {
                added += &format!("\n{}**{label}:** {value}", &model[..2])
            }
            None => added += &format!("\n{}**{label}:** {value}", if model.starts_with('#') { "\n" } else { "" }),
        }
    }
    edits.push((anchor.end..anchor.end, added));
    edits
}

impl Task<'_> {
    pub(super) fn markdown(&self, draft: &mut Draft) -> Attempt {
        let Repair { old, new, version, .. } = self.repair;
        let mut deprecation = vec![("Status", "status|lifecycle|статус", "deprecated".to_owned())];
        deprecation.extend(
            old.lifecycle
                .sunset
                .is_none()
                .then(|| ("Sunset", "sunset|sunset date|дата отключения", self.sunset.to_string())),
        );
        let old_edits = set_rows(old, &deprecation);
        let new_edits = if new.versioned {
            self.new_marks()
        } else {
            set_rows(new, &[("Version", "version", version.to_string())])
        };
        let is_alone = |contract: &Contract| {
            let (text, extent) = (&contract.at.file.text, contract.extent.span);
            extent.end() == text.len() && !text[..extent.start()].contains("\n|")
        };
        if is_alone(old) && is_alone(new) {
            let whole = |contract: &Contract, edits| apply(&contract.at.file, 0..contract.at.file.text.len(), edits);
            return self.beside(draft, whole(old, old_edits)?, whole(new, new_edits)?);
        }
        let section = |contract: &Contract, edits| apply(&contract.at.file, contract.extent.span.range(), edits);
        let both = format!("{}\n\n{}", section(old, old_edits)?.trim_end(), section(new, new_edits)?);
        draft.edit(&new.at.file, (new.extent.span.range(), both));
        Ok(())
    }
}
