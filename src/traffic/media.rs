//! Contracts whose messages are written in another encoding than their schema's own, such as Pulsar's JSON under an
//! Avro schema, or a data contract on an Avro server.

use crate::contract::{Bearing, Contract};
use crate::model::Value;
use crate::schema::json::parse_body;
use crate::schema::{Content, Encoding};
use crate::words::regex;

/// The payload, if the contract says that it is JSON though its schema is Avro.
pub fn json_under_avro(contract: &Contract, schema: Encoding, content: Content<'_>) -> Option<Value> {
    match content {
        _ if schema != Encoding::Avro || !stated(contract).any(is_json) => None,
        Content::Bytes(body) => parse_body(body).ok(),
        Content::Json(value) | Content::Transcribed(value) => Some(value.clone()),
    }
}

/// The format that the contract states, if its schema cannot decode that and no tool has made JSON of the payload.
pub fn undecodable<'c>(contract: &'c Contract, schema: Encoding, content: Content<'_>) -> Option<&'c str> {
    let is_foreign = |format: &&str| {
        let named = regex!("(?i-u)avro|proto|xml").find(format);
        !is_json(format) && named.is_some_and(|word| !schema.name().starts_with(&word.as_str().to_lowercase()))
    };
    stated(contract).find(is_foreign).filter(|_| matches!(content, Content::Bytes(body) if parse_body(body).is_err()))
}

fn stated(contract: &Contract) -> impl Iterator<Item = &str> {
    let on_servers = contract.routing.delivery.values(Bearing::ServerFormat).map(|(_, format)| format);
    contract.routing.media_type.iter().map(|media_type| media_type.value.as_str()).chain(on_servers)
}

fn is_json(format: &str) -> bool {
    regex!("(?i-u)json").is_match(format)
}
