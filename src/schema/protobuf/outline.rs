//! Takes a protobuf message or enum, and describes it for people to read, with its validation rules.

use rustc_hash::FxHashMap;

use super::validation::{Checks, FieldRules, Group, Ignore, MessageRules};
use super::{LinkedField, Pool, Target, TypeId};
use crate::schema::outline::{Deprecation, Member, Outliner, Presence, Role, Shape, Subject, bound};
use crate::syntax::protobuf::{Label, setting};
use crate::words::{count, some_of};

pub fn payload(outliner: &mut Outliner<'_>, id: TypeId) -> Member {
    let name = outliner.types.proto.message(id).declaration.name();
    Member { shape: Some(outliner.shape_of(Subject::Message(id))), ..Member::of_type(name) }
}

pub fn message(outliner: &mut Outliner<'_>, id: TypeId) -> Shape {
    let pool = &outliner.types.proto;
    let message = pool.message(id);
    let rules = MessageRules::of(message);
    let mut groups = FxHashMap::<i64, Vec<&Group>>::default();
    for group in &rules.groups {
        group.members.keys().for_each(|number| groups.entry(*number).or_default().push(group));
    }
    let describe = |linked: LinkedField<'_>| {
        let mut member = field(outliner, linked, &FieldRules::of(pool, linked, &rules));
        groups.get(&linked.field.number).into_iter().flatten().for_each(|group| join(&mut member, group));
        member
    };
    Shape {
        members: pool.fields(id).map(describe).collect(),
        description: pool.files[id.file].prose(&[message.declaration.comment]),
        rules: checks(&rules.checks),
    }
}

pub fn enumeration(pool: &Pool, id: TypeId) -> Shape {
    let (file, own) = (&pool.files[id.file], pool.enumeration(id));
    let members = own.values.iter().map(|value| Member {
        description: file.prose(&value.comments),
        deprecation: (setting(&value.options, "deprecated") == Some("true")).then(Deprecation::default),
        ..Member::of_type(value.number.to_string()).named(&value.name, Role::Value)
    });
    Shape { members: members.collect(), description: file.prose(&[own.declaration.comment]), rules: Vec::new() }
}

fn field(outliner: &mut Outliner<'_>, linked: LinkedField<'_>, rules: &FieldRules) -> Member {
    let field = linked.field;
    let subject = match linked.target {
        Target::Message(id) => Some(Subject::Message(*id)),
        Target::Enum(id) => Some(Subject::Enum(*id)),
        _ => None,
    };
    let through = match (field.map_key, field.label) {
        (Some(_), _) => ".*",
        (None, Label::Repeated) => "[]",
        _ => "",
    };
    let presence = match rules.needs_value() {
        Some(refusal) if refusal.is_certain => Presence::Required,
        Some(_) => Presence::Undecided,
        None => Presence::Optional,
    };
    let default = setting(&field.options, "default").map(|value| format!("default `{value}`"));
    Member {
        name: field.name.clone(),
        role: Role::Field,
        type_text: field.type_text(),
        presence,
        description: linked.file.prose(&field.comments),
        rules: field_rules(rules).into_iter().chain(default).collect(),
        shape: subject.map(|subject| outliner.shape_of(subject)),
        through: through.to_owned(),
        deprecation: linked.retirement().as_ref().map(Deprecation::from),
    }
}

/// Says of a field that it is in a oneof.
fn join(member: &mut Member, group: &Group) {
    if group.required {
        let presence = if group.members.len() == 1 { Presence::Required } else { Presence::Conditional };
        member.presence = member.presence.max(presence);
    }
    if group.members.len() > 1 {
        let names: Vec<String> = group.members.values().take(6).map(|name| format!("`{name}`")).collect();
        let others = if group.members.len() > names.len() { ", …" } else { "" };
        let how_many = if group.required { "exactly" } else { "at most" };
        member.rules.push(format!("{how_many} one of {}{others} is set", names.join(", ")));
    }
}

fn field_rules(rules: &FieldRules) -> Vec<String> {
    let mut said = checks(&rules.checks);
    if !said.is_empty() && matches!(rules.ignore, Ignore::IfUnpopulated | Ignore::IfZero) {
        said.push("not checked when empty".to_owned());
    }
    for (part, inner) in &rules.parts {
        let each = part.rsplit('.').next().unwrap_or_default().trim_end_matches('s');
        said.extend(field_rules(inner).iter().map(|rule| format!("each {each}: {rule}")));
    }
    said
}

fn checks(checks: &Checks) -> Vec<String> {
    let in_words = |name: &String| {
        let plain = checks.shown(name);
        let quoted = some_of(checks.rules[name].iter().map(|value| format!("`{}`", value.plain())), usize::MAX);
        let size = |unit: &str| match plain.parse() {
            Ok(limit) => bound(count(limit, unit), name.starts_with("max"), false),
            Err(_) => format!("`{name}` {quoted}"),
        };
        match name.as_str() {
            "gt" | "gte" | "lt" | "lte" => bound(&plain, name.starts_with('l'), !name.ends_with('e')),
            "min_len" | "max_len" => format!("length {}", bound(&plain, name.starts_with("max"), false)),
            "min_bytes" | "max_bytes" => size("byte"),
            "min_items" | "max_items" => size("item"),
            "min_pairs" | "max_pairs" => size("key"),
            "const" => format!("always {quoted}"),
            "in" => format!("one of {quoted}"),
            "not_in" => format!("never {quoted}"),
            "pattern" => format!("matches {quoted}"),
            "prefix" => format!("starts with {quoted}"),
            "suffix" => format!("ends with {quoted}"),
            "cel" => format!("must satisfy {quoted}"),
            "unique" => "no item twice".to_owned(),
            "defined_only" => "only the listed values".to_owned(),
            _ if plain == "true" => format!("checked as `{name}`"),
            _ => format!("`{name}` {quoted}"),
        }
    };
    checks.rules.keys().map(in_words).collect()
}
