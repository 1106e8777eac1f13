//! `evcompat fix`: the edits that turn a failing change into a passing one. The formats only draft them. A plan counts
//! once `events` and `lines` have proved on its result that nothing of the author's is lost.

mod begun;
mod events;
mod lines;
mod work;
mod wrappers;
mod writable;

use jiff::civil::Date;

pub use crate::formats::repair::WrittenFile;

use crate::check::Check;
use crate::contract::Repair;
use crate::formats::repair::{Draft, FinishedDraft, Task, Workspace, reserve};
use crate::index::Formats;
use crate::judge::Finding;
use crate::model::Severity;
use crate::report::Report;
use crate::resolve::Resolver;
use crate::schema::TypeGraph;
use crate::source::Files;
use events::remaining_errors;
use work::{Obstacles, RepairJobs, place_of};

/// Past these, trying the repair would multiply the time of a failing `diff`, so it is not offered.
const MOST_BYTES_TO_OFFER: usize = 1 << 20;
const MOST_ERRORS_TO_OFFER: usize = 20;

#[derive(Default)]
pub struct Plan {
    /// In an order that loses nothing, wherever the writing stops.
    pub files: Vec<WrittenFile>,
    /// What was done, for each event.
    pub steps: Vec<String>,
}

/// Mends every error of the report, or says of each obstacle why it cannot.
pub fn plan(check: &Check, report: &Report, sunset: Option<Date>) -> Result<Plan, Obstacles> {
    if report.count(Severity::Error) == 0 {
        return Ok(Plan::default());
    }
    let written = check.read(&check.head);
    let work = RepairJobs::of(report, &check.base, &written.types);
    let (finished, steps) = draft(check, report, &work, &written.types, sunset)?;
    writable::require(&check.head, &finished.files)?;
    let (result, verdict) = try_out(check, &finished.files)?;
    let repairs: Vec<&Repair> = work.repairs().collect();
    let only_restored = work.only_restored().map(place_of).collect();
    events::ResultCheck {
        written: &written,
        result: &check.read(&result),
        verdict: &verdict,
        repairs: &repairs,
        only_restored,
    }
    .check()?;
    let former_paths = repairs.iter().map(|repair| (repair.new.path(), repair.old.path())).collect();
    Ok(Plan { files: lines::in_safe_order(finished, &check.base, &check.head, &former_paths)?, steps })
}

/// The same for a change with a check and a report for each of its merge bases. The result must pass against them all.
pub fn plan_for_all(bases: &[(Check, Report)], sunset: Option<Date>) -> Result<Plan, Obstacles> {
    let Some((failing, report)) = bases.iter().find(|(_, report)| !report.ok()) else { return Ok(Plan::default()) };
    let plan = plan(failing, report, sunset)?;
    for (other, _) in bases.iter().filter(|(other, _)| !std::ptr::eq(other, failing)) {
        let (_, verdict) = try_out(other, &plan.files)?;
        if !verdict.ok() {
            return Err(remaining_errors(&verdict)
                .iter()
                .map(|why| format!("against another merge base, {why}"))
                .collect());
        }
    }
    Ok(plan)
}

/// Head with these files, and the report on that.
fn try_out(check: &Check, files: &[WrittenFile]) -> Result<(Files, Report), Obstacles> {
    let mut result = check.head.clone();
    files.iter().for_each(|file| result.insert(file.as_source()));
    for link in check.head.iter() {
        let target = link.link_target.as_ref().and_then(|path| result.get(path));
        if let Some(linked) = target.map(|target| target.linked_from(&link.path)) {
            result.insert(std::sync::Arc::new(linked));
        }
    }
    let verdict = check.report_on(&result).and_then(|after| after.was_whole().map(|()| after));
    Ok((result, verdict.map_err(|error| vec![format!("the result would not be readable: {error}")])?))
}

fn draft(
    check: &Check,
    report: &Report,
    work: &RepairJobs<'_>,
    types: &TypeGraph,
    sunset: Option<Date>,
) -> Result<(FinishedDraft, Vec<String>), Obstacles> {
    let leaving = work.leaving();
    let staying = report.events.iter().filter(|diff| !leaving.contains(&place_of(&diff.contract)));
    let moving = work.repairs().filter(|repair| repair.keep_old).map(|repair| &repair.new.extent).collect();
    let (base, head) = (&check.base, &check.head);
    let [old, new] = [base, head].map(|files| Resolver::new(files, &check.library));
    let workspace = &Workspace::new(old, new, types, staying.flat_map(|diff| &diff.changes), moving);
    let formats = Formats::new(check.settings.head.reading());
    let (mut draft, mut steps, mut obstacles) = (Draft::default(), indexmap::IndexSet::new(), Vec::new());
    let mut note = |error: &Finding, attempt| match attempt {
        Ok(step) => drop(steps.insert(step)),
        Err(why) => obstacles.push(format!("{}: {why}", error.message())),
    };
    for job in &work.jobs {
        let attempt = match &job.repair {
            Some(repair) => {
                let sunset = sunset.unwrap_or_else(|| check.context().proposed_sunset(&repair.old));
                let (changes, is_begun) = (job.changes, job.is_begun);
                Task { repair, is_begun, changes, sunset, base, head, workspace }
                    .run(&mut draft, |task, draft| formats.repair(task, draft))
            }
            None => Err(format!("that takes a decision: {}", job.error.help.lines().next().unwrap_or_default())),
        };
        note(job.error, attempt);
    }
    for error in work.staying_in_their_major() {
        error
            .changes
            .iter()
            .filter_map(|change| reserve(change, workspace, &mut draft))
            .for_each(|attempt| note(error, attempt));
    }
    if !obstacles.is_empty() {
        return Err(obstacles);
    }
    Ok((draft.finish().map_err(|why| vec![why])?, steps.into_iter().collect()))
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
