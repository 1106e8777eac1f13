//! Fields that are written loosely: a bare name, a line of names, a sample or prose for a type.

use super::rows::Row;
use super::type_name::{Base, ShorthandType, split};
use crate::model::{Kinds, Location};
use crate::syntax::document::Doc;
use crate::syntax::phrases::without_remarks;
use crate::words::names::is_among;
use crate::words::regex;

/// Longer text is prose.
const LONGEST_TYPE: usize = 2000;
/// What sets a remark off from the type before it.
const REMARK_MARKS: [&str; 7] = [", ", "; ", " - ", " – ", " — ", " · ", " # "];
/// Types that are no samples and describe nothing, though few languages have them.
const RARER_TYPES: &str = "money bigdecimal biginteger smallint tinyint char cuid nanoid objectid localdatetime";
/// Everyday words that are types where other fields have types.
const TYPES_BESIDE_TYPES: &str = "time duration interval epoch binary blob byte real id ref hash map set";

/// Whether the text is a type in most languages, and so hardly anything else.
pub fn is_common_type(text: &str) -> bool {
    let compared_by_name = regex!(
        r"^(timestamp|timestamptz|instant|decimal|numeric|bigint|u?int[0-9]*|bytes|jsonb?|ulid|enum|iso-?8601)$"
    );
    type_in(text).is_some_and(|name| match &name.base {
        Base::Named(name) => compared_by_name.is_match(name),
        Base::Known { kinds, .. } => *kinds != Kinds::NULL && *kinds != Kinds::ALL,
        _ => true,
    })
}

pub fn may_be_type(text: &str) -> bool {
    type_in(text).is_some()
}

/// The type that the text starts with, as in `uuid, the buyer` or `int optional`. Prose and samples have none.
fn type_in(text: &str) -> Option<ShorthandType> {
    // These type words are everyday words too, and a capital shows that they open a sentence.
    let is_sentence =
        regex!(r"^(Email|Date|Text|Number|Timestamp|URL|Map|Long|Short)([,;] | [-–—] )|^(List|Set) of [a-z]");
    if text.len() > LONGEST_TYPE || is_sentence.is_match(text) {
        return None;
    }
    if text.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return ShorthandType::parse(text);
    }
    let is_enum = regex!(r"(?i)^enum\s*:").is_match(text);
    let lead = if is_enum { text } else { split(text, &REMARK_MARKS)[0] };
    let marked = regex!(r"(?i)^(\S+)\s+(optional|required|nullable)$").replace(lead, "$1 ($2)");
    let joining = regex!(r"(?i)\b(array|list|set) of | or null$|\s*([|,:<\[])\s*|\s*\(.*\)|\{.*\}");
    let bare = joining.replace_all(&marked, "$2");
    let is_sample = regex!(r"^[0-9+#/]|[@\s]|://|[_-][0-9]|[0-9]{4}|\.\.\.|^<.*>$").is_match(&bare);
    let name = ShorthandType::parse(&marked)?;
    // An unknown word before a remark or a comma is the start of a sentence.
    let starts_prose = matches!(name.base, Base::Named(_)) && lead.len() < text.trim().len();
    (!is_sample && !starts_prose).then_some(name)
}

/// What stands beside a field, which tells an unknown type from a sample.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Siblings {
    Types,
    /// No field of the map has a type that everyone knows.
    Samples,
}

/// The name, if the text is a single word that could be a team's own type as well as a sample: `Weight`, `paid`, `EUR`.
pub fn doubtful_name(text: &str, siblings: Siblings) -> Option<String> {
    let Base::Named(name) = type_in(text)?.base else { return None };
    let is_code = regex!(r"^\p{Lu}\p{Ll}+\p{Lu}|\.\p{Lu}|[<\[?]").is_match(text);
    let is_usual = is_among(RARER_TYPES, &name) || siblings == Siblings::Types && is_among(TYPES_BESIDE_TYPES, &name);
    (!is_code && !is_usual && !is_common_type(text)).then_some(name)
}

/// Whether text that stands where a type must is plainly more, or less: a type with a remark, a sentence or a sample.
pub fn is_worded(text: &str, siblings: Siblings) -> bool {
    if !ShorthandType::parse(text).is_some_and(|name| matches!(name.base, Base::Named(_))) {
        return false;
    }
    let has_remark = is_common_type(text) && split(text, &REMARK_MARKS).len() > 1;
    let is_sentence = regex!(r"^\p{Lu}\p{Ll}*( \S+){2}").is_match(text);
    has_remark || type_in(text).is_none() && (is_sentence || siblings == Siblings::Samples)
}

/// A type word is that type, a number or a boolean is a sample of its kind, and other text only describes.
pub fn set_type(row: &mut Row, value: Doc<'_>) {
    row.type_at = value.at();
    let Some(text) = value.string() else {
        row.type_name = ShorthandType::known(if value.boolean().is_some() { Kinds::BOOLEAN } else { Kinds::NUMBER });
        return;
    };
    match text.trim().to_lowercase().as_str() {
        "required" => row.required = Some(true),
        "optional" => row.required = Some(false),
        _ => describe(row, text),
    }
}

fn describe(row: &mut Row, text: &str) {
    let Some(name) = type_in(text) else { return set_prose(row, text) };
    row.type_name = name;
    note_optional(row, text);
}

pub fn set_prose(row: &mut Row, text: &str) {
    text.clone_into(&mut row.prose);
    note_optional(row, text);
}

fn note_optional(row: &mut Row, text: &str) {
    if regex!(r"(?i)[(,;]\s*optional\s*($|[),;])").is_match(text) {
        row.required = Some(false);
    }
}

/// `colour`, `colour?`, `colour (optional)`, `colour: string` or `colour - a remark`.
pub fn bare_row(text: &str, at: Location) -> Row {
    let Some(found) = regex!(r"(?s)^([\w.$@\[\]?-]+)\s*(?::\s+(.+)|(\(.*\).*|\s[-–—]\s.*))$").captures(text.trim())
    else {
        return Row::new(text, at);
    };
    let mut row = Row::new(&found[1], at);
    match found.get(2) {
        Some(written_type) => describe(&mut row, written_type.as_str()),
        None if regex!(r"(?i)^\(.*\boptional\b.*\)").is_match(&found[3]) => row.required = Some(false),
        None => {}
    }
    row
}

/// The names in `{a, b}` or `a, b`, each with what follows it.
fn names_in_line(text: &str) -> Option<Vec<&str>> {
    let text = text.trim();
    let braced = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let mut parts = split(braced.unwrap_or(text), &[","]);
    let is_list = braced.is_some() || parts.len() > 1;
    parts.retain(|part| !["", "...", "…"].contains(part));
    let is_field = |part: &&str| regex!(r"(?s)^[\w.$@\[\]?-]+(:\s[^{]+)?$").is_match(without_remarks(part).trim());
    (is_list && parts.iter().all(is_field)).then_some(parts)
}

pub fn is_line_of_fields(text: &str) -> bool {
    names_in_line(text).is_some()
}

pub fn rows_in_line(text: &str, at: &Location) -> Option<Vec<Row>> {
    Some(names_in_line(text)?.into_iter().map(|part| bare_row(part, at.clone())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_is_told_from_prose_and_samples() {
        for (text, written) in [("uuid, the buyer", "uuid"), ("int optional", "int (optional)"), ("a | b", "a|b")] {
            assert_eq!(type_in(text), ShorthandType::parse(written), "{text}");
        }
        for text in ["The buyer or the seller", "ord_123", "2030-01-15", "a@b.example", "Total, in cents", "<id>"] {
            assert_eq!(type_in(text), None, "{text}");
        }
    }
}
