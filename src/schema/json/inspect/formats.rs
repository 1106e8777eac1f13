//! Takes the name of a format and a string, and says whether the string has that format.

use std::net::{Ipv4Addr, Ipv6Addr};

use jiff::civil::Date;

use crate::words::regex;

/// `None` for a format that is not known.
pub fn has_format(format: &str, text: &str) -> Option<bool> {
    Some(match format {
        "uuid" => regex!("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$").is_match(text),
        "date-time" => is_timestamp(text),
        "date" => is_date(text),
        "time" => is_time(text),
        "email" => regex!(r#"^([^@\s]+|".+")@[^@\s]+$"#).is_match(text),
        "uri" => regex!(r"^[A-Za-z][A-Za-z0-9+.-]*:\S*$").is_match(text),
        "ipv4" => text.parse::<Ipv4Addr>().is_ok(),
        "ipv6" => text.parse::<Ipv6Addr>().is_ok(),
        _ => return None,
    })
}

/// By RFC 3339.
pub fn is_timestamp(text: &str) -> bool {
    text.split_once(['T', 't']).is_some_and(|(date, time)| is_date(date) && is_time(time))
}

fn is_date(text: &str) -> bool {
    regex!("^[0-9]{4}-[0-9]{2}-[0-9]{2}$").is_match(text) && text.parse::<Date>().is_ok()
}

fn is_time(text: &str) -> bool {
    regex!(r"^([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\.[0-9]+)?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$")
        .is_match(text)
}
