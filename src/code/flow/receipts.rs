//! The types that a file receives: as a handler's argument, a listener's parameter, or what it decodes.

use super::sinks::{is_imported, library_of};
use super::subscriptions;
use crate::code::brokers::{Library, libraries};
use crate::code::declarations::{At, Call, Expr, Statement, Type, positional};
use crate::code::program::{Form, Func, Program, Scope, Ty};
use crate::code::serializers::serializers;
use crate::code::source::Source;
use crate::model::Location;
use crate::words::regex;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reception {
    FromBroker(&'static str),
    InProcess(&'static str),
    /// By the repository's own kind of handler, or a decoder beside a broker's library.
    FromAnywhere,
}

pub struct Receipt<'p> {
    pub ty: Ty,
    pub topics: Vec<String>,
    pub reception: Reception,
    pub source: &'p Source,
    pub at: Location,
}

/// False only if `receipts` would find none, and nothing in it is dispatched in the process.
pub fn may_receive(source: &Source) -> bool {
    let words = |library: &'static Library| {
        let dispatching = library.clients.iter().chain(&library.typed).filter(|_| library.in_process);
        library.handlers.iter().chain(&library.listeners).chain(dispatching)
    };
    source.imports_broker
        || regex!("(Handler|Consumer|Listener|Subscriber)[<\\[]|emit\\(|registerEvent").is_match(&source.file.text)
        || libraries(source.language).flat_map(words).any(|word| source.mentions(word))
}

pub fn receipts<'p>(program: &Program<'p>, source: &'p Source) -> Vec<Receipt<'p>> {
    let mut search = Search { program, source, found: Vec::new() };
    for decl in Program::types_in(source).filter(|decl| !decl.is_in_test()) {
        let scope = program.inside(program.declared(decl), decl);
        let written = decl.own.bases.iter().chain(decl.own.members.iter().map(|member| &member.ty));
        written.for_each(|ty| search.handler(ty, scope, decl.at));
    }
    Program::functions_in(source).for_each(|function| search.function(function));
    search.found
}

struct Search<'a, 'p> {
    program: &'a Program<'p>,
    source: &'p Source,
    found: Vec<Receipt<'p>>,
}

fn reception(library: &'static Library) -> Reception {
    if library.in_process { Reception::InProcess(&library.name) } else { Reception::FromBroker(&library.name) }
}

impl<'p> Search<'_, 'p> {
    fn add(&mut self, ty: Ty, reception: Reception, topics: &[String], at: At) {
        let ty = self.program.bare(ty);
        match self.program.form(ty) {
            Form::List(item) => self.add(*item, reception, topics, at),
            Form::Outside { arguments, .. } if let Some(last) = arguments.last() => {
                self.add(*last, reception, topics, at)
            }
            Form::Declared(..) | Form::Outside { .. } => {
                let (topics, source) = (topics.to_vec(), self.source);
                self.found.push(Receipt { ty, topics, reception, source, at: source.at(at) });
            }
            _ => {}
        }
    }

    fn handler(&mut self, written: &'p Type, scope: Scope<'p>, at: At) {
        let program = self.program;
        let Some(name) = written.name().filter(|_| !written.arguments().is_empty()) else { return };
        if !regex!("Handle|Consum|Listener|Subscriber|StartedBy").is_match(name) {
            return;
        }
        let ty = program.resolve(written, scope);
        let of_library = program
            .lineage(ty)
            .iter()
            .find_map(|own| library_of(program, *own, self.source, |library| &library.handlers));
        let arguments = program.form(ty).inner();
        let received =
            if name.starts_with("Kafka") || name.contains("Record") { arguments.last() } else { arguments.first() };
        received
            .into_iter()
            .for_each(|own| self.add(*own, of_library.map_or(Reception::FromAnywhere, reception), &[], at));
    }

    fn function(&mut self, function: Func<'p>) {
        let (program, source) = (self.program, self.source);
        let attributes =
            || function.own.attributes.iter().chain(function.own.parameters.iter().flat_map(|own| &own.attributes));
        let listens = |library: &&Library| attributes().any(|attribute| library.listeners.contains(&attribute.name));
        let listener =
            libraries(source.language).filter(listens).max_by_key(|library| is_imported(library, program, source));
        let marks = attributes().filter(|own| listener.is_some_and(|library| library.listeners.contains(&own.name)));
        let topics: Vec<String> =
            marks.flat_map(|own| subscriptions::of_listener(program, &own.arguments, function)).collect();
        for parameter in &function.own.parameters {
            if listener.is_some() || !parameter.ty.arguments().is_empty() {
                let scope = program.scope_of(function);
                self.handler(&parameter.ty, scope, function.at);
                if let Some(library) = listener {
                    self.add(program.resolve(&parameter.ty, scope), reception(library), &topics, function.at);
                }
            }
        }
        for call in function.own.calls().into_iter().filter(|call| source.imports_broker && decodes(source, call)) {
            let topics = if topics.is_empty() { &subscriptions::of_decoder(program, call, function) } else { &topics };
            self.add(self.decoded(call, function), Reception::FromAnywhere, topics, call.at);
        }
    }

    /// The type that the call is asked for, or that its result is given.
    fn decoded(&self, call: &'p Call, function: Func<'p>) -> Ty {
        let (program, scope) = (self.program, self.program.scope_of(function));
        let is_it = |value: &Expr| value.as_call().is_some_and(|own| std::ptr::eq(own, call));
        let stated = call.type_arguments.iter().map(|ty| program.resolve(ty, scope));
        let target = positional(&call.arguments).skip(1).map(|target| match target {
            Expr::Type(ty) => program.resolve(ty, scope),
            value => program.type_of(value, scope),
        });
        let mut given = Vec::new();
        for statement in &function.own.body {
            statement.value().for_each(&mut |value| match (statement, value) {
                (_, Expr::Cast(ty, inner)) if is_it(inner) => given.push(program.resolve(ty, scope)),
                (_, Expr::Call(outer)) if outer.arguments.iter().any(|own| is_it(&own.value)) => {
                    given.extend(program.constructed(outer, scope));
                }
                (Statement::Bind(binding), _) if is_it(value) => given.push(program.resolve(&binding.ty, scope)),
                _ => {}
            });
        }
        let all: Vec<Ty> = stated.chain(target).chain([program.receiver_type(call, scope)]).chain(given).collect();
        let is_own = |ty: &&Ty| {
            let value = program.bare(program.element_of(**ty).unwrap_or(**ty));
            program.decl(value).is_some() || program.schema_of(value).is_some()
        };
        all.iter().find(is_own).copied().unwrap_or(all[0])
    }
}

/// Whether the call turns bytes or text into a value.
pub fn decodes(source: &Source, call: &Call) -> bool {
    serializers(source.language).any(|serializer| serializer.reads.contains(&call.name))
        || regex!("(?i-u)^(deseriali[sz]e|unmarshal|parse_?from|from_?json|decode$)").is_match(&call.name)
}
