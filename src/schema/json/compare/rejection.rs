//! Says in words why a validator rejects a value.

use crate::model::{MAX_DEPTH, Value};
use crate::schema::Semantics;
use crate::schema::json::solver::{SchemaNode, Solver, Term};
use crate::schema::json::{Assertion, SchemaId, Schemas};
use crate::words::shorten;

/// `None` unless the schema surely rejects the value.
pub fn why_rejected(schemas: &Schemas, id: SchemaId, value: &Value) -> Option<String> {
    let mut solver = Solver::new(Semantics::Contract);
    let mut rejects = |node, value: &Value| solver.check(&[Term::holds(node, Semantics::Wire)], value) == Some(false);
    let (mut node, mut value, mut path) = (SchemaNode { schemas, id }, value, Vec::new());
    if !rejects(node, value) {
        return None;
    }
    for _ in 0..MAX_DEPTH {
        let inner = match (&node.schema().assertion, value) {
            (Assertion::All, _) => node.parts().find(|part| rejects(*part, value)).map(|part| (part, value)),
            (Assertion::Property(name), Value::Object(members)) => {
                path.push(name.as_str());
                members.get(name).map(|inner| (node.part(0), inner))
            }
            (Assertion::Items { from, .. }, Value::Array(items)) => {
                items.iter().skip(*from).find(|item| rejects(node.part(0), item)).map(|item| (node.part(0), item))
            }
            _ => None,
        };
        let Some(inner) = inner else { break };
        (node, value) = inner;
    }
    let subject = if path.is_empty() { "it".to_owned() } else { format!("`{}`", path.join(".")) };
    Some(match &node.assertion {
        Assertion::Required { name, .. } => format!("{subject} lacks `{name}`"),
        Assertion::Type(kinds) => format!("{subject} is {}, and must be {kinds}", shorten(&value.to_string(), 40)),
        _ => format!("{subject} breaks `{}`", node.keyword),
    })
}
