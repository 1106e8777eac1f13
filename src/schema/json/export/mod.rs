//! Writes a graph of assertions as a draft 2020-12 schema, whichever format it was read from.

mod keywords;
mod object;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value as Json, json};

use super::{Assertion, Schema, SchemaId, Schemas};
use crate::model::{Kinds, Retirement, Value};
use crate::schema::Mark;
use crate::words::regex;
use object::SchemaObject;

/// What lies deeper goes to `$defs`, so that no chain of types can exhaust the stack.
const DEEPEST: usize = 16;

/// What a schema cannot say as the contract does: a sentence, with the paths that it holds for.
pub type Losses = IndexMap<&'static str, IndexSet<String>>;

pub struct Exporter<'a> {
    schemas: &'a Schemas,
    root: Option<SchemaId>,
    users: FxHashMap<SchemaId, usize>,
    /// Each with its name and the path of its first use.
    definitions: IndexMap<SchemaId, (String, String)>,
    names: FxHashSet<String>,
    losses: Losses,
}

/// Where a value is.
#[derive(Clone, Copy)]
struct Place<'p> {
    path: &'p str,
    depth: usize,
}

impl<'a> Exporter<'a> {
    /// `root` is to fill the document, and `others` stand somewhere in it.
    pub fn new(schemas: &'a Schemas, root: Option<SchemaId>, others: &[SchemaId]) -> Self {
        let roots = Vec::from_iter(root.iter().chain(others).copied());
        let mut users = FxHashMap::default();
        let reached = schemas.reach(&roots, |_| true);
        for used in reached.iter().flat_map(|id| &schemas[*id].parts).chain(&roots) {
            *users.entry(*used).or_default() += 1;
        }
        Self { schemas, root, users, definitions: IndexMap::new(), names: FxHashSet::default(), losses: Losses::new() }
    }

    /// The document's own keywords. Its marks and unknown keywords are left out, since there they speak of the event.
    pub fn root(&mut self) -> Map<String, Json> {
        let Some(root) = self.root else { return Map::from_iter([("type".to_owned(), json!("object"))]) };
        let mut keywords = self.keywords(root, Place { path: "", depth: 0 });
        keywords.retain(|key, _| super::asserts(key) || super::compile::WORDS.contains(&key.as_str()));
        if !keywords.keys().any(|key| super::asserts(key)) {
            keywords.insert("allOf".to_owned(), json!([true]));
        }
        keywords
    }

    pub fn other(&mut self, id: SchemaId, path: &str) -> Json {
        self.subschema(id, Place { path, depth: 0 })
    }

    /// The `$defs` of all that was written.
    pub fn finish(mut self) -> (Map<String, Json>, Losses) {
        let mut written = Map::new();
        while let Some((&id, (name, path))) = self.definitions.get_index(written.len()) {
            let (name, path) = (name.clone(), path.clone());
            written.insert(name, self.keywords(id, Place { path: &path, depth: 0 }).into());
        }
        (written, self.losses)
    }

    pub fn value(&mut self, value: &Value, path: &str) -> Json {
        match value {
            Value::Null => Json::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => items.iter().map(|item| self.value(item, path)).collect(),
            Value::Object(members) => members.iter().map(|(key, own)| (key.clone(), self.value(own, path))).collect(),
            Value::Number(exact) => {
                let text = value.to_string();
                let whole = text.parse::<i64>().map(Json::from).or_else(|_| text.parse::<u64>().map(Json::from));
                let number = whole.unwrap_or_else(|_| text.parse().unwrap_or(0.0_f64).clamp(f64::MIN, f64::MAX).into());
                if Value::parse_number(&number.to_string()).as_ref() != Some(exact) {
                    self.lose("a number has too many digits, and is rounded", path);
                }
                number
            }
        }
    }

    fn subschema(&mut self, id: SchemaId, place: Place<'_>) -> Json {
        if self.schemas.is_never(id) {
            false.into()
        } else if self.is_shared(id) || place.depth > DEEPEST && self.has_depth(id) {
            json!({"$ref": self.reference(id, place.path)})
        } else {
            self.keywords(id, Place { depth: place.depth + 1, ..place }).into()
        }
    }

    /// All that holds with `id` goes into one object, through `allOf` and references to what has no other use.
    fn keywords(&mut self, id: SchemaId, place: Place<'_>) -> Map<String, Json> {
        let (schemas, mut object) = (self.schemas, SchemaObject::default());
        let (mut waiting, mut own) = (vec![id], Vec::new());
        while let Some(next) = waiting.pop() {
            if self.is_shared(next) && !own.is_empty() {
                object.put([("$ref", self.reference(next, place.path).into())]);
                continue;
            }
            own.push(&schemas[next]);
            if schemas[next].assertion == Assertion::All {
                waiting.extend(schemas[next].parts.iter().rev());
            }
        }
        self.annotate(&mut object, &own, place.path);
        own.sort_by_key(|schema| Self::order(schema));
        own.into_iter().for_each(|schema| self.assert(&mut object, schema, place));
        object.finish()
    }

    fn annotate(&mut self, object: &mut SchemaObject, all: &[&Schema], path: &str) {
        let kinds = all.iter().fold(Kinds::ALL, |kinds, schema| kinds & schema.assertion.kinds());
        for (keyword, text) in all.iter().flat_map(|schema| &schema.words) {
            // The graph keeps these as text, and a string without its quotes.
            let parsed = serde_json::from_str::<Json>(text).ok();
            match (*keyword, parsed) {
                ("examples", Some(list)) if list.is_array() => object.describe("examples", list),
                ("default" | "example" | "examples", parsed) => {
                    let value = parsed.filter(|_| kinds != Kinds::STRING).unwrap_or_else(|| text.as_str().into());
                    match *keyword {
                        "default" => object.describe("default", value),
                        _ => object.describe("examples", json!([value])),
                    }
                }
                ("description" | "$comment", _) => object.describe(keyword, text.as_str().into()),
                _ => object.describe("title", text.as_str().into()),
            }
        }
        let retirements = all.iter().filter_map(|schema| schema.retirement.as_deref().cloned());
        if let Some(retirement) = retirements.reduce(Retirement::and) {
            object.describe("deprecated", true.into());
            retirement.date().into_iter().for_each(|date| object.describe("x-sunset", date.to_string().into()));
            retirement.replaced_by.into_iter().for_each(|name| object.describe("x-replaced-by", name.into()));
        }
        for (key, value) in all.iter().flat_map(|schema| &schema.ignored) {
            // Any other might assert something in this draft.
            if key.starts_with("x-") && !super::asserts(key) && Mark::named(key).is_none() {
                object.describe(key, self.value(value, path));
            }
        }
    }

    /// A plain type is repeated at each use. Every circle has a shared schema in it.
    fn is_shared(&self, id: SchemaId) -> bool {
        self.users[&id] > 1 && self.has_depth(id)
    }

    fn has_depth(&self, id: SchemaId) -> bool {
        self.schemas[id].parts.iter().any(|part| !self.schemas[*part].parts.is_empty())
    }

    fn reference(&mut self, id: SchemaId, path: &str) -> String {
        if Some(id) == self.root {
            return "#".to_owned();
        }
        let (name, _) = self.definitions.entry(id).or_insert_with(|| {
            let key = self.schemas[id].at.text().trim_matches(['"', '\'']);
            let words = if regex!(r"\A[\w.-]+\z").is_match(key) { key } else { path };
            let stem = regex!(r"[A-Za-z][A-Za-z0-9_-]*").find_iter(words).last().map_or("type", |word| word.as_str());
            let name = if self.names.contains(stem) { format!("{stem}.{}", self.names.len()) } else { stem.to_owned() };
            self.names.insert(name.clone());
            (name, path.to_owned())
        });
        format!("#/$defs/{name}")
    }

    fn lose(&mut self, what: &'static str, path: &str) {
        self.losses.entry(what).or_default().insert(path.to_owned());
    }
}
