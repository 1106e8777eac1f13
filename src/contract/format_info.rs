//! What the rules need to know of the format that a contract is written in.

/// Where a format keeps the versions of an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Together in a file, or wherever the author likes.
    Free,
    /// Each in a file of its own, so that the old file stays when a new one is written.
    FilePerVersion,
    /// In documents that may lend their own version to the events in them.
    Documents,
}

/// How a format spells the steps that findings ask for. `{version}` and `{date}` are filled in.
#[derive(Debug)]
pub struct FormatInfo {
    pub id: &'static str,
    pub layout: Layout,
    pub set_version: &'static str,
    pub add_major: &'static str,
    pub set_sunset: &'static str,
    /// The entry stands in it as `{yaml}`, `{json}` or `{words}`.
    pub dual_publish: Option<&'static str>,
    /// How to give an event another `{name}` than its type's or its path's.
    pub set_name: Option<&'static str>,
    /// How to state the owner, the consumers or any other `{key}`.
    pub state: &'static str,
}
