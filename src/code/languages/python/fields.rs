//! What a class attribute means as a field. pydantic, dataclasses, attrs and marshmallow each say it with a call.

use super::types;
use crate::code::declarations::{
    Attribute, Call, Case, Declaration, Expr, Kind, Member, Modifiers, Type, named, positional,
};

/// The attribute that keeps the arguments of that call.
const FIELD: &str = "Field";

fn is_field(call: &Call) -> bool {
    matches!(call.name.as_str(), "Field" | "field" | "ib" | "attrib")
}

pub fn member(mut member: Member, annotation: Option<&Expr>) -> Member {
    member.ty = annotation.map(types::from).unwrap_or_default();
    member.modifiers = Modifiers::PUBLIC.when(!member.name.starts_with('_'));
    let mut calls: Vec<Call> = Vec::new();
    annotation.inspect(|annotation| {
        annotation.for_each(&mut |inner| calls.extend(inner.as_call().filter(|call| is_field(call)).cloned()))
    });
    match member.value.take() {
        Some(Expr::Call(call)) if is_field(&call) => {
            let stated = named(&call.arguments, "type").map(types::from).filter(|_| annotation.is_none());
            member.ty = types::limited(stated.or(annotation.map(types::from)).unwrap_or(Type::Any), &call.arguments);
            calls.push(*call);
        }
        Some(Expr::Call(call)) if annotation.is_none() && is_marshmallow(&call) => {
            member.ty = marshmallow(&call);
            member.modifiers |= Modifiers::SCHEMA;
            member.attributes.push(Attribute { name: FIELD.to_owned(), arguments: call.arguments, at: call.at });
        }
        value => member.value = value,
    }
    for call in calls {
        let default = positional(&call.arguments).next().or(named(&call.arguments, "default"));
        let has_factory = ["default_factory", "factory"].iter().any(|name| named(&call.arguments, name).is_some());
        let default = default.filter(|default| default.name() != Some("...")).cloned();
        member.value = member.value.or(default).or(has_factory.then_some(Expr::Unknown));
        member.attributes.push(Attribute { name: FIELD.to_owned(), arguments: call.arguments, at: call.at });
    }
    if member.ty.name() == Some("ClassVar") || !member.ty.is_stated() {
        member.modifiers |= Modifiers::STATIC | Modifiers::CONSTANT;
    }
    member
}

/// An enum's attributes are its cases, and a class of marshmallow fields is a schema.
pub fn finish_class(class: &mut Declaration) {
    class.modifiers |=
        Modifiers::SCHEMA.when(class.members.iter().any(|member| member.modifiers.has(Modifiers::SCHEMA)));
    if class.kind != Kind::Enum {
        return;
    }
    let has_base = |test: fn(&str) -> bool| class.bases.iter().filter_map(Type::name).any(test);
    let (lowers, names) = (has_base(|name| name == "StrEnum"), has_base(|name| name.to_lowercase().starts_with("str")));
    for member in class.members.drain(..).filter(|member| member.modifiers.has(Modifiers::PUBLIC)) {
        let value = match member.value {
            Some(value) if value.name() != Some("auto") => Some(value),
            Some(_) if lowers => Some(Expr::Text(member.name.to_lowercase())),
            Some(_) if names => Some(Expr::Text(member.name.clone())),
            Some(_) => Some(Expr::Number((class.cases.len() + 1).to_string())),
            None => continue,
        };
        class.cases.push(Case { name: member.name, value, at: member.at, ..Case::default() });
    }
}

fn is_marshmallow(call: &Call) -> bool {
    call.receiver.as_ref().and_then(Expr::name).is_some_and(|module| module.ends_with("fields") || module == "ma")
        && call.name.starts_with(char::is_uppercase)
}

fn marshmallow(call: &Call) -> Type {
    let inner = |value: Option<&Expr>| match value {
        Some(Expr::Call(call)) if is_marshmallow(call) => marshmallow(call),
        Some(Expr::Member(_, name)) if value.and_then(Expr::path).is_some_and(|path| path.contains("fields.")) => {
            marshmallow(&Call { name: name.clone(), ..Call::default() })
        }
        Some(Expr::Call(call)) => Type::named(&call.name),
        Some(Expr::Lambda(result)) => result.name().map_or(Type::Any, Type::named),
        Some(other) => types::from(other),
        None => Type::Any,
    };
    let first = positional(&call.arguments).next();
    let validator = named(&call.arguments, "validate").and_then(Expr::as_call);
    let choices = validator.filter(|own| own.name == "OneOf").and_then(|own| Some(&own.arguments.first()?.value));
    let format = named(&call.arguments, "format").and_then(Expr::as_text).filter(|own| !own.starts_with("iso"));
    let mut ty = match call.name.as_str() {
        _ if let Some(Expr::List(values)) = choices => Type::Union(values.iter().cloned().map(Type::Literal).collect()),
        _ if let Some(format) = format => {
            let written = Type::named(if format.starts_with("timestamp") { "float" } else { "str" });
            Type::Limited(Box::new(written), vec![("format", Expr::Text(format.to_owned()))])
        }
        "Enum" if !named(&call.arguments, "by_value").is_some_and(|own| !matches!(own, Expr::Bool(false))) => {
            Type::Keys(Box::new(inner(first)))
        }
        "Email" => Type::named("EmailStr"),
        "Str" | "String" | "Url" | "URL" => Type::named("str"),
        "Int" | "Integer" => Type::named("int"),
        "Float" | "Number" => Type::named("float"),
        "Bool" | "Boolean" => Type::named("bool"),
        "UUID" | "Decimal" => Type::named(&call.name),
        "DateTime" | "AwareDateTime" | "NaiveDateTime" => Type::named("datetime"),
        "Date" => Type::named("date"),
        "List" => Type::List(Box::new(inner(first))),
        "Dict" | "Mapping" => Type::Map(Box::new(inner(named(&call.arguments, "values")))),
        "Nested" | "Enum" => inner(first),
        "Constant" => Type::Literal(first.cloned().unwrap_or_default()),
        "Raw" | "Field" | "Method" | "Function" => Type::Any,
        other => Type::Other(format!("fields.{other}")),
    };
    if named(&call.arguments, "many").is_some_and(Expr::is_true) {
        ty = Type::List(Box::new(ty));
    }
    if let Some(validator) = validator {
        ty = types::limited(ty, &validator.arguments);
    }
    if named(&call.arguments, "allow_none").is_some_and(Expr::is_true) { Type::Nullable(Box::new(ty)) } else { ty }
}
