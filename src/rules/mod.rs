//! What a change or a side may not do. Rules know nothing of formats or of severities, and do no I/O.
//!
//! A rule is a `static` [`Rule`] in the file of its family, and a line in [`ALL`]. Its checks say which evidence the
//! driver shows it. `judge` then turns its violations into findings.

mod context;
mod driver;

pub mod evidence;
mod rule;
mod violation;
mod wording;

mod bumps;
mod code;
mod configuration;
mod consumes;
mod departures;
mod documentation;
mod field_notice;
mod metadata;
mod naming;
mod payload;
mod readers;
mod release;
mod removals;
mod requirements;
mod standing;
mod sunsets;
mod traffic;
mod unread;
mod wire;

pub use context::{Context, Occasion};
pub use departures::RemovalBlocker;
pub use driver::{
    on_code, on_consumption, on_events, on_peer, on_release, on_side, on_traffic, on_unused_waiver, on_whole_change,
    only_new,
};

use rule::Checker;
pub use rule::{Offence, Rule, Superseded, Timing};
pub use unread::UNCHECKED_FILE;
pub use violation::{Compared, Violation};
pub use wire::NUMBER_NOT_RESERVED;
pub use wording::{advice_on_standing, pattern_for};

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
    &bumps::VERSION_MISMATCH,
    &removals::VERSION_DECREASED,
    &bumps::VERSION_SKIPPED,
    &metadata::PUBLISHED_TO_DRAFT,
    &metadata::PARTITIONS_CHANGED,
    &wire::TOPIC_SHARED,
    &metadata::SUSPECT_METADATA,
    &documentation::DUPLICATE_EVENT,
    &unread::UNREADABLE_CONTRACT,
    &unread::UNRESOLVED_REFERENCE,
    &unread::UNCHECKED_FILE,
    &unread::SHALLOW_HISTORY,
    &standing::NO_LONGER_CHECKED,
    &standing::EVENT_RENAMED,
    &standing::NOTHING_CHECKED,
    &documentation::DOCS_DRIFTED,
    &documentation::CODE_DRIFTED,
    &configuration::CONFIG_CHANGED,
    &configuration::WAIVER_UNUSED,
    &release::RELEASE_BUMP_TOO_SMALL,
    &documentation::EXAMPLE_INVALID,
    &naming::EVENT_NAME,
    &naming::TOPIC_MISMATCH,
    &requirements::MISSING_METADATA,
    &requirements::VERSION_FORMAT,
    &requirements::ENCODING_NOT_ALLOWED,
    &requirements::ENVELOPE_INCOMPLETE,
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

/// The ids that a configuration may name.
pub fn ids() -> Vec<&'static str> {
    ALL.iter().map(|rule| rule.id).collect()
}
