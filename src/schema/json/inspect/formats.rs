//! Checks the `format` of a string, and the width of a number. The formats that nearly every event has are checked
//! without a regular expression, which would take several times as long.

use std::net::{Ipv4Addr, Ipv6Addr};

use bigdecimal::{BigDecimal, ToPrimitive};
use jiff::civil::Date;

use crate::model::Location;
use crate::schema::json::Note;
use crate::words::regex;

/// `None` for a format that is not known.
pub fn has_format(format: &str, text: &str) -> Option<bool> {
    let bytes = text.as_bytes();
    Some(match format {
        "uuid" => is_uuid(bytes),
        "date-time" => is_timestamp(text),
        "date" => is_date(bytes),
        "time" => is_time(bytes),
        // As in Ajv, the offset may be left out.
        "iso-date-time" => is_timestamp(text) || is_timestamp(&format!("{text}Z")),
        "iso-time" => is_time(bytes) || is_time(format!("{text}Z").as_bytes()),
        "email" => regex!(r#"^([^@\s]+|".+")@[^@\s]+$"#).is_match(text),
        "uri" => regex!(r"^[A-Za-z][A-Za-z0-9+.-]*:\S*$").is_match(text),
        "ipv4" => text.parse::<Ipv4Addr>().is_ok(),
        "ipv6" => text.parse::<Ipv6Addr>().is_ok(),
        _ => return None,
    })
}

fn is_uuid(text: &[u8]) -> bool {
    text.len() == 36
        && [8, 13, 18, 23].iter().all(|at| text[*at] == b'-')
        && text.iter().filter(|byte| byte.is_ascii_hexdigit()).count() == 32
}

/// By RFC 3339.
pub fn is_timestamp(text: &str) -> bool {
    matches!(text.as_bytes().split_at_checked(10), Some((date, [b'T' | b't', time @ ..])) if is_date(date) && is_time(time))
}

fn is_date(text: &[u8]) -> bool {
    let date = || {
        let [a, b, c, d, b'-', e, f, b'-', g, h] = *text else { return None };
        let year = 100 * i16::from(two_digits(a, b)?) + i16::from(two_digits(c, d)?);
        Date::new(year, two_digits(e, f)?, two_digits(g, h)?).ok()
    };
    date().is_some()
}

fn is_time(text: &[u8]) -> bool {
    let Some((minute, [b':', a, b, rest @ ..])) = text.split_at_checked(5) else { return false };
    let offset = match rest {
        [b'.', digits @ ..] if digits.first().is_some_and(u8::is_ascii_digit) => {
            &digits[digits.iter().take_while(|byte| byte.is_ascii_digit()).count()..]
        }
        _ => rest,
    };
    let has_offset = match offset {
        [b'+' | b'-', hours @ ..] => is_hour_and_minute(hours),
        _ => matches!(offset, [b'Z' | b'z']),
    };
    is_hour_and_minute(minute) && matches!(two_digits(*a, *b), Some(..=60)) && has_offset
}

fn is_hour_and_minute(text: &[u8]) -> bool {
    let [a, b, b':', c, d] = *text else { return false };
    matches!((two_digits(a, b), two_digits(c, d)), (Some(..24), Some(..60)))
}

fn two_digits(tens: u8, ones: u8) -> Option<i8> {
    (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| (10 * (tens - b'0') + (ones - b'0')).cast_signed())
}

/// The width in bits that the number does not fit in, if there is one. `at` is where the type is written.
pub fn exceeded_width(note: &Note, at: &Location, number: &BigDecimal) -> Option<u8> {
    let bits = match note {
        Note::Bits(bits) => *bits,
        Note::Format(format) if format == "int32" => 32,
        Note::Format(format) if format == "int64" => 64,
        _ => return None,
    };
    let half = 1_i128 << (bits - 1);
    if number.to_i128().is_some_and(|number| (-half..half).contains(&number)) {
        return None;
    }
    // A `float` has bits too, and in Python, JavaScript and plain English an `int` or `integer` has no width.
    let states_width = regex!(r"(?i)\b(short|long|(int|i)(16|32|64))\b").is_match(at.text());
    (states_width || matches!(note, Note::Format(_))).then_some(bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_of_a_timestamp_is_checked() {
        for good in ["2028-02-29T23:59:60Z", "0001-12-31t00:00:00.123456789012z", "2030-01-14T10:54:00-23:59"] {
            assert!(is_timestamp(good), "{good}");
        }
        let bad = "2030-02-29T10:54:00Z 2030-13-01T10:54:00Z 2030-01-14T24:00:00Z 2030-01-14T10:60:00Z \
            2030-01-14T10:54:61Z 2030-01-14T10:54:00 2030-01-14T10:54:00.Z 2030-01-14T10:54Z 2030-01-14T10:54:00+0100 \
            2030-01-14T10:54:00+24:00 2030-01-14_10:54:00Z 2030-01-14T10:54:00ZZ 2030-1-14T10:54:00Z 203x-01-14T10:54:00Z";
        assert_eq!(bad.split(' ').find(|text| is_timestamp(text)), None);
    }

    #[test]
    fn a_uuid_has_hex_digits_and_four_hyphens() {
        let good = "0190aBcD-0000-4000-8000-00000000000f";
        assert!(is_uuid(good.as_bytes()));
        for bad in [good.replace('f', "g"), good.replace('f', "-"), good.replace("D-", "-D"), good.replace('-', "")] {
            assert!(!is_uuid(bad.as_bytes()), "{bad}");
        }
    }
}
