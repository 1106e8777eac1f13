//! Reads Markdown: contracts that follow the template, and events that a page describes in any other shape.

mod loose;
mod retirement;
mod strict;
mod vocabulary;

use std::sync::Arc;

use rayon::prelude::*;

pub use loose::PageSubject;

use crate::config::MarkdownHeaders;
use crate::formats::Format;
use crate::formats::common::{Glance, Reading};
use crate::formats::repair::{Attempt, Draft, Task};
use crate::model::SourceFile;
use crate::syntax::file_type;
use crate::words::regex;
use loose::LoosePage;
use vocabulary::Vocabulary;

pub struct Markdown {
    vocabulary: Vocabulary,
}

impl Markdown {
    pub fn new(added: &MarkdownHeaders) -> Self {
        Self { vocabulary: Vocabulary::new(added) }
    }
}

impl Format for Markdown {
    fn id(&self) -> &'static str {
        strict::FORMAT.id
    }

    fn looks_at(&self, path: &str) -> bool {
        file_type::is_markdown(path)
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        loose::may_describe_events(glance.file) || self.vocabulary.may_name_event(&glance.file.text)
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        let own: Vec<_> = files.iter().filter(|file| reading.holds_events(file) && !reading.is_claimed(file)).collect();
        let mut with_loose_text = Vec::new();
        for file in own {
            if regex!(r"\A(.*\n){0,4}.*Written by `evcompat registry`").is_match(&file.text) {
                reading.explain(file, "`evcompat registry` wrote it");
                continue;
            }
            match strict::read(reading, file, &self.vocabulary) {
                Ok(formal) if formal.cover_the_file => {}
                Ok(formal) => with_loose_text.push((*file, formal.contracts)),
                Err(problem) => reading.report(file, problem),
            }
        }
        let library = reading.resolver.library;
        let loose: Vec<LoosePage> =
            with_loose_text.par_iter().map(|(file, _)| LoosePage::of(file, library, &self.vocabulary)).collect();
        for ((file, formal), page) in with_loose_text.into_iter().zip(loose) {
            page.report(file, &formal, reading);
        }
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        if task.repair.new.is_informal() || task.repair.old.is_informal() {
            return loose::repair(task, draft);
        }
        if task.repair.keep_old {
            strict::repair::add_major(task, &self.vocabulary, draft)
        } else {
            task.renumber(draft)
        }
    }
}
