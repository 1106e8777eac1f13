//! `evcompat list`: what is being checked.

use std::sync::Arc;

use serde_json::json;

use super::escape;
use crate::consumers::Publisher;
use crate::contract::{Contract, Standing};
use crate::model::Gap;
use crate::words::count;

pub fn text(publishers: &[Publisher<'_>]) -> String {
    let events: Vec<_> = publishers.iter().flat_map(|publisher| publisher.inventory.events().into_values()).collect();
    let row = |contract: &Contract| {
        let lifecycle = &contract.lifecycle;
        let sunset = lifecycle.sunset.iter().map(|sunset| format!(" until {}", sunset.value));
        let declared = lifecycle.dual_publish.iter().map(|old| format!(", also publishes {}", old.version));
        let doubt = (contract.standing == Standing::Unsure).then(|| " (unsure)".to_owned());
        let status = lifecycle.status.name().to_owned() + &sunset.chain(declared).chain(doubt).collect::<String>();
        [
            contract.name.clone(),
            contract.version.to_string(),
            status,
            contract.format.id.to_owned() + if contract.is_informal() { " (informal)" } else { "" },
            contract.at.to_string(),
        ]
    };
    let table =
        table(["EVENT", "VERSION", "STATUS", "FORMAT", "FILE"], events.iter().flatten().map(|contract| row(contract)));
    let unsure: Vec<_> =
        events.iter().filter(|versions| standing(versions) == Standing::Unsure).map(|versions| &versions[0]).collect();
    let doubts = unsure.iter().map(|own| escape::line(&format!("unsure: {}: {}", own.name, own.reasons())) + "\n");
    let (doubts, sure) = (doubts.collect::<String>(), count(events.len() - unsure.len(), "event"));
    match unsure.len() {
        0 => format!("{table}\n{sure}.\n"),
        more => format!(
            "{table}\n{doubts}\n{sure}, and {more} unsure; `declare` or `exclude` in evcompat.toml settles those.\n"
        ),
    }
}

fn standing(versions: &[Arc<Contract>]) -> Standing {
    versions.iter().map(|contract| contract.standing).max().unwrap_or(Standing::Other)
}

/// Columns of text, aligned with spaces.
pub fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows = rows.map(|row| row.map(|cell| escape::line(&cell)));
    let rows: Vec<[String; N]> = [header.map(str::to_owned)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60));
    let lines = rows.iter().map(|row| {
        let line: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        // A line that starts with `::` is a command to GitHub's runner.
        format!("{}{}\n", if line.trim_start().starts_with("::") { "\\" } else { "" }, line.trim_end())
    });
    lines.collect()
}

pub fn json(publishers: &[Publisher<'_>]) -> String {
    let version = |contract: &Arc<Contract>| {
        json!({
            "version": contract.version.to_string(),
            "status": contract.lifecycle.status.name(),
            "sunset": contract.lifecycle.sunset.as_ref().map(|sunset| sunset.value.to_string()),
            "replaced_by": Vec::from_iter(contract.lifecycle.replaced_by.iter().map(|name| &name.value)),
            "dual_publish": Vec::from_iter(contract.lifecycle.dual_publish.iter().map(|old| old.version.to_string())),
            "format": contract.format.id,
            "informal": contract.is_informal(),
            "signs": Vec::from_iter(contract.signs.iter().map(|sign| &sign.what)),
            "file": contract.at.file.shown_path(),
            "line": contract.at.line(),
            "topics": Vec::from_iter(contract.known_topics()),
            "owner": contract.parties.owner,
            "consumers": contract.parties.consumers,
        })
    };
    let events = publishers.iter().flat_map(|Publisher { peer, inventory }| {
        inventory.events().into_iter().map(move |((name, _), all)| {
            json!({"name": name, "kind": all[0].kind, "standing": standing(&all), "peer": peer, "versions": Vec::from_iter(all.iter().map(version))})
        })
    });
    let unreadable = publishers
        .iter()
        .flat_map(|publisher| publisher.inventory.flaws())
        .map(|Gap { at, why, .. }| json!({"file": at.file.shown_path(), "line": at.line(), "message": why}));
    escape::json(
        &json!({"format_version": 1, "events": Vec::from_iter(events), "unreadable": Vec::from_iter(unreadable)}),
    )
}
