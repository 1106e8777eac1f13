//! A field's type: which changes a decoder survives, and what it reads when it does not.

use super::{ProtobufComparer, ProtobufPair};
use crate::model::{Change, ChangeKind, Side, Sides, Value};
use crate::schema::protobuf::{LinkedField, Pool, Target};
use crate::schema::walk::PairStep;
use crate::syntax::protobuf::{Label, Scalar, setting};

/// How a whole number is written. Types that share one read each other's values, as far as they fit.
#[derive(PartialEq, Eq, Clone, Copy)]
enum Integers {
    Varint,
    ZigZag,
    Fixed32,
    Fixed64,
}

struct IntegerType {
    encoding: Integers,
    least: i128,
    most: i128,
}

fn integers(target: &Target) -> Option<IntegerType> {
    let signed =
        |encoding, bits: u32| Some(IntegerType { encoding, least: -(1 << (bits - 1)), most: (1 << (bits - 1)) - 1 });
    let unsigned = |encoding, bits: u32| Some(IntegerType { encoding, least: 0, most: (1 << bits) - 1 });
    match target {
        Target::Scalar(Scalar::Bool) => unsigned(Integers::Varint, 1),
        Target::Scalar(Scalar::Int32) | Target::Enum(_) => signed(Integers::Varint, 32),
        Target::Scalar(Scalar::Int64) => signed(Integers::Varint, 64),
        Target::Scalar(Scalar::Uint32) => unsigned(Integers::Varint, 32),
        Target::Scalar(Scalar::Uint64) => unsigned(Integers::Varint, 64),
        Target::Scalar(Scalar::Sint32) => signed(Integers::ZigZag, 32),
        Target::Scalar(Scalar::Sint64) => signed(Integers::ZigZag, 64),
        Target::Scalar(Scalar::Fixed32) => unsigned(Integers::Fixed32, 32),
        Target::Scalar(Scalar::Sfixed32) => signed(Integers::Fixed32, 32),
        Target::Scalar(Scalar::Fixed64) => unsigned(Integers::Fixed64, 64),
        Target::Scalar(Scalar::Sfixed64) => signed(Integers::Fixed64, 64),
        _ => None,
    }
}

/// What a reader gets for a field that is not sent.
pub fn unset(linked: LinkedField<'_>) -> &'static str {
    match linked.target {
        _ if linked.field.label == Label::Repeated => "no items",
        _ if setting(&linked.field.options, "default").is_some() => "its default",
        Target::Scalar(Scalar::String | Scalar::Bytes) => "an empty value",
        Target::Scalar(Scalar::Bool) => "false",
        Target::Scalar(_) => "0",
        Target::Enum(_) => "the enum's first value",
        _ => "an unset message",
    }
}

fn full_name<'a>(pool: &'a Pool, target: &'a Target) -> Option<&'a str> {
    match target {
        Target::Message(id) => Some(&pool.message(*id).declaration.full_name),
        Target::Enum(id) => Some(&pool.enumeration(*id).declaration.full_name),
        Target::Unresolved(name) => Some(name),
        _ => None,
    }
}

impl ProtobufComparer<'_> {
    pub(super) fn field_types(&self, old: LinkedField<'_>, new: LinkedField<'_>, step: &mut PairStep<Self>) {
        let (was, now) = (old.field, new.field);
        let change = |kind, detail| Change::new(kind, &new.type_at(), detail).of(&was.name).was(&old.type_at());
        let same_name = || match (full_name(self.old, old.target), full_name(self.new, new.target)) {
            (Some(a), Some(b)) => a == b || a.ends_with(&format!(".{b}")) || b.ends_with(&format!(".{a}")),
            _ => false,
        };
        let label = || match (was.map_key, was.label) {
            (Some(_), _) => format!("{}.*", was.name),
            (_, Label::Repeated) => format!("{}[]", was.name),
            _ => was.name.clone(),
        };
        let mut breaks = None;
        match (old.target, new.target) {
            (Target::Message(a), Target::Message(b)) => step.descend(&label(), (), ProtobufPair::Messages(*a, *b)),
            (Target::Enum(a), Target::Enum(b)) => {
                step.descend(&label(), (), ProtobufPair::Enums(*a, *b, super::validation::unknown_values(was)))
            }
            (Target::Message(_) | Target::Enum(_), Target::Unresolved(name)) => {
                let detail = format!("has the type `{name}`, which cannot be found or read any more");
                return step.found(change(ChangeKind::Undecided, detail));
            }
            (Target::Unresolved(_), _) if same_name() => {}
            (a, b) if a == b => {}
            (a, b) => breaks = Some(Sides::when(|side| !self.reads(a, b, side))),
        }
        let (was_many, is_many) = (was.label == Label::Repeated, now.label == Label::Repeated);
        let delimited = |linked: LinkedField<'_>| {
            linked.field.delimited && !matches!(linked.target, Target::Scalar(_) | Target::Enum(_))
        };
        let reshaped = match (was.map_key, now.map_key) {
            _ if delimited(old) != delimited(new) => Some(Sides::BOTH),
            (Some(a), Some(b)) => {
                (a != b).then(|| Sides::when(|side| !self.reads(&Target::Scalar(a), &Target::Scalar(b), side)))
            }
            (None, None) if was_many == is_many => None,
            // A list reads a single value as its only item.
            (None, None) if self.on_wire() => Some(Sides::when(|side| side.writer(was_many, is_many))),
            _ => Some(Sides::BOTH),
        };
        if let Some(sides) = breaks.into_iter().chain(reshaped).reduce(|a, b| a | b) {
            let text = |linked: LinkedField<'_>| {
                format!("{}{}", if delimited(linked) { "group " } else { "" }, linked.field.type_text())
            };
            let effect = match (integers(old.target), integers(new.target)) {
                _ if was_many != is_many => "a reader of one value gets only the last item of a list, or nothing",
                (Some(a), Some(b)) if a.encoding == b.encoding => {
                    "a value that does not fit the reader's type is cut, and read as another number"
                }
                (Some(a), Some(b))
                    if [a.encoding, b.encoding].iter().all(|e| matches!(e, Integers::Varint | Integers::ZigZag)) =>
                {
                    "the bytes decode with no error, to another number"
                }
                _ => "the other side drops the value, misreads it, or fails to decode the event",
            };
            let detail = format!("changed type from {} to {}", text(old), text(new));
            step.found(change(ChangeKind::TypeChanged, detail).breaking(sides).effect(effect));
        }
    }

    /// Whether the reader on this side gets every value that the writer can send.
    fn reads(&self, old: &Target, new: &Target, side: Side) -> bool {
        let (writer, reader) = side.writer_and_reader(old, new);
        let plain = |target: &Target| !matches!(target, Target::Enum(_) | Target::Scalar(Scalar::Bool));
        let pool = side.reader(self.old, self.new);
        match (integers(writer), integers(reader)) {
            _ if matches!(reader, Target::Enum(id) if !pool.enumeration(*id).open) => false,
            (Some(sent), Some(read)) => {
                let fits = read.least <= sent.least && sent.most <= read.most;
                sent.encoding == read.encoding && fits && (self.on_wire() || plain(writer) && plain(reader))
            }
            _ => {
                let has_length = matches!(writer, Target::Scalar(Scalar::String) | Target::Message(_));
                self.on_wire() && has_length && *reader == Target::Scalar(Scalar::Bytes)
            }
        }
    }

    /// The two defaults, if they differ while the type does not.
    pub(super) fn changed_default(&self, old: LinkedField<'_>, new: LinkedField<'_>) -> Option<(String, String)> {
        let enums = matches!((old.target, new.target), (Target::Enum(_), Target::Enum(_)));
        let stated = [old, new].iter().any(|linked| setting(&linked.field.options, "default").is_some());
        let comparable = old.target == new.target || integers(old.target).is_some() && integers(new.target).is_some();
        if !(enums || stated && comparable) {
            return None;
        }
        let (before, after) = (default_of(self.old, old)?, default_of(self.new, new)?);
        (before.value != after.value).then_some((before.shown, after.shown))
    }
}

/// What a reader gets for a single field that is not sent.
struct DefaultValue {
    /// In one spelling, for comparing.
    value: String,
    shown: String,
}

fn default_of(pool: &Pool, linked: LinkedField<'_>) -> Option<DefaultValue> {
    if linked.field.label == Label::Repeated {
        return None;
    }
    let stated = setting(&linked.field.options, "default");
    Some(match linked.target {
        Target::Enum(id) => {
            let values = &pool.enumeration(*id).values;
            let value = values.iter().find(|value| Some(value.name.as_str()) == stated).or(values.first())?;
            DefaultValue { value: value.number.to_string(), shown: value.name.clone() }
        }
        Target::Scalar(Scalar::String | Scalar::Bytes) => {
            let text = stated.unwrap_or_default();
            DefaultValue { value: text.to_owned(), shown: format!("\"{text}\"") }
        }
        Target::Scalar(Scalar::Bool) => {
            let text = stated.unwrap_or("false");
            DefaultValue { value: text.to_owned(), shown: text.to_owned() }
        }
        _ => {
            let text = stated.unwrap_or("0");
            let value = Value::parse_number(text).map_or(text.to_owned(), |number| number.to_plain_string());
            DefaultValue { value, shown: text.to_owned() }
        }
    })
}
