//! A parser for `.proto` files: proto2, proto3, and the editions 2023 and 2024.

mod lexer;
mod literals;
mod options;
mod own_types;
mod parser;
mod tree;
mod validate;

pub use literals::number;
pub use parser::parse;
pub use tree::{
    Declaration, Enum, EnumValue, Extension, Field, File, Import, Label, Message, Oneof, OptionValue, OwnType, RpcType,
    Scalar, TypeName, setting,
};
