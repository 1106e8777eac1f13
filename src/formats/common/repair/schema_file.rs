//! JSON Schema and Avro, where a version is a file.

use super::draft::{Draft, Edit, apply};
use super::{Attempt, Task, avro_copy, json_copy, keys};
use crate::formats::common::split_path;
use crate::model::{Location, Version};
use crate::rules::Repair;
use crate::schema::Payload;
use crate::words::regex;

/// The path with the version in it raised, or else with `.vN` before its extension.
pub fn next_path(path: &str, now: &Version, next: &Version) -> String {
    let extension = regex!(r"(?i)([._-]schema)?(\.[a-z]{2,})?$").find(path).map_or(path.len(), |found| found.start());
    let (stem, extension) = path.split_at(extension);
    let mut parts: Vec<String> = stem.split('/').map(str::to_owned).collect();
    match parts.iter_mut().rev().find(|part| now.replace_in(part, next) != **part) {
        Some(part) => *part = now.replace_in(part, next),
        None => {
            return format!(
                "{stem}.v{}{extension}",
                if next.is_initial() { next.digits().to_owned() } else { next.major().to_string() }
            );
        }
    }
    parts.join("/") + extension
}

impl Task<'_> {
    /// `sunset_keys` are the spellings of that key, the one to write first.
    pub fn schema_file(&self, draft: &mut Draft, sunset_keys: &[&str]) -> Attempt {
        let Repair { old, new, version, keep_old } = self.repair;
        let in_path =
            split_path(new.path()).1.is_some_and(|found| found == new.version && found.scheme == new.version.scheme);
        if !keep_old && !in_path {
            return self.renumber(draft);
        }
        if let Some(change) =
            self.changes.iter().find(|change| !change.kind.is_patch() && change.at.file.path != new.path())
        {
            return Err(self.refuse_shared(change));
        }
        let mut deprecation = vec![(&["deprecated", "x-deprecated"][..], "true".to_owned())];
        deprecation.extend(old.lifecycle.sunset.is_none().then(|| (sunset_keys, self.sunset.to_string())));
        let old_edits =
            if *keep_old { keys::with_map(&old.extent, |root| keys::set(root, &deprecation))? } else { Vec::new() };

        let mut new_edits = self.new_marks();
        if new.version != *version && (*keep_old || !matches!(new.payload, Some(Payload::Avro(_)))) {
            let own = self.copy_edits(&new.extent, &next_path(new.path(), &new.version, version))?;
            let overlaps =
                |mark: &Edit| own.iter().any(|(range, _)| range.start < mark.0.end && mark.0.start < range.end);
            new_edits.retain(|mark| !overlaps(mark));
            new_edits.extend(own);
        }
        let whole = |contract: &crate::contract::Contract, edits| {
            apply(&contract.at.file, 0..contract.at.file.text.len(), edits)
        };
        self.beside(draft, whole(old, old_edits)?, whole(new, new_edits)?)
    }

    /// What a copy of the schema at `extent` needs to stand at `to`, beside the original.
    pub fn copy_edits(&self, extent: &Location, to: &str) -> Attempt<Vec<Edit>> {
        let (now, next) = (&self.repair.new.version, &self.repair.version);
        keys::with_map(extent, |root| match self.repair.new.payload {
            Some(Payload::Avro(_)) => avro_copy::rename(root, now, next),
            _ => json_copy::SchemaCopy { from: &extent.file.path, to, now, next, files: self.head }.edits(root),
        })
    }
}
