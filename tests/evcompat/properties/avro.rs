//! Avro, against the `apache-avro` crate.

use apache_avro::Schema;
use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::schema_compatibility::{Compatibility, SchemaCompatibility};
use apache_avro::types::Value as Datum;
use apache_avro::writer::datum::GenericDatumWriter;
use serde_json::{Value, json};

use super::{Batch, Dice, SIDES, seeds};

/// A type, and a default that fits it.
fn kind(dice: &mut Dice, name: &str, depth: usize) -> (Value, Value) {
    let inner = |dice: &mut Dice| kind(&mut dice.part(), &format!("{name}_"), depth - 1).0;
    match dice.below(if depth == 0 { 6 } else { 12 }) {
        0..=2 => (dice.pick(&["int", "long", "float", "double"]).into(), json!(1)),
        3 => dice.pick(&[(json!("string"), json!("a")), (json!("bytes"), json!("a")), (json!("boolean"), json!(true))]),
        4 | 5 => {
            let names = &["A", "B", "C"][..=dice.below(3)];
            let mut symbols = json!({"type": "enum", "name": name, "symbols": names});
            if dice.one_in(3) {
                symbols["default"] = json!("A");
            }
            (symbols, json!("A"))
        }
        6 => (json!({"type": "array", "items": inner(dice)}), json!([])),
        7 => (json!({"type": "map", "values": inner(dice)}), json!({})),
        8 => (json!(["null", kind(&mut dice.part(), name, 0).0]), Value::Null),
        9 => (json!(["null", dice.pick(&["int", "long", "double"]), dice.pick(&["string", "boolean"])]), Value::Null),
        _ => (record(dice, name, depth - 1), json!("none")),
    }
}

fn record(dice: &mut Dice, name: &str, depth: usize) -> Value {
    let field = |letter: &str| {
        let dice = &mut dice.part();
        let (present, has_default) = (letter == "a" || !dice.one_in(3), dice.one_in(2));
        let (kind, default) = kind(dice, &format!("{name}{letter}"), depth);
        let mut field = json!({"name": letter, "type": kind});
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

fn decodes(writer: &Schema, reader: &Schema, event: Datum) -> bool {
    let bytes = GenericDatumWriter::builder(writer).build().unwrap().write_value_to_vec(event).unwrap();
    let decoder = GenericDatumReader::builder(writer).reader_schema(reader).build().unwrap();
    decoder.read_value(&mut &bytes[..]).is_ok()
}

#[test]
fn a_safe_side_decodes_every_event_and_every_witness_fails() {
    let (pairs, dice) = (pairs(), &mut Dice::new(1));
    let (mut safe, mut witnesses, mut undecodable) = (0, 0, 0);
    for (pair, verdict) in pairs.iter().zip(Batch::new("event.avsc", &pairs).judge("old new", "wire")) {
        let schemas = pair.clone().map(|schema| Schema::parse(schema).unwrap());
        for (side, writer, reader) in SIDES {
            let (writer, reader) = (&schemas[writer], &schemas[reader]);
            if !verdict.breaks(side) {
                safe += 1;
                assert!(
                    (0..20).all(|_| decodes(writer, reader, datum(writer, None, dice))),
                    "{side}: {}\n{}",
                    pair[0],
                    pair[1]
                );
            }
            for witness in verdict.witnesses(side) {
                witnesses += 1;
                // The crate's decoder goes by values and is laxer than the specification: it reads a double as a
                // float, and an empty array as any array. Its check of the two schemas is not.
                let fails = !decodes(writer, reader, datum(writer, Some(witness), dice));
                let resolves = matches!(SchemaCompatibility::can_read(writer, reader), Ok(Compatibility::Full));
                assert!(fails || !resolves, "{side}: {witness}\n{}\n{}", pair[0], pair[1]);
                undecodable += usize::from(fails);
            }
        }
    }
    assert!(
        safe > pairs.len() / 4 && undecodable > witnesses * 3 / 4,
        "{safe} safe, {undecodable} of {witnesses} fail"
    );
}

#[test]
fn verdicts_are_consistent() {
    Batch::new("event.avsc", &pairs()).assert_consistent(&[]);
}
