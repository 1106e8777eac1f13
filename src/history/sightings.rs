//! The names and versions in the files that each commit edits.

use rayon::prelude::*;

use super::archive::Archive;
use crate::contract::Naming;
use crate::error::Result;
use crate::model::Version;
use crate::source::{Commit, Moment};

/// A stretch of commits is read in full unless that means reading more contracts than this.
const MOST_READ_IN_VAIN: usize = 2_000;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Sighting {
    pub name: String,
    pub version: Version,
    /// Its file, if the name is only taken from a path, a type, a key or a topic.
    pub undeclared_in: Option<String>,
}

/// `None` for a commit that was passed over.
type CommitSightings = Option<Vec<Sighting>>;

/// One item for each commit.
pub fn in_commits(archive: &Archive<'_>, commits: &[Commit]) -> Result<Vec<CommitSightings>> {
    let stretches = commits.par_chunk_by(|earlier, later| later.continues(earlier));
    let seen: Vec<_> = stretches.map(|stretch| in_stretch(archive, stretch)).collect::<Result<_>>()?;
    Ok(seen.into_iter().flatten().collect())
}

/// The commits of a stretch edit the same files, so no event leaves those for another file within it.
fn in_stretch(archive: &Archive<'_>, stretch: &[Commit]) -> Result<Vec<CommitSightings>> {
    let [first, inner @ .., last] = stretch else {
        return stretch.iter().map(|commit| read(archive, commit).map(Some)).collect();
    };
    let (first, last) = rayon::join(|| read(archive, first), || read(archive, last));
    let (first, last) = (first?, last?);
    let inner = between(archive, &first, inner, &last)?;
    Ok([Some(first)].into_iter().chain(inner).chain([Some(last)]).collect())
}

/// Halves the commits. Where a large catalog has the same versions at both ends, whatever came was taken back.
fn between(
    archive: &Archive<'_>,
    before: &[Sighting],
    commits: &[Commit],
    after: &[Sighting],
) -> Result<Vec<CommitSightings>> {
    if commits.is_empty() || commits.len() * before.len() > MOST_READ_IN_VAIN && before == after {
        return Ok(commits.iter().map(|_| None).collect());
    }
    let half = commits.len() / 2;
    let middle = read(archive, &commits[half])?;
    let (earlier, later) = rayon::join(
        || between(archive, before, &commits[..half], &middle),
        || between(archive, &middle, &commits[half + 1..], after),
    );
    Ok(earlier?.into_iter().chain([Some(middle)]).chain(later?).collect())
}

fn read(archive: &Archive<'_>, commit: &Commit) -> Result<Vec<Sighting>> {
    let inventory = archive.read(commit, Moment::After)?;
    let mut sightings = Vec::new();
    for contract in inventory.with_non_events() {
        let undeclared_in = (contract.identity.naming != Naming::Declared).then(|| contract.path().to_owned());
        sightings.push(Sighting { name: contract.name.clone(), version: contract.version.clone(), undeclared_in });
    }
    sightings.sort();
    Ok(sightings)
}
