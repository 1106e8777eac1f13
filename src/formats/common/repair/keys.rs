//! Setting keys of a YAML or JSON map, in the style that the map is written in.

use std::sync::Arc;

use super::Attempt;
use super::draft::Edit;
use crate::model::{Location, SourceFile};
use crate::syntax::document::{self, Doc};

/// Calls `work` with the map that a contract's extent stands for.
pub fn with_map<T>(extent: &Location, work: impl FnOnce(Doc<'_>) -> T) -> Attempt<T> {
    let roots = document::parse(&extent.file).map_err(|problem| problem.to_string())?;
    let mut waiting: Vec<Doc<'_>> = roots.iter().map(|root| Doc::new(&extent.file, root)).collect();
    while let Some(doc) = waiting.pop() {
        if doc.members().next().is_some() && doc.extent().span == extent.span {
            return Ok(work(doc));
        }
        waiting.extend(
            doc.members().map(|(_, value)| value).chain(doc.items()).filter(|inner| inner.extent().contains(extent)),
        );
    }
    Err(format!("the contract at {extent} is no map of keys"))
}

/// The extent of a file's first document.
pub fn whole(file: &Arc<SourceFile>) -> Attempt<Location> {
    let roots = document::parse(file).map_err(|problem| problem.to_string())?;
    Ok(file.at(roots[0].span))
}

pub fn is_flow(map: Doc<'_>) -> bool {
    map.at().text().starts_with('{')
}

/// Each setting has the spellings of its key, the one to write first, and its value as YAML.
pub fn set(map: Doc<'_>, settings: &[(&[&str], String)]) -> Vec<Edit> {
    let own = || map.members().map(|(_, value)| value).filter(|value| map.at().contains(&value.key_at()));
    let Some(first) = own().next().map(Doc::key_at) else { return Vec::new() };
    let (file, json) = (map.file, first.text().starts_with('"'));
    let quoted = |text: &str| {
        if json && text != "true" && !text.starts_with('"') { format!("\"{text}\"") } else { text.to_owned() }
    };
    let line = file.line_around(first.span.start());
    let lead = &file.text[line.start..first.span.start()];
    let separator = match is_flow(map) {
        true if lead.trim().is_empty() => format!(",\n{lead}"),
        true => ", ".to_owned(),
        false => format!("\n{}", " ".repeat(lead.chars().count())),
    };
    let (mut edits, mut added) = (Vec::new(), Vec::new());
    for (keys, value) in settings {
        match own()
            .find(|found| found.key().is_some_and(|key| keys.iter().any(|wanted| crate::words::same_word(key, wanted))))
        {
            Some(found) => {
                edits.push((found.extent().span.range(), format!("{}: {}", found.key_at().text(), quoted(value))))
            }
            None => added.push(format!("{}: {}", quoted(keys[0]), quoted(value))),
        }
    }
    let simple = |value: &Doc<'_>| value.text().is_some() && !value.extent().text().contains('\n');
    let anchor = ["version", "name", "$schema"]
        .iter()
        .find_map(|key| own().filter(simple).find(|value| value.key() == Some(key)));
    let (at, text) = match anchor.map(|value| value.at().span.end()) {
        _ if added.is_empty() => return edits,
        Some(end) => (
            if is_flow(map) { end } else { file.line_around(end).end },
            format!("{separator}{}", added.join(&separator)),
        ),
        None => (first.span.start(), format!("{}{separator}", added.join(&separator))),
    };
    edits.push((at..at, text));
    edits
}
