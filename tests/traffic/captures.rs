//! The capture readers: pipes, folders, limits and damage.

use std::fs::File;

use fastrand::Rng;

use crate::support::{Folder, Run, isolated, program};
use crate::{damaged, kcat_line};

const NATS: &str = r#"{"Subject":"ping","Reply":"","Header":{"a":["b"]},"Data":"eyJuIjoxfQ=="}"#;

fn contracts() -> Folder {
    let folder = Folder::new();
    folder.write("ping.schema.json", r#"{"type": "object", "properties": {"n": {"type": "integer"}}}"#);
    folder
        .write("tree.proto", "syntax = \"proto3\";\n// @event tree\nmessage Tree { Tree child = 1; bytes leaf = 2; }");
    let nulls = r#"{"name": "all", "type": {"type": "array", "items": "null"}}"#;
    folder.write("nulls.avsc", format!(r#"{{"type": "record", "name": "Nulls", "fields": [{nulls}]}}"#));
    folder
}

fn validate(folder: &Folder, capture: impl AsRef<[u8]>, options: &str) -> Run {
    folder.write("capture", capture);
    folder.run(&format!("validate capture {options}"))
}

#[test]
fn a_pipe_and_a_folder_give_the_same_events() {
    let (folder, dump) = (contracts(), Folder::new());
    dump.write("1.json", NATS);
    dump.write("2.json", NATS);
    dump.write(".hidden", format!("{NATS}\0{NATS}\0"));
    let pipe = File::open(dump.path().join(".hidden")).unwrap();
    let piped = Run::of(isolated(program(), folder.path()).arg("validate").stdin(pipe));
    assert_eq!(piped, Run::of(isolated(program(), folder.path()).arg("validate").arg(dump.path())));
    piped.exits(0).says("2 captured events");
}

#[test]
fn an_event_past_a_limit_is_refused() {
    let folder = contracts();
    let nested = |depth: usize| format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth));
    validate(&folder, nested(128), "--event ping").exits(0);
    validate(&folder, nested(129), "--event ping").exits(2).says("capture:1").says("128 levels");
    validate(&folder, kcat_line("ping", nested(100_000).as_bytes()), "").exits(1).says("128 levels");
    validate(&folder, format!("\"{}", "a".repeat(17 << 20)), "--event ping").exits(2).says("16 MiB");
    validate(&folder, format!("{{\"a\":[{}null]}}", "null,".repeat(1_000_000)), "--event ping").exits(2).says("values");
    validate(&folder, r#"{"n": 1e999999999}"#, "--event ping").exits(2).says("1000 digits");
    validate(&folder, kcat_line("tree", &[0x1b; 100_000]), "").exits(1).says("128 levels");
    validate(&folder, kcat_line("Nulls", &[0xfe, 0xff, 0xff, 0xff, 0xff, 0x7f]), "").exits(1).says("values");
}

#[test]
fn a_schema_that_never_ends_fails_the_event() {
    let folder = Folder::new();
    let again = r##"{"$ref": "#/properties/a"}"##;
    folder.write(
        "loop.schema.json",
        format!(r#"{{"type": "object", "properties": {{"a": {{"anyOf": [{again}, {again}]}}}}}}"#),
    );
    assert_ne!(validate(&folder, r#"{"a": 1}"#, "--event loop").code, 0);
}

#[test]
fn a_deep_tree_of_tagged_variants_gets_its_verdict() {
    let variant = |tag| {
        let children = serde_json::json!({"items": {"$ref": "#/properties/when"}});
        serde_json::json!({"required": ["op"], "properties": {"of": children, "op": {"const": tag}}})
    };
    let when = serde_json::json!({"oneOf": (["and", "or", "not"].map(variant))});
    let folder = Folder::new();
    folder.write("rule.schema.json", serde_json::json!({"type": "object", "properties": {"when": when}}).to_string());
    let tree =
        |leaf| format!(r#"{{"when": {}{{"op": "{leaf}"}}{}}}"#, r#"{"op": "or", "of": ["#.repeat(60), "]}".repeat(60));
    validate(&folder, tree("and"), "--event rule").exits(0);
    validate(&folder, tree("xor"), "--event rule").exits(1).says("fits none of its variants");
}

#[test]
fn the_events_before_a_cut_off_line_are_reported() {
    let run = validate(&contracts(), "{\"n\": \"a\"}\n{\"n\": 1}\n{\"n", "--event ping").exits(2);
    run.says("payload-invalid").says("2 captured events").says("not read to their end").says("capture:3");
}

#[test]
fn a_report_on_part_of_a_capture_does_not_pass() {
    let (folder, capture) = (contracts(), "{\"n\": 1}\n{\"n");
    validate(&folder, capture, "--event ping").exits(2).says("Not everything could be read");
    assert_eq!(validate(&folder, capture, "--event ping --format json").exits(2).json()["ok"], false);
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_the_events_so_far_though_the_pipe_stays_open() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let folder = contracts();
    let mut command = isolated(program(), folder.path());
    command.args(["validate", "--event", "ping"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    // No buffer holds so many blank lines, so the event has been judged when they are written.
    pipe.write_all(format!("{{\"n\": \"a\"}}{}", "\n".repeat(2 << 20)).as_bytes()).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stdout).contains("payload-invalid"), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"), "{output:?}");
}

#[test]
fn causes_past_the_limit_are_counted_together() {
    let capture: Vec<u8> = (0..1_500).flat_map(|number| kcat_line(&format!("t{number}"), b"{}")).collect();
    let report = validate(&contracts(), capture, "--format json").exits(1).says("(500 events").json();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1_001);
}

#[test]
fn a_capture_that_was_saved_wrongly_gets_its_cause() {
    let folder = contracts();
    let utf_16: Vec<u8> = format!("\u{feff}{NATS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    validate(&folder, utf_16, "").exits(2).says("UTF-16");
    validate(&folder, b"\x1f\x8b\x08\0", "").exits(2).says("gunzip");
    validate(&folder, format!("{NATS}\n% Reached end of topic\n"), "").exits(2).says("capture:2").says("log line");
    validate(&folder, r#"{"topic":"ping","partition":0,"offset":0,"payload":{}}"#, "").exits(2).says("without -s");
    let binary = kcat_line("tree", b"\x12\x01\xff");
    validate(&folder, &binary, "").exits(0);
    validate(&folder, String::from_utf8_lossy(&binary).as_bytes(), "").exits(1).says("U+FFFD");
    folder.run("validate absent").exits(2).says("absent: ").says("os error 2");
}

#[test]
fn values_keep_their_places_however_the_lines_are_broken() {
    let (good, bad) = (r#"{"n": 1}"#, r#"{"n": "a"}"#);
    for (capture, place) in [
        (format!("{good}\r\n\r\n{bad}\r\n"), "capture:3)"),
        (format!("{good} {bad}\n{good}\n"), "capture:1 (event 2 of that line)"),
        (format!("{{\n}}\n{bad}"), "capture:3)"),
        (format!("[\n{good},\n{bad}\n]\n"), "capture:3)"),
        (format!("{}{bad}\n", format!("{good}\n").repeat(20_000)), "capture:20001)"),
    ] {
        validate(&contracts(), capture, "--event ping").exits(1).says(&format!("1 event, first at {place}"));
    }
}

#[test]
fn a_damaged_capture_gives_a_report_or_a_place_and_never_a_crash() {
    let samples = [
        [kcat_line("tree", b"\n\x04\x12\x02\xff\x00"), kcat_line("Nulls", b"\x04\0")].concat(),
        br#"{"topic":"ping","partition":0,"offset":0,"headers":["a",null],"key":"k","payload":"{\"n\":1}"}"#.to_vec(),
        b"{\n \"topic\": \"ping\",\n \"value\": \"{}\",\n \"headers\": [{\"key\": \"a\", \"value\": \"b\"}]\n}"
            .to_vec(),
        format!("{NATS}\0{NATS}\0").into_bytes(),
        br#"[{"specversion":"1.0","type":"ping","data":{"n":-1.5e1,"s":"\u00e9"}}]"#.to_vec(),
    ];
    let (folder, mut rng, mut exits) = (contracts(), Rng::with_seed(1), [0; 3]);
    for sample in &samples {
        validate(&folder, sample, "").exits(0);
        for _ in 0..60 {
            let capture = (0..rng.u8(1..3)).fold(sample.clone(), |bytes, _| damaged(&bytes, &mut rng));
            let run = validate(&folder, &capture, "");
            let is_clear = match run.code {
                0 | 1 => run.out.contains("captured event"),
                2 => run.err.contains("capture:") || run.err.contains("no event in capture"),
                _ => false,
            };
            assert!(is_clear, "{}\n{run:?}", capture.escape_ascii());
            exits[run.code as usize] += 1;
        }
    }
    assert!(exits.iter().all(|count| *count > 5), "{exits:?}");
}
