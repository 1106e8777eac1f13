//! Input that is too deep, too large or explosive gets a verdict, or a refusal that names the limit.

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::support::{Folder, ORDER_PROTO, Run, changes, compare};

const LEVELS: usize = 50_000;

fn nested(open: &str, inside: &str, close: &str, levels: usize) -> String {
    [open.repeat(levels), inside.to_owned(), close.repeat(levels)].concat()
}

fn added(path: &str, text: &str) -> Run {
    let repository = Folder::repository([("order.proto", ORDER_PROTO)]);
    repository.write(path, text);
    repository.run("diff main")
}

/// Compares a file with `string` in place of `LEAF` against one with `other` there.
fn retyped(path: &str, template: &str, other: &str, options: &str) -> Run {
    compare(path, template.replace("LEAF", "string"), template.replace("LEAF", other), options)
}

fn event(property: Value, definitions: Value) -> String {
    json!({"type": "object", "properties": {"a": property}, "$defs": definitions}).to_string()
}

#[test]
fn deep_nesting_is_refused_in_every_format() {
    let deep = |open, inside, close| nested(open, inside, close, LEVELS);
    let schema = deep(r#"{"type": "object", "properties": {"a": "#, "{}", "}}");
    let table =
        |name: &str, kind: &str| format!("# Event Contract: a.b\n\n| Field | Type |\n|---|---|\n| {name} | {kind} |\n");
    let catalog = |payload: &str| format!("events:\n  - name: a.b\n    payload: {payload}\n");
    let files = [
        ("messages.proto", deep("message A {", "", "}")),
        ("options.proto", format!("option (a) = {};", deep("{a:", "1", "}"))),
        ("name.proto", format!("message A {{ optional {} a = 1; }}", deep("a.", "A", ""))),
        ("schema.json", schema.clone()),
        ("schema.yaml", format!("type: object\nproperties: {}", deep("{a: ", "{}", "}"))),
        ("record.avsc", deep(r#"{"type": "array", "items": "#, r#""int""#, "}")),
        ("asyncapi.json", format!(r#"{{"asyncapi": "3.0.0", "channels": {{"a": {schema}}}}}"#)),
        ("flow.yaml", catalog(&deep("{a: ", "int", "}"))),
        ("block.yaml", catalog(&format!("\n      {}", deep("- ", "int", "")))),
        ("generic.yaml", catalog(&format!("{{a: \"{}\"}}", deep("List<", "int", ">")))),
        ("generic.md", table("a", &format!("`{}`", deep("List<", "int", ">")))),
        ("brackets.md", table("a", &format!("`{}`", deep("", "int", "[]")))),
        ("optional.md", table("a", &deep("", "int", "?"))),
        ("dotted.md", table(&deep("a.", "a", ""), "int")),
        ("events/a/index.md", format!("---\nid: a\nversion: 1.0.0\nx: {}\n---\n", deep("[", "", "]"))),
    ];
    for (path, text) in files {
        added(path, &text).exits(2).says(path).says("limit of 128");
    }
}

#[test]
fn deep_markdown_around_a_contract_is_read() {
    let contract = "# Event Contract: a.b\n\n| Field | Type |\n|---|---|\n| a | int |\n\n";
    for (open, close) in [("> ", ""), ("- ", ""), ("[", "]"), ("*a ", " a*")] {
        added("a.md", &format!("{contract}{}", nested(open, "x", close, LEVELS))).exits(0).says("2 events");
    }
}

#[test]
fn nesting_within_the_limit_is_compared() {
    let schema = nested(r#"{"type": "object", "properties": {"a": "#, r#"{"type": "LEAF"}"#, "}}", 63);
    retyped("a.json", &schema, "integer", "").exits(1).says("changed type");
    let catalog = format!("events:\n  - name: a.b\n    payload: {}\n", nested("{a: ", "LEAF", "}", 120));
    retyped("a.yaml", &catalog, "integer", "").exits(1).says("changed type");
}

#[test]
fn source_code_that_stops_in_the_middle_of_a_line_is_read_to_its_end() {
    for (path, text) in [
        ("a.kt", "/** @event */\nclass A { var a: Int = 1 }\n@Serializa"),
        ("a.kt", "/** @event */\nclass A(val a: Int)\nval b = 1\n@Suppress(\"b"),
        ("a.go", "package a\n// @event\ntype A struct { B int `json"),
        ("a.py", "class A:\n    \"\"\"@event"),
        ("a.rs", "/// @event\nstruct A { a: u8 } /* and"),
    ] {
        added(path, text).exits(0);
    }
}

#[test]
fn an_alias_bomb_is_refused() {
    let layers: String = (1..30).map(|n| format!("l{n}: &l{n} [{}]\n", format!("*l{}, ", n - 1).repeat(9))).collect();
    let text = format!("l0: &l0 int\n{layers}events:\n  - name: a.b\n    payload: {{a: *l29}}\n");
    added("events.yaml", &text).exits(2).says("limit of 1000000 nodes");
}

#[test]
fn a_huge_contract_is_refused_and_a_huge_other_file_is_not() {
    let padding = " ".repeat(20 << 20);
    let files = [
        ("a.proto", "message A {}\n"),
        ("a.json", r#"{"type": "object", "properties": {}}"#),
        ("a.avsc", r#"{"type": "record", "name": "A", "fields": []}"#),
        ("a.yaml", "events:\n  - {name: a.b, version: 1}\n"),
        ("a.md", "# Event Contract: a.b\n\n| Field | Type |\n|---|---|\n| a | int |\n"),
    ];
    for (path, text) in files {
        added(path, &format!("{text}{padding}")).exits(2).says("limit of 16 MiB");
    }
    added("rows.json", &format!("[1]{padding}")).exits(0);
}

#[test]
fn too_many_of_anything_is_refused() {
    let many = |count: usize, line: &dyn Fn(usize) -> String| (1..=count).map(line).collect::<String>();
    added("a.proto", &many(100_001, &|n| format!("message M{n} {{}}\n"))).exits(2).says("limit of 100000 fields");
    added("a.md", &format!("# Event Contract: a.b\n{}", "|a|b|\n".repeat(100_001)))
        .exits(2)
        .says("limit of 100000 rows");
    added("a.proto", &many(1_001, &|n| format!("message PaidV{n} {{}}\n"))).exits(2).says("limit of 1000 versions");

    let fields = many(400, &|n| format!("LEAF f{n} = {n};\n"));
    let events = many(400, &|n| format!("message E{n} {{ Shared s = 1; }}\n"));
    retyped("a.proto", &format!("syntax = 'proto3'; message Shared {{ {fields} }} {events}"), "bool", "")
        .exits(2)
        .says("limit of 100000 changes");
}

/// Types in a row, in each encoding. Each uses the next in every one of `fields`, and the last holds `LEAF`.
fn linked_types(length: usize, fields: &[&str]) -> [(&'static str, String, &'static str); 3] {
    let message = |n: usize| {
        let fields = fields.iter().zip(1..).map(|(name, number)| format!("T{} {name} = {number}; ", n + 1));
        format!("message T{n} {{ {} }}\n", fields.collect::<String>())
    };
    let messages: String = (0..length).map(message).collect();
    let protobuf = format!("syntax = \"proto3\";\n{messages}message T{length} {{ LEAF leaf = 1; }}");

    let reference = |n: usize| json!({"$ref": format!("#/$defs/T{n}")});
    let object = |n: usize| {
        let properties = Value::from_iter(fields.iter().map(|name| (*name, reference(n + 1))));
        (format!("T{n}"), json!({"type": "object", "required": fields, "properties": properties}))
    };
    let last = (format!("T{length}"), json!({"type": "LEAF"}));
    let schema = event(reference(0), (0..length).map(object).chain([last]).collect());

    let record = |n: usize| {
        let kind = if n == length { "LEAF".to_owned() } else { format!("T{}", n + 1) };
        let fields = Value::from_iter(fields.iter().map(|name| json!({"name": name, "type": kind})));
        json!({"type": "record", "name": format!("T{n}"), "fields": fields})
    };
    let avro = Value::from_iter((0..=length).rev().map(record)).to_string();
    [("a.proto", protobuf, "bool"), ("a.json", schema, "boolean"), ("a.avsc", avro, "boolean")]
}

fn finds_the_leaf(length: usize, fields: &[&str]) {
    linked_types(length, fields).into_par_iter().for_each(|(path, template, other)| {
        for semantics in ["contract", "wire"] {
            let report =
                retyped(path, &template, other, &format!("--semantics {semantics} --format json")).exits(1).json();
            assert!(changes(&report).any(|change| change["kind"] == "type-changed"), "{path}");
            assert!(changes(&report).count() <= fields.len(), "{path}");
        }
        retyped(path, &template, "string", "").exits(0);
    });
}

#[test]
fn a_type_shared_along_every_path_is_compared_once() {
    finds_the_leaf(60, &["a", "b"]);
}

#[test]
fn a_long_chain_of_types_is_followed_to_its_end() {
    finds_the_leaf(20_000, &["a"]);
}

#[test]
fn a_break_below_nested_variants_does_not_pass() {
    let reference = |n: usize| json!({"$ref": format!("#/$defs/T{n}")});
    let layer = |n: usize| {
        let variants = |key: &str| json!({"anyOf": [{"allOf": [reference(n + 1), {key: n}]}, reference(n + 1)]});
        (format!("T{n}"), json!({"allOf": [variants("minLength"), variants("minimum")]}))
    };
    let layered =
        event(reference(0), (0..40).map(layer).chain([("T40".to_owned(), json!({"type": "LEAF"}))]).collect());
    let written_out =
        (0..12).fold(json!({"type": "LEAF"}), |inner, n| json!({["anyOf", "allOf"][n % 2]: [inner, inner]}));
    [layered, event(written_out, json!({}))].into_par_iter().for_each(|template| {
        for semantics in ["--semantics contract", "--semantics wire"] {
            retyped("a.json", &template, "boolean", semantics).exits(1);
            retyped("a.json", &template, "string", semantics).exits(0);
        }
    });
}

#[test]
fn a_pattern_with_an_enormous_automaton_does_not_pass_unproved() {
    for pattern in ["^[ab]*a[ab]{N}$", "^((a{100}){100}){N}$", r"^\p{L}{N00}$"] {
        let schema = |n| event(json!({"type": "string", "pattern": pattern.replace('N', n)}), json!({}));
        compare("a.json", schema("60"), schema("61"), "").exits(1);
        compare("a.json", schema("60"), schema("60") + "\n", "").exits(0);
    }
}

#[test]
fn very_wide_contracts_are_compared() {
    let many = |row: &dyn Fn(usize) -> String| (1..3_000).map(row).collect::<String>();
    let files = [
        (
            "a.proto",
            format!(
                "syntax = \"proto3\"; message A {{\n{}}}",
                many(&|n| format!("LEAF f{n} = {n}; reserved {};\n", n + 20_000))
            ),
            "bool",
        ),
        (
            "a.md",
            format!(
                "# Event Contract: a.b\n\n| Field | Type |\n|---|---|\n{}",
                many(&|n| format!("| f{n} | LEAF |\n"))
            ),
            "bool",
        ),
        (
            "a.json",
            format!(
                r#"{{"type": "object", "properties": {{{} "z": {{}}}}}}"#,
                many(&|n| format!(r#""f{n}": {{"type": "LEAF"}},"#))
            ),
            "boolean",
        ),
        (
            "a.avsc",
            format!(
                r#"{{"type": "record", "name": "A", "fields": [{}]}}"#,
                many(&|n| format!(r#"{{"name": "f{n}", "type": "LEAF"}},"#))
            ),
            "boolean",
        ),
    ];
    for (path, template, other) in files {
        retyped(path, &template, other, "--output json=report.json").exits(1).says("2999 breaking changes");
    }
}
