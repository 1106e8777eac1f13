//! Opens each captured event, finds its contract, and holds it to that.

use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::capture::{self, BrokerMessage, Position, Record};
use super::directory::{Directory, EventLabels, Match};
use super::envelope::{EnvelopeStandard, NO_OBJECT, OpenedPayload};
use super::expectations::{Expected, MatchedEvent, Memory};
use super::fields::{forbidden, key_mismatch};
use super::media;
use super::tally::{Fault, Offence, Traffic};
use super::wrapper::Wrapper;
use crate::config::{Config, Word};
use crate::contract::Contract;
use crate::error::{Error, Result};
use crate::events::Inventory;
use crate::model::{Value, Version};
use crate::schema::json::parse;
use crate::schema::{Age, Content, Encoding, Gravity, Inspector, TypeGraph, TypeRef};
use crate::words::{did_you_mean, fold, same_word};

pub struct Validator<'a> {
    config: &'a Config,
    types: &'a TypeGraph,
    standard: Option<EnvelopeStandard<'a>>,
    /// `--event` is given, so a JSON value may be a bare payload.
    takes_bare_payloads: bool,
    directory: Directory<'a>,
    inspector: Inspector<'a>,
    memory: Memory,
    /// Whether a payload declares a forbidden name, which is then a matter for `lint`.
    declares: FxHashMap<(TypeRef, String), bool>,
    pub traffic: Traffic,
}

/// One event, with its envelope opened.
struct OpenedEvent<'e> {
    message: Option<&'e BrokerMessage>,
    whole: Content<'e>,
    /// The envelope of the configuration.
    envelope: Option<&'e Value>,
    wrapper: Option<&'e Wrapper<'e>>,
}

/// What one contract makes of an event's payload.
#[derive(Default)]
struct PayloadVerdict {
    offences: Vec<Offence>,
    notes: Vec<String>,
    is_guess: bool,
}

impl PayloadVerdict {
    /// Lower is better.
    fn rank(&self) -> (bool, bool, bool) {
        (self.offences.iter().any(|offence| offence.fault == Fault::Payload), self.is_guess, !self.offences.is_empty())
    }
}

impl<'a> Validator<'a> {
    /// `chosen` is the event that everything is taken for.
    pub fn new(inventory: &'a Inventory, config: &'a Config, chosen: Option<&'a str>) -> Result<Self> {
        let directory = Directory::new(&inventory.contracts, chosen);
        if let Some(name) = chosen.filter(|name| !directory.knows(name)) {
            let hint = did_you_mean(name, inventory.contracts.iter().map(|contract| contract.name.as_str()));
            return Err(
                Error::new(format!("no event is called `{name}`{hint}")).help("`evcompat list` shows the names")
            );
        }
        Ok(Self {
            config,
            types: &inventory.types,
            standard: EnvelopeStandard::of(config, inventory),
            takes_bare_payloads: chosen.is_some(),
            directory,
            inspector: Inspector::new(&inventory.types),
            memory: Memory::default(),
            declares: FxHashMap::default(),
            traffic: Traffic::default(),
        })
    }

    pub fn read(&mut self, name: &str, input: impl Read) -> Result<()> {
        capture::read(name, input, |record, place| match &record {
            Record::Message(message) => self.add_message(message, place),
            Record::Json(value) => self.add_json(value, place),
        })
    }

    fn add_json(&mut self, value: &Value, place: Position<'_>) {
        let mut offences = Vec::new();
        let envelope = match &self.standard {
            Some(standard) if self.takes_bare_payloads && !standard.fits(value) => None,
            Some(_) if matches!(value, Value::Object(_)) => Some(value),
            Some(_) => {
                offences.push(Offence::new(Fault::Envelope, "", NO_OBJECT));
                None
            }
            None => None,
        };
        let wrapper = Wrapper::of_value(value);
        self.judge(
            &OpenedEvent { message: None, whole: Content::Json(value), envelope, wrapper: wrapper.as_ref() },
            offences,
            place,
        );
    }

    fn add_message(&mut self, message: &BrokerMessage, place: Position<'_>) {
        let mut offences = Vec::new();
        let Some(body) = &message.body else { return self.traffic.add(None, offences, place) };
        let parsed = Wrapper::parse_likely(body);
        let wrapper = match (parsed.as_ref().and_then(Wrapper::of_value), Wrapper::of_headers(message)) {
            // A message in structured mode may repeat its attributes in headers.
            (structured @ Some(Wrapper::StructuredCloudEvent(_)), _) => structured,
            (in_body, in_headers) => in_headers.or(in_body),
        };
        let envelope = self.standard.as_ref().and_then(|standard| {
            let in_body = standard.open(body, &mut self.inspector, &mut offences);
            if in_body.as_ref().is_some_and(|envelope| standard.fits(envelope)) {
                return in_body;
            }
            // The configured envelope may be the CloudEvent, which binary mode has taken apart.
            let assembled = wrapper.as_ref().and_then(Wrapper::in_structured_mode).map(Value::Object);
            assembled.filter(|event| standard.fits(event)).inspect(|_| offences.clear()).or(in_body)
        });
        let (envelope, wrapper) = (envelope.as_ref(), wrapper.as_ref());
        self.judge(
            &OpenedEvent { message: Some(message), whole: Content::Bytes(body), envelope, wrapper },
            offences,
            place,
        );
    }

    fn judge(&mut self, event: &OpenedEvent<'_>, mut offences: Vec<Offence>, place: Position<'_>) {
        let matched = match &*self.directory.find(&self.claims(event)) {
            Match::Contracts(candidates) => self.best_of(candidates, event).map(|(contract, verdict)| {
                offences.extend(verdict.offences);
                verdict.notes.into_iter().for_each(|note| self.traffic.note(note));
                if !contract.is_published() {
                    offences.push(Offence::new(Fault::Retired, "", "is retired"));
                }
                (contract, &contract.version)
            }),
            &Match::Declared(contract, version) => {
                let (name, major) = (&contract.name, version.spoken());
                self.traffic.note(format!("{name} {major} has no contract of its own, so its payload is not checked"));
                Some((contract, version))
            }
            Match::Unknown { name, problem } => {
                offences.push(Offence::new(Fault::Unknown, name, problem));
                None
            }
        };
        self.check_values(event, matched, &mut offences);
        self.traffic.add(matched, offences, place);
    }

    fn claims<'e>(&self, event: &OpenedEvent<'e>) -> EventLabels<'e> {
        let text = |value: &'e Value| match value {
            Value::String(text) => Cow::from(text),
            other => Cow::from(other.to_string()),
        };
        let said = |word| {
            let in_envelope =
                self.standard.as_ref().zip(event.envelope).and_then(|(own, value)| own.holder_of(value, word));
            let in_header = || self.config.headers.names_of(word).find_map(|name| event.headers(name).last());
            in_envelope.or_else(in_header).filter(|value| !matches!(value, Value::Null)).map(text)
        };
        EventLabels {
            topic: event.message.map(|message| Cow::from(&message.topic)).or_else(|| said(Word::Topic)),
            name: said(Word::Name).or_else(|| event.wrapper?.name().map(text)),
            version: said(Word::Version),
            source: event.wrapper.and_then(Wrapper::source).map(text),
        }
    }

    fn best_of(
        &mut self,
        candidates: &[(&'a Arc<Contract>, Age)],
        event: &OpenedEvent<'_>,
    ) -> Option<(&'a Arc<Contract>, PayloadVerdict)> {
        let mut best: Option<(_, PayloadVerdict)> = None;
        for &(contract, age) in candidates {
            let verdict = self.check_payload(contract, age, event);
            if verdict.offences.is_empty() && !verdict.is_guess {
                return Some((contract, verdict));
            }
            if best.as_ref().is_none_or(|(_, best)| verdict.rank() < best.rank()) {
                best = Some((contract, verdict));
            }
        }
        best
    }

    /// `None` if the envelope lacks it or could not be opened, which is the envelope's fault.
    fn payload_of<'e>(
        &self,
        event: &OpenedEvent<'e>,
        contract: &Arc<Contract>,
        root: TypeRef,
    ) -> Option<OpenedPayload<'e>> {
        match (self.standard.as_ref().zip(event.envelope), event.wrapper) {
            (Some((standard, envelope)), _) if standard.holds_payload() => standard.payload(envelope, contract),
            (None, _) if self.standard.is_some() && event.message.is_some() => None,
            (_, Some(wrapper)) => Some(wrapper.payload(root, self.types)),
            _ => Some(OpenedPayload::Borrowed(event.whole)),
        }
    }

    fn check_payload(&mut self, contract: &Arc<Contract>, age: Age, event: &OpenedEvent<'_>) -> PayloadVerdict {
        let mut verdict = PayloadVerdict::default();
        let version = || format!("{} {}", contract.name, contract.version.spoken());
        let Some(root) = contract.schemas.payload else {
            verdict.notes.push(format!("{} describes no payload, so none is checked", version()));
            return verdict;
        };
        let Some(inside) = self.payload_of(event, contract, root) else { return verdict };
        if let Some(format) = media::undecodable(contract, root.encoding(), inside.content()) {
            verdict.notes.push(format!(
                "{} is sent as `{format}`, which its schema cannot decode, so its payload is not checked",
                version()
            ));
            return verdict;
        }
        let transcribed = media::json_under_avro(contract, root.encoding(), inside.content())
            .or_else(|| event.transcribed(root, inside.content()));
        let content = transcribed.as_ref().map_or(inside.content(), Content::Transcribed);
        let inspection = self.inspector.inspect(root, content, age);
        verdict.is_guess = inspection.has(Gravity::Guessed);
        if let Some(value) = &inspection.value {
            if let Some(key) = event.message.and_then(|message| message.key.as_ref())
                && !inspection.has(Gravity::Invalid)
            {
                verdict.offences.extend(key_mismatch(key, contract, value, self.types));
            }
            verdict.offences.extend(self.secrets(value, contract, root));
        }
        if inspection.value.is_none() && has_replaced_bytes(event.whole) {
            verdict.notes.push(
                "a payload that does not decode holds U+FFFD, which jq and editors write in place of binary".to_owned(),
            );
        }
        for objection in inspection.objections {
            match objection.gravity {
                Gravity::Invalid => verdict.offences.push(Offence::from_objection(Fault::Payload, objection)),
                Gravity::Undeclared if self.is_of_flat_envelope(&objection.path) => {}
                Gravity::Undeclared => verdict.offences.push(Offence::from_objection(Fault::Undeclared, objection)),
                Gravity::Unchecked | Gravity::Guessed => {
                    let subject = if objection.path.is_empty() {
                        "the payload".to_owned()
                    } else {
                        format!("`{}`", objection.path)
                    };
                    verdict.notes.push(format!("{subject} of {} {}", version(), objection.problem));
                }
            }
        }
        verdict
    }

    /// An envelope that names no `payload` has its values among the payload's fields.
    fn is_of_flat_envelope(&self, path: &str) -> bool {
        let flat = self.standard.iter().filter(|standard| !standard.holds_payload());
        flat.flat_map(|standard| standard.values.iter()).any(|(name, _)| name.split('.').next() == Some(path))
    }

    fn secrets(&mut self, payload: &Value, contract: &Contract, root: TypeRef) -> Vec<Offence> {
        let mut names = forbidden(payload, contract, self.config);
        names.retain(|name| {
            let is_declared = || !self.types.fields(root, |own| same_word(own, name)).is_empty();
            !*self.declares.entry((root, fold(name))).or_insert_with(is_declared)
        });
        names.into_iter().map(|name| Offence::new(Fault::Forbidden, name, "may not be published")).collect()
    }

    fn check_values(
        &mut self,
        event: &OpenedEvent<'_>,
        matched: Option<(&Arc<Contract>, &Version)>,
        offences: &mut Vec<Offence>,
    ) {
        let context = MatchedEvent {
            matched: matched.map(|(contract, version)| (&**contract, version)),
            topic: event.message.map(|message| message.topic.as_str()),
            whole: event.whole,
        };
        if let Some((standard, envelope)) = self.standard.as_ref().zip(event.envelope) {
            let members = if let Value::Object(members) = envelope { Some(members) } else { None };
            for (name, expectation) in standard.values.iter() {
                let expected = Expected { fault: Fault::Envelope, name, expectation };
                let sent = members.into_iter().flatten().map(|(name, _)| name.as_str());
                offences.extend(expected.check(standard.value(envelope, name), sent, &context, &mut self.memory));
            }
        }
        for (name, expectation) in self.config.headers.iter() {
            if event.message.is_none() {
                return self.traffic.note("plain JSON has no headers, so [headers] is not checked for it".to_owned());
            }
            let expected = Expected { fault: Fault::Header, name, expectation };
            let mut values = event.headers(name);
            for value in [values.next()].into_iter().chain(values.map(Some)) {
                let sent = event.message.iter().flat_map(|message| &message.headers).map(|(name, _)| name.as_str());
                offences.extend(expected.check(value, sent, &context, &mut self.memory));
            }
        }
    }
}

fn has_replaced_bytes(whole: Content<'_>) -> bool {
    matches!(whole, Content::Bytes(body) if str::from_utf8(body).is_ok_and(capture::is_damaged))
}

impl<'e> OpenedEvent<'e> {
    /// The JSON that the capturing tool has made of an Avro payload. From any other tool, JSON is the publisher's fault.
    fn transcribed(&self, root: TypeRef, content: Content<'_>) -> Option<Value> {
        let may_be_one = root.encoding() == Encoding::Avro && self.message?.may_be_decoded;
        match content {
            Content::Bytes(body) if may_be_one => parse(body).ok().filter(|value| matches!(value, Value::Object(_))),
            _ => None,
        }
    }

    fn headers(&self, wanted: &str) -> impl Iterator<Item = &'e Value> {
        let all = self.message.into_iter().flat_map(|message| &message.headers);
        all.filter(move |(name, _)| name == wanted).map(|(_, value)| value)
    }
}
