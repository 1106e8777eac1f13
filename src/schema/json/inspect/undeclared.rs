//! Finds the fields of an event that no part of its schema names.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::model::Value;
use crate::schema::inspection::Objections;
use crate::schema::json::solver::{SchemaNode, Solver};
use crate::schema::json::{Assertion, SchemaId, Schemas};

/// What some schemas declare for one value, through all their variants.
#[derive(Default)]
struct DeclaredFields<'t> {
    fields: FxHashMap<&'t str, Vec<SchemaId>>,
    /// The assertions that take fields by a pattern, or take all the others.
    maps: Vec<SchemaId>,
    items: Vec<SchemaId>,
    /// A part that cannot be read may declare any field.
    is_partial: bool,
}

impl<'t> DeclaredFields<'t> {
    fn by(schemas: &'t Schemas, roots: &[SchemaId]) -> Self {
        let mut declared = Self::default();
        for id in schemas.in_place(roots) {
            let parts = &schemas[id].parts;
            match &schemas[id].assertion {
                Assertion::Property(name) | Assertion::Required { name, .. } => {
                    declared.fields.entry(name).or_default().extend(parts);
                }
                Assertion::Additional { .. } if schemas.is_anything(parts[0]) => {}
                Assertion::Additional { .. } | Assertion::PatternProperty(_) => declared.maps.push(id),
                Assertion::Items { .. } => declared.items.extend(parts),
                Assertion::External(_) | Assertion::Unread | Assertion::Unevaluated { .. } => {
                    declared.is_partial = true
                }
                _ => {}
            }
        }
        declared
    }
}

pub struct UndeclaredFields<'t> {
    schemas: &'t Schemas,
    known: FxHashMap<Vec<SchemaId>, Rc<DeclaredFields<'t>>>,
}

impl<'t> UndeclaredFields<'t> {
    pub fn new(schemas: &'t Schemas) -> Self {
        Self { schemas, known: FxHashMap::default() }
    }

    fn declared_by(&mut self, roots: &[SchemaId]) -> Rc<DeclaredFields<'t>> {
        if let Some(declared) = self.known.get(roots) {
            return Rc::clone(declared);
        }
        Rc::clone(self.known.entry(roots.to_vec()).or_insert(Rc::new(DeclaredFields::by(self.schemas, roots))))
    }

    pub fn run(&mut self, roots: &[SchemaId], value: &Value, solver: &mut Solver<'t>, objections: &mut Objections<'t>) {
        match value {
            Value::Array(items) => {
                let declared = self.declared_by(roots);
                items.iter().for_each(|item| self.run(&declared.items, item, solver, objections));
            }
            Value::Object(members) => {
                let (schemas, declared) = (self.schemas, self.declared_by(roots));
                for (name, inner) in members {
                    if let Some((name, roots)) = declared.fields.get_key_value(name.as_str()) {
                        objections.path.push(name);
                        self.run(roots, inner, solver, objections);
                        objections.path.pop();
                        continue;
                    }
                    let covers = |id: &&SchemaId| solver.covers(SchemaNode { schemas, id: **id }, name) != Some(false);
                    let roots = Vec::from_iter(declared.maps.iter().filter(covers).map(|id| schemas[*id].parts[0]));
                    if !roots.is_empty() {
                        objections.path.push("*");
                        self.run(&roots, inner, solver, objections);
                        objections.path.pop();
                    // An object that names no field at all is free in form.
                    } else if !declared.fields.is_empty() && !declared.is_partial {
                        objections.undeclared(name, declared.fields.keys().copied(), Some(inner));
                    }
                }
            }
            _ => {}
        }
    }
}
