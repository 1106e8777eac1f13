//! The range and the encoding of each integer type, and the scalar inside each wrapper.

use super::Target;
use crate::syntax::protobuf::Scalar;

/// How a whole number is written. Types that share one read each other's values, as far as they fit.
#[derive(PartialEq, Eq, Clone, Copy)]
pub enum Integers {
    Varint,
    ZigZag,
    Fixed32,
    Fixed64,
}

pub struct IntegerType {
    pub encoding: Integers,
    pub least: i128,
    pub most: i128,
}

impl Target {
    pub fn integers(&self) -> Option<IntegerType> {
        let signed = |encoding, bits: u32| {
            Some(IntegerType { encoding, least: -(1 << (bits - 1)), most: (1 << (bits - 1)) - 1 })
        };
        let unsigned = |encoding, bits: u32| Some(IntegerType { encoding, least: 0, most: (1 << bits) - 1 });
        match self {
            Target::Scalar(Scalar::Bool) => unsigned(Integers::Varint, 1),
            Target::Scalar(Scalar::Int32) | Target::Enum(_) => signed(Integers::Varint, 32),
            Target::Scalar(Scalar::Int64) => signed(Integers::Varint, 64),
            Target::Scalar(Scalar::Uint32) => unsigned(Integers::Varint, 32),
            Target::Scalar(Scalar::Uint64) => unsigned(Integers::Varint, 64),
            Target::Scalar(Scalar::Sint32) => signed(Integers::ZigZag, 32),
            Target::Scalar(Scalar::Sint64) => signed(Integers::ZigZag, 64),
            Target::Scalar(Scalar::Fixed32) => unsigned(Integers::Fixed32, 32),
            Target::Scalar(Scalar::Sfixed32) => signed(Integers::Fixed32, 32),
            Target::Scalar(Scalar::Fixed64) => unsigned(Integers::Fixed64, 64),
            Target::Scalar(Scalar::Sfixed64) => signed(Integers::Fixed64, 64),
            _ => None,
        }
    }

    /// The scalar in a wrapper such as `google.protobuf.Int32Value`.
    pub fn wrapped(&self) -> Option<Scalar> {
        let Self::WellKnown(name) = self else { return None };
        Scalar::named(&name.strip_suffix("Value")?.to_lowercase())
    }
}
