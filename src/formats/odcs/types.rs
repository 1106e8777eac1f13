//! What the logical and the physical type of a data contract's element say of its values.

use crate::model::{Kinds, Problem};
use crate::schema::json::{Assertion, Note};
use crate::syntax::document::Doc;
use crate::words::regex;

/// `null` is what the element may be besides.
pub fn logical(element: Doc<'_>, null: Kinds) -> Result<Vec<Assertion>, Problem> {
    let Some(name) = name_under(element, "logicalType")? else { return Ok(Vec::new()) };
    Ok(match (name.as_str(), Kinds::named(&name)) {
        ("date" | "time" | "timestamp", _) => {
            let is_count =
                matches!(name_under(element, "physicalType")?.map(|name| width(&name)), Some(Some(Note::Bits(_))));
            let kinds = if is_count { Kinds::STRING | Kinds::INTEGER } else { Kinds::STRING };
            vec![Assertion::Type(kinds | null), Assertion::Note(Note::Format(time_format(&name, element)))]
        }
        ("map", _) => vec![Assertion::Type(Kinds::OBJECT | null)],
        (_, Some(kinds)) => vec![Assertion::Type(kinds | null)],
        (_, None) => vec![Assertion::Note(Note::Named(name))],
    })
}

/// The physical type, and for a map the type of its keys, since in JSON every key is a string.
pub fn physical(element: Doc<'_>) -> Result<Option<Note>, Problem> {
    let name = name_under(element, "physicalType")?;
    if let Some(key) = map_key(element).filter(|key| !is_text(*key)) {
        let types = [name_under(key, "logicalType")?, name_under(key, "physicalType")?];
        let keys = types.into_iter().flatten().collect::<Vec<_>>().join(" ");
        return Ok(Some(Note::Named(format!("{} with {keys} keys", name.as_deref().unwrap_or("map")))));
    }
    Ok(name.map(|name| width(&name).unwrap_or(Note::Named(name))))
}

pub fn map_key(element: Doc<'_>) -> Option<Doc<'_>> {
    element.get("map")?.get("key")
}

pub fn is_text(element: Doc<'_>) -> bool {
    element.find(&["logicalType"]).and_then(Doc::text).is_none_or(|name| name.eq_ignore_ascii_case("string"))
}

/// In one spelling: `NUMERIC(10, 2)` is `decimal(10,2)`.
fn name_under(element: Doc<'_>, key: &str) -> Result<Option<String>, Problem> {
    let Some(written) = element.find(&[key]) else { return Ok(None) };
    let spaced = written.located_text()?.value.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    let tight = regex!(r" ?([^\w ]) ?").replace_all(&spaced, "$1");
    let (name, arguments) = tight.split_at(tight.find('(').unwrap_or(tight.len()));
    let name = match name {
        "byte" => "tinyint",
        "short" | "int16" => "smallint",
        "int" | "int32" => "integer",
        "long" | "int64" => "bigint",
        "float32" | "real" => "float",
        "float64" | "double precision" => "double",
        "numeric" => "decimal",
        "bool" => "boolean",
        other => other,
    };
    Ok(Some(format!("{name}{arguments}")))
}

fn width(physical: &str) -> Option<Note> {
    Some(match physical {
        "tinyint" => Note::Bits(8),
        "smallint" => Note::Bits(16),
        "integer" => Note::Bits(32),
        "bigint" => Note::Bits(64),
        "float" => Note::FloatBits(32),
        "double" => Note::FloatBits(64),
        _ => return None,
    })
}

/// JSON Schema's `time` and `date-time` need an offset, and the `iso-` formats do not. A pattern of the contract's
/// own has a name that no value is held to.
fn time_format(logical: &str, element: Doc<'_>) -> String {
    let option = |key| element.find(&["logicalTypeOptions"])?.get(key);
    let has_zone = option("timezone").and_then(Doc::boolean);
    let format = match (logical, option("format").and_then(Doc::text)) {
        ("date", None | Some("yyyy-MM-dd")) => "date",
        (_, Some(_)) => return format!("formatted {logical}"),
        ("time", None) if has_zone == Some(true) => "time",
        ("time", None) => "iso-time",
        _ if has_zone.unwrap_or(option("defaultTimezone").is_none()) => "date-time",
        _ => "iso-date-time",
    };
    format.to_owned()
}
