//! What protoc rejects within one file, where passing it would make a comparison ambiguous.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Declaration, File, setting};
use crate::model::{Problem, Span};

const FIELD_NUMBERS: std::ops::RangeInclusive<i64> = 1..=(1 << 29) - 1;

pub fn validate(file: &File) -> Result<(), Problem> {
    let mut names = FxHashSet::with_capacity_and_hasher(file.messages.len() + file.enums.len(), FxBuildHasher);
    for declaration in file.declarations() {
        if !names.insert(&declaration.full_name) {
            return Err(file.problem(declaration.name_span, format!("`{}` is defined twice", declaration.full_name)));
        }
    }
    for message in &file.messages {
        if let Some(field) = message.fields.iter().find(|field| !FIELD_NUMBERS.contains(&field.number)) {
            return Err(file.problem(field.name_span, format!("{} is not a valid field number", field.number)));
        }
        let fields = message.fields.iter().map(|field| (field.name.as_str(), field.number, field.name_span));
        members(file, &message.declaration, fields, false)?;
    }
    for found in &file.enums {
        if found.values.is_empty() {
            return Err(file.problem(found.declaration.name_span, "an enum needs a value"));
        }
        let values = found.values.iter().map(|value| (value.name.as_str(), value.number, value.span));
        members(file, &found.declaration, values, setting(&found.declaration.options, "allow_alias") == Some("true"))?;
    }
    Ok(())
}

fn members<'a>(
    file: &File,
    declaration: &Declaration,
    members: impl ExactSizeIterator<Item = (&'a str, i64, Span)>,
    aliases: bool,
) -> Result<(), Problem> {
    let mut names = FxHashSet::with_capacity_and_hasher(members.len(), FxBuildHasher);
    let mut numbers = FxHashMap::with_capacity_and_hasher(members.len(), FxBuildHasher);
    for (name, number, span) in members {
        let cause = match numbers.insert(number, name) {
            _ if !names.insert(name) => format!("the name `{name}` is used twice"),
            Some(other) if !aliases => format!("the number {number} is used by both `{other}` and `{name}`"),
            _ if declaration.reserves(number) => format!("`{name}` uses the reserved number {number}"),
            _ if declaration.reserved_names.iter().any(|reserved| reserved == name) => {
                format!("the name `{name}` is reserved")
            }
            _ => continue,
        };
        return Err(file.problem(span, cause));
    }
    Ok(())
}
