//! Numbers and strings as protobuf spells them.

use std::fmt::Write;

use bigdecimal::BigDecimal;

use crate::model::Value;

/// A whole number without a sign: decimal, `0x1f`, or octal with a leading zero.
pub fn whole_number(digits: &str) -> Option<u64> {
    match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

/// Any finite number. Inside an aggregate, a float may end in `f`.
pub fn number(text: &str) -> Option<BigDecimal> {
    let digits = text.trim_start_matches('-');
    let size = match whole_number(digits) {
        Some(whole) => whole.into(),
        None => Value::parse_number(digits.trim_end_matches(['f', 'F']))?,
    };
    Some(if text.starts_with('-') { -size } else { size })
}

/// Appends the bytes that the text between a string's quotes stands for.
pub fn unescape(mut rest: &str, bytes: &mut Vec<u8>) {
    while let Some(backslash) = memchr::memchr(b'\\', rest.as_bytes()) {
        let (before, escaped) = (&rest[..backslash], &rest[backslash + 1..]);
        bytes.extend(before.as_bytes());
        match escape(escaped, bytes) {
            Some(length) => rest = &escaped[length..],
            // protoc refuses it. People who write `\d` in a pattern mean it as typed.
            None => {
                bytes.push(b'\\');
                rest = escaped;
            }
        }
    }
    bytes.extend(rest.as_bytes());
}

/// Appends what follows a backslash, and gives its length.
fn escape(text: &str, bytes: &mut Vec<u8>) -> Option<usize> {
    let code = |from: usize, most: usize, radix: u32| {
        let end = from + text[from..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        u32::from_str_radix(&text[from..end], radix).ok().map(|code| (code, end))
    };
    let first = text.chars().next()?;
    let (byte, length) = match first {
        '0'..='7' => code(0, 3, 8)?,
        'x' | 'X' => code(1, 2, 16)?,
        'u' | 'U' => {
            let (point, length) = code(1, if first == 'u' { 4 } else { 8 }, 16)?;
            bytes.extend(char::from_u32(point)?.encode_utf8(&mut [0; 4]).bytes());
            return Some(length);
        }
        '\\' | '\'' | '"' | '?' => (first.into(), 1),
        // These stand for the codes from 7 on.
        _ => (7 + "abtnvfr".find(first)? as u32, 1),
    };
    bytes.push(byte as u8);
    Some(length)
}

/// Bytes that are no UTF-8 are written `\xff`.
pub fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut text = String::new();
        for chunk in error.as_bytes().utf8_chunks() {
            let _ = write!(text, "{}{}", chunk.valid(), chunk.invalid().escape_ascii());
        }
        text
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_in_its_base() {
        for (typed, value) in
            [("010", "8"), ("-0x1F", "-31"), ("0", "0"), ("0.50", "0.5"), ("1e2", "100"), ("2.5f", "2.5")]
        {
            assert_eq!(number(typed), Value::parse_number(value), "{typed}");
        }
        assert_eq!(number("inf"), None);
    }

    #[test]
    fn escapes_stand_for_their_bytes() {
        for (typed, value) in
            [(r"\x41\101\u0041", "AAA"), (r"\303\251\n", "é\n"), (r"\\d\d\é", r"\d\d\é"), (r"\377", r"\xff")]
        {
            let mut bytes = Vec::new();
            unescape(typed, &mut bytes);
            assert_eq!(into_text(bytes), value, "{typed}");
        }
    }
}
