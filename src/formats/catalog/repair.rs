//! A catalog entry becomes two: the old one, deprecated, and the edited one under the next major.

use crate::contract::Repair;
use crate::formats::repair::{Attempt, Draft, Edit, Task, keys, layout, over, shared};

/// An informal file has keys of its own, so only a version that it states is raised.
pub fn repair(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    let Repair { new, version, keep_old, .. } = task.repair;
    if new.is_informal() && !new.versioning.marks.iter().any(|mark| new.extent.contains(&mark.at)) {
        let step = if *keep_old { "keep the old entry, and add a copy with" } else { "add" };
        return Err(format!("its entry states no version; {step} `version: \"{version}\"`"));
    }
    if *keep_old { add_major(task, draft) } else { task.renumber_with(entry_marks(task)?, draft) }
}

fn add_major(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    let (Repair { old, new, version, .. }, workspace) = (task.repair, task.workspace);
    let (original, entry) = (workspace.node(&old.extent)?, workspace.node(&new.extent)?);
    let deprecation = task.deprecation((&["status", "lifecycle"], "deprecated"), &["sunset"]);
    let mut edits = entry_marks(task)?;
    edits.extend(task.reset_consumers(entry, "consumers"));
    edits.extend(shared::copy_types(task, entry, draft)?.edits);
    // In a map by name, the two entries need different keys.
    if let Some(key) = entry.key()
        && original.key() == Some(key)
    {
        edits = over(edits, vec![layout::renamed(entry, key, &format!("{key}.v{}", version.major()))]);
    }
    layout::restore(original, keys::set(original, &deprecation), entry, workspace, draft)?;
    layout::duplicate(entry, edits, workspace, draft)
}

/// The edits that give the entry its next version. One that states none, or inherits it, gets a key of its own.
fn entry_marks(task: &Task<'_>) -> Attempt<Vec<Edit>> {
    let Repair { new, version, .. } = task.repair;
    let (entry, mut edits) = (task.workspace.node(&new.extent)?, task.new_marks());
    edits.retain(|(range, _)| new.extent.span.contains(range.clone().into()));
    if !new.extent.contains(new.version_at()) || new.versioning.marks.is_empty() && entry.key().is_none() {
        edits.extend(keys::set(entry, &[(&["version"], keys::version(version))]));
    }
    Ok(edits)
}
