//! The address part of a reference, as text.

use crate::source::{folder_of, join};

/// `C:` is a drive, not a scheme.
pub fn has_scheme(address: &str) -> bool {
    address.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'))
}

/// The path in `file://NAME` or `file:NAME`, which tools look for beside the referring file.
pub fn neighbour(address: &str) -> Option<&str> {
    let path = address.strip_prefix("file://").or(address.strip_prefix("file:"))?;
    if path.starts_with('/') { None } else { Some(path) }
}

/// Resolves an address against a base `$id`.
pub fn absolute(base: Option<&str>, address: &str) -> String {
    let Some(base) = base else { return address.to_owned() };
    if has_scheme(address) {
        return address.to_owned();
    }
    let host_end = base.find("://").map_or(0, |at| base[at + 3..].find('/').map_or(base.len(), |end| at + 3 + end));
    let (host, path) = base.split_at(host_end);
    if let (true, Some((scheme, _))) = (address.starts_with("//"), host.split_once("//")) {
        return format!("{scheme}{address}");
    }
    if address.starts_with('/') {
        return format!("{host}{address}");
    }
    let slash = if host.is_empty() && !path.starts_with('/') { "" } else { "/" };
    match join(folder_of(path), address) {
        Some(path) if address.ends_with('/') && !path.is_empty() => format!("{host}{slash}{path}/"),
        Some(path) => format!("{host}{slash}{path}"),
        None => address.to_owned(),
    }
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
        ] {
            assert_eq!(absolute(base, address), expected);
        }
    }
}
