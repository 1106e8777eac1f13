//! A protobuf file as parsed.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::model::{Problem, SourceFile, Span};

/// One parsed file. It does not depend on its imports, so both sides can share it.
#[derive(Debug)]
pub struct File {
    pub source: Arc<SourceFile>,
    pub package: String,
    pub imports: Vec<Import>,
    /// Nested ones too, each after its parent.
    pub messages: Vec<Message>,
    pub enums: Vec<Enum>,
    pub rpc_types: Vec<RpcType>,
    pub extensions: Vec<Extension>,
}

/// The request or the response of an rpc.
#[derive(Debug)]
pub struct RpcType {
    /// As written.
    pub name: String,
    /// Whether the rpc has a stream in either direction.
    pub streams: bool,
}

#[derive(Debug)]
pub struct Import {
    pub path: String,
    pub public: bool,
    pub span: Span,
}

/// What messages and enums have in common.
#[derive(Debug, Default)]
pub struct Declaration {
    pub full_name: String,
    pub name_span: Span,
    /// From the keyword to the closing brace.
    pub span: Span,
    pub comment: Span,
    /// The index of the enclosing message.
    pub parent: Option<usize>,
    pub options: Vec<OptionValue>,
    pub reserved_numbers: Vec<RangeInclusive<i64>>,
    pub reserved_names: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Message {
    pub declaration: Declaration,
    pub fields: Vec<Field>,
    pub oneofs: Vec<Oneof>,
}

#[derive(Debug)]
pub struct Oneof {
    pub name: String,
    pub span: Span,
    pub options: Vec<OptionValue>,
}

#[derive(Debug)]
pub struct Enum {
    pub declaration: Declaration,
    pub values: Vec<EnumValue>,
    pub open: bool,
}

#[derive(Debug)]
pub struct EnumValue {
    pub name: String,
    pub number: i64,
    pub span: Span,
    pub comments: [Span; 2],
    pub options: Vec<OptionValue>,
}

#[derive(Debug)]
pub struct Extension {
    pub extendee: String,
    pub scope: String,
    pub field: Field,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub number: i64,
    pub label: Label,
    pub map_key: Option<Scalar>,
    pub type_name: TypeName,
    /// What that name means, if the file alone settles it.
    pub own_type: Option<OwnType>,
    /// Encoded as a group, not with a length in front.
    pub delimited: bool,
    /// Whether a parser fails on a string that is no UTF-8.
    pub checks_utf8: bool,
    pub oneof: Option<usize>,
    pub options: Vec<OptionValue>,
    pub name_span: Span,
    pub type_span: Span,
    /// Above and behind the field.
    pub comments: [Span; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// proto3's default: zero and unset are the same.
    Implicit,
    Optional,
    Required,
    Repeated,
}

#[derive(Debug, PartialEq, Eq)]
pub enum TypeName {
    Scalar(Scalar),
    Named(String),
}

/// An index into the file's messages or enums.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OwnType {
    Message(usize),
    Enum(usize),
}

/// An option, with an aggregate spread into one setting per leaf: `buf.validate.field.string.min_len`.
/// An extension keeps its parentheses, unless the name starts with it.
#[derive(Debug, Default)]
pub struct OptionValue {
    pub name: String,
    pub value: String,
    pub span: Span,
    /// Where the innermost braces around it start, which tells the items of a list of messages apart.
    pub aggregate: usize,
    pub is_quoted: bool,
    /// `{}`, which has no leaves but is a value.
    pub is_empty_aggregate: bool,
}

pub fn setting<'a>(options: &'a [OptionValue], name: &str) -> Option<&'a str> {
    options.iter().find(|option| option.name == name).map(|option| option.value.as_str())
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    String,
    Bool,
    Int32,
    Int64,
    Uint32,
    Uint64,
    Sint32,
    Sint64,
    Fixed32,
    Fixed64,
    Sfixed32,
    Sfixed64,
    Float,
    Double,
    Bytes,
}

impl Scalar {
    const NAMES: [(&str, Self); 15] = [
        ("string", Self::String),
        ("bool", Self::Bool),
        ("int32", Self::Int32),
        ("int64", Self::Int64),
        ("uint32", Self::Uint32),
        ("uint64", Self::Uint64),
        ("sint32", Self::Sint32),
        ("sint64", Self::Sint64),
        ("fixed32", Self::Fixed32),
        ("fixed64", Self::Fixed64),
        ("sfixed32", Self::Sfixed32),
        ("sfixed64", Self::Sfixed64),
        ("float", Self::Float),
        ("double", Self::Double),
        ("bytes", Self::Bytes),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|(_, scalar)| *scalar)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

impl Declaration {
    pub fn name(&self) -> &str {
        &self.full_name[self.full_name.len() - self.name_span.range().len()..]
    }

    pub fn reserves(&self, number: i64) -> bool {
        self.reserved_numbers.iter().any(|range| range.contains(&number))
    }
}

impl Enum {
    pub fn number_of(&self, name: &str) -> Option<i64> {
        self.values.iter().find(|value| value.name == name).map(|value| value.number)
    }
}

impl Field {
    /// The type as a person would say it: `repeated Line`, `map<string, int32>`.
    pub fn type_text(&self) -> String {
        let name = match &self.type_name {
            TypeName::Scalar(scalar) => scalar.name(),
            TypeName::Named(name) => name,
        };
        match self.map_key {
            Some(key) => format!("map<{}, {name}>", key.name()),
            None if self.label == Label::Repeated => format!("repeated {name}"),
            None => name.to_owned(),
        }
    }
}

impl File {
    pub(super) fn problem(&self, span: Span, cause: impl Display) -> Problem {
        self.source.at(span).problem(cause)
    }

    /// Its messages and then its enums, at any depth.
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.messages.iter().map(|own| &own.declaration).chain(self.enums.iter().map(|own| &own.declaration))
    }

    /// The lines of a comment, without their markers.
    fn comment_lines(&self, comment: Span) -> impl Iterator<Item = &str> {
        let lines = self.source.text[comment.range()].lines();
        lines.map(|line| line.trim().trim_start_matches(['/', '*']).trim_end_matches("*/").trim())
    }

    /// A comment's words, without annotations such as `@sunset`.
    pub fn prose(&self, comments: &[Span]) -> String {
        let lines = comments.iter().flat_map(|span| self.comment_lines(*span)).filter(|line| !line.starts_with('@'));
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }
}
