//! Validators write patterns in RE2's syntax, which is translated here so that they can be matched and compared.

use std::cell::RefCell;

use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind, Look};
use rustc_hash::FxHashMap;

use crate::schema::json::pattern_includes;
use crate::words::regex;

/// Whether `wide` matches every string that `narrow` matches, the empty one aside.
pub fn includes(wide: &str, narrow: &str) -> Option<bool> {
    let [wide, narrow] = [wide, narrow].map(|pattern| javascript(&regex_syntax::parse(&translate(pattern)).ok()?));
    pattern_includes(&format!("{}|^$", wide?), &narrow?)
}

pub fn is_match(pattern: &str, text: &str) -> Option<bool> {
    thread_local! {
        /// Only contracts hold patterns, so this does not grow with the events.
        static COMPILED: RefCell<FxHashMap<String, Option<Regex>>> = RefCell::default();
    }
    COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(pattern) {
            compiled.insert(pattern.to_owned(), Regex::new(&translate(pattern)).ok());
        }
        Some(compiled[pattern].as_ref()?.is_match(text))
    })
}

/// To the syntax of the `regex` crate, whose `\d`, `\w`, `\s` and `\b` are not ASCII and whose classes nest.
fn translate(mut rest: &str) -> String {
    let mut translated = String::new();
    while let Some(character) = take(&mut rest) {
        translated += &match character {
            '\\' => escape(&mut rest),
            '[' => class(&mut rest),
            '{' if !regex!(r"^[0-9]+(,[0-9]*)?\}").is_match(rest) => r"\{".to_owned(),
            other => other.to_string(),
        };
    }
    translated
}

fn take(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

fn take_match<'t>(rest: &mut &'t str, pattern: &Regex) -> Option<&'t str> {
    let (found, after) = rest.split_at(pattern.find(rest)?.end());
    *rest = after;
    Some(found)
}

/// What follows a backslash.
fn escape(rest: &mut &str) -> String {
    if let Some(octal) = take_match(rest, regex!("^(?:0[0-7]{0,2}|[1-7][0-7]{1,2})")) {
        return format!(r"\x{{{:x}}}", u32::from_str_radix(octal, 8).unwrap_or_default());
    }
    if let Some(long) = take_match(rest, regex!(r"^(?:[pPx]\{[^}]*\}|[pP][A-Z]|x[0-9A-Fa-f]{2})")) {
        return format!(r"\{}", long.replace("p{^", "P{"));
    }
    match take(rest) {
        Some('Q') => {
            let (quoted, after) = rest.split_once(r"\E").unwrap_or((rest, ""));
            *rest = after;
            regex_syntax::escape(quoted)
        }
        Some('d') => "[0-9]".to_owned(),
        Some('D') => "[^0-9]".to_owned(),
        Some('w') => "[[:word:]]".to_owned(),
        Some('W') => "[^[:word:]]".to_owned(),
        Some('s') => r"[\t\n\f\r ]".to_owned(),
        Some('S') => r"[^\t\n\f\r ]".to_owned(),
        Some(boundary @ ('b' | 'B')) => format!(r"(?-u:\{boundary})"),
        Some(letter) if letter.is_ascii_alphanumeric() => format!(r"\{letter}"),
        Some(mark) => regex_syntax::escape(&mark.to_string()),
        None => r"\".to_owned(),
    }
}

/// What follows a `[`, up to its `]`.
fn class(rest: &mut &str) -> String {
    let negation = take_match(rest, regex!(r"^\^")).unwrap_or_default();
    let mut members = String::new();
    // A bracket that comes first is a member.
    while members.is_empty() || !rest.starts_with(']') {
        let Some(first) = member(rest) else { return "[".to_owned() };
        members += &first;
        let is_set = first.starts_with('[') || first.to_lowercase().starts_with(r"\p");
        if !is_set && rest.starts_with('-') && !rest.starts_with("-]") {
            take(rest);
            members += &format!("-{}", member(rest).unwrap_or_default());
        }
    }
    take(rest);
    format!("[{negation}{members}]")
}

fn member(rest: &mut &str) -> Option<String> {
    if let Some(named) = take_match(rest, regex!(r"^\[:\^?[a-z]+:\]")) {
        return Some(named.to_owned());
    }
    Some(match take(rest)? {
        '\\' => escape(rest),
        other => regex_syntax::escape(&other.to_string()),
    })
}

/// The same pattern in the syntax of JSON Schema. That has no anchors for lines.
fn javascript(pattern: &Hir) -> Option<String> {
    let plain = |c: char| if c.is_ascii() { format!(r"\x{:02x}", u32::from(c)) } else { c.to_string() };
    let parts = || pattern.kind().subs().iter().map(javascript).collect::<Option<Vec<_>>>();
    Some(match pattern.kind() {
        HirKind::Empty => String::new(),
        HirKind::Literal(literal) => str::from_utf8(&literal.0).ok()?.chars().map(plain).collect(),
        HirKind::Class(Class::Unicode(class)) => {
            let ranges = class.iter().map(|range| format!("{}-{}", plain(range.start()), plain(range.end())));
            format!("[{}]", ranges.collect::<String>())
        }
        HirKind::Look(Look::Start) => "^".to_owned(),
        HirKind::Look(Look::End) => "$".to_owned(),
        HirKind::Look(Look::WordAscii) => r"\b".to_owned(),
        HirKind::Look(Look::WordAsciiNegate) => r"\B".to_owned(),
        HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => return None,
        HirKind::Repetition(repeated) => {
            let most = repeated.max.map(|most| most.to_string()).unwrap_or_default();
            format!("(?:{}){{{},{most}}}", parts()?.concat(), repeated.min)
        }
        HirKind::Capture(_) | HirKind::Concat(_) => parts()?.concat(),
        HirKind::Alternation(_) => format!("(?:{})", parts()?.join("|")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_spellings_match_the_same_strings() {
        for (a, b) in [
            (r"^[[:alpha:]]+$", r"\A[A-Za-z]+\z"),
            (r"^.$", r"^[^\n]$"),
            (r"^(?i)ab$", r"^[aA][bB]$"),
            (r"^\s\d$", r"^[ \t\r\n\f][0-9]$"),
            (r"^\Qa.b\E$", r"^(?P<name>a)\.\142$"),
            (r"^[]\w-.&&]$", r"^[&.\]0-9A-Z_a-z-]$"),
            (r"^a{x}\<$", r"^a\{x\}<$"),
            (r"^\p{^Greek}$", r"^\P{Greek}$"),
        ] {
            assert_eq!([includes(a, b), includes(b, a)], [Some(true); 2], "{a}");
        }
    }

    #[test]
    fn a_narrower_pattern_is_told_from_one_that_cannot_be_read() {
        assert_eq!(includes(r"^[^\r\n]*$", "^.*$"), Some(false));
        assert_eq!(includes("^.*$", "(?s)^.*$"), Some(false));
        assert_eq!(includes("(?m)^a$", "^a$"), None);
        assert_eq!(includes("[a", "a"), None);
    }
}
