//! What the words, the title and the path of a loose file say about it as a whole.

use std::sync::LazyLock;

use regex::{Regex, RegexSet};

use crate::contract::{Sign, Weight};
use crate::model::Span;
use crate::source::{file_name, folder_of};
use crate::syntax::file_type::without_extension;
use crate::words::names::{is_among, words_in};
use crate::words::regex;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    Broker,
    Outbox,
    Parties,
    Topics,
    Payloads,
    Listeners,
    Hooks,
    SmartContract,
    Request,
    /// A request in a heading or a row, which is then what the page describes.
    Endpoint,
    Program,
    HtmlTable,
}

const WORDS: [(Cue, &str); 11] = [
    (
        Cue::Broker,
        concat!(
            r"(?i-u)kafka|rabbit ?mq|rocketmq|activemq|pulsar|redpanda|jetstream|eventbridge|kinesis|service ?bus",
            r"|event ?hubs|redis streams?|masstransit|message (broker|queue)|\b(nats|amqp|mqtt|sqs|sns)\b"
        ),
    ),
    (Cue::Outbox, "(?i-u)outbox"),
    (
        Cue::Parties,
        concat!(
            r"(?i)publish(e[rs]|ed (by|to|on|when))|produce(r|d by)|consum(e[drs]|id|ida)|subscribers?|emitter",
            r"|productor|produtor|publica(dor|do por)|producteur|consommateur|produzent|konsument",
            r"|продюсер|издател|потребител|подписчик|публику|生产者|消费者|发布者|订阅者|生产方|消费方"
        ),
    ),
    (Cue::Topics, r#"(?i)topic|routing.?key|subjects?[*"]* *[:|]|t[óo]pico|топик|主题"#),
    (Cue::Payloads, r"(?i)payload|envelope|carga útil|charge utile|nutzlast|нагрузк|载荷|负载|信封"),
    (
        Cue::Listeners,
        concat!(
            r"(?i-u)add_?(event)?_?listener|AddEventHandler|bukkit|CustomEvent|dispatchEvent|EventEmitter|preventDefault",
            r#"|\bDOM\b|[.:>$](on|once|listen|emit|trigger)\(\s*(['"`]|[\w\\]+::class)|event_?dispatcher|nvim_|v-on:"#,
            r"|EventServiceProvider|Event::(listen|dispatch)|\\Events\\|livewire|jquery|@EventHandler|<script",
            r"|add_(action|filter)\("
        ),
    ),
    (Cue::Hooks, "(?i-u)(fired|called) (when|before|after)"),
    (Cue::SmartContract, r"(?i-u)solidity|soroban|smart contract|on-chain|uint256|\b(i128|emit [A-Z]\w+\()"),
    (Cue::Request, r"(?-u)\b(GET|POST|PUT|PATCH|DELETE)[ `*|]+(/|https?:)"),
    (Cue::Program, r"(?m)^ *(import |using [A-Z]|from [a-z_.]+ import |func |def |await |npm i|pip install|go get )"),
    (Cue::HtmlTable, "(?i-u)<table"),
];

/// Where each cue first stands in a text.
#[derive(Default)]
pub struct Cues([Option<Span>; Cue::HtmlTable as usize + 1]);

impl Cues {
    pub fn of(text: &str) -> Self {
        // The text is searched once, and only what is found is asked which cue it is.
        static PATTERNS: LazyLock<(Regex, RegexSet)> = LazyLock::new(|| {
            let each = WORDS.map(|(_, words)| format!("(?:{words})"));
            Regex::new(&each.join("|")).ok().zip(RegexSet::new(each).ok()).expect("valid built-in patterns")
        });
        let mut cues = Self::default();
        for found in PATTERNS.0.find_iter(text) {
            let is_prominent =
                || text[..found.start()].rsplit('\n').next().is_some_and(|line| line.starts_with(['#', '|']));
            for index in PATTERNS.1.matches(found.as_str()) {
                let cue = WORDS[index].0;
                let is_endpoint = cue == Cue::Request && !cues.has(Cue::Endpoint) && is_prominent();
                for cue in [cue].into_iter().chain(is_endpoint.then_some(Cue::Endpoint)) {
                    cues.0[cue as usize].get_or_insert(found.range().into());
                }
            }
        }
        // An outbox stands for a broker, unless listeners in the same program empty it.
        if !cues.has(Cue::Listeners) {
            cues.0[Cue::Broker as usize] = cues.at(Cue::Broker).or(cues.at(Cue::Outbox));
        }
        cues
    }

    pub fn at(&self, cue: Cue) -> Option<Span> {
        self.0[cue as usize]
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.at(cue).is_some()
    }

    /// Whether what it describes leaves the program.
    pub fn travels(&self) -> bool {
        self.has(Cue::Broker) || self.has(Cue::Parties) && self.has(Cue::Topics)
    }
}

/// Whether a title or a file's name is about events, and not about a style of programming.
pub fn names_events(title: &str) -> bool {
    let words = regex!(
        r"(?i)prevent|eventual|event[-_ ]?(driven|sourc|loop)|(?<own>event|[ée]v[ée]nement|ereignis|событи|事件)"
    );
    words.is_match(title) && words.captures_iter(title).any(|found| found.name("own").is_some())
}

/// Whether it is about events if the file names a broker too.
pub fn names_messaging(title: &str) -> bool {
    regex!(r"(?i)topic|subject|messag|kafka|rabbit|(?-u:\b)(nats|mq(tt)?|amqp)(?-u:\b)|t[óo]pico|топик").is_match(title)
}

/// A plan, a report, a guide or a decision record mentions events, and something else defines them.
pub fn against_by_path(path: &str) -> Option<Sign> {
    let kinds = "adr adrs archive archived backlog decision decisions guide guides plan planning plans prd proposal proposals \
        report reports rfc rfcs roadmap sprint sprints stories summary tasks todo tutorial tutorials";
    let (folders, name) = (folder_of(path).split('/'), without_extension(file_name(path)));
    let kind_of = |place: &str| words_in(place).pop().filter(|word| is_among(kinds, word));
    // A service may be called `reports`, so a folder counts only among documents. A tracking plan is a contract.
    let among_documents = folders.skip_while(|folder| !folder.starts_with('.') && !is_among("doc docs specs", folder));
    let is_contract = regex!("(?i)^tracking.?plan$").is_match(name);
    let kind = among_documents.chain((!is_contract).then_some(name)).find_map(kind_of)?;
    Some(Sign::new(Weight::Against, format!("`{kind}` in its path suggests that it only mentions events")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outbox_is_no_broker_for_listeners_in_one_program() {
        let page = "Each payload is kept in the outbox.\n";
        assert!(Cues::of(page).travels());
        assert!(!Cues::of(&format!("{page}See `EventServiceProvider`.")).travels());
    }

    #[test]
    fn a_word_within_a_path_is_no_kind_of_page() {
        for path in
            ["docs/adr/0002-naming.md", "docs/sprint-3-backlog.md", "FIX_SUMMARY.md", "docs/tracking-plans/a.md"]
        {
            assert!(against_by_path(path).is_some(), "{path}");
        }
        for path in ["docs/plan-events.md", "services/reports/events.md", "docs/tracking-plan.md"] {
            assert!(against_by_path(path).is_none(), "{path}");
        }
    }
}
