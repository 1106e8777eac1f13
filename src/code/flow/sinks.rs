//! The calls with which a library takes an event. The receiver's type decides, since `Publish` is everybody's word.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::packing::Packing;
use super::send::{Channel, Destination};
use crate::code::brokers::{Library, libraries};
use crate::code::declarations::{At, Attribute, Call, Expr, Imported, Kind, Modifiers, Type};
use crate::code::language::Language;
use crate::code::program::{Form, Func, Program, Scope, Ty};
use crate::code::serializers::{Encoding, serializers, writer};
use crate::code::source::Source;
use crate::code::vocabulary;
use crate::contract::{Framing, Syntax};
use crate::model::Location;

pub struct Sinks<'a, 'p> {
    program: &'a Program<'p>,
    /// By a library's name and a project's folder.
    channels: RefCell<FxHashMap<(&'static str, &'p str), Channel>>,
}

/// Whether the file can use the library's names without qualifying them, or imports any of them.
pub fn is_imported<'p>(library: &Library, program: &Program<'p>, source: &'p Source) -> bool {
    let imports = source.module().imports.iter().any(|import| match &import.item {
        Imported::Name(name) => {
            library.has_module(&import.module) || library.has_module(&format!("{}.{name}", import.module))
        }
        _ => library.has_module(&import.module),
    });
    imports || program.projects.global_usings(source).any(|module| library.has_module(module))
}

/// The library that has this type from outside among `names`.
pub fn library_of<'p>(
    program: &Program<'p>,
    ty: Ty,
    source: &'p Source,
    names: impl Fn(&Library) -> &[String],
) -> Option<&'static Library> {
    let Form::Outside { module, name, .. } = program.form(ty) else { return None };
    let simple = program.name_of(ty)?;
    libraries(source.language).filter(|library| names(library).iter().any(|own| own == simple)).find(|library| {
        let is_built_in = module.is_empty() && library.in_process;
        library.has_module(module)
            || library.has_module(name)
            || is_built_in
            || module.is_empty() && is_imported(library, program, source)
    })
}

impl<'a, 'p> Sinks<'a, 'p> {
    pub fn new(program: &'a Program<'p>) -> Self {
        Self { program, channels: RefCell::default() }
    }

    pub fn of(&self, call: &'p Call, function: Func<'p>) -> Option<(Channel, Packing)> {
        let (program, source) = (self.program, function.source);
        let is_sarama_input = call.name == "<-" && call.receiver.as_ref().and_then(Expr::name) == Some("Input");
        let has_send = |library: &&Library| library.sends.contains(&call.name) || is_sarama_input;
        let candidates: Vec<&Library> = libraries(source.language).filter(has_send).collect();
        let uses_broker = program.projects.may_use_broker(source.language);
        if !candidates.is_empty() || uses_broker && vocabulary::is_publishing_verb(&call.name) {
            let scope = program.scope_of(function);
            let objects = Packing { takes_objects: true, ..Packing::default() };
            if let Some(callee) = program.callee(call, scope) {
                if uses_broker && self.is_port(callee) {
                    if vocabulary::is_publishing_verb(&callee.name) {
                        return Some((unknown_channel(Destination::Broker), objects));
                    }
                    if let Some(library) = self.mirrored_library(callee, &candidates) {
                        return Some((self.channel(library, source), Packing::default()));
                    }
                }
            } else {
                if let Some(library) = self.library(call, scope, &candidates) {
                    let channel = self.channel(library, source);
                    let takes_objects = library.serializes || library.serializer.is_some() || library.in_process;
                    let framing = Framing { syntax: takes_objects.then_some(Syntax::Configured), ..Framing::default() };
                    return Some((channel, Packing { takes_objects, framing, ..Packing::default() }));
                }
                if uses_broker && self.is_bus_from_outside(call, scope) {
                    return Some((unknown_channel(Destination::Broker), objects));
                }
                let names = call
                    .receiver
                    .as_ref()
                    .and_then(Expr::name)
                    .into_iter()
                    .chain(program.name_of(program.receiver_type(call, scope)));
                if uses_broker && vocabulary::is_publishing_verb(&call.name) && { names }.any(vocabulary::names_way_out)
                {
                    return Some((
                        unknown_channel(Destination::Broker),
                        Packing { must_be_serialized: true, ..Packing::default() },
                    ));
                }
            }
        }
        if !uses_broker {
            return None;
        }
        if is_outbox(call, function) {
            return Some((unknown_channel(Destination::Outbox), Packing { is_carrier: true, ..Packing::default() }));
        }
        let destination = match self.may_take_serialized(call, function) {
            true => Destination::Outbox,
            false if vocabulary::names_publishing(&call.name) => Destination::Unknown,
            false => return None,
        };
        // What the repository's own functions do with a value is seen there.
        let is_opaque = program
            .callee(call, program.scope_of(function))
            .is_none_or(|callee| callee.modifiers.has(Modifiers::ABSTRACT));
        is_opaque.then(|| (unknown_channel(destination), Packing { must_be_serialized: true, ..Packing::default() }))
    }

    /// Whether its words say that the call leads to a broker. Nobody serializes for the process.
    fn may_take_serialized(&self, call: &'p Call, function: Func<'p>) -> bool {
        if !vocabulary::has_sending_verb(&call.name) && call.name != "<-" {
            return false;
        }
        let (program, scope) = (self.program, self.program.scope_of(function));
        let mut words = vec![call.name.as_str()];
        call.receiver.iter().for_each(|receiver| receiver.for_each_word(&mut |word| words.push(word)));
        words.extend(program.name_of(program.receiver_type(call, scope)));
        let is_telling = |word: &&str| vocabulary::names_broker(word) || vocabulary::names_way_out(word);
        let is_at_broker = function.source.imports_broker && vocabulary::names_publishing(&call.name);
        is_at_broker || words.iter().any(is_telling)
    }

    fn library(&self, call: &'p Call, scope: Scope<'p>, candidates: &[&'static Library]) -> Option<&'static Library> {
        let (program, source) = (self.program, scope.source());
        let receiver = call
            .constructs
            .as_ref()
            .map_or_else(|| program.receiver_type(call, scope), |ty| program.resolve(ty, scope));
        let mut imported = candidates.iter().copied().filter(|library| is_imported(library, program, source));
        let lineage = program.lineage(receiver);
        for ty in lineage.iter() {
            let Form::Outside { module, name, .. } = program.form(*ty) else { continue };
            let is_its =
                |library: &&Library| library.has_module(module) || library.has_module(&format!("{module}.{name}"));
            let by_module = candidates.iter().copied().find(is_its);
            let by_client = || {
                library_of(program, *ty, source, |library| &library.clients)
                    .filter(|own| own.sends.contains(&call.name))
            };
            if let Some(library) = by_module.or_else(by_client) {
                return Some(library);
            }
        }
        let mut words = Vec::from_iter(program.name_of(receiver));
        call.receiver.iter().for_each(|receiver| receiver.for_each_word(&mut |word| words.push(word)));
        let is_unknown = match program.form(receiver) {
            Form::Outside { module, .. } => module.is_empty(),
            Form::Declared(..) => call.receiver.is_none(),
            form => matches!(form, Form::Unknown | Form::Open(_)),
        };
        // `send` alone could be anything's, where `basic_publish` could not.
        let is_plain = crate::words::names::words_in(call.name.trim_end_matches("Async")).len() == 1
            && !call.name.to_lowercase().starts_with('p');
        let may_be_bus = !is_plain || words.iter().any(|word| vocabulary::suggests_bus(word));
        let is_local =
            words.iter().any(|word| crate::words::regex!("(?i-u)emitter|mediator|^window$|^document$").is_match(word));
        let in_process = || {
            candidates.iter().copied().find(|library| {
                library.in_process && (is_local || call.name.ends_with("Event") && call.receiver.is_none())
            })
        };
        in_process().or_else(|| imported.find(|library| !library.in_process && may_be_bus)).filter(|_| is_unknown)
    }

    /// A method of a Go interface that stands beside a broker's import, and so describes that library's client.
    fn is_port(&self, callee: Func<'p>) -> bool {
        callee.source.language == Language::Go
            && callee.source.imports_broker
            && self.program.owner(callee).is_some_and(|owner| owner.kind == Kind::Interface)
    }

    /// The library whose method it repeats, with that library's own types, so that tests can replace the client.
    fn mirrored_library(&self, port: Func<'p>, candidates: &[&'static Library]) -> Option<&'static Library> {
        let program = self.program;
        port.own.parameters.iter().find_map(|parameter| {
            let ty = program.resolve(&parameter.ty, program.scope_of(port));
            let Form::Outside { module, .. } = program.form(program.bare(program.element_of(ty).unwrap_or(ty))) else {
                return None;
            };
            candidates.iter().copied().find(|library| !library.in_process && library.has_module(module))
        })
    }

    fn is_bus_from_outside(&self, call: &'p Call, scope: Scope<'p>) -> bool {
        let program = self.program;
        let receiver = program.receiver_type(call, scope);
        let is_bus = |ty: &Ty| match program.form(*ty) {
            Form::Outside { module, name, .. } => {
                !libraries(scope.language()).any(|library| library.in_process && library.has_module(module))
                    && (vocabulary::names_broker(name)
                        || vocabulary::names_broker(module)
                        || vocabulary::names_way_out(&call.name)
                        || crate::words::regex!("(Bus|Publisher|MessageSender)$").is_match(name)
                            && vocabulary::suggests_bus(name))
            }
            Form::Unknown | Form::Open(None) => {
                let mut is_named = false;
                call.receiver
                    .iter()
                    .for_each(|own| own.for_each_word(&mut |word| is_named |= vocabulary::names_broker(word)));
                is_named
            }
            _ => false,
        };
        vocabulary::is_publishing_verb(&call.name) && program.lineage(receiver).iter().any(is_bus)
    }

    fn channel(&self, library: &'static Library, source: &'p Source) -> Channel {
        let key = (library.name.as_str(), self.program.projects.folder(source));
        self.channels.borrow_mut().entry(key).or_insert_with(|| self.set_up(library, source)).clone()
    }

    /// The library, as the file's project uses it.
    fn set_up(&self, library: &'static Library, source: &'p Source) -> Channel {
        let projects = &self.program.projects;
        let has_defaults = !projects.is_set_up_with(&library.set_up_by, source)
            && library.set_up_by.iter().all(|word| self.program.mentioning(word, source.language).is_empty());
        let sends_name = (library.name_needs.is_empty() || projects.is_set_up_with(&library.name_needs, source))
            && !projects.is_set_up_with(&library.name_switches, source);
        let serializer = serializers(source.language).find(|own| Some(&own.name) == library.serializer.as_ref());
        let encoding = serializer.filter(|_| has_defaults).map(|serializer| {
            let mut encoding = Encoding::of(serializer);
            library.options.iter().for_each(|option| encoding.apply(option));
            encoding
        });
        let relays = |other: &&'p Source| {
            other.imports_broker && projects.are_same(source, other) && is_imported(library, self.program, other)
        };
        let is_relayed =
            library.relayed_by.iter().any(|name| self.program.mentioning(name, source.language).iter().any(relays));
        Channel {
            destination: if library.in_process && !is_relayed { Destination::Process } else { Destination::Broker },
            library: Some(library),
            encoding,
            topic: None,
            alters_topic: false,
            pattern: None,
            framing: Framing::default(),
            sends_name: library.sends_name.filter(|_| sends_name),
        }
    }

    /// What the functions send that a framework implements, or whose results it publishes.
    pub fn declared_producers(&self, source: &'p Source) -> Vec<(Ty, Channel, Location)> {
        let (program, mut found) = (self.program, Vec::new());
        for library in
            libraries(source.language).filter(|own| !own.producers.is_empty() && is_imported(own, program, source))
        {
            let is_marked =
                |attributes: &[Attribute]| attributes.iter().any(|own| library.producers.contains(&own.name));
            for function in Program::functions_in(source) {
                let is_client = program.owner(function).is_some_and(|owner| is_marked(&owner.attributes));
                let parameters =
                    function.own.parameters.iter().filter(|own| is_client && !vocabulary::is_side_key(&own.name));
                let result = is_marked(&function.attributes).then_some(&function.own.returns);
                for written in parameters.map(|own| &own.ty).chain(result) {
                    let ty = program.resolve(written, program.scope_of(function));
                    let inner = program.form(ty).inner().pop().filter(|_| program.decl(ty).is_none());
                    found.push((inner.unwrap_or(ty), self.channel(library, source), source.at(function.at)));
                }
            }
        }
        found
    }

    /// What the file's types give a producer's base from outside, as `Orders extends SqsProducer<OrderPlaced>` does.
    pub fn inherited_producers(&self, source: &'p Source) -> Vec<(Ty, Channel, Location)> {
        let (program, mut found) = (self.program, Vec::new());
        for decl in Program::types_in(source).filter(|decl| !decl.is_in_test()) {
            let names_producer = |base: &&Type| {
                base.name().is_some_and(|name| {
                    name.ends_with("Producer") || vocabulary::names_broker(name) && name.ends_with("Publisher")
                })
            };
            for base in decl.own.bases.iter().filter(names_producer) {
                if let Form::Outside { arguments, .. } =
                    program.form(program.resolve(base, program.inside(program.declared(decl), decl)))
                {
                    found.extend(
                        arguments.last().map(|ty| (*ty, unknown_channel(Destination::Outbox), decl.location())),
                    );
                }
            }
        }
        found
    }

    /// What the file's clients are declared to send, as `KafkaTemplate<String, T>` is.
    pub fn typed_clients(&self, source: &'p Source) -> Vec<(Ty, Channel, Location)> {
        let program = self.program;
        let mut found = Vec::new();
        let is_typed =
            |name: &str| libraries(source.language).any(|library| library.typed.iter().any(|own| own == name));
        let mut look = |written: &'p Type, scope: &dyn Fn() -> Scope<'p>, at: At| {
            written.for_each(&mut |inner| {
                let Some(payload) = inner.arguments().last().filter(|_| inner.name().is_some_and(is_typed)) else {
                    return;
                };
                if let Some(library) =
                    library_of(program, program.resolve(inner, scope()), source, |library| &library.typed)
                {
                    found.push((program.resolve(payload, scope()), self.channel(library, source), source.at(at)));
                }
            });
        };
        for decl in Program::types_in(source).filter(|decl| !decl.is_in_test()) {
            let scope = || program.inside(program.declared(decl), decl);
            decl.own.members.iter().for_each(|member| look(&member.ty, &scope, member.at));
        }
        for function in Program::functions_in(source) {
            let scope = || program.scope_of(function);
            let stated = function.own.parameters.iter().map(|parameter| &parameter.ty).chain([&function.own.returns]);
            stated.for_each(|ty| look(ty, &scope, function.at));
            for call in function.own.calls() {
                call.constructs.iter().for_each(|ty| look(ty, &scope, call.at));
            }
        }
        found
    }
}

fn unknown_channel(destination: Destination) -> Channel {
    Channel {
        destination,
        library: None,
        encoding: None,
        topic: None,
        alters_topic: false,
        pattern: None,
        framing: Framing::default(),
        sends_name: None,
    }
}

/// It stores something in an outbox, or it serializes something in an outbox or in a function that publishes.
fn is_outbox(call: &Call, function: Func<'_>) -> bool {
    let language: Language = function.source.language;
    if writer(language, call).is_some() || vocabulary::serializes(&call.name) {
        let publishes = vocabulary::names_publishing(&function.name);
        return publishes
            || function
                .owner
                .iter()
                .map(String::as_str)
                .chain([function.source.path(), &function.name])
                .any(vocabulary::names_outbox);
    }
    let stores = || {
        crate::words::regex!("(?i-u)^(add|save|insert|create|store|append|write|persist)").is_match(&call.name)
            || vocabulary::has_sending_verb(&call.name)
    };
    let receiver = call.receiver.as_ref().and_then(Expr::name).unwrap_or_default();
    !call.arguments.is_empty()
        && (vocabulary::names_outbox(receiver) && stores()
            || vocabulary::names_outbox(&call.name) && (stores() || call.name.starts_with("Outbox")))
}
