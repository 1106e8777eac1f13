//! The rules of a message and of its oneofs.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Checks, cel, is_rule, is_true};
use crate::model::{Span, Value};
use crate::syntax::protobuf::Message;

#[derive(Default)]
pub struct MessageRules {
    /// No rule of the message or of its fields is checked.
    pub is_disabled: bool,
    pub checks: Checks,
    pub groups: Vec<OneofGroup>,
}

/// Fields of which at most one is set: a oneof, or the fields that a `oneof` rule lists.
#[derive(Default)]
pub struct OneofGroup {
    /// A rule has no name.
    pub oneof: Option<String>,
    /// The fields' names, by number.
    pub members: BTreeMap<i64, String>,
    /// Whether one of them must be set.
    pub required: bool,
    pub span: Span,
}

impl MessageRules {
    pub fn of(message: &Message) -> Self {
        let mut rules = Self::default();
        rules.read_oneofs(message);
        let mut listed = BTreeMap::<usize, (OneofGroup, BTreeSet<&str>)>::new();
        for option in message.declaration.options.iter().filter(|option| is_rule(option)) {
            match option.name.strip_prefix("buf.validate.message.").unwrap_or(&option.name) {
                "buf.validate.message" if option.is_empty_aggregate => {}
                "disabled" | "validate.disabled" | "validate.ignored" => rules.is_disabled |= is_true(option),
                "cel.expression" | "cel_expression" => {
                    rules.checks.add("cel", Value::String(cel::normalise(&option.value)))
                }
                "oneof.required" => listed.entry(option.aggregate).or_default().0.required = is_true(option),
                "oneof.fields" => {
                    let (group, names) = listed.entry(option.aggregate).or_default();
                    group.span = option.span;
                    names.insert(&option.value);
                }
                unknown => rules.checks.add(unknown, Value::String(option.value.clone())),
            }
        }
        if rules.is_disabled {
            rules.groups.iter_mut().for_each(|group| group.required = false);
            rules.checks.rules.remove("cel");
        } else if !listed.is_empty() {
            let numbers: FxHashMap<&str, i64> =
                message.fields.iter().map(|field| (&*field.name, field.number)).collect();
            for (group, names) in listed.into_values() {
                let members = names.into_iter().filter_map(|name| Some((*numbers.get(name)?, name.to_owned())));
                rules.groups.push(OneofGroup { members: members.collect(), ..group });
            }
        }
        rules
    }

    fn read_oneofs(&mut self, message: &Message) {
        for oneof in &message.oneofs {
            let mut group = OneofGroup { oneof: Some(oneof.name.clone()), span: oneof.span, ..OneofGroup::default() };
            for option in oneof.options.iter().filter(|option| is_rule(option)) {
                match option.name.as_str() {
                    "buf.validate.oneof" if option.is_empty_aggregate => {}
                    "buf.validate.oneof.required" | "validate.required" => group.required = is_true(option),
                    unknown => {
                        self.checks.add(&format!("{}.{unknown}", oneof.name), Value::String(option.value.clone()))
                    }
                }
            }
            self.groups.push(group);
        }
        for field in &message.fields {
            if let Some(index) = field.oneof {
                self.groups[index].members.insert(field.number, field.name.clone());
            }
        }
    }

    /// Whether a `oneof` rule lists the field.
    pub fn lists(&self, number: i64) -> bool {
        let mut rules = self.groups.iter().rev().take_while(|group| group.oneof.is_none());
        rules.any(|rule| rule.members.contains_key(&number))
    }

    /// Whether an expression asks if the field is set.
    pub fn tests_presence_of(&self, field: &str) -> bool {
        let test = format!("has(this.{field})");
        self.checks.rules.get("cel").into_iter().flatten().any(|expression| expression.plain().contains(&test))
    }
}
