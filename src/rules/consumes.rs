//! Whether what this repository says that it reads is published, and stays so.

use rustc_hash::FxHashSet;

use super::evidence::Consumption;
use super::{Checker, Rule, Timing, Violation};
use crate::consumers::{Migration, Offer, Retiring};
use crate::words::{did_you_mean, some_of};

pub static CONSUMES_UNKNOWN: Rule = Rule {
    id: "consumes-unknown",
    what: "A `[[consumes]]` entry names an event, a version or a field that neither this repository nor a peer publishes.",
    why: "The consumer would ship ahead of its publisher, or a misspelt name would protect nothing.",
    example: "  [[consumes]]\n  event = \"billing.order.created\"\n- version = \"v1\"\n+ version = \"v2\"",
    fix: "Correct the name, list the publisher as a `[[peer]]`, or wait for its change and run `evcompat sync`.",
    timing: Timing::EachChange,
    checks: &[Checker::Consumption(unknown)],
    ..Rule::ERROR
};

const WAIT: &str = "if the publisher has just merged it, run `evcompat sync`";

fn unknown(consumption: &Consumption<'_>) -> Vec<Violation> {
    let Consumption { entry, file, supply, .. } = *consumption;
    let offers = supply.offers(entry);
    let Some(newest) = offers.first() else { return vec![not_published(consumption)] };
    let mut violations = Vec::new();
    for field in entry.fields.iter().flatten() {
        let path = field.get_ref();
        let missing: Option<Vec<_>> = offers.iter().map(|offer| offer.lacks(path)).collect();
        let Some(missing) = missing else { continue };
        let hint = missing.into_iter().find_map(|field| field.nearest).map(|path| format!("; did you mean `{path}`?"));
        let (name, version) = (entry.name(), newest.version.spoken());
        let message = format!("{name} {version} has no field `{path}`{}", hint.unwrap_or_default());
        let violation = Violation::new(message, format!("correct `fields`; {WAIT}"));
        violations.push(violation.at(&file.at(field.span())).on_name(name).about(path));
    }
    violations
}

fn not_published(consumption: &Consumption<'_>) -> Violation {
    let Consumption { entry, file, supply, other_names, unseen_peers, .. } = *consumption;
    let (name, wanted) = (entry.name(), entry.wanted_version());
    let versions = supply.versions(&name);
    let mut violation = match (&wanted, supply.retired(&name)) {
        (Some(wanted), _) if !versions.is_empty() => {
            let published = some_of(versions.iter().map(|version| version.spoken()), 10);
            let message = format!("{name} is not published as {}, only as {published}", wanted.spoken());
            Violation::new(message, format!("correct `version`; {WAIT}"))
        }
        (_, Some(retired)) => {
            let successors = Vec::from_iter(retired.lifecycle.replaced_by.iter().map(|name| name.value.clone()));
            let message = format!("{name} is retired in {}", retired.at);
            Violation::new(message, advice_to_leave(&successors))
        }
        _ => {
            let hint = did_you_mean(&name, supply.names().chain(other_names.iter().copied()));
            let message = format!("neither this repository nor a peer publishes {name}{hint}");
            Violation::new(message, format!("correct `event`, or list its publisher as a `[[peer]]`; {WAIT}"))
        }
    };
    let doubt = match supply.flaw_around(&name) {
        Some(problem) => Some(format!("it may be in {}, which cannot be read", problem.at)),
        None if unseen_peers.is_empty() => None,
        None => Some(format!("it may be in {}, which this run has not seen", some_of(unseen_peers, 5))),
    };
    if let Some(doubt) = doubt {
        violation = Violation { help: doubt, is_beyond_reach: true, ..violation };
    }
    let version = wanted.map(|version| version.spoken()).unwrap_or_default();
    violation.at(&file.at(entry.event.span())).on_name(name).about(version)
}

fn advice_to_leave(successors: &[String]) -> String {
    if successors.is_empty() {
        "stop reading it, and then remove this entry".to_owned()
    } else {
        format!("move to {}, and then change this entry", some_of(successors, 10))
    }
}

pub static CONSUMES_DEPRECATED: Rule = Rule {
    id: "consumes-deprecated",
    what: "A `[[consumes]]` entry reads a version or a field that is deprecated or has a sunset.",
    why: "Its publisher waits for this consumer, who would otherwise not hear of it.",
    example: "  [[consumes]]\n  event = \"billing.order.created.v1\"  # deprecated, with a sunset",
    fix: "Move to the successor, and then change the entry.",
    timing: Timing::EachChange,
    checks: &[Checker::Reminder(deprecated)],
    ..Rule::WARNING
};

fn deprecated(consumption: &Consumption<'_>) -> Vec<Violation> {
    let Consumption { context, entry, file, supply, .. } = *consumption;
    // Each repository's newest offer counts, so that a stale copy of the contract hides nothing.
    let (mut offers, mut repositories) = (supply.offers(entry), FxHashSet::default());
    offers.retain(|offer| repositories.insert(offer.peer()));
    let mut said = FxHashSet::default();
    let parts = offers.iter().flat_map(|offer| offer.retiring().into_iter().map(move |part| (offer, part)));
    let parts = parts.filter(|(_, part)| said.insert(part.field.as_ref().map(|field| field.path.clone())));
    let violation = |(offer, part): (&Offer<'_>, Retiring<'_>)| {
        let Retiring { contract, version, field, sunset, successors, .. } = part;
        let event = format!("{} {}", contract.name, version.spoken());
        let (what, span) = match (&field, &entry.fields) {
            (None, _) => (event, entry.event.span()),
            (Some(field), None) => (format!("`{}` of {event}", field.path), entry.event.span()),
            (Some(field), Some(listed)) => {
                let own = listed.iter().find(|own| contract.path_depends_on(own.get_ref(), field, offer.types()))?;
                (format!("`{}` of {event}", field.path), own.span())
            }
        };
        let when = sunset.map_or("has no sunset yet".to_owned(), |sunset| {
            format!("its sunset is {sunset} ({})", Migration::distance((sunset - context.today).get_days()))
        });
        let help = if successors.is_empty() && field.is_some() {
            "stop reading it, and then leave it out of `fields`".to_owned()
        } else {
            advice_to_leave(&successors)
        };
        let subject = field.map_or(version.spoken(), |field| field.path);
        let violation = Violation::new(format!("{what} is deprecated, and {when}"), help);
        Some(violation.at(&file.at(span)).on_name(entry.name()).about(subject))
    };
    parts.filter_map(violation).collect()
}
