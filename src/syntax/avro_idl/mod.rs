//! Avro IDL is parsed into the JSON that it stands for, with the places of the IDL text.
//!
//! The root is a map. `types` lists the named types as an `.avsc` file would, each with its namespace. `imports` lists
//! paths. `schema` is the type of a `schema` statement. A protocol's messages are checked for syntax and left out.

mod lexer;
mod parser;
#[cfg(test)]
mod tests;
mod types;
mod values;

use std::sync::Arc;

use super::document::{self, MapBuilder, Node, NodeKind};
use crate::model::{Problem, SourceFile};

pub fn parse(file: &Arc<SourceFile>) -> Result<Node, Problem> {
    if let Some(flaw) = file.flaw {
        return Err(file.start().problem(flaw));
    }
    parser::IdlParser::new(file, lexer::tokens(file)?).root()
}

/// A protocol in JSON (`.avpr`), whose types are given the protocol's namespace as those of IDL are.
pub fn parse_json_protocol(file: &Arc<SourceFile>) -> Result<Node, Problem> {
    let root = document::parse(file)?.swap_remove(0);
    let Some(mut protocol) = MapBuilder::copy_of(&root) else { return Ok(root) };
    let (Some(namespace), Some(Node { span, shape: NodeKind::List(types) })) =
        (protocol.get("namespace"), protocol.get("types"))
    else {
        return Ok(root);
    };
    let in_namespace = |named: &Node| match MapBuilder::copy_of(named) {
        Some(mut members) if members.get("namespace").is_none() => {
            members.set("namespace", namespace.clone());
            Ok(members.finish(named.span))
        }
        _ => Ok(named.clone()),
    };
    let types = Node::list(types.iter().map(in_namespace).collect::<Result<_, _>>()?, *span);
    protocol.set("types", types);
    Ok(protocol.finish(root.span))
}
