//! Logical types as a decoder sees them: an invalid one is ignored.

use super::model::Logical;
use super::{Primitive, Shape};
use crate::syntax::document::Doc;
use crate::words::names::is_among;

const ON_INT: &str = "date time-millis";
const ON_LONG: &str = "time-micros timestamp-millis timestamp-micros timestamp-nanos local-timestamp-millis \
    local-timestamp-micros local-timestamp-nanos";

impl Logical {
    /// As it is written, wherever that is. A decimal that lacks its numbers has only its name.
    pub fn written(doc: Doc<'_>) -> Option<Self> {
        let name = doc.text_of("logicalType")?;
        let count = |key| doc.get(key).map_or(Some(0), |number| number.count().ok());
        Some(match (name, count("precision"), count("scale")) {
            ("decimal", Some(precision @ 1..), Some(scale)) if scale <= precision => Self::Decimal { precision, scale },
            ("decimal" | "big-decimal" | "uuid" | "duration", ..) => Self::Standard(name.to_owned()),
            _ if is_among(ON_INT, name) || is_among(ON_LONG, name) => Self::Standard(name.to_owned()),
            _ => Self::Custom(name.to_owned()),
        })
    }

    /// An invalid logical type is ignored, and the type beneath it counts.
    pub fn fits(&self, shape: &Shape) -> bool {
        match (self, shape) {
            (Self::Custom(_), _) => !matches!(shape, Shape::Unresolved(_)),
            (Self::Decimal { .. }, Shape::Primitive(Primitive::Bytes)) => true,
            // One bit is the sign.
            (Self::Decimal { precision, .. }, Shape::Fixed(size)) => {
                *precision as f64 <= (8.0 * *size as f64 - 1.0) * std::f64::consts::LOG10_2
            }
            (Self::Decimal { .. }, _) => false,
            (Self::Standard(name), Shape::Primitive(Primitive::Int)) => is_among(ON_INT, name),
            (Self::Standard(name), Shape::Primitive(Primitive::Long)) => is_among(ON_LONG, name),
            (Self::Standard(name), Shape::Primitive(Primitive::String) | Shape::Fixed(16)) => name == "uuid",
            (Self::Standard(name), Shape::Primitive(Primitive::Bytes)) => name == "big-decimal",
            (Self::Standard(name), Shape::Fixed(12)) => name == "duration",
            (Self::Standard(_), _) => false,
        }
    }

    /// Whether `other` says the same, or adds a decimal's missing numbers.
    pub fn is_restated_by(&self, other: &Self) -> bool {
        self == other || matches!((self, other), (Self::Standard(name), Self::Decimal { .. }) if name == "decimal")
    }

    pub fn is_standard(&self) -> bool {
        !matches!(self, Self::Custom(_))
    }
}
