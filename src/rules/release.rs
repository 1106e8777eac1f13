//! The release gate: whether a release's number tells those who upgrade what happens to them.

use semver::Version;

use super::Rules;
use crate::model::{Level, Rule};
use crate::rules::{EventDiff, Finding, Release, Report};
use crate::words::some_of;

/// The version that a tag names. Without a prefix, a `v` is optional.
pub fn version_of_tag(tag: &str, prefix: Option<&str>) -> Option<Version> {
    let rest = tag.strip_prefix(prefix.unwrap_or_default())?;
    Version::parse(rest.strip_prefix('v').unwrap_or(rest)).ok()
}

/// The highest tag below `version`. A pre-release counts only if it was `chosen` by name.
pub fn last_release<'t>(
    tags: &'t [String],
    prefix: Option<&str>,
    version: Option<&Version>,
    chosen: bool,
) -> Option<(&'t str, Version)> {
    let released = tags.iter().filter_map(|tag| Some((tag.as_str(), version_of_tag(tag, prefix)?)));
    let earlier = released.filter(|(_, found)| {
        (chosen || found.pre.is_empty()) && version.is_none_or(|version| found.cmp_precedence(version).is_lt())
    });
    earlier.max_by(|a, b| a.1.cmp(&b.1))
}

/// A new major beside the old one takes nothing from anyone.
fn effect(diff: &EventDiff) -> Level {
    match (&diff.from, diff.to()) {
        (Some(from), Some(to)) if (if from.is_initial() { diff.side_by_side } else { !from.same_major(to) }) => {
            diff.level().min(Level::Minor)
        }
        _ => diff.level(),
    }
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

impl Rules<'_> {
    /// Adds the verdict on the release's number to the report of what changed since `last`.
    pub fn release(&self, report: &mut Report, last: Option<(&str, Version)>, version: Option<&Version>) {
        let required = report.events.iter().map(effect).max().unwrap_or(Level::Patch);
        let next = match &last {
            Some((_, last)) => raised(last, required),
            None => version.cloned().unwrap_or(Version::new(0, 1, 0)),
        };
        let too_small = version.filter(|version| Version::new(version.major, version.minor, version.patch) < next);
        if let (Some((tag, _)), Some(version)) = (&last, too_small) {
            let causes: indexmap::IndexSet<&str> =
                report.events.iter().filter(|diff| effect(diff) == required).map(EventDiff::name).collect();
            let message = match causes.is_empty() {
                true => format!("{version} is not above {tag}"),
                false => format!(
                    "{version} is too small a step from {tag} for a {} change to {}",
                    required.name(),
                    some_of(causes, 5)
                ),
            };
            let finding = Finding::new(Rule::ReleaseBumpTooSmall, message, format!("release it as {next}"));
            report.findings.extend(self.settle(finding, None));
        }
        let from = last.map(|(tag, _)| tag.to_owned());
        report.release =
            Some(Release { from, required, next: next.to_string(), version: version.map(Version::to_string) });
    }
}
