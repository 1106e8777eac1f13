//! The naming policies of serializers.

use serde::Deserialize;

use crate::words::regex;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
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
    Dotted,
    Lower,
    Upper,
}

/// Whose idea of a word a policy follows. They differ on runs of capitals, on digits and on underscores.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Dialect {
    #[default]
    SystemTextJson,
    Newtonsoft,
    Jackson,
    Gson,
    Kotlinx,
    Pydantic,
    /// serde takes a field to be in snake case, and a variant to be in Pascal case.
    SerdeField,
    SerdeVariant,
}

impl Naming {
    pub fn apply(self, name: &str, dialect: Dialect) -> String {
        let joined = |separator| separated(name, separator, dialect);
        match self {
            Self::AsWritten => name.to_owned(),
            Self::Camel => camel(name, dialect),
            Self::Pascal => pascal(name, dialect),
            Self::Snake | Self::Lower if dialect == Dialect::SerdeField => name.to_owned(),
            Self::Kebab if dialect == Dialect::SerdeField => joined('-'),
            Self::Snake => joined('_').to_lowercase(),
            Self::UpperSnake => joined('_').to_uppercase(),
            Self::Kebab => joined('-').to_lowercase(),
            Self::UpperKebab => joined('-').to_uppercase(),
            Self::Dotted => joined('.').to_lowercase(),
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

fn camel(name: &str, dialect: Dialect) -> String {
    match dialect {
        // `urlValue` for `URLValue`, and `id` for `ID`.
        Dialect::SystemTextJson | Dialect::Newtonsoft => {
            let capitals = name.bytes().take_while(u8::is_ascii_uppercase).count();
            let lowered = if capitals > 1 && capitals < name.len() { capitals - 1 } else { capitals };
            name[..lowered].to_ascii_lowercase() + &name[lowered..]
        }
        Dialect::Pydantic if regex!("^[a-z][A-Za-z0-9]*$").is_match(name) && !regex!("[0-9][a-z]").is_match(name) => {
            name.to_owned()
        }
        _ => first_changed(&pascal(name, dialect), char::to_ascii_lowercase),
    }
}

fn pascal(name: &str, dialect: Dialect) -> String {
    match dialect {
        Dialect::SerdeField => name.split('_').map(capitalised).collect(),
        Dialect::Pydantic => {
            let words = regex!("[A-Za-z]+|[0-9]+").find_iter(name);
            words.map(|word| capitalised(&word.as_str().to_lowercase())).collect()
        }
        Dialect::Gson => {
            let (lead, rest) = name.split_at(name.find(char::is_alphabetic).unwrap_or(0));
            lead.to_owned() + &capitalised(rest)
        }
        _ => capitalised(name),
    }
}

/// Jackson's name for a getter without its `get`: `url` for `URL`, and `xray` for `XRay`.
pub fn bean_name(rest: &str) -> String {
    let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
    rest[..capitals].to_ascii_lowercase() + &rest[capitals..]
}

/// The name with the separator before each word but the first, and its letters as they were.
fn separated(name: &str, separator: char, dialect: Dialect) -> String {
    let is_jackson_snake = dialect == Dialect::Jackson && separator == '_';
    let letters: Vec<char> = name.strip_prefix('_').filter(|_| is_jackson_snake).unwrap_or(name).chars().collect();
    let starts_word = |before: char, letter: char, after: Option<char>| {
        let ends_run = |test: fn(char) -> bool| !before.is_uppercase() || after.is_some_and(test);
        match dialect {
            Dialect::Pydantic if letter.is_ascii_digit() => before.is_lowercase(),
            _ if !letter.is_uppercase() => false,
            Dialect::SerdeField => false,
            Dialect::Gson | Dialect::SerdeVariant => true,
            _ if before == separator => false,
            Dialect::Jackson if is_jackson_snake => !before.is_uppercase(),
            Dialect::Jackson | Dialect::Newtonsoft => ends_run(|after| !after.is_uppercase() && after != '_'),
            Dialect::Kotlinx => ends_run(char::is_lowercase),
            Dialect::SystemTextJson | Dialect::Pydantic => before != '_' && ends_run(char::is_lowercase),
        }
    };
    let is_serde = matches!(dialect, Dialect::SerdeField | Dialect::SerdeVariant);
    let mut joined = String::new();
    for (index, letter) in letters.iter().copied().enumerate() {
        if index > 0 && starts_word(letters[index - 1], letter, letters.get(index + 1).copied()) {
            joined.push(separator);
        }
        joined.push(if is_serde && letter == '_' { separator } else { letter });
    }
    joined
}
