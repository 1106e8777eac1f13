//! Setting keys of a YAML or JSON map, in the style that the map is written in.

use super::edits::Edit;
use crate::model::{Scheme, Version};
use crate::syntax::document::Doc;

/// A version as a value. Without quotes, `1.10` would be a number.
pub fn version(version: &Version) -> String {
    if version.scheme == Scheme::Major { version.to_string() } else { format!("\"{version}\"") }
}

pub fn is_flow(map: Doc<'_>) -> bool {
    map.at().text().starts_with(['{', '['])
}

/// Each setting has the spellings of its key, the one to write first, and its value as YAML.
pub fn set(map: Doc<'_>, settings: &[(&[&str], String)]) -> Vec<Edit> {
    let own = || map.members().map(|(_, value)| value).filter(|value| map.at().contains(&value.key_at()));
    let Some(first) = own().next().map(Doc::key_at) else { return Vec::new() };
    let (file, json) = (map.file, first.text().starts_with('"'));
    let quoted = |text: &str| {
        if json && text != "true" && !text.starts_with(['"', '[']) { format!("\"{text}\"") } else { text.to_owned() }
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
                let setting = format!("{}: {}", found.key_at().text(), quoted(value));
                edits.push((written_part(found), setting));
            }
            None => added.push(format!("{}: {}", quoted(keys[0]), quoted(value))),
        }
    }
    let simple = |value: &Doc<'_>| value.text().is_some() && !value.extent().text().contains('\n');
    let anchor = ["version", "name", "id", "$schema"]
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

/// A member's key and value. An empty value has no place of its own, and a block's line end is not part of it.
fn written_part(member: Doc<'_>) -> std::ops::Range<usize> {
    let (key, text) = (member.key_at().span, &member.file.text);
    let is_empty = member.is_null() && !matches!(member.at().text(), "~" | "null" | "Null" | "NULL");
    match text[key.end()..].find(':') {
        Some(colon) if is_empty => key.start()..key.end() + colon + 1,
        _ => key.start()..key.start() + member.extent().text().trim_end().len(),
    }
}
