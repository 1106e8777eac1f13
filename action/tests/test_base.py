"""Each event is compared with the right base, from a clone of depth 1."""

from __future__ import annotations

import pytest
from composite import Result
from conftest import Shop, changed, git


def test_a_pull_request_is_not_blamed_for_main(broken: Shop) -> None:
    broken.move_main(3)
    result = broken.pull_request()
    assert (result.code, changed(result)) == (1, ["shop.paid"])
    assert broken.commits_fetched() == 2
    assert f"`evcompat fix {broken.git('rev-parse', 'main')}`" in result.summary


@pytest.mark.parametrize("name", ["pull_request", "pull_request_target"])
def test_a_checked_out_branch_is_deepened_to_its_merge_base(broken: Shop, name: str) -> None:
    broken.commit("code.txt", "")
    broken.move_main(40)
    result = broken.pull_request("refs/heads/change", name)
    assert (result.code, changed(result)) == (1, ["shop.paid"])


def test_a_forks_own_main_is_not_taken_for_the_base(broken: Shop) -> None:
    broken.commit("evcompat.toml", '[rules]\nmajor-bump-required = "off"\n')
    broken.git("clone", "--quiet", ".", "../stranger/shop")
    broken.fork = broken.scratch / "stranger/shop"
    git(broken.fork, "branch", "main", "change")
    assert broken.pull_request("refs/heads/main", config_ref="main").code == 1


def test_the_configuration_of_the_base_does_not_cut_its_history(broken: Shop) -> None:
    broken.move_main(40)
    assert changed(broken.pull_request("refs/heads/change", config_ref="main")) == ["shop.paid"]


@pytest.mark.parametrize("base", ["main", "origin/main", "refs/heads/main"])
def test_a_push_to_the_named_base_is_not_compared_with_itself(shop: Shop, base: str) -> None:
    shop.set_fields("paid", "string amount = 1;")
    assert shop.job("push", "refs/heads/main", {"before": shop.first}, base=base).code == 1


@pytest.mark.parametrize("base", ["", "main"])
def test_a_checked_out_base_does_not_pass_for_the_pull_request(broken: Shop, base: str) -> None:
    result = broken.pull_request("refs/heads/main", "pull_request_target", fail_on="never", base=base)
    assert result.code == 2 and "refs/pull/7/merge" in result.log and "your secrets" in result.log
    assert broken.pull_request(name="pull_request_target").code == 1


def queue(shop: Shop, previous: str, **inputs: str) -> Result:
    """The check of the entry at the tip of `change`, which stands on `previous` in the queue for main."""
    group = {"base_sha": previous, "base_ref": "refs/heads/main"}
    return shop.job("merge_group", "refs/heads/change", {"merge_group": group}, **inputs)


def test_the_first_entry_of_a_queue_is_compared_with_its_base(broken: Shop) -> None:
    broken.commit("code.txt", "")
    result = queue(broken, broken.first)
    assert (result.code, changed(result), broken.commits_fetched()) == (1, ["shop.paid"], 2)


@pytest.mark.parametrize("main_has_moved", [False, True])
def test_the_last_entry_of_a_queue_answers_for_those_before_it(broken: Shop, main_has_moved: bool) -> None:
    previous = broken.commit("code.txt", "")
    broken.commit("more.txt", "")
    if main_has_moved:
        broken.move_main(2)
    result = queue(broken, previous)
    assert (result.code, changed(result), len(result.commands())) == (1, ["shop.paid"], 1)


def test_an_entry_is_not_blamed_for_one_that_is_merged(broken: Shop) -> None:
    broken.git("branch", "--force", "main", "change")
    previous = broken.set_fields("sent", "int32 weight = 1; string note = 2;")
    broken.commit("code.txt", "")
    result = queue(broken, previous)
    assert (result.code, changed(result)) == (0, ["shop.sent"])


@pytest.mark.parametrize(("fail_on", "code"), [("error", 1), ("never", 0)])
def test_an_entry_may_not_break_what_the_one_before_it_adds(shop: Shop, fail_on: str, code: int) -> None:
    shop.switch("change", "main")
    previous = shop.set_fields("paid", "int32 amount = 1; string note = 2;")
    shop.set_fields("paid", "int32 amount = 1; bool note = 2;")
    result = queue(shop, previous, fail_on=fail_on)
    assert (result.code, result.outputs["ok"]) == (code, "false")


def test_an_entry_that_is_already_merged_is_not_compared_with_itself(broken: Shop) -> None:
    broken.git("branch", "--force", "main", "change")
    assert queue(broken, broken.first).code == 1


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
    broken.move_main(2)
    result = broken.job("push" if payload else "workflow_dispatch", "refs/heads/change", payload)
    assert (result.code, changed(result)) == (1, ["shop.paid"])


def test_a_force_push_to_the_default_branch_never_passes_unchecked(broken: Shop) -> None:
    published = broken.git("rev-parse", "change")
    assert broken.job("push", "refs/heads/main", {"before": published, "forced": True}).code == 1
    gone = broken.job("push", "refs/heads/main", {"before": "1" * 40, "forced": True})
    assert gone.code == 2 and "set the input `base`" in gone.log


@pytest.mark.parametrize(
    "base", ["main", "origin/main", "origin/main^", "HEAD~2", "main~1", "start", "refs/tags/start"]
)
def test_a_base_can_be_named(broken: Shop, base: str) -> None:
    broken.git("tag", "--message=start", "start", "main")
    broken.commit("code.txt", "")
    broken.move_main(0)
    assert changed(broken.job("push", "refs/heads/change", {}, base=base)) == ["shop.paid"]


@pytest.mark.parametrize("base", ["--upload-pack=false", "main:refs/heads/x", "nowhere", "main~9", "^main", "ma*"])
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


def close(shop: Shop, name: str, merge: str | None, **inputs: str) -> Result:
    """The event for a closed pull request, with the base branch checked out."""
    head, base = {"sha": shop.git("rev-parse", "change")}, {"ref": "main", "sha": shop.first}
    state = {"state": "closed", "merged": merge is not None, "merge_commit_sha": merge}
    shop.git("update-ref", "refs/pull/7/head", "change")
    shop.git("branch", "--delete", "--force", "change")
    payload = {"action": "closed", "pull_request": {"number": 7, "head": head, "base": base, **state}}
    return shop.job(name, "refs/heads/main", payload, **inputs)


@pytest.mark.parametrize(("name", "base"), [("pull_request", ""), ("pull_request_target", "main")])
@pytest.mark.parametrize(
    "merging",
    [
        ["merge --no-ff --no-edit change"],
        ["merge --squash change", "commit --message=squash"],
        ["cherry-pick ..change"],
    ],
)
def test_a_merged_pull_request_is_judged_by_its_own_commits(
    broken: Shop, name: str, base: str, merging: list[str]
) -> None:
    broken.commit("code.txt", "")
    broken.move_main(1)
    broken.switch("main")
    for command in merging:
        broken.git(*command.split())
    result = close(broken, name, broken.git("rev-parse", "main"), base=base)
    assert (result.code, changed(result), result.outputs["level"]) == (1, ["shop.paid"], "major")
    assert "already merged" in result.summary and broken.github.comments == []


def test_a_fast_forward_is_judged_by_all_its_commits(broken: Shop) -> None:
    last = broken.commit("code.txt", "")
    broken.switch("main", "change")
    assert changed(close(broken, "pull_request", last)) == ["shop.paid"]


def test_closing_a_pull_request_does_not_turn_it_green(broken: Shop) -> None:
    broken.move_main(1)
    broken.switch("main")
    result = close(broken, "pull_request_target", None)
    assert (result.code, changed(result)) == (1, ["shop.paid"])
    assert "already closed" in result.summary and broken.github.comments == []


def test_transitive_gets_the_history_only_if_an_event_changes(shop: Shop) -> None:
    shop.commit("evcompat.toml", "transitive = true\n")
    shop.set_fields("paid", "")
    shop.switch("change", "main")
    shop.commit("code.txt", "")
    assert (shop.pull_request().code, shop.commits_fetched()) == (0, 2)

    shop.set_fields("paid", "string note = 1;")
    result = shop.pull_request()
    assert result.code == 1 and "since commit" in result.summary and "shallow" not in result.summary
