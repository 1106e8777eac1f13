//! Fields that are listed in bullets, in a cell, or in the rest of a line.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::examples::{self, ValuesAre, says_optional, type_word};
use super::fields::{FieldTree, LONGEST_NAME, LooseField, Typing};
use super::mention::{EventMention, FieldBlock, Form};
use super::names::is_identifier;
use crate::model::Span;
use crate::syntax::document::example::{self, Example};
use crate::syntax::markdown::Cell;
use crate::syntax::phrases::is_placeholder;
use crate::words::regex;

/// The fields of a bullet such as "`total` (number): in cents", with `parent` before their names.
pub fn bullet(line: &Cell, parent: &str) -> Option<FieldTree> {
    let named = regex!(concat!(
        r"^(?<names>[\w$@][\w.\[\]-]*\??(?: ?[,/] ?\w[\w.\[\]]*\??)*)",
        r"(?<rest>$|\s*[:：(（—–=].*|\s-+>?\s.*|(?<sentence>\s.*))"
    ));
    let found = named.captures(&line.text).filter(|found| found["names"].len() <= LONGEST_NAME)?;
    if found.name("sentence").is_some() && !line.code.first().is_some_and(|code| line.text.starts_with(code)) {
        return None;
    }
    let mut fields = FieldTree::default();
    for name in found["names"].split([',', '/']) {
        fields.add(&[parent, name.trim()].concat(), described(&found["rest"], line.span));
    }
    Some(fields)
}

/// A field with what the words behind its name say: a type, or that it is optional.
fn described(words: &str, span: Span) -> LooseField {
    let lead = words.trim_start_matches([':', '：', '(', '（', '—', '–', '-', ' ']);
    let name = type_word(lead.split([')', '）', ':']).next().unwrap_or_default());
    let field = name.map_or(LooseField::at(span), |name| LooseField::of_type(&name, span));
    LooseField { required: says_optional(words).then_some(false), ..field }
}

/// The event that "same as `order.paid`" names.
pub fn same_as(text: &str) -> Option<String> {
    let phrase = regex!(concat!(
        r"(?i)(?:same(?: \w+){0,2} as|identical to|igual (?:a|que|ao)|mism[oa](?: \w+)? que|mesm[oa](?: \w+)? (?:de|que|do)",
        r"|identique à|même(?: \w+)? que|^wie|как (?:у|в)|^同|与) ?(?:the |in |for )?((?-u:[\w./:-]*\w))"
    ));
    Some(phrase.captures(text)?[1].to_owned())
}

/// Gives a mention what a cell, or the words behind "Payload:", say of its fields.
pub fn read_inline(cell: &Cell, mention: &mut EventMention) {
    let mut text = cell.text.as_str();
    if let Some(other) = same_as(text) {
        text = regex!(r"(?i)\s(\+|plus|with|más|mais)\s").splitn(text, 2).nth(1).unwrap_or_default();
        mention.same_as = Some((other, cell.span));
    }
    if is_placeholder(text) || regex!(r"(?i)^\W*(empty|no payload|json)\W*$").is_match(text) {
        return;
    }
    let text = &flattened(text);
    match braced(text, cell.span).or_else(|| separated(text, cell)) {
        Some(fields) => mention.pieces.push(FieldBlock::new(fields, Form::List, cell.span)),
        None => mention.is_unread = true,
    }
}

/// `id, lines[].sku, lines[].count` for `id, lines[{sku, count}]`.
fn flattened(text: &str) -> Cow<'_, str> {
    if !text.split_once('{').is_some_and(|(before, _)| before.contains(',')) {
        return text.into();
    }
    regex!(r"(\w{1,64})(\[)?\{([^{}]*)\}\]?").replace_all(text, |found: &regex::Captures<'_>| {
        let list = if found.get(2).is_some() { "[]" } else { "" };
        Vec::from_iter(found[3].split(',').map(|name| format!("{}{list}.{}", &found[1], name.trim()))).join(", ")
    })
}

/// The part of a remark that gives fields, as in "sent once (fields: `id`, `total`)".
pub fn in_remark(text: &str, cell: &Cell) -> Option<Cell> {
    let labelled = regex!(concat!(
        r"(?i)\((?:payload|fields|data|campos) *: *(?<closed>[^()]+)\)",
        r"|(?-u:\b)(?:payload|fields|data|campos) *(?:[:=] *(?<open>.+)|(?<braced>\{.+))"
    ));
    let listed = if text.contains([':', '=', '{']) { labelled.captures(text)? } else { return None };
    Some(part_of(cell, listed.iter().skip(1).flatten().next()?.as_str()))
}

/// The part of a line that gives the fields of the event that the line starts with.
pub fn behind_name(rest: &str, line: &Cell) -> Option<Cell> {
    let bare = regex!(r"^[\s:：—–→>-]*(?:(?:with|carries|contains|includes|has) )?").replace(rest, "");
    let bare = bare.strip_prefix('(').and_then(|inner| Some(inner.split_once(')')?.0)).unwrap_or(&bare);
    let is_listed = rest.contains('{') && braced(rest, line.span).is_some();
    let unlabelled = if are_fields(&[bare]) { Some(bare) } else { is_listed.then_some(rest) };
    in_remark(rest, line).or_else(|| Some(part_of(line, unlabelled?)))
}

fn part_of(cell: &Cell, text: &str) -> Cell {
    let code = cell.code.iter().filter(|code| text.contains(code.as_str())).cloned().collect();
    Cell { text: text.to_owned(), code, span: cell.span, struck: false }
}

/// Whether texts under no known label are lists of fields. Lists of services look alike, but for their spelling.
pub fn are_fields(texts: &[&str]) -> bool {
    let list = regex!(
        r"^\{.*\}$|^(id|\w+(Id|_id))$|^\w[\w.\[\]]*\??(: ?\w+| ?\([^()]*\))?((, ?|、|，)\w[\w.\[\]]*\??(: ?\w+| ?\([^()]*\))?)+\.?$"
    );
    let field = regex!(r"^\{|(^|[ ,])(id|\p{Ll}+(_\p{Ll}|\p{Lu})\w*|\w+Id)($|[ ,:?\[])");
    let service = regex!(r"(?i)(service|svc|worker|consumer|handler|listener)s?($|[ ,.])");
    let lists = Vec::from_iter(texts.iter().filter(|text| list.is_match(&flattened(text))));
    2 * lists.len() >= texts.len()
        && lists.iter().any(|text| field.is_match(text))
        && !lists.iter().all(|text| service.is_match(text))
}

/// `{ id, lines[], buyer: { name } }`
pub fn braced(text: &str, span: Span) -> Option<FieldTree> {
    let (Example::Object(entries), _) = example::parse(text, text.find('{')?..text.len())? else { return None };
    let mut fields = examples::fields(&entries, ValuesAre::Samples);
    move_to(&mut fields, span);
    Some(fields)
}

/// A cell's text has lost its formatting, so offsets into it are no places in the file.
fn move_to(fields: &mut FieldTree, span: Span) {
    for field in fields.0.values_mut() {
        field.span = span;
        move_to(&mut field.children, span);
    }
}

/// "`id`, `kilos` (wet weight) and `boat?`", or the same without code marks.
fn separated(text: &str, cell: &Cell) -> Option<FieldTree> {
    let item = regex!(r"(?:[(（][^()（）]*[)）]|<[^<>]*>|\[[^\[\]]*\]|[^,;，、+/])+");
    let named =
        regex!(r"^(?:(?:and|y|e|et|und|и) )?(?<optional>optional )?(?<name>\w[\w.\[\]]*\??)(?<rest>\s*[:(（=].*)?$");
    let coded: FxHashSet<&str> = cell.code.iter().map(String::as_str).filter(|code| may_be_field(code)).collect();
    let (mut fields, mut has_words) = (FieldTree::default(), false);
    for item in item.find_iter(text.trim_end_matches(['.', '。'])).flat_map(|item| item.as_str().split(" and ")) {
        match named.captures(item.trim()) {
            Some(found) => {
                let rest = found.name("rest").map_or("", |rest| rest.as_str());
                let mut field = described(rest, cell.span);
                field.required = found.name("optional").map(|_| false).or(field.required);
                if found["name"].ends_with("[]") {
                    field.children = item_fields(rest, &coded, cell.span);
                }
                fields.add(&found["name"], field);
            }
            None => has_words |= !regex!(r"^\s*(\.\.\.|…|etc)?\s*$").is_match(item),
        }
    }
    // Among words, only what is marked as code is a name, or else what has several parts.
    if has_words && cell.code.is_empty() {
        fields.0.retain(|name, _| is_identifier(name));
    } else if has_words {
        fields = FieldTree::default();
        for code in cell.coded().iter().filter(|code| regex!(r"^\p{Ll}[\w.\[\]]*\??$").is_match(code)) {
            fields.add(code, LooseField::at(cell.span));
        }
    }
    let is_type = fields.0.len() == 1 && fields.names().all(|name| name.starts_with(char::is_uppercase));
    (!fields.is_empty() && !is_type).then_some(fields)
}

fn may_be_field(code: &str) -> bool {
    regex!(r"^\p{Ll}[\w.\[\]]*\??$").is_match(code) && type_word(code).is_none()
}

/// The fields in the remark of "`lines[]` (`sku`, `count`)".
fn item_fields(remark: &str, coded: &FxHashSet<&str>, span: Span) -> FieldTree {
    let mut fields = FieldTree::default();
    let names = remark.split(['(', ')', ',']).filter_map(|item| item.split_whitespace().next());
    names.filter(|name| coded.contains(name)).for_each(|name| fields.add(name, LooseField::at(span)));
    fields
}

/// The names that the remark on an object or a list gives in braces: `{street, city}` or `[{sku, count}]`.
pub fn inner_fields(remark: &Cell, written_type: &str) -> Option<LooseField> {
    if !regex!(r"(?i)^(obje[ct]|array|list)").is_match(written_type) {
        return None;
    }
    // With values it would be an example, whose keys may be samples too.
    let only_names = regex!(r"^\[?\{ ?\w+\??(, ?\w+\??)+ ?\}\]?$");
    let code = remark.code.iter().find(|code| only_names.is_match(code))?;
    let is_list = !written_type.to_lowercase().starts_with("obje");
    Some(LooseField { children: braced(code, remark.span)?, is_list, ..LooseField::at(remark.span) })
}

/// The list that a line such as "`lines[]`:" or "Each `lines[i]` has:" is about.
pub fn captioned(line: &Cell) -> Option<String> {
    let caption = regex!(r"^(?:\w+ ){0,3}(?:(?:payload|data|detail)\.)?(\w{1,64})\[[in*]?\](?: \w+){0,3}:?$");
    Some(caption.captures(&line.text)?[1].to_owned())
}

/// Whether a bullet starts with a name and its type.
pub fn is_typed(line: &Cell) -> bool {
    let rest = regex!(r"^[\w.\[\]]+\??(\s*[:(].*)").captures(&line.text);
    rest.is_some_and(|found| matches!(described(&found[1], line.span).kind, Typing::Written(_)))
}

/// Whether a line has nothing but code and commas.
pub fn is_only_code(line: &Cell) -> bool {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
    !line.code.is_empty() && letters(&line.text) == line.code.iter().map(|code| letters(code)).sum::<usize>()
}
