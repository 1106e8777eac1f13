//! Types and fields, in the form that an `.avsc` file would give them.

use super::lexer::IdlToken;
use super::parser::{IdlParser, Parsed};
use crate::model::Span;
use crate::syntax::document::{MapBuilder, Node, NodeKind, ScalarKind};

/// Each keyword that stands for a logical type, with the type beneath it and its name.
const LOGICAL_TYPES: [[&str; 3]; 6] = [
    ["date", "int", "date"],
    ["time_ms", "int", "time-millis"],
    ["timestamp_ms", "long", "timestamp-millis"],
    ["local_timestamp_ms", "long", "local-timestamp-millis"],
    ["uuid", "string", "uuid"],
    ["decimal", "bytes", "decimal"],
];

/// A type as it is written. The order of the union that `T?` stands for depends on the field's default.
pub enum WrittenType {
    Plain(Node),
    Optional { inner: Node, mark: Span },
}

impl WrittenType {
    fn with_default(&self, default: Option<&Node>) -> Node {
        let (inner, mark) = match self {
            Self::Plain(node) => return node.clone(),
            Self::Optional { inner, mark } => (inner, *mark),
        };
        let mut branches = vec![Node::string("null", mark), inner.clone()];
        if default.is_some_and(|default| !default.is_null()) {
            branches.reverse();
        }
        Node::list(branches, inner.span.to(mark))
    }
}

impl IdlParser<'_> {
    /// A type with the annotations before it.
    pub fn full_type(&mut self) -> Parsed<WrittenType> {
        let mut members = self.annotations()?;
        let first = self.next();
        let keyword = self.text(first);
        let name = self.name().map_err(|_| self.expected("a type"))?;
        let logical = LOGICAL_TYPES.iter().find(|[known, ..]| *known == keyword);
        members = match (keyword, logical) {
            ("union", _) => return self.union(first).map(WrittenType::Plain),
            ("array", _) => self.container(members, name, "items")?,
            ("map", _) => self.container(members, name, "values")?,
            (_, Some(logical)) => self.logical(members, logical, first.span)?,
            _ if members.is_empty() => return Ok(self.maybe_optional(name)),
            _ => {
                members.set("type", name);
                members
            }
        };
        Ok(self.maybe_optional(members.finish(self.since(first))))
    }

    /// A field's name and default. `first` is the first token of its type, which several fields may share.
    pub fn variable(&mut self, first: IdlToken, written: &WrittenType) -> Parsed<Node> {
        let start = self.next();
        let mut field = self.annotations()?;
        field.set("name", self.name()?);
        self.document(&mut field, &[start, first]);
        if self.take("=") {
            field.set("default", self.value()?);
        }
        field.set("type", written.with_default(field.get("default")));
        Ok(field.finish(self.since(first)))
    }

    /// The type of a `schema` statement. No record is around it, so its names are given the file's namespace here.
    pub fn main_schema(&mut self, namespace: Option<&Node>) -> Parsed<Node> {
        let schema = self.inner_type()?;
        match namespace.map(|namespace| &namespace.shape) {
            Some(NodeKind::Scalar(_, namespace)) => self.qualified(&schema, namespace),
            _ => Ok(schema),
        }
    }

    fn qualified(&self, schema: &Node, namespace: &str) -> Parsed<Node> {
        const PRIMITIVES: [&str; 8] = ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];
        if let Some(mut members) = MapBuilder::copy_of(schema) {
            for key in ["items", "values"] {
                if let Some(inner) = members.get(key) {
                    members.set(key, self.qualified(inner, namespace)?);
                }
            }
            return Ok(members.finish(schema.span));
        }
        Ok(match &schema.shape {
            NodeKind::List(branches) => {
                let branches = branches.iter().map(|branch| self.qualified(branch, namespace));
                Node::list(branches.collect::<Parsed<_>>()?, schema.span)
            }
            NodeKind::Scalar(_, name) if !name.contains('.') && !PRIMITIVES.contains(&&**name) => {
                Node::string(&format!("{namespace}.{name}"), schema.span)
            }
            _ => schema.clone(),
        })
    }

    fn inner_type(&mut self) -> Parsed<Node> {
        Ok(self.nested(Self::full_type)?.with_default(None))
    }

    fn maybe_optional(&mut self, inner: Node) -> WrittenType {
        let mark = self.next().span;
        if self.take("?") { WrittenType::Optional { inner, mark } } else { WrittenType::Plain(inner) }
    }

    fn union(&mut self, keyword: IdlToken) -> Parsed<Node> {
        self.need("{")?;
        let branches = self.separated("}", Self::inner_type)?;
        Ok(Node::list(branches, self.since(keyword)))
    }

    fn container(&mut self, mut members: MapBuilder, keyword: Node, key: &str) -> Parsed<MapBuilder> {
        members.set("type", keyword);
        self.need("<")?;
        members.set(key, self.inner_type()?);
        self.need(">")?;
        Ok(members)
    }

    fn logical(&mut self, mut members: MapBuilder, logical: &[&str; 3], span: Span) -> Parsed<MapBuilder> {
        let [keyword, base, name] = *logical;
        members.set("type", Node::string(base, span));
        if members.get("logicalType").is_none() {
            members.set("logicalType", Node::string(name, span));
        }
        if keyword == "decimal" {
            self.need("(")?;
            members.set("precision", self.number()?);
            let scale = if self.take(",") { self.number()? } else { Node::scalar(ScalarKind::Number, "0", span) };
            members.set("scale", scale);
            self.need(")")?;
        }
        Ok(members)
    }
}
