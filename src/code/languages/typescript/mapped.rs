//! NestJS derives a class from another by a call, where TypeScript has a generic type.

use crate::code::declarations::{Expr, Type, positional};

/// `Omit<Order, "id">` for `OmitType(Order, ["id"])`. `None` for any other value.
pub fn base(value: &Expr) -> Option<Type> {
    let call = value.as_call()?;
    let arguments = positional(&call.arguments).map(argument).collect::<Option<Vec<Type>>>()?;
    match call.name.strip_suffix("Type")? {
        "Intersection" => Some(Type::Intersection(arguments)),
        name @ ("Omit" | "Pick" | "Partial") => Some(Type::Named(name.to_owned(), arguments)),
        _ => None,
    }
}

fn argument(value: &Expr) -> Option<Type> {
    match value {
        Expr::List(keys) => Some(Type::Union(keys.iter().cloned().map(Type::Literal).collect())),
        Expr::Cast(_, inner) => argument(inner),
        Expr::Call(_) => base(value),
        _ => value.path().map(Type::named),
    }
}
