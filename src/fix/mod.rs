//! `evcompat fix`: the edits that turn a failing change into a passing one. A plan counts only once the check has
//! passed on its result and found the author's changes in it.

use jiff::civil::Date;
use rustc_hash::FxHashSet;

pub use crate::formats::common::repair::Written;

use crate::check::Check;
use crate::formats::Formats;
use crate::formats::common::repair::{Draft, Task};
use crate::model::{Change, Severity};
use crate::rules::{Finding, Repair, Report};

/// Past these, trying the repair would multiply the time of a failing `diff`, so it is not offered.
const MOST_BYTES_TO_OFFER: usize = 1 << 20;
const MOST_ERRORS_TO_OFFER: usize = 20;

pub struct Plan {
    pub files: Vec<Written>,
    /// What was done, for each event.
    pub steps: Vec<String>,
}

/// Mends every error of the report, or says of each obstacle why it cannot.
pub fn plan(check: &Check, report: &Report, sunset: Option<Date>) -> Result<Plan, Vec<String>> {
    let all = || report.findings.iter().filter(|finding| finding.severity == Severity::Error);
    let errors: Vec<&Finding> = all().filter(|finding| !is_mended_by(all(), finding)).collect();
    let (mut draft, mut steps, mut obstacles) = (Draft::default(), Vec::new(), Vec::new());
    let formats = Formats::new(&check.settings.head);
    for finding in &errors {
        let attempt = match &finding.repair {
            Some(repair) => {
                let sunset = sunset.unwrap_or_else(|| check.rules().proposed_sunset(&repair.old));
                Task { repair, changes: changes_of(report, repair), sunset, base: &check.base, head: &check.head }
                    .run(&formats, &mut draft)
            }
            None => Err(format!("that takes a decision: {}", finding.help.lines().next().unwrap_or_default())),
        };
        match attempt {
            Ok(step) => steps.push(step),
            Err(why) => obstacles.push(format!("{}: {why}", finding.message)),
        }
    }
    if !obstacles.is_empty() {
        return Err(obstacles);
    }
    let files = draft.finish().map_err(|why| vec![why])?;
    if !errors.is_empty() {
        let mut head = check.head.clone();
        files.iter().for_each(|file| head.insert(file.as_source()));
        let after = check
            .report_on(&head)
            .and_then(|after| after.was_whole().map(|()| after))
            .map_err(|error| vec![format!("the result would not be readable: {error}")])?;
        verify(report, &errors, &after)?;
    }
    Ok(Plan { files, steps })
}

/// Names `fix` in the help of the errors, if it mends them all.
pub fn advertise(check: &Check, report: &mut Report, arguments: &str) {
    let small = check.head.iter().map(|file| file.text.len()).sum::<usize>() <= MOST_BYTES_TO_OFFER;
    if small && (1..=MOST_ERRORS_TO_OFFER).contains(&report.count(Severity::Error)) && plan(check, report, None).is_ok()
    {
        for finding in report.findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
            let end = finding.help.find('\n').unwrap_or(finding.help.len());
            finding.help.insert_str(end, &format!("\n`evcompat fix{arguments}` does this for you"));
        }
    }
}

/// Whether the finding is only about other events that it wraps, whose own repairs restore them.
fn is_mended_by<'f>(errors: impl Iterator<Item = &'f Finding> + Clone, finding: &Finding) -> bool {
    let others = errors.filter(|other| !std::ptr::eq(*other, finding)).filter_map(|other| other.repair.as_ref());
    let restored =
        |change: &Change| others.clone().any(|repair| repair.keep_old && repair.new.extent.contains(&change.at));
    let foreign = |change: &Change| finding.contract.as_ref().is_some_and(|own| !own.extent.contains(&change.at));
    !finding.changes.is_empty() && finding.changes.iter().all(|change| foreign(change) && restored(change))
}

fn changes_of<'r>(report: &'r Report, repair: &Repair) -> &'r [Change] {
    let own =
        report.events.iter().find(|diff| diff.new.as_ref().is_some_and(|new| std::sync::Arc::ptr_eq(new, &repair.new)));
    own.map_or(&[], |diff| &diff.changes)
}

fn verify(before: &Report, errors: &[&Finding], after: &Report) -> Result<(), Vec<String>> {
    let remaining = after.findings.iter().filter(|finding| finding.severity == Severity::Error);
    let mut obstacles: Vec<String> =
        remaining.map(|finding| format!("the result would still fail: {}", finding.message)).collect();
    let kept: FxHashSet<_> = after
        .events
        .iter()
        .flat_map(|diff| diff.changes.iter().map(|change| (diff.name(), change.kind, &change.path)))
        .collect();
    for repair in errors.iter().filter_map(|finding| finding.repair.as_ref()) {
        let mut changes = changes_of(before, repair).iter().filter(|change| !change.kind.is_patch());
        let lost = changes.find(|change| !kept.contains(&(&repair.new.name, change.kind, &change.path)));
        obstacles.extend(
            lost.map(|change| {
                format!("{}: the result would lose your change that {}", repair.new.name, change.message())
            }),
        );
    }
    let touched: FxHashSet<&str> = before.events.iter().map(|diff| diff.name()).collect();
    let bystanders = after.events.iter().filter(|diff| !touched.contains(diff.name()));
    obstacles
        .extend(bystanders.map(|diff| format!("the repair would also change {}, which shares that text", diff.name())));
    if obstacles.is_empty() { Ok(()) } else { Err(obstacles) }
}
