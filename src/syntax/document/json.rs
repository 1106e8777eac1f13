//! JSON, with comments and trailing commas allowed.

use std::borrow::Cow;
use std::sync::Arc;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::node::{Map, MapEntry, Node, NodeKind, ScalarKind, too_many_nodes};
use super::strict_json::{self, JsonTree, ParseResult};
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

/// Nearly every file is JSON to the letter, and is read in half the time that a tree with comments takes.
pub fn parse(file: &Arc<SourceFile>) -> Result<Vec<Node>, Problem> {
    Ok(vec![strict_json::parse(&file.text).or_else(|_| with_comments(file))?])
}

impl JsonTree for Node {
    type Members = Vec<MapEntry>;

    fn of_scalar(kind: ScalarKind, text: Cow<'_, str>, span: Span) -> ParseResult<Self> {
        Ok(Self::scalar(kind, &text, span))
    }

    fn of_items(items: Vec<Self>, span: Span) -> Self {
        Self::list(items, span)
    }

    fn of_members(members: Self::Members, span: Span) -> Self {
        Self { span, shape: NodeKind::Map(Map::new(members)) }
    }

    fn add_member(members: &mut Self::Members, key: Cow<'_, str>, key_span: Span, value: Self) {
        members.push(MapEntry { key: (*key).into(), key_span, value });
    }
}

pub(super) fn with_comments(file: &Arc<SourceFile>) -> Result<Node, Problem> {
    let parsed = jsonc_parser::parse_to_ast(&file.text, &CollectOptions::default(), &OPTIONS).map_err(|error| {
        let at = file.at(error.range().start..error.range().end);
        match error.kind() {
            ParseErrorKind::NestingDepthExceeded => at.problem(too_deep()),
            cause => at.problem(format!("not valid JSON: {cause}")),
        }
    })?;
    let root = parsed.value.ok_or_else(|| file.start().problem("the file is empty"))?;
    convert(file, &root, 0, &mut 0)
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
