//! Running the `git` program.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::paths::{as_path, with_slashes};
use crate::error::{Context, Error, Result};
use crate::words::regex;

/// The first whose `fetch` has `--no-write-fetch-head` and `--stdin`. `--no-relative` came with 2.28.
const OLDEST_GIT: (u32, u32) = (2, 29);
/// How git ends on an option that it does not know.
const USAGE_ERROR: i32 = 129;

#[derive(Debug, Clone)]
pub struct Repository {
    /// The top of the working tree, or the git folder of a bare repository.
    pub root: PathBuf,
    /// From the root to where the command was started, ending in `/` unless empty.
    pub prefix: String,
    pub has_working_tree: bool,
    pub shallow: bool,
    start: PathBuf,
    relation: Relation,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    /// The one that the command was started in.
    Own,
    Peer,
    /// A peer's bare copy.
    Copy,
}

/// In a hook these point at the repository that runs it, whichever folder git is started in.
const LOCAL_VARIABLES: [&str; 9] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_NAMESPACE",
];

impl Repository {
    /// The repository around `folder`, if there is one.
    pub fn discover(folder: &Path) -> Result<Option<Self>> {
        Self::around(folder, Relation::Own)
    }

    /// A bare repository, without asking git.
    pub(super) fn bare(folder: &Path, relation: Relation) -> Self {
        let (root, start) = (folder.to_owned(), folder.to_owned());
        Self { root, prefix: String::new(), has_working_tree: false, shallow: false, start, relation }
    }

    pub(super) fn around(folder: &Path, relation: Relation) -> Result<Option<Self>> {
        let mut repository = Self::bare(folder, relation);
        let arguments =
            ["rev-parse", "--is-inside-work-tree", "--is-shallow-repository", "--show-prefix", "--show-cdup"];
        let output = repository.output(&arguments)?;
        if String::from_utf8_lossy(&output.stderr).contains("not a git repository") {
            return Ok(None);
        }
        let answer = String::from_utf8_lossy(&checked(&arguments, output)?).into_owned();
        let mut lines = answer.lines();
        repository.has_working_tree = lines.next() == Some("true");
        repository.shallow = lines.next() == Some("true");
        repository.prefix = lines.next().unwrap_or_default().to_owned();
        repository.root = folder.join(lines.next().unwrap_or_default());
        Ok(Some(repository))
    }

    /// The git directory that all worktrees share.
    pub(super) fn common_folder(&self) -> Result<PathBuf> {
        let answer = self.run(&["rev-parse", "--git-common-dir"])?;
        Ok(self.start.join(as_path(answer.trim_ascii_end())))
    }

    /// The path from the root, if the file is in the working tree.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        let (root, file) = (self.root.canonicalize().ok()?, file.canonicalize().ok()?);
        Some(with_slashes(file.strip_prefix(root).ok()?))
    }

    /// Git runs where we were started, since a hook's `GIT_DIR` and `GIT_INDEX_FILE` are relative to that.
    pub(super) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.start).args(arguments).stdin(Stdio::null());
        command.env("GIT_OPTIONAL_LOCKS", "0").env("LC_ALL", "C").env_remove("GIT_LITERAL_PATHSPECS");
        // A hook in a linked worktree gets a `GIT_DIR`, with which git takes any subfolder for the top.
        if std::env::var_os("GIT_DIR").is_some_and(|folder| Path::new(&folder).join("gitdir").exists())
            && std::env::var_os("GIT_WORK_TREE").is_none()
        {
            command.env_remove("GIT_DIR");
        }
        if self.relation != Relation::Own {
            for name in LOCAL_VARIABLES {
                command.env_remove(name);
            }
        }
        // Under `safe.bareRepository`, git does not find a bare repository on its own.
        if self.relation == Relation::Copy {
            command.env("GIT_DIR", ".");
        }
        command
    }

    fn output(&self, arguments: &[&str]) -> Result<Output> {
        self.command(arguments).output().context("could not run git")
    }

    pub(super) fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        checked(arguments, self.output(arguments)?)
    }

    /// The answer to a question that git may say no to.
    pub(super) fn ask(&self, arguments: &[&str]) -> Result<Option<String>> {
        let output = self.output(arguments)?;
        if output.status.code() == Some(USAGE_ERROR) {
            return Err(refusal(arguments, &output));
        }
        Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
    }

    /// Runs git with one line of input per item.
    pub(super) fn run_with(&self, arguments: &[&str], lines: &[&str]) -> Result<Vec<u8>> {
        checked(arguments, self.output_with(arguments, lines, "\n")?)
    }

    /// From where git runs, as the start of a path.
    pub(super) fn way_to_root(&self) -> String {
        format!("./{}", "../".repeat(self.prefix.matches('/').count()))
    }

    /// The paths, from the root, that `.gitignore` and its like cover.
    pub(super) fn ignored(&self, paths: &[&str]) -> Result<Vec<String>> {
        let upwards = self.way_to_root();
        let from_here: Vec<String> = paths.iter().map(|path| format!("{upwards}{path}")).collect();
        let arguments = ["check-ignore", "--no-index", "--stdin", "-z"];
        let output = self.output_with(&arguments, &Vec::from_iter(from_here.iter().map(String::as_str)), "\0")?;
        // Git answers "none" with 1.
        let listed = if output.status.code() == Some(1) { Vec::new() } else { checked(&arguments, output)? };
        let listed = String::from_utf8_lossy(&listed);
        Ok(listed.split_terminator('\0').map(|path| path.strip_prefix(&upwards).unwrap_or(path).to_owned()).collect())
    }

    fn output_with(&self, arguments: &[&str], lines: &[&str], end: &str) -> Result<Output> {
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().context("could not run git")?;
        let input = child.stdin.take();
        let output = std::thread::scope(|scope| {
            scope.spawn(|| feed(input, lines, end));
            child.wait_with_output()
        });
        output.context("could not run git")
    }
}

/// A failed write means that git has stopped, which its reader reports.
pub(super) fn feed(input: Option<std::process::ChildStdin>, lines: &[&str], end: &str) {
    use std::io::Write;
    if let Some(mut input) = input {
        let _ = input.write_all(lines.iter().flat_map(|line| [line, end]).collect::<String>().as_bytes());
    }
}

fn checked(arguments: &[&str], output: Output) -> Result<Vec<u8>> {
    if output.status.success() { Ok(output.stdout) } else { Err(refusal(arguments, &output)) }
}

fn refusal(arguments: &[&str], output: &Output) -> Error {
    let cause = String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
    failure(&format!("`git {}` failed: {cause}", arguments.join(" ")))
}

/// The error for a git command that failed. Only now is git asked for its version, so a run that works pays nothing.
pub(super) fn failure(cause: &str) -> Error {
    let Some(version) = version_if_too_old() else { return Error::new(cause) };
    let (major, minor) = OLDEST_GIT;
    let cause = cause.split_once(" usage: ").map_or(cause, |(cause, _)| cause).trim_end_matches(':');
    Error::new(format!("evcompat needs git {major}.{minor} or later, and this is git {version} ({cause})"))
        .help("install a later git")
}

fn version_if_too_old() -> Option<String> {
    let output = Command::new("git").arg("--version").output().ok()?;
    let said = String::from_utf8_lossy(&output.stdout);
    let found = regex!(r"(\d+)\.(\d+)\S*").captures(&said)?;
    ((found[1].parse().ok()?, found[2].parse().ok()?) < OLDEST_GIT).then(|| found[0].to_owned())
}
