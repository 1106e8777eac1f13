//! A violation once it has been judged.

use std::hash::Hash;
use std::ops::{Deref, DerefMut};

use crate::model::Severity;
use crate::rules::{Rule, Violation};

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub violation: Violation,
    /// Why it is waived.
    pub reason: Option<String>,
    /// The waiver that would cover it, as TOML.
    pub waiver: Option<String>,
}

impl Finding {
    /// The same for a finding on both sides, and from one run to the next, wherever the lines move.
    pub fn key(&self) -> impl Eq + Hash + use<> {
        (self.rule.id, self.event().map(str::to_owned), self.subject.clone())
    }

    pub(super) fn waived(mut self, reason: String) -> Self {
        self.repair = None;
        Self { severity: Severity::Waived, reason: Some(reason), waiver: None, ..self }
    }
}

/// Errors first, then by event.
pub fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| (a.severity, a.event()).cmp(&(b.severity, b.event())));
}

impl Deref for Finding {
    type Target = Violation;

    fn deref(&self) -> &Violation {
        &self.violation
    }
}

impl DerefMut for Finding {
    fn deref_mut(&mut self) -> &mut Violation {
        &mut self.violation
    }
}
