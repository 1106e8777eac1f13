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

/// A standard in YAML or JSON, known by a key at its top and by words that show events in it.
struct OtherStandard {
    name: &'static str,
    key: &'static str,
    any_of: &'static [&'static str],
}

const STANDARDS: [OtherStandard; 11] = [
    OtherStandard { name: "a message pact", key: "messages", any_of: &["pactSpecification", "pact-specification"] },
    OtherStandard { name: "a message pact", key: "interactions", any_of: &["Asynchronous/Messages"] },
    OtherStandard { name: "an xRegistry document", key: "messagegroups", any_of: &["messages"] },
    OtherStandard { name: "an xRegistry document", key: "schemagroups", any_of: &["versions"] },
    OtherStandard { name: "a Segment tracking plan", key: "rules", any_of: &["jsonSchema"] },
    OtherStandard { name: "a Segment tracking plan", key: "display_name", any_of: &["json-schema.org"] },
    OtherStandard { name: "a RudderStack tracking plan", key: "spec", any_of: &["rudder/v", "rudder/0"] },
    OtherStandard {
        name: "a data contract",
        key: "dataContractSpecification",
        any_of: &["kafka", "kinesis", "pubsub"],
    },
    OtherStandard { name: "a CloudFormation template", key: "Resources", any_of: &["AWS::EventSchemas::Schema"] },
    OtherStandard { name: "an OpenAPI document with webhooks", key: "webhooks", any_of: &["requestBody"] },
    OtherStandard { name: "an OpenAPI document with webhooks", key: "x-webhooks", any_of: &["requestBody"] },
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
                reading.leave_unchecked(
                    file.whole(),
                    format!("it is {name}, which evcompat does not read"),
                    "describe its events in JSON Schema, Avro, protobuf or AsyncAPI",
                );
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
    match language(&file.path) {
        Some(name) if has_event_types(file) => Some(name),
        Some(_) => None,
        None if file_type::is_markdown(&file.path) => None,
        None => {
            let fits = |standard: &&OtherStandard| {
                glance.has(standard.key) && standard.any_of.iter().any(|word| file.text.contains(word))
            };
            STANDARDS.iter().find(fits).map(|standard| standard.name)
        }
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
