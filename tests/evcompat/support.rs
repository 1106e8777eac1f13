//! Temporary folders and git repositories, and running the program in them.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const TODAY: &str = "2030-01-15";

pub const ORDER_PROTO: &str = r#"syntax = "proto3";
package billing;

// @event billing.order.created.v1
// @consumers ledger
message OrderCreated {
  string order_id = 1;
  uint64 amount = 2;
}
"#;

/// The program under test: the one that `EVCOMPAT` names, else the one just built.
pub fn program() -> PathBuf {
    std::env::var_os("EVCOMPAT").map_or(env!("CARGO_BIN_EXE_evcompat").into(), PathBuf::from)
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A command that sees neither the user's git configuration nor the repository of a hook that runs the tests.
pub fn isolated(program: impl AsRef<std::ffi::OsStr>, folder: &Path) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
        command.env_remove(name);
    }
    command.current_dir(folder).env("EVCOMPAT_TODAY", TODAY).env("NO_COLOR", "1");
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    // A small run would spend a tenth of its time on clearing huge pages.
    command.env("MIMALLOC_ALLOW_THP", "0");
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.com");
        command.env(format!("GIT_{role}_DATE"), format!("{TODAY}T00:00:00Z"));
    }
    command
}

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    pub fn has(&self, text: &str) -> bool {
        self.out.contains(text) || self.err.contains(text)
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.has(text), "no {text:?} in:\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON in:\n{}{}", self.out, self.err))
    }
}

/// `arguments` are split at spaces.
pub fn evcompat(folder: &Path, arguments: &str) -> Run {
    Run::of(isolated(program(), folder).args(arguments.split_whitespace()))
}

/// Holds `shown` against `NAME.snap` in `folder`. `INSTA_UPDATE=always` rewrites that.
pub fn assert_snapshot(folder: &Path, name: &str, shown: &str) {
    insta::with_settings!({snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, shown);
    });
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn changes(report: &Value) -> impl Iterator<Item = &Value> {
    items(&report["events"]).flat_map(|event| items(&event["changes"]))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Every file below `folder`, by its relative path. Git's own are left out.
pub fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let files = entries
        .filter_entry(|entry| entry.depth() == 0 || entry.file_name() != ".git")
        .flatten()
        .filter(|e| e.file_type().is_file());
    let relative = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    files.map(|file| (relative(file.path()), std::fs::read(file.path()).unwrap())).collect()
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A repository with these files on `main`, and a branch `change` checked out.
    pub fn repository(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Self {
        Self::initialised("", files)
    }

    pub fn initialised(options: &str, files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Self {
        let folder = Self::new();
        folder.git(&format!("init --initial-branch=main {options}"));
        files.into_iter().for_each(|(path, content)| folder.write(path.as_ref(), content));
        folder.commit();
        folder.git("checkout -b change");
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let place = self.path().join(path);
        std::fs::create_dir_all(place.parent().unwrap()).unwrap();
        std::fs::write(place, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn delete(&self, path: &str) {
        std::fs::remove_file(self.path().join(path)).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replace(old, new));
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        // Otherwise each `init` copies the sample hooks, and each commit starts a second process.
        let mut git = isolated("git", self.path());
        git.env("GIT_TEMPLATE_DIR", "").args(["-c", "maintenance.auto=false"]);
        Run::of(git.args(arguments.split_whitespace())).exits(0).out
    }

    pub fn commit(&self) {
        self.git("add --all");
        self.git("commit --allow-empty --message=change");
    }

    pub fn cloned(&self, options: &str) -> Self {
        let clone = Self::new();
        let origin = format!("file://{}", self.path().display());
        Run::of(isolated("git", clone.path()).arg("clone").args(options.split_whitespace()).args([&origin, "."]))
            .exits(0);
        clone
    }

    pub fn run(&self, arguments: &str) -> Run {
        evcompat(self.path(), arguments)
    }
}

/// Compares two versions of one file, outside git.
pub fn compare(path: &str, old: impl AsRef<[u8]>, new: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = Folder::new();
    folder.write(&format!("old/{path}"), old);
    folder.write(&format!("new/{path}"), new);
    folder.run(&format!("diff --no-index old new {options}"))
}
