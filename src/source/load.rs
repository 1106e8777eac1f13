//! Reading the files of several sides. A file that two sides share is read once.

use std::io::Read;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::blobs::MOST_BYTES;
use super::tree::{Content, Entry, EntryKind};
use super::{Files, Tree};
use crate::error::{Context, Error, Result};
use crate::model::SourceFile;

/// Below this many blobs, a second git process costs more than it saves.
const BLOBS_PER_PROCESS: usize = 64;

/// Which files are worth reading, and which of those are worth their memory.
pub trait Interest: Sync {
    fn in_path(&self, path: &str) -> bool;
    fn in_file(&self, file: &SourceFile) -> bool;
}

struct Job<'a> {
    entry: &'a Entry,
    tree: &'a Tree,
    sides: Vec<usize>,
}

pub fn load<const N: usize>(trees: [&Tree; N], interest: &impl Interest) -> Result<[Files; N]> {
    let mut sides: [Files; N] = std::array::from_fn(|_| Files::default());
    let mut jobs = IndexMap::<_, Job<'_>, rustc_hash::FxBuildHasher>::default();
    for (side, tree) in trees.into_iter().enumerate() {
        for entry in &tree.entries {
            if entry.kind == EntryKind::Submodule {
                sides[side].submodules.push(entry.path.to_string());
            } else if entry.kind == EntryKind::Symlink || interest.in_path(&entry.path) {
                let key = (&entry.path, &entry.content, entry.kind == EntryKind::Symlink);
                jobs.entry(key).or_insert(Job { entry, tree, sides: Vec::new() }).sides.push(side);
            }
        }
    }
    let mut jobs: Vec<Job<'_>> = jobs.into_values().collect();
    // Versions of one file are deltas of each other, so one git process should read them all.
    jobs.sort_by(|a, b| a.entry.path.cmp(&b.entry.path));
    if let Some(repository) = trees.iter().find_map(|tree| tree.repository.as_ref()) {
        let commits: Vec<&str> = trees.iter().map(|tree| tree.commit.as_deref().unwrap_or("HEAD")).collect();
        let ids: Vec<&str> = jobs.iter().filter_map(Job::blob).collect();
        if ids.len() > 2 {
            repository.prefetch(&commits, &ids)?;
        }
    }
    // A changed file is kept even if it is of no interest, to say why it no longer is.
    let keep = |job: &Job<'_>, file: &SourceFile| {
        job.sides.len() < N || job.entry.kind == EntryKind::Symlink || interest.in_file(file)
    };
    let share = jobs.len().div_ceil(rayon::current_num_threads()).max(BLOBS_PER_PROCESS);
    let loaded: Vec<_> = jobs.par_chunks(share).map(|jobs| read(jobs, &keep)).collect::<Result<_>>()?;
    for (job, file) in jobs.iter().zip(loaded.into_iter().flatten()) {
        for &side in &job.sides {
            match &file {
                Some(file) if job.entry.kind == EntryKind::Symlink => {
                    sides[side].symlinks.insert(file.path.clone(), file.text.clone());
                }
                Some(file) => sides[side].insert(Arc::clone(file)),
                None => sides[side].passed_over.push(job.entry.path.to_string()),
            }
        }
    }
    Ok(sides)
}

/// One file of each side, also if a symlink within the tree stands for it.
pub fn read_one<const N: usize>(trees: [&Tree; N], path: &str) -> Result<[Option<Arc<SourceFile>>; N]> {
    struct Everything;
    impl Interest for Everything {
        fn in_path(&self, _: &str) -> bool {
            true
        }
        fn in_file(&self, _: &SourceFile) -> bool {
            true
        }
    }
    let sides = load(trees.map(|tree| tree.only([path])).each_ref(), &Everything)?;
    let mut found = sides.each_ref().map(|files| files.get(path).cloned());
    for (index, files) in sides.iter().enumerate() {
        if let Some(target) = files.symlinks.get(path) {
            let target = super::join(super::folder_of(path), target).unwrap_or_default();
            let [files] = load([&trees[index].only([target.as_str()])], &Everything)?;
            let nowhere = || Error::new(format!("{path} is a symlink that leads to no file in {}", trees[index].label));
            found[index] = Some(Arc::clone(files.get(&target).ok_or_else(nowhere)?));
        }
    }
    Ok(found)
}

impl Job<'_> {
    fn blob(&self) -> Option<&str> {
        match &self.entry.content {
            Content::Blob(id) => Some(id),
            Content::Disk(_) => None,
        }
    }
}

fn read(jobs: &[Job<'_>], keep: &impl Fn(&Job<'_>, &SourceFile) -> bool) -> Result<Vec<Option<Arc<SourceFile>>>> {
    let mut files = vec![None; jobs.len()];
    let mut receive = |index: usize, bytes: &[u8]| {
        let job = &jobs[index];
        let file = SourceFile::decode(&job.entry.path, Arc::clone(&job.tree.prefix), bytes);
        files[index] = keep(job, &file).then(|| Arc::new(file));
    };
    let (indices, ids): (Vec<usize>, Vec<&str>) =
        jobs.iter().enumerate().filter_map(|(index, job)| Some((index, job.blob()?))).unzip();
    if let Some(repository) = indices.first().and_then(|index| jobs[*index].tree.repository.as_ref()) {
        repository.read_blobs(&ids, |position, bytes| receive(indices[position], bytes))?;
    }
    for (index, job) in jobs.iter().enumerate() {
        let Content::Disk(place) = &job.entry.content else { continue };
        let mut bytes = Vec::new();
        if job.entry.kind == EntryKind::Symlink {
            bytes = place.read_link().context(place.display())?.into_os_string().into_encoded_bytes();
        } else {
            let file = std::fs::File::open(place).context(place.display())?;
            file.take(MOST_BYTES).read_to_end(&mut bytes).context(place.display())?;
        }
        receive(index, &bytes);
    }
    Ok(files)
}
