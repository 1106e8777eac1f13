//! JSON payloads as a graph of assertions, whichever format they were written in.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};

use bigdecimal::BigDecimal;
use rustc_hash::FxHashSet;

use crate::model::{Kinds, Location, Retirement, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SchemaId(u32);

/// Every JSON schema of one side.
#[derive(Debug, Default)]
pub struct Schemas {
    all: Vec<Schema>,
    /// Some field has `Note::AnySpelling`.
    pub has_loose_spellings: bool,
}

/// One assertion. A schema object is an `All` with one part per keyword.
#[derive(Debug)]
pub struct Schema {
    pub assertion: Assertion,
    pub parts: Vec<SchemaId>,
    /// The keyword that stated it, for messages.
    pub keyword: &'static str,
    pub at: Location,
    /// Description, title, default and examples, each after its keyword.
    pub words: Vec<(&'static str, String)>,
    /// The keywords that assert nothing, with their values: `x-...`, `javaType`, or one beside `$ref` in draft 7.
    pub ignored: Vec<(String, Value)>,
    pub retirement: Option<Box<Retirement>>,
    /// What an `External` names, once it is resolved against the `$id` around it.
    pub url: Option<Box<str>>,
    /// Its author meant it, but a validator of its dialect skips it: `const` in draft 4, say.
    pub advisory: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Assertion {
    All,
    AnyOf,
    OneOf,
    Not,
    /// Parts: the condition, then, else.
    If,
    Type(Kinds),
    Enum(BTreeSet<Value>),
    Bound {
        limit: BigDecimal,
        upper: bool,
        exclusive: bool,
    },
    MultipleOf(BigDecimal),
    /// The length of a string, array or object.
    Size {
        of: Kinds,
        limit: usize,
        upper: bool,
    },
    Pattern(String),
    /// The item at `from`, or with `onward` every item from there.
    Items {
        from: usize,
        onward: bool,
    },
    /// How many items match the part.
    Contains {
        limit: usize,
        upper: bool,
    },
    Unique,
    Property(String),
    /// Not `stated`: a table or map that does not say whether the field is required.
    Required {
        name: String,
        stated: bool,
    },
    PatternProperty(String),
    /// Applies to every property that none of these names and patterns covers.
    Additional {
        names: BTreeSet<String>,
        patterns: Vec<String>,
    },
    PropertyNames,
    Note(Note),
    /// A keyword that is only compared for equality, with the parts that it depends on.
    /// With `closes`, all that it does is forbid undeclared properties.
    Opaque {
        text: String,
        closes: bool,
    },
    /// An `unevaluatedProperties` or `unevaluatedItems` beside variants or conditions. Its part restates it.
    Unevaluated {
        of: Kinds,
        closes: bool,
    },
    /// A reference that leaves the repository.
    External(String),
    /// A keyword or schema with a flaw, which may have meant anything.
    Unread,
}

/// A promise to consumers that no validator checks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Note {
    /// `format`, `contentEncoding` or `contentMediaType`.
    Format(String),
    /// A type name that is known by its spelling alone.
    Named(String),
    /// The size of a number: `int` has 32 bits, `long` 64.
    Bits(u8),
    /// An integer of that size has no sign.
    Unsigned,
    /// The size of a floating-point number, where the JSON type does not tell it from an integer.
    FloatBits(u8),
    OpenEnum(BTreeSet<Value>),
    /// The property by which consumers pick a subtype, and the subtype that each of its values stands for.
    Discriminator {
        property: String,
        mapping: BTreeMap<String, String>,
    },
    /// The number that is written for each name of an enum. With `may_be_named`, the name may be written instead.
    Numbered {
        numbers: BTreeMap<String, Value>,
        may_be_named: bool,
    },
    /// A naming policy that is not known decides how the field's name is spelled.
    AnySpelling,
    /// A reader fills the field in where an event lacks it.
    Filled,
    /// A reader refuses an event that lacks the field, although the writer may leave it out.
    Demanded,
    /// The value was only seen in an example, so it fits whatever shares a JSON type with it.
    Sample,
    /// A table's cell that should say whether the field is required has a flaw.
    UnclearRequirement,
    /// The same for whether it may be null.
    UnclearNull,
    /// Where a field's value comes from.
    Source {
        from: String,
        immutable: bool,
    },
}

impl Assertion {
    /// Those of an `enum` or a `const`.
    pub fn values(&self) -> Option<&BTreeSet<Value>> {
        if let Self::Enum(values) = self { Some(values) } else { None }
    }

    /// The types that it leaves a value, its parts aside.
    pub fn kinds(&self) -> Kinds {
        match self {
            Self::Type(kinds) => *kinds,
            Self::Enum(values) => Kinds::of(values),
            _ => Kinds::ALL,
        }
    }
}

impl Schema {
    /// Whether the two say the same, their parts aside. An outside reference may be spelled in another way.
    pub fn asserts_as(&self, other: &Self) -> bool {
        self.assertion == other.assertion || self.url.is_some() && self.url == other.url
    }
}

impl Schemas {
    pub fn add(&mut self, assertion: Assertion, parts: Vec<SchemaId>, keyword: &'static str, at: Location) -> SchemaId {
        self.has_loose_spellings |= assertion == Assertion::Note(Note::AnySpelling);
        self.all.push(Schema {
            assertion,
            parts,
            keyword,
            at,
            words: Vec::new(),
            ignored: Vec::new(),
            retirement: None,
            url: None,
            advisory: false,
        });
        SchemaId(self.all.len() as u32 - 1)
    }

    pub fn leaf(&mut self, assertion: Assertion, keyword: &'static str, at: Location) -> SchemaId {
        self.add(assertion, Vec::new(), keyword, at)
    }

    pub fn all(&mut self, parts: Vec<SchemaId>, at: Location) -> SchemaId {
        self.add(Assertion::All, parts, "allOf", at)
    }

    pub fn size(&self) -> usize {
        self.all.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = SchemaId> + use<> {
        (0..self.all.len() as u32).map(SchemaId)
    }

    /// The roots, and whatever `descend` leads to from them, each once, in the order written.
    pub fn reach(&self, roots: &[SchemaId], descend: impl Fn(&Schema) -> bool) -> Vec<SchemaId> {
        let (mut found, mut entered) = (Vec::new(), FxHashSet::default());
        let mut waiting: Vec<SchemaId> = roots.iter().rev().copied().collect();
        while let Some(id) = waiting.pop() {
            if entered.insert(id) {
                found.push(id);
                let parts = if descend(&self[id]) { &self[id].parts[..] } else { &[] };
                entered.reserve(parts.len());
                found.reserve(parts.len());
                waiting.extend(parts.iter().rev());
            }
        }
        found
    }

    /// Everything that must hold at once, through `allOf` and `$ref`.
    pub fn flatten(&self, roots: &[SchemaId]) -> Vec<SchemaId> {
        self.reach(roots, |schema| schema.assertion == Assertion::All)
    }

    /// Everything that may apply to the same value, through variants and conditions too.
    pub fn in_place(&self, roots: &[SchemaId]) -> Vec<SchemaId> {
        use Assertion::{All, AnyOf, If, OneOf};
        self.reach(roots, |schema| matches!(schema.assertion, All | AnyOf | OneOf | If))
    }

    /// What these schemas of one field say of its retirement, through `allOf` and `$ref`.
    pub fn retirement(&self, roots: &[SchemaId]) -> Option<Retirement> {
        let stated = self.flatten(roots).into_iter().filter_map(|id| self[id].retirement.as_deref().cloned());
        stated.reduce(Retirement::and)
    }

    /// The properties that an object's schemas require, if only in a variant or under a condition. A table that does
    /// not say requires its fields.
    pub fn demanded(&self, roots: &[SchemaId]) -> FxHashSet<&str> {
        let own = self.reach(roots, |schema| !matches!(schema.assertion, Assertion::Property(_)));
        let names = own.into_iter().filter_map(|id| match &self[id].assertion {
            Assertion::Required { name, .. } => Some(name.as_str()),
            _ => None,
        });
        names.collect()
    }

    /// Whether the note is one of the schema's own parts.
    pub fn has_note(&self, id: SchemaId, note: &Note) -> bool {
        self[id].parts.iter().any(|part| matches!(&self[*part].assertion, Assertion::Note(own) if own == note))
    }

    /// The schema `false`.
    pub fn is_never(&self, id: SchemaId) -> bool {
        self[id].assertion == Assertion::Type(Kinds::NONE)
    }

    /// The schema `true`, or one of words alone.
    pub fn is_anything(&self, id: SchemaId) -> bool {
        self[id].assertion == Assertion::All && self[id].parts.is_empty()
    }

    /// Whether all that the assertion does is forbid undeclared properties.
    pub fn closes(&self, id: SchemaId) -> bool {
        match self[id].assertion {
            Assertion::Additional { .. } => self.is_never(self[id].parts[0]),
            Assertion::Opaque { closes, .. } | Assertion::Unevaluated { closes, .. } => closes,
            _ => false,
        }
    }
}

impl Index<SchemaId> for Schemas {
    type Output = Schema;
    fn index(&self, id: SchemaId) -> &Schema {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<SchemaId> for Schemas {
    fn index_mut(&mut self, id: SchemaId) -> &mut Schema {
        &mut self.all[id.0 as usize]
    }
}
