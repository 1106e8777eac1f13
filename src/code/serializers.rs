//! Serializers, their options and each language's standard types, as serializers.toml describes them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::declarations::{Argument, Attribute, Call, Expr};
use super::language::Language;
use super::spelling::{Dialect, Naming};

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
    /// The attributes whose name and arguments are options, for a type or a member.
    pub settings: Vec<String>,
    /// The attributes that count only where members opt in.
    pub needs_opt_in: Vec<String>,
    /// The attributes that list a type's subtypes, or say how they are told apart.
    pub subtypes: Vec<String>,
    /// How the name of a method starts that decides whether a member is written.
    pub condition: Option<String>,
    pub dialect: Dialect,
    /// What holds without any option.
    pub omit: Omit,
    on: Vec<Switch>,
    /// It writes what an object stores, private or not, and calls no getter.
    pub writes_storage: bool,
}

impl std::hash::Hash for Serializer {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

#[derive(Debug, Clone, Copy)]
enum Effect {
    Naming(Naming),
    Omit(Omit),
    On(Switch),
    Off(Switch),
}

/// An option that is on or off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Switch {
    /// These say what is written.
    EnumNames,
    EnumNumbers,
    Defaults,
    Aliases,
    PublicFields,
    PrivateFields,
    QuotedNumbers,
    QuotedBooleans,
    BytesAsNumbers,
    CharactersAsText,
    /// Methods called `getX`, or `isX`, are passed over.
    NoGetters,
    NoIsGetters,
    /// Only members with an attribute from `include` are written.
    OptIn,
    Skipped,
    /// A member is written although an attribute from `ignore` is on it.
    Kept,
    /// The naming policy applies to stated names too.
    RenamesStated,
    Required,
    /// A constructor's parameter without a default is required.
    RequiredParameters,
}

/// Which values are left out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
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
    /// Whichever a function of the program picks.
    Chosen,
}

/// A serializer with its options.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Encoding {
    /// `None` if it cannot be told which of the language's serializers is used.
    pub serializer: Option<&'static Serializer>,
    /// The options below are all that there are.
    pub is_traced: bool,
    pub naming: Naming,
    /// The policy for the names of an enum's cases.
    pub enum_naming: Naming,
    pub omit: Omit,
    /// The key that tells subtypes apart, if the options name it.
    pub discriminator: Option<&'static str>,
    /// A bit for each `Switch`.
    pub switches: u32,
}

impl Encoding {
    pub fn of(serializer: &'static Serializer) -> Self {
        Self { serializer: Some(serializer), is_traced: true, ..Self::default() }.with_habits_of(serializer)
    }

    /// With what the serializer does when it is given no options.
    pub fn with_habits_of(mut self, serializer: &Serializer) -> Self {
        self.omit = serializer.omit;
        serializer.on.iter().fold(self, |encoding, switch| encoding.with(*switch))
    }

    pub fn has(self, switch: Switch) -> bool {
        self.switches & 1 << switch as u32 != 0
    }

    pub fn with(self, switch: Switch) -> Self {
        Self { switches: self.switches | 1 << switch as u32, ..self }
    }

    pub fn apply(&mut self, option: &str) {
        for effect in OPTIONS.get(option).into_iter().flatten() {
            match *effect {
                Effect::Naming(naming) => self.naming = naming,
                Effect::Omit(omit) => self.omit = omit,
                Effect::On(switch) => *self = self.with(switch),
                Effect::Off(switch) => self.switches &= !(1 << switch as u32),
            }
        }
    }

    /// Applies each name in the value.
    pub fn apply_all(&mut self, value: &Expr) {
        value.for_each_word(&mut |word| self.apply(word));
    }

    pub fn apply_attribute(&mut self, attribute: &Attribute) {
        self.apply(&format!("@{}", attribute.name));
        for Argument { name, value } in &attribute.arguments {
            match name.as_deref().and_then(|name| setting(name, value)) {
                Some(option) => self.apply(option),
                None => self.apply_all(value),
            }
        }
    }

    /// Applies the arguments of a converter for enums, whose policy names their cases and not the fields.
    pub fn apply_to_enums(&mut self, arguments: &[Argument]) {
        let mut own = Self { naming: self.enum_naming, ..*self };
        arguments.iter().for_each(|argument| own.apply_all(&argument.value));
        *self = Self { naming: self.naming, enum_naming: own.naming, ..own };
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
    /// These are text, which a decoder parses.
    Time,
    Duration,
    Decimal,
    Email,
    Bytes,
    Boolean,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Integer,
    Number,
    Any,
    List,
    /// A list, unless it holds bytes.
    Slice,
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
    options: Options,
    types: BTreeMap<Language, BTreeMap<Standard, String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    naming: BTreeMap<Naming, String>,
    omit: BTreeMap<Omit, String>,
    on: BTreeMap<Switch, String>,
    off: BTreeMap<Switch, String>,
    inert: String,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("serializers.toml")).expect("a valid built-in table"));

/// The language's usual one is first.
pub fn serializers(language: Language) -> impl Iterator<Item = &'static Serializer> + Clone {
    TABLE.serializer.iter().filter(move |serializer| serializer.languages.contains(&language))
}

static OPTIONS: LazyLock<BTreeMap<&str, Vec<Effect>>> = LazyLock::new(|| {
    let Options { naming, omit, on, off, inert } = &TABLE.options;
    let effects = (naming.iter().map(|(own, words)| (Effect::Naming(*own), words)))
        .chain(omit.iter().map(|(own, words)| (Effect::Omit(*own), words)))
        .chain(on.iter().map(|(own, words)| (Effect::On(*own), words)))
        .chain(off.iter().map(|(own, words)| (Effect::Off(*own), words)));
    let mut all: BTreeMap<&str, Vec<Effect>> = inert.split_whitespace().map(|word| (word, Vec::new())).collect();
    for (effect, words) in effects {
        words.split_whitespace().for_each(|word| all.entry(word).or_default().push(effect));
    }
    all
});

/// Whether it is an option, or the name of a setting. A name of one word, such as `content`, could be anything.
pub fn is_option(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let word = |option: &&'static str| match option.split_once('=') {
            Some((name, _)) => Some(name).filter(|name| name[1..].contains(char::is_uppercase)),
            None => Some(*option),
        };
        OPTIONS.keys().filter_map(word).collect()
    });
    WORDS.contains(word)
}

/// The option that `name = value` is, if the table has it.
pub fn setting(name: &str, value: &Expr) -> Option<&'static str> {
    let word = if let Expr::Bool(is_on) = value { Some(is_on.to_string()) } else { value.name().map(str::to_owned) };
    let options = [
        word.map(|word| format!("{name}={word}")),
        Some(format!("{name}=*")),
        value.is_true().then(|| name.to_owned()),
    ];
    options.into_iter().flatten().find_map(|option| Some(*OPTIONS.get_key_value(option.as_str())?.0))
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
