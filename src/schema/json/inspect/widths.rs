//! Checks that a number fits a type with a stated width, such as `int32`.

use bigdecimal::{BigDecimal, ToPrimitive};

use crate::model::Location;
use crate::schema::json::Note;
use crate::words::regex;

/// The width in bits that the number does not fit in, if there is one. `at` is where the type is written.
pub fn exceeded(note: &Note, at: &Location, number: &BigDecimal) -> Option<u8> {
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
