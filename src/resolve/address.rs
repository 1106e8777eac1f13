//! The address part of a reference, as text.

use fluent_uri::resolve::Resolver;
use fluent_uri::{Uri, UriRef};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// What people type into an `$id` and a URI cannot hold. `%` is among it, so that decoding gives back what they typed.
const NOT_IN_URIS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// Stands before a base that has no host, such as `/order/1.0.0`, since only a whole URI can be a base.
const STAND_IN: &str = "unnamed://host";

/// `C:` is a drive, not a scheme.
pub fn has_scheme(address: &str) -> bool {
    address.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'))
}

/// The path in `file://NAME` or `file:NAME`, which tools look for beside the referring file.
pub fn neighbour(address: &str) -> Option<&str> {
    let path = address.strip_prefix("file://").or(address.strip_prefix("file:"))?;
    if path.starts_with('/') { None } else { Some(path) }
}

/// Resolves an address against a base `$id`. One that the base cannot apply to stays as it is.
pub fn absolute(base: Option<&str>, address: &str) -> String {
    base.and_then(|base| resolved(base, address)).unwrap_or_else(|| address.to_owned())
}

fn resolved(base: &str, address: &str) -> Option<String> {
    let has_host = base.contains("://");
    let root = match (has_host, base.starts_with('/')) {
        (true, _) => String::new(),
        (false, true) => STAND_IN.to_owned(),
        (false, false) => format!("{STAND_IN}/"),
    };
    if !has_host && address.starts_with('/') {
        return None;
    }
    let base = Uri::parse(format!("{root}{}", utf8_percent_encode(base, NOT_IN_URIS))).ok()?;
    let address = UriRef::parse(utf8_percent_encode(address, NOT_IN_URIS).to_string()).ok()?;
    let resolver = Resolver::with_base(base.strip_fragment()).allow_path_underflow(has_host);
    let target = resolver.resolve(&address).ok()?.into_string();
    Some(percent_decode_str(target.strip_prefix(&root).unwrap_or(&target)).decode_utf8_lossy().into_owned())
}

/// One spelling for all that name the same URL.
pub fn normalized(url: &str) -> String {
    let url = url.trim_end_matches('#');
    Uri::parse(url).map_or_else(|_| url.to_owned(), |url| url.normalize().into_string())
}

#[cfg(test)]
mod tests {
    use super::absolute;

    #[test]
    fn addresses_resolve_against_their_base() {
        for (base, address, expected) in [
            (None, "money.json", "money.json"),
            (Some("https://shop.test/a/order.json"), "money.json", "https://shop.test/a/money.json"),
            (Some("https://shop.test/a/order.json"), "../money.json", "https://shop.test/money.json"),
            (Some("https://shop.test/a/order.json"), "/b/money.json", "https://shop.test/b/money.json"),
            (Some("https://shop.test/a/order.json"), "urn:shop:money", "urn:shop:money"),
            (Some("https://shop.test/a/order.json"), "common/", "https://shop.test/a/common/"),
            (Some("https://shop.test/a/order.json"), "//bank.test/money", "https://bank.test/money"),
            (Some("/order/1.0.0"), "money", "/order/money"),
            (Some("/order/1.0.0"), "/money/1.0.0", "/money/1.0.0"),
            (Some("a/order.json"), "./money.json", "a/money.json"),
            (Some("order.json"), "../money.json", "../money.json"),
            (Some("tag:shop.test,2030:a/order"), "money", "tag:shop.test,2030:a/money"),
            (Some("https://shop.test"), "money.json", "https://shop.test/money.json"),
            (Some("https://shop.test/a/order?at=x/y#top"), "money", "https://shop.test/a/money"),
            (Some("https://shop.test/a/order.json"), "../../money.json", "https://shop.test/money.json"),
            (Some("https://shop.test/a/order.json"), "/b/../money.json", "https://shop.test/money.json"),
            (Some("https://{host}/a b/order"), "größe%20.json", "https://{host}/a b/größe%20.json"),
        ] {
            assert_eq!(absolute(base, address), expected);
        }
    }
}
