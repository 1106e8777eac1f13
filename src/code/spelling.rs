//! The naming policies of serializers.

use serde::Deserialize;

use super::language::Language;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Naming {
    #[default]
    AsWritten,
    Camel,
    Pascal,
    Snake,
    UpperSnake,
    Kebab,
    UpperKebab,
    Lower,
    Upper,
}

impl Naming {
    pub fn apply(self, name: &str, language: Language) -> String {
        let joined = |separator| words(name, language).join(separator);
        let pascal = || name.split('_').map(capitalised).collect::<String>();
        match self {
            Self::AsWritten => name.to_owned(),
            Self::Camel if language == Language::CSharp => without_leading_capitals(name),
            Self::Camel => first_changed(&pascal(), char::to_ascii_lowercase),
            Self::Pascal => pascal(),
            Self::Snake => joined("_").to_lowercase(),
            Self::UpperSnake => joined("_").to_uppercase(),
            Self::Kebab => joined("-").to_lowercase(),
            Self::UpperKebab => joined("-").to_uppercase(),
            Self::Lower => name.to_lowercase(),
            Self::Upper => name.to_uppercase(),
        }
    }
}

pub fn capitalised(word: &str) -> String {
    first_changed(word, char::to_ascii_uppercase)
}

fn first_changed(word: &str, change: fn(&char) -> char) -> String {
    word.chars().enumerate().map(|(index, c)| if index == 0 { change(&c) } else { c }).collect()
}

/// .NET's camel case: `urlValue` for `URLValue`, and `id` for `ID`.
fn without_leading_capitals(name: &str) -> String {
    let capitals = name.bytes().take_while(u8::is_ascii_uppercase).count();
    let lowered = if capitals > 1 && capitals < name.len() { capitals - 1 } else { capitals };
    name[..lowered].to_ascii_lowercase() + &name[lowered..]
}

/// Jackson's name for a getter without its `get`: `url` for `URL`, and `xray` for `XRay`.
pub fn bean_name(rest: &str) -> String {
    let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
    rest[..capitals].to_ascii_lowercase() + &rest[capitals..]
}

/// serde starts a word at every capital, Jackson keeps a run of them together, and .NET ends a run before its last.
fn words(name: &str, language: Language) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, letter) in letters.iter().enumerate() {
        let follows_capital = index > 0 && letters[index - 1].is_uppercase();
        let ends_run = language == Language::CSharp && letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let starts_word = letter.is_uppercase() && (!follows_capital || ends_run || language == Language::Rust);
        if *letter == '_' || starts_word && words.last().is_some_and(|word| !word.is_empty()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| *letter != '_') {
            word.push(*letter);
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_serializer_splits_capitals_in_its_own_way() {
        for (naming, name, language, expected) in [
            (Naming::Camel, "URLValue", Language::CSharp, "urlValue"),
            (Naming::Camel, "ID", Language::CSharp, "id"),
            (Naming::Snake, "URLValue", Language::CSharp, "url_value"),
            (Naming::Snake, "theURLValue", Language::Java, "the_urlvalue"),
            (Naming::Snake, "HTTPError", Language::Rust, "h_t_t_p_error"),
            (Naming::Camel, "gate_id", Language::Rust, "gateId"),
            (Naming::UpperKebab, "gate_id", Language::Rust, "GATE-ID"),
        ] {
            assert_eq!(naming.apply(name, language), expected);
        }
    }
}
