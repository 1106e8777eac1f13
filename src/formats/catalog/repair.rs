//! A catalog entry becomes two: the old one, deprecated, and the edited one under the next major.

use crate::formats::common::repair::{Attempt, Draft, Edit, Task, apply, indentation, keys, lines_of, next_path};
use crate::model::{Location, Scheme, Version};
use crate::rules::Repair;
use crate::source::file_name;
use crate::words::regex;

/// An informal file has keys of its own, so only a version that it states is raised.
pub fn repair(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    let Repair { new, version, keep_old, .. } = task.repair;
    if new.informal.is_some() && !new.version_marks.iter().any(|mark| new.extent.contains(&mark.at)) {
        let step = if *keep_old { "keep the old entry, and add a copy with" } else { "add" };
        return Err(format!("its entry states no version; {step} `version: \"{version}\"`"));
    }
    if *keep_old { add_major(task, draft) } else { renumber(task, draft) }
}

fn renumber(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    task.renumber_with(entry_marks(task)?, draft)
}

fn add_major(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    let Repair { old, new, version, .. } = task.repair;
    let mut deprecation = vec![(&["status", "lifecycle"][..], "deprecated".to_owned())];
    deprecation.extend(old.lifecycle.sunset.is_none().then(|| (&["sunset"][..], task.sunset.to_string())));
    let old_edits = keys::with_map(&old.extent, |entry| keys::set(entry, &deprecation))?;
    let mut new_edits = entry_marks(task)?;
    new_edits.extend(own_anchors(&new.extent, version));
    let (flow, key) = keys::with_map(&new.extent, |entry| {
        (keys::is_flow(entry), entry.key().map(|key| (key.to_owned(), entry.key_at())))
    })?;
    // In a map by name, the two entries need different keys.
    if let Some((key, at)) =
        key.filter(|(key, _)| old.extent.text().trim_start_matches(['"', '\'']).starts_with(key.as_str()))
        && !new_edits.iter().any(|(range, _)| *range == at.span.range())
    {
        new_edits.push((at.span.range(), at.text().replacen(&key, &format!("{key}.v{}", version.major()), 1)));
    }
    copy_payload_file(task, draft, &mut new_edits)?;

    let lead = &new.at.file.text[lines_of(&new.extent).start..new.extent.span.start()];
    let in_flow_list = flow && !lead.trim_start().starts_with('-') && !is_block_member(&new.extent);
    let unit = |extent: &Location| if in_flow_list { extent.span.range() } else { block_of(extent) };
    let (old_text, new_text) =
        (apply(&old.at.file, unit(&old.extent), old_edits)?, apply(&new.at.file, unit(&new.extent), new_edits)?);
    let (place, text) = (unit(&new.extent), &new.at.file.text);
    let separator = match in_flow_list {
        true if lead.trim().is_empty() => format!(",\n{lead}"),
        true => ", ".to_owned(),
        false if text[..place.start].ends_with("\n\n") || text[place.end..].starts_with("\n\n") => "\n\n".to_owned(),
        false => "\n".to_owned(),
    };
    draft.edit(&new.at.file, (place, old_text + &separator + &new_text));
    Ok(())
}

/// The edits that give the entry its next version. One that states none, or inherits it, gets a key of its own.
fn entry_marks(task: &Task<'_>) -> Attempt<Vec<Edit>> {
    let Repair { new, version, .. } = task.repair;
    let mut edits = task.new_marks();
    edits.retain(|(range, _)| new.extent.span.contains(range.clone().into()));
    keys::with_map(&new.extent, |entry| {
        if !new.extent.contains(new.version_at()) || new.version_marks.is_empty() && entry.key().is_none() {
            let text = if version.scheme == Scheme::Major { version.to_string() } else { format!("\"{version}\"") };
            edits.extend(keys::set(entry, &[(&["version"], text)]));
        }
        edits
    })
}

/// If the edit is in the schema file that the entry names, the next major gets its own copy of that file.
fn copy_payload_file(task: &Task<'_>, draft: &mut Draft, new_edits: &mut Vec<Edit>) -> Attempt {
    let (Repair { old, new, version, .. }, Some(change)) = (task.repair, task.foreign_change()) else {
        return Ok(());
    };
    let edited = &change.at.file;
    let name = file_name(&edited.path);
    let start =
        new.extent.text().find(name).filter(|_| edited.path != new.path()).ok_or_else(|| task.refuse_shared(change))?;
    let Some(original) = task.base.get(&edited.path).filter(|_| old.extent.text().contains(name)) else {
        return Ok(());
    };
    let next_name = next_path(name, &old.version, version);
    let next_path = format!("{}{next_name}", &edited.path[..edited.path.len() - name.len()]);
    if task.head.get(&next_path).is_some() {
        return Err(format!("{next_path} is in the way"));
    }
    if name.ends_with(".proto") {
        return Err(format!("a copy of {name} would define its messages twice"));
    }
    let start = new.extent.span.start() + start;
    new_edits.push((start..start + name.len(), next_name));
    draft.replace(&edited.path, original.text.clone(), edited.saved);
    let whole = keys::whole(edited)?;
    let edits = task.copy_edits(&whole, &next_path)?;
    draft.replace(&next_path, apply(edited, 0..edited.text.len(), edits)?, edited.saved);
    Ok(())
}

/// `name: {…}` in a YAML block map, as opposed to `"name": {…}` in JSON.
fn is_block_member(extent: &Location) -> bool {
    !extent.text().starts_with('{') && !extent.file.text.trim_start().starts_with('{')
}

/// Many YAML parsers refuse an anchor that is defined twice, so the copy's get the version in their names.
fn own_anchors(extent: &Location, version: &Version) -> Vec<Edit> {
    let marks = || regex!(r"(?m)(?:[:,\[-]\s+|\[|^\s*)([&*])([\w-]+)").captures_iter(extent.text());
    let defined: Vec<String> = marks().filter(|found| &found[1] == "&").map(|found| found[2].to_owned()).collect();
    let own =
        marks().filter(|found| defined.iter().any(|name| *name == found[2]) && !extent.text().starts_with(['{', '"']));
    let ends = own.map(|found| extent.span.start() + found.get_match().end());
    ends.map(|end| (end..end, format!("-v{}", version.major()))).collect()
}

/// The entry's lines, with a dash that stands on a line of its own and the comments that are indented under it.
fn block_of(extent: &Location) -> std::ops::Range<usize> {
    let lines = lines_of(extent);
    let above = extent.file.line_around(lines.start.saturating_sub(1));
    let start = if extent.file.text[above.clone()].trim() == "-" { above.start } else { lines.start };
    let deeper = format!("{} ", indentation(&extent.file, start));
    let below = extent.file.text[lines.end..].split('\n').skip(1);
    let remarks = below.take_while(|line| line.starts_with(&deeper) && line.trim_start().starts_with('#'));
    start..lines.end + remarks.map(|line| line.len() + 1).sum::<usize>()
}
