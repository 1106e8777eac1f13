//! Nothing leaves the check in silence.

use indexmap::IndexSet;

use super::evidence::{EventChange, VersionChange, WholeChange};
use super::wording::declaration;
use super::{Checker, Rule, Violation};
use crate::contract::Standing;
use crate::events::Step;
use crate::words::{same_word, some_of};

pub static NO_LONGER_CHECKED: Rule = Rule {
    id: "no-longer-checked",
    what: "A change leaves an event in place, and takes away what made it count as one.",
    why: "This change is still judged in full, but the next could break the event with a warning, or in silence.",
    example: "  message Order { string id = 1; }\n+ service Orders { rpc Get(GetRequest) returns (Order); }",
    fix: "If it is still an event, add it to `declare`.",
    checks: &[Checker::Event(lowered)],
    ..Rule::WARNING
};

fn lowered(change: &EventChange<'_, '_>) -> Vec<Violation> {
    let is_lowered = |Step { old, new, .. }: &&Step| {
        // The doubt that a whole repository casts on a file is not one change's doing.
        let is_only_surroundings = old.signs.is_empty()
            && new.standing == Standing::Unsure
            && old.path() == new.path()
            && old.at.file.same_text(&new.at.file);
        old.standing == Standing::Event
            && new.standing < Standing::Event
            && !is_only_surroundings
            && new.usage.lost_send.is_none()
    };
    let lowered = change.event.steps.iter().filter(is_lowered);
    let lowered = lowered.filter(|step| !change.head.inventory.is_part_of_an_event(&step.new)).take(1);
    let violation = |Step { old, new, .. }: &Step| {
        let why = if !old.usage.sends.is_empty() && new.usage.sends.is_empty() {
            "the code is no longer seen to publish it".to_owned()
        } else if new.signs.is_empty() {
            "only what is no event uses it".to_owned()
        } else {
            new.reasons()
        };
        let message = format!("{} will no longer be checked as an event: {why}", new.name);
        Violation::new(message, format!("if it is still one, add {} to evcompat.toml", declaration(new)))
            .on(new)
            .governed_by(Some(old))
    };
    lowered.map(violation).collect()
}

pub static EVENT_RENAMED: Rule = Rule {
    id: "event-renamed",
    what: "An event gets another name, as a schema does that is named by its path and moves, and a declared consumer knows it by the old one.",
    why: "That consumer's declaration will match nothing, and so protect nothing.",
    example: "- schemas/CartLeft.json\n+ contracts/CartLeft.json",
    fix: "Have the consumer declare the new name, or give the event a name that does not follow its path.",
    checks: &[Checker::Version(renamed)],
    ..Rule::WARNING
};

fn renamed(change: &VersionChange<'_>) -> Option<Violation> {
    let Step { old, new, .. } = change.steps.first().filter(|step| step.old.version == step.new.version)?;
    if old.identity.written_name == new.identity.written_name {
        return None;
    }
    let readers = change.readers.of(None, change.old_majors, &old.version).into_iter();
    let is_known =
        |name: &str| change.event.new.iter().any(|kept| kept.all_names().take(2).any(|own| same_word(own, name)));
    let stranded: Vec<_> = readers
        .filter(|reader| !reader.declaration.is_code() && reader.topics.is_empty() && !is_known(&reader.event))
        .collect();
    let former = &stranded.first()?.event;
    let names = some_of(stranded.iter().map(|reader| &reader.service).collect::<IndexSet<_>>(), 20);
    let message = format!("{former} is now called {}, and {names} declared the old name", new.name);
    let violation = Violation::new(message, format!("have {names} declare `{}` once this is merged", new.name));
    Some(Violation { impact: Some(some_of(stranded, 20)), ..violation.on(new).about(&new.version) })
}

pub static NOTHING_CHECKED: Rule = Rule {
    id: "nothing-checked",
    what: "Neither side of the change has an event contract.",
    why: "A pass would otherwise be taken to cover events that were not found.",
    example: "  README.md",
    fix: "If the repository has events, add their files to `declare`. If it has none, switch the rule off.",
    checks: &[Checker::WholeChange(nothing)],
    ..Rule::WARNING
};

fn nothing(change: &WholeChange<'_>) -> Vec<Violation> {
    if !change.has_nothing {
        return Vec::new();
    }
    let mut message = "no event contracts were found, so nothing was checked".to_owned();
    let unread: IndexSet<_> = change.head.gaps.iter().map(|gap| gap.at.file.shown_path()).collect();
    if !unread.is_empty() {
        message += &format!("; these seem to describe events, and are not read: {}", some_of(unread, 10));
    }
    vec![Violation::new(
        message,
        "`evcompat list --files` says what became of each file, and `declare` in evcompat.toml names events",
    )]
}
