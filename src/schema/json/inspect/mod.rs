//! Finds each place where a captured event breaks a schema. This file walks the value and adds formats; the solver's
//! evaluator decides each plain keyword.

mod formats;
mod spellings;
mod text;
mod undeclared;

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

pub use formats::{has_format, is_timestamp};
pub use text::{parse, parse_body};

use super::solver::{SchemaNode, Solver, Term};
use super::{Assertion, Note, SchemaId, Schemas};
use crate::model::{MAX_DEPTH, MAX_NODES, Value};
use crate::schema::Semantics;
use crate::schema::inspection::{Age, Content, Gravity, Inspection, Objection, Objections, any_of, other_spelling};
use crate::words::some_of;

/// A schema may refer to itself without end.
const STEPS_PER_EVENT: usize = 10 * MAX_NODES;
const DEEPEST: usize = 16 * MAX_DEPTH;

pub struct JsonInspector<'t> {
    schemas: &'t Schemas,
    solver: Solver<'t>,
    undeclared: undeclared::UndeclaredFields<'t>,
    objections: Objections<'t>,
    /// What `trial` found inside other trials, by the schema and the address of the value.
    tried: FxHashMap<(SchemaId, usize), Vec<Objection>>,
    spellings: FxHashMap<SchemaId, spellings::Spellings<'t>>,
    is_on_trial: bool,
    age: Age,
    steps_left: usize,
    depth: usize,
}

impl<'t> JsonInspector<'t> {
    pub fn new(schemas: &'t Schemas) -> Self {
        Self {
            schemas,
            solver: Solver::new(Semantics::Contract),
            undeclared: undeclared::UndeclaredFields::new(schemas),
            objections: Objections::default(),
            tried: FxHashMap::default(),
            spellings: FxHashMap::default(),
            is_on_trial: false,
            age: Age::Current,
            steps_left: 0,
            depth: 0,
        }
    }

    pub fn inspect<'c>(&mut self, id: SchemaId, content: Content<'c>, age: Age) -> Inspection<'c> {
        let value = match content {
            Content::Json(value) | Content::Transcribed(value) => Ok(Cow::Borrowed(value)),
            Content::Bytes(bytes) => parse_body(bytes).map(Cow::Owned),
        };
        let spellings = self.spellings.entry(id).or_insert_with(|| spellings::Spellings::below(self.schemas, id));
        let value = value.map(|value| spellings.respell(value));
        match &value {
            Ok(value) => {
                (self.age, self.steps_left) = (age, STEPS_PER_EVENT);
                self.solver.start_event();
                self.check(id, value);
                if self.steps_left == 0 {
                    self.objections.found.clear();
                    self.objections.invalid("takes more work to check than the limit allows", None, None);
                }
                self.undeclared.run(&[id], value, &mut self.solver, &mut self.objections);
            }
            Err(why) => self.objections.invalid(format!("is not JSON: {why}"), None, None),
        }
        Inspection { value: value.ok(), objections: std::mem::take(&mut self.objections.found) }
    }

    fn check(&mut self, id: SchemaId, value: &Value) {
        self.steps_left = if self.depth < DEEPEST { self.steps_left.saturating_sub(1) } else { 0 };
        if self.steps_left > 0 {
            self.depth += 1;
            self.apply(id, value);
            self.depth -= 1;
        }
    }

    fn apply(&mut self, id: SchemaId, value: &Value) {
        let schemas = self.schemas;
        let (parts, at) = (&schemas[id].parts, &schemas[id].at);
        match (&schemas[id].assertion, value) {
            (Assertion::All, _) => parts.iter().for_each(|part| self.check(*part, value)),
            (Assertion::AnyOf | Assertion::OneOf, _) => self.variants(id, value),
            (Assertion::If, _) => match self.trial(parts[0], value) {
                found if any_of(&found, Gravity::Invalid) => self.check(parts[2], value),
                found if found.is_empty() => self.check(parts[1], value),
                _ => self.objections.unchecked("its condition", at),
            },
            (Assertion::Type(kinds), _) if kinds.has(value) => {}
            (Assertion::Type(kinds), _) if kinds.is_empty() => {
                self.objections.invalid("is not allowed", Some(value), Some(at));
            }
            (Assertion::Type(kinds), _) => self.objections.invalid(format!("must be {kinds}"), Some(value), Some(at)),
            (Assertion::Enum(values), _) if values.contains(value) => {}
            (Assertion::Enum(values), _) => {
                self.objections.invalid(format!("must be one of {}", some_of(values, 8)), Some(value), Some(at));
            }
            (Assertion::Property(name), Value::Object(members)) => {
                members.get(name).into_iter().for_each(|inner| self.inside(name, parts[0], inner));
            }
            (Assertion::Required { name, stated }, Value::Object(members)) => {
                if !members.contains_key(name) && (*stated || self.age == Age::Current) {
                    self.objections.missing(name, members.keys().map(String::as_str), at);
                }
            }
            (Assertion::PatternProperty(_) | Assertion::Additional { .. }, Value::Object(members)) => {
                self.other_fields(id, members);
            }
            (Assertion::Items { from, onward }, Value::Array(items)) => {
                let covered = items.iter().skip(*from).take(if *onward { usize::MAX } else { 1 });
                covered.for_each(|item| self.check(parts[0], item));
            }
            (Assertion::Note(Note::Format(format)), Value::String(text)) if has_format(format, text) == Some(false) => {
                self.objections.invalid(format!("is not a valid {format}"), Some(value), Some(at));
            }
            (Assertion::Note(note), Value::Number(number))
                if let Some(bits) = formats::exceeded_width(note, at, number) =>
            {
                self.objections.invalid(format!("does not fit in {bits} bits"), Some(value), Some(at));
            }
            (Assertion::Note(_), _) => {}
            (Assertion::External(name), _) => self.objections.unchecked(format!("`{name}`, which is not here"), at),
            _ => {
                let keyword = schemas[id].keyword;
                match self.solver.check(&[Term::holds(SchemaNode { schemas, id }, Semantics::Wire)], value) {
                    Some(true) => {}
                    Some(false) => self.objections.invalid(format!("breaks `{keyword}`"), Some(value), Some(at)),
                    None => self.objections.unchecked(format!("`{keyword}`"), at),
                }
            }
        }
    }

    fn inside(&mut self, field: &'t str, id: SchemaId, value: &Value) {
        self.objections.path.push(field);
        self.check(id, value);
        self.objections.path.pop();
    }

    fn other_fields(&mut self, id: SchemaId, members: &BTreeMap<String, Value>) {
        let schemas = self.schemas;
        let (part, at) = (schemas[id].parts[0], &schemas[id].at);
        for (name, inner) in members {
            match self.solver.covers(SchemaNode { schemas, id }, name) {
                Some(false) => {}
                Some(true) if schemas.is_never(part) => {
                    let path = self.objections.path_to(name);
                    let problem = match &schemas[id].assertion {
                        Assertion::Additional { names, .. }
                            if let Some(own) = other_spelling(name, names.iter().map(String::as_str)) =>
                        {
                            format!("is not allowed, as the contract spells it `{own}`")
                        }
                        _ => "is not allowed".to_owned(),
                    };
                    self.objections.raise(Gravity::Invalid, path, problem, Some(inner), Some(at));
                }
                Some(true) => self.inside("*", part, inner),
                None => self.objections.unchecked("`patternProperties`", at),
            }
        }
    }

    /// The objections that a schema would have, without raising them.
    ///
    /// Each variant of a tree's node tries the node's children again, so without a memory the work would multiply with
    /// every level.
    fn trial(&mut self, id: SchemaId, value: &Value) -> Vec<Objection> {
        let key = (id, std::ptr::from_ref(value).addr());
        if let Some(found) = self.tried.get(&key) {
            return found.clone();
        }
        let before = std::mem::take(&mut self.objections.found);
        let is_nested = std::mem::replace(&mut self.is_on_trial, true);
        self.check(id, value);
        self.is_on_trial = is_nested;
        let found = std::mem::replace(&mut self.objections.found, before);
        if !is_nested {
            self.tried = FxHashMap::default();
        } else if matches!(value, Value::Array(_) | Value::Object(_)) {
            self.tried.insert(key, found.clone());
        }
        found
    }

    fn variants(&mut self, id: SchemaId, value: &Value) {
        let schemas = self.schemas;
        let (schema, mut fits) = (&schemas[id], 0);
        let (mut doubts, mut misfits) = (Vec::new(), Vec::new());
        for part in &schema.parts {
            match self.trial(*part, value) {
                found if any_of(&found, Gravity::Invalid) => misfits.push((*part, found)),
                found if !found.is_empty() => doubts.extend(found),
                _ if schema.assertion == Assertion::AnyOf => return,
                _ => fits += 1,
            }
        }
        if fits > 1 {
            return self.objections.invalid("fits several variants of `oneOf`", Some(value), Some(&schema.at));
        }
        if fits == 1 || !doubts.is_empty() {
            return doubts.into_iter().for_each(|doubt| self.objections.add(doubt));
        }
        // The only variant of the value's type, such as the one beside `null`, can say more.
        let is_other_type = |id| matches!(schemas[id].assertion, Assertion::Type(kinds) if !kinds.meets(value.kind()));
        misfits.retain(|(part, _)| !schemas.flatten(&[*part]).into_iter().any(is_other_type));
        match <[_; 1]>::try_from(misfits) {
            Ok([(_, found)]) => found.into_iter().for_each(|objection| self.objections.add(objection)),
            Err(_) => self.objections.invalid("fits none of its variants", Some(value), Some(&schema.at)),
        }
    }
}
