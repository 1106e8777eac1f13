//! The types in a piece of code that stands alone, as in a page. No name is resolved, so a type stays as it is written.

use super::declarations::{Attribute, Declaration, Expr, Kind, Member, Modifiers, Type};
use super::language::Language;
use super::languages;
use super::serializers::serializers;
use crate::model::Span;

pub struct SnippetType {
    pub name: String,
    pub name_span: Span,
    pub span: Span,
    pub members: Vec<SnippetMember>,
    /// A syntax error may have hidden some of it.
    pub is_spoiled: bool,
}

pub struct SnippetMember {
    /// On the wire, if an attribute states it.
    pub name: String,
    pub name_span: Span,
    pub type_span: Span,
    pub is_optional: bool,
    /// Those of an object type that is written in place, or of the items of a list of them.
    pub members: Vec<SnippetMember>,
    pub is_list: bool,
}

/// Without a language, the one counts that reads the most members, and of those the first without an error.
pub fn types_in(text: &str, language: Option<Language>) -> Vec<SnippetType> {
    use Language::{CSharp, Go, Java, Kotlin, Python, Rust, TypeScript};
    let all = [TypeScript, CSharp, Java, Kotlin, Go, Python, Rust];
    let candidates = all.into_iter().filter(|own| language.is_none_or(|stated| stated == *own));
    let readings = candidates.map(|language| {
        let module = languages::parse(language, "snippet.ts", text);
        let types: Vec<SnippetType> = module.types.iter().filter_map(|own| declared(own, language)).collect();
        let typed = types.iter().flat_map(|own| &own.members).count();
        (types, (std::cmp::Reverse(typed), !module.errors.is_empty()))
    });
    readings.min_by_key(|(_, rank)| *rank).map(|(types, _)| types).unwrap_or_default()
}

fn declared(declaration: &Declaration, language: Language) -> Option<SnippetType> {
    let mut written = Vec::from_iter(&declaration.members);
    let mut parts = Vec::from_iter(&declaration.target);
    while let Some(part) = parts.pop() {
        match part {
            Type::Object(members) => written.extend(members),
            Type::Intersection(inner) => parts.extend(inner.iter().rev()),
            _ => {}
        }
    }
    let members = members(written, language);
    (!members.is_empty() && declaration.kind != Kind::Enum).then(|| SnippetType {
        name: declaration.name.clone(),
        name_span: declaration.at.0,
        span: declaration.extent.0,
        members,
        is_spoiled: declaration.is_spoiled,
    })
}

/// A page shows a type for its fields, so a private one counts too.
fn members<'d>(written: impl IntoIterator<Item = &'d Member>, language: Language) -> Vec<SnippetMember> {
    let member = |member: &Member| {
        let is_data = member.ty.is_stated() && !matches!(member.ty, Type::Behaviour);
        let name = stated_name(&member.attributes, language).unwrap_or(&member.name);
        if !is_data
            || name == "-"
            || member.modifiers.has(Modifiers::STATIC | Modifiers::EMBEDDED | Modifiers::COMPUTED)
        {
            return None;
        }
        let (item, is_list) = if let Type::List(item) = &member.ty { (&**item, true) } else { (&member.ty, false) };
        Some(SnippetMember {
            name: name.to_owned(),
            name_span: member.at.0,
            type_span: member.type_at.0,
            is_optional: member.modifiers.has(Modifiers::OPTIONAL),
            members: if let Type::Object(inner) = item { members(inner, language) } else { Vec::new() },
            is_list,
        })
    };
    written.into_iter().filter_map(member).collect()
}

fn stated_name(attributes: &[Attribute], language: Language) -> Option<&str> {
    let name = attributes.iter().find_map(|own| match own.name.as_str() {
        "json" => own.value()?.as_text()?.split(',').next(),
        _ if serializers(language).any(|serializer| serializer.rename.contains(&own.name)) => {
            own.value().and_then(Expr::as_text)
        }
        _ => None,
    });
    name.filter(|name| !name.is_empty())
}
