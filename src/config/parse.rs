//! Reads a configuration, lays it over the files that it extends, and points at what is wrong in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Config, PeerEntry, RuleId, Waiver, Word};
use crate::model::{Location, Problem, SourceFile};
use crate::words::{did_you_mean, regex, without_credentials};

/// What only a repository can say of itself, so that no other file supplies it.
const OWN_KEYS: [&str; 6] = ["waiver", "include", "exclude", "declare", "service", "consumes"];
/// Lists of tables, to which a repository adds its own.
const JOINED_KEYS: [&str; 2] = ["override", "peer"];

impl Config {
    /// One file, without what it extends.
    pub fn parse(file: &Arc<SourceFile>, rule_ids: &[&str]) -> Result<Self, Problem> {
        if let Some(flaw) = file.flaw {
            return Err(file.start().problem(flaw));
        }
        let config: Self = toml::from_str(&file.text).map_err(|error| problem(file, &error))?;
        config.check_entries(file, rule_ids)?;
        Ok(config)
    }

    /// `files` start with the repository's own, and each extends the next. Each has been parsed alone.
    pub fn merge(files: &[Arc<SourceFile>]) -> Result<Self, Problem> {
        let mut merged = DeTable::new();
        for (depth, file) in files.iter().enumerate().rev() {
            let mut table = DeTable::parse(&file.text).map_err(|error| problem(file, &error))?.into_inner();
            if depth > 0 {
                OWN_KEYS.into_iter().for_each(|key| drop(table.remove(key)));
            }
            lay_over(&mut merged, table);
        }
        let document = toml::de::Deserializer::from(Spanned::new(0..0, merged));
        let mut config = Self::deserialize(document).map_err(|error| files[0].start().problem(error.message()))?;
        // Of two peers with one name, the nearer file's counts.
        let by_name: indexmap::IndexMap<_, _> =
            config.peers.drain(..).map(|peer| (peer.get_ref().name.clone(), peer)).collect();
        config.peers.extend(by_name.into_values());
        config.check_whole(files)?;
        Ok(config)
    }

    /// The keys of a file that do not count where it is extended, or is a floor.
    pub fn own_keys_in(file: &SourceFile) -> Vec<&'static str> {
        let table = DeTable::parse(&file.text).map(Spanned::into_inner).unwrap_or_default();
        OWN_KEYS.into_iter().filter(|key| table.contains_key(*key)).collect()
    }

    /// The waivers of a file that may be wrong elsewhere, so that mending it does not make them new again.
    pub fn waivers_in(file: &SourceFile) -> Vec<Spanned<Waiver>> {
        #[derive(Deserialize)]
        struct Waivers {
            waiver: Vec<Spanned<Waiver>>,
        }
        toml::from_str(&file.text).map_or(Vec::new(), |found: Waivers| found.waiver)
    }

    /// The service, consumers and peers of a file that may be wrong elsewhere, or written for a later release.
    pub fn declarations_in(file: &SourceFile) -> Self {
        let mut table = DeTable::parse_recoverable(&file.text).0.into_inner();
        let service = table.get("service").and_then(|name| name.get_ref().as_str()).map(str::to_owned);
        let mut peers: Vec<Spanned<PeerEntry>> = readable_entries(table.remove("peer"), "name");
        peers.retain(|peer| peer.get_ref().mistake().is_none());
        Self { service, consumes: readable_entries(table.remove("consumes"), "event"), peers, ..Self::default() }
    }

    /// Whether two files differ in more than `[[consumes]]` and which waivers they have. Those have findings of their
    /// own, but a merged waiver that gets another date has none.
    pub fn differ_in_policy(old: Option<&SourceFile>, new: Option<&SourceFile>) -> bool {
        let policy = |file: Option<&SourceFile>| {
            let mut table: toml::Table = file.map_or("", |file| &file.text).parse().ok()?;
            table.retain(|key, _| !["waiver", "consumes"].contains(&key));
            Some(table)
        };
        let [merged, waivers] = [old, new].map(|file| file.map(Self::waivers_in).unwrap_or_default());
        let dates: FxHashMap<_, _> = merged.iter().map(|old| (old.get_ref().key(), old.get_ref().until)).collect();
        let lasts_longer = |waiver: &Waiver| dates.get(&waiver.key()).is_some_and(|until| waiver.until > *until);
        policy(old).zip(policy(new)).is_none_or(|(old, new)| old != new)
            || waivers.iter().any(|waiver| lasts_longer(waiver.get_ref()))
    }

    fn check_entries(&self, file: &Arc<SourceFile>, rule_ids: &[&str]) -> Result<(), Problem> {
        let unknown = self.rule_ids().filter(|id| !rule_ids.contains(&id.get_ref().as_str()));
        if let Some(id) = unknown.min_by_key(|id| id.span().start) {
            let expected = format!(" one of `{}`", rule_ids.join("`, `"));
            return Err(file.at(id.span()).problem(unknown_word("word", id.get_ref(), &expected)));
        }
        if let Some(waiver) = self.waivers.iter().find(|waiver| waiver.get_ref().reason.trim().is_empty()) {
            return Err(file.at(waiver.span()).problem("a waiver needs a `reason` that is not empty"));
        }
        if self.overrides.iter().any(|section| section.events.is_empty() && section.paths.is_empty()) {
            let at = place_of("[[override]]", std::slice::from_ref(file));
            return Err(at.problem("an override needs `events` or `paths`"));
        }
        for entry in &self.consumes {
            if let Some(mistake) = entry.mistake() {
                return Err(file.at(entry.event.span()).problem(mistake));
            }
        }
        let mut names = std::collections::BTreeSet::new();
        for peer in &self.peers {
            if let Some(mistake) = peer.get_ref().mistake() {
                return Err(file.at(peer.span()).problem(mistake));
            }
            if !names.insert(&peer.get_ref().name) {
                return Err(file.at(peer.span()).problem(format!("two peers are called `{}`", peer.get_ref().name)));
            }
        }
        Ok(())
    }

    /// What holds between keys, which may stand in different files.
    fn check_whole(&self, files: &[Arc<SourceFile>]) -> Result<(), Problem> {
        let wrong = |word: &str, message: &str| Err(place_of(word, files).problem(message));
        if let Some(part) = self.naming.unknown_part() {
            let known = did_you_mean(part, self.naming.parts());
            return wrong("[naming", &format!("no pattern in [naming] has a part `{{{part}}}`{known}"));
        }
        if self.envelope.as_ref().is_some_and(super::Envelope::lacks_event) {
            return wrong("[envelope", "[envelope] needs `event`, unless it has only `values`");
        }
        if self.headers.names_of(Word::Payload).next().is_some() {
            return wrong("[headers", "a header cannot hold the `payload`");
        }
        if self.code.iter().any(|code| code.include.is_none()) {
            return wrong("[code", "[code] needs `include`");
        }
        if self.code.iter().flat_map(|code| &code.registered).any(|pattern| pattern.captures_len() < 2) {
            return wrong("registered", "`registered` needs a group in parentheses around the name");
        }
        Ok(())
    }

    fn rule_ids(&self) -> impl Iterator<Item = &RuleId> {
        let tables = self.overrides.iter().map(|section| &section.rules).chain([&self.rules]);
        tables.flat_map(BTreeMap::keys).chain(self.waivers.iter().map(|waiver| &waiver.get_ref().rule))
    }
}

/// Each table of the list that has the key `required`, without the keys that this release cannot read.
fn readable_entries<'t, T: Deserialize<'t>>(list: Option<Spanned<DeValue<'t>>>, required: &str) -> Vec<T> {
    let entry = |item: Spanned<DeValue<'t>>| {
        let table = item.get_ref().as_table()?;
        let read = |is_kept: &dyn Fn(&str) -> bool| {
            let kept = table.iter().filter(|(key, _)| is_kept(key.get_ref()));
            let kept = DeValue::Table(kept.map(|(key, value)| (key.clone(), value.clone())).collect());
            T::deserialize(toml::de::ValueDeserializer::from(Spanned::new(item.span(), kept))).ok()
        };
        read(&|_| true).or_else(|| read(&|key| read(&|other| other == required || other == key).is_some()))
    };
    let Some(DeValue::Array(items)) = list.map(Spanned::into_inner) else { return Vec::new() };
    items.into_iter().filter_map(entry).collect()
}

/// Tables merge by key, and any other value of `upper` replaces that of `lower`.
fn lay_over<'t>(lower: &mut DeTable<'t>, upper: DeTable<'t>) {
    for (key, value) in upper {
        let (span, is_joined) = (value.span(), JOINED_KEYS.contains(&key.get_ref().as_ref()));
        match (lower.get_mut(&key).map(Spanned::get_mut), value.into_inner()) {
            (Some(DeValue::Table(below)), DeValue::Table(above)) => lay_over(below, above),
            (Some(DeValue::Array(below)), DeValue::Array(above)) if is_joined => {
                above.into_iter().for_each(|item| below.push(item));
            }
            (_, value) => drop(lower.insert(key, Spanned::new(span, value))),
        }
    }
}

/// In the first file that has the word.
fn place_of(word: &str, files: &[Arc<SourceFile>]) -> Location {
    let found = files.iter().find_map(|file| file.text.find(word).map(|at| file.at(at..at + word.len())));
    found.unwrap_or_else(|| files[0].start())
}

fn problem(file: &Arc<SourceFile>, error: &toml::de::Error) -> Problem {
    let at = file.at(error.span().unwrap_or_default());
    if file.text[file.line_around(at.span.start())].contains('\u{a0}') {
        return at.problem("the line holds a non-breaking space; type an ordinary one");
    }
    at.problem(with_nearest_spelling(&without_credentials(error.message())))
}

/// Shortens serde's list of every allowed word to the one that was probably meant.
fn with_nearest_spelling(message: &str) -> String {
    let Some(found) = regex!(r"(?s)^unknown (field|variant) `(.*?)`, expected(.*)").captures(message) else {
        return message.trim().to_owned();
    };
    unknown_word(if &found[1] == "field" { "key" } else { "word" }, &found[2], found[3].trim_end())
}

/// `expected` has each allowed word in backticks.
fn unknown_word(what: &str, typed: &str, expected: &str) -> String {
    match did_you_mean(typed, expected.split('`').skip(1).step_by(2)) {
        hint if hint.is_empty() => format!("unknown {what} `{typed}`; expected{expected}"),
        hint => format!("unknown {what} `{typed}`{hint}"),
    }
}
