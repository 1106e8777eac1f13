//! Accepting findings. A waiver covers the change that adds it, and is inert once merged.

use std::sync::Arc;

use toml::Spanned;

use super::{Rules, bumps};
use crate::config::Waiver;
use crate::model::{Change, Rule, Severity, SourceFile};
use crate::rules::Finding;
use crate::words::did_you_mean;

/// How many findings' events a misspelt waiver is held against.
const MOST_SUGGESTED: usize = 100;

impl Rules<'_> {
    /// `merged` are the waivers that base already has, or `None` if none can be new. Unused new ones are reported if
    /// their `file` is given.
    pub fn waive(
        &self,
        findings: Vec<Finding>,
        merged: Option<&[Spanned<Waiver>]>,
        file: Option<&Arc<SourceFile>>,
    ) -> Vec<Finding> {
        let is_new =
            |waiver: &Waiver| merged.is_some_and(|merged| !merged.iter().any(|old| old.get_ref().is_same(waiver)));
        let is_active = |waiver: &Waiver| is_new(waiver) || waiver.until.is_some_and(|until| self.today <= until);
        let mut active: Vec<_> = self
            .config
            .waivers
            .iter()
            .filter(|waiver| is_active(waiver.get_ref()))
            .map(|waiver| (waiver, false))
            .collect();
        let mut judged = Vec::new();
        for finding in findings {
            let mut rest = Some(finding);
            for (waiver, used) in &mut active {
                if let Some(waived) = split(&mut rest, waiver.get_ref()) {
                    *used = true;
                    judged.push(waived);
                }
            }
            judged.extend(rest.map(|finding| Finding { waiver: self.text_to_paste(&finding, is_new), ..finding }));
        }
        bumps::drop_covered(&mut judged);
        for (spanned, _) in active.into_iter().filter(|(waiver, used)| !used && is_new(waiver.get_ref())) {
            let (waiver, Some(file)) = (spanned.get_ref(), file) else { continue };
            let events =
                judged.iter().take(MOST_SUGGESTED).filter_map(Finding::event).filter(|event| *event != waiver.event);
            let help =
                format!("correct its rule, event and field, or remove it{}", did_you_mean(&waiver.event, events));
            let message = format!("the waiver of {} for {} covers nothing", waiver.rule.id(), waiver.event);
            let subject =
                format!("{} {} {}", waiver.rule.id(), waiver.event, waiver.field.as_deref().unwrap_or_default());
            judged.extend(self.settle(
                Finding::new(Rule::WaiverUnused, message, help).at(&file.at(spanned.span())).about(subject),
                None,
            ));
        }
        judged
    }

    fn text_to_paste(&self, finding: &Finding, is_new: impl Fn(&Waiver) -> bool) -> Option<String> {
        let event = finding.event().filter(|_| finding.severity == Severity::Error)?;
        let only =
            finding.changes.first().filter(|first| finding.changes.iter().all(|change| change.path == first.path));
        let field = only.map(|change| change.path.clone()).filter(|path| !path.is_empty());
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let mut lines = vec![
            "[[waiver]]".to_owned(),
            format!("rule = \"{}\"", finding.rule.id()),
            format!("event = {}", quoted(event)),
        ];
        lines.extend(field.as_deref().map(|field| format!("field = {}", quoted(field))));
        lines.push("reason = \"\"  # why nobody is hurt".to_owned());
        // It would not be new, so only a date makes it count.
        if !is_new(&Waiver { rule: finding.rule, event: event.to_owned(), field, reason: String::new(), until: None }) {
            lines.push(format!("until = {}", self.today.saturating_add(jiff::Span::new().days(7))));
        }
        Some(lines.join("\n"))
    }
}

/// Takes what the waiver covers out of the finding: all of it, or the changes to one field.
fn split(rest: &mut Option<Finding>, waiver: &Waiver) -> Option<Finding> {
    let finding = rest.as_mut().filter(|finding| finding.rule == waiver.rule)?;
    finding.contract.as_ref().filter(|contract| contract.is_called(&waiver.event))?;
    let waived = |finding: Finding| Finding {
        severity: Severity::Waived,
        reason: Some(waiver.reason.clone()),
        repair: None,
        ..finding
    };
    if finding.changes.is_empty() {
        return rest.take_if(|finding| waiver.covers_field(&finding.subject)).map(waived);
    }
    let covers = |change: &Change| waiver.field.as_deref().is_none_or(|field| change.is_only_within(&[field]));
    if finding.changes.iter().all(covers) || !finding.changes.iter().any(covers) {
        return rest.take_if(|finding| covers(&finding.changes[0])).map(waived);
    }
    let mut open = std::mem::take(&mut finding.changes);
    let part = finding.with_changes(open.extract_if(.., |change| covers(change)).collect());
    *finding = finding.with_changes(open);
    Some(waived(Finding {
        subject: format!("{} {}", part.subject, waiver.field.as_deref().unwrap_or_default()),
        ..part
    }))
}
