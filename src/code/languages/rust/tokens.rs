//! The grammar leaves attributes and macros as trees of tokens. This reads those of serde and `json!`.

use crate::code::declarations::{Argument, Entry, Expr, last_part};
use crate::code::languages::lowering::Lowering;
use crate::code::languages::tree::{Navigate, Node};

const DEEPEST: usize = 32;

/// What stands between the commas.
fn items(tree: Option<Node<'_>>) -> Vec<Vec<Node<'_>>> {
    let tokens = tree.tokens();
    let inner = tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default();
    inner.split(|token| token.kind() == ",").filter(|item| !item.is_empty()).map(<[_]>::to_vec).collect()
}

/// `(flag, key = "value", nested(...))`.
pub fn arguments<'t>(l: &mut Lowering<'t>, tree: Option<Node<'t>>, depth: usize) -> Vec<Argument> {
    let argument = |item: Vec<Node<'t>>| match item[..] {
        [key, equals, value, ..] if equals.kind() == "=" => {
            Argument { name: Some(l.string(key)), value: l.expr(value) }
        }
        [name, nested] if nested.kind() == "token_tree" && depth < DEEPEST => {
            let (callee, arguments) = (Expr::Name(l.string(name), name.at()), arguments(l, Some(nested), depth + 1));
            Argument::positional(l.call(callee, Vec::new(), arguments, name.at()).unwrap_or_default())
        }
        _ => Argument::positional(Expr::Name(l.string(item.last().copied()), item.last().copied().at())),
    };
    items(tree).into_iter().map(argument).collect()
}

pub fn invocation<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Expr {
    let items = items(node.part("token_tree"));
    match last_part(&l.path(node.field("macro"))) {
        "json" => items.first().map(|item| value(l, item, 0)).unwrap_or_default(),
        "vec" => Expr::List(items.iter().map(|item| value(l, item, 0)).collect()),
        _ => Expr::Unknown,
    }
}

fn value<'t>(l: &mut Lowering<'t>, tokens: &[Node<'t>], depth: usize) -> Expr {
    match *tokens {
        _ if depth > DEEPEST => Expr::Unknown,
        [only] if l.text(only) == "null" => Expr::Null,
        [tree] if l.text(tree).starts_with('{') => {
            let entry = |item: Vec<Node<'t>>| {
                let colon = item.iter().position(|token| token.kind() == ":")?;
                let key = Some(value(l, &item[..colon], depth + 1));
                Some(Entry { key, value: value(l, &item[colon + 1..], depth + 1), at: item[0].at() })
            };
            Expr::Object(items(Some(tree)).into_iter().filter_map(entry).collect(), tree.at())
        }
        [tree] if l.text(tree).starts_with('[') => {
            Expr::List(items(Some(tree)).iter().map(|item| value(l, item, depth + 1)).collect())
        }
        [only] => l.expr(only),
        [borrow, only] if borrow.kind() == "&" => l.expr(only),
        _ => Expr::Unknown,
    }
}
