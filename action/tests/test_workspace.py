"""What earlier jobs, earlier steps and containers leave in the workspace does not change the verdict."""

from __future__ import annotations

import pytest
from conftest import Shop, changed, git

LAX = '[rules]\nmajor-bump-required = "off"\n'


@pytest.mark.parametrize("base", ["", "main", "origin/main", "refs/remotes/origin/main", "main~0"])
def test_a_stale_branch_does_not_hide_a_break(shop: Shop, base: str) -> None:
    shop.set_fields("paid", "int32 amount = 1; string note = 2;")
    shop.switch("change", "main")
    shop.set_fields("paid", "int32 amount = 1;")
    shop.after_checkout = [
        f"fetch --quiet --depth=1 origin {shop.first}:refs/remotes/origin/main",
        "branch --quiet main origin/main",
    ]
    assert shop.pull_request("refs/heads/change", base=base).code == 1


def test_a_stale_branch_does_not_supply_the_configuration(broken: Shop) -> None:
    broken.switch("main")
    lax = broken.commit("evcompat.toml", LAX)
    broken.commit("evcompat.toml", "")
    broken.after_checkout = [f"fetch --quiet --depth=1 origin {lax}:refs/remotes/origin/main"]
    assert broken.pull_request(config_ref="origin/main").code == 1


def test_a_stale_branch_is_not_the_start_of_a_release(shop: Shop) -> None:
    shop.git("tag", "v1.0.0")
    shop.set_fields("paid", "int32 amount = 1; string note = 2;")
    shop.git("tag", "v1.1.0")
    shop.switch("change", "main")
    shop.commit("code.txt", "")
    shop.after_checkout = [f"fetch --quiet --depth=1 origin {shop.first}:refs/remotes/origin/main"]
    for base, level in [("origin/main", "none"), ("v1.0.0", "minor")]:
        assert shop.job("push", "refs/heads/change", {}, command="release", base=base).outputs["level"] == level


@pytest.mark.parametrize("deleted_at", ["HEAD", "HEAD^"])
def test_a_deleted_tag_is_not_the_last_release(shop: Shop, deleted_at: str) -> None:
    shop.git("tag", "v1.0.0")
    shop.set_fields("paid", "string amount = 1;")
    shop.commit("code.txt", "")
    shop.git("tag", "v1.0.2")
    shop.after_checkout = ["fetch --quiet --unshallow --no-tags origin main", f"tag --message=x v1.0.1 {deleted_at}"]
    result = shop.job("push", "refs/tags/v1.0.2", {})
    assert (result.code, result.outputs["next-version"]) == (1, "2.0.0")


def test_a_deleted_tag_does_not_take_its_number(shop: Shop) -> None:
    shop.git("tag", "v1.0.0")
    shop.switch("change", "main")
    shop.commit("code.txt", "")
    shop.switch("main")
    shop.after_checkout = ["fetch --quiet --depth=1 --no-tags origin change:refs/tags/v1.0.1"]
    assert shop.job("push", "refs/heads/main", {}, command="release", version="1.0.1").code == 0


@pytest.mark.parametrize(("tag", "code"), [("v1.0.10", 1), ("v1.1.0", 0)])
def test_a_tag_that_an_earlier_step_made_is_judged_and_no_tag_is_lost(shop: Shop, tag: str, code: int) -> None:
    shop.git("tag", "v1.0.0")
    shop.set_fields("paid", "int32 amount = 1; string note = 2;")
    shop.after_checkout = ["tag --message=deleted v1.0.9", f"tag --message=new {tag}"]
    result = shop.job("push", "refs/heads/main", {}, command="release")
    assert (result.code, result.outputs["next-version"]) == (code, "1.1.0")
    assert [git(shop.workspace, "cat-file", "-t", name) for name in ["v1.0.9", tag]] == ["tag", "tag"]


@pytest.mark.parametrize("base", ["v1.0.0", "refs/tags/v1.0.0"])
def test_a_tag_that_an_earlier_step_made_can_be_the_last_release(shop: Shop, base: str) -> None:
    shop.set_fields("paid", "string amount = 1;")
    shop.after_checkout = [f"fetch --quiet --depth=1 origin {shop.first}:refs/tags/v1.0.0"]
    assert shop.job("push", "refs/heads/main", {}, command="release", base=base).outputs["next-version"] == "2.0.0"


def test_the_remains_of_a_deleted_branch_are_no_base(broken: Shop) -> None:
    broken.after_checkout = ["update-ref refs/remotes/origin/gone HEAD"]
    result = broken.pull_request(base="origin/gone")
    assert result.code == 2 and "no branch, tag or commit `origin/gone`" in result.log


def test_a_remote_that_does_not_answer_is_not_replaced_by_a_stale_branch(broken: Shop) -> None:
    broken.after_checkout = ["branch main HEAD", f"remote set-url origin {broken.scratch.as_uri()}/nowhere"]
    result = broken.pull_request(base="main")
    assert result.code == 2 and "could not look up refs/heads/main" in result.log


def test_a_ref_that_an_earlier_step_made_can_be_the_base(broken: Shop) -> None:
    broken.after_checkout = [f"fetch --quiet --depth=1 origin {broken.first}:refs/heads/deployed"]
    for base in ["deployed", broken.first[:10]]:
        assert changed(broken.pull_request(base=base)) == ["shop.paid"]


@pytest.mark.parametrize(("tag", "base"), [("main", ""), ("main", "main"), ("origin/main", "origin/main")])
def test_a_tag_does_not_pass_for_the_base_branch(broken: Shop, tag: str, base: str) -> None:
    broken.commit("evcompat.toml", LAX)
    broken.git("tag", tag, "change")
    for fetched in [[], ["fetch --quiet --depth=1 origin refs/tags/*:refs/tags/*"]]:
        broken.after_checkout = fetched
        assert broken.pull_request("refs/heads/change", base=base, config_ref="main").code == 1


@pytest.mark.parametrize("base", ["", "main", "upstream/main"])
def test_the_remote_need_not_be_called_origin(broken: Shop, base: str) -> None:
    broken.after_checkout = ["remote rename origin upstream"]
    assert changed(broken.pull_request("refs/heads/change", base=base)) == ["shop.paid"]


def test_the_encoding_of_gits_log_changes_nothing(broken: Shop) -> None:
    broken.move_main(2)
    broken.after_checkout = ["config i18n.logOutputEncoding UTF-16"]
    for checkout in ["refs/pull/7/merge", "refs/heads/change"]:
        assert changed(broken.pull_request(checkout)) == ["shop.paid"]


@pytest.mark.parametrize("folder", [".", "ci"])
def test_another_users_checkout_is_read_and_the_global_configuration_is_kept(broken: Shop, folder: str) -> None:
    (broken.origin / "ci").mkdir()
    broken.commit("ci/notes.txt", "")
    # Git takes the origin for another user's too, so the fetch works only if this file is still read.
    own, text = broken.scratch / ".gitconfig", f"[safe]\ndirectory = {broken.origin}/.git\n"
    own.write_text(text)
    broken.variables = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "HOME": str(broken.scratch), "GIT_CONFIG_GLOBAL": ""}
    assert changed(broken.pull_request(working_directory=folder)) == ["shop.paid"]
    assert own.read_text() == text
