//! Compiles fields in YAML or JSON, in each shape that they can have.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::loose::{self, Siblings};
use super::named::{self, SharedTypes};
use super::rows::{Builder, Row};
use super::shapes::{
    FieldList, describes_field, inner_fields, is_field_map, is_json_schema, is_spoken_in, loosely_describes_field,
    siblings_in, sorted_by_requirement, wrapped_fields,
};
use super::type_name::ShorthandType;
use crate::model::{Kinds, Located, Location, Problem};
use crate::resolve::Scoped;
use crate::schema::Marks;
use crate::schema::json::{Assertion, FieldMaps, JsonCompiler, NamedTypes, SchemaId};
use crate::syntax::document::Doc;
use crate::syntax::phrases::{qualified_requirement, yes_or_no};
use crate::words::fold;

/// How far the text is taken at its word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// Every value is a type, and a mark that is not understood is an error.
    Strict,
    /// A value may also be a sample or prose.
    Loose,
}

pub const FIELD_MAPS: FieldMaps = FieldMaps {
    is_one: |reference, target| is_spoken_in(reference.root()) && is_field_map(target),
    compile: |compiler, doc| Shorthand::new(compiler, Strictness::Strict).field_type(doc),
};

/// Compiles fields in one manner.
pub struct Shorthand<'c, 'a> {
    compiler: &'c mut JsonCompiler<'a>,
    manner: Strictness,
}

impl<'c, 'a> Shorthand<'c, 'a> {
    pub fn new(compiler: &'c mut JsonCompiler<'a>, manner: Strictness) -> Self {
        Self { compiler, manner }
    }

    /// Lets the document's fields name its own types, and the shared ones. Only the first call for a document counts.
    pub fn link_types(compiler: &mut JsonCompiler<'a>, root: Doc<'a>, shared: &SharedTypes<'a>) {
        for (id, doc) in shared.declare(compiler, root) {
            match Shorthand::new(compiler, Strictness::Strict).definition(doc) {
                Ok(value) => compiler.schemas[id].parts = vec![value],
                Err(problem) => {
                    compiler.schemas[id].assertion = Assertion::Unread;
                    compiler.broken.insert(id, problem);
                }
            }
        }
    }

    fn named_types(&mut self, root: Doc<'a>) -> Rc<NamedTypes> {
        Self::link_types(self.compiler, root, &SharedTypes::default());
        Rc::clone(&self.compiler.named_types[&root.identity()])
    }

    /// The unknown type names written in `within` that are one letter from a known or a defined one.
    pub fn misspelt_types(&mut self, payload: SchemaId, root: Doc<'a>, within: &Location) -> Vec<Located<String>> {
        let defined = self.named_types(root);
        named::misspelt(&self.compiler.schemas, payload, &defined, within)
    }

    /// A payload that is written in place, as JSON Schema or in shorthand. `entry` may list its required fields.
    pub fn payload(&mut self, payload: Doc<'a>, entry: Doc<'a>) -> Result<SchemaId, Problem> {
        if is_json_schema(payload) {
            return Ok(self.compiler.schema(Scoped::new(payload)));
        }
        let rows = self.payload_rows(payload, entry)?;
        self.object(rows, payload)
    }

    /// A payload whose fields stand in several lists, of which there is at least one. They add up.
    pub fn payload_in_parts(&mut self, lists: &[FieldList<'a>]) -> Result<SchemaId, Problem> {
        let rows = self.merged_rows(lists)?;
        self.object(rows, lists[0].doc)
    }

    /// The type that a value names or describes.
    pub fn field_type(&mut self, doc: Doc<'a>) -> Result<SchemaId, Problem> {
        let row = self.row(Row::new("", doc.key_at()), doc)?;
        self.value(row, doc)
    }

    fn object(&mut self, rows: Vec<Row>, written_in: Doc<'a>) -> Result<SchemaId, Problem> {
        let defined = &self.named_types(written_in.root());
        Builder { schemas: &mut self.compiler.schemas, defined }.object(rows, &written_in.key_at())
    }

    fn value(&mut self, row: Row, written_in: Doc<'a>) -> Result<SchemaId, Problem> {
        let defined = &self.named_types(written_in.root());
        Builder { schemas: &mut self.compiler.schemas, defined }.value(row)
    }

    fn payload_rows(&mut self, payload: Doc<'a>, entry: Doc<'a>) -> Result<Vec<Row>, Problem> {
        if let Some(text) = payload.text() {
            return loose::rows_in_line(text, &payload.at()).ok_or_else(|| payload.expected("a list of fields"));
        }
        if let Some(inner) = wrapped_fields(payload) {
            return self.rows(inner, payload);
        }
        match sorted_by_requirement(payload) {
            Some(lists) => self.merged_rows(&lists),
            None if self.manner == Strictness::Loose => self.rows_with_required(payload, entry),
            None => self.rows(payload, entry),
        }
    }

    /// Among loose fields, a list under `required` names fields, and is none itself.
    fn rows_with_required(&mut self, payload: Doc<'a>, entry: Doc<'a>) -> Result<Vec<Row>, Problem> {
        let rows = self.rows(payload, entry)?;
        let Some(listed) = payload.get("required").filter(|listed| listed.is_list()) else { return Ok(rows) };
        let others = rows.into_iter().filter(|row| row.name != "required");
        let mut rows: IndexMap<String, Row> =
            others.map(|row| (row.name.clone(), Row { required: Some(false), ..row })).collect();
        for row in self.rows(listed, listed)? {
            rows.entry(row.name.clone()).or_insert(row).required = Some(true);
        }
        Ok(rows.into_values().collect())
    }

    /// The first list that has a field gives its type, and the first that says so whether it is required.
    fn merged_rows(&mut self, lists: &[FieldList<'a>]) -> Result<Vec<Row>, Problem> {
        let mut rows = IndexMap::<String, Row>::new();
        for list in lists {
            for row in self.payload_rows(list.doc, list.doc)? {
                let row = rows.entry(row.name.clone()).or_insert(row);
                row.required = row.required.or(list.required);
            }
        }
        // Where the required fields are listed, the others are not required.
        if lists.iter().any(|list| list.required == Some(true)) {
            rows.values_mut().for_each(|row| row.required = row.required.or(Some(false)));
        }
        Ok(rows.into_values().collect())
    }

    fn flag(&self, doc: Doc<'_>, key: &str) -> Result<Option<bool>, Problem> {
        let Some(mark) = doc.find(&[key]).filter(|mark| !mark.is_list()) else { return Ok(None) };
        let qualified = if key == "required" { mark.text().and_then(qualified_requirement) } else { None };
        match qualified.or(mark.text().and_then(yes_or_no)) {
            None if self.manner == Strictness::Strict => Err(mark.expected("yes or no")),
            answer => Ok(answer),
        }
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
        let siblings = siblings_in(fields);
        for (name, value) in fields.members() {
            rows.push(self.member_row(Row::new(name, value.key_at()), value, siblings)?);
        }
        for item in fields.items() {
            match item.find(&["name", "field"]) {
                Some(name) if item.members().count() > 1 => {
                    rows.push(self.described_row(Row::new(&name.located_text()?.value, name.at()), item)?)
                }
                _ if item.is_map() => rows.extend(self.rows(item, item)?),
                _ => rows.push(loose::bare_row(item.text().ok_or_else(|| item.expected("a field"))?, item.at())),
            }
        }
        if let Some(listed) =
            owner.get("required").filter(|listed| listed.is_list() && owner.identity() != fields.identity())
        {
            let names: FxHashSet<&str> = listed.items().filter_map(Doc::text).collect();
            for row in &mut rows {
                row.required = row.required.or(Some(names.contains(row.name.as_str())));
            }
        }
        Ok(rows)
    }

    /// A member of a map of fields. Prose and samples give no type, so that they may change freely.
    fn member_row(&mut self, mut row: Row, value: Doc<'a>, siblings: Siblings) -> Result<Row, Problem> {
        if self.manner == Strictness::Strict {
            if !value.text().is_some_and(|text| loose::is_worded(text, siblings)) {
                return self.row(row, value);
            }
            loose::set_type(&mut row, value);
        } else if let Some(text) = value.string().filter(|text| self.is_sample_word(text, value, siblings)) {
            loose::set_prose(&mut row, text);
        } else if siblings == Siblings::Samples && value.is_list() && value.items().all(|item| self.is_sample(item)) {
            row.type_name = ShorthandType::default().into_list();
        } else {
            return self.row(row, value);
        }
        Ok(row)
    }

    fn is_sample_word(&mut self, text: &str, written_in: Doc<'a>, siblings: Siblings) -> bool {
        let is_mark = ["required", "optional"].contains(&fold(text).as_str());
        let name = loose::doubtful_name(text, siblings);
        !is_mark && name.is_some_and(|name| !self.named_types(written_in.root()).contains_key(&name))
    }

    fn is_sample(&mut self, item: Doc<'a>) -> bool {
        item.text().is_some_and(|text| !loose::may_be_type(text) || self.is_sample_word(text, item, Siblings::Samples))
    }

    fn row(&mut self, mut row: Row, value: Doc<'a>) -> Result<Row, Problem> {
        // `[{name: string, type: string}]` is a list of objects with these two fields.
        let is_name = |name: &str| !["string", "str"].contains(&fold(name).as_str());
        let listed_fields = |item: Doc<'_>| {
            item.find(&["name"]).and_then(Doc::text).is_some_and(is_name) && item.find(&["type"]).is_some()
        };
        let is_loose = self.manner == Strictness::Loose;
        if is_loose && value.text().is_some() {
            loose::set_type(&mut row, value);
        } else if let Some(text) = value.text() {
            row.set_type(text, value.at())?;
        } else if is_json_schema(value) {
            row.required = self.flag(value, "required")?.or(row.required);
            row.constraints.push(self.compiler.schema(Scoped::new(value)));
        } else if describes_field(value) || is_loose && loosely_describes_field(value) {
            return self.described_row(row, value);
        } else if value.is_map() || value.items().any(listed_fields) {
            row.type_name = ShorthandType::known(Kinds::OBJECT);
            row.children = self.rows(value, value)?;
        } else if value.items().len() > 1 && value.items().all(|item| item.text().is_some()) {
            row.constraints.push(self.one_of(value));
        } else if value.is_list() {
            row.type_name = ShorthandType::default().into_list();
            match value.items().collect::<Vec<_>>()[..] {
                [item] => row.constraints.push(self.items(item)?),
                _ => row.children = self.rows(value, value)?,
            }
        }
        Ok(row)
    }

    fn one_of(&mut self, values: Doc<'a>) -> SchemaId {
        self.compiler.schemas.leaf(Assertion::Enum(values.items().map(Doc::value).collect()), "enum", values.at())
    }

    fn items(&mut self, item: Doc<'a>) -> Result<SchemaId, Problem> {
        let value = self.field_type(item)?;
        Ok(self.compiler.schemas.add(Assertion::Items { from: 0, onward: true }, vec![value], "items", item.key_at()))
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
        row.required =
            self.flag(doc, "required")?.or(self.flag(doc, "optional")?.map(|optional| !optional)).or(row.required);
        row.type_name.nullable = self.flag(doc, "nullable")?.unwrap_or(row.type_name.nullable);
        row.retirement = Marks::of_keys(doc).or(row.retirement);
        let words = if self.manner == Strictness::Loose { &mut row.prose } else { &mut row.description };
        doc.find(&["description", "doc"]).and_then(Doc::text).unwrap_or_default().clone_into(words);
        for (key, sign) in [("min", '≥'), ("max", '≤')] {
            if let Some(limit) = doc.find(&[key]) {
                row.type_name.remark += &format!(" {sign}{}", limit.number()?.to_plain_string());
            }
        }
        if let Some(nested) = doc.find(&["type"]).and(doc.find(&["schema"])).filter(|nested| nested.is_map()) {
            row = self.row(row, nested)?;
        }
        if self.flag(doc, "repeated")? == Some(true) {
            row.type_name = row.type_name.into_list();
        }
        if let Some(values) = doc.find(&["values", "allowed_values"]).filter(|values| values.is_list()) {
            row.constraints.push(self.one_of(values));
        }
        row.constraints.extend(self.compiler.constraints(doc)?);
        if let Some(item) = doc.find(&["items"]) {
            row.constraints.push(self.items(item)?);
        }
        if let Some(inner) = inner_fields(doc) {
            row.children = self.rows(inner, doc)?;
        }
        Ok(row)
    }
}
