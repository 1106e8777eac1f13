//! Every rule: its default severity, and its explanation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Waived,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Waived => "waived",
        }
    }
}

/// The source of `evcompat explain` and of the rule reference.
#[derive(Debug, Clone, Copy)]
pub struct Explanation {
    pub id: &'static str,
    pub what: &'static str,
    pub why: &'static str,
    pub example: &'static str,
    pub fix: &'static str,
}

macro_rules! rules {
    ($($variant:ident, $id:literal, $default:expr, $what:literal, $why:literal, $example:literal, $fix:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
        pub enum Rule { $(#[serde(rename = $id)] $variant,)* }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// `None` if the rule is off until it is asked for.
            pub fn default_severity(self) -> Option<Severity> {
                match self { $(Self::$variant => $default,)* }
            }

            pub fn explanation(self) -> Explanation {
                match self {
                    $(Self::$variant => Explanation { id: $id, what: $what, why: $why, example: $example, fix: $fix },)*
                }
            }
        }
    };
}

const ERROR: Option<Severity> = Some(Severity::Error);
const WARNING: Option<Severity> = Some(Severity::Warning);

rules! {
    MajorBumpRequired, "major-bump-required", ERROR,
        "A version has a breaking change and keeps its major.",
        "Consumers pin a major and expect every event of it to be readable.",
        "  // @event billing.order.created.v1\n- uint64 amount = 2;\n+ string amount = 2;",
        "Restore the published version and put the change into the next major beside it. Below 1.0, raise `y` in `0.y`.";
    MinorBumpRequired, "minor-bump-required", ERROR,
        "A version with a minor number has a compatible change and keeps that number.",
        "The minor tells a consumer which fields it can expect.",
        "  version: \"1.0\"\n  payload:\n+   country: string",
        "Raise the minor: 1.0 to 1.1.";
    DualPublishRequired, "dual-publish-required", ERROR,
        "A change adds a new major and drops the old one before its sunset.",
        "Consumers cannot all move in the instant of a merge.",
        "- version: \"1.0\"\n+ version: \"2.0\"",
        "Keep the old contract beside the new one, or declare in the new one that the old is still published.";
    RemovedTooEarly, "removed-too-early", ERROR,
        "A version or event goes, or is marked retired, and at base it has no sunset that has come.",
        "Consumers need notice. The sunset is read from base, so that a change cannot grant itself leave.",
        "- - name: shop.order.refunded",
        "Restore it and set a sunset. Remove it in a later change, on or after that day.";
    ConsumerNotMigrated, "consumer-not-migrated", ERROR,
        "A version goes after its sunset, and one of its consumers is listed on no remaining version at base.",
        "By the contracts' own account, that consumer still reads the old version.",
        "- version: \"1.0\"\n- consumers: [payments, reviews]\n  version: \"2.0\"\n  consumers: [payments]",
        "First merge a change that lists the consumer on a remaining version, or takes it off the old one.";
    SunsetTooSoon, "sunset-too-soon", ERROR,
        "A sunset is set or brought forward to less than `notice-days` from today.",
        "A sunset of tomorrow is a removal without notice.",
        "+ sunset: 2020-01-01",
        "Choose a later day.";
    SunsetRequired, "sunset-required", None,
        "A major is superseded or deprecated and has no sunset.",
        "Without a date, dual publishing never ends.",
        "+ status: deprecated",
        "Give the old major a sunset.";
    VersionMismatch, "version-mismatch", ERROR,
        "The declared version and the `.vN` of the name or topic disagree.",
        "Events of one major would arrive where consumers expect another.",
        "  | Topic | orders.created.v1 |\n- | Version | 1 |\n+ | Version | 2 |",
        "Make them agree.";
    VersionDecreased, "version-decreased", ERROR,
        "The newest version is replaced by a lower one.",
        "A published number must keep its meaning. Versions are text, so 1.10 follows 1.9, and 1.1 does not.",
        "- version: \"1.9\"\n+ version: \"1.8\"",
        "Restore the version, or raise it.";
    VersionSkipped, "version-skipped", WARNING,
        "A new major skips a number, or does not start at `.0`.",
        "It is usually a typing mistake.",
        "  package shop.v1;\n+ package shop.v3;",
        "Use the next major.";
    DuplicateEvent, "duplicate-event", WARNING,
        "Two copies of one version of an event differ.",
        "Publishers and consumers may each build from another copy.",
        "  a/events.yaml: {name: paid, version: \"1.0\", payload: {id: string}}\n+ b/events.yaml: {name: paid, version: \"1.0\", payload: {id: number}}",
        "Keep one copy, or make them agree.";
    ConfigChanged, "config-changed", WARNING,
        "The change edits `evcompat.toml`.",
        "The file decides what passes, so a reviewer should read the edit. What base's configuration would have failed is reported as waived.",
        "+ exclude = [\"billing/**\"]",
        "Review it. A gate that must not trust the change passes `--config-ref`.";
    UnresolvedReference, "unresolved-reference", WARNING,
        "A changed event uses a type from outside the repository.",
        "Nothing is fetched, so that type is compared by name only.",
        "  import \"acme/geo.proto\";",
        "Copy the file into the repository, under `third_party/` for example.";
    UnreadableContract, "unreadable-contract", WARNING,
        "A contract could not be read, and the change repairs it or does not touch it.",
        "It was not compared. A change that leaves a contract that it touches unreadable exits with 2.",
        "  uint64 amount = ;",
        "Mend the file, or exclude it.";
    WaiverUnused, "waiver-unused", WARNING,
        "A new waiver covers no finding.",
        "Its rule, event or field is probably misspelt.",
        "+ [[waiver]]\n+ event = \"biling.order.created\"",
        "Correct it or remove it.";
    ReleaseBumpTooSmall, "release-bump-too-small", ERROR,
        "The release number promises less change than the contracts have had since the last release.",
        "Whoever upgrades reads the number to know whether it is safe.",
        "  v1.2.0\n+ string note = 4;\n+ v1.2.1",
        "Release under the version that `evcompat release` proposes.";
    EventName, "event-name", ERROR,
        "A name breaks the standard in `[naming]`.",
        "Subscriptions with wildcards, access rules and searches rely on the shape of names.",
        "+ - name: shop.order.update",
        "Rename the event before it is published.";
    TopicMismatch, "topic-mismatch", ERROR,
        "`topic-is-name` is set, and the topic is not the event's name with its `.vN`.",
        "A consumer should be able to find the topic from the name.",
        "  // @event billing.order.created.v1\n+ // @topic prod.orders",
        "Use the name as the topic.";
    MissingMetadata, "missing-metadata", ERROR,
        "A contract lacks something that `[require] metadata` lists.",
        "Nobody can be asked or warned about an event without an owner or consumers.",
        "- owner: order-service",
        "State it in the contract.";
    VersionFormat, "version-format", ERROR,
        "A version is not written as `[require] versioning` says.",
        "The form of a version decides which bumps it needs.",
        "- version: \"1.0\"\n+ version: 1",
        "Write the version in the required form.";
    EncodingNotAllowed, "encoding-not-allowed", ERROR,
        "A payload's encoding is not in `[require] encodings`.",
        "Consumers may have no decoder for it.",
        "+ payload: {id: string}",
        "Write the contract in an allowed encoding.";
    EnvelopeIncomplete, "envelope-incomplete", ERROR,
        "The event that `[envelope]` names is missing, or lacks one of its fields.",
        "Tracing and routing read these fields from every event.",
        "- string trace_id = 6;",
        "Add the field.";
    ForbiddenField, "forbidden-field", WARNING,
        "A field is named in `[payload] forbid`, or the contract's own security table excludes it.",
        "Events are copied to many places and kept for long, so a secret in one cannot be taken back.",
        "+ refresh_token: string",
        "Send an identifier, and let the consumer ask the owner.";
    UnclassifiedField, "unclassified-field", WARNING,
        "A contract has a security table, and a field is missing from it.",
        "Nobody has decided whether the field may be published.",
        "+ | Until | DateTime | no |",
        "Add the field to the security table.";
    PiiField, "pii-field", WARNING,
        "A new field is personal data, by its class or its name.",
        "Personal data in a log is hard to erase.",
        "+ email: string",
        "Check that consumers need it, or send an identifier instead.";
    ExampleInvalid, "example-invalid", WARNING,
        "An example is rejected by its own JSON payload.",
        "Consumers build and test against examples.",
        "  payload: {orderId: string}\n+ example: {orderId: 5}",
        "Correct the example or the schema.";
    SunsetOverdue, "sunset-overdue", WARNING,
        "A version is still published after its sunset.",
        "Either it can go, or the date no longer tells the truth.",
        "  sunset: 2020-01-01",
        "Remove the version, or move the sunset.";
}

impl Rule {
    pub fn id(self) -> &'static str {
        self.explanation().id
    }

    /// Rules about dates, which may have been met between two releases.
    pub fn is_about_timing(self) -> bool {
        matches!(self, Self::RemovedTooEarly | Self::SunsetTooSoon | Self::ConsumerNotMigrated)
    }
}
