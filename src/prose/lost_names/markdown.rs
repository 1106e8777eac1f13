//! The words of a page that may be names: what is marked as code, what is spelled like an identifier, the keys of
//! examples, and the first column of a table of fields.

use super::word::{Prominence, WrittenName, word_pattern};
use crate::model::Span;
use crate::syntax::markdown::{Block, Cell};
use crate::words::regex;
use crate::words::tense::tells_what_happened;

struct NameScan<'t> {
    text: &'t str,
    names: Vec<WrittenName<'t>>,
}

pub fn names<'t>(text: &'t str, blocks: &[Block]) -> Vec<WrittenName<'t>> {
    let mut page = NameScan { text, names: Vec::new() };
    let mut aside_level = None;
    for block in blocks {
        if let Block::Heading { level, cell } = block {
            aside_level = aside_level.filter(|outer| outer < level && !speaks_of_events(&cell.text));
            aside_level = aside_level.or((*level > 1 && is_aside(&cell.text)).then_some(*level));
        }
        match block {
            _ if aside_level.is_some() => {}
            Block::Heading { cell, .. } => page.words(cell, Prominence::Stated),
            Block::Table(rows) => page.table(rows),
            Block::Line(line) => page.line(line),
            Block::Code { language, span } => page.fence(language, *span),
        }
    }
    page.names
}

fn speaks_of_events(heading: &str) -> bool {
    regex!(r"(?i)event|topic|payload|messag|envelop|schema|header|\w[._]\w").is_match(heading)
        || tells_what_happened(heading)
}

/// A heading over what a team runs, and not what it sends.
fn is_aside(heading: &str) -> bool {
    let words = regex!(concat!(
        r"(?i)(?-u:\b)(retry|retries|settings|configuration|metrics|monitoring|troubleshooting|apis?|endpoints?|consumer groups?",
        r"|table of contents|change ?log|(get|post|put|patch|delete) /\w+)(?-u:\b)"
    ));
    words.is_match(heading) && !speaks_of_events(heading)
}

/// Labels and columns whose values may change freely: samples, and who takes part.
fn is_free(label: &str) -> bool {
    let words = regex!(concat!(
        r"(?i)^(example|sample|default|ejemplo|exemplo|exemple|beispiel|пример|示例|owner|team|consumer group|version$|status$",
        r"|(produc|publish|consum|subscrib)(ers?|ed by)(\(s\))?$)"
    ));
    words.is_match(label) && !regex!("(?i)payload|fields").is_match(label)
}

fn is_of_remarks(header: &str) -> bool {
    regex!(r"(?i)descri|note|meaning|purpose|when|comment|remark|trigger|beschreib|описание|说明|描述").is_match(header)
}

/// A label that says where a message goes.
fn is_of_route(label: &str) -> bool {
    let words = regex!(concat!(
        r"(?i)topic|subject|stream|channel|exchange|routing|queue|(^|\s)(key|bus|via|to|on|type|event|name)s?$",
        r"|t[óo]pico|canal|топик|主题"
    ));
    words.is_match(label)
}

fn speaks_of_contents(sentence: &str) -> bool {
    let words = regex!(concat!(
        r"(?i)field|payload|carr[iy]|includ|inclu[iy]|contain|cont[ié][em]|header|key|topic|stream|channel|exchange|queue",
        r"|publish|emit|campo|champ|feld|пол[ея]|字段"
    ));
    words.is_match(sentence)
}

/// Files, addresses, literals, types and sample ids are marked as code too.
fn is_no_name(word: &str) -> bool {
    let others = regex!(concat!(
        r"(?i)\.(md|json|ya?ml|[jt]sx?|py|go|rs|java|kt|cs|php|rb|proto|avsc|sql|sh|toml|xml|html|com|io|org|net|example)$",
        r"|://|^(e\.g|i\.e|n/a|v[0-9.]+|true|false|null)$|[_:-][0-9]{2}|[0-9]{4}",
        r"|^(string|integer|int|number|boolean|bool|uuid|object|array|float|decimal|datetime)$"
    ));
    others.is_match(word)
}

/// Whether no sentence would have this word, though it is not marked as code. `RabbitMQ` and `real-time` are words.
fn is_spelled_as_name(word: &str) -> bool {
    regex!(r"[^\W_]_+[^\W_]|\w{2}\.\p{Ll}{2}|^\p{Ll}{2,}\p{Lu}\p{Ll}").is_match(word)
        || tells_what_happened(word) && !word.contains(['-', '/'])
}

impl<'t> NameScan<'t> {
    fn add(&mut self, start: usize, text: &'t str, prominence: Prominence) {
        let is_call = self.text[start + text.len()..].starts_with('(') && text.starts_with(char::is_lowercase);
        if !is_no_name(text) && !is_call {
            self.names.push(WrittenName { text, span: (start..start + text.len()).into(), prominence });
        }
    }

    /// Adds the words of a stretch of text that pass the test.
    fn scan(&mut self, span: Span, prominence: Prominence, is_name: impl Fn(&str) -> bool) {
        let text = &self.text[span.range()];
        for word in word_pattern().find_iter(text).filter(|word| is_name(word.as_str())) {
            self.add(span.start() + word.start(), word.as_str(), prominence);
        }
    }

    /// What is marked as code, and what is spelled like it. Links' targets and samples after "e.g." are neither.
    fn words(&mut self, cell: &Cell, prominence: Prominence) {
        let parts = regex!(concat!(
            r#"\]\([^)\]\s]*\)|(?i:e\.g\.|for example|such as),? (`[^`]*`(,| or)? ?)+"#,
            r#"|`(?<code>[^`]+)`|(?<prose>[^`\]\s]+)"#
        ));
        let source = &self.text[cell.span.range()];
        // A plain word is likelier a value, unless it stands among others or the text speaks of what is sent.
        let has_plain_names = prominence == Prominence::Stated || cell.code.len() > 1 || speaks_of_contents(source);
        for part in parts.captures_iter(source) {
            let Some(found) = part.name("code").or(part.name("prose")) else { continue };
            let span = Span::from(cell.span.start() + found.start()..cell.span.start() + found.end());
            let code = part.name("code").map_or("", |code| code.as_str());
            if code.contains("\":") {
                self.keys(span);
            } else if regex!(r"^[\w$@{\[][^\s=(\x22']*$|^\{.*\}$|^\w+\??(, ?\w+\??)+$").is_match(code) {
                let is_sample = |word: &str| match word.chars().all(char::is_alphabetic) {
                    true if !word.contains(char::is_lowercase) => prominence == Prominence::Mentioned,
                    true => !word.contains(char::is_uppercase) && !has_plain_names,
                    false => false,
                };
                self.scan(span, prominence, |word| !is_sample(word));
            } else {
                self.scan(span, prominence, is_spelled_as_name);
            }
        }
    }

    /// A cell or a value that is nothing but names needs no code marks.
    fn value(&mut self, cell: &Cell, label: &str) {
        let is_bare = cell.code.is_empty() && regex!(r"^[\w./:\[\]?-]+(, [\w./:\[\]?-]+)*$").is_match(&cell.text);
        let names_things =
            is_of_route(label) || regex!("(?i)field|payload|propert|attribut|header|camp").is_match(label);
        if is_bare && names_things {
            self.scan(cell.span, Prominence::Stated, |_| true);
        } else {
            self.words(cell, Prominence::Stated);
        }
    }

    fn table(&mut self, rows: &[Vec<Cell>]) {
        for row in &rows[1..] {
            let is_pair = row.len() == 2 && row[0].code.is_empty() && row[0].text.starts_with(char::is_uppercase);
            for (column, (header, cell)) in rows[0].iter().zip(row).enumerate() {
                let label = if is_pair && column == 1 { &row[0].text } else { &header.text };
                if is_of_remarks(label) {
                    self.words(cell, Prominence::Mentioned);
                } else if is_pair && column == 0 {
                    self.words(cell, Prominence::Stated);
                } else if !is_free(label) {
                    self.value(cell, label);
                }
            }
        }
    }

    fn line(&mut self, line: &Cell) {
        let source = &self.text[line.span.range()];
        if regex!(r#"^[{\s]*"[^"]+"\s*:"#).is_match(source) {
            return self.keys(line.span);
        }
        let labelled = regex!(r"^(?<label>\p{L}[\p{L}() ]{0,40}?)(\*\*[:：]?|[:：](\*\*)?)\s+").captures(source);
        match labelled {
            Some(found) if is_free(&found["label"]) => {}
            Some(found) if is_of_route(&found["label"]) => {
                let text =
                    line.text.get(found["label"].len()..).unwrap_or_default().trim_start_matches([':', '：', ' ']);
                let span = (line.span.start() + found.get_match().end()..line.span.end()).into();
                self.value(&Cell { text: text.to_owned(), span, ..line.clone() }, &found["label"]);
            }
            // A line that is a name, perhaps with a remark, is an item of a list of them.
            _ => match regex!(r"^(`[^`\s]+`|\p{Ll}[\w.-]*\w)($|\s*[:：(—–]|\s-\s)").captures(source) {
                Some(found) if self.starts_item(line) => {
                    let name_end = line.span.start() + found[1].len();
                    self.scan((line.span.start()..name_end).into(), Prominence::Stated, |_| true);
                    let remark = Cell { span: (name_end..line.span.end()).into(), ..line.clone() };
                    self.words(&remark, Prominence::Mentioned);
                }
                _ => self.words(line, Prominence::Mentioned),
            },
        }
    }

    fn starts_item(&self, line: &Cell) -> bool {
        let before = self.text[..line.span.start()].trim_end_matches('*');
        ["- ", "* ", "+ "].iter().any(|bullet| before.ends_with(bullet))
    }

    fn fence(&mut self, language: &str, span: Span) {
        let is_program = regex!("^(bash|sh|shell|console|powershell|sql|http|diff|ini|toml|properties)$");
        if is_program.is_match(language) {
            return;
        }
        let text = &self.text[span.range()];
        if !language.starts_with("json") && !language.starts_with('y') && !text.contains("\":") {
            // Quotes hold samples, unless what they hold is dotted like a topic.
            let parts = regex!(r#""(?<topic>[a-z_-]+(\.[a-z0-9_-]+)+)"|"[^"\n]*"|(//|# ).*|(?<code>[^"/#]+)"#);
            for found in parts.captures_iter(text).filter_map(|part| part.name("topic").or(part.name("code"))) {
                let part = Span::from(span.start() + found.start()..span.start() + found.end());
                self.scan(part, Prominence::Mentioned, is_spelled_as_name);
            }
        }
        if !regex!("^(mermaid|plantuml)$").is_match(language) {
            self.keys(span);
        }
    }

    /// The keys of an example, each once, and the values that say which event it is or where it goes.
    fn keys(&mut self, span: Span) {
        let entry = regex!(concat!(
            r#"(?m)("(?<quoted>[\w$@.-]+)"\s*|(^|[{,])[ \t-]*(?<bare>[\p{Ll}_]\w*)\??):"#,
            r#"[ \t]*("(?<value>[^"\n]*)")?|"[^"\n]*"|(//|# ).*"#
        ));
        let names_route =
            regex!("(?i)^((event|detail|message)[_-]?(type|name)|event|topic|routing_?key|exchange|stream)$");
        let mut seen = rustc_hash::FxHashSet::default();
        for found in entry.captures_iter(&self.text[span.range()]) {
            let Some(key) = found.name("quoted").or(found.name("bare")) else { continue };
            let is_route = |value: &str| {
                names_route.is_match(key.as_str()) && is_spelled_as_name(value)
                    || key.as_str() == "type" && tells_what_happened(value)
            };
            let value = found.name("value").filter(|value| is_route(value.as_str()) && !value.as_str().contains(' '));
            let parts = [(Some(key), Prominence::Stated), (value, Prominence::Mentioned)];
            for (part, prominence) in parts {
                if let Some(part) = part.filter(|part| seen.insert(part.as_str())) {
                    self.scan((span.start() + part.start()..span.start() + part.end()).into(), prominence, |_| true);
                }
            }
        }
    }
}
