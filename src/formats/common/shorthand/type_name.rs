//! Type names as people write them in any language: `Guid`, `str?`, `List<int>`, `"a" | "b"`.

use crate::model::{Kinds, MAX_DEPTH, Value};
use crate::schema::json::Note;
use crate::words::regex;

#[derive(Debug, Clone, PartialEq)]
pub struct ShorthandType {
    pub base: Base,
    pub nullable: bool,
    /// What the name itself says: `T?` is optional.
    pub required: Option<bool>,
    /// The words in parentheses.
    pub remark: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Base {
    Known {
        kinds: Kinds,
        notes: Vec<Note>,
    },
    /// In lower case, without spaces.
    Named(String),
    List(Box<ShorthandType>),
    Map(Box<ShorthandType>),
    Union(Vec<ShorthandType>),
    Values(Vec<Value>),
}

impl Default for ShorthandType {
    fn default() -> Self {
        Self::known(Kinds::ALL)
    }
}

impl From<Base> for ShorthandType {
    fn from(base: Base) -> Self {
        Self { base, nullable: false, required: None, remark: String::new() }
    }
}

impl ShorthandType {
    /// `None` if it nests past the limit.
    pub fn parse(text: &str) -> Option<Self> {
        if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Some(simple(text).into());
        }
        // Each level reads the whole rest again, so the brackets are counted first.
        (text.matches(['<', '[', '(']).count() <= MAX_DEPTH).then(|| parse(&text.replace('`', ""), 0))?
    }

    pub fn known(kinds: Kinds) -> Self {
        Base::Known { kinds, notes: Vec::new() }.into()
    }

    pub fn is_known(&self) -> bool {
        matches!(self.base, Base::Known { .. } | Base::List(_) | Base::Map(_))
    }

    /// A list of this type, unless it is one already.
    pub fn into_list(self) -> Self {
        match self.base {
            Base::List(_) => self,
            base => Self { base: Base::List(Box::new(base.into())), ..self },
        }
    }

    /// Whether the type, or the type of its items, has this name.
    pub fn uses(&self, wanted: &str) -> bool {
        self.names().contains(&wanted)
    }

    /// Those of the types in it that a team defines.
    pub fn names(&self) -> Vec<&str> {
        match &self.base {
            Base::Named(name) => vec![name],
            Base::List(inner) | Base::Map(inner) => inner.names(),
            Base::Union(alternatives) => alternatives.iter().flat_map(Self::names).collect(),
            _ => Vec::new(),
        }
    }
}

fn parse(text: &str, depth: usize) -> Option<ShorthandType> {
    let text = text.trim();
    let inner = |text| parse(text, depth + 1);
    if depth > MAX_DEPTH {
        return None;
    }
    // The bars of `enum:a|b` are its own.
    if let Some(found) = regex!(r"(?is)^enum\s*:\s*(.*[^?])$").captures(text) {
        let (nulls, values): (Vec<_>, Vec<_>) =
            split(&found[1], &[",", "|", "/"]).into_iter().partition(|value| *value == "null");
        let values = Base::Values(values.into_iter().map(word_value).collect());
        return Some(ShorthandType { nullable: !nulls.is_empty(), ..values.into() });
    }
    let alternatives = split(text, &["|", " or ", " или "]);
    if alternatives.len() > 1 && !regex!(r"(?i)^enum\s*:").is_match(text) {
        return union(&alternatives, depth);
    }
    if let Some(rest) = text.strip_suffix('?') {
        return Some(ShorthandType { nullable: true, required: Some(false), ..inner(rest)? });
    }
    let listed = regex!(r"(?is)^(?:\[\]|(?:array|list|set) of |repeated |массив |список )(.+)$|^(.+)\[\]$|^\[(.+)\]$");
    if let Some(item) = listed.captures(text).and_then(|found| found.iter().skip(1).flatten().next()) {
        return Some(Base::List(Box::new(inner(item.as_str())?)).into());
    }
    if let Some(found) = regex!(r"(?is)^enum\s*[(\[{<](.+[,|/].+|[^\s]+)[)\]}>]$").captures(text) {
        let values = split(&found[1], &[",", "|", "/"]);
        return Some(Base::Values(values.into_iter().map(word_value).collect()).into());
    }
    if let Some(found) = regex!(r"(?s)^([\w.]+)\s*(?:<(.+)>|\[(.+)\])$").captures(text) {
        let arguments = split(found.get(2).or(found.get(3))?.as_str(), &[","]);
        let container = found[1].rsplit('.').next()?.to_lowercase();
        let list = regex!(r"^(i?(readonly)?(list|collection|set|enumerable)|array|seq|sequence|vec|hashset)$");
        match (container.as_str(), &arguments[..]) {
            ("optional" | "nullable" | "option", [item]) => {
                return Some(ShorthandType { nullable: true, required: Some(false), ..inner(item)? });
            }
            ("union" | "literal", _) => return union(&arguments, depth),
            (name, [item]) if list.is_match(name) => return Some(Base::List(Box::new(inner(item)?)).into()),
            (name, [key, value])
                if regex!(r"^(i?(readonly)?dictionary|dict|map|hashmap|mapping|record)$").is_match(name) =>
            {
                if matches!(inner(key)?.base, Base::Known { kinds: Kinds::STRING, notes } if notes.is_empty()) {
                    return Some(Base::Map(Box::new(inner(value)?)).into());
                }
            }
            _ => {}
        }
    }
    if let Some(found) = regex!(r"(?s)^([^(]+)\((.*)\)$").captures(text) {
        let (mut name, remark) = (inner(found.get(1)?.as_str())?, found[2].trim());
        let sized = !found[1].ends_with(' ') && regex!(r"^[0-9]+(\s*,\s*[0-9]+)?$").is_match(remark);
        match (&mut name.base, remark.to_lowercase().as_str()) {
            // `varchar(64)` and `decimal(18,2)` are no remarks.
            (Base::Known { kinds: Kinds::STRING, .. }, _) if sized => name.remark = format!("≤{remark}"),
            (_, _) if sized => name.base = Base::Named(squeeze(text)),
            (_, "optional") => name.required = Some(false),
            (_, "required") => name.required = Some(true),
            (_, "nullable") => name.nullable = true,
            _ => remark.clone_into(&mut name.remark),
        }
        return Some(name);
    }

    Some(literal(text).map_or_else(|| simple(text), |value| Base::Values(vec![value])).into())
}

fn union(alternatives: &[&str], depth: usize) -> Option<ShorthandType> {
    let names = alternatives.iter().map(|text| Some((*text, parse(text, depth + 1)?))).collect::<Option<Vec<_>>>()?;
    let (nulls, mut names): (Vec<_>, Vec<_>) =
        names.into_iter().partition(|(_, name)| *name == ShorthandType::known(Kinds::NULL));
    let word = |(text, name): &(&str, ShorthandType)| match &name.base {
        Base::Values(_) => true,
        // In `text | email | url`, these are no types.
        Base::Known { .. } | Base::List(_) => {
            regex!("^(text|email|url|uri|date|short|list|map|any|TEXT|EMAIL|URL|DATE)$").is_match(text)
        }
        // `ACTIVE | BANNED` and `card | cash` are values; `Card | Cash` are types.
        Base::Named(_) => *text == text.to_uppercase() || *text == text.to_lowercase(),
        _ => false,
    };
    let merged = match names.len() {
        0 => ShorthandType::known(Kinds::NULL),
        1 => names.remove(0).1,
        _ if names.iter().all(word) => Base::Values(names.iter().map(|(text, _)| word_value(text)).collect()).into(),
        _ => Base::Union(names.into_iter().map(|(_, name)| name).collect()).into(),
    };
    Some(ShorthandType { nullable: merged.nullable || !nulls.is_empty(), ..merged })
}

fn literal(text: &str) -> Option<Value> {
    let quoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    quoted.map(|text| Value::String(text.to_owned()))
}

pub fn word_value(text: &str) -> Value {
    literal(text)
        .or_else(|| Value::parse_number(text).map(Value::Number))
        .unwrap_or_else(|| Value::String(text.to_owned()))
}

fn squeeze(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return text.to_ascii_lowercase();
    }
    text.replace(char::is_whitespace, "").to_lowercase()
}

fn simple(text: &str) -> Base {
    let name = squeeze(text);
    let format = |format: &str| vec![Note::Format(format.to_owned())];
    let (kinds, notes) = match name.as_str() {
        "string" | "str" | "text" | "varchar" | "строка" => (Kinds::STRING, Vec::new()),
        "guid" | "uuid" => (Kinds::STRING, format("uuid")),
        "datetime" | "date-time" | "date_time" => (Kinds::STRING, format("date-time")),
        "datetimeoffset" => (Kinds::STRING, vec![Note::Format("date-time".to_owned()), Note::Named(name)]),
        "date" | "dateonly" | "localdate" => (Kinds::STRING, format("date")),
        "uri" | "url" => (Kinds::STRING, format("uri")),
        "email" => (Kinds::STRING, format("email")),
        "short" | "int16" | "i16" => (Kinds::INTEGER, vec![Note::Bits(16)]),
        "int" | "integer" | "int32" | "i32" => (Kinds::INTEGER, vec![Note::Bits(32)]),
        "long" | "int64" | "i64" => (Kinds::INTEGER, vec![Note::Bits(64)]),
        "number" | "число" => (Kinds::NUMBER, Vec::new()),
        "float" | "float32" | "f32" => (Kinds::NUMBER, vec![Note::Bits(32)]),
        "double" | "float64" | "f64" => (Kinds::NUMBER, vec![Note::Bits(64)]),
        "bool" | "boolean" => (Kinds::BOOLEAN, Vec::new()),
        "object" | "dict" | "map" | "объект" => (Kinds::OBJECT, Vec::new()),
        "null" | "none" | "nil" => (Kinds::NULL, Vec::new()),
        "any" | "" => (Kinds::ALL, Vec::new()),
        "array" | "list" | "[]" | "массив" => return Base::List(Box::default()),
        _ => return Base::Named(name),
    };
    Base::Known { kinds, notes }
}

/// Splits at separators that stand outside all brackets.
pub(super) fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut depth, mut start) = (Vec::new(), 0_usize, 0);
    for (at, character) in text.char_indices() {
        match character {
            '(' | '[' | '{' => depth += 1,
            '<' if !text[at..].starts_with("<=") => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            '>' if !text[at..].starts_with(">=") => depth = depth.saturating_sub(1),
            _ if depth == 0 && at >= start => {
                if let Some(separator) = separators.iter().find(|separator| text[at..].starts_with(**separator)) {
                    parts.push(text[start..at].trim());
                    start = at + separator.len();
                }
            }
            _ => {}
        }
    }
    parts.push(text[start..].trim());
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_type_agree() {
        for group in [
            &["Guid[]", "List<UUID>", "list[uuid]", "[]GUID", "array of uuid", "IReadOnlyList<Guid>"][..],
            &["string?", "Optional[str]", "Nullable<String>"],
            &["Map<string, int>", "dict[str, integer]", "Dictionary<string,Int32>"],
            &["enum(A, B)", "A | B", "\"A\" | \"B\"", "enum: A, B", "enum:A|B"],
            &["Money", "money", "`Money`"],
        ] {
            assert!(group.iter().all(|text| ShorthandType::parse(text) == ShorthandType::parse(group[0])), "{group:?}");
        }
    }

    #[test]
    fn different_types_differ() {
        let names = [
            "int",
            "long",
            "int[]",
            "int?[]",
            "int[]?",
            "decimal(18,2)",
            "decimal(18,4)",
            "Map<int, int>",
            "Map<string, int>",
        ];
        for (index, a) in names.iter().enumerate() {
            assert!(names[..index].iter().all(|b| ShorthandType::parse(a) != ShorthandType::parse(b)), "{a}");
        }
    }
}
