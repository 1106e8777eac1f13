//! One key of an object on the wire, as a serializer's rules make it from a member.

use crate::code::declarations::{At, Attribute, Doc, Member};
use crate::code::program::{Program, Scope, Ty};
use crate::code::serializers::{Encoding, Omit, Serializer, serializers};
use crate::code::source::Source;

#[derive(Clone)]
pub struct Field<'p> {
    pub name: String,
    /// A naming policy that could not be traced may spell it in another way.
    pub is_loosely_spelled: bool,
    pub ty: Ty,
    pub presence: Presence,
    pub null: Null,
    /// Which of its values are left out.
    pub omit: Omit,
    /// How its value is written.
    pub encoding: Encoding,
    /// The tokens of the hand-written code that writes it.
    pub converter: Option<Converter<'p>>,
    pub attributes: Vec<&'p Attribute>,
    pub doc: Option<&'p Doc>,
    pub source: &'p Source,
    pub at: At,
    pub type_at: At,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// The decoder refuses an event without it.
    Required,
    /// It is always written, and the decoder does without it.
    Written,
    Optional,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Null {
    /// Only if its type says so.
    AsTyped,
    /// The language lets any reference be null, so nothing is said either way.
    Unsaid,
}

#[derive(Clone)]
pub struct Converter<'p> {
    pub tokens: String,
    pub source: &'p Source,
    pub at: At,
}

impl<'p> Field<'p> {
    pub fn new(name: &str, ty: Ty, source: &'p Source, at: At, encoding: Encoding) -> Self {
        Self {
            name: name.to_owned(),
            is_loosely_spelled: false,
            ty,
            presence: Presence::Written,
            null: Null::AsTyped,
            omit: Omit::Nothing,
            encoding,
            converter: None,
            attributes: Vec::new(),
            doc: None,
            source,
            at,
            type_at: at,
        }
    }

    pub fn of(program: &Program<'p>, member: &'p Member, scope: Scope<'p>, encoding: Encoding) -> Self {
        let computed = member.computed_name.as_ref().and_then(|name| program.constant(name, scope));
        let name = computed.map_or_else(|| member.name.clone(), |name| name.plain());
        Self {
            attributes: member.attributes.iter().collect(),
            doc: member.doc.as_ref(),
            type_at: member.type_at,
            ..Self::new(&name, program.member_type(member, scope), scope.source(), member.at, encoding)
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&'p Attribute> {
        self.attributes.iter().copied().find(|attribute| attribute.name == name)
    }

    /// Its attributes that count under the serializer, of those in one of the table's lists.
    pub fn marks(&self, list: fn(&Serializer) -> &Vec<String>) -> impl Iterator<Item = &'p Attribute> {
        self.attributes.iter().copied().filter(move |attribute| counts(attribute, list, self.encoding, self.source))
    }
}

/// Where the serializer is not known, the attributes of each count.
pub fn counts(
    attribute: &Attribute,
    list: fn(&Serializer) -> &Vec<String>,
    encoding: Encoding,
    source: &Source,
) -> bool {
    let is_in_use = |own: &&Serializer| encoding.serializer.is_none_or(|used| used.name == own.name);
    serializers(source.language).filter(is_in_use).any(|serializer| list(serializer).contains(&attribute.name))
}

/// Adds a field, in the place of an earlier one of its name.
pub fn put<'p>(fields: &mut indexmap::IndexMap<String, Field<'p>>, field: Field<'p>) {
    fields.insert(field.name.clone(), field);
}
