//! The words for rows and columns, in English and Russian, and those that a team adds.

use std::sync::OnceLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::config::MarkdownHeaders;
use crate::syntax::markdown::Cell;
use crate::syntax::phrases::{without_remark, yes_or_no};
use crate::words::fold;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caption {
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

const BUILT_IN: [(Caption, &str); 20] = [
    (Caption::Event, "event type, event name, тип события, имя события"),
    (
        Caption::Version,
        "version, contract version, schema version, event version, версия, версия контракта, версия схемы",
    ),
    (Caption::Status, "status, lifecycle, статус"),
    (
        Caption::Topic,
        "topic, kafka topic, subject, channel, routing key, topics, топик, топик kafka, kafka топик, канал",
    ),
    (
        Caption::Key,
        "partitions key, partition key, partitioning key, message key, key, ключ, ключ партиции, ключ партиционирования, партиции ключ",
    ),
    (Caption::Owner, "producer, publisher, owner, продюсер, издатель, владелец"),
    (Caption::DualPublish, "dual publish, dual publishing, двойная публикация"),
    (Caption::Sunset, "sunset, sunset date, дата отключения, отключение"),
    (Caption::ReplacedBy, "replaced by, superseded by, successor, заменено на, заменён на, заменен на, замена"),
    (
        Caption::Consumer,
        "consumer, consumers, subscriber, subscribers, consumer контекст, consumer context, потребитель, потребители, подписчики",
    ),
    (
        Caption::Field,
        "field, fields, field name, property, attribute, name, parameter, payload field, json field, field path, \
         поле, поля, имя, имя поля, название, название поля, наименование, наименование поля, атрибут, параметр",
    ),
    (Caption::Type, "type, data type, field type, json type, net type, c type, type format, тип, тип данных"),
    (
        Caption::Required,
        "required, is required, required optional, req, mandatory, presence, \
         обязательность, обязательное, обязательное поле, обязательно, обязательный, обязателен, обяз",
    ),
    (Caption::Optional, "optional, необязательное"),
    (Caption::Nullable, "nullable"),
    (Caption::Description, "description, meaning, notes, comment, constraints, описание, комментарий, ограничения"),
    (Caption::Source, "source, источник"),
    (Caption::Compatibility, "compatibility, совместимость"),
    (Caption::DataClass, "data class, classification, data classification, класс данных"),
    (Caption::Rule, "rule, правило"),
];

#[derive(Debug)]
pub struct Vocabulary {
    terms: FxHashMap<String, Caption>,
    /// Compiled only if there is Markdown to read.
    event_words: OnceLock<Option<Regex>>,
}

impl Vocabulary {
    pub fn new(added: &MarkdownHeaders) -> Self {
        let built_in = BUILT_IN.iter().flat_map(|(term, words)| words.split(',').map(|word| (fold(word), *term)));
        let added = [
            (Caption::Event, &added.event),
            (Caption::Version, &added.version),
            (Caption::Status, &added.status),
            (Caption::Topic, &added.topic),
            (Caption::Key, &added.key),
            (Caption::Owner, &added.owner),
            (Caption::DualPublish, &added.dual_publish),
            (Caption::Sunset, &added.sunset),
            (Caption::ReplacedBy, &added.replaced_by),
            (Caption::Consumer, &added.consumer),
            (Caption::Field, &added.field),
            (Caption::Type, &added.r#type),
            (Caption::Required, &added.required),
            (Caption::Description, &added.description),
            (Caption::Source, &added.source),
            (Caption::Compatibility, &added.compatibility),
            (Caption::DataClass, &added.data_class),
            (Caption::Rule, &added.rule),
            (Caption::Yes, &added.yes),
            (Caption::No, &added.no),
        ];
        let added = added.into_iter().flat_map(|(term, words)| words.iter().map(move |word| (fold(word), term)));
        let terms: FxHashMap<_, _> = built_in.chain(added).filter(|(word, _)| !word.is_empty()).collect();
        Self { terms, event_words: OnceLock::new() }
    }

    fn event_pattern(&self) -> Option<Regex> {
        let names = self.terms.iter().filter(|(_, term)| **term == Caption::Event).map(|(word, _)| word.as_str());
        let spaced = |word: &str| {
            word.chars().map(|c| regex::escape(&c.to_string())).collect::<Vec<_>>().join("[ \u{a0}\t_*-]*")
        };
        let words: Vec<String> =
            names.chain(["eventcontract", "commandcontract", "контрактсобытия"]).map(spaced).collect();
        Regex::new(&format!("(?i){}", words.join("|"))).ok()
    }

    pub fn term(&self, header: &str) -> Option<Caption> {
        self.terms.get(&fold(header)).or_else(|| self.terms.get(&fold(without_remark(header)))).copied()
    }

    /// A header may carry its legend, as `Mandatory ✅ | Optional ⚪` does. Its first word then names the column.
    pub fn column_term(&self, header: &str) -> Option<Caption> {
        self.term(header).or_else(|| self.legend(header).next().map(|(term, _)| term))
    }

    /// The parts of a header that say required or optional, each with its mark, which may be empty.
    pub fn legend(&self, header: &str) -> impl Iterator<Item = (Caption, String)> {
        header.split(['|', '/', ',', ';', '(', ')']).filter_map(|part| {
            let term = self.term(part).filter(|term| matches!(term, Caption::Required | Caption::Optional))?;
            Some((term, mark_in(part)))
        })
    }

    pub fn yes_or_no(&self, cell: &str) -> Option<bool> {
        match self.term(cell) {
            Some(Caption::Yes) => Some(true),
            Some(Caption::No) => Some(false),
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

/// Where a cell has names in code marks, the words around them are a remark.
pub fn coded_or_plain(cell: &Cell) -> String {
    if cell.code.is_empty() { cell.text.clone() } else { cell.coded().join(", ") }
}
