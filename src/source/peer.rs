//! Another repository on this machine: at a commit, as it is checked out, or as a plain folder.

use std::path::{Path, PathBuf};

use super::git::Relation;
use super::{Repository, Revision, Tree};
use crate::error::{Error, Result};

/// A peer that was found, and not yet listed.
#[derive(Debug, Clone)]
pub struct PeerFiles {
    pub name: String,
    /// `None` for a plain folder.
    pub commit: Option<String>,
    state: State,
}

#[derive(Debug, Clone)]
enum State {
    Committed(Repository, Revision),
    CheckedOut(Repository),
    Folder(PathBuf),
}

impl PeerFiles {
    pub(super) fn at_commit(name: &str, repository: Repository, revision: Revision) -> Self {
        Self { name: name.to_owned(), commit: Some(revision.id.clone()), state: State::Committed(repository, revision) }
    }

    /// A repository at a ref or its default branch, whatever is checked out there; else a plain folder.
    pub fn published_in(name: &str, folder: &Path, revision: Option<&str>) -> Result<Self> {
        let Some(repository) = repository_at(folder)? else {
            return match revision {
                Some(_) => Err(Error::new(format!("{} is no git repository, so it has no `ref`", folder.display()))),
                None => Self::as_it_is(name, folder),
            };
        };
        let found = match revision {
            Some(name) => Some(repository.resolve(name)?),
            None => repository.default_branch().map(Some).or_else(|_| repository.find("HEAD"))?,
        };
        found.map_or_else(|| Self::as_it_is(name, folder), |found| Ok(Self::at_commit(name, repository, found)))
    }

    /// With its uncommitted edits.
    pub fn as_it_is(name: &str, folder: &Path) -> Result<Self> {
        let (commit, state) = match repository_at(folder)? {
            Some(repository) if repository.has_working_tree => {
                (repository.find("HEAD")?.map(|head| head.id), State::CheckedOut(repository))
            }
            Some(repository) => return Ok(Self::at_commit(name, repository.clone(), repository.resolve("HEAD")?)),
            None => (None, State::Folder(folder.to_owned())),
        };
        Ok(Self { name: name.to_owned(), commit, state })
    }

    /// The repository that has the file, else the file's folder.
    pub fn holding(file: &Path) -> Result<Self> {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let root = Repository::around(folder, Relation::Peer)?.map_or(folder.to_owned(), |repository| repository.root);
        Self::as_it_is(&root.to_string_lossy(), &root)
    }

    /// Its paths are shown as `NAME:PATH`.
    pub fn tree(&self) -> Result<Tree> {
        let tree = match &self.state {
            State::Committed(repository, revision) => Tree::commit(repository, revision)?,
            State::CheckedOut(repository) => Tree::working(repository)?,
            State::Folder(folder) => Tree::folder(folder)?,
        };
        Ok(Tree { label: format!("the peer {}", self.name), prefix: format!("{}:", self.name).into(), ..tree })
    }
}

/// The repository whose top is this very folder.
fn repository_at(folder: &Path) -> Result<Option<Repository>> {
    // An empty folder is what a submodule that was never fetched leaves.
    if !folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::new(format!("{} is no folder, or an empty one", folder.display())));
    }
    Ok(Repository::around(folder, Relation::Peer)?.filter(|repository| repository.prefix.is_empty()))
}
