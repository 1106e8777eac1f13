//! The copies of peers that `sync` keeps in the git directory: a shallow, bare repository for each, with a note.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::git::{self, Relation};
use super::{PeerFiles, Repository, Revision};
use crate::error::{Context, Error, Result};
use crate::words::{digest, regex, without_credentials};

/// Git moves it only once a fetch is whole, so it always names the last good copy.
const FETCHED: &str = "refs/evcompat/peer";
const NOTE: &str = "evcompat.json";
/// The settings of this repository that say how the user reaches hosts.
const ACCESS_SETTINGS: &str = r"^(credential\.|url\.|core\.sshcommand$)";

pub struct PeerCopies {
    folder: PathBuf,
    owner: Repository,
}

pub struct PeerCopy<'c> {
    name: &'c str,
    url: &'c str,
    revision: &'c str,
    folder: PathBuf,
    owner: &'c Repository,
}

impl PeerCopies {
    pub fn of(owner: Repository) -> Result<Self> {
        Ok(Self { folder: owner.common_folder()?.join("evcompat").join("peers"), owner })
    }

    /// Another URL or ref is another copy, so a change to either cannot pass the old one off as the new.
    pub fn get<'c>(&'c self, name: &'c str, url: &'c str, revision: Option<&'c str>) -> PeerCopy<'c> {
        let revision = revision.unwrap_or("HEAD");
        let source = digest(&format!("{} {revision}", without_credentials(url).replace('*', "")));
        PeerCopy { name, url, revision, folder: self.folder.join(format!("{name}-{source}")), owner: &self.owner }
    }
}

impl PeerCopy<'_> {
    fn repository(&self) -> Repository {
        Repository::bare(&self.folder, Relation::Copy)
    }

    pub fn at_commit(&self, id: String) -> PeerFiles {
        PeerFiles::at_commit(self.name, self.repository(), Revision { name: self.revision.to_owned(), id })
    }

    /// `None` if it has never been fetched whole.
    pub fn fetched(&self) -> Result<Option<PeerFiles>> {
        if !self.folder.exists() {
            return Ok(None);
        }
        let id = self.repository().ask(&["rev-parse", "--verify", "--quiet", &format!("{FETCHED}^{{commit}}")])?;
        Ok(id.map(|id| self.at_commit(id)))
    }

    /// Waits for any other `sync` of this copy. The lock ends with the file, or with the process.
    pub fn lock(&self) -> Result<File> {
        fs::create_dir_all(&self.folder).context(self.folder.display())?;
        let file = File::create(self.folder.with_added_extension("lock")).context(self.folder.display())?;
        file.lock().context(self.folder.display())?;
        Ok(file)
    }

    /// The caller holds the lock. If the peer answers and the fetch fails all the same, the copy is at fault: it is
    /// damaged, or names its objects by another hash. A new one then takes its place.
    pub fn fetch(&self) -> Result<PeerFiles> {
        if let Err(failure) = self.fetch_into(&self.folder, &[]) {
            let Some(hash) = self.hash_of_peer() else { return Err(failure) };
            let fresh = self.folder.with_added_extension("new");
            let _ = fs::remove_dir_all(&fresh);
            fs::create_dir(&fresh).context(fresh.display())?;
            let fetched = self.fetch_into(&fresh, &["--object-format", hash]);
            fetched.inspect_err(|_| drop(fs::remove_dir_all(&fresh)))?;
            fs::remove_dir_all(&self.folder)
                .and_then(|()| fs::rename(&fresh, &self.folder))
                .context(self.folder.display())?;
        }
        self.fetched()?.ok_or_else(|| Error::new(format!("`{}` is no commit", self.revision)))
    }

    fn fetch_into(&self, folder: &Path, init_options: &[&str]) -> Result<()> {
        // Only a fetch that was killed can have left these, and git would refuse to run past them.
        for left in ["shallow", "config", "HEAD", FETCHED] {
            let _ = fs::remove_file(folder.join(format!("{left}.lock")));
        }
        let repository = Repository::bare(folder, Relation::Copy);
        repository.run(&[&["init", "--quiet", "--bare", "--template="], init_options].concat())?;
        let fetch = ["fetch", "--quiet", "--depth=1", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
        self.reach_out(&repository, &fetch, &format!("+{}:{FETCHED}", self.revision))?;
        // A fetch trusts the objects that are there already, so each is read to find a damaged one.
        repository.run(&["rev-list", "--verify-objects", "--quiet", FETCHED]).map(drop)
    }

    /// `None` if the peer does not answer.
    fn hash_of_peer(&self) -> Option<&'static str> {
        let refs = self.reach_out(self.owner, &["ls-remote"], "*").ok()?;
        Some(if refs.iter().position(u8::is_ascii_whitespace)? == 64 { "sha256" } else { "sha1" })
    }

    /// Runs a git command that takes the peer's URL and a ref.
    fn reach_out(&self, repository: &Repository, arguments: &[&str], refs: &str) -> Result<Vec<u8>> {
        let mut command = repository.command(&["-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false"]);
        let settings = self.owner.ask(&["config", "--local", "--null", "--get-regexp", ACCESS_SETTINGS])?;
        for setting in settings.iter().flat_map(|settings| settings.split_terminator('\0')) {
            command.args(["-c", &setting.replacen('\n', "=", 1)]);
        }
        command.args(arguments).arg("--").arg(self.source()).arg(refs);
        // Several fetches run at once, and their questions would mingle.
        let output = command.env("GIT_TERMINAL_PROMPT", "0").output().context("could not run git")?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let cause = String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
        Err(if cause.is_empty() { Error::new("git was stopped") } else { git::failure(&self.redacted(&cause)) })
    }

    /// Git may quote any part of the URL, or another URL that the user's configuration made of it.
    fn redacted(&self, message: &str) -> String {
        let masked = without_credentials(self.url);
        let secrets = regex!(r"\*+").find_iter(&masked).filter_map(|stars| self.url.get(stars.range()));
        let pieces =
            secrets.flat_map(|secret| secret.split([':', '/', '@', '&', '=', '#'])).filter(|piece| piece.len() > 3);
        pieces.fold(without_credentials(message).into_owned(), |message, piece| message.replace(piece, "***"))
    }

    /// A relative path starts at the repository's root, and not at the copy, where git runs.
    fn source(&self) -> PathBuf {
        let is_relative = self.url.starts_with("./") || self.url.starts_with("../");
        match std::path::absolute(self.owner.root.join(self.url)) {
            Ok(path) if is_relative => path,
            _ => Path::new(self.url).to_owned(),
        }
    }

    pub fn read_note(&self) -> Option<String> {
        fs::read_to_string(self.folder.join(NOTE)).ok()
    }

    /// A reader sees the old note or the new one, and never a part.
    pub fn write_note(&self, text: &str) -> Result<()> {
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(text.as_bytes())?;
            file.persist(self.folder.join(NOTE)).map(drop).map_err(|failure| failure.error)
        };
        write().context(self.folder.display())
    }
}
