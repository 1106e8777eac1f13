//! Protobuf: events are encoded with one schema and decoded with the other, by `protox` and `prost-reflect`.

mod validation;

use prost_reflect::prost::Message;
use prost_reflect::{DynamicMessage, Kind, MessageDescriptor, ReflectMessage, Value};

use super::{Batch, Dice, SIDES, seeds};
use crate::support::Folder;

const TYPES: [&str; 16] = [
    "int32", "int64", "uint32", "uint64", "sint32", "sint64", "fixed32", "sfixed32", "fixed64", "bool", "float",
    "double", "string", "bytes", "Level", "Part",
];

fn fields(dice: &mut Dice, types: &[&str]) -> String {
    let (mut plain, mut exclusive) = (String::new(), String::new());
    for position in 1..=4 {
        let dice = &mut dice.part();
        let (name, number) = (dice.pick(&["a", "b"]), position + 10 * usize::from(dice.one_in(8)));
        let field = format!("{} {name}{position} = {number};\n", dice.pick(types));
        match dice.below(8) {
            0 => plain += &format!("reserved {number};\n"),
            1 | 2 => exclusive += &field,
            3 => plain += &format!("repeated {field}"),
            4 => plain += &format!("optional {field}"),
            _ => plain += &field,
        }
    }
    if exclusive.is_empty() { plain } else { format!("{plain}oneof choice {{\n{exclusive}}}\n") }
}

fn file(dice: &mut Dice, seed: u64) -> String {
    let values = ["NONE = 0;", "LOW = 1;", "HIGH = 2;"][..=dice.below(3)].join(" ");
    let (own, part) = (fields(&mut dice.part(), &TYPES), fields(&mut dice.part(), &TYPES[..15]));
    format!(
        "syntax = \"proto3\";\npackage p{seed};\nmessage Event {{\n{own}Part part = 99;\nmessage Part {{\n{part}}}\nenum Level {{ {values} }}\n}}\n"
    )
}

fn pairs() -> Vec<[String; 2]> {
    seeds(400).map(|seed| Dice::pair(seed, |dice| file(dice, seed))).collect()
}

pub fn compile(folder: &Folder, path: &str) -> Result<prost_reflect::DescriptorPool, protox::Error> {
    Ok(protox::Compiler::new([folder.path()])?.open_file(path)?.descriptor_pool())
}

/// Values at the ends of each type's range, where another type would cut or misread them.
fn extreme(kind: &Kind, dice: &mut Dice) -> Value {
    match kind {
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => Value::I32(dice.pick(&[i32::MIN, -1, i32::MAX])),
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => Value::I64(dice.pick(&[i64::MIN, -1, i64::MAX])),
        Kind::Uint32 | Kind::Fixed32 => Value::U32(u32::MAX),
        Kind::Uint64 | Kind::Fixed64 => Value::U64(u64::MAX),
        Kind::Float => Value::F32(1.5),
        Kind::Double => Value::F64(1.5),
        Kind::Bool => Value::Bool(true),
        Kind::String => Value::String("é".into()),
        Kind::Bytes => Value::Bytes(vec![0xff].into()),
        Kind::Enum(values) => Value::EnumNumber(dice.below(values.values().len()) as i32),
        Kind::Message(inner) => Value::Message(event(inner, dice)),
    }
}

fn event(message: &MessageDescriptor, dice: &mut Dice) -> DynamicMessage {
    let mut event = DynamicMessage::new(message.clone());
    for field in message.fields() {
        let values = vec![extreme(&field.kind(), dice), extreme(&field.kind(), dice)];
        if !dice.one_in(4) {
            event.set_field(&field, if field.is_list() { Value::List(values) } else { values[0].clone() });
        }
    }
    event
}

/// What a value means, whatever its type. A list of one is that one.
fn meaning(value: &Value) -> Vec<String> {
    vec![match value {
        Value::List(items) => return items.iter().flat_map(meaning).collect(),
        Value::Bool(flag) => u8::from(*flag).to_string(),
        Value::I32(number) | Value::EnumNumber(number) => number.to_string(),
        Value::I64(number) => number.to_string(),
        Value::U32(number) => number.to_string(),
        Value::U64(number) => number.to_string(),
        Value::String(text) => format!("{:?}", text.as_bytes()),
        Value::Bytes(bytes) => format!("{:?}", &bytes[..]),
        Value::Message(inner) => format!("{:?}", inner.encode_to_vec()),
        other => format!("{other:?}"),
    }]
}

/// Whether each field that both sides know, by name or by number, arrives with its value.
fn arrives(sent: &DynamicMessage, read: &DynamicMessage) -> bool {
    sent.fields().all(|(field, value)| {
        let reader = read.descriptor();
        let Some(known) = reader.get_field_by_name(field.name()).or(reader.get_field(field.number())) else {
            return true;
        };
        let got = read.get_field(&known);
        let each = |value: &Value| value.as_list().map_or(vec![value.clone()], <[_]>::to_vec);
        let same = |(a, b): (&Value, &Value)| {
            a.as_message().zip(b.as_message()).map_or(meaning(a) == meaning(b), |(a, b)| arrives(a, b))
        };
        each(value).len() == each(&got).len() && each(value).iter().zip(&each(&got)).all(same)
    })
}

#[test]
fn a_safe_side_reads_every_value_as_it_was_sent() {
    let (pairs, dice) = (pairs(), &mut Dice::new(1));
    let batch = Batch::new("event.proto", &pairs);
    let mut safe = 0;
    for (number, (pair, verdict)) in pairs.iter().zip(batch.judge("old new", "wire")).enumerate() {
        let messages = ["old", "new"].map(|side| {
            let pool = compile(&batch.folder, &format!("{side}/p{number}/event.proto")).unwrap();
            pool.get_message_by_name(&format!("p{number}.Event")).unwrap()
        });
        for (side, writer, reader) in SIDES.into_iter().filter(|(side, ..)| !verdict.breaks(side)) {
            safe += 1;
            for sent in (0..20).map(|_| event(&messages[writer], dice)) {
                let read = DynamicMessage::decode(messages[reader].clone(), &sent.encode_to_vec()[..]);
                assert!(read.is_ok_and(|read| arrives(&sent, &read)), "{side}: {sent}\n{}\n{}", pair[0], pair[1]);
            }
        }
    }
    assert!(safe > pairs.len() / 4, "{safe} safe sides");
}

#[test]
fn verdicts_are_consistent() {
    // A reservation binds only what comes after it, and an open enum takes new values but must keep its old ones.
    Batch::new("event.proto", &pairs()).assert_consistent(&["field-removed", "reserved-reused", "enum-value-removed"]);
}

/// Every place of an event that takes options. `[N]` takes them in brackets, and `<N>` as a statement.
const PLACES: &str = "message Event { <0> string a = 1 [1]; Part part = 2 [2]; oneof choice { <3> Level level = 3 [4]; }
    extensions 9; message Part { <5> } enum Level { <6> NONE = 0 [7]; } } extend Event { repeated int32 more = 9 [8]; }";

#[test]
fn a_change_to_an_unknown_option_is_never_no_change() {
    let harmless = ["(acme.note)", "(acme.tags).first", "ctype", "features.(pb.go).api_level"];
    let unclear = ["(buf.validate.field).string.novel", "(validator.field).novel", "features.novel"];
    let values = [None, Some("1"), Some("true"), Some("'a'"), Some("{}"), Some("{inner: [1, 2]}"), Some("{inner: 1}")];
    let make = |seed: u64| {
        let dice = &mut Dice::new(seed);
        let (place, name) = (dice.below(9), dice.pick(&[&harmless[..], &unclear].concat()));
        let first = dice.below(values.len());
        let files = [first, (first + 1 + dice.below(values.len() - 1)) % values.len()].map(|value| {
            let body = (0..9).fold(PLACES.to_owned(), |body, slot| {
                let option = values[value].filter(|_| slot == place).map(|value| format!("{name} = {value}"));
                let [bracketed, stated] =
                    option.map_or_else(Default::default, |set| [format!("[{set}]"), format!("option {set};")]);
                body.replace(&format!("[{slot}]"), &bracketed).replace(&format!("<{slot}>"), &stated)
            });
            format!("edition = \"2023\";\npackage p{seed};\n{body}\n")
        });
        (name, files)
    };
    let (names, pairs): (Vec<_>, Vec<_>) = seeds(300).map(make).unzip();
    for (number, verdict) in Batch::new("event.proto", &pairs).judge("old new", "contract").iter().enumerate() {
        let expected = if harmless.contains(&names[number]) { "metadata-changed" } else { "undecided" };
        let all_expected = verdict.0.iter().all(|change| change["kind"] == expected);
        assert!(verdict.has(expected) && all_expected, "{}{verdict:?}", pairs[number].concat());
    }
}
