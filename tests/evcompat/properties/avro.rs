//! Avro, against the `apache-avro` crate.

use apache_avro::Schema;
use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::schema_compatibility::{Compatibility, SchemaCompatibility};
use apache_avro::types::Value as Datum;
use apache_avro::writer::datum::GenericDatumWriter;
use serde_json::{Value, json};

use super::{Batch, Dice, SIDES, seeds};
use crate::support::text;

/// A type, and a default that fits it.
fn kind(dice: &mut Dice, name: &str, depth: usize) -> (Value, Value) {
    let inner = |dice: &mut Dice| kind(&mut dice.part(), &format!("{name}_"), depth - 1).0;
    match dice.below(if depth == 0 { 6 } else { 14 }) {
        0..=2 => (dice.pick(&["int", "long", "float", "double"]).into(), json!(1)),
        3 => dice.pick(&[(json!("string"), json!("a")), (json!("bytes"), json!("a")), (json!("boolean"), json!(true))]),
        4 | 5 => {
            let names = &["A", "B", "C"][..=dice.below(3)];
            let mut symbols = json!({"type": "enum", "name": name, "symbols": names});
            if dice.one_in(3) {
                symbols["default"] = json!("A");
            }
            (named(symbols, &mut dice.part()), json!("A"))
        }
        6 => (json!({"type": "array", "items": inner(dice)}), json!([])),
        7 => (json!({"type": "map", "values": inner(dice)}), json!({})),
        8 => (json!(["null", kind(&mut dice.part(), name, 0).0]), Value::Null),
        9 => (json!(["null", dice.pick(&["int", "long", "double"]), dice.pick(&["string", "boolean"])]), Value::Null),
        10 | 11 => (union_of_records(dice, name), json!("none")),
        _ => (named(record(dice, name, depth - 1), &mut dice.part()), json!("none")),
    }
}

/// Gives a type one of two names and namespaces, and perhaps an alias for another.
fn named(mut schema: Value, dice: &mut Dice) -> Value {
    let stem = text(&schema["name"]).to_owned();
    let [ending, other] = dice.pick(&[["", "X"], ["X", ""]]);
    schema["name"] = json!(format!("{stem}{ending}"));
    schema["namespace"] = json!(dice.pick(&["n", "m"]));
    if let Some(namespace) = dice.pick(&[None, Some(""), Some(""), Some("n."), Some("m.")]) {
        schema["aliases"] = json!([format!("{namespace}{stem}{other}")]);
    }
    schema
}

/// Null and up to two records, in any order. They may differ in their namespace alone.
fn union_of_records(dice: &mut Dice, name: &str) -> Value {
    let mut branches = vec![json!("null")];
    for namespace in ["u", "w"] {
        let mut branch = record(&mut dice.part(), &format!("{name}{namespace}"), 0);
        branch["name"] = json!(format!("{name}{}", dice.pick(&["", "R"])));
        branch["namespace"] = json!(namespace);
        let (is_present, position) = (!dice.one_in(4), dice.below(branches.len() + 1));
        if is_present {
            branches.insert(position, branch);
        }
    }
    branches.into()
}

/// Every object in a schema, outer ones first.
fn each_object(schema: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    if schema.is_object() {
        visit(schema);
    }
    match schema {
        Value::Array(parts) => parts.iter_mut().for_each(|part| each_object(part, visit)),
        Value::Object(parts) => {
            parts.iter_mut().filter(|(key, _)| *key != "default").for_each(|(_, part)| each_object(part, visit));
        }
        _ => {}
    }
}

/// The writer's schema under the reader's aliases. The specification rewrites it so, and the crate does not.
fn with_aliases(writer: &Value, reader: &Value) -> Schema {
    let mut targets = Vec::new();
    each_object(&mut reader.clone(), &mut |object| targets.push(object.clone()));
    let mut rewritten = writer.clone();
    each_object(&mut rewritten, &mut |object| {
        let (Some(name), namespace) = (object["name"].as_str(), object["namespace"].as_str().unwrap_or("")) else {
            return;
        };
        let (short, full) = (json!([name]), json!([format!("{namespace}.{name}")]));
        let names_it = |target: &&Value| {
            target["aliases"] == full || target["aliases"] == short && target["namespace"] == namespace
        };
        if let Some(target) = targets.iter().find(names_it) {
            object["name"] = target["name"].clone();
        }
        object.as_object_mut().unwrap().remove("aliases");
        let namesakes = Vec::from_iter(targets.iter().filter(|target| target["name"] == object["name"]));
        let partner = namesakes.iter().max_by_key(|target| target["namespace"] == object["namespace"]);
        for field in object.get_mut("fields").and_then(Value::as_array_mut).into_iter().flatten() {
            let mut wanted = partner.iter().filter_map(|record| record["fields"].as_array()).flatten();
            if let Some(target) = wanted.find(|target| target["aliases"][0] == field["name"]) {
                field["name"] = target["name"].clone();
            }
        }
    });
    Schema::parse(rewritten).unwrap()
}

fn record(dice: &mut Dice, name: &str, depth: usize) -> Value {
    let field = |letter: &str| {
        let dice = &mut dice.part();
        let (present, has_default) = (letter == "a" || !dice.one_in(3), dice.one_in(2));
        let (kind, default) = kind(dice, &format!("{name}{letter}"), depth);
        let [own, other] = dice.pick(&[["", "x"], ["x", ""]]).map(|ending| format!("{letter}{ending}"));
        let mut field = json!({"name": own, "type": kind});
        if dice.one_in(2) {
            field["aliases"] = json!([other]);
        }
        if has_default && default != "none" {
            field["default"] = default;
        }
        present.then_some(field)
    };
    json!({"type": "record", "name": name, "fields": Value::from_iter(["a", "b", "c"].into_iter().filter_map(field))})
}

fn pairs() -> Vec<[Value; 2]> {
    seeds(400).map(|seed| Dice::pair(seed, |dice| record(dice, &format!("E{seed}"), 2))).collect()
}

/// The event that `written` gives in Avro's JSON encoding, or else a random one.
fn datum(schema: &Schema, written: Option<&Value>, dice: &mut Dice) -> Datum {
    match schema {
        Schema::Null => Datum::Null,
        Schema::Boolean => Datum::Boolean(true),
        Schema::Int => Datum::Int(i32::MAX),
        Schema::Long => Datum::Long(i64::MAX),
        Schema::Float => Datum::Float(1.5),
        Schema::Double => Datum::Double(1.5),
        Schema::String => Datum::String("a".into()),
        Schema::Bytes => Datum::Bytes("a".into()),
        Schema::Enum(listed) => {
            let position = |symbol: &Value| listed.symbols.iter().position(|known| symbol == known).unwrap();
            let index = written.map_or_else(|| dice.below(listed.symbols.len()), position);
            Datum::Enum(index as u32, listed.symbols[index].clone())
        }
        Schema::Array(_) if written == Some(&json!([])) => Datum::Array(Vec::new()),
        Schema::Array(array) => Datum::Array(vec![datum(&array.items, written.map(|items| &items[0]), dice)]),
        Schema::Map(_) if written == Some(&json!({})) => Datum::Map([].into()),
        Schema::Map(map) => {
            Datum::Map([("key".into(), datum(&map.types, written.map(|map| &map["key"]), dice))].into())
        }
        Schema::Record(record) => {
            let fields = record.fields.iter();
            Datum::Record(
                fields.map(|f| (f.name.clone(), datum(&f.schema, written.map(|w| &w[&f.name]), dice))).collect(),
            )
        }
        Schema::Union(union) => {
            let branch = written.map(|tagged| {
                tagged.as_object().map_or(("null", tagged), |map| {
                    map.iter().map(|(tag, inner)| (tag.as_str(), inner)).next().unwrap()
                })
            });
            let is_called =
                |schema: &Schema, tag| schema.name().map_or(json!(schema) == tag, |name| name.to_string() == tag);
            let position = |(tag, _)| union.variants().iter().position(|schema| is_called(schema, tag)).unwrap();
            let index = branch.map_or_else(|| dice.below(union.variants().len()), position);
            Datum::Union(index as u32, Box::new(datum(&union.variants()[index], branch.map(|found| found.1), dice)))
        }
        other => panic!("{other:?} is not generated"),
    }
}

fn decodes(writer: &Schema, rewritten: &Schema, reader: &Schema, event: Datum) -> bool {
    let bytes = GenericDatumWriter::builder(writer).build().unwrap().write_value_to_vec(event).unwrap();
    let decoder = GenericDatumReader::builder(rewritten).reader_schema(reader).build().unwrap();
    decoder.read_value(&mut &bytes[..]).is_ok()
}

#[test]
fn a_safe_side_decodes_every_event_and_every_witness_fails() {
    let (pairs, dice) = (pairs(), &mut Dice::new(1));
    let (mut safe, mut witnesses, mut undecodable) = (0, 0, 0);
    for (pair, verdict) in pairs.iter().zip(Batch::new("event.avsc", &pairs).judge("old new", "wire")) {
        let schemas = pair.clone().map(|schema| Schema::parse(schema).unwrap());
        for (side, writer, reader) in SIDES {
            let rewritten = &with_aliases(&pair[writer], &pair[reader]);
            let (writer, reader) = (&schemas[writer], &schemas[reader]);
            let resolves = matches!(SchemaCompatibility::can_read(rewritten, reader), Ok(Compatibility::Full));
            if !verdict.breaks(side) {
                safe += 1;
                assert!(
                    resolves && (0..20).all(|_| decodes(writer, rewritten, reader, datum(writer, None, dice))),
                    "{side}: {}\n{}",
                    pair[0],
                    pair[1]
                );
            }
            for witness in verdict.witnesses(side) {
                witnesses += 1;
                // The crate's decoder goes by values and is laxer than the specification: it reads a double as a
                // float, an empty array as any array, and a type under any name. Its check of the two schemas is not.
                let fails = !decodes(writer, rewritten, reader, datum(writer, Some(witness), dice));
                assert!(fails || !resolves, "{side}: {witness}\n{}\n{}", pair[0], pair[1]);
                undecodable += usize::from(fails);
            }
        }
    }
    assert!(safe > pairs.len() / 4 && undecodable > witnesses / 2, "{safe} safe, {undecodable} of {witnesses} fail");
}

#[test]
fn verdicts_are_consistent() {
    Batch::new("event.avsc", &pairs()).assert_consistent(&[]);
}

#[test]
fn a_change_to_an_unknown_attribute_is_a_patch() {
    let values = [None, Some(json!(1)), Some(json!("a")), Some(json!([true])), Some(json!({"inner": null}))];
    let make = |seed: u64| {
        let dice = &mut Dice::new(seed);
        let mut schema = record(dice, &format!("E{seed}"), 2);
        let mut objects = 0;
        each_object(&mut schema, &mut |_| objects += 1);
        let (place, key) = (dice.below(objects), dice.pick(&["order", "avro.java.string", "x-pii", "precision"]));
        let first = dice.below(values.len());
        [first, (first + 1 + dice.below(values.len() - 1)) % values.len()].map(|value| {
            let (mut changed, mut position) = (schema.clone(), 0);
            each_object(&mut changed, &mut |object| {
                if let (true, Some(value)) = (position == place, &values[value]) {
                    object[key] = value.clone();
                }
                position += 1;
            });
            changed
        })
    };
    let pairs: Vec<_> = seeds(200).map(make).collect();
    for (pair, verdict) in pairs.iter().zip(Batch::new("event.avsc", &pairs).judge("old new", "contract")) {
        let levels: Vec<_> = verdict.0.iter().map(|change| text(&change["level"])).collect();
        assert_eq!(levels, ["patch"], "{}\n{}", pair[0], pair[1]);
    }
}
