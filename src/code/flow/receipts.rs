//! The types that a file receives: as a handler's argument, a listener's parameter, or what it decodes.

use super::sinks::{is_imported, library_of};
use crate::code::brokers::{Library, libraries};
use crate::code::declarations::{At, Call, Expr, Type, positional};
use crate::code::program::{Decl, Form, Func, Program, Scope, Ty};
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
    pub decl: Decl<'p>,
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
    fn add(&mut self, ty: Ty, reception: Reception, at: At) {
        match self.program.form(self.program.bare(ty)) {
            Form::Declared(decl, _) => {
                self.found.push(Receipt { decl: *decl, reception, source: self.source, at: self.source.at(at) })
            }
            Form::List(item) => self.add(*item, reception, at),
            Form::Outside { arguments, .. } => {
                arguments.last().into_iter().for_each(|last| self.add(*last, reception, at))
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
        received.into_iter().for_each(|own| self.add(*own, of_library.map_or(Reception::FromAnywhere, reception), at));
    }

    fn function(&mut self, function: Func<'p>) {
        let (program, source) = (self.program, self.source);
        let attributes =
            || function.own.attributes.iter().chain(function.own.parameters.iter().flat_map(|own| &own.attributes));
        let listens = |library: &&Library| attributes().any(|attribute| library.listeners.contains(&attribute.name));
        let listener =
            libraries(source.language).filter(listens).max_by_key(|library| is_imported(library, program, source));
        for parameter in &function.own.parameters {
            if listener.is_some() || !parameter.ty.arguments().is_empty() {
                let scope = program.scope_of(function);
                self.handler(&parameter.ty, scope, function.at);
                listener.into_iter().for_each(|library| {
                    self.add(program.resolve(&parameter.ty, scope), reception(library), function.at)
                });
            }
        }
        let decodes =
            |call: &&Call| serializers(source.language).any(|serializer| serializer.reads.contains(&call.name));
        for call in function.own.calls().into_iter().filter(|_| source.imports_broker).filter(decodes) {
            let scope = program.scope_of(function);
            let target = positional(&call.arguments).nth(1).map(|target| match target {
                Expr::Type(ty) => program.resolve(ty, scope),
                value => program.type_of(value, scope),
            });
            let stated = call.type_arguments.first().map(|ty| program.resolve(ty, scope));
            self.add(
                stated.or(target).unwrap_or_else(|| program.receiver_type(call, scope)),
                Reception::FromAnywhere,
                call.at,
            );
        }
    }
}
