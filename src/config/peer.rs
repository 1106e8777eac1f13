//! `[[peer]]`. Its values reach git's command line and the names of folders, so each is checked here.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::words::regex;

/// Another repository, whose consumers and events count here.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Peer")]
pub struct PeerEntry {
    /// What reports call it.
    pub name: String,
    /// Where `evcompat sync` fetches it from.
    pub url: Option<String>,
    /// Where it is on this machine, from the root of this repository.
    pub path: Option<String>,
    /// A branch, a tag or a commit. Default: its default branch.
    #[serde(rename = "ref")]
    pub revision: Option<String>,
}

impl PeerEntry {
    pub(super) fn mistake(&self) -> Option<&'static str> {
        let is_plain_ref = |name: &String| regex!(r"^[^-+^\s:*\p{Cc}][^\s:*\p{Cc}]*$").is_match(name);
        if !regex!(r"^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$").is_match(&self.name) {
            Some("a peer's `name` starts with a letter or a digit, and has up to 100 of those, `.`, `_` and `-`")
        } else if self.url.is_some() == self.path.is_some() {
            Some("a peer needs either `url` or `path`")
        } else if self.path.as_deref().is_some_and(|path| regex!(r"://|^[^/\\]*@[^/\\]*:").is_match(path)) {
            Some("a peer's `path` is a folder on this machine; put a URL under `url`")
        } else if !self.revision.iter().all(is_plain_ref) {
            Some("a peer's `ref` is the name of one branch, tag or commit")
        } else {
            self.url.as_deref().and_then(url_mistake)
        }
    }
}

/// Git would take `-x` for an option, and run a program for `ext::x` or for a scheme that it does not know.
fn url_mistake(url: &str) -> Option<&'static str> {
    let has_own_scheme = regex!(r"^(https?|ssh|git|file)://[^-]").is_match(url);
    let names_a_helper = regex!(r"^[^/\[]*(::|://)").is_match(url);
    if url.is_empty() || url.starts_with('-') || url.contains(char::is_control) {
        Some("a peer's `url` cannot be empty, start with `-` or hold a control character")
    } else if names_a_helper && !has_own_scheme {
        Some("a peer's `url` uses https, http, ssh, git or file, and cannot name a remote helper")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_urls_that_git_fetches_itself_are_taken() {
        for url in ["https://example.com/a", "git@example.com:a/b.git", "ssh://[::1]/a", "file:///a::b", "../a"] {
            assert_eq!(url_mistake(url), None, "{url}");
        }
        for url in ["", "--upload-pack=x", "ext::sh -c x", "fd::3", "s3://bucket/a", "ssh://-oProxyCommand=x/a", "a\nb"]
        {
            assert!(url_mistake(url).is_some(), "{url}");
        }
    }
}
