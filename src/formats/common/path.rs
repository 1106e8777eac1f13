//! The name and the version that a schema's path gives it.

use crate::model::Version;
use crate::syntax::file_type::without_extension;
use crate::words::names::is_among;
use crate::words::regex;

/// Splits `schemas/order/v2.json` into the parts that are no version, and the last version.
pub fn split_path(path: &str) -> (String, Option<Version>) {
    let stem = without_extension(path);
    let stem = [".schema", "_schema", "-schema"].iter().find_map(|suffix| stem.strip_suffix(suffix)).unwrap_or(stem);
    let (mut parts, mut version) = (Vec::new(), None);
    for part in stem.split('/') {
        let numbered = regex!(concat!(
            r"^(?:(.+?)[._+@-]|(.*[a-z])V)??",
            r"([vV]?(?:[0-9]+(?:\.[0-9]+){1,2}|[0-9]{1,3}(?:-[0-9]+-|_[0-9]+_)[0-9]+)|[vV][0-9]+(?:_[0-9]+)?)$"
        ));
        let numbered = numbered.captures(part).map(|found| {
            let name = found.get(1).or(found.get(2)).map_or("", |name| name.as_str());
            (name.to_owned(), Version::parse(&found[3].replace('_', ".")))
        });
        let (name, found) = match (Version::parse(part), numbered, Version::split_suffix(part)) {
            (Some(whole), ..) => (String::new(), Some(whole)),
            (_, Some(found), _) => found,
            (_, _, (name, Some(suffix))) => (name.to_owned(), Some(suffix)),
            _ => Version::split_name(part),
        };
        parts.extend((!name.is_empty()).then_some(name));
        version = found.or(version);
    }
    // A folder lends its name to its `schema.json`, unless that name only says where the file is served from.
    if let [.., folder, last] = &parts[..]
        && (last == "schema" || last == "jsonschema")
        && !is_among("assets docs public res resources src static www", folder)
    {
        parts.pop();
    }
    (if parts.is_empty() { "schema".to_owned() } else { parts.join("/") }, version)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_lose_their_version() {
        for (path, name, version) in [
            ("schemas/paid/v1.json", "schemas/paid", Some("v1")),
            ("v2/paid.schema.json", "paid", Some("v2")),
            ("paid.v2.json", "paid", Some("v2")),
            ("paid-1.2.0.yaml", "paid", Some("1.2.0")),
            ("paid/3.3.0.json", "paid", Some("3.3.0")),
            ("acme/paid/jsonschema/1-0-0", "acme/paid", Some("1-0-0")),
            ("paid.v1.1.0.json", "paid", Some("1.1.0")),
            ("paid-1-0-1.json", "paid", Some("1-0-1")),
            ("paid_v1_1.json", "paid", Some("1.1")),
            ("v1_1/paid.json", "paid", Some("1.1")),
            ("PaidV1.1.json", "Paid", Some("1.1")),
            ("paid@1.1.0.json", "paid", Some("1.1.0")),
            ("s3-put.json", "s3-put", None),
        ] {
            assert_eq!(split_path(path), (name.to_owned(), version.and_then(Version::parse)), "{path}");
        }
    }
}
