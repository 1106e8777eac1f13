//! Events that are types in source code. Nothing is compiled or run.
//!
//! `languages` turns a file into neutral `declarations`, and `program` resolves their names across files. `flow`
//! follows values to a broker, `discovery` collects each type's signs, and `shape` compiles what its serializer writes.

pub mod brokers;
mod declarations;
mod discovery;
mod event;
mod files;
mod flow;
mod language;
mod languages;
mod program;
mod serializers;
mod shape;
pub mod snippet;
mod source;
mod spelling;
mod usage;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use brokers::SentName;
pub use discovery::PUBLISHED;
pub use event::Event;
pub use files::{Needed, has_source, is_touched, may_have_events};
pub use language::{Language, is_test};
pub use program::SchemaName;
pub use source::Sources;
pub use usage::{Receiver, Uses};

use crate::config::Selection;
use crate::model::{Gap, SourceFile};
use crate::schema::json::Schemas;
use crate::source::Files;
use discovery::{Candidate, Discovery, Subject};
use program::Program;
use shape::Compiler;

pub struct Side<'a> {
    /// Those that are `Needed`.
    pub files: &'a Files,
    pub selection: &'a Selection,
    /// The messages and records that classes may be generated from.
    pub schema_names: &'a [SchemaName],
    /// Where the payloads go.
    pub schemas: &'a mut Schemas,
}

pub struct Found {
    pub events: Vec<Event>,
    /// By their positions in `schema_names`.
    pub schemas: BTreeMap<usize, Uses>,
    /// The names of the received types that the repository does not define.
    pub imported: Vec<(String, Receiver)>,
    /// The files with a literal that is published to a topic which is not known.
    pub unnamed_literals: BTreeSet<String>,
    pub gaps: Vec<Gap>,
    /// Each file with a file whose types it uses.
    pub uses: BTreeSet<(String, String)>,
}

/// The sides are read together, since a type that may be an event on one is compiled on all.
pub fn read(sides: Vec<Side<'_>>, cache: &Sources) -> Vec<Found> {
    let files: Vec<Vec<&Arc<SourceFile>>> = sides.iter().map(|side| side.files.iter().collect()).collect();
    let sources: Vec<_> = files.iter().map(|files| cache.of(files)).collect();
    let program = |index: usize| Program::new(&sources[index], &others(&files[index]), sides[index].schema_names);
    let programs: Vec<Program<'_>> = (0..sides.len()).map(program).collect();
    let discoveries: Vec<Discovery<'_>> =
        programs.iter().zip(&sides).map(|(program, side)| discovery::discover(program, side.selection)).collect();
    let possible = discoveries.iter().flat_map(|found| &found.types).filter(|(_, candidate)| candidate.is_possible());
    let wanted: BTreeSet<(&str, Language)> =
        possible.map(|(decl, _)| (decl.own.name.as_str(), decl.source.language.family())).collect();
    let former = if let [base, _] = &discoveries[..] { senders(&programs[0], base) } else { Senders::new() };
    let each = sides.into_iter().zip(&programs).zip(discoveries).zip([Senders::new(), former]);
    each.map(|(((side, program), discovery), former)| compile(side, program, discovery, &wanted, &former)).collect()
}

/// The files that send each type, by its name, and each schema's class, by the schema's full name.
type Senders<'p> = BTreeMap<&'p str, Vec<&'p str>>;

fn senders<'p>(program: &Program<'p>, discovery: &Discovery<'p>) -> Senders<'p> {
    let types = discovery.types.iter().map(|(decl, candidate)| (decl.own.name.as_str(), candidate));
    let schemas = discovery.schemas.iter().map(|(index, own)| (program.schemas.all[*index].full_name.as_str(), own));
    let mut found = Senders::new();
    for (name, candidate) in types.chain(schemas) {
        candidate.own_sends().for_each(|sent| found.entry(name).or_default().push(sent.source.path()));
    }
    found
}

fn others<'f>(files: &[&'f Arc<SourceFile>]) -> Vec<&'f Arc<SourceFile>> {
    files
        .iter()
        .copied()
        .filter(|file| Language::of(&file.path).is_none() || Language::of_manifest(&file.path).is_some())
        .collect()
}

fn compile<'p>(
    side: Side<'_>,
    program: &Program<'p>,
    mut discovery: Discovery<'p>,
    wanted: &BTreeSet<(&str, Language)>,
    former: &Senders<'_>,
) -> Found {
    let is_named = |path: &str| side.selection.declare.names_in(path).next().is_some();
    discovery.types.retain(|decl, candidate| {
        wanted.contains(&(decl.name.as_str(), decl.source.language.family()))
            || is_named(decl.source.path())
            || candidate.deliveries().next().is_some()
    });
    for (name, language) in wanted {
        let namesakes = program.declaring(name, *language).filter(|source| !source.is_test).flat_map(Program::types_in);
        namesakes.filter(|decl| decl.name == *name).for_each(|decl| _ = discovery.types.entry(decl).or_default());
    }
    // The halves of a partial type are one event.
    discovery.types.sort_by_cached_key(|decl, candidate| (!candidate.is_likely(), decl.source.path(), decl.at.0));
    let mut seen = rustc_hash::FxHashSet::default();
    discovery.types.retain(|decl, _| program.halves(*decl).into_iter().filter(|half| seen.insert(*half)).count() > 0);

    let mut compiler = Compiler::new(program, side.schemas);
    let mut events = event::of_literals(program, &mut compiler, &discovery.literals);
    let is_abandoned = |name: &str, subject, candidate: &Candidate<'p>| {
        former.get(name).is_some_and(|files| {
            discovery::is_unused(program, subject, candidate, files)
                && !files::unread_language_has(side.files, declarations::last_part(name))
        })
    };
    for (decl, candidate) in &discovery.types {
        let is_abandoned = is_abandoned(&decl.name, Subject::Type(*decl), candidate);
        for mut event in event::of_type(program, &mut compiler, *decl, candidate) {
            event.uses.is_abandoned = is_abandoned;
            events.push(event);
        }
    }
    let (unseen, mut schemas) = (Candidate::default(), BTreeMap::new());
    for (index, SchemaName { full_name, .. }) in side.schema_names.iter().enumerate() {
        if let Some(candidate) =
            discovery.schemas.get(&index).or(former.contains_key(full_name.as_str()).then_some(&unseen))
        {
            let is_abandoned = is_abandoned(full_name, Subject::Schema(index), candidate);
            schemas.insert(index, Uses { is_abandoned, ..Uses::of(program, candidate) });
        }
    }
    events.sort_by(|a, b| a.at.key().cmp(&b.at.key()));
    let spoiled = compiler.spoiled.iter().map(|decl| {
        let why = match decl.source.file.flaw.filter(|_| decl.source.is_too_large()) {
            Some(flaw) => flaw.to_string(),
            None => format!("`{}` cannot be parsed, so it is not compared", decl.name),
        };
        let is_lost = decl.extent.0 == decl.at.0;
        let extent = if is_lost { decl.source.file.whole() } else { decl.source.at(decl.extent) };
        Gap::unchecked(extent, why, "mend the file, or move the type to a file of its own")
    });
    let gaps = spoiled.chain(side.files.iter().filter_map(files::unread_language));
    let gaps = gaps.filter(|gap| side.selection.holds_events(gap.path())).collect();
    Found {
        events,
        schemas,
        unnamed_literals: event::literal_senders(&discovery.literals),
        imported: usage::imported(program, &discovery.imported),
        gaps,
        uses: compiler.uses,
    }
}
