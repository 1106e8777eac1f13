//! A captured event's JSON, with every number exact.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::model::{Span, Value};
use crate::schema::bytes::{first_success, unframed};
use crate::syntax::document::ScalarKind;
use crate::syntax::document::strict_json::{self, JsonTree, ParseResult};

pub fn parse(bytes: &[u8]) -> ParseResult<Value> {
    strict_json::parse(str::from_utf8(bytes).map_err(|_| "it is not valid UTF-8")?)
}

/// The same for a message's body, which may be in a registry's frame.
pub fn parse_body(bytes: &[u8]) -> ParseResult<Value> {
    let framed = unframed(bytes).map(|(_, body)| parse(&body.map_err(|problem| format!("it {problem}"))?));
    first_success(framed).unwrap_or_else(|| parse(bytes))
}

impl JsonTree for Value {
    type Members = BTreeMap<String, Self>;

    fn of_scalar(kind: ScalarKind, text: Cow<'_, str>, _: Span) -> ParseResult<Self> {
        Ok(match kind {
            ScalarKind::Null => Self::Null,
            ScalarKind::Bool => Self::Bool(text == "true"),
            ScalarKind::Number => {
                Self::Number(Self::parse_number(&text).ok_or("a number has more than the limit of 1000 digits")?)
            }
            ScalarKind::String => Self::String(text.into_owned()),
        })
    }

    fn of_items(items: Vec<Self>, _: Span) -> Self {
        Self::Array(items)
    }

    fn of_members(members: Self::Members, _: Span) -> Self {
        Self::Object(members)
    }

    fn add_member(members: &mut Self::Members, key: Cow<'_, str>, _: Span, value: Self) {
        members.insert(key.into_owned(), value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_json_exactly_if_serde_json_says_so() {
        let pieces =
            r#"" " "a": , { } [ ] - + . 0 17 e null \ \" \u00e9 é abcdefg"#.split(' ').chain([" ", "\n", "\u{c}"]);
        let (pieces, mut rng, mut accepted) = (Vec::from_iter(pieces), fastrand::Rng::with_seed(1), 0);
        for _ in 0..50_000 {
            let text: String = (0..rng.u8(1..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            for text in [format!("\"{text}\""), text] {
                let expected = serde_json::from_str::<serde_json::Value>(&text);
                match (parse(text.as_bytes()), expected) {
                    (Ok(Value::String(found)), Ok(expected)) => assert_eq!(expected, found),
                    (Ok(_), Ok(_)) => accepted += 1,
                    (Err(_), Err(_)) => {}
                    (found, _) => assert!(text.contains("e1"), "{text:?} gives {found:?}"),
                }
            }
        }
        assert!(accepted > 500, "{accepted}");
    }
}
