//! Keeping users' text text: in a terminal, a CI log and Markdown.

/// Moves the cursor, starts a line, or reorders what is shown.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line, with control characters spelled out. GitHub's runner obeys `##[` anywhere in a line.
pub fn line(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) { safe.extend(character.escape_default()) } else { safe.push(character) }
    }
    safe.replace("##[", "## [")
}

/// The same for several, each with its line end.
pub fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|text| line(&text) + "\n").collect()
}

/// JSON that means the same, and can be printed in a terminal or a CI log.
pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("reports have string keys only");
    let mut safe = String::with_capacity(text.len() + 1);
    for character in text.chars() {
        if character != '\n' && is_unsafe(character) {
            safe += &format!("\\u{:04x}", character as u32)
        } else {
            safe.push(character)
        }
    }
    safe.replace("##[", "#\\u0023[") + "\n"
}

/// A Markdown code span.
pub fn code(text: &str) -> String {
    if text.trim().is_empty() { "` `".to_owned() } else { format!("`{}`", line(text).replace('`', "'")) }
}

/// Markdown that shows a message as it is, with what stands between backticks as code.
pub fn markdown(text: &str) -> String {
    let parts: Vec<&str> = text.split('`').collect();
    let shown = parts.iter().enumerate().map(|(index, part)| match index % 2 {
        1 if index + 1 < parts.len() => code(part),
        1 => format!("\\`{}", words(part)),
        _ if part.is_empty() && index > 0 && index + 1 < parts.len() => " ".to_owned(),
        _ => words(part),
    });
    shown.collect()
}

/// A table's row, from Markdown. A pipe would end a cell even in a code span.
pub fn row<const N: usize>(cells: [String; N]) -> String {
    format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
}

fn words(text: &str) -> String {
    let mut safe = String::new();
    for character in line(text).chars() {
        match character {
            '\\' | '*' | '_' | '[' | ']' | '~' | '$' => safe.extend(['\\', character]),
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            // A zero-width space keeps GitHub from making a mention or a reference of it.
            '@' | '#' => safe.extend([character, '\u{200b}']),
            _ => safe.push(character),
        }
    }
    safe.replace("://", ":\u{200b}//").replace("www.", "www\u{200b}.")
}

/// A fenced block that nothing inside it can close.
pub fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let lines: Vec<String> = text.lines().map(|own| line(&own.replace('\t', "    "))).collect();
    format!("{fence}{language}\n{}\n{fence}\n", lines.join("\n"))
}
