//! The words for rows and columns, in English and Russian, and those that a team adds.

use std::sync::OnceLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::config::MarkdownHeaders;
use crate::syntax::phrases::{without_remark, yes_or_no};
use crate::words::fold;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Term {
    Event,
    Version,
    Status,
    Topic,
    Key,
    Owner,
    DualPublish,
    Sunset,
    ReplacedBy,
    Consumer,
    Field,
    Type,
    Required,
    Optional,
    Nullable,
    Description,
    Source,
    Compatibility,
    DataClass,
    Rule,
    Yes,
    No,
}

const BUILT_IN: [(Term, &str); 20] = [
    (Term::Event, "event type, event name, тип события, имя события"),
    (Term::Version, "version, contract version, schema version, event version, версия, версия контракта, версия схемы"),
    (Term::Status, "status, lifecycle, статус"),
    (Term::Topic, "topic, kafka topic, subject, channel, routing key, topics, топик, топик kafka, kafka топик, канал"),
    (
        Term::Key,
        "partitions key, partition key, partitioning key, message key, key, ключ, ключ партиции, ключ партиционирования, партиции ключ",
    ),
    (Term::Owner, "producer, publisher, owner, продюсер, издатель, владелец"),
    (Term::DualPublish, "dual publish, dual publishing, двойная публикация"),
    (Term::Sunset, "sunset, sunset date, дата отключения, отключение"),
    (Term::ReplacedBy, "replaced by, superseded by, successor, заменено на, заменён на, заменен на, замена"),
    (
        Term::Consumer,
        "consumer, consumers, subscriber, subscribers, consumer контекст, consumer context, потребитель, потребители, подписчики",
    ),
    (
        Term::Field,
        "field, fields, field name, property, attribute, name, parameter, payload field, json field, field path, \
         поле, поля, имя, имя поля, название, название поля, наименование, наименование поля, атрибут, параметр",
    ),
    (Term::Type, "type, data type, field type, json type, net type, c type, type format, тип, тип данных"),
    (
        Term::Required,
        "required, is required, required optional, req, mandatory, presence, \
         обязательность, обязательное, обязательное поле, обязательно, обязательный, обязателен, обяз",
    ),
    (Term::Optional, "optional, необязательное"),
    (Term::Nullable, "nullable"),
    (Term::Description, "description, meaning, notes, comment, constraints, описание, комментарий, ограничения"),
    (Term::Source, "source, источник"),
    (Term::Compatibility, "compatibility, совместимость"),
    (Term::DataClass, "data class, classification, data classification, класс данных"),
    (Term::Rule, "rule, правило"),
];

#[derive(Debug)]
pub struct Vocabulary {
    terms: FxHashMap<String, Term>,
    /// Compiled only if there is Markdown to read.
    event_words: OnceLock<Option<Regex>>,
}

impl Vocabulary {
    pub fn new(added: &MarkdownHeaders) -> Self {
        let built_in = BUILT_IN.iter().flat_map(|(term, words)| words.split(',').map(|word| (fold(word), *term)));
        let added = [
            (Term::Event, &added.event),
            (Term::Version, &added.version),
            (Term::Status, &added.status),
            (Term::Topic, &added.topic),
            (Term::Key, &added.key),
            (Term::Owner, &added.owner),
            (Term::DualPublish, &added.dual_publish),
            (Term::Sunset, &added.sunset),
            (Term::ReplacedBy, &added.replaced_by),
            (Term::Consumer, &added.consumer),
            (Term::Field, &added.field),
            (Term::Type, &added.r#type),
            (Term::Required, &added.required),
            (Term::Description, &added.description),
            (Term::Source, &added.source),
            (Term::Compatibility, &added.compatibility),
            (Term::DataClass, &added.data_class),
            (Term::Rule, &added.rule),
            (Term::Yes, &added.yes),
            (Term::No, &added.no),
        ];
        let added = added.into_iter().flat_map(|(term, words)| words.iter().map(move |word| (fold(word), term)));
        let terms: FxHashMap<_, _> = built_in.chain(added).filter(|(word, _)| !word.is_empty()).collect();
        Self { terms, event_words: OnceLock::new() }
    }

    fn event_pattern(&self) -> Option<Regex> {
        let names = self.terms.iter().filter(|(_, term)| **term == Term::Event).map(|(word, _)| word.as_str());
        let spaced = |word: &str| {
            word.chars().map(|c| regex::escape(&c.to_string())).collect::<Vec<_>>().join("[ \u{a0}\t_*-]*")
        };
        let words: Vec<String> =
            names.chain(["eventcontract", "commandcontract", "контрактсобытия"]).map(spaced).collect();
        Regex::new(&format!("(?i){}", words.join("|"))).ok()
    }

    pub fn term(&self, header: &str) -> Option<Term> {
        self.terms.get(&fold(header)).or_else(|| self.terms.get(&fold(without_remark(header)))).copied()
    }

    /// A header may carry its legend, as `Mandatory ✅ | Optional ⚪` does. Its first word then names the column.
    pub fn column_term(&self, header: &str) -> Option<Term> {
        self.term(header).or_else(|| self.legend(header).next().map(|(term, _)| term))
    }

    /// The parts of a header that say required or optional, each with its mark, which may be empty.
    pub fn legend(&self, header: &str) -> impl Iterator<Item = (Term, String)> {
        header.split(['|', '/', ',', ';', '(', ')']).filter_map(|part| {
            let term = self.term(part).filter(|term| matches!(term, Term::Required | Term::Optional))?;
            Some((term, mark_in(part)))
        })
    }

    pub fn yes_or_no(&self, cell: &str) -> Option<bool> {
        match self.term(cell) {
            Some(Term::Yes) => Some(true),
            Some(Term::No) => Some(false),
            _ => yes_or_no(cell),
        }
    }

    /// False if the text surely names no event.
    pub fn may_name_event(&self, text: &str) -> bool {
        self.event_words.get_or_init(|| self.event_pattern()).as_ref().is_none_or(|words| words.is_match(text))
    }
}

/// The signs in a text that are no words and no punctuation between them.
pub fn mark_in(text: &str) -> String {
    text.chars().filter(|c| !c.is_alphanumeric() && !c.is_whitespace() && !"=:-\u{fe0f}".contains(*c)).collect()
}
