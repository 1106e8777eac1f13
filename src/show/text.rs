//! `show` for a terminal. Each line must start with words of ours, so that no CI runner takes one for a command.

use super::fields::Row;
use super::removal::Removal;
use super::view::{EventView, topics};
use crate::consumers::{Fields, Party};
use crate::contract::{Contract, MessageKind, Standing};
use crate::registry::answer_to_required;
use crate::report::escape::lines;
use crate::report::list::table;
use crate::words::{shorten, some_of};

const MOST_NAMED: usize = 20;
const MOST_VALUES: usize = 8;
const LONGEST_DESCRIPTION: usize = 400;

pub fn text(views: &[EventView<'_>]) -> String {
    let blocks = views.iter().flat_map(|view| match &view.removals {
        None => event(view),
        Some(removals) => {
            view.fields.iter().zip(removals).flat_map(|(row, removal)| field(view, row, removal)).collect()
        }
    });
    Vec::from_iter(blocks.filter(|block| !block.is_empty())).join("\n")
}

fn about(description: &str) -> Option<String> {
    let words = Vec::from_iter(description.split_whitespace()).join(" ");
    (!words.is_empty()).then(|| format!("Meaning: {}", shorten(&words, LONGEST_DESCRIPTION)))
}

fn event(view: &EventView<'_>) -> Vec<String> {
    let shown = &*view.found.shown;
    let kind = if shown.kind == MessageKind::Command { "Command" } else { "Event" };
    let peer = view.found.repository.peer.map(|peer| format!(", of the peer {peer}")).unwrap_or_default();
    let doubt = if shown.standing == Standing::Unsure {
        "It may be no event, so a break is a warning"
    } else {
        "Why it is checked"
    };
    let head = [format!("{kind}: {}{peer}", shown.name)].into_iter().chain(about(&view.description));
    let head = head.chain([format!("{doubt}:")]).chain(view.reasons().into_iter().map(|reason| format!("- {reason}")));
    vec![lines(head), versions(view), parties(view), fields(view)]
}

fn versions(view: &EventView<'_>) -> String {
    let row = |contract: &Contract| {
        let lifecycle = &contract.lifecycle;
        let mut status = lifecycle.status.name().to_owned();
        status.extend(lifecycle.sunset.iter().map(|sunset| format!(" until {}", sunset.value)));
        status.extend(lifecycle.replaced_by.iter().map(|name| format!(", replaced by {}", name.value)));
        status.extend(lifecycle.dual_publish.iter().map(|old| format!(", also publishes {}", old.version)));
        status.extend((contract.version == view.current().version).then_some(" (current)"));
        let topics = some_of(topics(contract), MOST_NAMED);
        let format = contract.format.id.to_owned() + if contract.is_informal() { " (informal)" } else { "" };
        [contract.version.to_string(), status, or_dash(topics), format, contract.at.to_string()]
    };
    table(
        ["VERSION", "STATUS", "TOPIC", "FORMAT", "FILE"],
        view.found.versions.iter().rev().map(|contract| row(contract)),
    )
}

fn parties(view: &EventView<'_>) -> String {
    let row = |party: &Party, verb: &str| {
        let version = if let [only] = &party.versions[..] { only.to_string() } else { "any version".to_owned() };
        [party.service.clone(), format!("{verb} {version}"), fields_read(party), party.evidence.to_string()]
    };
    let publishers = view.parties.publishers.iter().map(|party| row(party, "publishes"));
    let readers = view.parties.readers().map(|party| row(party, "reads"));
    let moved_on = view.parties.moved_on.iter().map(|party| row(party, "has moved on from"));
    let rows = Vec::from_iter(publishers.chain(readers).chain(moved_on));
    let lacks =
        [("publisher", view.parties.publishers.is_empty()), ("consumer", view.parties.readers().next().is_none())];
    let lacking = Vec::from_iter(lacks.into_iter().filter(|(_, is_lacking)| *is_lacking).map(|(role, _)| role));
    let known = (!rows.is_empty()).then(|| table(["SERVICE", "ROLE", "FIELDS", "HOW IT IS KNOWN"], rows.into_iter()));
    known.unwrap_or_default() + &lines((!lacking.is_empty()).then(|| format!("No {} is known.", lacking.join(" or "))))
}

fn fields_read(party: &Party) -> String {
    match &party.fields {
        Fields::Unknown => or_dash(String::new()),
        Fields::All => "all".to_owned(),
        Fields::Only(paths) if paths.is_empty() => "none".to_owned(),
        Fields::Only(paths) => some_of(paths, MOST_VALUES),
    }
}

fn fields(view: &EventView<'_>) -> String {
    let (shown, version) = (&view.found.shown, view.found.shown.version.spoken());
    if view.fields.is_empty() {
        let why = if shown.schemas.is_unread { "could not be read" } else { "are not described" };
        return lines([format!("The fields of {version} {why}.")]);
    }
    let row = |row: &Row| {
        let required = answer_to_required(row.member.presence).to_owned();
        let readers = or_dash(some_of(view.readers(row), MOST_NAMED));
        [row.path.clone(), row.member.type_text.clone(), required, readers, remarks(row).join("; ")]
    };
    let silent = some_of(view.possible_readers().map(|party| &party.service), MOST_NAMED);
    table([&format!("FIELD OF {version}"), "TYPE", "REQUIRED", "READ BY", "NOTES"], view.fields.iter().map(row))
        + &lines((!silent.is_empty()).then(|| format!("Any of them may also be read by {silent}.")))
}

fn remarks(row: &Row) -> Vec<String> {
    let deprecation = row.member.deprecation.iter().map(|own| {
        let sunset = own.sunset.iter().map(|date| format!(" until {date}"));
        let successor = own.successor.iter().map(|name| format!(", replaced by {name}"));
        format!("deprecated{}", sunset.chain(successor).collect::<String>())
    });
    let values = (!row.values.is_empty()).then(|| format!("one of {}", some_of(&row.values, MOST_VALUES)));
    let cut = row.is_cut.then(|| "its fields are not listed here".to_owned());
    let rules = row.member.rules.iter().map(|rule| shorten(rule, 100));
    row.cases.iter().cloned().chain(deprecation).chain(values).chain(rules).chain(cut).collect()
}

fn field(view: &EventView<'_>, row: &Row, removal: &Removal) -> Vec<String> {
    let (shown, member, remarks) = (&view.found.shown, &row.member, remarks(row));
    let place = member.at.as_ref().map(|at| format!(" ({at})")).unwrap_or_default();
    let head = [
        Some(format!("Field: {} of {} {}{place}", row.path, shown.name, shown.version.spoken())),
        about(&member.description),
        Some(format!("Type: {}", member.type_text)),
        Some(format!("Required: {}", answer_to_required(member.presence))),
        (!remarks.is_empty()).then(|| format!("Notes: {}", remarks.join("; "))),
    ];
    let mut readers = Vec::new();
    for own in &removal.uses {
        let event = format!("{} {}", own.contract.name, own.contract.version.spoken());
        let all = own.readers.iter().map(|party| (party, "reads it"));
        for (party, verb) in all.chain(own.possible_readers.iter().map(|party| (party, "may read it"))) {
            let evidence = party.evidence.to_string();
            readers.push([party.service.clone(), format!("{verb} in {event}"), fields_read(party), evidence]);
        }
    }
    let readers = match readers.is_empty() {
        true => "No consumer is known to read it.\n".to_owned(),
        false => table(["SERVICE", "ROLE", "FIELDS", "HOW IT IS KNOWN"], readers.into_iter()),
    };
    let others = removal.uses.iter().skip(1);
    let others = others.map(|own| format!("{} {} as {}", own.contract.name, own.contract.version.spoken(), own.path));
    let others = Some(some_of(others, MOST_NAMED)).filter(|all| !all.is_empty()).map(|all| format!("Also in: {all}"));
    let steps = ["To remove it:".to_owned()].into_iter().chain(removal.steps.iter().map(|step| format!("- {step}")));
    vec![lines(head.into_iter().chain([others]).flatten()), readers, lines(steps)]
}

fn or_dash(text: String) -> String {
    if text.is_empty() { "-".to_owned() } else { text }
}
