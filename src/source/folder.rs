//! Sides that are plain folders or files.

use std::path::Path;

use walkdir::WalkDir;

use super::paths::with_slashes;
use super::tree::{Entry, Tree};
use crate::error::{Context, Error, Result};

/// How far around a single file its references are looked for.
const MOST_NEIGHBOURS: usize = 2000;

impl Tree {
    /// Every file below `folder`. Paths in output start with it.
    pub fn folder(folder: &Path) -> Result<Self> {
        let mut entries = Vec::new();
        for item in walk(folder) {
            let item = item.map_err(|error| Error::new(format!("could not read {}: {error}", folder.display())))?;
            entries.extend(entry(folder, item.path())?);
        }
        Ok(Self::on_disk(folder, folder, entries))
    }

    /// One file with its neighbours, which it may refer to. Also gives the file's path in that tree.
    pub fn around(file: &Path) -> Result<(Self, String)> {
        let real = file.canonicalize().context(file.display())?;
        let folder = real.parent().unwrap_or(&real);
        let own = entry(folder, &real)?.ok_or_else(|| Error::new(format!("{} is not a file", file.display())))?;
        let path = own.path.to_string();
        let neighbours = walk(folder).take(MOST_NEIGHBOURS).flatten().filter(|item| item.path() != real);
        let readable = neighbours.filter(|item| item.file_type().is_file() && std::fs::File::open(item.path()).is_ok());
        let entries = readable.filter_map(|item| entry(folder, item.path()).ok().flatten()).chain([own]).collect();
        Ok((Self::on_disk(file, file.parent().unwrap_or(file), entries), path))
    }

    fn on_disk(label: &Path, prefix: &Path, mut entries: Vec<Entry>) -> Self {
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        let prefix = match with_slashes(prefix).trim_start_matches("./").trim_end_matches('/') {
            "" | "." => String::new(),
            folder => format!("{folder}/"),
        };
        Self { label: label.display().to_string(), prefix: prefix.into(), entries: entries.into(), ..Self::default() }
    }
}

fn walk(folder: &Path) -> impl Iterator<Item = std::result::Result<walkdir::DirEntry, walkdir::Error>> {
    WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(|item| item.file_name() != ".git")
}

fn entry(folder: &Path, place: &Path) -> Result<Option<Entry>> {
    Entry::on_disk(&with_slashes(place.strip_prefix(folder).unwrap_or(place)), place.to_owned())
}
