//! Events that `apache-avro` encodes, whole and damaged, against its own decoder.

use apache_avro::Schema;
use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::types::Value as Datum;
use apache_avro::writer::datum::GenericDatumWriter;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::Folder;
use crate::{Judged, damaged};

/// A type, and a value of it.
fn typed(rng: &mut Rng, name: &str, depth: u8) -> (Value, Datum) {
    match rng.u8(..if depth == 0 { 9 } else { 13 }) {
        0 => (json!("boolean"), Datum::Boolean(rng.bool())),
        1 => (json!("int"), Datum::Int(rng.i32(..))),
        2 => (json!("long"), Datum::Long(rng.i64(..) >> rng.u8(..64))),
        3 => (json!("float"), Datum::Float(rng.f32())),
        4 => (json!("double"), Datum::Double(rng.f64())),
        5 => (json!("bytes"), Datum::Bytes(vec![0, 0xff, rng.u8(..)])),
        6 => (json!("string"), Datum::String("grüß".to_owned())),
        7 => (json!({"type": "enum", "name": name, "symbols": ["A", "B"]}), Datum::Enum(1, "B".to_owned())),
        8 => (json!({"type": "fixed", "name": name, "size": 2}), Datum::Fixed(2, vec![1, 0x80])),
        9 => record(rng, name, depth - 1),
        10 => {
            let (items, item) = typed(rng, name, depth - 1);
            (json!({"type": "array", "items": items}), Datum::Array(vec![item; rng.usize(..3)]))
        }
        11 => {
            let (values, value) = typed(rng, name, depth - 1);
            (json!({"type": "map", "values": values}), Datum::Map([("k".to_owned(), value)].into()))
        }
        _ => {
            let (branch, value) = typed(rng, name, 0);
            (json!(["null", branch]), Datum::Union(1, Box::new(value)))
        }
    }
}

fn record(rng: &mut Rng, name: &str, depth: u8) -> (Value, Datum) {
    let field = |own: &str| {
        let (kind, value) = typed(rng, &format!("{name}{own}"), depth);
        (json!({"name": own, "type": kind}), (own.to_owned(), value))
    };
    let (fields, values): (Vec<_>, Vec<_>) = ["a", "b", "c"].into_iter().map(field).unzip();
    (json!({"type": "record", "name": name, "fields": fields}), Datum::Record(values))
}

/// The decoder takes the end of its input for a null, so spare bytes follow, and all of them must be left.
fn decodes(schema: &Schema, bytes: &[u8]) -> bool {
    const SPARE: [u8; 16] = [0; 16];
    let padded = [bytes, &SPARE].concat();
    let mut rest = &padded[..];
    GenericDatumReader::builder(schema).build().unwrap().read_value(&mut rest).is_ok() && rest.len() == SPARE.len()
}

#[test]
fn avro_events_get_the_verdicts_of_apache_avro() {
    let (folder, mut rng, mut judged) = (Folder::new(), Rng::with_seed(1), Judged::default());
    for number in 0..200 {
        let name = format!("E{number}");
        let (written, datum) = record(&mut rng, &name, 2);
        folder.write(&format!("{name}.avsc"), written.to_string());
        let schema = Schema::parse(written).unwrap();
        let whole = GenericDatumWriter::builder(&schema).build().unwrap().write_value_to_vec(datum).unwrap();
        judged.add(&name, &whole, true);
        judged.add(&name, &[&[0, 0, 0, 1, 200], &whole[..]].concat(), true);
        for _ in 0..20 {
            let bytes = damaged(&whole, &mut rng);
            // That decoder drops the bits of a number past the 64th, which evcompat refuses.
            if bytes.windows(10).any(|ten| ten[..9].iter().all(|byte| *byte > 0x7f) && ten[9] > 1) {
                continue;
            }
            let is_framed = matches!(&bytes[..], [0, _, _, _, _, body @ ..] if decodes(&schema, body));
            judged.add(&name, &bytes, is_framed || decodes(&schema, &bytes));
        }
    }
    judged.assert_agreed(&folder, 500);
}
