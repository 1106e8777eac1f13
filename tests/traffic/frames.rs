//! Each registry's frame around each encoding, and Avro records that are older than their contract.

use miniz_oxide::deflate::compress_to_vec_zlib;

use crate::support::Folder;
use crate::{Judged, kcat_line};

const GUID: [u8; 16] = [0xa7; 16];
const ID: &[u8] = &[0, 0, 0, 0, 7];
const LONG_ID: &[u8] = &[0, 0, 0, 0, 0, 0, 0, 0, 7];

fn in_confluent_frames(body: &[u8]) -> Vec<Vec<u8>> {
    vec![[ID, body].concat(), [LONG_ID, body].concat(), [&[1], &GUID[..], body].concat()]
}

fn in_glue_frames(body: &[u8]) -> Vec<Vec<u8>> {
    vec![[&[3, 0], &GUID[..], body].concat(), [&[3, 5], &GUID[..], &compress_to_vec_zlib(body, 6)].concat()]
}

#[test]
fn every_frame_is_taken_off_and_its_body_judged() {
    let (folder, mut judged) = (Folder::new(), Judged::default());
    folder.write("a.avsc", r#"{"type": "record", "name": "avro", "fields": [{"name": "id", "type": "string"}]}"#);
    folder.write("p.proto", "syntax = \"proto3\";\n// @event proto\nmessage P { string id = 1; }");
    folder.write("json.schema.json", r#"{"type": "object", "properties": {"id": {"type": "string"}}}"#);
    let samples: [(bool, [&[u8]; 3]); 2] =
        [(true, [b"\x02a", b"\n\x01a", br#"{"id":"a"}"#]), (false, [b"\x04a", b"\x08\x01", br#"{"id":1}"#])];
    for (is_valid, [avro, proto, json]) in samples {
        let mut add = |topic, events: Vec<Vec<u8>>| events.iter().for_each(|event| judged.add(topic, event, is_valid));
        for (topic, body) in [("avro", avro), ("json", json)] {
            add(topic, [in_confluent_frames(body), in_glue_frames(body)].concat());
        }
        add("avro", vec![[&[0xc3, 1], &GUID[..8], avro].concat()]);
        add("proto", in_glue_frames(&[&[3], proto].concat()));
        // Confluent's indexes, short and long; Apicurio's name, alone and with indexes.
        for which_type in [&b"\0"[..], b"\x04\x02\0", b"\x03\n\x01P", b"\x03\n\x01P\0"] {
            add("proto", in_confluent_frames(&[which_type, proto].concat()));
        }
    }
    judged.assert_agreed(&folder, 25);
    for body in [b"no zlib".to_vec(), compress_to_vec_zlib(&vec![0; 17 << 20], 1)] {
        folder.write("capture", kcat_line("avro", &[&[3, 5], &GUID[..], &body].concat()));
        folder.run("validate capture").exits(1).says("damaged or exceeds 16 MiB");
    }
}

#[test]
fn an_avro_record_may_lack_fields_with_a_default_wherever_they_stand() {
    let (folder, mut judged) = (Folder::new(), Judged::default());
    folder.write(
        "order.avsc",
        r#"{"type": "record", "name": "Order", "fields": [
            {"name": "id", "type": "string"},
            {"name": "rate", "type": "float", "default": 1},
            {"name": "lines", "type": {"type": "array", "items": {"type": "record", "name": "Line", "fields": [
                {"name": "sku", "type": "string"}, {"name": "note", "type": "string", "default": ""}]}}},
            {"name": "paid", "type": "boolean"},
            {"name": "memo", "type": ["null", "string"], "default": null},
            {"name": "tip", "type": "double", "default": 0}]}"#,
    );
    for present in 0..16 {
        let part = |bit: u8, bytes: &'static [u8]| if present >> bit & 1 == 1 { bytes } else { &[] };
        let line = [b"\x04s1", part(1, b"\x06wet")].concat();
        let start = [ID, b"\x04o1", part(0, b"\0\0\xc0\x3f"), b"\x04", &line, &line, b"\0"].concat();
        let end = [part(2, b"\x02\x04hi"), part(3, b"\0\0\0\0\0\0\xf8\x3f")].concat();
        judged.add("Order", &[&start[..], b"\x01", &end].concat(), true);
        judged.add("Order", &[&start[..], b"\x07", &end].concat(), false);
    }
    judged.assert_agreed(&folder, 16);
    folder.write("capture", kcat_line("Order", b"\x04o1\0\0\xc0\x3f\0\x01\0"));
    folder.run("validate capture").exits(0).says("`tip` of Order v1 seems absent");
}

#[test]
fn a_contract_that_fits_exactly_comes_before_one_that_needs_a_guess() {
    let folder = Folder::new();
    for (name, more) in [("A", r#", {"name": "n", "type": "int", "default": 0}"#), ("B", "")] {
        let fields = format!(r#"[{{"name": "id", "type": "string"}}{more}]"#);
        let record = format!(r#"{{"type": "record", "name": "{name}", "topic": "bus", "fields": {fields}}}"#);
        folder.write(&format!("{name}.avsc"), record);
    }
    folder.write("capture", kcat_line("bus", b"\x02a"));
    assert_eq!(folder.run("validate capture --format json").exits(0).json()["captured_versions"][0]["name"], "B");
}
