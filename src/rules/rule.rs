//! The shape that every rule has.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};

use super::Finding;
use super::evidence::{
    Captured, Consumption, EventChange, Holdings, MajorChange, NewRelease, PublishedMajor, PublishedVersion, Run,
    Sources, UnusedWaiver, VersionChange,
};
use crate::events::Step;
use crate::model::{Explanation, Severity};

pub struct Rule {
    pub explanation: Explanation,
    /// `None` if the rule is off until it is asked for.
    pub default: Option<Severity>,
    pub(super) timing: Timing,
    pub(super) check: Checker,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Always,
    /// The rule is about dates or the order of merges, so it may have been met between two releases.
    EachChange,
}

/// A rule's logic, by the evidence that it is shown.
#[derive(Clone, Copy)]
pub enum Checker {
    /// Each version at head that is compared with something. The old contract chooses the policy.
    Version(fn(&VersionChange<'_>) -> Option<Finding>),
    /// Each major that base publishes. The old contract chooses the policy.
    Major(fn(&MajorChange<'_>) -> Option<Finding>),
    /// Each event that a change alters, with all its versions.
    Event(fn(&EventChange<'_, '_>) -> Vec<Finding>),
    /// Each pair of copies at head that differ, in `lint` too.
    Copies(fn(&Step) -> Option<Finding>),
    /// A standard for each published version. `lint` reports every offence, and `diff` those that base did not have.
    VersionStandard(fn(&PublishedVersion<'_, '_>) -> Vec<Finding>),
    /// The same for each published major.
    MajorStandard(fn(&PublishedMajor<'_>) -> Option<Finding>),
    /// The same for a side as a whole.
    SideStandard(fn(&Holdings<'_>) -> Vec<Finding>),
    /// The same for a side's source code.
    CodeStandard(fn(&Sources<'_>) -> Vec<Finding>),
    /// A side as a whole, in `lint` alone.
    Lint(fn(&Holdings<'_>) -> Vec<Finding>),
    /// Each `[[consumes]]` entry.
    Consumption(fn(&Consumption<'_>) -> Vec<Finding>),
    /// Once for all the captures of `validate`.
    Traffic(fn(&Captured<'_>) -> Vec<Finding>),
    /// Once for a change.
    Run(fn(&Run<'_>) -> Vec<Finding>),
    /// Each new waiver that covers nothing.
    Waiver(fn(&UnusedWaiver<'_>) -> Option<Finding>),
    /// Once for a release that has a number and follows another.
    Release(fn(&NewRelease<'_>) -> Option<Finding>),
}

impl Checker {
    pub fn is_standard(self) -> bool {
        matches!(
            self,
            Self::VersionStandard(_) | Self::MajorStandard(_) | Self::SideStandard(_) | Self::CodeStandard(_)
        )
    }
}

impl Rule {
    pub fn id(&self) -> &'static str {
        self.explanation.id
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}
