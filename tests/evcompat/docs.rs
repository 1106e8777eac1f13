//! The documentation says what the program does.

use crate::support::{Folder, evcompat, files_in, items, project, text};

fn read(path: &str) -> String {
    std::fs::read_to_string(project(path)).unwrap()
}

fn pages() -> Vec<(String, String)> {
    let docs = files_in(&project("docs")).into_iter().map(|(name, _)| format!("docs/{name}"));
    let paths =
        docs.chain(["README.md", "CONTRIBUTING.md", "examples/README.md", "testdata/README.md"].map(str::to_owned));
    paths.filter(|path| path.ends_with(".md")).map(|path| (path.clone(), read(&path))).collect()
}

#[test]
fn generated_files_are_current() {
    for (path, command) in [("docs/rules.md", "explain --markdown"), ("evcompat.schema.json", "init --schema")] {
        assert!(read(path) == evcompat(&project(""), command).out, "run `cargo run -- {command} > {path}`");
    }
}

#[cfg(unix)]
#[test]
fn the_walkthrough_runs_and_the_readme_shows_its_output() {
    use crate::support::{Run, isolated, program};
    let run = Run::of(isolated(project("examples/walkthrough.sh"), &project("")).env("EVCOMPAT", program())).exits(0);
    let readme = read("README.md");
    run.says(readme.split("```console\n").nth(2).unwrap().split("```").next().unwrap());
}

#[test]
fn the_readme_shows_what_the_example_service_gets() {
    let service = Folder::repository(crate::support::files_in(&project("examples/service")));
    service.edit("orders/events.go", "int64 ", "string");
    let readme = read("README.md");
    let shown = readme.split("$ evcompat diff\n").nth(1).unwrap().split("```").next().unwrap();
    service.run("diff").exits(1).says(shown);
}

#[cfg(unix)]
#[test]
fn the_migration_runs_and_its_page_shows_its_output() {
    shows_its_output("examples/migration.sh", "docs/migration.md");
}

#[cfg(unix)]
#[test]
fn the_migration_in_code_runs_and_its_page_shows_its_output() {
    shows_its_output("examples/services.sh", "docs/code-migration.md");
}

#[cfg(unix)]
fn shows_its_output(script: &str, page: &str) {
    use crate::support::{Run, isolated, program};
    let run = Run::of(isolated(project(script), &project("")).env("EVCOMPAT", program())).exits(0);
    let (page, mut rest) = (read(page), run.out.as_str());
    let blocks = page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    for shown in blocks.flat_map(|block| block.split("...\n")) {
        rest = rest.split_once(shown).unwrap_or_else(|| panic!("no {shown:?} in:\n{rest}")).1;
    }
    assert!(rest.len() < run.out.len() / 10);
}

#[test]
fn every_configuration_in_the_docs_is_valid_for_the_program_and_for_editors() {
    let validator = jsonschema::validator_for(&serde_json::from_str(&read("evcompat.schema.json")).unwrap()).unwrap();
    let mut seen = 0;
    for (path, page) in pages() {
        for config in page.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next()) {
            let folder = Folder::new();
            folder.write("contracts/a.proto", crate::support::ORDER_PROTO);
            folder.write("evcompat.toml", config);
            let run = folder.run("list");
            // The peer that it extends and the files that it declares are looked for only once it is found valid.
            let lacks_peer = config.starts_with("extends") && run.has("evcompat sync");
            assert!(run.code == 0 || lacks_peer || run.has("the declare") && run.has("matches no"), "{run:?}");
            assert!(validator.is_valid(&toml::from_str(config).unwrap()), "{path}: {config}");
            seen += 1;
        }
    }
    assert!(seen > 2);
}

#[test]
fn the_example_on_each_formats_page_is_read_as_that_format() {
    let pages: Vec<_> = pages()
        .into_iter()
        .filter(|(path, _)| path.starts_with("docs/formats/") || path.starts_with("docs/code/"))
        .collect();
    assert_eq!(pages.len(), 15);
    // A file that holds a fence stands in a longer one.
    let file = regex::Regex::new(r"(?s)`([\w./-]+)`:\n\n(?:````\w+\n(.*?)````|```\w+\n(.*?)```)").unwrap();
    for (path, page) in pages {
        let folder = Folder::new();
        for (_, [name, content]) in file.captures_iter(&page).map(|found| found.extract()) {
            folder.write(name, content);
        }
        let listed = folder.run("list --format json").exits(0).json();
        let is_the_pages_format = |event: &serde_json::Value| {
            let version = &event["versions"][0];
            let format = if version["informal"] == true { "informal" } else { text(&version["format"]) };
            path.ends_with(&format!("/{format}.md"))
        };
        assert!(items(&listed["events"]).any(is_the_pages_format), "{path}: {listed}");
        folder.run("lint --fail-on warning").exits(0);
    }
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let is_kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
        heading.chars().filter(is_kept).collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    page.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let link = regex::Regex::new(r"\]\(([\w./-]*)#?([\w-]*)\)").unwrap();
    for (path, page) in pages() {
        for (whole, [file, anchor]) in link.captures_iter(&page).map(|found| found.extract()) {
            let target = if file.is_empty() { project(&path) } else { project(&path).with_file_name(file) };
            assert!(target.exists(), "{path}: {whole}");
            if !anchor.is_empty() {
                let headings = anchors(&std::fs::read_to_string(target).unwrap());
                assert!(headings.iter().any(|heading| heading == anchor), "{path}: {whole}");
            }
        }
    }
}
