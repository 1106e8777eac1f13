//! Tables of a payload's fields. A type that does not fit in its place is listed once, at the end.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::blocks::{names, prose, table};
use crate::registry::{ANSWERS, answer_to_required};
use crate::report::escape::{code, markdown as text};
use crate::schema::outline::{Member, MemberRole, Presence, Shape, ShapeId};
use crate::words::regex;

/// Besides its own fields, a table holds so many rows of the types inside them.
const MOST_NESTED_ROWS: usize = 100;
/// An enum with more values is listed at the end, and not at each of its uses.
const MOST_VALUES: usize = 30;

pub struct Tables<'a> {
    shapes: &'a [Shape],
    /// The types to list at the end, with their titles.
    apart: IndexMap<ShapeId, String>,
    /// How many of those have each name.
    namesakes: FxHashMap<String, usize>,
    answered: BTreeSet<Presence>,
}

/// One table, while it is filled.
struct FieldTable {
    rows: Vec<[String; 4]>,
    room: usize,
    /// The shapes around the current row.
    open: Vec<ShapeId>,
}

impl<'a> Tables<'a> {
    pub fn new(shapes: &'a [Shape]) -> Self {
        Self { shapes, apart: IndexMap::new(), namesakes: FxHashMap::default(), answered: BTreeSet::new() }
    }

    pub fn payload(&mut self, root: &Member) -> String {
        let has_fields = root.shape.is_some() && root.through.is_empty();
        let kind = (!has_fields).then(|| format!("of the type {}", code(&root.type_text)));
        let rules = root.rules.iter().chain(root.shape.iter().flat_map(|id| &self.shapes[*id].rules));
        let remarks: Vec<String> = kind.into_iter().chain(rules.map(|rule| text(rule))).collect();
        let whole = if remarks.is_empty() { String::new() } else { format!("\nAs a whole: {}.\n", remarks.join("; ")) };
        whole + &root.shape.map(|id| self.table(id, &root.through, MOST_NESTED_ROWS)).unwrap_or_default()
    }

    /// The types that were set apart, and what the words in the tables mean.
    pub fn appendix(mut self) -> String {
        let mut page = String::new();
        let mut next = 0;
        while let Some((&id, title)) = self.apart.get_index(next) {
            page += &format!("\n### {title}\n");
            page.extend(self.shapes[id].rules.iter().map(|rule| format!("\nAs a whole: {}.\n", text(rule))));
            page += &self.table(id, "", 0);
            next += 1;
        }
        if !page.is_empty() {
            page.insert_str(0, "\n## Types\n");
        }
        let unclear =
            ANSWERS.iter().filter(|answer| self.answered.contains(&answer.presence) && !answer.meaning.is_empty());
        let legend: String = unclear.map(|answer| format!("- {}: {}\n", answer.word, answer.meaning)).collect();
        if legend.is_empty() { page } else { format!("{page}\n## What \"Required\" means\n\n{legend}") }
    }

    fn table(&mut self, id: ShapeId, path: &str, room: usize) -> String {
        let mut filled = FieldTable { rows: Vec::new(), room, open: Vec::new() };
        self.add_rows(&mut filled, id, path);
        if filled.rows.is_empty() {
            return String::new();
        }
        table(["Field", "Type", "Required", "Meaning"], filled.rows.into_iter())
    }

    fn add_rows(&mut self, table: &mut FieldTable, id: ShapeId, parent: &str) {
        table.open.push(id);
        for member in &self.shapes[id].members {
            let path = path_to(member, parent);
            let mut remarks: Vec<String> = member.rules.iter().map(|rule| text(rule)).collect();
            let inner = member.shape.and_then(|inner| self.place(table, member, inner, &mut remarks));
            let kind = if member.type_text.is_empty() { String::new() } else { code(&member.type_text) };
            table.rows.push([code(&path), kind, self.answer(member).to_owned(), meaning(member, &remarks)]);
            if let Some(inner) = inner {
                self.add_rows(table, inner, &(path + &member.through));
            }
        }
        table.open.pop();
    }

    /// Gives the member's shape back if its rows are to follow, and else says in a remark what or where it is.
    fn place(
        &mut self,
        table: &mut FieldTable,
        member: &Member,
        id: ShapeId,
        remarks: &mut Vec<String>,
    ) -> Option<ShapeId> {
        let Shape { members, rules, .. } = &self.shapes[id];
        let is_bare_value =
            |own: &Member| own.role == MemberRole::Value && own.description.is_empty() && own.deprecation.is_none();
        let is_short_list = (1..=MOST_VALUES).contains(&members.len()) && members.iter().all(is_bare_value);
        if !is_short_list && (members.len() > table.room || table.open.contains(&id)) {
            remarks.push(format!("see {} under Types", self.set_apart(member, id)));
            return None;
        }
        remarks.extend(rules.iter().map(|rule| text(rule)));
        if is_short_list {
            remarks.push(format!("one of {}", names(members.iter().map(|value| &value.name))));
            return None;
        }
        table.room -= members.len();
        Some(id)
    }

    fn set_apart(&mut self, member: &Member, id: ShapeId) -> &str {
        self.apart.entry(id).or_insert_with(|| {
            let bare = regex!(r"^(?:repeated |list of |map of |map<\w+, |\()*|(?: or null|[>)])*$")
                .replace_all(&member.type_text, "");
            let is_named = regex!(r"^[\w.]*[A-Z][\w.]*$").is_match(&bare);
            let name = code(if is_named { &bare } else { &member.name });
            let namesakes = self.namesakes.entry(name.clone()).or_default();
            *namesakes += 1;
            if *namesakes == 1 { name } else { format!("{name} ({namesakes})") }
        })
    }

    fn answer(&mut self, member: &Member) -> &'static str {
        if member.role != MemberRole::Field {
            return "";
        }
        self.answered.insert(member.presence);
        answer_to_required(member.presence)
    }
}

fn path_to(member: &Member, parent: &str) -> String {
    let (before, after) = match member.role {
        MemberRole::Field => (".", ""),
        MemberRole::Value => (" = ", ""),
        MemberRole::Case | MemberRole::Rest => (" (", ")"),
    };
    let before = if parent.is_empty() { before.trim_start_matches(['.', ' ', '=']) } else { before };
    format!("{parent}{before}{}{after}", member.name)
}

fn meaning(member: &Member, remarks: &[String]) -> String {
    let mut sentences = Vec::new();
    if let Some(deprecation) = &member.deprecation {
        let sunset = deprecation.sunset.iter().map(|date| format!(", goes on {date}"));
        let successor = deprecation.successor.iter().map(|name| format!(", replaced by {}", code(name)));
        sentences.push(format!("**Deprecated**{}.", sunset.chain(successor).collect::<String>()));
    }
    if !member.description.is_empty() {
        sentences.push(prose(&member.description));
    }
    if !remarks.is_empty() {
        sentences.push(format!("({})", remarks.join("; ")));
    }
    sentences.join(" ")
}
