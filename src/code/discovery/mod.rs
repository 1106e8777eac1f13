//! Which types and literals may be events. This only collects signs, and others weigh them.

mod candidate;
mod mentions;
mod signs;
mod untraced;
mod unused;

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

pub use candidate::Candidate;
use candidate::{Manner, Sent};
use signs::variants;
pub use signs::{PUBLISHED, tag};
pub use unused::{Subject, is_unused};

use super::declarations::{Kind, Modifiers, Type};
use super::flow::{self, Destination, Payload, Receipt, Reception, Send};
use super::language::Language;
use super::program::{Decl, Form, Program, Ty};
use super::source::Source;
use super::{brokers, vocabulary};
use crate::config::Selection;
use crate::contract::{Sign, Weight};
use crate::source::folder_of;

pub struct Discovery<'p> {
    pub types: IndexMap<Decl<'p>, Candidate<'p>>,
    /// The sends of literals.
    pub literals: Vec<Send<'p>>,
    /// What is done with the classes of schemas, by their positions.
    pub schemas: BTreeMap<usize, Candidate<'p>>,
    /// The receipts of types that the repository does not define.
    pub imported: Vec<Receipt<'p>>,
}

struct Search<'a, 'p> {
    program: &'a Program<'p>,
    types: IndexMap<Decl<'p>, Candidate<'p>>,
    schemas: BTreeMap<usize, Candidate<'p>>,
    imported: Vec<Receipt<'p>>,
    /// The sign of each type that is kin to a published one.
    kinship: FxHashMap<Decl<'p>, Sign>,
}

pub fn discover<'p>(program: &Program<'p>, selection: &Selection) -> Discovery<'p> {
    let own = || program.sources.iter().map(|source| &**source).filter(|source| !source.is_generated);
    let has_broker = |source: &Source| program.projects.uses_broker(source.language) && !source.is_test;
    let senders: Vec<&Source> = own()
        .filter(|source| program.projects.may_use_broker(source.language) && !source.is_test && may_send(source))
        .collect();
    let is_suggestive = |source: &&Source| {
        let suggests = has_broker(source)
            && (source.names_event || vocabulary::events_folder(source.path()).is_some() || has_marker(source));
        let is_named = selection.declares(source.path())
            || selection.declare.names_in(source.path()).any(|name| source.file.text.contains(name));
        suggests || is_named || !source.is_test && (source.has_tag || source.file.text.contains("IntegrationEvent"))
    };
    let suggestive: Vec<&Source> = own().filter(is_suggestive).collect();
    program.parse(&[&senders[..], &suggestive].concat());

    let mut search = Search {
        program,
        types: IndexMap::new(),
        schemas: BTreeMap::new(),
        imported: Vec::new(),
        kinship: FxHashMap::default(),
    };
    let (literals, typed): (Vec<_>, Vec<_>) =
        flow::sends(program, &senders).into_iter().partition(|send| matches!(send.payload, Payload::Literal(..)));
    typed.into_iter().for_each(|send| search.add_send(send));
    search.add_kin();
    suggestive.into_iter().flat_map(Program::types_in).for_each(|decl| _ = search.types.entry(decl).or_default());
    search.add_hidden_parts();
    search.add_receipts(own().filter(|source| has_broker(source)));
    search.add_signs(selection, &senders);
    search.doubt_neighbours();
    search.set_parts_aside();
    search.types.iter_mut().for_each(|(decl, own)| untraced::add_parties(program, *decl, own));

    search.types.retain(|decl, own| {
        !own.signs.is_empty()
            || own.deliveries().next().is_some()
            || selection.declare.names_in(decl.source.path()).any(|name| name.contains(['.', '-']))
    });
    Discovery { types: search.types, literals, schemas: search.schemas, imported: search.imported }
}

fn may_send(source: &Source) -> bool {
    let mut clients =
        brokers::libraries(source.language).filter(|library| !library.in_process).flat_map(|library| &library.clients);
    source.imports_broker
        || source.speaks_of_sending
        || vocabulary::names_outbox(source.path())
        || source.language == Language::CSharp && clients.any(|client| source.mentions(client))
}

/// C# may import a library for a whole project.
fn has_handler(source: &Source) -> bool {
    let mut handlers = brokers::libraries(source.language).filter(|own| !own.in_process).flat_map(|own| &own.handlers);
    source.language == Language::CSharp && handlers.any(|handler| source.mentions(handler))
}

fn has_marker(source: &Source) -> bool {
    let mut markers =
        brokers::libraries(source.language).filter(|library| !library.in_process).flat_map(|library| &library.markers);
    markers.any(|marker| source.mentions(marker))
}

impl<'p> Search<'_, 'p> {
    fn subtypes(&self, base: Decl<'p>) -> Vec<Decl<'p>> {
        let program = self.program;
        if base.source.language == Language::Go && base.kind == Kind::Interface {
            [implementers(program, base), program.subtypes(base)].concat()
        } else {
            program.subtypes(base)
        }
    }

    fn add_send(&mut self, Send { payload, channel, source, at, is_implied }: Send<'p>) {
        let sent = Sent { channel: channel.clone(), source, at, is_implied, manner: Manner::Typed };
        let (ty, is_exact) = match payload {
            Payload::Typed { ty, is_exact } => (ty, is_exact),
            Payload::Schema(schema) => return self.schemas.entry(schema).or_default().sends.push(sent),
            Payload::Literal(..) => return,
        };
        for decl in variants(self.program, ty).into_iter().filter(|decl| !decl.source.is_generated) {
            let sent = Sent { manner: if is_exact { Manner::Made } else { Manner::Typed }, ..sent.clone() };
            let is_first = self
                .types
                .get(&decl)
                .is_none_or(|known| known.sent_to(channel.destination).all(|own| own.manner != Manner::Typed));
            if (!is_exact || !decl.generics.is_empty())
                && is_first
                && signs::is_base_of_events(decl)
                && channel.destination.leaves_the_process()
            {
                for sub in self.subtypes(decl) {
                    self.types
                        .entry(sub)
                        .or_default()
                        .sends
                        .push(Sent { manner: Manner::AsBase(decl.name.clone()), ..sent.clone() });
                }
            }
            self.types.entry(decl).or_default().sends.push(sent);
        }
    }

    /// What an event holds without its own shape showing it: a subtype of an abstract member, or the argument of a base
    /// from outside.
    fn add_hidden_parts(&mut self) {
        let program = self.program;
        let is_sent = |(decl, own): &(&Decl<'p>, &Candidate<'p>)| {
            own.sends.iter().any(|sent| sent.channel.destination.leaves_the_process())
                || signs::marker(program, **decl).is_some()
        };
        let mut hidden = IndexMap::new();
        for (decl, _) in self.types.iter().filter(is_sent) {
            for own in program.lineage(program.declared(*decl)).iter() {
                if let Form::Outside { arguments, .. } = program.form(*own)
                    && program.name_of(*own).is_some_and(vocabulary::names_base_of_events)
                {
                    arguments.iter().for_each(|argument| _ = hidden.entry((*argument, false)).or_insert(*decl));
                }
                for (scope, member) in
                    program.members(*own).into_iter().filter(|(_, own)| vocabulary::is_payload_key(&own.name))
                {
                    hidden.entry((program.bare(program.member_type(member, scope)), true)).or_insert(*decl);
                }
            }
        }
        for ((ty, as_base), holder) in hidden {
            let is_open = |decl: &Decl<'p>| {
                decl.modifiers.has(Modifiers::ABSTRACT)
                    || decl.kind == Kind::Interface && decl.source.language != Language::TypeScript
            };
            let parts = if as_base {
                program.decl(ty).filter(is_open).map(|base| self.subtypes(base)).unwrap_or_default()
            } else {
                variants(program, ty)
            };
            for part in parts {
                self.kinship
                    .entry(part)
                    .or_insert_with(|| Sign::new(Weight::Strong, format!("`{}` is sent with it", holder.name)));
                self.types.entry(part).or_default();
            }
        }
    }

    /// What shares a base or an events package with a published type, or has a marker through its base.
    fn add_kin(&mut self) {
        let program = self.program;
        let is_published = |(_, candidate): &(&Decl<'p>, &Candidate<'p>)| {
            candidate.sent_to(Destination::Broker).any(|sent| !matches!(sent.manner, Manner::AsBase(_)))
        };
        let published: Vec<Decl<'p>> = self.types.iter().filter(is_published).map(|(decl, _)| *decl).collect();
        let (mut bases, mut folders) = (IndexMap::new(), IndexMap::new());
        for decl in published {
            let lineage = program.lineage(program.declared(decl));
            // A base further up is often shared with what stays in the process.
            lineage
                .iter()
                .skip(1)
                .filter_map(|base| program.decl(*base))
                .find(|base| signs::is_base_of_events(*base))
                .into_iter()
                .for_each(|base| _ = bases.entry(base).or_insert(decl));
            if vocabulary::events_folder(decl.source.path()).is_some() {
                let folder = folder_of(decl.source.path());
                let package = if vocabulary::events_folder(&format!("{folder}/")).is_some() {
                    folder
                } else {
                    decl.source.path()
                };
                folders.entry(package).or_insert(decl);
            }
        }
        for (base, published) in bases {
            for sub in self.subtypes(base) {
                let what = format!("it shares the base `{}` with `{}`, which is published", base.name, published.name);
                self.kinship.entry(sub).or_insert_with(|| Sign::new(Weight::Strong, what));
                self.types.entry(sub).or_default();
            }
        }
        for source in program.sources.iter().filter(|source| !source.is_generated && !source.is_test) {
            let Some(published) = folders.get(folder_of(source.path())).or(folders.get(source.path())) else {
                continue;
            };
            for decl in Program::types_in(source)
                .filter(|decl| decl.outer.is_empty() && decl.source.language == published.source.language)
            {
                let what = format!("it is in one package of events with `{}`, which is published", published.name);
                let weight =
                    if vocabulary::is_named_like(&decl.name, &published.name) { Weight::Strong } else { Weight::Weak };
                self.kinship.entry(decl).or_insert_with(|| Sign::new(weight, what));
                self.types.entry(decl).or_default();
            }
        }
    }

    fn add_receipts(&mut self, sources: impl Iterator<Item = &'p Source>) {
        let program = self.program;
        let names: Vec<u64> = self.types.keys().map(|decl| super::source::key(&decl.name)).collect();
        let matters = |source: &&Source| {
            flow::may_receive(source)
                && (source.imports_broker || has_handler(source) || names.iter().any(|name| source.has_key(*name)))
        };
        let receivers: Vec<&Source> = sources.filter(matters).collect();
        program.parse(&receivers);
        for receipt in receivers.iter().flat_map(|source| flow::receipts(program, source)) {
            let is_delivered = match receipt.reception {
                Reception::FromBroker(_) => true,
                Reception::FromAnywhere => receipt.source.imports_broker,
                Reception::InProcess(_) => false,
            };
            match (program.schema_of(receipt.ty), program.decl(receipt.ty).filter(|decl| !decl.source.is_generated)) {
                (Some(schema), _) => self.schemas.entry(schema).or_default().receipts.push(receipt),
                (_, Some(decl)) if is_delivered || self.types.contains_key(&decl) => {
                    self.types.entry(decl).or_default().receipts.push(receipt);
                }
                (_, None) if is_delivered => self.imported.push(receipt),
                _ => {}
            }
        }
        let dispatchers: Vec<&Source> = receivers.into_iter().filter(|source| !may_send(source)).collect();
        let local = flow::sends(program, &dispatchers)
            .into_iter()
            .filter(|send| send.channel.destination == Destination::Process);
        local.for_each(|send| self.add_send(send));
    }

    fn add_signs(&mut self, selection: &Selection, senders: &[&'p Source]) {
        let program = self.program;
        let marked: Vec<Decl<'p>> = self
            .types
            .keys()
            .copied()
            .filter(|decl| signs::marker(program, *decl).is_some() && decl.kind == Kind::Interface)
            .collect();
        marked
            .into_iter()
            .flat_map(|base| self.subtypes(base))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|sub| _ = self.types.entry(sub).or_default());
        let bases: FxHashSet<Decl<'p>> = (self.types.keys().filter(|decl| {
            // A plain alias is another name, and no subtype.
            let is_extended = decl.source.language == Language::TypeScript
                && !matches!(&decl.target, Some(Type::Named(_, arguments)) if arguments.is_empty());
            !decl.is_in_test() && decl.target.is_none() || is_extended
        }))
        .flat_map(|decl| {
            // The next version may be built on the first.
            let stem = crate::model::Version::split_suffix(&decl.name).0;
            program
                .lineage(program.declared(*decl))
                .iter()
                .skip(1)
                .filter_map(|base| program.decl(*base))
                .filter(|base| base.name != stem)
                .collect::<Vec<_>>()
        })
        .collect();
        for (decl, candidate) in &mut self.types {
            let facts = signs::Facts { senders, is_base: bases.contains(decl), kinship: self.kinship.remove(decl) };
            candidate.signs = signs::of(program, *decl, candidate, facts, selection);
        }
    }

    /// What only its name suggests is taken to stay in the process, if others in its file do.
    fn doubt_neighbours(&mut self) {
        let stays = |own: &Candidate<'p>| {
            !own.is_possible()
                && own.receipts.iter().any(|receipt| matches!(receipt.reception, Reception::InProcess(_)))
        };
        let local: FxHashSet<&str> =
            self.types.iter().filter(|(_, own)| stays(own)).map(|(decl, _)| decl.source.path()).collect();
        for (_, own) in self.types.iter_mut().filter(|(decl, _)| local.contains(decl.source.path())) {
            if own.is_possible() && !own.is_likely() {
                own.signs.push(Sign::new(Weight::Against, "others in its file stay in the process"));
            }
        }
    }

    /// A part of an event is not a second event, unless it is sent on its own too.
    fn set_parts_aside(&mut self) {
        let program = self.program;
        for only_likely in [true, false] {
            let holders =
                self.types.iter().filter(|(_, own)| if only_likely { own.is_likely() } else { own.is_possible() });
            let mut reached: IndexSet<Ty> = holders.map(|(decl, _)| program.declared(*decl)).collect();
            let mut holder_of = FxHashMap::default();
            let mut next = 0;
            while let Some(ty) = reached.get_index(next).copied().filter(|_| next < 100 * self.types.len() + 10_000) {
                next += 1;
                let lineage = program.lineage(ty);
                let members = lineage
                    .iter()
                    .flat_map(|own| program.members(*own))
                    .filter(|(_, member)| !member.modifiers.has(Modifiers::STATIC));
                let mut inner: Vec<Ty> = members.map(|(scope, member)| program.member_type(member, scope)).collect();
                if !matches!(program.form(ty), Form::Object(..)) {
                    inner.extend(program.form(ty).inner());
                }
                inner.extend(program.target(ty).filter(|target| {
                    program.decl(*target).is_none() && !matches!(program.form(*target), Form::Union(_))
                }));
                inner.extend(
                    program
                        .target(ty)
                        .filter(|target| program.decl(*target).is_some())
                        .into_iter()
                        .flat_map(|target| program.form(target).inner()),
                );
                for part in inner {
                    holder_of
                        .extend(program.decl(part).filter(|own| Some(*own) != program.decl(ty)).map(|own| (own, ty)));
                    reached.insert(part);
                }
            }
            for (decl, candidate) in
                self.types.iter_mut().filter(|(decl, own)| holder_of.contains_key(decl) && own.is_possible())
            {
                let stands_alone = candidate.has(Weight::Proof)
                    || candidate.is_likely()
                        && (!only_likely || signs::marker(program, *decl).is_some() || !candidate.sends.is_empty());
                if !stands_alone {
                    candidate.signs.push(Sign::new(Weight::OtherKind, "it is a part of another event"));
                }
            }
        }
    }
}

/// The Go types that have all the methods of an interface.
fn implementers<'p>(program: &Program<'p>, interface: Decl<'p>) -> Vec<Decl<'p>> {
    let methods = program.methods(interface);
    let Some(files) = methods
        .iter()
        .map(|method| program.declaring(&method.name, Language::Go).collect::<Vec<_>>())
        .min_by_key(Vec::len)
    else {
        return Vec::new();
    };
    program.parse(&files);
    let owners = files
        .into_iter()
        .filter(|source| !source.is_test)
        .flat_map(Program::functions_in)
        .filter_map(|function| program.owner(function));
    let has_all = |decl: &Decl<'p>| {
        let has = |wanted: &super::program::Func<'p>| {
            program.method(program.declared(*decl), &wanted.name).is_some_and(|own| {
                own.parameters.len() == wanted.parameters.len() && own.returns.name() == wanted.returns.name()
            })
        };
        decl.kind == Kind::Class && methods.iter().all(has)
    };
    owners.collect::<IndexSet<_>>().into_iter().filter(has_all).collect()
}
