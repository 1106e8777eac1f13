//! One source file, which is always skimmed and parsed only if something needs it.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::declarations::{At, Declaration, Module};
use super::language::{Language, imports_test_framework, is_generated, is_test};
use super::{brokers, languages, vocabulary};
use crate::model::{Flaw, Location, SourceFile};

pub struct Source {
    pub file: Arc<SourceFile>,
    pub language: Language,
    pub is_test: bool,
    pub is_generated: bool,
    pub imports_broker: bool,
    /// It has `@event` or `@command`.
    pub has_tag: bool,
    /// It declares a name that suggests an event.
    pub names_event: bool,
    /// It has a word such as `publish` or `outbox`.
    pub speaks_of_sending: bool,
    /// The keys of the names that it seems to declare, or to add methods to.
    pub declared: Vec<u64>,
    /// A Bloom filter of its words.
    words: Vec<u64>,
    module: OnceLock<Module>,
}

pub fn key(word: &str) -> u64 {
    FxBuildHasher.hash_one(word)
}

impl Source {
    pub fn new(file: &Arc<SourceFile>, language: Language) -> Self {
        let (path, text) = (&file.path, &file.text);
        let mut source = Self {
            file: Arc::clone(file),
            language,
            is_test: is_test(path) || imports_test_framework(text),
            is_generated: is_generated(path, text),
            imports_broker: brokers::imports_broker(language, text),
            has_tag: crate::words::regex!("@(event|command)").is_match(text),
            names_event: false,
            speaks_of_sending: crate::words::regex!(
                "ublish|roduce[rA(]|utbox|Bus|_bus|Kafka|kafka|[sS]tomp|(Queue|_queue|Topic)\\.send|[qQ]ueue_?[uU]rl|[pP]ub[sS]ub"
            )
            .is_match(text),
            declared: Vec::new(),
            words: vec![0; (text.len() / 128 + 4).next_power_of_two()],
            module: OnceLock::new(),
        };
        source.skim(text);
        source
    }

    fn skim(&mut self, text: &str) {
        let is_letter: [bool; 256] =
            std::array::from_fn(|byte| matches!(byte as u8, b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | 0x80..));
        let (bytes, mut end, mut line_start) = (text.as_bytes(), 0, 0);
        let (mut previous, mut opener) = ("", "");
        while end < bytes.len() {
            let start = end;
            end += bytes[start..].iter().take_while(|byte| is_letter[usize::from(**byte)]).count();
            if end == start {
                end += 1;
                if bytes[start] == b'\n' {
                    (line_start, previous, opener) = (end, "", "");
                }
                continue;
            }
            let (word, next) = (&text[start..end], bytes.get(end).copied().unwrap_or_default());
            let key = key(word);
            for (slot, bit) in self.bits(key) {
                self.words[slot] |= bit;
            }
            let indent = previous.is_empty().then_some(start - line_start);
            if self.declares(previous, opener, indent, next) {
                self.declared.push(key);
                self.names_event |= word.starts_with(char::is_uppercase) && vocabulary::names_event(word);
            }
            if matches!(word, "func" | "fun" | "impl") {
                opener = word;
            } else if next == b'(' {
                opener = "";
            }
            previous = word;
        }
        self.declared.sort_unstable();
        self.declared.dedup();
    }

    /// Whether a word may be a declared name. `indent` is its column if it is the first of its line.
    fn declares(&self, previous: &str, opener: &str, indent: Option<usize>, next: u8) -> bool {
        match (self.language, previous) {
            (_, "class" | "interface" | "record" | "struct" | "enum" | "type" | "const") => true,
            (Language::Kotlin, "object" | "typealias" | "val") => true,
            (Language::TypeScript, "function" | "let" | "var" | "exports") => true,
            (Language::Python, "def") | (Language::Go, "var") | (Language::Rust, "fn" | "trait" | "static") => true,
            (Language::Kotlin, _) => opener == "fun" && next == b'(',
            (Language::Go, _) => opener == "func" || indent == Some(1) && next == b' ',
            (Language::Rust, _) => opener == "impl",
            (Language::Python, _) => indent == Some(0),
            _ => false,
        }
    }

    fn bits(&self, key: u64) -> [(usize, u64); 2] {
        let slots = self.words.len() - 1;
        [key, key >> 32].map(|half| ((half >> 6) as usize & slots, 1 << (half & 63)))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.has_key(key(word)) && memchr::memmem::find(self.file.text.as_bytes(), word.as_bytes()).is_some()
    }

    /// Whether the name stands where a base type could.
    pub fn may_extend(&self, name: &str) -> bool {
        let text = &self.file.text;
        memchr::memmem::find_iter(text.as_bytes(), name).any(|start| {
            let before = text[..start].rsplit('\n').next().unwrap_or_default();
            let after = text[start + name.len()..].split('\n').next().unwrap_or_default().trim();
            let is_first = !before.trim_start().contains([' ', '(', '=']);
            match self.language {
                Language::Go => is_first && (after.is_empty() || after.starts_with(['`', '/', '['])),
                Language::Rust => before.contains("impl"),
                _ => {
                    let ends_entry = after.is_empty() || after.starts_with([',', '{', '<', '(', '[', '&']);
                    is_first && ends_entry && !before.contains(':')
                        || crate::words::regex!(r"(?-u)\b(class|record|interface|struct|object|extends|implements|type) |^\s*[:,&]|\) *: *[\w.]*$").is_match(before)
                }
            }
        })
    }

    /// False only if it has no word with this key.
    pub fn has_key(&self, key: u64) -> bool {
        self.bits(key).iter().all(|(slot, bit)| self.words[*slot] & bit != 0)
    }

    pub fn path(&self) -> &str {
        &self.file.path
    }

    pub fn at(&self, at: At) -> Location {
        self.file.at(at.0)
    }

    pub fn is_too_large(&self) -> bool {
        self.file.flaw == Some(Flaw::TooLarge)
    }

    pub fn is_parsed(&self) -> bool {
        self.module.get().is_some()
    }

    pub fn module(&self) -> &Module {
        self.module.get_or_init(|| {
            let text = if self.is_too_large() { "" } else { &self.file.text };
            let mut module = languages::parse(self.language, self.path(), text);
            self.add_lost_types(&mut module);
            module
        })
    }

    /// A syntax error can swallow a whole declaration, which must not look as if it had been removed.
    fn add_lost_types(&self, module: &mut Module) {
        if module.errors.is_empty() && !self.is_too_large() {
            return;
        }
        let pattern = crate::words::regex!(
            r"(?m-u)^[ \t]*(?:[a-z]+ )*(?:class|interface|record|struct|enum|type|object) ([A-Z]\w*)"
        );
        let mut known: rustc_hash::FxHashSet<String> = module.types.iter().map(|own| own.name.clone()).collect();
        for name in pattern.captures_iter(&self.file.text).filter_map(|found| found.get(1)) {
            if known.insert(name.as_str().to_owned()) {
                let (at, package) = (At(name.range().into()), module.package.clone());
                let name = name.as_str().to_owned();
                module.types.push(Declaration {
                    name,
                    package,
                    is_spoiled: true,
                    at,
                    extent: at,
                    ..Declaration::default()
                });
            }
        }
    }

    pub fn tokens(&self, extent: At) -> String {
        languages::tokens(self.language, self.at(extent).text())
    }
}

/// The last version that was seen of each file, so that sides and commits share the work on it.
#[derive(Default)]
pub struct Sources(Mutex<FxHashMap<String, Arc<Source>>>);

impl Sources {
    /// Those of the files that are source code.
    pub fn of(&self, files: &[&Arc<SourceFile>]) -> Vec<Arc<Source>> {
        let known = || self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let source = |file: &&Arc<SourceFile>| {
            let language = Language::of(&file.path)?;
            let earlier = known().get(&file.path).cloned();
            let same = earlier.filter(|earlier| earlier.file.same_text(file) && earlier.file.prefix == file.prefix);
            Some(same.unwrap_or_else(|| {
                let source = Arc::new(Source::new(file, language));
                known().insert(file.path.clone(), Arc::clone(&source));
                source
            }))
        };
        files.par_iter().filter_map(source).collect()
    }
}
