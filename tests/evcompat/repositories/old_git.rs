//! A git that is too old is named as the cause, and a run that works never asks git for its version.

use std::os::unix::fs::PermissionsExt;

use super::{BREAK, broken};
use crate::support::{Folder, Run, isolated, program};

/// Runs evcompat with a git that has this version and refuses this option. Also tells whether it was asked its version.
fn run_with_git(version: &str, unknown_option: &str, arguments: &str) -> (Run, bool) {
    let (repository, tools, path) = (broken(""), Folder::new(), std::env::var("PATH").unwrap());
    tools.write("peers.toml", format!("[[peer]]\nname = 'ledger'\nurl = 'file://{}'\n", repository.path().display()));
    let arguments = arguments.replace("TOOLS", &tools.path().to_string_lossy());
    let script = format!(
        r#"#!/bin/sh
case " $* " in
  " --version ") : >"$0.asked"; echo "git version {version}"; exit ;;
  *" {unknown_option} "*) printf 'error: unknown option\nusage: git [<options>]\n' >&2; exit 129 ;;
esac
PATH='{path}' exec git "$@"
"#
    );
    tools.write("git", script);
    std::fs::set_permissions(tools.path().join("git"), PermissionsExt::from_mode(0o755)).unwrap();
    let run = Run::of(isolated(program(), repository.path()).env("PATH", tools.path()).args(arguments.split(' ')));
    (run, tools.path().join("git.asked").exists())
}

#[test]
fn an_old_git_is_named_when_it_fails() {
    for (version, option, arguments) in [
        ("2.25.1", "--no-relative", "diff main --staged"),
        ("2.28.0.windows.1", "--no-relative", "registry -o page.html"),
        ("2.28.0", "--no-write-fetch-head", "sync --config TOOLS/peers.toml"),
        ("2.9.5", "--all", "diff main HEAD"),
    ] {
        let (run, _) = run_with_git(version, option, arguments);
        let run = run.exits(2).says(&format!("needs git 2.29 or later, and this is git {version} "));
        assert!(!run.has("usage:"), "{run:?}");
    }
}

#[test]
fn a_recent_git_is_not_blamed() {
    for version in ["2.29.0", "2.100.1 (Apple Git-200)", "3.0.0"] {
        let (run, _) = run_with_git(version, "--no-relative", "diff main --staged");
        assert!(!run.exits(2).says("unknown option").has("needs git"), "{version}");
    }
}

#[test]
fn a_run_that_works_does_not_ask_for_the_version() {
    let (run, asked) = run_with_git("2.25.1", "--no-relative", "diff main HEAD");
    run.exits(1).says(BREAK);
    assert!(!asked);
}
