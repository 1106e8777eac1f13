//! One file may hold many events: each of its `definitions` that has a constant event name is one.

use super::contract::{FORMAT, constants, declare_versions, dotted_name, forget_metadata, read_metadata};
use crate::contract::Contract;
use crate::formats::common::{Glance, Reading, split_path};
use crate::model::{Located, Problem};
use crate::resolve::Scoped;
use crate::schema::json::{SchemaId, Schemas};
use crate::syntax::document::Doc;
use crate::words::regex;

/// Under these, a constant is an event's name even without a dot.
const NAME_PROPERTIES: [&str; 5] = ["eventType", "event_type", "eventName", "event_name", "event"];

pub fn has_source(glance: &Glance<'_>) -> bool {
    let constant_name = regex!(concat!(
        r#"(?-u:\b)(subject|type|event(_?[tT]ype|_?[nN]ame)?)["']?\s*:[^}]*?"#,
        r#"(?-u:\b)(const|enum)["']?\s*:"#
    ));
    (glance.has("definitions") || glance.has("$defs"))
        && !["swagger", "openapi", "asyncapi"].into_iter().any(|key| glance.has(key))
        && constant_name.is_match(&glance.file.text)
}

/// `roots` are the documents to look in, and `events` the schemas of the files that are events as a whole.
pub fn propose<'a>(roots: &[Doc<'a>], events: &[SchemaId], reading: &mut Reading<'a>) {
    if roots.is_empty() {
        return;
    }
    let used: rustc_hash::FxHashSet<_> = reading.types.json.schemas.reach(events, |_| true).into_iter().collect();
    let lists = roots.iter().flat_map(|root| [root.get("definitions"), root.get("$defs")]).flatten();
    for (_, definition) in lists.flat_map(Doc::members) {
        let schema = reading.types.json.schema(Scoped::new(definition));
        let schemas = &reading.types.json.schemas;
        let Some(name) = event_name(schemas, schema) else { continue };
        let contract = contract(schemas, definition, schema, name);
        forget_metadata(&mut reading.types.json.schemas, schema);
        match contract {
            Ok(contract) if used.contains(&schema) => reading.keep_helper(contract),
            Err(_) if used.contains(&schema) => {}
            contract => {
                reading.claim(&[definition.file], |_| true);
                reading.propose(definition.file, contract);
            }
        }
    }
}

fn event_name(schemas: &Schemas, schema: SchemaId) -> Option<Located<String>> {
    dotted_name(schemas, schema).or_else(|| constants(schemas, schema, &NAME_PROPERTIES).next())
}

fn contract(
    schemas: &Schemas,
    definition: Doc<'_>,
    schema: SchemaId,
    name: Located<String>,
) -> Result<Contract, Problem> {
    let path = &definition.file.path;
    let mut contract = Contract::new(&name.value, name.at, definition.extent(), &FORMAT);
    declare_versions(&mut contract, schemas, schema, definition.find(&["x-version", "version"]))?;
    contract.version_from_path(split_path(path).1);
    read_metadata(&mut contract, definition, schema)?;
    contract.identity.anchor = Some(format!("{path}#{}", definition.key().unwrap_or_default()));
    Ok(contract)
}
