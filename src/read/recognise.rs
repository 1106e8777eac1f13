//! Telling contracts from other files without parsing them, so that it also works on broken and huge ones.

use super::{Vocabulary, eventcatalog, json_schema};
use crate::config;
use crate::contract::Format;
use crate::model::{Flaw, SourceFile};
use crate::source::{Interest, file_name};
use crate::syntax::document::{front_matter, top_level_keys};
use crate::syntax::file_type::{extension, is_data, is_markdown, is_protobuf};
use crate::words::{regex, same_word};

/// The longest file that can be a schema without a keyword: `{}`, `true`, `false`.
const LONGEST_BARE_SCHEMA: usize = 8;
/// The longest file that counts as a part of an AsyncAPI document for having a title or a summary.
const LONGEST_WORDS_ALONE: usize = 4096;

pub fn is_buf_config(path: &str) -> bool {
    matches!(file_name(path), "buf.yaml" | "buf.work.yaml")
}

pub fn format_of(file: &SourceFile) -> Option<Format> {
    match extension(&file.path).as_deref() {
        Some("proto") => Some(Format::Protobuf),
        Some("avsc") => Some(Format::Avro),
        Some("avro") => file.text.trim_start().starts_with(['{', '[']).then_some(Format::Avro),
        _ if is_markdown(&file.path) => {
            let matter = front_matter(&file.text).map(|range| top_level_keys(&file.text[range])).unwrap_or_default();
            let has = |key| matter.iter().any(|(found, _)| same_word(found, key));
            let page = eventcatalog::is_page(&file.path) && has("id") && (has("version") || has("schemaPath"));
            Some(if page { Format::EventCatalog } else { Format::Markdown })
        }
        _ if is_data(&file.path) && file_name(&file.path) != "values.schema.json" => data_format(&file.text),
        _ => None,
    }
}

fn data_format(text: &str) -> Option<Format> {
    let keys = top_level_keys(text);
    let values = |key| keys.iter().filter(move |(found, _)| *found == key).map(|(_, value)| *value);
    let has = |key| values(key).next().is_some();
    let catalog = || {
        keys.iter().any(|(key, _)| same_word(key, "events") || same_word(key, "commands"))
            && regex!(r#"(?i-u)(payload|version|topic|consumers|schema|fields|properties|subject|routing[_-]?key|channel)["']?\s*:"#)
                .is_match(text)
    };
    let is_of = |name, member| values("type").any(|found| found == name) && has(member);
    // In YAML, the value may be on the next line.
    let names_dialect = |value: &str| json_schema::is_dialect(if value.len() < 3 { text } else { value });
    if has("asyncapi") {
        Some(Format::AsyncApi)
    } else if is_of("record", "fields")
        || is_of("enum", "symbols")
        || regex!(r#"\A\s*\[\s*\{[^{\[]*"type"\s*:\s*"(record|enum)"[^{\[]*"(fields|symbols)"\s*:\s*\["#).is_match(text)
    {
        Some(Format::Avro)
    } else if values("$schema").any(names_dialect) || is_of("object", "properties") || json_schema::is_composed(has) {
        Some(Format::JsonSchema)
    } else {
        catalog().then_some(Format::Catalog)
    }
}

/// Whether a reference can find anything in a YAML or JSON file.
pub fn holds_schema(text: &str) -> bool {
    let keyword = regex!(concat!(
        r#"(?-u)\btype["']?\s*:\s*(\[|-\s)?\s*["']?(object|string|integer|number|boolean|array|null|record|enum|fixed|map)\b"#,
        r#"|(\$ref|\$id|\$schema|\b(properties|required|enum|const|allOf|anyOf|oneOf|not|minimum|maximum|multipleOf|pattern|format"#,
        r#"|(min|max)(Length|Items|Properties|Contains)|exclusive(Min|Max)imum|(additional|pattern|unevaluated)Properties"#,
        r#"|payload|headers|bindings|schemaFormat|contentType|publish|subscribe|messages))["']?\s*:"#
    ));
    let words_alone =
        text.len() <= LONGEST_WORDS_ALONE && regex!(r#"(?m-u)^\{?\s{0,4}"?(title|summary)"?\s*:"#).is_match(text);
    text.len() <= LONGEST_BARE_SCHEMA || words_alone || keyword.is_match(text)
}

/// Knows which files can have a part in a verdict. No other file can change one.
pub struct Recogniser<'a> {
    pub vocabularies: &'a [&'a Vocabulary],
}

impl Recogniser<'_> {
    /// How likely a file is to hold a contract, by its path alone. `None` if nothing suggests it.
    pub fn likelihood(path: &str) -> Option<u8> {
        if path.ends_with(".proto") || path.ends_with(".avsc") {
            return Some(2);
        }
        let suggestive = regex!("(?i-u)event|schema|asyncapi|contract|catalog|topic|message").is_match(path);
        (suggestive && (is_data(path) || is_markdown(path))).then_some(1)
    }

    /// Whether a reference could lead to the file, so that its mere absence matters.
    pub fn may_be_referenced(path: &str) -> bool {
        extension(path).is_some() && is_data(path)
    }
}

impl Interest for Recogniser<'_> {
    fn in_path(&self, path: &str) -> bool {
        is_data(path) || is_markdown(path) || is_protobuf(path) || path == config::FILE_NAME
    }

    fn in_file(&self, file: &SourceFile) -> bool {
        match format_of(file) {
            Some(Format::Markdown) => self.vocabularies.iter().any(|words| words.may_name_event(&file.text)),
            Some(_) => true,
            None => {
                file.path == config::FILE_NAME
                    || file.flaw == Some(Flaw::LfsPointer)
                    || is_buf_config(&file.path)
                    || holds_schema(&file.text)
            }
        }
    }
}
