//! Which values reach a broker: the sends of its library, and then the callers of each function that hands a
//! parameter on to one.

mod cargo;
mod options;
mod packing;
mod receipts;
mod send;
mod sinks;
mod subscriptions;
mod topics;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

pub use receipts::{Receipt, Reception, decodes, may_receive, receipts};
pub use send::{Channel, Destination, Payload, Send, Topic};
pub use sinks::{is_imported, library_of};
pub use topics::GAP;

use super::declarations::{CONSTRUCTOR, Call, Expr, Kind, Modifiers, named, positional};
use super::language::Language;
use super::program::{Decl, Form, Func, Program, Scope, Ty};
use super::source::Source;
use super::vocabulary;
use cargo::{Cargo, Tracer};
use packing::Packing;

/// How many wrappers around a send are followed.
const MOST_WRAPPERS: usize = 6;
/// A wrapper whose name is in more files is looked for only where its type is named too.
const MOST_CALLERS: usize = 150;

/// A parameter that its function hands on to a send.
#[derive(Clone)]
struct Wrapper<'p> {
    function: Func<'p>,
    parameter: usize,
    packing: Packing,
    channel: Channel,
}

impl Wrapper<'_> {
    /// Whether the other way out of the same parameter could find nothing that this one does not.
    fn covers(&self, other: &Self) -> bool {
        self.parameter == other.parameter
            && self.channel.destination >= other.channel.destination
            && self.packing.is_carrier <= other.packing.is_carrier
            && self.packing.must_be_serialized <= other.packing.must_be_serialized
    }
}

struct Search<'a, 'p> {
    program: &'a Program<'p>,
    sinks: sinks::Sinks<'a, 'p>,
    sends: Vec<Send<'p>>,
    waiting: Vec<Wrapper<'p>>,
    wrapped: FxHashMap<Func<'p>, Vec<Wrapper<'p>>>,
}

/// The sends in these files, and those that go through their functions.
pub fn sends<'p>(program: &Program<'p>, sources: &[&'p Source]) -> Vec<Send<'p>> {
    let sinks = sinks::Sinks::new(program);
    let mut search = Search { program, sinks, sends: Vec::new(), waiting: Vec::new(), wrapped: FxHashMap::default() };
    sources.iter().for_each(|source| search.in_source(source));
    for _ in 0..MOST_WRAPPERS {
        let mut by_name = IndexMap::<(&str, Language), Vec<Wrapper<'p>>>::new();
        for wrapper in std::mem::take(&mut search.waiting) {
            by_name
                .entry((called_as(wrapper.function), wrapper.function.source.language.family()))
                .or_default()
                .push(wrapper);
        }
        for ((name, language), wrappers) in by_name {
            search.in_callers(name, language, &wrappers);
        }
    }
    search.sends
}

/// A constructor is called by the name of its type.
fn called_as(function: Func<'_>) -> &str {
    function.own.owner.as_ref().filter(|_| function.name == CONSTRUCTOR).unwrap_or(&function.own.name)
}

impl<'p> Search<'_, 'p> {
    fn in_source(&mut self, source: &'p Source) {
        let mut way_out = None;
        for function in Program::functions_in(source) {
            for call in function.own.calls() {
                let Some((channel, packing)) = self.sinks.of(call, function) else { continue };
                let scope = self.program.scope_of(function);
                let mut tracer = Tracer::new(self.program);
                tracer.send(call, scope, packing, channel.library.map_or(0, |library| library.topic));
                if channel.destination == Destination::Broker {
                    way_out = Some(Channel { topic: None, encoding: None, ..channel.clone() });
                }
                self.deliver(tracer.finish(), call, scope, &channel);
            }
        }
        for (declared, is_implied) in [
            (self.sinks.typed_clients(source), true),
            (self.sinks.inherited_producers(source), true),
            (self.sinks.declared_producers(source), false),
        ] {
            for (ty, channel, at) in declared {
                self.sends.push(Send { payload: self.payload(ty, false), channel, source, at, is_implied });
            }
        }
        if let Some(channel) = way_out {
            self.assume_wrappers(source, &Channel { destination: Destination::Outbox, ..channel });
        }
    }

    fn payload(&self, ty: Ty, is_exact: bool) -> Payload<'p> {
        self.program.schema_of(self.program.bare(ty)).map_or(Payload::Typed { ty, is_exact }, Payload::Schema)
    }

    /// Beside a send, a `publish(event)` is taken to lead to it, also through a queue that cannot be followed.
    fn assume_wrappers(&mut self, source: &'p Source, channel: &Channel) {
        for function in Program::functions_in(source).filter(|own| vocabulary::is_publishing_verb(&own.name)) {
            let is_traced =
                self.wrapped.get(&function).is_some_and(|all| all.iter().any(|own| !own.packing.must_be_serialized));
            let payload = function.parameters.iter().position(|own| vocabulary::is_payload_key(&own.name));
            if let Some(parameter) = payload.filter(|_| !is_traced) {
                self.wrap(Wrapper { function, parameter, packing: Packing::default(), channel: channel.clone() });
            }
        }
    }

    fn wrap(&mut self, wrapper: Wrapper<'p>) {
        let known = self.wrapped.entry(wrapper.function).or_default();
        if wrapper.channel.destination.leaves_the_process() && !known.iter().any(|own| own.covers(&wrapper)) {
            known.push(wrapper.clone());
            if !wrapper.packing.must_be_serialized {
                self.in_subtypes(&wrapper);
            }
            self.waiting.push(wrapper);
        }
    }

    /// `class Orders extends Publisher<OrderPlaced>` says what it sends, whoever calls it.
    fn in_subtypes(&mut self, wrapper: &Wrapper<'p>) {
        let program = self.program;
        let Some(owner) = program.owner(wrapper.function) else { return };
        let mut position = None;
        wrapper.function.parameters[wrapper.parameter].ty.for_each(&mut |ty| {
            position = position.or(owner.generics.iter().position(|generic| ty.name() == Some(&generic.name)));
        });
        let Some(position) = position else { return };
        for sub in program.subtypes(owner) {
            let base =
                program.lineage(program.declared(sub)).iter().copied().find(|base| program.decl(*base) == Some(owner));
            if let Some(ty) = base.and_then(|base| program.form(base).inner().get(position).copied()) {
                let (payload, channel) = (self.payload(ty, false), wrapper.channel.clone());
                self.sends.push(Send { payload, channel, source: sub.source, at: sub.location(), is_implied: false });
            }
        }
    }

    fn deliver(&mut self, found: cargo::Found<'p>, call: &'p Call, scope: Scope<'p>, channel: &Channel) {
        let at = scope.source().at(call.at);
        let in_part = |role: String| if channel.alters_topic { format!("part of {role}") } else { role };
        let given = found.topic.map(|topic| Topic { role: topic.role.map(in_part), ..topic });
        let inner =
            given.as_ref().filter(|topic| topic.role.is_some()).map(|topic| &topic.name).or(found.pattern.as_ref());
        let pattern = match (&channel.pattern, inner) {
            (Some(outer), Some(inner)) => (outer.matches(GAP).count() == 1).then(|| outer.replace(GAP, inner)),
            (None, _) if channel.alters_topic => None,
            (outer, _) => outer.clone().or_else(|| found.pattern.clone()),
        };
        let (topic, alters_topic) =
            (given.or_else(|| channel.topic.clone()), channel.alters_topic || found.builds_topic);
        let sends_name = channel.sends_name.or_else(|| options::reflected_name(self.program, call, scope));
        let stated =
            call.type_arguments.first().filter(|_| found.takes_type_argument).map(|ty| self.program.resolve(ty, scope));
        let stated = stated.filter(|ty| self.program.decl(*ty).is_some() || self.program.schema_of(*ty).is_some());
        let typed = stated.map(|ty| (Cargo::Payload(self.payload(ty, true)), Packing::default()));
        for (cargo, packing) in typed.into_iter().chain(found.cargo) {
            let encoding = packing.encoding.or(channel.encoding);
            let mut channel = Channel {
                encoding,
                topic: topic.clone(),
                alters_topic,
                pattern: pattern.clone(),
                framing: packing.framing,
                sends_name,
                ..channel.clone()
            };
            if matches!(cargo, Cargo::Payload(_)) && packing.must_be_serialized && packing.encoding.is_none() {
                channel.destination = Destination::Unknown;
            }
            match cargo {
                Cargo::Payload(Payload::Literal(..)) if stated.is_some() => {}
                Cargo::Payload(payload) => self.sends.push(Send {
                    payload,
                    channel,
                    source: scope.source(),
                    at: at.clone(),
                    is_implied: false,
                }),
                Cargo::Parameter(function, parameter) => self.wrap(Wrapper { function, parameter, packing, channel }),
            }
        }
    }

    fn in_callers(&mut self, name: &str, language: Language, wrappers: &[Wrapper<'p>]) {
        let program = self.program;
        let mut by_function = FxHashMap::<Func<'p>, Vec<&Wrapper<'p>>>::default();
        let mut by_type = FxHashMap::<Decl<'p>, Vec<&Wrapper<'p>>>::default();
        for wrapper in wrappers {
            by_function.entry(wrapper.function).or_default().push(wrapper);
            let lineage = program.owner(wrapper.function).map(|owner| program.lineage(program.declared(owner)));
            for decl in lineage.iter().flat_map(|all| all.iter()).filter_map(|ty| program.decl(*ty)) {
                by_type.entry(decl).or_default().push(wrapper);
            }
        }
        let mut callers = program.mentioning(name, language);
        if callers.len() > MOST_CALLERS && !vocabulary::has_sending_verb(name) && !by_type.is_empty() {
            callers.retain(|source| by_type.keys().any(|decl| source.mentions(&decl.name)));
        }
        program.parse(&callers);
        for function in callers.into_iter().flat_map(Program::functions_in) {
            for call in function.own.calls().into_iter().filter(|call| call.name == name) {
                let scope = program.scope_of(function);
                let constructor = || program.method(program.constructed(call, scope)?, CONSTRUCTOR);
                let callee = program.callee(call, scope).or_else(constructor);
                let is_abstract =
                    |callee: &Func<'p>| callee.modifiers.has(Modifiers::ABSTRACT) || language == Language::Python;
                let implemented = || by_type.get(&program.owner(callee.filter(is_abstract)?)?);
                let reached = match callee.and_then(|callee| by_function.get(&callee)).or_else(implemented) {
                    Some(reached) => reached.clone(),
                    None => {
                        let first =
                            wrappers.iter().find(|wrapper| self.may_call(call, scope, callee, wrapper.function));
                        first.map(|first| by_function[&first.function].clone()).unwrap_or_default()
                    }
                };
                let mut ways: Vec<&Wrapper<'p>> = Vec::new();
                for wrapper in reached {
                    if !ways.iter().any(|own| own.covers(wrapper)) {
                        ways.retain(|own| !wrapper.covers(own));
                        ways.push(wrapper);
                    }
                }
                ways.into_iter().for_each(|wrapper| self.through(wrapper, call, scope));
            }
        }
    }

    /// Whether the call may reach the function, though no declaration says so.
    fn may_call(&self, call: &'p Call, scope: Scope<'p>, callee: Option<Func<'p>>, function: Func<'p>) -> bool {
        let program = self.program;
        let receiver = program.receiver_type(call, scope);
        let receiver_name = call.receiver.as_ref().and_then(Expr::name).unwrap_or_default();
        let is_telling = vocabulary::has_sending_verb(&call.name)
            && (vocabulary::suggests_bus(receiver_name) || crate::words::names::words_in(&call.name).len() > 1);
        match (callee, program.form(receiver)) {
            // A Go type implements an interface without naming it.
            (Some(callee), Form::Declared(decl, _)) if decl.kind == Kind::Interface => {
                let types = |own: Func<'p>| {
                    own.own.parameters.iter().map(|parameter| parameter.ty.name().filter(|name| *name != "any"))
                };
                match scope.language() {
                    Language::Go => types(callee).eq(types(function)),
                    Language::TypeScript | Language::Python => is_telling,
                    _ => false,
                }
            }
            (Some(_), _) => false,
            (None, Form::Outside { name, .. }) => {
                function.receiver.as_ref().is_some_and(|own| own.ty.name() == Some(name))
                    || name == "ReturnType" && is_telling
            }
            (None, _) => is_telling && call.receiver.is_some(),
        }
    }

    fn through(&mut self, wrapper: &Wrapper<'p>, call: &'p Call, scope: Scope<'p>) {
        let (program, parameters) = (self.program, &wrapper.function.own.parameters);
        let argument = |index: usize| {
            named(&call.arguments, &parameters[index].name).or_else(|| positional(&call.arguments).nth(index))
        };
        let mut tracer = Tracer::new(program);
        if let Some(value) = argument(wrapper.parameter) {
            tracer.follow(value, scope, wrapper.packing);
        }
        let mut found = tracer.finish();
        let names_topic = |index: &usize| vocabulary::is_topic_key(&parameters[*index].name);
        let topic = |index: usize| {
            let name = topics::constant(program, argument(index)?, scope)?;
            Some(Topic { name, role: names_topic(&index).then(|| crate::words::fold(&parameters[index].name)) })
        };
        let others = || (0..parameters.len()).filter(|index| *index != wrapper.parameter);
        let guessed = || {
            let free = others().filter(|index| !vocabulary::is_side_key(&parameters[*index].name));
            free.into_iter().find_map(topic).filter(|_| wrapper.channel.topic.is_none() || found.has_literal())
        };
        // An event's type stands for the topic only where no other is constant.
        let names_type = |index: &usize| crate::words::fold(&parameters[*index].name).starts_with("event");
        let (types, places): (Vec<usize>, Vec<usize>) = others().filter(names_topic).rev().partition(names_type);
        let stated = places.into_iter().chain(types).find_map(topic);
        let chosen = stated.or_else(|| found.topic.clone()).or_else(guessed);
        for value in others().filter(names_topic).filter_map(argument).filter(|_| chosen.is_none()) {
            found.note_built_topic(program, value, scope);
        }
        found.topic = chosen;
        found.takes_type_argument = wrapper
            .function
            .generics
            .first()
            .is_some_and(|first| parameters[wrapper.parameter].ty.name() == Some(&first.name));
        self.deliver(found, call, scope, &wrapper.channel);
    }
}
