//! What `.gitattributes` says of a file.

use std::collections::BTreeSet;

use super::Tree;
use crate::error::Result;

/// Few enough for a command line on Windows.
const PATHS_AT_ONCE: usize = 100;

impl Tree {
    /// Those of these paths that are marked as generated, for GitHub or for GitLab.
    pub fn marked_generated(&self, paths: &[&str]) -> Result<BTreeSet<String>> {
        let mut marked = BTreeSet::new();
        let Some(repository) = &self.repository else { return Ok(marked) };
        let upwards = repository.way_to_root();
        for paths in paths.chunks(PATHS_AT_ONCE) {
            let from_here: Vec<String> = paths.iter().map(|path| format!("{upwards}{path}")).collect();
            let mut arguments = vec!["check-attr", "-z", "linguist-generated", "gitlab-generated", "--"];
            arguments.extend(from_here.iter().map(String::as_str));
            let answer = String::from_utf8_lossy(&repository.run(&arguments)?).into_owned();
            for [path, _, value] in Vec::from_iter(answer.split('\0')).as_chunks().0 {
                if matches!(*value, "set" | "true") {
                    marked.insert(path.strip_prefix(&upwards).unwrap_or(path).to_owned());
                }
            }
        }
        Ok(marked)
    }
}
