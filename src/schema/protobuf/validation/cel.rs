//! The little CEL that is understood: one spelling for each expression, and the result of plain comparisons.

use super::re2;
use crate::model::Value;
use crate::words::regex;

/// Without the blanks that mean nothing, and with one kind of quotes.
pub fn normalise(expression: &str) -> String {
    let mut normal = String::new();
    for token in tokens(expression) {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        if normal.ends_with(is_word) && token.starts_with(is_word) {
            normal.push(' ');
        }
        match token.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
            Some(text) if !text.contains(['\'', '"']) => normal.extend(["'", text, "'"]),
            _ => normal.push_str(token),
        }
    }
    normal
}

/// A predefined rule's expression, with the value that a field gives it in the place of `rule`.
pub fn with_argument(expression: &str, argument: &str) -> String {
    let filled: Vec<&str> = tokens(expression).map(|token| if token == "rule" { argument } else { token }).collect();
    normalise(&filled.join(" "))
}

fn tokens(expression: &str) -> impl Iterator<Item = &str> {
    let token = regex!(r#"(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[0-9A-Za-z_]+|\|\||&&|[^\t\n\r ]"#);
    token.find_iter(expression).map(|found| found.as_str())
}

/// Whether a normalised expression accepts the value. Only comparisons joined by `||` and `&&` are understood.
pub fn accepts(expression: &str, this: &Value) -> Option<bool> {
    if !split(expression, "?")[1..].is_empty() {
        return None;
    }
    let all = |terms: &str| all_hold(split(terms, "&&").iter().map(|term| comparison(term, this)));
    let results: Vec<_> = split(expression, "||").iter().map(|terms| all(terms)).collect();
    if results.contains(&Some(true)) { Some(true) } else { results.into_iter().try_fold(false, |_, holds| holds) }
}

/// One that surely does not hold decides, even if others cannot be told.
pub fn all_hold(results: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let results = Vec::from_iter(results);
    if results.contains(&Some(false)) { Some(false) } else { results.into_iter().try_fold(true, |_, holds| holds) }
}

/// At each operator that stands outside brackets.
fn split(expression: &str, operator: &str) -> Vec<String> {
    let (mut parts, mut part, mut depth) = (Vec::new(), String::new(), 0);
    for token in tokens(expression) {
        depth += i32::from(matches!(token, "(" | "[" | "{")) - i32::from(matches!(token, ")" | "]" | "}"));
        if depth == 0 && token == operator {
            parts.push(std::mem::take(&mut part));
        } else {
            part.push_str(token);
        }
    }
    parts.push(part);
    parts
}

fn comparison(term: &str, this: &Value) -> Option<bool> {
    if regex!(r"^this\.all\(.*\)$").is_match(term) && split(term, ".").len() == 2 && split(term, "=").len() == 1 {
        return (this.size() == 0).then_some(true);
    }
    if let (Some(found), Value::String(text)) = (regex!(r"^this\.matches\('([^'\\]*)'\)$").captures(term), this) {
        return re2::is_match(&found[1], text);
    }
    let found =
        regex!(r"^(this|this\.size\(\)|size\(this\))([<>]=?|[=!]=)(?:'([^'\\]*)'|(-?[0-9.]+)u?)$").captures(term)?;
    let left = if &found[1] == "this" { this.clone() } else { Value::Number((this.size() as u64).into()) };
    let order = match (&left, found.get(3)) {
        (Value::String(text), Some(other)) => text.as_str().cmp(other.as_str()),
        (Value::Number(number), None) => number.cmp(&Value::parse_number(&found[4])?),
        _ => return None,
    };
    Some(match &found[2] {
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        "==" => order.is_eq(),
        _ => order.is_ne(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_count_only_inside_strings() {
        assert_eq!(normalise("this  in [\"a b\",\n 'c']"), "this in['a b','c']");
        assert_eq!(with_argument("this <= rule && 'rule' != rules.x", "8"), "this<=8&&'rule'!=rules.x");
    }

    #[test]
    fn plain_comparisons_are_evaluated() {
        let empty = Value::String(String::new());
        for (expression, result) in [
            ("this == '' || this.isEmail()", Some(true)),
            ("size(this) > 0 && this.isEmail()", Some(false)),
            ("this.size() <= 20", Some(true)),
            ("this.matches('^a+$')", Some(false)),
            ("this.isEmail()", None),
            ("this == '' || x ? 'refused' : ''", None),
            ("!(x || this == '' || y)", None),
        ] {
            assert_eq!(accepts(&normalise(expression), &empty), result, "{expression}");
        }
    }
}
