"""Each event is compared with the right base, from a clone of depth 1."""

from __future__ import annotations

import json
from pathlib import Path

import pytest
from composite import Result
from conftest import Shop, git


def changed(result: Result) -> list[str]:
    assert result.outputs["report"], result.log
    return [event["name"] for event in json.loads(Path(result.outputs["report"]).read_text())["events"]]


def move_main(shop: Shop, commits: int) -> None:
    """Someone else breaks `sent` on main, and work goes on."""
    shop.switch("main")
    shop.set_fields("sent", "string weight = 1;")
    for number in range(commits):
        shop.commit("notes.txt", str(number))
    shop.switch("change")


def test_a_pull_request_is_not_blamed_for_main(broken: Shop) -> None:
    move_main(broken, 3)
    result = broken.pull_request()
    assert (result.code, changed(result)) == (1, ["shop.paid"])
    assert broken.commits_fetched() == 2
    assert f"`evcompat fix {broken.git('rev-parse', 'main')}`" in result.summary


@pytest.mark.parametrize("name", ["pull_request", "pull_request_target"])
def test_a_checked_out_branch_is_deepened_to_its_merge_base(broken: Shop, name: str) -> None:
    broken.commit("code.txt", "")
    move_main(broken, 40)
    result = broken.pull_request("refs/heads/change", name)
    assert (result.code, changed(result)) == (1, ["shop.paid"])


def test_a_forks_own_main_is_not_taken_for_the_base(broken: Shop) -> None:
    broken.commit("evcompat.toml", '[rules]\nmajor-bump-required = "off"\n')
    broken.git("clone", "--quiet", ".", "../stranger/shop")
    broken.fork = broken.scratch / "stranger/shop"
    git(broken.fork, "branch", "main", "change")
    assert broken.pull_request("refs/heads/main", config_ref="main").code == 1


def test_the_configuration_of_the_base_does_not_cut_its_history(broken: Shop) -> None:
    move_main(broken, 40)
    assert changed(broken.pull_request("refs/heads/change", config_ref="main")) == ["shop.paid"]


def test_a_push_to_the_named_base_is_not_compared_with_itself(shop: Shop) -> None:
    shop.set_fields("paid", "string amount = 1;")
    assert shop.job("push", "refs/heads/main", {"before": shop.first}, base="main").code == 1


@pytest.mark.parametrize("base", ["", "main"])
def test_a_checked_out_base_does_not_pass_for_the_pull_request(broken: Shop, base: str) -> None:
    result = broken.pull_request("refs/heads/main", "pull_request_target", fail_on="never", base=base)
    assert result.code == 2 and "refs/pull/7/merge" in result.log
    assert broken.pull_request(name="pull_request_target").code == 1


def test_a_merge_group_is_compared_with_its_base(broken: Shop) -> None:
    broken.commit("code.txt", "")
    result = broken.job("merge_group", "refs/heads/change", {"merge_group": {"base_sha": broken.first}})
    assert (result.code, changed(result), broken.commits_fetched()) == (1, ["shop.paid"], 2)


def test_a_push_is_compared_with_what_was_there(shop: Shop) -> None:
    before = shop.set_fields("sent", "string weight = 1;")
    shop.set_fields("paid", "string amount = 1;")
    shop.commit("code.txt", "")
    result = shop.job("push", "refs/heads/main", {"before": before})
    assert (result.code, changed(result), shop.commits_fetched()) == (1, ["shop.paid"], 2)


@pytest.mark.parametrize(
    "payload", [{"before": "0" * 40}, {"before": "1" * 40}, {"before": "1" * 40, "forced": True}, {}]
)
def test_a_new_or_rewritten_branch_is_compared_with_the_default_one(broken: Shop, payload: dict[str, object]) -> None:
    move_main(broken, 2)
    result = broken.job("push" if payload else "workflow_dispatch", "refs/heads/change", payload)
    assert (result.code, changed(result)) == (1, ["shop.paid"])


def test_a_force_push_to_the_default_branch_never_passes_unchecked(broken: Shop) -> None:
    published = broken.git("rev-parse", "change")
    assert broken.job("push", "refs/heads/main", {"before": published, "forced": True}).code == 1
    gone = broken.job("push", "refs/heads/main", {"before": "1" * 40, "forced": True})
    assert gone.code == 2 and "set the input `base`" in gone.log


@pytest.mark.parametrize("base", ["main", "origin/main", "HEAD~2", "main~1", "start"])
def test_a_base_can_be_named(broken: Shop, base: str) -> None:
    broken.git("tag", "--message=start", "start", "main")
    broken.commit("code.txt", "")
    move_main(broken, 0)
    assert changed(broken.job("push", "refs/heads/change", {}, base=base)) == ["shop.paid"]


@pytest.mark.parametrize("base", ["--upload-pack=false", "main:refs/heads/x", "nowhere"])
def test_a_base_that_is_no_ref_is_an_error(broken: Shop, base: str) -> None:
    result = broken.pull_request(base=base)
    assert result.code == 2 and base in result.log


@pytest.mark.parametrize(("tag", "code"), [("v1.2.1", 1), ("v1.3.0", 0)])
def test_a_tag_runs_the_release_gate(shop: Shop, tag: str, code: int) -> None:
    shop.git("tag", "--message=release", "v1.2.0")
    shop.set_fields("paid", "int32 amount = 1; string note = 2;")
    shop.git("tag", "--message=release", tag)
    result = shop.job("push", f"refs/tags/{tag}", {"before": "0" * 40})
    assert (result.code, result.outputs["next-version"]) == (code, "1.3.0")


def test_a_release_can_be_judged_before_it_is_tagged(shop: Shop) -> None:
    shop.git("tag", "events/v1.2.0")
    shop.set_fields("paid", "int32 amount = 1; string note = 2;")
    for version, code in [("", 0), ("1.2.1", 1)]:
        result = shop.job("push", "refs/heads/main", {}, command="release", tag_prefix="events/v", version=version)
        assert (result.code, result.outputs["next-version"]) == (code, "1.3.0")
