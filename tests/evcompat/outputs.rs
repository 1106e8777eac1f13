//! Every output format: what it shows, that users' text stays text, and that it fits its service.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::support::{Folder, ORDER_PROTO, Run, assert_snapshot, compare, evcompat, items, project, text};

const FORMATS: [&str; 7] = ["text", "json", "markdown", "github", "sarif", "gitlab", "junit"];

/// A break in a shared type, a break with a witness, a waived break, a warning and a minor change.
fn mixed(options: &str) -> Run {
    evcompat(&project("testdata/outputs"), &format!("diff --no-index old new {options}"))
}

#[test]
fn each_format_shows_the_same_verdict() {
    for format in FORMATS {
        let shown = mixed(&format!("--format {format}"))
            .exits(1)
            .out
            .replace(&format!("\"{}\"", env!("CARGO_PKG_VERSION")), "\"VERSION\"");
        assert_snapshot(&project("testdata/outputs"), format, &shown);
    }
}

#[test]
fn one_run_writes_several_formats() {
    let folder = Folder::new();
    let files = FORMATS.map(|format| format!("--output {format}={}/reports/{format}", folder.path().display()));
    mixed(&files.join(" ")).exits(1);
    for format in FORMATS {
        assert_eq!(folder.read(&format!("reports/{format}")), mixed(&format!("--format {format}")).out);
    }
}

#[test]
fn fail_on_chooses_the_exit_code_and_never_hides_bad_input() {
    let edits = [("2;", "2; string note = 3;"), ("2;", "2; string token = 3;"), ("uint64", "string"), ("2;", ";")];
    for (level, codes) in [("error", [0, 0, 1, 2]), ("warning", [0, 1, 1, 2]), ("never", [0, 0, 0, 2])] {
        let run =
            |(old, new)| compare("a.proto", ORDER_PROTO, ORDER_PROTO.replace(old, new), &format!("--fail-on {level}"));
        assert_eq!(edits.map(|edit| run(edit).code), codes, "{level}");
    }
}

const HOSTILE: &str = "a\n::error::b|<img src=x>`` @octocat \u{1b}[2J##[error]c [d](https://example.com) ]]>\r\u{202e}";

fn hostile() -> Folder {
    let schema = |kind| {
        let properties = json!({HOSTILE: {"type": kind, "description": HOSTILE}});
        json!({"x-event-name": HOSTILE, "x-consumers": [HOSTILE], "x-owner": HOSTILE, "type": "object", "properties": properties})
    };
    let path = if cfg!(unix) { "::warning::a,b\n@octocat.json" } else { "a.json" };
    let repository = Folder::repository([(path, schema("string").to_string())]);
    repository.write(path, schema("integer").to_string());
    repository
}

#[test]
fn users_text_is_no_command_to_a_terminal_or_a_runner() {
    let repository = hostile();
    let report = repository.run("diff main --format json").json();
    assert_eq!(report["events"][0]["changes"][0]["path"], HOSTILE);
    let commands = FORMATS.map(|format| format!("diff main --format {format}"));
    for command in commands.iter().map(String::as_str).chain(["list", "list --format json", "registry", "fix main"]) {
        let run = repository.run(command).says("octocat");
        let shown = run.out + &run.err;
        assert!(!shown.contains(['\u{1b}', '\r', '\u{202e}']) && !shown.contains("##["), "{command}: {shown}");
        let commands = shown.lines().filter(|line| line.trim_start().starts_with("::")).count();
        assert_eq!(commands, usize::from(command.ends_with("github")), "{command}: {shown}");
    }
}

#[test]
fn users_text_is_no_markup() {
    let repository = hostile();
    for command in ["diff main --format markdown", "registry"] {
        let (page, mut in_code) = (repository.run(command).out, false);
        for event in Parser::new_ext(&page, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => in_code = true,
                Event::End(_) => in_code = false,
                Event::Start(Tag::Link { .. } | Tag::Image { .. }) | Event::InlineHtml(_) => {
                    panic!("{event:?} in {page}")
                }
                Event::Html(html) => assert!(!html.contains("img"), "{page}"),
                Event::Text(words) => assert!(in_code || !words.contains("@octocat"), "{page}"),
                _ => {}
            }
        }
        let cells = |row: &str| row.replace("\\|", "").matches('|').count();
        assert!(page.lines().filter(|line| line.starts_with("| ")).all(|row| (5..=6).contains(&cells(row))), "{page}");
    }
    for command in ["diff main --format junit", "registry --format html"] {
        assert!(!repository.run(command).says("octocat").has("<img"), "{command}");
    }
}

#[test]
fn a_huge_report_fits_each_service_and_says_what_was_cut() {
    let events: String = (0..5_100).map(|n| format!("message E{n} {{ LEAF a = 1; }}\n")).collect();
    let folder = Folder::new();
    for (side, kind) in [("old", "string"), ("new", "bool")] {
        folder.write(&format!("{side}/a.proto"), format!("syntax = \"proto3\";\n{}", events.replace("LEAF", kind)));
    }
    let run = folder.run(
        "diff --no-index old new --format github --output markdown=a.md --output sarif=a.sarif --output gitlab=a.json",
    );
    assert_eq!(run.says("5091 more findings not annotated").out.matches("::error ").count(), 10);

    let comment = folder.read("a.md");
    assert!(comment.len() < 65_000 && comment.contains("more findings cut for size"));

    let parsed = |path| serde_json::from_str::<Value>(&folder.read(path)).unwrap();
    let sarif = &parsed("a.sarif")["runs"][0];
    assert_eq!(items(&sarif["results"]).count(), 5_000);
    assert!(sarif["invocations"].to_string().contains("100 more findings were cut"));

    let quality = parsed("a.json");
    assert_eq!(rustc_hash::FxHashSet::from_iter(items(&quality).map(|entry| text(&entry["fingerprint"]))).len(), 5_100);
}

#[test]
fn the_waiver_that_a_finding_offers_covers_it() {
    let repository = Folder::repository([("a.proto", ORDER_PROTO)]);
    repository.edit("a.proto", "uint64", "string");
    let report = repository.run("diff main --format json").json();
    repository.write("evcompat.toml", text(&report["findings"][0]["waiver"]));
    repository.run("diff main").exits(2).says("needs a `reason`");
    repository.edit("evcompat.toml", "reason = \"\"", "reason = \"Never published.\"");
    repository.run("diff main").exits(0).says("1 waived");
}

#[test]
fn the_terminal_counts_many_harmless_changes_and_ends_with_the_errors() {
    let added: String = (0..30).map(|number| format!("extra{number}: string?, ")).collect();
    let catalog = |added: &str, kind: &str| {
        format!(
            "events:\n  - {{name: paid, payload: {{total: {kind}}}}}\n  - {{name: sent, payload: {{{added}id: string}}}}\n"
        )
    };
    let run = |options| {
        let new = catalog(&format!("{added}password: string?, "), "bool");
        crate::support::compare("events.yaml", catalog("", "int"), new, options).exits(1).out
    };
    let short = run("--format text");
    let places =
        ["31 changes need no action (31 minor)", "warning[", "error[", "2 events checked"].map(|text| short.find(text));
    assert!(places[0] == Some(0) && places.is_sorted(), "{short}");
    assert!(!short.contains("`extra29` was added") && run("--format text --verbose").contains("`extra29` was added"));
}
