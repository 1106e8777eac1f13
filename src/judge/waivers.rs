//! A waiver covers the change that adds it, and is inert once merged, unless it has a date.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::ToSpan;
use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};
use toml::Spanned;

use super::Finding;
use crate::config::{Waiver, WaiverKey};
use crate::model::{Change, Severity, SourceFile};
use crate::rules::Context;

/// Which of the configuration's waivers a change adds.
#[derive(Clone, Copy)]
pub enum WaiverHistory<'a> {
    /// None, so only those with a date count.
    AllMerged,
    /// Those that are not among base's, `merged`. They stand in `file`.
    Since { merged: &'a [Spanned<Waiver>], file: Option<&'a Arc<SourceFile>> },
}

/// The waivers that count in this run. Each is known by its position in the configuration.
pub struct ActiveWaivers<'a> {
    all: &'a [Spanned<Waiver>],
    /// `None` if all are.
    merged: Option<FxHashSet<WaiverKey<'a>>>,
    by_event: FxHashMap<&'a str, Vec<usize>>,
    today: Date,
    pub used: FxHashSet<usize>,
}

impl<'a> ActiveWaivers<'a> {
    pub fn new(context: Context<'a>, history: WaiverHistory<'a>) -> Self {
        let merged = match history {
            WaiverHistory::AllMerged => None,
            WaiverHistory::Since { merged, .. } => Some(merged.iter().map(|old| old.get_ref().key()).collect()),
        };
        let (all, today) = (&context.config.waivers[..], context.today);
        let mut waivers = Self { all, merged, by_event: FxHashMap::default(), today, used: FxHashSet::default() };
        for (position, waiver) in all.iter().map(Spanned::get_ref).enumerate() {
            if waivers.is_new(waiver.key()) || waiver.until.is_some_and(|until| today <= until) {
                waivers.by_event.entry(&waiver.event).or_default().push(position);
            }
        }
        waivers
    }

    pub fn is_new(&self, key: WaiverKey<'_>) -> bool {
        self.merged.as_ref().is_some_and(|merged| !merged.contains(&key))
    }

    /// Adds the finding to `judged`: the parts that are covered as waived, and the rest with the waiver that it needs.
    pub fn apply(&mut self, finding: Finding, judged: &mut Vec<Finding>) {
        if let Some(open) = self.take_covered(finding, judged) {
            judged.push(Finding { waiver: self.text_to_paste(&open), ..open });
        }
    }

    fn text_to_paste(&self, finding: &Finding) -> Option<String> {
        if finding.severity != Severity::Error {
            return None;
        }
        let key = WaiverKey { rule: finding.rule.id, event: finding.event()?, field: sole_field(&finding.changes) };
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let mut text = format!("[[waiver]]\nrule = \"{}\"\nevent = {}", key.rule, quoted(key.event));
        if let Some(field) = key.field {
            text += &format!("\nfield = {}", quoted(field));
        }
        text += "\nreason = \"\"  # why nobody is hurt";
        // A waiver without an `until` date counts only in the change that adds it.
        if !self.is_new(key) {
            text += &format!("\nuntil = {}", self.today.saturating_add(7.days()));
        }
        Some(text)
    }

    fn get(&self, position: usize) -> &'a Waiver {
        self.all[position].get_ref()
    }

    /// Those of the finding's rule and event, in order.
    fn candidates(&self, finding: &Finding) -> Vec<usize> {
        let old = finding.compared.iter().map(|compared| &compared.old);
        let names =
            finding.contract.iter().chain(old).flat_map(|contract| [&contract.name, &contract.identity.written_name]);
        let names = names.chain(&finding.event_name);
        let mut found: Vec<usize> =
            names.filter_map(|name| self.by_event.get(name.as_str())).flatten().copied().collect();
        found.retain(|position| self.get(*position).key().rule == finding.rule.id);
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Moves what is covered into `waived`, as one finding for each cover, and returns the rest.
    fn take_covered(&mut self, mut finding: Finding, waived: &mut Vec<Finding>) -> Option<Finding> {
        let candidates = self.candidates(&finding);
        if candidates.is_empty() {
            return Some(finding);
        }
        if finding.changes.is_empty() {
            let Some(first) = candidates.iter().find(|position| self.get(**position).covers_field(&finding.subject))
            else {
                return Some(finding);
            };
            waived.push(self.waive(&[*first], finding));
            return None;
        }
        let mut covered = BTreeMap::<Vec<usize>, Vec<Change>>::new();
        let mut open = Vec::new();
        for change in std::mem::take(&mut finding.changes) {
            match self.cover(&change, &candidates) {
                Some(cover) => covered.entry(cover).or_default().push(change),
                None => open.push(change),
            }
        }
        while let Some((cover, changes)) = covered.pop_first() {
            let mut part = finding.clone();
            part.changes = changes;
            // The last part keeps the finding's identity.
            if !covered.is_empty() || !open.is_empty() {
                part.subject = format!("{} {}", part.subject, self.fields(&cover).join(" "));
            }
            waived.push(self.waive(&cover, part));
        }
        finding.changes = open;
        if finding.changes.is_empty() { None } else { Some(finding) }
    }

    /// The first waiver that covers every route to the change, else several that do so together, with none to spare.
    fn cover(&self, change: &Change, candidates: &[usize]) -> Option<Vec<usize>> {
        let covers_alone =
            |position: &&usize| self.get(**position).key().field.is_none_or(|field| change.is_only_within(&[field]));
        if let Some(position) = candidates.iter().find(covers_alone) {
            return Some(vec![*position]);
        }
        let mut cover = candidates.to_vec();
        if !change.is_only_within(&self.fields(&cover)) {
            return None;
        }
        for index in (0..cover.len()).rev() {
            let position = cover.remove(index);
            if !change.is_only_within(&self.fields(&cover)) {
                cover.insert(index, position);
            }
        }
        Some(cover)
    }

    fn fields(&self, cover: &[usize]) -> Vec<&'a str> {
        cover.iter().filter_map(|position| self.get(*position).key().field).collect()
    }

    fn waive(&mut self, cover: &[usize], finding: Finding) -> Finding {
        self.used.extend(cover);
        let reasons: indexmap::IndexSet<&str> = cover.iter().map(|position| &*self.get(*position).reason).collect();
        finding.waived(Vec::from_iter(reasons).join(" / "))
    }
}

/// The field that all the changes are to, if no other field leads to any of them.
fn sole_field(changes: &[Change]) -> Option<&str> {
    let field = changes.first()?.path.as_str();
    let covers_all = changes.iter().all(|change| change.path == field && change.is_only_within(&[field]));
    if covers_all && !field.is_empty() { Some(field) } else { None }
}
