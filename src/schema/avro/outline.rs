//! Describes an Avro type for people to read.

use super::{Field, Shape as Kind, TypeId};
use crate::schema::outline::{Deprecation, Member, MemberRole, Outliner, Presence, Shape, Subject};
use crate::words::some_of;

/// Only names can make a type hold itself, so this ends at the depth to which the text is nested.
pub fn value(outliner: &mut Outliner<'_>, id: TypeId) -> Member {
    let types = &outliner.types.avro;
    let id = types.defined(id);
    let plain = Member::of_type(types.describe(id));
    match &types[id].shape {
        Kind::Array(item) => value(outliner, *item).into_list(),
        Kind::Map(item) => value(outliner, *item).into_map(),
        Kind::Record(_) | Kind::Enum { .. } => Member { shape: Some(outliner.shape_of(Subject::Avro(id))), ..plain },
        Kind::Union(branches) => {
            let others: Vec<TypeId> = branches.iter().copied().filter(|branch| !types[*branch].is_null()).collect();
            let mut described: Vec<Member> = others.iter().map(|branch| value(outliner, *branch)).collect();
            let mut names: Vec<&str> = described.iter().map(|branch| branch.type_text.as_str()).collect();
            if others.len() < branches.len() {
                names.push("null");
            }
            let type_text = names.join(" or ");
            if described.len() == 1 {
                Member { type_text, ..described.remove(0) }
            } else if described.iter().all(Member::is_plain) {
                Member::of_type(type_text)
            } else {
                Member { shape: Some(outliner.shape_of(Subject::Avro(id))), ..Member::of_type(type_text) }
            }
        }
        _ => plain,
    }
}

pub fn shape(outliner: &mut Outliner<'_>, id: TypeId) -> Shape {
    let own = &outliner.types.avro[id];
    let mut shape = Shape { description: own.doc.clone(), ..Shape::default() };
    match &own.shape {
        Kind::Record(fields) => shape.members.extend(fields.iter().map(|own| field(outliner, own))),
        Kind::Enum { symbols, default } => {
            shape.members.extend(symbols.iter().map(|symbol| Member::default().named(symbol, MemberRole::Value)));
            shape.rules.extend(default.iter().map(|symbol| format!("an unknown value is read as `{symbol}`")));
        }
        _ => {
            for branch in own.parts() {
                let variant = value(outliner, branch);
                let name = format!("as {}", variant.type_text);
                shape.members.push(variant.named(name, MemberRole::Case));
            }
        }
    }
    shape
}

fn field(outliner: &mut Outliner<'_>, field: &Field) -> Member {
    let mut member = value(outliner, field.type_id).named(&field.name, MemberRole::Field);
    member.description.clone_from(&field.doc);
    member.at = Some(field.at.clone());
    member.deprecation = field.retirement.as_deref().map(Deprecation::from);
    match &field.default {
        Some(default) => member.rules.push(format!("default `{default}`")),
        None => member.presence = Presence::Required,
    }
    if !field.aliases.is_empty() {
        let aliases = field.aliases.iter().map(|alias| format!("`{alias}`"));
        member.rules.push(format!("also called {}", some_of(aliases, usize::MAX)));
    }
    member
}
