//! Skimming the files of several sides for those of interest. A file that two sides share is read once.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::store::{Store, decode, read_from_disk};
use super::tree::{Entry, EntryKind, FileCache, Storage};
use super::{Files, Tree};
use crate::error::{Context, Error, Result};
use crate::model::{Flaw, SourceFile};

/// Below this many blobs, a second git process costs more than it saves.
const BLOBS_PER_PROCESS: usize = 64;
/// Up to this many, asking a running git process for each is quicker than starting another.
const MOST_BLOBS_IN_TURN: usize = 32;

/// Which files are worth a look, and which of those are worth their memory. A reference can still reach any other.
pub trait Interest: Sync {
    fn in_path(&self, path: &str) -> bool;
    fn in_file(&self, file: &SourceFile) -> bool;

    /// The same for a file that further commits may have too, so that the answer is worth keeping.
    fn in_shared_file(&self, file: &Arc<SourceFile>) -> bool {
        self.in_file(file)
    }
}

pub struct Everything;

impl Interest for Everything {
    fn in_path(&self, _: &str) -> bool {
        true
    }

    fn in_file(&self, _: &SourceFile) -> bool {
        true
    }
}

/// One file to read, with the sides that have it.
#[derive(Clone)]
struct FileToRead<'a> {
    entry: &'a Entry,
    tree: &'a Tree,
    sides: Vec<usize>,
}

pub fn load<const N: usize>(trees: [&Tree; N], interest: &impl Interest) -> Result<[Files; N]> {
    load_with(trees, interest, &|_| {})
}

/// Hands each file that is kept to `arrived` at once, so that work on it need not wait for the last file.
pub fn load_with<const N: usize>(
    trees: [&Tree; N],
    interest: &impl Interest,
    arrived: &(impl Fn(&Arc<SourceFile>) + Sync),
) -> Result<[Files; N]> {
    let store = Arc::new(Store::default());
    let mut sides = trees.map(|tree| Files::of(tree, &store));
    let mut jobs = IndexMap::<_, FileToRead<'_>, rustc_hash::FxBuildHasher>::default();
    for (side, tree) in trees.into_iter().enumerate() {
        for entry in tree.entries.iter() {
            if entry.kind == EntryKind::Submodule {
                sides[side].submodules.push(entry.path.to_string());
            } else if entry.kind == EntryKind::Symlink || interest.in_path(&entry.path) {
                jobs.entry(entry).or_insert(FileToRead { entry, tree, sides: Vec::new() }).sides.push(side);
            }
        }
    }
    let mut jobs: Vec<FileToRead<'_>> = jobs.into_values().collect();
    // Versions of one file are deltas of each other, so one git process should read them all.
    jobs.sort_by(|a, b| a.entry.path.cmp(&b.entry.path));

    let is_changed = |job: &FileToRead<'_>| job.sides.len() < N;
    // A changed file is kept even if it is of no interest, to say why it no longer is.
    let keep = |job: &FileToRead<'_>, file: Arc<SourceFile>| {
        if job.entry.kind == EntryKind::Symlink {
            return Some(file);
        }
        (is_changed(job) || interest.in_shared_file(&file)).then_some(file).inspect(arrived)
    };
    let loaded: Vec<_> = match trees.iter().find_map(|tree| tree.cache.as_deref()) {
        Some(cache) => {
            fill(cache, &trees, &jobs)?;
            jobs.par_iter().map(|job| keep(job, store.read(job.tree, job.entry))).collect()
        }
        None => read_all(&trees, &jobs, &keep)?,
    };

    for (job, file) in jobs.iter().zip(loaded) {
        let Some(file) = file else { continue };
        if file.flaw == Some(Flaw::Absent) && is_changed(job) {
            return Err(Error::new(format!("{} in {}: {}", file.path, job.tree.label, Flaw::Absent)));
        }
        for &side in &job.sides {
            if job.entry.kind == EntryKind::Symlink {
                sides[side].symlinks.insert(file.path.clone(), file.text.clone());
            } else {
                sides[side].insert(Arc::clone(&file));
            }
        }
    }
    add_linked_files(&mut sides, interest);
    Ok(sides)
}

/// A symlink to a file of interest is such a file at the link's own path.
pub(super) fn add_linked_files(sides: &mut [Files], interest: &impl Interest) {
    let mut made = FxHashMap::default();
    for side in sides {
        let mut linked = Vec::new();
        for path in side.symlinks.keys().filter(|path| interest.in_path(path)) {
            let Ok(target) = side.lookup("", path) else { continue };
            let shared = made.entry((path.clone(), Arc::as_ptr(target)));
            linked.push(Arc::clone(shared.or_insert_with(|| Arc::new(target.linked_from(path)))));
        }
        linked.into_iter().filter(|file| interest.in_file(file)).for_each(|file| side.insert(file));
    }
}

/// One file of each side, also if a symlink within the tree stands for it.
pub fn read_one<const N: usize>(trees: [&Tree; N], path: &str) -> Result<[Option<Arc<SourceFile>>; N]> {
    let store = Store::default();
    let mut found = [const { None }; N];
    for (tree, found) in trees.into_iter().zip(&mut found) {
        let Some(entry) = tree.entry(path) else { continue };
        let mut file = store.get(tree, entry);
        if entry.kind == EntryKind::Symlink {
            let target = super::join(super::folder_of(path), &file.text).and_then(|target| tree.entry(&target));
            let nowhere = || Error::new(format!("{path} is a symlink that leads to no file in {}", tree.label));
            file = store.get(tree, target.filter(|target| target.kind == EntryKind::File).ok_or_else(nowhere)?);
        }
        if file.flaw == Some(Flaw::Absent) {
            return Err(Error::new(format!("{path} in {} could not be read", tree.label)));
        }
        *found = Some(Arc::clone(file));
    }
    Ok(found)
}

/// Reads what the cache lacks at once, if that is more than a few files.
fn fill(cache: &FileCache, trees: &[&Tree], jobs: &[FileToRead<'_>]) -> Result<()> {
    let is_missing = |job: &&FileToRead<'_>| job.entry.blob().is_some() && cache.get(job.entry).is_none();
    let missing: Vec<FileToRead<'_>> = jobs.iter().filter(is_missing).cloned().collect();
    if missing.len() > MOST_BLOBS_IN_TURN {
        read_all(trees, &missing, &|job, file| Some(cache.add(job.entry.clone(), file)))?;
    }
    Ok(())
}

fn read_all(
    trees: &[&Tree],
    jobs: &[FileToRead<'_>],
    keep: &(impl Fn(&FileToRead<'_>, Arc<SourceFile>) -> Option<Arc<SourceFile>> + Sync),
) -> Result<Vec<Option<Arc<SourceFile>>>> {
    prefetch(trees, jobs)?;
    let share = jobs.len().div_ceil(rayon::current_num_threads()).max(BLOBS_PER_PROCESS);
    let loaded: Vec<_> = jobs.par_chunks(share).map(|jobs| read(jobs, keep)).collect::<Result<_>>()?;
    Ok(loaded.into_iter().flatten().collect())
}

fn prefetch(trees: &[&Tree], jobs: &[FileToRead<'_>]) -> Result<()> {
    let ids: Vec<&str> = jobs.iter().filter_map(|job| job.entry.blob()).collect();
    match trees.iter().find_map(|tree| tree.repository.as_ref()) {
        Some(repository) if ids.len() > 2 => {
            let commits: Vec<&str> = trees.iter().map(|tree| tree.commit.as_deref().unwrap_or("HEAD")).collect();
            repository.prefetch(&commits, &ids)
        }
        _ => Ok(()),
    }
}

fn read(
    jobs: &[FileToRead<'_>],
    keep: &impl Fn(&FileToRead<'_>, Arc<SourceFile>) -> Option<Arc<SourceFile>>,
) -> Result<Vec<Option<Arc<SourceFile>>>> {
    let mut files = vec![None; jobs.len()];
    let mut receive = |index: usize, bytes: Option<&[u8]>| {
        let job = &jobs[index];
        files[index] = keep(job, Arc::new(decode(job.tree, job.entry, bytes)));
    };
    let (indices, ids): (Vec<usize>, Vec<&str>) =
        jobs.iter().enumerate().filter_map(|(index, job)| Some((index, job.entry.blob()?))).unzip();
    if let Some(repository) = indices.first().and_then(|index| jobs[*index].tree.repository.as_ref()) {
        repository.read_blobs(&ids, |position, bytes| receive(indices[position], bytes))?;
    }
    for (index, job) in jobs.iter().enumerate() {
        if let Storage::Disk(place) = &job.entry.content {
            receive(index, Some(&read_from_disk(job.entry, place).context(place.display())?));
        }
    }
    Ok(files)
}
