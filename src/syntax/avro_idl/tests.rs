use std::sync::Arc;

use crate::model::{Problem, SourceFile, Value};
use crate::syntax::Library;
use crate::syntax::document::Doc;

const PROTOCOL: &str = r#"
/** The mill. */
@namespace("farm.mill")
protocol Mill {
  import idl "units.avdl";
  /**
   * Grain was ground.
   * Twice.
   */
  @aliases(["farm.Milled"]) @version("1.1")
  record Ground {
    /** Which sack. */ uuid sack;
    string? note = "n\u00e9\n", /** Left out. */ remark = null;
    @logicalType("timestamp-micros") long? @aliases(["when"]) at;
    decimal(9, 2) `error`;
    map<array<union { null, Grade }>> grades = {"a": [null]}; // by stone
    long mask = -0x1FL;
  }
  @namespace("farm") enum Grade { FINE, /** Rough. */ COARSE } = FINE;
  fixed Seal(16);
  void grind(int sacks = 1, Grade grade) throws Jam, Flood;
  void stop() oneway;
}"#;

const TYPES: &str = r#"[
  {"type": "record", "name": "Ground", "namespace": "farm.mill", "doc": "Grain was ground.\nTwice.",
   "aliases": ["farm.Milled"], "version": "1.1", "fields": [
    {"name": "sack", "doc": "Which sack.", "type": {"type": "string", "logicalType": "uuid"}},
    {"name": "note", "type": ["string", "null"], "default": "né\n"},
    {"name": "remark", "doc": "Left out.", "type": ["null", "string"], "default": null},
    {"name": "at", "aliases": ["when"], "type": ["null", {"type": "long", "logicalType": "timestamp-micros"}]},
    {"name": "error", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}},
    {"name": "grades", "type": {"type": "map", "values": {"type": "array", "items": ["null", "Grade"]}},
     "default": {"a": [null]}},
    {"name": "mask", "type": "long", "default": -31}]},
  {"type": "enum", "name": "Grade", "namespace": "farm", "symbols": ["FINE", "COARSE"], "default": "FINE"},
  {"type": "fixed", "name": "Seal", "namespace": "farm.mill", "size": 16}
]"#;

fn with_root<T>(path: &str, text: &str, look: impl FnOnce(Doc<'_>) -> T) -> Result<T, Problem> {
    let file = Arc::new(SourceFile::decode(path, "".into(), text.as_bytes()));
    Library::default().first_document(&file).map(look)
}

fn member(idl: &str, key: &str) -> Value {
    with_root("a.avdl", idl, |root| root.get(key).unwrap().value()).unwrap()
}

fn json(text: &str) -> Value {
    with_root("a.json", text, |root| root.value()).unwrap()
}

#[test]
fn a_protocol_gives_the_json_that_it_stands_for() {
    assert_eq!(member(PROTOCOL, "types"), json(TYPES));
    assert_eq!(member(PROTOCOL, "imports"), json(r#"["units.avdl"]"#));
}

#[test]
fn the_schema_syntax_needs_no_protocol() {
    let idl = "namespace farm; schema array<Sack?>; record Sack {}";
    assert_eq!(member(idl, "schema"), json(r#"{"type": "array", "items": ["null", "farm.Sack"]}"#));
    assert_eq!(
        member(idl, "types"),
        json(r#"[{"type": "record", "name": "Sack", "namespace": "farm", "fields": []}]"#)
    );
}

#[test]
fn nodes_have_their_places_in_the_idl() {
    let place = |root: Doc<'_>| {
        let record = root.get("types").unwrap().items().next().unwrap();
        let name = record.get("fields").unwrap().items().nth(3).unwrap().get("name").unwrap().at();
        (name.line(), name.text().to_owned())
    };
    assert_eq!(with_root("a.avdl", PROTOCOL, place).unwrap(), (14, "at".to_owned()));
}

#[test]
fn faults_are_refused_with_their_line_and_cause() {
    let deep = |open: &str| format!("record A {{\n{}", open.repeat(100_000));
    for (idl, cause) in [
        ("record A {\nint a }".to_owned(), "expected `;`, not `}`"),
        ("record A {\nstring a = \"open; }".to_owned(), "no closing quote"),
        ("record A {}\n/* open".to_owned(), "the comment has no end"),
        ("protocol A {\nrecord B {}".to_owned(), "not the end of the file"),
        ("record A {\nint\u{a0}a; }".to_owned(), "non-breaking space"),
        (deep("array<"), "limit"),
        (deep("union {"), "limit"),
        (deep("int a = [").replace("[int a = ", "["), "limit"),
    ] {
        let problem = with_root("a.avdl", &idl, |_| ()).unwrap_err();
        assert!(problem.at.line() == 2 && problem.message.contains(cause), "{problem}");
    }
}

#[test]
fn mutated_text_gives_a_tree_or_a_problem_within_the_file() {
    let pieces: Vec<&str> = PROTOCOL.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    let strays = ["é", "`", "\\", "\"", "/**", "*/", "/**/", "\u{1a}", "0x", "1e", "-", "\\u12", "?", "\u{2003}"];
    let (mut random, mut parsed) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..3000 {
        let mut mutated = pieces.clone();
        for _ in 0..random.usize(1..4) {
            let position = random.usize(..mutated.len());
            mutated[position] = match random.u8(..3) {
                0 => "",
                1 => strays[random.usize(..strays.len())],
                _ => pieces[random.usize(..pieces.len())],
            };
        }
        let text = mutated.concat();
        match with_root("a.avdl", &text, |root| root.value()) {
            Ok(_) => parsed += 1,
            Err(problem) => assert!(text.get(problem.at.span.range()).is_some(), "{text}"),
        }
    }
    assert!((100..2900).contains(&parsed), "{parsed}");
}
