//! The constraints of protovalidate and protoc-gen-validate, in one spelling.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use bigdecimal::BigDecimal;

use crate::model::{Change, ChangeKind, Location, Sides, Value};
use crate::schema::json::pattern_includes;
use crate::schema::protobuf::{LinkedField, Target};
use crate::syntax::protobuf::{Field, Label, Scalar, Setting};
use crate::words::some_of;

const PREFIXES: [&str; 5] =
    ["buf.validate.field.", "buf.validate.message.", "buf.validate.oneof.", "validate.rules.", "validate."];

/// RuleValues that an empty string breaks, as it does those for IP addresses.
const NEVER_EMPTY: [&str; 11] =
    ["prefix", "suffix", "contains", "email", "hostname", "uri", "address", "uuid", "tuuid", "ulid", "host_and_port"];

/// Each rule with its values: `min_len`, `repeated.items.gte`.
type RuleValues = BTreeMap<String, BTreeSet<String>>;

fn rule_name(option: &Setting) -> Option<&str> {
    PREFIXES.iter().find_map(|prefix| option.name.strip_prefix(prefix))
}

fn requires_field(option: &Setting) -> bool {
    let on_field = option.name.starts_with(PREFIXES[0]) || option.name.starts_with(PREFIXES[3]);
    on_field
        && rule_name(option)
            .is_some_and(|name| name.rsplit('.').next() == Some("required") && name.matches('.').count() < 2)
}

pub fn is_required(field: &Field) -> bool {
    field.label == Label::Required
        || field.options.iter().any(|option| requires_field(option) && option.value == "true")
}

/// Whether a validator rejects an event that lacks the field. Without presence, it sees a zero there.
pub fn needs_value(linked: LinkedField<'_>) -> bool {
    let sees_zero = linked.field.label == Label::Repeated
        || linked.field.label == Label::Implicit && matches!(linked.target, Target::Scalar(_) | Target::Enum(_));
    let rules = rules(&linked.field.options);
    let is_text = matches!(linked.target, Target::Scalar(Scalar::String | Scalar::Bytes));
    let rejects_zero = |(name, values): (&String, &BTreeSet<String>)| {
        let is_zero = |value: &String| if is_text { value.is_empty() } else { value == "0" || value == "false" };
        let sign =
            || values.first().and_then(|value| value.parse::<BigDecimal>().ok()).map(|number| number.cmp(&0.into()));
        match name.trim_start_matches("repeated.").trim_start_matches("map.").trim_start_matches("enum.") {
            "gte" | "min_len" | "min_bytes" | "min_items" | "min_pairs" => sign().is_some_and(Ordering::is_gt),
            "gt" => sign().is_some_and(Ordering::is_ge),
            "lte" => sign().is_some_and(Ordering::is_lt),
            "lt" => sign().is_some_and(Ordering::is_le),
            "in" | "const" => !values.iter().any(is_zero),
            "not_in" => values.iter().any(is_zero),
            "pattern" => values.iter().any(|pattern| {
                regex_syntax::parse(pattern).ok().and_then(|parsed| parsed.properties().minimum_len()) != Some(0)
            }),
            other => NEVER_EMPTY.contains(&other) || other.starts_with("ip"),
        }
    };
    is_required(linked.field)
        || sees_zero
            && !["ignore", "repeated.ignore", "map.ignore"].iter().any(|name| rules.contains_key(*name))
            && rules.iter().any(rejects_zero)
}

/// What a field's validator does with the enum values that it does not know.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum UnknownValues {
    Accepted,
    Rejected,
}

pub fn unknown_values(field: &Field) -> UnknownValues {
    let closes = |option: &Setting| {
        rule_name(option).is_some_and(|name| name.ends_with("defined_only")) && option.value == "true"
    };
    if field.options.iter().any(closes) { UnknownValues::Rejected } else { UnknownValues::Accepted }
}

fn rules(options: &[Setting]) -> RuleValues {
    let mut rules = RuleValues::new();
    for option in options.iter().filter(|option| !requires_field(option)) {
        let Some(name) = rule_name(option) else { continue };
        let (types, parts): (Vec<&str>, Vec<&str>) = name.split('.').partition(|part| Scalar::named(part).is_some());
        let whole = types.last().is_some_and(|name| name.contains("int") || name.contains("fixed"));
        let Some((&last, path)) = parts.split_last() else { continue };
        let is_text = types.contains(&"string") && !last.contains("len");
        let number = if is_text { None } else { Value::parse_number(&option.value) };
        let spelled: Vec<(&str, String)> = match (last, number) {
            ("example" | "id" | "message", _) => Vec::new(),
            _ if option.value == "false" && !matches!(last, "const" | "strict" | "in" | "not_in")
                || option.value == "IGNORE_UNSPECIFIED" =>
            {
                Vec::new()
            }
            ("ignore" | "ignore_empty", _) if option.value != "IGNORE_ALWAYS" => {
                vec![("ignore", "IGNORE_IF_ZERO_VALUE".to_owned())]
            }
            ("gte", Some(limit))
                if limit == 0 && types.last().is_some_and(|name| name.starts_with(['u', 'f']) && whole) =>
            {
                Vec::new()
            }
            ("expression", _) if !option.value.contains(['\'', '"']) => {
                vec![(last, option.value.split_whitespace().collect())]
            }
            ("gt", Some(limit)) if whole => vec![("gte", (limit + 1_u8).to_plain_string())],
            ("lt", Some(limit)) if whole => vec![("lte", (limit - 1_u8).to_plain_string())],
            ("len", _) => vec![("min_len", option.value.clone()), ("max_len", option.value.clone())],
            (_, Some(number)) if last.starts_with("min_") && number == 0 => Vec::new(),
            (_, number) => vec![(last, number.map_or(option.value.clone(), |number| number.to_plain_string()))],
        };
        for (last, value) in spelled {
            rules.entry([path, &[last]].concat().join(".")).or_default().insert(value);
        }
    }
    rules
}

/// Whether the rule `name` of `wide` accepts every value that `narrow` accepts.
fn includes(name: &str, wide: &RuleValues, narrow: &RuleValues) -> Option<bool> {
    let number = |rules: &RuleValues, name: &str| rules.get(name)?.first()?.parse::<BigDecimal>().ok();
    let (path, last) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
    let (own, other) = (wide.get(name), narrow.get(name));
    if ["ignore", "skip", "disabled", "ignored"].contains(&last) {
        return Some(other.is_none() || own.is_some_and(|own| own.contains("IGNORE_ALWAYS")));
    }
    let Some(own) = own else { return Some(true) };
    // With the bounds the wrong way round, a range means its outside.
    let reversed = |rules: &RuleValues| {
        let bound = |names: [&str; 2]| names.iter().find_map(|name| number(rules, &format!("{path}{name}")));
        bound(["gt", "gte"]).zip(bound(["lt", "lte"])).is_some_and(|(lower, upper)| lower > upper)
    };
    let lower = last.starts_with("min_") || matches!(last, "gt" | "gte");
    let upper = last.starts_with("max_") || matches!(last, "lt" | "lte");
    if (lower || upper)
        && let Some(limit) = number(wide, name)
    {
        let twin = if last.ends_with("te") { &name[..name.len() - 1] } else { &format!("{name}e") };
        let inside = |other: BigDecimal, or_equal: bool| {
            or_equal && other == limit || if lower { other > limit } else { other < limit }
        };
        let implied = number(narrow, name).is_some_and(|other| inside(other, true))
            || number(narrow, twin).is_some_and(|other| inside(other, last.ends_with("te")));
        return Some(implied && reversed(wide) == reversed(narrow));
    }
    let Some(other) = other else { return Some(false) };
    match last {
        "in" => Some(own.is_superset(other)),
        "pattern" => pattern_includes(own.first()?, other.first()?),
        "prefix" => Some(other.first()?.starts_with(own.first()?)),
        "suffix" => Some(other.first()?.ends_with(own.first()?)),
        "expression" if !own.is_subset(other) && !own.is_superset(other) => None,
        _ => Some(own.is_subset(other)),
    }
}

pub fn constraints(old: &[Setting], new: &[Setting], at: &Location) -> impl Iterator<Item = Change> + use<> {
    let (old, new) = (rules(old), rules(new));
    let names: BTreeSet<&String> =
        old.keys().chain(new.keys()).filter(|name| old.get(*name) != new.get(*name)).collect();
    let change = |name: &String| {
        let shown = |rules: &RuleValues| rules.get(name).map_or("none".to_owned(), |values| some_of(values, 6));
        let detail = format!("changed its `{name}` rule from {} to {}", shown(&old), shown(&new));
        let mut undecided = false;
        let breaks = Sides::when(|side| {
            let (writer, reader) = side.writer_and_reader(&old, &new);
            let safe = includes(name, reader, writer);
            undecided |= safe.is_none();
            safe != Some(true)
        });
        let kind = if undecided { ChangeKind::Undecided } else { ChangeKind::of_constraint(breaks) };
        let change = Change::new(kind, at, detail).breaking(breaks);
        (!breaks.is_empty()).then(|| change.effect("the event decodes, and the reader's validator can reject it"))
    };
    names.into_iter().filter_map(change).collect::<Vec<_>>().into_iter()
}
