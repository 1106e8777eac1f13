//! Reading blobs from git: many at once, or one by one as references ask for them.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashSet;

use super::Repository;
use super::git::feed;
use crate::error::{Context, Error, Result};

/// Of a file past the size limit, only enough is kept to tell whether it is a contract.
pub(super) const MOST_BYTES: u64 = 4 * crate::model::MAX_FILE_SIZE as u64;

impl Repository {
    /// Calls `receive` with the index and the content of each blob, in order. An absent blob has none.
    pub(super) fn read_blobs(&self, ids: &[&str], mut receive: impl FnMut(usize, Option<&[u8]>)) -> Result<()> {
        let mut command = self.command(&["cat-file", "--batch", "--buffer"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().context("could not run git")?;
        let (input, output) = (child.stdin.take(), child.stdout.take());
        let result = std::thread::scope(|scope| {
            scope.spawn(|| feed(input, ids, "\n"));
            let mut output = BufReader::with_capacity(1 << 16, output.ok_or_else(|| Error::new("git gave no output"))?);
            let mut content = Vec::new();
            for (index, id) in ids.iter().enumerate() {
                let blob = next_blob(&mut output, &mut content);
                receive(index, blob.context(format_args!("git could not read the blob {id}"))?);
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

/// It is started when the first blob is asked for.
pub(super) type SharedServer = Arc<Mutex<Option<BlobServer>>>;

/// A git process that stays open, since starting one for each blob would take a hundred times as long.
#[derive(Debug)]
pub(super) struct BlobServer {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl BlobServer {
    pub fn start(repository: &Repository) -> io::Result<Self> {
        let mut command = repository.command(&["cat-file", "--batch"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { child, output: BufReader::new(output) })
    }

    pub fn read<'c>(&mut self, id: &str, content: &'c mut Vec<u8>) -> io::Result<Option<&'c [u8]>> {
        let input = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all(format!("{id}\n").as_bytes())?;
        next_blob(&mut self.output, content)
    }
}

impl Drop for BlobServer {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. Nothing depends on how.
        let _ = self.child.wait();
    }
}

fn next_blob<'c>(output: &mut impl BufRead, content: &'c mut Vec<u8>) -> io::Result<Option<&'c [u8]>> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    if header.ends_with(" missing\n") {
        return Ok(None);
    }
    let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
    let size = size.ok_or_else(|| io::Error::other("it is missing"))?;
    let kept = size.min(MOST_BYTES) as usize;
    // The buffer only grows, so that it is not zeroed again for each blob.
    content.resize(kept.max(content.len()), 0);
    output.read_exact(&mut content[..kept])?;
    io::copy(&mut output.take(size - kept as u64 + 1), &mut io::sink())?;
    Ok(Some(&content[..kept]))
}
