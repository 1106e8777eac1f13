//! The language of goals.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use crate::model::{Kinds, Value};
use crate::schema::Semantics::{self, Wire};
use crate::schema::json::{Assertion, Schema, SchemaId, Schemas};

/// An assertion of either side.
#[derive(Clone, Copy)]
pub struct SchemaNode<'a> {
    pub schemas: &'a Schemas,
    pub id: SchemaId,
}

impl<'a> SchemaNode<'a> {
    pub fn schema(self) -> &'a Schema {
        &self.schemas[self.id]
    }

    pub fn parts(self) -> impl ExactSizeIterator<Item = SchemaNode<'a>> + Clone {
        self.schema().parts.iter().map(move |id| SchemaNode { id: *id, ..self })
    }

    pub fn part(self, index: usize) -> Self {
        SchemaNode { id: self.parts[index], ..self }
    }

    pub fn closes(self) -> bool {
        self.schemas.closes(self.id)
    }

    pub fn in_place(self) -> impl Iterator<Item = SchemaNode<'a>> {
        self.schemas.in_place(&[self.id]).into_iter().map(move |id| SchemaNode { id, ..self })
    }

    /// Whether it lets an object have properties that are not named.
    pub fn admits_more_properties(self) -> bool {
        match &self.assertion {
            Assertion::PatternProperty(_) => !self.schemas.is_never(self.parts[0]),
            Assertion::Additional { .. } => !self.closes() && !self.schemas.is_anything(self.parts[0]),
            _ => false,
        }
    }

    /// The names of the properties that a `patternProperties` or `additionalProperties` applies to.
    pub fn covered_names(self) -> Goal<'a> {
        match &self.schema().assertion {
            Assertion::PatternProperty(pattern) => vec![Term::matching(pattern)],
            Assertion::Additional { names, patterns } => [Term::none_of(names)]
                .into_iter()
                .chain(patterns.iter().map(|pattern| Term::not_matching(pattern)))
                .collect(),
            _ => Vec::new(),
        }
    }
}

impl Deref for SchemaNode<'_> {
    type Target = Schema;
    fn deref(&self) -> &Schema {
        self.schema()
    }
}

impl PartialEq for SchemaNode<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.schemas, other.schemas)
    }
}

impl Eq for SchemaNode<'_> {}

impl Hash for SchemaNode<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// Terms that must all hold of one value.
pub type Goal<'a> = Vec<Term<'a>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Term<'a> {
    /// An assertion holds, or fails. Under `Contract`, `additionalProperties: false` rejects nothing, and a value
    /// that holds has only declared properties. Under `Wire`, it is as a validator sees it.
    Schema(Claim<'a>),
    Kinds(Kinds),
    Among(Rc<BTreeSet<Value>>),
    NotAmong(Rc<BTreeSet<Value>>),
    /// A string that matches, or does not.
    Pattern {
        pattern: &'a str,
        matches: bool,
    },
    Any(Rc<[Goal<'a>]>),
    /// An object that has this property, with such a value.
    Property(Rc<str>, Goal<'a>),
    /// An object without this property.
    Absent(&'a str),
    /// An object with some property of such a name and such a value.
    SomeProperty(Goal<'a>, Goal<'a>),
    /// An array with such an item at `from`, or with `onward` anywhere from there.
    SomeItem {
        from: usize,
        onward: bool,
        goal: Goal<'a>,
    },
}

impl<'a> Term<'a> {
    pub fn holds(node: SchemaNode<'a>, semantics: Semantics) -> Self {
        Self::Schema(Claim { node, holds: true, semantics })
    }

    pub fn fails(node: SchemaNode<'a>, semantics: Semantics) -> Self {
        Self::Schema(Claim { node, holds: false, semantics })
    }

    pub fn matching(pattern: &'a str) -> Self {
        Self::Pattern { pattern, matches: true }
    }

    pub fn not_matching(pattern: &'a str) -> Self {
        Self::Pattern { pattern, matches: false }
    }

    pub fn any(options: impl IntoIterator<Item = Goal<'a>>) -> Self {
        Self::Any(options.into_iter().collect())
    }

    pub fn none_of(names: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::NotAmong(Rc::new(names.into_iter().map(|name| Value::String(name.to_string())).collect()))
    }
}

/// Two variants of a `oneOf` hold at once.
pub fn two_of(one_of: SchemaNode<'_>) -> Term<'_> {
    let later = |first: usize| Term::any(one_of.parts().skip(first + 1).map(|second| vec![Term::holds(second, Wire)]));
    Term::any(one_of.parts().enumerate().map(|(index, first)| vec![Term::holds(first, Wire), later(index)]))
}

/// That an assertion holds, or fails.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Claim<'a> {
    pub node: SchemaNode<'a>,
    pub holds: bool,
    pub semantics: Semantics,
}

impl<'a> Claim<'a> {
    pub fn assertion(self) -> &'a Assertion {
        &self.node.schema().assertion
    }

    /// The same claim about another assertion.
    pub fn about(self, node: SchemaNode<'a>) -> Term<'a> {
        Term::Schema(Self { node, ..self })
    }

    /// Whether one assertion cannot meet this claim and the opposite one. It can hold under the contract's
    /// assumptions and still fail for a validator.
    pub fn excludes(self, opposite: Self) -> bool {
        let (holding, failing) = if self.holds { (self, opposite) } else { (opposite, self) };
        holding.semantics == Semantics::Wire || failing.semantics == Semantics::Contract
    }

    /// What a claim about a `Size` or `Contains` says of the count. `None` if no count meets it.
    pub fn count_limit(self) -> Option<CountLimit> {
        let (Assertion::Size { limit, upper, .. } | Assertion::Contains { limit, upper }) = *self.assertion() else {
            return Some(CountLimit::AtLeast(0));
        };
        match (self.holds, upper) {
            (true, true) => Some(CountLimit::AtMost(limit)),
            (true, false) => Some(CountLimit::AtLeast(limit)),
            (false, true) => Some(CountLimit::AtLeast(limit + 1)),
            (false, false) => limit.checked_sub(1).map(CountLimit::AtMost),
        }
    }
}

#[derive(Clone, Copy)]
pub enum CountLimit {
    AtLeast(usize),
    AtMost(usize),
}
