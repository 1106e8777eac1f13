//! `evcompat release`: finds the last release among the tags, and checks what has changed since.

use jiff::civil::Date;
use semver::Version;

use super::args::ReleaseArgs;
use super::checks::{self, Outcome};
use super::{console, sides};
use crate::check::Check;
use crate::check::release::{self, ReleaseTag};
use crate::error::{Error, Result};
use crate::rules::Occasion;
use crate::settings::Options;
use crate::source::{Repository, Revision, Tree};
use crate::words::some_of;

pub fn run(args: &ReleaseArgs, today: Date) -> Result<Outcome> {
    let repository = sides::repository()?;
    let (head, prefix) = (repository.resolve("HEAD")?, args.tag_prefix.as_deref());
    let own_tags = repository.tags_on(&head)?;
    let version = match &args.version {
        Some(text) => Some(typed_version(text, prefix)?),
        None => own_tags.iter().filter_map(|tag| version_of_tag(tag, prefix)).max(),
    };
    let from = args.from.as_ref().map(|name| repository.resolve(name)).transpose()?;
    let tags = match &args.from {
        Some(tag) if version_of_tag(tag, prefix).is_some() => vec![tag.clone()],
        _ => repository.tags_reachable_from(from.as_ref().unwrap_or(&head))?,
    };
    let releases = releases_among(&tags, prefix);
    let last = last_release(&releases, &own_tags, version.as_ref(), from.as_ref());
    let base = base_revision(&repository, from, last)?;
    let mut report = console::with_progress("checking contracts", || {
        let new = Tree::commit(&repository, &head)?;
        let old = match &base {
            Some(base) => new.related_commit(&repository, base)?,
            None => new.emptied("no release"),
        };
        let options = args.policy.options(Some(&repository), None, today)?;
        let check = Check::load(&old, &new, Options { occasion: Occasion::Release, ..options })?;
        let mut report = check.report()?;
        if base.is_none() {
            report.findings.clear();
            let skipped = some_of(tags.iter().rev().filter(|tag| !own_tags.contains(tag)), 5);
            if !skipped.is_empty() {
                report.notes.push(format!("no tag is an earlier release, of {skipped}; see --tag-prefix and --from"));
            }
        }
        let taken = releases_among(&repository.tags_elsewhere(&head)?, prefix);
        release::judge(&check, &mut report, last, version.as_ref(), &taken)?;
        Ok(report)
    })?;
    checks::deliver(&mut report, &args.output)
}

/// The version that a tag names. Without a prefix, a `v` is optional.
fn version_of_tag(tag: &str, prefix: Option<&str>) -> Option<Version> {
    let rest = tag.strip_prefix(prefix.unwrap_or_default())?;
    Version::parse(rest.strip_prefix('v').unwrap_or(rest)).ok()
}

fn typed_version(text: &str, prefix: Option<&str>) -> Result<Version> {
    version_of_tag(text, prefix).or_else(|| version_of_tag(text, None)).ok_or_else(|| {
        Error::new(format!("`{text}` is not a version like 1.2.3"))
            .help("if tags start with a prefix, pass --tag-prefix")
    })
}

fn releases_among(tags: &[String], prefix: Option<&str>) -> Vec<ReleaseTag> {
    let release = |tag: &String| Some(ReleaseTag { version: version_of_tag(tag, prefix)?, name: tag.clone() });
    tags.iter().filter_map(release).collect()
}

/// The highest full release below the new version. With `from`, it may be a pre-release, or above the new version.
/// `own_tags` are those on HEAD.
fn last_release<'t>(
    releases: &'t [ReleaseTag],
    own_tags: &[String],
    version: Option<&Version>,
    from: Option<&Revision>,
) -> Option<&'t ReleaseTag> {
    let is_full = |tag: &ReleaseTag| tag.version.pre.is_empty();
    let is_below = |tag: &ReleaseTag| version.is_none_or(|version| tag.version.cmp_precedence(version).is_lt());
    // A second tag on one commit must not pass for a release without changes.
    let is_own = |tag: &ReleaseTag| own_tags.contains(&tag.name);
    let judges_own_tag = releases.iter().any(|tag| is_own(tag) && Some(&tag.version) == version);
    let may_be_last =
        |tag: &&ReleaseTag| from.is_some() || is_full(tag) && is_below(tag) && !(judges_own_tag && is_own(tag));
    let earlier = releases.iter().filter(|tag| is_full(tag) && !is_own(tag));
    let is_taken = earlier.clone().any(|tag| Some(&tag.version) == version);
    match releases.iter().filter(may_be_last).max_by_key(|tag| &tag.version) {
        Some(last) if !is_taken => Some(last),
        // A number that is taken, or below every release, does not make this the first one.
        _ => earlier.max_by_key(|tag| &tag.version),
    }
}

/// `None` for a first release.
fn base_revision(
    repository: &Repository,
    from: Option<Revision>,
    last: Option<&ReleaseTag>,
) -> Result<Option<Revision>> {
    match (from, last) {
        (Some(from), Some(_)) => Ok(Some(from)),
        (Some(Revision { name, .. }), None) => {
            Err(Error::new(format!("`{name}` is no release: it has no version tag, nor has any commit before it")))
        }
        (None, Some(ReleaseTag { name, .. })) => {
            Ok(Some(Revision { name: name.clone(), ..repository.resolve(&format!("refs/tags/{name}"))? }))
        }
        (None, None) if repository.shallow => {
            Err(Error::new("no earlier release was found, and this clone is shallow")
                .help("fetch the history and tags with `git fetch --unshallow --tags origin`"))
        }
        (None, None) => Ok(None),
    }
}
