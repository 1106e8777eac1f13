//! The commands that write: `fix`, `init` and `registry`.

use std::path::Path;

use jiff::civil::Date;
use similar::TextDiff;

use super::args::{self, ConfigSource, OneSide, RegistryFormat};
use super::checks::{self, LoadedSide, Outcome};
use super::console;
use super::sides::{self, Baseline, ComparedTrees, Head};
use super::write::{self, Replacement};
use crate::check::Check;
use crate::config::{Config, FILE_NAME};
use crate::error::{Context, Error, Result};
use crate::index::Effort;
use crate::model::SourceFile;
use crate::peers::Scope;
use crate::registry::{self, Registry};
use crate::report::escape;
use crate::settings::Options;
use crate::{fix, init, rules};

pub fn fix(args: &args::FixArgs, today: Date) -> Result<Outcome> {
    let repository = sides::repository()?;
    let (bases, plan) = console::with_progress("checking contracts", || {
        let baseline = if args.no_merge_base { Baseline::Tip } else { Baseline::MergeBase };
        let sides =
            ComparedTrees::in_git(&repository, args.base.as_deref(), Head::Working, baseline, &args.policy, today)?;
        let mut options = Options { peers: args.peers.options(), ..sides.options };
        if !sides.further_bases.is_empty() {
            // A repair can change a file that head shares with one of the bases, so no file may be skipped.
            options.effort = Effort::Exhaustive;
        }
        let mut bases = Vec::new();
        for base in [&sides.base].into_iter().chain(&sides.further_bases) {
            let check = Check::load(base, &sides.head, options.clone())?;
            let report = check.report()?;
            report.was_whole()?;
            bases.push((check, report));
        }
        let plan = fix::plan_for_all(&bases, args.sunset);
        Ok((bases, plan))
    })?;
    let (check, _) = &bases[0];
    let plan = match plan {
        Ok(plan) => plan,
        Err(obstacles) => {
            obstacles.iter().for_each(|obstacle| console::remark("cannot fix", obstacle));
            let advice = "mend these by hand (`evcompat diff` says how), and run it again for the rest";
            console::remark("note", &format!("nothing was changed; {advice}"));
            return Ok(Outcome::Violation);
        }
    };
    let mut files = Vec::new();
    for file in &plan.files {
        let before = write::current(&repository.root, &file.path)?;
        let on_disk = before.as_ref().map(|bytes| SourceFile::decode(&file.path, "".into(), bytes));
        if on_disk.as_ref().map(|found| &found.text) != check.head.get(&file.path).map(|read| &read.text) {
            let message = format!("{} on disk is not what git shows of it, so nothing was changed", file.path);
            return Err(Error::new(message));
        }
        let after = match on_disk.zip(before.as_ref()) {
            Some((found, bytes)) => found.saved.encode_over(&file.text, bytes),
            None => file.like.saved.encode(&file.text),
        };
        if before.as_ref() != Some(&after) {
            files.push(Replacement { path: file.path.clone(), before, after, like: Some(file.like.path.clone()) });
        }
    }
    if args.dry_run {
        return console::print_exact(&files.iter().map(patch).collect::<Result<String>>()?).map(|()| Outcome::Passes);
    }
    write::all(&repository.root, &files)?;
    let written =
        files.iter().map(|file| format!("{} {}", if file.before.is_some() { "edited" } else { "created" }, file.path));
    let last = if files.is_empty() {
        "Nothing to fix."
    } else {
        "`evcompat diff` passes now. Review the edits, and commit them."
    };
    let lines = plan.steps.iter().map(|step| format!("fixed {step}")).chain(written).chain([last.to_owned()]);
    console::print(&escape::lines(lines)).map(|()| Outcome::Passes)
}

fn patch(file: &Replacement) -> Result<String> {
    let text = |bytes: &[u8]| {
        String::from_utf8(bytes.to_vec())
            .map_err(|_| Error::new(format!("{} is not UTF-8, which a patch needs", file.path)))
    };
    let (before, after) = (text(file.before.as_deref().unwrap_or_default())?, text(&file.after)?);
    let [a, b] = ["a", "b"].map(|side| match format!("{side}/{}", file.path) {
        name if name.contains([' ', '"', '\\', '\t', '\n']) => serde_json::Value::from(name).to_string(),
        name => name,
    });
    let (mode, old) = if file.before.is_some() { ("", a.as_str()) } else { ("new file mode 100644\n", "/dev/null") };
    Ok(format!("diff --git {a} {b}\n{mode}{}", TextDiff::from_lines(&before, &after).unified_diff().header(old, &b)))
}

pub fn init(args: &args::InitArgs, today: Date) -> Result<Outcome> {
    if args.schema {
        return console::print(&Config::json_schema(&rules::ids())).map(|()| Outcome::Passes);
    }
    let LoadedSide { repository, snapshot, .. } =
        checks::load(&OneSide { revision: None, source: ConfigSource::default() }, today)?;
    if repository.as_ref().is_some_and(|repository| !repository.has_working_tree) {
        return Err(Error::new("this repository has no working tree"));
    }
    let root = repository.as_ref().map_or(Path::new("."), |repository| &repository.root);
    let proposal = init::propose(&snapshot.inventory, args.preset);
    let workflow = args.workflow.as_deref().map(init::workflow).transpose()?;
    let (mut files, mut lines) = (Vec::new(), vec![proposal.found]);
    for (path, text) in
        [(FILE_NAME, proposal.config)].into_iter().chain(workflow.map(|text| (init::WORKFLOW_PATH, text)))
    {
        if root.join(path).is_symlink() || write::current(root, path)?.is_some() {
            lines.push(format!("Kept {path}, which is already there."));
        } else {
            lines.push(format!("Wrote {path}."));
            if path == FILE_NAME {
                lines.extend_from_slice(&proposal.remarks);
            }
            files.push(Replacement { path: path.to_owned(), before: None, after: text.into_bytes(), like: None });
        }
    }
    write::all(root, &files)?;
    lines.push("Next: `evcompat list` shows what is checked, and `evcompat lint` holds it to the standard.".to_owned());
    if args.workflow.is_none() && !root.join(init::WORKFLOW_PATH).exists() {
        lines.push(format!(
            "To check pull requests on GitHub, `evcompat init --workflow OWNER/REPO@REF` writes {}.",
            init::WORKFLOW_PATH
        ));
    }
    console::print(&escape::lines(lines)).map(|()| Outcome::Passes)
}

pub fn registry(args: &args::RegistryArgs, today: Date) -> Result<Outcome> {
    let extension = args.output.as_ref().and_then(|path| path.extension());
    let named_html = extension.is_some_and(|extension| extension.eq_ignore_ascii_case("html"));
    let html = args.format.map_or(named_html, |format| format == RegistryFormat::Html);
    if html && args.check {
        return Err(Error::new("--check is for the Markdown registry; build the HTML page when you publish it"));
    }
    let mut loaded = checks::load(&args.side, today)?;
    let history = match &loaded.repository {
        Some(repository) if !args.check => console::with_progress("reading history", || {
            loaded.snapshot.history(repository, args.side.revision.as_deref())
        })?,
        _ => Default::default(),
    };
    let organisation = loaded.organisation(&args.reach, Scope::Alone)?;
    let page = console::with_progress("writing the registry", || -> Result<String> {
        let described = Registry::of(&organisation, &history)?;
        Ok(if html { registry::html(&described, today) } else { registry::markdown(&described) })
    })?;
    match &args.output {
        Some(path) if args.check => {
            let bytes = if path.exists() { std::fs::read(path).context(path.display())? } else { Vec::new() };
            if !registry::is_current(&SourceFile::decode("", "".into(), &bytes).text, &page) {
                let message = format!("{0} is out of date; run `evcompat registry --output {0}`", path.display());
                console::remark("error", &message);
                return Ok(Outcome::Violation);
            }
        }
        Some(path) => write::report(path, &page)?,
        None => console::print_exact(&page)?,
    }
    Ok(Outcome::Passes)
}
