//! Who publishes and who receives a type where no call can be followed to the end. Neither changes its standing.

use super::candidate::{Candidate, Manner, Sent};
use super::mentions::{Mention, mentions};
use super::signs::ONLY_RECEIVED;
use crate::code::flow::{Channel, Destination, Receipt, Reception};
use crate::code::program::{Decl, Program};
use crate::code::source::Source;
use crate::contract::{Framing, Weight};

pub fn add_parties<'p>(program: &Program<'p>, decl: Decl<'p>, candidate: &mut Candidate<'p>) {
    if candidate.own_sends().next().is_some() {
        return;
    }
    if !candidate.signs.iter().any(|sign| sign.what == ONLY_RECEIVED) {
        add_makers(program, decl, candidate);
    } else if candidate.deliveries().next().is_none() {
        // A service's copy of another's event is received wherever it is used.
        let first = uses(program, decl).find(|(source, _)| program.projects.are_same(decl.source, source));
        candidate.receipts.extend(first.map(|(source, mention)| Receipt {
            ty: program.declared(decl),
            topics: Vec::new(),
            reception: Reception::FromAnywhere,
            source,
            at: source.file.at(mention.span),
        }));
    }
}

/// An event whose base type is sent is published by whoever makes it.
fn add_makers<'p>(program: &Program<'p>, decl: Decl<'p>, candidate: &mut Candidate<'p>) {
    let as_base = candidate.sent_to(Destination::Broker).next();
    let Some(sent) = as_base.filter(|_| candidate.is_likely() && !candidate.has(Weight::Against)).cloned() else {
        return;
    };
    let made = uses(program, decl).filter(|(_, mention)| mention.makes_a_value());
    candidate.sends.extend(made.map(|(source, mention)| Sent {
        channel: Channel { topic: None, pattern: None, framing: Framing::default(), ..sent.channel.clone() },
        source,
        at: source.file.at(mention.span),
        is_implied: false,
        manner: Manner::Made,
    }));
}

/// The mentions in code that mean this very type, outside its declaration.
fn uses<'p>(program: &Program<'p>, decl: Decl<'p>) -> impl Iterator<Item = (&'p Source, Mention<'p>)> {
    let users = program.mentioning(&decl.name, decl.source.language).into_iter();
    let all = users.flat_map(move |source| mentions(source, &decl.own.name).map(move |mention| (source, mention)));
    all.filter(move |(source, mention)| {
        let is_declaration = std::ptr::eq(*source, decl.source) && decl.extent.0.range().contains(&mention.span.start);
        !is_declaration
            && !mention.is_prose()
            && !mention.is_import()
            && program.type_named(&mention.path(), source) == Some(decl)
    })
}
