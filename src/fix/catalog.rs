//! A catalog entry becomes two: the old one, deprecated, and the edited one under the next major.

use super::draft::{Draft, Edit, apply, lines_of};
use super::{Attempt, Task, keys, schema_file};
use crate::model::{Location, Repair};

impl Task<'_> {
    pub(super) fn catalog(&self, draft: &mut Draft) -> Attempt {
        let Repair { old, new, version, .. } = self.repair;
        let mut deprecation = vec![(&["status", "lifecycle"][..], "deprecated".to_owned())];
        deprecation.extend(old.lifecycle.sunset.is_none().then(|| (&["sunset"][..], self.sunset.to_string())));
        let old_edits = keys::with_map(&old.extent, |entry| keys::set(entry, &deprecation))?;
        let mut new_edits = self.new_marks();
        let (flow, key) = keys::with_map(&new.extent, |entry| {
            if new.version_marks.is_empty() && entry.key().is_none() {
                new_edits.extend(keys::set(entry, &[(&["version"], version.to_string())]));
            }
            (keys::is_flow(entry), entry.key().map(|key| (key.to_owned(), entry.key_at())))
        })?;
        // In a map by name, the two entries need different keys.
        if let Some((key, at)) =
            key.filter(|(key, _)| old.extent.text().trim_start_matches(['"', '\'']).starts_with(key.as_str()))
            && !new_edits.iter().any(|(range, _)| *range == at.span.range())
        {
            new_edits.push((at.span.range(), at.text().replacen(&key, &format!("{key}.v{}", version.major()), 1)));
        }
        self.copy_payload_file(draft, &mut new_edits)?;

        let lead = &new.at.file.text[lines_of(&new.extent).start..new.extent.span.start()];
        let in_flow_list = flow && !lead.trim_start().starts_with('-') && !is_block_member(&new.extent);
        let unit = |extent: &Location| if in_flow_list { extent.span.range() } else { block_of(extent) };
        let (old_text, new_text) =
            (apply(&old.at.file, unit(&old.extent), old_edits)?, apply(&new.at.file, unit(&new.extent), new_edits)?);
        let (place, text) = (unit(&new.extent), &new.at.file.text);
        let separator = match in_flow_list {
            true if lead.trim().is_empty() => format!(",\n{lead}"),
            true => ", ".to_owned(),
            false if text[..place.start].ends_with("\n\n") || text[place.end..].starts_with("\n\n") => {
                "\n\n".to_owned()
            }
            false => "\n".to_owned(),
        };
        draft.edit(&new.at.file, (place, old_text + &separator + &new_text));
        Ok(())
    }

    /// If the edit is in the schema file that the entry names, the next major gets its own copy of that file.
    fn copy_payload_file(&self, draft: &mut Draft, new_edits: &mut Vec<Edit>) -> Attempt {
        let (Repair { old, new, version, .. }, Some(change)) = (self.repair, self.foreign_change()) else {
            return Ok(());
        };
        let edited = &change.at.file;
        let name = edited.path.rsplit('/').next().unwrap_or_default();
        let start = new
            .extent
            .text()
            .find(name)
            .filter(|_| edited.path != new.path())
            .ok_or_else(|| self.refuse_shared(change))?;
        let Some(original) = self.base.get(&edited.path).filter(|_| old.extent.text().contains(name)) else {
            return Ok(());
        };
        let next_name = schema_file::next_path(name, &old.version, version);
        let next_path = format!("{}{next_name}", &edited.path[..edited.path.len() - name.len()]);
        if self.head.get(&next_path).is_some() {
            return Err(format!("{next_path} is in the way"));
        }
        if name.ends_with(".proto") {
            return Err(format!("a copy of {name} would define its messages twice"));
        }
        let start = new.extent.span.start() + start;
        new_edits.push((start..start + name.len(), next_name));
        draft.replace(&edited.path, original.text.clone(), edited.saved);
        draft.replace(&next_path, edited.text.clone(), edited.saved);
        Ok(())
    }
}

/// `name: {…}` in a YAML block map, as opposed to `"name": {…}` in JSON.
fn is_block_member(extent: &Location) -> bool {
    !extent.text().starts_with('{') && !extent.file.text.trim_start().starts_with('{')
}

/// The entry's lines, with a dash that stands on a line of its own.
fn block_of(extent: &Location) -> std::ops::Range<usize> {
    let lines = lines_of(extent);
    let above = extent.file.line_around(lines.start.saturating_sub(1));
    (if extent.file.text[above.clone()].trim() == "-" { above.start } else { lines.start })..lines.end
}
