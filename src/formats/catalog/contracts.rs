//! Makes contracts of the entries of one document. A flaw ends a formal entry, and only narrows a loose one.

use rustc_hash::FxHashMap;

use super::entry::{CatalogEntry, ListedAs};
use super::labels::{self, EntryBody};
use super::payload::{self, PayloadSource};
use super::words::{CatalogWords, PAYLOAD, is_file_name, is_name};
use crate::contract::{Authority, Contract, FormatInfo, Layout, Sign, Weight};
use crate::formats::common::shorthand::{FieldList, SharedTypes, Shorthand, Strictness, is_line_of_fields, is_typed};
use crate::formats::common::{Reading, ReadingDepth};
use crate::model::{Located, Location, Problem};
use crate::resolve::Resolved;
use crate::schema::TypeRef;
use crate::source::folder_of;
use crate::syntax::document::Doc;
use crate::syntax::phrases::is_placeholder;
use crate::words::{fold, regex};

pub static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::Free,
    id: "catalog",
    state: "add `{key}:` to the entry",
    set_name: None,
    set_version: "set `version: \"{version}\"`",
    add_major: "add a second entry with `version: \"{version}\"`",
    set_sunset: "add `status: deprecated` and `sunset: {date}` to the entry",
    dual_publish: Some("add `dual_publish: [{yaml}]` to the new entry"),
};

/// Each takes a copy of the entry's metadata.
const MOST_VERSIONS: usize = 256;

/// Fields that are written down, and could not be read.
struct UnreadFields;

/// `None` if the entry says that it has no payload.
type EntryPayload = Result<Option<TypeRef>, UnreadFields>;

/// Why there is no payload though one is written.
enum PayloadFailure {
    Invalid(Problem),
    /// It is described in words, which is no error in any catalog.
    Prose(Problem),
}

impl From<Problem> for PayloadFailure {
    fn from(problem: Problem) -> Self {
        Self::Invalid(problem)
    }
}

pub struct CatalogDocument<'r, 'a> {
    root: Doc<'a>,
    words: &'r CatalogWords,
    /// Those of each loose entry.
    signs: &'r [Sign],
    definitions: FxHashMap<&'a str, Doc<'a>>,
    envelope: Option<TypeRef>,
    /// The topic that an informal file states once.
    topic: Option<Located<String>>,
    reading: &'r mut Reading<'a>,
}

impl<'r, 'a> CatalogDocument<'r, 'a> {
    pub fn new(
        root: Doc<'a>,
        words: &'r CatalogWords,
        shared: &SharedTypes<'a>,
        signs: &'r [Sign],
        reading: &'r mut Reading<'a>,
    ) -> Self {
        Shorthand::link_types(&mut reading.types.json, root, shared);
        let topic = root.find(&["topic"]).and_then(|topic| topic.located_text().ok());
        Self { root, words, signs, definitions: payload::definitions(root), envelope: None, topic, reading }
    }

    pub fn read(mut self, entries: &[CatalogEntry<'a>]) {
        if let Some(source) = payload::envelope(self.root, self.words) {
            self.envelope = self.lenient_payload(&source, "the envelope").unwrap_or_default();
        }
        for entry in entries {
            match versions(entry) {
                Ok(versions) => versions.into_iter().for_each(|doc| self.keep(entry, doc)),
                Err(problem) => self.fail(entry, problem),
            }
        }
    }

    fn keep(&mut self, entry: &CatalogEntry<'a>, doc: Doc<'a>) {
        match self.contract(entry, doc) {
            Ok(contract) => self.reading.describe(self.root.file, Ok(contract)),
            Err(problem) => self.fail(entry, problem),
        }
    }

    fn fail(&mut self, entry: &CatalogEntry<'a>, problem: Problem) {
        match entry.listing {
            ListedAs::Formal => self.reading.report(self.root.file, problem),
            ListedAs::Informal(_) => self.note(entry.doc.extent(), problem.message, "mend the entry"),
        }
    }

    fn note(&mut self, extent: Location, why: impl std::fmt::Display, help: impl std::fmt::Display) {
        if self.signs.iter().any(|sign| matches!(sign.weight, Weight::Proof | Weight::Strong)) {
            self.reading.leave_unchecked(extent, why, help);
        }
    }

    /// `doc` is the entry itself, or one of its `versions`, which takes from the entry what it does not state.
    fn contract(&mut self, entry: &CatalogEntry<'a>, doc: Doc<'a>) -> Result<Contract, Problem> {
        let mut contract = Contract::new(&entry.name.value, entry.name.at.clone(), doc.extent(), &FORMAT);
        contract.kind = labels::kind(entry);
        let target = match self.reading.resolver.dereference(doc) {
            Ok(Resolved::Node(target)) if target.doc.find(&PAYLOAD[..3]).is_some() => target.doc,
            Err(problem) if entry.listing == ListedAs::Formal => return Err(problem),
            _ => doc,
        };
        let body = EntryBody { entry, doc, target };
        for label in [labels::version, labels::topics, labels::others] {
            // A flaw ends a formal entry, while an informal one is read without the flawed part.
            match label(&mut contract, body, self.words) {
                Err(flaw) if entry.listing != ListedAs::Formal => self.note(flaw.at, flaw.message, "mend the entry"),
                outcome => outcome?,
            }
        }
        self.add_fields(&mut contract, body)?;
        if let (Some(TypeRef::Json(payload)), ListedAs::Formal) = (contract.schemas.payload, entry.listing) {
            let mut shorthand = Shorthand::new(&mut self.reading.types.json, Strictness::Strict);
            contract.notes.suspicions.extend(shorthand.misspelt_types(payload, self.root, &contract.extent));
        }
        if let ListedAs::Informal(key) = entry.listing {
            (contract.authority, contract.signs) = (Authority::Prose, self.signs.to_vec());
            contract.notes.read_from =
                Some(key.map_or("an entry at the top of the file".to_owned(), |key| format!("an entry under `{key}`")));
            contract.identity.anchor = Some(format!("{}#{} {}", self.root.file.path, contract.name, contract.version));
            if contract.routing.topics.is_empty() {
                contract.routing.topics.extend(self.topic.clone());
            }
        }
        Ok(contract)
    }

    fn add_fields(&mut self, contract: &mut Contract, body: EntryBody<'_, 'a>) -> Result<(), Problem> {
        let manner = if body.entry.listing == ListedAs::Formal { Strictness::Strict } else { Strictness::Loose };
        let mut read = Vec::new();
        if let Some(source) = PayloadSource::of(body, self.words) {
            let payload = self.payload(&source, &contract.name)?;
            contract.schemas.is_unread = payload.is_err();
            contract.schemas.payload = payload.unwrap_or_default();
            read.extend(source.parts.iter().map(|part| part.doc));
        }
        contract.schemas.headers = self.envelope;
        if let Some(headers) = body.find(&["headers"]).filter(|headers| headers.text().is_none()) {
            let own = self.payload(&PayloadSource::one(headers, headers, manner), &contract.name)?;
            contract.schemas.is_unread |= own.is_err() && manner == Strictness::Strict;
            let own = own.unwrap_or_default();
            contract.schemas.headers = match (own, self.envelope) {
                (Some(TypeRef::Json(own)), Some(TypeRef::Json(envelope))) => {
                    Some(TypeRef::Json(self.reading.types.json.schemas.all(vec![own, envelope], headers.key_at())))
                }
                _ => own.or(self.envelope),
            };
            read.push(headers);
        }
        // What a loose entry loses is warned of by name.
        if manner == Strictness::Loose
            || self.reading.depth == ReadingDepth::Names
            || read.iter().any(|doc| doc.identity() == body.target.identity())
        {
            return Ok(());
        }
        for stray in payload::stray_fields(body.target, &read, self.words) {
            let key = stray.key().unwrap_or_default();
            let why = format!("`{key}` of {} looks like fields, and is not read as its payload", contract.name);
            let help = format!(
                "move the fields to `payload`, or add `payload = [\"{key}\"]` under `[catalog]` in evcompat.toml"
            );
            self.note(stray.extent(), why, help);
        }
        Ok(())
    }

    fn payload(&mut self, source: &PayloadSource<'a>, event: &str) -> Result<EntryPayload, Problem> {
        if self.reading.depth == ReadingDepth::Names && source.is_in_place() {
            return Ok(Err(UnreadFields));
        }
        if source.manner == Strictness::Loose {
            return Ok(self.lenient_payload(source, event));
        }
        match self.compile(source, event) {
            Ok(payload) => Ok(Ok(payload)),
            Err(PayloadFailure::Invalid(problem)) if source.is_in_place() => {
                self.reading.report(self.root.file, problem);
                Ok(Err(UnreadFields))
            }
            Err(PayloadFailure::Invalid(problem)) => Err(problem),
            Err(PayloadFailure::Prose(problem)) => {
                self.note_unread(source, event, &problem);
                Ok(Err(UnreadFields))
            }
        }
    }

    fn lenient_payload(&mut self, source: &PayloadSource<'a>, event: &str) -> EntryPayload {
        let problem = match self.compile(source, event) {
            Ok(payload) => match payload.and_then(|payload| self.flaw_in(payload)) {
                None => return Ok(payload),
                Some(problem) => problem,
            },
            Err(PayloadFailure::Invalid(problem) | PayloadFailure::Prose(problem)) => problem,
        };
        self.note_unread(source, event, &problem);
        Err(UnreadFields)
    }

    fn compile(&mut self, source: &PayloadSource<'a>, event: &str) -> Result<Option<TypeRef>, PayloadFailure> {
        let mut shorthand = Shorthand::new(&mut self.reading.types.json, source.manner);
        let schema = match source.parts[..] {
            [FieldList { doc, required: None }] => match doc.text() {
                Some(text) if !is_line_of_fields(text) => return self.named(doc, source.manner, event),
                _ => shorthand.payload(doc, source.owner)?,
            },
            _ => shorthand.payload_in_parts(&source.parts)?,
        };
        Ok(Some(TypeRef::Json(schema)))
    }

    /// A payload that is one piece of text: nothing, a definition, a file, or a word that compares as itself.
    fn named(&mut self, doc: Doc<'a>, manner: Strictness, event: &str) -> Result<Option<TypeRef>, PayloadFailure> {
        let (text, resolver) = (doc.text().unwrap_or_default().trim(), &self.reading.resolver);
        let exists = [folder_of(&doc.file.path), ""].iter().any(|folder| resolver.file(doc.file, folder, text).is_ok());
        if !exists && (is_placeholder(text) || ["empty", "void", "null"].contains(&fold(text).as_str())) {
            return Ok(None);
        }
        if exists || is_file_name(text) || regex!(r"^\S*[/#]\S*$").is_match(text) {
            return Ok(Some(self.reading.payload_file(doc, event)?));
        }
        let json = &mut self.reading.types.json;
        let schema = match self.definitions.get(text) {
            Some(definition) => Shorthand::new(json, manner).payload(*definition, *definition)?,
            None if is_name(text) || is_typed(doc) => Shorthand::new(json, Strictness::Strict).field_type(doc)?,
            None => return Err(PayloadFailure::Prose(doc.at().problem("it is given in words"))),
        };
        Ok(Some(TypeRef::Json(schema)))
    }

    /// A broken type would otherwise stop the whole check.
    fn flaw_in(&self, payload: TypeRef) -> Option<Problem> {
        let json = &self.reading.types.json;
        let TypeRef::Json(id) = payload else { return None };
        if json.broken.is_empty() {
            return None;
        }
        json.schemas.reach(&[id], |_| true).iter().find_map(|id| json.broken.get(id)).cloned()
    }

    fn note_unread(&mut self, source: &PayloadSource<'a>, event: &str, problem: &Problem) {
        let why = format!("the fields of {event} could not be read: {}", problem.message);
        let help = "write them as a map of field to type, a list of names, or the path of a schema file";
        for part in &source.parts {
            self.note(part.doc.extent(), &why, help);
        }
        if !source.parts.iter().any(|part| part.doc.extent().contains(&problem.at)) {
            self.note(problem.at.clone(), &why, help);
        }
    }
}

/// The entry, its `versions`, or both.
fn versions<'a>(entry: &CatalogEntry<'a>) -> Result<Vec<Doc<'a>>, Problem> {
    let listed = entry.doc.find(&["versions"]).into_iter().flat_map(Doc::children);
    // Beside the entry's own payload, versions that have none are a changelog.
    let has_payload = entry.doc.find(&PAYLOAD).is_some();
    let versions: Vec<Doc<'a>> =
        listed.filter(|own| own.is_map() && (!has_payload || own.find(&PAYLOAD).is_some())).collect();
    if let Some(excess) = versions.get(MOST_VERSIONS) {
        return Err(excess.at().problem(format!("the entry has more than the limit of {MOST_VERSIONS} versions")));
    }
    let has_own = versions.is_empty() || has_payload;
    Ok(has_own.then_some(entry.doc).into_iter().chain(versions).collect())
}
