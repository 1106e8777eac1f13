//! A field's type: which changes a decoder survives, and what it reads when it does not.

use super::{ProtobufComparer, ProtobufPair, layouts};
use crate::model::{Change, ChangeKind, Side, Sides};
use crate::schema::protobuf::scalars::Integers;
use crate::schema::protobuf::{LinkedField, Pool, Target};
use crate::schema::walk::PairStep;
use crate::syntax::protobuf::{Label, Scalar, number, setting};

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
    /// `closed` are the sides whose reader has a validator that rejects unknown enum values.
    pub(super) fn field_types(
        &self,
        old: LinkedField<'_>,
        new: LinkedField<'_>,
        closed: Sides,
        step: &mut PairStep<Self>,
    ) {
        let (was, now) = (old.field, new.field);
        let (mut old_key, mut new_key) = (was.map_key, now.map_key);
        let (mut old_value, mut new_value) = (old.target, new.target);
        match (old_key, new_key) {
            (Some(_), None) if let Some((key, value)) = layouts::as_map(self.new, new) => {
                (new_key, new_value) = (Some(key), value)
            }
            (None, Some(_)) if let Some((key, value)) = layouts::as_map(self.old, old) => {
                (old_key, old_value) = (Some(key), value)
            }
            _ => {}
        }
        let change = |kind, detail| Change::new(kind, &new.type_at(), detail).of(&was.name).was(&old.type_at());
        let same_name = || match (full_name(self.old, old_value), full_name(self.new, new_value)) {
            (Some(a), Some(b)) => a == b || a.ends_with(&format!(".{b}")) || b.ends_with(&format!(".{a}")),
            _ => false,
        };
        let label = || match (was.map_key, was.label) {
            (Some(_), _) => format!("{}.*", was.name),
            (_, Label::Repeated) => format!("{}[]", was.name),
            _ => was.name.clone(),
        };
        let mut breaks = None;
        match (old_value, new_value) {
            (Target::Message(a), Target::Message(b)) => step.descend(&label(), (), ProtobufPair::Messages(*a, *b)),
            (Target::Enum(a), Target::Enum(b)) => step.descend(&label(), (), ProtobufPair::Enums(*a, *b, closed)),
            // A flaw may have meant any type. Its number, name and label are still compared.
            (Target::Undefined(_), _) | (_, Target::Undefined(_)) => {}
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
        let reshaped = match (old_key, new_key) {
            _ if delimited(old) != delimited(new) => Some(Sides::BOTH),
            (Some(a), Some(b)) if was.map_key.is_some() == now.map_key.is_some() => {
                (a != b).then(|| Sides::when(|side| !self.reads_scalar(a, b, side)))
            }
            // A list reads a map's entries, and a map keeps only the last entry of each key.
            (Some(a), Some(b)) if self.on_wire() => {
                Some(Sides::when(|side| side.reader(was, now).map_key.is_some() || !self.reads_scalar(a, b, side)))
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
            let effect = match (old.target.integers(), new.target.integers()) {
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

    fn reads_scalar(&self, old: Scalar, new: Scalar, side: Side) -> bool {
        old == new || self.reads(&Target::Scalar(old), &Target::Scalar(new), side)
    }

    /// Two wrappers compare by what they wrap. On the wire, a well-known type is also any message of its layout.
    fn reads_well_known(&self, old: &Target, new: &Target, side: Side) -> bool {
        if let (Some(a), Some(b)) = (old.wrapped(), new.wrapped()) {
            return self.reads_scalar(a, b, side);
        }
        let has_own_message = old.message().or(new.message()).is_some();
        match (layouts::scalars(self.old, old), layouts::scalars(self.new, new)) {
            (Some(a), Some(b)) if self.on_wire() && has_own_message && a.len() == b.len() => {
                a.into_iter().zip(b).all(|(a, b)| self.reads_scalar(a, b, side))
            }
            _ => false,
        }
    }

    /// Whether the reader on this side gets every value that the writer can send.
    fn reads(&self, old: &Target, new: &Target, side: Side) -> bool {
        let (writer, reader) = side.writer_and_reader(old, new);
        let plain = |target: &Target| !matches!(target, Target::Enum(_) | Target::Scalar(Scalar::Bool));
        let pool = side.reader(self.old, self.new);
        match (writer.integers(), reader.integers()) {
            _ if matches!(reader, Target::Enum(id) if !pool.enumeration(*id).open) => false,
            (Some(sent), Some(read)) => {
                let fits = read.least <= sent.least && sent.most <= read.most;
                sent.encoding == read.encoding && fits && (self.on_wire() || plain(writer) && plain(reader))
            }
            _ if *reader == Target::Scalar(Scalar::Bytes) => {
                let is_well_known_message = matches!(writer, Target::WellKnown(name) if name != "NullValue");
                self.on_wire()
                    && (is_well_known_message || matches!(writer, Target::Scalar(Scalar::String) | Target::Message(_)))
            }
            _ => self.reads_well_known(old, new, side),
        }
    }

    /// The two defaults, if they differ while the type does not.
    pub(super) fn changed_default(&self, old: LinkedField<'_>, new: LinkedField<'_>) -> Option<(String, String)> {
        let enums = matches!((old.target, new.target), (Target::Enum(_), Target::Enum(_)));
        let stated = [old, new].iter().any(|linked| setting(&linked.field.options, "default").is_some());
        let comparable = old.target == new.target || old.target.integers().is_some() && new.target.integers().is_some();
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
            DefaultValue { value: text.to_owned(), shown: format!("{text:?}") }
        }
        Target::Scalar(Scalar::Bool) => {
            let text = stated.unwrap_or("false");
            DefaultValue { value: text.to_owned(), shown: text.to_owned() }
        }
        _ => {
            let text = stated.unwrap_or("0");
            let value = number(text).map_or(text.to_owned(), |number| number.normalized().to_plain_string());
            DefaultValue { value, shown: text.to_owned() }
        }
    })
}
