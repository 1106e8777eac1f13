//! Takes events with their changes, and gives findings. Rules know nothing of formats, and do no I/O.
//!
//! A rule is a `static` [`Rule`] in the file of its family, and a line in [`ALL`]. Its [`Checker`] says which
//! evidence it is shown. The driver does the rest: severity, overrides, drafts and waivers.

mod driver;
mod evidence;
mod finding;
mod report;
mod rule;
mod wording;

mod bumps;
mod code;
mod configuration;
mod consumes;
mod copies;
mod departures;
mod documentation;
mod envelope;
mod examples;
mod field_notice;
mod metadata;
mod mismatch;
mod naming;
mod payload;
mod readers;
pub mod release;
mod removals;
mod requirements;
mod sunsets;
mod traffic;
mod unread;
mod wire;

pub use departures::Hindrance;
pub use driver::{Occasion, Rules, Verdicts, WaiverHistory, only_new};
pub use evidence::{
    Captured, ConfigEdit, Consumption, Coverage, Edit, Privacy, Run, UncheckedFile, Unread, UnreadPeer, UnreadSince,
};
pub use finding::{Compared, Finding};
pub use report::{EventDiff, Labels, PeerCommit, Release, Report};
pub use rule::Rule;
use rule::{Checker, Timing};
pub use wire::NUMBER_NOT_RESERVED;

/// Every rule. The reference, and the findings on one piece of evidence, come in this order.
pub static ALL: &[&Rule] = &[
    &bumps::MAJOR_BUMP_REQUIRED,
    &bumps::MINOR_BUMP_REQUIRED,
    &wire::NUMBER_NOT_RESERVED,
    &removals::DUAL_PUBLISH_REQUIRED,
    &removals::REMOVED_TOO_EARLY,
    &removals::CONSUMER_NOT_MIGRATED,
    &readers::CONSUMER_BROKEN,
    &readers::CONSUMER_DROPPED,
    &consumes::CONSUMES_UNKNOWN,
    &consumes::CONSUMES_DEPRECATED,
    &sunsets::SUNSET_TOO_SOON,
    &sunsets::SUNSET_REQUIRED,
    &mismatch::VERSION_MISMATCH,
    &removals::VERSION_DECREASED,
    &bumps::VERSION_SKIPPED,
    &metadata::PUBLISHED_TO_DRAFT,
    &metadata::PARTITIONS_CHANGED,
    &wire::TOPIC_SHARED,
    &metadata::SUSPECT_METADATA,
    &copies::DUPLICATE_EVENT,
    &unread::UNREADABLE_CONTRACT,
    &unread::UNRESOLVED_REFERENCE,
    &unread::UNCHECKED_FILE,
    &documentation::DOCS_DRIFTED,
    &configuration::CONFIG_CHANGED,
    &configuration::WAIVER_UNUSED,
    &release::RELEASE_BUMP_TOO_SMALL,
    &examples::EXAMPLE_INVALID,
    &naming::EVENT_NAME,
    &naming::TOPIC_MISMATCH,
    &requirements::MISSING_METADATA,
    &requirements::VERSION_FORMAT,
    &requirements::ENCODING_NOT_ALLOWED,
    &envelope::ENVELOPE_INCOMPLETE,
    &payload::FORBIDDEN_FIELD,
    &payload::UNCLASSIFIED_FIELD,
    &payload::PII_FIELD,
    &sunsets::SUNSET_OVERDUE,
    &code::UNDECLARED_EVENT,
    &code::UNREGISTERED_EVENT,
    &traffic::PAYLOAD_INVALID,
    &traffic::ENVELOPE_INVALID,
    &traffic::HEADER_INVALID,
    &traffic::UNKNOWN_EVENT,
    &traffic::KEY_MISMATCH,
    &traffic::RETIRED_EVENT_PUBLISHED,
    &traffic::DUAL_PUBLISH_MISSING,
    &traffic::UNDECLARED_FIELD,
];

/// Whether the rule names who is hurt by a change that another rule reports, so that mending that mends both.
pub fn names_the_hurt(rule: &Rule) -> bool {
    [&readers::CONSUMER_BROKEN, &removals::CONSUMER_NOT_MIGRATED].contains(&rule)
}

/// Whether `diff` reports the rule's findings on a `[[consumes]]` entry that base has too.
pub fn is_a_reminder(rule: &Rule) -> bool {
    *rule == consumes::CONSUMES_DEPRECATED
}

/// The ids that a configuration may name.
pub fn ids() -> Vec<&'static str> {
    ALL.iter().map(|rule| rule.id()).collect()
}
