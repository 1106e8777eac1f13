//! All that a check found, ready for any output.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::events::EventDiff;
use crate::judge::{self, Finding, FurtherRun, Verdicts};
use crate::model::{Gap, Level, Severity};
use crate::traffic::Traffic;

/// What the two sides are called.
#[derive(Debug, Clone, Default)]
pub struct Labels {
    pub base: String,
    pub head: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct Release {
    /// The last release's tag.
    pub from: Option<String>,
    pub required: Level,
    pub next: String,
    /// The version that was judged.
    pub version: Option<String>,
}

/// The state of a peer that a run has seen.
#[derive(Debug, Clone, Serialize)]
pub struct PeerCommit {
    pub name: String,
    /// `None` for a plain folder.
    pub commit: Option<String>,
}

#[derive(Debug, Default)]
pub struct Report {
    /// `None` if one side was checked on its own.
    pub sides: Option<Labels>,
    /// Remarks on the run itself.
    pub notes: Vec<String>,
    pub peers: Vec<PeerCommit>,
    /// How many events were checked. `None` if the change touches no file that could matter.
    pub checked: Option<usize>,
    /// How many `[[consumes]]` entries were checked.
    pub consumed: usize,
    pub events: Vec<EventDiff>,
    pub findings: Vec<Finding>,
    pub release: Option<Release>,
    /// What `validate` has read.
    pub traffic: Option<Traffic>,
    /// What the change brings and cannot be read.
    pub stops: Vec<Gap>,
    /// Warnings fail this run too.
    pub strict: bool,
    /// The terminal lists every change, however many there are.
    pub verbose: bool,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.severity == Severity::Error)
    }

    /// The warnings that fail this run.
    pub fn failing_warnings(&self) -> usize {
        let fails =
            |finding: &&Finding| self.strict && finding.severity == Severity::Warning && !finding.is_beyond_reach;
        self.findings.iter().filter(fails).count()
    }

    /// Adds the errors that the same change has against another base, with their events.
    pub fn add_errors_of(&mut self, other: Self) {
        let verdicts = |events, findings| Verdicts { events, findings, ..Verdicts::default() };
        let mut own = verdicts(std::mem::take(&mut self.events), std::mem::take(&mut self.findings));
        own.merge(verdicts(other.events, other.findings), FurtherRun::OtherBase);
        judge::sort(&mut own.findings);
        (self.events, self.findings) = (own.events, own.findings);
        self.stops.extend(other.stops);
    }

    pub fn ok(&self) -> bool {
        self.count(Severity::Error) == 0 && self.is_whole()
    }

    /// Whether every contract and every captured event could be read.
    pub fn is_whole(&self) -> bool {
        self.stops.is_empty() && self.traffic.as_ref().is_none_or(|traffic| !traffic.is_partial)
    }

    /// An error if the change brings something that cannot be read, so that it was not checked whole.
    pub fn was_whole(&self) -> Result<()> {
        if self.stops.is_empty() { Ok(()) } else { Err(Error::unreadable(&self.stops)) }
    }

    /// For each event that changed, its highest level.
    pub fn levels(&self) -> impl Iterator<Item = Level> {
        let same_event = |a: &EventDiff, b: &EventDiff| {
            a.name() == b.name()
                && a.contract.identity.document == b.contract.identity.document
                && !a.contract.is_namesake_of(&b.contract)
        };
        self.events.chunk_by(same_event).filter_map(|pairs| pairs.iter().map(EventDiff::level).max())
    }
}
