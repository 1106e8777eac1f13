//! The release gate: whether a release's number tells those who upgrade what happens to them.

use indexmap::IndexSet;
use semver::Version;

use super::evidence::NewRelease;
use super::{Checker, Rule, Violation};
use crate::events::EventDiff;
use crate::words::some_of;

pub static RELEASE_BUMP_TOO_SMALL: Rule = Rule {
    id: "release-bump-too-small",
    what: "The release number promises less change than the contracts have had since the last release.",
    why: "Whoever upgrades reads the number to know whether it is safe.",
    example: "  v1.2.0\n+ string note = 4;\n+ v1.2.1",
    fix: "Release under the version that `evcompat release` proposes.",
    checks: &[Checker::Release(too_small)],
    ..Rule::ERROR
};

fn too_small(release: &NewRelease<'_>) -> Option<Violation> {
    let NewRelease { version, last_tag, taken_by, required, least, next, diffs } = *release;
    let help = format!("release it as {next}");
    if let Some(tag) = taken_by {
        return Some(Violation::new(format!("{version} is taken: another commit has the tag {tag}"), help));
    }
    if Version::new(version.major, version.minor, version.patch) >= *least {
        return None;
    }
    let causes: IndexSet<&str> =
        diffs.iter().filter(|diff| diff.level_for_upgraders() == required).map(EventDiff::name).collect();
    let message = if causes.is_empty() {
        format!("{version} is not above {last_tag}")
    } else {
        let (level, causes) = (required.name(), some_of(causes, 5));
        format!("{version} is too small a step from {last_tag} for a {level} change to {causes}")
    };
    Some(Violation::new(message, help))
}
