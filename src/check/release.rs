//! The release gate: which number the changes since the last tag ask for.

use semver::Version;

use super::Check;
use super::one_side::judge_with_floor;
use crate::contract::Standing;
use crate::error::Result;
use crate::events::EventDiff;
use crate::judge;
use crate::model::Level;
use crate::report::{Release, Report};
use crate::rules::evidence::NewRelease;
use crate::rules::{self};

/// A tag that names a version.
pub struct ReleaseTag {
    pub name: String,
    pub version: Version,
}

/// Adds the verdict on the release's number to the report of what changed since `last`. `elsewhere` are the tags
/// of other branches, whose numbers are taken.
pub fn judge(
    check: &Check,
    report: &mut Report,
    last: Option<&ReleaseTag>,
    version: Option<&Version>,
    elsewhere: &[ReleaseTag],
) -> Result<()> {
    report.events.retain(|diff| diff.standing() == Standing::Event);
    report.findings.retain(|finding| finding.standing() == Standing::Event);
    let required = report.events.iter().map(EventDiff::level_for_upgraders).max().unwrap_or(Level::Patch);
    let next = match last {
        Some(last) => raised(&last.version, required),
        None => version.cloned().unwrap_or(Version::new(0, 1, 0)),
    };
    let tag_of = |version: &Version| elsewhere.iter().find(|tag| tag.version == *version).map(|tag| tag.name.as_str());
    let mut free = next.clone();
    while tag_of(&free).is_some() {
        free = raised(&free, required);
    }
    if let Some(version) = version
        && let Some(last_tag) = last.map(|last| last.name.as_str()).or(tag_of(version))
    {
        let (taken_by, diffs) = (tag_of(version), &report.events);
        let release = NewRelease { version, last_tag, taken_by, required, least: &next, next: &free, diffs };
        report.findings.extend(judge_with_floor(&check.settings, &check.options, |_| Ok(rules::on_release(&release)))?);
        judge::sort(&mut report.findings);
    }
    let from = last.map(|last| last.name.clone());
    report.release = Some(Release { from, required, next: free.to_string(), version: version.map(Version::to_string) });
    Ok(())
}

fn raised(last: &Version, level: Level) -> Version {
    // A pre-release has already taken the step that its number shows.
    let taken = match (last.minor, last.patch) {
        (0, 0) => Level::Major,
        (_, 0) if last.major == 0 => Level::Major,
        (_, 0) => Level::Minor,
        _ if last.major == 0 => Level::Minor,
        _ => Level::Patch,
    };
    match (level, last.major) {
        _ if !last.pre.is_empty() && level <= taken => Version::new(last.major, last.minor, last.patch),
        (Level::Major, 1..) => Version::new(last.major.saturating_add(1), 0, 0),
        (Level::Major, 0) | (Level::Minor, 1..) => Version::new(last.major, last.minor.saturating_add(1), 0),
        _ => Version::new(last.major, last.minor, last.patch.saturating_add(1)),
    }
}
