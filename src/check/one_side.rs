//! The checks that need no change: `lint` and `validate`. Only waivers with a date count for them.

use super::consumption;
use crate::config::{Config, Flags};
use crate::error::{Error, Result};
use crate::events::{Inventory, Lineage, Pairing};
use crate::judge::{self, Finding, FurtherRun, Judge, WaiverHistory};
use crate::peers::Peers;
use crate::report::Report;
use crate::rules::evidence::{Captured, Sources};
use crate::rules::{self, Context, Offence};
use crate::settings::{Options, Settings};
use crate::snapshot::Snapshot;
use crate::traffic::Traffic;

pub fn lint(side: &Snapshot, options: &Options) -> Result<Report> {
    let (settings, peers) = (&side.settings, Peers::load(&side.settings, &options.peers)?);
    let consumed = consumption::offences(settings.context(options), &settings.claims, &[], &side.inventory, &peers)?;
    let findings = judge_with_floor(settings, options, |context| {
        let own = side.read_under(context.config);
        let inventory = own.as_ref().unwrap_or(&side.inventory);
        let in_events = rules::on_side(context, inventory, &events_of(inventory)?);
        let in_code = rules::on_code(&Sources { context, inventory, code: &side.names_in_code(context.config)? });
        Ok([in_events, in_code, consumed.clone(), peers.offences()].concat())
    })?;
    let (notes, consumed) = (settings.notes.clone(), settings.claims.entries.len());
    Ok(Report { peers: peers.commits(), notes, consumed, ..report(side, side.inventory.events().len(), findings) })
}

pub fn validate(side: &Snapshot, traffic: Traffic, options: &Options) -> Result<Report> {
    let captured = Captured { inventory: &side.inventory, traffic: &traffic, today: options.today };
    let findings = judge_with_floor(&side.settings, options, |_| Ok(rules::on_traffic(&captured)))?;
    let report = report(side, traffic.versions.len(), findings);
    Ok(Report { notes: traffic.notes.iter().cloned().collect(), traffic: Some(traffic), ..report })
}

pub(super) fn judge_with_floor(
    settings: &Settings,
    options: &Options,
    offences: impl Fn(Context<'_>) -> Result<Vec<Offence>>,
) -> Result<Vec<Finding>> {
    let judged =
        |context| Ok(Judge { context, waivers: WaiverHistory::AllMerged }.verdicts(Vec::new(), offences(context)?));
    let mut verdicts = judged(settings.context(options))?;
    if let Some(floor) = settings.floor_context(options) {
        verdicts.merge(judged(floor)?, FurtherRun::Floor);
    }
    judge::sort(&mut verdicts.findings);
    Ok(verdicts.findings)
}

fn report(side: &Snapshot, checked: usize, findings: Vec<Finding>) -> Report {
    Report { checked: Some(checked), findings, stops: side.inventory.flaws().cloned().collect(), ..Report::default() }
}

fn events_of(head: &Inventory) -> Result<Vec<Lineage>> {
    let (base, config) = (&Inventory::default(), Config::default());
    let policy = &|_: &_| config.policy(None, Flags::default());
    let pairing = Pairing { base, head, are_single_files: false, affected: None, policy };
    pairing.lineages().map_err(Error::new)
}
