//! What people mean by the words in a cell or a value: yes or no, nothing, a remark.

use crate::words::names::is_among;
use crate::words::{fold, regex};

const YES: &str = "yes y true required mandatory always да обязательно обязательное обязательный обязателен";
const NO: &str = "no n false optional not нет не необязательно необязательное необязательный опционально опциональное \
    опциональный";

pub fn is_tick(text: &str) -> bool {
    regex!(r"(?i)^([✓✔✅☑√+]|\[x\]|:\w*check\w*:)").is_match(text)
}

/// Reads the usual words and marks. A remark may follow them.
pub fn yes_or_no(text: &str) -> Option<bool> {
    let text = text.trim().to_lowercase();
    let word = text.split([' ', '(', ',', ';', '.', '*']).next().unwrap_or_default();
    if is_among(YES, word) || is_tick(word) {
        Some(true)
    } else if is_among(NO, word) || regex!(r"^([✗✘❌✖☐×–—-]|:x:|\[ \])").is_match(&text) {
        Some(false)
    } else {
        None
    }
}

/// An answer to "is it required?" that a plain yes or no would get wrong.
pub fn qualified_requirement(text: &str) -> Option<bool> {
    let conditional = regex!(r"(?i)^\S+\s+\(?(only\s|только\s)?(if|unless|when|except|если|когда|кроме)\b");
    regex!(r"(?i)^not null").is_match(text).then_some(true).or(conditional.is_match(text).then_some(false))
}

/// What people write where there is nothing to say.
pub fn is_placeholder(text: &str) -> bool {
    let nothing = ["", "none", "noneyet", "na", "no", "false", "tbd", "todo", "нет", "поканет", "нетпока"];
    nothing.contains(&fold(text).as_str()) || nothing[1..].contains(&fold(without_remark(text)).as_str())
}

/// The text before a remark in parentheses or behind a dash.
pub fn without_remark(text: &str) -> &str {
    if !text.contains(|c: char| c == '(' || c.is_whitespace()) {
        return text;
    }
    let end = regex!(r"\(|\s[-–—]\s").find(text).map_or(text.len(), |found| found.start());
    text[..end].trim()
}

/// The text without any remark in parentheses, up to a dash.
pub fn without_remarks(text: &str) -> String {
    regex!(r"(?s)(^|\s)\([^)]*\)|\s[-–—]\s.*").replace_all(text, "").into_owned()
}
