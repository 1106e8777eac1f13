//! Merges the headers of a message and of its traits into one schema.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::reader::{Merged, Reader};
use crate::model::{Location, Problem};
use crate::schema::TypeRef;
use crate::schema::json::{Assertion, JsonCompiler, SchemaId, Schemas};
use crate::syntax::document::Doc;

/// One header, as the layers so far describe it.
struct Header {
    at: Location,
    assertions: Vec<SchemaId>,
}

impl Header {
    /// Adds the keywords that no higher layer has stated.
    fn complete(&mut self, schemas: &Schemas, declaration: SchemaId) {
        let stated: FxHashSet<&str> = self.assertions.iter().map(|id| schemas[*id].keyword).collect();
        let is_new = |id: &SchemaId| schemas[*id].assertion != Assertion::All && !stated.contains(schemas[*id].keyword);
        self.assertions.extend(schemas.flatten(&schemas[declaration].parts).into_iter().filter(is_new));
    }
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn headers(&mut self, message: &Merged<'a>) -> Result<Option<TypeRef>, Problem> {
        let written = message.layers.iter().filter_map(|layer| layer.get("headers"));
        let written: Vec<Doc<'a>> = written.take_while(|headers| !headers.is_null()).collect();
        let compiled = written.iter().map(|headers| self.schema(*headers, "", "")).collect::<Result<Vec<_>, _>>()?;
        let roots: Vec<SchemaId> = compiled.iter().filter_map(|layer| layer.json()).collect();
        if roots.len() < 2 {
            return Ok(compiled.first().copied());
        }
        let replaced = self.replaced_keywords(&written);
        let merged = merge(&mut self.reading.types.json, &roots, &replaced, message.top().key_at());
        Ok(Some(TypeRef::Json(merged)))
    }

    /// The lists and scalars, such as `required`, that a higher layer states again.
    fn replaced_keywords(&self, layers: &[Doc<'a>]) -> Vec<Location> {
        let (mut stated, mut replaced) = (FxHashSet::default(), Vec::new());
        let mut seen = FxHashSet::default();
        let schemas = layers.iter().filter_map(|layer| self.local(*layer).ok());
        for schema in schemas.filter(|schema| seen.insert(schema.identity())) {
            for (keyword, value) in schema.members() {
                if !stated.insert(keyword) && !value.is_map() && keyword != "$ref" {
                    replaced.push(value.extent());
                }
            }
        }
        replaced
    }
}

fn merge(json: &mut JsonCompiler<'_>, roots: &[SchemaId], replaced: &[Location], at: Location) -> SchemaId {
    let JsonCompiler { schemas, broken, .. } = json;
    let is_replaced = |place: &Location| replaced.iter().any(|keyword| keyword.contains(place));
    let (mut parts, mut headers) = (Vec::new(), BTreeMap::<String, Header>::new());
    for id in schemas.reach(roots, |schema| schema.assertion == Assertion::All && !is_replaced(&schema.at)) {
        match &schemas[id].assertion {
            _ if is_replaced(&schemas[id].at) => {}
            Assertion::Property(name) => {
                let undescribed = Header { at: schemas[id].at.clone(), assertions: Vec::new() };
                headers.entry(name.clone()).or_insert(undescribed).complete(schemas, id);
            }
            Assertion::All if !broken.contains_key(&id) => {}
            _ => parts.push(id),
        }
    }
    for (name, header) in headers {
        let value = schemas.all(header.assertions, header.at.clone());
        parts.push(schemas.add(Assertion::Property(name), vec![value], "properties", header.at));
    }
    schemas.all(parts, at)
}
