//! Payloads that are written as rows of name, type and required: catalogs and Markdown share this reading.

use indexmap::IndexMap;

use super::type_name::{Base, ShorthandType, word_value};
use crate::model::{Kinds, Located, Location, MAX_DEPTH, Problem, Retirement, Value, too_deep};
use crate::schema::json::{Assertion, NamedTypes, Note, SchemaId, Schemas};
use crate::words::regex;

/// One field, as written.
pub struct Row {
    /// Dots nest, and `[]` goes into a list: `lines[].sku`.
    pub name: String,
    pub at: Location,
    pub type_name: ShorthandType,
    pub type_at: Location,
    pub required: Option<bool>,
    pub description: String,
    /// A description that states no bounds, whatever signs it has.
    pub prose: String,
    pub retirement: Option<Retirement>,
    /// The allowed values, where they are listed apart from the type.
    pub values: Option<Located<Vec<String>>>,
    /// Further assertions on the value.
    pub constraints: Vec<SchemaId>,
    /// The fields of the object, or of each of the list's objects.
    pub children: Vec<Row>,
}

/// Builds JSON schemas from rows.
pub struct Builder<'a> {
    pub schemas: &'a mut Schemas,
    pub defined: &'a NamedTypes,
}

impl Row {
    pub fn new(name: &str, at: Location) -> Self {
        let optional = name.trim().strip_suffix('?');
        Self {
            name: optional.unwrap_or(name).trim().to_owned(),
            type_name: ShorthandType::default(),
            type_at: at.clone(),
            at,
            required: optional.map(|_| false),
            description: String::new(),
            prose: String::new(),
            retirement: None,
            values: None,
            constraints: Vec::new(),
            children: Vec::new(),
        }
    }

    pub fn set_type(&mut self, text: &str, at: Location) -> Result<(), Problem> {
        self.type_name = ShorthandType::parse(text).ok_or_else(|| at.problem(too_deep()))?;
        self.type_at = at;
        Ok(())
    }

    fn requirement(&self) -> Option<bool> {
        self.required.or(self.type_name.required)
    }
}

impl Builder<'_> {
    pub fn object(&mut self, rows: Vec<Row>, at: &Location) -> Result<SchemaId, Problem> {
        let mut parts = vec![self.schemas.leaf(Assertion::Type(Kinds::OBJECT), "type", at.clone())];
        parts.extend(self.properties(rows)?);
        Ok(self.schemas.all(parts, at.clone()))
    }

    pub fn properties(&mut self, rows: Vec<Row>) -> Result<Vec<SchemaId>, Problem> {
        let mut parts = Vec::new();
        for row in nest(rows)? {
            let (name, at, required) = (row.name.clone(), row.at.clone(), row.requirement());
            if required != Some(false) {
                let assertion = Assertion::Required { name: name.clone(), stated: required.is_some() };
                parts.push(self.schemas.leaf(assertion, "required", at.clone()));
            }
            let value = self.value(row)?;
            parts.push(self.schemas.add(Assertion::Property(name), vec![value], "properties", at));
        }
        Ok(parts)
    }

    pub fn value(&mut self, row: Row) -> Result<SchemaId, Problem> {
        let members = self.properties(row.children)?;
        let mut parts = self.typed(&row.type_name, &members, &row.type_at);
        if row.type_name.nullable {
            for id in &row.constraints {
                if let Assertion::Enum(values) = &mut self.schemas[*id].assertion {
                    values.insert(Value::Null);
                }
            }
        }
        parts.extend(row.constraints);
        if members.is_empty() {
            parts.extend(row.values.and_then(|values| self.one_of(&row.type_name, &values)));
        }
        let mut words: Vec<String> =
            [row.description, row.type_name.remark].into_iter().filter(|w| !w.is_empty()).collect();
        for (limit, upper) in words.iter().flat_map(|text| bounds(text)) {
            let bound = match row.type_name.base {
                Base::Known { kinds, .. } if kinds.meets(Kinds::NUMBER) => {
                    Value::parse_number(&limit).map(|limit| Assertion::Bound { limit, upper, exclusive: false })
                }
                Base::List(_) => limit.parse().ok().map(|limit| Assertion::Size { of: Kinds::ARRAY, limit, upper }),
                _ => limit.parse().ok().map(|limit| Assertion::Size { of: Kinds::STRING, limit, upper }),
            };
            let keyword = if upper { "upper bound" } else { "lower bound" };
            parts.extend(bound.map(|bound| self.schemas.leaf(bound, keyword, row.at.clone())));
        }
        if !row.prose.is_empty() {
            words.push(row.prose);
        }
        let id = self.schemas.all(parts, row.type_at);
        let words = words.into_iter().map(|text| ("description", text)).collect();
        (self.schemas[id].words, self.schemas[id].retirement) = (words, row.retirement.map(Box::new));
        Ok(id)
    }

    /// Holds a field, or its items, to these values. A type that has its own values, or is no word or number, stands.
    fn one_of(&mut self, name: &ShorthandType, values: &Located<Vec<String>>) -> Option<SchemaId> {
        let as_text = match &name.base {
            Base::List(item) => {
                let (items, item) = (Assertion::Items { from: 0, onward: true }, self.one_of(item, values)?);
                return Some(self.schemas.add(items, vec![item], "items", values.at.clone()));
            }
            Base::Known { kinds, .. } if kinds.meets(Kinds::NUMBER) => false,
            Base::Known { kinds: Kinds::STRING, .. } => true,
            Base::Named(named) if !self.defined.contains_key(named) => false,
            _ => return None,
        };
        let value = |text: &String| match word_value(text) {
            Value::Number(_) if as_text => Value::String(text.clone()),
            value => value,
        };
        let all = values.value.iter().map(value).chain(name.nullable.then_some(Value::Null)).collect();
        Some(self.schemas.leaf(Assertion::Enum(all), "enum", values.at.clone()))
    }

    /// `members` are the properties of the innermost object.
    fn typed(&mut self, name: &ShorthandType, members: &[SchemaId], at: &Location) -> Vec<SchemaId> {
        let null = if name.nullable { Kinds::NULL } else { Kinds::NONE };
        let mut inner = |name: &ShorthandType| {
            let parts = self.typed(name, members, at);
            self.schemas.all(parts, at.clone())
        };
        let leaf = |assertion| (assertion, Vec::new());
        let (kinds, mut assertions) = match &name.base {
            Base::List(item) => (Kinds::ARRAY, vec![(Assertion::Items { from: 0, onward: true }, vec![inner(item)])]),
            Base::Map(value) => {
                let additional = Assertion::Additional { names: [].into(), patterns: Vec::new() };
                (Kinds::OBJECT, vec![(additional, vec![inner(value)])])
            }
            Base::Union(names) => {
                let null = name.nullable.then(|| ShorthandType::known(Kinds::NULL));
                (Kinds::ALL, vec![(Assertion::AnyOf, names.iter().chain(&null).map(inner).collect())])
            }
            Base::Values(values) => {
                let values = values.iter().cloned().chain(name.nullable.then_some(Value::Null)).collect();
                (Kinds::ALL, vec![leaf(Assertion::Enum(values))])
            }
            Base::Named(named) if let Some(&defined) = self.defined.get(named) => match name.nullable {
                true => {
                    let null = self.schemas.leaf(Assertion::Type(Kinds::NULL), "type", at.clone());
                    (Kinds::ALL, vec![(Assertion::AnyOf, vec![defined, null])])
                }
                false => (Kinds::ALL, vec![(Assertion::All, vec![defined])]),
            },
            _ if !members.is_empty() => (Kinds::OBJECT, vec![(Assertion::All, members.to_vec())]),
            Base::Named(name) => (Kinds::ALL - Kinds::NULL, vec![leaf(Assertion::Note(Note::Named(name.clone())))]),
            Base::Known { kinds, notes } => (*kinds, notes.iter().cloned().map(Assertion::Note).map(leaf).collect()),
        };
        if kinds != Kinds::ALL {
            assertions.insert(0, leaf(Assertion::Type(kinds | null)));
        }
        let add = |(assertion, parts)| self.schemas.add(assertion, parts, "type", at.clone());
        assertions.into_iter().map(add).collect()
    }
}

/// `≤512` and `>= 1` in a description: each limit, and whether it is an upper one.
fn bounds(text: &str) -> impl Iterator<Item = (String, bool)> {
    let pattern = regex!(r"(≤|<=|⩽|≥|>=|⩾)\s*(-?(?:[0-9]{1,3}(?:[\s,_]+[0-9]{3}\b)+|[0-9]+)(?:\.[0-9]+)?)");
    pattern.captures_iter(text).map(|found| {
        let digits = found[2].chars().filter(|c| c.is_ascii_digit() || "-.".contains(*c)).collect();
        (digits, matches!(&found[1], "≤" | "<=" | "⩽"))
    })
}

/// Moves each dotted row below its parent, which need not have a row of its own.
fn nest(rows: Vec<Row>) -> Result<Vec<Row>, Problem> {
    let mut own = IndexMap::<String, Row>::new();
    let mut dotted = Vec::new();
    for mut row in rows {
        if row.name.matches('.').count() > MAX_DEPTH {
            return Err(row.at.problem(too_deep()));
        }
        match row.name.clone().split_once('.').filter(|(parent, rest)| !parent.is_empty() && !rest.is_empty()) {
            Some((parent, rest)) => {
                rest.clone_into(&mut row.name);
                dotted.push((parent.to_owned(), row));
            }
            None => {
                if let Some(name) = row.name.strip_suffix("[]") {
                    row.name = name.to_owned();
                    row.type_name = row.type_name.into_list();
                }
                if own.contains_key(&row.name) {
                    return Err(row.at.problem(format!("the field `{}` is there twice", row.name)));
                }
                own.insert(row.name.clone(), row);
            }
        }
    }
    let written = own.len();
    for (parent, row) in dotted {
        let list = parent.strip_suffix("[]").or(parent.strip_suffix("[*]"));
        let name = list.unwrap_or(&parent);
        let entry = own.entry(name.to_owned());
        let implied = entry.index() >= written;
        let parent = entry.or_insert_with(|| Row { required: Some(false), ..Row::new(name, row.at.clone()) });
        if list.is_some() {
            parent.type_name = std::mem::take(&mut parent.type_name).into_list();
        }
        // A parent without a row is as required as its most required child.
        if implied && parent.required != Some(true) && row.requirement() != Some(false) {
            parent.required = row.requirement();
        }
        parent.children.push(row);
    }
    Ok(own.into_values().collect())
}
