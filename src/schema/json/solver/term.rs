//! The language of goals.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use crate::model::{Kinds, Value};
use crate::schema::json::{Assertion, Schema, SchemaId, Schemas};

/// An assertion of either side.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub schemas: &'a Schemas,
    pub id: SchemaId,
}

impl<'a> Node<'a> {
    pub fn schema(self) -> &'a Schema {
        &self.schemas[self.id]
    }

    pub fn parts(self) -> impl ExactSizeIterator<Item = Node<'a>> + Clone {
        self.schema().parts.iter().map(move |id| Node { id: *id, ..self })
    }

    pub fn part(self, index: usize) -> Self {
        Node { id: self.parts[index], ..self }
    }

    pub fn closes(self) -> bool {
        self.schemas.closes(self.id)
    }

    pub fn in_place(self) -> impl Iterator<Item = Node<'a>> {
        self.schemas.in_place(&[self.id]).into_iter().map(move |id| Node { id, ..self })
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
            Assertion::PatternProperty(pattern) => vec![Term::Matches(pattern, true)],
            Assertion::Additional { names, patterns } => [Term::none_of(names)]
                .into_iter()
                .chain(patterns.iter().map(|pattern| Term::Matches(pattern, false)))
                .collect(),
            _ => Vec::new(),
        }
    }
}

impl Deref for Node<'_> {
    type Target = Schema;
    fn deref(&self) -> &Schema {
        self.schema()
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.schemas, other.schemas)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// Terms that must all hold of one value.
pub type Goal<'a> = Vec<Term<'a>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Term<'a> {
    /// The assertion holds, or fails. `assumed` applies the contract's assumptions: `additionalProperties: false`
    /// rejects nothing, and a value that holds has only declared properties.
    Schema {
        node: Node<'a>,
        holds: bool,
        assumed: bool,
    },
    Kinds(Kinds),
    /// The value is, or is not, one of these.
    Among(Rc<BTreeSet<Value>>, bool),
    /// A string that matches, or does not.
    Matches(&'a str, bool),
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
    pub fn holds(node: Node<'a>, assumed: bool) -> Self {
        Self::Schema { node, holds: true, assumed }
    }

    pub fn fails(node: Node<'a>, assumed: bool) -> Self {
        Self::Schema { node, holds: false, assumed }
    }

    pub fn any(options: impl IntoIterator<Item = Goal<'a>>) -> Self {
        Self::Any(options.into_iter().collect())
    }

    pub fn none_of(names: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::Among(Rc::new(names.into_iter().map(|name| Value::String(name.to_string())).collect()), false)
    }
}

/// Two variants of a `oneOf` hold at once.
pub fn two_of(one_of: Node<'_>) -> Term<'_> {
    let later = |first: usize| Term::any(one_of.parts().skip(first + 1).map(|second| vec![Term::holds(second, false)]));
    Term::any(one_of.parts().enumerate().map(|(index, first)| vec![Term::holds(first, false), later(index)]))
}
