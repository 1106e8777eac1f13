//! What a source file says, in terms that all languages share.
//!
//! Hashing leaves places out, so two files that differ only in layout hash alike.

use std::hash::{Hash, Hasher};
use std::ops::{BitOr, BitOrAssign};

use crate::model::Span;

#[derive(Debug, Clone, Copy, Default)]
pub struct At(pub Span);

impl Hash for At {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[derive(Debug, Default)]
pub struct Module {
    /// The package or first namespace that the file states.
    pub package: String,
    pub imports: Vec<Import>,
    pub types: Vec<Declaration>,
    /// The first has no name, and holds the file's own statements and constants.
    pub functions: Vec<Function>,
    /// Syntax errors outside the bodies of functions.
    pub errors: Vec<Span>,
    /// C#'s `#nullable`, if the file has one.
    pub checks_null: Option<bool>,
}

#[derive(Debug, Hash)]
pub struct Import {
    /// As written, but with dots for Rust's `::`.
    pub module: String,
    pub item: Imported,
    /// What the file calls it. Empty for `Everything`.
    pub alias: String,
}

#[derive(Debug, Hash, PartialEq, Eq)]
pub enum Imported {
    Module,
    Name(String),
    Everything,
}

#[derive(Debug, Default, Hash)]
pub struct Declaration {
    pub name: String,
    pub package: String,
    /// The types that it is nested in, outermost first.
    pub outer: Vec<String>,
    pub kind: Kind,
    pub modifiers: Modifiers,
    pub generics: Vec<Generic>,
    pub bases: Vec<Type>,
    /// What it hands to its base's constructor, or Python's class keywords.
    pub base_arguments: Vec<Argument>,
    pub members: Vec<Member>,
    pub cases: Vec<Case>,
    /// What an alias, or a Go type that is no struct, stands for.
    pub target: Option<Type>,
    pub attributes: Vec<Attribute>,
    pub doc: Option<Doc>,
    /// A syntax error may have hidden some of it.
    pub is_spoiled: bool,
    pub at: At,
    pub extent: At,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    #[default]
    Class,
    Record,
    Interface,
    Enum,
    Alias,
    /// Rust's `impl`, which adds to a type that is declared elsewhere.
    Extension,
}

#[derive(Debug, Clone, Hash)]
pub struct Generic {
    pub name: String,
    pub bound: Option<Type>,
    pub default: Option<Type>,
}

#[derive(Debug, Clone, Default, Hash)]
pub struct Member {
    pub name: String,
    /// TypeScript's `[Kind.Created]: ...`.
    pub computed_name: Option<Expr>,
    pub ty: Type,
    pub value: Option<Expr>,
    pub modifiers: Modifiers,
    pub attributes: Vec<Attribute>,
    pub doc: Option<Doc>,
    pub at: At,
    pub type_at: At,
}

/// One case of an enum.
#[derive(Debug, Default, Hash)]
pub struct Case {
    pub name: String,
    pub value: Option<Expr>,
    /// What Java and Kotlin hand to the enum's constructor.
    pub arguments: Vec<Argument>,
    /// What a Rust variant holds.
    pub content: Option<Type>,
    pub attributes: Vec<Attribute>,
    pub doc: Option<Doc>,
    pub at: At,
}

/// A comment that may hold tags. Others are not kept.
#[derive(Debug, Clone, Hash)]
pub struct Doc {
    pub text: String,
    pub at: At,
}

/// Also an annotation, a decorator, or a key of a Go tag.
#[derive(Debug, Clone, Hash)]
pub struct Attribute {
    /// Without its namespace, and without C#'s `Attribute`.
    pub name: String,
    pub arguments: Vec<Argument>,
    pub at: At,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Modifiers(u32);

impl Modifiers {
    pub const NONE: Self = Self(0);
    pub const PUBLIC: Self = Self(1);
    pub const STATIC: Self = Self(1 << 1);
    pub const ABSTRACT: Self = Self(1 << 2);
    pub const SEALED: Self = Self(1 << 3);
    pub const PARTIAL: Self = Self(1 << 4);
    /// C#'s `required`.
    pub const REQUIRED: Self = Self(1 << 5);
    /// It may be left out, as with TypeScript's `?`.
    pub const OPTIONAL: Self = Self(1 << 6);
    /// No serializer writes it: `transient`, `#private`, or a parameter that is no property.
    pub const HIDDEN: Self = Self(1 << 7);
    /// A property, as against a field.
    pub const PROPERTY: Self = Self(1 << 8);
    /// A property that stores nothing.
    pub const COMPUTED: Self = Self(1 << 9);
    /// A parameter of the primary constructor.
    pub const POSITIONAL: Self = Self(1 << 10);
    /// A Go field without a name.
    pub const EMBEDDED: Self = Self(1 << 11);
    /// It stands for its one member, as a value class does.
    pub const TRANSPARENT: Self = Self(1 << 12);
    /// It is compiled only for tests.
    pub const TEST: Self = Self(1 << 13);
    /// Its value is its only one.
    pub const CONSTANT: Self = Self(1 << 14);
    /// It describes data, and is no data itself: a zod or marshmallow schema.
    pub const SCHEMA: Self = Self(1 << 15);

    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Modifiers {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Debug, Clone, Default, Hash)]
pub enum Type {
    /// None is written.
    #[default]
    Unstated,
    Any,
    /// The path has dots between its parts.
    Named(String, Vec<Type>),
    List(Box<Type>),
    /// From strings to this.
    Map(Box<Type>),
    Tuple(Vec<Type>),
    Nullable(Box<Type>),
    /// The member may be left out.
    Optional(Box<Type>),
    Union(Vec<Type>),
    /// Of members with one name, the last counts.
    Intersection(Vec<Type>),
    /// Exactly this constant.
    Literal(Expr),
    Object(Vec<Member>),
    /// `T["key"]`.
    Index(Box<Type>, Box<Type>),
    /// `keyof T`.
    Keys(Box<Type>),
    /// `typeof value`.
    Of(Expr),
    /// With limits, each under a keyword of JSON Schema. `min` and `max` depend on the type.
    Limited(Box<Type>, Vec<(&'static str, Expr)>),
    /// A function or a channel.
    Behaviour,
    /// One that is not understood, by its tokens.
    Other(String),
}

#[derive(Debug, Default, Hash)]
pub struct Function {
    pub name: String,
    /// The type that it is a method of.
    pub owner: Option<String>,
    /// What its body calls the value that it is a method of, where the language leaves that open.
    pub receiver: Option<Parameter>,
    /// The function that it is nested in.
    pub parent: usize,
    pub generics: Vec<Generic>,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
    pub modifiers: Modifiers,
    pub attributes: Vec<Attribute>,
    pub doc: Option<Doc>,
    /// In the order written, without the branches and loops around them.
    pub body: Vec<Statement>,
    pub at: At,
    pub extent: At,
}

#[derive(Debug, Default, Hash)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub attributes: Vec<Attribute>,
}

#[derive(Debug, Hash)]
pub enum Statement {
    Bind(Binding),
    /// To a member or an item.
    Assign(Expr, Expr),
    Return(Expr),
    Evaluate(Expr),
}

/// A variable gets a value.
#[derive(Debug, Hash)]
pub struct Binding {
    pub name: String,
    pub ty: Type,
    pub value: Expr,
    /// It makes a new variable, which ends with `block`.
    pub declares: bool,
    /// The whole statement.
    pub at: At,
    pub block: At,
}

#[derive(Debug, Clone, Default, Hash)]
pub enum Expr {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    /// In decimal.
    Number(String),
    Text(String),
    /// `this` is the value that a method belongs to, in every language.
    Name(String, At),
    Member(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    /// Some element of a collection.
    Element(Box<Expr>),
    Call(Box<Call>),
    Object(Vec<Entry>, At),
    List(Vec<Expr>),
    /// Texts, one after the other.
    Join(Vec<Expr>),
    /// One of several, as a condition decides.
    Either(Vec<Expr>),
    /// By what it returns. Its statements are among those of the function around it.
    Lambda(Box<Expr>),
    Cast(Box<Type>, Box<Expr>),
    /// `typeof(T)` or `T.class`.
    Type(Box<Type>),
}

#[derive(Debug, Clone, Default, Hash)]
pub struct Call {
    pub receiver: Option<Expr>,
    pub name: String,
    /// The type after `new`, or before a struct literal.
    pub constructs: Option<Type>,
    pub type_arguments: Vec<Type>,
    /// With the members that an initializer sets.
    pub arguments: Vec<Argument>,
    pub at: At,
}

#[derive(Debug, Clone, Hash)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Expr,
}

#[derive(Debug, Clone, Hash)]
pub struct Entry {
    /// `None` spreads the value's own entries.
    pub key: Option<Expr>,
    pub value: Expr,
    pub at: At,
}

pub const THIS: &str = "this";
pub const CONSTRUCTOR: &str = "constructor";

/// `C` for `a.b.C`.
pub fn last_part(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

pub fn attribute<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| attribute.name == name)
}

/// By the language's own mark. A `@deprecated` in the comment is a tag like any other.
pub fn is_deprecated<'a>(attributes: impl IntoIterator<Item = &'a Attribute>, doc: Option<&Doc>) -> bool {
    let marks = |own: &Attribute| {
        matches!(own.name.as_str(), "Deprecated" | "deprecated" | "Obsolete")
            || own.named("deprecated").is_some_and(|value| !matches!(value, Expr::Bool(false)))
    };
    attributes.into_iter().any(marks) || doc.is_some_and(|doc| doc.text.contains("// Deprecated:"))
}

pub fn named<'a>(arguments: &'a [Argument], name: &str) -> Option<&'a Expr> {
    arguments.iter().find(|argument| argument.name.as_deref() == Some(name)).map(|argument| &argument.value)
}

pub fn positional(arguments: &[Argument]) -> impl Iterator<Item = &Expr> {
    arguments.iter().filter(|argument| argument.name.is_none()).map(|argument| &argument.value)
}

impl Attribute {
    /// Its one main argument, which may be written with a name.
    pub fn value(&self) -> Option<&Expr> {
        let by_name = || ["value", "Value", "Name", "PropertyName"].iter().find_map(|name| self.named(name));
        positional(&self.arguments).next().or_else(by_name)
    }

    pub fn named(&self, name: &str) -> Option<&Expr> {
        named(&self.arguments, name)
    }

    /// Whether a name is among its arguments, as `Always` is in `Required = Required.Always`.
    pub fn mentions(&self, word: &str) -> bool {
        let mut found = false;
        for argument in &self.arguments {
            argument.value.for_each_word(&mut |own| found |= own == word);
        }
        found
    }
}

impl Argument {
    pub fn positional(value: Expr) -> Self {
        Self { name: None, value }
    }
}

impl Type {
    pub fn named(path: impl Into<String>) -> Self {
        Self::Named(path.into(), Vec::new())
    }

    /// The last part of its name, if it has one.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(path, _) => Some(last_part(path)),
            Self::Nullable(inner) => inner.name(),
            _ => None,
        }
    }

    pub fn arguments(&self) -> &[Type] {
        if let Self::Named(_, arguments) = self { arguments } else { &[] }
    }

    pub fn is_stated(&self) -> bool {
        !matches!(self, Self::Unstated)
    }

    /// Itself and the types that are written inside it.
    pub fn for_each<'a>(&'a self, visit: &mut impl FnMut(&'a Type)) {
        visit(self);
        match self {
            Self::Named(_, inner) | Self::Tuple(inner) | Self::Union(inner) | Self::Intersection(inner) => {
                inner.iter().for_each(|ty| ty.for_each(visit));
            }
            Self::List(inner)
            | Self::Map(inner)
            | Self::Nullable(inner)
            | Self::Optional(inner)
            | Self::Index(inner, _)
            | Self::Limited(inner, _) => inner.for_each(visit),
            Self::Object(members) => members.iter().for_each(|member| member.ty.for_each(visit)),
            _ => {}
        }
    }
}

impl Expr {
    pub fn member(self, name: impl Into<String>) -> Self {
        Self::Member(Box::new(self), name.into())
    }

    /// `a.b.c`, if it is nothing but names.
    pub fn path(&self) -> Option<String> {
        match self {
            Self::Name(name, _) => Some(name.clone()),
            Self::Member(object, name) => Some(format!("{}.{name}", object.path()?)),
            _ => None,
        }
    }

    /// The name that it ends in.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Name(name, _) | Self::Member(_, name) => Some(name),
            Self::Call(call) => Some(&call.name),
            Self::Type(ty) => ty.name(),
            _ => None,
        }
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// Itself and the expressions inside it.
    pub fn for_each<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match self {
            Self::Member(inner, _) | Self::Element(inner) | Self::Lambda(inner) | Self::Cast(_, inner) => {
                inner.for_each(visit);
            }
            Self::Index(object, index) => [object, index].into_iter().for_each(|inner| inner.for_each(visit)),
            Self::Call(call) => {
                let arguments = call.arguments.iter().map(|argument| &argument.value);
                call.receiver.iter().chain(arguments).for_each(|inner| inner.for_each(visit));
            }
            Self::Object(entries, _) => entries.iter().for_each(|entry| entry.value.for_each(visit)),
            Self::List(inner) | Self::Join(inner) | Self::Either(inner) => {
                inner.iter().for_each(|inner| inner.for_each(visit));
            }
            _ => {}
        }
    }

    pub fn for_each_word<'a>(&'a self, visit: &mut impl FnMut(&'a str)) {
        self.for_each(&mut |inner| inner.name().into_iter().for_each(&mut *visit));
    }
}

impl Statement {
    pub fn value(&self) -> &Expr {
        match self {
            Self::Bind(Binding { value, .. })
            | Self::Assign(_, value)
            | Self::Return(value)
            | Self::Evaluate(value) => value,
        }
    }
}

impl Function {
    pub fn calls(&self) -> Vec<&Call> {
        let mut calls = Vec::new();
        for statement in &self.body {
            statement.value().for_each(&mut |inner| calls.extend(inner.as_call()));
        }
        calls
    }

    pub fn results(&self) -> impl Iterator<Item = &Expr> {
        self.body
            .iter()
            .filter_map(|statement| if let Statement::Return(value) = statement { Some(value) } else { None })
    }

    pub fn bindings(&self) -> impl DoubleEndedIterator<Item = &Binding> {
        self.body
            .iter()
            .filter_map(|statement| if let Statement::Bind(binding) = statement { Some(binding) } else { None })
    }
}
