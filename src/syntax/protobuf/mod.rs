//! Takes the text of a `.proto` file (proto2, proto3, editions 2023 and 2024) and gives its declarations.

mod lexer;
mod options;
mod parser;
mod tree;
mod validate;

pub use parser::parse;
pub use tree::{
    Declaration, Enum, EnumValue, Extension, Field, File, Import, Label, Message, Oneof, Scalar, Setting, TypeName,
    setting,
};
