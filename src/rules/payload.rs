//! House standards on what a payload holds: secrets and personal data.

use rustc_hash::FxHashSet;

use super::evidence::{Depth, EventChange, PublishedVersion, SideContracts};
use super::{Checker, Rule, Violation, traffic};
use crate::contract::{Contract, DataClass};
use crate::schema::FieldInfo;
use crate::words::{fold, regex, same_word};

pub static FORBIDDEN_FIELD: Rule = Rule {
    id: "forbidden-field",
    what: "A field is named in `[payload] forbid`, or the contract's own security table excludes it.",
    why: "Events are copied to many places and kept for long, so a secret in one cannot be taken back.",
    example: "+ refresh_token: string",
    fix: "Send an identifier, and let the consumer ask the owner.",
    checks: &[Checker::VersionStandard(forbidden), Checker::Traffic(traffic::forbidden)],
    ..Rule::WARNING
};

fn forbidden(published: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    let PublishedVersion { side, contract, depth: Depth::Fields, .. } = *published else { return Vec::new() };
    let mut found = Vec::new();
    for field in candidates(&FORBIDDEN_FIELD, side, contract, |name| is_banned(published, name)) {
        let (why, help) = if is_banned(published, &field.name) {
            ("looks like a secret", "send an identifier instead; `[payload] forbid` in evcompat.toml lists the names")
        } else if class_of(contract, &field).is_some_and(|row| row.excluded) {
            ("its security table excludes", "remove the field, or change its rule")
        } else {
            continue;
        };
        let message = format!("{} has the field `{}`, which {why}", contract.name, field.path);
        found.push(Violation::new(message, help).at(&field.at).about(&field.path));
    }
    found
}

fn is_banned(published: &PublishedVersion<'_, '_>, name: &str) -> bool {
    published.context.config.payload.forbid.iter().any(|word| same_word(word, name))
}

pub static UNCLASSIFIED_FIELD: Rule = Rule {
    id: "unclassified-field",
    what: "A contract has a security table, and a field is missing from it.",
    why: "Nobody has decided whether the field may be published.",
    example: "+ | Until | DateTime | no |",
    fix: "Add the field to the security table.",
    checks: &[Checker::VersionStandard(unclassified)],
    ..Rule::WARNING
};

fn unclassified(published: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    let PublishedVersion { side, contract, depth, .. } = *published;
    if depth == Depth::Words || contract.notes.data_classes.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for field in side.all_fields(contract) {
        let inside = format!("{}.", field.path);
        let holds_classified =
            contract.notes.data_classes.iter().any(|row| row.field.replace("[]", "").starts_with(&inside));
        if !holds_classified && class_of(contract, &field).is_none() && !is_banned(published, &field.name) {
            let message = format!("{} has the field `{}`, which has no data class", contract.name, field.path);
            let violation = Violation::new(message, "add it to the contract's security table");
            found.push(violation.at(&field.at).about(&field.path));
        }
    }
    found
}

pub static PII_FIELD: Rule = Rule {
    id: "pii-field",
    what: "A new field is personal data, by its class or its name.",
    why: "Personal data in a log is hard to erase.",
    example: "+ email: string",
    fix: "Check that consumers need it, or send an identifier instead.",
    checks: &[Checker::Event(new_personal_data)],
    ..Rule::WARNING
};

fn new_personal_data(change: &EventChange<'_, '_>) -> Vec<Violation> {
    let EventChange { event, base, head, depth: Depth::Fields } = *change else { return Vec::new() };
    let mut found = Vec::new();
    for contract in event.new.iter().rev() {
        for field in personal_fields(head, contract) {
            let message = format!("{} has the new field `{}`, which is personal data", contract.name, field.path);
            let help = "check that consumers need it, since a log is hard to erase; else send an identifier";
            found.push(Violation::new(message, help).at(&field.at).on(contract).about(&field.path));
        }
    }
    if !found.is_empty() {
        let at_base = event.old.iter().flat_map(|old| personal_fields(base, old));
        let mut known: FxHashSet<String> = at_base.map(|field| field.path).collect();
        found.retain(|violation| known.insert(violation.subject.clone()));
    }
    found
}

fn personal_fields(side: &SideContracts<'_>, contract: &Contract) -> Vec<FieldInfo> {
    let is_personal = |row: &DataClass| regex!(r"(?i)^(pii|personal|пдн|персональн)").is_match(&row.class);
    let mut fields = candidates(&PII_FIELD, side, contract, has_personal_name);
    fields.retain(|field| has_personal_name(&field.name) || class_of(contract, field).is_some_and(is_personal));
    fields
}

fn has_personal_name(name: &str) -> bool {
    let endings = regex!(concat!(
        "(email(address)?|phone(number)?|mobilenumber|(first|last|full|middle|given|family)name|surname|birth(date|day)",
        "|dateofbirth|passport(number)?|nationalid|ipaddress|(street|home|postal)address|cardnumber)$|^(ssn|dob|iban)$"
    ));
    let folded = fold(name);
    endings.is_match(&folded) && !regex!("^(is|has|send|notify|allow|use|verify)[a-z]").is_match(&folded)
}

/// The fields with a suspect name. A security table can make any field suspect.
fn candidates(
    rule: &'static Rule,
    side: &SideContracts<'_>,
    contract: &Contract,
    suspect: impl Fn(&str) -> bool,
) -> Vec<FieldInfo> {
    if contract.notes.data_classes.is_empty() {
        side.fields_named(rule.id, contract, suspect)
    } else {
        side.all_fields(contract)
    }
}

/// The row of the contract's security table for the field, or for the object around it.
fn class_of<'c>(contract: &'c Contract, field: &FieldInfo) -> Option<&'c DataClass> {
    let own = |row: &&DataClass| row.field.replace("[]", "") == field.path || row.field == field.name;
    let around = |row: &&DataClass| field.path.strip_prefix(&row.field).is_some_and(|rest| rest.starts_with('.'));
    contract.notes.data_classes.iter().find(own).or_else(|| contract.notes.data_classes.iter().find(around))
}
