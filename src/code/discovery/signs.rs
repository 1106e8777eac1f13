//! What speaks for and against one type.

use super::candidate::{Candidate, Manner, Sent};
use super::mentions::{makes, mentions};
use crate::code::declarations::{Kind, Modifiers, Type, attribute};
use crate::code::flow::{Destination, Reception, is_imported, library_of};
use crate::code::language::Language;
use crate::code::program::{Decl, Form, Program, Ty};
use crate::code::serializers::Encoding;
use crate::code::source::Source;
use crate::code::{brokers, shape, vocabulary};
use crate::config::Selection;
use crate::contract::{Sign, Weight};
use crate::syntax::tags::tags_in;
use crate::words::regex;

pub const PUBLISHED: &str = "it is published";
pub const ONLY_RECEIVED: &str = "it is only received here";

/// What only the other candidates can tell.
pub struct Facts<'a, 'p> {
    /// The files that may send.
    pub senders: &'a [&'p Source],
    pub is_base: bool,
    pub kinship: Option<Sign>,
}

/// The first word after `@event` or `@command`, which may be empty. JSDoc's own `@event Door#shut` is none.
pub fn tag(decl: Decl<'_>) -> Option<&str> {
    let doc = decl.own.doc.as_ref()?;
    let tag = tags_in(&doc.text).into_iter().find(|tag| matches!(tag.name.as_str(), "event" | "command"))?;
    let word = doc.text[tag.value].split_whitespace().next().unwrap_or_default();
    Some(word.trim_end_matches(['.', ',', ';', '`'])).filter(|word| !word.contains('#'))
}

/// The base or attribute with which a broker's framework, or the repository, marks what it sends.
pub fn marker<'p>(program: &Program<'p>, decl: Decl<'p>) -> Option<String> {
    let lineage = program.lineage(program.declared(decl));
    let of_library = |ty| {
        library_of(program, ty, decl.source, |library| &library.markers).is_some_and(|library| !library.in_process)
    };
    let in_base_file = |ty| {
        lineage.iter().filter_map(|own| program.decl(*own)).any(|base| {
            library_of(program, ty, base.source, |library| &library.markers).is_some_and(|library| !library.in_process)
        })
    };
    let is_marker = |ty: &&_| {
        of_library(**ty) || in_base_file(**ty) || program.name_of(**ty).is_some_and(vocabulary::names_integration_event)
    };
    let libraries = || brokers::libraries(decl.source.language).filter(|library| !library.in_process);
    let attribute = || {
        decl.attributes.iter().find(|own| {
            libraries().any(|library| library.markers.contains(&own.name) && is_imported(library, program, decl.source))
        })
    };
    lineage
        .iter()
        .find(is_marker)
        .and_then(|ty| program.name_of(*ty))
        .or_else(|| Some(&attribute()?.name))
        .map(str::to_owned)
}

pub fn of<'p>(
    program: &Program<'p>,
    decl: Decl<'p>,
    candidate: &Candidate<'p>,
    facts: Facts<'_, 'p>,
    selection: &Selection,
) -> Vec<Sign> {
    let mut signs = Vec::new();
    let in_process = in_process(program, decl, candidate);
    let is_jsdoc = decl.source.language == Language::TypeScript && in_process.is_some();
    if tag(decl).is_some() && !is_jsdoc {
        signs.push(Sign::new(Weight::Proof, "its comment has the tag of an event"));
    }
    if selection.declare.naming(decl.source.path(), [decl.name.as_str()].into_iter()).next().is_some() {
        signs.push(Sign::new(Weight::Proof, "`declare` names it"));
    }
    let is_base = facts.is_base || decl.modifiers.has(Modifiers::ABSTRACT);
    let stands_for_subtypes = decl.modifiers.has(Modifiers::ABSTRACT) || facts.is_base && is_base_of_events(decl);
    let direct = candidate
        .sent_to(Destination::Broker)
        .filter(|sent| sent.manner == Manner::Made || sent.manner == Manner::Typed && !stands_for_subtypes);
    let sent = direct.min_by_key(|sent| (sent.manner != Manner::Made, sent.channel.topic.is_none()));
    let has_data = std::cell::LazyCell::new(|| has_data(program, decl));
    if let Some(sent) = sent.filter(|sent| {
        *has_data || sent.manner == Manner::Made && decl.kind != Kind::Interface && decl.kind != Kind::Alias
    }) {
        let is_setting = vocabulary::other_role(&decl.name).is_some_and(|role| {
            role.starts_with("Config") || matches!(role, "Options" | "Settings" | "Properties" | "Context")
        });
        signs.extend((!is_setting).then(|| Sign::new(Weight::Proof, PUBLISHED).at(sent.at.clone())));
    }
    if !signs.is_empty() || is_base {
        return signs;
    }
    if selection.declares(decl.source.path()) {
        return Vec::from_iter(has_data.then(|| Sign::new(Weight::Strong, "`declare` covers its file")));
    }
    if decl.is_in_test() {
        return signs;
    }

    let marker = marker(program, decl);
    signs.extend(marker.as_ref().map(|marker| Sign::new(Weight::Strong, format!("`{marker}` marks it as a message"))));
    if let Some(sent) = candidate.sends.iter().find(|sent| sent.channel.destination.leaves_the_process()) {
        let what = match &sent.manner {
            Manner::AsBase(base) => format!("its base `{base}` is published"),
            _ => "it is handed over to be published".to_owned(),
        };
        signs.push(Sign::new(Weight::Strong, what).at(sent.at.clone()));
    }
    signs.extend(facts.kinship);
    let from_broker = candidate
        .receipts
        .iter()
        .find_map(|own| if let Reception::FromBroker(name) = own.reception { Some((own, name)) } else { None });
    signs.extend(from_broker.map(|(receipt, name)| {
        Sign::new(Weight::Strong, format!("it is received through {name}")).at(receipt.at.clone())
    }));
    if program.projects.uses_broker(decl.source.language) {
        let handed = candidate.sent_to(Destination::Unknown).next().filter(|_| signs.is_empty());
        let handed = handed
            .map(|sent| Sign::new(Weight::Weak, "it is given to a function that seems to publish").at(sent.at.clone()));
        let is_relevant = |_: &Sign| {
            !signs.is_empty()
                || handed.is_some()
                || may_meet_a_broker(program, decl, facts.senders) && !travels_over_http(program, decl)
        };
        let suggested = suggestion(program, decl).filter(is_relevant);
        signs.extend(suggested.into_iter().chain(handed));
    }
    if signs.is_empty() || !*has_data {
        return Vec::new();
    }

    match in_process.filter(|_| from_broker.is_none()) {
        Some(sign) if marker.is_none() => signs.push(sign),
        // A modular monolith has integration events too.
        Some(sign) if stays_in_its_project(program, decl, candidate) => {
            signs.push(Sign { weight: Weight::Against, ..sign })
        }
        _ => {}
    }
    signs.extend(other_kind(
        program,
        decl,
        marker.is_some() || from_broker.is_some() || candidate.own_sends().any(|sent| sent.channel.encoding.is_some()),
    ));
    if candidate.sends.iter().all(|sent| matches!(sent.manner, Manner::AsBase(_))) {
        signs.extend(only_received(program, decl, candidate));
    }
    let lineage = program.lineage(program.declared(decl));
    if marker.is_none()
        && candidate.sends.iter().all(|sent| sent.channel.destination == Destination::Unknown)
        && lineage.iter().filter_map(|own| program.name_of(*own)).any(|name| name.ends_with("DomainEvent"))
    {
        signs.push(Sign::new(Weight::Against, "a domain event often stays in the process"));
    }
    signs
}

/// Whether its subtypes are meant to be sent. The base of everything says nothing of them.
pub fn is_base_of_events(decl: Decl<'_>) -> bool {
    vocabulary::names_base_of_events(&decl.name)
        || decl.modifiers.has(Modifiers::SEALED)
        || vocabulary::events_folder(decl.source.path()).is_some()
}

/// The type, or each member of the union that it is an alias of.
pub fn variants<'p>(program: &Program<'p>, ty: Ty) -> Vec<Decl<'p>> {
    let (mut found, mut seen) = (Vec::new(), indexmap::IndexSet::from([program.bare(ty)]));
    let mut next = 0;
    while let Some(own) = seen.get_index(next).copied() {
        next += 1;
        let Some(decl) = program.decl(own) else { continue };
        let is_named = |option: &Ty| matches!(program.form(*option), Form::Declared(inner, arguments) if arguments.is_empty() && inner.kind != Kind::Enum);
        match program
            .target(own)
            .filter(|_| matches!(decl.source.language, Language::TypeScript | Language::Python))
            .map(|target| (target, program.form(target)))
        {
            Some((_, Form::Union(options))) if options.iter().all(is_named) => seen.extend(options),
            Some((target, _)) if is_named(&target) && tag(decl).is_none() => drop(seen.insert(target)),
            _ => found.push(decl),
        }
    }
    found
}

/// Whether anything is written for it.
fn has_data<'p>(program: &Program<'p>, decl: Decl<'p>) -> bool {
    let ty = program.declared(decl);
    let is_serializable = || {
        decl.attributes.iter().any(|own| own.mentions("Serialize"))
            || program.halves(decl).iter().any(|half| half.bases.iter().any(|base| base.name() == Some("Serialize")))
    };
    match decl.kind {
        _ if decl.is_spoiled => true,
        _ if decl.source.language == Language::Rust && !is_serializable() => false,
        Kind::Enum => decl.cases.iter().any(|case| case.content.is_some()),
        Kind::Alias if matches!(decl.target, Some(Type::Union(_))) => {
            let options = program.target(ty).map(|union| program.form(union).inner()).unwrap_or_default();
            variants(program, ty) == [decl]
                && options.iter().any(|option| shape::keys(program, *option, Encoding::default()).is_some())
        }
        Kind::Alias if variants(program, ty) != [decl] => false,
        _ => shape::keys(program, ty, Encoding::default()).is_some_and(|keys| !keys.is_empty()),
    }
}

fn suggestion<'p>(program: &Program<'p>, decl: Decl<'p>) -> Option<Sign> {
    let lineage = program.lineage(program.declared(decl));
    let base = || {
        lineage
            .iter()
            .skip(1)
            .filter_map(|own| program.name_of(*own))
            .find(|name| vocabulary::names_event(name.trim_end_matches("Base")))
    };
    // Go programmers tag what they mean to serialize, and an HTTP API has messages and contracts too.
    let is_plain_go =
        decl.source.language == Language::Go && decl.members.iter().all(|member| member.attributes.is_empty());
    let is_http = vocabulary::serves_http(decl.source.path());
    let folder = vocabulary::events_folder(decl.source.path())
        .filter(|folder| !is_http || folder.to_lowercase().contains("event"));
    let what = match (vocabulary::names_event(&decl.name) && !is_plain_go, folder) {
        (true, _) => "its name suggests an event".to_owned(),
        _ if let Some(base) = base() => format!("its base `{base}` suggests an event"),
        (_, Some(folder)) if decl.outer.is_empty() => format!("it is under `{folder}`"),
        _ => return None,
    };
    Some(Sign::new(Weight::Weak, what))
}

/// A name alone is too little for a type that only code far from any broker uses. One that nothing uses, or in a
/// folder of events, may be published from another repository, and an `...Event` that is made may go a way that is not seen.
fn may_meet_a_broker<'p>(program: &Program<'p>, decl: Decl<'p>, senders: &[&'p Source]) -> bool {
    let lineage = program.lineage(program.declared(decl));
    let is_near = |ty: &Ty| {
        let (Some(name), meant) = (program.name_of(*ty), program.decl(*ty)) else { return false };
        let means_it = |source: &'p Source| {
            let mut named = mentions(source, name).filter(|own| !own.is_prose()).take(3);
            named.any(|own| program.type_named(&own.path(), source) == meant)
        };
        let is_own =
            |source: &&'p Source| source.language.family() == decl.source.language.family() && source.mentions(name);
        (meant == Some(decl) || vocabulary::names_base_of_events(name))
            && senders.iter().copied().filter(is_own).any(|source| !source.mentions("WebSocket") && means_it(source))
    };
    let is_left_to_others = || {
        let users = program.mentioning(&decl.name, decl.source.language);
        let in_events_folder = vocabulary::events_folder(decl.source.path()).is_some();
        let is_made_event =
            || decl.name.ends_with("Event") && decl.name != "Event" && users.iter().any(|user| makes(user, &decl.name));
        !is_used(program, decl)
            || is_made_event()
            || in_events_folder && users.iter().all(|user| !vocabulary::serves_http(user.path()))
    };
    lineage.iter().any(is_near) || is_left_to_others()
}

fn is_used<'p>(program: &Program<'p>, decl: Decl<'p>) -> bool {
    program.mentioning(&decl.name, decl.source.language).into_iter().any(|user| {
        let is_declaration = |start: usize| std::ptr::eq(user, decl.source) && decl.extent.0.range().contains(&start);
        mentions(user, &decl.name).any(|own| !own.is_prose() && !own.is_import() && !is_declaration(own.span.start))
    })
}

/// That explains why it looks like a message.
fn travels_over_http<'p>(program: &Program<'p>, decl: Decl<'p>) -> bool {
    let means_it = |user: &&'p Source| {
        let mut named = mentions(user, &decl.name).filter(|own| !own.is_prose() && !own.is_import());
        named.any(|own| program.type_named(&own.path(), user) == Some(decl))
    };
    let users = program.mentioning(&decl.name, decl.source.language).into_iter();
    // Dapr and the clouds' push subscriptions deliver events over HTTP.
    let is_endpoint = |user: &&Source| {
        vocabulary::speaks_http(&user.file.text) && !user.imports_broker && !user.speaks_of_sending && !user.is_test
    };
    users.filter(is_endpoint).any(|user| means_it(&user))
}

fn stays_in_its_project<'p>(program: &Program<'p>, decl: Decl<'p>, candidate: &Candidate<'p>) -> bool {
    let is_known_to_leave = |sent: &Sent<'p>| {
        sent.channel.destination.leaves_the_process()
            && sent.at.file.path.starts_with(program.projects.folder(decl.source))
    };
    !program.projects.depends_on_broker(decl.source)
        && !candidate.sends.iter().any(is_known_to_leave)
        && candidate.own_sends().next().is_none()
        && program
            .mentioning(&decl.name, decl.source.language)
            .iter()
            .filter(|user| program.type_named(&decl.name, user) == Some(decl))
            .all(|user| program.projects.are_same(decl.source, user))
}

fn in_process<'p>(program: &Program<'p>, decl: Decl<'p>, candidate: &Candidate<'p>) -> Option<Sign> {
    let sent = candidate
        .sent_to(Destination::Process)
        .find_map(|sent| Some((sent.channel.library?.name.as_str(), sent.at.clone())));
    let handled = || {
        candidate.receipts.iter().find_map(|own| {
            if let Reception::InProcess(name) = own.reception { Some((name, own.at.clone())) } else { None }
        })
    };
    let marked = || {
        let lineage = program.lineage(program.declared(decl));
        let library = lineage.iter().find_map(|own| {
            library_of(program, *own, decl.source, |library| &library.markers).filter(|library| library.in_process)
        });
        library.map(|library| (library.name.as_str(), decl.location()))
    };
    // Where it is put into an outbox, the handlers of other services get it from the broker.
    let stored = candidate.sent_to(Destination::Outbox).find(|sent| !matches!(sent.manner, Manner::AsBase(_)));
    let is_handled_beside = |stored: &Sent<'p>| {
        candidate.receipts.iter().any(|own| stored.at.file.path.starts_with(program.projects.folder(own.source)))
    };
    if sent.is_none() && stored.is_some_and(|stored| !candidate.receipts.is_empty() && !is_handled_beside(stored)) {
        return None;
    }
    let (name, at) = sent.or_else(handled).or_else(marked)?;
    // What a relay may send on after all is not silenced.
    let is_relayed = candidate.sent_to(Destination::Broker).next().is_some();
    Some(
        Sign::new(
            if is_relayed { Weight::Against } else { Weight::OtherKind },
            format!("it is dispatched in the process, through {name}"),
        )
        .at(at),
    )
}

fn other_kind<'p>(program: &Program<'p>, decl: Decl<'p>, is_message: bool) -> Option<Sign> {
    let is_stored = ["Entity", "Table", "Document", "MappedSuperclass"]
        .iter()
        .any(|name| attribute(&decl.attributes, name).is_some())
        || decl.members.iter().any(|member| {
            member.name == "__tablename__"
                || ["gorm", "Key", "Id", "PrimaryGeneratedColumn"]
                    .iter()
                    .any(|name| attribute(&member.attributes, name).is_some())
        })
        || decl.bases.iter().any(|base| matches!(base, Type::Named(path, _) if path.ends_with(".Model") || path.ends_with("Entity") || path.ends_with("AggregateRoot")))
        || decl.source.language == Language::CSharp
            && program
                .mentioning("DbSet", Language::CSharp)
                .iter()
                .any(|source| source.file.text.contains(&format!("DbSet<{}>", decl.name)));
    let role = vocabulary::other_role(&decl.name)
        .filter(|role| !is_message || !matches!(*role, "Request" | "Response" | "Query"));
    let is_for_http =
        regex!("(Request|Response)(Dto|DTO|Schema|Model|Body|Resource)+$").is_match(&decl.name) && !is_message;
    let keys = shape::keys(program, program.declared(decl), Encoding::default()).unwrap_or_default();
    let is_service = |ty| {
        program
            .name_of(program.bare(ty))
            .and_then(vocabulary::other_role)
            .is_some_and(|role| matches!(role, "Publisher" | "Producer" | "Client" | "Repository" | "Service" | "Bus"))
    };
    let holds_behaviour = keys.iter().any(|(_, ty)| is_service(*ty) || matches!(program.form(*ty), Form::Behaviour));
    let what = match role {
        _ if is_stored => "it is a table's row".to_owned(),
        Some(role) => format!("its name ends in `{role}`"),
        None if is_for_http => "its name is that of a request or a response".to_owned(),
        None if holds_behaviour && !is_message => "it holds services, and not only data".to_owned(),
        None if program.projects.is_front_end(decl.source) => "it is in a front end".to_owned(),
        None => return None,
    };
    Some(Sign::new(Weight::OtherKind, what))
}

/// A service's own copy of another's event: it is received there, or has a namesake elsewhere, and is never made.
fn only_received<'p>(program: &Program<'p>, decl: Decl<'p>, candidate: &Candidate<'p>) -> Option<Sign> {
    let is_near = |source| program.projects.are_same(decl.source, source);
    let receipt =
        candidate.receipts.iter().find(|own| is_near(own.source) && !matches!(own.reception, Reception::InProcess(_)));
    let others = program.declaring(&decl.name, decl.source.language).filter(|other| !other.is_test && !is_near(other));
    let has_namesake = others.flat_map(Program::types_in).any(|other| other.name == decl.name);
    if receipt.is_none() && !has_namesake {
        return None;
    }
    let users = program.mentioning(&decl.name, decl.source.language);
    let may_mean_it = |source: &&'p Source| {
        is_near(*source) || !has_namesake || program.type_named(&decl.name, source).is_none_or(|meant| meant == decl)
    };
    let is_made = users.into_iter().filter(may_mean_it).any(|source| makes(source, &decl.name));
    let sign = Sign::new(Weight::OtherKind, ONLY_RECEIVED);
    (!is_made).then(|| receipt.map_or(sign.clone(), |receipt| sign.at(receipt.at.clone())))
}
