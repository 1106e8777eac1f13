//! The wrappers that a standard or a service puts around a payload: CloudEvents in both modes, and EventBridge's.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;

use super::capture::BrokerMessage;
use super::envelope::OpenedPayload;
use super::fields::field;
use crate::model::Value;
use crate::schema::json::{Assertion, parse_body};
use crate::schema::{Content, Encoding, TypeGraph, TypeRef, from_base64};

const SPEC_VERSION: &str = "specversion";
const CONTENT_TYPE: &str = "datacontenttype";
const DETAIL_TYPE: &str = "detail-type";

type JsonObject = BTreeMap<String, Value>;

pub enum Wrapper<'e> {
    StructuredCloudEvent(&'e Value),
    /// Its attributes were in headers, and its data is the message's body.
    BinaryCloudEvent {
        attributes: JsonObject,
        data: &'e [u8],
    },
    EventBridge(&'e Value),
}

impl<'e> Wrapper<'e> {
    pub fn of_value(value: &'e Value) -> Option<Self> {
        let has = |names: &[&str]| names.iter().all(|name| member(value, name).is_some());
        if has(&[SPEC_VERSION, "type"]) {
            return Some(Self::StructuredCloudEvent(value));
        }
        has(&[DETAIL_TYPE, "source", "detail"]).then_some(Self::EventBridge(value))
    }

    /// The body as JSON, if it may be a wrapper. Most bodies are none, and need not be parsed twice.
    pub fn parse_likely(body: &[u8]) -> Option<Value> {
        let mentions = |name: &str| memchr::memmem::find(body, name.as_bytes()).is_some();
        if mentions(SPEC_VERSION) || mentions(DETAIL_TYPE) { parse_body(body).ok() } else { None }
    }

    pub fn of_headers(message: &'e BrokerMessage) -> Option<Self> {
        let attributes = message.headers.iter().filter_map(|(name, value)| attribute(name, value));
        let mut attributes: JsonObject = attributes.collect();
        if !attributes.contains_key("type") {
            return None;
        }
        if let Some((_, media_type)) = message.headers.iter().rfind(|(name, _)| name == "content-type") {
            attributes.entry(CONTENT_TYPE.to_owned()).or_insert_with(|| media_type.clone());
        }
        Some(Self::BinaryCloudEvent { attributes, data: message.body.as_deref()? })
    }

    pub fn name(&self) -> Option<&Value> {
        match self {
            Self::StructuredCloudEvent(event) => member(event, "type"),
            Self::BinaryCloudEvent { attributes, .. } => attributes.get("type"),
            Self::EventBridge(event) => member(event, DETAIL_TYPE),
        }
    }

    /// EventBridge tells events of one name apart by their source.
    pub fn source(&self) -> Option<&Value> {
        if let Self::EventBridge(event) = self { member(event, "source") } else { None }
    }

    /// What a contract judges: the payload inside, or the whole event if the contract describes that.
    pub fn payload(&self, root: TypeRef, types: &TypeGraph) -> OpenedPayload<'e> {
        let declares = |wanted: &str| !types.own_fields(root, |name| name == wanted).is_empty();
        let json = |value: Option<&'e Value>| OpenedPayload::Borrowed(Content::Json(value.unwrap_or(&Value::Null)));
        match *self {
            Self::StructuredCloudEvent(event) if types.has_field(root, SPEC_VERSION) => json(Some(event)),
            Self::StructuredCloudEvent(event) => match field(event, "data_base64") {
                Some(Value::String(text)) if let Some(bytes) = from_base64(text) => OpenedPayload::Decoded(bytes),
                _ => json(field(event, "data")),
            },
            Self::BinaryCloudEvent { .. }
                if root.encoding() == Encoding::Json
                    && declares(SPEC_VERSION)
                    && let Some(mut event) = self.in_structured_mode() =>
            {
                restore_types(&mut event, root, types);
                OpenedPayload::Assembled(Value::Object(event))
            }
            Self::BinaryCloudEvent { data, .. } => OpenedPayload::Borrowed(Content::Bytes(data)),
            Self::EventBridge(event) if declares(DETAIL_TYPE) => json(Some(event)),
            Self::EventBridge(event) => json(member(event, "detail")),
        }
    }

    /// A CloudEvent in binary mode, put together again. `None` also if its data should be JSON and is not.
    pub fn in_structured_mode(&self) -> Option<JsonObject> {
        let Self::BinaryCloudEvent { attributes, data } = self else { return None };
        let mut event = attributes.clone();
        let media_type = attributes.get(CONTENT_TYPE).map(|stated| stated.plain().to_ascii_lowercase());
        match media_type.filter(|stated| !stated.contains("json")) {
            _ if data.is_empty() => None,
            None => event.insert("data".to_owned(), parse_body(data).ok()?),
            Some(stated) if stated.starts_with("text/") || stated.contains("xml") => {
                event.insert("data".to_owned(), Value::String(str::from_utf8(data).ok()?.to_owned()))
            }
            Some(_) => event.insert("data_base64".to_owned(), Value::String(BASE64_STANDARD.encode(data))),
        };
        Some(event)
    }
}

fn member<'v>(value: &'v Value, name: &str) -> Option<&'v Value> {
    if let Value::Object(members) = value { members.get(name) } else { None }
}

/// Kafka's binding writes `ce_type`. NATS's writes `ce-type` in any letter case, and percent-encodes the value.
fn attribute(header: &str, value: &Value) -> Option<(String, Value)> {
    let ((prefix, name), Value::String(text)) = (header.split_at_checked(3)?, value) else { return None };
    let text = match prefix {
        "ce_" => text.clone(),
        _ if prefix.eq_ignore_ascii_case("ce-") => percent_decode_str(text).decode_utf8_lossy().into_owned(),
        _ => return None,
    };
    Some((name.to_ascii_lowercase(), Value::String(text)))
}

/// A header is text, also for an attribute that the contract declares as an integer or a boolean.
fn restore_types(event: &mut JsonObject, root: TypeRef, types: &TypeGraph) {
    for (name, declared) in types.field_types(root).filter(|(name, _)| *name != "data") {
        let (TypeRef::Json(id), Some(value @ Value::String(_))) = (declared, event.get_mut(name)) else { continue };
        let refuses = |part| match &types.json[part].assertion {
            Assertion::Type(kinds) => !kinds.has(value),
            Assertion::Enum(values) => !values.contains(value),
            _ => false,
        };
        if types.json.flatten(&[id]).into_iter().any(refuses)
            && let Ok(typed @ (Value::Bool(_) | Value::Number(_))) = parse_body(value.plain().as_bytes())
        {
            *value = typed;
        }
    }
}
