//! A page takes its next version where it is. For a major, base's page and schemas go under `versioned/`, those who
//! send it send both, and those who receive it stay on the old one.

use std::sync::Arc;

use indexmap::IndexMap;

use super::links::{Direction, PartyLinks};
use super::pages::{self, Archival, Page, PagePath};
use super::schemas::SchemaFiles;
use crate::contract::Repair;
use crate::formats::repair::{Attempt, Draft, Edit, Task, apply, keys, layout, links};
use crate::model::{SourceFile, Version};
use crate::source::{folder_of, join};
use crate::syntax::document::Doc;
use crate::words::regex;

pub fn repair(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    let Repair { old, new, version, keep_old } = task.repair;
    let head = &task.workspace.head;
    let files = task.head.iter().filter(|file| file.path.contains("index.md") && PagePath::of(&file.path).is_some());
    let pages = pages::loaded(files.filter_map(|file| head.library.first_document(file).ok()).collect());
    let page = pages.iter().find(|page| page.matter.file.path == new.path());
    let page =
        page.filter(|page| page.place.shelf == Archival::Current).ok_or("the page is archived, so restore it")?;
    if new.version != old.version && *keep_old {
        return Err(format!("its number has changed already; put it back to {}, and run this again", old.version));
    }
    task.renumber(draft)?;

    let mut is_sent = false;
    for link in PartyLinks::new(&pages).to(page) {
        let (pointer, sends) = (link.pointer, link.role == Direction::Sends);
        let is_pinned = pointer.text_of("version").and_then(Version::parse).is_some_and(|own| own == new.version);
        if !keep_old && !is_pinned {
            continue;
        }
        let now = if *keep_old { &old.version } else { version };
        if now != &new.version || !stays_within_its_major(pointer) {
            pin(pointer, now).into_iter().for_each(|edit| draft.edit(pointer.file, edit));
        }
        if *keep_old && sends {
            layout::duplicate(pointer, pin(pointer, version), task.workspace, draft)?;
            is_sent = true;
        }
    }
    if !keep_old {
        return Ok(());
    }
    let mut edits = task.reset_consumers(page.matter, "x-consumers");
    if !is_sent {
        let sunset = old.lifecycle.sunset.as_ref().map_or(task.sunset, |sunset| sunset.value);
        let still_published = format!("[{{version: {}, sunset: {sunset}}}]", keys::version(&old.version));
        edits.extend(keys::set(page.matter, &[(&["x-dual-publish"], still_published)]));
    }
    let is_listed =
        |edit: &Edit| page.matter.find(&["x-consumers", "consumers"]).is_some() || !edit.1.contains("consumers");
    edits.into_iter().filter(is_listed).for_each(|edit| draft.edit(&new.at.file, edit));
    archive(task, page, draft)
}

/// Whether the pointer's range is one such as `1.2.0`, `1.x` or `^1.0.0`, which no next major fits.
fn stays_within_its_major(pointer: Doc<'_>) -> bool {
    pointer.text_of("version").is_some_and(|range| regex!(r"^[\^~=v]?[0-9][0-9xX*.]*$").is_match(range))
}

fn pin(pointer: Doc<'_>, version: &Version) -> Vec<Edit> {
    if pointer.is_map() {
        return keys::set(pointer, &[(&["version"], keys::version(version))]);
    }
    vec![(pointer.at().span.range(), format!("{{id: {}, version: {}}}", pointer.at().text(), keys::version(version)))]
}

/// Copies base's page, and the files of its folder that it leads to.
fn archive(task: &Task<'_>, page: &Page<'_>, draft: &mut Draft) -> Attempt {
    let (old, base) = (&task.repair.old, &task.workspace.base);
    let matter = task.workspace.node(&old.extent)?;
    let deprecation = task.deprecation((&["deprecated"], "true"), &["x-sunset"]);
    let home = format!("{}/", folder_of(old.path()));
    let shelf = format!("{}/versioned/{}/", folder_of(&page.matter.file.path), old.version);
    let mut copies = IndexMap::<&str, (&Arc<SourceFile>, Vec<Edit>)>::new();
    copies.insert(old.path(), (matter.file, keys::set(matter, &deprecation)));
    if page.is_first_generation()
        && let Some(name) = SchemaFiles::new(base.files).beside(matter)
        && let Some(schema) = base.files.get(&format!("{home}{name}"))
    {
        copies.insert(&schema.path, (schema, Vec::new()));
    }
    let mut next = 0;
    while let Some((_, &(file, _))) = copies.get_index(next) {
        for scalar in base.library.first_document(file).into_iter().flat_map(Doc::descendants) {
            let Some(used) = links::named_file(scalar, base) else { continue };
            let typed = scalar.text().unwrap_or_default();
            let is_relative =
                join(folder_of(&file.path), typed.split('#').next().unwrap_or_default()).as_ref() == Some(&used.path);
            if used.path.starts_with(&home) {
                copies.entry(&used.path).or_insert((used, Vec::new()));
            } else if is_relative {
                let at = scalar.at();
                copies[next].1.push((at.span.range(), at.text().replacen(typed, &format!("../../{typed}"), 1)));
            }
        }
        next += 1;
    }
    // A schema is written before the page that names it.
    for (path, (file, edits)) in copies.into_iter().rev() {
        let target = format!("{shelf}{}", &path[home.len()..]);
        task.create(draft, &target, apply(file, 0..file.text.len(), edits)?, file)?;
    }
    Ok(())
}
