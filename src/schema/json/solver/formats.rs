//! Strings that have a given format. A format decides no verdict, but a witness must fit it.

use crate::model::Value;

const DATE: &str = "[12][0-9]{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])";
const TIME: &str = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?(?:Z|[+-]0[0-9]:00)";

/// A string that reads well, drawn out to `least` characters where the format allows that.
pub fn sample(format: &str, least: usize) -> Option<String> {
    let padded =
        |start: &str, end: &str| [start, &"a".repeat(least.saturating_sub(start.len() + end.len())), end].concat();
    Some(match format {
        "uuid" => Value::SAMPLE_UUID.to_owned(),
        "date-time" => "2030-01-01T00:00:00Z".to_owned(),
        "date" => "2030-01-01".to_owned(),
        "time" => "00:00:00Z".to_owned(),
        "email" => padded("a", "@example.com"),
        "uri" | "url" => padded("https://example.com/", ""),
        "ipv4" => "192.0.2.1".to_owned(),
        "ipv6" => "2001:db8::1".to_owned(),
        _ => return None,
    })
}

/// A pattern, as JSON Schema writes them, for many strings of the format, and for no others.
pub fn pattern(format: &str) -> Option<String> {
    let whole = match format {
        "uuid" => "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
        "date-time" => &format!("{DATE}T{TIME}"),
        "date" => DATE,
        "time" => TIME,
        "email" => r"[\w+-]+(?:\.[\w+-]+)*@[a-zA-Z0-9]+(?:[.-][a-zA-Z0-9]+)+",
        "uri" => r"[a-z]+:[\w./:?=&-]+",
        "ipv4" => r"(?:1?[1-9][0-9]|[0-9])(?:\.(?:1?[1-9][0-9]|[0-9])){3}",
        "ipv6" => "[0-9a-fA-F]{1,4}(?::[0-9a-fA-F]{1,4}){7}",
        _ => return None,
    };
    Some(format!("^{whole}$"))
}
