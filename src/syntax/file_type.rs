//! What a file's path says about its language.

use std::borrow::Cow;

use crate::source::file_name;
use crate::words::regex;

/// In lower case. The `0` of `1.0.0` and the `v1` of `order.v1` are none.
pub fn extension(path: &str) -> Option<Cow<'_, str>> {
    let name = file_name(path);
    let extension = &name[name.bytes().rposition(|byte| byte == b'.')? + 1..];
    let version = extension.bytes().skip_while(|byte| *byte == b'v').all(|byte| byte.is_ascii_digit());
    let has_capitals = extension.bytes().any(|byte| byte.is_ascii_uppercase());
    (!version).then(|| if has_capitals { extension.to_ascii_lowercase().into() } else { extension.into() })
}

/// In a folder of schemas, the `created` of `order.created` may be no extension either.
pub fn is_data(path: &str) -> bool {
    let among_schemas = || {
        regex!("(?i-u)(^|/)(json-?)?schemas?/").is_match(path)
            && !regex!(r"(?i)\.(json|ya?ml|avsc)\.[^/]*$").is_match(path)
    };
    extension(path).is_none_or(|own| is_data_extension(&own) || !is_of_other_language(&own) && among_schemas())
}

/// The path without an extension that is known.
pub fn without_extension(path: &str) -> &str {
    let known = extension(path).filter(|own| is_data_extension(own) || is_of_other_language(own));
    known.map_or(path, |extension| &path[..path.len() - extension.len() - 1])
}

fn is_data_extension(extension: &str) -> bool {
    matches!(extension, "json" | "yaml" | "yml" | "avsc" | "avro" | "jsonc" | "schema" | "jsonschema")
}

/// A language of contracts that is neither JSON nor YAML.
fn is_of_other_language(extension: &str) -> bool {
    matches!(extension, "proto" | "md" | "mdx" | "markdown" | "avdl")
}

pub fn is_markdown(path: &str) -> bool {
    [".md", ".mdx", ".markdown"].iter().any(|end| ends_in(path, end))
}

pub fn is_protobuf(path: &str) -> bool {
    ends_in(path, ".proto")
}

pub fn is_avro_idl(path: &str) -> bool {
    ends_in(path, ".avdl")
}

/// In any of the usual languages, be it one that is read or not.
pub fn is_source_code(path: &str) -> bool {
    regex!(r"(?i-u)\.(c|cc|cpp|cs|dart|ex|go|java|[cm]?[jt]s|[jt]sx|kt|php|py|rb|rs|scala|swift|vue)$").is_match(path)
}

/// For a file or folder whose content cannot be seen.
pub fn speaks_of_contracts(path: &str) -> bool {
    regex!("(?i-u)event|schema|contract|proto|avro|asyncapi|messag").is_match(path)
}

fn ends_in(path: &str, end: &str) -> bool {
    path.get(path.len().saturating_sub(end.len())..).is_some_and(|own| own.eq_ignore_ascii_case(end))
}
