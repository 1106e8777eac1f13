//! Tags and past commits.

use super::{Repository, Revision};
use crate::error::Result;

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: String,
    /// `YYYY-MM-DD`.
    pub date: String,
    pub paths: Vec<String>,
}

impl Repository {
    pub fn tags_reachable_from(&self, head: &Revision) -> Result<Vec<String>> {
        self.tags("--merged", head)
    }

    pub fn tags_elsewhere(&self, head: &Revision) -> Result<Vec<String>> {
        self.tags("--no-merged", head)
    }

    pub fn tags_on(&self, head: &Revision) -> Result<Vec<String>> {
        self.tags("--points-at", head)
    }

    fn tags(&self, filter: &str, head: &Revision) -> Result<Vec<String>> {
        let output = self.run(&["for-each-ref", "--format=%(refname:lstrip=2)", filter, &head.id, "refs/tags"])?;
        Ok(String::from_utf8_lossy(&output).lines().map(str::to_owned).collect())
    }

    /// The commits on `head`'s first-parent line, newest first, with the paths that each changed.
    pub fn log(&self, head: &Revision) -> Result<Vec<Commit>> {
        let output = self.run(&[
            "log",
            "--first-parent",
            "--root",
            "--no-renames",
            "--no-relative",
            "--no-show-signature",
            "--encoding=UTF-8",
            "--name-only",
            "-z",
            "--format=%x01%H %cs",
            &head.id,
            "--",
        ])?;
        let mut commits: Vec<Commit> = Vec::new();
        for item in String::from_utf8_lossy(&output).split('\0').map(|item| item.trim_start_matches('\n')) {
            if let Some((id, date)) = item.strip_prefix('\u{1}').and_then(|header| header.split_once(' ')) {
                commits.push(Commit { id: id.to_owned(), date: date.to_owned(), paths: Vec::new() });
            } else if !item.is_empty()
                && let Some(commit) = commits.last_mut()
            {
                commit.paths.push(item.to_owned());
            }
        }
        Ok(commits)
    }
}
