//! What programmers' own names suggest, where no library tells.

use crate::words::names::{is_among, is_participle, words_in};
use crate::words::{fold, regex};

/// `Event` for `OrderPlacedEventV2`.
fn last_word(name: &str) -> &str {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('V').trim_end_matches('_');
    &name[name.rfind(|c: char| c.is_ascii_uppercase()).unwrap_or(0)..]
}

/// `OrderPlacedEvent`, or `OrderEventPayload`.
pub fn names_event(name: &str) -> bool {
    let word = last_word(name);
    word == "Event"
        || matches!(word, "Message" | "Msg") && word != name
        || matches!(word, "Payload" | "Payloads" | "Data" | "Dto" | "DTO" | "Schema" | "Body" | "Contents" | "Envelope")
            && (name.contains("Event") || name.contains("Message"))
}

/// Whether a type is named as events are, or as the one beside it is.
pub fn is_named_like(name: &str, sibling: &str) -> bool {
    last_word(name) == last_word(sibling)
        || last_word(name) == "Event"
        || words_in(name).iter().skip(1).any(|word| is_participle(word))
}

/// Whether the types that extend this one are meant to be sent.
pub fn names_base_of_events(name: &str) -> bool {
    regex!(r"(?-u)Event|Messag|Msg|Notification|Notice|Command|Contract").is_match(name)
}

pub fn names_integration_event(name: &str) -> bool {
    name.contains("IntegrationEvent") && matches!(last_word(name), "Event" | "Base")
}

/// What a type is instead, if its name says that it holds no event's data.
pub fn other_role(name: &str) -> Option<&str> {
    const ROLES: &str = "Handler Handlers Consumer Listener Subscriber Publisher Producer Sender Dispatcher Emitter Bus \
        Service Manager Processor Worker Controller Client Repository Store Context Factory Builder Mapper Converter \
        Serializer Deserializer Validator Registry Router Config Configuration Settings Options Properties Props \
        Exception Error Extensions Utils Util Helper Constants Module Request Response Entity Params Args Filter Query";
    Some(last_word(name)).filter(|word| is_among(ROLES, word))
}

/// The folder or file that says that the types in it are events.
pub fn events_folder(path: &str) -> Option<&str> {
    let pattern =
        regex!(r"(?i-u)(?:^|[/._-])((?:integration_?|domain_?)?events?|messages?|msgs?|contracts)(?:/|\.[a-z]+$)");
    pattern.captures_iter(path).last().and_then(|found| found.get(1)).map(|word| word.as_str())
}

/// A word for handing something on, as in `publishOrder` or `send_event`.
pub fn has_sending_verb(name: &str) -> bool {
    regex!(r"(?i-u)publish|produce|send|emit|dispatch|enqueue|raise|notify|broadcast|fire|push").is_match(name)
}

/// `publishOrder`, which says more than `sendOrder` does.
pub fn names_publishing(name: &str) -> bool {
    regex!("(?i-u)^(publish|produce|enqueue)").is_match(name)
}

pub fn is_publishing_verb(name: &str) -> bool {
    regex!(r"(?i-u)^(publish|produce|send|emit|enqueue)(_?(event|message|all|batch)s?)?(_?(to|on)_?(topic|queue))?(_?async)?$").is_match(name)
}

/// A variable or type that may stand for a way out of the process.
pub fn suggests_bus(name: &str) -> bool {
    let other =
        regex!(r"(?i-u)http|smtp|mail|sms|socket|hub(context|clients)|mediat|memory|local|domain|commandbus|querybus");
    let bus = regex!(
        r"(?i-u)bus|publisher|sender|queue|topic|channel|exchange|stream|messag|event|transport|^(nc|js|ch|conn|client|pub)$"
    );
    names_broker(name) || bus.is_match(name) && !other.is_match(name)
}

/// A variable or type that surely does.
pub fn names_broker(name: &str) -> bool {
    regex!(r"(?i-u)kafka|producer|rabbit|amqp|nats|jetstream|sns|sqs|pubsub|pulsar|stomp|mqtt|broker|event_?bridge|service_?bus|cloudevents")
        .is_match(name)
}

/// A variable or type that does if it is handed serialized data.
pub fn names_way_out(name: &str) -> bool {
    regex!(r"(?i-u)(bus|publisher|queue|topic|exchange|eventstream)(_?(service|client|template|manager))?$|messaging")
        .is_match(name)
}

pub fn names_outbox(name: &str) -> bool {
    regex!(r"(?i-u)outbox").is_match(name)
}

pub fn is_topic_key(name: &str) -> bool {
    const KEYS: &str = "topic topicname topicarn subject routingkey queue queuename queueurl channel detailtype stream \
        destination eventtype eventname pattern";
    is_among(KEYS, &fold(name))
}

/// What travels beside the payload, or says how to send it.
pub fn is_side_key(name: &str) -> bool {
    let pattern = regex!(
        r"(?i-u)key$|id$|header|attribute|propert|metadata|option|^opts$|config|context|^ctx$|token|exchange|partition|callback|timeout|logger|^tx$"
    );
    is_topic_key(name) || pattern.is_match(name)
}

pub fn is_payload_key(name: &str) -> bool {
    regex!(r"(?i-u)(payload|body|data|value|content|message|msg|event|detail|bytes|json|record|entrie|entry)s?$|^(e|ev|evt|m|v|b)$")
        .is_match(name)
        && !regex!("(?i-u)meta_?data$").is_match(name)
}

/// A function that turns a value into what is sent.
pub fn serializes(name: &str) -> bool {
    regex!("(?i-u)seriali[sz]e|marshal|to_?json|to_?bytes|to_?payload").is_match(name)
        && !regex!("(?i-u)deseriali|unmarshal").is_match(name)
}

pub fn serves_http(path: &str) -> bool {
    regex!(r"(?i-u)(^|/)(api|controllers?|routes?|routers?|rest|http)/").is_match(path)
}

/// Whether the file serves HTTP or calls it, by the names of the usual frameworks.
pub fn speaks_http(text: &str) -> bool {
    regex!(
        r"(?-u)@(Rest)?Controller\b|\b(ControllerBase|ApiController|APIRouter|SseEmitter|RestTemplate|FeignClient)\b"
    )
    .is_match(text)
}
