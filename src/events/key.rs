//! The partition key is the fields that its text names, whatever else the text says about them.

use crate::contract::Contract;
use crate::model::Located;
use crate::schema::TypeGraph;
use crate::syntax::phrases::without_remarks;
use crate::words::regex;

/// `3 / key = id`, or `id, 12 partitions`.
fn partitions_beside_key(contract: &Contract) -> Option<Located<usize>> {
    let at = &contract.routing.key.as_ref()?.at;
    let found = regex!(r"(?i)^\W*([0-9]+)\b|\b([0-9]+)\s*(?:partition|партици)").captures(at.text())?;
    Some(at.with(found.get(1).or(found.get(2))?.as_str().parse().ok()?))
}

/// Reduces `3 partitions, key = OrderId (keeps the order)` to `OrderId`.
pub fn reduce_to_fields(contract: &mut Contract, types: &TypeGraph) {
    contract.routing.partitions = contract.routing.partitions.take().or_else(|| partitions_beside_key(contract));
    let Some(key) = &mut contract.routing.key else { return };
    let payload = contract.schemas.payload;
    let starts_with_field = |text: &str| {
        let first = regex!(r"\w+").find(text).map_or("", |word| word.as_str());
        payload.is_some_and(|payload| types.has_field(payload, first))
    };
    let list = regex!(r"^\W*[\w.-]+(?:(?:,?\s+(?:and|и)\s+|\s*[,+/:|#@~;][\s,+/:|#@~;]*)[\w.-]+)*");
    let noise = regex!(r"(?i)\b[0-9]+\s*(partitions?|партици\w+)|^\s*[0-9]+\b|\bключ\b|\bkey\s*[=:]");

    // In a template such as `{tenant}:{order}`, each placeholder is a field.
    let plain = regex!(r"\$?\{+\s*([\w.-]+)\s*\}+|<([\w.-]+)>").replace_all(&key.value, "$1$2,");
    let whole = noise.replace_all(&plain, "");
    let lead = without_remarks(&whole);
    // `composite (OrderId, Region)` has the key in its parentheses.
    let inside = whole
        .split(['(', ')'])
        .nth(1)
        .filter(|inside| starts_with_field(inside) || !lead.contains(char::is_alphabetic));
    let named = match starts_with_field(&lead) {
        true => list.find(&lead).map_or(&*lead, |fields| fields.as_str()),
        false => inside.unwrap_or(&lead),
    };
    let words = regex!(r"\w[\w.-]*\w|\w").find_iter(named).map(|word| word.as_str());
    key.value = words.filter(|word| !["and", "и"].contains(word)).collect::<Vec<_>>().join(", ");
    contract.routing.key.take_if(|key| key.value.is_empty());
}
