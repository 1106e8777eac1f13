//! The shape that every rule has.

use super::Violation;
use super::evidence::{
    Captured, Consumption, EventChange, MajorChange, NewRelease, PublishedMajor, PublishedVersion, SideContracts,
    Sources, UnreadPeer, UnusedWaiver, VersionChange, WholeChange,
};
use crate::events::Step;
use crate::model::{Explanation, Severity};

/// Its first five fields are those of an `Explanation`.
#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    pub what: &'static str,
    pub why: &'static str,
    pub example: &'static str,
    pub fix: &'static str,
    /// `None` if the rule is off until it is asked for.
    pub default: Option<Severity>,
    pub timing: Timing,
    pub superseded_by: Superseded,
    /// It names who is hurt by a change that another rule reports, so that mending that mends both.
    pub names_the_hurt: bool,
    pub(super) checks: &'static [Checker],
}

/// A rule, and one violation of it.
#[derive(Clone)]
pub struct Offence {
    pub rule: &'static Rule,
    pub violation: Violation,
}

impl Offence {
    pub fn map(self, complete: impl FnOnce(Violation) -> Violation) -> Self {
        Self { violation: complete(self.violation), ..self }
    }
}

/// Which other finding makes one of this rule needless.
#[derive(Debug, Clone, Copy)]
pub enum Superseded {
    Never,
    /// One of that rule on the same version, unless it is waived or less severe.
    By(&'static Rule),
    /// Errors of other rules on all of its changes, which are then to be undone.
    ErrorsOnItsChanges,
    /// An error of any other rule on the same event.
    AnyError,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Always,
    /// The rule is about dates or the order of merges, so it may have been met between two releases.
    EachChange,
}

/// A rule's logic, by the evidence that it is shown.
#[derive(Debug, Clone, Copy)]
pub enum Checker {
    /// Each version at head that is compared with something. The old contract chooses the policy.
    Version(fn(&VersionChange<'_>) -> Option<Violation>),
    /// Each major that base publishes. The old contract chooses the policy.
    Major(fn(&MajorChange<'_>) -> Option<Violation>),
    /// Each event that a change alters, with all its versions.
    Event(fn(&EventChange<'_, '_>) -> Vec<Violation>),
    /// Each pair of copies at head that differ, in `lint` too.
    Copies(fn(&Step) -> Option<Violation>),
    /// A standard for each published version. `lint` reports every offence, and `diff` those that base did not have.
    VersionStandard(fn(&PublishedVersion<'_, '_>) -> Vec<Violation>),
    /// The same for each published major.
    MajorStandard(fn(&PublishedMajor<'_>) -> Option<Violation>),
    /// The same for a side as a whole.
    SideStandard(fn(&SideContracts<'_>) -> Vec<Violation>),
    /// The same for a side's source code.
    CodeStandard(fn(&Sources<'_>) -> Vec<Violation>),
    /// A side as a whole, in `lint` alone.
    Lint(fn(&SideContracts<'_>) -> Vec<Violation>),
    /// A standard for each `[[consumes]]` entry.
    Consumption(fn(&Consumption<'_>) -> Vec<Violation>),
    /// Each `[[consumes]]` entry, in every run.
    Reminder(fn(&Consumption<'_>) -> Vec<Violation>),
    /// Each peer that is not read whole.
    Peer(fn(&UnreadPeer<'_>) -> Option<Violation>),
    /// Once for all the captures of `validate`.
    Traffic(fn(&Captured<'_>) -> Vec<Violation>),
    /// Once for a change.
    WholeChange(fn(&WholeChange<'_>) -> Vec<Violation>),
    /// Each new waiver that covers nothing.
    Waiver(fn(&UnusedWaiver<'_>) -> Option<Violation>),
    /// Once for a release that has a number and follows another.
    Release(fn(&NewRelease<'_>) -> Option<Violation>),
}

impl Rule {
    /// What most rules leave as it is, for each severity that a rule can have by default.
    pub(super) const ERROR: Self = Self { default: Some(Severity::Error), ..Self::OFF };
    pub(super) const WARNING: Self = Self { default: Some(Severity::Warning), ..Self::OFF };
    pub(super) const OFF: Self = Self {
        id: "",
        what: "",
        why: "",
        example: "",
        fix: "",
        default: None,
        timing: Timing::Always,
        superseded_by: Superseded::Never,
        names_the_hurt: false,
        checks: &[],
    };

    pub fn explanation(&self) -> Explanation {
        Explanation { id: self.id, what: self.what, why: self.why, example: self.example, fix: self.fix }
    }

    /// A house standard holds for a side, and not for a change.
    pub fn is_standard(&self) -> bool {
        use Checker::{CodeStandard, MajorStandard, SideStandard, VersionStandard};
        matches!(self.checks, [VersionStandard(_) | MajorStandard(_) | SideStandard(_) | CodeStandard(_), ..])
    }
}
