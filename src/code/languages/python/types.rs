//! Python writes types as expressions, and sometimes as strings.

use crate::code::declarations::{Argument, At, Call, Expr, Type, last_part, named, positional};

/// Longer or deeper text in quotes is not read as a type.
const LONGEST_QUOTED: usize = 300;

pub fn from(value: &Expr) -> Type {
    match value {
        Expr::Null => Type::Literal(Expr::Null),
        Expr::Text(text) if text.len() <= LONGEST_QUOTED => from(&unquoted(text.trim())),
        Expr::Either(options) => Type::Union(options.iter().map(from).collect()),
        Expr::Index(generic, index) => {
            let arguments = if let Expr::List(items) = &**index { items } else { std::slice::from_ref(&**index) };
            subscripted(generic.path().unwrap_or_default(), arguments)
        }
        Expr::Call(call) => constrained(call),
        other => other.path().map_or(Type::Any, |path| signed(last_part(&path)).unwrap_or(Type::named(path))),
    }
}

/// pydantic's `PositiveInt` and its kin.
fn signed(name: &str) -> Option<Type> {
    let (sign, number) = name.strip_suffix("Int").zip(Some("int")).or(name.strip_suffix("Float").zip(Some("float")))?;
    let keyword = match sign {
        "Positive" => "exclusiveMinimum",
        "NonNegative" => "min",
        "Negative" => "exclusiveMaximum",
        "NonPositive" => "max",
        _ => return None,
    };
    Some(Type::Limited(Box::new(Type::named(number)), vec![(keyword, Expr::Number("0".to_owned()))]))
}

fn subscripted(path: String, arguments: &[Expr]) -> Type {
    let first = || arguments.first().map_or(Type::Any, from);
    match last_part(&path) {
        "Optional" => Type::Nullable(Box::new(first())),
        "NotRequired" => Type::Optional(Box::new(first())),
        "Final" | "ReadOnly" | "Mapped" => first(),
        "Union" => Type::Union(arguments.iter().map(from).collect()),
        "Literal" => Type::Union(arguments.iter().cloned().map(Type::Literal).collect()),
        "Callable" => Type::Behaviour,
        "tuple" | "Tuple" if arguments.last().and_then(Expr::name) == Some("...") => Type::List(Box::new(first())),
        "tuple" | "Tuple" => Type::Tuple(arguments.iter().map(from).collect()),
        "Annotated" => {
            arguments.iter().skip(1).filter_map(Expr::as_call).fold(first(), |ty, call| limited(ty, &call.arguments))
        }
        _ => Type::Named(path, arguments.iter().map(from).collect()),
    }
}

/// pydantic's `conint(ge=0)` and its kin.
fn constrained(call: &Call) -> Type {
    let inner = match call.name.strip_prefix("con") {
        Some("list" | "set") => Type::List(Box::new(positional(&call.arguments).next().map_or(Type::Any, from))),
        Some("decimal") => Type::named("Decimal"),
        Some(name) => Type::named(name),
        None => Type::Other(format!("{}()", call.name)),
    };
    limited(inner, &call.arguments)
}

/// With the bounds that these keyword arguments state.
pub fn limited(ty: Type, arguments: &[Argument]) -> Type {
    const KEYWORDS: [(&str, &str); 13] = [
        ("ge", "min"),
        ("le", "max"),
        ("gt", "exclusiveMinimum"),
        ("lt", "exclusiveMaximum"),
        ("min", "min"),
        ("max", "max"),
        ("min_length", "min"),
        ("max_length", "max"),
        ("min_items", "min"),
        ("max_items", "max"),
        ("multiple_of", "multipleOf"),
        ("pattern", "pattern"),
        ("regex", "pattern"),
    ];
    let limits: Vec<_> =
        KEYWORDS.iter().filter_map(|(name, keyword)| Some((*keyword, named(arguments, name)?.clone()))).collect();
    if limits.is_empty() { ty } else { Type::Limited(Box::new(ty), limits) }
}

/// What `Name = value` at the top of a file stands for, if that is a type.
pub fn aliased(name: &str, annotation: &Type, value: &Expr) -> Option<Type> {
    let is_type_name = name.starts_with(char::is_uppercase) && !name.contains('_') && name.contains(char::is_lowercase);
    match value {
        _ if annotation.name() == Some("TypeAlias") => Some(from(value)),
        Expr::Call(call) if call.name == "TypeVar" => Some(named(&call.arguments, "bound").map_or(Type::Any, from)),
        Expr::Call(call) if call.name == "NewType" => positional(&call.arguments).nth(1).map(from),
        Expr::Call(call) if is_type_name && call.name.starts_with("con") => Some(from(value)),
        Expr::Index(..) | Expr::Either(_) | Expr::Name(..)
            if is_type_name || name.ends_with("ID") && !name.contains('_') =>
        {
            Some(from(value))
        }
        _ => None,
    }
}

/// The expression that an annotation in quotes holds.
fn unquoted(text: &str) -> Expr {
    let options = split_outside_brackets(text, '|');
    if options.len() > 1 {
        return Expr::Either(options.into_iter().map(unquoted).collect());
    }
    match text.strip_suffix(']').and_then(|rest| rest.split_once('[')) {
        Some((generic, inner)) => {
            let arguments = split_outside_brackets(inner, ',').into_iter().map(unquoted).collect();
            Expr::Index(Box::new(unquoted(generic)), Box::new(Expr::List(arguments)))
        }
        None if text == "None" => Expr::Null,
        None if text.starts_with(['\'', '"']) => Expr::Text(text.trim_matches(['\'', '"']).to_owned()),
        None => Expr::Name(text.to_owned(), At::default()),
    }
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == separator && depth == 0
    };
    text.split(is_separator).map(str::trim).collect()
}
