//! Turns the rules' offences into findings, always in this order: severity, waivers, supersession, and the merging of
//! further runs. It names no rule.

mod finding;
mod severity;
mod supersession;
mod verdicts;
mod waivers;

pub use finding::{Finding, sort};
pub use verdicts::{FurtherRun, Verdicts, merge_copies};
pub use waivers::WaiverHistory;

use crate::events::EventDiff;
use crate::rules::evidence::UnusedWaiver;
use crate::rules::{self, Context, Offence};
use waivers::ActiveWaivers;

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub context: Context<'a>,
    pub waivers: WaiverHistory<'a>,
}

impl Judge<'_> {
    pub fn verdicts(&self, events: Vec<EventDiff>, offences: Vec<Offence>) -> Verdicts {
        let mut waivers = ActiveWaivers::new(self.context, self.waivers);
        let mut findings = Vec::new();
        for finding in offences.into_iter().filter_map(|offence| severity::finding(self.context, offence)) {
            waivers.apply(finding, &mut findings);
        }
        supersession::apply(&mut findings);
        Verdicts { events, findings, used_waivers: waivers.used }
    }

    /// Only once all runs are merged is it known which of the new waivers cover nothing.
    pub fn report_unused_waivers(&self, verdicts: &mut Verdicts) {
        let WaiverHistory::Since { file: Some(file), .. } = self.waivers else { return };
        let waivers = ActiveWaivers::new(self.context, self.waivers);
        let events: &Vec<&str> = &verdicts.findings.iter().filter_map(|finding| finding.event()).collect();
        let mut offences = Vec::new();
        for (position, spanned) in self.context.config.waivers.iter().enumerate() {
            let waiver = spanned.get_ref();
            if waivers.is_new(waiver.key()) && !verdicts.used_waivers.contains(&position) {
                offences.extend(rules::on_unused_waiver(&UnusedWaiver { waiver, at: file.at(spanned.span()), events }));
            }
        }
        verdicts.findings.extend(offences.into_iter().filter_map(|offence| severity::finding(self.context, offence)));
    }
}
