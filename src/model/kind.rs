//! Every kind of change: what it breaks, and its explanation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Explanation, Sides};

macro_rules! change_kinds {
    ($($variant:ident, $id:literal, $breaks:ident, $what:literal, $why:literal, $example:literal, $fix:expr;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
        pub enum ChangeKind { $(#[serde(rename = $id)] $variant,)* }

        impl ChangeKind {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// What the kind breaks, unless a comparer knows better.
            pub fn breaks(self) -> Sides {
                match self { $(Self::$variant => Sides::$breaks,)* }
            }

            pub fn explanation(self) -> Explanation {
                match self {
                    $(Self::$variant => Explanation { id: $id, what: $what, why: $why, example: $example, fix: $fix },)*
                }
            }
        }
    };
}

const NEW_MAJOR: &str = "Undo it, or publish it as the next major beside the current one.";
const RAISE_MINOR: &str = "Raise the minor, if the version has one.";
const NOTHING: &str = "Nothing to do.";

change_kinds! {
    EventAdded, "event-added", NONE,
        "A new event, or a new major of one.",
        "Nobody reads it yet.",
        "+ - name: shop.order.refunded", NOTHING;
    FieldAdded, "field-added", NONE,
        "A new optional field, Avro field with a default, or member of a oneof.",
        "Old consumers ignore it, and new code copes without it.",
        "+ string note = 4;", RAISE_MINOR;
    RequiredFieldAdded, "required-field-added", REPLAY,
        "A new field that every event must have.",
        "Events already in the log lack it.",
        "+ - {name: country, type: string, required: true}",
        "Make the field optional (in Avro, give it a default), or publish the next major.";
    FieldMadeRequired, "field-made-required", REPLAY,
        "An optional field is now required, or an Avro field lost its default.",
        "Events already in the log may lack it.",
        "- | Note | string | no |\n+ | Note | string | yes |", NEW_MAJOR;
    NullableRemoved, "nullable-removed", REPLAY,
        "A field may no longer be null.",
        "Events already in the log may hold null.",
        "- \"type\": [\"string\", \"null\"]\n+ \"type\": \"string\"", NEW_MAJOR;
    ConstraintTightened, "constraint-tightened", REPLAY,
        "A bound, length, pattern or other constraint allows less.",
        "Events already in the log may hold what is now forbidden.",
        "- \"maxLength\": 64\n+ \"maxLength\": 32", NEW_MAJOR;
    EnumValueRemoved, "enum-value-removed", REPLAY,
        "An enum lost a value.",
        "Events already in the log may hold it.",
        "- STATUS_PAID = 2;", "Keep the value and mark it deprecated, or publish the next major.";
    VariantRemoved, "variant-removed", REPLAY,
        "A `oneOf`, `anyOf` or Avro union lost a variant.",
        "Events already in the log may use it.",
        "- \"type\": [\"int\", \"string\"]\n+ \"type\": [\"int\"]", NEW_MAJOR;
    FieldRemoved, "field-removed", CONSUMERS,
        "A field is gone, even if it was optional, deprecated or is now reserved.",
        "Consumers that read it get nothing, often without an error.",
        "- uint64 amount = 2;", "Keep the field and mark it deprecated, or publish the next major. With `field-sunsets = true`, an optional field may go as a minor change after its sunset.";
    FieldMadeOptional, "field-made-optional", CONSUMERS,
        "A required field is now optional.",
        "Consumers count on it being there.",
        "- city: string\n+ city: string?", NEW_MAJOR;
    NullableAdded, "nullable-added", CONSUMERS,
        "A field may now be null.",
        "Consumers do not expect null.",
        "- \"type\": \"string\"\n+ \"type\": [\"string\", \"null\"]", NEW_MAJOR;
    ConstraintLoosened, "constraint-loosened", CONSUMERS,
        "A bound, length, pattern or other constraint allows more.",
        "Consumers sized their columns and checks for the old limit.",
        "- \"maxLength\": 64\n+ \"maxLength\": 256", NEW_MAJOR;
    VariantAdded, "variant-added", CONSUMERS,
        "A `oneOf`, `anyOf` or Avro union gained a variant.",
        "Consumers have no branch for it.",
        "- \"type\": [\"int\"]\n+ \"type\": [\"int\", \"string\"]", NEW_MAJOR;
    EnumValueAdded, "enum-value-added", CONSUMERS,
        "An enum gained a value. It breaks nothing if the old enum is open: proto3, an Avro enum with a default, or `x-extensible-enum`.",
        "A consumer of a closed enum rejects a value that it does not know.",
        "- enum: [ACTIVE, BANNED]\n+ enum: [ACTIVE, BANNED, LOCKED]",
        "Publish the next major. If your consumers tolerate unknown values, set `enum-value-added = \"minor\"` under `[levels]`.";
    TypeChanged, "type-changed", BOTH,
        "A field has another type. A widening that the encoding allows breaks only consumers, and such a narrowing only replay.",
        "The other side fails to decode the value, or reads a wrong one.",
        "- uint64 amount = 2;\n+ string amount = 2;", "Add a new field with the new type, or publish the next major.";
    FieldRenamed, "field-renamed", BOTH,
        "A protobuf field kept its number and got another name or `json_name`, or an Avro field was renamed through an alias.",
        "Generated code, JSON and queries know the field by name.",
        "- uint64 amount = 2;\n+ uint64 total = 2;", NEW_MAJOR;
    EnumValueRenamed, "enum-value-renamed", BOTH,
        "A protobuf enum value kept its number and got another name.",
        "Generated code and JSON know the value by name.",
        "- STATUS_PAID = 2;\n+ STATUS_SETTLED = 2;", NEW_MAJOR;
    FieldNumberChanged, "field-number-changed", BOTH,
        "A protobuf field or enum value kept its name and got another number.",
        "Only the number is sent, so the other side loses the value or takes it for another.",
        "- string sku = 1;\n+ string sku = 3;", "Give it its old number back.";
    OneofChanged, "oneof-changed", BOTH,
        "A protobuf field moved into, out of or between oneofs.",
        "When an event sets two members of a oneof, the reader keeps only the last.",
        "- int32 attempts = 7;\n+ oneof payer { int32 attempts = 7; }", NEW_MAJOR;
    ReservedReused, "reserved-reused", BOTH,
        "A reserved protobuf number or name is used again, or is no longer reserved.",
        "Old events and old consumers give that number another meaning.",
        "- reserved 15;\n+ bool gift = 15;", "Keep the reservation, and take a number that was never used.";
    DefaultChanged, "default-changed", BOTH,
        "A protobuf or Avro default has another value.",
        "The two sides read different values from an event that lacks the field.",
        "- optional int32 tries = 1 [default = 3];\n+ optional int32 tries = 1 [default = 5];", NEW_MAJOR;
    ConstraintChanged, "constraint-changed", BOTH,
        "A constraint allows some values that it forbade, and forbids some that it allowed.",
        "Each side can write what the other rejects.",
        "- \"pattern\": \"^[a-z]+$\"\n+ \"pattern\": \"^[0-9]+$\"", NEW_MAJOR;
    MeaningChanged, "meaning-changed", BOTH,
        "A field marked Immutable got another source, or lost the mark.",
        "The value still decodes, and means something else.",
        "- | At | DateTime | Order.CreatedAt | Immutable |\n+ | At | DateTime | Order.PaidAt | Immutable |",
        "Add a new field for the new meaning, or publish the next major.";
    TopicChanged, "topic-changed", BOTH,
        "The event left a topic, subject or channel.",
        "Consumers listen on the old one, where the history also stays.",
        "- topic: orders\n+ topic: purchases", NEW_MAJOR;
    KeyChanged, "key-changed", BOTH,
        "The partition key is another field.",
        "The key fixes the order in which events arrive.",
        "- key: orderId\n+ key: userId", NEW_MAJOR;
    EncodingChanged, "encoding-changed", BOTH,
        "The payload moved between JSON, protobuf and Avro.",
        "Neither side can decode the other's events.",
        "- schema: paid.json\n+ schema: paid.avsc", NEW_MAJOR;
    EventRemoved, "event-removed", CONSUMERS,
        "No version of the event is published any more. Always major.",
        "Its consumers stop hearing of it.",
        "- - name: shop.order.refunded", "Set a sunset, merge that, and remove the event when the day has come.";
    VersionRemoved, "version-removed", CONSUMERS,
        "A major version is no longer published. Always major.",
        "Consumers that have not migrated stop hearing of the event.",
        "- // @event shop.order.paid.v1", "Set a sunset, merge that, and remove the version when the day has come.";
    Undecided, "undecided", BOTH,
        "Something changed that cannot be proved safe: a pattern with lookaround, a reference that no longer resolves, or a comparison past its budget.",
        "What is not understood is not passed.",
        "- \"pattern\": \"^(?!x)\"\n+ \"pattern\": \"^(?!y)\"",
        "State the change more simply, publish the next major, or check it yourself and add a waiver.";
    DocsChanged, "docs-changed", NONE,
        "Descriptions, comments or examples changed. A patch.",
        "Nothing that is sent differs.",
        "- description: Paid\n+ description: The buyer has paid", NOTHING;
    MetadataChanged, "metadata-changed", NONE,
        "The owner, consumers, status, successor, a sunset or a deprecation mark changed. A patch.",
        "Nothing that is sent differs.",
        "+ status: deprecated", NOTHING;
}

impl ChangeKind {
    pub fn id(self) -> &'static str {
        self.explanation().id
    }

    /// Words and lifecycle: nothing that is sent differs.
    pub fn is_patch(self) -> bool {
        matches!(self, Self::DocsChanged | Self::MetadataChanged)
    }

    pub fn is_removal(self) -> bool {
        matches!(self, Self::EventRemoved | Self::VersionRemoved)
    }

    /// The kind for a constraint whose edit breaks these sides.
    pub fn of_constraint(breaks: Sides) -> Self {
        match breaks {
            Sides::CONSUMERS => Self::ConstraintLoosened,
            Sides::REPLAY => Self::ConstraintTightened,
            _ => Self::ConstraintChanged,
        }
    }
}
