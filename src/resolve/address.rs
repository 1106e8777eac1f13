//! The address part of a reference, as text.

use crate::source::{folder_of, join};

/// `C:` is a drive, not a scheme.
pub fn has_scheme(address: &str) -> bool {
    address.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'))
}

/// Resolves an address against a base `$id`.
pub fn absolute(base: Option<&str>, address: &str) -> String {
    let Some(base) = base else { return address.to_owned() };
    if has_scheme(address) {
        return address.to_owned();
    }
    let host_end = base.find("://").map_or(0, |at| base[at + 3..].find('/').map_or(base.len(), |end| at + 3 + end));
    let (host, path) = base.split_at(host_end);
    if address.starts_with('/') {
        return format!("{host}{address}");
    }
    let slash = if host.is_empty() && !path.starts_with('/') { "" } else { "/" };
    join(folder_of(path), address).map_or_else(|| address.to_owned(), |path| format!("{host}{slash}{path}"))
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
            (Some("/order/1.0.0"), "money", "/order/money"),
        ] {
            assert_eq!(absolute(base, address), expected);
        }
    }
}
