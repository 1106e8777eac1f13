//! Says each validation rule in a few words.

use crate::model::Value;
use crate::schema::outline::bound;
use crate::schema::protobuf::validation::{Checks, FieldRules, Ignore};
use crate::schema::protobuf::{Pool, Target};
use crate::syntax::protobuf::EnumValue;
use crate::words::{count, some_of};

/// What the numbers in a rule stand for.
#[derive(Clone, Copy)]
pub enum NumberMeaning<'p> {
    Plain,
    Enum(&'p [EnumValue]),
    Duration,
    Timestamp,
}

impl<'p> NumberMeaning<'p> {
    pub fn of(pool: &'p Pool, target: &Target) -> Self {
        match target {
            Target::Enum(id) => Self::Enum(&pool.enumeration(*id).values),
            Target::WellKnown(name) if name == "Duration" => Self::Duration,
            Target::WellKnown(name) if name == "Timestamp" => Self::Timestamp,
            _ => Self::Plain,
        }
    }

    fn spell(self, value: &Value) -> String {
        let plain = value.plain();
        match self {
            Self::Plain => plain,
            Self::Enum(values) => {
                values.iter().find(|own| own.number.to_string() == plain).map_or(plain, |own| own.name.clone())
            }
            Self::Duration => format!("{plain} s"),
            Self::Timestamp => {
                let moment = plain.parse().ok().and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
                moment.map_or_else(|| format!("{plain} s after 1970"), |moment| moment.to_string())
            }
        }
    }
}

pub fn of_field(rules: &FieldRules, values: NumberMeaning<'_>) -> Vec<String> {
    let mut said = of_checks(&rules.checks, values);
    if !said.is_empty() && matches!(rules.ignore, Ignore::IfUnpopulated | Ignore::IfZero) {
        said.push("not checked when empty".to_owned());
    }
    for (part, inner) in &rules.parts {
        let each = part.rsplit('.').next().unwrap_or_default().trim_end_matches('s');
        let values = if each == "key" { NumberMeaning::Plain } else { values };
        said.extend(of_field(inner, values).iter().map(|rule| format!("each {each}: {rule}")));
    }
    said
}

pub fn of_checks(checks: &Checks, values: NumberMeaning<'_>) -> Vec<String> {
    let is_outside = |name: &&String| checks.is_reversed() && matches!(name.as_str(), "gt" | "gte" | "lt" | "lte");
    let (outside, others): (Vec<&String>, Vec<&String>) = checks.rules.keys().partition(is_outside);
    let in_words = |name: &String| in_words(checks, name, values);
    let either = (!outside.is_empty()).then(|| Vec::from_iter(outside.into_iter().map(in_words)).join(" or "));
    let mut said: Vec<String> = either.into_iter().chain(others.into_iter().map(in_words)).collect();
    // Both ends of an exact length say the same.
    said.dedup();
    said
}

fn in_words(checks: &Checks, name: &str, values: NumberMeaning<'_>) -> String {
    let (plain, arguments) = (checks.shown(name), &checks.rules[name]);
    let listed =
        |values: NumberMeaning<'_>| some_of(arguments.iter().map(|own| format!("`{}`", values.spell(own))), usize::MAX);
    let quoted = listed(NumberMeaning::Plain);
    let size = |unit: &str| match plain.parse() {
        Ok(limit) => bound(count(limit, unit), name.starts_with("max"), false),
        Err(_) => format!("`{name}` {quoted}"),
    };
    match name {
        "gt" | "gte" | "lt" | "lte" => {
            let limit = some_of(arguments.iter().map(|own| values.spell(own)), usize::MAX);
            bound(limit, name.starts_with('l'), !name.ends_with('e'))
        }
        "min_len" | "max_len" if checks.rules.get("min_len") == checks.rules.get("max_len") => {
            format!("length {plain}")
        }
        "min_len" | "max_len" => format!("length {}", bound(&plain, name.starts_with("max"), false)),
        "min_bytes" | "max_bytes" => size("byte"),
        "min_items" | "max_items" => size("item"),
        "min_pairs" | "max_pairs" => size("key"),
        "const" => format!("always {}", listed(values)),
        "in" => format!("only {}", listed(values)),
        "not_in" => format!("never {}", listed(values)),
        "within" => format!("within {plain} s of now"),
        "lt_now" => "in the past".to_owned(),
        "gt_now" => "in the future".to_owned(),
        "pattern" => format!("matches {quoted}"),
        "prefix" => format!("starts with {quoted}"),
        "suffix" => format!("ends with {quoted}"),
        "cel" => format!("must satisfy {quoted}"),
        "unique" => "no item twice".to_owned(),
        "defined_only" => "only the listed values".to_owned(),
        _ if plain == "true" => format!("checked as `{name}`"),
        _ => format!("`{name}` {quoted}"),
    }
}
