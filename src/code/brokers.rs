//! The libraries that carry events, as brokers.toml describes them, and whether a repository uses one.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::language::{Language, is_foreign};
use crate::model::SourceFile;
use crate::source::{Files, Interest, Tree, load};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Library {
    pub name: String,
    pub language: Language,
    #[serde(rename = "source")]
    _source: String,
    /// Its modules, each with all below it.
    pub imports: Vec<String>,
    /// What manifests call it, where that is not among its `imports`.
    #[serde(default)]
    packages: Vec<String>,
    /// The methods that send.
    pub sends: Vec<String>,
    /// The types that have them, for where no import tells.
    #[serde(default)]
    pub clients: Vec<String>,
    /// Generic types whose last argument is what is sent.
    #[serde(default)]
    pub typed: Vec<String>,
    /// Generic types whose last argument is what is received.
    #[serde(default)]
    pub handlers: Vec<String>,
    /// Attributes of functions whose parameter is received.
    #[serde(default)]
    pub listeners: Vec<String>,
    /// Attributes of interfaces whose parameters are sent, and of functions whose result is.
    #[serde(default)]
    pub producers: Vec<String>,
    /// Base types and attributes that make a type its message.
    #[serde(default)]
    pub markers: Vec<String>,
    /// Which argument of a send is the topic, not counting Go's context.
    #[serde(default)]
    pub topic: usize,
    /// It may be given an object, which it serializes as it was set up to.
    #[serde(default)]
    pub serializes: bool,
    /// What it serializes with by default, and the options of that.
    pub serializer: Option<String>,
    #[serde(default)]
    pub options: Vec<String>,
    /// Words with which a program changes those, in ways that are not followed.
    #[serde(default)]
    pub set_up_by: Vec<String>,
    /// How much of a type's name it sends along.
    pub sends_name: Option<SentName>,
    /// It sends the name only in a project that has one of these texts, and none of the `name_switches`.
    #[serde(default)]
    pub name_needs: Vec<String>,
    #[serde(default)]
    pub name_switches: Vec<String>,
    /// It is mostly used for other things, so importing it says nothing until it sends.
    #[serde(default)]
    pub general: bool,
    /// What it dispatches never leaves the process.
    #[serde(default)]
    pub in_process: bool,
    /// Unless a file that imports a broker implements this interface of the library.
    pub relayed_by: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SentName {
    Short,
    Full,
}

impl Library {
    pub fn has_module(&self, module: &str) -> bool {
        let is_below = |rest: &str| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
        self.imports.iter().any(|own| module.strip_prefix(own.as_str()).is_some_and(is_below))
    }
}

pub fn libraries(language: Language) -> impl Iterator<Item = &'static Library> + Clone {
    all().iter().filter(move |library| library.language == language.family())
}

pub fn is_library_module(module: &str) -> bool {
    all().iter().any(|library| library.has_module(module))
}

fn all() -> &'static [Library] {
    #[derive(Deserialize)]
    struct Table {
        library: Vec<Library>,
    }
    static TABLE: LazyLock<Table> =
        LazyLock::new(|| toml::from_str(include_str!("brokers.toml")).expect("a valid built-in table"));
    &TABLE.library
}

/// No table has every library, and house libraries least of all, but most are named after their broker.
const NAMED_AFTER_A_BROKER: &str = r"(?i:[\w@./:-]*(?:kafka|rabbit_?mq|amqp|pulsar|jetstream|service_?bus|message_?broker|event_?bridge|cloudevents)|(?:[\w@./:-]*[./:_-])?(?:sqs|sns|nats))(?:[./_-]\w+)*";

/// Finds one language's brokers in text that is not parsed.
struct Patterns {
    dependency: Regex,
    import: Regex,
    /// The import of a general library, and a call of one of its sends.
    general: Option<(Regex, Regex)>,
}

impl Patterns {
    fn of(language: Language) -> &'static Self {
        type Lazy = LazyLock<Patterns, Box<dyn Fn() -> Patterns + Send + Sync>>;
        static ALL: LazyLock<BTreeMap<Language, Lazy>> = LazyLock::new(|| {
            let lazy = |language| (language, Lazy::new(Box::new(move || Patterns::new(language))));
            all().iter().map(|library| lazy(library.language)).collect()
        });
        &ALL[&language.family()]
    }

    fn new(language: Language) -> Self {
        let any = |general: bool, words: fn(&Library) -> &Vec<String>| {
            let own = libraries(language).filter(|library| !library.in_process && library.general == general);
            own.flat_map(words).map(|word| regex::escape(word)).collect::<Vec<_>>().join("|")
        };
        let compile = |pattern: String| Regex::new(&format!("(?m-u){pattern}")).expect("a valid built-in pattern");
        let import = |modules: String| {
            compile(match language {
                Language::CSharp => format!(r"using (?:{modules})\b"),
                Language::Java | Language::Kotlin => format!(r"import (?:static )?(?:{modules})\b"),
                Language::Go => format!(r#""(?:{modules})\b"#),
                Language::TypeScript => format!(r#"(?:from |require\(|import\()["'](?:{modules})["'/]"#),
                Language::Python => {
                    format!(r"(?:from|import) (?:{})\b", modules.replace(r"cloud\.", r"cloud(?:\.| import )"))
                }
                Language::Rust => format!(r"\b(?:{modules})::"),
            })
        };
        let (modules, packages) = (any(false, |library| &library.imports), any(false, |library| &library.packages));
        let names = if packages.is_empty() { modules.clone() } else { format!("{modules}|{packages}") };
        let general_sends = any(true, |library| &library.sends);
        Self {
            dependency: compile(format!(r#"(?:^|["'>:\s])(?:{names}|{NAMED_AFTER_A_BROKER})\b"#)),
            import: import(format!("{modules}|{NAMED_AFTER_A_BROKER}")),
            general: (!general_sends.is_empty())
                .then(|| (import(any(true, |library| &library.imports)), compile(format!(r"\.(?:{general_sends})\(")))),
        }
    }
}

pub fn imports_broker(language: Language, text: &str) -> bool {
    let patterns = Patterns::of(language);
    patterns.import.is_match(text)
        || patterns.general.as_ref().is_some_and(|(import, send)| import.is_match(text) && send.is_match(text))
}

/// Go lists what its dependencies need too, and marks those.
pub fn depends_on_broker(language: Language, manifest: &str) -> bool {
    let dependency = &Patterns::of(language).dependency;
    let is_prose = |line: &str| crate::words::regex!(r#"(?i-u)^[\s"<]*(description|keywords|#|//|!--)"#).is_match(line);
    manifest.lines().any(|line| !line.ends_with("// indirect") && dependency.is_match(line) && !is_prose(line))
}

/// Whether a manifest depends on a broker's library, or else a source file imports one.
pub fn uses_broker(files: &Files) -> bool {
    depends_or(files.tree(), imports_broker)
}

/// Whether a manifest depends on a broker's library, or else the text of a source file passes the test.
pub(super) fn depends_or(tree: &Tree, test: fn(Language, &str) -> bool) -> bool {
    let has_any = |evidence: Evidence| {
        let tree = tree.only(tree.paths().filter(|path| evidence.in_path(path)));
        // What cannot be read may well use one, and that answer silences nothing.
        load([&tree], &evidence).map_or(true, |[found]| found.iter().next().is_some())
    };
    has_any(Evidence { language_of: Language::of_manifest, shows_broker: depends_on_broker })
        || has_any(Evidence { language_of: Language::of, shows_broker: test })
}

struct Evidence {
    language_of: fn(&str) -> Option<Language>,
    shows_broker: fn(Language, &str) -> bool,
}

impl Interest for Evidence {
    fn in_path(&self, path: &str) -> bool {
        (self.language_of)(path).is_some() && !is_foreign(path)
    }

    fn in_file(&self, file: &SourceFile) -> bool {
        (self.language_of)(&file.path).is_some_and(|language| (self.shows_broker)(language, &file.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_names_a_broker() {
        for (path, line, expected) in [
            ("a/A.csproj", r#"<PackageReference Include="MassTransit.RabbitMQ" Version="8" />"#, true),
            ("a/A.csproj", r#"<PackageReference Include="MediatR" Version="12" />"#, false),
            ("pom.xml", "<artifactId>spring-kafka</artifactId>", true),
            ("build.gradle.kts", r#"implementation("org.apache.kafka:kafka-clients:3.8.0")"#, true),
            ("go.mod", "\tgithub.com/nats-io/nats.go v1.37.0", true),
            ("go.mod", "\tgithub.com/nats-io/nats.go v1.37.0 // indirect", false),
            ("package.json", r#"    "kafkajs": "^2.2.4","#, true),
            ("package.json", r#"    "ioredis": "^5","#, false),
            ("requirements-dev.txt", "aio-pika==9.4", true),
            ("Cargo.toml", r#"async-nats = "0.38""#, true),
        ] {
            assert_eq!(depends_on_broker(Language::of_manifest(path).unwrap(), line), expected, "{line}");
        }
    }

    #[test]
    fn a_general_library_counts_only_where_it_sends() {
        assert!(!imports_broker(Language::Python, "import boto3\ns3.put_object(Key=key)\n"));
        assert!(imports_broker(Language::Python, "import boto3\nsns.publish(Message=body)\n"));
        assert!(imports_broker(Language::Python, "from google.cloud import pubsub_v1\n"));
        assert!(imports_broker(Language::TypeScript, "const { Kafka } = require('kafkajs');"));
        assert!(!imports_broker(Language::TypeScript, "import { EventEmitter } from 'node:events';"));
    }
}
