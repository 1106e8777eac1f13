//! The tags on and around a commit.

use super::{Repository, Revision};
use crate::error::Result;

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
}
