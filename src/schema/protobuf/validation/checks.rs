//! The rules for one value: whether they accept a given value, and whether they imply a rule of the other side.

use std::collections::{BTreeMap, BTreeSet};

use bigdecimal::BigDecimal;

use super::{cel, re2};
use crate::model::Value;
use crate::words::names::is_among;
use crate::words::some_of;

/// Rules that are on or off, and that an empty value breaks.
const FORMATS: &str = "email hostname ip ipv4 ipv6 uri address uuid tuuid ulid host_and_port ip_with_prefixlen \
    ipv4_with_prefixlen ipv6_with_prefixlen ip_prefix ipv4_prefix ipv6_prefix protobuf_fqn protobuf_dot_fqn";
/// The other rules that are on or off.
const SWITCHES: &str = "uri_ref unique finite defined_only no_sparse lt_now gt_now strict";
const WITH_ARGUMENTS: &str = "const in not_in gt gte lt lte within min_len max_len min_bytes max_bytes min_items \
    max_items min_pairs max_pairs pattern prefix suffix contains not_contains well_known_regex cel";
/// Each format with those that are part of it.
const NARROWER: [(&str, &str); 5] = [
    ("ip", "ipv4 ipv6"),
    ("address", "hostname ip ipv4 ipv6"),
    ("uri_ref", "uri"),
    ("ip_prefix", "ipv4_prefix ipv6_prefix"),
    ("ip_with_prefixlen", "ipv4_with_prefixlen ipv6_with_prefixlen"),
];

fn is_bound(name: &str) -> bool {
    matches!(name, "gt" | "gte" | "lt" | "lte")
}

pub fn is_switch(name: &str) -> bool {
    is_among(FORMATS, name) || is_among(SWITCHES, name)
}

pub fn is_known(name: &str) -> bool {
    is_switch(name) || is_among(WITH_ARGUMENTS, name)
}

#[derive(Default, PartialEq)]
pub struct Checks {
    /// Each rule with its arguments.
    pub rules: BTreeMap<String, BTreeSet<Value>>,
    /// The least and the greatest value, if the type is a whole number.
    pub integers: Option<(i128, i128)>,
    /// What a reader gets for a value that is not sent. A message has no such value.
    pub zero: Option<Value>,
}

/// A place among the numbers: on one of them, or just beside it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Endpoint {
    Lowest,
    At(BigDecimal, i8),
    Highest,
}

impl Checks {
    pub fn add(&mut self, name: &str, argument: Value) {
        self.rules.entry(name.to_owned()).or_default().insert(argument);
    }

    pub fn shown(&self, name: &str) -> String {
        self.rules.get(name).map_or("none".to_owned(), |arguments| some_of(arguments.iter().map(Value::plain), 6))
    }

    /// The names of the rules that are not the same in `other`.
    pub fn differences<'c>(&'c self, other: &'c Self) -> BTreeSet<&'c str> {
        let names = self.rules.keys().chain(other.rules.keys());
        // Where a range turns round, a bound that stays gets another meaning.
        let has_turned = self.is_reversed() != other.is_reversed();
        let differs = |name: &&String| self.rules.get(*name) != other.rules.get(*name) || has_turned && is_bound(name);
        names.filter(differs).map(String::as_str).collect()
    }

    fn number(&self, name: &str) -> Option<&BigDecimal> {
        if let Value::Number(number) = self.rules.get(name)?.first()? { Some(number) } else { None }
    }

    fn text(&self, name: &str) -> Option<&str> {
        if let Value::String(text) = self.rules.get(name)?.first()? { Some(text) } else { None }
    }

    /// False only if some rule surely refuses the value.
    pub fn may_accept(&self, value: &Value) -> bool {
        self.rules.keys().all(|name| self.passes(name, value) != Some(false))
    }

    /// Whether one of these rules accepts the value.
    pub fn passes(&self, name: &str, value: &Value) -> Option<bool> {
        let arguments = &self.rules[name];
        let size = || match value {
            Value::String(text) if name.ends_with("_bytes") => BigDecimal::from(text.len() as u64),
            _ => BigDecimal::from(value.size() as u64),
        };
        let is_zero = self.zero.as_ref() == Some(value);
        match (name, value) {
            _ if !is_known(name) => None,
            ("const" | "in", _) => Some(arguments.contains(value)),
            ("not_in", _) => Some(!arguments.contains(value)),
            ("gt" | "gte" | "lt" | "lte", Value::Number(number)) => {
                let at = Endpoint::At(number.clone(), 0);
                Some(self.ranges_of(name)?.iter().any(|(low, high)| *low <= at && at <= *high))
            }
            _ if name.starts_with("min_") => Some(size() >= *self.number(name)?),
            _ if name.starts_with("max_") => Some(size() <= *self.number(name)?),
            ("pattern", Value::String(text)) => re2::is_match(self.text(name)?, text),
            ("prefix", Value::String(text)) => Some(text.starts_with(self.text(name)?)),
            ("suffix", Value::String(text)) => Some(text.ends_with(self.text(name)?)),
            ("contains", Value::String(text)) => Some(text.contains(self.text(name)?)),
            ("not_contains", Value::String(text)) => Some(!text.contains(self.text(name)?)),
            ("cel", _) => cel::all_hold(arguments.iter().map(|rule| cel::accepts(&rule.plain(), value))),
            ("well_known_regex", _) if is_zero => Some(!self.text(name)?.ends_with("NAME")),
            _ if is_zero && is_switch(name) => Some(!is_among(FORMATS, name)),
            _ => None,
        }
    }

    /// Whether every value other than zero that these rules accept also passes the rule `name` of `reader`.
    pub fn implies(&self, reader: &Self, name: &str) -> Option<bool> {
        if !is_known(name) {
            return None;
        }
        let Some(wanted) = reader.rules.get(name) else {
            // Without one of its bounds, a reversed range shrinks.
            return if is_bound(name) && self.is_reversed() { self.is_within(&reader.ranges()?) } else { Some(true) };
        };
        if let Some(listed) = self.rules.get("const").or(self.rules.get("in")) {
            let sent = listed.iter().filter(|value| self.zero.as_ref() != Some(value) && self.may_accept(value));
            if let Some(results) = sent.map(|value| reader.passes(name, value)).collect::<Option<Vec<_>>>() {
                return Some(!results.contains(&false));
            }
        }
        let (own, none) = (self.text(name), BTreeSet::new());
        let arguments = self.rules.get(name).unwrap_or(&none);
        match name {
            _ if is_bound(name) => self.is_within(&reader.ranges_of(name)?),
            // A value that is not zero holds at least one character or item.
            _ if name.starts_with("min_") => {
                let limit = reader.number(name)?;
                Some(*limit <= 1 || self.number(name).is_some_and(|own| own >= limit))
            }
            _ if name.starts_with("max_") || name == "within" => {
                let limit = reader.number(name)?;
                Some(self.number(name).is_some_and(|own| own <= limit))
            }
            "const" | "in" => Some(false),
            "not_in" => Some(wanted.iter().all(|value| self.zero.as_ref() == Some(value) || !self.may_accept(value))),
            "pattern" => re2::includes(reader.text(name)?, own.unwrap_or_default()),
            "prefix" => Some(own.unwrap_or_default().starts_with(reader.text(name)?)),
            "suffix" => Some(own.unwrap_or_default().ends_with(reader.text(name)?)),
            "contains" => Some(own.unwrap_or_default().contains(reader.text(name)?)),
            "not_contains" => reader.text(name).map(|banned| own.is_some_and(|own| banned.contains(own))),
            "cel" if !wanted.is_subset(arguments) && !wanted.is_superset(arguments) => None,
            _ => Some(wanted.is_subset(arguments) || self.has_narrower_format(name)),
        }
    }

    fn has_narrower_format(&self, format: &str) -> bool {
        let narrower = NARROWER.iter().filter(|(wide, _)| *wide == format).flat_map(|(_, names)| names.split(' '));
        narrower.into_iter().any(|name| self.rules.contains_key(name))
    }

    /// With the bounds the wrong way round, a range means its outside.
    pub fn is_reversed(&self) -> bool {
        let (lower, upper) = (self.number("gt").or(self.number("gte")), self.number("lt").or(self.number("lte")));
        lower.zip(upper).is_some_and(|(lower, upper)| lower > upper)
    }

    /// Where a bound lies. `None` if it is no finite number.
    fn edge(&self, exclusive: &str, inclusive: &str, inwards: i8) -> Option<Endpoint> {
        if self.rules.contains_key(exclusive) {
            Some(self.beside(self.number(exclusive)?.clone(), inwards))
        } else if self.rules.contains_key(inclusive) {
            Some(Endpoint::At(self.number(inclusive)?.clone(), 0))
        } else {
            Some(if inwards > 0 { Endpoint::Lowest } else { Endpoint::Highest })
        }
    }

    fn beside(&self, number: BigDecimal, direction: i8) -> Endpoint {
        if self.integers.is_some() { Endpoint::At(number + direction, 0) } else { Endpoint::At(number, direction) }
    }

    /// The numbers that the bounds allow together.
    fn ranges(&self) -> Option<Vec<(Endpoint, Endpoint)>> {
        let (low, high) = (self.edge("gt", "gte", 1)?, self.edge("lt", "lte", -1)?);
        Some(if self.is_reversed() {
            vec![(Endpoint::Lowest, high), (low, Endpoint::Highest)]
        } else {
            vec![(low, high)]
        })
    }

    /// The numbers that one bound allows.
    fn ranges_of(&self, bound: &str) -> Option<Vec<(Endpoint, Endpoint)>> {
        match &self.ranges()?[..] {
            [(low, _)] if bound.starts_with('g') => Some(vec![(low.clone(), Endpoint::Highest)]),
            [(_, high)] => Some(vec![(Endpoint::Lowest, high.clone())]),
            outside => Some(outside.to_vec()),
        }
    }

    /// Whether each number other than zero that the type and the bounds allow lies in one of the ranges.
    fn is_within(&self, allowed: &[(Endpoint, Endpoint)]) -> Option<bool> {
        let at = |number: i128| Endpoint::At(number.into(), 0);
        let (least, most) =
            self.integers.map_or((Endpoint::Lowest, Endpoint::Highest), |(least, most)| (at(least), at(most)));
        let halves = [(least, self.beside(0.into(), -1)), (self.beside(0.into(), 1), most)];
        let ranges = self.ranges()?;
        let mut sent =
            ranges.iter().flat_map(|(low, high)| halves.iter().map(move |half| (low.max(&half.0), high.min(&half.1))));
        Some(sent.all(|(low, high)| low > high || allowed.iter().any(|range| range.0 <= *low && *high <= range.1)))
    }
}
