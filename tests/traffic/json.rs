//! Generated schemas and events, against the `jsonschema` crate.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::Judged;
use crate::support::Folder;

const FIELDS: [&str; 3] = ["id", "n", "tag"];

fn one_of(rng: &mut Rng, options: Value) -> Value {
    rng.choice(options.as_array().unwrap()).unwrap().clone()
}

fn instance(rng: &mut Rng, depth: u8) -> Value {
    match rng.u8(..if depth == 0 { 1 } else { 3 }) {
        0 => {
            one_of(rng, json!([null, true, -2, 0, 1.0, 1.5, 3, 1e3, "", "é", "ab", "b7\n", "2030-01-14", "2030-02-30"]))
        }
        1 => Value::from_iter((0..rng.u8(..4)).map(|_| instance(rng, depth - 1))),
        _ => Value::from_iter((0..rng.u8(..4)).map(|_| (FIELDS[rng.usize(..3)], instance(rng, depth - 1)))),
    }
}

fn constraint(rng: &mut Rng, depth: u8) -> Value {
    let (field, size) = (FIELDS[rng.usize(..3)], rng.u8(..3));
    if depth == 0 || rng.u8(..3) == 0 {
        let leaves = json!([
            {"type": "integer"}, {"type": ["string", "null"]}, {"type": "object"}, {"type": "array"},
            {"enum": [1, "ab", null]}, {"minimum": size}, {"exclusiveMaximum": 1.5}, {"multipleOf": 1.5},
            {"maxLength": size}, {"minItems": size}, {"maxProperties": size}, {"pattern": "^[a-z]+$"},
            {"format": "date"}, {"uniqueItems": true}, {"required": [field]}, {"dependentRequired": {"id": [field]}},
        ]);
        return one_of(rng, leaves);
    }
    // Formats are checked where the value is walked, which `not` and `contains` leave to the solver.
    let plain = one_of(rng, json!([{"type": "string"}, {"minimum": 1}, {"required": [field]}]));
    let [a, b] = [(); 2].map(|()| constraint(rng, depth - 1));
    let nested = json!([
        {"properties": {field: a}, "required": [field]}, {"properties": {field: a}, "additionalProperties": b},
        {"properties": {field: a}, "additionalProperties": false}, {"patternProperties": {"^[it]": a}},
        {"items": a}, {"prefixItems": [a], "items": b}, {"allOf": [a, b]}, {"anyOf": [a, b]}, {"oneOf": [a, b]},
        {"if": a, "then": b, "else": plain}, {"not": plain}, {"contains": plain},
        {"anyOf": [{"properties": {field: plain}}, {"required": ["n"]}], "unevaluatedProperties": false},
    ]);
    one_of(rng, nested)
}

pub fn schema(rng: &mut Rng) -> Value {
    json!({"type": "object", "required": ["body"], "properties": {"body": constraint(rng, 3)}})
}

#[test]
fn json_events_get_the_verdicts_of_jsonschema() {
    let (folder, mut rng, mut judged) = (Folder::new(), Rng::with_seed(1), Judged::default());
    for number in 0..300 {
        let schema = schema(&mut rng);
        folder.write(&format!("e{number}.schema.json"), schema.to_string());
        let validator = jsonschema::options().should_validate_formats(true).build(&schema).unwrap();
        for _ in 0..30 {
            let event = json!({"body": instance(&mut rng, 2)});
            judged.add(&format!("e{number}"), event.to_string().as_bytes(), validator.is_valid(&event));
        }
    }
    judged.assert_agreed(&folder, 2_000);
}
