//! Takes a loosely written file and says whether it is about events, and why. No sign is proof, so several must come
//! together, and more of them where the file looks like something else.

use std::fmt::{self, Display};

use regex::Regex;

use crate::words::regex;
use crate::words::tense::{ends_in_the_past, tells_what_happened};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Hint {
    PastNames,
    DottedNames,
    Title,
    Payloads,
    Parties,
    Topics,
    Broker,
}

/// What else is called an event, or has names like those of events.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum LookAlike {
    Listeners,
    HttpApi,
    SmartContract,
    Changelog,
    Calendar,
    Deployment,
}

pub struct Evidence {
    signs: Vec<Hint>,
    look_alike: Option<LookAlike>,
}

impl Evidence {
    /// `names` are those of the would-be events in the text.
    pub fn of(text: &str, names: &[&str]) -> Self {
        let are_common = |fits: fn(&str) -> bool| {
            let fitting = names.iter().filter(|name| fits(name)).count();
            fitting > 0 && 3 * fitting >= names.len()
        };
        let mut signs = Vec::new();
        if are_common(tells_what_happened) && names.iter().any(|name| ends_in_the_past(name)) {
            signs.push(Hint::PastNames);
        } else if are_common(|name| name.contains('.')) {
            signs.push(Hint::DottedNames);
        }
        signs.extend(worded_signs().into_iter().filter(|(_, words)| words.is_match(text)).map(|(sign, _)| sign));
        let is_there = |(_, words, least): &(_, &Regex, usize)| words.find_iter(text).nth(least - 1).is_some();
        let look_alike = look_alikes().into_iter().find(is_there).map(|(kind, ..)| kind);
        // An outbox stands for a broker, unless listeners in the same program empty it.
        if look_alike != Some(LookAlike::Listeners) && !signs.contains(&Hint::Broker) && has_outbox(text) {
            signs.push(Hint::Broker);
        }
        let are_hooks = signs == [Hint::PastNames, Hint::Title] && are_hooks(text, names);
        Self { signs, look_alike: look_alike.or(are_hooks.then_some(LookAlike::Listeners)) }
    }

    pub fn is_about_events(&self) -> bool {
        let (has, count) = (|sign| self.signs.contains(&sign), self.signs.len());
        let travels = has(Hint::Broker) || has(Hint::Parties) && has(Hint::Topics);
        let is_named = has(Hint::PastNames) || has(Hint::DottedNames);
        match self.look_alike {
            Some(LookAlike::Changelog | LookAlike::Calendar | LookAlike::Deployment) => false,
            Some(LookAlike::SmartContract) => has(Hint::Broker) && is_named && count >= 4,
            Some(LookAlike::Listeners) => travels && is_named && count >= 4,
            Some(LookAlike::HttpApi)
                if [Hint::Title, Hint::Parties, Hint::Topics, Hint::Broker].into_iter().all(has) =>
            {
                true
            }
            Some(LookAlike::HttpApi) => (travels || has(Hint::Parties) && has(Hint::Title)) && is_named && count >= 4,
            None if has(Hint::PastNames) => count >= 2,
            None if has(Hint::DottedNames) => count >= 3 && (travels || has(Hint::Parties) || has(Hint::Title)),
            None => count >= 3 && (travels || has(Hint::Parties) && has(Hint::Title)),
        }
    }

    /// Whether signs that are too few to read the file are too many to pass over it in silence.
    pub fn leaves_doubt(&self) -> bool {
        let has = |sign| self.signs.contains(&sign);
        match self.look_alike {
            None => has(Hint::Broker) && self.signs.len() >= 2,
            Some(LookAlike::HttpApi | LookAlike::Listeners) => {
                has(Hint::Broker) && has(Hint::Topics) && has(Hint::Parties)
            }
            Some(_) => false,
        }
    }

    /// Whether the text shows HTTP requests, and no other way for an event to travel. A request in an example counts
    /// here, but makes no look-alike: it must not keep a page's events from being read.
    pub fn has_only_http(&self, text: &str) -> bool {
        let request = regex!(r"(?m)^[ `]*(GET|POST|PUT|PATCH|DELETE) +(/|https?:)");
        let has_messaging = self.signs.contains(&Hint::Broker) || self.signs.contains(&Hint::Topics);
        !has_messaging && (self.look_alike == Some(LookAlike::HttpApi) || request.is_match(text))
    }
}

fn has_outbox(text: &str) -> bool {
    regex!("(?i-u)outbox").is_match(text)
}

/// Classes such as `DoorOpenEvent` that are "fired", with no example, are a program's hooks.
fn are_hooks(text: &str, names: &[&str]) -> bool {
    let is_in_the_present = |name: &&str| name.strip_suffix("Event").is_some_and(|stem| !ends_in_the_past(stem));
    names.iter().all(is_in_the_present)
        && !text.contains("\":")
        && regex!("(?i)(fired|called) (when|before|after)").is_match(text)
}

fn worded_signs() -> [(Hint, &'static Regex); 5] {
    let title = regex!(concat!(
        r"(?im)^(#.*|\|[ *]*)((?-u:\b)(event(s|os?)?(?-u:\b)|ereignis)|[ée]v[ée]nement|событи|事件)",
        r#"|^\s*"?[\w-]*event(s|_?name|_?type)"?\s*:"#
    ));
    let parties = regex!(concat!(
        r"(?i)publish(e[rs]|ed (by|to|on|when))|produce(r|d by)|consum(e[drs]|id|ida)|subscribers?|emitter",
        r"|productor|produtor|publica(dor|do por)|producteur|consommateur|produzent|konsument",
        r"|продюсер|издател|потребител|подписчик|публику|生产者|消费者|发布者|订阅者|生产方|消费方"
    ));
    let broker = regex!(concat!(
        r"(?i)kafka|rabbit ?mq|rocketmq|activemq|pulsar|redpanda|jetstream|eventbridge|kinesis|service ?bus|event ?hubs",
        r"|redis streams?|masstransit|message (broker|queue)|(?-u:\b)(nats|amqp|mqtt|sqs|sns)(?-u:\b)"
    ));
    [
        (Hint::Title, title),
        (Hint::Payloads, regex!(r"(?i)payload|envelope|carga útil|charge utile|nutzlast|нагрузк|载荷|负载|信封")),
        (Hint::Parties, parties),
        (Hint::Topics, regex!(r#"(?i)topic|routing.?key|subjects?[*"]*\s*[:|]|t[óo]pico|топик|主题"#)),
        (Hint::Broker, broker),
    ]
}

/// Each with how often its words must occur. The first that fits counts, so the surest come first.
fn look_alikes() -> [(LookAlike, &'static Regex, usize); 6] {
    let changelog = regex!(r"(?i)\A\s*#+ *(change ?log|release notes|releases|what's new)|(?m)^#+ *\[unreleased\]");
    let calendar = regex!(r"(?im)(?-u:\b)(meetups?|rsvp|keynote|webinars?|hackathons?|dtstart)(?-u:\b)");
    let deployment = regex!(r"(?m)\A(?:[^`]*\n)?(replicaCount|imagePullSecrets|fullnameOverride|nameOverride):");
    let chain = regex!(r"(?i)solidity|soroban|smart contract|on-chain|uint256|(?-u:\b)(i128|emit [A-Z]\w+\()");
    let listeners = regex!(concat!(
        r#"(?i)add_?(event)?_?listener|AddEventHandler|bukkit|CustomEvent|dispatchEvent|EventEmitter|preventDefault|(?-u:\b)DOM(?-u:\b)"#,
        r#"|[.:>$](on|once|listen|emit|trigger)\(\s*(['"`]|[\w\\]+::class)|event_?dispatcher|EventServiceProvider"#,
        r"|Event::(listen|dispatch)|\\Events\\|livewire|jquery|@EventHandler|<script|add_(action|filter)\(|v-on:|nvim_"
    ));
    let http = regex!(r"(?m)^[#|].*(?-u:\b)(GET|POST|PUT|PATCH|DELETE)[ `*|]+/");
    [
        (LookAlike::Changelog, changelog, 1),
        (LookAlike::Deployment, deployment, 1),
        (LookAlike::Calendar, calendar, 3),
        (LookAlike::SmartContract, chain, 1),
        (LookAlike::Listeners, listeners, 1),
        (LookAlike::HttpApi, http, 1),
    ]
}

impl Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.signs.iter().map(|sign| match sign {
            Hint::PastNames => "names in the past tense",
            Hint::DottedNames => "dotted names",
            Hint::Title => "a heading or key about events",
            Hint::Payloads => "payloads",
            Hint::Parties => "publishers or consumers",
            Hint::Topics => "topics",
            Hint::Broker => "a broker",
        });
        match words.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => f.write_str("it has no sign of events")?,
            signs => write!(f, "it has {signs}")?,
        }
        let other = match self.look_alike {
            _ if self.is_about_events() => return Ok(()),
            None => return f.write_str(", which is too little"),
            Some(LookAlike::Listeners) => "events within one program",
            Some(LookAlike::HttpApi) => "an HTTP API",
            Some(LookAlike::SmartContract) => "a smart contract's log",
            Some(LookAlike::Changelog) => "a changelog",
            Some(LookAlike::Calendar) => "a calendar",
            Some(LookAlike::Deployment) => "a deployment's settings",
        };
        write!(f, ", but it looks like {other}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tell_what_happened_in_any_case() {
        for name in ["kiln.fired.v1", "KELP_CUT", "PedidoCriado", "commande-annulée", "SeatHoldEvent"] {
            assert!(tells_what_happened(name), "{name}");
        }
        for name in ["fan.speed", "isEnabled", "onSaved", "role-based", "created_at", "MouseEvent"] {
            assert!(!tells_what_happened(name), "{name}");
        }
    }

    #[test]
    fn a_look_alike_needs_more_signs() {
        let listeners = "# Events\nCall `addEventListener`.\n";
        let evidence = Evidence::of(listeners, &["tab.closed"]);
        assert!(!evidence.is_about_events());
        assert!(evidence.to_string().ends_with("but it looks like events within one program"));
        assert!(Evidence::of("# Events\n", &["tab.closed"]).is_about_events());
        assert!(!Evidence::of("It consumes its items.", &["DoubleEndedQueue"]).is_about_events());
        assert!(Evidence::of(&format!("{listeners}Kafka topics"), &["tab.closed"]).is_about_events());
    }

    #[test]
    fn an_outbox_is_no_broker_for_listeners_in_one_program() {
        let page = "# Events\nEach payload is kept in the outbox.\n";
        assert!(Evidence::of(page, &["TabClosed"]).to_string().ends_with("a broker"));
        assert!(!Evidence::of(&format!("{page}See `EventServiceProvider`."), &["TabClosed"]).is_about_events());
    }
}
