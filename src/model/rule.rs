//! What rules share with the layers before them: a severity, and the form of an explanation.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Waived,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Waived => "waived",
        }
    }
}

/// The source of `evcompat explain` and of the rule reference.
#[derive(Debug, Clone, Copy)]
pub struct Explanation {
    pub id: &'static str,
    pub what: &'static str,
    pub why: &'static str,
    pub example: &'static str,
    pub fix: &'static str,
}
