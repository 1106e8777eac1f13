//! How C#, Java and Kotlin tell the subtypes of a class apart.

use super::field::{counts, is_kotlinx, serializer_of};
use crate::code::declarations::{Argument, Attribute, Expr, Kind, Modifiers, attribute};
use crate::code::language::Language;
use crate::code::program::{Decl, Program, Ty};
use crate::code::serializers::Encoding;
use crate::model::Value;

/// Where a subtype's name is written.
pub enum Tag {
    Nowhere,
    /// As the value of this key, beside the fields.
    Under(String),
    /// As the one key of an object around the fields.
    Around,
}

pub struct Subtypes {
    pub tag: Tag,
    /// Each with its name. A base that is written without one has none.
    pub all: Vec<(Option<Value>, Ty)>,
}

struct Base<'a, 'p> {
    program: &'a Program<'p>,
    ty: Ty,
    decl: Decl<'p>,
    encoding: Encoding,
}

/// What a value of this type may be. `None` if it is written as its own fields and no more.
pub fn subtypes<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>, encoding: Encoding) -> Option<Subtypes> {
    let own = Base { program, ty, decl, encoding };
    let lineage = program.lineage(ty);
    let mut bases = lineage.iter().filter_map(|ty| Some(Base { ty: *ty, decl: program.decl(*ty)?, ..own }));
    // Only Jackson tags a value that is declared as the subtype.
    let tagging = bases.find(|base| base.info().is_some());
    let (naming, mut all) = (tagging.as_ref().unwrap_or(&own), own.listed());
    let is_closed = decl.modifiers.has(Modifiers::SEALED) && decl.source.language != Language::CSharp;
    if all.is_empty() && is_abstract(decl) && (is_closed || own.info().is_some()) {
        let concrete = program.subtypes(decl).into_iter().filter(|sub| !is_abstract(*sub));
        all.extend(concrete.map(|sub| (None, program.declared(sub))));
    }
    let is_listed = all.iter().any(|(_, sub)| program.decl(*sub) == Some(decl));
    if !is_abstract(decl) && !is_listed && (tagging.is_some() || !all.is_empty()) {
        all.push((None, ty));
    }
    for (name, sub) in all.iter_mut().filter(|_| decl.source.language != Language::CSharp) {
        let is_stated = name.is_some() && !naming.goes_by_class();
        *name = if is_stated { name.take() } else { program.decl(*sub).map(|sub| naming.name_of(sub)) };
    }
    let tag = naming.tag();
    let says_more = all.iter().any(|(_, sub)| *sub != ty) || !matches!(tag, Tag::Nowhere);
    (says_more && !all.is_empty()).then_some(Subtypes { tag, all })
}

fn is_abstract(decl: Decl<'_>) -> bool {
    decl.kind == Kind::Interface || decl.modifiers.has(Modifiers::ABSTRACT)
}

impl<'p> Base<'_, 'p> {
    fn marks(&self, name: &str) -> impl Iterator<Item = &'p Attribute> {
        let is_it = move |own: &&Attribute| {
            own.name == name && counts(own, |serializer| &serializer.subtypes, self.encoding, self.decl.source)
        };
        self.decl.own.attributes.iter().filter(is_it)
    }

    fn info(&self) -> Option<&'p Attribute> {
        self.marks("JsonTypeInfo").next()
    }

    fn goes_by_class(&self) -> bool {
        self.info().is_some_and(|info| info.mentions("CLASS"))
    }

    fn text(&self, value: Option<&'p Expr>) -> Option<String> {
        self.program.text(value?, self.program.inside(self.ty, self.decl))
    }

    /// The subtypes that its attributes list, with the names that they give.
    fn listed(&self) -> Vec<(Option<Value>, Ty)> {
        let (program, scope) = (self.program, self.program.inside(self.ty, self.decl));
        let mut entries: Vec<&[Argument]> = self.marks("JsonDerivedType").map(|own| &own.arguments[..]).collect();
        for argument in self.marks("JsonSubTypes").flat_map(|own| &own.arguments) {
            argument.value.for_each(&mut |inner| entries.extend(inner.as_call().map(|call| &call.arguments[..])));
        }
        let entry = |arguments: &'p [Argument]| {
            let sub = arguments.iter().find_map(|own| if let Expr::Type(ty) = &own.value { Some(ty) } else { None })?;
            Some((arguments.iter().find_map(|own| program.constant(&own.value, scope)), program.resolve(sub, scope)))
        };
        entries.into_iter().filter_map(entry).collect()
    }

    fn name_of(&self, sub: Decl<'p>) -> Value {
        let program = self.program;
        let binary_name = [&sub.outer[..], std::slice::from_ref(&sub.name)].concat().join("$");
        if self.goes_by_class() {
            return Value::String(format!("{}.{binary_name}", sub.package).trim_start_matches('.').to_owned());
        }
        let listed = self.listed().into_iter().find(|(_, ty)| program.decl(*ty) == Some(sub)).and_then(|own| own.0);
        let mark = ["SerialName", "JsonTypeName"].iter().find_map(|name| attribute(&sub.own.attributes, name));
        let stated = mark.and_then(|own| program.constant(own.value()?, program.inside(program.declared(sub), sub)));
        let is_full = is_kotlinx(serializer_of(self.decl.source, self.encoding));
        listed.or(stated).unwrap_or_else(|| Value::String(if is_full { sub.full_name() } else { binary_name }))
    }

    fn tag(&self) -> Tag {
        let under = |stated: Option<&'p Expr>, usual: &str| Tag::Under(self.text(stated).unwrap_or(usual.to_owned()));
        let is_elsewhere = |info: &Attribute| {
            let words = ["DEDUCTION", "NONE", "CUSTOM", "MINIMAL_CLASS", "WRAPPER_ARRAY", "EXTERNAL_PROPERTY"];
            words.iter().any(|word| info.mentions(word))
        };
        match self.info() {
            _ if self.decl.source.language == Language::CSharp => {
                let mark = self.marks("JsonPolymorphic").next();
                under(mark.and_then(|own| own.named("TypeDiscriminatorPropertyName")), "$type")
            }
            _ if is_kotlinx(serializer_of(self.decl.source, self.encoding)) => {
                let mark = self.marks("JsonClassDiscriminator").next();
                under(mark.and_then(Attribute::value), self.encoding.discriminator.unwrap_or("type"))
            }
            Some(info) if is_elsewhere(info) => Tag::Nowhere,
            Some(info) if info.mentions("WRAPPER_OBJECT") => Tag::Around,
            Some(info) => under(info.named("property"), if self.goes_by_class() { "@class" } else { "@type" }),
            None => Tag::Nowhere,
        }
    }
}
