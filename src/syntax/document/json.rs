//! JSON, with comments and trailing commas allowed.

use std::sync::Arc;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::node::{Map, MapEntry, Node, NodeKind, ScalarKind, too_many_nodes};
use crate::model::{MAX_DEPTH, MAX_NODES, Problem, SourceFile, Span, too_deep};

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse(file: &Arc<SourceFile>) -> Result<Vec<Node>, Problem> {
    let parsed = jsonc_parser::parse_to_ast(&file.text, &CollectOptions::default(), &OPTIONS).map_err(|error| {
        let at = file.at(error.range().start..error.range().end);
        match error.kind() {
            ParseErrorKind::NestingDepthExceeded => at.problem(too_deep()),
            cause => at.problem(format!("not valid JSON: {cause}")),
        }
    })?;
    let root = parsed.value.ok_or_else(|| file.start().problem("the file is empty"))?;
    Ok(vec![convert(file, &root, 0, &mut 0)?])
}

fn span_of(item: &impl Ranged) -> Span {
    (item.start()..item.end()).into()
}

fn convert(file: &Arc<SourceFile>, value: &Value<'_>, depth: usize, nodes: &mut usize) -> Result<Node, Problem> {
    let span = span_of(value);
    *nodes += 1;
    if depth > MAX_DEPTH || *nodes > MAX_NODES {
        return Err(file.at(span).problem(if depth > MAX_DEPTH { too_deep() } else { too_many_nodes() }));
    }
    let shape = match value {
        Value::NullKeyword(_) => NodeKind::Scalar(ScalarKind::Null, "null".into()),
        Value::BooleanLit(literal) => NodeKind::Scalar(ScalarKind::Bool, literal.value.to_string().into()),
        Value::NumberLit(literal) => NodeKind::Scalar(ScalarKind::Number, literal.value.into()),
        Value::StringLit(literal) => NodeKind::Scalar(ScalarKind::String, literal.value.as_ref().into()),
        Value::Array(array) => NodeKind::List(
            array.elements.iter().map(|item| convert(file, item, depth + 1, nodes)).collect::<Result<_, _>>()?,
        ),
        Value::Object(object) => {
            let members = object.properties.iter().map(|property| {
                let value = convert(file, &property.value, depth + 1, nodes)?;
                Ok(MapEntry { key: property.name.as_str().into(), key_span: span_of(&property.name), value })
            });
            NodeKind::Map(Map::new(members.collect::<Result<_, Problem>>()?))
        }
    };
    Ok(Node { span, shape })
}
