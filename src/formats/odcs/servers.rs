//! The servers of a data contract: which are brokers, and in what format they carry its events.

use crate::contract::{Bearing, Contract, Setting};
use crate::model::{Located, Problem};
use crate::syntax::document::Doc;

const BROKERS: &str = "kafka kinesis pubsub";

/// The standard's other types, but for `custom`, which may be anything.
const STORES: &str = "api athena azure bigquery clickhouse cloudsql databricks db2 denodo dremio duckdb glue hive \
    impala informix local mysql oracle postgres postgresql presto redshift s3 sftp snowflake sqlserver synapse trino \
    vertica zen";

fn is_one_of(server: Doc<'_>, types: &str) -> bool {
    server.text_of("type").is_some_and(|own| types.split(' ').any(|known| own.eq_ignore_ascii_case(known)))
}

pub fn brokers(root: Doc<'_>) -> impl Iterator<Item = Doc<'_>> {
    root.items_of("servers").filter(|server| is_one_of(*server, BROKERS))
}

/// The first type that does not tell whether its server is a broker.
pub fn unknown_type(root: Doc<'_>) -> Option<&str> {
    root.items_of("servers")
        .filter(|server| !is_one_of(*server, BROKERS) && !is_one_of(*server, STORES))
        .find_map(|server| server.text_of("type"))
}

/// Adds the topics and formats of the servers that may carry an event.
pub fn read(root: Doc<'_>, contract: &mut Contract) -> Result<(), Problem> {
    let mut formats = Vec::new();
    for server in root.items_of("servers").filter(|server| !is_one_of(*server, STORES)) {
        contract.routing.topics.extend(server.find(&["topic", "stream"]).map(Doc::located_text).transpose()?);
        if let Some(value) = format(server)? {
            let id = server.find(&["server", "id", "type"]).and_then(Doc::text).unwrap_or_default();
            let name = format!("servers.{id}.format");
            formats.push(Setting { topic: None, name, value, bearing: Bearing::ServerFormat });
        }
    }
    if formats.windows(2).all(|pair| pair[0].value.value == pair[1].value.value) {
        contract.routing.media_type = formats.first().map(|setting| setting.value.clone());
    }
    contract.routing.delivery.settings.extend(formats);
    Ok(())
}

/// Only Kafka's has a default. JSON goes by the media type that other formats give it.
fn format(server: Doc<'_>) -> Result<Option<Located<String>>, Problem> {
    let Located { value, at } = match server.find(&["format"]) {
        Some(stated) => stated.located_text()?,
        None if is_one_of(server, "kafka") => server.at().with("json".to_owned()),
        None => return Ok(None),
    };
    let name = value.to_lowercase();
    Ok(Some(at.with(if name == "json" { "application/json".to_owned() } else { name })))
}
