//! Serializers, their options and each language's standard types, as serializers.toml describes them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::declarations::{Call, Expr};
use super::language::Language;
use super::spelling::Naming;

#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct Serializer {
    pub name: String,
    languages: Vec<Language>,
    source: String,
    pub imports: Vec<String>,
    /// The calls that write their argument. `*` is any receiver.
    writes: Vec<String>,
    /// The methods that write the value that they are called on.
    pub methods: Vec<String>,
    pub reads: Vec<String>,
    /// The methods with which a type writes itself.
    pub hooks: Vec<String>,
    /// The attributes that state a name, leave a member out, take a private one in, or make one required.
    pub rename: Vec<String>,
    pub ignore: Vec<String>,
    pub include: Vec<String>,
    pub require: Vec<String>,
    /// The attributes that name hand-written serialization.
    pub convert: Vec<String>,
    pub writes_public_fields: bool,
    /// It writes what an object stores, private or not, and calls no getter.
    pub writes_storage: bool,
}

impl std::hash::Hash for Serializer {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Effect {
    Naming(Naming),
    Omit(Omit),
    EnumNames,
    Defaults,
    Aliases,
    Fields,
}

/// Which values are left out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Omit {
    #[default]
    Nothing,
    Null,
    /// Also empty strings and collections.
    Empty,
    /// Also zero and false.
    Zero,
    /// Those of members that have a default.
    Default,
}

/// A serializer with its options.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Encoding {
    /// `None` if it cannot be told which of the language's serializers is used.
    pub serializer: Option<&'static Serializer>,
    /// The options below are all that there are.
    pub is_traced: bool,
    pub naming: Naming,
    pub omit: Omit,
    pub writes_enum_names: bool,
    pub writes_defaults: bool,
    pub writes_aliases: bool,
    pub writes_fields: bool,
}

impl Encoding {
    pub fn of(serializer: &'static Serializer) -> Self {
        Self { serializer: Some(serializer), is_traced: true, ..Self::default() }
    }

    pub fn apply(&mut self, option: &str) {
        match TABLE.options.get(option) {
            Some(Effect::Naming(naming)) => self.naming = *naming,
            Some(Effect::Omit(omit)) => self.omit = *omit,
            Some(Effect::EnumNames) => self.writes_enum_names = true,
            Some(Effect::Defaults) => self.writes_defaults = true,
            Some(Effect::Aliases) => self.writes_aliases = true,
            Some(Effect::Fields) => self.writes_fields = true,
            None => {}
        }
    }

    /// Applies each name in the value.
    pub fn apply_all(&mut self, value: &Expr) {
        value.for_each_word(&mut |word| self.apply(word));
    }

    /// What holds where one type is sent in both ways.
    pub fn or(self, other: Self) -> Self {
        let serializer = self.serializer.filter(|_| self.serializer == other.serializer);
        if self == other { self } else { Self { serializer, ..Self::default() } }
    }
}

/// What a standard type is written as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standard {
    String,
    Uuid,
    DateTime,
    Date,
    /// The JVM's times, which are text, numbers or arrays as the serializer is set up.
    Moment,
    Day,
    Clock,
    Bytes,
    Boolean,
    Int8,
    Int16,
    Int32,
    Int64,
    Integer,
    Number,
    Any,
    List,
    Map,
    Nullable,
    /// It stands for its first argument.
    Transparent,
    /// TypeScript's `undefined`.
    Absent,
}

#[derive(Deserialize)]
struct Table {
    serializer: Vec<Serializer>,
    options: FxHashMap<String, Effect>,
    types: BTreeMap<Language, BTreeMap<Standard, String>>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("serializers.toml")).expect("a valid built-in table"));

/// The language's usual one is first.
pub fn serializers(language: Language) -> impl Iterator<Item = &'static Serializer> + Clone {
    TABLE.serializer.iter().filter(move |serializer| serializer.languages.contains(&language))
}

pub fn is_option(word: &str) -> bool {
    TABLE.options.contains_key(word)
}

/// The serializer that the call writes its argument with.
pub fn writer(language: Language, call: &Call) -> Option<&'static Serializer> {
    let receiver = call.receiver.as_ref()?.name().unwrap_or_default();
    let is_it = |pattern: &String| {
        pattern.split_once('.').is_some_and(|(own, method)| method == call.name && (own == "*" || own == receiver))
    };
    serializers(language).find(|serializer| !call.arguments.is_empty() && serializer.writes.iter().any(is_it))
}

pub fn standard(language: Language, name: &str) -> Option<Standard> {
    static BY_NAME: LazyLock<FxHashMap<(Language, &str), Standard>> = LazyLock::new(|| {
        let lists = TABLE.types.iter().flat_map(|(language, lists)| lists.iter().map(move |list| (*language, list)));
        lists
            .flat_map(|(language, (kind, names))| names.split(' ').map(move |name| ((language, name), *kind)))
            .collect()
    });
    let by_name: &FxHashMap<(Language, &str), Standard> = &BY_NAME;
    by_name.get(&(language.family(), name)).copied()
}
