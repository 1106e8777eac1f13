//! JSON Schema, against the `jsonschema` crate.

use serde_json::{Map, Value, json};

use super::{Batch, Dice, SIDES, seeds};

const NAMES: [&str; 4] = ["a", "b", "x1", "x2"];
const UNEVALUATED: [&str; 2] = ["unevaluatedProperties", "unevaluatedItems"];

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
    merged((0..=dice.below(3)).map(|_| keyword(&mut dice.part(), depth)))
}

fn merged(keywords: impl IntoIterator<Item = Value>) -> Value {
    keywords.into_iter().flat_map(|found| serde_json::from_value::<Map<_, _>>(found).unwrap()).collect()
}

/// Keywords that evaluate properties or items, with variants and conditions around them.
fn evaluating(dice: &mut Dice, depth: usize) -> Value {
    let leaf =
        |dice: &mut Dice| dice.pick(&[json!(true), json!(false), json!({"type": "string"}), json!({"minimum": 2})]);
    let inner = |dice: &mut Dice| evaluating(&mut dice.part(), depth - 1);
    let keyword = |dice: &mut Dice| match dice.below(if depth == 0 { 8 } else { 14 }) {
        0..=2 => json!({"properties": {dice.pick(&NAMES): leaf(dice)}}),
        3 => json!({"required": [dice.pick(&NAMES)]}),
        4 => json!({"patternProperties": {dice.pick(&["^x", "1$"]): leaf(dice)}}),
        5 => json!({"prefixItems": (0..=dice.below(2)).map(|_| leaf(dice)).collect::<Value>()}),
        6 => json!({dice.pick(&["additionalProperties", "items", "contains"]): leaf(dice)}),
        7 => json!({dice.pick(&UNEVALUATED): leaf(dice)}),
        8..=10 => json!({dice.pick(&["anyOf", "oneOf", "allOf"]): [inner(dice), inner(dice)]}),
        11 => json!({"if": inner(dice), dice.pick(&["then", "else"]): inner(dice)}),
        12 => json!({"dependentSchemas": {"a": inner(dice)}}),
        _ => json!({"not": inner(dice)}),
    };
    let mut schema = merged((0..=dice.below(3)).map(|_| keyword(&mut dice.part())));
    if depth == 2 {
        schema[dice.pick(&UNEVALUATED)] = dice.pick(&[json!(false), json!(false), json!({"type": "string"})]);
    }
    schema
}

/// Resources within resources, in which the same address or anchor means something else from place to place.
fn scoped(dice: &mut Dice) -> Value {
    let leaf = |dice: &mut Dice, names: Value| merged([schema(&mut dice.part(), 0), names]);
    let anchor = |dice: &mut Dice| json!({dice.pick(&["$anchor", "$dynamicAnchor"]): "it"});
    let own = |dice: &mut Dice| {
        let anchor = anchor(dice);
        json!({"anchored": leaf(dice, anchor), "named": leaf(dice, json!({"$id": "leaf"}))})
    };
    let reference = |dice: &mut Dice| match dice.below(2) {
        0 => json!({"$dynamicRef": "#it"}),
        _ => json!({"$ref": dice.pick(&["leaf", "#it", "#/$defs/anchored", "/a/leaf", "/a/b/leaf", "/a/b/c/all#it"])}),
    };
    let mut inner = merged([json!({"$id": "c/all", "$defs": own(dice)}), reference(dice)]);
    inner["examples"] = json!([{"$anchor": "it", "$id": "leaf"}]);
    let mut middle = json!({"$id": "b/all", "$defs": own(dice), "anyOf": [reference(dice), {"$ref": "c/all"}]});
    middle["$defs"]["inner"] = inner;
    let mut root = event(dice.pick(&[json!({"$ref": "b/all"}), json!({"$ref": "b/c/all"})]));
    (root["$id"], root["$defs"]) = (json!("https://shop.test/a/event"), own(dice));
    root["$defs"]["middle"] = middle;
    root
}

fn event(data: Value) -> Value {
    json!({"type": "object", "required": ["data"], "properties": {"data": data}})
}

fn pairs() -> Vec<[Value; 2]> {
    let any = seeds(400).map(|seed| Dice::pair(seed, |dice| event(schema(dice, 2))));
    let unevaluated = seeds(150).map(|seed| Dice::pair(seed, |dice| event(evaluating(dice, 2))));
    any.chain(unevaluated).chain(seeds(100).map(|seed| Dice::pair(seed, scoped))).collect()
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

/// The pointer of the schema, and of each one within it that takes part in validation.
fn subschemas(schema: &Value, pointer: &str) -> Vec<String> {
    let mut found = vec![pointer.to_owned()];
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let inner: Vec<(String, &Value)> = match (keyword.as_str(), value) {
            ("properties" | "patternProperties", Value::Object(members)) => {
                members.iter().map(|(name, inner)| (format!("/{name}"), inner)).collect()
            }
            ("dependentRequired", _) => Vec::new(),
            (_, Value::Array(items)) => items.iter().enumerate().map(|(at, inner)| (format!("/{at}"), inner)).collect(),
            _ => vec![(String::new(), value)],
        };
        for (step, inner) in inner.into_iter().filter(|(_, inner)| inner.is_object()) {
            found.extend(subschemas(inner, &format!("{pointer}/{keyword}{step}")));
        }
    }
    found
}

#[test]
fn a_keyword_that_is_not_known_is_a_change_and_no_break() {
    let pair = |seed| {
        let mut dice = Dice::new(seed);
        let plain = event(schema(&mut dice, 2));
        let pointer = dice.pick(&subschemas(&plain, ""));
        let keyword = dice.pick(&["x-unit", "javaType", "maxlength", "readOnly", "$vocabulary"]);
        let with = |value: Value| {
            let mut marked = plain.clone();
            marked.pointer_mut(&pointer).unwrap()[keyword] = value;
            marked
        };
        let (one, another) = (with(json!({"a": 1})), with(json!({"a": 2})));
        dice.pick(&[[plain.clone(), one.clone()], [one.clone(), another], [one, plain]])
    };
    let pairs: Vec<[Value; 2]> = seeds(200).map(pair).collect();
    let batch = Batch::new("event.json", &pairs);
    for semantics in ["contract", "wire"] {
        for ([old, new], verdict) in pairs.iter().zip(batch.judge("old new", semantics)) {
            let breaks = SIDES.iter().any(|(side, ..)| verdict.breaks(side));
            assert!(verdict.has("docs-changed") && !breaks, "{semantics}: {verdict:?}\n{old}\n{new}");
        }
    }
}
