//! From what the user typed to commits.

use super::Repository;
use crate::error::{Error, Result};
use crate::words::did_you_mean;

#[derive(Debug, Clone)]
pub struct Revision {
    /// As typed.
    pub name: String,
    pub id: String,
}

impl Repository {
    pub fn find(&self, name: &str) -> Result<Option<Revision>> {
        if name.starts_with('-') {
            return Err(Error::new(format!("`{name}` is not a ref: a ref cannot start with `-`")));
        }
        for candidate in [name.to_owned(), format!("refs/remotes/origin/{name}")] {
            let commit = format!("{candidate}^{{commit}}");
            if let Some(id) = self.ask(&["rev-parse", "--verify", "--quiet", &commit])? {
                // `^main` verifies too, and is no commit.
                return Ok(id.bytes().all(|b| b.is_ascii_hexdigit()).then(|| Revision { name: name.to_owned(), id }));
            }
        }
        Ok(None)
    }

    /// Whether nothing has been committed yet, on any branch.
    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.find("HEAD")?.is_none() && self.run(&["for-each-ref", "--count=1"])?.is_empty())
    }

    /// A commit by any name that git knows, or a branch that exists only on `origin`.
    pub fn resolve(&self, name: &str) -> Result<Revision> {
        if let Some(revision) = self.find(name)? {
            return Ok(revision);
        }
        let refs = self.ask(&["for-each-ref", "--format=%(refname:short)"])?.unwrap_or_default();
        if self.is_empty()? {
            return Err(Error::new(format!("unknown ref `{name}`: the repository has no commits yet")));
        }
        if name == "HEAD" {
            return Err(Error::new("this branch has no commits yet"));
        }
        let error = Error::new(format!("unknown ref `{name}`{}", did_you_mean(name, refs.lines())));
        let branch = name.strip_prefix("origin/").unwrap_or(name);
        let plain = !branch.is_empty() && branch.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
        let deepen = if self.shallow { " --unshallow" } else { "" };
        Err(match (plain, self.shallow) {
_ if !self.shallow && std::path::Path::new(name).exists() => error.help("to report on a file or folder only, put `--` before it"),
            (true, _) if branch.len() >= 40 && branch.bytes().all(|b| b.is_ascii_hexdigit()) => {
                error.help(format!("fetch it with `git fetch{deepen} origin {branch}`"))
            }
            (true, _) => error.help(format!(
                "if it is a branch on the remote, fetch it with `git fetch{deepen} origin {branch}:refs/remotes/origin/{branch}`"
            )),
            (false, true) => error.help("this clone is shallow; fetch its history with `git fetch --unshallow origin`"),
            (false, false) => error,
        })
    }

    /// `origin`'s default branch, else the first of the usual names that exists.
    pub fn default_branch(&self) -> Result<Revision> {
        let remote = self.ask(&["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"])?;
        let configured = self.ask(&["config", "init.defaultBranch"])?;
        let usual = ["main", "master", "trunk"].map(str::to_owned);
        for name in remote.into_iter().chain(usual).chain(configured) {
            if let Some(revision) = self.find(&name)? {
                return Ok(revision);
            }
        }
        self.resolve("main").map_err(|mut error| {
            error.messages.push("no default branch was found; name the base, as in `evcompat diff BASE`".to_owned());
            error
        })
    }

    /// Where `head` left `base`. Without `head` it is the working tree, which may be in the middle of a merge.
    pub fn merge_base(&self, base: &Revision, head: Option<&Revision>) -> Result<Revision> {
        let heads = match head {
            Some(head) => vec![head.clone()],
            None => [Some(self.resolve("HEAD")?), self.find("MERGE_HEAD")?].into_iter().flatten().collect(),
        };
        let ids = heads.iter().map(|head| head.id.as_str());
        let arguments: Vec<&str> = ["merge-base", &base.id].into_iter().chain(ids).collect();
        if let Some(id) = self.ask(&arguments)? {
            return Ok(Revision { name: base.name.clone(), id });
        }
        // A clone of depth 1 hides a commit's parents from git, but the commit still names them.
        let commit = self.ask(&["cat-file", "commit", &heads[0].id])?.unwrap_or_default();
        if commit.lines().take_while(|line| !line.is_empty()).any(|line| line.strip_prefix("parent ") == Some(&base.id))
        {
            return Ok(base.clone());
        }
        Err(Error::new(format!("`{}` and `{}` have no merge base", base.name, heads[0].name)).help(if self.shallow {
            "this clone is shallow; fetch its history with `git fetch --unshallow origin`, or pass --no-merge-base"
        } else {
            "pass --no-merge-base to compare the two tips"
        }))
    }
}
