//! `evcompat fix`: the edits that turn a failing change into a passing one. A plan counts only once the check has
//! passed on its result and found the author's changes in it.

mod catalog;
mod draft;
mod keys;
mod markdown;
mod protobuf;
mod schema_file;

use jiff::civil::Date;
use rustc_hash::FxHashSet;

pub use draft::Written;

use crate::check::Check;
use crate::model::{Change, Finding, Format, Repair, Report, Severity};
use crate::source::Files;
use draft::Draft;

/// In a larger repository, trying the repair would double the time of a failing `diff`, so it is not offered there.
const MOST_FILES_TO_OFFER: usize = 1_000;

pub struct Plan {
    pub files: Vec<Written>,
    /// What was done, for each event.
    pub steps: Vec<String>,
}

/// One repair, with what it is made from.
struct Task<'a> {
    repair: &'a Repair,
    changes: &'a [Change],
    sunset: Date,
    base: &'a Files,
    head: &'a Files,
}

/// Why a repair is not made.
type Attempt<T = ()> = Result<T, String>;

/// Mends every error of the report, or says of each obstacle why it cannot.
pub fn plan(check: &mut Check, report: &Report, sunset: Option<Date>) -> Result<Plan, Vec<String>> {
    let errors: Vec<&Finding> = report.findings.iter().filter(|finding| finding.severity == Severity::Error).collect();
    let (mut draft, mut steps, mut obstacles) = (Draft::default(), Vec::new(), Vec::new());
    for finding in &errors {
        let attempt = match &finding.repair {
            Some(repair) => {
                let sunset = sunset.unwrap_or_else(|| check.rules().proposed_sunset(&repair.old));
                Task { repair, changes: changes_of(report, repair), sunset, base: &check.base, head: &check.head }
                    .run(&mut draft)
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
        let after =
            check.try_head(&head).map_err(|error| vec![format!("the result would not be readable: {error}")])?;
        verify(report, &errors, &after)?;
    }
    Ok(Plan { files, steps })
}

/// Names `fix` in the help of the errors, if it mends them all.
pub fn advertise(check: &mut Check, report: &mut Report, arguments: &str) {
    if !report.ok() && check.head.iter().count() <= MOST_FILES_TO_OFFER && plan(check, report, None).is_ok() {
        for finding in report.findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
            let end = finding.help.find('\n').unwrap_or(finding.help.len());
            finding.help.insert_str(end, &format!("\n`evcompat fix{arguments}` does this for you"));
        }
    }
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
    if obstacles.is_empty() { Ok(()) } else { Err(obstacles) }
}

impl Task<'_> {
    fn run(&self, draft: &mut Draft) -> Attempt<String> {
        let Repair { old, new, version, keep_old } = self.repair;
        if old.at.file.flaw.or(new.at.file.flaw).is_some() {
            return Err(format!("{} is not valid UTF-8", new.path()));
        }
        match new.syntax.format {
            format if format != old.syntax.format => return Err("the contract moved to another format".to_owned()),
            Format::JsonSchema | Format::Avro => self.schema_file(draft)?,
            Format::EventCatalog => {
                return Err("EventCatalog's services name versions, so they need editing too".to_owned());
            }
            _ if !keep_old => self.renumber(draft)?,
            Format::Catalog => self.catalog(draft)?,
            Format::Protobuf => self.protobuf(draft)?,
            Format::Markdown => self.markdown(draft)?,
            Format::AsyncApi => {
                return Err("a new major of an AsyncAPI message needs its own channel or operation".to_owned());
            }
        }
        if !keep_old {
            return Ok(format!("{}: {} is now {version}", new.name, new.version));
        }
        let sunset = old.lifecycle.sunset.as_ref().map_or(self.sunset, |sunset| sunset.value);
        let readers =
            if new.consumers.is_empty() { "" } else { "; list on the new version only the consumers that have moved" };
        Ok(format!(
            "{}: your change is in {version}, and {} stays published until {sunset}{readers}",
            new.name, old.version
        ))
    }

    fn renumber(&self, draft: &mut Draft) -> Attempt {
        let new = &self.repair.new;
        if new.version_marks.is_empty() {
            return Err("its version is not written in the contract itself".to_owned());
        }
        self.new_marks().into_iter().for_each(|edit| draft.edit(&new.at.file, edit));
        Ok(())
    }

    /// The edits that give the new contract its next version, wherever it states one.
    fn new_marks(&self) -> Vec<draft::Edit> {
        let Repair { new, version, .. } = self.repair;
        let own = new.version_marks.iter().filter(|mark| mark.at.file.path == new.path());
        own.map(|mark| (mark.at.span.range(), new.version.replace_in(mark.at.text(), version))).collect()
    }

    /// The first change that lies outside the contract's own text.
    fn foreign_change(&self) -> Option<&Change> {
        self.changes.iter().find(|change| !change.kind.is_patch() && !self.repair.new.extent.contains(&change.at))
    }

    fn refuse_shared(&self, change: &Change) -> String {
        format!(
            "the change at {} is in a type that other events can share; copy that type for {} first",
            change.at, self.repair.version
        )
    }

    /// Puts the old contract's whole file back at its own path, and the new text at the next version's.
    fn beside(&self, draft: &mut Draft, old_text: String, new_text: String) -> Attempt {
        let Repair { old, new, version, .. } = self.repair;
        let target = if old.path() == new.path() || new.version != *version {
            schema_file::next_path(new.path(), &new.version, version)
        } else {
            new.path().to_owned()
        };
        for (path, text, like) in [(old.path(), old_text, old), (target.as_str(), new_text, new)] {
            if path != new.path()
                && self.head.get(path).is_some_and(|other| !other.same_text(&like.at.file) || path == target)
            {
                return Err(format!("{path} is in the way"));
            }
            draft.replace(path, text, like.at.file.saved);
        }
        match [old.path(), &target].contains(&new.path()) {
            true => Ok(()),
            false => Err(format!("{} would be left behind; rename it to {target}", new.path())),
        }
    }
}
