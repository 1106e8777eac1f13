//! The Markdown links in a description, as plain text.

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::words::regex;

/// `[the guide](https://example.com)` becomes `the guide (https://example.com)`, so that a reader sees where it leads.
/// Of any other link only the words stay, since it leads nowhere from the registry.
pub fn spell_out(description: &mut String) {
    if !regex!(r"\][(\[]|<https?://").is_match(description) {
        return;
    }
    // Protobuf comments refer to types as `[Order][shop.v1.Order]`.
    let to_a_type = |link: BrokenLink<'_>| {
        let is_one = link.link_type == LinkType::Reference && regex!(r"\A\w+(\.\w+)+\z").is_match(&link.reference);
        is_one.then(|| ("".into(), "".into()))
    };
    let (mut plain, mut copied, mut open) = (String::new(), 0, Vec::new());
    let parser = Parser::new_with_broken_link_callback(description, Options::empty(), Some(to_a_type));
    for (event, range) in parser.into_offset_iter() {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                if open.is_empty() {
                    plain += &description[copied..range.start];
                    copied = range.end;
                }
                open.push(dest_url);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let url = open.pop().filter(|url| regex!(r"\Ahttps?://").is_match(url) && !plain.ends_with(&**url));
                plain.extend(url.map(|url| format!(" ({url})")));
            }
            _ if open.is_empty() => {}
            Event::Text(words) => plain += &words,
            Event::Code(_) | Event::InlineHtml(_) => plain += &description[range],
            Event::SoftBreak | Event::HardBreak => plain.push(' '),
            _ => {}
        }
    }
    *description = plain + &description[copied..];
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_links_change() {
        for (written, shown) in [
            ("See [the `v2` guide](https://a.example/x_(y)).", "See the `v2` guide (https://a.example/x_(y))."),
            ("[rules](../rules.md), [run](javascript:alert(1))", "rules, run"),
            ("An [Order][shop.v1.Order], or <https://a.example>", "An Order, or https://a.example"),
            ("*cells*[0][1], [a-z][0-9] and `[a](b)`", "*cells*[0][1], [a-z][0-9] and `[a](b)`"),
        ] {
            let mut description = written.to_owned();
            super::spell_out(&mut description);
            assert_eq!(description, shown);
        }
    }
}
