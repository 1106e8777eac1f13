//! Fields in YAML or JSON, in each shape that they can have.

use std::rc::Rc;

use super::{Builder, NamedTypes, Row, TypeName};
use crate::model::{Kinds, Problem};
use crate::resolve::Scoped;
use crate::schema::json::{Assertion, Compiler, SchemaId, asserts, has_keywords};
use crate::syntax::document::Doc;
use crate::syntax::phrases::{qualified_requirement, yes_or_no};
use crate::words::fold;

/// Keys that describe a field. A map with any other key is a nested object.
const DESCRIBING: [&str; 30] = [
    "type",
    "required",
    "optional",
    "nullable",
    "description",
    "doc",
    "title",
    "enum",
    "const",
    "format",
    "pattern",
    "items",
    "example",
    "examples",
    "default",
    "deprecated",
    "min",
    "max",
    "minimum",
    "maximum",
    "exclusiveminimum",
    "exclusivemaximum",
    "multipleof",
    "minlength",
    "maxlength",
    "minitems",
    "maxitems",
    "uniqueitems",
    "additionalproperties",
    "pii",
];

fn is_json_schema(doc: Doc<'_>) -> bool {
    let shorthand =
        |properties: Doc<'_>| !properties.is_map() || properties.members().any(|(_, value)| value.string().is_some());
    let object = doc.text_of("type") == Some("object") && doc.get("properties").is_some_and(|found| !shorthand(found));
    let combined = ["allOf", "anyOf", "oneOf"].iter().any(|key| doc.get(key).is_some_and(Doc::is_list));
    doc.get("$schema").or(doc.get("$ref")).is_some() || object || combined
}

/// The fields inside a map that describes a field.
fn inner_fields(doc: Doc<'_>) -> Option<Doc<'_>> {
    doc.find(&["fields", "properties", "children"]).filter(|inner| inner.text().is_none())
}

fn describes_field(doc: Doc<'_>) -> bool {
    let inner = inner_fields(doc).and_then(Doc::key);
    let describing =
        |key: &str| DESCRIBING.contains(&fold(key).as_str()) || key.starts_with("x-") || Some(key) == inner;
    doc.find(&["type"]).is_some_and(|name| !name.is_map()) && doc.members().all(|(key, _)| describing(key))
}

fn flag(doc: Doc<'_>, key: &str) -> Result<Option<bool>, Problem> {
    let mark = doc.find(&[key]).filter(|mark| !mark.is_list());
    mark.map(|mark| {
        mark.text()
            .and_then(|text| qualified_requirement(text).filter(|_| key == "required").or(yes_or_no(text)))
            .ok_or_else(|| mark.expected("yes or no"))
    })
    .transpose()
}

/// Whether what a catalog's `$ref` leads to is a map of field to type, in which JSON Schema would see nothing.
pub fn is_field_map(doc: Doc<'_>) -> bool {
    let names_type = |value: Doc<'_>| {
        value
            .string()
            .filter(|text| !text.starts_with(char::is_uppercase))
            .and_then(TypeName::parse)
            .is_some_and(|name| name.is_known())
    };
    let has_field = || doc.members().any(|(key, value)| !asserts(key) && names_type(value));
    doc.is_map() && !is_json_schema(doc) && !describes_field(doc) && (!has_keywords(doc) || has_field())
}

/// Whether the document is a catalog or a file of its types, and so may hold shorthand.
pub fn is_spoken_in(root: Doc<'_>) -> bool {
    let is_schema =
        root.text_of("$schema").is_some_and(|url| url.contains("json-schema.org")) && root.get("type").is_some();
    !is_schema && root.get("asyncapi").is_none() && root.find(&["events", "commands", "types"]).is_some()
}

impl<'a> Compiler<'a> {
    /// A payload that is written in place, as JSON Schema or in shorthand. `entry` may list its required fields.
    pub fn inline_payload(&mut self, payload: Doc<'a>, entry: Doc<'a>) -> Result<SchemaId, Problem> {
        if is_json_schema(payload) {
            return Ok(self.schema(Scoped::new(payload)));
        }
        let wraps = payload.text_of("type") == Some("object")
            || payload.members().all(|(key, _)| key == "fields" || key == "required");
        let rows = match inner_fields(payload) {
            Some(inner) if wraps => self.rows(inner, payload)?,
            _ => self.rows(payload, entry)?,
        };
        let defined = &self.named_types(payload.root());
        Builder { schemas: &mut self.schemas, defined }.object(rows, &payload.key_at())
    }

    pub(in crate::schema::json) fn field_type(&mut self, doc: Doc<'a>) -> Result<SchemaId, Problem> {
        let row = self.row(Row::new("", doc.key_at()), doc)?;
        self.value(row, doc)
    }

    fn value(&mut self, row: Row, written_in: Doc<'a>) -> Result<SchemaId, Problem> {
        let defined = &self.named_types(written_in.root());
        Builder { schemas: &mut self.schemas, defined }.value(row)
    }

    /// The types that a document defines at its top, for its own fields to name.
    fn named_types(&mut self, root: Doc<'a>) -> Rc<NamedTypes> {
        if let Some(known) = self.named_types.get(&root.identity()) {
            return Rc::clone(known);
        }
        let sections = ["types", "definitions", "schemas"].into_iter().filter_map(|key| root.find(&[key]));
        let named = |section: Doc<'a>| {
            section.members().chain(section.items().filter_map(|item| Some((item.text_of("name")?, item))))
        };
        let types: Vec<_> = sections
            .flat_map(named)
            .map(|(name, doc)| (name, doc, self.schemas.all(Vec::new(), doc.key_at())))
            .collect();
        // The names are known before the definitions are read, since these may use each other.
        let defined: Rc<NamedTypes> = Rc::new(types.iter().map(|(name, _, id)| (name.to_lowercase(), *id)).collect());
        self.named_types.insert(root.identity(), Rc::clone(&defined));
        for (_, doc, id) in types {
            match self.definition(doc) {
                Ok(value) => self.schemas[id].parts = vec![value],
                Err(problem) => drop(self.broken.insert(id, problem)),
            }
        }
        defined
    }

    fn definition(&mut self, doc: Doc<'a>) -> Result<SchemaId, Problem> {
        let described = doc.key().is_none() || doc.find(&["fields"]).is_some_and(|fields| fields.text().is_none());
        let row = Row::new("", doc.key_at());
        let row = if described { self.described_row(row, doc)? } else { self.row(row, doc)? };
        self.value(row, doc)
    }

    /// A list of fields, or a map of field to type. `owner` may list the required ones.
    fn rows(&mut self, fields: Doc<'a>, owner: Doc<'a>) -> Result<Vec<Row>, Problem> {
        let mut rows = Vec::new();
        for (name, value) in fields.members() {
            rows.push(self.row(Row::new(name, value.key_at()), value)?);
        }
        for item in fields.items() {
            match item.find(&["name", "field"]).filter(|_| item.members().count() > 1) {
                Some(name) => rows.push(self.described_row(Row::new(&name.located_text()?.value, name.at()), item)?),
                None if item.is_map() => rows.extend(self.rows(item, item)?),
                None => rows.push(Row::new(item.text().ok_or_else(|| item.expected("a field"))?, item.at())),
            }
        }
        if let Some(listed) =
            owner.get("required").filter(|listed| listed.is_list() && owner.identity() != fields.identity())
        {
            for row in &mut rows {
                row.required = row.required.or(Some(listed.items().any(|name| name.text() == Some(&row.name))));
            }
        }
        Ok(rows)
    }

    fn row(&mut self, mut row: Row, value: Doc<'a>) -> Result<Row, Problem> {
        // `[{name: string, type: string}]` is a list of objects with these two fields.
        let is_name = |name: &str| !["string", "str"].contains(&fold(name).as_str());
        let listed_fields = |item: Doc<'_>| {
            item.find(&["name"]).and_then(Doc::text).is_some_and(is_name) && item.find(&["type"]).is_some()
        };
        if let Some(text) = value.text() {
            row.set_type(text, value.at())?;
        } else if is_json_schema(value) {
            row.required = flag(value, "required")?.or(row.required);
            row.constraints.push(self.schema(Scoped::new(value)));
        } else if describes_field(value) {
            return self.described_row(row, value);
        } else if value.is_map() || value.items().any(listed_fields) {
            row.type_name = TypeName::known(Kinds::OBJECT);
            row.children = self.rows(value, value)?;
        } else if value.items().len() > 1 && value.items().all(|item| item.text().is_some()) {
            row.constraints.push(self.one_of(value));
        } else if value.is_list() {
            row.type_name = TypeName::default().into_list();
            match value.items().collect::<Vec<_>>()[..] {
                [item] => row.constraints.push(self.items(item)?),
                _ => row.children = self.rows(value, value)?,
            }
        }
        Ok(row)
    }

    fn one_of(&mut self, values: Doc<'a>) -> SchemaId {
        self.schemas.leaf(Assertion::Enum(values.items().map(Doc::value).collect()), "enum", values.at())
    }

    fn items(&mut self, item: Doc<'a>) -> Result<SchemaId, Problem> {
        let value = self.field_type(item)?;
        Ok(self.schemas.add(Assertion::Items { from: 0, onward: true }, vec![value], "items", item.key_at()))
    }

    fn described_row(&mut self, mut row: Row, doc: Doc<'a>) -> Result<Row, Problem> {
        match doc.find(&["type", "data_type", "schema"]) {
            Some(nested) if nested.is_map() => row = self.row(row, nested)?,
            Some(name) => {
                let names: Vec<&str> =
                    name.one_or_many().into_iter().map(|item| item.text().unwrap_or("null")).collect();
                row.set_type(&names.join(" | "), name.at())?;
            }
            None => {}
        }
        row.required = flag(doc, "required")?.or(flag(doc, "optional")?.map(|optional| !optional)).or(row.required);
        row.type_name.nullable = flag(doc, "nullable")?.unwrap_or(row.type_name.nullable);
        row.deprecated = doc.find(&["deprecated"]).is_some_and(|mark| mark.text().and_then(yes_or_no) != Some(false));
        doc.find(&["description", "doc"]).and_then(Doc::text).unwrap_or_default().clone_into(&mut row.description);
        for (key, sign) in [("min", '≥'), ("max", '≤')] {
            if let Some(limit) = doc.find(&[key]) {
                row.type_name.remark += &format!(" {sign}{}", limit.number()?.to_plain_string());
            }
        }
        if let Some(nested) = doc.find(&["type"]).and(doc.find(&["schema"])).filter(|nested| nested.is_map()) {
            row = self.row(row, nested)?;
        }
        if flag(doc, "repeated")? == Some(true) {
            row.type_name = row.type_name.into_list();
        }
        if let Some(values) = doc.find(&["values", "allowed_values"]).filter(|values| values.is_list()) {
            row.constraints.push(self.one_of(values));
        }
        row.constraints.extend(self.constraints(doc)?);
        if let Some(item) = doc.find(&["items"]) {
            row.constraints.push(self.items(item)?);
        }
        if let Some(inner) = inner_fields(doc) {
            row.children = self.rows(inner, doc)?;
        }
        Ok(row)
    }
}
