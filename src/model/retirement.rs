//! A field on its way out, in one form for every encoding.

use jiff::civil::Date;

use super::{Located, Problem};

/// What a contract says of a field that is deprecated or has a sunset.
#[derive(Debug, Clone, Default)]
pub struct Retirement {
    pub sunset: Option<Located<Date>>,
    pub replaced_by: Option<String>,
    /// A sunset that is no date. The field then has no `sunset`, whatever else is said of it.
    pub unread_sunset: Option<Problem>,
}

/// What decides whether a field that was removed had leave to go.
#[derive(Debug, Clone)]
pub struct Departure {
    pub retirement: Option<Retirement>,
    /// As in `FieldInfo`: only `Some(false)` is optional.
    pub required: Option<bool>,
    /// A protobuf number, if it is left free for reuse. That of an extension cannot be reserved.
    pub unreserved: Option<i64>,
}

impl Retirement {
    /// What two places say of one field. Of two dates, the later holds.
    pub fn and(self, other: Self) -> Self {
        let unread_sunset = self.unread_sunset.or(other.unread_sunset);
        let latest = self.sunset.into_iter().chain(other.sunset).max_by_key(|date| date.value);
        Self {
            sunset: if unread_sunset.is_some() { None } else { latest },
            replaced_by: self.replaced_by.or(other.replaced_by),
            unread_sunset,
        }
    }

    pub fn date(&self) -> Option<Date> {
        self.sunset.as_ref().map(|sunset| sunset.value)
    }

    /// How a field's retirement differs between two sides, as a predicate. `None` if it does not.
    pub fn difference(old: Option<&Self>, new: Option<&Self>) -> Option<String> {
        let Some(new) = new else { return old.map(|_| "is no longer deprecated".to_owned()) };
        let sunset = match (old.and_then(Self::date), new.date()) {
            (before, after) if before == after => None,
            (Some(before), Some(after)) => Some(format!("moved its sunset from {before} to {after}")),
            (Some(before), None) => Some(format!("no longer has its sunset on {before}")),
            (None, after) => after.map(|after| format!("has its sunset on {after}")),
        };
        let successor = match (old.and_then(|old| old.replaced_by.as_ref()), new.replaced_by.as_ref()) {
            (before, after) if before == after => None,
            (_, Some(after)) => Some(format!("is replaced by `{after}`")),
            (_, None) => Some("no longer names a successor".to_owned()),
        };
        let deprecated = old.is_none().then(|| "was deprecated".to_owned());
        let parts: Vec<String> = [deprecated, sunset, successor].into_iter().flatten().collect();
        match &parts[..] {
            [] => None,
            [only] => Some(only.clone()),
            [first @ .., last] => Some(format!("{} and {last}", first.join(", "))),
        }
    }
}
