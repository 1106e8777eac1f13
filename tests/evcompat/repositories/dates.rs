//! The registry dates a version by the commit that first had it, wherever it was written then.

use crate::support::{Folder, ORDER_PROTO, Run, isolated};

const SCHEMA: &str = r#"{"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}"#;

fn catalog(events: &[(&str, &str)]) -> String {
    let entry = |(name, version): &(&str, &str)| {
        format!("  - name: {name}\n    version: \"{version}\"\n    owner: shop\n    payload:\n      id: string\n")
    };
    format!("events:\n{}", events.iter().map(entry).collect::<String>())
}

/// The first commit is on the 15th.
fn git_on(repository: &Folder, day: u8, arguments: &str) {
    let date = format!("2030-01-{day}T12:00:00Z");
    let mut git = isolated("git", repository.path());
    Run::of(git.env("GIT_COMMITTER_DATE", date).args(arguments.split_whitespace())).exits(0);
}

fn commit_on(repository: &Folder, day: u8) {
    repository.git("add --all");
    git_on(repository, day, "commit --message=change");
}

fn rename(repository: &Folder, from: &str, to: &str) {
    repository.write(to, repository.read(from));
    repository.delete(from);
}

/// For each event that has a history, its versions with their days: `1.0 on 15, 1.1 on 16`.
fn dates(repository: &Folder) -> Vec<String> {
    let noise = regex::Regex::new(r"2030-01-| \([0-9a-f]{7}\)").unwrap();
    let page = repository.run("registry").exits(0).out;
    page.lines()
        .filter_map(|line| line.strip_prefix("- History: "))
        .map(|line| noise.replace_all(line, "").into())
        .collect()
}

#[test]
fn a_catalog_is_followed_when_it_moves_and_is_split() {
    let repository = Folder::repository([("old/events.yaml", catalog(&[("shop.a", "1.0")]))]);
    repository.write("old/events.yaml", catalog(&[("shop.a", "1.1"), ("shop.b", "1.0")]));
    commit_on(&repository, 16);
    rename(&repository, "old/events.yaml", "all.yaml");
    commit_on(&repository, 17);
    repository.write("all.yaml", "# See the folder new.\n");
    repository.write("new/a.yaml", catalog(&[("shop.a", "1.1")]));
    repository.write("new/b.yaml", catalog(&[("shop.b", "1.0"), ("shop.c", "1.0")]));
    repository.write("evcompat.toml", "include = [\"new/**\"]\n");
    commit_on(&repository, 18);
    assert_eq!(dates(&repository), ["1.0 on 15, 1.1 on 16", "1.0 on 16", "1.0 on 18"]);
}

#[test]
fn an_event_that_its_path_names_is_followed_to_each_new_name() {
    let repository = Folder::repository([("schemas/paid/v1.json", SCHEMA)]);
    repository.write("schemas/paid/v2.json", SCHEMA.replace("string", "integer"));
    commit_on(&repository, 16);
    for (day, from, to) in [(17, "schemas/paid", "events/shop/paid"), (18, "events/shop/paid", "events/shop/settled")] {
        for file in ["v1.json", "v2.json"] {
            rename(&repository, &format!("{from}/{file}"), &format!("{to}/{file}"));
        }
        commit_on(&repository, day);
    }
    assert_eq!(dates(&repository), ["v1 on 15, v2 on 16"]);
}

#[test]
fn another_event_in_the_place_of_a_deleted_one_is_new() {
    let repository = Folder::repository([("schemas/paid.json", SCHEMA)]);
    repository.delete("schemas/paid.json");
    repository.write("schemas/shipped.json", SCHEMA.replace("id", "parcel"));
    commit_on(&repository, 16);
    assert_eq!(dates(&repository), ["v1 on 16"]);
}

#[test]
fn a_message_keeps_its_date_when_it_gets_a_name() {
    let unnamed = ORDER_PROTO.replace("// @event billing.order.created.v1\n", "");
    let repository = Folder::repository([("events.proto", unnamed)]);
    repository.write("events.proto", ORDER_PROTO);
    commit_on(&repository, 16);
    assert_eq!(dates(&repository), ["v1 on 15"]);
}

#[test]
fn an_event_is_followed_into_another_format_over_two_commits() {
    let repository = Folder::repository([("events.yaml", catalog(&[("billing.order.created", "v1")]))]);
    repository.write("events.proto", ORDER_PROTO);
    commit_on(&repository, 16);
    repository.delete("events.yaml");
    commit_on(&repository, 17);
    assert_eq!(dates(&repository), ["v1 on 15"]);
}

#[test]
fn a_vendored_file_gives_a_date_only_if_it_is_included() {
    let repository = Folder::repository([("vendor/events.proto", ORDER_PROTO)]);
    rename(&repository, "vendor/events.proto", "own/events.proto");
    commit_on(&repository, 16);
    repository.write("evcompat.toml", "include = [\"own\"]\n");
    assert_eq!(dates(&repository), ["v1 on 16"]);
    repository.write("vendor/notes.txt", "");
    repository.write("evcompat.toml", "include = [\"own\", \"vendor\"]\n");
    assert_eq!(dates(&repository), ["v1 on 15"]);
}

#[test]
fn a_merge_in_either_direction_changes_no_date() {
    for (into, from) in [("main", "change"), ("change", "main")] {
        let repository = Folder::repository([("a.yaml", catalog(&[("shop.a", "1.0")]))]);
        rename(&repository, "a.yaml", "moved/a.yaml");
        repository.write("b.yaml", catalog(&[("shop.b", "1.0")]));
        commit_on(&repository, 16);
        repository.git("checkout main");
        repository.write("c.yaml", catalog(&[("shop.c", "1.0")]));
        commit_on(&repository, 17);
        repository.git(&format!("checkout {into}"));
        repository.git(&format!("merge --no-commit {from}"));
        repository.write("c.yaml", catalog(&[("shop.c", "1.1")]));
        commit_on(&repository, 18);
        assert_eq!(dates(&repository), ["1.0 on 15", "1.0 on 16", "1.0 on 17, 1.1 on 18"], "into {into}");
    }
}

#[test]
fn a_message_in_a_file_of_its_own_is_read_through_its_document() {
    let document = "asyncapi: 2.6.0\ninfo: {title: Shop, version: 1.0.0}\nchannels:\n  paid:\n    subscribe:\n      \
                    message: {$ref: 'messages/paid.yaml'}\n";
    let message = "name: shop.paid.v1\npayload: {type: object}\n";
    let repository = Folder::repository([("asyncapi.yaml", document), ("messages/paid.yaml", message)]);
    repository.edit("messages/paid.yaml", "v1", "v2");
    commit_on(&repository, 16);
    repository.edit("asyncapi.yaml", "Shop", "The shop");
    commit_on(&repository, 17);
    assert_eq!(dates(&repository), ["v1 on 15, v2 on 16"]);
}

#[test]
fn the_one_commit_that_counts_is_found_among_many_to_a_large_catalog() {
    let names: Vec<String> = (0..300).map(|number| format!("shop.e{number:03}")).collect();
    let mut events: Vec<(&str, &str)> = names.iter().map(|name| (name.as_str(), "1.0")).collect();
    let repository = Folder::repository([("events.yaml", catalog(&events))]);
    for number in 0..24 {
        events[0].1 = if number < 19 { "1.0" } else { "1.1" };
        repository.write("events.yaml", format!("{}# {number}\n", catalog(&events)));
        commit_on(&repository, 16 + u8::from(number >= 19) + u8::from(number > 19));
    }
    assert_eq!(dates(&repository)[..2], ["1.0 on 15, 1.1 on 17", "1.0 on 15"]);
}

#[test]
fn a_blobless_clone_has_the_same_dates_and_a_shallow_one_has_none() {
    let repository = Folder::repository([("old.proto", ORDER_PROTO)]);
    rename(&repository, "old.proto", "new.proto");
    repository.edit("new.proto", "ledger", "mail");
    commit_on(&repository, 16);
    repository.git("config uploadpack.allowFilter true");
    assert_eq!(dates(&repository.cloned("--filter=blob:none")), ["v1 on 15"]);
    assert_eq!(dates(&repository.cloned("--depth=1")), [""; 0]);
}

#[test]
fn a_type_in_source_code_is_followed_to_its_first_file() {
    let paid = "/** @event shop.paid\n @version 1.0 */\nexport interface Paid { id: string }\n";
    let repository = Folder::repository([("old.ts", format!("{paid}export interface Sent {{ id: string }}\n"))]);
    repository.edit("old.ts", "1.0", "1.1");
    commit_on(&repository, 16);
    rename(&repository, "old.ts", "events.ts");
    commit_on(&repository, 17);
    repository.edit("events.ts", "export interface Sent", "/** @event shop.sent */\nexport interface Sent");
    repository.write("left.ts", "/** @event shop.left */\nexport interface Left { id: string }\n");
    commit_on(&repository, 18);
    assert_eq!(dates(&repository), ["v1 on 18", "1.0 on 15, 1.1 on 16", "v1 on 15"]);
}

#[test]
fn a_literal_is_dated_by_its_name() {
    let start = "import json\nfrom kafka import KafkaProducer\nproducer = KafkaProducer()\n";
    let send = "def paid(id: str):\n    producer.send('shop.paid', json.dumps({'id': id}))\n";
    let repository = Folder::repository([("send.py", start)]);
    repository.write("send.py", format!("{start}{send}"));
    commit_on(&repository, 16);
    repository.edit("send.py", "id: str", "id: int");
    commit_on(&repository, 17);
    assert_eq!(dates(&repository), ["v1 on 16"]);
}
