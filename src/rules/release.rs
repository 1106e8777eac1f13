//! The release gate: whether a release's number tells those who upgrade what happens to them.

use indexmap::IndexSet;
use semver::Version;

use super::evidence::NewRelease;
use super::{Checker, EventDiff, Finding, Release, Report, Rule, Rules, Timing};
use crate::model::{Explanation, Level, Severity};
use crate::words::some_of;

pub static RELEASE_BUMP_TOO_SMALL: Rule = Rule {
    explanation: Explanation {
        id: "release-bump-too-small",
        what: "The release number promises less change than the contracts have had since the last release.",
        why: "Whoever upgrades reads the number to know whether it is safe.",
        example: "  v1.2.0\n+ string note = 4;\n+ v1.2.1",
        fix: "Release under the version that `evcompat release` proposes.",
    },
    default: Some(Severity::Error),
    timing: Timing::Always,
    check: Checker::Release(too_small),
};

fn too_small(release: &NewRelease<'_>) -> Option<Finding> {
    let NewRelease { version, last_tag, taken_by, required, least, next, diffs } = *release;
    let help = format!("release it as {next}");
    if let Some(tag) = taken_by {
        return Some(Finding::new(
            &RELEASE_BUMP_TOO_SMALL,
            format!("{version} is taken: another commit has the tag {tag}"),
            help,
        ));
    }
    if Version::new(version.major, version.minor, version.patch) >= *least {
        return None;
    }
    let causes: IndexSet<&str> = diffs.iter().filter(|diff| effect(diff) == required).map(EventDiff::name).collect();
    let message = if causes.is_empty() {
        format!("{version} is not above {last_tag}")
    } else {
        let (level, causes) = (required.name(), some_of(causes, 5));
        format!("{version} is too small a step from {last_tag} for a {level} change to {causes}")
    };
    Some(Finding::new(&RELEASE_BUMP_TOO_SMALL, message, help))
}

/// A tag that names a version.
pub struct ReleaseTag {
    pub name: String,
    pub version: Version,
}

/// Adds the verdict on the release's number to the report of what changed since `last`. `elsewhere` are the tags
/// of other branches, whose numbers are taken.
pub fn judge(
    rules: Rules<'_>,
    report: &mut Report,
    last: Option<&ReleaseTag>,
    version: Option<&Version>,
    elsewhere: &[ReleaseTag],
) {
    let required = report.events.iter().map(effect).max().unwrap_or(Level::Patch);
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
        report.findings.extend(rules.on_release(&release));
    }
    let from = last.map(|last| last.name.clone());
    report.release = Some(Release { from, required, next: free.to_string(), version: version.map(Version::to_string) });
}

/// A new major beside the old one takes nothing from anyone.
fn effect(diff: &EventDiff) -> Level {
    if diff.is_new_major() { diff.level().min(Level::Minor) } else { diff.level() }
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
