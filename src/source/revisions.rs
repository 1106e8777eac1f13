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

impl Revision {
    pub fn by_id(id: &str) -> Self {
        Self { name: short_id(id).to_owned(), id: id.to_owned() }
    }
}

/// As git shortens an id in a small repository.
pub fn short_id(id: &str) -> &str {
    id.get(..7).unwrap_or(id)
}

impl Repository {
    pub fn find(&self, name: &str) -> Result<Option<Revision>> {
        if name.starts_with('-') {
            return Err(Error::new(format!("`{name}` is not a ref: a ref cannot start with `-`")));
        }
        let (plain, suffix) = name.split_at(name.find(['~', '^']).unwrap_or(name.len()));
        let (id, is_tag) = rayon::join(|| self.commit_id(name), || self.is_tag(plain));
        let Some(id) = id? else { return self.find_remote(name) };
        // Git would take a tag before a branch of its name, and a tag can be pushed by anyone.
        if is_tag? {
            for prefix in ["refs/heads", "refs/remotes"] {
                if let Some(id) = self.commit_id(&format!("{prefix}/{plain}{suffix}"))? {
                    return Ok(Some(Revision { name: name.to_owned(), id }));
                }
            }
            if let Some(branch) = self.find_remote(name)? {
                return Ok(Some(branch));
            }
        }
        Ok(Some(Revision { name: name.to_owned(), id }))
    }

    fn is_tag(&self, name: &str) -> Result<bool> {
        Ok(name != "HEAD" && self.ask(&["show-ref", "--verify", "--quiet", &format!("refs/tags/{name}")])?.is_some())
    }

    fn find_remote(&self, name: &str) -> Result<Option<Revision>> {
        let id = self.commit_id(&format!("refs/remotes/{}/{name}", self.remote()?))?;
        Ok(id.map(|id| Revision { name: name.to_owned(), id }))
    }

    fn commit_id(&self, name: &str) -> Result<Option<String>> {
        let id = self.ask(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")])?;
        // `^main` verifies too, and is no commit.
        Ok(id.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())))
    }

    /// `origin`, or in a repository without one, its first remote.
    fn remote(&self) -> Result<String> {
        let remotes = self.ask(&["remote"])?.unwrap_or_default();
        let chosen = remotes.lines().find(|name| *name == "origin").or(remotes.lines().next());
        Ok(chosen.unwrap_or("origin").to_owned())
    }

    /// The command that fetches what a shallow clone lacks.
    pub fn deepening(&self) -> Result<String> {
        Ok(format!("git fetch --unshallow {}", self.remote()?))
    }

    /// Whether nothing has been committed yet, on any branch.
    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.find("HEAD")?.is_none() && self.run(&["for-each-ref", "--count=1"])?.is_empty())
    }

    /// A commit by any name that git knows, or a branch that exists only on the remote.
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
        let remote = self.remote()?;
        let branch = name.strip_prefix(&format!("{remote}/")).unwrap_or(name);
        let plain = !branch.is_empty() && branch.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
        let deepen = if self.shallow { " --unshallow" } else { "" };
        if !self.shallow && std::path::Path::new(name).exists() {
            return Err(error.help("to report on a file or folder only, put `--` before it"));
        }
        Err(match (plain, self.shallow) {
            (true, _) if branch.len() >= 40 && branch.bytes().all(|b| b.is_ascii_hexdigit()) => {
                error.help(format!("fetch it with `git fetch{deepen} {remote} {branch}`"))
            }
            (true, _) => error.help(format!(
                "if it is a branch on the remote, fetch it with `git fetch{deepen} {remote} {branch}:refs/remotes/{remote}/{branch}`"
            )),
            (false, true) => error.help(format!("this clone is shallow; fetch its history with `git fetch --unshallow {remote}`")),
            (false, false) => error,
        })
    }

    /// The remote's default branch, else the first of the usual names that exists.
    pub fn default_branch(&self) -> Result<Revision> {
        let pointed = self.ask(&["symbolic-ref", "--quiet", &format!("refs/remotes/{}/HEAD", self.remote()?)])?;
        let remote = pointed.map(|full| full.trim_start_matches("refs/remotes/").to_owned());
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

    /// A shallow clone hides the parents of its last commits from git, but each commit still names them.
    pub(super) fn named_parents(&self, id: &str) -> Result<Vec<String>> {
        let commit = self.ask(&["cat-file", "commit", id])?.unwrap_or_default();
        let header = commit.lines().take_while(|line| !line.is_empty());
        Ok(header.filter_map(|line| line.strip_prefix("parent ")).map(str::to_owned).collect())
    }

    /// Where a merge that `git merge` is about to commit leaves `base`, if we run in its `pre-merge-commit` hook.
    /// `MERGE_HEAD` is not written yet at that point, and only variables name the commits that are merged in.
    fn merge_bases_in_hook(&self, base: &Revision) -> Result<Option<Vec<Revision>>> {
        let merged_in: Vec<String> = std::env::vars_os()
            .filter_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned()))
            .collect();
        if merged_in.is_empty() {
            return Ok(None);
        }
        let mut arguments = vec!["merge-base", "--all", "--end-of-options", &base.id, "HEAD"];
        arguments.extend(merged_in.iter().map(String::as_str));
        let revision = |id: &str| Revision { name: base.name.clone(), id: id.to_owned() };
        Ok(self.ask(&arguments)?.map(|ids| ids.lines().map(revision).collect()))
    }

    /// Where `head` left `base`: at least one commit. Without `head` it is the working tree, which may be in the middle of a merge.
    pub fn merge_bases(&self, base: &Revision, head: Option<&Revision>) -> Result<Vec<Revision>> {
        let heads = match head {
            Some(head) => vec![head.clone()],
            None if let Some(starts) = self.merge_bases_in_hook(base)? => return Ok(starts),
            None => [Some(self.resolve("HEAD")?), self.find("MERGE_HEAD")?].into_iter().flatten().collect(),
        };
        let ids = heads.iter().map(|head| head.id.as_str());
        let arguments: Vec<&str> = ["merge-base", "--all", &base.id].into_iter().chain(ids).collect();
        if let Some(ids) = self.ask(&arguments)?.filter(|ids| !ids.is_empty()) {
            return Ok(ids.lines().map(|id| Revision { name: base.name.clone(), id: id.to_owned() }).collect());
        }
        if self.named_parents(&heads[0].id)?.contains(&base.id) {
            return Ok(vec![base.clone()]);
        }
        let remote = self.remote()?;
        Err(Error::new(format!("`{}` and `{}` have no merge base", base.name, heads[0].name)).help(if self.shallow {
            format!("this clone is shallow; fetch its history with `git fetch --unshallow {remote}`, or pass --no-merge-base")
        } else {
            "pass --no-merge-base to compare the two tips".to_owned()
        }))
    }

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
