//! Defaults and the values of annotations. They are JSON, with literals spelled as in Java.

use super::lexer::IdlTokenKind;
use super::parser::{IdlParser, Parsed};
use crate::syntax::document::{MapBuilder, Node, ScalarKind};
use crate::words::regex;

impl IdlParser<'_> {
    pub fn value(&mut self) -> Parsed<Node> {
        let first = self.next();
        let kind = match (first.kind, self.text(first)) {
            (IdlTokenKind::String, _) => return self.string(),
            (_, "[") => return self.nested(Self::array),
            (_, "{") => return self.nested(Self::object),
            (_, "null") => ScalarKind::Null,
            (_, "true" | "false") => ScalarKind::Bool,
            // JSON has no such numbers, so Avro writes them as strings.
            (_, "NaN" | "Infinity" | "+Infinity" | "-Infinity") => ScalarKind::String,
            (IdlTokenKind::Number, _) => return self.number(),
            _ => return Err(self.expected("a JSON value")),
        };
        self.advance();
        Ok(Node::scalar(kind, self.text(first).trim_start_matches('+'), first.span))
    }

    pub fn string(&mut self) -> Parsed<Node> {
        let token = self.next();
        Ok(Node::string(&self.string_text()?, token.span))
    }

    pub fn number(&mut self) -> Parsed<Node> {
        let number = json_number(self.text(self.next())).ok_or_else(|| self.expected("a number"))?;
        Ok(Node::scalar(ScalarKind::Number, &number, self.advance().span))
    }

    fn string_text(&mut self) -> Parsed<String> {
        let token = self.need_kind(IdlTokenKind::String, "a string")?;
        let quoted = self.text(token);
        Ok(unescape(&quoted[1..quoted.len() - 1]))
    }

    fn array(&mut self) -> Parsed<Node> {
        let open = self.advance();
        let items = self.separated("]", Self::value)?;
        Ok(Node::list(items, self.since(open)))
    }

    fn object(&mut self) -> Parsed<Node> {
        let open = self.advance();
        let mut members = MapBuilder::default();
        self.separated("}", |parser| {
            let key_span = parser.next().span;
            let key = parser.string_text()?;
            parser.need(":")?;
            members.set_written(&key, key_span, parser.value()?);
            Ok(())
        })?;
        Ok(members.finish(self.since(open)))
    }
}

/// `0x1F`, `017`, `5L` and `1.5f` in JSON's spelling.
fn json_number(literal: &str) -> Option<String> {
    let sign = if literal.starts_with('-') { "-" } else { "" };
    let unsigned = literal.trim_start_matches(['-', '+']);
    if let Some(integer) = regex!(r"^(?:0[xX]([0-9a-fA-F]+)|0([0-7]+))[lL]?$").captures(unsigned) {
        let (digits, radix) = match integer.get(1) {
            Some(hexadecimal) => (hexadecimal.as_str(), 16),
            None => (&integer[2], 8),
        };
        return Some(format!("{sign}{}", u64::from_str_radix(digits, radix).ok()?));
    }
    if let Some(float) =
        regex!(r"^0[xX]([0-9a-fA-F]*)\.?([0-9a-fA-F]*)[pP]([-+]?[0-9]{1,3})[fFdD]?$").captures(unsigned)
    {
        let mantissa = u64::from_str_radix(&[&float[1], &float[2]].concat(), 16).ok()?;
        let exponent = float[3].parse::<i32>().ok()? - 4 * i32::try_from(float[2].len()).ok()?;
        return Some(format!("{sign}{}", mantissa as f64 * 2_f64.powi(exponent)));
    }
    let decimal = regex!(r"^((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)[lLfFdD]?$").captures(unsigned)?;
    Some(format!("{sign}{}", &decimal[1]))
}

fn unescape(text: &str) -> String {
    let escape = regex!(r"(?:\\u[0-9a-fA-F]{4})+|\\[0-3]?[0-7]{1,2}|\\.");
    let meaning = |found: &regex::Captures<'_>| match &found[0][1..] {
        "n" => "\n".to_owned(),
        "r" => "\r".to_owned(),
        "t" => "\t".to_owned(),
        "b" => "\u{8}".to_owned(),
        "f" => "\u{c}".to_owned(),
        units if units.len() > 1 && units.starts_with('u') => {
            let units = found[0].split("\\u").filter_map(|unit| u16::from_str_radix(unit, 16).ok());
            String::from_utf16_lossy(&units.collect::<Vec<_>>())
        }
        other => u8::from_str_radix(other, 8).map_or_else(|_| other.to_owned(), |byte| char::from(byte).to_string()),
    };
    escape.replace_all(text, meaning).into_owned()
}
