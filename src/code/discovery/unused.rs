//! Whether the code can still make or send a type. Failing a refactoring would be costly, so every mention of its name
//! counts as a use unless it is known to be none.

use super::candidate::Candidate;
use super::mentions::{Mention, mentions};
use crate::code::declarations::{Expr, Function, Modifiers};
use crate::code::flow::{Reception, decodes};
use crate::code::program::{Decl, Item, Program};
use crate::code::source::Source;
use crate::model::Span;

#[derive(Clone, Copy)]
pub enum Subject<'p> {
    Type(Decl<'p>),
    /// By its position.
    Schema(usize),
}

/// `former` are the files that sent it at base.
pub fn is_unused<'p>(program: &Program<'p>, subject: Subject<'p>, candidate: &Candidate<'p>, former: &[&str]) -> bool {
    let name = match subject {
        Subject::Type(decl) => decl.own.name.as_str(),
        Subject::Schema(index) => program.schemas.all[index].short(),
    };
    let could_have_it = |source: &&Source| {
        let is_its_language = |decl: Decl<'p>| decl.source.language.family() == source.language.family();
        !source.is_test
            && !source.is_generated
            && if let Subject::Type(decl) = subject { is_its_language(decl) } else { true }
    };
    let mut sources = program.sources.iter().map(|source| &**source).filter(could_have_it);
    let search = Search { program, subject, candidate, former };
    candidate.own_sends().all(|sent| sent.is_implied && sent.channel.library.is_some())
        && sources.all(|source| {
            !has_kotlin_builder(source, name) && mentions(source, name).all(|own| search.is_no_use(source, &own))
        })
}

/// Protobuf gives Kotlin `orderPlaced { ... }`.
fn has_kotlin_builder(source: &Source, name: &str) -> bool {
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    source.language == crate::code::Language::Kotlin
        && source.file.text.contains(&format!("{}{rest} {{", first.to_lowercase()))
}

struct Search<'a, 'p> {
    program: &'a Program<'p>,
    subject: Subject<'p>,
    candidate: &'a Candidate<'p>,
    former: &'a [&'a str],
}

impl<'p> Search<'_, 'p> {
    fn is_no_use(&self, source: &'p Source, mention: &Mention<'_>) -> bool {
        let span = Span::from(mention.span.clone());
        let only_reads = || {
            !self.former.contains(&source.path())
                && !mention.makes_a_value()
                && (self.is_among_receivers(source) || is_decoded_into(source, span))
        };
        mention.is_prose()
            || mention.is_import()
            || mention.is_registration()
            || mention.is_in_producers_type()
            || is_in_test(source, span)
            || self.is_in_own_declaration(source, span)
            || self.means_another(source, &mention.path())
            || only_reads()
    }

    fn is_in_own_declaration(&self, source: &'p Source, span: Span) -> bool {
        let Subject::Type(decl) = self.subject else { return false };
        let halves = self.program.halves(decl).into_iter().map(|half| (half.source, half.extent));
        let methods = self.program.methods(decl);
        let constructor =
            Program::functions_in(decl.source).filter(|own| own.name.strip_prefix("New") == Some(&decl.name));
        let mut extents = halves.chain(methods.iter().copied().chain(constructor).map(|own| (own.source, own.extent)));
        extents.any(|(own, extent)| std::ptr::eq(own, source) && extent.0.contains(span))
    }

    fn means_another(&self, source: &'p Source, path: &str) -> bool {
        let item = self.program.item_named(path, source);
        match (self.subject, self.program.schema_of_item(&item), item) {
            (Subject::Schema(own), Some(other), _) => {
                self.program.schemas.all[own].full_name != self.program.schemas.all[other].full_name
            }
            (Subject::Schema(_), None, Item::Type(other)) => !other.source.is_generated,
            (Subject::Type(own), _, Item::Type(other)) => !self.program.halves(own).contains(&other),
            _ => false,
        }
    }

    /// The file receives it, or is in a service that does and never sent it.
    fn is_among_receivers(&self, source: &'p Source) -> bool {
        let project = self.program.projects.folder(source);
        let is_other_service = !self.former.iter().any(|path| path.starts_with(project));
        self.candidate.deliveries().any(|receipt| {
            // In the service that sent it, a receipt that is only assumed excuses nothing.
            let is_seen = source.imports_broker || matches!(receipt.reception, Reception::FromBroker(_));
            std::ptr::eq(receipt.source, source) && is_seen
                || is_other_service && self.program.projects.are_same(receipt.source, source)
        })
    }
}

/// Rust keeps tests beside the code.
fn is_in_test(source: &Source, span: Span) -> bool {
    source.module().functions.iter().any(|own| own.modifiers.has(Modifiers::TEST) && own.extent.0.contains(span))
}

/// The place is in a decoding call, or in the statement that makes its target or takes its result.
fn is_decoded_into(source: &Source, span: Span) -> bool {
    let decodes_there = |function: &Function| {
        let holder = function.bindings().find(|binding| binding.at.0.contains(span));
        function.calls().into_iter().filter(|call| decodes(source, call)).any(|call| {
            let mut operands = call.arguments.iter().map(|own| &own.value).chain(&call.receiver);
            call.at.0.contains(span)
                || holder.is_some_and(|holder| {
                    holder.at.0.contains(call.at.0)
                        || operands.any(|own| matches!(own, Expr::Name(name, _) if *name == holder.name))
                })
        })
    };
    source.module().functions.iter().filter(|function| function.extent.0.contains(span)).any(decodes_there)
}
