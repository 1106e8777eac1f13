//! `evcompat fix`: the edits that turn a failing change into a passing one. The formats only draft them. A plan counts
//! once `events` and `lines` have proved on its result that nothing of the author's is lost.

mod events;
mod lines;

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

pub use crate::formats::common::repair::Written;

use crate::check::Check;
use crate::contract::{Contract, Repair};
use crate::formats::Formats;
use crate::formats::common::repair::{Draft, Finished, Task, Workspace};
use crate::model::{Change, Location, Severity, Span};
use crate::resolve::Resolver;
use crate::rules::{Finding, Report, names_the_hurt};
use crate::source::{Files, NotFound};

/// Past these, trying the repair would multiply the time of a failing `diff`, so it is not offered.
const MOST_BYTES_TO_OFFER: usize = 1 << 20;
const MOST_ERRORS_TO_OFFER: usize = 20;

#[derive(Default)]
pub struct Plan {
    /// In an order that loses nothing, wherever the writing stops.
    pub files: Vec<Written>,
    /// What was done, for each event.
    pub steps: Vec<String>,
}

/// Why there is no plan.
pub type Obstacles = Vec<String>;

/// Tells a contract from all others of its side, and is the same each time that side is read.
type Place<'c> = (&'c str, Span, &'c str);

fn place_of(contract: &Contract) -> Place<'_> {
    (contract.path(), contract.at.span, &contract.name)
}

/// Mends every error of the report, or says of each obstacle why it cannot.
pub fn plan(check: &Check, report: &Report, sunset: Option<Date>) -> Result<Plan, Obstacles> {
    let mut errors: Vec<&Finding> =
        report.findings.iter().filter(|finding| finding.severity == Severity::Error).collect();
    if errors.is_empty() {
        return Ok(Plan::default());
    }
    let restored = Restored::by(&errors);
    let repaired: FxHashSet<_> =
        errors.iter().filter(|error| error.repair.is_some()).map(|error| error.event()).collect();
    errors.retain(|error| !(names_the_hurt(error.rule) && repaired.contains(&error.event())));
    let (wrappers, errors): (Vec<&Finding>, Vec<&Finding>) = errors.iter().partition(|error| restored.mends(error));
    let written = check.read(&check.head);
    let (finished, steps) = draft(check, report, &errors, &wrappers, &written.types, sunset)?;
    require_visible(&check.head, &finished.files)?;

    let mut result = check.head.clone();
    finished.files.iter().for_each(|file| result.insert(file.as_source()));
    for link in check.head.iter() {
        let target = link.link_target.as_ref().and_then(|path| result.get(path));
        if let Some(linked) = target.map(|target| target.linked_from(&link.path)) {
            result.insert(std::sync::Arc::new(linked));
        }
    }
    let verdict = check.report_on(&result).and_then(|after| after.was_whole().map(|()| after));
    let verdict = verdict.map_err(|error| vec![format!("the result would not be readable: {error}")])?;
    let repairs: Vec<&Repair> = errors.iter().filter_map(|error| error.repair.as_ref()).collect();
    let wrappers = wrappers.iter().filter_map(|error| error.contract.as_deref()).map(place_of).collect();
    events::Proof { written: &written, result: &check.read(&result), verdict: &verdict, repairs: &repairs, wrappers }
        .check()?;
    Ok(Plan { files: lines::in_safe_order(finished, &check.base, &check.head)?, steps })
}

fn draft(
    check: &Check,
    report: &Report,
    errors: &[&Finding],
    wrappers: &[&Finding],
    types: &crate::schema::TypeGraph,
    sunset: Option<Date>,
) -> Result<(Finished, Vec<String>), Obstacles> {
    let repairs = errors.iter().chain(wrappers).filter_map(|error| error.repair.as_ref());
    let new_majors: FxHashSet<Place<'_>> =
        repairs.filter(|repair| repair.keep_old).map(|repair| place_of(&repair.new)).collect();
    let (mut changes, mut staying) = (FxHashMap::<Place<'_>, &[Change]>::default(), Vec::new());
    for diff in &report.events {
        let place = place_of(&diff.contract);
        changes.entry(place).or_insert(&diff.changes);
        if !new_majors.contains(&place) {
            staying.extend(&diff.changes);
        }
    }
    let (base, head) = (&check.base, &check.head);
    let [old, new] = [base, head].map(|files| Resolver::new(files, &check.library));
    let workspace = &Workspace::new(old, new, types, staying.into_iter());
    let formats = Formats::new(&check.settings.head);
    let (mut draft, mut steps, mut obstacles) = (Draft::default(), indexmap::IndexSet::new(), Vec::new());
    for finding in errors {
        let attempt = match &finding.repair {
            Some(repair) => {
                let sunset = sunset.unwrap_or_else(|| check.rules().proposed_sunset(&repair.old));
                let changes = changes.get(&place_of(&repair.new)).copied().unwrap_or_default();
                Task { repair, changes, sunset, base, head, workspace }.run(&formats, &mut draft)
            }
            None => Err(format!("that takes a decision: {}", finding.help.lines().next().unwrap_or_default())),
        };
        match attempt {
            Ok(step) => drop(steps.insert(step)),
            Err(why) => obstacles.push(format!("{}: {why}", finding.message)),
        }
    }
    if !obstacles.is_empty() {
        return Err(obstacles);
    }
    Ok((draft.finish().map_err(|why| vec![why])?, steps.into_iter().collect()))
}

/// An edit that moves where git does not look would be in no commit.
fn require_visible(head: &Files, files: &[Written]) -> Result<(), Obstacles> {
    let created: Vec<&str> =
        files.iter().map(|file| file.path.as_str()).filter(|path| head.get(path).is_none()).collect();
    for path in &created {
        if path.match_indices('/').any(|(end, _)| head.is_symlink(&path[..end])) {
            return Err(vec![format!("{path} would be behind a symlink")]);
        }

        if let Err(NotFound::InSubmodule(submodule)) = head.lookup("", path) {
            return Err(vec![format!("{path} would be in the submodule {submodule}")]);
        }
    }
    let ignored = head.tree().ignored(&created).map_err(|error| error.messages)?;
    if ignored.is_empty() {
        return Ok(());
    }
    Err(ignored.iter().map(|path| format!("git ignores {path}, so your edit would be in no commit")).collect())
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

/// The extents of the events that go back to what base had, by path and in order.
struct Restored<'f>(Vec<&'f Location>);

impl<'f> Restored<'f> {
    fn by(errors: &[&'f Finding]) -> Self {
        let repairs = errors.iter().filter_map(|error| error.repair.as_ref()).filter(|repair| repair.keep_old);
        let mut extents: Vec<&Location> = repairs.map(|repair| &repair.new.extent).collect();
        extents.sort_by_key(|extent| extent.key());
        Self(extents)
    }

    /// Whether the finding is only about other events that it wraps, whose own repairs restore them.
    fn mends(&self, finding: &Finding) -> bool {
        let is_restored = |at: &Location| {
            let after = self
                .0
                .partition_point(|extent| (&extent.file.path, extent.span.start()) <= (&at.file.path, at.span.start()));
            self.0[..after].last().is_some_and(|extent| extent.contains(at))
        };
        let is_foreign = |at: &Location| finding.contract.as_ref().is_some_and(|own| !own.extent.contains(at));
        !finding.changes.is_empty()
            && finding.changes.iter().all(|change| is_foreign(&change.at) && is_restored(&change.at))
    }
}
