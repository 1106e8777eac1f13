//! Every kind of git repository gives the same verdict, and none is written to.

mod dates;
mod histories;
#[cfg(unix)]
mod old_git;
mod past_commits;

use std::process::Stdio;

use crate::support::{Folder, ORDER_PROTO, Run, evcompat, files_in, isolated, program};

const PATH: &str = "proto/events.proto";
const BREAK: &str = "`amount` changed type from uint64 to string";

fn broken(options: &str) -> Folder {
    let repository = Folder::initialised(options, [(PATH, ORDER_PROTO), ("docs/readme.txt", "")]);
    repository.edit(PATH, "uint64", "string");
    repository.commit();
    repository
}

#[test]
fn sha_256_ids_are_read() {
    broken("--object-format=sha256").run("diff main HEAD").exits(1).says(BREAK);
}

#[test]
fn a_reftable_repository_is_read() {
    if Run::of(isolated("git", Folder::new().path()).args(["init", "--ref-format=reftable"])).code != 0 {
        return eprintln!("skipped: reftable needs git 2.45");
    }
    broken("--ref-format=reftable").run("diff main HEAD").exits(1).says(BREAK);
}

#[test]
fn a_subfolder_sees_the_whole_repository() {
    let repository = broken("");
    let whole = repository.run("diff main HEAD").exits(1);
    assert_eq!(evcompat(&repository.path().join("docs"), "diff main HEAD"), whole);
    assert_eq!(repository.run("-C docs diff main HEAD"), whole);
    repository.run("-C docs diff main").exits(1).says(BREAK);
    repository.run("-C docs diff main HEAD -- .").exits(0);
    repository.run("-C docs diff main HEAD -- ../proto").exits(1);
}

#[test]
fn a_linked_worktree_is_read() {
    let repository = broken("");
    repository.git("worktree add -b other linked main");
    repository.run("-C linked diff main").exits(0);
    repository.edit(&format!("linked/{PATH}"), "uint64", "string");
    repository.run("-C linked diff main").exits(1).says(BREAK);
}

#[test]
fn a_bare_repository_is_read() {
    let bare = broken("").cloned("--bare");
    bare.run("diff main change").exits(1).says(BREAK);
    bare.run("list").exits(0).says("billing.order.created");
    bare.run("diff main").exits(2).says("no working tree");
}

#[test]
fn a_blobless_clone_fetches_what_it_lacks_at_once() {
    let paths: Vec<String> = (0..12).map(|number| format!("p{number}.proto")).collect();
    let origin =
        Folder::repository(paths.iter().map(|path| (path, ORDER_PROTO.replace("billing", &path[..path.len() - 6]))));
    paths.iter().for_each(|path| origin.edit(path, "uint64", "string"));
    origin.commit();
    origin.git("config uploadpack.allowFilter true");
    let clone = origin.cloned("--filter=blob:none");
    let packs = || files_in(&clone.path().join(".git/objects/pack")).iter().filter(|f| f.0.ends_with(".pack")).count();
    let before = packs();
    clone.run("diff main HEAD").exits(1).says("12 errors");
    assert_eq!(packs(), before + 1);
}

#[test]
fn a_shallow_clone_is_told_the_command_that_mends_it() {
    for options in ["--depth=1", "--depth=1 --no-single-branch"] {
        let origin = broken("");
        origin.commit();
        let clone = origin.cloned(options);
        let refusal = clone.run("diff main HEAD").exits(2).err;
        clone.git(refusal.split('`').find_map(|part| part.strip_prefix("git ")).unwrap());
        clone.run("diff main HEAD").exits(1).says(BREAK);
    }
}

#[test]
fn a_shallow_clone_needs_no_history_if_base_is_the_parent() {
    broken("").cloned("--depth=1 --no-single-branch").run("diff main HEAD").exits(1).says(BREAK);
}

#[test]
fn a_sparse_checkout_loses_no_event() {
    let repository = Folder::repository([(PATH, ORDER_PROTO), ("docs/readme.txt", "")]);
    repository.git("sparse-checkout set docs");
    repository.run("diff main").exits(0).says("1 event checked: no changes");
}

#[test]
fn line_ends_that_git_converts_are_no_change() {
    let clone = Folder::repository([(PATH, ORDER_PROTO)]).cloned("--config core.autocrlf=true");
    assert!(clone.read(PATH).contains("\r\n"));
    clone.run("diff main").exits(0).says("no changes");
    clone.edit(PATH, "uint64", "string");
    clone.run("diff main").exits(1).says("events.proto:8:3");
    clone.run("fix main").exits(0);
    assert!(!clone.read(PATH).replace("\r\n", "").contains('\n'));
}

#[test]
fn only_what_is_staged_counts_with_staged() {
    let repository = Folder::repository([(PATH, ORDER_PROTO)]);
    repository.edit(PATH, "uint64", "string");
    repository.run("diff --staged").exits(0);
    repository.git("add --all");
    repository.write(PATH, ORDER_PROTO);
    repository.run("diff --staged").exits(1).says(BREAK);
}

#[test]
fn staged_files_are_what_a_commit_would_have() {
    let repository = broken("");
    repository.write("later.avsc", "{");
    repository.git("add --intent-to-add later.avsc");
    repository.run("-C docs diff HEAD --staged").exits(0);
    repository.run("diff main...HEAD --staged").exits(2);
    repository.git("reset --hard");
    repository.git("checkout main");
    repository.edit(PATH, "uint64", "bool");
    repository.commit();
    Run::of(isolated("git", repository.path()).args(["merge", "change"])).exits(1);
    repository.run("diff --staged").exits(2).says("has a conflict");
}

#[test]
fn a_hooks_environment_changes_nothing() {
    let repository = broken("");
    repository.git("worktree add -b other linked main");
    let in_hook = |folder: &str, name: &str, value: &std::path::Path, arguments: &str| {
        Run::of(isolated(program(), &repository.path().join(folder)).env(name, value).args(arguments.split(' ')))
    };
    in_hook("", "GIT_LITERAL_PATHSPECS", "1".as_ref(), "diff main HEAD").exits(1).says(BREAK);
    in_hook("linked", "GIT_DIR", &repository.path().join(".git/worktrees/linked"), "-C docs diff").exits(0);
}

#[test]
fn a_file_that_git_assumes_unchanged_is_still_read() {
    let repository = Folder::repository([(PATH, ORDER_PROTO)]);
    repository.git(&format!("update-index --assume-unchanged {PATH}"));
    repository.edit(PATH, "uint64", "string");
    repository.run("diff").exits(1).says(BREAK);
}

#[test]
fn a_path_is_taken_literally_if_it_exists() {
    let repository = Folder::repository([("app/[id]/a.proto", ORDER_PROTO)]);
    repository.edit("app/[id]/a.proto", "uint64", "string");
    for arguments in
        ["diff -- app/[id]", "-C app/[id] diff -- *.proto", &format!("diff -- {}/app", repository.path().display())]
    {
        repository.run(arguments).exits(1);
    }
}

#[test]
fn a_waiver_that_was_merged_after_the_branch_left_is_inert() {
    let (repository, outside) = (broken(""), Folder::new());
    let waiver = "[[waiver]]\nrule = 'major-bump-required'\nevent = 'billing.order.created'\nreason = 'Once.'\n";
    outside.write("copy.toml", waiver);
    repository.git("checkout main");
    repository.write("evcompat.toml", waiver);
    repository.commit();
    repository.run(&format!("diff main change --config {}/copy.toml", outside.path().display())).exits(1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf_8_is_read() {
    use std::os::unix::ffi::OsStrExt;
    let repository = Folder::repository([("a.txt", "")]);
    let place = repository.path().join(std::ffi::OsStr::from_bytes(b"caf\xe9.proto"));
    std::fs::write(&place, ORDER_PROTO).unwrap();
    repository.commit();
    std::fs::write(&place, ORDER_PROTO.replace("uint64", "string")).unwrap();
    repository.run("diff HEAD").exits(1).says(BREAK).says("caf%E9.proto");
}

#[cfg(unix)]
#[test]
fn what_an_included_symlink_leads_to_is_checked() {
    let repository = Folder::repository([(PATH, ORDER_PROTO), ("evcompat.toml", "include = ['contracts']")]);
    std::os::unix::fs::symlink("proto", repository.path().join("contracts")).unwrap();
    repository.commit();
    repository.edit(PATH, "uint64", "string");
    repository.run("diff HEAD").exits(1).says(BREAK);
}

#[test]
fn nothing_is_written() {
    let repository = broken("");
    repository.write("proto/new.proto", ORDER_PROTO.replace("billing", "shipping"));
    let everything = || [files_in(repository.path()), files_in(&repository.path().join(".git"))];
    let before = everything();
    assert!(!before[1].is_empty());
    for command in ["diff main HEAD", "diff", "list", "lint", "release", "registry", "history", "fix --dry-run"] {
        assert_ne!(repository.run(command).code, 2, "{command}");
    }
    assert!(everything() == before);
}

#[test]
fn a_ref_never_reaches_git_as_an_option() {
    let repository = broken("");
    for command in [
        "diff main...--output=x",
        "diff --config-ref=--output=x",
        "release --from=--output=x",
        "list -- --all",
        "history main..--all",
    ] {
        repository.run(command).exits(2).says("a ref cannot start with `-`");
    }
    assert!(!repository.path().join("x").exists());
}

#[test]
fn a_reader_that_stops_early_does_not_change_the_exit_code() {
    let repository = broken("");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = isolated(program(), repository.path());
    let run = Run::of(command.args(["diff", "main", "HEAD"]).stdout(Stdio::from(writer)));
    assert_eq!(run.exits(1).err, "");
}

#[test]
fn a_submodule_that_a_contract_needs_is_named() {
    let repository = Folder::repository([(PATH, ORDER_PROTO)]);
    repository.write("events.yaml", "events:\n  - {name: paid, schema: shared/paid.json}\n");
    repository.git("add --all");
    repository.git(&format!("update-index --add --cacheinfo 160000,{},shared", "1".repeat(40)));
    repository.git("commit --message=change");
    repository.run("diff main HEAD").exits(2).says("it is in the submodule shared");
}

#[test]
fn a_git_lfs_pointer_is_named() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";
    let repository = Folder::repository([(PATH, ORDER_PROTO), ("paid.json", pointer)]);
    repository.write("events.yaml", "events:\n  - {name: paid, schema: paid.json}\n");
    repository.run("diff main").exits(2).says("paid.json:1:1: the file is a Git LFS pointer");
    repository.delete("events.yaml");
    repository.write(PATH, pointer);
    repository.run("diff main").exits(2).says("events.proto:1:1: the file is a Git LFS pointer");
}

#[cfg(unix)]
#[test]
fn nothing_is_read_outside_the_tree() {
    let folder = Folder::new();
    let outside = r#"{"type": "object", "properties": {"kept_outside": {"type": "string"}}}"#;
    folder.write("outside/schema.json", outside);
    folder.write("outside/types.proto", "syntax = \"proto3\"; message Outside { string kept_outside = 1; }");
    let absolute = folder.path().join("outside/schema.json").display().to_string();
    for reference in
        ["../outside/schema.json", &absolute, &format!("file://{absolute}"), "link.json", "door/schema.json"]
    {
        for payload in [format!("\"{reference}\""), format!("{{$ref: \"{reference}\"}}")] {
            let _ = std::fs::remove_dir_all(folder.path().join("tree"));
            folder.write("tree/events.yaml", format!("events:\n  - {{name: paid, payload: {payload}}}\n"));
            folder.write("tree/a.proto", "syntax = \"proto3\"; import \"../outside/types.proto\"; import \"door/types.proto\"; message A { Outside o = 1; }");
            std::os::unix::fs::symlink(&absolute, folder.path().join("tree/link.json")).unwrap();
            std::os::unix::fs::symlink("../outside", folder.path().join("tree/door")).unwrap();
            folder.git("-C tree init");
            let run = folder.run("-C tree registry");
            assert!(run.has("paid") || run.has("events.yaml:2"), "{run:?}");
            assert!(!run.has("kept_outside"), "{payload}: {run:?}");
        }
    }
}
