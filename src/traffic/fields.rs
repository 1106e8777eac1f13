//! Checks of a decoded payload that its schema does not make: the partition key, and forbidden fields.

use super::tally::{Fault, Offence};
use crate::config::Config;
use crate::contract::Contract;
use crate::model::Value;
use crate::schema::json::parse;
use crate::schema::{Encoding, TypeGraph};
use crate::words::{same_word, shorten};

/// In any letter case and with any separator. Dots lead into objects.
pub fn field<'v>(value: &'v Value, path: &str) -> Option<&'v Value> {
    path.split('.').try_fold(value, |outer, name| {
        let Value::Object(members) = outer else { return None };
        members.get(name).or_else(|| members.iter().find(|(own, _)| same_word(own, name)).map(|(_, inner)| inner))
    })
}

/// Only a text key is judged, and only if the contract's key is one field of the payload.
pub fn key_mismatch(key: &[u8], contract: &Contract, payload: &Value, types: &TypeGraph) -> Option<Offence> {
    let (stated, root) = (contract.routing.key.as_ref()?, contract.schemas.payload?);
    let text = str::from_utf8(key).ok().filter(|text| !text.contains(char::is_control))?;
    if stated.value.contains(',') || !types.has_field(root, stated.value.split('.').next()?) {
        return None;
    }
    let agrees = match field(payload, &stated.value) {
        Some(value) => value.plain() == text || parse(key).is_ok_and(|parsed| holds(&parsed, &stated.value, value)),
        // Protobuf leaves out a field that is zero.
        None => text.is_empty() || ["0", "{}"].contains(&text) && root.encoding() == Encoding::Protobuf,
    };
    if agrees {
        return None;
    }
    let offence = Offence::new(Fault::Key, &stated.value, "is not the message's key");
    Some(Offence { value: Some(format!("the key {:?}", shorten(text, 200))), at: Some(stated.at.clone()), ..offence })
}

/// A key in JSON is the value itself, or a record. That has it under the field's name, or else anywhere.
fn holds(key: &Value, path: &str, value: &Value) -> bool {
    match key {
        _ if key == value => true,
        Value::Object(members) => match field(key, path).or_else(|| field(key, path.rsplit('.').next()?)) {
            Some(named) => holds(named, path, value),
            None => members.values().any(|inner| holds(inner, path, value)),
        },
        // Protobuf's JSON writes a long number as text.
        _ => key.plain() == value.plain(),
    }
}

/// The names of the fields, at any depth, that `[payload] forbid` lists or the contract's security table excludes.
pub fn forbidden<'v>(payload: &'v Value, contract: &Contract, config: &Config) -> Vec<&'v str> {
    let excluded = contract.notes.data_classes.iter().filter(|row| row.excluded).map(|row| &row.field);
    let words: Vec<&String> = config.payload.forbid.iter().chain(excluded).collect();
    let mut found = Vec::new();
    if !words.is_empty() {
        find_names(payload, &words, &mut found);
    }
    found
}

fn find_names<'v>(value: &'v Value, words: &[&String], found: &mut Vec<&'v str>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| find_names(item, words, found)),
        Value::Object(members) => {
            for (name, inner) in members {
                if words.iter().any(|word| same_word(word, name)) {
                    found.push(name);
                }
                find_names(inner, words, found);
            }
        }
        _ => {}
    }
}
