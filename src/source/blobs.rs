//! Reading many blobs from git at once.

use std::io::{self, BufRead, BufReader, Read};
use std::process::Stdio;

use rustc_hash::FxHashSet;

use super::Repository;
use super::git::feed;
use crate::error::{Context, Error, Result};

/// Of a file past the size limit, only enough is kept to tell whether it is a contract.
pub(super) const MOST_BYTES: u64 = 4 * crate::model::MAX_FILE_SIZE as u64;

impl Repository {
    /// Calls `receive` with the index and the content of each blob, in order.
    pub(super) fn read_blobs(&self, ids: &[&str], mut receive: impl FnMut(usize, &[u8])) -> Result<()> {
        let mut command = self.command(&["cat-file", "--batch", "--buffer"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().context("could not run git")?;
        let (input, output) = (child.stdin.take(), child.stdout.take());
        let result = std::thread::scope(|scope| {
            scope.spawn(|| feed(input, ids));
            let mut output = BufReader::with_capacity(1 << 16, output.ok_or_else(|| Error::new("git gave no output"))?);
            let mut content = Vec::new();
            for (index, id) in ids.iter().enumerate() {
                next_blob(&mut output, &mut content).context(format_args!("git could not read the blob {id}"))?;
                receive(index, &content);
            }
            Ok(())
        });
        child.wait().context("could not run git")?;
        result
    }

    /// In a partial clone, fetches the blobs that are missing in one request. Git would make one for each.
    pub(super) fn prefetch(&self, commits: &[&str], ids: &[&str]) -> Result<()> {
        let promisors = self.ask(&["config", "--get-regexp", r"^remote\..*\.promisor$", "true"])?.unwrap_or_default();
        let remote = promisors.lines().find_map(|line| line.strip_prefix("remote.")?.strip_suffix(".promisor true"));
        let Some(remote) = remote else { return Ok(()) };
        let listing =
            self.run_with(&["rev-list", "--objects", "--no-walk", "--missing=print", "--quiet", "--stdin"], commits)?;
        let listing = String::from_utf8_lossy(&listing);
        let missing: FxHashSet<&str> = listing.lines().filter_map(|line| line.strip_prefix('?')).collect();
        let wanted: Vec<&str> = ids.iter().copied().filter(|id| missing.contains(id)).collect();
        if !wanted.is_empty() {
            let fetch = ["-c", "fetch.negotiationAlgorithm=noop", "fetch", "--no-tags", "--no-write-fetch-head"];
            let options = ["--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", remote];
            self.run_with(&[fetch, options].concat(), &wanted)?;
        }
        Ok(())
    }
}

fn next_blob(output: &mut impl BufRead, content: &mut Vec<u8>) -> io::Result<()> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
    let size = size.ok_or_else(|| io::Error::other("it is missing"))?;
    content.resize(size.min(MOST_BYTES) as usize, 0);
    output.read_exact(content)?;
    io::copy(&mut output.take(size - content.len() as u64 + 1), &mut io::sink()).map(drop)
}
