//! What a topic's expression says, if it is a constant or has constant parts.

use crate::code::declarations::{Expr, positional};
use crate::code::program::{Item, Program, Scope};
use crate::words::regex;

/// What stands in a pattern for a part that is not constant.
pub const GAP: &str = "{}";

pub fn may_be_topic(text: &str) -> bool {
    // `${orders.topic}` is filled in from the configuration.
    let is_placeholder = text.contains("${") || text.contains("#{");
    !text.is_empty() && !text.contains(char::is_whitespace) && text.len() < 250 && !is_placeholder
}

pub fn constant<'p>(program: &Program<'p>, value: &'p Expr, scope: Scope<'p>) -> Option<String> {
    let (defined, home) = program.definition(value, scope).unwrap_or((value, scope));
    let text = program
        .text(value, scope)
        .or_else(|| of_case(program, defined, home))
        .or_else(|| of_getter(program, defined, home));
    text.filter(|text| may_be_topic(text))
}

/// `Topic.PLACED.value()`, for the case `PLACED("orders.placed")`.
fn of_case<'p>(program: &Program<'p>, value: &'p Expr, scope: Scope<'p>) -> Option<String> {
    let object = match value {
        Expr::Member(object, name) if name != "name" => object,
        Expr::Call(call) if call.arguments.is_empty() && !matches!(call.name.as_str(), "name" | "toString") => {
            call.receiver.as_ref()?
        }
        _ => return None,
    };
    let Item::Case(decl, case) = program.item(object, scope)? else { return None };
    let [only] = &case.arguments[..] else { return None };
    program.text(&only.value, Scope::of_file(decl.source))
}

/// A function that takes nothing, and returns a constant.
fn of_getter<'p>(program: &Program<'p>, value: &'p Expr, scope: Scope<'p>) -> Option<String> {
    let callee = program.callee(value.as_call().filter(|call| call.arguments.is_empty())?, scope)?;
    let [result] = callee.own.results().collect::<Vec<_>>()[..] else { return None };
    program.text(result, program.scope_of(callee))
}

/// Whether the value is joined or formatted, and not handed on as it came.
pub fn is_put_together<'p>(program: &Program<'p>, value: &'p Expr, scope: Scope<'p>) -> bool {
    match program.definition(value, scope).map_or(value, |(definition, _)| definition) {
        Expr::Join(_) => true,
        Expr::Call(call) => !call.arguments.is_empty(),
        _ => false,
    }
}

/// `orders.placed.{}`, for a text that is joined or formatted.
pub fn pattern<'p>(program: &Program<'p>, value: &'p Expr, scope: Scope<'p>) -> Option<String> {
    let (value, scope) = program.definition(value, scope).unwrap_or((value, scope));
    let piece = |piece: &'p Expr| program.constant(piece, scope).map_or_else(|| GAP.to_owned(), |own| own.plain());
    let text = match value {
        Expr::Join(_) => pieces(value).into_iter().map(piece).collect(),
        Expr::Call(call) if matches!(call.name.as_str(), "Sprintf" | "format") => {
            let mut given = positional(&call.arguments);
            let template = program.text(given.next()?, scope)?;
            let fill = |_: &regex::Captures<'_>| given.next().map_or_else(|| GAP.to_owned(), piece);
            regex!(r"%[sdv]|\{\w*\}").replace_all(&template, fill).into_owned()
        }
        _ => return None,
    };
    Some(text).filter(|text| may_be_topic(text) && text.contains(char::is_alphabetic))
}

fn pieces(value: &Expr) -> Vec<&Expr> {
    if let Expr::Join(inner) = value { inner.iter().flat_map(pieces).collect() } else { vec![value] }
}
