//! The files that reading code needs, and whether a change to them can matter.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::brokers::{depends_on_broker, depends_or, imports_broker};
use super::declarations::{CONSTRUCTOR, Expr, Function, Statement};
use super::language::{Language, is_foreign};
use super::serializers::{is_option, serializers, writer};
use super::source::{Source, Sources};
use super::vocabulary;

use crate::error::Result;
use crate::model::{Gap, SourceFile};
use crate::source::{Files, Interest, Tree, load};
use crate::words::regex;

/// Source code, manifests, and the settings that say how Spring serializes.
pub struct Needed;

impl Interest for Needed {
    fn in_path(&self, path: &str) -> bool {
        (Language::of(path).is_some()
            || Language::of_manifest(path).is_some()
            || is_setting(path)
            || is_unread_language(path))
            && !is_foreign(path)
    }

    fn in_file(&self, file: &SourceFile) -> bool {
        !is_unread_language(&file.path) || speaks_of_events(file)
    }
}

fn is_setting(path: &str) -> bool {
    let name = crate::source::file_name(path);
    name.starts_with("application") && [".yml", ".yaml", ".properties"].iter().any(|end| name.ends_with(end))
}

fn is_unread_language(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, end)| ["scala", "php", "rb", "ex"].iter().any(|own| own.eq_ignore_ascii_case(end)))
}

fn speaks_of_events(file: &SourceFile) -> bool {
    regex!(r"(?i-u)kafka|rabbit|amqp|bunny|\bnats\b|\b(sns|sqs)\b|eventbridge|pulsar|pub_?sub").is_match(&file.text)
        && regex!(r"(?i-u)event|publish|produce").is_match(&file.text)
        && !super::language::is_test(&file.path)
}

pub fn unread_language(file: &Arc<SourceFile>) -> Option<Gap> {
    let (why, help) = ("it seems to publish events, and its language is not read", "describe its events in a schema");
    (is_unread_language(&file.path) && speaks_of_events(file)).then(|| Gap::unchecked(file.whole(), why, help))
}

/// Whether a file that seems to publish, and is not read, has the name.
pub fn unread_language_has(files: &Files, name: &str) -> bool {
    files.iter().any(|file| is_unread_language(&file.path) && file.text.contains(name))
}

pub fn has_source(tree: &Tree) -> bool {
    tree.paths().any(|path| (Language::of(path).is_some() || is_unread_language(path)) && !is_foreign(path))
}

/// Whether the repository uses a broker, or has a tagged type.
pub fn may_have_events(tree: &Tree) -> bool {
    depends_or(tree, |language, text| {
        imports_broker(language, text)
            || regex!(r#"(?m)(^|//|\*|""")[ \t]*@(event|command)([ \t][^#\n]*)?$"#).is_match(text)
    })
}

/// False if each changed file says the same on both sides: its declarations, its sends and its serializers' options.
pub fn is_touched(base: &Tree, head: &Tree, sources: &Sources) -> Result<bool> {
    let mut changed = base.changed_paths(head);
    changed.retain(|path| Needed.in_path(path));
    // A few at a time, since the first that differs settles it.
    for paths in changed.chunks(64) {
        let sides: [Files; 2] = load([&base.only(paths.iter().copied()), &head.only(paths.iter().copied())], &Needed)?;
        if paths.iter().any(|path| digest(sides[0].get(path), sources) != digest(sides[1].get(path), sources)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `None` if the file says nothing that matters.
fn digest(file: Option<&Arc<SourceFile>>, sources: &Sources) -> Option<u64> {
    let (file, mut hasher) = (file?, DefaultHasher::new());
    match (sources.of(&[file]).pop(), Language::of_manifest(&file.path)) {
        (Some(source), None) if source.is_test && !source.has_tag && !source.names_event => return None,
        (Some(source), None) => hash_source(&source, &mut hasher),
        (_, Some(language)) => {
            let lines =
                file.text.lines().filter(|line| regex!(r#"^module |^name|"name"|Nullable|<Using"#).is_match(line));
            (depends_on_broker(language, &file.text), lines.collect::<Vec<_>>()).hash(&mut hasher);
        }
        (None, None) if is_setting(&file.path) => {
            file.text
                .lines()
                .filter(|line| regex!("(?i-u)json|serializer|type").is_match(line))
                .for_each(|line| line.hash(&mut hasher));
        }
        (None, None) => Some(&file.text).filter(|_| speaks_of_events(file))?.hash(&mut hasher),
    }
    Some(hasher.finish())
}

fn hash_source(source: &Source, hasher: &mut DefaultHasher) {
    let module = source.module();
    (&module.imports, &module.types, module.checks_null, source.is_generated).hash(hasher);
    if !module.errors.is_empty() || source.is_too_large() {
        source.file.text.hash(hasher);
    }
    let writes = |name: &str| regex!("(?i-u)convert|seriali[sz]|adapter|marshal|json").is_match(name);
    let converters = module.types.iter().filter(|own| own.bases.iter().filter_map(|base| base.name()).any(writes));
    converters.for_each(|own| source.tokens(own.extent).hash(hasher));
    for (index, function) in module.functions.iter().enumerate() {
        let Function { name, owner, parameters, returns, modifiers, attributes, doc, .. } = function;
        (name, owner, parameters, returns, modifiers, attributes, doc).hash(hasher);
        if writes(name) || returns.name() == Some("Ok") || attributes.iter().any(|own| writes(&own.name)) {
            source.tokens(function.extent).hash(hasher);
        } else if index == 0 || may_shape_events(function, source.language) {
            function.body.hash(hasher);
        } else {
            hash_outline(function, hasher);
        }
    }
}

fn may_shape_events(function: &Function, language: Language) -> bool {
    let mut matters = function.name == CONSTRUCTOR
        || function.parameters.is_empty() && matches!(function.body[..], [Statement::Return(_)]);
    for statement in &function.body {
        statement.value().for_each(&mut |value| {
            matters |= match value {
                Expr::Object(..) => true,
                Expr::Call(call) => {
                    let receiver = call.receiver.as_ref().and_then(Expr::name).unwrap_or_default();
                    vocabulary::has_sending_verb(&call.name)
                        || [&call.name, receiver]
                            .iter()
                            .any(|name| vocabulary::names_outbox(name) || vocabulary::names_broker(name))
                        || writer(language, call).is_some()
                        || serializers(language).any(|own| own.methods.contains(&call.name))
                        || super::brokers::libraries(language).any(|own| own.sends.contains(&call.name))
                }
                _ => false,
            } || value.name().is_some_and(is_option);
        });
    }
    matters
}

/// What a function that sends nothing by itself may still hand to a wrapper: the types that it makes, and topics.
fn hash_outline(function: &Function, hasher: &mut DefaultHasher) {
    for call in function.calls() {
        if call.name.starts_with(char::is_uppercase) && call.receiver.is_none() {
            call.name.hash(hasher);
        } else if call.name.to_lowercase().ends_with("builder") {
            call.receiver.hash(hasher);
        }
        let is_topic =
            |text: &&str| call.arguments.len() > 1 && regex!(r"^[A-Za-z0-9]+([._:-][A-Za-z0-9]+)+$").is_match(text);
        call.arguments
            .iter()
            .filter_map(|argument| argument.value.as_text())
            .filter(is_topic)
            .for_each(|topic| topic.hash(hasher));
    }
}
