//! One schema object while it is filled. A keyword that it already has goes under `allOf`.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};

#[derive(Default)]
pub(super) struct SchemaObject {
    keywords: Map<String, Json>,
    further: Vec<Json>,
}

impl SchemaObject {
    /// The first word on a matter holds.
    pub fn describe(&mut self, keyword: &str, value: Json) {
        self.keywords.entry(keyword).or_insert(value);
    }

    /// Keywords that belong together.
    pub fn put<'k>(&mut self, keywords: impl IntoIterator<Item = (&'k str, Json)>) {
        let keywords: Map<String, Json> = keywords.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        if keywords.keys().any(|key| self.keywords.contains_key(key)) {
            self.further.push(keywords.into());
        } else {
            self.keywords.extend(keywords);
        }
    }

    pub fn also(&mut self, schema: Json) {
        self.further.push(schema);
    }

    /// An entry of `properties` or `patternProperties`.
    pub fn declare(&mut self, keyword: &str, name: &str, schema: Json) {
        match self.keywords.entry(keyword).or_insert_with(|| json!({})) {
            Json::Object(entries) if !entries.contains_key(name) => _ = entries.insert(name.to_owned(), schema),
            _ => self.further.push(json!({keyword: {name: schema}})),
        }
    }

    pub fn require(&mut self, name: &str) {
        if let Json::Array(names) = self.keywords.entry("required").or_insert_with(|| json!([])) {
            names.push(name.into());
        }
    }

    /// What holds of all properties but these. It comes after those that are declared.
    pub fn additional(&mut self, names: &BTreeSet<String>, patterns: &[String], schema: Json) {
        let beside = [("properties", Vec::from_iter(names)), ("patternProperties", Vec::from_iter(patterns))];
        let is_here = |(keyword, wanted): &(&str, Vec<&String>)| {
            let declared = self.keywords.get(*keyword).and_then(Json::as_object).into_iter().flat_map(Map::keys);
            BTreeSet::from_iter(declared) == BTreeSet::from_iter(wanted.iter().copied())
        };
        if beside.iter().all(is_here) && !self.keywords.contains_key("additionalProperties") {
            return self.put([("additionalProperties", schema)]);
        }
        let mut apart = json!({"additionalProperties": schema});
        for (keyword, wanted) in beside.into_iter().filter(|(_, wanted)| !wanted.is_empty()) {
            apart[keyword] = wanted.into_iter().map(|name| (name.clone(), Json::from(true))).collect();
        }
        self.further.push(apart);
    }

    /// What holds of the item at `from`, or of all from there on.
    pub fn items(&mut self, from: usize, onward: bool, schema: Json) {
        let before = self.keywords.get("prefixItems").and_then(Json::as_array).map_or(0, Vec::len);
        let mut apart = Map::new();
        let is_next = before == from && !self.keywords.contains_key("items");
        if !is_next && from > 0 {
            apart.insert("prefixItems".to_owned(), vec![true; from].into());
        }
        let holder = if is_next { &mut self.keywords } else { &mut apart };
        if onward {
            holder.insert("items".to_owned(), schema);
        } else if let Json::Array(prefix) = holder.entry("prefixItems").or_insert_with(|| json!([])) {
            prefix.push(schema);
        }
        self.further.extend((!is_next).then(|| apart.into()));
    }

    pub fn finish(mut self) -> Map<String, Json> {
        if let Some(Json::Array(names)) = self.keywords.get_mut("required") {
            let mut seen = BTreeSet::new();
            names.retain(|name| seen.insert(name.to_string()));
        }
        if !self.further.is_empty() {
            self.keywords.insert("allOf".to_owned(), self.further.into());
        }
        self.keywords
    }
}
