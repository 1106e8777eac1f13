//! One key of an object on the wire, as a serializer's rules make it from a member.

use crate::code::declarations::{At, Attribute, Doc, Kind, Member};
use crate::code::language::Language;
use crate::code::program::{Form, Func, Program, Scope, Ty};
use crate::code::serializers::{Encoding, Omit, Serializer, Standard, Switch, serializers};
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

impl Null {
    /// For a value of this type, in a place where the language says nothing of its references.
    pub fn of(program: &Program<'_>, ty: Ty, language: Language) -> Self {
        let is_reference = match (language, program.form(ty)) {
            (Language::Go, _) => program.lineage(ty).last().is_some_and(|last| {
                matches!(program.form(*last), Form::List(_) | Form::Map(_) | Form::Scalar(Standard::Bytes, _))
            }),
            (_, Form::Scalar(Standard::Bytes, _)) => true,
            (Language::CSharp, Form::Scalar(_, name)) => matches!(*name, "string" | "String" | "Uri"),
            (Language::CSharp, Form::Declared(decl, _)) => decl.kind != Kind::Enum,
            (Language::CSharp, Form::Nullable(_)) => false,
            (_, Form::Scalar(_, name)) => !name.starts_with(char::is_lowercase),
            _ => true,
        };
        if is_reference { Self::Unsaid } else { Self::AsTyped }
    }
}

#[derive(Clone)]
pub struct Converter<'p> {
    pub tokens: String,
    pub source: &'p Source,
    pub at: At,
}

impl<'p> Converter<'p> {
    pub fn method(method: Func<'p>) -> Self {
        Self { tokens: method.source.tokens(method.extent), source: method.source, at: method.at }
    }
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
    let mut knowing = serializers(source.language).filter(|own| list(own).contains(&attribute.name));
    let Some(used) = encoding.serializer else { return knowing.next().is_some() };
    // Both serializers of C# have a `JsonIgnore`, and neither heeds the other's.
    let is_of = |own: &Serializer| own.imports.iter().any(|module| source.at(attribute.at).text().starts_with(module));
    let is_foreign = |other: &Serializer| {
        other.name != used.name && (is_of(other) || !is_of(used) && imports(source, other) && !imports(source, used))
    };
    list(used).contains(&attribute.name)
        && (encoding.has(Switch::OptIn) || !used.needs_opt_in.contains(&attribute.name))
        && !knowing.any(is_foreign)
}

fn imports(source: &Source, serializer: &Serializer) -> bool {
    let is_its = |module: &String| serializer.imports.iter().any(|own| module.starts_with(own));
    source.module().imports.iter().any(|import| is_its(&import.module))
}

/// Where no call tells, the attributes that a file imports do.
pub fn serializer_of(source: &Source, encoding: Encoding) -> &'static Serializer {
    let mut all = serializers(source.language);
    let known = encoding.serializer.or_else(|| all.clone().find(|own| imports(source, own)));
    known.or_else(|| all.next()).expect("each language has one")
}

pub fn is_kotlinx(serializer: &Serializer) -> bool {
    serializer.name.starts_with("kotlinx")
}

/// Adds a field, in the place of an earlier one of its name.
pub fn put<'p>(fields: &mut indexmap::IndexMap<String, Field<'p>>, field: Field<'p>) {
    fields.insert(field.name.clone(), field);
}
