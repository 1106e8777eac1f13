//! The rules of one field, and what they make of a value that is zero or not sent.

use std::collections::BTreeMap;

use bigdecimal::BigDecimal;

use super::checks::{is_known, is_switch};
use super::{Checks, MessageRules, cel, is_rule, is_true};
use crate::model::Value;
use crate::schema::protobuf::{LinkedField, Pool, Target};
use crate::syntax::protobuf::{Label, OptionValue, Scalar, number};

const PREFIXES: [&str; 2] = ["buf.validate.field.", "validate.rules."];
/// The groups of rules that are not named after a scalar type.
const GROUPS: [&str; 8] = ["enum", "message", "repeated", "map", "any", "duration", "timestamp", "field_mask"];
const PARTS: [&str; 3] = ["repeated.items", "map.keys", "map.values"];

/// When a validator skips the rules.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Ignore {
    #[default]
    Never,
    /// For the zero of a field without presence.
    IfUnpopulated,
    /// For any zero.
    IfZero,
    Always,
}

#[derive(Default, PartialEq)]
pub struct FieldRules {
    pub required: bool,
    /// Whether a zero that was set is told from an unset field.
    pub has_presence: bool,
    pub ignore: Ignore,
    pub checks: Checks,
    /// The rules for a list's items, or for a map's keys and values.
    pub parts: Vec<(&'static str, FieldRules)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Blank {
    NotSent,
    ZeroSent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle<'r> {
    Required,
    Rule(&'r str),
}

/// Why a reader rejects a field that is zero or not sent.
pub struct Refusal<'r> {
    pub by: Obstacle<'r>,
    /// False for a rule that cannot be evaluated.
    pub is_certain: bool,
}

/// An option, with the part of its name that is still to be read.
type Named<'a> = (&'a str, &'a OptionValue);

impl Ignore {
    pub fn name(self) -> &'static str {
        match self {
            Self::Never => "none",
            Self::IfUnpopulated | Self::IfZero => "IGNORE_IF_ZERO_VALUE",
            Self::Always => "IGNORE_ALWAYS",
        }
    }

    fn named(value: &str) -> Option<Self> {
        match value {
            "IGNORE_UNSPECIFIED" | "0" => Some(Self::Never),
            "IGNORE_IF_ZERO_VALUE" | "IGNORE_IF_UNPOPULATED" | "IGNORE_EMPTY" | "1" => Some(Self::IfUnpopulated),
            "IGNORE_IF_DEFAULT_VALUE" | "IGNORE_DEFAULT" | "2" => Some(Self::IfZero),
            "IGNORE_ALWAYS" | "3" => Some(Self::Always),
            _ => None,
        }
    }
}

impl FieldRules {
    pub fn of(pool: &Pool, linked: LinkedField<'_>, message: &MessageRules) -> Self {
        let field = linked.field;
        let mut own: Vec<Named<'_>> = (field.options.iter().filter(|option| is_rule(option)))
            .map(|option| {
                (PREFIXES.iter().find_map(|start| option.name.strip_prefix(start)).unwrap_or(&option.name), option)
            })
            .collect();
        let mut rules = Self::of_type(linked.target);
        if field.label == Label::Repeated {
            rules = Self::default();
            rules.checks.zero = Some(Value::Array(Vec::new()));
            rules.parts = match field.map_key {
                Some(key) => {
                    vec![(PARTS[1], Self::of_type(&Target::Scalar(key))), (PARTS[2], Self::of_type(linked.target))]
                }
                None => vec![(PARTS[0], Self::of_type(linked.target))],
            };
        }
        rules.has_presence |= matches!(field.label, Label::Optional | Label::Required);
        if message.lists(field.number) {
            rules.ignore = Ignore::IfUnpopulated;
        }
        for (path, part) in &mut rules.parts {
            let below = |name: &str| name.strip_prefix(*path).is_some_and(|rest| rest.starts_with('.'));
            let inner =
                own.extract_if(.., |(name, _)| below(name)).map(|(name, option)| (&name[path.len() + 1..], option));
            part.read(&inner.collect::<Vec<_>>(), pool, linked);
            // An item is always set.
            part.required = false;
        }
        rules.read(&own, pool, linked);
        if message.is_disabled {
            rules.switch_off();
        }
        rules.required |= field.label == Label::Required;
        rules
    }

    fn of_type(target: &Target) -> Self {
        let scalar = target.wrapped().map(Target::Scalar);
        let value = scalar.as_ref().unwrap_or(target);
        let zero = match value {
            Target::Scalar(Scalar::String | Scalar::Bytes) => Some(Value::String(String::new())),
            Target::Scalar(Scalar::Bool) => Some(Value::Bool(false)),
            Target::Scalar(_) | Target::Enum(_) => Some(Value::Number(0.into())),
            Target::WellKnown(name) if name == "Duration" || name == "Timestamp" => Some(Value::Number(0.into())),
            _ => None,
        };
        let integers = value.integers().map(|range| (range.least, range.most));
        let has_presence = !matches!(target, Target::Scalar(_) | Target::Enum(_));
        Self { has_presence, checks: Checks { zero, integers, ..Checks::default() }, ..Self::default() }
    }

    fn read(&mut self, options: &[Named<'_>], pool: &Pool, linked: LinkedField<'_>) {
        // By rule, and by the braces that set one item of a list apart from the next.
        let mut times = BTreeMap::<(&str, usize), BigDecimal>::new();
        let mut predefined = BTreeMap::<&str, Vec<&OptionValue>>::new();
        let (mut is_strict, mut skips_message) = (true, false);
        for &(name, option) in options {
            let is_group = |word: &str| GROUPS.contains(&word) || Scalar::named(word).is_some();
            let (group, rule) = name.split_once('.').filter(|(word, _)| is_group(word)).unwrap_or(("", name));
            match rule {
                _ if option.is_empty_aggregate && (is_group(name) || PARTS.contains(&name) || is_root(name)) => {}
                "required" => self.required = is_true(option),
                "ignore" if let Some(ignore) = Ignore::named(&option.value) => self.ignore = ignore,
                "ignore_empty" | "skip" | "skipped" if !is_true(option) => {}
                "ignore_empty" => self.ignore = Ignore::IfZero,
                "skipped" => self.ignore = Ignore::Always,
                // It skips the message's own rules, and leaves `required` in force.
                "skip" => skips_message = true,
                "strict" => is_strict = is_true(option),
                "cel.expression" | "cel_expression" => {
                    self.checks.add("cel", Value::String(cel::normalise(&option.value)))
                }
                _ if rule.starts_with('(') => predefined.entry(rule).or_default().push(option),
                _ if is_switch(rule) && is_true(option) => self.checks.add(rule, Value::Bool(true)),
                _ if is_switch(rule) => {}
                _ if matches!(group, "duration" | "timestamp")
                    && let Some((rule, seconds)) = time(rule, option) =>
                {
                    let item = if rule.ends_with("in") { option.aggregate } else { 0 };
                    *times.entry((rule, item)).or_default() += seconds;
                }
                "len" | "len_bytes" => {
                    let unit = rule.trim_start_matches("len_");
                    ["min", "max"]
                        .iter()
                        .for_each(|end| self.checks.add(&format!("{end}_{unit}"), argument("", option)));
                }
                _ => self.checks.add(rule, argument(group, option)),
            }
        }
        times.into_iter().for_each(|((rule, _), seconds)| self.checks.add(rule, Value::Number(seconds.normalized())));
        predefined.into_iter().for_each(|(rule, values)| self.expand(rule, &values, pool, linked));
        if is_strict && self.checks.rules.contains_key("well_known_regex") {
            self.checks.add("strict", Value::Bool(true));
        }
        if skips_message {
            self.ignore = Ignore::Always;
        } else if self.ignore == Ignore::Always {
            self.switch_off();
        }
    }

    /// A predefined rule stands for the CEL of its extension. One that the repository lacks stays an unknown rule.
    fn expand(&mut self, rule: &str, values: &[&OptionValue], pool: &Pool, linked: LinkedField<'_>) {
        let expressions = pool.predefined_rule(rule.trim_matches(['(', ')']), linked.file);
        if expressions.is_empty() {
            values.iter().for_each(|option| self.checks.add(rule, argument("", option)));
        }
        let given: Vec<String> = values.iter().map(|option| argument("", option).to_string()).collect();
        let given = if let [only] = &given[..] { only.clone() } else { format!("[{}]", given.join(", ")) };
        for expression in expressions {
            self.checks.add("cel", Value::String(cel::with_argument(expression, &given)));
        }
    }

    /// An unknown rule stays, since nothing says that it is switched off too.
    fn switch_off(&mut self) {
        (self.ignore, self.required) = (Ignore::Always, false);
        self.checks.rules.retain(|name, _| !is_known(name));
        self.parts.iter_mut().for_each(|(_, part)| part.switch_off());
    }

    /// The zero that the rules are held against, if they are.
    fn checked_zero(&self, blank: Blank) -> Option<&Value> {
        let is_checked = match (blank, self.has_presence) {
            (Blank::NotSent, true) => false,
            (Blank::ZeroSent, true) => matches!(self.ignore, Ignore::Never | Ignore::IfUnpopulated),
            (_, false) => self.ignore == Ignore::Never,
        };
        if is_checked { self.checks.zero.as_ref() } else { None }
    }

    fn refusals(&self, blank: Blank) -> Vec<Refusal<'_>> {
        let mut refusals = Vec::new();
        if self.required && (blank == Blank::NotSent || !self.has_presence) {
            refusals.push(Refusal { by: Obstacle::Required, is_certain: true });
        }
        let Some(zero) = self.checked_zero(blank) else { return refusals };
        for name in self.checks.rules.keys() {
            let passes = self.checks.passes(name, zero);
            if passes != Some(true) {
                refusals.push(Refusal { by: Obstacle::Rule(name), is_certain: passes.is_some() });
            }
        }
        refusals
    }

    /// Why an event that lacks the field is rejected. Without presence, a validator sees a zero there.
    pub fn needs_value(&self) -> Option<Refusal<'_>> {
        self.refusals(Blank::NotSent).into_iter().max_by_key(|refusal| refusal.is_certain)
    }

    /// Why these rules reject a zero or an unset field that `writer` lets through.
    pub fn refuses_blanks_of(&self, writer: &Self) -> Vec<Refusal<'_>> {
        let mut found = Vec::new();
        for blank in [Blank::NotSent, Blank::ZeroSent] {
            let can_send = blank == Blank::NotSent || writer.has_presence && writer.checks.zero.is_some();
            if !can_send || writer.refusals(blank).iter().any(|refusal| refusal.is_certain) {
                continue;
            }
            // Whatever a rule means, what passed it on one side passes it on the other.
            let was_passed = |name: &str| {
                let own = writer.checks.rules.get(name);
                writer.checked_zero(blank).is_some() && own.is_some_and(|own| self.checks.rules[name].is_subset(own))
            };
            let is_new = |refusal: &Refusal<'_>| {
                refusal.is_certain || !matches!(refusal.by, Obstacle::Rule(name) if was_passed(name))
            };
            found.extend(self.refusals(blank).into_iter().filter(is_new));
        }
        found
    }

    /// Whether the validator rejects enum values that it does not know.
    pub fn closes_enum(&self) -> bool {
        self.checks.rules.contains_key("defined_only") || self.parts.iter().any(|(_, part)| part.closes_enum())
    }
}

fn is_root(name: &str) -> bool {
    PREFIXES.iter().any(|start| start.strip_suffix('.') == Some(name))
}

/// The rule that a piece of a duration or timestamp belongs to, and that piece in seconds.
fn time<'a>(name: &'a str, option: &OptionValue) -> Option<(&'a str, BigDecimal)> {
    match name.split_once('.') {
        Some((rule, "seconds")) => Some((rule, number(&option.value)?)),
        Some((rule, "nanos")) => Some((rule, number(&option.value)? / 1_000_000_000)),
        None if option.is_empty_aggregate => Some((name, 0.into())),
        _ => None,
    }
}

fn argument(group: &str, option: &OptionValue) -> Value {
    match number(&option.value) {
        _ if group == "bool" => Value::Bool(is_true(option)),
        Some(number) if !option.is_quoted => Value::Number(number),
        _ if !option.is_quoted
            && let Ok(flag) = option.value.parse() =>
        {
            Value::Bool(flag)
        }
        _ => Value::String(option.value.clone()),
    }
}
