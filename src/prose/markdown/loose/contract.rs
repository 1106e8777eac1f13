//! All that a page says of one event, as its contract. A label that cannot be read is passed over.

use std::sync::Arc;

use indexmap::IndexSet;

use super::envelope::PageEnvelope;
use super::mention::{EventMention, Form, NamedIn};
use super::names;
use crate::contract::{Authority, Contract, FormatInfo, Layout, MessageKind, Naming};
use crate::formats::common::metadata;
use crate::formats::common::shorthand::Builder;
use crate::model::{SourceFile, Version};
use crate::prose::markdown::vocabulary::{Caption, coded_or_plain};
use crate::schema::TypeRef;
use crate::schema::json::{Assertion, NamedTypes, Note, Schemas};
use crate::syntax::markdown::Cell;
use crate::syntax::phrases::{is_placeholder, without_remark};
use crate::words::{regex, some_of};

/// In the name of a producer or a consumer.
const MOST_WORDS: usize = 4;

pub static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::Free,
    id: "markdown",
    state: "add a line `**{key}:** ...` below the event's heading, or a column for it",
    set_name: None,
    set_version: "write `**Version:** {version}` below the event's heading",
    add_major: "describe the new form in a second section, with `**Version:** {version}` below its heading",
    set_sunset: "write `**Status:** deprecated` and `**Sunset:** {date}` below the event's heading",
    dual_publish: Some("write `**Dual-publish:** {words}` below the new version's heading"),
};

pub fn of(event: &EventMention, envelope: &PageEnvelope, file: &Arc<SourceFile>, schemas: &mut Schemas) -> Contract {
    let at = file.at(event.name.span);
    let mut contract = Contract::new(&event.name.text, at.clone(), file.at(event.extent), &FORMAT);
    contract.name = names::split_version(&event.name.text).0;
    if contract.name.ends_with("Command") {
        contract.kind = MessageKind::Command;
    }
    read_versions(&mut contract, event);
    read_lifecycle(&mut contract, event);
    read_parties(&mut contract, event);
    contract.identity.anchor = Some(format!("{}#{} {}", file.path, contract.name, contract.version));
    contract.authority = Authority::Prose;
    if event.name.is_in_words {
        contract.identity.naming = Naming::Words;
    }
    contract.notes.read_from = Some(sources(event, envelope, file));
    let fields = match event.may_have_other_fields {
        _ if event.is_unread => None,
        true => envelope.around_unknown(),
        false => Some(envelope.around(&event.pieces)),
    };
    contract.schemas.is_unread = fields.is_none();
    let states_fields = !event.pieces.is_empty() || !envelope.is_empty();
    if states_fields && let Some(fields) = fields {
        let sample = schemas.leaf(Assertion::Note(Note::Sample), "example", at.clone());
        let rows = fields.into_rows(file, sample);
        let payload = Builder { schemas, defined: &NamedTypes::default() }.object(rows, &at);
        contract.schemas.is_unread = payload.is_err();
        contract.schemas.payload = payload.ok().map(TypeRef::Json);
    }
    contract
}

fn values(event: &EventMention, term: Caption) -> impl Iterator<Item = &Cell> {
    let labels = event.labels.iter().filter(move |label| label.term == term);
    labels.map(|label| &label.value).filter(|value| !is_placeholder(&value.text))
}

fn read_versions(contract: &mut Contract, event: &EventMention) {
    let (file, at) = (Arc::clone(&contract.at.file), contract.at.clone());
    let labelled =
        values(event, Caption::Version).filter_map(|cell| metadata::version(&cell.text, &file.at(cell.span)).ok());
    for (position, version) in labelled.enumerate() {
        if position == 0 {
            contract.declare_version(version);
        } else if version.value == contract.version {
            contract.mention_version(Some(version));
        }
    }
    let is_in_title = |version: &Version| {
        contract.versioning.marks.iter().all(|mark| mark.at.span != at.span) && at.text().contains(&version.to_string())
    };
    let beside = event.name.version.clone().filter(|version| is_in_title(version) && !contract.versioning.is_stated);
    contract.mention_version(beside.map(|version| at.with(version)));

    let mut seen = IndexSet::new();
    for label in &event.labels {
        for topic in label.topics().into_iter().filter(|topic| seen.insert(topic.clone())) {
            let topic = file.at(label.value.span).with(topic);
            // A topic that many events share keeps its own version while theirs move on.
            if contract.versioning.is_stated { contract.routing.topics.push(topic) } else { contract.add_topic(topic) }
        }
    }
}

fn read_lifecycle(contract: &mut Contract, event: &EventMention) {
    let file = Arc::clone(&contract.at.file);
    let status = values(event, Caption::Status).find(|cell| without_remark(&cell.text).split(' ').count() <= 3);
    contract.lifecycle.status = status.map(|cell| metadata::status(&cell.text)).unwrap_or_default();
    contract.lifecycle.sunset =
        values(event, Caption::Sunset).find_map(|cell| metadata::sunset(&cell.text, &file.at(cell.span)).ok()?);
    for cell in values(event, Caption::DualPublish) {
        let declared = metadata::dual_publish(&cell.text, &file.at(cell.span), &contract.version);
        contract.lifecycle.dual_publish.extend(declared.unwrap_or_default());
    }
    metadata::assign_sunset(contract);
    if let Some(cell) = values(event, Caption::ReplacedBy).next() {
        contract.lifecycle.replaced_by = metadata::successors(&coded_or_plain(cell), &file.at(cell.span));
    }
}

fn read_parties(contract: &mut Contract, event: &EventMention) {
    // A sentence may be reworded, so it names nobody but in its code.
    let in_cell = |cell: &Cell| {
        let names = metadata::names(cell.text.trim_end_matches('.'));
        let is_name = |name: &String| name.split(' ').count() <= MOST_WORDS;
        if names.iter().all(is_name) { names } else { Vec::from_iter(cell.code.first().cloned()) }
    };
    let named = |term| Vec::from_iter(IndexSet::<String>::from_iter(values(event, term).flat_map(in_cell)));
    (contract.parties.publishers, contract.parties.consumers) = (named(Caption::Owner), named(Caption::Consumer));
    contract.parties.owner = (!contract.parties.publishers.is_empty()).then(|| contract.parties.publishers.join(", "));
    // A key in words would change whenever they do.
    contract.routing.key = values(event, Caption::Key).find_map(|cell| {
        let key = if cell.code.is_empty() { without_remark(&cell.text).to_owned() } else { cell.coded().join(", ") };
        (!cell.code.is_empty() || regex!(r"^[\w.]+$").is_match(&key)).then(|| contract.at.file.at(cell.span).with(key))
    });
}

/// What was read from where: "the heading on line 3 and the example on line 8".
fn sources(event: &EventMention, envelope: &PageEnvelope, file: &SourceFile) -> String {
    let place = |what: &str, offset: usize| format!("the {what} on line {}", file.line_of(offset));
    let name = match event.origin {
        NamedIn::Heading => "heading",
        NamedIn::Item => "list item",
        NamedIn::Example => "name",
        NamedIn::Row | NamedIn::TopicRow | NamedIn::Reference => "row",
    };
    let pieces = event.pieces.iter().map(|piece| {
        let form = match piece.form {
            Form::Table => "table",
            Form::Code => "type",
            Form::Example => "example",
            Form::List => "list of fields",
        };
        place(form, piece.span.start())
    });
    let parts = [place(name, event.name.span.start())].into_iter().chain(pieces);
    some_of(parts.chain(envelope.start.map(|start| place("envelope", start))), 4)
}
