//! Takes a heading, a cell or a line, and gives the event that it names.

use super::words::{introduces_name, is_decoration, is_notice};
use crate::model::{Span, Version};
use crate::syntax::markdown::Cell;
use crate::words::tense::tells_what_happened;
use crate::words::{fold, regex};

const LONGEST: usize = 200;

#[derive(Debug, Clone)]
pub struct LooseName {
    pub text: String,
    pub span: Span,
    /// A version that stands beside it.
    pub version: Option<Version>,
    pub likeness: NameForm,
}

/// How much a name is like an event's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameForm {
    /// It could be a service's or a type's too.
    Possible,
    Dotted,
    /// A word such as "Topic:" stands beside it.
    Introduced,
    PastTense,
}

impl LooseName {
    /// `None` for a wildcard, a template, a file, or a topic of failed messages.
    pub fn new(word: &str, span: Span) -> Option<Self> {
        let text = regex!(r"(\.(data|payload|detail)|Payload|\(\))$").replace(word, "").into_owned();
        let is_other = regex!(concat!(
            r"(?i)\.(md|json|ya?ml|[jt]sx?|py|go|rs|java|kt|cs|php|rb|proto|avsc|sql|sh|toml|xml|html|com|io|org|net)$",
            r"|(^|[._-])(dl[qtx]|retry|dead.?letters?)($|[._-])|^(e\.g|i\.e|n/a|v[0-9.]+)$|^envelope\.|://"
        ));
        if text.len() > LONGEST || !regex!(r"^\p{L}\w*([./:-]+\w+)*$").is_match(&text) || is_other.is_match(&text) {
            return None;
        }
        let likeness = match &text {
            text if tells_what_happened(text) => NameForm::PastTense,
            text if text.contains('.') => NameForm::Dotted,
            _ => NameForm::Possible,
        };
        Some(Self { text, span, version: None, likeness })
    }

    pub fn stated_version(&self) -> Option<Version> {
        self.version.clone().or_else(|| split_version(&self.text).1)
    }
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
    let is_name = |word: &str| is_identifier(word) || cell.code.iter().take(8).any(|code| code == word);
    let parts = regex!(r"[(（\[]|[)）\]]|\s[-–—→|]\s|[—：]|:\s").split(&cell.text);
    let is_introduced = words_of(&cell.text).any(introduces_name);
    for (position, part) in parts.filter(|part| words_of(part).any(|word| !is_decoration(word))).enumerate() {
        let words = words_of(part).filter(|word| !is_decoration(word) && !["and", "y", "e", "и"].contains(word));
        let (named, others): (Vec<&str>, Vec<&str>) = words.partition(|word| is_name(word));
        let mut names: Vec<LooseName> =
            named.iter().take(8).filter_map(|word| LooseName::new(word, cell.span)).collect();
        // Among other words, or in a remark, only a name that could be nothing else counts.
        if !others.is_empty() || position > 0 {
            let is_marked = |name: &LooseName| cell.code.contains(&name.text) || !name.text.contains('-');
            let least = if others.is_empty() { NameForm::Dotted } else { NameForm::PastTense };
            let is_topic = |name: &LooseName| others.is_empty() && regex!("[-_]events$").is_match(&name.text);
            names.retain(|name| (name.likeness >= least || is_topic(name)) && is_marked(name));
        }
        for name in &mut names {
            name.version = version_in(&cell.text);
            if is_introduced || is_notice(&name.text) {
                name.likeness = name.likeness.max(NameForm::Introduced);
            }
        }
        if !names.is_empty() {
            return names;
        }
    }
    Vec::new()
}

/// `OrderPaid` for a heading "Order Paid Event". It counts only with fields, and if nothing else names them.
pub fn in_plain_heading(cell: &Cell) -> Option<LooseName> {
    let lead = crate::syntax::phrases::without_remark(&cell.text);
    let words: Vec<&str> = words_of(lead).filter(|word| !is_decoration(word)).collect();
    let [_, .., last] = words[..] else { return None };
    let capital = |word: &&str| {
        let mut letters = word.chars();
        String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
    };
    let is_event = words.len() <= 4
        && !super::words::speaks_of_events(words[0])
        && (tells_what_happened(&format!("it.{last}")) || lead.ends_with(" Event"));
    if !is_event {
        return None;
    }
    let name = LooseName::new(&words.iter().map(capital).collect::<String>(), cell.span)?;
    Some(LooseName { version: version_in(&cell.text), likeness: NameForm::Introduced, ..name })
}

/// The names in a table's cell or a label's value.
pub fn in_cell(cell: &Cell) -> Vec<LooseName> {
    let lead = crate::syntax::phrases::without_remarks(&cell.text);
    let mut words = cell.coded();
    if words.is_empty() {
        words = words_of(&lead).map(str::to_owned).collect();
        if !words.iter().all(|word| is_identifier(word)) {
            return Vec::new();
        }
    }
    let version = version_in(&cell.text);
    let first = |code: &String| LooseName::new(code.split([' ', '@']).next()?.trim_matches(['"', '\'']), cell.span);
    words.iter().filter_map(first).map(|name| LooseName { version: version.clone(), ..name }).collect()
}

/// The name that a line starts with, as in "`order.paid`: sent by billing", and the rest of the line.
pub fn at_start(line: &Cell) -> Option<(LooseName, &str)> {
    let found =
        regex!(r"^([\w./:-]*\w)(?: \(?v[0-9.]+\)?)?($|:\s|:$|：|\s*[(（{—–→]|\s-+>?\s)").captures(&line.text)?;
    let word = found.get(1)?;
    let is_coded = line.code.first().is_some_and(|code| code.starts_with(word.as_str()));
    if !is_identifier(word.as_str()) || word.as_str().contains(['-', '/']) && !is_coded {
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
