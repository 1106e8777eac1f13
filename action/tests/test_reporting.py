"""Annotations, the summary, the outputs and the comment."""

from __future__ import annotations

import email.message
import io
import json
import urllib.error

import api
import comment
import composite
import pytest
from conftest import Shop, changed, message


def test_a_break_is_annotated_summarised_and_commented(broken: Shop) -> None:
    result = broken.pull_request(sarif="reports/events.sarif")
    assert (result.code, result.outputs["ok"], result.outputs["level"]) == (1, "false", "major")
    [annotation] = result.commands()
    assert annotation.startswith("::error file=paid.proto,line=4,title=major-bump-required::")
    [body] = broken.github.bodies()
    assert "`amount` changed type" in result.summary and body.endswith(result.summary)
    sarif = json.loads((broken.workspace / "reports/events.sarif").read_text())
    assert sarif["runs"][0]["results"][0]["ruleId"] == "major-bump-required"


def test_the_comment_is_found_on_a_later_page_and_updated_when_mended(broken: Shop) -> None:
    for _ in range(230):
        broken.github.add("Looks good", "User")
    broken.pull_request()
    broken.set_fields("paid", "int32 amount = 1;")
    broken.commit("code.txt", "")
    assert broken.pull_request().code == 0
    [body] = broken.github.bodies()
    assert "passed" in body


def test_a_copy_of_the_comment_is_left_alone(broken: Shop) -> None:
    broken.pull_request()
    copied = broken.github.comments.pop()["body"] + " copied"
    broken.github.add(copied, "User")
    broken.pull_request()
    assert broken.github.comments[0]["body"] == copied and len(broken.github.bodies()) == 1


def test_no_comment_if_no_contract_is_touched_or_none_is_wanted(shop: Shop) -> None:
    shop.commit("old.proto", "message {")
    shop.switch("change", "main")
    shop.commit("code.txt", "")
    assert shop.pull_request().outputs["level"] == "none"
    shop.set_fields("paid", "string amount = 1;")
    assert shop.pull_request(comment="false").code == 1
    assert shop.github.comments == []


def test_a_deprecation_is_commented_though_it_is_a_patch(shop: Shop) -> None:
    shop.switch("change", "main")
    shop.set_fields("paid", "int32 amount = 1 [deprecated = true];")
    result = shop.pull_request()
    assert (result.code, result.outputs["level"]) == (0, "patch")
    [body] = shop.github.bodies()
    assert "`amount` was deprecated" in body


def test_each_job_has_its_own_comment(broken: Shop) -> None:
    broken.set_fields("sent", "int32 weight = 1; string note = 2;")
    assert [broken.pull_request(paths=path).code for path in ["paid.proto", "sent.proto", "paid.proto"]] == [1, 0, 1]
    assert len(broken.github.bodies()) == 2


def test_jobs_that_differ_in_their_base_have_a_comment_each(broken: Shop) -> None:
    broken.git("branch", "stable", "main")
    for base in ["", "main", "stable", "main"]:
        broken.pull_request(base=base)
    assert len(broken.github.bodies()) == 3


def test_steps_whose_bases_are_commits_keep_a_comment_each_as_those_move(broken: Shop) -> None:
    for push in ["first", "second"]:
        (temporary := broken.scratch / push).mkdir()
        broken.variables = {"RUNNER_TEMP": str(temporary)}
        broken.switch("main")
        bases = [broken.commit("notes.txt", push), broken.commit("notes.txt", "")]
        summaries = [broken.pull_request(base=base).summary for base in bases]
        assert [body.partition("\n")[2] for body in broken.github.bodies()] == summaries
        assert summaries[0] != summaries[1]


def test_the_comment_of_an_earlier_release_is_updated(broken: Shop) -> None:
    broken.github.add("<!-- evcompat 530247af72e8 -->\nPassed.")
    broken.pull_request()
    [body] = broken.github.bodies()
    assert "`amount` changed type" in body


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (403, {"Retry-After": "0"}),
        (429, {"Retry-After": "0"}),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"}),
    ],
)
def test_a_short_rate_limit_is_waited_out(broken: Shop, status: int, headers: dict[str, str]) -> None:
    broken.github.refusals = [(status, headers, "")]
    result = broken.pull_request()
    assert (result.code, len(result.commands()), len(broken.github.bodies())) == (1, 1, 1)


@pytest.mark.parametrize(
    ("headers", "tries"),
    [
        ({"Retry-After": "0"}, 3),
        ({"Retry-After": "3600"}, 1),
        ({"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "99999999999"}, 1),
    ],
)
def test_a_lasting_rate_limit_is_not_blamed_on_permissions(broken: Shop, headers: dict[str, str], tries: int) -> None:
    broken.github.refusals = [(403, headers, "")] * 5
    result = broken.pull_request()
    assert result.code == 1 and "rate limit" in result.commands()[-1] and "pull-requests" not in result.log
    assert len(broken.github.refusals) == 5 - tries


@pytest.mark.parametrize(
    ("status", "text", "wait"),
    [(403, b"You have exceeded a secondary rate limit", 60), (429, b"", 60), (403, b"Resource not accessible", None)],
)
def test_a_rate_limit_that_names_no_time_lasts_a_minute(status: int, text: bytes, wait: int | None) -> None:
    assert api.wait_asked_by(urllib.error.HTTPError("", status, "", email.message.Message(), io.BytesIO(text))) == wait


def test_a_read_only_token_loses_only_the_comment(broken: Shop) -> None:
    broken.github.read_only = True
    result = broken.pull_request()
    assert result.code == 1 and "pull-requests: write" in result.commands()[-1]
    broken.set_fields("paid", "int32 amount = 1; string note = 2;")
    assert broken.pull_request().code == 0


def test_a_server_error_is_tried_again_without_a_second_comment(broken: Shop) -> None:
    broken.github.failures = [502]
    result = broken.pull_request()
    assert (result.code, len(result.commands()), len(broken.github.bodies())) == (1, 1, 1)


def test_a_huge_report_fits_into_a_comment(shop: Shop) -> None:
    events = "".join(f"message E{number} {{ optional int32 a = 1; }}\n" for number in range(600))
    shop.commit("many.proto", events)
    shop.switch("change", "main")
    shop.commit("many.proto", events.replace("int32", "bool"))
    assert shop.pull_request().code == 1
    assert "cut for size" in shop.github.bodies()[0]

    fitted = comment.fitted("строка\n" * 20_000)
    assert len(fitted) <= 65_536 and fitted.endswith(comment.CUT_NOTICE)


def test_fail_on_never_hides_a_break_but_not_a_check_that_could_not_run(broken: Shop) -> None:
    result = broken.pull_request(fail_on="never")
    assert (result.code, result.outputs["ok"]) == (0, "false")
    broken.commit("paid.proto", message("paid", "string amount = ;"))
    result = broken.pull_request(fail_on="never")
    assert (result.code, result.outputs["ok"]) == (2, "false")
    assert "paid.proto,line=4" in result.commands()[0] and "could not be checked" in broken.github.bodies()[0]


def test_an_unreadable_contract_is_shown_beside_what_could_be_checked(broken: Shop) -> None:
    broken.commit("sent.proto", message("sent", "int32 weight = ;"))
    result = broken.pull_request(sarif="events.sarif")
    assert (result.code, result.outputs["ok"], result.outputs["level"]) == (2, "false", "")
    assert changed(result) == ["shop.paid"]
    assert sorted(command.split("::")[1] for command in result.commands()) == [
        "error file=paid.proto,line=4,title=major-bump-required",
        "error file=sent.proto,line=4,title=unreadable-contract",
    ]
    [body] = broken.github.bodies()
    assert all(text in body for text in ["not be checked in full", "sent.proto cannot be read", "`amount` changed"])
    [run] = json.loads((broken.workspace / "events.sarif").read_text())["runs"]
    assert run["invocations"][0]["executionSuccessful"] is False


def test_a_report_that_cannot_be_written_is_an_error(broken: Shop) -> None:
    result = broken.pull_request(sarif="paid.proto/events.sarif", fail_on="never")
    assert result.code == 2 and "paid.proto" in result.summary and "in full" not in result.summary


def test_a_red_comment_links_to_the_help_of_the_actions_own_ref(broken: Shop) -> None:
    link = f"({broken.github.url}/acme/evcompat/blob/v1.0.0/docs/red-pull-request.md)"
    broken.pull_request()
    assert link in broken.github.bodies()[0]
    broken.set_fields("paid", "int32 amount = 1; string note = 2;")
    broken.pull_request()
    assert link not in broken.github.bodies()[0]


def test_an_action_in_the_workspace_has_no_page_to_link_to(broken: Shop) -> None:
    broken.action = broken.scratch / "evcompat"
    broken.action.symlink_to(composite.ACTION)
    result = broken.pull_request()
    assert result.code == 1 and "red-pull-request" not in result.summary


def test_a_waived_finding_opens_no_alert(broken: Shop) -> None:
    broken.set_fields("sent", "string weight = 1;")
    broken.commit("evcompat.toml", '[[waiver]]\nrule = "major-bump-required"\nevent = "shop.sent"\nreason = "Unused."')
    assert "1 waived" in broken.pull_request(sarif="events.sarif").summary
    results = json.loads((broken.workspace / "events.sarif").read_text())["runs"][0]["results"]
    [alert] = [result for result in results if result["ruleId"] == "major-bump-required"]
    assert "shop.paid" in alert["message"]["text"] and alert["partialFingerprints"]["primaryLocationLineHash"]


def test_configuration_can_come_from_a_file_or_from_the_base(broken: Shop) -> None:
    broken.commit("lax.toml", '[rules]\nmajor-bump-required = "off"\n')
    assert broken.pull_request(config="lax.toml").code == 0
    broken.commit("evcompat.toml", '[rules]\nmajor-bump-required = "off"\n')
    assert [broken.pull_request(config_ref=ref).code for ref in ["", "main"]] == [0, 1]


def test_paths_are_taken_from_the_working_directory(broken: Shop) -> None:
    (broken.origin / "ci").mkdir()
    broken.commit("ci/lax.toml", '[rules]\nmajor-bump-required = "warning"\n')
    assert "file=paid.proto" in broken.pull_request(working_directory="ci", config="lax.toml").commands()[0]


@pytest.mark.parametrize("name", ["command", "fail_on", "comment", "working_directory", "config"])
def test_a_wrong_input_is_named_and_stays_text(broken: Shop, name: str) -> None:
    result = broken.pull_request(**{name: "$(mkdir made)\n::warning::x"})
    [annotation] = result.commands()
    assert result.code == 2 and annotation.startswith("::error title=evcompat::") and "mkdir made" in annotation
    assert not (broken.workspace / "made").exists()
