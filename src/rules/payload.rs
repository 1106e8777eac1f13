//! House standards on what a payload holds: secrets, personal data and examples.

use rustc_hash::FxHashSet;

use super::Rules;
use crate::contract::{Contract, DataClass};
use crate::events::{Inventory, Lineage};
use crate::model::Rule;
use crate::rules::Finding;
use crate::schema::json::why_rejected;
use crate::schema::{FieldInfo, Payload};
use crate::words::{fold, regex, same_word};

fn fields(inventory: &Inventory, contract: &Contract, wanted: impl Fn(&str) -> bool) -> Vec<FieldInfo> {
    contract
        .payload
        .into_iter()
        .chain(contract.headers)
        .flat_map(|payload| inventory.types.fields(payload, &wanted))
        .collect()
}

/// The row of the contract's security table for the field, or for the object around it.
fn class_of<'c>(contract: &'c Contract, field: &FieldInfo) -> Option<&'c DataClass> {
    let own = |row: &&DataClass| row.field.replace("[]", "") == field.path || row.field == field.name;
    let around = |row: &&DataClass| field.path.strip_prefix(&row.field).is_some_and(|rest| rest.starts_with('.'));
    contract.data_classes.iter().find(own).or_else(|| contract.data_classes.iter().find(around))
}

fn has_personal_name(name: &str) -> bool {
    let endings = regex!(concat!(
        "(email(address)?|phone(number)?|mobilenumber|(first|last|full|middle|given|family)name|surname|birth(date|day)",
        "|dateofbirth|passport(number)?|nationalid|ipaddress|(street|home|postal)address|cardnumber)$|^(ssn|dob|iban)$"
    ));
    let folded = fold(name);
    endings.is_match(&folded) && !regex!("^(is|has|send|notify|allow|use|verify)[a-z]").is_match(&folded)
}

impl Rules<'_> {
    pub(super) fn forbidden(&self, inventory: &Inventory, contract: &Contract) -> Vec<Finding> {
        let banned = |name: &str| self.config.payload.forbid.iter().any(|word| same_word(word, name));
        let classified = !contract.data_classes.is_empty();
        let check = |field: FieldInfo| {
            let (class, subject) =
                (class_of(contract, &field), format!("{} has the field `{}`", contract.name, field.path));
            let holds_classified = || {
                contract
                    .data_classes
                    .iter()
                    .any(|row| row.field.replace("[]", "").starts_with(&format!("{}.", field.path)))
            };
            let finding = if banned(&field.name) {
                let help = "send an identifier instead; `[payload] forbid` in evcompat.toml lists the names";
                Finding::new(Rule::ForbiddenField, format!("{subject}, which looks like a secret"), help)
            } else if class.is_some_and(|row| row.excluded) {
                Finding::new(
                    Rule::ForbiddenField,
                    format!("{subject}, which its security table excludes"),
                    "remove the field, or change its rule",
                )
            } else if class.is_none() && !holds_classified() {
                Finding::new(
                    Rule::UnclassifiedField,
                    format!("{subject}, which has no data class"),
                    "add it to the contract's security table",
                )
            } else {
                return None;
            };
            Some(finding.at(&field.at).about(&field.path))
        };
        fields(inventory, contract, |name| classified || banned(name)).into_iter().filter_map(check).collect()
    }

    pub(super) fn personal_data(&self, base: &Inventory, head: &Inventory, event: &Lineage) -> Vec<Finding> {
        let personal = |inventory: &Inventory, contract: &Contract| {
            let mut found =
                fields(inventory, contract, |name| !contract.data_classes.is_empty() || has_personal_name(name));
            let classed = |row: &DataClass| regex!(r"(?i)^(pii|personal|пдн|персональн)").is_match(&row.class);
            found.retain(|field| has_personal_name(&field.name) || class_of(contract, field).is_some_and(classed));
            found
        };
        let now: Vec<_> = event
            .new
            .iter()
            .rev()
            .flat_map(|new| personal(head, new).into_iter().map(move |field| (new, field)))
            .collect();
        let old = event.old.iter().filter(|_| !now.is_empty());
        let mut known: FxHashSet<String> = old.flat_map(|old| personal(base, old)).map(|field| field.path).collect();
        let findings =
            now.into_iter().filter(|(_, field)| known.insert(field.path.clone())).map(|(contract, field)| {
                let message = format!("{} has the new field `{}`, which is personal data", contract.name, field.path);
                let help = "check that consumers need it, since a log is hard to erase; else send an identifier";
                Finding::new(Rule::PiiField, message, help).at(&field.at).on(contract).about(&field.path)
            });
        findings.filter_map(|finding| self.settle(finding, None)).collect()
    }

    pub(super) fn examples(&self, inventory: &Inventory, contract: &Contract) -> Vec<Finding> {
        let Some(Payload::Json(schema)) = contract.payload else { return Vec::new() };
        let invalid = contract
            .examples
            .iter()
            .filter_map(|example| Some((example, why_rejected(&inventory.types.json, schema, &example.value)?)));
        let finding = |(example, why): (&crate::model::Located<_>, String)| {
            let message = format!("an example of {} does not fit its payload: {why}", contract.name);
            Finding::new(Rule::ExampleInvalid, message, "correct the example or the schema").at(&example.at).about(why)
        };
        invalid.map(finding).collect()
    }
}
