//! The words that loose text uses, in English, Russian, Spanish, Portuguese, French, German and Chinese.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::prose::markdown::vocabulary::{Caption, Vocabulary};
use crate::syntax::phrases::without_remark;
use crate::words::{fold, regex};

/// Labels and headers, beside those of formal contracts. Accents do not count.
const TERMS: [(Caption, &str); 15] = [
    (
        Caption::Event,
        "event, events, domain event, integration event, event class, event key, detail type, message type, command, \
         comando, событие, события, evento, eventos, tipo de evento, tipo do evento, nombre del evento, nome do evento, \
         evenement, type d'evenement, nom de l'evenement, ereignis, ereignistyp, 事件, 事件名, 事件名称, 事件类型",
    ),
    (Caption::Version, "versao, 版本"),
    (Caption::Status, "estado, statut, 状态"),
    (
        Caption::Topic,
        "topic name, nats subject, stream, exchange, routing keys, topic routing key, topico, tema, canal, \
         поток, clave de enrutamiento, chave de roteamento, sujet, cle de routage, thema, kanal, 主题, 路由键",
    ),
    (
        Caption::Key,
        "kafka key, ordering key, clave, clave de particion, chave, chave de particao, cle, schlussel, 分区键",
    ),
    (
        Caption::Owner,
        "producers, publishers, produced by, published by, emitted by, emitter, productor, productores, publicador, \
         publicado por, publica, quien publica, quem publica, emisor, produtor, produtores, emissor, producteur, emetteur, produzent, sender, кто пишет, кто публикует, \
         生产者, 生产方, 发布者, 发布方",
    ),
    (
        Caption::Consumer,
        "consumed by, subscribed by, consumer services, known consumers, consumidor, consumidores, consumido por, \
         consume, consome, quien consume, quem consome, \
         кто читает, кто слушает, suscriptores, assinantes, consommateur, consommateurs, konsument, konsumenten, empfanger, \
         消费者, 消费方, 订阅者, 订阅方",
    ),
    (
        Caption::Field,
        "payload, payloads, data, body, schema, shape, properties, attributes, column, contains, carries, includes, \
         key fields, key data, данные, campo, campos, propiedad, propriedade, atributo, datos, dados, carga util, \
         champ, champs, donnees, charge utile, feld, felder, daten, nutzlast, 字段, 字段名, 属性, 参数, 载荷, 负载, 数据",
    ),
    (Caption::Type, "tipo, tipo json, tipo de dato, tipo de dado, typ, datentyp, 类型, 数据类型"),
    (
        Caption::Required,
        "req, obligatorio, requerido, obrigatorio, obligatoire, requis, pflicht, pflichtfeld, erforderlich, \
         必填, 必需, 是否必填",
    ),
    (Caption::Optional, "opcional, optionnel, facultatif, 可选"),
    (Caption::Description, "purpose, note, descripcion, descricao, beschreibung, 说明, 描述, 含义"),
    (Caption::Sunset, "fecha de retirada, data de desativacao, date de retrait, abschaltung, 下线日期"),
    (Caption::Yes, "si, sim, oui, ja, 是"),
    (Caption::No, "nao, non, nein, 否"),
];

/// The built-in words, and those that `[markdown]` adds.
pub struct PageWords<'v>(pub &'v Vocabulary);

impl PageWords<'_> {
    pub fn term(&self, text: &str) -> Option<Caption> {
        static BUILT_IN: LazyLock<FxHashMap<String, Caption>> = LazyLock::new(|| {
            TERMS.iter().flat_map(|(term, words)| words.split(',').map(|word| (fold(word), *term))).collect()
        });
        self.0.term(text).or_else(|| BUILT_IN.get(&without_accents(&fold(without_remark(text)))).copied())
    }

    /// A header may give two words for its column, as "Event / routing key" does. The first known one counts.
    pub fn header_term(&self, text: &str) -> Option<Caption> {
        self.term(text).or_else(|| text.split('/').take(3).find_map(|part| self.term(part)))
    }

    pub fn yes_or_no(&self, text: &str) -> Option<bool> {
        match self.term(text) {
            Some(Caption::Yes | Caption::Required) => Some(true),
            Some(Caption::No | Caption::Optional) => Some(false),
            _ => self.0.yes_or_no(text),
        }
    }

    /// Whether a heading, a header or the words before a colon announce fields.
    pub fn announce_fields(&self, text: &str) -> bool {
        let fields = regex!(concat!(
            r"(?i)payload|(?-u:\b)(fields?|properties|attributes|campos|champs|felder|(event|message) (data|body))(?-u:\b)",
            r"|^(required|optional)$|поля|字段|载荷|负载"
        ));
        self.term(text) == Some(Caption::Field) && !is_vague(text) || fields.is_match(text) && !is_aside(text)
    }
}

fn without_accents(word: &str) -> String {
    let plain = [("áàâãä", 'a'), ("éèê", 'e'), ("íî", 'i'), ("óôõö", 'o'), ("úùü", 'u'), ("ç", 'c')];
    word.chars().map(|c| plain.iter().find(|(marked, _)| marked.contains(c)).map_or(c, |(_, bare)| *bare)).collect()
}

/// A header that fits events as well as fields.
pub fn is_vague(header: &str) -> bool {
    regex!("(?i)^(name|имя|название|наименование|nombre|nome|nom|名称)$").is_match(header)
}

/// Words that may stand beside a name in a heading.
pub fn is_decoration(word: &str) -> bool {
    let words = regex!(concat!(
        r"(?i)^(the|an?|of|for|de|del|do|du|kafka|nats|domain|integration|payloads?|schema|example|sample|data|body",
        r"|contract|type|name|fields|message|new|version|versi[óo]n|vers[ãa]o|ejemplo|exemplo|exemple|beispiel|пример|示例)$"
    ));
    words.is_match(word) || introduces_name(word)
}

/// Words that say that the name beside them is an event's.
pub fn introduces_name(word: &str) -> bool {
    let words = regex!(concat!(
        r"(?i)^(event|command|topic|subject|channel|stream|routing|key|evento|t[óo]pico|[ée]v[ée]nement|ereignis",
        r"|событие|топик|事件|主题)$"
    ));
    words.is_match(word)
}

/// Whether a name ends in a word for news, as `FrostWarning` does, and so needs no past tense.
pub fn is_notice(name: &str) -> bool {
    let last =
        regex!(r"[\p{Ll}_](\p{Lu}\p{Ll}+)$|_(\p{L}+)$").captures(name).and_then(|found| found.get(1).or(found.get(2)));
    let notices =
        regex!("(?i)^(alert|warning|notification|reminder|heartbeat|timeout|ready|overdue|available|o(ff|n)line)$");
    last.is_some_and(|word| notices.is_match(word.as_str()))
}

pub fn speaks_of_topic(text: &str) -> bool {
    regex!(r"(?i)(topic|subject|channel|exchange|routing key|t[óo]pico|топик|主题)[\s:：]").is_match(text)
}

pub fn speaks_of_events(text: &str) -> bool {
    regex!(r"(?i)event|topic|subject|routing|publish|t[óo]pico|[ée]v[ée]nement|ereignis|событи|топик|事件|主题")
        .is_match(text)
}

pub fn speaks_of_envelope(text: &str) -> bool {
    let words = regex!(concat!(
        r"(?i)envelop|wrapp|base ?event|(common|shared|standard|base) (event |message )?(fields|structure|format|schema)",
        r"|envoltorio|campos com|champs communs|umschlag|gemeinsame felder|об[её]ртк|конверт|общие поля|信封|(公共|通用)字段"
    ));
    words.is_match(text)
}

/// Only a message has a payload, while any type has fields.
pub fn speaks_of_payload(text: &str) -> bool {
    regex!("(?i)payload|carga [úu]til|charge utile|nutzlast|нагрузка|载荷|负载").is_match(text)
}

/// Whether a heading announces the payload of several events.
pub fn speaks_of_shared_payload(text: &str) -> bool {
    regex!(r"(?i)(shared|common) (event )?(payload|data|body)|payload (com[úu][nm]|compartid|compartilhad)")
        .is_match(text)
}

/// An exchange routes events, and is none.
pub fn is_exchange(label: &str) -> bool {
    regex!("(?i)^exchanges?( name)?$").is_match(label)
}

pub fn is_of_settings(header: &str) -> bool {
    regex!(r"(?i)^((env(ironment)? )?var(iable)?s?|env|settings?|default( value)?)$").is_match(header)
}

pub fn is_response(lead: &str) -> bool {
    regex!(r"(?i)^(response|returns|result|reply)( body| \(.*\))?:?$").is_match(lead)
}

/// "Removed events", or a name with that word as its remark.
pub fn calls_removed(heading: &str) -> bool {
    regex!(r"(?i)^\W*(removed|retired)( \w+)? (events?|topics?|messages?)$|^removed$|([(\[]|[-–—] )(removed|retired)(\W*$| in )").is_match(heading)
}

/// Whether a header stands above the parts of a database.
pub fn is_storage(header: &str) -> bool {
    regex!("(?i)^((db|database|sql) )?(tables?|columns?|collections?|tablas?|tabelas?|tabelle|таблица|表)( name)?$")
        .is_match(header)
}

/// Whether a heading, a header or the words before a colon lead away from events and their fields.
pub fn is_aside(text: &str) -> bool {
    let words = regex!(concat!(
        r"(?i)dead.?letter|consumer.?group|table of contents|^\W*contents$|change ?log|naming|convention",
        r"|(?-u:\b)(dl[qtx]s?|retry|retries|queues?|colas|filas|headers?|config(uration)?|settings|metrics|endpoints?",
        r"|apis?|(get|post|put|patch|delete) /)(?-u:\b)|^requests?( body)?:?$|очеред|заголовки|死信|重试|队列"
    ));
    words.is_match(text) || is_response(text)
}
