//! Catalogs: `events:` in YAML or JSON, as a list or as a map by name.

use super::Reading;
use super::document::Doc;
use super::metadata::{self, yes_or_no};
use super::reference::Scoped;
use super::table::{Builder, Row, TypeName};
use crate::model::json::{Assertion, SchemaId};
use crate::model::{Contract, Format, Kinds, MessageKind, Payload, Problem, Syntax};
use crate::words::{fold, same_word};

static SYNTAX: Syntax = Syntax {
    format: Format::Catalog,
    id: "catalog",
    state: "add `{key}:` to the entry",
    set_version: "set `version: \"{version}\"`",
    add_major: "add a second entry with `version: \"{version}\"`",
    set_sunset: "add `status: deprecated` and `sunset: {date}` to the entry",
    dual_publish: Some("add `dual_publish: [{version: \"{version}\", sunset: {date}}]` to the new entry"),
};

const NAME: [&str; 6] = ["name", "subject", "id", "type", "eventType", "event"];
const VERSION: [&str; 3] = ["version", "eventVersion", "schema_version"];
const TOPIC: [&str; 5] = ["topic", "topics", "subject", "routing_key", "channel"];
const PAYLOAD: [&str; 4] = ["payload", "fields", "properties", "schema"];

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

fn entries(root: Doc<'_>) -> impl Iterator<Item = (Doc<'_>, MessageKind)> {
    let sections = [("events", MessageKind::Event), ("commands", MessageKind::Command)];
    sections.into_iter().filter_map(move |(key, kind)| Some((root.find(&[key])?, kind))).flat_map(|(section, kind)| {
        section.items().chain(section.members().map(|(_, entry)| entry)).map(move |entry| (entry, kind))
    })
}

pub fn is_catalog(root: Doc<'_>) -> bool {
    entries(root).any(|(entry, kind)| {
        let named = entry.key().is_some() || entry.find(&NAME).is_some();
        let topic = entry
            .find(&TOPIC)
            .is_some_and(|topic| name_of(entry).is_none_or(|name| name.identity() != topic.identity()));
        // Many tools list `commands` with a version; ours have a payload.
        let described =
            kind == MessageKind::Event && (topic || entry.find(&VERSION).or(entry.find(&["consumers"])).is_some());
        named && (described || entry.find(&PAYLOAD).is_some())
    })
}

/// In a map by name, the key is the name unless the entry has a `name`.
fn name_of(entry: Doc<'_>) -> Option<Doc<'_>> {
    entry.find(if entry.key().is_some() { &NAME[..1] } else { &NAME })
}

fn is_json_schema(doc: Doc<'_>) -> bool {
    let shorthand =
        |properties: Doc<'_>| !properties.is_map() || properties.members().any(|(_, value)| value.string().is_some());
    let object = doc.text_of("type") == Some("object") && doc.get("properties").is_some_and(|found| !shorthand(found));
    let combined = ["allOf", "anyOf", "oneOf"].iter().any(|key| doc.get(key).is_some_and(Doc::is_list));
    doc.get("$schema").or(doc.get("$ref")).is_some() || object || combined
}

/// The fields inside a map that describes a field.
fn inner_fields(doc: Doc<'_>) -> Option<Doc<'_>> {
    doc.find(&["fields", "properties"]).filter(|inner| inner.text().is_none())
}

fn describes_field(doc: Doc<'_>) -> bool {
    let inner = inner_fields(doc).and_then(Doc::key);
    let describing =
        |key: &str| DESCRIBING.contains(&fold(key).as_str()) || key.starts_with("x-") || Some(key) == inner;
    doc.find(&["type"]).is_some_and(|name| !name.is_map()) && doc.members().all(|(key, _)| describing(key))
}

fn flag(doc: Doc<'_>, key: &str) -> Result<Option<bool>, Problem> {
    let mark = doc.find(&[key]).filter(|mark| !mark.is_list());
    mark.map(|mark| mark.text().and_then(yes_or_no).ok_or_else(|| mark.expected("yes or no"))).transpose()
}

impl<'a> Reading<'a> {
    pub(super) fn read_catalog(&mut self, root: Doc<'a>) {
        for (entry, kind) in entries(root) {
            let contract = self.catalog_entry(entry, kind);
            self.describe(root.file, contract);
        }
    }

    fn catalog_entry(&mut self, entry: Doc<'a>, kind: MessageKind) -> Result<Contract, Problem> {
        let named = name_of(entry);
        let name = match (named, entry.key()) {
            (Some(name), _) => name.located_text()?,
            (None, Some(key)) => entry.key_at().with(key.to_owned()),
            (None, None) if entry.string().is_some() => entry.located_text()?,
            (None, None) => return Err(entry.at().problem("this catalog entry has no `name`")),
        };
        let mut contract = Contract::new(&name.value, name.at, entry.extent(), &SYNTAX);
        let command = entry.find(&["kind", "type"]).and_then(Doc::text).is_some_and(|kind| same_word(kind, "command"));
        contract.kind = if command { MessageKind::Command } else { kind };
        if let Some(version) = entry.find(&VERSION) {
            contract.declare_version(metadata::version_in(version)?);
        }
        let topics = TOPIC.iter().filter_map(|key| entry.find(&[key]));
        for topic in topics
            .filter(|topic| named.is_none_or(|name| name.identity() != topic.identity()))
            .flat_map(Doc::one_or_many)
        {
            contract.add_topic(topic.find(&["name", "address"]).unwrap_or(topic).located_text()?);
        }
        metadata::read_common(&mut contract, entry)?;
        let examples = entry.find(&["examples"]).into_iter().flat_map(Doc::items).chain(entry.find(&["example"]));
        contract.examples = examples.map(|example| example.key_at().with(example.value())).collect();
        let payloads = || PAYLOAD.iter().filter_map(|key| entry.find(&[key]));
        let payload = payloads().find(|payload| payload.text().is_none()).or(payloads().next());
        contract.payload = match payload.or(entry.key().and(entry.string()).map(|_| entry)) {
            Some(payload) => Some(self.catalog_payload(payload, entry, &contract.name)?),
            None => None,
        };
        if let Some(headers) = entry.find(&["headers"]).filter(|headers| headers.text().is_none()) {
            contract.headers = Some(self.catalog_payload(headers, headers, &contract.name)?);
        }
        Ok(contract)
    }

    fn catalog_payload(&mut self, payload: Doc<'a>, entry: Doc<'a>, event: &str) -> Result<Payload, Problem> {
        if payload.text().is_some() {
            return self.payload_file(payload, event);
        }
        if is_json_schema(payload) {
            return Ok(Payload::Json(self.json_schema(Scoped::new(payload))));
        }
        let wraps = payload.text_of("type") == Some("object")
            || payload.members().all(|(key, _)| key == "fields" || key == "required");
        let rows = match inner_fields(payload).filter(|_| wraps) {
            Some(inner) => self.rows(inner, payload)?,
            None => self.rows(payload, entry)?,
        };
        self.builder().object(rows, &payload.key_at()).map(Payload::Json)
    }

    fn builder(&mut self) -> Builder<'_> {
        Builder { schemas: &mut self.inventory.json, defined: Default::default() }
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
        let listed_fields = |item: Doc<'_>| item.find(&["name"]).is_some() && item.find(&["type"]).is_some();
        if let Some(text) = value.text() {
            row.set_type(text, value.at())?;
        } else if is_json_schema(value) {
            row.required = flag(value, "required")?.or(row.required);
            row.constraints.push(self.json_schema(Scoped::new(value)));
        } else if describes_field(value) {
            return self.described_row(row, value);
        } else if value.is_map() || value.items().any(listed_fields) {
            row.type_name = TypeName::known(Kinds::OBJECT);
            row.children = self.rows(value, value)?;
        } else if value.items().len() > 1 && value.items().all(|item| item.text().is_some()) {
            row.constraints.push(self.inventory.json.leaf(
                Assertion::Enum(value.items().map(Doc::value).collect()),
                "enum",
                value.at(),
            ));
        } else if value.is_list() {
            row.type_name = TypeName::default().into_list();
            match value.items().collect::<Vec<_>>()[..] {
                [item] => row.constraints.push(self.items(item)?),
                _ => row.children = self.rows(value, value)?,
            }
        }
        Ok(row)
    }

    fn items(&mut self, item: Doc<'a>) -> Result<SchemaId, Problem> {
        let row = self.row(Row::new("", item.key_at()), item)?;
        let value = self.builder().value(row)?;
        Ok(self.inventory.json.add(Assertion::Items { from: 0, onward: true }, vec![value], "items", item.key_at()))
    }

    fn described_row(&mut self, mut row: Row, doc: Doc<'a>) -> Result<Row, Problem> {
        match doc.find(&["type"]) {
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
        row.constraints.extend(self.json_constraints(doc)?);
        if let Some(item) = doc.find(&["items"]) {
            row.constraints.push(self.items(item)?);
        }
        if let Some(inner) = inner_fields(doc) {
            row.children = self.rows(inner, doc)?;
        }
        Ok(row)
    }
}
