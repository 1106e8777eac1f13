//! `evcompat list`: what is being checked.

use serde_json::json;

use super::escape;
use crate::contract::Contract;
use crate::events::Inventory;
use crate::words::count;

fn contracts(inventory: &Inventory) -> impl Iterator<Item = &Contract> {
    inventory.events().into_values().flatten().map(|contract| &**contract)
}

pub fn text(inventory: &Inventory) -> String {
    let row = |contract: &Contract| {
        let lifecycle = &contract.lifecycle;
        let sunset = lifecycle.sunset.iter().map(|sunset| format!(" until {}", sunset.value));
        let declared = lifecycle.dual_publish.iter().map(|old| format!(", also publishes {}", old.version));
        let status = lifecycle.status.name().to_owned() + &sunset.chain(declared).collect::<String>();
        [
            contract.name.clone(),
            contract.version.to_string(),
            status,
            contract.syntax.id.to_owned(),
            contract.at.to_string(),
        ]
        .map(|cell| escape::line(&cell))
    };
    let header = ["EVENT", "VERSION", "STATUS", "FORMAT", "FILE"].map(str::to_owned);
    let rows: Vec<[String; 5]> = [header].into_iter().chain(contracts(inventory).map(row)).collect();
    let widths: [usize; 5] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60));
    let lines = rows.iter().map(|row| {
        let line: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        // A line that starts with `::` is a command to GitHub's runner.
        format!("{}{}\n", if line.trim_start().starts_with("::") { "\\" } else { "" }, line.trim_end())
    });
    format!("{}\n{}.\n", lines.collect::<String>(), count(inventory.events().len(), "event"))
}

pub fn json(inventory: &Inventory) -> String {
    let version = |contract: &&std::sync::Arc<Contract>| {
        json!({
            "version": contract.version.to_string(),
            "status": contract.lifecycle.status.name(),
            "sunset": contract.lifecycle.sunset.as_ref().map(|sunset| sunset.value.to_string()),
            "dual_publish": Vec::from_iter(contract.lifecycle.dual_publish.iter().map(|old| old.version.to_string())),
            "format": contract.syntax.id,
            "file": contract.at.file.shown_path(),
            "line": contract.at.line(),
            "topics": Vec::from_iter(contract.topics.iter().map(|topic| &topic.value)),
            "owner": contract.owner,
            "consumers": contract.consumers,
        })
    };
    let events = inventory.events().into_iter().map(|((name, _), all)| {
        json!({"name": name, "kind": all[0].kind, "versions": Vec::from_iter(all.iter().map(version))})
    });
    escape::json(&json!({"format_version": 1, "events": Vec::from_iter(events)}))
}
