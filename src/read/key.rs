//! The partition key is the fields that its text names, whatever else the text says about them.

use super::metadata::without_remark;
use crate::model::{Contract, Inventory};
use crate::words::regex;

/// Reduces ``3 partitions, key = `OrderId` (keeps the order)`` to `OrderId`.
pub fn settle(contract: &mut Contract, inventory: &Inventory) {
    let Some(key) = &mut contract.key else { return };
    let text = regex!(r"\s\([^)]*\)").replace_all(&key.value, "");
    let text = regex!(r"(?i)^\s*[0-9]+\s*(partitions?)?\s*[/,;]|\b(key|ключ)\s*[=:]").replace_all(&text, "");
    let words = |text| Vec::from_iter(regex!(r"\w[\w.]*\w|\w").find_iter(text).map(|word| word.as_str()));
    let (mut all, lead) = (words(&text), words(without_remark(&text)));

    if let (Some(payload), [_, _, ..]) = (contract.payload, &all[..]) {
        let fields = inventory.fields(payload, |name| all.iter().any(|word| word.ends_with(name)));
        let is_field = |word: &&str| fields.iter().any(|field| field.path == *word);
        if lead.iter().any(is_field) {
            all = lead.into_iter().filter(is_field).collect();
        }
    }
    key.value = all.join(", ");
    contract.key.take_if(|key| key.value.is_empty());
}
