//! `evcompat show`, on testdata/registry.

use serde_json::{Value, json};

use crate::support::{Folder, assert_snapshot, files_in, items, project, text};

/// Each consumer is a service, an event and what follows in its entry.
fn shop(settings: &str, consumers: &[(&str, &str, &str)]) -> Folder {
    let repository = Folder::repository(files_in(&project("testdata/registry")));
    let entries = consumers
        .iter()
        .map(|(service, event, rest)| format!("[[consumes]]\nservice = '{service}'\nevent = '{event}'\n{rest}\n"));
    repository.write("evcompat.toml", format!("{settings}\n{}", entries.collect::<String>()));
    repository
}

fn removal(repository: &Folder, event: &str, field: &str) -> Value {
    let shown = repository.run(&format!("show {event} --field {field} --format json")).exits(0).json();
    shown["events"][0]["fields"][0]["removal"].clone()
}

fn readers(removal: &Value) -> Vec<&str> {
    items(&removal["uses"]).flat_map(|own| items(&own["readers"])).map(|reader| text(&reader["service"])).collect()
}

#[test]
fn an_event_and_a_field_are_shown() {
    let repository = shop("", &[("tax", "shop.order.placed.v2", "fields = ['total']")]);
    let shown =
        ["", "--field total.cents"].map(|more| repository.run(&format!("show shop.order.placed {more}")).exits(0).out);
    assert_snapshot(&project("testdata/outputs"), "show", &shown.join("\n"));
}

#[test]
fn a_field_is_read_by_those_who_read_it_its_parent_everything_or_its_type_elsewhere() {
    let order = "shop.order.placed.v2";
    let consumers = [
        ("exact", order, "fields = ['Total.cents']"),
        ("parent", order, "fields = ['total']"),
        ("all", order, ""),
        ("elsewhere", order, "fields = ['lines[].parts.price']"),
        ("sibling", order, "fields = ['total.currency']"),
        ("older", "shop.order.placed.v1", ""),
    ];
    assert_eq!(readers(&removal(&shop("", &consumers), order, "total.cents")), ["exact", "parent", "all", "elsewhere"]);
}

#[test]
fn a_header_is_a_field_under_headers() {
    let repository = shop("", &[("tracer", "payments.card.charge", "fields = ['headers.traceId']")]);
    assert_eq!(readers(&removal(&repository, "payments.card.charge", "headers.traceId")), ["tracer"]);
    assert_eq!(readers(&removal(&repository, "payments.card.charge", "cents")), [""; 0]);
}

#[test]
fn a_field_of_a_shared_type_has_the_readers_of_the_other_events() {
    let contract = r#"syntax = "proto3";
        message Money { int64 cents = 1; }
        // @event order.paid
        message Paid { Money total = 1; }
        // @event order.refunded
        message Refunded { map<string, Money> shares = 1; }"#;
    let consumer = "[[consumes]]\nservice = 'ledger'\nevent = 'order.refunded'\nfields = ['shares.EUR.cents']\n";
    let repository = Folder::repository([("orders.proto", contract), ("evcompat.toml", consumer)]);
    let shown = repository.run("show order.paid --field total.cents").exits(0);
    shown.says("Also in: order.refunded v1 as shares.*.cents").says("ledger   reads it in order.refunded v1");
}

#[test]
fn a_removal_has_the_level_that_diff_gives_it() {
    for (settings, today, level) in [
        ("", "2030-04-01", "major"),
        ("field-sunsets = true", "2030-02-01", "major"),
        ("field-sunsets = true", "2030-03-01", "minor"),
        ("compatibility = 'backward'", "2030-02-01", "minor"),
        ("semantics = 'wire'", "2030-02-01", "major"),
    ] {
        let repository = shop(settings, &[]);
        repository.commit();
        assert_eq!(removal(&repository, &format!("mail.receipt.sent --today {today}"), "fax")["level"], level);
        repository.edit("events.yaml", "      fax:", "      #");
        let report = repository.run(&format!("diff HEAD --today {today} --format json")).json();
        assert_eq!(report["level"], level, "{settings} on {today}");
    }
}

#[test]
fn a_version_is_picked_by_the_name_or_the_flag() {
    let repository = shop("", &[]);
    for (asked, version) in [("", "2.0"), (".v1", "1.1"), (" --version v1", "1.1"), (" --version 1.0", "1.0")] {
        let shown = repository.run(&format!("show shop.order.placed{asked} --format json")).exits(0).json();
        assert_eq!(json!([shown["events"][0]["version"], shown["events"][0]["current"]]), json!([version, "2.0"]));
    }
    repository.run("show shop.order.placed --version 3").exits(2).says("it has 2.0 in schemas/");
}

#[test]
fn an_event_is_found_by_its_type_or_topic_and_a_slip_gets_the_nearest_name() {
    let repository = shop("", &[]);
    repository.run("show ParcelDispatch").exits(0).says("Event: shipping.parcel.sent");
    repository.run("show shop.orders").exits(0).says("Event: shop.order.placed");
    repository.run("show shop.order.plaecd").exits(2).says("did you mean `shop.order.placed`?");
    repository.run("show shop.order.placed --field last4").exits(2).says("did you mean `payment.last4`?");
}

#[test]
fn a_type_that_is_no_event_says_why() {
    let contract = "syntax = 'proto3';\nmessage Money { int64 cents = 1; }\nmessage OrderPaid { Money total = 1; }";
    let repository = Folder::repository([("orders.proto", contract)]);
    repository.run("show Money").exits(2).says("is not taken for an event").says("`declare`");
}

#[test]
fn types_that_double_at_each_level_come_to_an_end() {
    let level = |n: usize| format!("message M{n} {{ M{0} a = 1; M{0} b = 2; }}\n", n + 1);
    let contract =
        format!("syntax = 'proto3';\n{}message M40 {{ string end = 1; }}", String::from_iter((0..40).map(level)));
    let repository = Folder::repository([("deep.proto", contract)]);
    assert!(repository.run("show M0").exits(0).says("its fields are not listed here").out.lines().count() < 3_000);
    repository.run(&format!("show M0 --field {}end", "b.".repeat(40))).exits(0).says("Type: string");
}

#[test]
fn a_contracts_text_is_no_command_to_a_terminal_or_a_runner() {
    let hostile = "::error::\u{1b}[2J\n::warning::##[error]";
    let field = json!({"type": "string", "description": hostile, "enum": [hostile, "b"]});
    let schema = json!({
        "x-event-name": "odd", "description": hostile, "x-consumers": [hostile], "x-topic": hostile,
        "type": "object", "properties": {hostile: field, "plain": field},
    });
    let repository = Folder::repository([("odd.json", schema.to_string())]);
    for more in ["", "--field plain", "--format json", "--format json-schema"] {
        let out = repository.run(&format!("show odd {more}")).exits(0).out;
        let is_command = |line: &str| line.trim_start().starts_with("::") || line.contains("##[");
        assert!(!out.contains('\u{1b}') && !out.lines().any(is_command), "{out}");
    }
}
