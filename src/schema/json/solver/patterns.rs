//! JSON Schema's regular expressions, as automata. Lookaround and backreferences have none, nor has `\cX`, which
//! validators read in different ways.

use std::rc::Rc;

use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson;
use regex_automata::{MatchKind, meta};
use regex_syntax::hir::{Class, Hir, HirKind};
use rustc_hash::FxHashMap;

const NFA_BYTES: usize = 4 << 20;
const DFA_BYTES: usize = 8 << 20;
const SPACE: &str = r"\t\n\x0B\x0C\r \xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}";

pub struct Automaton {
    matcher: meta::Regex,
    /// Anchored, and accepts at the end of every string in which the pattern matches somewhere.
    pub dfa: DFA,
    /// The characters at which the pattern starts to treat characters differently.
    pub boundaries: Vec<char>,
}

#[derive(Default)]
pub struct Automata {
    compiled: FxHashMap<String, Option<Rc<Automaton>>>,
    /// Gives no answer for escapes that many validators cannot compile.
    pub portable_only: bool,
}

impl Automata {
    pub fn get(&mut self, pattern: &str) -> Option<Rc<Automaton>> {
        if !self.compiled.contains_key(pattern) {
            self.compiled.insert(pattern.to_owned(), Automaton::new(&translate(pattern)).map(Rc::new));
        }
        self.compiled[pattern].clone()
    }

    pub fn is_match(&mut self, pattern: &str, text: &str) -> Option<bool> {
        if self.portable_only && [r"\p", r"\P", r"\u{"].iter().any(|escape| pattern.contains(escape)) {
            return None;
        }
        Some(self.get(pattern)?.matcher.is_match(text))
    }
}

impl Automaton {
    /// From a pattern in the syntax of the `regex` crate.
    pub fn new(pattern: &str) -> Option<Self> {
        let hir = regex_syntax::parse(pattern).ok()?;
        let matcher = meta::Builder::new()
            .configure(meta::Config::new().nfa_size_limit(Some(NFA_BYTES)))
            .build_from_hir(&hir)
            .ok()?;
        // A full cache is an error here, since clearing it would invalidate the states that a search holds.
        let config =
            DFA::config().match_kind(MatchKind::All).cache_capacity(DFA_BYTES).minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder()
            .configure(config)
            .thompson(thompson::Config::new().nfa_size_limit(Some(NFA_BYTES)))
            .build(&format!("(?s:.*)(?:{pattern})(?s:.*)"))
            .ok()?;
        let mut boundaries = Vec::new();
        collect_boundaries(&hir, &mut boundaries);
        Some(Self { matcher, dfa, boundaries })
    }
}

fn collect_boundaries(hir: &Hir, boundaries: &mut Vec<char>) {
    let mut range = |first: char, last: char| boundaries.extend([first].into_iter().chain((last..=char::MAX).nth(1)));
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).chars().for_each(|c| range(c, c)),
        HirKind::Class(Class::Unicode(class)) => class.iter().for_each(|r| range(r.start(), r.end())),
        HirKind::Class(Class::Bytes(class)) => class.iter().for_each(|r| range(r.start().into(), r.end().into())),
        HirKind::Look(_) => {
            [('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z'), ('\n', '\n')].into_iter().for_each(|(a, b)| range(a, b))
        }
        other => other.subs().iter().for_each(|inner| collect_boundaries(inner, boundaries)),
    }
}

/// From ECMA-262 to the `regex` crate, whose `\d`, `\w` and `\b` are not ASCII and whose classes nest.
fn translate(pattern: &str) -> String {
    let (mut translated, mut in_class) = (String::new(), false);
    let mut rest = pattern;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        let piece = match character {
            '\\' => {
                let Some(escaped) = rest.chars().next() else { return "\\".to_owned() };
                rest = &rest[escaped.len_utf8()..];
                match escaped {
                    'd' | 'D' | 'w' | 'W' | 's' | 'S' => {
                        let members =
                            ["0-9", "0-9A-Za-z_", SPACE]["dws".find(escaped.to_ascii_lowercase()).unwrap_or(0)];
                        format!("[{}{members}]", if escaped.is_uppercase() { "^" } else { "" })
                    }
                    'b' if in_class => r"\x08".to_owned(),
                    'b' | 'B' => format!(r"(?-u:\{escaped})"),
                    '0' => r"\x00".to_owned(),
                    'p' | 'P' | 'u'
                        if rest.starts_with('{')
                            && let Some(end) = rest.find('}') =>
                    {
                        let (braces, after) = rest.split_at(end + 1);
                        rest = after;
                        format!("\\{escaped}{braces}")
                    }
                    'u' if let Some((piece, after)) = surrogates(rest, &translated, in_class) => {
                        rest = after;
                        piece
                    }
                    other if other.is_ascii_alphanumeric() => format!("\\{other}"),
                    other => regex_syntax::escape(&other.to_string()),
                }
            }
            '[' if !in_class && (rest.starts_with(']') || rest.starts_with("^]")) => {
                let nothing = rest.starts_with(']');
                rest = &rest[if nothing { 1 } else { 2 }..];
                if nothing { r"[^\x00-\x{10FFFF}]" } else { "(?s:.)" }.to_owned()
            }
            '[' | '&' | '~' if in_class => format!("\\{character}"),
            '-' if in_class
                && (translated.ends_with(['-', ']'])
                    && !translated.ends_with("\\-")
                    && !translated.ends_with("\\]")) =>
            {
                r"\-".to_owned()
            }
            '[' | ']' if in_class != (character == '[') => {
                in_class = !in_class;
                character.to_string()
            }
            '.' if !in_class => r"[^\n\r\x{2028}\x{2029}]".to_owned(),
            '{' if !in_class && !crate::words::regex!(r"^[0-9]+(,[0-9]*)?\}").is_match(rest) => r"\{".to_owned(),
            other => other.to_string(),
        };
        translated.push_str(&piece);
    }
    translated
}

/// Reads on after a `\u` that names a surrogate, which no string holds alone: a pair of them, or in a class the range
/// of them all. Gives the translation and the rest.
fn surrogates<'p>(rest: &'p str, before: &str, in_class: bool) -> Option<(String, &'p str)> {
    let found = crate::words::regex!(r"^([dD][89abAB][[:xdigit:]]{2})(-?)\\u([[:xdigit:]]{4})").captures(rest)?;
    let [first, second] = [1, 3].map(|group| u16::from_str_radix(&found[group], 16).unwrap_or_default());
    let piece = match (&found[2], first, second) {
        ("", ..) => char::decode_utf16([first, second]).next()?.ok()?.to_string(),
        _ if !in_class || before.ends_with('-') => return None,
        (_, 0xD800, 0xDFFF) => r"[^\x00-\x{10FFFF}]".to_owned(),
        (_, 0xD800, 0xE000..) => format!(r"\uE000-\u{second:04X}"),
        _ => return None,
    };
    Some((piece, &rest[found[0].len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_in_javascript() {
        let mut patterns = Automata::default();
        for (pattern, text, expected) in [
            (r"^\d+$", "٣", Some(false)),
            (r"^[\w-.]+$", "a-b.c", Some(true)),
            (r"^[[a&&b]+$", "[&", Some(true)),
            (r"^\cC$", "\u{3}", None),
            (r"^a{b}\/$", "a{b}/", Some(true)),
            (r"^\p{L}$", "я", Some(true)),
            (r"^.$", "\r", Some(false)),
            (r"^[^\ud800-\udfff]$", "я", Some(true)),
            (r"^\ud83d\ude00$", "😀", Some(true)),
            (r"^[\ud800-\udbff][\udc00-\udfff]$", "😀", None),
            (r"b", "abc", Some(true)),
            (r"^(?!a)", "b", None),
        ] {
            assert_eq!(patterns.is_match(pattern, text), expected, "{pattern}");
        }
    }
}
