//! A node that knows its file, for readers to walk and to complain about.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use bigdecimal::BigDecimal;

use super::node::{MapEntry, Node, NodeKind, ScalarKind};
use crate::model::{Located, Location, Problem, SourceFile, Span, Value};
use crate::words::{same_word, shorten};

#[derive(Clone, Copy)]
pub struct Doc<'a> {
    pub file: &'a Arc<SourceFile>,
    root: &'a Node,
    node: &'a Node,
    member: Option<&'a MapEntry>,
}

impl<'a> Doc<'a> {
    pub fn new(file: &'a Arc<SourceFile>, root: &'a Node) -> Self {
        Self { file, root, node: root, member: None }
    }

    pub fn root(self) -> Self {
        Self::new(self.file, self.root)
    }

    fn enter(self, member: &'a MapEntry) -> Self {
        Self { node: &member.value, member: Some(member), ..self }
    }

    /// The same for every way to reach one node.
    pub fn identity(self) -> usize {
        std::ptr::from_ref(self.node).addr()
    }

    pub fn at(self) -> Location {
        self.file.at(self.node.span)
    }

    /// The key that the node stands under.
    pub fn key(self) -> Option<&'a str> {
        self.member.map(|member| &*member.key)
    }

    /// The node's key, else the node.
    pub fn key_at(self) -> Location {
        self.file.at(self.key_span())
    }

    /// The node with its key.
    pub fn extent(self) -> Location {
        self.file.at(self.key_span().to(self.node.span))
    }

    fn key_span(self) -> Span {
        self.member.map_or(self.node.span, |member| member.key_span)
    }

    /// A member by its exact key.
    pub fn get(self, key: &str) -> Option<Self> {
        let NodeKind::Map(map) = &self.node.shape else { return None };
        map.get(key).map(|member| self.enter(member))
    }

    /// The first of these keys that has a value, in any letter case and with any separator.
    pub fn find(self, keys: &[&str]) -> Option<Self> {
        let NodeKind::Map(map) = &self.node.shape else { return None };
        let spelled = |wanted| map.members.iter().find(|own| same_word(&own.key, wanted) && !own.value.is_null());
        keys.iter().copied().find_map(spelled).map(|member| self.enter(member))
    }

    pub fn members(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        let members = match &self.node.shape {
            NodeKind::Map(map) => &map.members[..],
            _ => &[],
        };
        members.iter().map(move |member| (&*member.key, self.enter(member)))
    }

    pub fn items(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        let items = match &self.node.shape {
            NodeKind::List(items) => &items[..],
            _ => &[],
        };
        items.iter().map(move |node| Self { node, member: None, ..self })
    }

    /// A map's values, or a list's items.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.members().map(|(_, value)| value).chain(self.items())
    }

    /// The node and all that it holds, the outer ones first.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut waiting = VecDeque::from([self]);
        std::iter::from_fn(move || waiting.pop_front().inspect(|doc| waiting.extend(doc.children())))
    }

    /// A list's items; any other node is its own only item.
    pub fn one_or_many(self) -> Vec<Self> {
        if self.is_list() { self.items().collect() } else { vec![self] }
    }

    /// Each key that hides an earlier one, at any depth. The hidden value goes unchecked.
    pub fn repeated_keys(self) -> Vec<Problem> {
        let mut found = BTreeMap::new();
        self.node.for_each_map(&mut |map| {
            map.repeated.iter().for_each(|member| _ = found.insert(member.key_span, &member.key));
        });
        let problem = |(span, key)| self.file.at(span).problem(format!("the key `{key}` is there twice"));
        found.into_iter().map(problem).collect()
    }

    pub fn has_key_within(self, test: impl Fn(&str) -> bool) -> bool {
        let mut found = false;
        self.node.for_each_map(&mut |map| found |= map.members.iter().any(|member| test(&member.key)));
        found
    }

    pub fn is_map(self) -> bool {
        matches!(self.node.shape, NodeKind::Map(_))
    }

    pub fn is_list(self) -> bool {
        matches!(self.node.shape, NodeKind::List(_))
    }

    pub fn is_null(self) -> bool {
        self.node.is_null()
    }

    /// Any scalar but null, as typed.
    pub fn text(self) -> Option<&'a str> {
        match &self.node.shape {
            NodeKind::Scalar(kind, text) if *kind != ScalarKind::Null => Some(text),
            _ => None,
        }
    }

    pub fn string(self) -> Option<&'a str> {
        match &self.node.shape {
            NodeKind::Scalar(ScalarKind::String, text) => Some(text),
            _ => None,
        }
    }

    pub fn boolean(self) -> Option<bool> {
        match &self.node.shape {
            NodeKind::Scalar(ScalarKind::Bool, text) => Some(text.eq_ignore_ascii_case("true")),
            _ => None,
        }
    }

    /// Nothing, unless the key holds a list.
    pub fn items_of(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.get(key).into_iter().flat_map(Self::items)
    }

    pub fn text_of(self, key: &str) -> Option<&'a str> {
        self.get(key)?.text()
    }

    pub fn located_text(self) -> Result<Located<String>, Problem> {
        Ok(self.at().with(self.text().ok_or_else(|| self.expected("text"))?.trim().to_owned()))
    }

    pub fn number(self) -> Result<BigDecimal, Problem> {
        let number = self.text().and_then(|text| Value::parse_number(text.trim()));
        number.ok_or_else(|| self.expected("a number of at most 1000 digits"))
    }

    pub fn count(self) -> Result<usize, Problem> {
        use bigdecimal::{Signed, ToPrimitive};
        let number = self.number().ok().filter(|number| number.is_integer() && !number.is_negative());
        let count = number.map(|number| number.to_usize().unwrap_or(usize::MAX).min(usize::MAX - 1));
        count.ok_or_else(|| self.expected("a whole number, 0 or more"))
    }

    pub fn value(self) -> Value {
        match &self.node.shape {
            NodeKind::Scalar(ScalarKind::Null, _) => Value::Null,
            NodeKind::Scalar(ScalarKind::Bool, _) => Value::Bool(self.boolean() == Some(true)),
            NodeKind::Scalar(ScalarKind::Number, text) if let Some(number) = Value::parse_number(text) => {
                Value::Number(number)
            }
            NodeKind::Scalar(_, text) => Value::String(text.to_string()),
            NodeKind::List(_) => Value::Array(self.items().map(Self::value).collect()),
            NodeKind::Map(_) => Value::Object(self.members().map(|(key, doc)| (key.to_owned(), doc.value())).collect()),
        }
    }

    pub fn expected(self, what: &str) -> Problem {
        let found = match &self.node.shape {
            NodeKind::Scalar(ScalarKind::Null, _) => "nothing".to_owned(),
            NodeKind::Scalar(_, text) => format!("`{}`", shorten(text, 60)),
            NodeKind::List(_) => "a list".to_owned(),
            NodeKind::Map(_) => "a map".to_owned(),
        };
        match self.key() {
            Some(key) => self.key_at().problem(format!("`{key}` must be {what}, not {found}")),
            None => self.at().problem(format!("expected {what}, not {found}")),
        }
    }
}
