//! Holds a decoded message to its `required` fields and its validation rules.

use std::collections::BTreeSet;

use super::{ProtobufInspector, json, well_known};
use crate::model::Value;
use crate::schema::bytes::from_base64;
use crate::schema::json::has_format;
use crate::schema::protobuf::validation::{Checks, FieldRules, Ignore};
use crate::schema::protobuf::{LinkedField, Target, TypeId};
use crate::syntax::protobuf::{Label, Scalar};

impl<'t> ProtobufInspector<'t> {
    pub(super) fn check_message(&mut self, id: TypeId, value: &Value) {
        let Value::Object(members) = value else { return };
        let (layout, mut set) = (self.layout(id), BTreeSet::new());
        for (linked, rules) in &layout.message.fields {
            let sent = members.get(&linked.field.name);
            let operand = sent.map(|value| self.operand(*linked, value));
            if operand.is_some() && (rules.has_presence || operand != rules.checks.zero) {
                set.insert(linked.field.number);
            } else if rules.required {
                self.objections.missing(&linked.field.name, [], &linked.at());
                continue;
            }
            self.objections.path.push(&linked.field.name);
            // Without presence, a field that is not sent is zero.
            let zero = if rules.has_presence { None } else { rules.checks.zero.as_ref() };
            operand.as_ref().or(zero).into_iter().for_each(|operand| self.check_rules(*linked, rules, operand));
            sent.into_iter().for_each(|value| self.check_parts(*linked, rules, value));
            self.objections.path.pop();
        }
        for group in &layout.message.rules.groups {
            let problem = match group.members.keys().filter(|number| set.contains(number)).count() {
                0 if group.required => "has none",
                0 | 1 => continue,
                _ => "has more than one",
            };
            let names = crate::words::some_of(group.members.values(), 8);
            self.objections.invalid(format!("{problem} of {names}"), None, Some(&layout.at.file.at(group.span)));
        }
        for rule in layout.message.rules.checks.rules.keys() {
            self.objections.unchecked(format!("`{rule}`"), &layout.at);
        }
    }

    /// The items, keys and values of a list or a map, and the messages among them.
    fn check_parts(&mut self, linked: LinkedField<'t>, rules: &FieldRules, value: &Value) {
        let (keys, values): (Vec<Value>, Vec<&Value>) = match (linked.field.map_key, value) {
            (Some(key), Value::Object(entries)) => {
                (entries.keys().filter_map(|text| json::map_key(key, text)).collect(), entries.values().collect())
            }
            (None, Value::Array(items)) if linked.field.label == Label::Repeated => {
                (Vec::new(), items.iter().collect())
            }
            _ => (Vec::new(), vec![value]),
        };
        for (name, part) in rules.parts.iter().filter(|(_, part)| !part.checks.rules.is_empty()) {
            if *name == "map.keys" {
                keys.iter().for_each(|key| self.check_rules(linked, part, key));
            } else {
                values
                    .iter()
                    .for_each(|item| self.check_rules(linked, part, &self.single_operand(linked.target, item)));
            }
        }
        let is_skipped = rules.ignore == Ignore::Always && linked.field.label != Label::Required;
        if let (Target::Message(id), false) = (linked.target, is_skipped) {
            values.into_iter().for_each(|inner| self.check_message(*id, inner));
        }
    }

    fn check_rules(&mut self, linked: LinkedField<'t>, rules: &FieldRules, operand: &Value) {
        let is_zero = rules.checks.zero.as_ref() == Some(operand);
        let is_ignored = match rules.ignore {
            Ignore::Never => false,
            Ignore::IfUnpopulated => is_zero && !rules.has_presence,
            Ignore::IfZero => is_zero,
            Ignore::Always => true,
        };
        // What could not be read stands as `null`, and has been reported.
        if is_ignored || *operand == Value::Null {
            return;
        }
        for rule in rules.checks.rules.keys() {
            match self.passes(linked.target, &rules.checks, rule, operand) {
                Some(true) => {}
                Some(false) => self.objections.invalid(format!("breaks `{rule}`"), Some(operand), Some(&linked.at())),
                None => self.objections.unchecked(format!("`{rule}`"), &linked.at()),
            }
        }
    }

    fn passes(&self, target: &Target, checks: &Checks, rule: &str, operand: &Value) -> Option<bool> {
        match (rule, operand, target) {
            ("unique", Value::Array(items), _) => Some(BTreeSet::from_iter(items).len() == items.len()),
            ("defined_only", Value::Number(number), Target::Enum(id)) => {
                Some(self.pool.enumeration(*id).values.iter().any(|known| *number == known.number))
            }
            ("finite", ..) => Some(matches!(operand, Value::Number(_))),
            ("gt" | "gte" | "lt" | "lte", Value::String(word), _) if word == "NaN" => Some(false),
            (_, Value::String(text), Target::Scalar(Scalar::String)) if let Some(fits) = has_format(rule, text) => {
                Some(fits)
            }
            _ => checks.passes(rule, operand),
        }
    }

    /// A field's value as its rules see it. A map is the list of its values.
    fn operand(&self, linked: LinkedField<'t>, value: &Value) -> Value {
        let single = |item| self.single_operand(linked.target, item);
        match value {
            Value::Object(entries) if linked.field.map_key.is_some() => {
                Value::Array(entries.values().map(single).collect())
            }
            Value::Array(items) if linked.field.label == Label::Repeated => {
                Value::Array(items.iter().map(single).collect())
            }
            _ => single(value),
        }
    }

    fn single_operand(&self, target: &Target, value: &Value) -> Value {
        let is_bytes = *target == Target::Scalar(Scalar::Bytes) || target.wrapped() == Some(Scalar::Bytes);
        let converted = match (target, value) {
            (Target::Enum(id), Value::String(name)) => {
                self.pool.enumeration(*id).number_of(name).map(|number| Value::Number(number.into()))
            }
            (Target::WellKnown(name), Value::String(text)) if name == "Timestamp" || name == "Duration" => {
                well_known::seconds(text).map(Value::Number)
            }
            // One character for each byte, so that lengths count bytes.
            (_, Value::String(text)) if is_bytes => {
                from_base64(text).map(|bytes| Value::String(bytes.into_iter().map(char::from).collect()))
            }
            // No rule looks inside a message, so it need not be copied.
            (Target::Message(_), Value::Object(_)) => Some(Value::Object(Default::default())),
            _ => None,
        };
        converted.unwrap_or_else(|| value.clone())
    }
}
