//! How the back end refers to declarations, places and resolved types.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use crate::code::declarations::{Binding, Case, Declaration, Expr, Function, Member, Modifiers, Type};
use crate::code::language::Language;
use crate::code::serializers::Standard;
use crate::code::source::Source;
use crate::model::{Location, Value};

/// Something that a file declares. Two are equal if they are the same declaration.
pub struct In<'p, T> {
    pub source: &'p Source,
    pub own: &'p T,
}

pub type Decl<'p> = In<'p, Declaration>;
pub type Func<'p> = In<'p, Function>;

impl<T> Clone for In<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for In<'_, T> {}

impl<T> PartialEq for In<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.own, other.own)
    }
}

impl<T> Eq for In<'_, T> {}

impl<T> Hash for In<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.own, state);
    }
}

impl<T> Deref for In<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.own
    }
}

impl Decl<'_> {
    pub fn location(self) -> Location {
        self.source.at(self.at)
    }

    pub fn full_name(self) -> String {
        let parts = [&self.package].into_iter().chain(&self.outer).chain([&self.name]);
        parts.filter(|part| !part.is_empty()).map(String::as_str).collect::<Vec<_>>().join(".")
    }

    pub fn is_in_test(self) -> bool {
        self.source.is_test || self.modifiers.has(Modifiers::TEST)
    }
}

/// Where a name or an expression stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope<'p> {
    /// The file's own statements, if in no other function.
    pub function: Func<'p>,
    /// The type around it, with its arguments.
    pub this: Option<Ty>,
    /// The function's type arguments, as a tuple.
    pub arguments: Option<Ty>,
}

impl<'p> Scope<'p> {
    pub fn of_file(source: &'p Source) -> Self {
        Self { function: In { source, own: &source.module().functions[0] }, this: None, arguments: None }
    }

    pub fn source(self) -> &'p Source {
        self.function.source
    }

    pub fn language(self) -> Language {
        self.source().language
    }

    /// Its function and those around that, innermost first. The file's own statements are last.
    pub fn functions(self) -> impl Iterator<Item = Func<'p>> {
        std::iter::successors(Some(self.function), |inner| {
            let outer = &inner.source.module().functions[inner.parent];
            (!std::ptr::eq(outer, inner.own)).then_some(In { source: inner.source, own: outer })
        })
    }
}

#[derive(Clone)]
pub enum Item<'p> {
    Type(Decl<'p>),
    Function(Func<'p>),
    Variable(In<'p, Binding>),
    Member(Decl<'p>, &'p Member),
    Case(Decl<'p>, &'p Case),
    /// Not in the repository. The module is empty if no import names it.
    Outside {
        module: String,
        name: String,
    },
}

/// TypeScript may have a type and a value of one name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wanted {
    Type,
    Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty(pub(super) usize);

impl Ty {
    pub const UNKNOWN: Self = Self(0);
    pub const ANY: Self = Self(1);
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form<'p> {
    Unknown,
    /// Anything, or a type parameter with its bound.
    Open(Option<Ty>),
    Declared(Decl<'p>, Vec<Ty>),
    /// Not in the repository. The module is empty if no import names it.
    Outside {
        module: String,
        name: String,
        arguments: Vec<Ty>,
    },
    /// With the name that it was written as.
    Scalar(Standard, &'p str),
    List(Ty),
    Map(Ty),
    Tuple(Vec<Ty>),
    Nullable(Ty),
    Optional(Ty),
    Union(Vec<Ty>),
    Intersection(Vec<Ty>),
    Literal(Value),
    /// `Type::Object`, or the type of an object literal.
    Object(In<'p, Type>, Scope<'p>),
    Value(In<'p, Expr>, Scope<'p>),
    Index(Ty, Ty),
    Keys(Ty),
    Limited(Ty, Vec<(&'static str, Value)>),
    Behaviour,
    /// Known by its spelling alone.
    Other(String),
}

impl Form<'_> {
    /// The types that it is made of.
    pub fn inner(&self) -> Vec<Ty> {
        match self {
            Self::Declared(_, all)
            | Self::Outside { arguments: all, .. }
            | Self::Tuple(all)
            | Self::Union(all)
            | Self::Intersection(all) => all.clone(),
            Self::List(one)
            | Self::Map(one)
            | Self::Nullable(one)
            | Self::Optional(one)
            | Self::Keys(one)
            | Self::Limited(one, _)
            | Self::Open(Some(one)) => vec![*one],
            Self::Index(object, key) => vec![*object, *key],
            Self::Object(_, scope) => scope.this.into_iter().collect(),
            _ => Vec::new(),
        }
    }
}
