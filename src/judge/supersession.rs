//! Drops the findings that another makes needless. This comes after the waivers, so a waived one hides nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Finding;
use crate::model::{Change, Severity};
use crate::rules::{Rule, Superseded};

pub fn apply(findings: &mut Vec<Finding>) {
    let mut are_needless = needless(findings).into_iter();
    findings.retain(|_| are_needless.next() == Some(false));
}

fn needless<'f>(findings: &'f [Finding]) -> Vec<bool> {
    let open = || findings.iter().filter(|finding| finding.severity != Severity::Waived);
    let severities = FxHashMap::from_iter(open().map(|own| ((own.rule.id, own.event(), &own.subject), own.severity)));
    let errors = || open().filter(|own| own.severity == Severity::Error);
    let stops_its_event = |own: &&Finding| !matches!(own.rule.superseded_by, Superseded::AnyError);
    let failing: FxHashSet<_> = errors().filter(stops_its_event).map(|own| own.event()).collect();
    let refuses = |own: &&Finding| !matches!(own.rule.superseded_by, Superseded::ErrorsOnItsChanges);
    let refused: FxHashSet<_> = errors().filter(refuses).flat_map(|own| &own.changes).map(Change::cause).collect();
    let is_needless = |finding: &'f Finding| match finding.rule.superseded_by {
        Superseded::Never => false,
        Superseded::By(Rule { id, .. }) => {
            severities.get(&(*id, finding.event(), &finding.subject)).is_some_and(|other| *other <= finding.severity)
        }
        Superseded::ErrorsOnItsChanges => {
            finding.severity != Severity::Waived
                && finding.changes.iter().all(|change| refused.contains(&change.cause()))
        }
        Superseded::AnyError => failing.contains(&finding.event()),
    };
    findings.iter().map(is_needless).collect()
}
