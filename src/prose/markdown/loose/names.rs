//! Which words of a heading, a cell or a line name an event.

use std::borrow::Cow;

use super::words::{introduces_name, is_decoration, is_notice};
use crate::model::{Span, Version};
use crate::syntax::markdown::Cell;
use crate::syntax::phrases::{is_placeholder, without_remark, without_remarks};
use crate::words::tense::tells_what_happened;
use crate::words::{fold, regex};

const LONGEST: usize = 200;
/// More make a sentence.
const MOST_WORDS: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct LooseName {
    pub text: String,
    pub span: Span,
    /// A version that stands beside it.
    pub version: Option<Version>,
    pub likeness: NameForm,
    /// Whether it is made of the words of a sentence, which may be reworded.
    pub is_in_words: bool,
}

/// How much a name is like an event's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameForm {
    /// It could be a service's or a type's too.
    #[default]
    Possible,
    Dotted,
    /// A word such as "Topic:" stands beside it.
    Introduced,
    PastTense,
}

impl LooseName {
    /// `None` for a wildcard, a file, a function, a field's path, a variable, or a topic of failed messages.
    pub fn new(word: &str, span: Span) -> Option<Self> {
        let text =
            [".data", ".payload", ".detail", "Payload"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word);
        let text = text.strip_suffix("()").filter(|name| name.starts_with(char::is_uppercase)).unwrap_or(text);
        let is_other = regex!(concat!(
            r"(?i:\.(md|json|ya?ml|[jt]sx?|py|go|rs|java|kt|cs|php|rb|proto|avsc|sql|sh|toml|xml|html|com|io|org|net)$",
            r"|^(e\.g|i\.e|n/a|v[0-9.]+)$|^envelope\.|://)|^(GET|POST|PUT|PATCH)$",
            r"|^([A-Z0-9]+_)*(TOPIC|QUEUE|EXCHANGE|URL|HOST|PORT|SERVERS|BROKERS)$|^(KAFKA|RABBITMQ|NATS|EVENT_TOPIC)_[A-Z_]+$"
        ));
        let shape = regex!(r"^\p{L}\w*([./:-]+\w+)*$|^\p{L}[\w-]*(([./]\{\w+\})*[./][\w-]+)+([./]\{\w+\})*$");
        if text.len() > LONGEST || !shape.is_match(text) || is_other.is_match(text) || is_of_failures(text) {
            return None;
        }
        let likeness = match text.split_once('.') {
            _ if tells_what_happened(text) => NameForm::PastTense,
            Some(("data" | "payload" | "detail" | "body" | "metadata" | "headers", _)) => return None,
            Some(_) => NameForm::Dotted,
            None => NameForm::Possible,
        };
        // A parameter's name is no part of a subject.
        let text =
            if text.contains('{') { regex!(r"\{\w+\}").replace_all(text, "*").into_owned() } else { text.to_owned() };
        Some(Self { text, span, likeness, ..Self::default() })
    }

    /// Whether it names a stream of many events, as `orders.events` does.
    pub fn is_of_many(&self) -> bool {
        self.text.strip_suffix("events").is_some_and(|stem| stem.ends_with(['.', '-', '_']))
    }

    pub fn stated_version(&self) -> Option<Version> {
        self.version.clone().or_else(|| split_version(&self.text).1)
    }
}

/// `orders.dlq` and `retry.order.paid` hold failed messages, while `pickup_retry_scheduled` is an event.
pub fn is_of_failures(name: &str) -> bool {
    let marker = regex!(r"(?i)(^|[._-])(dl[qtx]|retry|dead.?letters?)($|[._-])").find(name);
    marker.is_some_and(|marker| marker.start() == 0 || !tells_what_happened(&name[marker.start()..]))
}

pub fn split_version(name: &str) -> (String, Option<Version>) {
    match (Version::split_name(name), Version::split_suffix(name)) {
        ((_, None), (stem, version)) => (stem.to_owned(), version),
        (split, _) => split,
    }
}

/// One for all spellings: `order.paid.v1`, `ORDER_PAID` and `OrderPaidEvent`.
pub fn key(name: &str) -> String {
    let folded = fold(&split_version(name).0);
    let stem = folded.strip_suffix("integrationevent").or(folded.strip_suffix("event"));
    stem.filter(|stem| !stem.is_empty()).unwrap_or(&folded).to_owned()
}

/// Whether a word has several parts, which no word of a sentence has.
pub fn is_identifier(word: &str) -> bool {
    regex!(r"\w[._/:]\w|\p{Ll}[0-9]*\p{Lu}|^[\p{Ll}0-9]+(-[\p{Ll}0-9]+)+$|^\p{Lu}+(-\p{Lu}{2,})+$|\p{Lu}{2}\p{Ll}{2}")
        .is_match(word)
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = regex!(r"[\w{<*$][\w./:{}<>*$-]*").find_iter(text);
    words.map(|word| word.as_str().trim_end_matches(['.', ':', '-'])).filter(|word| !is_numbering(word))
}

fn is_numbering(word: &str) -> bool {
    regex!(r"^(\p{Lu}{0,3}-?[0-9][0-9.]*\p{Ll}?|\p{Lu}|[IVX]+|v[0-9.]+|\p{No}|[0-9]\W*\p{M}+)$").is_match(word)
}

fn version_in(text: &str) -> Option<Version> {
    let stated = regex!(r"(?i)[\s(\[,@](v[0-9]+(?:\.[0-9]+)*)\b|vers(?:i[oó]n|[aã]o):? ([0-9]+(?:\.[0-9]+)*)");
    Version::parse(stated.captures(text)?.iter().skip(1).flatten().next()?.as_str())
}

/// The names in a heading such as "3.1 Event: `order.paid` (v2)" or "`door.opened` / `door.closed`".
pub fn in_heading(cell: &Cell) -> Vec<LooseName> {
    let text = spelled_out(&cell.text);
    let several = Some(in_part(&without_remarks(&text).replace(" | ", " "), true, cell)).filter(|names| {
        names.len() > 1 && !text.contains([':', '→', '—']) && names.iter().all(|name| name.likeness >= NameForm::Dotted)
    });
    let parts = regex!(r"[(（\[]|[)）\]]|\s[-–—→|]\s|[—：]|:\s").split(&text);
    let parts = parts.filter(|part| words_of(part).any(|word| !is_decoration(word))).enumerate();
    let first = || parts.map(|(position, part)| in_part(part, position == 0, cell)).find(|names| !names.is_empty());
    let mut names = several.or_else(first).unwrap_or_default();
    for name in &mut names {
        name.version = version_in(&cell.text);
        if words_of(&cell.text).any(introduces_name) || is_notice(&name.text) {
            name.likeness = name.likeness.max(NameForm::Introduced);
        }
    }
    names
}

/// `door.opened door.closed` for `door.opened/closed`, `door.{opened,closed}` and `door.opened / .closed`.
fn spelled_out(heading: &str) -> Cow<'_, str> {
    let endings = regex!(r"((?:[\w-]+\.)+)(\{\w+(?:[,|] ?\w+)+\}|\w+(?:(?:[/|]| [/|] \.)\w+)+(?:$|\s))");
    let dotted = endings.replace(heading, |found: &regex::Captures<'_>| {
        let words = found[2].split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        String::from_iter(words.map(|word| format!("{}{word} ", &found[1])))
    });
    let is_pair = |word: &str| word.contains('/') && word.split('/').all(tells_what_happened);
    if dotted.split(' ').any(is_pair) { dotted.replace('/', " ").into() } else { dotted }
}

fn in_part(part: &str, is_first: bool, heading: &Cell) -> Vec<LooseName> {
    let is_coded = |word: &str| heading.code.iter().take(8).any(|code| code == word);
    let words = words_of(part).filter(|word| !is_decoration(word));
    let (named, others): (Vec<&str>, Vec<&str>) = words.partition(|word| is_identifier(word) || is_coded(word));
    let mut names: Vec<LooseName> =
        named.iter().take(8).filter_map(|word| LooseName::new(word, heading.span)).collect();
    // One short word among several names joins them, in any language.
    let stand_alone = others.is_empty() || names.len() > 1 && others.len() == 1 && others[0].chars().count() <= 4;
    // Among other words, or in a remark, only a name that could be nothing else counts.
    if !stand_alone || !is_first {
        let is_sure = |name: &LooseName| match stand_alone {
            true => name.likeness >= NameForm::Dotted || name.is_of_many() || name.text.ends_with("Event"),
            false => name.likeness == NameForm::PastTense,
        };
        names.retain(|name| is_sure(name) && (is_coded(&name.text) || !name.text.contains('-')));
    }
    names
}

/// `OrderPaid` for a heading "Order Paid Event". It counts only with fields, and if nothing else names them.
pub fn in_plain_heading(cell: &Cell) -> Option<LooseName> {
    let lead = without_remark(&cell.text);
    let words: Vec<&str> = words_of(lead).filter(|word| !is_decoration(word)).collect();
    let last = words.last().filter(|_| words.len() <= MOST_WORDS)?;
    let capital = |word: &&str| {
        let mut letters = word.chars();
        String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
    };
    let is_event = (2..=4).contains(&words.len())
        && !super::words::speaks_of_events(words[0])
        && (tells_what_happened(&format!("it.{last}")) || lead.ends_with(" Event"));
    let likeness = if is_event { NameForm::Introduced } else { NameForm::Possible };
    let name = LooseName::new(&words.iter().map(capital).collect::<String>(), cell.span)?;
    Some(LooseName { version: version_in(&cell.text), likeness, is_in_words: true, ..name })
}

/// A cell below the header "Event" is a name, however it is written. Analytics plans give each word a capital.
pub fn in_event_cell(cell: &Cell) -> Option<LooseName> {
    let text = without_remark(&cell.text).trim_matches('"');
    let is_phrase = regex!(r"^\p{L}\w*( [\w&-]+)*$").is_match(text) && text.split(' ').count() <= MOST_WORDS;
    if !is_phrase || is_placeholder(text) {
        return None;
    }
    let capitals = text.split(' ').filter(|word| word.starts_with(char::is_uppercase)).count();
    let is_in_words = capitals < 2 && cell.code.is_empty();
    let likeness = if !is_in_words && tells_what_happened(text) { NameForm::PastTense } else { NameForm::Possible };
    Some(LooseName { text: text.to_owned(), span: cell.span, version: None, likeness, is_in_words })
}

/// The names in a table's cell or a label's value.
pub fn in_cell(cell: &Cell) -> Vec<LooseName> {
    if let Some(name) =
        LooseName::new(&cell.text, cell.span).filter(|_| !cell.code.is_empty() || is_identifier(&cell.text))
    {
        return vec![name];
    }
    let mut words = cell.coded();
    if words.is_empty() {
        words = words_of(&without_remarks(&cell.text)).map(str::to_owned).collect();
        if !words.iter().all(|word| is_identifier(word)) {
            return Vec::new();
        }
    }
    let version = version_in(&cell.text);
    let first = |code: &String| {
        let word = code.split([' ', '@']).next()?.trim_matches(['"', '\'']);
        // `Order Paid` is one name.
        LooseName::new(word, cell.span).filter(|_| !code.contains(' ') || is_identifier(word))
    };
    words.iter().filter_map(first).map(|name| LooseName { version: version.clone(), ..name }).collect()
}

/// The name that a line starts with, as in "`order.paid`: sent by billing", and the rest of the line.
pub fn at_start(line: &Cell) -> Option<(LooseName, &str)> {
    let found =
        regex!(r"^([\w./:-]*\w)(?: \(?v[0-9.]+\)?)?($|:\s|:$|：|\s*[(（{—–→]|\s-+>?\s)").captures(&line.text)?;
    let word = found.get(1)?;
    let is_coded = line.code.first().is_some_and(|code| code.starts_with(word.as_str()));
    let is_call =
        line.text[word.end()..].starts_with('(') && regex!(r"^\p{Ll}+\p{Lu}|\.\p{Ll}+\p{Lu}").is_match(word.as_str());
    if is_call || !is_identifier(word.as_str()) || word.as_str().contains(['-', '/']) && !is_coded {
        return None;
    }
    let rest = found.get(2)?.start();
    let name = LooseName { version: version_in(&line.text[..rest]), ..LooseName::new(word.as_str(), line.span)? };
    Some((name, &line.text[rest..]))
}

/// The name in the code that a line starts with, in any tense, and the rest of the line.
pub fn in_leading_code(line: &Cell) -> Option<(LooseName, &str)> {
    let code = line.code.first()?;
    let rest = line.text.strip_prefix(code.as_str())?;
    Some((LooseName::new(code, line.span)?, rest))
}
