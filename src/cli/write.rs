//! Writing files.

use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Context, Error, Result};
use crate::source::behind_symlink;

/// A file in the working tree, as it is and as it will be.
pub struct Replacement {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
}

/// A file that the user named.
pub fn report(path: &Path, text: &str) -> Result<()> {
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(path, text))
        .context(path.display())
}

/// What the working tree has at `path`. A symlink is refused, since it could lead out of the tree.
pub fn current(root: &Path, path: &str) -> Result<Option<Vec<u8>>> {
    let place = root.join(path);
    if place.is_symlink() || behind_symlink(root, path) {
        return Err(Error::new(format!("{path} is reached through a symlink, so it is not written")));
    }
    if place.exists() { std::fs::read(&place).context(path).map(Some) } else { Ok(None) }
}

/// Writes every file or none: all are first written beside their places, and only then moved there.
pub fn all(root: &Path, files: &[Replacement]) -> Result<()> {
    let staged: Vec<(PathBuf, NamedTempFile)> = files
        .iter()
        .map(|file| stage(root.join(&file.path), &file.after).context(&file.path))
        .collect::<Result<_>>()?;
    for (index, (place, temporary)) in staged.into_iter().enumerate() {
        if let Err(failure) = temporary.persist(&place) {
            for done in &files[..index] {
                let place = root.join(&done.path);
                done.before
                    .as_ref()
                    .map_or_else(|| std::fs::remove_file(&place), |bytes| std::fs::write(&place, bytes))
                    .context(&done.path)?;
            }
            return Err(failure.error).context(&files[index].path);
        }
    }
    Ok(())
}

fn stage(place: PathBuf, bytes: &[u8]) -> std::io::Result<(PathBuf, NamedTempFile)> {
    let folder = place.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let mut temporary = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    temporary.write_all(bytes)?;
    if let Ok(existing) = place.metadata() {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    Ok((place, temporary))
}
