//! Describes a message or an enum for people to read, with its validation rules.

mod rules;

use rustc_hash::FxHashMap;

use super::validation::{FieldRules, Ignore, MessageRules, OneofGroup};
use super::{LinkedField, Pool, Target, TypeId};
use crate::model::Value;
use crate::schema::outline::{Deprecation, Member, MemberRole, Outliner, Presence, Shape, Subject};
use crate::syntax::protobuf::{Label, setting};
use rules::NumberMeaning;

pub fn payload(outliner: &mut Outliner<'_>, id: TypeId) -> Member {
    let name = outliner.types.proto.message(id).declaration.name();
    Member { shape: Some(outliner.shape_of(Subject::Message(id))), ..Member::of_type(name) }
}

pub fn message(outliner: &mut Outliner<'_>, id: TypeId) -> Shape {
    let pool = &outliner.types.proto;
    let message = pool.message(id);
    let rules = MessageRules::of(message);
    let mut groups = FxHashMap::<i64, Vec<&OneofGroup>>::default();
    for group in &rules.groups {
        group.members.keys().for_each(|number| groups.entry(*number).or_default().push(group));
    }
    let describe = |linked: LinkedField<'_>| {
        let mut member = field(outliner, linked, &FieldRules::of(pool, linked, &rules));
        groups.get(&linked.field.number).into_iter().flatten().for_each(|group| join(&mut member, group));
        if rules.tests_presence_of(&linked.field.name) {
            member.presence = member.presence.max(Presence::Undecided);
        }
        member
    };
    Shape {
        members: pool.fields(id).map(describe).collect(),
        description: pool.files[id.file].prose(&[message.declaration.comment]),
        rules: rules::of_checks(&rules.checks, NumberMeaning::Plain),
    }
}

pub fn enumeration(pool: &Pool, id: TypeId, forbidden: &[i64]) -> Shape {
    let (file, own) = (&pool.files[id.file], pool.enumeration(id));
    let members = own.values.iter().filter(|value| !forbidden.contains(&value.number)).map(|value| Member {
        description: file.prose(&value.comments),
        deprecation: (setting(&value.options, "deprecated") == Some("true")).then(Deprecation::default),
        ..Member::of_type(value.number.to_string()).named(&value.name, MemberRole::Value)
    });
    Shape { members: members.collect(), description: file.prose(&[own.declaration.comment]), rules: Vec::new() }
}

fn field(outliner: &mut Outliner<'_>, linked: LinkedField<'_>, rules: &FieldRules) -> Member {
    let (pool, field) = (&outliner.types.proto, linked.field);
    let subject = match linked.target {
        Target::Message(id) => Some(Subject::Message(*id)),
        Target::Enum(id) => Some(Subject::Enum(*id, forbidden_values(pool, *id, rules))),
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
    let json_name = setting(&field.options, "json_name").map(|name| format!("`{name}` in JSON"));
    let checked = rules::of_field(rules, NumberMeaning::of(pool, linked.target));
    Member {
        name: field.name.clone(),
        role: MemberRole::Field,
        type_text: field.type_text(),
        presence,
        description: linked.file.prose(&field.comments),
        rules: checked.into_iter().chain(default).chain(json_name).collect(),
        shape: subject.map(|subject| outliner.shape_of(subject)),
        through: through.to_owned(),
        step: "",
        at: Some(linked.at()),
        deprecation: linked.retirement().as_ref().map(Deprecation::from),
    }
}

/// The numbers of the enum that the rules of a field, or of its items, surely reject.
fn forbidden_values(pool: &Pool, id: TypeId, field: &FieldRules) -> Vec<i64> {
    let rules = field.parts.last().map_or(field, |(_, part)| part);
    let is_checked = |number: i64| number != 0 || rules.ignore == Ignore::Never;
    let numbers = pool.enumeration(id).values.iter().map(|value| value.number);
    numbers.filter(|number| is_checked(*number) && !rules.checks.may_accept(&Value::Number((*number).into()))).collect()
}

/// Says of a field that it is in a oneof.
fn join(member: &mut Member, group: &OneofGroup) {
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
