//! Events that `prost-reflect` encodes, whole and damaged, against its own decoder.

use fastrand::Rng;
use prost_reflect::prost::Message;
use prost_reflect::{DynamicMessage, Kind, MapKey, MessageDescriptor, Value};

use crate::support::Folder;
use crate::{Judged, damaged};

const TYPES: &str = "string bytes bool int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64 float \
    double Colour Event";

fn source(number: usize, rng: &mut Rng) -> String {
    let mut fields = String::new();
    for tag in [1, 2, 3, 4, 17, 300] {
        let name = rng.choice(TYPES.split(' ').collect::<Vec<_>>()).unwrap();
        fields += &match rng.u8(..6) {
            0 => format!("repeated {name} f{tag} = {tag};"),
            1 => format!("map<string, {name}> f{tag} = {tag};"),
            2 => format!("oneof o{tag} {{ {name} f{tag} = {tag}; }}"),
            _ => format!("{name} f{tag} = {tag};"),
        };
    }
    format!(
        "syntax = \"proto3\";\npackage p{number};\nenum Colour {{ NONE = 0; RED = 1; }}\n\n\
         // @event e{number}\nmessage Event {{ {fields} }}\n"
    )
}

fn value(kind: &Kind, rng: &mut Rng, depth: u8) -> Value {
    match kind {
        Kind::String => Value::String("naïve \"x\"".chars().take(rng.usize(..10)).collect()),
        Kind::Bytes => Value::Bytes(rng.u32(..).to_le_bytes().to_vec().into()),
        Kind::Bool => Value::Bool(rng.bool()),
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => Value::I32(rng.i32(..)),
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => Value::I64(rng.i64(..)),
        Kind::Uint32 | Kind::Fixed32 => Value::U32(rng.u32(..)),
        Kind::Uint64 | Kind::Fixed64 => Value::U64(rng.u64(..)),
        Kind::Float => Value::F32(f32::from_bits(rng.u32(..))),
        Kind::Double => Value::F64(f64::from_bits(rng.u64(..))),
        Kind::Enum(_) => Value::EnumNumber(rng.i32(0..2)),
        Kind::Message(inner) => Value::Message(event(inner, rng, depth + 1)),
    }
}

fn event(of: &MessageDescriptor, rng: &mut Rng, depth: u8) -> DynamicMessage {
    let mut message = DynamicMessage::new(of.clone());
    for field in of.fields().filter(|_| depth < 2) {
        let filled = match field.kind() {
            Kind::Message(entry) if field.is_map() => Value::Map(
                [(MapKey::String("k".into()), value(&entry.map_entry_value_field().kind(), rng, depth))].into(),
            ),
            kind if field.is_list() => Value::List((0..rng.u8(..3)).map(|_| value(&kind, rng, depth)).collect()),
            kind => value(&kind, rng, depth),
        };
        message.set_field(&field, filled);
    }
    message
}

fn compiled(folder: &Folder, path: &str, message: &str) -> MessageDescriptor {
    let pool = protox::Compiler::new([folder.path()]).unwrap().open_file(path).unwrap().descriptor_pool();
    pool.get_message_by_name(message).unwrap()
}

#[test]
fn protobuf_events_get_the_verdicts_of_prost_reflect() {
    let (folder, mut rng, mut judged) = (Folder::new(), Rng::with_seed(1), Judged::default());
    for number in 0..100 {
        let (topic, path) = (format!("e{number}"), format!("e{number}.proto"));
        folder.write(&path, source(number, &mut rng));
        let descriptor = compiled(&folder, &path, &format!("p{number}.Event"));
        for _ in 0..30 {
            let whole = event(&descriptor, &mut rng, 0).encode_to_vec();
            judged.add(&topic, &[&[0, 0, 0, 0, 9, 0], &whole[..]].concat(), true);
            let bytes = damaged(&whole, &mut rng);
            // A leading zero would be Confluent's frame.
            if bytes.first() != Some(&0) {
                judged.add(&topic, &bytes, DynamicMessage::decode(descriptor.clone(), &bytes[..]).is_ok());
            }
        }
    }
    judged.assert_agreed(&folder, 1_000);
}

#[test]
fn each_scalar_is_read_as_the_value_that_prost_reflect_wrote() {
    let (folder, mut rng) = (Folder::new(), Rng::with_seed(2));
    let (mut capture, mut expected) = (Vec::new(), Vec::new());
    for name in TYPES.split(' ').filter(|name| name.ends_with("32") || name.ends_with("64")) {
        let path = format!("{name}.proto");
        let text =
            |rule: &str| format!("syntax = \"proto3\";\n// @event {name}\nmessage M{name} {{ {name} n = 1{rule}; }}");
        folder.write(&path, text(""));
        let message = event(&compiled(&folder, &path, &format!("M{name}")), &mut rng, 0);
        // The rule fails, so that the report shows the value.
        folder.write(&path, text(&format!(" [(validate.rules).{name}.const = 1]")));
        capture.extend(crate::kcat_line(name, &message.encode_to_vec()));
        expected.push(format!("with {})", message.get_field_by_number(1).unwrap()));
    }
    folder.write("capture", capture);
    let run = folder.run("validate capture --show-values --format json").exits(1);
    assert_eq!(expected.iter().filter(|value| run.has(value)).count(), 10, "{expected:?}\n{}", run.out);
}
