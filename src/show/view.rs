//! All that `show` says of one event, before it becomes text or JSON.

use indexmap::IndexSet;

use super::fields::{self, Row};
use super::lookup::Found;
use super::removal::Removal;
use crate::consumers::{EventParties, Party, Roster, current};
use crate::contract::{Contract, Sign, Weight};
use crate::error::{Error, Result};
use crate::model::FieldPath;
use crate::schema::outline::Outliner;
use crate::settings::Options;
use crate::words::{did_you_mean, same_word, some_of};

pub struct EventView<'a> {
    pub found: Found<'a>,
    pub description: String,
    pub parties: EventParties,
    /// Those of the version that is shown.
    pub fields: Vec<Row>,
    /// If one path was asked for, the fields are those that it leads to, and each has its removal here.
    pub removals: Option<Vec<Removal>>,
}

impl<'a> EventView<'a> {
    /// With a `path`, only those of the events that have such a field.
    pub fn all(found: Vec<Found<'a>>, path: Option<&str>, roster: &Roster<'_>, options: &Options) -> Result<Vec<Self>> {
        let views = found.into_iter().map(|found| Self::new(found, path, roster, options));
        let (views, misses): (Vec<_>, Vec<_>) = views.partition(Result::is_ok);
        if views.is_empty() { misses } else { views }.into_iter().collect()
    }

    fn new(found: Found<'a>, path: Option<&str>, roster: &Roster<'_>, options: &Options) -> Result<Self> {
        let (contract, snapshot, mut shapes) = (&found.shown, found.repository.snapshot, Vec::new());
        let mut outliner = Outliner::new(&snapshot.inventory.types, &mut shapes);
        let parts = fields::parts(contract, &mut outliner);
        let description = match parts.first().filter(|part| part.prefix.is_empty()) {
            Some(payload) if contract.notes.description.is_empty() => outliner.description(&payload.root).to_owned(),
            _ => contract.notes.description.clone(),
        };
        let (mut fields, mut removals) = (fields::rows(&parts, &shapes), None);
        if let Some(path) = path {
            let wanted = fields::at_path(&parts, &shapes, &FieldPath::new(path));
            if wanted.is_empty() {
                return Err(no_such_field(contract, path, &fields));
            }
            let context = snapshot.settings.context(options);
            removals = Some(wanted.iter().map(|field| Removal::of(&found, field, roster, &context)).collect());
            fields = wanted;
        }
        let parties = roster.parties(found.repository.peer, &found.versions);
        Ok(Self { found, description, parties, fields, removals })
    }

    /// Why it is taken for an event, or may be one.
    pub fn reasons(&self) -> Vec<String> {
        let shown = &self.found.shown;
        if shown.signs.is_empty() {
            return vec![format!("it is written as a contract ({}), and nothing speaks against it", shown.format.id)];
        }
        let reason = |sign: &Sign| {
            let against = if matches!(sign.weight, Weight::Against | Weight::OtherKind) { "but " } else { "" };
            format!("{against}{}{}", sign.what, sign.at.as_ref().map(|at| format!(" ({at})")).unwrap_or_default())
        };
        shown.signs.iter().map(reason).collect()
    }

    pub fn current(&self) -> &Contract {
        current(&self.found.versions).unwrap_or(&self.found.shown)
    }

    /// The services that are known to read the field at this path: it, a part of it, or something around it.
    pub fn readers(&self, field: &Row) -> Vec<&str> {
        let on_major = self.parties.declared.iter().filter(|party| party.is_on(&self.found.shown.version));
        let readers = on_major.filter(|party| party.fields.include(|read| FieldPath::new(read).overlaps(&field.path)));
        IndexSet::<&str>::from_iter(readers.map(|party| party.service.as_str())).into_iter().collect()
    }

    /// The consumers of the version that is shown, which may read any of its fields.
    pub fn possible_readers(&self) -> impl Iterator<Item = &Party> {
        self.parties.silent_on(&self.found.shown.version)
    }
}

/// Each once, with those that its code sends it to.
pub fn topics(contract: &Contract) -> Vec<&str> {
    contract.known_topics().into_iter().map(String::as_str).collect()
}

fn no_such_field(contract: &Contract, path: &str, fields: &[Row]) -> Error {
    let last = FieldPath::names_in(path).pop().unwrap_or_default();
    let namesakes = fields.iter().filter(|field| same_word(&field.member.name, last));
    let hint = match some_of(namesakes.map(|field| format!("`{}`", field.path)), 5) {
        none if none.is_empty() => did_you_mean(path, fields.iter().map(|field| field.path.as_str())),
        paths => format!("; did you mean {paths}?"),
    };
    Error::new(format!("{} {} has no field `{path}`{hint}", contract.name, contract.version.spoken()))
        .help("without `--field`, all fields are listed; `--version` picks another version")
}
