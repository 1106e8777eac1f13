//! Avro types, with names resolved.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::sync::OnceLock;

use bigdecimal::ToPrimitive;
use rustc_hash::FxHashMap;

use crate::model::{Location, Retirement, Value};
use crate::schema::json::has_format;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);

/// Every Avro type of one side.
#[derive(Debug, Default)]
pub struct Types(Vec<Type>);

/// What a definition states that no decoder acts on.
pub type Attributes = BTreeMap<String, Value>;

#[derive(Debug)]
pub struct Type {
    pub shape: Shape,
    /// Records, enums and fixed types have one.
    pub name: Option<Name>,
    pub logical: Option<Logical>,
    pub doc: String,
    pub attributes: Attributes,
    /// An enum's `default` is none of its symbols, and may have meant any.
    pub has_flawed_default: bool,
    pub at: Location,
    branch_index: OnceLock<Box<BranchIndex>>,
}

/// A union may have thousands of branches, and each change to one asks which a decoder would take.
#[derive(Debug, Default)]
struct BranchIndex {
    by_short_name: FxHashMap<String, Vec<TypeId>>,
    has_unknown: bool,
}

#[derive(Debug)]
pub struct Name {
    pub full: String,
    /// As full names.
    pub aliases: Vec<String>,
}

#[derive(Debug)]
pub enum Shape {
    Primitive(Primitive),
    Record(Vec<Field>),
    Enum {
        symbols: Vec<String>,
        default: Option<String>,
    },
    Fixed(usize),
    Array(TypeId),
    Map(TypeId),
    Union(Vec<TypeId>),
    /// A use of a named type.
    Reference(TypeId),
    /// A name that no file defines.
    Unresolved(String),
    /// A flawed type, as it is written.
    Unreadable(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Primitive {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub aliases: Vec<String>,
    pub type_id: TypeId,
    pub default: Option<Value>,
    pub doc: String,
    pub retirement: Option<Box<Retirement>>,
    /// The record has two fields of this name, which is a flaw. This is the last.
    pub is_repeated: bool,
    /// One that stands beside the type, where it has no effect.
    pub misplaced_logical: Option<Logical>,
    pub attributes: Attributes,
    pub at: Location,
}

impl Primitive {
    const NAMES: [(&str, Self); 8] = [
        ("null", Self::Null),
        ("boolean", Self::Boolean),
        ("int", Self::Int),
        ("long", Self::Long),
        ("float", Self::Float),
        ("double", Self::Double),
        ("bytes", Self::Bytes),
        ("string", Self::String),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|(_, primitive)| *primitive)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

pub fn full_name(name: &str, namespace: &str) -> String {
    if name.contains('.') || namespace.is_empty() {
        name.trim_start_matches('.').to_owned()
    } else {
        format!("{namespace}.{name}")
    }
}

pub fn namespace_of(full: &str) -> &str {
    full.rsplit_once('.').map_or("", |(namespace, _)| namespace)
}

/// A name without its namespace.
pub fn unqualified(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Whether a parser takes it as a symbol. The specification allows only ASCII letters, and Java's parser takes all.
pub fn is_symbol(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric()) && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl Shape {
    /// Whether it is a type without parts, and the value is one of it, as a default or Avro's JSON encoding writes that.
    pub fn holds_leaf(&self, value: &Value) -> bool {
        let are_bytes = |text: &str| text.chars().all(|c| u8::try_from(c).is_ok());
        match (self, value) {
            (Self::Primitive(primitive), _) => match (primitive, value) {
                (Primitive::Null, Value::Null)
                | (Primitive::Boolean, Value::Bool(_))
                | (Primitive::Float | Primitive::Double, Value::Number(_))
                | (Primitive::String, Value::String(_)) => true,
                (Primitive::Int, Value::Number(number)) => number.is_integer() && number.to_i32().is_some(),
                (Primitive::Long, Value::Number(number)) => number.is_integer() && number.to_i64().is_some(),
                // JSON has no numbers for these.
                (Primitive::Float | Primitive::Double, Value::String(word)) => {
                    ["NaN", "Infinity", "-Infinity", "INF", "-INF"].contains(&word.as_str())
                }
                (Primitive::Bytes, Value::String(text)) => are_bytes(text),
                _ => false,
            },
            (Self::Fixed(size), Value::String(text)) => are_bytes(text) && value.size() == *size,
            (Self::Enum { symbols, .. }, Value::String(symbol)) => symbols.contains(symbol),
            _ => false,
        }
    }
}

impl Type {
    /// Whether the text is no value of its logical type.
    pub fn is_wrong_uuid(&self, text: &str) -> bool {
        matches!(&self.logical, Some(Logical::Standard(name)) if name == "uuid")
            && has_format("uuid", text) == Some(false)
    }

    /// The name of this branch in Avro's JSON encoding of a union.
    pub fn branch_name(&self) -> &str {
        match (&self.name, &self.shape) {
            (Some(name), _) => &name.full,
            (_, Shape::Primitive(primitive)) => primitive.name(),
            (_, Shape::Unresolved(name) | Shape::Unreadable(name)) => name,
            (_, Shape::Array(_)) => "array",
            (_, Shape::Map(_)) => "map",
            _ => "union",
        }
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.shape, Shape::Unreadable(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.shape, Shape::Primitive(Primitive::Null))
    }

    pub fn parts(&self) -> Vec<TypeId> {
        match &self.shape {
            Shape::Record(fields) => fields.iter().map(|field| field.type_id).collect(),
            Shape::Array(inner) | Shape::Map(inner) | Shape::Reference(inner) => vec![*inner],
            Shape::Union(branches) => branches.clone(),
            _ => Vec::new(),
        }
    }
}

impl Types {
    pub fn add(&mut self, shape: Shape, at: Location) -> TypeId {
        self.0.push(Type {
            shape,
            name: None,
            logical: None,
            doc: String::new(),
            attributes: Attributes::new(),
            has_flawed_default: false,
            at,
            branch_index: OnceLock::new(),
        });
        TypeId(self.0.len() as u32 - 1)
    }

    pub fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.0.len() as u32).map(TypeId)
    }

    /// The definition that a use of a name stands for.
    pub fn defined(&self, id: TypeId) -> TypeId {
        match self[id].shape {
            Shape::Reference(target) => target,
            _ => id,
        }
    }

    /// A union's branches; any other type is its own only branch.
    pub fn branches(&self, id: TypeId) -> Vec<TypeId> {
        match &self[id].shape {
            Shape::Union(branches) => branches.iter().map(|branch| self.defined(*branch)).collect(),
            _ => vec![self.defined(id)],
        }
    }

    /// The branches, in their order, that have this name or alias, in any namespace.
    pub fn branches_named(&self, id: TypeId, name: &str) -> &[TypeId] {
        self.branch_index(id).by_short_name.get(unqualified(name)).map_or(&[], Vec::as_slice)
    }

    /// Whether some branch is not defined here, or cannot be read.
    pub fn has_unknown_branch(&self, id: TypeId) -> bool {
        self.branch_index(id).has_unknown
    }

    /// Names must have been linked by now.
    fn branch_index(&self, id: TypeId) -> &BranchIndex {
        self[id].branch_index.get_or_init(|| {
            let mut index = Box::<BranchIndex>::default();
            for branch in self.branches(id) {
                let found = &self[branch];
                index.has_unknown |= matches!(found.shape, Shape::Unresolved(_) | Shape::Unreadable(_));
                let aliases = found.name.iter().flat_map(|name| &name.aliases).map(String::as_str);
                for name in BTreeSet::from_iter(aliases.chain([found.branch_name()]).map(unqualified)) {
                    index.by_short_name.entry(name.to_owned()).or_default().push(branch);
                }
            }
            index
        })
    }

    pub fn describe(&self, id: TypeId) -> String {
        let found = &self[self.defined(id)];
        let name = unqualified(found.branch_name());
        match (&found.logical, &found.shape) {
            (Some(Logical::Decimal { precision, scale }), _) => format!("decimal({precision}, {scale}) in {name}"),
            (Some(Logical::Standard(logical) | Logical::Custom(logical)), _) => format!("{name} ({logical})"),
            (_, Shape::Fixed(size)) => format!("{name} ({size} bytes)"),
            (_, Shape::Array(inner) | Shape::Map(inner)) => format!("{name} of {}", self.describe(*inner)),
            (_, Shape::Union(all)) => all.iter().map(|id| self.describe(*id)).collect::<Vec<_>>().join(" or "),
            _ => name.to_owned(),
        }
    }
}

impl Index<TypeId> for Types {
    type Output = Type;
    fn index(&self, id: TypeId) -> &Type {
        &self.0[id.0 as usize]
    }
}

impl IndexMut<TypeId> for Types {
    fn index_mut(&mut self, id: TypeId) -> &mut Type {
        &mut self.0[id.0 as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Logical {
    Decimal {
        precision: usize,
        scale: usize,
    },
    Standard(String),
    /// Not in the specification. A decoder ignores it, unless its users taught it the name.
    Custom(String),
}
