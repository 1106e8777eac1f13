//! An event's fields as a flat list, and the fields that a path leads to.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::contract::Contract;
use crate::model::FieldPath;
use crate::schema::outline::{Member, MemberRole, Outliner, Shape, ShapeId};

/// Shared types can make the paths countless. Past this many members, each further type is entered only once.
const MOST_VISITS: usize = 2_000;
const DEEPEST: usize = 64;

/// The payload, the headers or the key.
pub struct Part {
    /// What the paths inside it start with.
    pub prefix: &'static str,
    pub root: Member,
}

#[derive(Clone)]
pub struct Row {
    /// As a consumer names it: `lines[].sku`.
    pub path: String,
    /// The variants and conditions that it stands in.
    pub cases: Vec<String>,
    pub member: Member,
    /// Those of its enum.
    pub values: Vec<String>,
    /// It has fields that are not listed under it: they are listed elsewhere, or lie too deep.
    pub is_cut: bool,
}

/// Where a walk stands: inside a value.
#[derive(Clone)]
struct Inside {
    path: String,
    cases: Vec<String>,
}

pub fn parts(contract: &Contract, outliner: &mut Outliner<'_>) -> Vec<Part> {
    let schemas = &contract.schemas;
    let all = [("", schemas.payload), ("headers", schemas.headers), ("key", schemas.key.as_ref().map(|key| key.value))];
    all.into_iter().filter_map(|(prefix, schema)| Some(Part { prefix, root: outliner.payload(schema?) })).collect()
}

/// In the order of the contract, each field before those inside it.
pub fn rows(parts: &[Part], shapes: &[Shape]) -> Vec<Row> {
    let mut listing = Listing { shapes, rows: Vec::new(), visits: 0, open: Vec::new(), entered: FxHashSet::default() };
    for part in parts {
        listing.enter(&part.root, &Inside::of(part));
    }
    listing.rows
}

struct Listing<'a> {
    shapes: &'a [Shape],
    rows: Vec<Row>,
    visits: usize,
    open: Vec<ShapeId>,
    entered: FxHashSet<ShapeId>,
}

impl Listing<'_> {
    /// Whether all that is inside the holder was listed.
    fn enter(&mut self, holder: &Member, inside: &Inside) -> bool {
        let Some(id) = holder.shape else { return true };
        let members = &self.shapes[id].members;
        let has_room = self.entered.insert(id) || self.visits < MOST_VISITS;
        if !has_room || self.open.contains(&id) || self.open.len() > DEEPEST {
            return members.iter().all(|member| member.role == MemberRole::Value);
        }
        self.open.push(id);
        self.visits += members.len();
        for member in members {
            if member.role == MemberRole::Field {
                let place = self.rows.len();
                self.rows.push(inside.row(member, self.shapes));
                self.rows[place].is_cut = !self.enter(member, &inside.through(member));
            } else if member.holds_what_is_sent() {
                self.enter(member, &inside.through(member));
            }
        }
        self.open.pop();
        true
    }
}

/// The fields at the path: several if variants each have one.
pub fn at_path(parts: &[Part], shapes: &[Shape], path: &FieldPath) -> Vec<Row> {
    let mut found: Vec<Row> = Vec::new();
    follow(parts, shapes, path, false, |inside, member, is_whole| {
        // A case repeats what the object around it says of a field.
        if is_whole && !found.iter().any(|known| known.member.is_same_field(member)) {
            found.push(inside.row(member, shapes));
        }
    });
    found
}

/// The shortest path by which one who reads `read` depends on a field that `is_wanted`: it lies on the way, or inside.
pub fn reached(
    parts: &[Part],
    shapes: &[Shape],
    read: &FieldPath,
    is_wanted: impl Fn(&Member) -> bool,
) -> Option<String> {
    let mut found = None;
    follow(parts, shapes, read, true, |inside, member, _| {
        if found.is_none() && is_wanted(member) {
            found = Some(inside.path_of(member));
        }
    });
    found
}

/// Visits the fields on the way, nearest first, each with whether the path ends at or above it.
fn follow(
    parts: &[Part],
    shapes: &[Shape],
    path: &FieldPath,
    goes_inside: bool,
    mut visit: impl FnMut(&Inside, &Member, bool),
) {
    let (mut waiting, mut seen) = (VecDeque::new(), FxHashSet::default());
    for part in parts {
        let inside = Inside::of(part);
        waiting.extend(path.advance(0, &inside.path).into_iter().map(|matched| (&part.root, matched, inside.clone())));
    }
    while let Some((holder, matched, inside)) = waiting.pop_front() {
        let is_open = goes_inside || !path.is_whole(matched);
        let Some(id) = holder.shape.filter(|id| is_open && seen.insert((*id, matched))) else { continue };
        for member in shapes[id].members.iter().filter(|member| member.holds_what_is_sent()) {
            let is_field = member.role == MemberRole::Field;
            for matched in path.advance(matched, if is_field { &member.name } else { "" }) {
                if is_field {
                    visit(&inside, member, path.is_whole(matched));
                }
                let onward = path.advance(matched, &format!("{}{}", member.step, member.through));
                waiting.extend(onward.into_iter().map(|matched| (member, matched, inside.through(member))));
            }
        }
    }
}

impl Inside {
    fn of(part: &Part) -> Self {
        Self { path: format!("{}{}", part.prefix, part.root.through), cases: Vec::new() }
    }

    fn path_of(&self, field: &Member) -> String {
        if self.path.is_empty() { field.name.clone() } else { format!("{}.{}", self.path, field.name) }
    }

    fn through(&self, member: &Member) -> Self {
        let mut inside = self.clone();
        match member.role {
            MemberRole::Field => inside.path = self.path_of(member),
            MemberRole::Case => inside.cases.push(member.name.clone()),
            _ => inside.path += member.step,
        }
        inside.path += &member.through;
        inside
    }

    fn row(&self, field: &Member, shapes: &[Shape]) -> Row {
        let members = field.shape.into_iter().flat_map(|id| &shapes[id].members);
        let values = members.filter(|member| member.role == MemberRole::Value).map(|value| value.name.clone());
        let (path, cases) = (self.path_of(field), self.cases.clone());
        Row { path, cases, member: field.clone(), values: values.collect(), is_cut: false }
    }
}
