//! JSON Schema, against the `jsonschema` crate.

use serde_json::{Map, Value, json};

use super::{Batch, Dice, SIDES, seeds};

const NAMES: [&str; 4] = ["a", "b", "x1", "x2"];

fn scalar(dice: &mut Dice) -> Value {
    let all = json!([null, true, false, -1, 0, 1, 2, 3, 4, 6, 0.5, 2.5, "", "a", "b", "ab", "abc", "12", "x1", "aaaa"]);
    dice.pick(all.as_array().unwrap())
}

fn value(dice: &mut Dice, depth: usize) -> Value {
    match dice.below(if depth == 0 { 1 } else { 4 }) {
        0 | 1 => scalar(dice),
        2 => (0..dice.below(4)).map(|_| value(dice, depth - 1)).collect(),
        _ => (0..dice.below(4)).map(|_| (dice.pick(&NAMES), value(dice, depth - 1))).collect(),
    }
}

fn keyword(dice: &mut Dice, depth: usize) -> Value {
    let inner = |dice: &mut Dice| schema(&mut dice.part(), depth - 1);
    let types = ["string", "integer", "number", "boolean", "null", "object", "array"];
    match dice.below(if depth == 0 { 10 } else { 24 }) {
        0..=2 => json!({"type": dice.pick(&types)}),
        3 => json!({"type": [dice.pick(&types[..3]), dice.pick(&types[3..])]}),
        4 => {
            json!({"enum": rustc_hash::FxHashSet::from_iter([scalar(dice), scalar(dice), scalar(dice)])})
        }
        5 => json!({dice.pick(&["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]): dice.below(4)}),
        6 => {
            json!({dice.pick(&["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"]): dice.below(4)})
        }
        7 => json!({"pattern": dice.pick(&["^a", "^[a-z]+$", "b$", "^[0-9]*$", "^a{1,2}b?$"])}),
        8 => dice.pick(&[
            json!({"multipleOf": 2}),
            json!({"multipleOf": 0.5}),
            json!({"uniqueItems": true}),
            json!({"const": "a"}),
        ]),
        9 => dice.pick(&[
            json!({"required": ["a"]}),
            json!({"required": ["a", "b"]}),
            json!({"dependentRequired": {"a": ["b"]}}),
        ]),
        10..=12 => json!({"properties": {"a": inner(dice), dice.pick(&NAMES[1..]): inner(dice)}}),
        13 => {
            json!({"properties": {"a": inner(dice)}, dice.pick(&["additionalProperties", "unevaluatedProperties"]): false})
        }
        14 => json!({dice.pick(&["additionalProperties", "propertyNames"]): inner(dice)}),
        15 => json!({"patternProperties": {dice.pick(&["^x", "1$"]): inner(dice)}}),
        16 | 17 => json!({dice.pick(&["items", "contains"]): inner(dice)}),
        18 => json!({"prefixItems": [inner(dice)], "items": inner(dice)}),
        19 | 20 => json!({dice.pick(&["anyOf", "oneOf", "allOf"]): [inner(dice), inner(dice)]}),
        21 => json!({"not": inner(dice)}),
        22 => json!({"if": inner(dice), dice.pick(&["then", "else"]): inner(dice)}),
        _ => json!({"properties": {"b": {"$ref": "#/properties/data"}}}),
    }
}

fn schema(dice: &mut Dice, depth: usize) -> Value {
    let keywords = (0..=dice.below(3)).map(|_| keyword(&mut dice.part(), depth));
    keywords.flat_map(|found| serde_json::from_value::<Map<_, _>>(found).unwrap()).collect()
}

fn pairs() -> Vec<[Value; 2]> {
    let event =
        |dice: &mut Dice| json!({"type": "object", "required": ["data"], "properties": {"data": schema(dice, 2)}});
    seeds(400).map(|seed| Dice::pair(seed, event)).collect()
}

/// Whether the value has only fields that the schema declares, which is what a contract's publisher sends.
fn declares(schema: &Value, value: &Value) -> bool {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .all(|(index, item)| declares(schema["prefixItems"].get(index).unwrap_or(&schema["items"]), item)),
        Value::Object(members) => members.iter().all(|(name, inner)| {
            let declared = &schema["properties"][name];
            declared.is_object() && declares(declared, inner) && !schema.to_string().contains("Properties\":false")
        }),
        _ => true,
    }
}

#[test]
fn a_safe_side_accepts_every_event_and_every_witness_fails() {
    let (pairs, mut dice) = (pairs(), Dice::new(1));
    let events: Vec<Value> = (0..400).map(|_| json!({"data": value(&mut dice, 2)})).collect();
    let batch = Batch::new("event.json", &pairs);
    let (mut safe, mut witnesses) = (0, 0);
    for ((pair, wire), contract) in
        pairs.iter().zip(batch.judge("old new", "wire")).zip(batch.judge("old new", "contract"))
    {
        let validators = pair.each_ref().map(|schema| jsonschema::draft202012::new(schema).unwrap());
        for (side, writer, reader) in SIDES {
            let shows = |event: &Value| validators[writer].is_valid(event) && !validators[reader].is_valid(event);
            if !wire.breaks(side) {
                safe += 1;
                assert_eq!(events.iter().find(|event| shows(event)), None, "{side}: {}\n{}", pair[0], pair[1]);
            }
            if !contract.breaks(side) {
                let mut declared = events.iter().filter(|event| pair.iter().all(|schema| declares(schema, event)));
                assert_eq!(declared.find(|event| shows(event)), None, "{side} by contract: {}\n{}", pair[0], pair[1]);
            }
            for witness in wire.witnesses(side).chain(contract.witnesses(side)) {
                witnesses += 1;
                assert!(shows(witness), "{side}: {witness}\n{}\n{}", pair[0], pair[1]);
            }
        }
    }
    assert!(safe > pairs.len() / 4 && witnesses > pairs.len() / 4, "{safe} safe sides, {witnesses} witnesses");
}

#[test]
fn verdicts_are_consistent() {
    Batch::new("event.json", &pairs()).assert_consistent(&["undecided"]);
}
