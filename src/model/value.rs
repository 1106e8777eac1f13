//! JSON values with exact numbers, and sets of JSON types.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::{BitAnd, BitOr, Sub};

use bigdecimal::BigDecimal;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Null,
    Bool(bool),
    Number(BigDecimal),
    String(String),
    Array(Vec<Value>),
    Object(BTreeMap<String, Value>),
}

impl Value {
    pub const SAMPLE_UUID: &str = "00000000-0000-4000-8000-000000000000";

    /// How many values and characters it holds.
    pub fn weight(&self) -> usize {
        1 + match self {
            Self::String(text) => text.len(),
            Self::Array(items) => items.iter().map(Self::weight).sum(),
            Self::Object(members) => members.iter().map(|(key, value)| key.len() + value.weight()).sum(),
            _ => 0,
        }
    }

    /// The length of a string, array or object.
    pub fn size(&self) -> usize {
        match self {
            Self::String(text) => text.chars().count(),
            Self::Array(items) => items.len(),
            Self::Object(members) => members.len(),
            _ => 0,
        }
    }

    /// A decimal number. Huge exponents are refused, since arithmetic on them would not end.
    pub fn parse_number(text: &str) -> Option<BigDecimal> {
        if text.len() > 1000 {
            return None;
        }
        if let Some(number) = short_decimal(text) {
            return Some(number);
        }
        let number: BigDecimal = text.parse().ok()?;
        (number.fractional_digit_count().unsigned_abs() <= 1000).then(|| number.normalized())
    }

    pub fn kind(&self) -> Kinds {
        match self {
            Self::Null => Kinds::NULL,
            Self::Bool(_) => Kinds::BOOLEAN,
            Self::Number(number) if number.is_integer() => Kinds::INTEGER,
            Self::Number(_) => Kinds::FRACTION,
            Self::String(_) => Kinds::STRING,
            Self::Array(_) => Kinds::ARRAY,
            Self::Object(_) => Kinds::OBJECT,
        }
    }

    /// A string without its quotes; anything else as JSON.
    pub fn plain(&self) -> String {
        match self {
            Self::String(text) => text.clone(),
            other => other.to_string(),
        }
    }
}

/// A number such as `-59.90`, whose digits fit in a machine word. Most do, and normalising them there is far quicker.
fn short_decimal(text: &str) -> Option<BigDecimal> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if whole.is_empty() {
        return None;
    }
    let append = |number: i64, digit: u8| number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into());
    let mut digits = whole.bytes().chain(fraction.bytes()).try_fold(0, append)?;
    let mut scale = if digits == 0 { 0 } else { fraction.len() as i64 };
    while digits != 0 && digits % 10 == 0 {
        (digits, scale) = (digits / 10, scale - 1);
    }
    Some(BigDecimal::new(if text.starts_with('-') { -digits } else { digits }.into(), scale))
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(number) => f.write_str(&number.normalized().to_plain_string()),
            Self::String(text) => f.write_str(&quote(text)),
            Self::Array(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Object(members) => {
                let members: Vec<_> = members.iter().map(|(key, value)| format!("{}: {value}", quote(key))).collect();
                write!(f, "{{{}}}", members.join(", "))
            }
        }
    }
}

/// A set of JSON types. Numbers are split in two, so that `integer` is a subset of `number`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const STRING: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    pub const FRACTION: Self = Self(4);
    pub const NUMBER: Self = Self(6);
    pub const BOOLEAN: Self = Self(8);
    pub const OBJECT: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const NULL: Self = Self(64);
    pub const ALL: Self = Self(127);

    const NAMES: [(&str, Self); 7] = [
        ("string", Self::STRING),
        ("number", Self::NUMBER),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("object", Self::OBJECT),
        ("array", Self::ARRAY),
        ("null", Self::NULL),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, kinds)| *kinds)
    }

    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        values.into_iter().fold(Self::NONE, |kinds, value| kinds | value.kind())
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn has(self, value: &Value) -> bool {
        // Telling a whole number from a fraction takes a division.
        matches!(value, Value::Number(_)) && self & Self::NUMBER == Self::NUMBER || self.meets(value.kind())
    }

    pub fn each(self) -> impl Iterator<Item = Self> {
        (0..7).map(|bit| Self(1 << bit)).filter(move |kind| self.meets(*kind))
    }
}

impl BitAnd for Kinds {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Kinds {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Kinds {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Display for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("nothing");
        }
        if *self | Self::NULL == Self::ALL {
            return f.write_str("any type");
        }
        let shown = if self.meets(Self::FRACTION) { *self | Self::NUMBER } else { *self };
        let covered = |kinds: Self| shown & kinds == kinds && !(kinds == Self::INTEGER && shown.meets(Self::FRACTION));
        let names: Vec<_> = Self::NAMES.iter().filter(|(_, kinds)| covered(*kinds)).map(|(name, _)| *name).collect();
        f.write_str(&names.join(" or "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_number_is_read_like_a_long_one() {
        for text in ["0", "-0.00", "7", "1200", "-59.90", "0.0010", "9223372036854775807", "9223372036854775808", "1e3"]
        {
            let expected = text.parse::<BigDecimal>().unwrap().normalized().into_bigint_and_scale();
            assert_eq!(Value::parse_number(text).unwrap().into_bigint_and_scale(), expected, "{text}");
        }
        assert!(["", "-", ".", "1.2.3", "--1", "1a"].into_iter().all(|text| Value::parse_number(text).is_none()));
    }
}
