//! Notices events in a standard that no format reads, so that a change to them does not pass in silence.

use std::sync::Arc;

use super::Format;
use super::common::{Glance, Reading};
use super::repair::{Attempt, Draft, Task};
use crate::model::{Flaw, SourceFile};
use crate::syntax::file_type;
use crate::words::regex;

/// Schema languages by extension. They describe much besides events.
const LANGUAGES: [(&str, &str); 9] = [
    ("thrift", "a Thrift file"),
    ("xsd", "an XML schema"),
    ("capnp", "a Cap'n Proto schema"),
    ("fbs", "a FlatBuffers schema"),
    ("smithy", "a Smithy model"),
    ("tsp", "a TypeSpec file"),
    ("pdl", "a Pegasus schema"),
    ("bond", "a Bond schema"),
    ("avpr", "an Avro protocol in JSON"),
];

/// Standards in YAML or JSON, each with a key at its top, and the words of which any shows events in it.
const STANDARDS: [(&str, &str, &[&str]); 11] = [
    ("a message pact", "messages", &["pactSpecification", "pact-specification"]),
    ("a message pact", "interactions", &["Asynchronous/Messages"]),
    ("an xRegistry document", "messagegroups", &["messages"]),
    ("an xRegistry document", "schemagroups", &["versions"]),
    ("a Segment tracking plan", "rules", &["jsonSchema"]),
    ("a Segment tracking plan", "display_name", &["json-schema.org"]),
    ("a RudderStack tracking plan", "spec", &["rudder/v", "rudder/0"]),
    ("a data contract", "dataContractSpecification", &["kafka", "kinesis", "pubsub"]),
    ("a CloudFormation template", "Resources", &["AWS::EventSchemas::Schema"]),
    ("an OpenAPI document with webhooks", "webhooks", &["requestBody"]),
    ("an OpenAPI document with webhooks", "x-webhooks", &["requestBody"]),
];

pub struct OtherStandards;

impl Format for OtherStandards {
    fn id(&self) -> &'static str {
        "unread"
    }

    fn looks_at(&self, path: &str) -> bool {
        file_type::is_data(path) || file_type::is_markdown(path) || language(path).is_some()
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        standard(glance).is_some() || is_contract_in_lfs(glance.file)
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        for file in files {
            if is_contract_in_lfs(file) {
                reading.leave_unchecked(file.whole(), "it is kept in Git LFS", "store contracts in git itself");
            } else if let (Some(name), false) = (standard(&Glance::new(file)), reading.is_claimed(file)) {
                let help = "describe its events in JSON Schema, Avro, protobuf or AsyncAPI";
                reading.leave_unchecked(file.whole(), format!("it is {name}, which evcompat does not read"), help);
            }
        }
    }

    fn repair(&self, _: &Task<'_>, _: &mut Draft) -> Attempt {
        Err("its format is not read".to_owned())
    }
}

/// Only its path can tell, since git has a pointer in place of its text.
fn is_contract_in_lfs(file: &SourceFile) -> bool {
    file.flaw == Some(Flaw::LfsPointer) && file_type::speaks_of_contracts(&file.path)
}

fn language(path: &str) -> Option<&'static str> {
    let extension = file_type::extension(path)?;
    LANGUAGES.iter().find(|(own, _)| *own == extension).map(|(_, name)| *name)
}

/// What the file is, if it seems to describe events.
fn standard(glance: &Glance<'_>) -> Option<&'static str> {
    let file = glance.file;
    let has_any = |words: &[&str]| words.iter().any(|word| file.text.contains(word));
    match language(&file.path) {
        Some(name) => has_event_types(file).then_some(name),
        None if file_type::is_markdown(&file.path) => None,
        None => STANDARDS.iter().find(|(_, key, words)| glance.has(key) && has_any(words)).map(|(name, ..)| *name),
    }
}

/// The path speaks of events, or a type is called `...Event`, or in the past tense beside a word of messaging.
fn has_event_types(file: &SourceFile) -> bool {
    let declaration = regex!(concat!(
        r#"(?-u)(?:\b(?:struct|structure|table|model|record)\s+"#,
        r#"|(?:element|complexType)\s+name\s*=\s*["']|"name"\s*:\s*")([A-Z]\w+)"#
    ));
    let names = || declaration.captures_iter(&file.text).filter_map(|found| found.get(1)).map(|name| name.as_str());
    let past_tense = regex!(r"[a-z][A-Z][a-z]{2,}ed(V[0-9]+)?$");
    let messaging = regex!(r"(?i-u)\bevents?\b|kafka|\btopic|\bpublish|rabbitmq|pulsar");
    regex!(r"(?i)(^|[^a-z])events?([^a-z]|$)").is_match(&file.path)
        || names().any(|name| name.ends_with("Event"))
        || messaging.is_match(&file.text) && names().any(|name| past_tense.is_match(name))
}
