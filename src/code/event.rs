//! One candidate as the reader hands it over: its name, how it travels, and its payload.

use std::collections::{BTreeMap, BTreeSet};

use super::brokers::SentName;
use super::declarations::{At, Case, Doc, Entry, Expr, Kind, Modifiers, attribute, is_deprecated};
use super::discovery::{Candidate, tag};
use super::flow::{Destination, Payload, Send};
use super::language::Language;
use super::program::{Decl, Form, Func, Program, Ty};
use super::serializers::{Encoding, serializers};
use super::shape::{self, Compiler, Serde};
use super::source::Source;
use super::usage::{Uses, publication};
use crate::contract::{Naming, Sign, Weight};
use crate::model::{Location, Value, Version};
use crate::schema::json::SchemaId;
use crate::source::{file_name, folder_of};
use crate::words::fold;
use crate::words::names::is_among;

#[derive(Clone)]
pub struct Event {
    pub language: Language,
    /// As written, with any version in it.
    pub name: String,
    pub naming: Naming,
    /// `None` for a literal.
    pub type_name: Option<String>,
    /// The names of the namespaces, folders or files around it, outermost first.
    pub modules: Vec<String>,
    /// The same on every side where the declaration stays in its file.
    pub anchor: String,
    /// What its package says.
    pub version: Option<Version>,
    /// With those that its base is sent to, and those that are only guessed.
    pub topics: Vec<String>,
    pub uses: Uses,
    /// The type's name as it is sent along.
    pub sent_name: Option<(SentName, String)>,
    pub comment: Option<Location>,
    pub is_deprecated: bool,
    pub signs: Vec<Sign>,
    pub payload: SchemaId,
    /// The payload's own keys, folded.
    pub keys: BTreeSet<String>,
    pub at: Location,
    pub extent: Location,
}

/// One event, or one for each variant of a tagged Rust enum.
pub fn of_type<'p>(
    program: &Program<'p>,
    compiler: &mut Compiler<'_, 'p>,
    decl: Decl<'p>,
    candidate: &Candidate<'p>,
) -> Vec<Event> {
    let (ty, source) = (program.declared(decl), decl.source);
    let sends = || candidate.sends.iter().filter(|sent| sent.channel.destination.leaves_the_process());
    let encoding_for =
        |destination| candidate.sent_to(destination).filter_map(|sent| sent.channel.encoding).reduce(Encoding::or);
    let encoding = [Destination::Broker, Destination::Outbox]
        .into_iter()
        .find_map(encoding_for)
        .unwrap_or_else(|| usual_encoding(decl));
    let stated = tag(decl)
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .or_else(|| stated_name(program, ty, decl, encoding));
    let topics: BTreeSet<&String> = sends().filter_map(|sent| Some(&sent.channel.topic.as_ref()?.name)).collect();
    let sent_name = sends().filter_map(|sent| sent.channel.sends_name).max().map(|how| match (how, source.language) {
        (SentName::Short, _) => (how, decl.name.clone()),
        (SentName::Full, _) => (
            how,
            attribute(&decl.attributes, "MessageUrn")
                .or(attribute(&decl.attributes, "MessageIdentity"))
                .and_then(|own| own.value()?.as_text())
                .map_or_else(|| decl.full_name(), str::to_owned),
        ),
    });
    let comment = |doc: &Option<Doc>| doc.as_ref().map(|doc| source.at(doc.at));
    let event = Event {
        language: source.language,
        naming: if stated.is_some() { Naming::Declared } else { Naming::TypeName },
        name: stated.unwrap_or_else(|| decl.name.clone()),
        type_name: Some(decl.name.clone()),
        modules: modules(source, &decl.package).into_iter().chain(decl.outer.iter().cloned()).collect(),
        anchor: format!("{}#{}", source.path(), [&decl.outer[..], std::slice::from_ref(&decl.name)].concat().join(".")),
        version: package_version(program, decl),
        topics: topics.into_iter().cloned().collect(),
        uses: Uses::of(program, candidate).or_on(own_topic(program, decl)),
        sent_name,
        comment: comment(&decl.doc),
        is_deprecated: is_deprecated(&decl.attributes, decl.doc.as_ref()),
        signs: candidate.signs.clone(),
        payload: compiler.payload(ty, encoding, &decl.location()),
        keys: keys(program, ty, encoding),
        at: decl.location(),
        extent: source.at(decl.extent),
    };
    let is_tagged_union = decl.kind == Kind::Enum
        && !decl.is_spoiled
        && event.naming == Naming::TypeName
        && !Serde::of(&decl.own.attributes).has("untagged");
    if !is_tagged_union || decl.cases.iter().all(|case| case.content.is_none()) {
        return vec![event];
    }
    let variant = |case: &'p Case| Event {
        name: shape::variant_name(decl, case),
        naming: Naming::Declared,
        modules: [&event.modules[..], std::slice::from_ref(&decl.name)].concat(),
        anchor: format!("{}#{}.{}", source.path(), case.name, decl.name),
        comment: comment(&case.doc).or(event.comment.clone()),
        is_deprecated: event.is_deprecated || is_deprecated(&case.attributes, None),
        payload: compiler.variant_payload(decl, case),
        keys: [decl.name.clone()].into(),
        at: source.at(case.at),
        ..event.clone()
    };
    decl.own.cases.iter().map(variant).collect()
}

/// Only C# and the JVM have settings for a whole program that could rename a field.
fn usual_encoding(decl: Decl<'_>) -> Encoding {
    match decl.source.language {
        Language::Go | Language::Rust | Language::TypeScript => {
            serializers(decl.source.language).next().map(Encoding::of).unwrap_or_default()
        }
        _ => Encoding::default(),
    }
}

fn keys(program: &Program<'_>, ty: Ty, encoding: Encoding) -> BTreeSet<String> {
    shape::keys(program, ty, encoding).into_iter().flatten().map(|(name, _)| fold(&name)).collect()
}

fn is_name_key(key: &str) -> bool {
    is_among("type eventtype eventname messagetype messagename detailtype event", fold(key).trim_start_matches("get"))
}

/// The name that the type itself states for the wire.
fn stated_name<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>, encoding: Encoding) -> Option<String> {
    let scope = program.inside(ty, decl);
    let by_attribute = || {
        ["EntityName", "MessageIdentity", "JsonTypeName", "SerialName"]
            .iter()
            .find_map(|name| program.text(attribute(&decl.own.attributes, name)?.value()?, scope))
    };
    let by_member = || {
        let mut members = program.members(ty).into_iter().filter(|(_, member)| is_name_key(&member.name));
        // A default of a plain `type` is only a default.
        members.find_map(|(scope, member)| {
            let is_fixed = member.modifiers.has(Modifiers::CONSTANT | Modifiers::STATIC | Modifiers::COMPUTED)
                || fold(&member.name) != "type";
            program.text(member.value.as_ref().filter(|_| is_fixed)?, scope)
        })
    };
    let by_type = || {
        let keys = shape::keys(program, ty, encoding)?;
        keys.into_iter().filter(|(key, _)| is_name_key(key)).find_map(|(_, ty)| match program.form(ty) {
            Form::Literal(Value::String(name)) => Some(name.clone()),
            _ => None,
        })
    };
    let by_method = || {
        program
            .methods(decl)
            .iter()
            .filter(|method| method.parameters.is_empty() && is_name_key(&method.name))
            .find_map(|method| {
                let [result] = method.own.results().collect::<Vec<_>>()[..] else { return None };
                program.text(result, program.scope_of(*method))
            })
    };
    by_attribute()
        .or_else(by_member)
        .or_else(by_type)
        .or_else(by_method)
        .filter(|name| !name.is_empty() && !name.contains(char::is_whitespace))
}

/// The constant that a method such as `Subject()` returns, which a bus asks each event for.
fn own_topic<'p>(program: &Program<'p>, decl: Decl<'p>) -> Option<String> {
    let is_it = |method: &&Func<'p>| {
        method.parameters.is_empty()
            && is_among("subject topic topicname routingkey", fold(&method.name).trim_start_matches("get"))
    };
    let method = *program.methods(decl).iter().find(is_it)?;
    let [result] = method.own.results().collect::<Vec<_>>()[..] else { return None };
    program
        .text(result, program.scope_of(method))
        .filter(|text| !text.is_empty() && !text.contains(char::is_whitespace))
}

fn modules(source: &Source, package: &str) -> Vec<String> {
    let folders = folder_of(source.path()).split('/');
    let stem = file_name(source.path())
        .split('.')
        .next()
        .filter(|stem| !matches!(*stem, "index" | "__init__" | "mod" | "lib"));
    let all: Vec<&str> = match source.language {
        Language::CSharp | Language::Java | Language::Kotlin => folders.chain(package.split('.')).collect(),
        Language::Go => folders.collect(),
        _ => folders.chain(stem).collect(),
    };
    all.into_iter().filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// A folder above the project's own is a product's version, as a Go module's `/v2` is.
fn package_version<'p>(program: &Program<'p>, decl: Decl<'p>) -> Option<Version> {
    let inside = &decl.source.path()[program.projects.folder(decl.source).len()..];
    match decl.source.language {
        Language::CSharp | Language::Java | Language::Kotlin => {
            decl.package.rsplit('.').find_map(Version::from_segment)
        }
        _ => inside.rsplit(['/', '.']).find_map(Version::from_segment),
    }
}

/// Its type, its send, and where it is written.
type SentLiteral<'a, 'p> = (Ty, &'a Send<'p>, &'p Source, At);

/// The files with a literal that is published to a topic which is not known.
pub fn literal_senders(sends: &[Send<'_>]) -> BTreeSet<String> {
    let unknown =
        sends.iter().filter(|send| send.channel.destination.leaves_the_process() && send.channel.topic.is_none());
    unknown
        .filter_map(|send| {
            if let Payload::Literal(literal, _) = send.payload { Some(literal.source.path().to_owned()) } else { None }
        })
        .collect()
}

/// One event for each name that literals are published under.
pub fn of_literals<'p>(program: &Program<'p>, compiler: &mut Compiler<'_, 'p>, sends: &[Send<'p>]) -> Vec<Event> {
    let mut by_name = BTreeMap::<(String, Language), Vec<_>>::new();
    for send in sends.iter().filter(|send| send.channel.destination.leaves_the_process()) {
        let Payload::Literal(literal, scope) = send.payload else { continue };
        let Expr::Object(entries, at) = literal.own else { continue };
        let names =
            entries.iter().filter(|entry| entry.key.as_ref().and_then(|key| key.as_text()).is_some_and(is_name_key));
        let stated = names
            .filter_map(|entry| program.text(&entry.value, scope))
            .find(|name| !name.contains(char::is_whitespace));
        let name = stated.or_else(|| Some(send.channel.topic.as_ref()?.name.clone()));
        // What is spread into it from an unknown value could be any key.
        let is_known = |entry: &'p Entry| {
            entry.key.is_some()
                || !keys(program, program.bare(program.type_of(&entry.value, scope)), Encoding::default()).is_empty()
        };
        if let Some(name) = name.filter(|_| !entries.is_empty() && entries.iter().all(is_known)) {
            by_name.entry((name, scope.language())).or_default().push((
                program.type_of(literal.own, scope),
                send,
                literal.source,
                *at,
            ));
        }
    }
    let event = |((name, language), mut all): ((String, Language), Vec<SentLiteral<'_, 'p>>)| {
        all.sort_by_key(|(_, send, source, at)| (source.path(), at.0, std::cmp::Reverse(send.channel.destination)));
        all.dedup_by(|later, first| later.0 == first.0 && later.1.at.key() == first.1.at.key());
        let sends =
            all.iter().map(|(_, send, ..)| publication(program, &send.channel, send.source, &send.at)).collect();
        all.dedup_by_key(|(ty, ..)| *ty);
        let (_, first, source, at) = all[0];
        let literals: Vec<(Ty, Encoding)> =
            all.iter().map(|(ty, send, ..)| (*ty, send.channel.encoding.unwrap_or_default())).collect();
        let weight = if first.channel.destination == Destination::Broker { Weight::Proof } else { Weight::Strong };
        Event {
            language,
            anchor: format!("{}#{name}", source.path()),
            name,
            naming: Naming::Declared,
            type_name: None,
            modules: modules(source, ""),
            version: None,
            topics: first.channel.topic.iter().map(|topic| topic.name.clone()).collect(),
            uses: Uses { sends, ..Uses::default() },
            sent_name: None,
            comment: None,
            is_deprecated: false,
            signs: vec![Sign::new(weight, super::discovery::PUBLISHED).at(first.at.clone())],
            payload: compiler.literal_payload(&literals, &source.at(at)),
            keys: literals.iter().flat_map(|(ty, encoding)| keys(program, *ty, *encoding)).collect(),
            at: source.at(at),
            extent: source.at(at),
        }
    };
    by_name.into_iter().map(event).collect()
}
