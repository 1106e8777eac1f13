//! From arguments to the trees and the configuration that they mean.

use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;

use super::args::{ConfigSource, DiffArgs, FloorArgs, GivenPeers, PolicyArgs};
use crate::config::{FILE_NAME, Flags, Patterns};
use crate::error::{Context, Error, Result};
use crate::model::SourceFile;
use crate::settings::{Extended, ExternalConfig, Options, PeerOptions, read_floor};
use crate::source::{Repository, Revision, Tree, join, read_one};

/// What a command compares.
pub struct ComparedTrees {
    pub base: Tree,
    /// After merges in both directions, a change has several merge bases. A break against any of them fails it.
    pub further_bases: Vec<Tree>,
    pub head: Tree,
    pub options: Options,
    pub notes: Vec<String>,
    /// What to type after `evcompat fix`, if head is what is checked out.
    pub fix_arguments: Option<String>,
}

pub enum Head<'a> {
    Commit(&'a str),
    Staged,
    Working,
}

/// Which commit of the base branch head is compared with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Baseline {
    /// Where head left it.
    MergeBase,
    Tip,
}

pub fn repository() -> Result<Repository> {
    let outside = || {
        Error::new("this is not a git repository")
            .help("to compare two folders or files, use `evcompat diff --no-index OLD NEW`")
    };
    Repository::discover(Path::new("."))?.ok_or_else(outside)
}

impl ConfigSource {
    /// `base` is the tip of the base branch.
    pub fn options(&self, repository: Option<&Repository>, base: Option<&Revision>, today: Date) -> Result<Options> {
        let (file, home, path_at_base) = if let Some(path) = &self.config {
            let bytes = std::fs::read(path).context(path.display())?;
            let inside = repository.and_then(|repository| repository.path_of(path));
            let file = SourceFile::decode(inside.as_deref().unwrap_or(&path.to_string_lossy()), "".into(), &bytes);
            (Some(Arc::new(file)), None, inside.unwrap_or_else(|| FILE_NAME.to_owned()))
        } else if let Some(name) = &self.config_ref {
            let repository = repository.ok_or_else(|| Error::new("--config-ref needs a git repository"))?;
            let home = Tree::commit(repository, &repository.resolve(name)?)?;
            let [file] = read_one([&home], FILE_NAME)?;
            (file, Some(home), FILE_NAME.to_owned())
        } else {
            return Ok(Options::on(today));
        };
        let [at_tip] = match repository.zip(base) {
            Some((repository, tip)) => read_one([&Tree::commit(repository, tip)?], &path_at_base)?,
            None => [None],
        };
        let supplied = ExternalConfig { file, home, path_at_base: Some(path_at_base), at_tip };
        Ok(Options { supplied: Some(supplied), ..Options::on(today) })
    }
}

impl FloorArgs {
    pub fn read(&self) -> Result<Option<Extended>> {
        self.file.as_deref().map(read_floor).transpose()
    }
}

impl GivenPeers {
    pub fn options(&self) -> PeerOptions {
        PeerOptions { folders: self.folders.clone(), skips_new: false }
    }
}

impl PolicyArgs {
    fn is_default(&self) -> bool {
        let Self { compatibility, semantics, floor, source: ConfigSource { config, config_ref } } = self;
        matches!((compatibility, semantics, config, config_ref, &floor.file), (None, None, None, None, None))
    }

    pub fn options(&self, repository: Option<&Repository>, base: Option<&Revision>, today: Date) -> Result<Options> {
        let flags = Flags { compatibility: self.compatibility, semantics: self.semantics };
        Ok(Options { flags, floor: self.floor.read()?, ..self.source.options(repository, base, today)? })
    }
}

impl ComparedTrees {
    fn new(base: Tree, head: Tree, options: Options) -> Self {
        Self { base, further_bases: Vec::new(), head, options, notes: Vec::new(), fix_arguments: None }
    }

    pub fn of_diff(diff: &DiffArgs, today: Date) -> Result<Self> {
        let (mut operands, folder) = match (&diff.base, &diff.head) {
            (Some(old), Some(new)) if diff.no_index => {
                (Self::on_disk(Path::new(old), Path::new(new), &diff.policy, today)?, String::new())
            }
            _ => {
                let repository = repository()?;
                let (base, head, baseline) = commit_range(diff)?;
                (Self::in_git(&repository, base, head, baseline, &diff.policy, today)?, repository.prefix)
            }
        };
        operands.options.peers = PeerOptions { skips_new: diff.skip_new_peers, ..diff.peers.options() };
        operands.options.allows_no_contracts = !diff.no_index;
        if !diff.paths.is_empty() {
            let paths: Vec<String> =
                diff.paths.iter().map(|path| operands.pattern(&folder, path)).collect::<Result<_>>()?;
            operands.options.paths = Patterns::new(paths)?;
            operands.fix_arguments = None;
        }
        Ok(operands)
    }

    /// The glob, from the root, for a path that was typed in `folder`.
    fn pattern(&self, folder: &str, path: &str) -> Result<String> {
        let joined = |folder: &str| {
            if Path::new(path).is_absolute() { repository().ok()?.path_of(Path::new(path)) } else { join(folder, path) }
        };
        let outside = || Error::new(format!("the path `{path}` is outside the repository"));
        let literal = joined(folder).ok_or_else(outside)?;
        // `app/[id]` is a folder if there is one, and a glob otherwise.
        if self.base.paths().chain(self.head.paths()).any(|known| known.starts_with(&literal)) {
            return Ok(globset::escape(&literal));
        }
        joined(&globset::escape(folder)).ok_or_else(outside)
    }

    pub fn in_git(
        repository: &Repository,
        base: Option<&str>,
        head: Head<'_>,
        baseline: Baseline,
        policy: &PolicyArgs,
        today: Date,
    ) -> Result<Self> {
        let uncommitted =
            || if matches!(head, Head::Staged) { Tree::staged(repository) } else { Tree::working(repository) };
        if base.is_none() && repository.is_empty()? {
            let head = uncommitted()?;
            let options = policy.options(Some(repository), None, today)?;
            return Ok(Self::new(head.emptied("an empty repository"), head, options));
        }
        let (tip, commit) = rayon::join(
            || base.map_or_else(|| repository.default_branch(), |name| repository.resolve(name)),
            || if let Head::Commit(name) = head { repository.resolve(name).map(Some) } else { Ok(None) },
        );
        let (tip, commit) = (tip?, commit?);
        let starts = if baseline == Baseline::Tip {
            vec![tip.clone()]
        } else {
            repository.merge_bases(&tip, commit.as_ref())?
        };
        let (start, mut notes) = (&starts[0], Vec::new());
        let (base_tree, head_tree) = match &commit {
            Some(commit) => {
                if commit.id == start.id {
                    let relation = if commit.id == tip.id { "is the same commit as" } else { "is already part of" };
                    notes.push(format!(
                        "{} {relation} {}, so nothing differs; leave out HEAD to check the working tree",
                        commit.name, tip.name
                    ));
                }
                Tree::two_commits(repository, start, commit)?
            }
            None => {
                let (base_tree, head_tree) = rayon::join(|| Tree::commit(repository, start), uncommitted);
                (base_tree?, head_tree?)
            }
        };
        let nested = format!("{}{FILE_NAME}", repository.prefix);
        if nested != FILE_NAME && head_tree.has(&nested) && policy.source.config.is_none() {
            notes.push(format!("{nested} is not read: only the one at the root is, or one given with --config"));
        }
        let checked_out = repository.has_working_tree && commit.is_none_or(|commit| commit.name == "HEAD");
        let fix_arguments = if checked_out && policy.is_default() { fix_arguments(base, baseline) } else { None };
        let further_bases = starts[1..].iter().map(|other| base_tree.related_commit(repository, other));
        let further_bases = further_bases.collect::<Result<_>>()?;
        let options = policy.options(Some(repository), Some(&tip), today)?;
        Ok(Self { base: base_tree, further_bases, head: head_tree, options, notes, fix_arguments })
    }

    fn on_disk(old: &Path, new: &Path, policy: &PolicyArgs, today: Date) -> Result<Self> {
        let repository = if policy.source.config_ref.is_some() { Some(repository()?) } else { None };
        let mut options = policy.options(repository.as_ref(), None, today)?;
        let [old_is_folder, new_is_folder] =
            [old, new].map(|path| path.metadata().context(path.display()).map(|found| found.is_dir()));
        let (base, head) = match (old_is_folder?, new_is_folder?) {
            (true, true) => (Tree::folder(old)?, Tree::folder(new)?),
            (false, false) => {
                let ((base, old_path), (head, new_path)) = (Tree::around(old)?, Tree::around(new)?);
                options.two_files = Some([old_path, new_path]);
                let (file, home) = options.supplied.map(|supplied| (supplied.file, supplied.home)).unwrap_or_default();
                options.supplied = Some(ExternalConfig { file, home, path_at_base: None, at_tip: None });
                (base, head)
            }
            _ => return Err(Error::new("--no-index takes two folders or two files, not one of each")),
        };
        Ok(Self::new(base, head, options))
    }
}

/// `None` if the base's name would need quoting in a shell.
fn fix_arguments(base: Option<&str>, baseline: Baseline) -> Option<String> {
    let mut arguments = base.map(|name| format!(" {name}")).unwrap_or_default();
    if baseline == Baseline::Tip {
        arguments += " --no-merge-base";
    }
    let is_plain = arguments.chars().all(|c| c.is_alphanumeric() || " /._-~^".contains(c));
    if is_plain { Some(arguments) } else { None }
}

/// Base and head, as `diff` was given them. `A...B` is from the merge base and `A..B` between the tips, as in `git diff`.
fn commit_range(diff: &DiffArgs) -> Result<(Option<&str>, Head<'_>, Baseline)> {
    let base = diff.base.as_deref();
    let baseline = if diff.no_merge_base { Baseline::Tip } else { Baseline::MergeBase };
    if let Some(head) = &diff.head {
        return Ok((base, Head::Commit(head), baseline));
    }
    for (dots, baseline) in [("...", baseline), ("..", Baseline::Tip)] {
        let Some((base, head)) = base.and_then(|range| range.split_once(dots)) else { continue };
        if diff.staged {
            return Err(Error::new("--staged takes a base alone, not a range"));
        }
        let [base, head] = [base, head].map(|name| if name.is_empty() { "HEAD" } else { name });
        return Ok((Some(base), Head::Commit(head), baseline));
    }
    Ok((base, if diff.staged { Head::Staged } else { Head::Working }, baseline))
}

/// A commit, else the working tree, else (in a bare repository) HEAD, else (outside git) this folder.
pub fn one_side(revision: Option<&str>) -> Result<(Option<Repository>, Tree)> {
    let found = if revision.is_some() { Some(repository()?) } else { Repository::discover(Path::new("."))? };
    let tree = match &found {
        Some(repository) if revision.is_none() && repository.has_working_tree => Tree::working(repository)?,
        Some(repository) => Tree::commit(repository, &repository.resolve(revision.unwrap_or("HEAD"))?)?,
        None => Tree::folder(Path::new("."))?,
    };
    Ok((found, tree))
}
