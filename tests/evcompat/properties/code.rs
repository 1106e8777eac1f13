//! A generated event in each language: how it is written never matters, and what it holds always does.

use fastrand::Rng;

use super::seeds;
use crate::support::{Folder, Run, changes, items};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    Number,
    Flag,
    /// The type with this number, alone or in a list.
    Part(usize),
    Parts(usize),
}

/// Each type's fields. The first type is the event, and each holds the next.
type Model = Vec<Vec<(String, Kind)>>;

/// `{T}` is a type's name, `{N}` a field's name, and `{V}` a local variable.
struct Language {
    extension: &'static str,
    header: &'static str,
    /// With `{F}` for the type's file.
    import: &'static str,
    /// What comes before the fields, one field, what stands between two, and what comes after them.
    declaration: [&'static str; 4],
    /// Text, a number, a flag, and a list.
    types: [&'static str; 4],
    comment: &'static str,
    sender: &'static str,
}

const LANGUAGES: [Language; 7] = [
    Language {
        extension: "cs",
        header: "using Confluent.Kafka;\nnamespace Shop;\n",
        import: "",
        declaration: ["public record {T}(\n", "    {T} {N}", ",\n", "\n);\n"],
        types: ["string", "int", "bool", "List<{T}>"],
        comment: "//",
        sender: "class Out(IProducer<string, string> p) { void Go(T0 e) { var {V} = JsonSerializer.Serialize(e); \
            p.Produce(\"t\", new Message<string, string> { Value = {V} }); } }\n",
    },
    Language {
        extension: "java",
        header: "package shop;\nimport org.springframework.kafka.core.KafkaTemplate;\n",
        import: "",
        declaration: ["record {T}(\n", "    {T} {N}", ",\n", "\n) {}\n"],
        types: ["String", "int", "boolean", "List<{T}>"],
        comment: "//",
        sender: "class Out { KafkaTemplate<String, Object> k; void go(T0 e) { var {V} = e; k.send(\"t\", {V}); } }\n",
    },
    Language {
        extension: "kt",
        header: "package shop\nimport org.apache.kafka.clients.producer.*\n",
        import: "",
        declaration: ["data class {T}(\n", "    val {N}: {T}", ",\n", "\n)\n"],
        types: ["String", "Int", "Boolean", "List<{T}>"],
        comment: "//",
        sender: "fun go(p: KafkaProducer<String, String>, e: T0) {\n    val {V} = Json.encodeToString(e)\n    \
            p.send(ProducerRecord(\"t\", {V}))\n}\n",
    },
    Language {
        extension: "go",
        header: "package shop\nimport \"github.com/nats-io/nats.go\"\n",
        import: "",
        declaration: ["type {T} struct {\n", "    {N} {T}", "\n", "\n}\n"],
        types: ["string", "int", "bool", "[]{T}"],
        comment: "//",
        sender: "func Go(c *nats.Conn, e T0) {\n    {V}, _ := json.Marshal(e)\n    c.Publish(\"t\", {V})\n}\n",
    },
    Language {
        extension: "ts",
        header: "import { Producer } from \"kafkajs\";\n",
        import: "import { {T} } from \"./{F}\";\n",
        declaration: ["export interface {T} {\n", "    {N}: {T}", ";\n", "\n}\n"],
        types: ["string", "number", "boolean", "{T}[]"],
        comment: "//",
        sender: "function go(p: Producer, e: T0) { const {V} = JSON.stringify(e); \
            p.send({ topic: \"t\", messages: [{ value: {V} }] }); }\n",
    },
    Language {
        extension: "py",
        header: "from kafka import KafkaProducer\nfrom pydantic import BaseModel\n",
        import: "from {F} import {T}\n",
        declaration: ["class {T}(BaseModel):\n", "    {N}: {T}", "\n", "\n"],
        types: ["str", "int", "bool", "list[{T}]"],
        comment: "#",
        sender: "def go(p: KafkaProducer, e: T0):\n    {V} = e.model_dump_json()\n    p.send(\"t\", {V})\n",
    },
    Language {
        extension: "rs",
        header: "use async_nats::Client;\n",
        import: "use crate::{F}::{T};\n",
        declaration: ["#[derive(Serialize)]\npub struct {T} {\n", "    {N}: {T}", ",\n", "\n}\n"],
        types: ["String", "i32", "bool", "Vec<{T}>"],
        comment: "//",
        sender: "fn go(c: &Client, e: &T0) { let {V} = serde_json::to_vec(e).unwrap(); c.publish(\"t\", {V}.into()); }\n",
    },
];

fn model(rng: &mut Rng) -> Model {
    let count = rng.usize(1..5);
    let fields = |index: usize| {
        let mut kinds: Vec<Kind> =
            (0..rng.usize(2..5)).map(|_| [Kind::Text, Kind::Number, Kind::Flag][rng.usize(..3)]).collect();
        kinds.extend((index + 1 < count).then(|| [Kind::Part, Kind::Parts][rng.usize(..2)](index + 1)));
        kinds.into_iter().enumerate().map(|(position, kind)| (format!("F{index}x{position}"), kind)).collect()
    };
    (0..count).map(fields).collect()
}

/// With its own order, comments, layout, line ends, local names and files.
fn write(folder: &Folder, side: &str, language: &Language, model: &Model, rng: &mut Rng) {
    let [opening, field, separator, closing] = language.declaration;
    let homes: Vec<usize> = model.iter().map(|_| rng.usize(..3)).collect();
    for file in 0..4 {
        let mut text = language.header.to_owned();
        for (index, home) in homes.iter().enumerate().filter(|(_, home)| **home != file) {
            text += &language.import.replace("{T}", &format!("T{index}")).replace("{F}", &format!("f{home}"));
        }
        for (index, fields) in model.iter().enumerate().filter(|(index, _)| homes[*index] == file) {
            let line = |(name, kind): &(String, Kind)| {
                let ty = match kind {
                    Kind::Text => language.types[0].to_owned(),
                    Kind::Number => language.types[1].to_owned(),
                    Kind::Flag => language.types[2].to_owned(),
                    Kind::Part(part) => format!("T{part}"),
                    Kind::Parts(part) => language.types[3].replace("{T}", &format!("T{part}")),
                };
                let before =
                    ["", "\n", &format!("    {} class Gone: int\n", language.comment)][rng.usize(..3)].to_owned();
                before
                    + &field
                        .replace("{N}", name)
                        .replace("{T}", &(" ".repeat(usize::from(field.ends_with("{T}")) * rng.usize(..3)) + &ty))
            };
            let mut lines: Vec<String> = fields.iter().map(line).collect();
            rng.shuffle(&mut lines);
            text += &[&opening.replace("{T}", &format!("T{index}")), &lines.join(separator), closing].concat();
        }
        if file == 3 {
            text += &language.sender.replace("{V}", ["body", "encoded", "tmp"][rng.usize(..3)]);
        }
        let text = if rng.bool() { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text };
        folder.write(&format!("{side}/f{file}.{}", language.extension), text);
    }
}

fn diff(language: &Language, old: &Model, new: &Model, rng: &mut Rng) -> Run {
    let folder = Folder::new();
    write(&folder, "old", language, old, rng);
    write(&folder, "new", language, new, rng);
    folder.run("diff --no-index old new --format json")
}

#[test]
fn harmless_edits_are_no_change() {
    for (seed, language) in seeds(4).flat_map(|seed| LANGUAGES.iter().map(move |language| (seed, language))) {
        let mut rng = Rng::with_seed(seed);
        let model = model(&mut rng);
        let report = diff(language, &model, &model, &mut rng).exits(0).json();
        assert_eq!(
            items(&report["events"]).chain(items(&report["findings"])).count(),
            0,
            "{seed} {}: {report}",
            language.extension
        );
    }
}

#[test]
fn a_field_that_is_dropped_or_retyped_at_any_depth_fails() {
    for (seed, language) in seeds(4).flat_map(|seed| LANGUAGES.iter().map(move |language| (seed, language))) {
        let mut rng = Rng::with_seed(seed);
        let old = model(&mut rng);
        let mut new = old.clone();
        let fields = &mut new[rng.usize(..old.len())];
        let position = rng.usize(..fields.len());
        let name = fields[position].0.clone();
        if rng.bool() {
            fields.remove(position);
        } else {
            fields[position].1 = if fields[position].1 == Kind::Text { Kind::Flag } else { Kind::Text };
        }
        let report = diff(language, &old, &new, &mut rng).exits(1).json();
        assert!(
            changes(&report).any(|change| change.to_string().contains(&name)),
            "{seed} {}: {report}",
            language.extension
        );
    }
}

/// None of these may crash or hang, and each side is compared with itself or reported.
#[test]
fn endless_types_end() {
    let deep = format!("{}string{}", "Array<".repeat(3000), ">".repeat(3000));
    for types in [
        "type A = B; type B = A;",
        "interface A extends B { a: A } interface B extends A { b: B[] }",
        "type A = G<string>; interface G<T> { a: G<T[]>; b: G<[T, T]>; c: G<G<T>>; t: T }",
        "type A = A['x'] & Pick<A, keyof A>;",
        "const x = y + y; const y = x + x; type A = { a: typeof x };",
        &format!("type A = {deep};"),
        &format!("type A = {{ a: {}", "{ (".repeat(3000)),
    ] {
        let folder = Folder::new();
        for side in ["old", "new"] {
            folder.write(&format!("{side}/a.ts"), format!("/** @event e */\ninterface E {{ a: A }}\n{types}\n"));
        }
        let run = folder.run("diff --no-index old new");
        assert_eq!(run.code, 0, "{:.80}: {run:?}", types);
    }
}
