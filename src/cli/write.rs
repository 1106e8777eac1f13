//! Writes files so that a failure or a signal leaves none of them in part.

use std::fs::{File, Metadata};
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering};

use super::signals::Hold;
use crate::error::{Context, Error, Result};
use crate::source::behind_symlink;
use crate::words::some_of;

/// A file in the working tree, as it is and as it will be.
pub struct Replacement {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
    /// If it is new, it gets the mode and owner of the file at this path.
    pub like: Option<String>,
}

/// A file that the user named. If the writing fails, the old one stays as it was.
pub fn report(path: &Path, text: &str) -> Result<()> {
    write_named(path, text.as_bytes()).context(path.display())
}

fn write_named(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    if !path.exists() && !path.is_symlink() {
        return put(path, bytes, None);
    }
    // `/dev/stdout` may lead to a file, which the shell holds open.
    if !path.is_file() || path.starts_with("/dev") || path.starts_with("/proc") {
        return std::fs::write(path, bytes);
    }
    // A file that is protected from writing is not replaced either.
    File::options().append(true).open(path)?;
    match put(&path.canonicalize()?, bytes, None) {
        // A file that is mounted alone, or is in another user's folder, can be written and cannot be replaced.
        Err(failure)
            if matches!(
                failure.kind(),
                ErrorKind::PermissionDenied | ErrorKind::ResourceBusy | ErrorKind::ReadOnlyFilesystem
            ) =>
        {
            std::fs::write(path, bytes)
        }
        outcome => outcome,
    }
}

/// What the working tree has at `path`. A symlink is refused, since it could lead out of the tree.
pub fn current(root: &Path, path: &str) -> Result<Option<Vec<u8>>> {
    let place = root.join(path);
    if place.is_symlink() || behind_symlink(root, path) {
        return Err(Error::new(format!("{path} is reached through a symlink, so it is not written")));
    }
    if place.exists() { std::fs::read(&place).context(path).map(Some) } else { Ok(None) }
}

/// Writes every file or none, in this order. An interrupt waits until that is done.
///
/// Each file is whole at every moment, since it is written beside its place and then moved there. So even a kill leaves
/// only the first files of the list written, and at most one stray file that no format reads.
pub fn all(root: &Path, files: &[Replacement]) -> Result<()> {
    let _hold = Hold::all().context("could not hold back interrupts")?;
    for (index, file) in files.iter().enumerate() {
        let like = file.like.as_ref().and_then(|path| root.join(path).metadata().ok());
        if let Err(failure) = put(&root.join(&file.path), &file.after, like) {
            return Err(undo(root, &files[..index], Error::new(format!("{}: {failure}", file.path))));
        }
    }
    Ok(())
}

/// The last file is undone first, so that an edit is back in its own file before its copy goes.
fn undo(root: &Path, written: &[Replacement], mut error: Error) -> Error {
    for (index, file) in written.iter().enumerate().rev() {
        let place = root.join(&file.path);
        if let Err(failure) =
            file.before.as_ref().map_or_else(|| std::fs::remove_file(&place), |bytes| put(&place, bytes, None))
        {
            error.messages.push(format!("{} could not be put back: {failure}", file.path));
            let left = some_of(written[..=index].iter().map(|file| &file.path), 20);
            return error.help(format!("your edits are not lost, but these stay as they were written: {left}"));
        }
    }
    error.help("nothing was changed")
}

/// A file keeps its mode and owner, and a new one gets those of `like`.
fn put(place: &Path, bytes: &[u8], like: Option<Metadata>) -> std::io::Result<()> {
    let folder = place.parent().unwrap_or(Path::new("."));
    let like = place.metadata().ok().or(like);
    let missing: Vec<&Path> = folder.ancestors().take_while(|outer| !outer.exists()).collect();
    std::fs::create_dir_all(folder)?;
    // No format takes this ending, not even in a folder of schemas. `File::create_new` gives the usual permissions,
    // where a temporary file would be private.
    let mut builder = tempfile::Builder::new();
    let mut temporary =
        builder.prefix(".evcompat-").suffix(".json.tmp").make_in(folder, |path| File::create_new(path))?;
    if let Some(like) = &like {
        missing.into_iter().chain([temporary.path()]).for_each(|made| take_owner(made, like));
        temporary.as_file().set_permissions(like.permissions())?;
    }
    temporary.write_all(bytes)?;
    signal_for_tests();
    temporary.persist(place).map(drop).map_err(|failure| failure.error)
}

/// Only root may give a file away, and others only to a group of theirs. What is not allowed stays the writer's.
#[cfg(unix)]
fn take_owner(path: &Path, like: &Metadata) {
    use std::os::unix::fs::{MetadataExt, lchown};
    let _ = lchown(path, None, Some(like.gid()));
    let _ = lchown(path, Some(like.uid()), None);
}

#[cfg(not(unix))]
fn take_owner(_: &Path, _: &Metadata) {}

/// In a debug build, `EVCOMPAT_TEST_SIGNAL="9 2"` raises signal 9 in the middle of the write with the index 2.
fn signal_for_tests() {
    static WRITES: AtomicI32 = AtomicI32::new(0);
    if cfg!(debug_assertions)
        && let Ok(setting) = std::env::var("EVCOMPAT_TEST_SIGNAL")
        && let [signal, write] = setting.split(' ').flat_map(str::parse).collect::<Vec<i32>>()[..]
        && write == WRITES.fetch_add(1, Ordering::Relaxed)
    {
        let _ = signal_hook::low_level::raise(signal);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_undoes_the_others_and_is_named() {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join("edited"), "mine").unwrap();
        let file = |path: &str, before: Option<&str>| Replacement {
            like: None,
            path: path.to_owned(),
            before: before.map(Vec::from),
            after: "fixed".into(),
        };
        let error = all(root.path(), &[file("new", None), file("edited", Some("mine")), file("edited/below", None)]);
        assert!(error.unwrap_err().messages[0].starts_with("edited/below: "));
        assert_eq!(std::fs::read_to_string(root.path().join("edited")).unwrap(), "mine");
        assert_eq!(root.path().read_dir().unwrap().count(), 1);
    }
}
