//! Describes what is inside a JSON value: its fields, cases, items and values.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::{self, constant};
use super::{DEEPEST_TEXT, describe, field_name, value};
use crate::model::{Kinds, Value};
use crate::schema::json::{Assertion, Note, SchemaId, Schemas};
use crate::schema::outline::{Member, MemberRole, Outliner, Presence, Shape, bound};
use crate::words::count;

/// Each field by its name, with the assertions that declare or require it.
type FieldAssertions<'s> = IndexMap<&'s str, Vec<SchemaId>>;

pub fn shape(outliner: &mut Outliner<'_>, assertions: &[SchemaId]) -> Shape {
    let schemas = &outliner.types.json;
    let fields = fields_among(schemas, assertions);
    let by_cases = presence_by_cases(schemas, assertions);
    let left_to_variants = declared_by_every_variant(schemas, assertions);
    let mut members = values(schemas, assertions);
    for (name, about) in &fields {
        let declarations: Vec<SchemaId> = about.iter().flat_map(|id| &schemas[*id].parts).copied().collect();
        if declarations.is_empty() && left_to_variants.contains(name) {
            continue;
        }
        let own = about.iter().filter_map(|id| requirement(schemas, *id)).map(|(_, presence)| presence);
        let presence = own.chain(by_cases.get(name).copied()).max().unwrap_or_default();
        let at = about.first().map(|id| schemas[*id].at.clone());
        let field = value(outliner, &declarations, DEEPEST_TEXT).named(*name, MemberRole::Field);
        members.push(Member { presence, at, ..field });
    }
    let mut rules = Vec::new();
    for &id in assertions {
        match schemas[id].assertion {
            Assertion::AnyOf | Assertion::OneOf if let Some(choice) = words::choice_of_fields(schemas, id) => {
                rules.push(choice);
            }
            Assertion::AnyOf | Assertion::OneOf => {
                let variants = variants(outliner, id, &fields);
                if variants.iter().any(|variant| variant.role == MemberRole::Case) {
                    rules.push(format!("fits {} of its variants", words::how_many(schemas, id)));
                }
                members.extend(variants);
            }
            Assertion::If => members.extend(branches(outliner, id, &fields)),
            _ => members.extend(rest(outliner, id)),
        }
    }
    tell_apart(&mut members);
    Shape { members, rules, ..Shape::default() }
}

/// In the order of their files' text, which the graph does not keep. Those that are only required come last.
fn fields_among<'s>(schemas: &'s Schemas, assertions: &[SchemaId]) -> FieldAssertions<'s> {
    let mut files = IndexSet::new();
    let mut ordered = assertions.to_vec();
    ordered.sort_by_cached_key(|id| {
        let at = &schemas[*id].at;
        (requirement(schemas, *id).is_some(), files.insert_full(&at.file.path).0, at.span)
    });
    let mut fields = FieldAssertions::new();
    for id in ordered {
        if let Some(name) = field_name(schemas, id) {
            fields.entry(name).or_default().push(id);
        }
    }
    fields
}

fn requirement(schemas: &Schemas, id: SchemaId) -> Option<(&str, Presence)> {
    match &schemas[id].assertion {
        Assertion::Required { name, stated: true } => Some((name, Presence::Required)),
        Assertion::Required { name, stated: false } => Some((name, Presence::Assumed)),
        _ => None,
    }
}

/// A field is required if every case requires it, and conditional if some do.
fn presence_by_cases<'s>(schemas: &'s Schemas, assertions: &[SchemaId]) -> FxHashMap<&'s str, Presence> {
    let mut found = FxHashMap::<&str, Presence>::default();
    for &id in assertions {
        let cases = match schemas[id].assertion {
            Assertion::AnyOf | Assertion::OneOf => &schemas[id].parts[..],
            Assertion::If => &schemas[id].parts[1..],
            _ => continue,
        };
        let mut demands = FxHashMap::<&str, Vec<Presence>>::default();
        for case in cases {
            let own: FxHashMap<&str, Presence> =
                schemas.flatten(&[*case]).into_iter().filter_map(|id| requirement(schemas, id)).collect();
            own.into_iter().for_each(|(name, presence)| demands.entry(name).or_default().push(presence));
        }
        for (name, demands) in demands {
            let in_all = if demands.len() == cases.len() { demands.into_iter().min() } else { None };
            let known = found.entry(name).or_default();
            *known = in_all.unwrap_or(Presence::Conditional).max(*known);
        }
    }
    found
}

fn declared_by_every_variant<'s>(schemas: &'s Schemas, assertions: &[SchemaId]) -> FxHashSet<&'s str> {
    let declared = |variant: &SchemaId| -> FxHashSet<&str> {
        let properties = schemas.flatten(&[*variant]).into_iter().filter(|id| requirement(schemas, *id).is_none());
        properties.filter_map(|id| field_name(schemas, id)).collect()
    };
    let unions = assertions
        .iter()
        .map(|id| &schemas[*id])
        .filter(|own| matches!(own.assertion, Assertion::AnyOf | Assertion::OneOf));
    unions.filter_map(|union| union.parts.iter().map(declared).reduce(|a, b| &a & &b)).flatten().collect()
}

/// Those that every list allows.
fn values(schemas: &Schemas, assertions: &[SchemaId]) -> Vec<Member> {
    let lists = assertions.iter().filter_map(|id| match &schemas[*id].assertion {
        Assertion::Enum(values) | Assertion::Note(Note::OpenEnum(values)) => Some(values),
        _ => None,
    });
    let lists: Vec<&BTreeSet<Value>> = lists.collect();
    let allowed =
        lists.first().copied().into_iter().flatten().filter(|own| lists.iter().all(|list| list.contains(own)));
    allowed.map(|value| Member::default().named(words::spelled(value), MemberRole::Value)).collect()
}

/// One case, with what the object around it says of the fields that the case names.
fn case(outliner: &mut Outliner<'_>, id: SchemaId, outer: &FieldAssertions<'_>) -> Member {
    let schemas = &outliner.types.json;
    let alone = value(outliner, &[id], DEEPEST_TEXT);
    let mut all: IndexSet<SchemaId> = schemas.flatten(&[id]).into_iter().collect();
    let about_its_fields = all.iter().filter_map(|id| outer.get(field_name(schemas, *id)?)).flatten();
    let inherited: Vec<SchemaId> = about_its_fields.copied().collect();
    if inherited.is_empty() {
        return alone;
    }
    all.extend(inherited);
    let whole = describe(outliner, &Vec::from_iter(all), DEEPEST_TEXT);
    if alone.type_text == Kinds::ALL.to_string() { whole } else { Member { shape: whole.shape, ..alone } }
}

fn variants(outliner: &mut Outliner<'_>, union: SchemaId, outer: &FieldAssertions<'_>) -> Vec<Member> {
    let schemas = &outliner.types.json;
    let variant = |(&id, own_field): (&SchemaId, Option<&str>)| {
        let member = case(outliner, id, outer);
        if let Some(only) = constant(schemas, id) {
            return Member { description: member.description, ..Member::default() }
                .named(words::spelled(only), MemberRole::Value);
        }
        let name = match (words::mark(schemas, id), own_field) {
            (Some(mark), _) => format!("where {mark}"),
            (None, Some(field)) if member.type_text == Kinds::OBJECT.to_string() => format!("with {field}"),
            (None, _) => format!("as {}", member.type_text),
        };
        member.named(name, MemberRole::Case)
    };
    schemas[union].parts.iter().zip(telling_fields(schemas, union)).map(variant).collect()
}

/// For each variant, a field that no other one names: a required one, if there is any.
fn telling_fields(schemas: &Schemas, union: SchemaId) -> Vec<Option<&str>> {
    let fields_of = |variant: &SchemaId| fields_among(schemas, &schemas.flatten(&[*variant]));
    let all: Vec<FieldAssertions<'_>> = schemas[union].parts.iter().map(fields_of).collect();
    let mut uses = FxHashMap::<&str, usize>::default();
    all.iter().flat_map(FieldAssertions::keys).for_each(|name| *uses.entry(name).or_default() += 1);
    let is_optional = |about: &[SchemaId]| about.iter().all(|id| requirement(schemas, *id).is_none());
    let telling = all.iter().map(|fields| {
        let own = fields.iter().filter(|(name, _)| uses[*name] == 1);
        own.min_by_key(|(_, about)| is_optional(about)).map(|(name, _)| *name)
    });
    telling.collect()
}

fn branches(outliner: &mut Outliner<'_>, id: SchemaId, outer: &FieldAssertions<'_>) -> Vec<Member> {
    let schemas = &outliner.types.json;
    let &[test, then, otherwise] = &schemas[id].parts[..] else { return Vec::new() };
    let mut members = Vec::new();
    let condition = words::condition(schemas, test).unwrap_or_else(|| {
        members.push(value(outliner, &[test], DEEPEST_TEXT).named("the condition", MemberRole::Case));
        "the condition holds".to_owned()
    });
    for (word, branch) in [("if", then), ("unless", otherwise)] {
        if !schemas.is_anything(branch) {
            members.push(case(outliner, branch, outer).named(format!("{word} {condition}"), MemberRole::Case));
        }
    }
    members
}

fn rest(outliner: &mut Outliner<'_>, id: SchemaId) -> Option<Member> {
    let schema = &outliner.types.json[id];
    let name = match &schema.assertion {
        Assertion::Items { from: 0, onward: true } => "each item".to_owned(),
        Assertion::Items { onward: true, .. } => "further items".to_owned(),
        Assertion::Items { from, .. } => format!("item {}", from + 1),
        Assertion::Contains { limit, upper } => bound(count(*limit, "item"), *upper, false),
        Assertion::PatternProperty(pattern) => format!("fields that match {pattern}"),
        Assertion::Additional { .. } => "any other field".to_owned(),
        Assertion::PropertyNames => "each field's name".to_owned(),
        Assertion::Not => "never".to_owned(),
        _ => return None,
    };
    let step = match schema.assertion {
        Assertion::Items { .. } | Assertion::Contains { .. } => "[]",
        Assertion::PatternProperty(_) | Assertion::Additional { .. } => ".*",
        _ => "",
    };
    Some(Member { step, ..value(outliner, &schema.parts, DEEPEST_TEXT).named(name, MemberRole::Rest) })
}

/// Numbers the cases that would have one name, so that a path leads to one member.
fn tell_apart(members: &mut [Member]) {
    let mut seen = FxHashMap::<String, usize>::default();
    for member in members.iter_mut().filter(|member| matches!(member.role, MemberRole::Case | MemberRole::Rest)) {
        let times = seen.entry(member.name.clone()).or_default();
        *times += 1;
        if *times > 1 {
            member.name += &format!(" {times}");
        }
    }
}
