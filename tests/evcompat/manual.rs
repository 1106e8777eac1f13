//! Follows the manual's teaching pages as a reader would, and holds the program to the output that they show.
//!
//! A block after "`PATH`:" is that file's text, or an edit to it if it is a `diff`. A `console` block runs in a shell,
//! a line `...` in it stands for any lines, and a commit's id for any other.
#![cfg(unix)]

use regex::Regex;

use crate::support::{Folder, Run, isolated, program, project};

const CATALOG: &str = r#"events:
  - name: shop.order.placed
    version: "1.0"
    consumers: [billing]
    payload:
      orderId: uuid
      amount: number
"#;

const COMMIT_ID: &str = r"\b[0-9a-f]{7}\b";

struct Reader<'a> {
    folder: &'a Folder,
    /// The `export` commands so far, since each block gets a new shell.
    exports: String,
}

impl Reader<'_> {
    fn edit(&self, path: &str, diff: &str) {
        let without = |sign: char| -> String {
            diff.split_inclusive('\n').filter(|line| !line.starts_with(sign)).map(|line| &line[1..]).collect()
        };
        self.folder.edit(path, &without('+'), &without('-'));
    }

    fn type_in(&mut self, console: &str) {
        let mut script = format!("exec 2>&1\nevcompat() {{ \"$EVCOMPAT\" \"$@\"; }}\n{}", self.exports);
        let (mut expected, commit_id) = (String::new(), Regex::new(COMMIT_ID).unwrap());
        for line in console.split_inclusive('\n') {
            match line.strip_prefix("$ ") {
                Some(command) => {
                    script += command;
                    if command.starts_with("export ") {
                        self.exports += command;
                    }
                }
                None if line == "...\n" => expected += "(.*\n)*",
                None => expected += &commit_id.replace_all(&regex::escape(line), COMMIT_ID),
            }
        }
        let run = Run::of(isolated("sh", self.folder.path()).env("EVCOMPAT", program()).args(["-c", &script]));
        let is_as_shown = Regex::new(&format!("^{expected}$")).unwrap().is_match(&run.out);
        assert!(is_as_shown, "the page shows:\n{console}\nbut the output is:\n{}", run.out);
    }
}

fn follow(page: &str, folder: &Folder) {
    let page = std::fs::read_to_string(project(page)).unwrap();
    let block = Regex::new(r"(?s)(?:`(?<path>[\w./-]+)`[ a-z]*:\n\n)?```(?<language>\w+)\n(?<text>.*?)```").unwrap();
    let mut reader = Reader { folder, exports: String::new() };
    let mut consoles = 0;
    for found in block.captures_iter(&page) {
        match (found.name("path"), &found["language"]) {
            (_, "console") => {
                reader.type_in(&found["text"]);
                consoles += 1;
            }
            (Some(path), "diff") => reader.edit(path.as_str(), &found["text"]),
            (Some(path), _) => folder.write(path.as_str(), &found["text"]),
            (None, _) => {}
        }
    }
    assert!(consoles > 0 && consoles == page.matches("```console").count());
}

#[test]
fn getting_started_leads_from_an_empty_folder_to_the_old_versions_removal() {
    let folder = Folder::new();
    follow("docs/getting-started.md", &folder);
    assert_eq!(folder.git("status --short"), "");
    assert_eq!(folder.read("events.yaml"), CATALOG.replace("1.0", "2.0").replace("number", "string"));
}

fn broken_catalog() -> Folder {
    let repository = Folder::repository([("events.yaml", CATALOG)]);
    repository.edit("events.yaml", "number", "string");
    repository
}

#[test]
fn the_red_pull_request_turns_green_with_its_waiver() {
    let repository = broken_catalog();
    follow("docs/red-pull-request.md", &repository);
    repository.run("diff").exits(0);
}

#[test]
fn the_page_on_fix_shows_what_it_prints() {
    follow("docs/fix.md", &broken_catalog());
}

/// A repository that has not been set up for evcompat.
fn mixed_repository() -> Folder {
    let settings = r#"{"type": "object", "properties": {"port": {"type": "integer"}}}"#;
    let page = "# Events\n\nThese go to Kafka.\n\n## shop.order.refunded\n\n```json\n{\"orderId\": \"o-1\"}\n```\n";
    let catalog = CATALOG.replace("\"1.0\"", "v1") + "      payment: {type: string, enum: [card]}\n";
    let repository = Folder::repository([
        ("config/retries.schema.json", settings),
        ("docs/events.md", page),
        ("events.yaml", &catalog),
        ("idl/events.thrift", "struct OrderShipped {1: string id}"),
        ("package.json", r#"{"name": "shop"}"#),
        ("schemas/__tests__/a.json", settings),
    ]);
    repository.git("checkout main");
    for (path, old, new, subject) in [
        ("events.yaml", "[card]", "[card, cash]", "Accept cash"),
        ("package.json", "shop", "store", "Rename the package"),
        ("events.yaml", "number", "string", "Send the amount as text"),
    ] {
        repository.edit(path, old, new);
        Run::of(isolated("git", repository.path()).args(["commit", "--all", "--message", subject])).exits(0);
    }
    repository
}

#[test]
fn adopting_replays_the_history_and_settles_what_is_checked() {
    let repository = mixed_repository();
    follow("docs/adopting.md", &repository);
    repository.run("diff").exits(0);
}

#[test]
fn the_page_on_standings_shows_what_list_prints() {
    let retries = r#"{"type": "object", "properties": {"most": {"type": "integer"}}}"#;
    follow(
        "docs/what-is-an-event.md",
        &Folder::repository([("config/retries.json", retries), ("events.yaml", CATALOG)]),
    );
}
