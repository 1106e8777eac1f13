//! A zod schema is a type that is written as a chain of calls.

use crate::code::declarations::{Call, Expr, Kind, Member, Modifiers, Module, Type, last_part, positional};

/// `z.infer` and its kin.
pub fn is_inference(path: &str) -> bool {
    path.contains('.') && matches!(last_part(path), "infer" | "input" | "output" | "TypeOf")
}

/// `type Order = z.infer<typeof Order>` says nothing that the schema does not.
pub fn drop_inferred_namesakes(module: &mut Module) {
    module.types.retain(|own| {
        own.kind != Kind::Alias || !matches!(&own.target, Some(Type::Named(path, _)) if *path == own.name)
    });
}

/// `None` if the value is no schema.
pub fn schema(value: &Expr, module: &Module) -> Option<Type> {
    let mut innermost = value.as_call()?;
    while let Some(Expr::Call(inner)) = &innermost.receiver {
        innermost = inner;
    }
    let root = innermost.receiver.as_ref()?.path()?;
    let is_zod = root.split('.').next() == Some("z") && module.imports.iter().any(|import| import.alias == "z");
    let takes_fields = matches!(positional(&innermost.arguments).next(), Some(Expr::Object(..)));
    let derives = match innermost.name.as_str() {
        "extend" | "pick" | "omit" => takes_fields,
        "merge" | "partial" | "and" | "or" | "brand" => true,
        _ => false,
    };
    let may_be_schema = root.to_lowercase().ends_with("schema") || module.imports.iter().any(|own| own.module == "zod");
    (is_zod || derives && may_be_schema).then(|| ty(value))
}

fn ty(value: &Expr) -> Type {
    match value {
        Expr::Call(call) => match call.receiver.as_ref() {
            Some(root) if root.path().is_some_and(|path| path.split('.').next() == Some("z")) => constructor(call),
            Some(inner) => method(ty(inner), call),
            None => Type::Other(format!("{}()", call.name)),
        },
        Expr::Lambda(inner) | Expr::Cast(_, inner) => ty(inner),
        Expr::Object(..) => object(value),
        Expr::Member(object, name) if name == "shape" => ty(object),
        Expr::Member(shape, name) if shape.name() == Some("shape") => {
            Type::Index(Box::new(ty(shape)), Box::new(Type::Literal(Expr::Text(name.clone()))))
        }
        other => other.path().map_or(Type::Any, Type::named),
    }
}

fn object(fields: &Expr) -> Type {
    let Expr::Object(entries, _) = fields else { return ty(fields) };
    let mut parts: Vec<Type> =
        entries.iter().filter(|entry| entry.key.is_none()).map(|entry| ty(&entry.value)).collect();
    let members = entries.iter().filter_map(|entry| {
        let (key, mut default) = (entry.key.as_ref()?, None);
        let mut outer = entry.value.as_call();
        while let Some(call) = outer {
            default = default.or(matches!(call.name.as_str(), "default" | "catch").then_some(Expr::Unknown));
            outer = call.receiver.as_ref().and_then(Expr::as_call);
        }
        Some(Member {
            name: key.as_text().unwrap_or_default().to_owned(),
            computed_name: key.as_text().is_none().then(|| key.clone()),
            ty: ty(&entry.value),
            value: default,
            modifiers: Modifiers::SCHEMA,
            at: entry.at,
            type_at: entry.value.as_call().map_or(entry.at, |call| call.at),
            ..Member::default()
        })
    });
    parts.push(Type::Object(members.collect()));
    if parts.len() == 1 { parts.remove(0) } else { Type::Intersection(parts) }
}

fn constructor(call: &Call) -> Type {
    let arguments: Vec<&Expr> = positional(&call.arguments).collect();
    let first = || Box::new(arguments.first().map_or(Type::Any, |first| ty(first)));
    let listed = || arguments.iter().find_map(|own| if let Expr::List(items) = own { Some(items) } else { None });
    let all = || listed().into_iter().flatten().map(ty).collect();
    match (call.name.as_str(), arguments.first()) {
        ("object" | "strictObject" | "looseObject" | "lazy", _) => *first(),
        ("array" | "set", _) => Type::List(first()),
        ("record" | "map", _) => Type::Map(Box::new(arguments.last().map_or(Type::Any, |last| ty(last)))),
        ("tuple", _) => Type::Tuple(all()),
        ("union" | "discriminatedUnion", _) => Type::Union(all()),
        ("intersection", _) => Type::Intersection(arguments.iter().map(|own| ty(own)).collect()),
        ("enum" | "nativeEnum" | "literal", Some(Expr::List(values))) => {
            Type::Union(values.iter().cloned().map(Type::Literal).collect())
        }
        ("literal", Some(value)) => Type::Literal((*value).clone()),
        ("enum" | "nativeEnum", Some(values)) => {
            Type::Index(Box::new(Type::Of((*values).clone())), Box::new(Type::named("number")))
        }
        ("optional" | "nullable" | "nullish", _) => method(*first(), call),
        ("preprocess", _) => arguments.last().map_or(Type::Any, |last| ty(last)),
        ("null", _) => Type::Literal(Expr::Null),
        ("date", _) if call.receiver.as_ref().and_then(Expr::name) != Some("iso") => Type::named("Date"),
        ("int" | "int32", _) => method(Type::named("number"), call),
        (name, _) if format(name).is_some() => method(Type::named("string"), call),
        ("string" | "number" | "boolean" | "bigint" | "any" | "unknown" | "undefined", _) => Type::named(&call.name),
        (other, _) => Type::Other(format!("z.{other}()")),
    }
}

fn method(inner: Type, call: &Call) -> Type {
    let argument = positional(&call.arguments).next().cloned().unwrap_or_default();
    let limited = |inner, keyword, value| Type::Limited(Box::new(inner), vec![(keyword, value)]);
    let zero = || Expr::Number("0".to_owned());
    let keys = || {
        let Expr::Object(entries, _) = &argument else { return Type::Any };
        Type::Union(entries.iter().filter_map(|entry| entry.key.clone()).map(Type::Literal).collect())
    };
    match call.name.as_str() {
        "optional" => Type::Optional(Box::new(inner)),
        "nullable" => Type::Nullable(Box::new(inner)),
        "nullish" => Type::Optional(Box::new(Type::Nullable(Box::new(inner)))),
        "array" => Type::List(Box::new(inner)),
        "extend" | "merge" | "and" => Type::Intersection(vec![inner, ty(&argument)]),
        "or" => Type::Union(vec![inner, ty(&argument)]),
        "pick" => Type::Named("Pick".to_owned(), vec![inner, keys()]),
        "omit" => Type::Named("Omit".to_owned(), vec![inner, keys()]),
        "partial" if matches!(argument, Expr::Object(..)) => {
            let picked = Type::Named("Pick".to_owned(), vec![inner.clone(), keys()]);
            Type::Intersection(vec![inner, Type::Named("Partial".to_owned(), vec![picked])])
        }
        "partial" => Type::Named("Partial".to_owned(), vec![inner]),
        "required" => Type::Named("Required".to_owned(), vec![inner]),
        "min" | "gte" => limited(inner, "min", argument),
        "max" | "lte" => limited(inner, "max", argument),
        "length" => limited(limited(inner, "min", argument.clone()), "max", argument),
        "nonempty" => limited(inner, "min", Expr::Number("1".to_owned())),
        "gt" => limited(inner, "exclusiveMinimum", argument),
        "lt" => limited(inner, "exclusiveMaximum", argument),
        "positive" => limited(inner, "exclusiveMinimum", zero()),
        "nonnegative" => limited(inner, "min", zero()),
        "negative" => limited(inner, "exclusiveMaximum", zero()),
        "nonpositive" => limited(inner, "max", zero()),
        "multipleOf" | "step" => limited(inner, "multipleOf", argument),
        "int" | "int32" => limited(inner, "multipleOf", Expr::Number("1".to_owned())),
        "regex" => limited(inner, "pattern", argument),
        "startsWith" | "endsWith" | "includes" if let Some(text) = argument.as_text() => {
            let (start, end) = (call.name == "startsWith", call.name == "endsWith");
            let pattern = [if start { "^" } else { "" }, &regex::escape(text), if end { "$" } else { "" }].concat();
            limited(inner, "pattern", Expr::Text(pattern))
        }
        "refine" | "superRefine" | "check" => limited(inner, "refinement", Expr::Text(call.name.clone())),
        name if let Some(format) = format(name) => limited(inner, "format", Expr::Text(format.to_owned())),
        _ => inner,
    }
}

/// The format of a string that zod checks under this name.
fn format(name: &str) -> Option<&str> {
    match name {
        "datetime" => Some("iso-date-time"),
        "url" => Some("uri"),
        "uuid" | "email" | "date" | "duration" | "ipv4" | "ipv6" | "base64" | "cuid" | "cuid2" | "ulid" => Some(name),
        _ => None,
    }
}
