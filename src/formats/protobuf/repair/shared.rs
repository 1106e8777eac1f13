//! Copies the types through which a message breaks, for its twin.
//!
//! A type of the event's own file is nested in the twin. A message of another file gets a `V2` beside it. An enum of
//! another file is nested in each copy that uses it, since two enums of one package cannot share their values' names.

use indexmap::{IndexMap, IndexSet};

use super::declarations::{extent, messages_in, require_free, top_level};
use crate::formats::repair::shared::next_name;
use crate::formats::repair::{Attempt, Draft, Edit, Task, indentation};
use crate::model::Span;
use crate::schema::protobuf::{Pool, Target, TypeId};
use crate::syntax::protobuf::{Declaration, File};

/// A declaration at the top of a file, with all that is nested in it.
struct TopDeclaration<'p> {
    file: &'p File,
    declaration: &'p Declaration,
    is_enum: bool,
    uses: Vec<TypeUse>,
    is_copied: bool,
}

struct TypeUse {
    type_span: Span,
    part: usize,
}

struct DeclarationCopier<'t, 'a> {
    task: &'t Task<'a>,
    /// By file and place. The event comes first.
    parts: IndexMap<(usize, Span), TopDeclaration<'a>>,
}

/// Drafts what happens to the types, and gives the edits to the twin.
pub fn copy_types(task: &Task<'_>, event: TypeId, draft: &mut Draft) -> Attempt<Vec<Edit>> {
    if task.moving_changes().next().is_none() {
        return Ok(Vec::new());
    }
    let mut copier = DeclarationCopier { task, parts: IndexMap::new() };
    copier.explore(&task.workspace.types.proto, event);
    copier.choose()?;
    let mut in_twin = IndexSet::new();
    for (index, part) in copier.parts.values().enumerate().skip(1).filter(|(_, part)| part.is_copied) {
        let edited = extent(part.file, part.declaration);
        draft.carry(edited.clone());
        if let Some(original) = copier.original(part) {
            draft.edit(&part.file.source, (edited.span.range(), original));
        }
        if copier.is_in_own_file(part) {
            in_twin.insert(index);
            in_twin.extend(copier.enums_of(part));
        } else if !part.is_enum {
            let name = next_name(part.declaration.name());
            require_free(task, part.file, &name)?;
            let mut edits = copier.redirect(part, &copier.enums_of(part).collect(), draft)?;
            edits.push((part.declaration.name_span.range(), name));
            let (copy, end) = (draft.rewrite(&edited, edits)?, edited.span.end());
            let end = part.file.source.line_around(end).end;
            draft.edit(&part.file.source, (end..end, format!("\n\n{copy}")));
        }
    }
    in_twin.extend(copier.enums_of(&copier.parts[0]));
    copier.redirect(&copier.parts[0], &in_twin, draft)
}

impl<'a> DeclarationCopier<'_, 'a> {
    fn explore(&mut self, pool: &'a Pool, event: TypeId) {
        self.enter(pool, &Target::Message(event));
        let mut next = 0;
        while let Some((&(file, _), part)) = self.parts.get_index(next) {
            let (source, mut uses) = (part.file, Vec::new());
            for index in messages_in(source, part.declaration) {
                for (field, target) in source.messages[index].fields.iter().zip(&pool.targets[file][index]) {
                    uses.extend(self.enter(pool, target).map(|part| TypeUse { type_span: field.type_span, part }));
                }
            }
            self.parts[next].uses = uses;
            next += 1;
        }
    }

    /// The position of the part that holds the target.
    fn enter(&mut self, pool: &'a Pool, target: &Target) -> Option<usize> {
        let (id, mut declaration) = match target {
            Target::Message(id) => (id, &pool.message(*id).declaration),
            Target::Enum(id) => (id, &pool.enumeration(*id).declaration),
            _ => return None,
        };
        let file = &*pool.files[id.file];
        let is_enum = matches!(target, Target::Enum(_)) && declaration.parent.is_none();
        while let Some(outer) = declaration.parent {
            declaration = &file.messages[outer].declaration;
        }
        let entry = self.parts.entry((id.file, declaration.span));
        let position = entry.index();
        entry.or_insert(TopDeclaration { file, declaration, is_enum, uses: Vec::new(), is_copied: false });
        Some(position)
    }

    /// Marks the parts that hold a change, and those that lead to them.
    fn choose(&mut self) -> Attempt {
        let mut users = vec![Vec::new(); self.parts.len()];
        for (index, part) in self.parts.values().enumerate() {
            part.uses.iter().for_each(|used| users[used.part].push(index));
        }
        let mut waiting = Vec::new();
        for change in self.task.moving_changes() {
            let holder = self.parts.values().position(|part| extent(part.file, part.declaration).contains(&change.at));
            waiting.push(holder.ok_or_else(|| self.task.refuse_shared(&change.at))?);
        }
        while let Some(index) = waiting.pop() {
            if index != 0 {
                self.parts[index].is_copied = true;
                waiting.append(&mut users[index]);
            }
        }
        Ok(())
    }

    fn is_in_own_file(&self, part: &TopDeclaration<'_>) -> bool {
        std::ptr::eq(part.file, self.parts[0].file)
    }

    /// Base's text of the part.
    fn original(&self, part: &TopDeclaration<'_>) -> Option<String> {
        let base = &self.task.workspace.base;
        let before = base.library.protobuf(base.files.get(&part.file.source.path)?).ok()?;
        let original = top_level(before).find(|other| other.name() == part.declaration.name())?;
        Some(extent(before, original).text().to_owned())
    }

    fn enums_of(&self, user: &TopDeclaration<'_>) -> impl Iterator<Item = usize> {
        let used = user.uses.iter().map(|used| used.part);
        used.filter(|index| self.parts[*index].is_copied && self.parts[*index].is_enum)
    }

    /// The edits that make a copy use the other copies, of which it takes in those that are `nested`.
    fn redirect(&self, user: &TopDeclaration<'_>, nested: &IndexSet<usize>, draft: &mut Draft) -> Attempt<Vec<Edit>> {
        let mut edits = Vec::new();
        for TypeUse { type_span, part } in &user.uses {
            let (used, typed) = (&self.parts[*part], &user.file.source.text[type_span.range()]);
            let name = used.declaration.name();
            let Some(found) = crate::words::regex!(r"\w+").find_iter(typed).find(|word| word.as_str() == name) else {
                continue;
            };
            let start = type_span.start();
            if used.is_copied && (used.is_enum || self.is_in_own_file(used)) {
                // The package in front of the name would still lead to the original.
                let package =
                    typed[..found.start()].trim_end_matches(|c: char| c.is_alphanumeric() || "._".contains(c));
                edits.push((start + package.len()..start + found.start(), String::new()));
            } else if used.is_copied {
                edits.push((start + found.start()..start + found.end(), next_name(name)));
            }
        }
        let mut fields = user.file.messages.iter().flat_map(|message| &message.fields);
        let indent = fields.find_map(|field| {
            Some(indentation(&user.file.source, field.name_span.start())).filter(|own| !own.is_empty())
        });
        let mut inside = String::new();
        for part in nested.iter().map(|index| &self.parts[*index]) {
            let own = self.redirect(part, &IndexSet::new(), draft)?;
            let copy = draft.rewrite(&extent(part.file, part.declaration), own)?;
            inside += "\n";
            inside.extend(
                copy.lines().map(|line| format!("{}{line}", indent.unwrap_or("  ")).trim_end().to_owned() + "\n"),
            );
        }
        let closing = user.declaration.span.end() - 1;
        edits.push((closing..closing, inside));
        Ok(edits)
    }
}
