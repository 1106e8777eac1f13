//! `validate` against independent implementations, against `diff`, and on damaged captures. The seeds are fixed.

#[allow(dead_code, reason = "the other test programs use the rest")]
#[path = "../evcompat/support.rs"]
mod support;

mod avro;
mod captures;
mod frames;
mod json;
mod protobuf;
mod witnesses;

use fastrand::Rng;

use support::{Folder, items};

/// A line of `kcat -J`, in which only quotes, backslashes and control bytes are escaped.
fn kcat_line(topic: &str, payload: &[u8]) -> Vec<u8> {
    let mut line = format!(r#"{{"topic":"{topic}","partition":0,"offset":0,"key":null,"payload":""#).into_bytes();
    for &byte in payload {
        match byte {
            b'"' | b'\\' => line.extend([b'\\', byte]),
            0..0x20 => line.extend(format!("\\u{byte:04x}").bytes()),
            _ => line.push(byte),
        }
    }
    line.extend(b"\"}\n");
    line
}

/// The bytes with one of them replaced, dropped or added, or with their end cut off.
fn damaged(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let (mut bytes, at) = (bytes.to_vec(), rng.usize(..=bytes.len()));
    match rng.u8(..4) {
        0 if at < bytes.len() => bytes[at] = rng.u8(..),
        1 if at < bytes.len() => drop(bytes.remove(at)),
        2 => bytes.truncate(at),
        _ => bytes.insert(at, rng.u8(..)),
    }
    bytes
}

/// Events, sorted by what another implementation says of them.
#[derive(Default)]
struct Judged {
    valid: Vec<Vec<u8>>,
    invalid: Vec<Vec<u8>>,
}

impl Judged {
    fn add(&mut self, topic: &str, payload: &[u8], is_valid: bool) {
        if is_valid { &mut self.valid } else { &mut self.invalid }.push(kcat_line(topic, payload));
    }

    /// Holds `validate` to the same verdicts, with at least `least` events of each kind.
    #[track_caller]
    fn assert_agreed(&self, contracts: &Folder, least: usize) {
        for (lines, invalid) in [(&self.valid, 0), (&self.invalid, self.invalid.len())] {
            assert!(lines.len() >= least, "only {} events", lines.len());
            contracts.write("capture", lines.concat());
            let report = contracts.run("validate capture --format json").json();
            let versions = || items(&report["captured_versions"]);
            let is_mixed = |row: &&serde_json::Value| {
                row["invalid"] != if invalid == 0 { 0.into() } else { row["events"].clone() }
            };
            let mixed: Vec<_> = versions().filter(is_mixed).take(5).collect();
            let findings: Vec<_> = items(&report["findings"]).take(5).map(|finding| &finding["message"]).collect();
            assert!(mixed.is_empty(), "{invalid} should be invalid: {mixed:?}\n{findings:#?}\n{}", report["notes"]);
            assert_eq!(versions().filter_map(|row| row["events"].as_u64()).sum::<u64>(), lines.len() as u64);
        }
    }
}
