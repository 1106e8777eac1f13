//! The one record of something that seems to describe events, and was not compared.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::location::{Location, Problem, SourceFile};

#[derive(Debug, Clone)]
pub struct Gap {
    /// The file whose contracts it spoils, which may take a type from the file that has the gap.
    pub owner: Arc<SourceFile>,
    /// A whole file, or the part of one. A change to other text goes unmentioned.
    pub at: Location,
    pub why: String,
    pub kind: GapKind,
}

#[derive(Debug, Clone)]
pub enum GapKind {
    /// A mistake in a formal contract. A change that brings one cannot be checked.
    Flaw,
    /// Text in no form that is read. It never stops a check.
    Unchecked { help: String },
}

impl Gap {
    pub fn flaw(owner: &Arc<SourceFile>, Problem { at, message }: Problem) -> Self {
        Self { owner: Arc::clone(owner), at, why: message, kind: GapKind::Flaw }
    }

    pub fn unchecked(at: Location, why: impl Display, help: impl Display) -> Self {
        let kind = GapKind::Unchecked { help: help.to_string() };
        Self { owner: Arc::clone(&at.file), at, why: why.to_string(), kind }
    }

    pub fn is_flaw(&self) -> bool {
        matches!(self.kind, GapKind::Flaw)
    }

    pub fn path(&self) -> &str {
        &self.at.file.path
    }
}

impl Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.at.problem(&self.why).fmt(f)
    }
}
